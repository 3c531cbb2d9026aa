//! Writing the report, a photo at a time.

use super::Pointer;
use super::act::Act;
use super::block::{Block, Panel, Style, buttons, control, fold, lead, note, text};
use crate::game::terms::Showing;
use crate::record::{Edit, Sketch, State};
use crate::units::PictureId;

const SHOWINGS: [(Showing, &str); 3] =
    [(Showing::Game, "Game only"), (Showing::Whole, "Whole photo"), (Showing::Out, "Left out")];

/// One photo of the report.
#[derive(Clone)]
pub struct DraftPage {
    pub picture: PictureId,
    /// The author's own, and what stands when he has written none.
    pub words: String,
    pub usual_words: String,
    pub usual_heading: String,
    pub showing: Showing,
    pub is_placed: bool,
    pub edit: Edit,
    pub proposed: Vec<Sketch>,
}

/// What a tap or a stroke on the photo does.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Tool {
    #[default]
    Move,
    Arrow,
    Label,
    Blast,
    Loss,
    Crop,
}

#[derive(Clone, Copy)]
pub enum Written {
    Title,
    Players,
    Scenario,
    Result,
    Heading(PictureId),
    Words(PictureId),
    /// That of the sketch at this place.
    Label(PictureId, usize),
}

#[derive(Clone, Copy)]
pub enum AuthorAct {
    Open,
    Close,
    Go(usize),
    /// Puts this photo at that place.
    PutAt(usize),
    Write(Written),
    Show(Showing),
    Marked(bool),
    Ringed(bool),
    Tool(Tool),
    Colour(Option<usize>),
    Delete,
    /// Goes back to the marks that were proposed.
    Propose,
    Uncrop,
}

/// Where the author has got to.
pub struct Desk<'a> {
    pub pages: &'a [DraftPage],
    pub at: usize,
    pub tool: Tool,
    pub chosen: Option<usize>,
    /// Of the next arrow or loss.
    pub side: Option<usize>,
}

impl DraftPage {
    /// Those that are on its photo, or would be if marks were asked for.
    pub fn sketches(&self) -> &[Sketch] {
        self.edit.sketches.as_ref().unwrap_or(&self.proposed)
    }
}

fn writing(label: &str, text: &str, example: &str, lines: u8, what: Written) -> Block {
    let controls = vec![control("Keep", Act::Author(AuthorAct::Write(what)))];
    Block::Writing { label: label.into(), text: text.into(), example: example.into(), lines, controls }
}

fn act(words: &str, act: AuthorAct) -> super::Control {
    control(words, Act::Author(act))
}

pub fn author(desk: &Desk, state: &State, pointer: Pointer) -> Panel {
    let (Desk { pages, at, .. }, done) = (desk, act("Done", AuthorAct::Close));
    let Some(page) = pages.get(*at) else {
        return Panel::new(vec![lead("There is no photo to write about yet.")], [done]);
    };
    let (before, after) = (at.checked_sub(1), Some(at + 1).filter(|next| *next < pages.len()));
    let mut body = vec![text(Style::Heading, format!("Photo {} of {}", at + 1, pages.len()))];
    body.extend(marks(desk, page, state, pointer));
    body.push(writing("Heading", &page.edit.heading, &page.usual_heading, 1, Written::Heading(page.picture)));
    let example = Some(page.usual_words.as_str()).filter(|it| !it.is_empty()).unwrap_or("What happened here?");
    body.push(writing("Your words", &page.words, example, 5, Written::Words(page.picture)));
    body.push(buttons(SHOWINGS.map(|(it, name)| act(name, AuthorAct::Show(it)).chosen(it == page.showing))));
    let is_trimmed = page.is_placed && page.showing == Showing::Game;
    body.extend(is_trimmed.then(|| note("The report trims the room away, and with it whatever seems off the table.")));
    let may_stay_out = !page.is_placed && page.showing == Showing::Game && page.words.is_empty();
    body.extend(may_stay_out.then(|| note("With no figures in it and no words of yours, it stays out of the report.")));
    let places = [("Put it earlier", before), ("Put it later", after)];
    body.push(buttons(
        places.into_iter().filter_map(|(words, to)| Some(act(words, AuthorAct::PutAt(to?)).repeating())),
    ));
    let (credits, title) = (&state.credits, state.title.as_deref().unwrap_or_default());
    body.push(fold(
        "Title, players and result",
        [
            writing("Title", title, "Battle report", 1, Written::Title),
            writing("Players", &credits.players, "Who played which side", 1, Written::Players),
            writing("Scenario", &credits.scenario, "What was fought over", 3, Written::Scenario),
            writing("Result", &credits.result, "Who won, and how", 3, Written::Result),
        ],
    ));
    let turn = |(words, to): (&str, Option<usize>)| Some(act(words, AuthorAct::Go(to?)).repeating());
    Panel::new(body, [("◀ Photo before", before), ("Next photo ▶", after)].into_iter().filter_map(turn).chain([done]))
}

fn marks(desk: &Desk, page: &DraftPage, state: &State, pointer: Pointer) -> Vec<Block> {
    let (edit, press) = (&page.edit, if pointer == Pointer::Mouse { "Click" } else { "Tap" });
    let tool = |(tool, name)| {
        act(name, AuthorAct::Tool(if tool == desk.tool { Tool::Move } else { tool })).chosen(tool == desk.tool)
    };
    let tools = [
        (Tool::Arrow, "Arrow"),
        (Tool::Label, "Label"),
        (Tool::Blast, "Blast"),
        (Tool::Loss, "Loss"),
        (Tool::Crop, "Crop"),
    ];
    let mut blocks = vec![buttons(tools.map(tool))];
    let chosen = desk.chosen.filter(|_| edit.is_marked).and_then(|place| Some((place, page.sketches().get(place)?)));
    blocks.push(note(match desk.tool {
        Tool::Arrow => "Drag from the arrow's tail to its tip.".into(),
        Tool::Crop => "Drag from one corner to the other of what is to be kept.".into(),
        Tool::Move if edit.is_marked => format!("Drag a mark, or an arrow's end. {press} one to change it."),
        Tool::Move => "The photo is clean.".into(),
        _ => format!("{press} where it goes."),
    }));
    let side = match chosen {
        Some((_, Sketch::Arrow { side, .. } | Sketch::Loss { side, .. })) => Some(*side),
        _ => matches!(desk.tool, Tool::Arrow | Tool::Loss).then_some(desk.side),
    };
    let name = |side: usize| state.forces.as_ref().map_or(["Blue", "Red"][side], |forces| &forces.sides[side]);
    let colour = |it: Option<usize>| act(it.map_or("White", name), AuthorAct::Colour(it)).chosen(Some(it) == side);
    blocks.extend(side.map(|_| buttons([Some(0), Some(1), None].map(colour))));
    if let Some((place, Sketch::Label { text, .. })) = chosen {
        blocks.push(writing("Its words", text, "", 1, Written::Label(page.picture, place)));
    }
    let has_any = !page.sketches().is_empty();
    blocks.push(buttons(
        [
            chosen.map(|_| act("Delete this mark", AuthorAct::Delete).key("Delete")),
            has_any.then(|| act("Show the marks", AuthorAct::Marked(!edit.is_marked)).chosen(edit.is_marked)),
            page.is_placed.then(|| act("Ring the units", AuthorAct::Ringed(!edit.is_ringed)).chosen(edit.is_ringed)),
            (edit.sketches.is_some() && !page.proposed.is_empty())
                .then(|| act("Add the proposed marks", AuthorAct::Propose)),
            edit.crop.map(|_| act("Take the crop off", AuthorAct::Uncrop)),
        ]
        .into_iter()
        .flatten(),
    ));
    blocks
}
