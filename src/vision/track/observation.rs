//! All that is known when one photo is tied to the units: the photo itself, those before it, and those to come.

use super::appearance::Appearance;
use super::changes::{Arm, Changes};
use super::orthophoto::Orthophoto;
use super::viewpoint::Viewpoint;
use crate::table::Footprint;
use crate::units::TablePoint;
use crate::vision::calib::Calibration;
use crate::vision::detect::{Detection, Portrait};
use std::sync::Arc;

/// A photo that has been placed and scanned.
#[derive(Clone)]
pub struct Scanned {
    pub calibration: Calibration,
    pub finds: Vec<Detection>,
}

#[derive(Clone, Copy)]
pub struct Observation<'a> {
    pub view: Viewpoint<'a>,
    pub now: &'a Orthophoto,
    pub empty: Option<&'a Orthophoto>,
    /// The empty table, else the first photo unless this is it.
    pub ground: Option<&'a Orthophoto>,
    /// The last photo with no arm in it, and what has changed since.
    pub before: Option<(&'a Orthophoto, &'a Changes)>,
    pub arm: Option<&'a Arm>,
    /// It was taken from another place than the last photo.
    pub is_new_side: bool,
    /// The places that earlier photos were taken from, the latest last.
    pub earlier: &'a [Calibration],
    /// The last photo's finds that were not taken for units.
    pub passed_over: &'a [Detection],
    /// The photos of a roll that are still to come, in order.
    pub later: &'a [&'a Scanned],
    /// What the players say is not in play.
    pub ignored: &'a [Footprint],
}

pub struct Find {
    pub found: Detection,
    pub appearance: Option<Appearance>,
    pub portrait: Option<Arc<Portrait>>,
    /// Only a close look found it, where somebody was expected.
    pub was_sought: bool,
}

impl Find {
    pub fn footprint(&self) -> Footprint {
        self.found.base.footprint
    }
}

impl<'a> Observation<'a> {
    pub fn changes(&self) -> Option<&'a Changes> {
        self.before.map(|(_, changes)| changes)
    }

    pub fn from(&self, calibration: &'a Calibration) -> Viewpoint<'a> {
        Viewpoint { calibration, ..self.view }
    }

    /// As [`Viewpoint::shows`], and not under an arm.
    pub fn shows(&self, at: TablePoint) -> f64 {
        if self.arm.is_some_and(|arm| arm.covers(Footprint::round(at, 0.4))) { 0.0 } else { self.view.shows(at) }
    }

    /// From the first later photo that would tell: the chance of the base that it finds there, or -1 for none.
    pub fn found_later(&self, footprint: &Footprint) -> f64 {
        let tells = |photo: &&Scanned| {
            let there = photo.finds.iter().filter(|it| is_in_place(footprint, &it.base.footprint));
            let chance = there.map(|it| f64::from(it.confidence)).reduce(f64::max);
            chance.or_else(|| (self.from(&photo.calibration).shows(footprint.at) == 1.0).then_some(-1.0))
        };
        self.later.iter().find_map(tells).unwrap_or(0.0)
    }
}

/// The logarithm of how many times larger one is than the other, in whichever radius differs more.
pub fn misfit(a: &Footprint, b: &Footprint) -> f64 {
    (a.outer_radius() / b.outer_radius()).ln().abs().max((a.inner_radius() / b.inner_radius()).ln().abs())
}

/// Whether two photos' finds could be one base that has not moved.
pub fn is_in_place(a: &Footprint, b: &Footprint) -> bool {
    a.at.distance_to(b.at) < a.inner_radius().max(b.inner_radius()).max(0.5)
}

/// By more than two bases that touch could seem to.
pub fn overlap(a: &Footprint, b: &Footprint) -> bool {
    let (dx, dy, reach) = (a.at.x - b.at.x, a.at.y - b.at.y, a.size_in[0] + a.size_in[1] + b.size_in[0] + b.size_in[1]);
    let core = |it: &Footprint| Footprint { size_in: it.size_in.map(|side| 0.7 * side), ..*it };
    4.0 * (dx * dx + dy * dy) < reach * reach && core(a).gap_to(&core(b)) == 0.0
}
