//! What the dice of a club's action leave on the table.

use super::Club;
use super::action::{Blast, ClubAction, FALLEN, LOST, Marked, Marking};
use super::formula::Bindings;
use crate::rules::engine::*;
use crate::table::Footprint;
use crate::units::{TablePoint, spoken};

impl Blast {
    pub(super) fn area(&self, club: &Club, context: &ActionContext, at: TablePoint) -> Footprint {
        let across =
            club.for_each_weapon(club.known_in(context)).filter_map(|mut it| it.length(&self.across).ok()).max();
        Footprint::round(at, across.unwrap_or_default().inches().max(1e-3))
    }

    /// Each squad that it lands on is owed a roll.
    pub(super) fn settle(&self, club: &Club, context: &ActionContext, roll: &Roll, after: &mut Consequences) {
        let Some(aim) = context.aim() else { return };
        let off = match roll.outcome.get(DEVIATION) {
            Some(Amount::Inches(length) | Amount::Millimetres(length)) => length,
            _ => Length::ZERO,
        };
        let (sin, cos) = f64::from(roll.faces().last().copied().unwrap_or(0)).to_radians().sin_cos();
        let area = self.area(club, context, aim.offset(off.inches() * cos, off.inches() * sin));
        let (under, mut squads) = (context.field.under(&area), std::collections::BTreeSet::new());
        let place = if off == Length::ZERO { "on its mark".into() } else { format!("{} off", context.field.show(off)) };
        after.say(format_args!("It lands {place}, on {}.", counted(under.len(), "base")));
        after.templates.push(Template { label: context.label.into(), area });
        for target in under.into_iter().filter(|unit| unit.squad().is_none_or(|squad| squads.insert(squad))) {
            let firer = context.order.unit.filter(|firer| *firer != target.id);
            let mut order = Order { aim: Some(area.at), ..Order::new(self.hits, firer, Some(target.id)) };
            let weapon = Fact::Attacker(Key::Weapon);
            order.overrides.extend(context.get(weapon).map(|value| (weapon, value)));
            after.owe_for_shell(context, &target.squad_name(), order);
        }
    }
}

impl ClubAction {
    pub(super) fn settle<'a>(
        &self,
        club: &Club,
        context: &ActionContext<'a>,
        outcome: &Outcome,
        after: &mut Consequences,
    ) {
        let Some(target) = context.target.filter(|_| !self.is_own).or(context.unit) else { return };
        let (field, is_squad) = (context.field, self.by_squads || self.blast.is_some());
        let mut survivors = if is_squad { field.squad(target) } else { vec![target] };
        let name = if survivors.len() > 1 { target.squad_name() } else { target.name() };
        match (outcome.get(PASSES), outcome.get(HITS)) {
            (Some(passes), _) => after.say(format_args!("{name} {}.", if passes { "passes" } else { "fails" })),
            (_, Some(hits)) => after.say_hits(hits, &name),
            _ => after.say(format_args!("{}: {name}.", self.label)),
        }
        let mut known = club.known_in(context);
        let count = |name: &str| outcome.named(name).map_or(0, |amount| amount.number() as u32);
        known.kept.extend(self.steps.first().map(|step| (step.kept(), count(HITS.name()))));
        known.kept.extend(self.result.named.iter().map(|(name, tally)| (*tally, count(name))));
        for step in self.steps.iter().filter(|step| step.outcomes.len() > 1) {
            let each = Vec::from_iter(
                step.outcomes.iter().map(|fate| format!("{} {}", spoken(&fate.name), count(&fate.name))),
            );
            after.summary.extend(
                step.outcomes
                    .iter()
                    .any(|it| count(&it.name) > 0)
                    .then(|| crate::units::sentence(each.join(", ") + ".")),
            );
        }
        let before = survivors.len();
        self.take_losses(club, context, outcome, &mut survivors, after);
        known.kept.extend([(LOST, outcome.count(LOSSES)), (FALLEN, (before - survivors.len()) as u32)]);
        let actors =
            context.unit.map(|unit| if self.by_squads { field.squad(unit) } else { vec![unit] }).unwrap_or_default();
        for marking in &self.result.marks {
            marking.apply(club, &mut known, if marking.is_on_actor { &actors } else { &survivors }, after);
        }
        if let Some((length, when)) = &self.result.fall_back
            && let (Ok(true), Ok(length), false) = (known.all_hold(when), known.length(length), survivors.is_empty())
        {
            after.say(format_args!("{name} falls back {}.", field.show(length)));
            after.fall_back(field, &survivors, length);
        }
    }

    /// `squad` begins with the target, and is left with those who still stand.
    fn take_losses<'a>(
        &self,
        club: &Club,
        context: &ActionContext<'a>,
        outcome: &Outcome,
        squad: &mut Vec<Fighter<'a>>,
        after: &mut Consequences,
    ) {
        let (hits, losses, target) = (outcome.count(HITS), outcome.get(LOSSES), [squad[0]]);
        let Some((remove, mut left)) = self.result.remove.as_ref().zip(losses) else {
            let through = losses.filter(|_| hits > 0 && self.result.marks.is_empty());
            return after.summary.extend(through.map(|through| format!("Through every step: {through}.")));
        };
        let (key, is_alone) = (remove.key, context.caught.len() < 2);
        for member in if context.caught.is_empty() { &target[..] } else { &context.caught } {
            let present = if is_alone { context.count(Fact::Target(key)) } else { club.count(*member, key) };
            let taken = present.min(left);
            left -= taken;
            if taken > 0 && taken == present {
                after.lose(*member, if member.kind().is_vehicle() { "is knocked out" } else { "is a casualty" });
                squad.retain(|other| other.id != member.id);
            } else if taken > 0 {
                after.mark(*member, key, present - taken);
                after.say(format_args!(
                    "{} is down to {} {}.",
                    member.name(),
                    present - taken,
                    key.label().to_lowercase()
                ));
            }
        }
        after.summary.extend((hits > 0 && losses == Some(0)).then(|| "Nothing is lost.".into()));
    }
}

impl Marking {
    fn apply(&self, club: &Club, known: &mut Bindings, units: &[Fighter], after: &mut Consequences) {
        let Some(first) = units.first().filter(|_| known.all_hold(&self.when) == Ok(true)) else { return };
        let value = match &self.to {
            Marked::Value(value) => *value,
            Marked::More(more) => {
                let now = units.iter().map(|member| club.count(*member, self.key)).max().unwrap_or(0);
                now.saturating_add_signed(known.number(more).unwrap_or(0)).min(MOST_DICE).into()
            }
        };
        if units.iter().all(|unit| unit.get(self.key).or(club.defaults.get(self.key)) == Some(value)) {
            return;
        }
        units.iter().for_each(|member| after.mark(*member, self.key, value));
        let (name, label) =
            (if units.len() > 1 { first.squad_name() } else { first.name() }, self.key.label().to_lowercase());
        after.say(match value {
            Value::Flag(on) => format!("{name}: {}{label}.", if on { "" } else { "no longer " }),
            value => format!("{name}: {label} {}.", value.show(club.unit)),
        });
    }
}
