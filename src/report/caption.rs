//! A scene in a sentence: the players' own, or one written from what happened.

use super::story::{Move, Scene};
use crate::measure;
use crate::record::State;
use crate::table::{Kind, Piece};
use crate::units::{Length, TablePoint, UnitId, listed, sentence};

/// A caption names this many squads' doings, and counts the rest.
const MOST_CLAUSES: usize = 3;
/// A squad that ends less than this nearer to the enemy, or farther off, has only moved.
const TELLING_IN: f64 = 1.5;
/// A base of a greater radius holds a team or a vehicle.
const ONE_MAN_IN: f64 = 0.7;

/// Empty for a photo of which nothing is known.
pub fn caption(scene: &Scene, last: &State) -> String {
    if !scene.captions.is_empty() {
        return scene.captions.join(" ");
    }
    let ids = |units: &[crate::table::Unit]| units.iter().map(|unit| unit.id).collect::<Vec<_>>();
    let says = |units: &[UnitId], [one, several]: [&str; 2]| {
        (!units.is_empty()).then(|| format!("{} {}", who(units, last), if units.len() == 1 { one } else { several }))
    };
    let arriving = match scene.is_deployment {
        true => says(&ids(&scene.units), ["stands ready", "stand ready"]),
        false => says(&scene.arrivals, ["comes into view", "come into view"]),
    };
    let falling = says(&ids(&scene.losses), ["falls", "fall"]);
    let leaving = says(&ids(&scene.unanswered), ["is no longer seen", "are no longer seen"]);
    let clauses =
        arriving.into_iter().chain(movement(scene, last)).chain(attacks(scene, last)).chain(falling).chain(leaving);
    match clauses.collect::<Vec<_>>().join("; ") {
        told if told.is_empty() => told,
        told => sentence(told) + ".",
    }
}

/// Its squad, or failing that its side.
fn band(unit: UnitId, last: &State) -> Option<&str> {
    let (forces, profile) = last.forces.as_ref().and_then(|forces| Some((forces, forces.profile(unit)?)))?;
    Some(if profile.squad.is_empty() { &forces.sides[profile.side] } else { &profile.squad })
}

/// In the order in which each band is first met.
fn by_band<'a, T>(
    all: impl Iterator<Item = T>,
    band: impl Fn(&T) -> Option<&'a str>,
) -> Vec<(Option<&'a str>, Vec<T>)> {
    let mut bands: Vec<(_, Vec<T>)> = Vec::new();
    for one in all {
        match bands.iter_mut().find(|(name, _)| *name == band(&one)) {
            Some((_, members)) => members.push(one),
            None => bands.push((band(&one), vec![one])),
        }
    }
    bands
}

/// `two Reserve men and one Patrol man`, or by sides when that would be long.
fn who(units: &[UnitId], last: &State) -> String {
    let mut bands = by_band(units.iter().copied(), |unit| band(*unit, last));
    if bands.len() > 2 {
        bands = by_band(units.iter().copied(), |unit| Some(last.forces.as_ref()?.sides[last.side(*unit)?].as_str()));
    }
    let is_man = |unit: &UnitId| last.troops.get(*unit).is_some_and(|it| it.base.footprint.outer_radius() < ONE_MAN_IN);
    let named = |(name, members): (Option<&str>, Vec<UnitId>)| {
        let nouns = if members.iter().all(is_man) { ["man", "men"] } else { ["unit", "units"] };
        let words = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine"];
        let count = words.get(members.len() - 1).map_or(members.len().to_string(), |word| word.to_string());
        let name = name.map(|name| format!("{name} ")).unwrap_or_default();
        format!("{count} {name}{}", nouns[usize::from(members.len() > 1)])
    };
    listed(&bands.into_iter().map(named).collect::<Vec<_>>())
}

fn movement(scene: &Scene, last: &State) -> Vec<String> {
    let bands = by_band(scene.moves.iter(), |it| band(it.unit, last));
    let clause = |(name, moves): &(Option<&str>, Vec<&Move>)| {
        let mut movers: Vec<_> = moves.iter().map(|it| it.unit).collect();
        movers.sort_unstable();
        movers.dedup();
        let is_in_band = |unit: &&crate::table::Unit| band(unit.id, last) == *name;
        let is_most = 2 * movers.len() > scene.units.iter().filter(is_in_band).count();
        let is_squad =
            |name: &&str| last.forces.as_ref().is_some_and(|forces| !forces.sides.iter().any(|side| side == name));
        let (subject, is_one) = match name.filter(is_squad).filter(|_| is_most) {
            Some(squad) => (squad.to_owned(), true),
            None => (who(&movers, last), movers.len() == 1),
        };
        let ([one, several], rest) = deed(moves, scene, last);
        format!("{subject} {} {rest}", if is_one { one } else { several })
    };
    let more = (bands.len() > MOST_CLAUSES).then(|| "others move too".into());
    bands.iter().take(MOST_CLAUSES).map(clause).chain(more).collect()
}

/// The verb for one and for several, and what follows it.
fn deed(moves: &[&Move], scene: &Scene, last: &State) -> ([&'static str; 2], String) {
    let most = |does: &dyn Fn(&Move) -> bool| 2 * moves.iter().filter(|it| does(it)).count() > moves.len();
    let named = |piece: &Piece| {
        piece.name.clone().unwrap_or_else(|| format!("the {}", piece.kind.to_string().replace('-', " ")))
    };
    for piece in scene.terrain.pieces() {
        let is_met = |it: &Move| {
            measure::route(&[it.from, it.to], &scene.terrain).crossings.iter().any(|met| met.piece == piece.id)
        };
        if most(&|it| !piece.contains(it.from) && piece.contains(it.to)) {
            return (if piece.kind == Kind::Hill { ["climbs", "climb"] } else { ["reaches", "reach"] }, named(piece));
        } else if !piece.kind.is_roofed() && most(&|it| !piece.contains(it.from) && is_met(it)) {
            return (["crosses", "cross"], named(piece));
        }
    }
    let side = last.side(moves[0].unit);
    let enemies =
        scene.units.iter().filter(|unit| side.is_some() && last.side(unit.id).is_some_and(|it| Some(it) != side));
    let gap = |at: TablePoint| enemies.clone().map(|unit| unit.base.footprint.at.distance_to(at)).reduce(f64::min);
    let gain = |it: &Move| Some(gap(it.from)? - gap(it.to)?);
    let verb = match () {
        () if most(&|it| gain(it).is_some_and(|inches| inches > TELLING_IN)) => ["advances", "advance"],
        () if most(&|it| gain(it).is_some_and(|inches| inches < -TELLING_IN)) => ["falls back", "fall back"],
        () => ["moves", "move"],
    };
    let unit = last.unit();
    let farthest = moves.iter().map(|it| Length::from_inches(it.distance.inches).in_unit(unit)).fold(1.0, f64::max);
    (verb, format!("{}{farthest:.0} {}", if moves.len() > 1 { "up to " } else { "" }, unit.symbol()))
}

fn attacks(scene: &Scene, last: &State) -> Vec<String> {
    let mut told = Vec::new();
    for order in scene.actions.iter().filter(|it| it.resolution.luck.is_some()).map(|it| &it.resolution.order) {
        let name = |unit: UnitId| band(unit, last).map_or_else(|| last.name(unit), String::from);
        let verb = if order.action == crate::rules::Action::Melee { "closes with" } else { "fires on" };
        let clause =
            order.unit.zip(order.target).map(|(unit, target)| format!("{} {verb} {}", name(unit), name(target)));
        told.extend(clause.filter(|clause| !told.contains(clause)));
    }
    told.truncate(MOST_CLAUSES);
    told
}
