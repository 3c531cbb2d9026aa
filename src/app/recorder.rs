//! Follows a game through a folder of photos or a video, unattended.

use super::recording::Recording;
use crate::disk::{Existing, gather};
use crate::game::{Arrival, Game, Observed, Opening, PHOTOS_LOOKED_AHEAD, Player, Result, TrackerWarmUp, Words};
use crate::session::give_back_memory;
use crate::vision::calib::Calibration;
use crate::vision::photo::{Photo, PhotoSeries};
use crate::vision::scale::Rulers;
use crate::vision::track::{Later, Pin, Placing};
use std::path::PathBuf;

/// The pictures of a game.
pub enum Footage {
    /// A folder of photos or a video. `empty` may lie among the others, and is not in play.
    Path {
        source: PathBuf,
        empty: Option<PathBuf>,
        order: Vec<String>,
    },
    Photos(PhotoSeries, Vec<Pin>),
}

pub struct Recorder {
    pub game: Game,
    recording: Recording,
    /// With the recording from its start again, in case the warm-up fails.
    warm_up: Option<(TrackerWarmUp, Recording)>,
    /// A new game gets its file with its first frame, so that a false start neither leaves nor replaces one.
    file: (PathBuf, Existing),
    /// With no table, a spread of the photos is placed before the first is recorded.
    placing: Option<Placing>,
    /// With no table and no scale, the photos are only kept.
    is_followed: bool,
    warnings: Vec<String>,
}

/// What came of one picture.
pub enum Recorded {
    /// It was looked at, to be recorded later.
    Placing {
        name: String,
    },
    Frame {
        name: String,
        warning: Option<String>,
    },
    /// It is kept, though it says nothing of the units.
    Unplaced {
        name: String,
    },
    /// Why it could not be used.
    Skipped(String),
}

impl Footage {
    /// A folder is looked through only once, however often its photos are then read.
    fn gathered(self) -> Result<Self> {
        match self {
            Self::Path { source, empty, order } if source.is_dir() => {
                let mut roll = gather(&[source], empty.as_deref())?;
                roll.reorder(&order)?;
                Ok(Self::Photos(roll, Vec::new()))
            }
            other => Ok(other),
        }
    }

    fn open(&self, calibration: Option<&Calibration>) -> Result<Recording> {
        match self {
            Self::Photos(roll, _) => Ok(Recording::of_roll(roll.clone())),
            Self::Path { source, order, .. } => {
                let video = Recording::of_video(source, calibration)?;
                order.is_empty().then_some(video).ok_or("a video has its own order; leave --order out".into())
            }
        }
    }
}

impl Recorder {
    /// It begins after the last picture that the game already has. With no table, the `rulers` give the scale.
    pub fn new(
        mut game: Game,
        mut opening: Opening,
        words: Words,
        rulers: Rulers,
        footage: Footage,
        file: (PathBuf, Existing),
    ) -> Result<Self> {
        let calibration = opening.calibration.clone().or(game.view(Player::Table).state.calibration);
        let footage = footage.gathered()?;
        let open = || footage.open(calibration.as_ref());
        let mut recording = open()?;
        let unused = opening.empty.take_if(|_| calibration.is_none());
        let mut warnings =
            Vec::from_iter(unused.map(|_| "the photo of the empty table is used only with --table".into()));
        game.set_up(opening)?;
        game.narrate_ahead(words)?;
        let warm_up = game
            .begin_warm_up(|recorded| recording.goes_on_from(recorded))?
            .map(|it| open().map(|again| (it, again)))
            .transpose()?;
        if warm_up.is_none() {
            skip_what_is_recorded(&mut recording, &game);
        }
        let (mut placing, is_followed) = (None, calibration.is_some());
        if calibration.is_some() {
            game.look_ahead(open()?.take(PHOTOS_LOOKED_AHEAD).flatten().map(|named| named.photo))?;
        } else if rulers == Rulers::default() {
            warnings.push("with no table and no base sizes the photos are kept, but no unit is followed".into());
        } else {
            let pins = if let Footage::Photos(_, pins) = &footage { pins.clone() } else { Vec::new() };
            placing = Some(Placing::new(recording.photos_to_come(), Photo::open, rulers, pins));
        }
        Ok(Self { game, recording, warm_up, file, placing, is_followed, warnings })
    }

    /// `None` at the end.
    pub fn step(&mut self) -> Result<Option<Recorded>> {
        give_back_memory();
        if let Some(name) = self.placing.as_mut().and_then(Placing::step) {
            return Ok(Some(Recorded::Placing { name }));
        }
        if let Some(done) = self.placing.take().map(Placing::finish) {
            self.is_followed = done.table.is_some();
            self.game.set_up(Opening { calibration: done.table, ..Opening::default() })?;
            self.warnings.extend(done.warnings);
            self.is_followed.then(|| self.game.place_among(done.laid)).transpose()?;
        }
        let photo = match self.recording.next() {
            None => {
                // Another release may have found a video's rests at other times.
                let Some((_, again)) = self.warm_up.take().filter(|(it, _)| !it.is_over()) else {
                    return self.game.muster_unasked().map(|()| None);
                };
                self.recording = again;
                self.game.abandon_warm_up();
                skip_what_is_recorded(&mut self.recording, &self.game);
                return self.step();
            }
            Some(Err(error)) => return Ok(Some(Recorded::Skipped(error.to_string()))),
            Some(Ok(photo)) => photo,
        };
        let name = photo.name.clone();
        if let Some((warm_up, _)) = self.warm_up.as_mut().filter(|(it, _)| !it.is_over()) {
            self.game.warm_up_on(warm_up, &photo);
            return Ok(Some(Recorded::Frame { name, warning: None }));
        }
        let later = self.recording.photos_to_come().iter().take(PHOTOS_LOOKED_AHEAD).cloned();
        let later = later.map(|it| Box::new(move || Photo::open(&it.path).ok().map(Into::into)) as Later).collect();
        let arrival = if self.is_video() { Arrival::Filmed } else { Arrival::Taken(later) };
        let observed =
            if self.is_followed { self.game.take_in(photo, arrival)? } else { self.game.keep_unplaced(&photo)? };
        let recorded = match observed {
            Observed::Unaligned(cause) => return Ok(Some(Recorded::Skipped(format!("{name}: {cause}")))),
            Observed::Unplaced => Recorded::Unplaced { name },
            Observed::Accepted { warning, .. } => Recorded::Frame { name, warning: warning.map(|it| it.to_string()) },
            Observed::Unchanged | Observed::Overtaken => Recorded::Frame { name, warning: None },
        };
        self.game.narrate_ahead(Words::default())?;
        if self.game.path().is_none() {
            self.game.save_as(&self.file.0, self.file.1)?;
        }
        Ok(Some(recorded))
    }

    /// Of the placing while that lasts, then of the photos or the frames of video: how many are done, of how many.
    pub fn progress(&self) -> (u64, u64) {
        let placing = self.placing.as_ref().map(Placing::progress);
        placing.map_or_else(|| self.recording.progress(), |(done, all)| (done as u64, all as u64))
    }

    /// What is unsure, or could not be followed, each once.
    pub fn take_warnings(&mut self) -> Vec<String> {
        [self.recording.take_warnings(), std::mem::take(&mut self.warnings)].concat()
    }

    pub fn is_video(&self) -> bool {
        self.recording.is_video()
    }
}

fn skip_what_is_recorded(recording: &mut Recording, game: &Game) {
    let recorded = game.log().frames().filter_map(|frame| Some((frame.photo.as_str(), frame.file_bytes?)));
    recording.skip_past(&recorded.collect());
}
