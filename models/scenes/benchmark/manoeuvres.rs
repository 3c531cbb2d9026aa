//! What players do in a game besides an orderly advance, so that a tracker which is fitted to these expects it all.

use super::table::Table;
use crate::layout::Lifted;
use crate::random::Random;
use crate::solid::Owner;
use crate::vector::{V3, heading, splat};

/// The figures that are off the table for now.
#[derive(Default)]
pub struct Manoeuvres {
    in_hand: Option<Lifted>,
    reserve: Vec<Lifted>,
}

impl Manoeuvres {
    /// A squad may be kept back, to come on later.
    pub fn new(r: &Random, table: &mut Table) -> Self {
        let kept_back = table.squads[r.count(0, table.squads.len() - 1)].units.clone();
        let reserve = r.odds(0.3).then(|| kept_back.map(|unit| table.layout.lift(unit)).collect());
        Self { in_hand: None, reserve: reserve.unwrap_or_default() }
    }

    /// Some squads of either side. In the last turn nobody is left in the hand.
    pub fn play(&mut self, r: &Random, table: &mut Table, is_last: bool) {
        let Table { layout, squads, half, .. } = table;
        for squad in squads.iter().filter(|_| r.odds(0.14)) {
            let men = Vec::from_iter(squad.units.clone().filter(|unit| !layout.units[*unit].is_lost));
            let middle = men.iter().fold(splat(0.0), |sum, unit| sum + layout.units[*unit].centre);
            let middle = middle * (1.0 / men.len().max(1) as f32);
            let shift = heading(r.angle()) * r.pick(&[r.range(1.0, 6.0), r.range(4.0, 10.0), r.range(4.0, 14.0)]);
            // As a block, in a wheel, in a loose crowd, or only some of it.
            let (turn, scatter, share) =
                r.pick(&[(0.0, 0.3, 1.0), (0.0, 0.5, 1.0), (r.about(1.2), 0.4, 1.0), (0.0, 2.5, 1.0), (0.0, 1.0, 0.5)]);
            for unit in men.into_iter().filter(|_| r.odds(share)) {
                let out: V3 = layout.units[unit].centre - middle;
                let by = shift + out.turned(turn) - out;
                _ = (0..6).any(|_| layout.move_unit(unit, by + r.in_disc(scatter), turn + r.about(0.8)));
            }
        }
        let standing = Vec::from_iter((0..layout.units.len()).filter(|unit| !layout.units[*unit].is_lost));
        // In a skirmish game men move one at a time, and either side may lose some.
        for _ in 0..r.count(0, 3) {
            let (unit, by) = (r.pick(&standing), heading(r.angle()) * r.range(1.5, 8.0));
            _ = (0..6).any(|_| layout.move_unit(unit, by + r.in_disc(0.7), r.about(0.8)));
        }
        (0..r.count(0, standing.len() / 16)).for_each(|_| layout.take_off(Owner::Unit(r.pick(&standing))));
        let standing = Vec::from_iter(standing.into_iter().filter(|unit| !layout.units[*unit].is_lost));
        // One who is nudged, and one who is carried far.
        for (chance, by) in [(0.5, r.range(0.25, 0.8)), (0.15, r.range(0.5, 1.2) * half.x)] {
            if r.odds(chance) {
                layout.move_unit(r.pick(&standing), heading(r.angle()) * by, r.about(0.3));
            }
        }
        if let Some(lifted) = self.in_hand.take() {
            layout.put_down(lifted, || r.in_disc(6.0));
        } else if !is_last && r.odds(0.12) {
            self.in_hand = Some(layout.lift(r.pick(&standing)));
        }
        if r.odds(0.4) {
            self.reserve.drain(..).for_each(|lifted| layout.put_down(lifted, || r.in_disc(0.5)));
        }
    }
}
