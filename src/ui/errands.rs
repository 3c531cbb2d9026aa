//! Everything that needs a file chosen, and what is then done with it.

use super::browser::Want;
use super::shell::{Request, Shell};
use super::table::Table;
use crate::app::{Command, GAME_ENDING, Job, Outcome, Session, lens_from_folder};
use crate::files::{read_text, write_atomically};
use crate::record::{Event, Game};
use crate::rules::{Forces, HouseRules};
use crate::table::Terrain;
use crate::vision::calib::{Lens, Paper, targets_pdf};
use crate::vision::camera::Origin;
use crate::vision::photo;
use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Errand {
    OpenPhoto,
    LaterPhoto,
    OpenGame,
    SaveGame,
    PlayVideo,
    WatchFolder,
    PrintTargets(Paper),
    LoadLens,
    LensPhotos,
    LoadTerrain,
    SaveTerrain,
    LoadForces,
    SaveForces,
    LoadRules,
    SaveRules,
    SaveVerdict,
    SaveReport,
}

impl Errand {
    pub fn dialog(self) -> (&'static str, Want) {
        let save = |name: &str| Want::Save(name.into());
        match self {
            Self::OpenPhoto => ("Open a photo", Want::Open(photo::ENDINGS)),
            Self::LaterPhoto => ("Add a later photo of this table", Want::Open(photo::ENDINGS)),
            Self::OpenGame => ("Resume a game", Want::Open(&[])),
            Self::SaveGame => ("Save the game as", save(&format!("game.{GAME_ENDING}"))),
            Self::PlayVideo => ("Play a video", Want::Open(&["mp4", "mov", "mkv", "avi", "webm", "m4v", "mjpeg"])),
            Self::WatchFolder => ("Choose the folder that the photos arrive in", Want::Folder),
            Self::PrintTargets(_) => ("Save the cards and chessboard to print", save("tablesight cards.pdf")),
            Self::LoadLens => ("Load a lens file", Want::Open(&["json", "yml", "yaml"])),
            Self::LensPhotos => ("Choose the folder of chessboard photos", Want::Folder),
            Self::LoadTerrain => ("Load terrain", Want::Open(&["json"])),
            Self::SaveTerrain => ("Save the terrain", save("terrain.json")),
            Self::LoadForces => ("Load forces", Want::Open(&["toml", "txt"])),
            Self::SaveForces => ("Save the forces", save("forces.toml")),
            Self::LoadRules => ("Load house rules", Want::Open(&["toml", "txt"])),
            Self::SaveRules => ("Save the house rules", save("house rules.toml")),
            Self::SaveVerdict => ("Save the verdict as a picture", save("verdict.png")),
            Self::SaveReport => ("Export the battle report", save("battle report.html")),
        }
    }
}

/// Gives the job that goes on writing, when that is slow.
pub fn run(errand: Errand, path: &Path, table: &mut Table, shell: &mut Shell) -> Outcome<Option<Job<String>>> {
    let (state, owned) = (table.session.state(), path.to_owned());
    let ruleset = state.rules.as_ref().map(HouseRules::ruleset);
    let in_file = |error| format!("{} has mistakes, so nothing was changed:\n{error}", path.display());
    let saved = format!("Saved {}", path.display());
    match errand {
        Errand::OpenPhoto | Errand::LaterPhoto | Errand::OpenGame => shell.ask(Request::Open(owned)),
        Errand::PlayVideo => shell.ask(Request::UseCamera(Origin::Video { path: owned })),
        Errand::WatchFolder => shell.ask(Request::UseCamera(Origin::Folder { path: owned })),
        Errand::LoadLens => table.set_up.measure_lens(Job::start(&shell.wake, move || Ok(Lens::load(&owned)?))),
        Errand::LensPhotos => table.set_up.measure_lens(Job::start(&shell.wake, move || lens_from_folder(&owned))),
        Errand::LoadTerrain => table
            .session
            .perform(Command::SetTerrain(state.terrain.replaced_by(crate::files::parse(path, Terrain::parse)?)))?,
        Errand::LoadForces => {
            table.session.perform(Command::SetForces(Forces::parse(&read_text(path)?, ruleset).map_err(in_file)?))?;
            shell.say("Now drag a box over each squad's bases, and say which squad they are.");
        }
        Errand::LoadRules => {
            table
                .session
                .perform(Command::SetRules(HouseRules::parse(&read_text(path)?, ruleset).map_err(in_file)?))?;
        }
        Errand::SaveGame => table.session.save_as(path)?,
        Errand::PrintTargets(paper) => write_atomically(path, &targets_pdf(paper))?,
        Errand::SaveTerrain => write_atomically(path, state.terrain.to_json().as_bytes())?,
        Errand::SaveForces => {
            write_atomically(path, state.forces.as_ref().ok_or("there are no forces")?.export().as_bytes())?
        }
        Errand::SaveRules => {
            write_atomically(path, state.rules.as_ref().ok_or("there are no rules")?.export().as_bytes())?
        }
        Errand::SaveVerdict => {
            let draw = verdict(&table.session).ok_or("there is no shot to picture; click a shooter, then a target")?;
            return Ok(Some(Job::start(&shell.wake, move || {
                Ok(crate::overlay::save(&draw(), &owned).map(|()| saved)?)
            })));
        }
        Errand::SaveReport => {
            let game = table.session.file().ok_or("this game has no file; use Menu, Save the game as, first")?;
            shell.say("Writing the report…");
            return Ok(Some(Job::start(&shell.wake, move || {
                Ok(crate::report::save(&Game::open(&game)?, &owned).map(|()| saved)?)
            })));
        }
    }
    if matches!(errand.dialog().1, Want::Save(_)) {
        shell.say(saved);
    }
    Ok(None)
}

/// What draws the shot under way, or else the one just settled, with any ruling on it.
fn verdict(session: &Session) -> Option<impl FnOnce() -> image::RgbImage + use<>> {
    let state = session.state();
    let (view, calibration, terrain) = (session.view.clone()?, state.calibration.clone()?, state.terrain.clone());
    let mut caption = vec![state.rules.as_ref()?.ruleset().title().to_owned()];
    let (mut measured, mut ruling) = (None, Vec::new());
    session.game().replay(|entry, state| {
        for event in &entry.events {
            match event {
                Event::Measurement { .. } => ruling.clear(),
                Event::Ruling(_) => ruling = state.tell_event(event),
                _ => {}
            }
        }
        measured = state.shot.is_some().then_some(entry.id).or(measured);
    });
    // Once the dice are rolled the target may be gone, so the shot is taken as it last stood.
    let then = session.game().state_at(measured?);
    let proposal = then.field()?.propose(&then.shot.as_ref()?.order).ok()?;
    caption[0] += &format!(". {}", proposal.title);
    caption.extend(ruling);
    if terrain.pieces().is_empty() {
        caption.push("No terrain was outlined, so sight and cover were not measured.".into());
    }
    match &proposal.close_call {
        Some(call) => {
            let limit = call.limit.show(state.rules.as_ref()?.ruleset().unit());
            caption.push(format!("Too close to call against {limit}."));
            let cases = ["Under", "Over"].into_iter().zip(&call.cases);
            caption.extend(cases.map(|(side, (_, ruling))| format!("{side}: {}", ruling.headline())));
        }
        None => caption.extend(proposal.ruling.lines()),
    }
    if let Some((_, resolution)) = super::play::latest_result(session) {
        let faces: Vec<_> = resolution.throws.iter().map(|throw| throw.face.to_string()).collect();
        let rolled = if faces.is_empty() { String::new() } else { format!("Rolled {}. ", faces.join(" ")) };
        caption.push(rolled + &resolution.summary.join(" "));
    }
    let shot = proposal.measurement?;
    let heading = crate::units::sentence(&shot.sighting);
    Some(move || {
        crate::overlay::verdict(
            &view.photo,
            &calibration,
            &shot,
            &terrain,
            &[],
            crate::units::LengthUnit::Inch,
            &heading,
            &caption,
        )
    })
}
