//! A club's rules on the table. The players run their own turn, so a turn here only says when moves begin again.

use super::formula::Bindings;
use super::shooting::{Marked, known};
use super::{Club, USUAL_PACE};
use crate::rules::engine::*;
use crate::units::LengthUnit;
use crate::units::Name;

const PACE: Fact = Fact::Attacker(Key::Order);

fn word(value: Option<Value>) -> Name {
    if let Some(Value::Word(word)) = value { word } else { Name::new("") }
}

fn known_in(context: &ActionContext) -> Bindings {
    Bindings::new(context.spec.facts().filter_map(|fact| Some((fact, context.get(fact)?))))
}

impl Club {
    fn count(&self, unit: Fighter, key: Key) -> u32 {
        key.count(unit.get(key).or(self.defaults.get(key)))
    }

    /// `None` where the file gives that kind no move.
    fn allowance(&self, known: &mut Bindings, pace: &str) -> Option<Result<Length, String>> {
        let kind = word(known.facts.get(&Fact::Attacker(Key::Kind)).copied());
        let formula =
            self.moves.get(&Name::new(&kind)).filter(|_| pace == USUAL_PACE).or(self.moves.get(&Name::new(pace)))?;
        Some(known.length(formula))
    }

    fn advance(&self, judge: &mut Judge) -> Judged {
        let pace = word(judge.attacker.get(Key::Order));
        let Some(allowance) = self.allowance(&mut known(judge), &pace).transpose()? else {
            return Ok(judge.free_move("The rules give its kind no move"));
        };
        judge.explain(judge.show(allowance), format_args!("its {pace}"));
        let shown = if self.unit == LengthUnit::Inch { Amount::Inches } else { Amount::Millimetres };
        Ok(judge.fixed_move(allowance, shown(allowance)))
    }

    /// A move is taken to be at the slowest pace that covers it, or else the fastest.
    fn observe_move(&self, context: &mut ActionContext) {
        let (mut known, gone) = (known_in(context), Length::from_inches(context.route.length_in));
        let Some(Ok(usual)) = self.allowance(&mut known, USUAL_PACE).filter(|_| !context.path.is_empty()) else {
            return;
        };
        let Input::Choice(paces) = context.field.rules.ruleset().input(Key::Order) else { return };
        let mut faster: Vec<_> =
            paces.into_iter().filter_map(|pace| Some((self.allowance(&mut known, &pace)?.ok()?, pace))).collect();
        faster.retain(|(allowance, _)| *allowance > usual && context.is_surely_beyond(usual));
        faster.sort();
        if let Some((_, pace)) = faster.iter().find(|(allowance, _)| gone <= *allowance).or(faster.last()) {
            context.set(PACE, Value::Word(*pace), FactSource::Measured);
        }
    }

    /// Squads fire together, and are hit among those of them whom a firer sees, in the cover that most of those have.
    fn observe_squads<'a>(&self, context: &mut ActionContext<'a>, unit: Fighter<'a>, target: Fighter<'a>) {
        let field = context.field;
        let is_seen = |member: &Fighter| member.id == target.id || field.sees(unit, &member.placed.base);
        let exposed: Vec<_> = field.squad(target).into_iter().filter(is_seen).collect();
        if exposed.len() > 1 {
            context.share_cover(exposed.iter().map(|member| field.cover(*member, Some(unit))));
        }
        if let Some((key, _)) = self.shooting.remove.as_ref().filter(|_| exposed.len() > 1) {
            context.set(
                Fact::Target(*key),
                exposed.iter().map(|it| self.count(*it, *key)).sum::<u32>().min(MOST_DICE),
                FactSource::Roster,
            );
        }
        context.caught = exposed[1..].into();
        context
            .join(field.squad(unit).into_iter().skip(1).filter(|mate| !mate.flag(Key::Fired) || unit.flag(Key::Fired)));
    }

    fn settle_shot<'a>(
        &self,
        context: &ActionContext<'a>,
        outcome: &Outcome,
        target: Fighter<'a>,
        after: &mut Consequences,
    ) {
        let (hits, losses) = (outcome.count(HITS), outcome.get(LOSSES));
        after.say_hits(hits, &if context.caught.is_empty() { target.name() } else { target.squad_name() });
        let mut survivors = if self.shooting.by_squads { context.field.squad(target) } else { vec![target] };
        match self.shooting.remove.as_ref().zip(losses) {
            Some(((key, _), mut left)) => {
                for member in [target].iter().chain(&context.caught) {
                    let present = if context.caught.is_empty() {
                        context.count(Fact::Target(*key))
                    } else {
                        self.count(*member, *key)
                    };
                    let taken = present.min(left);
                    left -= taken;
                    if taken > 0 && taken == present {
                        after.lose(*member, "is a casualty");
                        survivors.retain(|other| other.id != member.id);
                    } else if taken > 0 {
                        after.mark(*member, *key, present - taken);
                        after.say(format_args!(
                            "{} is down to {} {}.",
                            member.name(),
                            present - taken,
                            key.label().to_lowercase()
                        ));
                    }
                }
                after.summary.extend((hits > 0 && losses == Some(0)).then(|| "No harm is done.".into()));
            }
            None => after
                .summary
                .extend(losses.filter(|_| hits > 0).map(|through| format!("Through every step: {through}."))),
        }
        let mut known = Bindings { kept: [hits, losses.unwrap_or(hits)], ..known_in(context) };
        for marking in self.shooting.marks.iter().filter(|_| !survivors.is_empty()) {
            let value = match &marking.to {
                _ if known.all_hold(&marking.when) != Ok(true) => continue,
                Marked::Value(value) => *value,
                Marked::More(more) => {
                    let now = survivors.iter().map(|member| self.count(*member, marking.key)).max().unwrap_or(0);
                    now.saturating_add_signed(known.number(more).unwrap_or(0)).min(MOST_DICE).into()
                }
            };
            survivors.iter().for_each(|member| after.mark(*member, marking.key, value));
            after.say(format_args!("{}: {}.", marking.key.label(), value.show(self.unit)));
        }
    }
}

impl Rules for Club {
    fn judge(&self, judge: &mut Judge) -> Judged {
        if let Some(doubts) = &self.doubts {
            judge.note(format!("Mend the club's file and load it again: {doubts}"));
        }
        if judge.spec.action == Action::Shoot { self.shooting.judge(judge) } else { self.advance(judge) }
    }

    fn observe(&self, context: &mut ActionContext) {
        match (context.order.action, context.unit, context.target) {
            (Action::Shoot, Some(unit), Some(target)) => {
                if self.shooting.by_squads {
                    self.observe_squads(context, unit, target);
                }
                context.breach(unit.flag(Key::Fired), "it has already fired this turn");
            }
            (Action::Move, ..) => self.observe_move(context),
            _ => {}
        }
    }

    fn settle(&self, context: &ActionContext, roll: &Roll, after: &mut Consequences) {
        match (context.order.action, context.unit, context.target) {
            (Action::Shoot, Some(unit), Some(target)) => {
                self.settle_shot(context, &roll.outcome, target, after);
                context.joining.iter().chain([&unit]).for_each(|firer| after.mark(*firer, Key::Fired, true));
            }
            (_, Some(unit), _) if word(context.get(PACE)) != Name::new(USUAL_PACE) => {
                after.mark(unit, Key::Order, Value::Word(word(context.get(PACE))))
            }
            _ => {}
        }
    }

    fn moved<'a>(&self, context: &ActionContext<'a>, unit: Fighter<'a>, _: bool, after: &mut Consequences) {
        let pace = word(context.get(PACE));
        if pace != Name::new(USUAL_PACE) && pace != word(unit.get(Key::Order)) {
            after.mark(unit, Key::Order, Value::word(&pace));
            after.say(format_args!("{} has gone beyond its move, so that is its {pace}.", unit.name()));
        }
    }

    fn sequence(&self) -> Sequence {
        Sequence { dice_off: |_| false, steps: &[TurnStep::Act], simultaneous: true }
    }

    fn step_to(&self, field: &IndexedContext, _: Turn) -> Vec<Effect> {
        let keys = [&self.resets[..], &[Key::Fired, Key::Order]].concat();
        (0..2)
            .filter(|_| field.turn().step != TurnStep::Deploy)
            .flat_map(|side| field.begin_afresh(side, &keys))
            .collect()
    }

    fn advise(&self, _: &IndexedContext, advice: &mut Advice) {
        advice.say("Move and shoot in the order that your rules give. A new turn lets every unit do so again.");
    }

    fn steps_for(&self, _: Action) -> &'static [TurnStep] {
        &[TurnStep::Act]
    }

    fn bands(&self, unit: Fighter) -> Vec<(&'static str, Length)> {
        let own = self
            .typed
            .iter()
            .filter_map(|(key, _)| Some((Fact::Attacker(*key), unit.get(*key).or(self.defaults.get(*key))?)));
        let reach = self.reach.as_ref().and_then(|reach| Bindings::new(own).length(reach).ok());
        reach.map(|reach| ("range", reach)).into_iter().collect()
    }

    fn is_for(&self, _: &IndexedContext, unit: Fighter, action: Action) -> bool {
        action != Action::Shoot || !unit.flag(Key::Fired)
    }

    fn default_for(&self, fact: Fact) -> Option<Value> {
        self.defaults.get(fact.key())
    }
}
