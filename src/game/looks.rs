//! Whether a photo shows the army that a base size was given for. A wrong size cannot be seen in the photo itself.

use super::{Game, NOT_SET_UP, Outcome};
use crate::table::{Base, BaseSpec, Likeness};
use crate::vision::detect;

/// Of one photo's bases, and of those that are remembered.
const MOST_LOOKED_AT: usize = 8;
const MOST_REMEMBERED: usize = 64;
/// From one photo to the next, most figures of one army have a fellow this much like them, and few of another army do.
const SAME_ARMY: f32 = 0.8;

/// How the bases that gave a photo its scale look.
#[derive(Clone)]
pub struct Looks {
    size: BaseSpec,
    likenesses: Vec<Likeness>,
    /// An odd one out, such as a gun crew, is seldom of the size that was given last.
    are_commonest: bool,
}

/// The looks for which a player has given the latest size.
#[derive(Default)]
pub struct Familiar {
    size: Option<BaseSpec>,
    likenesses: Vec<Likeness>,
}

impl Game {
    /// Of the bases of the first size in play; `None` if no size was given.
    pub fn looks(&mut self) -> Outcome<Option<Looks>> {
        let (photo, table) = (self.picture()?.ok_or(NOT_SET_UP)?, self.table_knowledge()?);
        let Some(&size) = table.bases.first() else { return Ok(None) };
        let all = self.state().troops.on_table().filter(|unit| !unit.base.is_hull()).map(|unit| unit.base);
        let (mut sized, others): (Vec<Base>, Vec<Base>) = all.partition(|base| base.footprint.spec() == size);
        let are_commonest = sized.len() >= others.len();
        sized.sort_by(|a, b| a.spread.centre_in.total_cmp(&b.spread.centre_in));
        sized.truncate(MOST_LOOKED_AT);
        Ok(Some(Looks { size, likenesses: detect::likenesses(&photo, &table.calibration, &sized)?, are_commonest }))
    }
}

impl Familiar {
    pub const DOUBT: &str = "These bases do not look like the last ones.";
    pub const WIDTH: &str = "The base's width, not the figure's scale.";

    /// Whether a photo may be measured without asking for its size of base. `is_chosen` if the player gave or confirmed
    /// that with the photo before him, and then its bases are remembered.
    pub fn admits(&mut self, looks: Option<&Looks>, is_chosen: bool) -> bool {
        let Some(strange) = looks.filter(|looks| !self.knows(looks)) else { return true };
        if is_chosen {
            self.learn(strange.clone());
        }
        is_chosen
    }

    /// Most are like one that the size was given for.
    fn knows(&self, looks: &Looks) -> bool {
        let is_known = |one: &&Likeness| self.likenesses.iter().any(|other| one.resemblance(other) > SAME_ARMY);
        let known = looks.likenesses.iter().filter(is_known).count();
        self.size == Some(looks.size) && looks.are_commonest && 2 * known > looks.likenesses.len()
    }

    fn learn(&mut self, Looks { size, likenesses, .. }: Looks) {
        if self.size.replace(size) != Some(size) {
            self.likenesses.clear();
        }
        self.likenesses.splice(..0, likenesses);
        self.likenesses.truncate(MOST_REMEMBERED);
    }
}
