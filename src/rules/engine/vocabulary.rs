//! The closed vocabularies of situations, forces and house rules.

use crate::files::{Word, word_enum, words};
pub use crate::table::Cover;

words! {
    Quality { Green = "green", Regular = "regular", Veteran = "veteran", Elite = "elite" }
    Crew { Poor = "poor", Average = "average", Confident = "confident", Excellent = "excellent" }
    Armour { None = "none", A = "a", B = "b", C = "c", D = "d", E = "e" }
    /// Where a target stands, which never implies cover.
    Place { Open = "open", Woods = "woods", Building = "building" }
    /// The face of a target that its attacker sees.
    Face { Front = "front", Side = "side", Rear = "rear" }
    /// The target's own left or right, when its side is seen.
    Flank { Either = "either", Left = "left", Right = "right" }
    /// `Side` is both flanks.
    OpenSide { Front = "front", Side = "side", Rear = "rear", Left = "left", Right = "right" }
    Orders { None = "none", Advance = "advance", Hold = "hold", Withdraw = "withdraw" }
    Ground { Open = "open", Rough = "rough", Road = "road" }
    Friend { None = "none", Exposed = "exposed", DugIn = "dug-in" }
    /// `Again` is to leave it and enter it in one move.
    Defilade { None = "none", Enter = "enter", Leave = "leave", Again = "again" }
    Pace { Move = "move", MoveAndFire = "move-and-fire", Charge = "charge" }
    Level {
        Company = "company", Battalion = "battalion", Regiment = "regiment", Brigade = "brigade",
        Division = "division", Corps = "corps",
    }
    Harm {
        LoseStand = "lose-stand", Disordered = "disordered", Immobilised = "immobilised", Destroyed = "destroyed",
        Recovered = "recovered",
    }
}

/// As `words!`, for those that sentences are made with.
macro_rules! spoken_words {
    ($($name:ident $variants:tt)+) => {$(
        word_enum! { $name $variants }

        impl std::fmt::Display for $name {
            fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
                out.write_str(&crate::units::spoken(self.word()))
            }
        }
    )+};
}

spoken_words! {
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
    Card {
        None = "none", Action = "action", FallBack = "fall-back", Charge = "charge", Prone = "prone",
        AimedFire = "aimed-fire", Move = "move", MoveAndFire = "move-and-fire", Dummy = "dummy",
    }
}

impl Kind {
    pub fn is_tank(self) -> bool {
        matches!(self, Self::LightTank | Self::MediumTank | Self::HeavyTank)
    }

    pub fn is_vehicle(self) -> bool {
        self.is_tank() || matches!(self, Self::Truck | Self::Halftrack | Self::ArmouredCar)
    }

    pub fn is_boat(self) -> bool {
        matches!(self, Self::Dinghy | Self::LandingCraft)
    }

    pub fn is_gun(self) -> bool {
        matches!(self, Self::AntiTankGun | Self::FieldGun)
    }
}
