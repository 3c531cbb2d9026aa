//! What the tracker knows about one miniature. It is kept by place and not by id, so that it needs no telling when the
//! players swap two units, move one or undo something.

use super::appearance::Appearance;
use super::observation::{Find, Observation};
use super::orthophoto::Orthophoto;
use super::patch::Patch;
use crate::table::{Base, Footprint, Presence, Spread, Unit};
use crate::units::TablePoint;
use crate::vision::calib::Calibration;
use crate::vision::detect::{Portrait, log_odds};
use std::sync::Arc;

/// Of a fit's variance, the share that more frames cannot remove: the same figure hides the same part of the rim.
const LASTING_ERROR: f64 = 0.7;
/// Further fits would gain next to nothing.
const MOST_FITS: u32 = 8;
/// The confidence in a unit that the players have seen ringed, and left so.
const ACCEPTED: f32 = 0.97;

const REACH_PLACES: usize = 36;

pub type PlaceKey = [u64; 2];

pub fn key(at: TablePoint) -> PlaceKey {
    [at.x.to_bits(), at.y.to_bits()]
}

/// They stand for all the places that a unit could have gone to.
pub fn within_reach(at: TablePoint) -> [TablePoint; REACH_PLACES] {
    std::array::from_fn(|place| {
        let ((sin, cos), reach_in) =
            ((place as f64 * std::f64::consts::TAU / 12.0).sin_cos(), 3.0 * (place / 12 + 1) as f64);
        at.offset(reach_in * cos, reach_in * sin)
    })
}

/// What is believed of a unit that is not seen. With the chance that is left, it is where it last stood.
#[derive(Clone, Copy, Default)]
pub struct Belief {
    pub away: f64,
    pub gone: f64,
    /// A new unit of its size has appeared within its reach since it was seen.
    pub has_a_double: bool,
    /// For each of the places [`within_reach`], the best view that a photo has had of it since.
    pub searched: Option<[f64; REACH_PLACES]>,
}

pub struct Track {
    pub patch: Patch,
    pub appearance: Option<Appearance>,
    pub portrait: Option<Arc<Portrait>>,
    /// Where the camera was when those were taken.
    pub seen_from: [f64; 3],
    /// Whether the patch shows the miniature, and not a roof or an arm over it.
    pub shows_unit: bool,
    pub belief: Belief,
    pub photos_unseen: u32,
    /// Its place as it looks under an arm, for as long as that stays.
    pub cover: Option<Patch>,
    /// Since it was given up.
    pub photos_missing: u32,
    pub times_found: u32,
    /// The sum of the log odds that the detector gave it those times.
    log_odds: f64,
    fits: u32,
    /// The sum over its fits of one over the variance, and the largest of those terms.
    weight: f64,
    best_weight: f64,
}

impl Track {
    fn new(orthophoto: &Orthophoto, camera: &Calibration, base: &Base) -> Self {
        Self {
            patch: Patch::cut(orthophoto, base.footprint),
            appearance: Appearance::of(orthophoto, base.footprint),
            portrait: None,
            seen_from: camera.camera_position_in(),
            shows_unit: true,
            belief: Belief::default(),
            photos_unseen: 0,
            cover: None,
            photos_missing: 0,
            times_found: 1,
            log_odds: log_odds(ACCEPTED).into(),
            fits: 1,
            weight: weight(base),
            best_weight: weight(base),
        }
    }

    pub fn of_find(observed: &Observation, find: &Find) -> Self {
        let fresh = Self::new(observed.now, observed.view.calibration, &find.found.base);
        Self { portrait: find.portrait.clone(), log_odds: log_odds(find.found.confidence).into(), ..fresh }
    }

    /// For a unit that the tracker did not put where it is: after a correction, or in a resumed game.
    pub fn of_unit(orthophoto: &Orthophoto, camera: &Calibration, unit: &Unit, is_roofed: bool) -> Self {
        let (fresh, is_missing) = (Self::new(orthophoto, camera, &unit.base), unit.presence == Presence::Missing);
        let shows_unit = unit.presence == Presence::Seen && !is_roofed;
        Self {
            shows_unit,
            appearance: fresh.appearance.filter(|_| shows_unit),
            belief: Belief { gone: is_missing.into(), ..Belief::default() },
            photos_unseen: (!shows_unit).into(),
            photos_missing: if is_missing { u32::MAX } else { 0 },
            ..fresh
        }
    }

    /// The mean of the log odds that the detector has given it.
    pub fn confidence(&self) -> f64 {
        self.log_odds / f64::from(self.times_found)
    }

    pub fn moved_to(&self, observed: &Observation, find: &Find) -> Self {
        let fresh = Self::of_find(observed, find);
        Self { times_found: self.times_found + 1, log_odds: self.log_odds + fresh.log_odds, ..fresh }
    }

    /// It has gone where it cannot be seen, and still looks as it did.
    pub fn hide_at(&mut self, observed: &Observation, base: &Base) {
        (self.patch, self.shows_unit, self.belief) =
            (Patch::cut(observed.now, base.footprint), false, Belief::default());
    }

    /// It has been found where it stands.
    pub fn refresh(&mut self, observed: &Observation, footprint: Footprint, find: &Find) {
        let Self { fits, weight, best_weight, .. } = *self;
        *self = Self {
            patch: Patch::cut(observed.now, footprint),
            fits,
            weight,
            best_weight,
            ..self.moved_to(observed, find)
        };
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
