//! From a roll to what it leaves behind.

use super::scene::{Scene, Unit};
use super::{Draft, Field};
use crate::dice::{Amount, Roll};
use crate::rules::battle::{Effect, Turn, TurnStep};
use crate::rules::facts::{Key, Value};
use crate::rules::menu::Needs;
use crate::rules::order::{Order, Proposal, Resolution, Template};
use crate::rules::words::Action;
use crate::units::{counted, sentence};

#[derive(Default)]
pub struct Aftermath {
    pub summary: Vec<String>,
    pub effects: Vec<Effect>,
    pub templates: Vec<Template>,
    pub follow_ups: Vec<(String, Order)>,
}

impl Aftermath {
    pub fn say(&mut self, line: impl ToString) {
        self.summary.push(line.to_string());
    }

    /// `No hits on Tiger.`
    pub fn say_hits(&mut self, hits: u32, target: &str) {
        self.say(format_args!("{} on {target}.", sentence(counted(hits as usize, "hit"))));
    }

    pub fn mark(&mut self, unit: Unit, key: Key, value: impl Into<Value>) {
        self.effects.push(Effect::Mark { unit: unit.id, key, value: value.into() });
    }

    pub fn unmark(&mut self, unit: Unit, keys: &[Key]) {
        let marked = keys.iter().filter(|key| unit.get(**key).is_some());
        self.effects.extend(marked.map(|key| Effect::Unmark { unit: unit.id, key: *key }));
    }

    pub fn lose(&mut self, unit: Unit, how: &str) {
        self.say(format_args!("{} {how}.", unit.name()));
        self.effects.push(Effect::Lose { unit: unit.id });
    }

    pub fn offer(&mut self, text: impl ToString, order: Order) {
        self.follow_ups.push((text.to_string(), order));
    }
}

impl Field<'_> {
    /// Apply the resolution's effects to the battle, and keep the rest for the record.
    pub fn resolve(&self, proposal: &Proposal, roll: &Roll) -> Resolution {
        let Proposal { order, ruling, .. } = proposal;
        let mut after = Aftermath::default();
        let mut side = None;
        self.with_scene(|scene| {
            let Ok(draft) = Draft::gather(scene, order.clone(), false) else { return };
            side =
                draft.unit.and_then(Unit::side).or((order.action == Action::Command).then(|| self.battle.turn().side));
            after.effects.extend(draft.unit.and_then(|unit| first_blow(scene, unit, order.action)));
            if draft.spec.needs == Needs::Path {
                scene.settle_move(&draft, ruling, &roll.outcome, &mut after);
            }
            self.rules.play().settle(scene, &draft, roll, &mut after);
            let arrives = draft.spec.needs == Needs::Path && roll.outcome.is("reaches");
            if let Some(unit) = draft.unit.filter(|unit| arrives && draft.is_at_start(*unit)) {
                after.mark(unit, Key::Moving, true);
                self.rules.play().moved(scene, &draft, unit, &mut after);
            }
        });
        let luck = ["kills", "hits"].into_iter().find(|name| roll.outcome.get(name).is_some()).map(|name| {
            let number = |amount| if let Amount::Number(number) = amount { number as f64 } else { 0.0 };
            let expected = ruling.odds.of(name).into_iter().map(|(amount, chance)| number(amount) * chance).sum();
            [expected, roll.outcome.count(name).into()]
        });
        Resolution {
            order: order.clone(),
            title: proposal.title.clone(),
            side,
            facts: proposal.facts.iter().filter_map(|line| Some((line.fact, line.value?, line.source))).collect(),
            range: proposal.measurement.as_ref().map(|measurement| measurement.range),
            need: ruling.need.clone(),
            modifiers: ruling.modifiers.clone(),
            house: ruling.house.clone(),
            chance: ruling.chance().map(|(of, chance)| (of.into(), chance)),
            throws: roll.throws.clone(),
            outcome: roll.outcome.iter().map(|(name, amount)| (name.into(), amount.to_string())).collect(),
            luck,
            summary: after.summary,
            effects: after.effects,
            templates: after.templates,
            follow_ups: after.follow_ups,
        }
    }
}

/// A side that acts during deployment has begun the game.
fn first_blow(scene: &Scene, unit: Unit, action: Action) -> Option<Effect> {
    let (side, step) = (unit.side()?, *scene.field.rules.play().steps_for(action).first()?);
    let turn = scene.field.battle.turn();
    (turn.step == TurnStep::Deploy).then_some(Effect::Turn { turn: Turn { side, first: side, step, ..turn } })
}
