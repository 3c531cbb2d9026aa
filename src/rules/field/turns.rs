//! The turn sequence. It advises and never locks.

use super::scene::Scene;
use super::{Aftermath, Field};
use crate::dice::{Amount, Outcome};
use crate::rules::battle::{Effect, Turn, TurnStep};
use crate::rules::order::Order;
use crate::rules::words::Action;

/// More buttons or names than this would bury the rest of the advice.
const MOST_LISTED: usize = 8;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Advice {
    /// `Turn 2, British: Movement`.
    pub heading: String,
    pub lines: Vec<String>,
    /// What the rules call for now, each with its button's text.
    pub orders: Vec<(String, Order)>,
    /// The text of the button for [`Field::next_step`].
    pub next: String,
}

pub struct Sequence {
    /// Before which turns the sides dice for who goes first.
    pub dice_off: fn(u32) -> bool,
    /// What each side does in its turn.
    pub steps: &'static [TurnStep],
    /// Both sides take each step together.
    pub simultaneous: bool,
}

impl Sequence {
    fn after(&self, now: Turn) -> Turn {
        let opening = |number| {
            let step = if (self.dice_off)(number) { TurnStep::Initiative } else { self.steps[0] };
            Turn { number, side: now.first, step, orders: None, ..now }
        };
        match self.steps.iter().position(|step| *step == now.step) {
            None if now.step == TurnStep::Deploy => opening(now.number),
            None => Turn { step: self.steps[0], ..now },
            Some(index) if index + 1 < self.steps.len() => Turn { step: self.steps[index + 1], ..now },
            Some(_) if self.simultaneous || now.side != now.first => opening(now.number + 1),
            Some(_) => Turn { side: now.other_side(), step: self.steps[0], orders: None, ..now },
        }
    }
}

impl Advice {
    pub(in crate::rules) fn say(&mut self, line: impl ToString) {
        self.lines.push(line.to_string());
    }

    /// `lead: a, b, c.`, unless there are no names.
    pub(in crate::rules) fn list(&mut self, lead: &str, names: impl IntoIterator<Item = String>) {
        let names: Vec<_> = names.into_iter().collect();
        let more = names.len().saturating_sub(MOST_LISTED);
        let rest = if more > 0 { format!(" and {more} more") } else { String::new() };
        if !names.is_empty() {
            self.say(format_args!("{lead}: {}{rest}.", names[..names.len() - more].join(", ")));
        }
    }

    pub(in crate::rules) fn offer(&mut self, text: impl ToString, order: Order) {
        self.offer_all([(text.to_string(), order)]);
    }

    pub(in crate::rules) fn offer_all(&mut self, orders: impl IntoIterator<Item = (String, Order)>) {
        let room = MOST_LISTED.saturating_sub(self.orders.len());
        self.orders.extend(orders.into_iter().take(room));
    }
}

impl Scene<'_> {
    pub fn turn(&self) -> Turn {
        self.field.battle.turn()
    }

    /// The step after `now`, with the markers that it brings and takes.
    pub fn step_from(&self, now: Turn) -> Vec<Effect> {
        self.step_to(self.field.rules.play().sequence().after(now))
    }

    fn step_to(&self, turn: Turn) -> Vec<Effect> {
        let mut effects = self.field.rules.play().step_to(self, turn);
        effects.push(Effect::Turn { turn });
        effects
    }

    pub fn settle_initiative(&self, outcome: &Outcome, after: &mut Aftermath) {
        let side = usize::from(outcome.get("winner") != Some(Amount::Word("attacker")));
        let step = self.field.rules.play().sequence().steps[0];
        after.say(format_args!("First to go: {}.", self.side_name(side)));
        after.effects.extend(self.step_to(Turn { side, first: side, step, orders: None, ..self.turn() }));
    }

    fn heading(&self, turn: Turn) -> String {
        let whose = !self.field.rules.play().sequence().simultaneous && turn.step != TurnStep::Initiative;
        match turn.step {
            TurnStep::Deploy => turn.step.label().into(),
            step if whose => format!("Turn {}, {}: {}", turn.number, self.side_name(turn.side), step.label()),
            step => format!("Turn {}: {}", turn.number, step.label()),
        }
    }
}

impl Field<'_> {
    pub fn advice(&self) -> Advice {
        self.with_scene(|scene| {
            let (now, sequence) = (scene.turn(), self.rules.play().sequence());
            let next = sequence.after(now);
            let mut advice = Advice { heading: scene.heading(now), ..Advice::default() };
            advice.next = match now.step {
                TurnStep::Deploy => "Start the game".into(),
                TurnStep::Initiative => format!("No roll: {} first", scene.side_name(next.side)),
                _ if next.step != TurnStep::Initiative && next.side != now.side => {
                    format!("Pass to {}", scene.side_name(next.side))
                }
                _ if next.number != now.number => format!("Start turn {}", next.number),
                _ => format!("Next: {}", next.step.label().to_lowercase()),
            };
            match now.step {
                TurnStep::Deploy => advice.say("Set out both sides, then start the game."),
                TurnStep::Initiative => {
                    let [first, second] = &self.forces.sides;
                    advice.say(format_args!("A die for {first}, then one for {second}: the higher goes first."));
                    advice.offer("Roll for who goes first", Order::new(Action::Initiative, None, None));
                }
                _ => self.rules.play().advise(scene, &mut advice),
            }
            advice
        })
    }

    pub fn next_step(&self) -> Vec<Effect> {
        self.with_scene(|scene| scene.step_from(scene.turn()))
    }
}
