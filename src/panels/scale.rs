//! Asking what gives a lone photo its scale.

use super::Pointer;
use super::act::{Act, ScaleFrom};
use super::block::{Block, Style, buttons, control, field, inked, lead, note};
use crate::game::Result;
use crate::overlay::Ink;
use crate::table::{BaseSpec, USUAL_BASES, parse_base_list};
use crate::units::sentence;
use crate::vision::calib::Paper;

pub const PLAYING_CARD: &str = "63x88mm";
/// A finger cannot place a mark as finely as the interval would claim, so a phone has only the first three.
const RULERS: [(ScaleFrom, &str); 6] = [
    (ScaleFrom::Bases, "The bases"),
    (ScaleFrom::Sheet(Paper::A4), "A4 sheet"),
    (ScaleFrom::Sheet(Paper::Letter), "Letter sheet"),
    (ScaleFrom::Card, "A card"),
    (ScaleFrom::Tape, "A tape"),
    (ScaleFrom::Corners, "Corners"),
];

pub struct Scaling<'a> {
    pub pointer: Pointer,
    pub from: ScaleFrom,
    /// What to do next.
    pub lead: &'a str,
    pub failure: Option<&'a str>,
    pub base_size: Option<BaseSpec>,
    /// The size is the last photo's, and these bases look like others.
    pub is_doubted: bool,
    /// As it was given: a card's size, or the length between a tape's marks.
    pub typed: &'a str,
}

pub fn scale(Scaling { pointer, from, lead: next, failure, base_size, is_doubted, typed }: Scaling) -> Vec<Block> {
    let mut blocks = Vec::from_iter(failure.map(|failure| inked(Style::Plain, sentence(failure) + ".", Ink::Bad)));
    blocks.push(lead(if is_doubted { "These bases do not look like the last ones. How wide?" } else { next }));
    let length = |label, example| {
        field(label, if typed.is_empty() { example } else { typed }, control("Use it", Act::TypedRuler))
    };
    match from {
        ScaleFrom::Bases => blocks.extend(base_sizes(base_size, is_doubted)),
        ScaleFrom::Card => blocks.push(length("Its size", PLAYING_CARD)),
        ScaleFrom::Tape => blocks.push(length("Between the marks", "like 12 in")),
        ScaleFrom::Sheet(_) | ScaleFrom::Corners => {}
    }
    let others = RULERS.into_iter().take(if pointer == Pointer::Finger { 3 } else { 6 }).filter(|it| it.0 != from);
    blocks.push(note("A sheet does better than the bases. It must lie flat, with all its corners in the photo."));
    blocks.push(buttons(others.map(|(other, name)| control(name, Act::ScaleFrom(other)))));
    blocks
}

pub fn base_sizes(chosen: Option<BaseSpec>, is_doubted: bool) -> [Block; 3] {
    let of_size =
        |name: &str, size| control(name, Act::BaseSize(Some(size))).chosen(chosen == Some(size) && !is_doubted);
    let doubted = chosen.filter(|_| is_doubted);
    let kept = doubted.map(|size| of_size(&format!("Still {}", size.in_mm()), size).main(true));
    let usual = USUAL_BASES.iter().filter_map(|(name, size)| Some((name, size.parse().ok()?)));
    let usual = usual.filter(|(_, size)| doubted != Some(*size)).map(|(name, size)| of_size(name, size));
    [
        note("The base's width, not the figure's scale."),
        buttons(kept.into_iter().chain(usual)),
        field("Another size", chosen.map_or("30".into(), |it| it.to_string()), control("Use it", Act::TypedBaseSize)),
    ]
}

/// Bases are sold by the millimetre, so a bare number means that.
pub fn typed_sizes(typed: &str) -> Result<Vec<BaseSpec>> {
    let is_bare = typed.trim_end().ends_with(|last: char| last.is_ascii_digit());
    Ok(parse_base_list(&format!("{}{}", typed.trim_end(), if is_bare { "mm" } else { "" }))?)
}

/// By a press among the [`base_sizes`].
pub fn size_given(act: &Act, typed: &str) -> Result<Option<BaseSpec>> {
    Ok(if let Act::BaseSize(size) = act { *size } else { typed_sizes(typed)?.first().copied() })
}
