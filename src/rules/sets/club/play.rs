//! A club's rules on the table.

use super::action::{ClubAction, Occasion};
use super::formula::Bindings;
use super::moves::{PACE, word};
use super::turn::in_the_bag;
use super::{Club, USUAL_PACE};
use crate::rules::engine::*;
use crate::units::Name;

/// The order dice of each side that are still in the bag.
pub const IN_THE_BAG: [Fact; 2] = [Fact::Attacker(Key::Dice), Fact::Target(Key::Dice)];

impl Club {
    pub(super) fn count(&self, unit: Fighter, key: Key) -> u32 {
        key.count(unit.get(key).or(self.defaults.get(key)))
    }

    /// A unit's own facts, for each of its weapons.
    fn known_of(&self, unit: Fighter) -> impl Iterator<Item = Bindings> {
        let own = |(key, _): &(Key, Input)| Some((Fact::Attacker(*key), unit.get(*key).or(self.defaults.get(*key))?));
        self.for_each_weapon(Bindings::new(self.typed.iter().filter_map(own)))
    }

    pub(super) fn has(&self, unit: Fighter, action: &ClubAction) -> bool {
        action.only.is_empty() || self.known_of(unit).any(|mut known| known.all_hold(&action.only) == Ok(true))
    }

    /// Owes each action that follows this occasion, but for `except`, where the rules allow it. `ends` is who is to take it,
    /// and whom it answers.
    pub(super) fn owe<'a>(
        &self,
        field: &'a IndexedContext<'a>,
        occasion: Occasion,
        ends: [Option<Fighter<'a>>; 2],
        except: Option<Action>,
        after: &mut Consequences,
    ) {
        let standing = |unit: Fighter<'a>| field.squad(unit).into_iter().find(|it| !field.battle.is_lost(it.id));
        let [Some(unit), other] = ends.map(|end| end.and_then(standing)) else { return };
        for action in self.actions.iter().filter(|it| it.after == Some(occasion) && Some(it.action) != except) {
            let order = Order { target: other.filter(|_| !action.is_own).map(|it| it.id), ..unit.order(action.action) };
            let order = field.between_nearest(order);
            if !field.battle.is_due(&order) && field.refusal(order.clone()).is_none() {
                after.owe((format!("{}: {}", action.label, unit.squad_name()), order));
            }
        }
    }

    /// Even out of turn, it has had its go.
    fn spend_go<'a>(&self, field: &IndexedContext<'a>, unit: Fighter<'a>, after: &mut Consequences) {
        if self.activation.is_by_squads() && !unit.flag(Key::Activated) {
            field.squad(unit).into_iter().for_each(|member| after.mark(member, Key::Activated, true));
        }
    }

    fn settle_action<'a>(
        &self,
        context: &ActionContext<'a>,
        action: &ClubAction,
        roll: &Roll,
        after: &mut Consequences,
    ) {
        let is_aimed = context.order.action == action.action;
        match action.blast.as_ref().filter(|_| is_aimed) {
            Some(blast) => blast.settle(self, context, roll, after),
            None => action.settle(self, context, &roll.outcome, after),
        }
        let is_chosen = is_aimed && action.after.is_none_or(|it| it == Occasion::Activation);
        let Some(unit) = context.unit.filter(|_| is_chosen) else { return };
        self.spend_go(context.field, unit, after);
        for actor in context.joining.iter().chain([&unit]) {
            after.effects.extend((!action.is_free).then(|| Effect::flag(actor.id, Key::Fired, true)));
            after.note_doings(*actor, |doings| {
                doings.done.extend(Some(action.action).filter(|it| *it != Action::Shoot))
            });
        }
    }
}

impl Rules for Club {
    fn judge(&self, judge: &mut Judge) -> Judged {
        if let Some(doubts) = &self.doubts {
            judge.note(format!("Mend the club's file and load it again: {doubts}"));
        }
        match (judge.spec.action, self.action(judge.spec.action)) {
            (_, Some(action)) => action.judge(self, judge),
            (Action::Initiative, _) => Ok(Dice::new(Opposed::initiative())),
            (Action::Draw, _) => {
                judge.ruling.headed_by = Some((WINNER.name().into(), "the first side's".into()));
                Ok(Dice::new(Drawn([&judge.attacker, &judge.target].map(|it| it.count(Key::Dice) as u16))))
            }
            _ => self.advance(judge),
        }
    }

    fn observe(&self, context: &mut ActionContext) {
        let target = if context.spec.needs == Needs::Unit { context.unit } else { context.target };
        context.unit.into_iter().for_each(|unit| self.observe_strength(context, unit, Fact::Attacker));
        target.into_iter().for_each(|unit| self.observe_strength(context, unit, Fact::Target));
        match (context.order.action, self.action(context.order.action), context.unit) {
            (_, Some(action), _) => self.observe_action(context, action),
            (Action::Move, _, Some(unit)) => self.observe_move(context, unit),
            (Action::Draw, ..) => {
                let dice = in_the_bag(context.field, context.field.turn());
                IN_THE_BAG.into_iter().zip(dice).for_each(|(fact, dice)| context.set(fact, dice, FactSource::Roster));
                context.require(dice != [0; 2], "the bag is empty; start the next turn");
            }
            _ => {}
        }
    }

    fn settle(&self, context: &ActionContext, roll: &Roll, after: &mut Consequences) {
        let field = context.field;
        match (context.order.action, self.action(context.order.action), context.unit) {
            (_, Some(action), _) => self.settle_action(context, action, roll, after),
            (Action::Initiative, ..) => field.settle_initiative(&roll.outcome, after),
            (Action::Draw, ..) => {
                let side = usize::from(roll.outcome.get(WINNER) != Some(Winner::Attacker));
                after.say(format_args!("{} may act with one squad.", field.side_name(side)));
                after.effects.extend(field.step_through(&[Turn { side, step: TurnStep::Activation, ..field.turn() }]));
            }
            (_, _, Some(unit)) if word(context.get(PACE)) != Name::new(USUAL_PACE) => {
                let pace = Value::Word(word(context.get(PACE)));
                context.joining.iter().chain([&unit]).for_each(|mover| after.mark(*mover, Key::Order, pace));
            }
            _ => {}
        }
    }

    fn follow_up<'a>(&self, field: &'a IndexedContext<'a>, order: &Order, outcome: &Outcome, after: &mut Consequences) {
        let Some(action) = self.action(order.action).filter(|it| !it.is_own) else { return };
        let ends = [order.target, order.unit].map(|end| field.unit(end?));
        if outcome.get(DEVIATION).is_none() {
            self.owe(field, Occasion::Action(action.action), ends, None, after);
        }
        if action.result.remove.is_some() && outcome.count(LOSSES) > 0 {
            self.owe(field, Occasion::Losses, ends, Some(action.action), after);
        }
    }

    fn suffer<'a>(&self, field: &'a IndexedContext<'a>, survivor: Fighter<'a>, _: &Facts, after: &mut Consequences) {
        self.owe(field, Occasion::Losses, [Some(survivor), None], None, after);
    }

    fn parties<'a>(
        &self,
        field: &IndexedContext<'a>,
        action: Action,
        unit: Fighter<'a>,
        target: Option<Fighter<'a>>,
    ) -> Option<[Vec<Fighter<'a>>; 2]> {
        let action = self.action(action).filter(|it| it.by_squads && it.blast.is_none())?;
        let targets = if action.is_own {
            Vec::new()
        } else {
            field.squad(target.filter(|it| it.squad().is_none() || it.squad() != unit.squad())?)
        };
        Some([self.firers(field, action, unit), targets])
    }

    fn owner_takes_losses(&self) -> bool {
        self.actions[0].by_squads
    }

    fn moved<'a>(&self, context: &ActionContext<'a>, unit: Fighter<'a>, _: bool, after: &mut Consequences) {
        let pace = word(context.get(PACE));
        if pace != Name::new(USUAL_PACE) && pace != word(unit.get(Key::Order)) {
            after.mark(unit, Key::Order, Value::word(&pace));
            after.say(format_args!("{} has gone beyond its move, so that is its {pace}.", unit.name()));
        }
        if context.gone_in() >= NUDGE_IN && !context.is_free_of_turn {
            self.spend_go(context.field, unit, after);
        }
    }

    fn sequence(&self) -> Sequence {
        self.activation.sequence()
    }

    fn after(&self, field: &IndexedContext, now: Turn) -> Turn {
        self.activation.after(field, now)
    }

    fn roll_of(&self, step: TurnStep) -> Option<(String, Order)> {
        (step == TurnStep::Draw).then(|| ("Draw an order die".into(), Order::new(Action::Draw, None, None)))
    }

    fn catch_up<'a>(&self, field: &'a IndexedContext<'a>, unit: Fighter<'a>, action: Action) -> Vec<Effect> {
        match self.activation.is_by_squads() {
            _ if self.steps_for(action).is_empty() || (action == Action::Move && unit.doings().stop.is_some()) => {
                Vec::new()
            }
            true => self.activate(field, unit, action),
            false => field.steps_up_to(unit, action),
        }
    }

    fn out_of_step(&self, field: &IndexedContext, unit: Fighter, _: Action) -> Option<String> {
        self.why_not_now(field, unit)
    }

    fn step_to(&self, field: &IndexedContext, next: Turn) -> Vec<Effect> {
        self.markers_at(field, next)
    }

    fn advise(&self, field: &IndexedContext, advice: &mut Advice) {
        self.advise_turn(field, advice);
    }

    fn steps_for(&self, action: Action) -> &'static [TurnStep] {
        let is_answer = |it: &ClubAction| it.action != action || it.after.is_some_and(|it| it != Occasion::Activation);
        match action {
            Action::Initiative | Action::Draw => &[],
            _ if self.action(action).is_some_and(is_answer) => &[],
            _ => self.sequence().steps,
        }
    }

    fn bands(&self, unit: Fighter) -> Vec<(&'static str, Length)> {
        let ranges = self.known_of(unit).filter_map(|mut known| known.length(self.reach.as_ref()?).ok());
        std::collections::BTreeSet::from_iter(ranges).into_iter().map(|reach| ("range", reach)).collect()
    }

    fn is_for(&self, field: &IndexedContext, unit: Fighter, action: Action) -> bool {
        let is_spent = self.activation.is_by_squads() && unit.flag(Key::Activated) && !unit.flag(Key::Active);
        let has_shot = |it: &ClubAction| {
            let is_mate = |other: &&Fighter| {
                other.id == unit.id || (it.by_squads && unit.squad().is_some() && other.squad() == unit.squad())
            };
            it.is_free || field.units.iter().filter(is_mate).any(|mate| !mate.flag(Key::Fired))
        };
        let is_open = |it: &ClubAction| {
            let is_chosen = it.after.is_none_or(|it| it == Occasion::Activation);
            is_chosen && self.has(unit, it) && has_shot(it) && !unit.doings().done.contains(&action)
        };
        !is_spent && self.action(action).is_none_or(is_open)
    }

    fn fire(&self, unit: Fighter, target: Fighter) -> Order {
        let own = self.actions.iter().find(|it| !it.is_own && it.after.is_none() && self.has(unit, it));
        unit.order_at(own.map_or(Action::Shoot, |it| it.action), target)
    }

    fn falls_from_above(&self, context: &ActionContext) -> bool {
        context.order.is_under_shell()
    }

    fn usual_arms(&self, sheet: &Facts) -> Vec<(Key, Value)> {
        self.usual_for(sheet.get(Key::Kind)).into_iter().flat_map(Facts::iter).collect()
    }

    fn at_muster(&self, sheet: &Facts, key: Key) -> Option<Value> {
        self.usual_for(sheet.get(Key::Kind))?.get(key)
    }

    fn default_for(&self, fact: Fact) -> Option<Value> {
        self.defaults.get(fact.key())
    }
}
