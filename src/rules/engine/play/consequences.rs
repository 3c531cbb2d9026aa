//! From a roll to what it leaves behind.

use crate::rules::engine::*;
use crate::units::sentence;

/// What an action leaves behind, as it is gathered.
#[derive(Default)]
pub struct Consequences {
    pub summary: Vec<String>,
    pub effects: Vec<Effect>,
    pub templates: Vec<Template>,
    pub follow_ups: Vec<(String, Order)>,
}

impl Consequences {
    pub fn say(&mut self, line: impl ToString) {
        self.summary.push(line.to_string());
    }

    /// `No hits on Tiger.`
    pub fn say_hits(&mut self, hits: u32, target: &str) {
        self.say(format_args!("{} on {target}.", sentence(counted(hits as usize, "hit"))));
    }

    pub fn say_seen(&mut self, target: Fighter, seen: bool) {
        self.say(format_args!("{} is {}seen.", target.name(), if seen { "" } else { "not " }));
    }

    /// Tells how a fight went, and gives its loser unless it was a draw.
    pub fn say_fight<'a>(&mut self, fight: &str, outcome: &Outcome, pair: [Fighter<'a>; 2]) -> Option<Fighter<'a>> {
        let winner = outcome.get(WINNER);
        let loser = (winner != Some(Winner::Draw)).then(|| pair[usize::from(winner == Some(Winner::Attacker))]);
        self.say(
            loser.map_or(format!("The {fight} is a draw."), |loser| format!("{} loses the {fight}.", loser.name())),
        );
        loser
    }

    pub fn mark(&mut self, unit: Fighter, key: Key, value: impl Into<Value>) {
        self.effects.push(Effect::Mark { unit: unit.id, key, value: value.into() });
    }

    pub fn unmark(&mut self, unit: Fighter, keys: &[Key]) {
        let marked = keys.iter().filter(|key| unit.get(**key).is_some());
        self.effects.extend(marked.map(|key| Effect::Unmark { unit: unit.id, key: *key }));
    }

    pub fn lose(&mut self, unit: Fighter, how: &str) {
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
        let mut after = Consequences::default();
        let mut side = None;
        self.indexed(|field| {
            let Ok(context) = ActionContext::gather(field, order.clone(), false) else { return };
            side = context
                .unit
                .and_then(Fighter::side)
                .or((order.action == Action::Command).then(|| self.battle.turn().side));
            after.effects.extend(context.unit.and_then(|unit| start_of_play(field, unit, order.action)));
            if context.spec.needs == Needs::Path {
                field.settle_move(&context, ruling, &roll.outcome, &mut after);
            }
            self.rules.own.settle(&context, roll, &mut after);
            let arrives = context.spec.needs == Needs::Path && roll.outcome.is(REACHES);
            if let Some(unit) = context.unit.filter(|unit| arrives && context.is_at_start(*unit)) {
                after.mark(unit, Key::Moving, true);
                self.rules.own.moved(&context, unit, &mut after);
            }
        });
        let luck = [KILLS, HITS].into_iter().find_map(|counts| {
            let number = |amount| if let Amount::Number(number) = amount { number as f64 } else { 0.0 };
            let expected =
                ruling.odds.of(counts.name()).into_iter().map(|(amount, chance)| number(amount) * chance).sum();
            Some([expected, roll.outcome.get(counts)?.into()])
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
fn start_of_play(field: &IndexedField, unit: Fighter, action: Action) -> Option<Effect> {
    let (side, step) = (unit.side()?, *field.rules.own.steps_for(action).first()?);
    let turn = field.battle.turn();
    (turn.step == TurnStep::Deploy).then_some(Effect::Turn { turn: Turn { side, first: side, step, ..turn } })
}
