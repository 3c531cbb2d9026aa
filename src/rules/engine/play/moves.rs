//! The one check of a move, whether it was declared first, seen by the camera or made by hand.

use super::context::Wanted;
use super::facing;
use super::inference::has_passed;
use crate::measure::{self, Crossing};
use crate::rules::engine::*;
use crate::table;
use crate::units::{Measured, Reach, TablePoint, UnitId};

/// A figure that is bumped, or turned where it stands, shifts by less than this.
pub const NUDGE_IN: f64 = 1.0;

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

/// `None` if it has declared no move this turn. Games of formats 1 to 4 kept no faces, but how far they fell short of the best.
fn shortfall(unit: Fighter) -> Option<Length> {
    if let Some(Value::Length(length)) = unit.get(Key::Shortfall) { Some(length) } else { None }
}

/// What the first of these faces give, if they are enough.
fn rolled(ruling: &Ruling, faces: &[u16]) -> Option<Length> {
    let done = |count| match ruling.dice.as_ref()?.enter(&faces[..count]) {
        Ok(Entered::Done(roll)) => roll.outcome.get(ALLOWANCE).and_then(on_table),
        _ => None,
    };
    (0..=faces.len()).find_map(done)
}

/// As rolled, or with the best of dice not yet rolled.
fn allowance(ruling: &Ruling, unit: Fighter, faces: &[u16]) -> Option<Length> {
    rolled(ruling, faces).or_else(|| Some(allowances(ruling)?[1].less(shortfall(unit).unwrap_or_default())))
}

impl ActionContext<'_> {
    /// How far along its path it may go. One that cannot pay for some piece may still go up to it, and that piece's kind
    /// is then given too.
    fn reach_in(&self, unit: Fighter, ruling: &Ruling, faces: &[u16]) -> Option<(f64, Option<table::Kind>)> {
        let (whole_in, walked_in) = (allowance(ruling, unit, faces)?.inches(), unit.doings().walked_in.unwrap_or(0.0));
        let up_to = |crossing: &Crossing| {
            let short_in =
                Some(crossing.from_in - unit.footprint().inner_radius()).filter(|it| it + walked_in > whole_in)?;
            let order = Order { path: measure::first_part(&self.path, short_in), ..self.order.clone() };
            let ruling = ActionContext::gather(self.field, order, Wanted::All).ok()?.ruling();
            let allowed_in = allowance(&ruling, unit, faces)?.inches();
            Some((allowed_in.min(short_in + walked_in), (allowed_in >= short_in + walked_in).then_some(crossing.kind)))
        };
        let stops = self.route.crossings.iter().filter(|_| self.gone_in() > whole_in).filter_map(up_to);
        stops.chain([(whole_in, None)]).max_by(|a, b| a.0.total_cmp(&b.0))
    }

    fn place_at(&self, unit: Fighter, gone_in: f64) -> TablePoint {
        measure::point_along(&self.path, (gone_in - unit.doings().walked_in.unwrap_or(0.0)).max(0.0))
    }

    /// Tells of a declared move, and keeps its path and its dice for when it is made.
    pub(super) fn settle_move(&self, roll: &Roll, after: &mut Consequences) {
        let Some(unit) = self.unit else { return };
        let (name, faces, own) = (unit.name(), roll.faces(), &self.field.rules.own);
        let reach = self.reach_in(unit, &self.ruling(), &faces);
        let is_short = match reach {
            Some((inches, _)) if self.is_rolled_late() => Some(self.is_surely_beyond(Length::from_inches(inches))),
            _ => roll.outcome.get(REACHES).map(|reaches| !reaches),
        };
        let shown = reach.map(|(inches, barrier)| (self.field.show(Length::from_inches(inches)), barrier));
        after.say(match (shown, is_short) {
            (None, _) => format!("{name} may move."),
            (Some((shown, _)), Some(false)) => format!("{name} may move {shown}, which is enough."),
            (Some((shown, Some(kind))), _) => format!("{name} may move only {shown}, as far as the {kind}."),
            (Some((shown, None)), Some(true)) => format!("{name} may move only {shown}, and stops short."),
            (Some((shown, None)), None) => format!("{name} may move {shown}."),
        });
        // Where each leg is a move of its own, a late roll must not serve for the next.
        for mover in self.joining.iter().chain([&unit]).filter(|_| own.legs_add_up() || !self.is_rolled_late()) {
            after.mark(*mover, Key::Shortfall, Length::ZERO);
            after.note_doings(*mover, |doings| doings.faces.clone_from(&faces));
            let owed = mover.order(Action::Move);
            after.effects.extend(
                (owed != self.order && self.field.battle.is_due(&owed)).then_some(Effect::Done { order: owed }),
            );
        }
        let stop = reach.filter(|_| is_short == Some(true)).map(|(inches, _)| self.place_at(unit, inches));
        after.note_doings(unit, |doings| {
            doings.stop = stop.or(doings.stop);
            match self.has_moved {
                true if own.legs_add_up() => doings.trail.clone_from(&self.path),
                true => {}
                false => doings.plan.clone_from(&self.leg),
            }
        });
    }

    /// With where it should have stopped, if it has gone too far.
    fn check(&self, unit: Fighter, ruling: &Ruling, seen: Option<Measured>) -> (MoveCheck, Option<TablePoint>) {
        let by_path = self.errors.get(&Key::Distance).copied().unwrap_or_default();
        let distance = seen.filter(|_| self.path.len() == 2 && unit.doings().walked_in.is_none()).unwrap_or(by_path);
        if unit.profile.is_none() || self.field.battle.is_lost(unit.id) {
            return (MoveCheck { distance, ..MoveCheck::default() }, None);
        }
        let allowance_in = self.reach_in(unit, ruling, &unit.doings().faces).map(|(inches, _)| inches);
        let short = allowance_in.filter(|most| distance.against(*most) == Reach::Beyond);
        let check = MoveCheck { distance, allowance_in, overlong: short.is_some(), ..MoveCheck::default() };
        (check, short.map(|inches| self.place_at(unit, inches)))
    }

    /// The roll that a move which has been made still needs. To ask for it must not tell of a card that is face down.
    fn dice_owed(&self, unit: Fighter, ruling: &Ruling) -> Option<(String, Order)> {
        let is_owed =
            |mover: &Fighter| self.field.due().iter().any(|(_, it)| it.is_same_roll(&mover.order(Action::Move)));
        let has_dice = allowances(ruling).is_some() && rolled(ruling, &unit.doings().faces).is_none();
        let name = if self.joining.is_empty() { unit.name() } else { unit.squad_name() };
        (has_dice && !unit.keeps_secrets() && !self.joining.iter().chain([&unit]).any(is_owed))
            .then(|| (format!("Roll for the move of {name}"), unit.order(Action::Move)))
    }
}

impl<'a> IndexedContext<'a> {
    /// Whether the move that a unit has made this turn would be too long, were it this order.
    pub fn is_overlong(&'a self, order: Order) -> bool {
        let check = |it: ActionContext| it.unit.is_some_and(|unit| it.check(unit, &it.ruling(), None).0.overlong);
        ActionContext::gather(self, order, Wanted::All).is_ok_and(check)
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
            let ruling = context.ruling();
            let rolled = shortfall(unit).and_then(|_| allowance(&ruling, unit, &unit.doings().faces));
            Some(
                rolled
                    .map_or(allowances(&ruling)?, |it| [it; 2])
                    .map(|all| (all.inches() - context.gone_in()).max(0.0)),
            )
        })
    }

    /// The unit stands where its move ended, and `before` is how it stood. `seen` is the straight length of this leg
    /// with the errors of both rim fits.
    pub fn check_move(&self, before: &table::Unit, seen: Option<Measured>) -> MoveCheck {
        let Some(now) = self.troops.get(before.id) else { return MoveCheck::default() };
        let (unit, from, to) = (before.id, before.base.footprint.at, now.base.footprint.at);
        if let Some(check) = self.put_back(unit, to) {
            return check;
        }
        let lead = self.steps_before(before, to);
        let mut battle = self.battle.after(&lead);
        let done = battle.doings(unit).clone();
        let leg = measure::followed(&done.plan, from, to)
            .unwrap_or_else(|| measure::likeliest_way(from, to, now.base.footprint.inner_radius(), self.terrain));
        let front_deg = facing::front_deg(before, self.state(unit).kind(), self.battle);
        if done.trail.is_empty() {
            battle.apply(&Effect::Doings { unit, doings: UnitTurnRecord { first_front_deg: front_deg, ..done } });
        }
        let check =
            RulesContext { battle: &battle, ..*self }.indexed(|field| check_leg(field, unit, leg, front_deg, seen));
        check.map(|check| MoveCheck { effects: [lead, check.effects].concat(), ..check }).unwrap_or_default()
    }

    /// The steps that a move shows to have passed. A nudge shows none, and nor does a move that was declared before.
    fn steps_before(&self, before: &table::Unit, to: TablePoint) -> Vec<Effect> {
        let marked = |key| self.battle.marker(before.id, key).is_some();
        if before.base.footprint.at.distance_to(to) < NUDGE_IN || (marked(Key::Shortfall) && !marked(Key::Moving)) {
            return Vec::new();
        }
        let mut troops = self.troops.clone();
        troops.correct(&table::Correction::Place { unit: before.id, base: before.base });
        let mut lead = RulesContext { troops: &troops, ..*self }.catch_up_with_move(before.id);
        if has_passed(self.battle.turn(), self.battle.after(&lead).turn()) {
            lead.push(Effect::Inferred { back: self.battle.reverse(&lead) });
        }
        lead
    }

    /// One that had to stop short, and is put back along its own trail, has made the shorter move and not a second one.
    fn put_back(&self, unit: UnitId, to: TablePoint) -> Option<MoveCheck> {
        let done = self.battle.doings(unit);
        let is_on_trail = |at: TablePoint| measure::followed(&done.trail, *done.trail.first()?, at);
        let trail = done.stop.and_then(is_on_trail).and(is_on_trail(to))?;
        let shorter = Effect::Doings { unit, doings: UnitTurnRecord { trail, stop: None, ..done.clone() } };
        let battle = self.battle.after(std::slice::from_ref(&shorter));
        let check = RulesContext { battle: &battle, ..*self }.recheck_move(unit)?;
        Some(MoveCheck { effects: [vec![shorter], check.effects].concat(), ..check })
    }

    /// Where its move began, and what gives that move back. Dice that were rolled for it stand.
    pub fn move_taken_back(&self, unit: UnitId) -> Option<(TablePoint, Vec<Effect>)> {
        self.indexed(|field| {
            let (unit, mut after) = (field.unit(unit)?, Consequences::default());
            let start = unit.doings().trail.first().copied().or(unit.placed.came_from)?;
            let has_done_more = shortfall(unit).is_some() || unit.flag(Key::Fired);
            after.unmark(unit, if has_done_more { &[Key::Moving] } else { &[Key::Moving, Key::Acted] });
            after.note_doings(unit, |doings| (doings.trail, doings.stop) = Default::default());
            Some((start, after.effects))
        })
    }

    /// This turn's move against its allowance once more, as after its dice or its front. `None` if it has not moved.
    pub fn recheck_move(&self, unit: UnitId) -> Option<MoveCheck> {
        self.indexed(|field| {
            let unit = field.unit(unit).filter(|unit| unit.doings().trail.len() > 1)?;
            let (context, mut after) =
                (ActionContext::gather(field, unit.order(Action::Move), Wanted::All).ok()?, Consequences::default());
            let (check, stop) = context.check(unit, &context.ruling(), None);
            after.note_doings(unit, |doings| doings.stop = stop.or(doings.stop));
            Some(MoveCheck { effects: after.effects, ..check })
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
    let ruling = context.ruling();
    let (check, stop) = context.check(unit, &ruling, seen);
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
        after.note_doings(unit, |doings| (doings.trail, doings.stop) = (context.path.clone(), stop));
    } else {
        after.unmark(unit, &[Key::Shortfall]);
        after.note_doings(unit, |doings| (doings.faces, doings.stop) = Default::default());
    }
    context.dice_owed(unit, &ruling).into_iter().for_each(|roll| after.owe(roll));
    let front_deg = context.route.heading_deg.and_then(|heading| facing::front_after_move(unit, front_deg, heading));
    after.effects.extend(front_deg.map(|front_deg| Effect::Front { unit: unit.id, front_deg }));
    own.moved(&context, unit, check.overlong, &mut after);
    let refusal = ruling.refusal.map(|reason| format!("the rules do not allow it: {reason}"));
    let breaches = refusal.into_iter().chain(context.breaches).collect();
    Some(MoveCheck { effects: after.effects, breaches, told: after.summary, ..check })
}
