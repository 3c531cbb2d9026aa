//! A measurement with all that must be said beside it, so that no screen claims more than was measured.

use super::{Result, by_eye};
use crate::measure::{self, Measurement, Sight};
use crate::record::State;
use crate::rules::{Fact, FactLine, Key, Proposal};
use crate::table::{Rim, Terrain};
use crate::units::{LengthUnit, UnitId};
use crate::vision::calib::{Calibration, Warning};
use crate::vision::ground::{self, GROUND_IN_DOUBT_IN};
use serde::Serialize;

/// A range settles nothing when its error is more than this, and also more than [`USEFUL_SHARE`] of it.
const USEFUL_IN: f64 = 0.75;
const USEFUL_SHARE: f64 = 0.1;
const TOO_ROUGH: &str = "this photo is too rough to settle the range; take another from higher up, with more bases or a \
                         sheet of paper in it, or use the tape";
const NOT_MEASURED: &str = "sight and cover not measured, and the ground taken as flat: no terrain is outlined";

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Reading {
    #[serde(flatten)]
    pub measurement: Measurement,
    /// Along the slope, where the two stand at different heights.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slant_in: Option<f64>,
    /// False with no terrain, when sight and cover are only assumed.
    pub sight_measured: bool,
    /// Completes "Scale from …".
    pub scale_from: Option<String>,
    /// Why this range cannot settle a dispute, and what would help.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub too_rough: Option<String>,
    /// The same for a terminal, where only its pixel says which base is meant.
    #[serde(skip)]
    too_rough_at: Option<String>,
    /// The rules, or the players, allow no line of sight where the scenery leaves one.
    #[serde(skip)]
    pub is_out_of_sight: bool,
    #[serde(skip)]
    of_calibration: Vec<Warning>,
    /// Doubts about how high the two stand.
    #[serde(skip)]
    of_heights: Vec<String>,
}

impl Reading {
    pub(super) fn new(measurement: Measurement, terrain: &Terrain, calibration: Option<&Calibration>) -> Self {
        let ends = [(&measurement.shooter, "shooter"), (&measurement.target, "target")];
        let guessed = Vec::from_iter(ends.into_iter().filter(|(base, _)| base.rim == Rim::NotFitted));
        let unfitted = |pixels_by: Option<&Calibration>| {
            let named = guessed.iter().map(|(base, whose)| {
                let pixel = pixels_by.and_then(|it| it.image_from_table(base.footprint.at, base.ground_in));
                let at = pixel.map(|pixel| format!(" at pixel {:.0},{:.0}", pixel.x, pixel.y)).unwrap_or_default();
                format!("{at} for the {whose}")
            });
            let (named, cure) =
                (Vec::from_iter(named).join(" or"), "choose the base itself, mend its outline, or use the tape");
            (!guessed.is_empty()).then(|| format!("no rim could be fitted{named}, so the range is rough; {cure}"))
        };
        let perched = ends.map(|(base, whose)| {
            let place = match ground::perch(base, calibration?, terrain) {
                Some(perch) => perch.place(),
                None => "on a hill or a roof, by the size of its base or the ground around it".into(),
            };
            (base.spread.ground_in > GROUND_IN_DOUBT_IN)
                .then(|| format!("the {whose} may be {place}, so the error is wider; say how high its base is"))
        });
        let (range, mut perched) = (measurement.range, perched.into_iter().flatten());
        let too_rough = unfitted(None).or_else(|| {
            let is_too_rough = range.uncertainty_in > USEFUL_IN.max(USEFUL_SHARE * range.inches);
            is_too_rough.then(|| perched.next().unwrap_or(TOO_ROUGH.into()))
        });
        Self {
            too_rough_at: unfitted(calibration).or(too_rough.clone()),
            too_rough,
            slant_in: Some(measure::slant(range, &measurement.shooter, &measurement.target).inches)
                .filter(|it| *it > range.inches + 0.005),
            of_calibration: calibration.into_iter().flat_map(warnings_of).collect(),
            of_heights: perched.collect(),
            scale_from: calibration.map(|calibration| calibration.scale_source()),
            sight_measured: !terrain.pieces().is_empty(),
            is_out_of_sight: false,
            measurement,
        }
    }

    pub(super) fn in_game(measurement: Measurement, state: &State) -> Self {
        Self::new(measurement, &state.terrain, state.calibration.as_ref())
    }

    pub(super) fn ruled_by(self, proposal: Option<&Proposal>) -> Self {
        let denies =
            |line: &FactLine| line.fact == Fact::Measured(Key::LineOfSight) && line.value == Some(false.into());
        let is_open = self.measurement.sighting.sight != Sight::Blocked;
        Self { is_out_of_sight: is_open && proposal.is_some_and(|it| it.facts.iter().any(denies)), ..self }
    }

    /// Every reason to doubt the range. A realignment is none, and a screen tells of it once, when it happens.
    pub fn doubts(&self) -> impl Iterator<Item = String> {
        let of_calibration = self.of_calibration.iter().filter(|it| **it != Warning::Realigned).map(Warning::to_string);
        self.too_rough.iter().cloned().chain(of_calibration).chain(self.of_heights.iter().cloned())
    }

    /// For a terminal: the doubts, any realignment, and what [`Reading::sight`] says when there is no terrain.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.too_rough_at
            .iter()
            .cloned()
            .chain(self.of_calibration.iter().map(Warning::to_string))
            .chain(self.of_heights.iter().cloned())
            .chain((!self.sight_measured).then(|| NOT_MEASURED.into()))
    }

    /// Sight and cover in words, as far as they were measured.
    pub fn sight(&self, unit: LengthUnit) -> String {
        match &self.measurement.sighting {
            _ if !self.sight_measured => NOT_MEASURED.into(),
            sighting if self.is_out_of_sight => format!("out of sight{}", sighting.through(unit)),
            sighting => sighting.show(unit),
        }
    }

    /// `Scale from 14 bases taken as 25 mm.`
    pub fn scale(&self) -> Option<String> {
        self.scale_from.as_ref().map(|source| format!("Scale from {source}."))
    }
}

/// Range, sight and cover between two units as they now stand, with no rule consulted.
pub(super) fn measure(state: &State, [shooter, target]: [UnitId; 2]) -> Result<Measurement> {
    let (shooter, target) = (by_eye::base_of(state, shooter)?, by_eye::base_of(state, target)?);
    let all: Vec<_> = state.standing().map(|unit| unit.base).collect();
    Ok(measure::between(&shooter, &target, &state.terrain, &all, state.calibration.as_ref()))
}

/// Those that the interval already allows for are left out.
pub(super) fn warnings_of(calibration: &Calibration) -> impl Iterator<Item = Warning> {
    let is_allowed_for = |it: &Warning| matches!(it, Warning::EdgesUnseen { .. } | Warning::CameraHeightAssumed { .. });
    calibration.warnings().iter().copied().filter(move |it| !is_allowed_for(it))
}
