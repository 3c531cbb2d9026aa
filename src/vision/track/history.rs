//! What the tracker knows about one miniature. It is kept by place and not by id, so that it needs no telling when the
//! players swap two units, move one or undo something.

use super::appearance::Appearance;
use super::orthophoto::Orthophoto;
use super::patch::Patch;
use crate::table::{Base, Footprint, Presence, Spread, Unit};
use crate::units::TablePoint;

/// Of a fit's variance, the share that more frames cannot remove: the same figure hides the same part of the rim.
const LASTING_ERROR: f64 = 0.7;
/// Further fits would gain next to nothing.
const MOST_FITS: u32 = 8;

pub type PlaceKey = [u64; 2];

pub fn key(at: TablePoint) -> PlaceKey {
    [at.x.to_bits(), at.y.to_bits()]
}

pub struct Track {
    pub patch: Patch,
    pub appearance: Option<Appearance>,
    /// Whether the patch shows the miniature, and not a roof or an arm over it.
    pub shows_unit: bool,
    pub frames_missing: u32,
    /// The detector has never been sure that it is a base.
    pub unproven: bool,
    fits: u32,
    /// The sum over its fits of one over the variance, and the largest of those terms.
    weight: f64,
    best_weight: f64,
}

impl Track {
    pub fn of_find(orthophoto: &Orthophoto, base: &Base, unproven: bool) -> Self {
        Self { unproven, ..Self::of_base(orthophoto, base) }
    }

    pub fn of_base(orthophoto: &Orthophoto, base: &Base) -> Self {
        let (patch, appearance) = (Patch::cut(orthophoto, base.footprint), Appearance::of(orthophoto, base.footprint));
        Self {
            patch,
            appearance,
            shows_unit: true,
            frames_missing: 0,
            unproven: false,
            fits: 1,
            weight: weight(base),
            best_weight: weight(base),
        }
    }

    /// For a unit that the tracker did not put where it is: after a correction, or in a resumed game.
    pub fn of_unit(orthophoto: &Orthophoto, unit: &Unit, is_roofed: bool) -> Self {
        let (fresh, shows_unit) =
            (Self::of_base(orthophoto, &unit.base), unit.presence == Presence::Seen && !is_roofed);
        let frames_missing = if unit.presence == Presence::Missing { u32::MAX } else { 0 };
        Self { shows_unit, appearance: fresh.appearance.filter(|_| shows_unit), frames_missing, ..fresh }
    }

    /// It has gone where it cannot be seen, and still looks as it did.
    pub fn hide_at(&mut self, orthophoto: &Orthophoto, base: &Base) {
        *self = Self { shows_unit: false, appearance: self.appearance, ..Self::of_base(orthophoto, base) };
    }

    pub fn refresh(&mut self, orthophoto: &Orthophoto, footprint: Footprint) {
        (self.patch, self.appearance) = (Patch::cut(orthophoto, footprint), Appearance::of(orthophoto, footprint));
        self.shows_unit = true;
    }

    /// The base after one more fit of its rim, unless it is known well enough.
    pub fn refine(&mut self, known: &Base, found: &Base) -> Option<Base> {
        let (old, new, added) = (known.footprint, found.footprint, weight(found));
        let same_size = |side: usize| (old.size_in[side] / new.size_in[side] - 1.0).abs() < 0.08;
        if old.shape != new.shape || !same_size(0) || !same_size(1) {
            let better = added > 1.5 * self.best_weight;
            if better {
                (self.fits, self.weight, self.best_weight) = (1, added, added);
            }
            return better.then_some(*found);
        }
        if self.fits >= MOST_FITS {
            return None;
        }
        (self.fits, self.weight, self.best_weight) = (self.fits + 1, self.weight + added, self.best_weight.max(added));
        let share = added / self.weight;
        let footprint = Footprint {
            at: old.at.towards(new.at, share),
            size_in: [0, 1].map(|side| old.size_in[side] + share * (new.size_in[side] - old.size_in[side])),
            angle_deg: old.angle_deg + share * turn_deg(&old, &new),
            ..old
        };
        let centre_in = (LASTING_ERROR / self.best_weight + (1.0 - LASTING_ERROR) / self.weight).sqrt();
        let better = if found.spread.centre_in < known.spread.centre_in { found } else { known };
        Some(Base { footprint, spread: Spread { centre_in, ..better.spread }, ..*better })
    }
}

/// The least turn that takes one footprint's sides to the other's; 0 for a round base.
pub fn turn_deg(from: &Footprint, to: &Footprint) -> f64 {
    let is_even = (from.size_in[0] / from.size_in[1] - 1.0).abs() < 0.08;
    if to.shape != from.shape || (is_even && from.shape != crate::table::Shape::Rect) {
        return 0.0;
    }
    let long_side = |it: &Footprint| it.angle_deg + if it.size_in[1] > it.size_in[0] { 90.0 } else { 0.0 };
    let period = if is_even { 90.0 } else { 180.0 };
    (long_side(to) - long_side(from) + period / 2.0).rem_euclid(period) - period / 2.0
}

fn weight(base: &Base) -> f64 {
    base.spread.centre_in.max(1e-3).powi(-2)
}
