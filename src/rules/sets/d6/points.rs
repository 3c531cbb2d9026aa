//! What a D-6 force costs (reading D19).

use super::{SUPPORT, Values};
use crate::rules::engine::*;

impl Values {
    pub fn cost_of_side(&self, forces: &Forces, side: usize) -> u32 {
        let units = || forces.units.iter().filter(|unit| unit.side == side);
        let commands = forces
            .squads()
            .into_iter()
            .filter(|squad| squad.0 == side)
            .map(|squad| commanded(forces, squad).div_ceil(self.points.stands_per_command) * self.points.command);
        let defences = forces.defences[side % 2].iter();
        let defences = defences.map(|(name, count)| self.points.defences.get(name).map_or(0, |each| each * count));
        units().map(|unit| self.cost(&unit.sheet)).chain(commands).chain(defences).fold(0, u32::saturating_add)
    }

    fn cost(&self, sheet: &Facts) -> u32 {
        let (points, kind, pips) = (&self.points, sheet.kind(), sheet.count(Key::Pips));
        let weapon = if kind == Kind::Aircraft && sheet.get(Key::Weapon).is_none() {
            Weapon::LightAircraft
        } else {
            sheet.weapon()
        };
        let per_pip = |dice: i32| (dice + self.fire.quality[&sheet.quality()]).max(0) as u32 * pips;
        let armed = sheet.get(Key::Weapon).is_some() || !matches!(kind, Kind::Truck | Kind::Bunker);
        let arms = match (self.tanks.get(&kind), self.support.get(&weapon), self.weapons.get(&weapon)) {
            (Some(tank), ..) => per_pip(tank.firepower),
            (_, Some(support), _) if kind == Kind::Aircraft => support.dice as u32 * pips,
            (_, Some(support), _) => support.dice as u32 * sheet.count(Key::Shots).div_ceil(points.shots_per_purchase),
            (_, _, Some(arm)) if armed => per_pip(arm.firepower.max(arm.at_tank)),
            _ => 0,
        };
        let extras = [
            (sheet.count(Key::Carries), points.carried_pip),
            (sheet.count(Key::SmokeRounds), points.smoke_circle),
            (if kind == Kind::Bunker { pips } else { 0 }, points.pill_box_hit),
            (sheet.flag(Key::Observer).into(), points.observer),
            (sheet.flag(Key::Camouflaged).into(), points.camouflage),
        ];
        extras.into_iter().map(|(count, each)| count * each).fold(arms, u32::saturating_add)
    }

    pub fn over_limits(&self, forces: &Forces) -> Vec<String> {
        let most = self.points.most_pips;
        let heavy =
            forces.units.iter().filter(|unit| unit.sheet.count(Key::Pips) > most && unit.sheet.kind() != Kind::Bunker);
        let heavy = heavy.map(|unit| format!("{} has more than the {most} pips that may be bought.", unit.name));
        let most = self.points.stands_per_command;
        let large = forces.squads().into_iter().filter(|squad| commanded(forces, *squad) > most);
        heavy
            .chain(
                large.map(|(_, name)| {
                    format!("{name} has more than the {most} stands of one command, and pays for more.")
                }),
            )
            .collect()
    }
}

/// The stands and vehicles of a squad. Pill boxes, aircraft and artillery are bought without a command.
fn commanded(forces: &Forces, squad: (usize, &str)) -> u32 {
    let sheets = forces.units.iter().filter(|unit| (unit.side, unit.squad.as_str()) == squad).map(|unit| &unit.sheet);
    sheets.filter(|it| !matches!(it.kind(), Kind::Bunker | Kind::Aircraft) && !SUPPORT.contains(&it.weapon())).count()
        as u32
}
