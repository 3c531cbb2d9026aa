//! One phone's own photo, from its upload to the little game in which it is measured. No other screen sees it.

use super::refusal::{HttpResult, Refusal};
use crate::game::Familiar;
use crate::game::terms::{BaseSpec, HouseRules, NamedPhoto, Photo, Piece, Progress, Rulers, Underway};
use crate::session::{Ground, Job, Preview, Scale, Session, Surveyed, Tasks, Ticket, give_back_memory};
use crate::units::PixelPoint;
use http::StatusCode;
use std::sync::Arc;

pub const MOST_BYTES: usize = 32 << 20;
/// Phones save 12 unless they are told to save 48 or 64.
const MOST_MEGAPIXELS: u64 = 65;
/// A phone's usual photo, which is held as it is.
pub const HELD_PIXELS: u64 = 4096 * 3072;
/// What a larger one is reduced to. Six of these and the networks fit in 500 MB.
const REDUCED_PIXELS: u64 = 3072 * 2304;

#[derive(Default)]
pub struct Snap {
    pub photo: Option<Arc<Preview>>,
    /// What gives the scale. It is kept from one photo to the next.
    pub rulers: Option<Rulers>,
    /// The player chose the rulers with this photo before him.
    pub is_chosen: bool,
    familiar: Familiar,
    /// Measured with the last photo's size of base, which the player has yet to confirm.
    doubted: Option<Surveyed>,
    /// The last range's two bases, to be measured again at another scale.
    pub ends: Option<[PixelPoint; 2]>,
    /// `None` until the player has chosen, and so for the game's own.
    pub rules: Option<Option<HouseRules>>,
    pub session: Option<Session>,
    pub failure: Option<String>,
    /// Why the last photo is no longer here.
    pub let_go: Option<&'static str>,
    surveying: Job<Surveyed>,
    progress: Progress,
}

pub fn too_large() -> Refusal {
    let most = MOST_BYTES >> 20;
    let words =
        format!("that photo is over {most} MB or {MOST_MEGAPIXELS} megapixels; take it at the camera's usual size");
    Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, words)
}

/// The name that the phone gave its file is never sent. It is never reduced below the `least_pixels`.
pub fn decode(bytes: &[u8], name: String, least_pixels: u64) -> HttpResult<Arc<Preview>> {
    let pixels = Photo::stated_size(bytes).map_or(0, |[width, height]| u64::from(width) * u64::from(height));
    if pixels > MOST_MEGAPIXELS * 1_000_000 {
        return Err(too_large());
    }
    let photo = Arc::new(Photo::decode(bytes, "that file").map_err(Refusal::of)?);
    let named = NamedPhoto { name, photo, file_bytes: Some(bytes.len() as u64), deliberate: true };
    let most_pixels = if pixels > HELD_PIXELS { REDUCED_PIXELS } else { HELD_PIXELS };
    let held = Preview::within(most_pixels.max(least_pixels), named);
    give_back_memory();
    Ok(held)
}

impl Snap {
    pub fn set_photo(&mut self, photo: Option<Arc<Preview>>) {
        let Self { rulers, rules, familiar, surveying, progress, .. } = std::mem::take(self);
        if surveying.is_running() {
            progress.stop();
        }
        *self = Self { photo, rulers, rules, familiar, ..Self::default() };
    }

    /// `None` to choose again.
    pub fn choose(&mut self, rulers: Option<Rulers>, ends: Option<[PixelPoint; 2]>) {
        let ends = ends.or(self.ends);
        self.set_photo(self.photo.clone());
        (self.rulers, self.ends, self.is_chosen) = (rulers, ends, true);
    }

    /// If there is a photo and something to give its scale. The `ground` does, unless the player has chosen otherwise.
    pub fn survey(&mut self, tasks: &Tasks, ground: Option<Ground>, usual_rules: Option<HouseRules>, turn: Ticket) {
        let ground = ground.filter(|_| !self.is_chosen);
        let rulers = self.rulers.clone().or(ground.is_some().then(Rulers::default));
        if let Some((photo, rulers)) = self.photo.as_ref().zip(rulers) {
            let rules = self.rules.clone().unwrap_or(usual_rules);
            let scale = Scale { rulers, carried_over: (!self.is_chosen).then(|| self.familiar.clone()) };
            self.surveying = tasks.survey_photo(photo, (scale, ground), self.progress.clone(), rules, self.ends, turn);
        }
    }

    /// If the survey has just ended, the scenery that it found to have been moved.
    pub fn poll(&mut self) -> Option<Vec<Piece>> {
        let surveyed = self.surveying.finished()?;
        let mended = surveyed.as_ref().map_or(Vec::new(), |it| it.mended.clone());
        match surveyed {
            Err(failure) => self.failure = Some(failure),
            Ok(surveyed) => self.take_or_doubt(surveyed),
        }
        Some(mended)
    }

    /// The size of base that gives the scale, if one does.
    pub fn size(&self) -> Option<BaseSpec> {
        self.rulers.as_ref()?.bases.first().copied()
    }

    pub fn is_measured_with(&self, size: BaseSpec) -> bool {
        self.size() == Some(size) && (self.session.is_some() || self.is_in_doubt())
    }

    pub fn is_in_doubt(&self) -> bool {
        self.doubted.is_some()
    }

    pub fn keep_size(&mut self) {
        if let Some(surveyed) = self.doubted.take() {
            self.is_chosen = true;
            self.take_or_doubt(surveyed);
        }
    }

    fn take_or_doubt(&mut self, surveyed: Surveyed) {
        match surveyed.admitted(&mut self.familiar, self.is_chosen) {
            Ok(session) => (self.session, self.ends) = (Some(session), None),
            Err(doubted) => self.doubted = Some(doubted),
        }
    }

    pub fn underway(&self) -> Option<Underway> {
        self.surveying.is_running().then(|| self.progress.now())
    }
}
