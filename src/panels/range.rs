//! A range, with every reason to doubt it and the ways to better it.

use super::Board;
use super::act::{Act, Play};
use super::block::{Block, Style, buttons, control, inked, note, text};
use crate::game::{Command, Reading, Result};
use crate::measure::Sight;
use crate::overlay::Ink;
use crate::table::{BaseSpec, parse_base_list};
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

/// Bases are sold by the millimetre, so a bare number means that.
pub fn typed_sizes(typed: &str) -> Result<Vec<BaseSpec>> {
    let is_bare = typed.trim_end().ends_with(|last: char| last.is_ascii_digit());
    Ok(parse_base_list(&format!("{}{}", typed.trim_end(), if is_bare { "mm" } else { "" }))?)
}

/// With the heights that would settle a doubt.
pub fn measured(board: &Board, reading: &Reading) -> Vec<Block> {
    let (range, size) = (board.dragged_range.unwrap_or(reading.measurement.range), changeable_size(board, reading));
    let mut blocks = vec![figure(range, board.unit, size.map(width))];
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

/// What the range rests on.
pub fn basis(board: &Board, reading: &Reading) -> Vec<Block> {
    let assumed = (!reading.sight_measured).then(|| sentence(reading.sight(board.unit)) + ".");
    let mut blocks = vec![note(Vec::from_iter(reading.scale().into_iter().chain(assumed)).join(" "))];
    for (unit, whose) in ends(board) {
        let stand = |(name, height_in, is_own)| control(name, Command::Stand { unit, height_in }).chosen(is_own);
        let controls = board.view.heights(unit, board.unit).into_iter().map(stand).collect();
        blocks.push(Block::Choice { label: format!("The {whose} stands"), controls });
    }
    let mend = |(unit, whose)| control(format!("Mend the {whose}'s rim"), Play::Mend(Some(unit)));
    blocks.push(buttons(ends(board).map(mend)));
    blocks
}
