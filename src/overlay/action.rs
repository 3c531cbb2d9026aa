//! Marks for a measurement, an action under way, and its result.

use super::ground::piece;
use super::mark::{Anchor, Ink, Mark, Pen, Spot};
use super::troops::highlight;
use super::words::{length, whole_percent};
use crate::measure::{Measurement, Sight};
use crate::record::State;
use crate::rules::{Order, Proposal, Resolution, Template};
use crate::table::{Base, Footprint, Rim, Terrain, polygon};
use crate::units::{LengthUnit, UnitId, sentence};

/// Both rims, the tape between them with its length, and whatever is in the way.
pub fn measurement(shot: &Measurement, terrain: &Terrain, unit: LengthUnit) -> Vec<Mark> {
    with_rims_in(Ink::Accent, shot, terrain, unit)
}

pub(super) fn with_rims_in(ink: Ink, shot: &Measurement, terrain: &Terrain, unit: LengthUnit) -> Vec<Mark> {
    let [from, to] = tape_ends(&shot.shooter, &shot.target);
    let mut marks = vec![Mark::label(Anchor::Near(from.towards(to, 0.5)), shot.range.show(unit), 26.0, Ink::Plain)];
    marks.extend([&shot.shooter, &shot.target].map(|base| Mark::keep_clear(Spot::miniature(base))));
    [marks, tape(shot, ink), obstacles(shot, terrain, unit)].concat()
}

fn tape_ends(from: &Base, to: &Base) -> [Spot; 2] {
    let (near, far) = from.footprint.nearest_points(&to.footprint);
    [Spot::new(near, from.ground_in), Spot::new(far, to.ground_in)]
}

/// The tape, dashed if sight is blocked, and both rims, dashed if only guessed.
pub(super) fn tape(shot: &Measurement, rims: Ink) -> Vec<Mark> {
    let pen = |doubtful: bool| if doubtful { Pen::Dashed(4.0) } else { Pen::Solid(4.0) };
    let blocked = shot.sighting.sight == Sight::Blocked;
    let ink = if blocked { Ink::Bad } else { Ink::Accent };
    let rim = |base: &Base| Mark::rim(base, pen(base.rim == Rim::NotFitted), rims);
    let tape = Mark::line(tape_ends(&shot.shooter, &shot.target).into(), pen(blocked), ink);
    vec![tape, rim(&shot.shooter), rim(&shot.target)]
}

/// Each piece that hides the target or gives it cover. The one that matters most is named.
fn obstacles(shot: &Measurement, terrain: &Terrain, unit: LengthUnit) -> Vec<Mark> {
    let sighting = &shot.sighting;
    let ink = if sighting.sight == Sight::Blocked { Ink::Bad } else { Ink::Plain };
    let hiding = sighting.hidden_by.iter().map(|obstacle| obstacle.piece);
    let pieces: Vec<_> = hiding.chain(sighting.cover_from).filter_map(|id| terrain.get(id)).collect();
    let mut marks: Vec<_> = pieces.iter().flat_map(|it| piece(it, terrain.foot_of(it), Pen::Solid(2.5), ink)).collect();
    let Some(first) = pieces.first() else { return marks };
    let mut text = format!("{}, {} high", sentence(first.label()), length(first.height_in, unit));
    let nearest = polygon::nearest_on_outline(&first.outline, shot.target.footprint.at);
    let mut at = Spot::new(nearest, terrain.foot_of(first));
    if let Some(cut) = sighting.hidden_by.first() {
        at.at = cut.at;
        text += &format!(", hides {}", whole_percent(cut.share_hidden));
        marks.push(Mark::dot(at, Ink::Plain));
    }
    marks.push(Mark::label(Anchor::Near(at), text, 18.0, ink));
    marks
}

pub fn templates(templates: &[Template], terrain: &Terrain, ink: Ink) -> Vec<Mark> {
    let marks = |Template { label, area }: &Template| {
        let centre = Spot::on_ground(area.at, terrain);
        let label = Mark::label(Anchor::Near(centre), sentence(label), 17.0, ink);
        blast(area, terrain, ink).into_iter().chain([Mark::keep_clear(Spot::around(area, centre.height_in)), label])
    };
    templates.iter().flat_map(marks).collect()
}

pub(super) fn blast(area: &Footprint, terrain: &Terrain, ink: Ink) -> [Mark; 2] {
    let ground_in = terrain.ground_at(area.at);
    [Mark::area(area, ground_in, ink).faded(0.22), Mark::rim(&Base::declared(*area, ground_in), Pen::Solid(3.0), ink)]
}

/// An action under way: who acts, whom it may catch, and its range.
pub fn proposal(state: &State, proposal: &Proposal, unit: LengthUnit) -> Vec<Mark> {
    let mut marks =
        [templates(&proposal.templates, &state.terrain, Ink::Accent), route(state, &proposal.order)].concat();
    marks.extend(proposal.joining.iter().chain(&proposal.order.unit).flat_map(|&id| highlight(state, id, Ink::Accent)));
    marks.extend(proposal.caught.iter().flat_map(|&id| highlight(state, id, Ink::Bad)));
    marks.extend(proposal.measurement.iter().flat_map(|shot| measurement(shot, &state.terrain, unit)));
    marks
}

/// The action just settled, with the unit that acted picked out.
pub fn result(state: &State, resolution: &Resolution) -> Vec<Mark> {
    let actor = resolution.order.unit.into_iter().flat_map(|id| highlight(state, id, Ink::Accent));
    settled(state, resolution).into_iter().chain(actor).collect()
}

/// Where shells fell, the path taken, and a dashed arrow to what was aimed at.
pub fn settled(state: &State, resolution: &Resolution) -> Vec<Mark> {
    let (order, terrain) = (&resolution.order, &state.terrain);
    let base = |unit: Option<UnitId>| Some(state.troops.get(unit?)?.base);
    let aim = order.aim.map(|at| Base::declared(Footprint::round(at, 1e-6), terrain.ground_at(at)));
    let ends = base(order.unit).zip(base(order.target).or(aim)).map(|(from, to)| tape_ends(&from, &to));
    let arrow = ends.map(|[from, to]| Mark::arrow(from, to, Pen::Dashed(3.5), Ink::Accent));
    let marks = [templates(&resolution.templates, terrain, Ink::Bad), route(state, order)].concat();
    marks.into_iter().chain(arrow).map(|mark| mark.titled(resolution.title.clone())).collect()
}

/// A move's path, and the base at the end of it.
fn route(state: &State, order: &Order) -> Vec<Mark> {
    let unit = order.unit.and_then(|unit| state.troops.get(unit));
    let Some((start, &at)) = unit.map(|unit| unit.base.footprint).zip(order.path.last()) else { return Vec::new() };
    let path = (order.path.len() == 1).then_some(&start.at).into_iter().chain(&order.path);
    let end = Base::declared(Footprint { at, ..start }, state.terrain.ground_at(at));
    vec![
        Mark::line(path.map(|&at| Spot::on_ground(at, &state.terrain)).collect(), Pen::Solid(3.0), Ink::Good),
        Mark::rim(&end, Pen::Dashed(3.0), Ink::Good),
    ]
}
