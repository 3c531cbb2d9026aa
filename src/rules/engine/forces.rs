//! Who each miniature is: its side, its squad and its sheet.

use super::facts::Facts;
use super::ruleset::Ruleset;
use crate::table::BaseSpec;
use crate::units::UnitId;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Forces {
    pub ruleset: Ruleset,
    pub sides: [String; 2],
    pub units: Vec<Profile>,
    /// The wire, mines and obstacles that each side paid for.
    #[serde(default)]
    pub defences: [BTreeMap<String, u32>; 2],
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Profile {
    /// `None` until it is given to a base on the table.
    pub id: Option<UnitId>,
    pub name: String,
    /// 0 or 1.
    pub side: usize,
    /// Empty for a unit that belongs to none.
    pub squad: String,
    pub base: Option<BaseSpec>,
    pub height_in: Option<f64>,
    pub sheet: Facts,
}

impl Profile {
    /// Batteries off the table are numbered down from here, far from any base.
    pub(crate) const FIRST_OFF_TABLE: u32 = u32::MAX;

    pub fn is_off_table(&self) -> bool {
        self.id.is_some_and(|id| id.0 > Self::FIRST_OFF_TABLE / 2)
    }
}

impl Forces {
    pub fn empty(ruleset: &Ruleset) -> Self {
        Self {
            ruleset: ruleset.clone(),
            sides: ["Allies".into(), "Axis".into()],
            units: Vec::new(),
            defences: Default::default(),
        }
    }

    pub fn profile(&self, unit: UnitId) -> Option<&Profile> {
        self.units.iter().find(|profile| profile.id == Some(unit))
    }

    pub fn profile_mut(&mut self, unit: UnitId) -> Option<&mut Profile> {
        self.units.iter_mut().find(|profile| profile.id == Some(unit))
    }

    /// Each with its side, in the order first listed.
    pub fn squads(&self) -> Vec<(usize, &str)> {
        let mut seen = BTreeSet::new();
        self.units.iter().map(|unit| (unit.side, unit.squad.as_str())).filter(|squad| seen.insert(*squad)).collect()
    }

    /// Makes bases members of a squad, all with one sheet. Those already in it keep their names, and any secret
    /// that the sheet says nothing of, since whoever filled it in may not have been shown that.
    pub fn enlist(&mut self, units: &[UnitId], side: usize, squad: &str, sheet: &Facts) {
        let side = side.min(1);
        let leaving = |profile: &Profile| profile.id.is_some_and(|id| units.contains(&id));
        self.units.retain(|profile| !leaving(profile) || (profile.side, profile.squad.as_str()) == (side, squad));
        let taken: BTreeSet<_> = self.units.iter().map(|profile| profile.name.clone()).collect();
        let mut names = (1..).map(|number| format!("{squad} #{number}")).filter(|name| !taken.contains(name));
        for &unit in units {
            let had = self.profile(unit).into_iter().flat_map(|profile| profile.sheet.iter());
            let amended = had.filter(|entry| self.is_secret(*entry)).chain(sheet.iter()).collect();
            if let Some(profile) = self.profile_mut(unit) {
                profile.sheet = amended;
                continue;
            }
            let (name, squad, sheet) = (names.next().unwrap_or_default(), squad.into(), sheet.clone());
            self.units.push(Profile { id: Some(unit), name, side, squad, base: None, height_in: None, sheet });
        }
    }

    /// Gives a squad's waiting profiles, or a hidden reserve's, to bases, in order. Bases left over get none.
    pub fn assign(&mut self, side: usize, squad: &str, units: &[UnitId]) {
        for profile in self.units.iter_mut() {
            profile.id.take_if(|id| units.contains(id));
        }
        let is_meant = |place: &usize| {
            let (it, reserve) = (&self.units[*place], self.reserve_name(*place));
            it.id.is_none() && it.side == side && (it.squad == squad || reserve.as_deref() == Some(squad))
        };
        let waiting: Vec<_> = (0..self.units.len()).filter(is_meant).collect();
        waiting.into_iter().zip(units).for_each(|(place, unit)| self.units[place].id = Some(*unit));
    }

    /// Whether these are forces, and not just the two ends of one shot.
    pub(crate) fn is_mustered(&self) -> bool {
        self.units.iter().any(|unit| !unit.squad.is_empty())
    }
}
