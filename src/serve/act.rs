//! What a control on a phone does. These stay on the laptop: the phone knows each only by its number.

use crate::game::terms::{Fact, Input, Order, Rulers, Ruleset};
use crate::game::{Awaited, Command, Player};
use crate::units::UnitId;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Tab {
    Snap,
    Game,
}

/// What only the browser can do.
#[derive(Clone, Copy, Serialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum InPage {
    Photo { to: Tab, camera: bool },
    Verdict,
}

#[derive(Clone)]
pub enum Act {
    Page(InPage),
    Go(Tab),
    /// `None` to choose again.
    Sit(Option<Player>),
    Play(Play),
    /// `None` to choose again.
    Scale(Option<Box<Rulers>>),
    TypedScale,
    /// The last photo's size of base is right for this one too.
    KeepScale,
    SnapRules(Option<Ruleset>),
    StartGame,
    SamplePhoto(usize),
}

/// On the table that is in view, whether that is the game or a snap.
#[derive(Clone)]
pub enum Play {
    Send(Command),
    Begin(Order),
    /// Declared and carried out at once, so that it never lies open on the table.
    Secretly(Box<[Command; 2]>),
    /// Calls off whatever is under way.
    Cancel,
    /// Leaves this screen, and changes nothing for anyone else.
    Done,
    Await(Awaited),
    OwnDice,
    RollForMe,
    /// `None` when it is done.
    Mend(Option<UnitId>),
    TypedFact(Order, Fact, Input),
    TypedTape,
    TypedFaces,
}

impl Act {
    pub fn is_for_watchers(&self) -> bool {
        matches!(self, Self::Go(_) | Self::Sit(_) | Self::Play(Play::Done) | Self::Page(InPage::Verdict))
    }
}

impl From<Play> for Act {
    fn from(play: Play) -> Self {
        Self::Play(play)
    }
}

impl From<Command> for Act {
    fn from(command: Command) -> Self {
        Self::Play(Play::Send(command))
    }
}

/// All that a phone can send, besides a photo. Places are pixels of the picture.
#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Gesture {
    Press {
        control: usize,
        #[serde(default)]
        typed: String,
    },
    /// `reach` is a fingertip's radius.
    Tap { at: crate::units::PixelPoint, reach: f64 },
    /// Of the rim that is being mended.
    Drag { by: [f64; 2] },
}
