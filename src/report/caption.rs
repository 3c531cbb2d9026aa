//! A scene in a sentence: the players' own, or one written from what happened.

use super::deeds::{Band, Deed, deeds};
use super::story::{Move, Scene};
use crate::game::are_sides_settled;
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

/// The author's paragraphs, or else the plain one if there is anything to say.
pub fn paragraphs(scene: &Scene, last: &State) -> Vec<String> {
    let all = if scene.captions.is_empty() { &[plain_caption(scene, last)] } else { &scene.captions[..] };
    all.iter().flat_map(|words| words.lines()).map(str::trim).filter(|line| !line.is_empty()).map(Into::into).collect()
}

/// Empty for a photo of which nothing is sure. Nobody is counted who has only been seen, since some are always missed.
pub fn plain_caption(scene: &Scene, last: &State) -> String {
    let deeds = deeds(&[scene], last);
    let losses = deeds.iter().filter(|it| !it.losses.is_empty()).map(|it| loss(it, last));
    let clauses = readiness(scene, last)
        .into_iter()
        .chain(movement(&deeds, scene, last))
        .chain(attacks(scene, last))
        .chain(losses);
    match clauses.collect::<Vec<_>>().join("; ") {
        told if told.is_empty() => told,
        told => sentence(told) + ".",
    }
}

/// Only in a game that has rules. A roll may well begin in the thick of it.
fn readiness(scene: &Scene, last: &State) -> Option<String> {
    let bands = Band::all(scene.units.iter(), |unit| unit.id, last);
    let names = bands
        .iter()
        .map(|(band, _)| band.name(last).map(String::from))
        .collect::<Option<Vec<_>>>()
        .filter(|all| (2..=MOST_CLAUSES).contains(&all.len()));
    (scene.is_deployment && last.rules.is_some())
        .then(|| format!("{} stand ready", names.map_or("the troops".into(), |all| listed(&all))))
}

/// `two men`, or `one unit` if any is a team or a vehicle, with a name before the noun.
fn count(units: &[UnitId], name: Option<&str>, last: &State) -> String {
    let is_man = |unit: &UnitId| last.troops.get(*unit).is_some_and(|it| it.base.footprint.outer_radius() < ONE_MAN_IN);
    let nouns = if units.iter().all(is_man) { ["man", "men"] } else { ["unit", "units"] };
    let words = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine"];
    let count = words.get(units.len() - 1).map_or(units.len().to_string(), |word| word.to_string());
    format!(
        "{count} {}{}",
        name.map(|name| format!("{name} ")).unwrap_or_default(),
        nouns[usize::from(units.len() > 1)]
    )
}

fn loss(Deed { band, losses, .. }: &Deed, last: &State) -> String {
    let units = Vec::from_iter(losses.iter().map(|it| it.id));
    match band.name(last) {
        Some(name) => format!("{name} loses {}", count(&units, None, last)),
        None => format!("{} {}", count(&units, None, last), if units.len() == 1 { "falls" } else { "fall" }),
    }
}

fn movement(deeds: &[Deed], scene: &Scene, last: &State) -> Vec<String> {
    let mut movers = Vec::from_iter(deeds.iter().filter(|it| !it.moves.is_empty()));
    movers.sort_by_key(|it| std::cmp::Reverse(it.moves.len()));
    let clause = |Deed { band, moves, is_whole, .. }: &&Deed| {
        let (subject, is_one) = match band.squad.filter(|_| *is_whole) {
            Some(squad) => (squad.to_owned(), true),
            None => (count(&Vec::from_iter(moves.iter().map(|it| it.unit)), band.name(last), last), moves.len() == 1),
        };
        let ([one, several], rest) = deed(moves, scene, last);
        format!("{subject} {} {rest}", if is_one { one } else { several })
    };
    let more = (movers.len() > MOST_CLAUSES).then(|| "others move too".into());
    movers.iter().take(MOST_CLAUSES).map(clause).chain(more).collect()
}

/// The verb for one and for several, and what follows it.
fn deed(moves: &[Move], scene: &Scene, last: &State) -> ([&'static str; 2], String) {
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
    let side = last.side(moves[0].unit).filter(|_| are_sides_settled(last));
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
    // The mean hardly depends on which man is which.
    let usual = moves.iter().map(|it| Length::from_inches(it.from.distance_to(it.to)).in_unit(unit)).sum::<f64>()
        / moves.len() as f64;
    (verb, format!("{}{usual:.0} {}", if moves.len() > 1 { "about " } else { "" }, unit.symbol()))
}

fn attacks(scene: &Scene, last: &State) -> Vec<String> {
    let mut told = Vec::new();
    for order in scene.actions.iter().filter(|it| it.resolution.luck.is_some()).map(|it| &it.resolution.order) {
        let name = |unit: UnitId| Band::of(unit, last).name(last).map_or_else(|| last.name(unit), String::from);
        let verb = if order.action == crate::rules::Action::Melee { "closes with" } else { "fires on" };
        let clause =
            order.unit.zip(order.target).map(|(unit, target)| format!("{} {verb} {}", name(unit), name(target)));
        told.extend(clause.filter(|clause| !told.contains(clause)));
    }
    told.truncate(MOST_CLAUSES);
    told
}
