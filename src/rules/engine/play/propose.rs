//! From an order to a proposal: its facts, its odds, and both answers when a length is too close to call.

use super::context::Wanted;
use super::inference::has_passed;
use super::veiled::UNKNOWN_ACTION;
use crate::rules::engine::*;
use crate::units::{LengthUnit, Measured, Reach};

/// How far to either side of a limit its two cases are taken.
const HAIR: Length = Length::whole(1, LengthUnit::Inch).scaled(1, 100);

impl RulesContext<'_> {
    pub fn propose(&self, order: &Order) -> Result<Proposal, RulesError> {
        RulesContext { battle: &self.battle.after(&self.catch_up(order)), ..*self }.indexed(|field| {
            let (judged, has_read_no_secret) = field.watching(|| {
                ActionContext::gather(field, order.clone(), Wanted::All).map(|context| (context.ruling(), context))
            });
            let (mut ruling, mut context) = judged?;
            let is_known = has_read_no_secret && !context.names_a_secret();
            if !is_known {
                (ruling, context.warnings, context.breaches) = (Ruling::not_known(), Vec::new(), Vec::new());
            }
            if !context.is_action_secret() {
                warn_of_units(&mut context);
                warn_of_hulls(&mut context);
                context.check_turn();
                let (heading, has_passed) = (field.heading(field.turn()), has_passed(self.battle.turn(), field.turn()));
                context.warn(has_passed, format_args!("this begins {heading}"));
            }
            let rollers = rollers(&context);
            for (purpose, name) in &rollers {
                ruling.need = ruling.need.replacen(purpose, &format!("for {name}"), 1);
            }
            let ids = |units: &[Fighter]| units.iter().map(|unit| unit.id).collect();
            let facts = context.spec.facts().filter(|fact| is_known || context.may_show(*fact));
            let is_at_a_hidden_enemy = context
                .unit
                .zip(context.target)
                .is_some_and(|(unit, target)| target.is_hidden() && !target.is_friend(unit));
            let proposal = Proposal {
                title: title(&context),
                facts: facts.map(|fact| fact_line(&context, fact)).collect(),
                is_known,
                close_call: if is_known { close_call(&context, &ruling) } else { None },
                situation: context.situation(order.action),
                caught: ids(&context.caught),
                joining: ids(&context.joining),
                may_allot: context.may_allot,
                ruling,
                rollers,
                order: context.order,
                measurement: context.measurement,
                templates: context.templates,
                warnings: [context.warnings, context.breaches].concat(),
                is_in_vain: false,
                unasked: Vec::new(),
            };
            Ok(if is_at_a_hidden_enemy { proposal.taken_blind() } else { proposal })
        })
    }
}

impl ActionContext<'_> {
    pub(super) fn is_too_close_to_call(&self) -> bool {
        close_call(self, &self.ruling()).is_some()
    }
}

fn rollers(context: &ActionContext) -> Vec<(&'static str, String)> {
    match (context.order.action, context.unit.zip(context.target)) {
        (Action::Initiative, _) => Opposed::SIDES.into_iter().zip(context.field.forces.sides.clone()).collect(),
        (Action::Melee, Some((unit, target))) => {
            Opposed::FIGHTERS.into_iter().zip([unit.name(), target.name()]).collect()
        }
        _ => Vec::new(),
    }
}

fn title(context: &ActionContext) -> String {
    let label = if context.is_action_secret() { UNKNOWN_ACTION } else { context.label };
    let parties = context.field.parties(&context.order).unwrap_or_default();
    let name = |unit: Fighter, end: usize| if parties[end].len() > 1 { unit.squad_name() } else { unit.name() };
    match (context.unit, context.target.filter(|_| matches!(context.spec.needs, Needs::Target | Needs::Aim))) {
        (Some(unit), Some(target)) => format!("{label}: {} at {}", name(unit, 0), name(target, 1)),
        (Some(one), None) | (None, Some(one)) => format!("{label}: {}", name(one, 0)),
        (None, None) => label.into(),
    }
}

fn fact_line(context: &ActionContext, fact: Fact) -> FactLine {
    let ruleset = context.field.rules.ruleset();
    let (value, source) = (context.get(fact), context.sourced(fact).map_or(FactSource::Assumed, |(_, source)| source));
    let shown = match (value, context.errors.get(&fact.key())) {
        (Some(_), Some(length)) if source == FactSource::Measured => length.show_with_inches(ruleset.unit()),
        (Some(value), _) => value.show(ruleset.unit()),
        (None, _) => "not given".into(),
    };
    FactLine { fact, input: ruleset.input_for(context.spec, fact), value, shown, source }
}

/// The nearest limit inside a measured length's interval that changes the answer. The attacker's own come first.
fn close_call(context: &ActionContext, ruling: &Ruling) -> Option<CloseCall> {
    // A move that has been made has the benefit of the doubt, when its dice are rolled afterwards.
    let is_open = |key: Key| !context.is_declared(Fact::Measured(key)) && !context.is_rolled_late();
    let own = ruling.limits.iter().filter(|(key, _)| is_open(*key));
    let own = own.filter_map(|&(key, limit)| Some((None, key, *context.errors.get(&key)?, limit)));
    let comrades = context.comrades_limits.iter().map(|&(unit, range, limit)| (Some(unit), Key::Range, range, limit));
    let mut doubts: Vec<_> = own.chain(comrades).collect();
    doubts.retain(|(_, _, measured, limit)| {
        let touching = measured.inches == 0.0 && *limit == Length::ZERO;
        measured.against(limit.inches()) == Reach::TooCloseToCall && !touching
    });
    let off = |measured: &Measured, limit: &Length| (measured.inches - limit.inches()).abs();
    doubts.sort_by(|a, b| a.0.is_some().cmp(&b.0.is_some()).then(off(&a.2, &a.3).total_cmp(&off(&b.2, &b.3))));
    doubts.into_iter().find_map(|(comrade, key, measured, limit)| {
        let (fact, best) = (Fact::Measured(key), Length::from_inches(measured.inches));
        let case = |length| {
            let order = context.order.clone().with_length(fact, comrade.map(|unit| unit.id), length);
            Some((length, ActionContext::gather(context.field, order, Wanted::All).ok()?.ruling()))
        };
        let cases = [case(best.min(limit.less(HAIR)))?, case(best.max(limit.plus(HAIR)))?];
        let [(_, shorter), (_, longer)] = &cases;
        let differ = shorter.refusal.is_some() != longer.refusal.is_some() || shorter.odds != longer.odds;
        let comrade = comrade.map(|unit| Comrade { unit: unit.id, name: unit.name(), range: measured });
        differ.then_some(CloseCall { fact, limit, cases, comrade })
    })
}

/// The picture shows that it is a vehicle, but not which.
fn warn_of_hulls(context: &mut ActionContext) {
    for (unit, fact) in [(context.unit, Fact::Attacker(Key::Kind)), (context.target, Fact::Target(Key::Kind))] {
        let is_unsaid = |unit: &Fighter| unit.squad().is_none() && unit.given(Key::Kind).is_none();
        let Some(unit) = unit.filter(|unit| unit.placed.base.is_hull() && is_unsaid(unit)) else { continue };
        let taken = match unit.hull {
            Some(kind) => format!("so its kind is taken to be {}", crate::units::spoken(&kind.to_string())),
            None => "but these rules name no vehicle".into(),
        };
        context.warn(!context.is_declared(fact), format_args!("{} looks like a vehicle, {taken}", unit.name()));
    }
}

fn warn_of_units(context: &mut ActionContext) {
    let action = context.order.action;
    for unit in
        [context.unit, context.target].into_iter().flatten().filter(|unit| context.field.battle.is_lost(unit.id))
    {
        context.warn(true, format_args!("{} is already a casualty", unit.name()));
    }
    let friendly = context.unit.zip(context.target).is_some_and(|(unit, target)| unit.is_friend(target));
    let may_be = matches!(action, Action::ReplaceHq | Action::Smoke | Action::Board) || context.order.is_under_shell();
    context.warn(friendly && !may_be, "the target is on the same side");
    for rider in [context.unit, context.target].into_iter().flatten() {
        let rides = context.field.battle.carrier(rider.id).is_some();
        context.warn(rides, format_args!("{} is a passenger; set it down first", rider.name()));
    }
    let own = context.unit.and_then(|unit| unit.get(Key::Weapon)).filter(|_| context.spec.needs != Needs::Unit);
    if let (Some(own), Some((stand_in, FactSource::Assumed))) = (own, context.sourced(Fact::Attacker(Key::Weapon)))
        && own != stand_in
    {
        let [own, stand_in] = [own, stand_in].map(|weapon| crate::units::spoken(&weapon.to_string()));
        context
            .warn(true, format_args!("its {own} does not suit this action, so the weapon is taken to be {stand_in}"));
    }
}
