//! What the roster tells the tracker: a base looks like its own side, and a man goes where his squad goes.

use super::appearance::Appearance;
use super::association::{Association, TrackedUnit, overlap};
use super::new_side::is_behind;
use super::roster::Allegiance;
use crate::table::{Base, Footprint, Rim, Spread};
use std::collections::BTreeMap;

/// Looks tell the sides apart if this share of the units look most like a friend.
const TOLD_APART: f64 = 0.85;
/// A man keeps his place in a moving squad to within about this.
const IN_FORMATION_IN: f64 = 1.2;

/// How the units of each side look.
pub struct Uniforms(Vec<(usize, Appearance)>);

impl Uniforms {
    /// How much more a base looks like the second side than the first; 0 if looks say nothing.
    pub fn leaning(&self, look: &Appearance) -> f64 {
        self.leaning_without(look, usize::MAX)
    }

    fn leaning_without(&self, look: &Appearance, left_out: usize) -> f64 {
        let nearest = |side| {
            let own = self.0.iter().enumerate().filter(|(index, it)| it.0 == side && *index != left_out);
            own.map(|(_, it)| it.1.distance_to(look)).reduce(f64::min)
        };
        nearest(0).zip(nearest(1)).map_or(0.0, |(first, second)| first - second)
    }
}

impl Association<'_> {
    pub(super) fn allegiance(&self, it: &TrackedUnit) -> Option<Allegiance> {
        self.observed.roster.get(&it.unit.id).copied()
    }

    pub(super) fn uniforms(&self) -> Uniforms {
        let known = self.tracked.iter().filter_map(|it| Some((self.allegiance(it)?.side, it.track.appearance?)));
        let all = Uniforms(known.filter(|_| !self.arrivals.is_empty()).collect());
        let is_telling = |(index, (side, look)): &(usize, &(usize, Appearance))| {
            (all.leaning_without(look, *index) > 0.0) == (*side == 1)
        };
        let telling = all.0.iter().enumerate().filter(is_telling).count();
        if telling as f64 >= TOLD_APART * all.0.len() as f64 { all } else { Uniforms(Vec::new()) }
    }

    pub(super) fn is_under_roof(&self, base: &Base) -> bool {
        let (terrain, pieces) = (self.observed.terrain, self.observed.terrain.pieces());
        pieces.iter().any(|piece| piece.kind.is_roofed() && is_behind(piece, base, self.calibration, terrain))
    }

    /// Where a unit that has gone from its place would be under a roof, had it kept its place in its squad. `went_to`
    /// gives the arrival that each of the movers became.
    pub(super) fn with_its_squad(&self, it: &TrackedUnit, went_to: &BTreeMap<usize, usize>) -> Option<Base> {
        let own = self.allegiance(it).filter(|own| !own.is_lost)?;
        let shift = |(mover, arrival): (&usize, &usize)| {
            let (mover, to) = (&self.tracked[*mover], self.arrivals[*arrival].found.base.footprint.at);
            let from = mover.unit.base.footprint.at;
            (self.allegiance(mover)?.squad == own.squad).then_some([to.x - from.x, to.y - from.y])
        };
        let shifts: Vec<_> = went_to.iter().filter_map(shift).collect();
        let [dx, dy] = [0, 1].map(|axis| shifts.iter().map(|shift| shift[axis]).sum::<f64>() / shifts.len() as f64);
        let (known, spread) = (it.unit.base, Spread { centre_in: IN_FORMATION_IN / 2.0, ..it.unit.base.spread });
        let expected = (shifts.len() >= 2).then(|| known.footprint.at.offset(dx, dy))?;
        let places = [expected].into_iter().chain(Footprint::round(expected, 2.0 * IN_FORMATION_IN).outline(12));
        let base = |at| Base {
            footprint: Footprint { at, ..known.footprint },
            ground_in: self.observed.terrain.ground_at(at),
            rim: Rim::NotFitted,
            spread,
            ..known
        };
        let is_free = |base: &Base| !self.arrivals.iter().any(|it| overlap(&it.found.base.footprint, &base.footprint));
        places.map(base).find(|base| self.is_under_roof(base) && is_free(base))
    }
}
