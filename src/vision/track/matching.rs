//! Which of the units that left went to which of the bases that arrived. Costs are rough negative log odds.

use super::appearance::Appearance;
use super::roster::Allegiance;
use crate::table::Footprint;
use pathfinding::{kuhn_munkres::kuhn_munkres_min, matrix::Matrix};

/// A pairing that costs more is less likely than a casualty and a newcomer.
const UNMATCHED: f64 = 4.5;
/// Pairings closer in cost than this are worth a question.
const DOUBT: f64 = 1.5;
/// The cost of taking a doubtful find for a miniature.
const DOUBTFUL: f64 = 1.9;
const USUAL_LOOK_DISTANCE: f64 = 0.06;
/// Walking into a shadow seldom changes a miniature's colours by more.
const SHADED_LOOK_DISTANCE: f64 = 0.17;
/// Until the players name the squads, units this near each other may be one, and move together.
const SQUAD_IN: f64 = 5.0;
/// What it costs to look more like the enemy than like any friend, for each unit of [`Appearance::distance_to`].
const TURNCOAT: f64 = 200.0;
const MOST_OPTIONS: usize = 48;

/// A unit that may have left, or a base that has arrived.
#[derive(Clone, Copy)]
pub struct Matchable {
    pub footprint: Footprint,
    pub appearance: Option<Appearance>,
    /// The cost of believing that it left or arrived at all.
    pub prior_cost: f64,
    /// It may not be a miniature at all, so its looks must bear a pairing out.
    pub is_doubtful: bool,
    /// The two photos are from different places, so its looks count for less.
    pub is_new_side: bool,
    /// Of a leaver.
    pub allegiance: Option<Allegiance>,
    /// How much more an arrival looks like the second side than the first.
    pub leaning: f64,
}

pub struct Matching {
    /// For each leaver, the arrival that it became.
    pub went_to: Vec<Option<usize>>,
    /// Leavers that might as well be the other way round.
    pub doubts: Vec<[usize; 2]>,
}

#[derive(Clone, Copy)]
struct Pairing {
    arrival: usize,
    shift: [f64; 2],
    own_cost: f64,
    cost: f64,
}

impl Matching {
    pub fn none(leavers: usize) -> Self {
        Self { went_to: vec![None; leavers], doubts: Vec::new() }
    }

    /// Pairs up more of those not yet paired, among the leavers and arrivals whose places in their lists are wanted.
    /// The cost of a move's length stops growing at `most_for_distance`.
    pub fn extend(
        &mut self,
        leavers: &[Matchable],
        arrivals: &[Matchable],
        wants_leaver: impl Fn(usize) -> bool,
        wants_arrival: impl Fn(usize) -> bool,
        most_for_distance: f64,
    ) {
        let from: Vec<_> =
            (0..leavers.len()).filter(|index| self.went_to[*index].is_none() && wants_leaver(*index)).collect();
        let to: Vec<_> = (0..arrivals.len())
            .filter(|index| !self.went_to.contains(&Some(*index)) && wants_arrival(*index))
            .collect();
        let chosen = |all: &[Matchable], places: &[usize]| places.iter().map(|index| all[*index]).collect::<Vec<_>>();
        let more = pair(&chosen(leavers, &from), &chosen(arrivals, &to), most_for_distance);
        for (leaver, arrival) in from.iter().zip(more.went_to) {
            self.went_to[*leaver] = arrival.map(|arrival| to[arrival]);
        }
        self.doubts.extend(more.doubts.into_iter().map(|pair| pair.map(|leaver| from[leaver])));
    }
}

fn pair(leavers: &[Matchable], arrivals: &[Matchable], most_for_distance: f64) -> Matching {
    let options_of = |leaver: &Matchable| {
        let pairing = |(arrival, found): (usize, &Matchable)| {
            let (from, to, cost) =
                (leaver.footprint.at, found.footprint.at, own_cost(leaver, found, most_for_distance));
            Pairing { arrival, shift: [to.x - from.x, to.y - from.y], own_cost: cost, cost }
        };
        let mut options: Vec<_> =
            arrivals.iter().enumerate().map(pairing).filter(|it| it.cost < 2.0 * UNMATCHED).collect();
        options.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        options.truncate(MOST_OPTIONS);
        options
    };
    let options: Vec<_> = leavers.iter().map(options_of).collect();
    let squad_of = |me: usize| {
        let near = |other: &usize| match leavers[*other].allegiance.zip(leavers[me].allegiance) {
            _ if *other == me => false,
            Some((theirs, mine)) => theirs.squad == mine.squad,
            None => leavers[*other].footprint.at.distance_to(leavers[me].footprint.at) < SQUAD_IN,
        };
        (0..leavers.len()).filter(near).collect()
    };
    let squads: Vec<Vec<usize>> = (0..leavers.len()).map(squad_of).collect();
    // At first a neighbour backs a move if it could have made the same one, and afterwards only if it did.
    let options = backed(&options, &options, &squads);
    let first = assign(&options, arrivals.len(), UNMATCHED);
    let settle = |mut went_to: Vec<Option<usize>>| {
        let mut options = backed(&options, &chosen(&options, &went_to), &squads);
        for _ in 0..2 {
            went_to = assign(&options, arrivals.len(), UNMATCHED);
            options = backed(&options, &chosen(&options, &went_to), &squads);
        }
        let cost = |mine: &Vec<Pairing>| mine.first().map_or(UNMATCHED, |it| it.cost);
        (chosen(&options, &went_to).iter().map(cost).sum::<f64>(), options, went_to)
    };
    let (orderly, free) = (settle(in_formation(&options, &first, &squads, arrivals.len())), settle(first));
    let (_, options, went_to) = if orderly.0 < free.0 { orderly } else { free };
    Matching { doubts: doubts(&options, &went_to), went_to }
}

fn chosen(options: &[Vec<Pairing>], went_to: &[Option<usize>]) -> Vec<Vec<Pairing>> {
    let of_one = |(mine, to): (&Vec<Pairing>, &Option<usize>)| {
        mine.iter().filter(|it| Some(it.arrival) == *to).copied().collect()
    };
    options.iter().zip(went_to).map(of_one).collect()
}

/// The options, each made cheaper by the neighbours who have a like move in `backing`.
fn backed(options: &[Vec<Pairing>], backing: &[Vec<Pairing>], squads: &[Vec<usize>]) -> Vec<Vec<Pairing>> {
    let priced = |option: &Pairing, squad: &[usize]| {
        let backs = |other: &usize| backing[*other].iter().map(|theirs| agreement(option, theirs)).fold(0.0, f64::max);
        Pairing { cost: option.own_cost - 2.5 * (1.5 * squad.iter().map(backs).sum::<f64>()).ln_1p(), ..*option }
    };
    options.iter().zip(squads).map(|(mine, squad)| mine.iter().map(|option| priced(option, squad)).collect()).collect()
}

/// Deals each squad's places out again so that it keeps its shape, as the least sum of squared moves does.
fn in_formation(
    options: &[Vec<Pairing>],
    went_to: &[Option<usize>],
    squads: &[Vec<usize>],
    arrivals: usize,
) -> Vec<Option<usize>> {
    let of_one = |(me, mine): (usize, &Vec<Pairing>)| {
        let is_ours = |it: &&Pairing| squads[me].iter().chain([&me]).any(|other| went_to[*other] == Some(it.arrival));
        let squared = |it: &Pairing| Pairing { cost: it.own_cost + it.shift[0].powi(2) + it.shift[1].powi(2), ..*it };
        mine.iter().filter(|_| went_to[me].is_some()).filter(is_ours).map(squared).collect()
    };
    assign(&options.iter().enumerate().map(of_one).collect::<Vec<_>>(), arrivals, 1e6)
}

fn own_cost(leaver: &Matchable, arrival: &Matchable, most_for_distance: f64) -> f64 {
    let (from, to) = (&leaver.footprint, &arrival.footprint);
    let size_ratio =
        (from.outer_radius() / to.outer_radius()).ln().abs().max((from.inner_radius() / to.inner_radius()).ln().abs());
    // The detector may take a base for the next size up, but not for one twice as large.
    let size = if size_ratio > 0.45 { 2.0 * UNMATCHED } else { (0.5 * (size_ratio / 0.09).powi(2)).min(3.0) };
    let shape = if from.shape == to.shape { 0.0 } else { 1.5 };
    let looks = leaver.appearance.as_ref().zip(arrival.appearance.as_ref());
    let unlike = |apart: f64| {
        2.0 * (0.4 * (apart / USUAL_LOOK_DISTANCE).powi(2)).ln_1p() + 30.0 * (apart - SHADED_LOOK_DISTANCE).max(0.0)
    };
    let leniency = if arrival.is_new_side { 0.7 } else { 1.0 };
    let appearance = looks.map_or(1.0, |(a, b)| unlike(leniency * a.distance_to(b)));
    // A match says much and a mismatch little: bases may be plain, and a figure looks otherwise from another side.
    let (by_chance, most) = if arrival.is_new_side { (0.55, 0.0) } else { (0.48, 0.6) };
    let pattern = looks.map_or(0.0, |(a, b)| (7.0 * (by_chance - a.pattern_likeness(b))).clamp(-2.2, most));
    let usual_move_in = if from.outer_radius() > 0.9 { 11.0 } else { 7.0 };
    // Nothing shows that a unit which is out of sight has moved at all, so only a base near it may be that unit.
    let usual_move_in = if leaver.is_new_side && leaver.prior_cost > 1.0 { 0.6 * usual_move_in } else { usual_move_in };
    let distance = 0.5 * (from.at.distance_to(to.at) / usual_move_in).powi(2);
    let doubt = |it: &Matchable| it.prior_cost + if it.is_doubtful { DOUBTFUL + 0.7 * appearance } else { 0.0 };
    side_cost(leaver, arrival)
        + size
        + shape
        + appearance
        + pattern
        + distance.min(most_for_distance)
        + doubt(leaver)
        + doubt(arrival)
}

/// A unit that was not seen to leave just now has only its looks to go by, so they must be its own side's.
fn side_cost(leaver: &Matchable, arrival: &Matchable) -> f64 {
    let Some(own) = leaver.allegiance else { return 0.0 };
    let towards_enemy = if own.side == 0 { arrival.leaning } else { -arrival.leaning };
    let fallen = if own.is_lost { 1.5 } else { 0.0 };
    match towards_enemy > 0.0 {
        true if leaver.prior_cost > 0.0 && !leaver.is_new_side => 2.0 * UNMATCHED,
        true => fallen + TURNCOAT * towards_enemy,
        false => fallen,
    }
}

/// Near 1 for two moves in formation, and a little for two that only go the same way.
fn agreement(mine: &Pairing, theirs: &Pairing) -> f64 {
    let squared = (mine.shift[0] - theirs.shift[0]).powi(2) + (mine.shift[1] - theirs.shift[1]).powi(2);
    if mine.arrival == theirs.arrival || theirs.own_cost > UNMATCHED + 1.5 || squared > 36.0 {
        return 0.0;
    }
    0.75 * (-squared / (2.0 * 0.65 * 0.65)).exp() + 0.25 * (-squared / (2.0 * 1.8 * 1.8)).exp()
}

fn assign(options: &[Vec<Pairing>], arrivals: usize, unmatched: f64) -> Vec<Option<usize>> {
    if options.is_empty() || arrivals == 0 {
        return vec![None; options.len()];
    }
    let whole = |cost: f64| (cost * 1000.0) as i64;
    // Any column that is not one of a leaver's options stands for leaving it unmatched.
    let mut costs = Matrix::new(options.len(), arrivals.max(options.len()), whole(unmatched));
    for (leaver, mine) in options.iter().enumerate() {
        mine.iter().for_each(|option| costs[(leaver, option.arrival)] = whole(option.cost.min(unmatched)));
    }
    let columns = kuhn_munkres_min(&costs).1.into_iter().enumerate();
    columns.map(|(leaver, column)| (costs[(leaver, column)] < whole(unmatched)).then_some(column)).collect()
}

/// Each mover with its closest rival, which may be a unit that was given up as a casualty.
fn doubts(options: &[Vec<Pairing>], went_to: &[Option<usize>]) -> Vec<[usize; 2]> {
    let cost = |leaver: usize, to: Option<usize>| match to {
        Some(arrival) => options[leaver].iter().find(|it| it.arrival == arrival).map_or(f64::INFINITY, |it| it.cost),
        None => UNMATCHED,
    };
    let rival = |me: usize| {
        let extra = |other: usize| {
            cost(me, went_to[other]) + cost(other, went_to[me]) - cost(me, went_to[me]) - cost(other, went_to[other])
        };
        let rivals = (0..options.len()).filter(|other| *other != me).map(|other| (extra(other), other));
        let (_, other) = rivals.filter(|(extra, _)| *extra < DOUBT).min_by(|a, b| a.0.total_cmp(&b.0))?;
        Some([me.min(other), me.max(other)])
    };
    let mut doubts: Vec<_> = (0..options.len()).filter(|me| went_to[*me].is_some()).filter_map(rival).collect();
    doubts.sort_unstable();
    doubts.dedup();
    doubts
}
