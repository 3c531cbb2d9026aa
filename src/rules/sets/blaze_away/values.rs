//! The shape of `values.toml`. A zero stands for a dash in the author's tables.

use crate::rules::engine::*;
use serde::Deserialize;
use std::collections::BTreeMap;

#[derive(Deserialize)]
pub struct Values {
    pub readings: Readings,
    pub movement: BTreeMap<Kind, Speeds>,
    pub to_hit: ToHit,
    pub small_arms: BTreeMap<Weapon, SmallArm>,
    pub seen_within: Visibility,
    pub guns: Guns,
    pub high_explosive: BTreeMap<Weapon, Shell>,
    pub calibres: Calibres,
    pub anti_air: AntiAir,
    pub melee: Melee,
    pub house: House,
}

switches! {
    Readings {
        z5_bonuses_add "Z5: the short-range bonus adds to the other";
        z16_reroll_draws "Z16: a drawn melee is rolled again";
    }
}

#[derive(Deserialize)]
pub struct Speeds {
    pub pace: Length,
    pub firing: Length,
    pub road: Length,
    pub charge_dice: u32,
    pub beach: Option<Length>,
}

#[derive(Deserialize)]
pub struct ToHit {
    pub ordinary: BTreeMap<Cover, i32>,
    pub hampered: BTreeMap<Cover, i32>,
    pub at_cavalry: BTreeMap<Cover, i32>,
    pub short_range: Length,
}

#[derive(Deserialize)]
pub struct SmallArm {
    pub range: Length,
    pub bonus_dice: u32,
    pub short_bonus_dice: u32,
}

#[derive(Deserialize)]
pub struct Visibility {
    pub open: Length,
    pub infantry: Length,
    pub anti_tank_gun: Length,
    pub field_gun: Length,
    pub vehicle: Length,
}

#[derive(Deserialize)]
pub struct Guns {
    pub bands: [Length; 3],
    /// By gun group, band and armour class.
    pub scores: [[[i32; 5]; 3]; 5],
    pub fixed_defence: i32,
    pub poor_crew: i32,
    pub disordered: i32,
    pub hull_down: i32,
    pub moving_average: i32,
    pub moving_confident: i32,
    pub second_shot: i32,
    pub high_explosive: i32,
    pub side: i32,
    pub rear: i32,
    pub light_tank_flank: i32,
}

#[derive(Deserialize)]
pub struct Shell {
    pub d10_dice: u32,
    pub d20_dice: u32,
    pub least: Length,
    pub most: Length,
}

#[derive(Deserialize)]
pub struct Calibres {
    pub automatic_mm: u32,
    pub twenty_five_pounder_mm: u32,
    pub medium_from_mm: u32,
    pub heavy_from_mm: u32,
    pub super_heavy_from_mm: u32,
}

impl Calibres {
    /// The row of the HE table for a gun.
    pub fn shell(&self, calibre_mm: u32, kind: Kind) -> Weapon {
        match calibre_mm {
            _ if calibre_mm == self.twenty_five_pounder_mm && kind == Kind::FieldGun => Weapon::SuperHeavyArtillery,
            _ if calibre_mm >= self.super_heavy_from_mm => Weapon::SuperHeavyArtillery,
            _ if calibre_mm >= self.heavy_from_mm => Weapon::HeavyArtillery,
            _ if calibre_mm >= self.medium_from_mm || calibre_mm == self.automatic_mm => Weapon::MediumArtillery,
            _ => Weapon::LightArtillery,
        }
    }
}

#[derive(Clone, Copy, Deserialize)]
pub struct AntiAir {
    pub destroyed: u32,
    pub severe_damage: u32,
    pub light_damage: u32,
    pub driven_off: u32,
}

#[derive(Deserialize)]
pub struct Melee {
    pub anti_tank_at_vehicle: i32,
    pub smg_at_troops: i32,
    pub cavalry_at_foot: i32,
    pub flamethrower: i32,
    pub hq_attached: i32,
    pub defending_armour: i32,
    pub defending_heavy_tank: i32,
    pub defending_disordered: i32,
    pub defending_action_card: i32,
}

#[derive(Deserialize)]
pub struct House {
    pub dice_per_stand: u32,
    pub charge_pip: Length,
    pub die: u16,
}
