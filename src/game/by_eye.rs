//! Places that a player gives by eye, and how far each can be trusted.

use super::Result;
use crate::measure::{Ruler, bearing_deg};
use crate::record::{Event, State};
use crate::table::{Base, BaseSpec, Correction, Footprint, Rim, Shape, Spread, Terrain};
use crate::units::{MM_PER_INCH, Measured, PixelPoint, TablePoint, UnitId};
use crate::vision::calib::Calibration;
use crate::vision::ground::surface_under;

/// One standard deviation of a base dragged over the table.
const DRAGGED_IN: f64 = 0.04;
/// One standard deviation of a rim placed under the magnifier, in pixels of the photo.
const MAGNIFIED_PX: f64 = 0.75;
/// One standard deviation of a click under the magnifier, in points of the screen.
const CLICK_POINTS: f64 = 0.7;
/// From a 5 mm base to the largest that a base list takes.
const SIDES_IN: std::ops::RangeInclusive<f64> = 5.0 / MM_PER_INCH..=500.0 / MM_PER_INCH;

pub(super) fn base_of(state: &State, unit: UnitId) -> Result<Base> {
    Ok(state.troops.get(unit).ok_or("that unit is no longer in the game")?.base)
}

/// A base where a player put it, on whatever ground is there.
pub(super) fn placed(footprint: Footprint, terrain: &Terrain) -> Base {
    let spread = Spread { centre_in: DRAGGED_IN, ..Spread::default() };
    Base { spread, ..Base::declared(footprint, terrain.ground_at(footprint.at)) }
}

/// A unit's base as it would be with that footprint.
pub(super) fn mended(state: &State, unit: UnitId, mut footprint: Footprint, magnified: bool) -> Result<Base> {
    let old = base_of(state, unit)?;
    let is_only_reshaped =
        footprint != old.footprint && Footprint { shape: old.footprint.shape, ..footprint } == old.footprint;
    if footprint.shape == Shape::Round {
        footprint.size_in[1] = footprint.size_in[0];
    } else if is_only_reshaped && old.footprint.shape == Shape::Round {
        footprint.size_in = state.troops.get(unit).and_then(|it| it.former_sides_in).unwrap_or(footprint.size_in);
    }
    check_size(footprint.size_in)?;
    let pixel_in = || inches_over(footprint.at, old.ground_in, MAGNIFIED_PX, state.calibration.as_ref()?);
    let by_eye_in = magnified.then(pixel_in).flatten().unwrap_or(DRAGGED_IN);
    let (resized, turned) = (footprint.spec() != old.footprint.spec(), footprint.angle_deg != old.footprint.angle_deg);
    let spread = Spread {
        centre_in: by_eye_in,
        radius_in: if resized { by_eye_in } else { old.spread.radius_in.min(by_eye_in) },
        angle_deg: if resized || turned {
            (by_eye_in / footprint.outer_radius()).to_degrees()
        } else {
            old.spread.angle_deg
        },
        ground_in: old.spread.ground_in,
    };
    // One press of a shape is no closer look at the rim.
    let (centre_in, radius_in) =
        (spread.centre_in.max(old.spread.centre_in), spread.radius_in.max(old.spread.radius_in));
    let spread = if is_only_reshaped { Spread { centre_in, radius_in, ..spread } } else { spread };
    let climbed_in = state.terrain.ground_at(footprint.at) - state.terrain.ground_at(old.footprint.at);
    Ok(Base { footprint, ground_in: old.ground_in + climbed_in, rim: Rim::Declared, spread, ..old })
}

pub(super) fn mend(state: &State, unit: UnitId, footprint: Footprint, magnified: bool) -> Result<Correction> {
    Ok(Correction::Place { unit, base: mended(state, unit, footprint, magnified)? })
}

pub(super) fn resize(state: &State, units: &[UnitId], size: BaseSpec) -> Result<Vec<Event>> {
    check_size(size.size_in)?;
    let resized = |&unit: &UnitId| {
        let mut base = base_of(state, unit)?;
        (base.footprint, base.spread.radius_in) = (size.at(base.footprint.at, base.footprint.angle_deg), 0.0);
        Ok(Event::Correction(Correction::Place { unit, base }))
    };
    units.iter().map(resized).collect()
}

fn check_size(size_in: [f64; 2]) -> Result<()> {
    let is_usable = size_in.iter().all(|side| SIDES_IN.contains(side));
    if is_usable { Ok(()) } else { Err("a base must be 5 mm to 500 mm across".into()) }
}

pub(super) fn face(state: &State, unit: UnitId, towards: TablePoint) -> Result<Correction> {
    Ok(Correction::Face { unit, front_deg: Some(bearing_deg(base_of(state, unit)?.footprint.at, towards)) })
}

/// How far over the ground `pixels` of the photo reach from `at`, across and down on average.
fn inches_over(at: TablePoint, ground_in: f64, pixels: f64, calibration: &Calibration) -> Option<f64> {
    let PixelPoint { x, y } = calibration.image_from_table(at, ground_in)?;
    let reach = |pixel| Some(calibration.table_from_image(pixel, ground_in).ok()?.distance_to(at));
    Some(reach(PixelPoint::new(x + pixels, y))?.hypot(reach(PixelPoint::new(x, y + pixels))?) / 2.0_f64.sqrt())
}

/// A click or a tap on the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pointed {
    pub pixel: PixelPoint,
    pub sigma_px: f64,
}

impl Pointed {
    /// `zoom` is the screen's points to a pixel of the photo.
    pub fn clicked(pixel: PixelPoint, zoom: f64) -> Self {
        Self { pixel, sigma_px: CLICK_POINTS / zoom }
    }

    /// Its place, and how high that is.
    pub fn spot(self, calibration: &Calibration, state: &State) -> Option<(TablePoint, f64)> {
        surface_under(self.pixel, calibration, &state.terrain, state.map.as_ref()).ok()
    }
}

/// A ruler between any two places.
#[derive(Clone, Default, PartialEq)]
pub struct Tape {
    pub ends: Vec<Pointed>,
    /// The end that is being dragged.
    pub held: Option<usize>,
}

impl Tape {
    /// A third begins afresh.
    pub fn place(&mut self, end: Pointed) {
        self.ends.truncate(self.ends.len() % 2);
        self.ends.push(end);
    }

    pub fn length(&self, calibration: &Calibration, state: &State) -> Option<Measured> {
        let [from, to] = <[Pointed; 2]>::try_from(&self.ends[..]).ok()?.map(|end @ Pointed { sigma_px, .. }| {
            let (at, ground_in) = end.spot(calibration, state)?;
            let spread =
                Spread { centre_in: inches_over(at, ground_in, sigma_px.max(0.5), calibration)?, ..Spread::default() };
            Some(Base { spread, ..Base::declared(Footprint::round(at, 1e-6), ground_in) })
        });
        Some(Ruler::new(Some(calibration)).centres(&from?, &to?))
    }
}
