//! Places each photo on the table, and looks at those of a roll before their turn, so that a later one can speak of an earlier.

use super::detector::{Detector, PhotoDetector};
use super::observation::Scanned;
use super::viewpoint::is_new_side;
use crate::vision::calib::map::checksum;
use crate::vision::calib::{Aligner, Atlas, Calibration, CalibrationError, Warning};
use crate::vision::detect::{DetectError, Progress, TableKnowledge};
use crate::vision::photo::Photo;
use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

/// A photo that is decoded only if it is needed.
pub type Later = Box<dyn FnOnce() -> Option<Arc<Photo>> + Send>;

/// The photos of a roll that has no table, as far as they have been placed together.
#[derive(Default)]
pub struct Laid {
    pub(super) atlas: Atlas,
    /// By each photo's checksum.
    pub(super) known: BTreeMap<u32, Calibration>,
}

#[derive(Default)]
pub struct Placer {
    pub map: Option<Calibration>,
    pub roll: Option<Laid>,
    /// A photo in which the table is not recognised is refused, and not taken to be from where the last was.
    pub must_recognise: bool,
    aligner: Option<Aligner>,
}

/// What a look ahead made of a photo. One from where the last was taken is not scanned, since its changes will do.
pub struct Foreseen {
    checksum: Option<u32>,
    pub calibration: Option<Calibration>,
    pub scanned: Option<Scanned>,
}

/// The photos that are still to come, in order, as far as they have been looked at.
#[derive(Default)]
pub struct Ahead(VecDeque<Foreseen>);

impl Placer {
    pub fn has_begun(&self) -> bool {
        self.aligner.is_some()
    }

    /// Later photos are lined up with this one.
    pub fn begin(&mut self, calibration: Calibration, photo: &Photo) {
        self.aligner = Some(Aligner::new(calibration, photo).on_map(self.map.clone()));
    }

    pub fn place(&mut self, photo: &Photo, table: &Calibration) -> Result<Calibration, CalibrationError> {
        if let Some(Laid { atlas, known }) = &mut self.roll {
            let added = || atlas.place(photo).inspect(|placed| atlas.add(placed.clone(), photo));
            return known.get(&checksum(photo)).cloned().or_else(added).ok_or(CalibrationError::TableUnseen);
        } else if let Some(aligner) = &mut self.aligner {
            return aligner.align(photo);
        }
        let calibration = self.map.as_ref().unwrap_or(table).for_photo(photo)?;
        if self.must_recognise && !is_confirmed(&calibration) {
            return Err(CalibrationError::TableUnseen);
        }
        self.begin(calibration.clone(), photo);
        Ok(calibration)
    }
}

pub fn is_confirmed(calibration: &Calibration) -> bool {
    !calibration.warnings().contains(&Warning::Unconfirmed)
}

impl Ahead {
    /// Gives this photo's calibration, and its finds if it has been scanned, once the `later` have been looked at too.
    /// A photo that shares no ground with those before it may share some with them.
    pub fn take(
        &mut self,
        photo: &Photo,
        later: Vec<Later>,
        placer: &mut Placer,
        table: &TableKnowledge,
    ) -> Result<Result<(Calibration, Option<Scanned>), CalibrationError>, DetectError> {
        let own = (!self.0.is_empty()).then(|| checksum(photo));
        let place = self.0.iter().position(|it| it.checksum == own);
        let foreseen =
            self.0.drain(..place.map_or(self.0.len(), |place| place + 1)).next_back().filter(|_| place.is_some());
        let (known, scanned) = foreseen.map_or((None, None), |it| (it.calibration, it.scanned));
        let mut placed = known.map_or_else(|| placer.place(photo, &table.calibration), Ok);
        let mut last = placed.as_ref().unwrap_or(&table.calibration).camera_position_in();
        self.0.iter().flat_map(|it| &it.calibration).for_each(|it| last = it.camera_position_in());
        let looked_at = self.0.len();
        for open in later.into_iter().skip(looked_at) {
            if table.progress.is_stopped() {
                return Err(DetectError::Stopped);
            }
            let photo = open();
            let calibration = photo.as_ref().and_then(|photo| placer.place(photo, &table.calibration).ok());
            let scan = |(photo, calibration): (&Arc<Photo>, &Calibration)| {
                // The finds that a screen draws while it waits are those of the photo in hand.
                let table = &TableKnowledge {
                    calibration: calibration.clone(),
                    progress: Progress::default(),
                    ..table.clone()
                };
                PhotoDetector { photo, table }.scan().map(|finds| Scanned { calibration: calibration.clone(), finds })
            };
            let is_elsewhere =
                |it: &&Calibration| is_new_side(std::mem::replace(&mut last, it.camera_position_in()), last);
            let scanned = photo.as_ref().zip(calibration.as_ref().filter(is_elsewhere)).map(scan).transpose()?;
            self.0.push_back(Foreseen { checksum: photo.as_deref().map(checksum), calibration, scanned });
        }
        if placed.is_err() && self.0.len() > looked_at {
            placed = placer.place(photo, &table.calibration);
        }
        Ok(placed.map(|calibration| (calibration, scanned)))
    }

    pub fn scanned(&self) -> Vec<&Scanned> {
        self.0.iter().flat_map(|it| &it.scanned).collect()
    }
}
