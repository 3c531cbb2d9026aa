//! Which photos a report publishes, and how much of each.

use super::ReportError;
use crate::game::terms::Showing;
use crate::record::{Frame, Log};
use crate::units::PictureId;
use crate::vision::detect::{DetectError, SURE, Sighted, scan_uncalibrated};
use crate::vision::photo::Photo;
use std::collections::BTreeMap;

/// A photo that is not placed may be of anything. So many sure finds make it one of the game.
const LEAST_FIGURES: usize = 3;

#[derive(Clone, Default)]
pub enum Cut {
    /// To the table that it is placed on.
    #[default]
    Table,
    /// To the ground round these, in a photo that is not placed.
    Figures(Vec<Sighted>),
    Whole,
    Out,
}

#[derive(Default)]
pub struct Selection {
    cuts: BTreeMap<PictureId, Cut>,
    /// The names of the photos that are out only because they show no game.
    pub held_back: Vec<String>,
}

impl Selection {
    pub fn of(game: &Log) -> Result<Self, ReportError> {
        let (mut selection, last) = (Self::default(), game.state());
        for (entry, frame) in game.entries().iter().filter_map(|entry| Some((entry.id, entry.frame()?))) {
            let cut = match Showing::of(frame.picture, &last.credits) {
                Showing::Out => Cut::Out,
                Showing::Whole => Cut::Whole,
                Showing::Game if !frame.unplaced => Cut::Table,
                Showing::Game => match figures_in(&game.picture(frame.picture)?)? {
                    Some(figures) => Cut::Figures(figures),
                    // Whoever writes a photo's caption means it to be seen.
                    None if last.captions.contains_key(&entry) => Cut::Whole,
                    None => {
                        selection.held_back.push(frame.photo.clone());
                        Cut::Out
                    }
                },
            };
            selection.cuts.insert(frame.picture, cut);
        }
        Ok(selection)
    }

    pub fn cut(&self, picture: PictureId) -> Cut {
        self.cuts.get(&picture).cloned().unwrap_or_default()
    }

    /// A photo that is out and says nothing of the units has no scene.
    pub fn skips(&self, frame: &Frame) -> bool {
        frame.unplaced && !self.shows(frame.picture)
    }

    pub fn shows(&self, picture: PictureId) -> bool {
        !matches!(self.cuts.get(&picture), Some(Cut::Out))
    }
}

/// `None` if it shows no game.
fn figures_in(photo: &Photo) -> Result<Option<Vec<Sighted>>, DetectError> {
    let mut figures = scan_uncalibrated(photo, &[])?;
    figures.retain(|figure| figure.confidence >= SURE);
    Ok((figures.len() >= LEAST_FIGURES).then_some(figures))
}
