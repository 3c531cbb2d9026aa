//! `tablesight record`.

use super::{headcount, open_questions};
use crate::cli::setup::SetupArgs;
use crate::cli::{Outcome, Output};
use crate::files;
use crate::record::{Event, Existing, Game};
use crate::rules::{Forces, HouseRules, Ruleset};
use crate::table::{Terrain, parse_base_list};
use crate::units::counted;
use crate::vision::calib::{Calibration, Warning};
use crate::vision::photo::Photo;
use crate::vision::track::{Recording, TrackError, Tracker};
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;
use std::error::Error;
use std::path::{Path, PathBuf};

const PREVIEWED_PICTURES: usize = 8;

#[derive(clap::Args)]
pub struct Arguments {
    /// A folder of photos, or a video file
    #[arg(value_name = "FOLDER")]
    source: PathBuf,
    #[command(flatten)]
    setup: Option<SetupArgs>,
    /// The game file to write
    #[arg(short = 'o', long = "output", value_name = "GAME")]
    game: PathBuf,
    /// Carry on an existing game, after the last photo that it has
    #[arg(long)]
    resume: bool,
    /// Overwrite an existing game
    #[arg(long, conflicts_with = "resume")]
    replace: bool,
    /// Flag the moves that are longer than this ruleset allows
    #[arg(long, value_name = "ID")]
    rules: Option<Ruleset>,
    /// A house-rule file
    #[arg(long, value_name = "FILE")]
    house: Option<PathBuf>,
    /// A forces file, for the names, sides and speeds of the units whose ids it gives
    #[arg(long, value_name = "FILE")]
    forces: Option<PathBuf>,
    /// The heading of the battle report
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
}

pub fn run(arguments: &Arguments, output: Output) -> Outcome {
    let (path, name) = (&arguments.game, arguments.game.display());
    let exists = path.symlink_metadata().is_ok();
    if exists && !arguments.resume && !arguments.replace {
        return Err(format!(
            "{name} already exists; add --resume to carry it on or --replace to overwrite it, or give another name"
        )
        .into());
    }
    // A new game gets its file with its first frame, so that a false start neither leaves nor replaces one.
    let mut game = if arguments.resume && exists { Game::open(path)? } else { Game::in_memory()? };
    let mut events = arguments.setup.as_ref().map(|setup| table_events(setup, &game)).transpose()?.unwrap_or_default();
    events.extend(rules_events(arguments, &game)?);
    let given = events.iter().find_map(|event| if let Event::Calibration(it) = event { Some(&**it) } else { None });
    let calibration = given.or(game.state().calibration.as_ref()).cloned();
    let calibration = calibration.ok_or(format!("{name} has no table to carry on with; give one with --table"))?;
    let empty_path = arguments.setup.as_ref().and_then(|setup| setup.empty.as_deref());
    let mut source = Recording::open(&arguments.source, &calibration, empty_path)?;
    let wants_empty = given.is_some() || game.state().empty_table.is_none();
    let empty = empty_path.filter(|_| wants_empty).map(|path| empty_table(path, &calibration)).transpose()?;
    if !events.is_empty() {
        game.record(events)?;
    }
    if let Some((photo, calibration)) = empty {
        game.record_empty_table(&photo, &calibration)?;
    }
    source.skip_past(&game.frames().filter_map(|frame| Some((frame.photo.as_str(), frame.file_bytes?))).collect());

    let mut tracker = game.tracker()?.ok_or("the game has no table; give one with --table")?;
    let first_few = Recording::open(&arguments.source, &calibration, empty_path)?.take(PREVIEWED_PICTURES);
    tracker.preview(first_few.flatten().map(|picture| picture.photo));

    let before = game.state().frames;
    let existing = if arguments.replace { Existing::Replace } else { Existing::Refuse };
    let skipped =
        follow(&mut game, tracker, &mut source, (path, existing), output).map_err(|error| match game.path() {
            Some(_) => {
                format!("{error}\n{name} holds {}; add --resume to carry on", counted(game.state().frames, "frame"))
            }
            None => error.to_string(),
        })?;
    if game.path().is_none() {
        let source = arguments.source.display();
        return Err(format!("no picture in {source} could be used, so no game was saved; check that they show the table that --table describes").into());
    }
    let (state, questions) = (game.state(), open_questions(game.state()));
    if source.is_video() && state.frames == 1 {
        output
            .warn("the table came to rest only once in this video; fix the camera in place, and pause after each move");
    }
    let (added, units) = (state.frames - before, state.troops.on_table().count());
    let mut text = format!("Recorded {} in {name}", counted(added, "frame"));
    if before > 0 {
        text += &format!(", which now has {}", state.frames);
    }
    text += &format!(". On the table at the end: {}.", headcount(state));
    if !questions.is_empty() {
        text += &format!(
            "\n{} for the players: see `tablesight replay`, and answer in the app.",
            counted(questions.len(), "question")
        );
    }
    let reply =
        json!({ "frames": state.frames, "added": added, "skipped": skipped, "units": units, "questions": questions });
    output.reply(&reply, text)
}

/// Returns why each picture that was passed over could not be used.
fn follow(
    game: &mut Game,
    mut tracker: Tracker,
    source: &mut Recording,
    (path, existing): (&Path, Existing),
    output: Output,
) -> Result<Vec<String>, Box<dyn Error>> {
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len}, {eta} left  {wide_msg}")?;
    let (done, total) = source.progress();
    let bar =
        ProgressBar::new(total).with_style(style).with_position(done).with_finish(indicatif::ProgressFinish::AndClear);
    bar.tick();
    let mut skipped = Vec::new();
    let mut skip = |why: String| {
        bar.suspend(|| output.warn(format!("skipped a picture: {why}")));
        skipped.push(why);
    };
    while let Some(picture) = source.next() {
        bar.set_position(source.progress().0);
        let picture = match picture {
            Ok(picture) => picture,
            Err(error) => {
                skip(error.to_string());
                continue;
            }
        };
        bar.set_message(picture.name.clone());
        match tracker.observe(&picture.photo, &game.state().troops, &game.state().terrain) {
            Ok(update) if !picture.deliberate && update.is_empty() => {}
            Ok(update) => {
                if game.state().frames == 0 && update.calibration.warnings().contains(&Warning::Unconfirmed) {
                    bar.suspend(|| output.warn(format!("{}: {}", picture.name, Warning::Unconfirmed)));
                }
                game.record_picture(&picture, &update)?;
                if game.path().is_none() {
                    game.save_as(path, existing)?;
                }
            }
            Err(TrackError::Unaligned(error)) => skip(format!("{}: {error}", picture.name)),
            Err(error) => return Err(error.into()),
        }
    }
    Ok(skipped)
}

/// What the options say about the table that the game does not already know.
fn table_events(setup: &SetupArgs, game: &Game) -> Result<Vec<Event>, Box<dyn Error>> {
    let (state, calibration) = (game.state(), Calibration::load(&setup.table)?);
    if let Some([width, depth]) =
        state.calibration.as_ref().map(Calibration::size_in).filter(|size| *size != calibration.size_in())
    {
        let table = setup.table.display();
        return Err(format!("this game is on a {width:.1} x {depth:.1} in table, and {table} is of another size; leave --table out, or start a new game").into());
    }
    let calibration = Event::Calibration(Box::new(calibration));
    let is_new = !game.entries().iter().any(|entry| entry.events.contains(&calibration));
    let terrain = setup
        .terrain
        .as_deref()
        .map(|path| crate::files::parse(path, Terrain::parse))
        .transpose()?
        .filter(|it| *it != state.terrain);
    let bases = setup.bases.as_deref().map(parse_base_list).transpose()?.filter(|it| *it != state.bases);
    Ok([is_new.then_some(calibration), terrain.map(Event::Terrain), bases.map(Event::Bases)]
        .into_iter()
        .flatten()
        .collect())
}

fn empty_table(path: &Path, calibration: &Calibration) -> Result<(Photo, Calibration), Box<dyn Error>> {
    let photo = Photo::open(path)?;
    let own =
        calibration.for_photo(&photo).map_err(|error| format!("{} does not fit the table: {error}", path.display()))?;
    Ok((photo, own))
}

/// Likewise for the title, the rules and the forces. A game has both of the last two, or neither.
fn rules_events(arguments: &Arguments, game: &Game) -> Result<Vec<Event>, Box<dyn Error>> {
    let state = game.state();
    let played = state.rules.as_ref().map(HouseRules::ruleset);
    if let Some(played) = played.filter(|played| arguments.rules.is_some_and(|asked| asked != *played)) {
        return Err(
            format!("this game is played with {}; leave --rules out, or start a new game", played.title()).into()
        );
    }
    let named = |path: &Path, fault| format!("{}: {fault}", path.display());
    let (mut ruleset, mut rules, mut forces) = (arguments.rules.or(played), None, None);
    if let Some(path) = &arguments.house {
        let parsed = HouseRules::parse(&files::read_text(path)?, ruleset).map_err(|fault| named(path, fault))?;
        (ruleset, rules) = (Some(parsed.ruleset()), Some(parsed));
    }
    if let Some(path) = &arguments.forces {
        let parsed = Forces::parse(&files::read_text(path)?, ruleset).map_err(|fault| named(path, fault))?;
        (ruleset, forces) = (Some(parsed.ruleset), Some(parsed));
    }
    let rules = rules.or_else(|| ruleset.filter(|_| state.rules.is_none()).map(HouseRules::standard));
    let forces = forces.or_else(|| ruleset.filter(|_| state.forces.is_none()).map(Forces::empty));
    let events = [
        arguments.title.clone().filter(|it| state.title.as_ref() != Some(it)).map(Event::Title),
        rules.filter(|it| state.rules.as_ref() != Some(it)).map(|it| Event::Rules(Box::new(it))),
        forces.filter(|it| state.forces.as_ref() != Some(it)).map(|it| Event::Forces(Box::new(it))),
    ];
    Ok(events.into_iter().flatten().collect())
}
