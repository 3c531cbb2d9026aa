//! What a unit's comrades say of it: a squad moves together, and mostly keeps its shape.

use super::association::Association;
use super::choice::{Choice, Fate, Terms};
use super::tracked::SQUAD_IN;
use crate::units::TablePoint;

/// How far two men's moves differ: as a block, in formation, and in a crowd that only goes the same way.
pub const TOGETHER_IN: [f64; 3] = [0.3, 0.7, 2.0];
/// A choice that is less likely than this says nothing of the others.
const TELLING: f64 = 0.01;

/// What one unit did, as the last round had it.
#[derive(Clone, Default)]
pub struct Doing {
    stayed: f64,
    /// Away or gone.
    vanished: f64,
    /// Each with its find, its shift and its chance.
    moves: Vec<(usize, [f64; 2], f64)>,
}

impl Association<'_> {
    pub(super) fn shift(&self, unit: usize, find: usize) -> [f64; 2] {
        let (from, to) = (self.tracked[unit].footprint().at, self.finds[find].footprint().at);
        [to.x - from.x, to.y - from.y]
    }

    pub(super) fn doings(&self) -> Vec<Doing> {
        let mut doings = vec![Doing::default(); self.tracked.len()];
        for &Choice { unit, find, fate, chance, .. } in self.choices.iter().filter(|it| it.chance > TELLING) {
            match (unit, find, fate) {
                (Some(unit), _, Fate::Stayed) => doings[unit].stayed += chance,
                (Some(unit), Some(find), _) => doings[unit].moves.push((find, self.shift(unit, find), chance)),
                (Some(unit), None, Fate::Away | Fate::Gone) => doings[unit].vanished += chance,
                _ => {}
            }
        }
        doings
    }

    /// Its comrades' moves, each with its weight.
    fn comrades_moves<'d>(
        &'d self,
        unit: usize,
        doings: &'d [Doing],
    ) -> impl Iterator<Item = (usize, [f64; 2], f64)> + 'd {
        let of_one = move |&(other, kinship): &(usize, f64)| {
            doings[other].moves.iter().map(move |&(find, shift, chance)| (find, shift, kinship * chance))
        };
        self.kin[unit].iter().flat_map(of_one)
    }

    /// Where a unit would be had it made the move that most of its comrades made, if at least about one made any.
    pub(super) fn with_its_squad(&self, unit: usize, doings: &[Doing]) -> Option<TablePoint> {
        let moves = Vec::from_iter(self.comrades_moves(unit, doings));
        let like = |shift: [f64; 2]| {
            moves.iter().map(move |(_, other, weight)| (other, weight * agreement(shift, *other, TOGETHER_IN[1])))
        };
        let backing = |shift| like(shift).map(|it| it.1).sum::<f64>();
        let (best, backing) = moves.iter().map(|it| (it.1, backing(it.1))).max_by(|a, b| a.1.total_cmp(&b.1))?;
        let [x, y] = [0, 1].map(|axis| like(best).map(|(shift, weight)| shift[axis] * weight).sum::<f64>() / backing);
        (backing > 0.5).then(|| self.tracked[unit].footprint().at.offset(x, y))
    }

    pub(super) fn company(&self, choice: &Choice, doings: &[Doing], newcomers: &[(usize, f64)]) -> Terms {
        let Some(unit) = choice.unit else {
            let (Some(find), Fate::Newcomer) = (choice.find, choice.fate) else { return Terms::new() };
            let own = self.finds[find].footprint();
            let is_beside =
                |other: usize| other != find && own.at.distance_to(self.finds[other].footprint().at) < SQUAD_IN;
            let others: f64 = newcomers.iter().filter(|it| is_beside(it.0)).map(|it| it.1).sum();
            return vec![("newcomer: with others", if self.observed.before.is_some() { others.ln_1p() } else { 0.0 })];
        };
        let all = self.kin[unit].iter().map(|it| it.1).sum::<f64>() + 0.5;
        let share = |of: fn(&Doing) -> f64| {
            self.kin[unit].iter().map(|(other, kinship)| kinship * of(&doings[*other])).sum::<f64>() / all
        };
        match (choice.fate, choice.find) {
            (Fate::Moved, Some(find)) => {
                let (shift, others) =
                    (self.shift(unit, find), || self.comrades_moves(unit, doings).filter(|it| it.0 != find));
                let backing = |within_in| {
                    others().map(|(_, other, weight)| weight * agreement(shift, other, within_in)).sum::<f64>()
                };
                let ([block, tight, loose], any) = (TOGETHER_IN.map(backing), others().map(|it| it.2).sum::<f64>());
                vec![
                    ("moved: as a block", (8.0 * block).ln_1p()),
                    ("moved: in formation", (8.0 * tight).ln_1p()),
                    ("moved: the same way", (4.0 * loose).ln_1p()),
                    ("moved: comrades another way", (any - loose) / all),
                    ("moved: comrades stay", share(|it| it.stayed)),
                ]
            }
            (Fate::Stayed, _) => vec![
                ("stayed: comrades stay", share(|it| it.stayed)),
                ("stayed: comrades vanish", share(|it| it.vanished)),
            ],
            (Fate::Away, _) => {
                let at = self.tracked[unit].footprint().at;
                let hidden =
                    |(_, [x, y], weight): (usize, [f64; 2], f64)| weight * (1.0 - self.observed.shows(at.offset(x, y)));
                vec![
                    ("away: hidden with comrades", self.comrades_moves(unit, doings).map(hidden).sum::<f64>() / all),
                    ("away: comrades stay", share(|it| it.stayed)),
                    ("away: comrades vanish", share(|it| it.vanished)),
                ]
            }
            _ => Terms::new(),
        }
    }
}

pub fn agreement(one: [f64; 2], other: [f64; 2], within_in: f64) -> f64 {
    (-((one[0] - other[0]).powi(2) + (one[1] - other[1]).powi(2)) / (2.0 * within_in * within_in)).exp()
}
