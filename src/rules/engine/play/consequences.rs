//! From a roll to what it leaves behind.

use super::context::Wanted;
use crate::measure::bearing_deg;
use crate::rules::engine::*;
use crate::units::{TablePoint, sentence};

/// What an action leaves behind, as it is gathered.
#[derive(Default)]
pub struct Consequences {
    pub summary: Vec<String>,
    announced: Vec<String>,
    pub effects: Vec<Effect>,
    pub templates: Vec<Template>,
    pub follow_ups: Vec<(String, Order)>,
    /// Whom each die was rolled at, if they were rolled at several.
    pub rolled_at: Vec<String>,
}

impl Consequences {
    pub fn say(&mut self, line: impl ToString) {
        self.summary.push(line.to_string());
    }

    /// As [`Consequences::say`], for what everyone at the table hears, even when the action turns on a secret.
    pub fn announce(&mut self, line: impl ToString) {
        self.announced.push(line.to_string());
        self.say(line);
    }

    /// `No hits on Tiger.`
    pub fn say_hits(&mut self, hits: u32, target: &str) {
        self.announce(format_args!("{} on {target}.", sentence(counted(hits as usize, "hit"))));
    }

    pub fn say_seen(&mut self, target: Fighter, seen: bool) {
        self.announce(format_args!("{} is {}seen.", target.name(), if seen { "" } else { "not " }));
    }

    /// Tells how a fight went, and gives its loser unless it was a draw.
    pub fn say_fight<'a>(&mut self, fight: &str, outcome: &Outcome, pair: [Fighter<'a>; 2]) -> Option<Fighter<'a>> {
        let winner = outcome.get(WINNER);
        let loser = (winner != Some(Winner::Draw)).then(|| pair[usize::from(winner == Some(Winner::Attacker))]);
        self.announce(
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
        self.announce(format_args!("{} {how}.", unit.name()));
        self.effects.push(Effect::Lose { unit: unit.id });
    }

    pub fn offer(&mut self, text: impl ToString, order: Order) {
        self.follow_ups.push((text.to_string(), order));
    }

    /// A follow-up that waits in the game until it is rolled.
    pub fn owe(&mut self, (text, order): (String, Order)) {
        self.effects.push(Effect::Due { text: text.clone(), order: order.clone() });
        self.follow_ups.push((text, order));
    }

    /// The roll for a unit that a shell fell on. What the players declared of their target still holds for it.
    pub fn owe_for_shell(&mut self, context: &ActionContext, name: &str, mut order: Order) {
        if order.target == context.order.target {
            order.overrides.extend(context.order.overrides.iter().filter(|(fact, _)| fact.key() != Key::Range));
        }
        self.owe((format!("Roll for {name}"), order));
    }

    pub fn note_doings(&mut self, unit: Fighter, change: impl FnOnce(&mut UnitTurnRecord)) {
        let noted = self.effects.iter().rev().find_map(|effect| match effect {
            Effect::Doings { unit: own, doings } if *own == unit.id => Some(doings),
            _ => None,
        });
        let before = noted.unwrap_or(unit.doings());
        let mut doings = before.clone();
        change(&mut doings);
        if doings != *before {
            self.effects.push(Effect::Doings { unit: unit.id, doings });
        }
    }

    /// Marks where each of them ends, going so far straight away from the enemy who is nearest to any of them.
    pub fn fall_back<'a>(&mut self, field: &IndexedContext<'a>, units: &[Fighter<'a>], by: Length) {
        let threats =
            units.iter().filter_map(|unit| Some((unit.at(), field.nearest_enemy(*unit, unit.footprint())?.at())));
        let Some((_, threat)) = threats.min_by(|a, b| a.0.distance_to(a.1).total_cmp(&b.0.distance_to(b.1))) else {
            return;
        };
        let middle = TablePoint::centroid(units.iter().map(|unit| unit.at()));
        let (sin, cos) = bearing_deg(threat, middle).to_radians().sin_cos();
        for unit in units {
            let stop = field.on_table(unit.at().offset(by.inches() * cos, by.inches() * sin));
            self.note_doings(*unit, |doings| doings.stop = Some(stop));
        }
    }
}

impl RulesContext<'_> {
    /// Apply the resolution's effects to the battle, and keep the rest for the record.
    pub fn resolve(&self, proposal: &Proposal, roll: &Roll) -> Resolution {
        let Proposal { order, ruling, .. } = proposal;
        let (mut after, mut side) = (Consequences::default(), None);
        let lead = self.catch_up(order);
        RulesContext { battle: &self.battle.after(&lead), ..*self }.indexed(|field| {
            after.effects.extend(lead);
            let Ok(context) = ActionContext::gather(field, order.clone(), Wanted::All) else { return };
            side =
                context.unit.and_then(Fighter::side).or((order.action == Action::Command).then(|| field.turn().side));
            after.effects.extend(field.battle.is_due(order).then(|| Effect::Done { order: order.clone() }));
            if proposal.is_in_vain {
                return self.rules.own.settle_in_vain(&context, &mut after);
            } else if context.spec.needs == Needs::Path {
                context.settle_move(roll, &mut after);
            } else if order.action == Action::Board {
                context.settle_boarding(&mut after);
            } else if let (Action::Melee, Some(unit), Some(enemy)) = (order.action, context.unit, order.target) {
                after.note_doings(unit, |doings| doings.fought.push(enemy));
            }
            self.rules.own.settle(&context, roll, &mut after);
        });
        RulesContext { battle: &self.battle.after(&after.effects), ..*self }
            .indexed(|field| self.rules.own.follow_up(field, order, &roll.outcome, &mut after));
        let luck = [KILLS, LOSSES, HITS]
            .into_iter()
            .find_map(|counts| Some([ruling.expected(counts.name())?, roll.outcome.get(counts)?.into()]));
        let mut rolled_at = after.rolled_at.into_iter();
        let named = |throw: &Throw| Throw {
            whose: rolled_at.next().or_else(|| proposal.roller(&throw.did).map(Into::into)),
            ..throw.clone()
        };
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
            throws: roll.throws.iter().map(named).collect(),
            outcome: roll.outcome.iter().map(|(name, amount)| (name.into(), amount.to_string())).collect(),
            luck,
            summary: [proposal.unasked.clone(), after.summary].concat(),
            announced: if self.rules.ruleset().has_secrets() { after.announced } else { Vec::new() },
            effects: after.effects,
            templates: after.templates,
            follow_ups: after.follow_ups,
        }
    }
}
