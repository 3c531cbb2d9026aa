//! What a player can do now. The rest is still there for the asking, since the players have the last word.

use super::context::Wanted;
use crate::rules::engine::*;
use crate::units::UnitId;

/// Each order is with its button's text, and may still lack a target or an aim.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize)]
pub struct Offers {
    /// What to do next with the unit.
    pub lead: String,
    pub now: Vec<(String, Order)>,
    pub other: Vec<(String, Order)>,
}

impl IndexedContext<'_> {
    pub(super) fn is_step_for(&self, action: Action) -> bool {
        let steps = self.rules.own.steps_for(action);
        steps.is_empty() || steps.contains(&self.turn().step)
    }

    fn is_turn_of(&self, unit: Fighter) -> bool {
        self.rules.own.sequence().simultaneous || unit.side().is_none_or(|side| side == self.turn().side)
    }

    /// What the whole step is for. `None` if it is for neither moving nor shooting.
    pub(super) fn lead(&self) -> Option<&'static str> {
        match [Action::Move, Action::Shoot].map(|action| self.is_step_for(action)) {
            [true, true] => Some("Move figures, or shoot: choose a unit, then its target."),
            [true, false] => Some("Move your figures. Choose one to see how far it may go."),
            [false, true] => Some("To shoot, choose a unit, then its target."),
            [false, false] => None,
        }
    }
}

fn is_able<'a>(field: &'a IndexedContext<'a>, unit: Fighter<'a>, spec: ActionSpec) -> bool {
    let (ruleset, action) = (field.rules.ruleset(), spec.action);
    let is_allowed =
        |order| ActionContext::gather(field, order, Wanted::All).is_ok_and(|it| it.ruling().refusal.is_none());
    let is_follow_up = action != Action::Spot && ruleset.actions().any(|it| it.companion == Some(action));
    let near = || field.around(unit, field.rules.general.boarding_reach.scaled(2, 1)).into_iter();
    match spec.needs {
        _ if is_follow_up || !field.rules.own.is_for(field, unit, action) => false,
        Needs::Unit | Needs::Path => is_allowed(unit.order(action)),
        _ if action == Action::Board => {
            near().any(|other| other.is_friend(unit) && is_allowed(unit.order_at(action, other)))
        }
        _ if action == Action::Melee && unit.side().is_some() => {
            field.nearest_enemy(unit, unit.footprint()).is_some_and(|enemy| {
                let context = ActionContext::gather(field, unit.order_at(action, enemy), Wanted::All);
                context.is_ok_and(|it| it.ruling().refusal.is_none() || it.is_too_close_to_call())
            })
        }
        _ => true,
    }
}

impl RulesContext<'_> {
    /// With no unit, those of a whole side, which the advice offers itself when their time comes.
    pub fn offers(&self, unit: Option<UnitId>) -> Offers {
        self.indexed(|field| {
            let offer = |spec: ActionSpec| (spec.label.to_owned(), Order::new(spec.action, unit, None));
            let specs = self.rules.ruleset().actions();
            let Some(unit) = unit.and_then(|unit| field.unit(unit)) else {
                let other = specs.filter(|spec| matches!(spec.needs, Needs::Nothing | Needs::Aim)).map(offer).collect();
                return Offers { other, ..Offers::default() };
            };
            let is_free = field.turn().step == TurnStep::Deploy;
            let is_time = |action| {
                let is_any_time = self.rules.own.steps_for(action).is_empty();
                !self.battle.is_lost(unit.id)
                    && (is_free || is_any_time || (field.is_turn_of(unit) && field.is_step_for(action)))
            };
            // What a hidden unit could do would give it away.
            let is_plain = |spec: ActionSpec| matches!(spec.action, Action::Move | Action::Reveal | Action::OrderCard);
            let can = |spec: ActionSpec| if unit.is_masked() { is_plain(spec) } else { is_able(field, unit, spec) };
            let (now, other): (Vec<_>, Vec<_>) =
                specs.filter(|spec| spec.needs != Needs::Nothing).partition(|spec| is_time(spec.action) && can(*spec));
            let [mut now, mut other] = [now, other].map(|specs| specs.into_iter().map(offer).collect::<Vec<_>>());
            for offer in self.rules.own.also_offers(unit) {
                if is_time(offer.1.action) { &mut now } else { &mut other }.push(offer);
            }
            Offers { lead: lead_for(field, unit, &now), now, other }
        })
    }

    /// Whether nobody moves in this step, and somebody shoots.
    pub fn is_only_for_fire(&self) -> bool {
        self.indexed(|field| field.is_step_for(Action::Shoot) && !field.is_step_for(Action::Move))
    }
}

fn lead_for(field: &IndexedContext, unit: Fighter, now: &[(String, Order)]) -> String {
    let has = |action| now.iter().any(|(_, order)| order.action == action);
    let shoots = [Action::Shoot, Action::Barrage, Action::Bombard, Action::Strike].into_iter().any(has);
    match (field.turn().step, shoots, has(Action::Move)) {
        _ if field.battle.is_lost(unit.id) => "A casualty: take the figure off the table.".into(),
        (TurnStep::Deploy, ..) if field.forces.is_mustered() => "Still setting out. A shot now starts the game.".into(),
        (TurnStep::Deploy, ..) => "Choose the target to shoot.".into(),
        (_, true, true) => "Choose a target to shoot, or move the figure.".into(),
        (_, true, false) => "Choose the target to shoot.".into(),
        (_, false, true) => "Move the figure.".into(),
        (TurnStep::Initiative, ..) => "Roll for who goes first before anyone acts.".into(),
        _ if !field.is_turn_of(unit) => format!("It is the turn of {}.", field.side_name(field.turn().side)),
        _ if [Key::Acted, Key::Fired, Key::Activated].into_iter().any(|key| unit.flag(key)) => {
            "It has had its turn.".into()
        }
        _ if now.is_empty() => "It has nothing to do in this step.".into(),
        _ => "Choose what it does.".into(),
    }
}
