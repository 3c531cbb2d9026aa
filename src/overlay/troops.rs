//! Marks for the units: where they stand, how they fare, and how they moved.

use super::ground::piece;
use super::mark::{Anchor, Form, Ink, Mark, Pen, Spot};
use super::words::whole_percent;
use crate::game::View;
use crate::record::{Question, State};
use crate::rules::{Key, Value};
use crate::table::{Base, Presence, Rim, Shape, Unit};
use crate::units::UnitId;

/// Every unit in its side's colour, crossed out if it is lost.
pub fn units(state: &State) -> Vec<Mark> {
    let marks = |unit: &Unit| {
        let sign = if state.battle.is_lost(unit.id) { Some(casualty(&unit.base)) } else { badge(state, unit) };
        [unit_rim(unit, Ink::side(state.side(unit.id)))].into_iter().chain(sign)
    };
    state.standing().flat_map(marks).collect()
}

/// Dashed if the camera cannot see it or found no rim.
pub fn unit_rim(unit: &Unit, ink: Ink) -> Mark {
    let sure = unit.presence == Presence::Seen && unit.base.rim != Rim::NotFitted;
    Mark::rim(&unit.base, if sure { Pen::Solid(2.5) } else { Pen::Dashed(2.5) }, ink)
}

pub fn casualty(base: &Base) -> Mark {
    Mark::new(Form::Cross(Spot::rim(base)), Ink::Bad)
}

/// Where a unit was last seen, of which nobody has said whether it is lost.
pub fn unanswered(base: &Base) -> Mark {
    Mark::new(Form::Badge(Spot::rim(base), '?'), Ink::Accent)
}

/// A sign for a unit that is in trouble, or has had its turn.
fn badge(state: &State, unit: &Unit) -> Option<Mark> {
    let has =
        |is: fn(Key) -> bool| state.battle.markers(unit.id).any(|(key, value)| is(key) && value == Value::Flag(true));
    let is_done = |key| matches!(key, Key::Acted | Key::Fired);
    let (sign, ink) =
        if has(Key::is_trouble) { ('!', Ink::Accent) } else { has(is_done).then_some(('✓', Ink::Plain))? };
    Some(Mark::new(Form::Badge(Spot::rim(&unit.base), sign), ink))
}

/// An arrow for each move in the latest picture.
pub fn moves(state: &State) -> Vec<Mark> {
    let arrow = |unit: &Unit| {
        let (from, base) = (Spot::on_ground(unit.came_from?, &state.terrain), unit.base);
        let to = Spot::new(base.footprint.at, base.ground_in);
        Some(move_arrow(from, to, base.footprint.inner_radius(), Ink::side(state.side(unit.id))))
    };
    state.troops.on_table().filter(|unit| unit.moved_in > 0.0).filter_map(arrow).collect()
}

/// From centre to centre, but its head stops at the rim, to leave the miniature in view.
pub fn move_arrow(from: Spot, to: Spot, radius_in: f64, ink: Ink) -> Mark {
    let short_by = (radius_in / from.at.distance_to(to.at)).min(0.5);
    Mark::arrow(from, to.towards(from, short_by), Pen::Solid(3.0), ink)
}

pub fn highlight(state: &State, unit: UnitId, ink: Ink) -> Vec<Mark> {
    state.troops.get(unit).map(|unit| Mark::rim(&unit.base, Pen::Solid(4.5), ink)).into_iter().collect()
}

pub fn name_tag(state: &State, unit: UnitId, text: &str) -> Vec<Mark> {
    let tag = |it: &Unit| Mark::label(Anchor::Below(Spot::rim(&it.base)), text, 17.0, Ink::side(state.side(unit)));
    state.troops.get(unit).map(tag).into_iter().collect()
}

/// Points out the units that the players are being asked about.
pub fn question(state: &State, question: &Question) -> Vec<Mark> {
    let marks = |id| [highlight(state, id, Ink::Accent), name_tag(state, id, &format!("{}?", state.name(id)))].concat();
    state.troops.all().map(|unit| unit.id).filter(|id| question.concerns(*id)).flat_map(marks).collect()
}

/// Where the scenery and the survivors stood, for setting a saved game out again.
pub fn put_back(state: &State) -> Vec<Mark> {
    let terrain = &state.terrain;
    let pieces = terrain.pieces().iter().flat_map(|it| piece(it, terrain.foot_of(it), Pen::Dashed(2.0), Ink::Plain));
    let survivors = state.standing().filter(|unit| !state.battle.is_lost(unit.id));
    let rims = survivors.map(|unit| Mark::rim(&unit.base, Pen::Dashed(3.0), Ink::side(state.side(unit.id))));
    pieces.chain(rims).collect()
}

/// Which way a hull or a stand faces.
pub fn front(view: &View, unit: UnitId) -> Vec<Mark> {
    let facing =
        view.state.troops.get(unit).filter(|it| it.base.footprint.shape != Shape::Round || it.front_deg.is_some());
    let Some((base, front_deg)) = facing.map(|it| it.base).zip(view.front_deg(unit)) else { return Vec::new() };
    let (sin, cos) = front_deg.to_radians().sin_cos();
    let ahead = |beyond_in: f64| {
        let reach = base.footprint.reach_along([cos, sin]) + beyond_in;
        Spot::new(base.footprint.at.offset(cos * reach, sin * reach), base.ground_in)
    };
    vec![Mark::arrow(ahead(0.0), ahead(0.8), Pen::Solid(3.0), Ink::Accent)]
}

/// The chance of hitting each target. One that may not be shot at is dimmed.
pub fn chances(state: &State, chances: &[(UnitId, Option<f64>)]) -> Vec<Mark> {
    let mark = |&(target, chance): &(UnitId, Option<f64>)| {
        let base = state.troops.get(target)?.base;
        let Some(chance) = chance else {
            return Some(Mark::area(&base.footprint, base.ground_in, Ink::Shade).faded(0.55));
        };
        let ink = match chance {
            0.5.. => Ink::Good,
            0.0 => Ink::Quiet,
            _ => Ink::Plain,
        };
        Some(Mark::label(Anchor::Above(Spot::rim(&base)), whole_percent(chance), 18.0, ink))
    };
    let bases = state.standing().map(|unit| Mark::keep_clear(Spot::rim(&unit.base)));
    bases.chain(chances.iter().filter_map(mark)).collect()
}

/// A base that the detector found, in a warning colour if it has no rim.
pub fn found_base(base: &Base, label: String) -> Vec<Mark> {
    found(Spot::rim(base), label, if base.rim == Rim::NotFitted { Ink::Bad } else { Ink::Rim })
}

pub(super) fn found(rim: Vec<Spot>, label: String, ink: Ink) -> Vec<Mark> {
    let closed = rim.iter().chain(rim.first()).copied().collect();
    vec![Mark::line(closed, Pen::Solid(1.8), ink), Mark::label(Anchor::Below(rim), label, 12.0, ink)]
}
