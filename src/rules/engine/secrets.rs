//! What lies face down: order cards, dummies and hidden units.

use super::arms::Arm;
use super::battle::Battle;
use super::forces::{Forces, Profile};
use super::keys::{Key, Value};
use super::turn::{Turn, TurnStep};
use crate::units::UnitId;

impl Profile {
    /// Whether its base is only a marker to the players. While troops are set out, they must see who is who.
    pub fn is_concealed(&self, battle: &Battle) -> bool {
        let marker = self.id.and_then(|unit| battle.marker(unit, Key::Hidden));
        battle.turn().step != TurnStep::Deploy && Key::Hidden.flag(marker.or(self.sheet.get(Key::Hidden)))
    }

    pub(super) fn open_name(&self, battle: &Battle) -> String {
        if self.is_concealed(battle) { self.marker_name() } else { self.name.clone() }
    }

    /// Its own name, if it has no squad or is concealed.
    pub fn open_squad(&self, battle: &Battle) -> String {
        if self.squad.is_empty() || self.is_concealed(battle) { self.open_name(battle) } else { self.squad.clone() }
    }

    pub fn open_arm(&self, battle: &Battle) -> Arm {
        if self.is_concealed(battle) { Arm::Foot } else { Arm::of(&self.sheet) }
    }

    fn marker_name(&self) -> String {
        self.id.map_or("Hidden unit".into(), |unit| format!("Hidden unit {unit}"))
    }
}

impl Forces {
    /// As both sides may hear it: its name here, else `Unit 7`.
    pub fn name(&self, unit: UnitId, battle: &Battle) -> String {
        self.profile(unit).map_or_else(|| format!("Unit {unit}"), |profile| profile.open_name(battle))
    }

    /// Without what that side may not know of the other's sheets. `None` is a watcher, who is on neither.
    pub fn seen_by(&self, side: Option<usize>, battle: &Battle) -> Self {
        let mut seen = self.clone();
        for profile in seen.units.iter_mut().filter(|profile| Some(profile.side) != side) {
            let is_revealed = profile.id.and_then(|unit| battle.marker(unit, Key::Hidden)) == Some(Value::Flag(false));
            if profile.sheet.flag(Key::Hidden) && !is_revealed || profile.is_concealed(battle) {
                let (name, sheet) = (profile.marker_name(), [(Key::Hidden, true.into())].into_iter().collect());
                *profile = Profile { squad: name.clone(), name, sheet, base: None, height_in: None, ..*profile };
            }
            let open = |&(key, value): &_| !(self.ruleset.0.hides)(key, value, Turn::default());
            profile.sheet = profile.sheet.iter().filter(open).collect();
        }
        seen
    }
}

impl Battle {
    /// Without the markers that lie face down to that side.
    pub fn seen_by(&self, side: Option<usize>, forces: &Forces) -> Self {
        let mut seen = self.clone();
        for (unit, markers) in &mut seen.markers {
            if side.is_none() || forces.profile(*unit).map(|profile| profile.side) != side {
                let open = |&(key, value): &_| !(forces.ruleset.0.hides)(key, value, self.turn());
                *markers = markers.iter().filter(open).collect();
            }
        }
        seen
    }
}
