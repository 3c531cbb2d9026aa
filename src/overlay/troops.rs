//! Marks for the units: where they stand, how they fare, and how they moved.

use super::ground::piece;
use super::mark::{Anchor, Form, Ink, Mark, Pen, Spot};
use super::words::whole_percent;
use crate::game::{Query, Squad, View, squads};
use crate::record::State;
use crate::rules::{Arm, Forecast, Key, Value};
use crate::table::{Base, Footprint, Presence, Rim, Shape, Unit, polygon};
use crate::units::{TablePoint, UnitId};

/// Targets this close, with the same chance, share a label.
const SHARED_LABEL_IN: f64 = 2.2;

/// Every unit in its side's colour, crossed out if it is lost. Labels keep off them all.
pub fn units(state: &State) -> Vec<Mark> {
    let marks = |unit: &Unit| {
        let (ink, clear) = (Ink::side(state.side(unit.id)), Mark::keep_clear(Spot::rim(&unit.base)));
        let sign = if state.battle.is_lost(unit.id) { Some(casualty(&unit.base)) } else { badge(state, unit) };
        emblem(state, unit, ink).into_iter().chain([unit_rim(unit, ink), clear]).chain(sign)
    };
    state.standing().flat_map(marks).collect()
}

/// A vehicle is tinted, a tank has a turret too, and a gun has a second ring. One that was moved by hand is filled in
/// as a counter, since its miniature is not there in the picture.
fn emblem(state: &State, unit: &Unit, ink: Ink) -> Vec<Mark> {
    let (Base { footprint, ground_in, .. }, profile) =
        (unit.base, state.forces.as_ref().and_then(|it| it.profile(unit.id)));
    let tint = |opacity| Mark::area(&footprint, ground_in, ink).faded(opacity);
    let ring = |footprint| Mark::rim(&Base { footprint, ..unit.base }, Pen::Solid(2.0), ink);
    let usual = if unit.base.is_hull() { Arm::Vehicle } else { Arm::Foot };
    let mut marks = match profile.map_or(usual, |profile| profile.open_arm(&state.battle)) {
        Arm::Foot => Vec::new(),
        Arm::Gun => vec![ring(Footprint { size_in: footprint.size_in.map(|side| side + 0.4), ..footprint })],
        Arm::Tank => vec![tint(0.25), ring(Footprint::round(footprint.at, footprint.inner_radius()))],
        Arm::Vehicle | Arm::Aircraft => vec![tint(0.25)],
    };
    marks.extend((unit.held && unit.came_from.is_some() && unit.base.rim == Rim::Declared).then(|| tint(0.6)));
    marks
}

fn rims(state: &State, units: &[UnitId], margin_in: f64) -> Vec<Spot> {
    let around = |unit: &Unit| {
        let size_in = unit.base.footprint.size_in.map(|side| side + 2.0 * margin_in);
        Spot::level(&Footprint { size_in, ..unit.base.footprint }.outline(12), unit.base.ground_in)
    };
    state.standing().filter(|unit| units.contains(&unit.id)).flat_map(around).collect()
}

/// A band around some units.
pub fn squad_outline(state: &State, units: &[UnitId], ink: Ink) -> Vec<Mark> {
    let rims = rims(state, units, 0.25);
    let (hull, ground_in) =
        (polygon::hull(rims.iter().map(|it| it.at).collect()), rims.first().map_or(0.0, |it| it.height_in));
    vec![
        Mark::new(Form::Area(Spot::level(&hull, ground_in)), ink).faded(0.14),
        Mark::ring(&hull, ground_in, Pen::Faint(1.5), ink),
    ]
}

/// Each squad's name and strength.
pub fn squad_tags(state: &State) -> Vec<Mark> {
    let tag = |squad: Squad| {
        let first = state.standing().filter(|unit| squad.fighting.contains(&unit.id));
        let top = first.min_by(|a, b| a.base.footprint.at.y.total_cmp(&b.base.footprint.at.y))?;
        Some(Mark::label(Anchor::Above(Spot::rim(&top.base)), squad.label(), 14.0, Ink::Side(squad.side)))
    };
    squads(state).into_iter().filter_map(tag).collect()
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

/// Points out the units that the players are being asked about, and names those of one question.
pub fn questions(state: &State, all: &[Query], named: Option<&Query>) -> Vec<Mark> {
    let mark = |id: UnitId| {
        let unit = state.troops.get(id)?;
        let pen = if unit.is_on_table() { Pen::Solid(3.5) } else { Pen::Dashed(2.5) };
        Some([Mark::rim(&unit.base, pen, Ink::Accent), unanswered(&unit.base), Mark::keep_clear(Spot::rim(&unit.base))])
    };
    let names = named.into_iter().flat_map(Query::units).flat_map(|id| name_tag(state, id, &state.name(id)));
    all.iter().flat_map(Query::units).filter_map(mark).flatten().chain(names).collect()
}

/// Where the scenery and the survivors stood, for setting a saved game out again.
pub fn put_back(state: &State) -> Vec<Mark> {
    let terrain = &state.terrain;
    let pieces = terrain.pieces().iter().flat_map(|it| piece(it, terrain.foot_of(it), Pen::Dashed(2.0), Ink::Plain));
    let survivors = state.standing().filter(|unit| !state.battle.is_lost(unit.id));
    let rims = survivors.map(|unit| Mark::rim(&unit.base, Pen::Dashed(3.0), Ink::side(state.side(unit.id))));
    pieces.chain(rims).collect()
}

/// Where a short move or a retreat ends. One label serves for a squad.
pub fn stops(state: &State) -> Vec<Mark> {
    let (mut marks, mut labelled) = (Vec::new(), std::collections::BTreeSet::new());
    for (unit, at) in
        state.stops().filter(|_| !state.is_quiet()).filter_map(|(id, at)| Some((state.troops.get(id)?, at)))
    {
        let there = Base {
            footprint: Footprint { at, ..unit.base.footprint },
            ground_in: state.terrain.ground_at(at),
            ..unit.base
        };
        let ends = [&unit.base, &there].map(|base| Spot::new(base.footprint.at, base.ground_in));
        marks.extend([
            Mark::arrow(ends[0], ends[1], Pen::Dashed(2.0), Ink::Accent),
            Mark::rim(&there, Pen::Dashed(3.0), Ink::Accent),
        ]);
        let squad = state
            .forces
            .as_ref()
            .and_then(|forces| forces.profile(unit.id))
            .map(|it| (it.side, it.open_squad(&state.battle)));
        marks.extend(
            labelled
                .insert(squad)
                .then(|| Mark::label(Anchor::Above(Spot::rim(&there)), "Ends here", 16.0, Ink::Accent)),
        );
    }
    marks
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

/// What a shot at each target should come to, once for neighbours who are alike in that, and once for a squad's
/// losses. One that may not be shot at is dimmed.
pub fn chances(state: &State, chances: &[(UnitId, Option<Forecast>)]) -> Vec<Mark> {
    let (mut marks, mut labelled) = (Vec::new(), Vec::<(TablePoint, String)>::new());
    let mut squads = std::collections::BTreeSet::new();
    for (unit, base, forecast) in
        chances.iter().filter_map(|(unit, it)| Some((*unit, state.troops.get(*unit)?.base, it)))
    {
        let squad = state.forces.as_ref().and_then(|forces| forces.profile(unit)).map(|it| (it.side, &it.squad));
        let (text, worth) = match *forecast {
            Some(Forecast::Expected(count, "casualties"))
                if squad.is_some() && !squads.insert((squad, count.to_bits())) =>
            {
                continue;
            }
            Some(Forecast::Chance(chance)) => (whole_percent(chance), chance),
            Some(Forecast::Expected(count, of)) => {
                (format!("{count:.1} {}", if of == "hits" { of } else { "lost" }), count / 2.0)
            }
            None => {
                marks.push(Mark::area(&base.footprint, base.ground_in, Ink::Shade).faded(0.55));
                continue;
            }
        };
        let ink = match worth {
            0.5.. => Ink::Good,
            0.0 => Ink::Quiet,
            _ => Ink::Plain,
        };
        let at = base.footprint.at;
        if !labelled.iter().any(|(other, its)| *its == text && other.distance_to(at) < SHARED_LABEL_IN) {
            marks.push(Mark::label(Anchor::Above(Spot::rim(&base)), &text, 16.0, ink));
            labelled.push((at, text));
        }
    }
    marks
}

/// A base that the detector found, in a warning colour if it has no rim.
pub fn found_base(base: &Base, label: String) -> Vec<Mark> {
    found(Spot::rim(base), label, if base.rim == Rim::NotFitted { Ink::Bad } else { Ink::Rim })
}

pub(super) fn found(rim: Vec<Spot>, label: String, ink: Ink) -> Vec<Mark> {
    let closed = rim.iter().chain(rim.first()).copied().collect();
    vec![Mark::line(closed, Pen::Solid(1.8), ink), Mark::label(Anchor::Below(rim), label, 12.0, ink)]
}

/// The units as they would be in these squads.
pub fn proposed(state: &State, squads: &[crate::game::ProposedSquad]) -> Vec<Mark> {
    let mustered = State { forces: Some(crate::game::with_squads(state, squads)), ..state.clone() };
    let outlines = squads.iter().flat_map(|squad| squad_outline(state, &squad.units, Ink::Side(squad.side)));
    outlines.chain(units(&mustered)).chain(squad_tags(&mustered)).collect()
}
