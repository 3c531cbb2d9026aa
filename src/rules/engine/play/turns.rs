//! The turn sequence. It advises and never locks.

use crate::rules::engine::*;
use crate::units::UnitId;

/// More buttons or names than this would bury the rest of the advice.
const MOST_LISTED: usize = 8;

#[derive(Clone, Debug, Default, PartialEq, serde::Serialize)]
pub struct Advice {
    /// `Turn 2, British: Movement`.
    pub heading: String,
    /// Whose step it is, unless both sides take it.
    pub side: Option<usize>,
    /// What to do now. Unless the ruleset says, it is what the step is for, or else the first of the lines.
    pub lead: String,
    pub lines: Vec<String>,
    /// What the rules call for now, each with its button's text.
    pub orders: Vec<(String, Order)>,
    /// How many of the first orders are rolls that wait until they are made or waived.
    pub due: usize,
    /// The text of the button for [`RulesContext::next_step`].
    pub next: String,
}

impl Advice {
    pub fn owed(&self) -> &[(String, Order)] {
        &self.orders[..self.due]
    }

    /// A whole side's roll that the step is for, taken out of the orders to be the main button.
    pub fn take_main_order(&mut self) -> Option<(String, Order)> {
        let whole_side: Vec<_> = (self.due..self.orders.len()).filter(|&at| self.orders[at].1.unit.is_none()).collect();
        let [only] = whole_side[..] else { return None };
        Some(self.orders.remove(only))
    }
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
    pub fn after(&self, now: Turn) -> Turn {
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

    /// Every one is kept, since each side is shown only its own.
    pub fn offer(&mut self, text: impl ToString, order: Order) {
        self.offer_all([(text.to_string(), order)]);
    }

    /// Rolls that wait for as long as a unit has the marker [`Key::TestDue`].
    pub fn owe_all(&mut self, orders: impl IntoIterator<Item = (String, Order)>) {
        for order in orders.into_iter().take(MOST_LISTED) {
            self.orders.insert(self.due, order);
            self.due += 1;
        }
    }

    /// The first few, of a kind that is slow to list.
    pub fn offer_all(&mut self, orders: impl IntoIterator<Item = (String, Order)>) {
        let is_new = |(_, order): &(String, Order)| !self.owed().iter().any(|(_, due)| due.is_same_roll(order));
        let new: Vec<_> = orders.into_iter().filter(is_new).take(MOST_LISTED).collect();
        self.orders.extend(new);
    }
}

impl IndexedContext<'_> {
    pub fn turn(&self) -> Turn {
        self.battle.turn()
    }

    /// Takes these markers off every unit of a side.
    pub fn unmark(&self, side: usize, keys: &[Key]) -> Vec<Effect> {
        let marked = self.all_of_side(side).flat_map(|unit| keys.iter().map(move |key| (unit.id, *key)));
        let marked = marked.filter(|(unit, key)| self.battle.marker(*unit, *key).is_some());
        marked.map(|(unit, key)| Effect::Unmark { unit, key }).collect()
    }

    /// The same, and gives each its whole move again.
    pub fn begin_afresh(&self, side: usize, keys: &[Key]) -> Vec<Effect> {
        let busy = self.all_of_side(side).filter(|unit| *unit.doings() != UnitTurnRecord::default());
        let rested = busy.map(|unit| Effect::Doings { unit: unit.id, doings: UnitTurnRecord::default() });
        rested.chain(self.unmark(side, &[keys, &[Key::Moving, Key::Shortfall]].concat())).collect()
    }

    pub(super) fn all_of_side(&self, side: usize) -> impl Iterator<Item = Fighter<'_>> {
        self.units.iter().chain(&self.aside).copied().filter(move |unit| unit.side() == Some(side))
    }

    /// The rolls owed that can still be made.
    pub fn due(&self) -> Vec<(String, Order)> {
        let fights = |unit: &UnitId| self.unit(*unit).is_some() && !self.battle.is_lost(*unit);
        let live = |(text, order): &(String, Order)| {
            let order =
                Order { unit: order.unit.filter(|gun| fights(gun) || !order.is_under_shell()), ..order.clone() };
            let is_taken_back =
                |unit: UnitId| order.action == Action::Move && self.battle.marker(unit, Key::Moving).is_none();
            let is_live = order.unit.iter().chain(&order.target).all(fights) && !order.unit.is_some_and(is_taken_back);
            is_live.then(|| (text.clone(), order))
        };
        self.battle.due().iter().filter_map(live).collect()
    }

    /// From the step after `now` to the first that has anything in it.
    fn steps_from(&self, now: Turn) -> Vec<Turn> {
        let own = &self.rules.own;
        let next = |turn: &Turn| own.is_empty(self, *turn).then(|| own.after(self, *turn));
        std::iter::successors(Some(own.after(self, now)), next).collect()
    }

    /// The next step after `now` that has anything in it, with the markers that play brings and takes on the way.
    pub fn step_from(&self, now: Turn) -> Vec<Effect> {
        self.step_through(&self.steps_from(now))
    }

    pub fn step_through(&self, steps: &[Turn]) -> Vec<Effect> {
        let Some(&turn) = steps.last() else { return Vec::new() };
        let markers = steps.iter().flat_map(|step| self.rules.own.step_to(self, *step));
        self.lapsing(turn).into_iter().chain(markers).chain([Effect::Turn { turn }]).collect()
    }

    /// The dice for moves and for command are not owed once their turn is over.
    pub(super) fn lapsing(&self, next: Turn) -> Vec<Effect> {
        let owed = self.battle.due().iter().filter(|_| super::inference::has_passed(self.turn(), next));
        let lapsed = owed.filter(|(_, order)| matches!(order.action, Action::Move | Action::Command));
        lapsed.map(|(_, order)| Effect::Done { order: order.clone() }).collect()
    }

    pub fn settle_initiative(&self, outcome: &Outcome, after: &mut Consequences) {
        let side = usize::from(outcome.get(WINNER) != Some(Winner::Attacker));
        let step = self.rules.own.sequence().steps[0];
        after.say(format_args!("First to go: {}.", self.side_name(side)));
        after.effects.extend(self.step_through(&[Turn { side, first: side, step, orders: None, ..self.turn() }]));
    }

    pub(super) fn heading(&self, turn: Turn) -> String {
        match (turn.step, self.rules.whose(turn)) {
            (TurnStep::Deploy, _) => turn.step.label().into(),
            (step, Some(side)) => format!("Turn {}, {}: {}", turn.number, self.side_name(side), step.label()),
            (step, None) => format!("Turn {}: {}", turn.number, step.label()),
        }
    }
}

impl HouseRules {
    /// The side in play, unless the step is both sides'.
    pub fn whose(&self, turn: Turn) -> Option<usize> {
        let is_shared = matches!(turn.step, TurnStep::Deploy | TurnStep::Initiative | TurnStep::Draw);
        (!is_shared && !self.own.sequence().simultaneous).then_some(turn.side)
    }
}

impl ActionContext<'_> {
    pub(super) fn check_turn(&mut self) {
        let field = self.field;
        let (turn, own) = (field.turn(), &field.rules.own);
        let steps = own.steps_for(self.order.action);
        if let (Action::Melee, Some((unit, enemy))) = (self.order.action, self.unit.zip(self.target)) {
            self.breach(field.have_fought(unit, enemy), "the two have fought this turn");
        }
        if turn.step == TurnStep::Deploy || steps.is_empty() || self.is_free_of_turn {
            return;
        }
        // A move's dice may be owed while its next leg is made.
        if self.leg.is_empty() && field.battle.is_due(&self.order) {
            return;
        }
        if let Some(breach) = self.unit.and_then(|unit| own.out_of_step(field, unit, self.order.action)) {
            return self.breach(true, breach);
        }
        let side = self.unit.and_then(Fighter::side).filter(|_| !own.sequence().simultaneous);
        if side.is_some_and(|side| side != turn.side) {
            self.breach(true, format_args!("it is the turn of {}", field.side_name(turn.side)));
        } else {
            let (now, proper) = (turn.step.label(), steps[0].label());
            self.breach(!steps.contains(&turn.step), format_args!("the step is {now}, and this belongs in {proper}"));
        }
    }
}

impl RulesContext<'_> {
    pub fn advice(&self) -> Advice {
        self.indexed(|field| {
            let now = field.turn();
            let (steps, is_next_known) = field.watching(|| field.steps_from(now));
            let next = steps[steps.len() - 1];
            let orders = field.due();
            let mut advice = Advice { heading: field.heading(now), due: orders.len(), orders, ..Advice::default() };
            advice.side = self.rules.whose(now);
            advice.next = match now.step {
                TurnStep::Deploy => "Start the game".into(),
                TurnStep::Initiative => format!("No roll: {} first", field.side_name(next.side)),
                _ if !is_next_known => "Next card".into(),
                _ if next.step == TurnStep::Draw && next.number == now.number => "Next order die".into(),
                TurnStep::Activation if (next.number, next.side) == (now.number, now.side) => "Next squad".into(),
                TurnStep::Activation if next.number != now.number => format!("Start turn {}", next.number),
                _ if self.rules.whose(next).is_some() && next.side != now.side => {
                    format!("Pass to {}", field.side_name(next.side))
                }
                _ if next.number != now.number => format!("Start turn {}", next.number),
                _ => format!("Next: {}", next.step.label().to_lowercase()),
            };
            match now.step {
                TurnStep::Deploy => advice.say("Set out both sides, then start the game."),
                TurnStep::Initiative => {
                    let [first, second] = &self.forces.sides;
                    advice.lead = "Roll for who goes first.".into();
                    advice.say(format_args!("A die for {first}, then one for {second}: the higher goes first."));
                    advice.offer("Roll for who goes first", Order::new(Action::Initiative, None, None));
                }
                _ => self.rules.own.advise(field, &mut advice),
            }
            advice.offer_all(self.rules.own.roll_of(now.step));
            field
                .wrecks_with_passengers()
                .for_each(|wreck| advice.say(format_args!("Set down the passengers of {wreck}.")));
            if advice.due > 0 {
                advice.lead = "First make the rolls that are owed.".into();
            } else if advice.lead.is_empty() {
                let first_line = || advice.lines.drain(..advice.lines.len().min(1)).collect();
                advice.lead = field.lead().map_or_else(first_line, Into::into);
            }
            advice
        })
    }

    pub fn is_owed(&self, order: &Order) -> bool {
        self.advice().owed().iter().any(|(_, owed)| owed.is_same_roll(order))
    }

    /// What lets a roll pass. `None` if it is not owed.
    pub fn waive(&self, order: &Order) -> Option<Vec<Effect>> {
        if self.battle.is_due(order) {
            return Some(vec![Effect::Done { order: order.clone() }]);
        }
        let unit = order.unit.filter(|_| self.is_owed(order))?;
        self.indexed(|field| {
            let marked = field.squad(field.unit(unit)?).into_iter().filter(|unit| unit.flag(Key::TestDue));
            Some(marked.map(|unit| Effect::Unmark { unit: unit.id, key: Key::TestDue }).collect())
        })
    }

    pub fn next_step(&self) -> Vec<Effect> {
        self.indexed(|field| field.step_from(field.turn()))
    }
}
