//! Follows a game through a folder of photos or a video, unattended.

use crate::game::{Game, Observed, Opening, Outcome, Player, Rehearsal};
use crate::record::Existing;
use crate::vision::track::Recording;
use std::path::{Path, PathBuf};

const PHOTOS_LOOKED_AHEAD: usize = 8;

pub struct Recorder {
    pub game: Game,
    recording: Recording,
    /// With the recording from its start again, in case the rehearsal fails.
    rehearsal: Option<(Rehearsal, Recording)>,
    /// A new game gets its file with its first frame, so that a false start neither leaves nor replaces one.
    file: (PathBuf, Existing),
}

/// What came of one picture.
pub enum Recorded {
    Frame {
        name: String,
        warning: Option<String>,
    },
    /// Why it could not be used.
    Skipped(String),
}

impl Recorder {
    /// It begins after the last picture that the game already has. `empty` may lie among the others, and is not in play.
    pub fn new(
        mut game: Game,
        opening: Opening,
        source: &Path,
        empty: Option<&Path>,
        file: (PathBuf, Existing),
    ) -> Outcome<Self> {
        let calibration = opening
            .calibration
            .clone()
            .or(game.view(Player::Table).state.calibration)
            .ok_or("the game has no table")?;
        let open = || Recording::open(source, &calibration, empty);
        let mut recording = open()?;
        game.set_up(opening)?;
        let rehearsal = game.begin_rehearsal(&recording)?.zip(Some(open()?));
        if rehearsal.is_none() {
            skip_what_is_recorded(&mut recording, &game);
        }
        game.look_ahead(open()?.take(PHOTOS_LOOKED_AHEAD).flatten().map(|named| named.photo))?;
        Ok(Self { game, recording, rehearsal, file })
    }

    /// `None` at the end.
    pub fn step(&mut self) -> Outcome<Option<Recorded>> {
        let photo = match self.recording.next() {
            None => {
                // Another release may have found a video's rests at other times.
                let Some((_, again)) = self.rehearsal.take().filter(|(it, _)| !it.is_over()) else { return Ok(None) };
                self.recording = again;
                self.game.abandon_rehearsal();
                skip_what_is_recorded(&mut self.recording, &self.game);
                return self.step();
            }
            Some(Err(error)) => return Ok(Some(Recorded::Skipped(error.to_string()))),
            Some(Ok(photo)) => photo,
        };
        let name = photo.name.clone();
        if let Some((rehearsal, _)) = self.rehearsal.as_mut().filter(|(it, _)| !it.is_over()) {
            self.game.rehearse(rehearsal, &photo);
            return Ok(Some(Recorded::Frame { name, warning: None }));
        }
        let warning = match self.game.observe(photo)? {
            Observed::Unaligned(cause) => return Ok(Some(Recorded::Skipped(format!("{name}: {cause}")))),
            Observed::Accepted { warning, .. } => warning.map(|warning| warning.to_string()),
            Observed::Unchanged | Observed::Overtaken => None,
        };
        if self.game.path().is_none() {
            self.game.save_as(&self.file.0, self.file.1)?;
        }
        Ok(Some(Recorded::Frame { name, warning }))
    }

    /// Photos, or frames of video: how many are done, and how many there are.
    pub fn progress(&self) -> (u64, u64) {
        self.recording.progress()
    }

    /// What of a video could not be followed, each once.
    pub fn take_warnings(&mut self) -> Vec<String> {
        self.recording.take_warnings()
    }

    pub fn is_video(&self) -> bool {
        self.recording.is_video()
    }
}

fn skip_what_is_recorded(recording: &mut Recording, game: &Game) {
    let recorded = game.log().frames().filter_map(|frame| Some((frame.photo.as_str(), frame.file_bytes?)));
    recording.skip_past(&recorded.collect());
}
