//! The screens of a phone's tabs: a panel, with the bar above it and the picture.

mod saved;
mod snap;

pub use saved::saved;
pub use snap::{NO_SNAPS, snap};

use super::gesture::PlayerSession;
use super::scene::Scene;
use crate::game::terms::Ruleset;
use crate::game::{Command, Player, View, sample};
use crate::overlay::{self, Ink, Layers};
use crate::panels::{
    self, Act, AuthorAct, Block, Board, Control, OnPhone, Panel, PhoneTab, Play, Pointer, SavedAct, Selection, Style,
    buttons, control, lead, text,
};
use crate::session::{Author, Walk};
use crate::units::LengthUnit;
use serde::Serialize;

#[derive(Serialize)]
pub struct Screen {
    scene: Option<Scene>,
    head: Vec<Block>,
    body: Vec<Block>,
    foot: Vec<Block>,
    /// By the controls' numbers.
    #[serde(skip)]
    pub acts: Vec<Act>,
}

/// What a screen depends on, besides its own table.
#[derive(Clone, Copy, Hash)]
pub struct TabState {
    pub tab: PhoneTab,
    pub has_game: bool,
    pub has_map: bool,
    pub no_snaps: bool,
    /// It has no laptop.
    pub is_alone: bool,
}

impl Screen {
    /// `more` follow the tabs, in the bar. A watcher loses the controls that would change the game.
    fn new(state: TabState, more: Vec<Control>, scene: Option<Scene>, panel: Panel, is_watching: bool) -> Self {
        let tab = |(tab, name)| control(name, OnPhone::Go(tab)).chosen(tab == state.tab);
        let tabs = [(PhoneTab::Snap, "Snap"), (PhoneTab::Game, "Game"), (PhoneTab::Saved, "Saved")].map(tab);
        // Beside a snap's own buttons there is no room for the third.
        let has_saved = state.is_alone && (state.tab != PhoneTab::Snap || more.is_empty());
        let head = vec![buttons(tabs.into_iter().take(if has_saved { 3 } else { 2 }).chain(more))];
        let (mut parts, mut acts) = ([head, panel.body, panel.foot], Vec::new());
        let mut number = |control: &mut Control| {
            let is_kept = !is_watching || control.act.is_for_watchers();
            control.id = acts.len();
            acts.extend(is_kept.then(|| control.act.clone()));
            is_kept
        };
        parts.iter_mut().for_each(|blocks| Block::sift(blocks, &mut number));
        let [head, body, foot] = parts;
        Self { scene, head, body, foot, acts }
    }
}

fn try_the_sample() -> Control {
    control("Try the sample game", SavedAct::Sample)
}

fn photo_buttons(to: PhoneTab, [take, choose]: [&str; 2], is_main: bool) -> [Control; 2] {
    let photo = |camera| OnPhone::Photo { to, camera };
    [control(choose, photo(false)), control(take, photo(true)).main(is_main)]
}

pub fn game(
    state: TabState,
    game: Option<&PlayerSession>,
    selection: &Selection,
    seat: Option<Player>,
    club: Option<&Ruleset>,
) -> Screen {
    let Some(game) = game.filter(|game| game.table.picture.is_some() && game.table.unaligned.is_none()) else {
        return Screen::new(state, Vec::new(), None, absence(state, game), false);
    };
    let (view, sides) = (game.view(), game.view().state.forces.as_ref().map(|forces| &forces.sides));
    let name = |seat| seat_name(view, seat);
    let seated = seat.filter(|_| !state.is_alone).map(|seat| control(format!("{} ▾", name(seat)), OnPhone::Sit(None)));
    let undo = view.can_undo.then(|| control("Undo", Command::Undo));
    let redo = view.can_redo.then(|| control("Redo", Command::Redo));
    let mut panel = if seat.is_some() {
        panels::play(&Board { club, ..game.board() }, selection)
    } else {
        let seats = (0..sides.map_or(1, |sides| sides.len())).map(Player::Side).chain([Player::Watcher]);
        let title = text(Style::Heading, view.state.title.as_deref().unwrap_or("The game"));
        let seats = buttons(seats.map(|seat| control(name(seat), OnPhone::Sit(Some(seat)))));
        Panel::new(vec![title, lead("Choose your side, or watch."), seats], [])
    };
    if state.is_alone {
        in_place_of_the_window(&mut panel, game, selection);
    }
    if panel.is_idle && game.table.camera.is_none() {
        let next = game.table.sample_photos_shown.filter(|shown| *shown < sample::PHOTOS.len());
        panel.body.push(buttons(next.map(|next| control("Show the sample's next photo", OnPhone::SamplePhoto(next)))));
        panel.body.push(buttons(photo_buttons(
            PhoneTab::Game,
            ["Snap the next picture", "Choose the next picture"],
            false,
        )));
    }
    let has_story = panel.is_idle && view.state.frames > 1;
    panel.body.push(buttons(has_story.then(write_the_report)));
    let more = [seated, undo, redo].into_iter().flatten().collect();
    Screen::new(state, more, scene(game, selection), panel, game.player == Player::Watcher)
}

fn write_the_report() -> Control {
    control("Write the report", Act::Author(AuthorAct::Open))
}

pub fn author(state: TabState, author: &Author, game: &PlayerSession) -> Screen {
    let mut panel = panels::author(&author.desk(), &game.view().state, Pointer::Finger);
    let name = game.table.file.as_ref().and_then(|it| it.to_str()).unwrap_or("Report");
    panel.body.push(match state.is_alone {
        true => buttons([control("Make its report", OnPhone::Report(name.into()))]),
        false => panels::note("Save the report from Replay, on the laptop."),
    });
    let scene = author
        .picture()
        .zip(author.easel())
        .map(|(picture, easel)| Scene::marked(picture, &easel.0, &author.marks(None)));
    Screen::new(state, Vec::new(), scene.map(|it| it.taking_strokes(author.takes_strokes())), panel, false)
}

fn seat_name(view: &View, seat: Player) -> String {
    match (seat, &view.state.forces) {
        (Player::Side(side), Some(forces)) => forces.sides[side].clone(),
        (Player::Side(_), None) => "Play".into(),
        (Player::Table, _) => "Both sides".into(),
        (Player::Watcher, _) => "Watch".into(),
    }
}

/// Adds what a laptop's phones leave to its window.
fn in_place_of_the_window(panel: &mut Panel, game: &PlayerSession, selection: &Selection) {
    let (view, state) = (game.view(), &game.view().state);
    let chosen = selection.focus.surveyed(view).filter(|_| game.player == Player::Table && view.has_forces());
    panel.body.extend(chosen.and_then(|unit| panels::squad_and_arms(view, unit)));
    if !panel.is_idle {
        return;
    }
    let has_strangers = state.standing().any(|unit| state.side(unit.id).is_none());
    let muster =
        control("Sort the bases into squads", OnPhone::ProposeSquads).main(!view.has_forces() && state.rules.is_some());
    let stop = game.table.is_looking.then(|| control("Cancel this photo", OnPhone::StopLooking));
    panel.body.insert(1, buttons(stop.or(has_strangers.then_some(muster))));
    panel.body.push(buttons((game.player == Player::Table).then(|| control("Name a squad", Play::Lasso))));
    // Each side looks at its own secrets with the phone in its hand.
    let has_secrets = view.has_forces() && state.rules.as_ref().is_some_and(|it| it.ruleset().has_secrets());
    if has_secrets || game.player != Player::Table {
        let seat = |it| control(seat_name(view, it), OnPhone::Sit(Some(it))).chosen(it == game.player);
        let controls = [Player::Table, Player::Side(0), Player::Side(1)].map(seat).into();
        panel.body.push(Block::Choice { label: "Who is looking".into(), controls });
    }
}

pub fn walk(state: TabState, walk: &Walk, unit: LengthUnit) -> Screen {
    let take = control("Take a photo", OnPhone::Photo { to: PhoneTab::Snap, camera: true });
    let panel = panels::walk(walk.walking(), [control("Choose photos", Act::WalkPhotos), take]);
    let scene = walk.made.as_ref().map(|(it, picture)| Scene::marked(picture, &it.table, &overlay::mapped(it, unit)));
    Screen::new(state, Vec::new(), scene, panel, false)
}

/// Why there is no table to show.
fn absence(state: TabState, game: Option<&PlayerSession>) -> Panel {
    let (heading, words) = match game {
        None if state.is_alone => ("No game is open", "Map the table, start from a snap, or open one under Saved."),
        None => ("No game is open", "Open one on the laptop, and it appears here. Or start one from a snap."),
        Some(game) if game.table.unaligned.is_some() => (panels::UNALIGNED[0], panels::UNALIGNED[1]),
        Some(_) => ("The table is being set up", "It appears here when that is done."),
    };
    Panel::new(
        vec![text(Style::Heading, heading), text(Style::Plain, words)],
        (state.is_alone && game.is_none()).then(try_the_sample),
    )
}

fn scene(game: &PlayerSession, selection: &Selection) -> Option<Scene> {
    let (view, focus) = (game.view(), &selection.focus);
    let (picture, calibration) = game.table.picture.as_ref().zip(view.state.calibration.as_ref())?;
    if let Some(unit) = selection.mending.and_then(|unit| view.state.troops.get(unit)) {
        return Some(Scene::holding(picture, calibration, &unit.base));
    }
    if let Some(squads) = &selection.proposed {
        return Some(Scene::marked(picture, calibration, &overlay::proposed(&view.state, squads)));
    }
    let mut marks = [overlay::scenery(&view.state), overlay::units(&view.state)].concat();
    if let Some(units) = &selection.lasso {
        marks.extend(
            units
                .iter()
                .flat_map(|unit| overlay::highlight(&view.state, *unit, Ink::Accent))
                .chain(overlay::squad_tags(&view.state)),
        );
        return Some(Scene::marked(picture, calibration, &marks).taking_strokes(true));
    }
    if let Some(tape) = &selection.tape {
        marks.extend(overlay::ruler(tape, calibration, &view.state, game.unit));
        return Some(Scene::marked(picture, calibration, &marks));
    }
    marks.extend(overlay::in_focus(view, focus, None, game.unit));
    if let Some(unit) = focus.surveyed(view).filter(|_| view.has_forces())
        && let Some(prospects) = view.prospects(unit, focus.awaited.order())
    {
        let all = Layers { hit_chances: true, range_bands: true, move_reach: true };
        marks.extend(overlay::prospects(&view.state, unit, &prospects, all, game.unit));
    }
    Some(Scene::marked(picture, calibration, &marks))
}
