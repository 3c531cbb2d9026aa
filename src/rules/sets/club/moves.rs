//! How far a club's units move, and at which pace.

use super::formula::Bindings;
use super::{Club, USUAL_PACE};
use crate::rules::engine::*;
use crate::units::Name;

pub const PACE: Fact = Fact::Attacker(Key::Order);

pub fn word(value: Option<Value>) -> Name {
    if let Some(Value::Word(word)) = value { word } else { Name::new("") }
}

fn longest(allowance: &Rolled<Length>) -> Length {
    allowance.values.iter().copied().max().unwrap_or_default()
}

impl Club {
    /// `None` where the file gives that kind no move.
    fn allowance(&self, known: &mut Bindings, pace: &str) -> Option<Result<Rolled<Length>, String>> {
        let kind = word(known.facts.get(&Fact::Attacker(Key::Kind)).copied());
        let formula = self.moves.get(&kind).filter(|_| pace == USUAL_PACE).or(self.moves.get(&Name::new(pace)))?;
        Some(known.rolled_length(formula))
    }

    pub(super) fn advance(&self, judge: &mut Judge) -> Judged {
        let (pace, shown) = (word(judge.attacker.get(Key::Order)), self.amount());
        let Some(allowance) = self.allowance(&mut self.known(judge), &pace).transpose()? else {
            return Ok(judge.free_move("The rules give its kind no move"));
        };
        let (Sum { count, sides }, most) = (allowance.throw, judge.show(longest(&allowance)));
        judge.explain(if count == 0 { most } else { format!("up to {most}") }, format_args!("its {pace}"));
        let reaches = judge.reaches(allowance.values.clone());
        Ok(Dice::new(Total::of(count, sides, "to move", move |total| {
            Outcome::of(ALLOWANCE, shown(allowance.of(total))).and_some(REACHES, reaches(allowance.of(total)))
        })))
    }

    /// A move is taken to be at the slowest pace that covers it, or else the fastest. A squad shares the dice for it.
    pub(super) fn observe_move<'a>(&self, context: &mut ActionContext<'a>, unit: Fighter<'a>) {
        let (mut known, gone) = (self.known_in(context), Length::from_inches(context.gone_in()));
        let Input::Choice(paces) = context.field.rules.ruleset().input(Key::Order) else { return };
        let usual = self.allowance(&mut known, USUAL_PACE).and_then(Result::ok).map(|it| longest(&it));
        let usual = usual.filter(|usual| context.is_surely_beyond(*usual));
        let mut faster: Vec<_> = paces
            .into_iter()
            .filter_map(|pace| Some((longest(&self.allowance(&mut known, &pace)?.ok()?), pace)))
            .collect();
        faster.retain(|(allowance, _)| usual.is_some_and(|usual| *allowance > usual));
        faster.sort();
        if let Some((_, pace)) = faster.iter().find(|(allowance, _)| gone <= *allowance).or(faster.last()) {
            context.set(PACE, Value::Word(*pace), FactSource::Measured);
        }
        let is_rolled = self
            .allowance(&mut known, &word(context.get(PACE)))
            .and_then(Result::ok)
            .is_some_and(|it| !it.throw.is_fixed());
        if is_rolled && self.actions[0].by_squads {
            context.joining = context.field.squad(unit).split_off(1);
        }
        // A squad that has been made to fall back does so at once.
        context.is_free_of_turn = unit.doings().stop.is_some() && context.falls_back(unit);
    }
}
