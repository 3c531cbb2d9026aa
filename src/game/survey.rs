//! One photo by itself: its scale, its bases, and the ranges between them.

use super::ringing::Ringing;
use super::{Game, Opening, Reading, Result, Verdict, footing, reading, set_up};
use crate::measure;
use crate::rules::HouseRules;
use crate::table::{Base, Piece, Rim, Terrain};
use crate::units::{PixelPoint, TablePoint};
use crate::vision::calib::{self, Calibration, CalibrationError, Moved, Warning};
use crate::vision::detect::{
    self, DetectError, Detection, Example, Fits, Groundwork, Progress, Sighted, TableKnowledge, Weighed,
};
use crate::vision::ground::surface_under;
use crate::vision::photo::{NamedPhoto, Photo};
use crate::vision::scale::{self, Rulers};
use crate::vision::track::Update;
use std::path::Path;
use std::sync::Arc;

/// What the players know of the table in a photo. Either `table` or one of the `rulers` gives the scale.
#[derive(Clone, Default)]
pub struct Known {
    pub table: Option<Calibration>,
    pub rulers: Rulers,
    pub terrain: Terrain,
    pub empty: Option<Arc<Photo>>,
    /// Told how the work is going.
    pub progress: Progress,
}

pub struct Survey {
    pub photo: NamedPhoto,
    pub(super) table: TableKnowledge,
    map: Option<Calibration>,
    /// Pieces of the map that this photo shows somewhere else, where they now are.
    pub mended: Vec<Piece>,
    done: Groundwork,
    /// Clicks whose bases the players say are this far above the table.
    pub standing: Vec<(PixelPoint, f64)>,
}

/// The bases in a photo whose scale is not known.
pub fn find_uncalibrated(photo: &Photo, examples: &[Example]) -> Result<Vec<Sighted>> {
    Ok(detect::scan_uncalibrated(photo, examples)?)
}

/// Every find, however unlikely, with the terms of its confidence. The `survey` is of the same photo, if it has a scale.
pub fn weigh_finds(photo: &Photo, survey: Option<&Survey>) -> Result<Vec<Weighed>> {
    Ok(survey.map_or_else(|| detect::weigh_all_uncalibrated(photo), |it| detect::weigh_all(photo, &it.table))?)
}

/// What is wrong with a photo whose scale is not known.
pub fn flaw_in(photo: &Photo) -> Option<String> {
    calib::flaw(photo, None).map(|flaw| flaw.to_string())
}

impl Survey {
    /// A saved table is realigned to the photo if the camera has moved. A photo that is not on a map goes by its rulers.
    pub fn new(photo: NamedPhoto, known: Known) -> Result<Self> {
        let has_rulers = known.rulers != Rulers::default();
        match Self::fitted(photo.clone(), known.clone()) {
            Err(error) if has_rulers && matches!(error.downcast_ref(), Some(CalibrationError::NotOnMap)) => {
                let alone =
                    Self::fitted(photo, Known { table: None, terrain: Terrain::default(), empty: None, ..known });
                let mut alone = alone.map_err(|cause| format!("{error}. Nor can it be measured by itself: {cause}"))?;
                alone.table.calibration = alone.table.calibration.with_warning(Warning::OffMap);
                Ok(alone)
            }
            fitted => fitted,
        }
    }

    fn fitted(photo: NamedPhoto, known: Known) -> Result<Self> {
        let fit = || -> Result<(Calibration, Groundwork, Vec<Moved>)> {
            let (calibration, done) = match &known.table {
                Some(saved) => (saved.for_photo(&photo.photo)?, Groundwork::default()),
                None => scale::calibrate_for_a_scan(&photo.photo, &known.rulers, &known.progress)?,
            };
            let moved = Vec::from_iter(
                known.table.iter().flat_map(|map| map.moved_in(&photo.photo, &calibration, &known.terrain, &[])),
            );
            Ok((
                moved
                    .iter()
                    .map(Moved::warning)
                    .fold(calibration.noting_flaws(&photo.photo), Calibration::with_warning),
                done,
                moved,
            ))
        };
        let fit_empty = |table: &Calibration| known.empty.as_ref().map(|empty| set_up::fit_empty(table, empty));
        let (fitted, by_saved) = rayon::join(fit, || known.table.as_ref().and_then(fit_empty));
        let (calibration, done, moved) = fitted?;
        let empty_calibration = by_saved.or_else(|| fit_empty(&calibration)).transpose()?;
        let Known { table: saved, mut terrain, empty, progress, rulers: Rulers { mut bases, clicked, .. } } = known;
        let mended = Vec::from_iter(moved.into_iter().filter_map(|moved| moved.now));
        mended.iter().for_each(|piece| terrain.replace(piece.clone()));
        bases.extend(clicked.map(|(_, size)| size).filter(|size| !bases.contains(size)));
        Ok(Self {
            photo,
            table: TableKnowledge {
                calibration,
                terrain,
                empty,
                empty_calibration,
                bases,
                lessons: Vec::new(),
                progress,
            },
            map: saved.filter(Calibration::is_map),
            mended,
            done,
            standing: Vec::new(),
        })
    }

    pub fn calibration(&self) -> &Calibration {
        &self.table.calibration
    }

    pub fn terrain(&self) -> &Terrain {
        &self.table.terrain
    }

    /// What is doubtful about the calibration in this photo.
    pub fn warnings(&self) -> Vec<String> {
        reading::warnings_of(self.calibration()).map(|warning| warning.to_string()).collect()
    }

    /// The place on the table under what a pixel shows, and how high that is.
    pub fn locate(&self, pixel @ PixelPoint { x, y }: PixelPoint) -> Result<(TablePoint, f64)> {
        let [width, height] = self.photo.photo.size();
        if !((0.0..=f64::from(width)).contains(&x) && (0.0..=f64::from(height)).contains(&y)) {
            return Err(
                format!("pixel {x},{y} is outside the photo, which is {width} x {height}; give one inside it").into()
            );
        }
        Ok(surface_under(pixel, self.calibration(), self.terrain(), self.map.as_ref())?)
    }

    pub fn bases(&self, examples: &[Example]) -> Result<Vec<Detection>> {
        let (photo, mut table) = (&self.photo.photo, self.table.clone());
        let clicks: Vec<_> = examples.iter().map(|example| example.click).collect();
        let mut clicked = Vec::new();
        for (fitted, &Example { click, is_unit }) in
            detect::fit_clicks(photo, &table, &clicks)?.into_iter().zip(examples)
        {
            let one = Some(fitted?).filter(|one| one.base.rim == Rim::Fitted).ok_or(DetectError::NoBase(click))?;
            table
                .lessons
                .extend(detect::lesson(photo, &table.calibration, &one.base, is_unit)?.map(|(lesson, _)| lesson));
            clicked.push((one, is_unit));
        }
        let mut found = detect::scan(photo, &table, &self.done)?;
        // Whatever the scan makes of the examples themselves, the players have the last word.
        for (one, is_unit) in clicked {
            found.retain(|other| !other.base.footprint.overlaps_centre(&one.base.footprint));
            found.extend(is_unit.then_some(one));
        }
        Ok(found)
    }

    /// The side and the squad that are proposed for each.
    pub fn squads(&self, found: &[Detection]) -> Vec<(usize, usize)> {
        super::muster::sides_and_squads(
            &self.photo.photo,
            self.calibration(),
            &Vec::from_iter(found.iter().map(|it| it.base)),
        )
    }

    fn scan_and_fit(&self, clicks: &[PixelPoint]) -> Result<(Vec<Detection>, Fits)> {
        if let Some((PixelPoint { x, y }, _)) = self.standing.iter().find(|(pixel, _)| !clicks.contains(pixel)) {
            return Err(format!(
                "a height is given for pixel {x},{y}, which is not one of the clicks; give the same pixel"
            )
            .into());
        }
        let mut others = detect::first_scan(&self.photo.photo, &self.table, &self.done)?;
        let mut ends = detect::fit_clicks_among(&self.photo.photo, &self.table, &others, clicks)?;
        for (end, click) in ends.iter_mut().zip(clicks) {
            if let (Ok(end), Some(&(_, height_in))) = (end, self.standing.iter().find(|(pixel, _)| pixel == click)) {
                others.retain(|other| !other.base.footprint.overlaps_centre(&end.base.footprint));
                end.base = footing::standing_at(&end.base, height_in, &self.table.bases, self.calibration())?;
            }
        }
        Ok((others, ends))
    }

    /// A reading for each pair of clicks, shooter first, or why there is none. No pair affects another.
    pub fn measure(&self, pairs: &[[PixelPoint; 2]]) -> Result<Vec<Result<Reading, String>>> {
        let (others, ends) = self.scan_and_fit(pairs.as_flattened())?;
        let others = Vec::from_iter(others.iter().map(|other| other.base));
        let (terrain, calibration) = (self.terrain(), Some(self.calibration()));
        let read = |ends: &[Result<Detection, _>; 2]| match ends {
            [Ok(shooter), Ok(target)] => {
                let measurement = measure::between(&shooter.base, &target.base, terrain, &others, calibration);
                Ok(Reading::new(measurement, terrain, calibration))
            }
            [Err(error), _] | [_, Err(error)] => Err(ToString::to_string(error)),
        };
        Ok(ends.as_chunks().0.iter().map(read).collect())
    }

    pub fn verdict(&self, reading: Reading) -> Verdict {
        Verdict::new(self.photo.photo.clone(), self.calibration().clone(), self.terrain().clone(), reading)
    }

    /// A game in memory whose first units are the bases under `clicks`, in that order, followed by the others that are
    /// beyond doubt. [`Game::begin_ringing`] finds the rest.
    pub fn into_game(self, clicks: &[PixelPoint], rules: Option<HouseRules>) -> Result<Game> {
        let (found, ends) = self.scan_and_fit(clicks)?;
        let overlap = |a: &Base, b: &Base| a.footprint.overlaps_centre(&b.footprint);
        let mut bases: Vec<Base> = Vec::new();
        for (fitted, PixelPoint { x, y }) in ends.into_iter().zip(clicks) {
            let base = fitted?.base;
            if bases.iter().any(|given| overlap(given, &base)) {
                return Err(format!("pixel {x:.0},{y:.0} is on a base that was already given; click another").into());
            }
            bases.push(base);
        }
        let settled = found.iter().filter(|it| it.is_settled).map(|it| it.base);
        let others: Vec<_> = settled.filter(|it| !bases.iter().any(|given| overlap(given, it))).collect();
        let mut game = Game::default();
        if self.map.is_some() {
            game.set_up(Opening { calibration: self.map.clone(), ..Opening::default() })?;
        }
        game.set_up(Opening {
            calibration: Some(self.calibration().clone()),
            terrain: Some(self.terrain().clone()),
            bases: Some(self.table.bases.clone()),
            title: Path::new(&self.photo.name).file_stem().map(|stem| stem.to_string_lossy().into()),
            rules,
            ..Opening::default()
        })?;
        game.accept(&self.photo, Update { appeared: [bases, others].concat(), ..Update::nothing(self.calibration()) })?;
        game.ringing = detect::has_more_after_first_scan(&self.table, &self.done).then(|| Ringing(Box::new(self)));
        Ok(game)
    }
}
