//! The closed vocabularies of situations, forces and house rules.

use crate::units::length::Unit;
use serde::{Deserialize, Serialize};

/// An enum that is written as one word in files and on the command line.
pub trait Word: Copy + PartialEq + 'static {
    const ALL: &'static [Self];
    const WORDS: &'static [&'static str];

    fn word(self) -> &'static str;

    fn from_word(word: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|each| each.word() == word)
    }
}

macro_rules! words {
    ($($(#[$doc:meta])* $name:ident { $($variant:ident = $word:literal),+ $(,)? })+) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub enum $name {
            $(#[serde(rename = $word)] $variant),+
        }

        impl Word for $name {
            const ALL: &'static [Self] = &[$(Self::$variant),+];
            const WORDS: &'static [&'static str] = &[$($word),+];

            fn word(self) -> &'static str {
                Self::WORDS[self as usize]
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
                out.write_str(self.word())
            }
        }

        impl std::str::FromStr for $name {
            type Err = String;

            fn from_str(text: &str) -> Result<Self, String> {
                pick(text, Self::WORDS).map(|index| Self::ALL[index])
            }
        }
    )+};
}

words! {
    Ruleset { Simples = "simples", Battlers = "battlers", D6 = "d6", Ostfront = "ostfront", BlazeAway = "blaze-away" }
    /// What a player can do. [`Ruleset::actions`] lists those of each ruleset.
    Action {
        Shoot = "shoot", Melee = "melee", Move = "move", GroupMove = "group-move", Barrage = "barrage",
        Bombard = "bombard", Deviate = "deviate", Morale = "morale", Command = "command", Spot = "spot",
        Hazard = "hazard", Initiative = "initiative", AntiAir = "anti-air", Smoke = "smoke",
        LiftSmoke = "lift-smoke", Demolish = "demolish", ReplaceHq = "replace-hq", OrderCard = "order-card",
        Damage = "damage",
    }
    Kind {
        Infantry = "infantry", Hq = "hq", Cavalry = "cavalry", HeavyWeapons = "heavy-weapons", Scout = "scout",
        AssaultTroops = "assault-troops", Truck = "truck", Halftrack = "halftrack", ArmouredCar = "armoured-car",
        LightTank = "light-tank", MediumTank = "medium-tank", HeavyTank = "heavy-tank",
        AntiTankGun = "anti-tank-gun", FieldGun = "field-gun", Bunker = "bunker", Aircraft = "aircraft",
        Dinghy = "dinghy", LandingCraft = "landing-craft",
    }
    Weapon {
        Rifle = "rifle", Pistol = "pistol", Smg = "smg", Lmg = "lmg", Mmg = "mmg", Hmg = "hmg",
        AssaultRifle = "assault-rifle", Grenade = "grenade", GrenadeLauncher = "grenade-launcher",
        Flamethrower = "flamethrower", AntiTank = "anti-tank", Cannon = "cannon", Mortar = "mortar",
        MediumMortar = "medium-mortar", HeavyMortar = "heavy-mortar", LightArtillery = "light-artillery",
        MediumArtillery = "medium-artillery", HeavyArtillery = "heavy-artillery",
        SuperHeavyArtillery = "super-heavy-artillery", AirAttack = "air-attack", LightAircraft = "light-aircraft",
        MediumAircraft = "medium-aircraft", HeavyAircraft = "heavy-aircraft", Bomber = "bomber",
        SmallMinefield = "small-minefield", LargeMinefield = "large-minefield", TankObstacle = "tank-obstacle",
    }
    Quality { Green = "green", Regular = "regular", Veteran = "veteran", Elite = "elite" }
    Crew { Poor = "poor", Average = "average", Confident = "confident", Excellent = "excellent" }
    Armour { None = "none", A = "a", B = "b", C = "c", D = "d", E = "e" }
    Cover { None = "none", Soft = "soft", Hard = "hard" }
    /// Where a target stands, which never implies cover.
    Place { Open = "open", Woods = "woods", Building = "building" }
    /// The face of a target that its attacker sees.
    Face { Front = "front", Side = "side", Rear = "rear" }
    Ground { Open = "open", Rough = "rough", Road = "road" }
    Friend { None = "none", Exposed = "exposed", DugIn = "dug-in" }
    Defilade { None = "none", Enter = "enter", Leave = "leave" }
    Pace { Move = "move", MoveAndFire = "move-and-fire", Charge = "charge" }
    Card {
        None = "none", Action = "action", FallBack = "fall-back", Charge = "charge", Prone = "prone",
        AimedFire = "aimed-fire", Move = "move", MoveAndFire = "move-and-fire", Dummy = "dummy",
    }
    Level {
        Company = "company", Battalion = "battalion", Regiment = "regiment", Brigade = "brigade",
        Division = "division", Corps = "corps",
    }
    Harm {
        LoseStand = "lose-stand", Disordered = "disordered", Immobilised = "immobilised", Destroyed = "destroyed",
        Recovered = "recovered",
    }
}

impl Ruleset {
    pub fn title(self) -> &'static str {
        match self {
            Self::Simples => "Simples",
            Self::Battlers => "Battlers",
            Self::D6 => "Lion's Den D-6",
            Self::Ostfront => "Plastic Ostfront",
            Self::BlazeAway => "Blaze Away",
        }
    }

    /// The unit that it answers in, and that a bare number takes.
    pub fn unit(self) -> Unit {
        match self {
            Self::Simples | Self::Battlers | Self::D6 => Unit::Inch,
            Self::Ostfront => Unit::Centimetre,
            Self::BlazeAway => Unit::Millimetre,
        }
    }
}

impl Kind {
    pub fn is_tank(self) -> bool {
        matches!(self, Self::LightTank | Self::MediumTank | Self::HeavyTank)
    }

    pub fn is_vehicle(self) -> bool {
        self.is_tank() || matches!(self, Self::Truck | Self::Halftrack | Self::ArmouredCar)
    }

    pub fn is_gun(self) -> bool {
        matches!(self, Self::AntiTankGun | Self::FieldGun)
    }
}

impl From<crate::table::Cover> for Cover {
    fn from(cover: crate::table::Cover) -> Self {
        Self::ALL[cover as usize]
    }
}

impl Cover {
    pub fn phrase(self) -> &'static str {
        match self {
            Self::None => "in the open",
            Self::Soft => "in soft cover",
            Self::Hard => "in hard cover",
        }
    }
}

/// Finds `text` among `words`, whatever its case and separators, or says which word is nearest.
pub fn pick(text: &str, words: &[&str]) -> Result<usize, String> {
    fn letters(word: &str) -> impl Iterator<Item = char> {
        word.chars().filter(|c| !c.is_whitespace() && !"-_".contains(*c)).flat_map(char::to_lowercase)
    }
    if let Some(index) = words.iter().position(|word| letters(word).eq(letters(text))) {
        return Ok(index);
    }
    let typed: String = text.trim().chars().take(60).collect();
    let lower = typed.to_lowercase();
    let likeness =
        |word: &str| strsim::normalized_damerau_levenshtein(&lower, word) + strsim::jaro_winkler(&lower, word);
    let nearest = words.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))).unwrap_or(&"");
    let all = if words.len() <= 12 { format!(" (one of: {})", words.join(", ")) } else { String::new() };
    Err(format!("`{typed}` is not known here; the nearest valid word is `{nearest}`{all}"))
}
