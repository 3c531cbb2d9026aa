//! From no photo, by way of its scale, to a table like any other.

use super::{Around, photo_buttons, play, tabs};
use crate::game::terms::{BaseSpec, HouseRules, Paper, Rectangle, Rulers, Ruleset, USUAL_BASES, Word};
use crate::game::{Command, Familiar};
use crate::overlay::Ink;
use crate::serve::act::{Act, InPage, Tab};
use crate::serve::place::{Board, Place};
use crate::serve::scene::Scene;
use crate::serve::screen::{Block, Control, Screen, Style, buttons, control, field, inked, lead, text};
use crate::serve::snap::Snap;
use crate::units::sentence;

pub const NO_SNAPS: &str = "this game allows no pre-measuring, so a snap is not measured; declare the shot under Game";

pub fn snap(around: Around, board: Option<&Board>, place: &Place, snap: &Snap) -> Screen {
    let again = control("New photo", Act::Page(InPage::Photo { to: Tab::Snap, camera: true }));
    let undo = board.filter(|board| board.view().can_undo).map(|_| control("Undo", Command::Undo));
    let mut screen = tabs(around, board.map(|_| again).into_iter().chain(undo).collect());
    match (board, &snap.photo) {
        _ if around.no_snaps => screen.body.push(text(Style::Plain, sentence(NO_SNAPS) + ".")),
        (Some(board), _) => {
            let is_idle = play(&mut screen, board, place);
            if let Some(size) = snap.size().filter(|_| place.mending.is_none()) {
                show_size(&mut screen.body, size, is_idle, board);
            }
            screen.body.extend(place.mending.is_none().then(|| rules(board)));
            if is_idle {
                let scale =
                    board.view().state.calibration.as_ref().map(|it| format!("Scale from {}.", it.scale_source()));
                screen.body.push(text(Style::Note, scale.unwrap_or_default()));
                let start = (!around.has_game).then(|| control("Start a game from this photo", Act::StartGame));
                screen.body.push(buttons([control("Change the scale", Act::Scale(None))].into_iter().chain(start)));
                screen.foot.push(photo_buttons(Tab::Snap, ["Take a photo", "Choose a photo"], false));
            }
        }
        (None, Some(photo)) => {
            screen.scene = Some(Scene::bare(photo));
            screen.body = if snap.underway().is_some() { vec![lead("Finding the bases…")] } else { scale(snap) };
            screen.foot.push(photo_buttons(Tab::Snap, ["Take another", "Choose another"], false));
        }
        (None, None) => {
            screen.body = vec![
                text(Style::Heading, "Snap and measure"),
                lead("Take a photo with both figures in it, then tap each."),
                text(
                    Style::Plain,
                    "Hold the phone well above the table. The more bases the photo shows, the sharper the range.",
                ),
                text(Style::Plain, "A sheet of A4 or Letter lying flat in the photo makes it sharper still."),
            ];
            screen.body.splice(..0, snap.let_go.map(|why| inked(Style::Strong, why, Ink::Bad)));
            screen.foot.push(photo_buttons(Tab::Snap, ["Take a photo", "Choose a photo"], true));
        }
    }
    screen.finished(false)
}

fn of_size(name: impl ToString, size: BaseSpec) -> Control {
    control(name, Act::Scale(Some(Box::new(Rulers { bases: vec![size], ..Rulers::default() }))))
}

/// Every range rests on it, so it stands beside each, and one press changes it.
fn show_size(body: &mut Vec<Block>, size: BaseSpec, is_idle: bool, board: &Board) {
    let choice = |other: BaseSpec| {
        let name = other.in_mm().replace(" mm", "");
        if other == size { control(name, Act::KeepScale).chosen(true) } else { of_size(name, other) }
    };
    let choices = buttons(size.and_its_like().into_iter().map(choice).chain([control("Other", Act::Scale(None))]));
    let (view, words) = (board.view(), format!("Bases {} wide", size.in_mm()));
    let is_range = |block: &Block| matches!(block, Block::Figure { .. });
    if let Some(place) = body.iter().position(is_range).filter(|_| view.reading.is_some()) {
        if let Block::Figure { beside, .. } = &mut body[place] {
            *beside += &format!("\n{words}");
        }
        // A question of height comes first, as a small screen has room for only one.
        let is_asking = view.aimed().into_iter().flatten().any(|unit| !view.footings(unit, board.unit).is_empty());
        body.insert(if is_asking { body.len() } else { place + 1 }, choices);
    } else if is_idle {
        body.splice(1..1, [text(Style::Strong, words), choices]);
    }
}

fn scale(snap: &Snap) -> Vec<Block> {
    let doubted = snap.size().filter(|_| snap.is_in_doubt());
    let usual = USUAL_BASES.iter().filter_map(|(name, size)| Some((name, size.parse().ok()?)));
    let kept = doubted.map(|size| control(format!("Still {}", size.in_mm()), Act::KeepScale));
    let of_bases = usual.filter(|(_, size)| doubted != Some(*size)).map(|(name, size)| of_size(name, size));
    let of_paper = [("A4 sheet", Paper::A4), ("Letter sheet", Paper::Letter)].map(|(name, paper)| {
        (name, Rulers { rectangle: Some(Rectangle { size_in: paper.size_in(), corners: None }), ..Rulers::default() })
    });
    let choose = |(name, rulers): (&str, Rulers)| control(name, Act::Scale(Some(Box::new(rulers))));
    // A finger cannot place a corner as finely as the interval would claim, so a phone does not offer to.
    let told = |failure: &String| sentence(failure.trim_end_matches(", or mark its corners")) + ".";
    let failure = snap.failure.iter().map(|failure| inked(Style::Plain, told(failure), Ink::Bad));
    let choices = [
        lead(&doubted.map_or("How wide are most of the bases?".into(), |_| format!("{} How wide?", Familiar::DOUBT))),
        text(Style::Note, Familiar::WIDTH),
        buttons(kept.into_iter().chain(of_bases)),
        field("Another size", "30mm", control("Use it", Act::TypedScale)),
        text(Style::Plain, "Or, if a sheet lies flat with all its corners in the photo:"),
        buttons(of_paper.map(choose)),
    ];
    failure.chain(choices).collect()
}

fn rules(board: &Board) -> Block {
    let playing = board.view().state.rules.as_ref().map(HouseRules::ruleset);
    let club = playing.filter(|ruleset| ruleset.source().is_some());
    let all = [None].into_iter().chain(Ruleset::ALL.iter().copied().chain(club).map(Some));
    let choice = |ruleset: Option<Ruleset>| {
        control(ruleset.map_or("Measure only", Ruleset::title), Act::SnapRules(ruleset)).chosen(ruleset == playing)
    };
    Block::Choice { label: "Rules".into(), controls: all.map(choice).collect() }
}
