//! The screens of a phone's two tabs.

mod mend;
mod shot;
mod snap;
mod turn;

pub use snap::{NO_SNAPS, snap};

use super::act::{Act, InPage, Tab};
use super::place::{Board, Place};
use super::scene::Scene;
use super::screen::{Block, Control, Screen, Style, buttons, control, inked, lead, text};
use crate::game::{Command, Player, sample};
use crate::overlay::{self, Ink, Layers};

/// What a screen depends on, besides its own table.
#[derive(Clone, Copy, Hash)]
pub struct Around {
    pub tab: Tab,
    pub has_game: bool,
    pub no_snaps: bool,
}

fn tabs(around: Around, more: Vec<Control>) -> Screen {
    let tab = |(tab, name)| control(name, Act::Go(tab)).chosen(tab == around.tab);
    let tabs = [(Tab::Snap, "Snap"), (Tab::Game, "Game")].map(tab);
    Screen::with_head(buttons(tabs.into_iter().chain(more)))
}

fn photo_buttons(to: Tab, [take, choose]: [&str; 2], is_main: bool) -> Block {
    let photo = |camera| Act::Page(InPage::Photo { to, camera });
    buttons([control(choose, photo(false)), control(take, photo(true)).main(is_main)])
}

pub fn game(around: Around, board: Option<&Board>, place: &Place, seat: Option<Player>) -> Screen {
    let Some(board) = board.filter(|board| board.table.picture.is_some() && board.table.unaligned.is_none()) else {
        let mut screen = tabs(around, Vec::new());
        screen.body = absence(board);
        return screen.finished(true);
    };
    let (view, sides) = (board.view(), board.view().state.forces.as_ref().map(|forces| &forces.sides));
    let name = |seat: Player| match (seat, sides) {
        (Player::Side(side), Some(sides)) => sides[side].clone(),
        (Player::Side(_), None) => "Play".into(),
        _ => "Watch".into(),
    };
    let seated = seat.map(|seat| control(format!("{} ▾", name(seat)), Act::Sit(None)));
    let undo = view.can_undo.then(|| control("Undo", Command::Undo));
    let redo = view.can_redo.then(|| control("Redo", Command::Redo));
    let mut screen = tabs(around, [seated, undo, redo].into_iter().flatten().collect());
    if seat.is_none() {
        let seats = (0..sides.map_or(1, |sides| sides.len())).map(Player::Side).chain([Player::Watcher]);
        screen.scene = scene(board, &Place::default());
        screen.body.push(text(Style::Heading, view.state.title.as_deref().unwrap_or("The game")));
        screen.body.push(lead("Choose your side, or watch."));
        screen.body.push(buttons(seats.map(|seat| control(name(seat), Act::Sit(Some(seat))))));
    } else if play(&mut screen, board, place) && board.table.camera.is_none() {
        let next = board.table.sample_photos_shown.filter(|shown| *shown < sample::PHOTOS.len());
        screen.body.push(buttons(next.map(|next| control("Show the sample's next photo", Act::SamplePhoto(next)))));
        screen.body.push(photo_buttons(Tab::Game, ["Snap the next picture", "Choose the next picture"], false));
    }
    screen.finished(board.player == Player::Watcher)
}

/// Why there is no table to show.
fn absence(board: Option<&Board>) -> Vec<Block> {
    let (heading, words) = match board {
        None => ("No game is open", "Open one on the laptop, and it appears here. Or start one from a snap."),
        Some(board) if board.table.unaligned.is_some() => {
            ("The camera has lost the table", "Nothing is measured until the two line up again. The game is safe.")
        }
        Some(_) => ("The table is being set up", "It appears here when that is done."),
    };
    vec![inked(Style::Heading, heading, Ink::Plain), text(Style::Plain, words)]
}

/// Fills in the table and its panel. True if nothing is under way or chosen.
fn play(screen: &mut Screen, board: &Board, place: &Place) -> bool {
    let view = board.view();
    screen.scene = scene(board, place);
    if let Some(unit) = place.mending {
        mend::panel(screen, board, unit);
    } else if let Some(secret) = place.focus.secret(view) {
        turn::secret(screen, secret);
    } else if let Some(action) = &view.action {
        shot::action(screen, board, place, action);
    } else if let Some(reading) = &view.reading {
        shot::reading(screen, board, reading);
    } else if let Some(resolution) = place.focus.result(view) {
        shot::result(screen, board, resolution);
    } else if let Some((unit, among)) = place.is_naming() {
        turn::really(screen, view, unit, among);
    } else if let Some(unit) = place.focus.selected {
        turn::unit(screen, view, place, unit);
    } else {
        turn::idle(screen, board, place);
        return true;
    }
    false
}

fn scene(board: &Board, place: &Place) -> Option<Scene> {
    let (view, focus) = (board.view(), &place.focus);
    let (picture, calibration) = board.table.picture.as_ref().zip(view.state.calibration.as_ref())?;
    let mut marks = [overlay::scenery(&view.state), overlay::units(&view.state)].concat();
    marks.extend(overlay::in_focus(view, focus, None, board.unit));
    if let Some(unit) = focus.surveyed(view).filter(|_| view.has_forces())
        && let Some(prospects) = view.prospects(unit, focus.awaited.order())
    {
        let all = Layers { hit_chances: true, range_bands: true, move_reach: true };
        marks.extend(overlay::prospects(&view.state, unit, &prospects, all, board.unit));
    }
    Some(Scene::marked(picture, calibration, &marks))
}
