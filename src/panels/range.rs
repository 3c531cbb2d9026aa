//! A range, with every reason to doubt it and the ways to better it.

use super::Board;
use super::act::{Act, Play};
use super::block::{Block, Panel, Style, buttons, card, control, inked, lead, note, text};
use crate::game::{Command, Reading, Tape};
use crate::measure::Sight;
use crate::overlay::Ink;
use crate::table::BaseSpec;
use crate::units::{LengthUnit, Measured, UnitId, sentence};

fn ends(board: &Board) -> impl Iterator<Item = (UnitId, &'static str)> {
    board.view.aimed().into_iter().flatten().zip(["shooter", "target"])
}

/// `also` stands under its error.
pub fn figure(range: Measured, unit: LengthUnit, also: Option<String>) -> Block {
    let (figure, error) = range.parts(unit);
    Block::Figure { figure, beside: Vec::from_iter([error].into_iter().chain(also)).join("\n"), ink: Some(Ink::Accent) }
}

/// To measure again is to begin again, which is for a photo that nothing has been built on yet.
fn changeable_size(board: &Board, reading: &Reading) -> Option<BaseSpec> {
    board.base_size.filter(|_| !board.view.has_forces() && !reading.sight_measured)
}

pub fn width(size: BaseSpec) -> String {
    format!("Bases {} wide", size.in_mm())
}

/// Every range rests on it, so it stands beside each, and one press changes it.
pub fn sizes(size: BaseSpec) -> Block {
    let choice = |it: BaseSpec| control(it.in_mm().replace(" mm", ""), Act::BaseSize(Some(it))).chosen(it == size);
    buttons(size.and_its_like().into_iter().map(choice).chain([control("Other", Act::BaseSize(None))]))
}

/// With the heights that would settle a doubt.
pub fn measured(board: &Board, reading: &Reading) -> Vec<Block> {
    let (range, size) = (board.dragged_range.unwrap_or(reading.measurement.range), changeable_size(board, reading));
    let mut blocks = vec![figure(range, board.unit, size.map(width))];
    blocks.extend(super::weapons::verdicts(board, range).filter(|_| board.view.state.rules.is_none()));
    blocks.extend(reading.doubts().map(|doubt| inked(Style::Note, sentence(doubt) + ".", Ink::Bad)));
    for (unit, whose) in ends(board) {
        let stand = |(name, height_in)| control(name, Command::Stand { unit, height_in });
        let footings = board.view.footings(unit, board.unit);
        blocks.extend((!footings.is_empty()).then(|| text(Style::Strong, format!("The {whose} is"))));
        blocks.push(buttons(footings.into_iter().map(stand)));
    }
    blocks.extend(size.map(sizes));
    let ink = match reading.measurement.sighting.sight {
        _ if reading.is_out_of_sight => Ink::Bad,
        Sight::Clear => Ink::Good,
        Sight::Partial => Ink::Accent,
        Sight::Blocked => Ink::Bad,
    };
    blocks.extend(reading.sight_measured.then(|| inked(Style::Plain, sentence(reading.sight(board.unit)), ink)));
    blocks
}

/// Each man is measured to his own nearest target.
pub fn squads(board: &Board) -> Option<Block> {
    let (view, squads) = (board.view, board.view.squads.as_ref()?);
    let ([shooter, target], range) = squads.nearest;
    let [men, targets] = [0, 1].map(|end| squads.squads[end].len());
    let mut lines = vec![format!("The nearest pair: {}", range.show(board.unit))];
    match &view.state.rules {
        Some(_) if squads.men.iter().all(|man| man.reach_in.is_none()) => {}
        Some(_) => lines.push(squads.in_range(|man| man.reach_in)),
        None => lines.extend(
            view.armoury
                .weapons
                .iter()
                .map(|it| format!("{}: {}", it.name, squads.in_range(|_| Some(it.range.inches())))),
        ),
    }
    if !view.state.terrain.pieces().is_empty() {
        let (seeing, covered) = (squads.count(|man| man.sees), squads.count(|man| man.target_has_cover));
        lines.push(format!("{seeing} of {men} have a target in sight; for {covered} it is in cover"));
    }
    let is_another = view.action.is_none() && view.aimed() != Some([shooter, target]);
    Some(card([
        text(Style::Strong, format!("Squad to squad: {men} against {targets}")),
        text(Style::Plain, lines.join("\n")),
        note(if squads.is_guessed { "The squads are taken to be the bases that stand together." } else { "" }),
        buttons(is_another.then(|| control("Measure the nearest pair", Command::Aim { shooter, target }))),
    ]))
}

/// What the range rests on.
pub fn basis(board: &Board, reading: &Reading) -> Vec<Block> {
    let assumed = (!reading.sight_measured).then(|| sentence(reading.sight(board.unit)) + ".");
    let along = |inches| {
        format!("Along the slope it is {}.", Measured { inches, ..reading.measurement.range }.parts(board.unit).0)
    };
    let mut blocks = Vec::from_iter(super::profile::profile(&reading.measurement, &board.view.state.terrain));
    blocks.push(note(
        Vec::from_iter(reading.slant_in.map(along).into_iter().chain(reading.scale()).chain(assumed)).join(" "),
    ));
    for (unit, whose) in ends(board) {
        let stand = |(name, height_in, is_own)| control(name, Command::Stand { unit, height_in }).chosen(is_own);
        let controls = board.view.heights(unit, board.unit).into_iter().map(stand).collect();
        blocks.push(Block::Choice { label: format!("The {whose} stands"), controls });
    }
    let mend = |(unit, whose)| control(format!("Mend the {whose}'s rim"), Play::Mend(Some(unit)));
    blocks.push(buttons(ends(board).map(mend)));
    blocks
}

pub fn ruler(board: &Board, tape: &Tape) -> Panel {
    let state = &board.view.state;
    let length = state.calibration.as_ref().and_then(|calibration| tape.length(calibration, state));
    let length = length.map_or_else(|| lead(board.point("two places")), |it| figure(it, board.unit, None));
    let put_away = control("Put the ruler away", Play::Ruler(false)).main(true).key("Escape");
    Panel::new(vec![text(Style::Heading, "Ruler"), length], [put_away])
}
