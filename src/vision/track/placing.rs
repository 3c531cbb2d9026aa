//! Lays the photos of a roll on one plane when no table is known. The bases in one of them give the scale.

use crate::units::PixelPoint;
use crate::vision::calib::{Atlas, Calibration, frame_together};
use crate::vision::detect::Progress;
use crate::vision::photo::{Dated, Opener, Photo, file_name};
use crate::vision::scale::{self, Rulers};
use std::collections::VecDeque;
use std::path::PathBuf;

/// How many photos, spread over the roll, are tried for the scale.
const TRIED_FOR_SCALE: usize = 8;
/// A photo that could not be placed is tried again once others have been, this many times.
const SECOND_TRIES: usize = 2;

/// The players' word on where a photo lies.
#[derive(Clone, Debug, PartialEq)]
pub struct Pin {
    pub photo: PathBuf,
    /// One that can be placed without it.
    pub by: PathBuf,
    /// Spots on the ground: in `by`, then in `photo`.
    pub pairs: Vec<[PixelPoint; 2]>,
}

pub struct Placing {
    paths: Vec<PathBuf>,
    open: Opener,
    rulers: Rulers,
    pins: Vec<Pin>,
    for_scale: VecDeque<usize>,
    /// The best of those tried for the scale.
    anchor: Option<(usize, Calibration)>,
    no_scale: Option<String>,
    atlas: Atlas,
    waiting: VecDeque<usize>,
    /// Each with how many were placed when it was last tried.
    failed: Vec<(usize, usize)>,
    tries_left: usize,
    placed: Vec<Option<Calibration>>,
    warnings: Vec<String>,
}

pub struct Placed {
    /// The calibration of the photo that gave the scale.
    pub table: Option<Calibration>,
    /// For each photo.
    pub calibrations: Vec<Option<Calibration>>,
    pub warnings: Vec<String>,
}

impl Placing {
    pub fn new(photos: &[Dated], open: Opener, rulers: Rulers, pins: Vec<Pin>) -> Self {
        let (count, tried) = (photos.len(), photos.len().min(TRIED_FOR_SCALE));
        let (anchor, no_scale, atlas, waiting, failed, warnings) = Default::default();
        Self {
            paths: photos.iter().map(|photo| photo.path.clone()).collect(),
            for_scale: (0..tried).map(|step| step * count / tried).collect(),
            tries_left: SECOND_TRIES,
            placed: vec![None; count],
            open,
            rulers,
            pins,
            anchor,
            no_scale,
            atlas,
            waiting,
            failed,
            warnings,
        }
    }

    /// How many steps have been taken, and how many there are if no photo needs a second try.
    pub fn progress(&self) -> (usize, usize) {
        let all = self.paths.len() + self.paths.len().min(TRIED_FOR_SCALE);
        (
            all - if self.for_scale.is_empty() { self.waiting.len() } else { self.for_scale.len() + self.paths.len() },
            all,
        )
    }

    /// Looks at one photo, and gives its name; `None` when there is no more to do.
    pub fn step(&mut self) -> Option<String> {
        if let Some(index) = self.for_scale.pop_front() {
            self.try_for_scale(index);
            return Some(file_name(&self.paths[index]));
        }
        let placed = self.placed.iter().flatten().count();
        if self.waiting.is_empty() && self.tries_left > 0 {
            self.tries_left -= 1;
            self.waiting.extend(self.failed.extract_if(.., |(_, then)| *then < placed).map(|(index, _)| index));
        }
        let index = self.waiting.pop_front()?;
        // One that cannot be read is reported when its turn comes to be recorded.
        if let Ok(photo) = (self.open)(&self.paths[index]) {
            self.placed[index] = self.by_pin(index, &photo).or_else(|| self.atlas.place(&photo));
            match &self.placed[index] {
                Some(calibration) => self.atlas.add(calibration.clone(), &photo),
                None => self.failed.push((index, placed)),
            }
        }
        Some(file_name(&self.paths[index]))
    }

    pub fn finish(mut self) -> Placed {
        let Some((anchor, _)) = self.anchor else {
            let cause = self.no_scale.unwrap_or("none could be read".into());
            let warnings = vec![format!("no photo gives the scale, so none is placed on the table: {cause}")];
            return Placed { table: None, calibrations: self.placed, warnings };
        };
        let (earlier, later) = self.placed.split_at_mut(anchor);
        frame_together(&mut later.iter_mut().chain(earlier).flatten().collect::<Vec<_>>());
        Placed { table: self.placed[anchor].clone(), calibrations: self.placed, warnings: self.warnings }
    }

    fn try_for_scale(&mut self, index: usize) {
        // A wide view is worth as much as a sure scale, since more photos overlap it.
        let flaw = |it: &Calibration| it.typical_error_in() / (it.size_in()[0] * it.size_in()[1]);
        let open = |index: usize| (self.open)(&self.paths[index]).ok();
        match open(index).map(|photo| scale::calibrate(&photo, &self.rulers, &Progress::default())) {
            Some(Ok(found)) if self.anchor.as_ref().is_none_or(|(_, best)| flaw(&found) < flaw(best)) => {
                self.anchor = Some((index, found))
            }
            Some(Err(error)) => _ = self.no_scale.get_or_insert(error.to_string()),
            _ => {}
        }
        let Some((anchor, calibration)) = self.anchor.clone().filter(|_| self.for_scale.is_empty()) else { return };
        open(anchor).iter().for_each(|photo| self.atlas.add(calibration.clone(), photo));
        self.placed[anchor] = Some(calibration);
        // Photos that follow one another are the likeliest to overlap.
        self.waiting = (anchor + 1..self.paths.len()).chain((0..anchor).rev()).collect();
    }

    fn by_pin(&mut self, index: usize, photo: &Photo) -> Option<Calibration> {
        let place = self.pins.iter().position(|pin| pin.photo == self.paths[index])?;
        let known = self.placed[self.paths.iter().position(|path| *path == self.pins[place].by)?].as_ref()?;
        let pin = self.pins.remove(place);
        let placed = known.by_clicks(&(self.open)(&pin.by).ok()?, photo, &pin.pairs);
        placed.map_err(|error| self.warnings.push(format!("{}: {error}", file_name(&pin.photo)))).ok()
    }
}
