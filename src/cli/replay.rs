//! The commands that read a saved game: `replay`, `report` and `salvage`.

use super::Output;
use super::story::{ShowingArgs, StoryArgs};
use crate::game::terms::{Event, Footprint, Presence, State, Unit};
use crate::game::{Command, Game, Player, Result};
use crate::units::{UnitId, counted};
use serde_json::json;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  tablesight report friday.game -o report.html -o battle.gif -o events.json")]
pub struct ReportArguments {
    game: PathBuf,
    /// A name that ends in .html, .gif, .md (with numbered pictures) or .json; may be repeated
    #[arg(short, long = "output", value_name = "FILE", required = true)]
    outputs: Vec<PathBuf>,
    #[command(flatten)]
    story: StoryArgs,
    #[command(flatten)]
    showing: ShowingArgs,
}

pub fn report(ReportArguments { game, outputs, story, showing }: &ReportArguments, output: Output) -> Result<()> {
    outputs.iter().try_for_each(|file| crate::app::check_report(file).map(drop))?;
    let mut game = Game::open(game)?;
    game.log_to_save().keep_unsaved();
    game.apply(Player::Table, Command::Narrate(showing.added_to(story.words())))?;
    if let Err(error) = game.log_to_save().save() {
        output.warn(format!("the words given are in this report, but are not kept in the game: {error}"));
    }
    game.log().let_go();
    if let Some(held_back) = crate::app::save_reports(&game.published(), outputs)? {
        output.warn(format!("{held_back}; add --put-in PHOTO to publish one"));
    }
    let names: Vec<_> = outputs.iter().map(|file| file.display().to_string()).collect();
    output.reply(&json!({ "written": names }), format!("Wrote {}", names.join(", ")))
}

#[derive(clap::Args)]
#[command(after_help = "Example:\n  tablesight salvage friday.game -o friday-2.game")]
pub struct SalvageArguments {
    /// It is left untouched
    game: PathBuf,
    /// The new game to write
    #[arg(short, long, value_name = "NEW")]
    output: PathBuf,
}

pub fn salvage(SalvageArguments { game, output: new }: &SalvageArguments, output: Output) -> Result<()> {
    let salvaged = crate::app::salvage(game, new)?;
    output.reply(&salvaged, format!("{salvaged} Wrote {}.", new.display()))
}

/// A frame shows its units as they stood just before the next one, so with the players' corrections.
pub fn run(path: &Path, output: Output) -> Result<()> {
    let mut game = Game::open(path)?;
    let published = game.published();
    let (mut frames, mut lines) = (Vec::<Replayed>::new(), Vec::new());
    published.replay(|entry, state| {
        let told = state.tell(entry);
        for event in &entry.events {
            if let Event::Frame(frame) = event {
                let shows = if frame.unplaced { "not placed on the table".into() } else { headcount(state) };
                lines.push(format!("{}: {shows}", frame.photo));
                frames.push(Replayed {
                    photo: frame.photo.clone(),
                    taken: frame.taken.clone(),
                    placed: !frame.unplaced,
                    chances: frame.chances.clone(),
                    ..Replayed::default()
                });
            }
        }
        lines.extend(told.iter().map(|line| format!("{}{line}", if frames.is_empty() { "" } else { "  " })));
        if let Some(frame) = frames.last_mut().filter(|_| output.json) {
            frame.units = state
                .troops
                .on_table()
                .map(|unit| ReplayedUnit::of(unit, [state, published.state()], &frame.chances))
                .collect();
            frame.told.extend(told);
        }
    });
    let (questions, score) = (open_questions(published.state()), published.state().tell_score());
    lines.extend(score.iter().map(|score| format!("{score}.")));
    if !questions.is_empty() {
        lines.push(format!("{} for the players:", counted(questions.len(), "open question")));
        lines.extend(questions.iter().map(|question| format!("  {question}")));
    }
    let text = lines.join("\n");
    #[derive(serde::Serialize)]
    struct Reply {
        frames: Vec<Replayed>,
        questions: Vec<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        score: Option<String>,
    }
    output
        .reply(&Reply { frames, questions, score }, if text.is_empty() { "Nothing has been recorded." } else { &text })
}

#[derive(Default, serde::Serialize)]
struct Replayed {
    photo: String,
    taken: Option<String>,
    placed: bool,
    /// Of its moves, and that each unit which is missing is lost.
    chances: Vec<(UnitId, f32)>,
    units: Vec<ReplayedUnit>,
    told: Vec<String>,
}

#[derive(serde::Serialize)]
struct ReplayedUnit {
    id: UnitId,
    #[serde(flatten)]
    footprint: Footprint,
    moved_in: f64,
    hidden: bool,
    name: String,
    side: Option<usize>,
    squad: Option<String>,
    /// That it made this frame's move.
    chance: Option<f32>,
}

impl ReplayedUnit {
    /// Its side and its squad are the `last` that it had, since they are often given after the first photo.
    fn of(unit: &Unit, [state, last]: [&State; 2], chances: &[(UnitId, f32)]) -> Self {
        let Unit { id, moved_in, base, presence, .. } = *unit;
        let hidden = presence == Presence::Hidden || state.unplaced.is_some();
        let squad =
            last.forces.as_ref().and_then(|it| it.profile(id)).map(|it| it.squad.clone()).filter(|it| !it.is_empty());
        let (chance, side) =
            (chances.iter().find(|it| it.0 == id && moved_in > 0.0).map(|it| it.1), state.side(id).or(last.side(id)));
        Self { id, footprint: base.footprint, moved_in, hidden, name: state.name(id), side, squad, chance }
    }
}

pub fn headcount(state: &State) -> String {
    let hidden = state.troops.on_table().filter(|unit| unit.presence == Presence::Hidden).count();
    let units = counted(state.troops.on_table().count(), "unit");
    if hidden == 0 { units } else { format!("{units}, {hidden} of them hidden") }
}

pub fn open_questions(state: &State) -> Vec<String> {
    state.questions.iter().map(|question| state.ask(question)).collect()
}
