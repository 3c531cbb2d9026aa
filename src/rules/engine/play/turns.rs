//! The turn sequence. It advises and never locks.

use crate::rules::engine::*;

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
    pub fn say(&mut self, line: impl ToString) {
        self.lines.push(line.to_string());
    }

    /// `lead: a, b, c.`, unless there are no names.
    pub fn list(&mut self, lead: &str, names: impl IntoIterator<Item = String>) {
        let names: Vec<_> = names.into_iter().collect();
        let more = names.len().saturating_sub(MOST_LISTED);
        let rest = if more > 0 { format!(" and {more} more") } else { String::new() };
        if !names.is_empty() {
            self.say(format_args!("{lead}: {}{rest}.", names[..names.len() - more].join(", ")));
        }
    }

    pub fn offer(&mut self, text: impl ToString, order: Order) {
        self.offer_all([(text.to_string(), order)]);
    }

    pub fn offer_all(&mut self, orders: impl IntoIterator<Item = (String, Order)>) {
        let room = MOST_LISTED.saturating_sub(self.orders.len());
        self.orders.extend(orders.into_iter().take(room));
    }
}

impl IndexedField<'_> {
    pub fn turn(&self) -> Turn {
        self.battle.turn()
    }

    /// The step after `now`, with the markers that it brings and takes.
    pub fn step_from(&self, now: Turn) -> Vec<Effect> {
        self.step_to(self.rules.own.sequence().after(now))
    }

    fn step_to(&self, turn: Turn) -> Vec<Effect> {
        let mut effects = self.rules.own.step_to(self, turn);
        effects.push(Effect::Turn { turn });
        effects
    }

    pub fn settle_initiative(&self, outcome: &Outcome, after: &mut Consequences) {
        let side = usize::from(outcome.get(WINNER) != Some(Winner::Attacker));
        let step = self.rules.own.sequence().steps[0];
        after.say(format_args!("First to go: {}.", self.side_name(side)));
        after.effects.extend(self.step_to(Turn { side, first: side, step, orders: None, ..self.turn() }));
    }

    fn heading(&self, turn: Turn) -> String {
        let whose = !self.rules.own.sequence().simultaneous && turn.step != TurnStep::Initiative;
        match turn.step {
            TurnStep::Deploy => turn.step.label().into(),
            step if whose => format!("Turn {}, {}: {}", turn.number, self.side_name(turn.side), step.label()),
            step => format!("Turn {}: {}", turn.number, step.label()),
        }
    }
}

impl Field<'_> {
    pub fn advice(&self) -> Advice {
        self.indexed(|field| {
            let (now, sequence) = (field.turn(), self.rules.own.sequence());
            let next = sequence.after(now);
            let mut advice = Advice { heading: field.heading(now), ..Advice::default() };
            advice.next = match now.step {
                TurnStep::Deploy => "Start the game".into(),
                TurnStep::Initiative => format!("No roll: {} first", field.side_name(next.side)),
                _ if next.step != TurnStep::Initiative && next.side != now.side => {
                    format!("Pass to {}", field.side_name(next.side))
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
                _ => self.rules.own.advise(field, &mut advice),
            }
            advice
        })
    }

    pub fn next_step(&self) -> Vec<Effect> {
        self.indexed(|field| field.step_from(field.turn()))
    }
}
