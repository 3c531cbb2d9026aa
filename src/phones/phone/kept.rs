//! What a phone with no laptop takes up again after its page has been closed.

use super::{Phone, Shared, next_number};
use crate::game::terms::{BaseSpec, HouseRules, Rulers, Yardsticks};
use crate::panels::PhoneTab;
use serde::{Deserialize, Serialize};

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Kept {
    tab: PhoneTab,
    /// What gives the scale of the walk, while there is one.
    pub walk: Option<Yardsticks>,
    pub has_snap: bool,
    /// What gives a snap its scale, and whether that was chosen for the present one.
    bases: Vec<BaseSpec>,
    sheet_in: Option<[f64; 2]>,
    is_chosen: bool,
    /// The snaps' own, if the player has chosen; a choice to measure only is empty.
    rules: Option<Vec<HouseRules>>,
    club: Option<HouseRules>,
}

impl Phone {
    pub fn kept(&self, shared: &impl Shared) -> Kept {
        let (snap, rulers) = (&self.snap, self.snap.rulers.clone().unwrap_or_default());
        Kept {
            tab: self.tab,
            walk: self.is_walking.then(|| shared.walk().yardsticks.clone()),
            has_snap: snap.photo.is_some(),
            bases: rulers.bases,
            sheet_in: rulers.rectangle.map(|sheet| sheet.size_in),
            is_chosen: snap.is_chosen,
            rules: snap.rules.clone().map(Vec::from_iter),
            club: self.club.clone(),
        }
    }

    /// With the photos of its walk, and of its snap. One that can no longer be read is left out.
    pub fn restored(
        kept: Kept,
        walk: impl Iterator<Item = Vec<u8>>,
        snap: Option<Vec<u8>>,
        shared: &impl Shared,
    ) -> Self {
        let mut phone = Self { club: kept.club, ..Self::new("") };
        let game = phone.game(shared);
        let by_bases = (!kept.bases.is_empty()).then(|| Rulers { bases: kept.bases, ..Rulers::default() });
        phone.snap.rulers = kept.sheet_in.map(|size_in| Rulers::sheet(size_in, None)).or(by_bases);
        phone.snap.rules = kept.rules.map(|mut rules| rules.pop());
        if let Some((photo, turn)) =
            snap.and_then(|bytes| super::uploads::snapped(&bytes).ok()).zip(shared.scans.join())
        {
            phone.snap.set_photo(Some(photo));
            phone.snap.is_chosen = kept.is_chosen;
            phone.survey(game, turn, shared);
        }
        if let Some(yardsticks) = kept.walk {
            (phone.is_walking, shared.walk().yardsticks) = (true, yardsticks);
            walk.for_each(|bytes| _ = phone.take_photo(PhoneTab::Snap, &bytes, shared));
        }
        Self { tab: kept.tab, revision: next_number(), ..phone }
    }

    pub fn tell(&mut self, words: String) {
        self.notice = (next_number(), words);
    }
}
