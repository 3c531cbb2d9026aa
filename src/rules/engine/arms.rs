//! What each kind of unit usually carries, and the few sorts that a player must tell apart at a glance.

use super::{Facts, HouseRules, Input, Key, Kind, Ruleset, Value, Weapon};
use crate::files::Word;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Arm {
    Foot,
    /// A gun, a mortar or a heavy machine gun, with its crew.
    Gun,
    Tank,
    Vehicle,
    Aircraft,
}

impl Arm {
    pub fn of(sheet: &Facts) -> Self {
        use Weapon::*;
        match (sheet.kind(), sheet.weapon()) {
            (Kind::Aircraft, _) => Self::Aircraft,
            (kind, _) if kind.is_tank() => Self::Tank,
            (kind, _) if kind.is_vehicle() || kind.is_boat() => Self::Vehicle,
            (Kind::HeavyWeapons | Kind::AntiTankGun | Kind::FieldGun, _) => Self::Gun,
            (_, Hmg | Cannon | Mortar | MediumMortar | HeavyMortar) => Self::Gun,
            (_, LightArtillery | MediumArtillery | HeavyArtillery | SuperHeavyArtillery) => Self::Gun,
            _ => Self::Foot,
        }
    }

    /// Men on foot go without saying.
    pub fn noun(self) -> Option<&'static str> {
        match self {
            Self::Foot => None,
            Self::Gun => Some("gun"),
            Self::Tank => Some("tank"),
            Self::Vehicle => Some("vehicle"),
            Self::Aircraft => Some("plane"),
        }
    }
}

/// The likeliest first.
fn usual_weapons(kind: Kind) -> &'static [Weapon] {
    use {Kind::*, Weapon::*};
    match kind {
        LightTank | MediumTank | HeavyTank | ArmouredCar | AntiTankGun => &[Cannon],
        FieldGun => &[LightArtillery],
        Halftrack => &[Mmg],
        Bunker => &[Hmg],
        Aircraft => &[LightAircraft],
        _ => &[],
    }
}

impl Ruleset {
    /// Whether its kind alone says what it fires, so that it has no weapon to choose.
    pub fn has_own_gun(&self, sheet: &Facts) -> bool {
        self.source().is_none() && sheet.kind().is_tank() && !self.0.weapons.contains(&Weapon::Cannon)
    }
}

impl HouseRules {
    /// The sheet with one entry changed. A new kind brings its usual arms, in place of the old kind's.
    pub fn amended(&self, sheet: &Facts, key: Key, value: Value) -> Facts {
        let mut amended = sheet.clone();
        amended.set(key, value);
        if key == Key::Kind {
            self.own.usual_arms(sheet).into_iter().for_each(|(key, _)| amended.unset(key));
            if self.ruleset().source().is_none() {
                amended.unset(Key::Weapon);
            }
            let weapon = usual_weapons(amended.kind()).iter().find(|weapon| self.ruleset().0.weapons.contains(weapon));
            let arms =
                weapon.map(|weapon| (Key::Weapon, (*weapon).into())).into_iter().chain(self.own.usual_arms(&amended));
            arms.for_each(|(key, value)| amended.set(key, value));
        }
        amended
    }

    /// What a hull is taken for until the players say: a medium tank, or else the likeliest of a club's own kinds.
    pub(super) fn kind_of_a_hull(&self) -> Option<Value> {
        let Input::Choice(kinds) = self.ruleset().input(Key::Kind) else { return None };
        let likeness = |kind: &str| {
            let parts: Vec<_> = kind.split(['-', '_', ' ']).map(|part| part.trim_end_matches('s')).collect();
            let says = |words: &[&str]| parts.iter().any(|part| words.contains(part));
            match Kind::from_word(kind) {
                Some(Kind::MediumTank) => Some(0),
                _ if says(&["anti", "hunter", "infantry"]) => None,
                _ if says(&["tank", "panzer", "afv", "armour", "armor"]) => Some(1),
                ours => (ours.is_some_and(Kind::is_vehicle) || says(&["vehicle", "car", "transport"])).then_some(2),
            }
        };
        let likely = kinds.into_iter().filter_map(|kind| Some((likeness(&kind)?, kind)));
        likely.min_by_key(|(rank, _)| *rank).map(|(_, kind)| Value::Word(kind))
    }

    /// The sheet that a hull is taken to have. Empty under rules that have no vehicles.
    pub fn usual_tank(&self) -> Facts {
        self.kind_of_a_hull().map(|kind| self.amended(&Facts::default(), Key::Kind, kind)).unwrap_or_default()
    }
}
