//! What a game is played for.

use crate::units::{Length, LengthUnit};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Victory {
    /// The game ends after this turn.
    pub turns: Option<u32>,
    /// A side holds an objective while it has a base this near, and the other side has none.
    pub reach: Length,
    /// The points for each objective held, each enemy squad wiped out, and each enemy base lost.
    pub objective: u32,
    pub squad: u32,
    pub base: u32,
}

impl Victory {
    /// Of turns, and of the points for any one thing.
    pub const MOST: u32 = 100;
}

impl Default for Victory {
    fn default() -> Self {
        Self { turns: None, reach: Length::whole(3, LengthUnit::Inch), objective: 3, squad: 1, base: 0 }
    }
}
