//! From an order to a proposal: its facts, its odds, and both answers when a length is too close to call.

use super::scene::{Scene, Unit};
use super::{Draft, Field};
use crate::rules::battle::TurnStep;
use crate::rules::facts::{Fact, Key, Value};
use crate::rules::menu::Needs;
use crate::rules::order::{CloseCall, FactLine, FactSource, Order, Proposal};
use crate::rules::ruling::{RulesError, Ruling};
use crate::rules::words::Action;
use crate::units::{Length, LengthUnit, Measured, Reach};

/// How far to either side of a limit its two cases are taken.
const HAIR: Length = Length::whole(1, LengthUnit::Inch).scaled(1, 100);

impl Field<'_> {
    pub fn propose(&self, order: &Order) -> Result<Proposal, RulesError> {
        self.with_scene(|scene| {
            let mut draft = Draft::gather(scene, order.clone(), false)?;
            warn_of_units(scene, &mut draft);
            warn_of_turn(scene, &mut draft);
            let ruling = draft.ruling();
            let ids = |units: &[Unit]| units.iter().map(|unit| unit.id).collect();
            Ok(Proposal {
                title: title(&draft),
                facts: draft.spec.facts().map(|fact| fact_line(scene, &draft, fact)).collect(),
                close_call: close_call(scene, &draft, &ruling),
                situation: draft.situation(order.action),
                caught: ids(&draft.caught),
                joining: ids(&draft.joining),
                ruling,
                order: draft.order,
                measurement: draft.measurement,
                templates: draft.templates,
                warnings: draft.warnings,
            })
        })
    }
}

fn title(draft: &Draft) -> String {
    let label = draft.spec.label;
    match (draft.unit, draft.target.filter(|_| matches!(draft.spec.needs, Needs::Target | Needs::Aim))) {
        (Some(unit), Some(target)) => format!("{label}: {} at {}", unit.name(), target.name()),
        (Some(one), None) | (None, Some(one)) => format!("{label}: {}", one.name()),
        (None, None) => label.into(),
    }
}

fn fact_line(scene: &Scene, draft: &Draft, fact: Fact) -> FactLine {
    let ruleset = scene.field.rules.ruleset();
    let (value, source) = (draft.get(fact), draft.sourced(fact).map_or(FactSource::Assumed, |(_, source)| source));
    let shown = match (value, draft.errors.get(&fact.key())) {
        (Some(_), Some(length)) if source == FactSource::Measured => length.show_with_inches(ruleset.unit()),
        (Some(value), _) => value.show(ruleset.unit()),
        (None, _) => "not given".into(),
    };
    FactLine { fact, input: ruleset.input_for(draft.spec, fact), value, shown, source }
}

/// The nearest limit inside a measured length's interval that changes the answer.
fn close_call(scene: &Scene, draft: &Draft, ruling: &Ruling) -> Option<CloseCall> {
    let doubtful = |&(key, limit): &(Key, Length)| {
        let measured = *draft.errors.get(&key).filter(|_| !draft.order.overrides.contains_key(&Fact::Measured(key)))?;
        let touching = measured.inches == 0.0 && limit == Length::ZERO;
        (measured.against(limit.inches()) == Reach::TooCloseToCall && !touching).then_some((key, measured, limit))
    };
    let mut doubts: Vec<_> = ruling.limits.iter().filter_map(doubtful).collect();
    let off = |(_, measured, limit): &(Key, Measured, Length)| (measured.inches - limit.inches()).abs();
    doubts.sort_by(|a, b| off(a).total_cmp(&off(b)));
    doubts.into_iter().find_map(|(key, measured, limit)| {
        let (fact, best) = (Fact::Measured(key), Length::from_inches(measured.inches));
        let case = |length| {
            let draft = Draft::gather(scene, draft.order.clone().with(fact, length), false).ok()?;
            Some((Value::Length(length), draft.ruling()))
        };
        let cases = [case(best.min(limit.less(HAIR)))?, case(best.max(limit.plus(HAIR)))?];
        let [(_, shorter), (_, longer)] = &cases;
        let differ = shorter.refusal.is_some() != longer.refusal.is_some() || shorter.odds != longer.odds;
        differ.then_some(CloseCall { fact, limit, cases })
    })
}

fn warn_of_units(scene: &Scene, draft: &mut Draft) {
    let (field, action) = (scene.field, draft.order.action);
    for unit in [draft.unit, draft.target].into_iter().flatten().filter(|unit| field.battle.is_lost(unit.id)) {
        draft.warn(true, format_args!("{} is already a casualty", unit.name()));
    }
    let friendly = draft.unit.zip(draft.target).is_some_and(|(unit, target)| unit.is_friend(target));
    draft.warn(friendly && !matches!(action, Action::ReplaceHq | Action::Smoke), "the target is on the same side");
    let own = draft.unit.and_then(|unit| unit.get(Key::Weapon)).filter(|_| draft.spec.needs != Needs::Unit);
    if let (Some(own), Some((stand_in, FactSource::Assumed))) = (own, draft.sourced(Fact::Attacker(Key::Weapon))) {
        draft.warn(true, format_args!("its {own} does not suit this action, so the weapon is taken to be {stand_in}"));
    }
}

fn warn_of_turn(scene: &Scene, draft: &mut Draft) {
    let (turn, play, action) = (scene.turn(), scene.field.rules.play(), draft.order.action);
    let steps = play.steps_for(action);
    if turn.step == TurnStep::Deploy || steps.is_empty() {
        return;
    }
    let side = draft.unit.and_then(Unit::side).filter(|_| !play.sequence().simultaneous);
    if side.is_some_and(|side| side != turn.side) {
        draft.warn(true, format_args!("it is the turn of {}", scene.side_name(turn.side)));
    } else {
        let (now, proper) = (turn.step.label(), steps[0].label());
        draft.warn(!steps.contains(&turn.step), format_args!("the step is {now}, and this belongs in {proper}"));
    }
}
