//! From an order to a proposal: its facts, its odds, and both answers when a length is too close to call.

use super::context::Wanted;
use crate::rules::engine::*;
use crate::units::{LengthUnit, Measured, Reach};

/// How far to either side of a limit its two cases are taken.
const HAIR: Length = Length::whole(1, LengthUnit::Inch).scaled(1, 100);

impl Field<'_> {
    pub fn propose(&self, order: &Order) -> Result<Proposal, RulesError> {
        self.indexed(|field| {
            let mut context = ActionContext::gather(field, order.clone(), Wanted::All)?;
            warn_of_units(&mut context);
            context.check_turn();
            let mut ruling = context.ruling();
            let rollers = rollers(&context);
            for (purpose, name) in &rollers {
                ruling.need = ruling.need.replacen(purpose, &format!("for {name}"), 1);
            }
            let ids = |units: &[Fighter]| units.iter().map(|unit| unit.id).collect();
            let is_open =
                |fact: &Fact| !matches!(fact, Fact::Target(_)) || !context.target.is_some_and(Fighter::is_concealed);
            Ok(Proposal {
                title: title(&context),
                facts: context.spec.facts().filter(is_open).map(|fact| fact_line(&context, fact)).collect(),
                close_call: close_call(&context, &ruling),
                situation: context.situation(order.action),
                caught: ids(&context.caught),
                joining: ids(&context.joining),
                ruling,
                rollers,
                order: context.order,
                measurement: context.measurement,
                templates: context.templates,
                warnings: [context.warnings, context.breaches].concat(),
            })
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
    let label = context.label;
    match (context.unit, context.target.filter(|_| matches!(context.spec.needs, Needs::Target | Needs::Aim))) {
        (Some(unit), Some(target)) => format!("{label}: {} at {}", unit.name(), target.name()),
        (Some(one), None) | (None, Some(one)) => format!("{label}: {}", one.name()),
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

/// The nearest limit inside a measured length's interval that changes the answer.
fn close_call(context: &ActionContext, ruling: &Ruling) -> Option<CloseCall> {
    let doubtful = |&(key, limit): &(Key, Length)| {
        let measured =
            *context.errors.get(&key).filter(|_| !context.order.overrides.contains_key(&Fact::Measured(key)))?;
        let touching = measured.inches == 0.0 && limit == Length::ZERO;
        (measured.against(limit.inches()) == Reach::TooCloseToCall && !touching).then_some((key, measured, limit))
    };
    let mut doubts: Vec<_> = ruling.limits.iter().filter_map(doubtful).collect();
    let off = |(_, measured, limit): &(Key, Measured, Length)| (measured.inches - limit.inches()).abs();
    doubts.sort_by(|a, b| off(a).total_cmp(&off(b)));
    doubts.into_iter().find_map(|(key, measured, limit)| {
        let (fact, best) = (Fact::Measured(key), Length::from_inches(measured.inches));
        let case = |length| {
            let context =
                ActionContext::gather(context.field, context.order.clone().with(fact, length), Wanted::All).ok()?;
            Some((Value::Length(length), context.ruling()))
        };
        let cases = [case(best.min(limit.less(HAIR)))?, case(best.max(limit.plus(HAIR)))?];
        let [(_, shorter), (_, longer)] = &cases;
        let differ = shorter.refusal.is_some() != longer.refusal.is_some() || shorter.odds != longer.odds;
        differ.then_some(CloseCall { fact, limit, cases })
    })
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
    if let (Some(own), Some((stand_in, FactSource::Assumed))) = (own, context.sourced(Fact::Attacker(Key::Weapon))) {
        let [own, stand_in] = [own, stand_in].map(|weapon| crate::units::spoken(&weapon.to_string()));
        context
            .warn(true, format_args!("its {own} does not suit this action, so the weapon is taken to be {stand_in}"));
    }
}
