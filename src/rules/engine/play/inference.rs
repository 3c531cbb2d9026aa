//! Whose turn it is, from who acts. Players seldom stop to say that a step is over.

use crate::rules::engine::*;
use crate::units::UnitId;

impl<'a> IndexedContext<'a> {
    /// Whether the side in play has begun, so that the other's acting can mean that it has finished.
    fn has_begun(&self) -> bool {
        let (Turn { side, step, .. }, own) = (self.turn(), &self.rules.own);
        let place = |step: &TurnStep| own.sequence().steps.iter().position(|it| it == step);
        let has_acted = |unit: Fighter| [Key::Moving, Key::Fired, Key::Acted].into_iter().any(|key| unit.flag(key));
        place(&step) > own.steps_for(Action::Move).first().and_then(place) || self.all_of_side(side).any(has_acted)
    }

    /// The steps from this one to the next in which the action has its place. There are none if it has its place now, or
    /// if its side would first have to finish a whole turn.
    pub fn steps_up_to(&self, unit: Fighter, action: Action) -> Vec<Effect> {
        let (own, now) = (&self.rules.own, self.turn());
        let (sequence, steps) = (own.sequence(), own.steps_for(action));
        let Some(side) = unit.side().filter(|_| !steps.is_empty()) else { return Vec::new() };
        if now.step == TurnStep::Deploy {
            return vec![Effect::Turn { turn: Turn { side, first: side, step: steps[0], ..now } }];
        }
        let is_its = |turn: Turn| sequence.simultaneous || turn.side == side;
        let has_begun_the_turn = |turn: Turn| Turn { side, first: side, step: sequence.steps[0], orders: None, ..turn };
        let is_waiting = !is_its(now) && now.step != TurnStep::Initiative;
        if (is_its(now) && steps.contains(&now.step)) || (is_waiting && !self.has_begun()) {
            return Vec::new();
        }
        let (mut turn, mut effects) = (now, Vec::new());
        loop {
            let is_in_play = turn.step != TurnStep::Initiative;
            let next = if is_in_play { own.after(self, turn) } else { has_begun_the_turn(turn) };
            if is_in_play && is_its(turn) {
                if (next.number, next.side) != (turn.number, turn.side) {
                    return Vec::new();
                }
                effects.extend(own.roll_of(turn.step).map(|(text, order)| Effect::Due { text, order }));
            }
            turn = next;
            effects.extend(own.step_to(self, turn));
            if is_its(turn) && steps.contains(&turn.step) && !own.is_empty(self, turn) {
                return [self.lapsing(turn), effects, vec![Effect::Turn { turn }]].concat();
            }
        }
    }
}

impl RulesContext<'_> {
    /// What has happened unannounced, if this order is given. A roll that is owed says nothing of the turn.
    pub(super) fn catch_up(&self, order: &Order) -> Vec<Effect> {
        let Some(unit) = order.unit.filter(|unit| !self.battle.is_due(order) && !self.battle.is_lost(*unit)) else {
            return Vec::new();
        };
        self.indexed(|field| field.unit(unit).map(|unit| self.rules.own.catch_up(field, unit, order.action)))
            .unwrap_or_default()
    }

    /// The battle as it would stand if the unit were to move now. Moves do not end a deployment.
    pub fn battle_for(&self, unit: UnitId) -> Battle {
        self.battle.after(&self.catch_up_with_move(unit))
    }

    pub(super) fn catch_up_with_move(&self, unit: UnitId) -> Vec<Effect> {
        let is_in_play = self.battle.turn().step != TurnStep::Deploy;
        if is_in_play { self.catch_up(&Order::new(Action::Move, Some(unit), None)) } else { Vec::new() }
    }
}

/// Whether play has gone from one side's go to another's.
pub(super) fn has_passed(before: Turn, now: Turn) -> bool {
    let was_somebodys = !matches!(before.step, TurnStep::Deploy | TurnStep::Initiative | TurnStep::Draw);
    was_somebodys && (before.number, before.side) != (now.number, now.side)
}
