//! The shape of `values.toml`.

use crate::rules::engine::*;
use serde::Deserialize;
use std::collections::BTreeMap;

#[derive(Deserialize)]
pub struct Values {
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

switches! {
    Readings {
        d3_firepower_per_pip "D3: firepower is multiplied by the pips left";
        d4_always_one_die "D4: modifiers never take the last die";
        d5_any_weapon_harms_tanks "D5: weapons with no dice listed against tanks use their ordinary firepower";
        d9_cover_or_defilade "D9: hard cover and defilade do not add up";
        d11_natural_one_spots "D11: a natural 1 always spots";
        d17_always_pay_the_fraction "D17: defilade always costs its fraction of the move, never its inches";
        d20_fire_at_anything_in_sight "D20: a target need not be spotted first";
        d21_spotted_for_good "D21: a stand once spotted stays so, even out of every enemy's sight";
        + d10_open_side: OpenSide,
    }
}

#[derive(Deserialize)]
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

#[derive(Deserialize)]
pub struct Firer {
    pub firepower: i32,
    pub at_tank: i32,
    pub at_pill_box: i32,
    pub by_band: [i32; 4],
}

#[derive(Deserialize)]
pub struct Support {
    pub dice: i32,
    pub circle: Length,
}

#[derive(Deserialize)]
pub struct Works {
    pub small_minefield_dice: i32,
    pub large_minefield_dice: i32,
    pub obstacle_disables_on: i32,
    pub obstacle_hit_points: u32,
    pub wire_hit_points: u32,
    pub section: Length,
    pub smoke_circle: Length,
}

#[derive(Deserialize)]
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

#[derive(Deserialize)]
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

#[derive(Deserialize)]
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

#[derive(Deserialize)]
pub struct House {
    pub anti_tank_dice_at_carriers: i32,
    pub aircraft_strike_reach: Length,
}
