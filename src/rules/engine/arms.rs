//! What each kind of unit usually carries, and the few sorts that a player must tell apart at a glance.

use super::{Facts, HouseRules, Key, Kind, Ruleset, Value, Weapon};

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
    pub fn has_own_gun(self, sheet: &Facts) -> bool {
        self.source().is_none() && sheet.kind().is_tank() && !self.0.weapons.contains(&Weapon::Cannon)
    }
}

impl HouseRules {
    /// The sheet with one entry changed. A new kind brings its usual arms, in place of the old kind's.
    pub fn amended(&self, sheet: &Facts, key: Key, value: Value) -> Facts {
        let mut amended = sheet.clone();
        amended.set(key, value);
        if key == Key::Kind && self.ruleset().source().is_none() {
            self.own.usual_arms(sheet.kind()).into_iter().for_each(|(key, _)| amended.unset(key));
            amended.unset(Key::Weapon);
            let weapon = usual_weapons(amended.kind()).iter().find(|weapon| self.ruleset().0.weapons.contains(weapon));
            let arms = weapon
                .map(|weapon| (Key::Weapon, (*weapon).into()))
                .into_iter()
                .chain(self.own.usual_arms(amended.kind()));
            arms.for_each(|(key, value)| amended.set(key, value));
        }
        amended
    }

    /// Empty under rules that have no tanks.
    pub fn usual_tank(&self) -> Facts {
        let has_tanks = self.ruleset().0.kinds.contains(&Kind::MediumTank);
        if has_tanks { self.amended(&Facts::default(), Key::Kind, Kind::MediumTank.into()) } else { Facts::default() }
    }
}
