//! Order cards and hidden movement cards: when each is turned up, and what it binds its unit to.

use crate::rules::engine::*;

const BROKEN: &str = "it has reached its break point, so it may only fall back (a house rule)";
pub const STEPS: &[TurnStep] = {
    use TurnStep::*;
    &[OrderCards, ActionCards, FallBack, Charge, Prone, AimedFire, Move, MoveAndFire, OpportunityFire, Melee]
};
/// Each card with the step in which it is played.
pub const CARDS: [(TurnStep, Card); 7] = [
    (TurnStep::ActionCards, Card::Action),
    (TurnStep::FallBack, Card::FallBack),
    (TurnStep::Charge, Card::Charge),
    (TurnStep::Prone, Card::Prone),
    (TurnStep::AimedFire, Card::AimedFire),
    (TurnStep::Move, Card::Move),
    (TurnStep::MoveAndFire, Card::MoveAndFire),
];

/// Nobody is told which bases are dummies, and a card lies face down until its step.
pub fn hides(key: Key, value: Value, turn: Turn) -> bool {
    let place = |step| STEPS.iter().position(|each| *each == step);
    let shown_in =
        CARDS.iter().find(|(_, card)| value == (*card).into()).map_or(TurnStep::OpportunityFire, |card| card.0);
    key == Key::Dummy || (key == Key::Card && value != Card::None.into() && place(turn.step) < place(shown_in))
}

pub fn card(unit: Fighter) -> Card {
    unit.choice::<Card>()
}

/// Whether the players give the cards here. If they do not, the cards are on the table and nothing is held to them.
pub fn are_dealt(field: &IndexedContext) -> bool {
    field.units.iter().any(|unit| field.battle.marker(unit.id, Key::Card).is_some_and(|card| card != Card::None.into()))
}

/// Whether its card is face down, which everyone can see.
pub fn is_face_down(field: &IndexedContext, unit: Fighter) -> bool {
    let is_down = |card: Value| card.to_string().parse::<Card>().is_err() || hides(Key::Card, card, field.turn());
    field.battle.marker(unit.id, Key::Card).is_some_and(is_down)
}

pub fn out_of_step(field: &IndexedContext, unit: Fighter, action: Action) -> Option<String> {
    let (step, is_move) = (field.turn().step, matches!(action, Action::Move | Action::Board));
    if !is_move && !matches!(action, Action::Shoot | Action::Bombard | Action::SecondGun) {
        return None;
    } else if is_face_down(field, unit) {
        return Some("its card is still face down, and is played in a later step".into());
    }
    let (own, card) = CARDS.into_iter().find(|(_, it)| *it == card(unit))?;
    (own != step && (is_move || step != TurnStep::OpportunityFire))
        .then(|| format!("the step for its {card} card is over"))
}

/// Those who take a card with it, itself first. A hidden unit takes its own, or the card would tell whom it is with.
pub fn sharing<'a>(field: &IndexedContext<'a>, unit: Fighter<'a>) -> Vec<Fighter<'a>> {
    let mut squad = field.squad(unit);
    squad.retain(|mate| mate.id == unit.id || !(mate.is_hidden() || unit.is_hidden()));
    squad
}

/// One unit for each card that a side gives out. The hidden come last, and not by squads.
pub fn holders<'a>(field: &IndexedContext<'a>, side: usize) -> Vec<Fighter<'a>> {
    let leaders = field.squads(side).filter_map(|squad| squad.iter().copied().find(|unit| !unit.is_hidden()));
    leaders.chain(field.of_side(side).filter(|unit| unit.is_hidden())).collect()
}

/// It has been seen, or has given itself away.
pub fn reveal(unit: Fighter, after: &mut Consequences) {
    if unit.flag(Key::Dummy) {
        after.mark(unit, Key::Hidden, false);
        // So that it scores nothing.
        after.mark(unit, Key::Stands, 0);
        return after.lose(unit, "is only a dummy, and comes off the table");
    }
    if let Some(profile) = unit.profile.filter(|_| unit.flag(Key::Hidden)) {
        after.announce(format_args!("{} is {}: put the unit in its card's place.", unit.name(), profile.name));
        after.mark(unit, Key::Hidden, false);
    }
    if !unit.flag(Key::Spotted) {
        after.mark(unit, Key::Spotted, true);
    }
}

pub fn observe_move<'a>(context: &mut ActionContext<'a>, unit: Fighter<'a>) {
    match card(unit) {
        Card::Charge => context.set(Fact::Attacker(Key::Order), Pace::Charge, FactSource::Roster),
        Card::MoveAndFire => context.set(Fact::Attacker(Key::Order), Pace::MoveAndFire, FactSource::Roster),
        Card::Action | Card::None if unit.flag(Key::Fired) => {
            context.set(Fact::Attacker(Key::Order), Pace::MoveAndFire, FactSource::Roster)
        }
        Card::FallBack => {
            let closes = context.share_away_from_enemy(unit).is_some_and(|share| share < 0.0);
            context.breach(closes, "its order card is fall-back, and it ends nearer the enemy");
        }
        card => context.breach(
            matches!(card, Card::AimedFire | Card::Prone | Card::Dummy),
            format_args!("its order card is {card}"),
        ),
    }
    let stands_firm = unit.flag(Key::Broken) && !context.leg.is_empty() && !context.falls_back(unit);
    context.breach(stands_firm, BROKEN);
}

pub fn observe_fire(context: &mut ActionContext, unit: Fighter) {
    if unit.flag(Key::Moving) && !context.chance_only {
        let firing = unit.order(Action::Move).with(Fact::Attacker(Key::Order), Pace::MoveAndFire);
        context.breach(context.field.is_overlong(firing), "it has moved too far to fire as well");
    }
    if card(unit) == Card::MoveAndFire && !unit.flag(Key::Moving) {
        context.set(Fact::Attacker(Key::Moving), true, FactSource::Roster);
    }
    let may_fire = matches!(card(unit), Card::None | Card::Action | Card::AimedFire | Card::MoveAndFire);
    context.breach(!may_fire, format_args!("its order card is {}", card(unit)));
    context.breach(unit.flag(Key::Broken), BROKEN);
}
