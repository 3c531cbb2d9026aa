//! Whether a photo shows the army that a base size was given for. A wrong size cannot be seen in the photo itself.

use super::{Game, Result};
use crate::table::BaseSpec;
use crate::vision::detect::Portrait;
use std::sync::Arc;

/// Of one photo's bases, and of those that are remembered.
const MOST_LOOKED_AT: usize = 8;
const MOST_REMEMBERED: usize = 64;
/// From one photo to the next, most figures of one army have a fellow this much like them, and few of another army do.
pub(super) const SAME_ARMY: f32 = 0.8;

/// How the bases that gave a photo its scale look.
pub struct Looks {
    size: BaseSpec,
    portraits: Vec<Arc<Portrait>>,
    /// An odd one out, such as a gun crew, is seldom of the size that was given last.
    are_commonest: bool,
}

/// The looks for which a player has given the latest size.
#[derive(Clone, Default)]
pub struct Familiar {
    size: Option<BaseSpec>,
    portraits: Vec<Arc<Portrait>>,
}

impl Game {
    /// Of the units that have the first size in play; `None` if no size was given.
    pub fn looks(&mut self) -> Result<Option<Looks>> {
        let (photo, state) = (self.picture()?, self.state());
        let (Some(photo), Some(calibration), Some(&size)) = (photo, &state.calibration, state.bases.first()) else {
            return Ok(None);
        };
        let all = state.troops.on_table().map(|unit| unit.base).filter(|base| !base.is_hull());
        let (mut sized, others): (Vec<_>, Vec<_>) = all.partition(|base| base.footprint.spec() == size);
        let are_commonest = sized.len() >= others.len();
        sized.sort_by(|a, b| a.spread.centre_in.total_cmp(&b.spread.centre_in));
        let portraits = sized.iter().filter_map(|base| Portrait::of_base(&photo, calibration, base));
        Ok(Some(Looks { size, portraits: portraits.take(MOST_LOOKED_AT).map(Arc::new).collect(), are_commonest }))
    }
}

impl Familiar {
    /// Whether most are like one that the size was given for, so that it need not be asked for again. It is slow.
    pub fn knows(&self, looks: &Looks) -> Result<bool> {
        if self.size != Some(looks.size) || !looks.are_commonest {
            return Ok(false);
        }
        let (seen, remembered) = (Portrait::likenesses(&looks.portraits)?, Portrait::likenesses(&self.portraits)?);
        let known = seen.iter().filter(|one| remembered.iter().any(|other| one.resemblance(other) > SAME_ARMY));
        Ok(2 * known.count() > seen.len())
    }

    /// The player has given or confirmed their size, with the photo before him.
    pub fn learn(&mut self, Looks { size, portraits, .. }: Looks) {
        if self.size.replace(size) != Some(size) {
            self.portraits.clear();
        }
        self.portraits.splice(..0, portraits);
        self.portraits.truncate(MOST_REMEMBERED);
    }
}
