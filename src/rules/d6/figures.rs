//! The shape of `data/d6.toml`.

use crate::rules::words::{Face, Ground, Kind, Quality, Weapon};
use crate::units::Length;
use serde::Deserialize;
use std::collections::BTreeMap;

#[derive(Debug, Deserialize)]
pub struct Figures {
    pub readings: Readings,
    pub fire: Fire,
    pub weapons: BTreeMap<Weapon, Firer>,
    pub tanks: BTreeMap<Kind, Firer>,
    pub support: BTreeMap<Weapon, Support>,
    pub works: Works,
    pub movement: Movement,
    pub spotting: Spotting,
    pub points: Points,
    pub house: House,
}

#[derive(Debug, Deserialize)]
pub struct Readings {
    pub d3_firepower_per_pip: bool,
    pub d4_always_one_die: bool,
    pub d5_any_weapon_harms_tanks: bool,
    pub d9_cover_or_defilade: bool,
    pub d10_open_side: Face,
    pub d11_natural_one_spots: bool,
    pub d20_fire_at_anything_in_sight: bool,
}

#[derive(Debug, Deserialize)]
pub struct Fire {
    pub bands: [Length; 4],
    pub hits_on: i32,
    pub smg_range: Length,
    pub quality: BTreeMap<Quality, i32>,
    pub hard_cover: i32,
    pub defilade: i32,
    pub overrun_infantry: i32,
    pub overrun_vehicle: i32,
}

#[derive(Debug, Deserialize)]
pub struct Firer {
    pub firepower: i32,
    pub at_tank: i32,
    pub at_pill_box: i32,
    pub by_band: [i32; 4],
}

#[derive(Debug, Deserialize)]
pub struct Support {
    pub dice: i32,
    pub circle: Length,
}

#[derive(Debug, Deserialize)]
pub struct Works {
    pub small_minefield_dice: i32,
    pub large_minefield_dice: i32,
    pub obstacle_disables_on: i32,
    pub obstacle_hit_points: u32,
    pub wire_hit_points: u32,
    pub smoke_circle: Length,
}

#[derive(Debug, Deserialize)]
pub struct Movement {
    pub infantry: BTreeMap<Ground, Length>,
    pub vehicle: BTreeMap<Ground, Length>,
    pub enemy_in_sight: Length,
    pub under_fire: Length,
    pub infantry_defilade: BTreeMap<Ground, Length>,
    pub vehicle_defilade: BTreeMap<Ground, Length>,
    pub aircraft: Length,
    pub aircraft_turn_degrees: u32,
    pub aircraft_turn_every: Length,
    pub coherency: Length,
}

#[derive(Debug, Deserialize)]
pub struct Spotting {
    pub spots_on: i32,
    pub open: [i32; 4],
    pub concealed: [i32; 4],
    pub moving: [i32; 4],
    pub fired: [i32; 4],
    pub camouflaged: [i32; 4],
    pub building: [i32; 4],
    pub veteran: [i32; 4],
    pub elite: [i32; 4],
    pub observing: i32,
    pub smoke: i32,
    pub close_bands: [Length; 5],
    pub close: [i32; 5],
}

#[derive(Debug, Deserialize)]
pub struct Points {
    pub most_pips: u32,
    pub stands_per_command: u32,
    pub command: u32,
    pub carried_pip: u32,
    pub shots_per_purchase: u32,
    pub aircraft_shots_per_pip: u32,
    pub smoke_circle: u32,
    pub observer: u32,
    pub pill_box_hit: u32,
    pub camouflage: u32,
    pub defences: BTreeMap<String, u32>,
}

#[derive(Debug, Deserialize)]
pub struct House {
    pub anti_tank_dice_at_carriers: i32,
}
