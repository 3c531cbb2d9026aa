//! Shots, barrages and strikes on the table, and what their hits do.

use super::command::{is_frozen, is_hq};
use super::{PINNED, Values};
use crate::measure::bearing_deg;
use crate::rules::engine::*;
use crate::table::{BaseSpec, Shape};
use crate::units::{TablePoint, UnitId};

const ONE_ATTACK: &str = "it has been attacked this turn; all shots at one element form one attack";

pub fn resolve_test(unit: Fighter) -> (String, Order) {
    (format!("Resolve test: {}", unit.squad_name()), unit.order(Action::Morale))
}

/// Those at whom it has shots still to roll.
pub fn allotted(unit: Fighter) -> impl Iterator<Item = UnitId> {
    [unit.doings().allotted, unit.doings().also_allotted].into_iter().flatten()
}

/// One for each element that shots have been allotted at, led by the first to allot.
pub fn attacks(field: &IndexedContext, side: usize) -> Vec<(String, Order)> {
    let mut seen = std::collections::BTreeSet::new();
    let attack = |(unit, target): (Fighter, UnitId)| {
        let target = field.unit(target).filter(|it| !field.battle.is_lost(it.id) && seen.insert(it.id))?;
        Some((format!("Roll the attack on {}", target.name()), unit.order_at(Action::Shoot, target)))
    };
    field.of_side(side).flat_map(|unit| allotted(unit).map(move |target| (unit, target))).filter_map(attack).collect()
}

/// Why an element may not add a shot to those that it has allotted or made.
pub fn no_more_shots(unit: Fighter) -> Option<&'static str> {
    match (allotted(unit).count(), unit.flag(Key::Fired), unit.flag(Key::Moving)) {
        (1.., _, true) | (_, true, true) => Some("only an element that does nothing else shoots again"),
        (_, true, _) => Some("every shot is allotted before any is rolled"),
        (2.., ..) => Some("an element shoots at most twice (a house rule)"),
        _ => None,
    }
}

pub fn observe_shot<'a>(context: &mut ActionContext<'a>, unit: Fighter<'a>, target: Fighter<'a>) {
    let observed = context.settled(Action::Spot, SPOTTED);
    context.measure(Key::Observed, observed);
    take_dug_in_cover(context, target);
    let has_allotted = |other: &Fighter| allotted(*other).any(|it| it == target.id);
    if context.order.action == Action::Shoot {
        let others = context.field.units.iter().copied().filter(|other| other.id != unit.id && has_allotted(other));
        context.join(others.map(|other| (other, target)), &[]);
    }
    context.breach(target.flag(Key::UnderFire), ONE_ATTACK);
    no_more_shots(unit).into_iter().for_each(|why| context.breach(!has_allotted(&unit), why));
}

pub fn take_dug_in_cover(context: &mut ActionContext, target: Fighter) {
    if target.flag(Key::DugIn) && context.choice::<Cover>(Fact::Measured) != Cover::Hard {
        context.set(Fact::Measured(Key::Cover), Cover::Hard, FactSource::Roster);
        context.house.push("a prepared position is hard cover".into());
    }
}

pub fn settle_zone(context: &ActionContext, outcome: &Outcome, after: &mut Consequences) {
    let (count, is_strike) = (outcome.count(PINNED) as usize, context.order.action == Action::Strike);
    after.say(format_args!("The {} pins {}.", if is_strike { "strike" } else { "barrage" }, counted(count, "element")));
    after.templates.clone_from(&context.templates);
    for target in context.caught.iter().take(count) {
        after.mark(*target, Key::Pinned, true);
        after.mark(*target, Key::UnderFire, true);
        let gun = context.order.unit.filter(|_| !is_strike);
        let mut order = Order { aim: context.aim(), ..Order::new(Action::Bombard, gun, Some(target.id)) };
        order.overrides.extend(context.order.overrides.iter().filter(|(fact, _)| matches!(fact, Fact::Attacker(_))));
        after.owe_for_shell(context, &target.name(), order);
    }
    if let Some(caller) = context.unit.filter(|_| is_strike) {
        after.mark(caller, Key::Shots, context.count(Fact::Attacker(Key::Shots)).saturating_sub(1));
    }
}

impl Values {
    /// Of a barrage or a strike.
    pub(super) fn observe_zone<'a>(&self, context: &mut ActionContext<'a>, aim: TablePoint) {
        let field = context.field;
        let Some(unit) = context.unit else {
            return context.require(false, "choose the element that fires or calls it");
        };
        let size_in = [self.text.barrage_deep_m, self.text.barrage_wide_m]
            .map(|side| self.house.on_table(side).inches().max(1e-3));
        let zone = BaseSpec { shape: Shape::Rect, size_in }.at(aim, bearing_deg(unit.at(), aim));
        context.caught = field.under(&zone);
        context.caught.retain(|other| other.id != unit.id && !other.is_friend(unit));
        context.measure(Key::UnderTemplate, context.caught.len() as u32);
        context.draw(context.order.action, zone);
        let is_in_command = |element: &Fighter| !element.flag(Key::OutOfCommand);
        let mut observers = field.squad(unit);
        observers
            .retain(|it| it.id == unit.id || (unit.flag(Key::Mortars) && is_in_command(&unit) && is_in_command(it)));
        observers.retain(|observer| field.sees_place(*observer, aim));
        context.measure(Key::LineOfSight, !observers.is_empty());
        let is_observed = |target: &Fighter<'a>| {
            let looks = observers.iter().filter_map(|it| field.outcome(it.order_at(Action::Spot, *target)));
            looks.into_iter().any(|look| look.is(SPOTTED))
        };
        context.measure(Key::Observed, context.caught.is_empty() || context.caught.iter().any(is_observed));
        if let Some(again) = context.caught.iter().find(|it| it.flag(Key::UnderFire)) {
            context.breach(true, ONE_ATTACK.replacen("it", &again.name(), 1));
        }
        if context.order.action == Action::Barrage {
            if !unit.flag(Key::Mortars) {
                context.find_friends_before(unit, aim);
            }
            return context
                .breach(unit.flag(Key::Fired) || allotted(unit).count() > 0, "it has already fired this turn");
        }
        let lacks_radio =
            unit.kind() == Kind::Hq && unit.choice::<Level>() >= Level::Regiment && !unit.flag(Key::Radio);
        context.require(!lacks_radio, "an HQ of its level does nothing without a radio vehicle, tent or bunker");
        if unit.kind() != Kind::Scout {
            context.require(is_hq(unit), "only an HQ, a FOO or an ALO calls artillery or air");
            context.require(
                !is_frozen(field, unit),
                "its orders are frozen, so only a FOO or an ALO calls artillery or air",
            );
        }
    }

    pub(super) fn take_hits<'a>(
        &self,
        context: &ActionContext<'a>,
        target: Fighter<'a>,
        hits: u32,
        after: &mut Consequences,
    ) {
        if hits == 0 {
            return;
        }
        let (before, quality) = match context.target.is_some_and(|aimed_at| aimed_at.id == target.id) {
            true => (context.count(Fact::Target(Key::Hits)), context.choice(Fact::Target)),
            false => (target.count(Key::Hits), target.choice::<Quality>()),
        };
        let (taken, to_remove) = (before + hits, self.house.hits_to_remove[&quality]);
        after.mark(target, Key::Hits, taken);
        if taken < to_remove {
            after.mark(target, Key::Pinned, true);
            return after.say(format_args!(
                "{} is pinned, with {taken} of the {to_remove} hits that remove it (a house value).",
                target.name()
            ));
        }
        after.lose(target, &format!("is removed, at {to_remove} hits (a house value)"));
        if is_hq(target) {
            after.say("The orders of all under it are frozen, and only observers may call artillery or air support.");
        }
        self.test_resolve(context.field, &context.field.squad(target).split_off(1), after);
    }

    /// `left` is what remains of a company that has just lost an element.
    pub(super) fn test_resolve<'a>(&self, field: &IndexedContext<'a>, left: &[Fighter<'a>], after: &mut Consequences) {
        let Some(full) = left.first().map(|survivor| field.mustered(*survivor).count()) else { return };
        if 100 * full.saturating_sub(left.len()) >= full * self.house.resolve_after_percent as usize {
            let share = self.house.resolve_after_percent;
            after.say(format_args!("Its company must test its resolve, having lost {share}% (a house value) or more."));
            left.iter().for_each(|element| after.mark(*element, Key::TestDue, true));
        }
    }
}
