//! Moves: the ground that a path covers, and the check of a move that the camera saw.

use crate::measure;
use crate::rules::engine::*;
use crate::table::{Base, Footprint, Kind};
use crate::units::{Measured, Reach, TablePoint, UnitId};

/// What the rules make of a move that has been made.
#[derive(Clone, Debug, PartialEq)]
pub struct MoveCheck {
    pub distance: Measured,
    /// As rolled, or with the best of dice not yet rolled. `None` when the unit has no profile.
    pub allowance_in: Option<f64>,
    /// Longer than the allowance by more than the error.
    pub overlong: bool,
    pub effects: Vec<Effect>,
    pub warnings: Vec<String>,
    pub follow_ups: Vec<(String, Order)>,
}

/// From 0 to 180.
pub fn angle_between(one_deg: f64, other_deg: f64) -> f64 {
    180.0 - ((one_deg - other_deg).rem_euclid(360.0) - 180.0).abs()
}

impl<'a> ActionContext<'a> {
    pub(super) fn walk(&mut self) {
        let field = self.field;
        let Some(unit) = self.unit else { return };
        let just_moved = unit.flag(Key::Moving);
        self.path = match self.order.path[..] {
            [] => unit.placed.came_from.filter(|_| just_moved).map_or(Vec::new(), |from| vec![from, unit.at()]),
            [to] => vec![unit.at(), to],
            _ => self.order.path.clone(),
        };
        let slows = |kind| field.rules.own.is_rough(kind);
        let [start, .., end] = self.path[..] else {
            // Wherever it goes, it starts from here.
            if field.terrain.pieces_at(unit.at()).any(|piece| slows(piece.kind)) {
                self.measure(Key::Ground, Ground::Rough);
            }
            return;
        };
        self.route = measure::route(&self.path, field.terrain);
        let standing = |id| field.terrain.get(id).is_some_and(|piece| field.battle.hit_points(piece) != Some(0));
        self.route.crossings.retain(|crossing| standing(crossing.piece));
        let base_at = |at| Base {
            footprint: Footprint { at, ..*unit.footprint() },
            ground_in: field.terrain.ground_at(at),
            ..unit.placed.base
        };
        let uncertainty_in = field.ruler().centres(&base_at(start), &base_at(end)).uncertainty_in;
        self.measure_length(Key::Distance, Measured { inches: self.route.length_in, uncertainty_in });
        let ground = match &self.route {
            route if route.all_on_road() => Ground::Road,
            route if route.touches(slows) => Ground::Rough,
            _ => Ground::Open,
        };
        self.measure(Key::Ground, ground);
        let obstacles = self.route.obstacles();
        let crossed = |kinds: &[Kind]| obstacles.iter().filter(|kind| kinds.contains(kind)).count().min(10) as u32;
        self.measure(Key::Obstacles, obstacles.len() as u32);
        self.measure(Key::Hedges, crossed(&[Kind::Hedge, Kind::Fence]));
        self.measure(Key::Walls, crossed(&[Kind::Wall, Kind::Stream]));
        self.measure(Key::Wire, crossed(&[Kind::Wire]));
    }

    /// Whether the unit has yet to set out along the path.
    pub fn is_at_start(&self, unit: Fighter) -> bool {
        let away = |end: Option<&TablePoint>| end.map_or(0.0, |at| at.distance_to(unit.at()));
        away(self.path.first()) <= away(self.path.last())
    }
}

fn on_table(allowance: Amount) -> Option<Length> {
    match allowance {
        Amount::Inches(length) | Amount::Millimetres(length) | Amount::Metres(_, length) => Some(length),
        _ => None,
    }
}

/// The least and the most that the dice can give.
fn allowances(ruling: &Ruling) -> Option<[Length; 2]> {
    let all: Vec<_> = ruling.odds.exactly(ALLOWANCE.name()).filter_map(|(amount, _)| on_table(amount)).collect();
    Some([*all.first()?, *all.last()?])
}

impl IndexedField<'_> {
    /// Tells of a move that was ordered, and keeps its dice for when the camera sees it made.
    pub(super) fn settle_move(
        &self,
        context: &ActionContext,
        ruling: &Ruling,
        outcome: &Outcome,
        after: &mut Consequences,
    ) {
        let allowance = outcome.get(ALLOWANCE).and_then(on_table);
        let (Some(unit), Some(allowance), Some([_, most])) = (context.unit, allowance, allowances(ruling)) else {
            return;
        };
        let (name, shown) = (unit.name(), self.show(allowance));
        after.say(match outcome.get(REACHES) {
            Some(true) => format!("{name} may move {shown}, which is enough."),
            Some(_) => format!("{name} may move only {shown}, and stops short."),
            None => format!("{name} may move {shown}."),
        });
        if context.is_at_start(unit) {
            for mover in context.joining.iter().chain([&unit]) {
                after.mark(*mover, Key::Shortfall, most.less(allowance));
            }
        }
    }
}

impl Field<'_> {
    /// The least and the most that it can move over open ground, which differ when dice decide.
    pub fn allowance_in(&self, unit: UnitId) -> Option<[f64; 2]> {
        self.indexed(|field| {
            let unit = field.unit(unit)?;
            let order = Order { path: vec![unit.at()], ..unit.order(Action::Move) };
            // Far from any enemy, since a ruleset may keep a move away from one.
            let order = order.with(Fact::Measured(Key::Range), Length::from_inches(f64::MAX));
            let [least, most] = allowances(&ActionContext::gather(field, order, false).ok()?.ruling())?;
            let rolled = shortfall(unit).map(|shortfall| [most.less(shortfall); 2]);
            Some(rolled.unwrap_or([least, most]).map(Length::inches))
        })
    }

    /// `path` is the whole move, start included. The unit may stand at either end of it.
    pub fn check_move(&self, unit: UnitId, path: &[TablePoint]) -> MoveCheck {
        let inches = measure::route(path, &Default::default()).length_in;
        let mut check = MoveCheck {
            distance: Measured { inches, uncertainty_in: 0.0 },
            allowance_in: None,
            overlong: false,
            effects: Vec::new(),
            warnings: Vec::new(),
            follow_ups: Vec::new(),
        };
        self.indexed(|field| {
            let order = Order { path: path.into(), ..Order::new(Action::Move, Some(unit), None) };
            let Ok(context) = ActionContext::gather(field, order, false) else { return };
            check.distance = context.errors.get(&Key::Distance).copied().unwrap_or(check.distance);
            let Some(unit) = context.unit.filter(|unit| unit.profile.is_some() && !self.battle.is_lost(unit.id)) else {
                return;
            };
            let ruling = context.ruling();
            let most = allowances(&ruling).map(|[_, most]| most.less(shortfall(unit).unwrap_or_default()));
            check.allowance_in = most.map(Length::inches);
            check.overlong = check.allowance_in.is_some_and(|most| check.distance.against(most) == Reach::Beyond);
            let mut after = Consequences::default();
            self.rules.own.moved(&context, unit, &mut after);
            after.mark(unit, Key::Moving, true);
            after.unmark(unit, &[Key::Shortfall, Key::Defilade, Key::Order]);
            let refusal = ruling.refusal.map(|reason| format!("The rules do not allow this move: {reason}."));
            check.warnings = refusal.into_iter().chain(after.summary).collect();
            (check.effects, check.follow_ups) = (after.effects, after.follow_ups);
        });
        check
    }
}

/// How far the dice that it rolled to move fell short of the best; `None` if it has not rolled.
fn shortfall(unit: Fighter) -> Option<Length> {
    if let Some(Value::Length(length)) = unit.get(Key::Shortfall) { Some(length) } else { None }
}
