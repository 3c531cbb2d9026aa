//! The one check of a move, whether it was declared first, seen by the camera or made by hand.

use super::context::Wanted;
use super::facing;
use crate::measure;
use crate::rules::engine::*;
use crate::table;
use crate::units::{Measured, Reach, TablePoint, UnitId};

/// What the rules make of a move that has been made.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MoveCheck {
    /// All that it has moved this turn.
    pub distance: Measured,
    /// As rolled, or with the best of dice not yet rolled. `None` when the rules give it none.
    pub allowance_in: Option<f64>,
    /// Longer than the allowance by more than the error.
    pub overlong: bool,
    pub effects: Vec<Effect>,
    /// What else is against the rules, each worded to follow "It moved, but".
    pub breaches: Vec<String>,
    /// What came of it, a sentence each.
    pub told: Vec<String>,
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

/// How far the dice of its declared move fell short of the best; `None` if it has declared none this turn.
fn shortfall(unit: Fighter) -> Option<Length> {
    if let Some(Value::Length(length)) = unit.get(Key::Shortfall) { Some(length) } else { None }
}

impl ActionContext<'_> {
    /// Tells of a declared move, and keeps its path and its dice for when it is made.
    pub(super) fn settle_move(&self, ruling: &Ruling, outcome: &Outcome, after: &mut Consequences) {
        let Some(unit) = self.unit else { return };
        let (name, allowance) = (unit.name(), outcome.get(ALLOWANCE).and_then(on_table));
        after.say(match (allowance.map(|it| self.field.show(it)), outcome.get(REACHES)) {
            (None, _) => format!("{name} may move."),
            (Some(shown), Some(true)) => format!("{name} may move {shown}, which is enough."),
            (Some(shown), Some(false)) => format!("{name} may move only {shown}, and stops short."),
            (Some(shown), None) => format!("{name} may move {shown}."),
        });
        let short = allowances(ruling).zip(allowance).map(|([_, most], allowance)| most.less(allowance));
        for mover in self.joining.iter().chain([&unit]) {
            after.mark(*mover, Key::Shortfall, short.unwrap_or_default());
        }
        after.note_doings(unit, |doings| match self.has_moved {
            true if self.field.rules.own.legs_add_up() => doings.trail.clone_from(&self.path),
            true => {}
            false => doings.plan.clone_from(&self.leg),
        });
    }

    fn check(&self, unit: Fighter, seen: Option<Measured>) -> (MoveCheck, Option<String>) {
        let by_path = self.errors.get(&Key::Distance).copied().unwrap_or_default();
        let distance = seen.filter(|_| self.path.len() == 2).unwrap_or(by_path);
        if unit.profile.is_none() || self.field.battle.is_lost(unit.id) {
            return (MoveCheck { distance, ..MoveCheck::default() }, None);
        }
        let ruling = self.ruling();
        let allowance_in = allowances(&ruling).map(|[_, most]| most.less(shortfall(unit).unwrap_or_default()).inches());
        let overlong = allowance_in.is_some_and(|most| distance.against(most) == Reach::Beyond);
        (MoveCheck { distance, allowance_in, overlong, ..MoveCheck::default() }, ruling.refusal)
    }
}

impl RulesContext<'_> {
    /// The least and the most that it can still move over open ground, which differ when dice decide.
    pub fn allowance_in(&self, unit: UnitId) -> Option<[f64; 2]> {
        self.indexed(|field| {
            let unit = field.unit(unit)?;
            let order = Order { path: vec![unit.at()], ..unit.order(Action::Move) };
            // Far from any enemy, since a ruleset may keep a move away from one.
            let order = order.with(Fact::Measured(Key::Range), Length::from_inches(f64::MAX));
            let context = field.if_known(|| ActionContext::gather(field, order, Wanted::All))?.ok()?;
            let [least, most] = allowances(&context.ruling())?;
            let rolled = shortfall(unit).map(|shortfall| [most.less(shortfall); 2]);
            Some(rolled.unwrap_or([least, most]).map(|all| (all.inches() - context.route.length_in).max(0.0)))
        })
    }

    /// The unit stands where its move ended, and `before` is how it stood. `seen` is the straight length of this leg
    /// with the errors of both rim fits.
    pub fn check_move(&self, before: &table::Unit, seen: Option<Measured>) -> MoveCheck {
        let Some(now) = self.troops.get(before.id) else { return MoveCheck::default() };
        let (from, to, done) = (before.base.footprint.at, now.base.footprint.at, self.battle.doings(before.id));
        let leg = measure::followed(&done.plan, from, to)
            .unwrap_or_else(|| measure::likeliest_way(from, to, now.base.footprint.inner_radius(), self.terrain));
        let front_deg = facing::front_deg(before, self.state(before.id).kind(), self.battle);
        let mut battle = self.battle.clone();
        if done.trail.is_empty() {
            battle.apply(&Effect::Doings {
                unit: before.id,
                doings: UnitTurnRecord { first_front_deg: front_deg, ..done.clone() },
            });
        }
        RulesContext { battle: &battle, ..*self }
            .indexed(|field| check_leg(field, before.id, leg, front_deg, seen))
            .unwrap_or_default()
    }

    /// Where its move began, and what gives that move back. Dice that were rolled for it stand.
    pub fn move_taken_back(&self, unit: UnitId) -> Option<(TablePoint, Vec<Effect>)> {
        self.indexed(|field| {
            let (unit, mut after) = (field.unit(unit)?, Consequences::default());
            let start = unit.doings().trail.first().copied().or(unit.placed.came_from)?;
            let has_done_more = shortfall(unit).is_some() || unit.flag(Key::Fired);
            after.unmark(unit, if has_done_more { &[Key::Moving] } else { &[Key::Moving, Key::Acted] });
            after.note_doings(unit, |doings| doings.trail.clear());
            Some((start, after.effects))
        })
    }

    /// This turn's move against its allowance once more, as after its front has been set. `None` if it has not moved.
    pub fn recheck_move(&self, unit: UnitId) -> Option<MoveCheck> {
        self.indexed(|field| {
            let unit = field.unit(unit).filter(|unit| unit.doings().trail.len() > 1)?;
            Some(ActionContext::gather(field, unit.order(Action::Move), Wanted::All).ok()?.check(unit, None).0)
        })
    }
}

fn check_leg<'a>(
    field: &'a IndexedContext<'a>,
    unit: UnitId,
    leg: Vec<TablePoint>,
    front_deg: Option<f64>,
    seen: Option<Measured>,
) -> Option<MoveCheck> {
    let (unit, own) = (field.unit(unit)?, &field.rules.own);
    let mut context =
        ActionContext::gather(field, Order { path: leg, ..unit.order(Action::Move) }, Wanted::All).ok()?;
    let (check, refusal) = context.check(unit, seen);
    if unit.profile.is_none() || field.battle.is_lost(unit.id) || field.turn().step == TurnStep::Deploy {
        return Some(check);
    }
    // A declared move was held to the turn when it was declared, and its roll may have passed the turn since.
    if shortfall(unit).is_none() {
        context.check_turn();
    }
    let mut after = Consequences::default();
    after.mark(unit, Key::Moving, true);
    if own.legs_add_up() {
        after.note_doings(unit, |doings| doings.trail.clone_from(&context.path));
    } else {
        after.unmark(unit, &[Key::Shortfall]);
    }
    let front_deg = context.route.heading_deg.and_then(|heading| facing::front_after_move(unit, front_deg, heading));
    after.effects.extend(front_deg.map(|front_deg| Effect::Front { unit: unit.id, front_deg }));
    own.moved(&context, unit, check.overlong, &mut after);
    let refusal = refusal.map(|reason| format!("the rules do not allow it: {reason}"));
    let breaches = refusal.into_iter().chain(context.breaches).collect();
    Some(MoveCheck { effects: after.effects, breaches, told: after.summary, ..check })
}
