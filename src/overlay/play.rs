//! Marks for a game in play, as one screen has it.

use super::mark::{Ink, Mark, Pen};
use super::words::length;
use super::{action, ground, troops};
use crate::game::{Awaited, Focus, Offer, Prospects, Query, View};
use crate::record::State;
use crate::rules::Resolution;
use crate::units::{LengthUnit, UnitId};

/// Which of a unit's prospects to draw.
#[derive(Clone, Copy)]
pub struct Layers {
    pub hit_chances: bool,
    pub range_bands: bool,
    pub move_reach: bool,
}

/// What the screen is about: an action, a range, a result, a unit, or the whole table with its questions. The units
/// of `named` have their names shown.
pub fn in_focus(view: &View, focus: &Focus, named: Option<&Query>, unit: LengthUnit) -> Vec<Mark> {
    let state = &view.state;
    if let Some(under_way) = &view.action {
        // Named squads are known by their colours.
        let guessed = view.squads.iter().filter(|it| it.is_guessed).flat_map(|_| squads(view));
        guessed.chain(action::proposal(state, &under_way.proposal, unit)).collect()
    } else if let Some(reading) = &view.reading {
        [squads(view), action::measurement(&reading.measurement, &state.terrain, unit)].concat()
    } else if let Some(resolution) = focus.result(view) {
        [action::result(state, resolution), reach_after(view, resolution, unit), troops::stops(state)].concat()
    } else if let Awaited::Really { unit, .. } = focus.awaited {
        [troops::highlight(state, unit, Ink::Accent), troops::name_tag(state, unit, &state.name(unit))].concat()
    } else if let Some(unit) = focus.selected {
        [troops::highlight(state, unit, Ink::Accent), troops::front(view, unit), troops::stops(state)].concat()
    } else {
        [
            troops::moves(state),
            troops::stops(state),
            troops::questions(state, &view.questions, named),
            troops::squad_tags(state),
            offered(view),
        ]
        .concat()
    }
}

/// Who is counted in each of the two squads that are being measured between.
fn squads(view: &View) -> Vec<Mark> {
    let squads = view.squads.iter().flat_map(|it| it.squads.iter().enumerate());
    let ink = |unit, end| Ink::Side(view.state.side(unit).unwrap_or(end));
    squads
        .flat_map(|(end, all)| all.iter().flat_map(move |&unit| troops::highlight(&view.state, unit, ink(unit, end))))
        .collect()
}

/// The look-alikes that the players may add, or drop.
pub fn offered(view: &View) -> Vec<Mark> {
    let Some(Offer { bases, are_units }) = &view.offer else { return Vec::new() };
    let mark =
        |base| if *are_units { Mark::rim(base, Pen::Dashed(3.0), Ink::Accent) } else { troops::unanswered(base) };
    bases.iter().map(mark).collect()
}

/// Every chance at once, the range bands, and how far it may move.
pub fn prospects(state: &State, of: UnitId, prospects: &Prospects, shown: Layers, unit: LengthUnit) -> Vec<Mark> {
    let mut marks = if shown.hit_chances { troops::chances(state, &prospects.chances) } else { Vec::new() };
    for band in prospects.bands.iter().filter(|_| shown.range_bands) {
        marks.extend(ring(state, of, band.to_in, Ink::Accent, &band.label, 25.0));
    }
    if let Some([least, most]) = prospects.allowance_in.filter(|[_, most]| shown.move_reach && *most > 0.0) {
        marks.extend(ring(state, of, most, Ink::Good, &format!("Moves up to {}", length(most, unit)), -25.0));
        if least < most && least > 0.0 {
            marks.extend(ring(state, of, least, Ink::Good, &format!("At least {}", length(least, unit)), -50.0));
        }
    }
    marks
}

/// A move's ring is green and dashed.
fn ring(state: &State, unit: UnitId, inches: f64, ink: Ink, label: &str, turn_deg: f64) -> Vec<Mark> {
    let Some((unit, calibration)) = state.troops.get(unit).zip(state.calibration.as_ref()) else { return Vec::new() };
    let pen = if ink == Ink::Good { Pen::Dashed(2.5) } else { Pen::Solid(2.0) };
    ground::contour(&unit.base, inches, calibration.size_in(), pen, ink, label, turn_deg)
}

/// The ring of each unit whose move has just been rolled. Only the leader's is labelled.
fn reach_after(view: &View, resolution: &Resolution, unit: LengthUnit) -> Vec<Mark> {
    let reach = |(mover, inches)| {
        let label = (Some(mover) == resolution.order.unit).then(|| format!("Moves up to {}", length(inches, unit)));
        ring(&view.state, mover, inches, Ink::Good, &label.unwrap_or_default(), 0.0)
    };
    view.reach_after(resolution).into_iter().flat_map(reach).collect()
}
