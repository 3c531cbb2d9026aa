//! Which of the units that left went to which of the bases that arrived. Costs are rough negative log odds.

use super::patch::Look;
use crate::table::Footprint;
use pathfinding::{kuhn_munkres::kuhn_munkres_min, matrix::Matrix};

/// A pairing that costs more is less likely than a casualty and a newcomer.
const UNMATCHED: f64 = 4.5;
/// Pairings closer in cost than this are worth a question.
const DOUBT: f64 = 1.5;
const USUAL_LOOK_DISTANCE: f64 = 0.06;
/// Units this near each other may be a squad, and move together.
const SQUAD_IN: f64 = 5.0;
const MOST_OPTIONS: usize = 48;

/// A unit that may have left, or a base that has arrived.
#[derive(Clone, Copy)]
pub struct Candidate {
    pub footprint: Footprint,
    pub look: Option<Look>,
    /// The cost of believing that it left or arrived at all.
    pub reluctance: f64,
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
        leavers: &[Candidate],
        arrivals: &[Candidate],
        wants_leaver: impl Fn(usize) -> bool,
        wants_arrival: impl Fn(usize) -> bool,
        most_for_distance: f64,
    ) {
        let from: Vec<_> =
            (0..leavers.len()).filter(|index| self.went_to[*index].is_none() && wants_leaver(*index)).collect();
        let to: Vec<_> = (0..arrivals.len())
            .filter(|index| !self.went_to.contains(&Some(*index)) && wants_arrival(*index))
            .collect();
        let chosen = |all: &[Candidate], places: &[usize]| places.iter().map(|index| all[*index]).collect::<Vec<_>>();
        let more = pair(&chosen(leavers, &from), &chosen(arrivals, &to), most_for_distance);
        for (leaver, arrival) in from.iter().zip(more.went_to) {
            self.went_to[*leaver] = arrival.map(|arrival| to[arrival]);
        }
        self.doubts.extend(more.doubts.into_iter().map(|pair| pair.map(|leaver| from[leaver])));
    }
}

fn pair(leavers: &[Candidate], arrivals: &[Candidate], most_for_distance: f64) -> Matching {
    let options_of = |leaver: &Candidate| {
        let pairing = |(arrival, found): (usize, &Candidate)| {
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
    let mut options: Vec<_> = leavers.iter().map(options_of).collect();
    let squad_of = |me: usize| {
        let near = |other: &usize| {
            *other != me && leavers[*other].footprint.at.distance_to(leavers[me].footprint.at) < SQUAD_IN
        };
        (0..leavers.len()).filter(near).collect()
    };
    let squads: Vec<Vec<usize>> = (0..leavers.len()).map(squad_of).collect();
    // At first a neighbour backs a move if it could have made the same one, and afterwards only if it did.
    let (mut backing, mut went_to) = (options.clone(), Vec::new());
    for _ in 0..3 {
        for (mine, squad) in options.iter_mut().zip(&squads) {
            for option in mine {
                let backed =
                    |other: &usize| backing[*other].iter().map(|theirs| agreement(option, theirs)).fold(0.0, f64::max);
                option.cost = option.own_cost - 2.5 * (1.5 * squad.iter().map(backed).sum::<f64>()).ln_1p();
            }
        }
        went_to = assign(&options, arrivals.len());
        let chosen = |(mine, to): (&Vec<Pairing>, &Option<usize>)| {
            mine.iter().filter(|it| Some(it.arrival) == *to).copied().collect()
        };
        backing = options.iter().zip(&went_to).map(chosen).collect();
    }
    Matching { doubts: doubts(&options, &went_to), went_to }
}

fn own_cost(leaver: &Candidate, arrival: &Candidate, most_for_distance: f64) -> f64 {
    let (from, to) = (&leaver.footprint, &arrival.footprint);
    let size_ratio =
        (from.outer_radius() / to.outer_radius()).ln().abs().max((from.inner_radius() / to.inner_radius()).ln().abs());
    // The detector may take a base for the next size up, but not for one twice as large.
    let size = if size_ratio > 0.45 { 2.0 * UNMATCHED } else { (0.5 * (size_ratio / 0.09).powi(2)).min(3.0) };
    let shape = if from.shape == to.shape { 0.0 } else { 1.5 };
    let look = leaver
        .look
        .zip(arrival.look)
        .map_or(1.0, |(a, b)| 2.0 * (0.4 * (a.distance_to(&b) / USUAL_LOOK_DISTANCE).powi(2)).ln_1p());
    let usual_move_in = if from.outer_radius() > 0.9 { 11.0 } else { 7.0 };
    let distance = 0.5 * (from.at.distance_to(to.at) / usual_move_in).powi(2);
    size + shape + look + distance.min(most_for_distance) + leaver.reluctance + arrival.reluctance
}

/// Near 1 for two moves in formation, and a little for two that only go the same way.
fn agreement(mine: &Pairing, theirs: &Pairing) -> f64 {
    let squared = (mine.shift[0] - theirs.shift[0]).powi(2) + (mine.shift[1] - theirs.shift[1]).powi(2);
    if mine.arrival == theirs.arrival || theirs.own_cost > UNMATCHED + 1.5 || squared > 36.0 {
        return 0.0;
    }
    0.75 * (-squared / (2.0 * 0.65 * 0.65)).exp() + 0.25 * (-squared / (2.0 * 1.8 * 1.8)).exp()
}

fn assign(options: &[Vec<Pairing>], arrivals: usize) -> Vec<Option<usize>> {
    if options.is_empty() || arrivals == 0 {
        return vec![None; options.len()];
    }
    let whole = |cost: f64| (cost * 1000.0) as i64;
    // Any column that is not one of a leaver's options stands for leaving it unmatched.
    let mut costs = Matrix::new(options.len(), arrivals.max(options.len()), whole(UNMATCHED));
    for (leaver, mine) in options.iter().enumerate() {
        mine.iter().for_each(|option| costs[(leaver, option.arrival)] = whole(option.cost.min(UNMATCHED)));
    }
    let columns = kuhn_munkres_min(&costs).1.into_iter().enumerate();
    columns.map(|(leaver, column)| (costs[(leaver, column)] < whole(UNMATCHED)).then_some(column)).collect()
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
