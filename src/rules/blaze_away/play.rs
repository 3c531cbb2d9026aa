//! Blaze Away on the table: order cards, hidden units, and a record of whatever the players agree that hits do.

use super::{Figures, SHELLS};
use crate::dice::{Amount, Roll};
use crate::rules::battle::{Effect, Turn, TurnStep};
use crate::rules::facts::{Fact, Facts, Key, Value};
use crate::rules::field::{Advice, Aftermath, Draft, Play, Scene, Sequence, Unit};
use crate::rules::order::{FactSource, Order};
use crate::rules::words::{Action, Armour, Card, Harm, Kind, Pace, Weapon};
use crate::units::{Length, counted};

const SPOTTED: Fact = Fact::Target(Key::Spotted);
const STEPS: &[TurnStep] = {
    use TurnStep::*;
    &[OrderCards, ActionCards, FallBack, Charge, Prone, AimedFire, Move, MoveAndFire, OpportunityFire, Melee]
};
/// Each card with the step in which it is played.
const CARDS: [(TurnStep, Card); 7] = [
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
    key == Key::Dummy || (key == Key::Card && place(turn.step) < place(shown_in))
}

fn card(unit: Unit) -> Card {
    unit.word(Key::Card)
}

fn record_harm(unit: Unit) -> (String, Order) {
    (format!("Record what it did to {}", unit.name()), Order::new(Action::Damage, Some(unit.id), None))
}

fn melee(unit: Unit, enemy: Unit) -> (String, Order) {
    (format!("Melee: {} and {}", unit.name(), enemy.name()), Order::new(Action::Melee, Some(unit.id), Some(enemy.id)))
}

fn reveal(unit: Unit, after: &mut Aftermath) {
    if unit.flag(Key::Dummy) {
        after.lose(unit, "is only a dummy, and comes off the table");
    } else if !unit.flag(Key::Spotted) {
        after.mark(unit, Key::Spotted, true);
    }
}

fn observe_fire<'a>(draft: &mut Draft<'a>, unit: Unit<'a>, target: Unit<'a>) {
    if card(unit) == Card::MoveAndFire && !unit.flag(Key::Moving) {
        draft.set(Fact::Attacker(Key::Moving), true, FactSource::Roster);
    }
    let may_fire = matches!(card(unit), Card::None | Card::Action | Card::AimedFire | Card::MoveAndFire);
    draft.warn(!may_fire, format_args!("its order card is {}", card(unit)));
    draft.warn(unit.flag(Key::Fired), "it has already fired this turn");
    draft.warn(unit.flag(Key::DrivenOff), "it was driven off, and may not attack this turn");
    if draft.order.action != Action::Shoot || draft.order.overrides.contains_key(&SPOTTED) {
        return;
    }
    if target.get(Key::Spotted) != Some(Value::Flag(true)) {
        let seen = draft.settled(Action::Spot, "spotted");
        // Only forces keep track of who has been revealed; with none, the players know.
        if seen || target.squad().is_some() {
            draft.set(SPOTTED, seen, FactSource::Measured);
        } else {
            let in_sight = draft.flag(Fact::Measured(Key::LineOfSight));
            draft.warn(in_sight, "it is too far off to be seen, so it is taken to have been revealed already");
        }
    }
}

fn settle_harm<'a>(scene: &Scene<'a>, harm: Harm, unit: Unit<'a>, after: &mut Aftermath) {
    let (name, stands) = (unit.name(), unit.count(Key::Stands));
    let lost = match harm {
        Harm::LoseStand if stands > 1 => {
            after.mark(unit, Key::Stands, stands - 1);
            after.say(format_args!("{name} has {} left.", counted(stands as usize - 1, "stand")));
            1
        }
        Harm::LoseStand | Harm::Destroyed => {
            after.lose(unit, "is destroyed");
            stands
        }
        Harm::Disordered | Harm::Immobilised => {
            after.mark(unit, if harm == Harm::Disordered { Key::Disordered } else { Key::Immobilised }, true);
            return after.say(format_args!("{name} is {harm}."));
        }
        Harm::Recovered => {
            after.unmark(unit, &[Key::Disordered, Key::Immobilised]);
            return after.say(format_args!("{name} has recovered."));
        }
    };
    let full: u32 = scene.mustered(unit).map(|sheet| sheet.count(Key::Stands)).sum();
    let standing: u32 = scene.squad(unit).iter().map(|member| member.count(Key::Stands)).sum();
    let break_point = scene.mustered(unit).map(|sheet| sheet.count(Key::BreakPoint)).max().unwrap_or(0);
    if break_point > 0 && full + lost >= standing + break_point {
        after.say(format_args!("{} has reached its break point.", unit.squad_name()));
    }
}

fn settle_anti_air(result: Option<Amount>, aircraft: Unit, after: &mut Aftermath) {
    let name = aircraft.name();
    match result {
        Some(Amount::Word("destroyed")) => after.lose(aircraft, "is shot down"),
        Some(Amount::Word("severe-damage")) => {
            after.lose(aircraft, "is badly damaged and leaves the table, for half points")
        }
        Some(Amount::Word(result @ ("light-damage" | "driven-off"))) => {
            let how = if result == "driven-off" { "unharmed" } else { "lightly damaged" };
            after.say(format_args!("{name} is driven off {how}, and may not attack or scout this turn."));
            after.mark(aircraft, Key::DrivenOff, true);
        }
        _ => after.say(format_args!("{name} is unharmed.")),
    }
}

impl Play for Figures {
    fn observe<'a>(&self, scene: &Scene<'a>, draft: &mut Draft<'a>) {
        match (draft.order.action, draft.unit, draft.target) {
            (Action::Shoot | Action::Bombard, Some(unit), Some(target)) => observe_fire(draft, unit, target),
            (Action::Spot, Some(unit), _) => {
                draft.warn(unit.flag(Key::DrivenOff), "it was driven off, and may not scout this turn")
            }
            (Action::Move, Some(unit), _) => match card(unit) {
                Card::Charge => draft.set(Fact::Attacker(Key::Order), Pace::Charge, FactSource::Roster),
                Card::MoveAndFire => draft.set(Fact::Attacker(Key::Order), Pace::MoveAndFire, FactSource::Roster),
                card => draft.warn(
                    matches!(card, Card::AimedFire | Card::Prone | Card::Dummy),
                    format_args!("its order card is {card}"),
                ),
            },
            (Action::Melee, _, Some(target)) if card(target) != Card::None => {
                draft.set(Fact::Target(Key::ActionCard), card(target) == Card::Action, FactSource::Roster);
            }
            (Action::OrderCard, Some(unit), _) => draft.joining = scene.squad(unit).split_off(1),
            _ => {}
        }
    }

    fn settle<'a>(&self, scene: &Scene<'a>, draft: &Draft<'a>, roll: &Roll, after: &mut Aftermath) {
        let (Some(unit), outcome) = (draft.unit, &roll.outcome) else { return };
        match (draft.order.action, draft.target) {
            (action @ (Action::Shoot | Action::Bombard), Some(target)) => {
                after.say_hits(outcome.count("hits"), &target.name());
                after.mark(unit, Key::Fired, true);
                if action == Action::Shoot {
                    reveal(target, after);
                }
                if outcome.count("hits") > 0 && !target.flag(Key::Dummy) {
                    after.say("What a hit does is lost with Part I: agree it between you.");
                    after.follow_ups.push(record_harm(target));
                }
            }
            (Action::Spot, Some(target)) => {
                after.say(format_args!(
                    "{} is {}seen.",
                    target.name(),
                    if outcome.is("spotted") { "" } else { "not " }
                ));
                if outcome.is("spotted") {
                    reveal(target, after);
                }
            }
            (Action::Melee, Some(target)) => match outcome.get("winner") {
                Some(Amount::Word("draw")) => after.say("The melee is a draw."),
                winner => {
                    let loser = if winner == Some(Amount::Word("attacker")) { target } else { unit };
                    after.say(format_args!("{} loses the melee.", loser.name()));
                    after.follow_ups.push(record_harm(loser));
                }
            },
            (Action::Move, _) if draft.is_at_start(unit) => {
                after.mark(unit, Key::Order, draft.word::<Pace>(Fact::Attacker(Key::Order)));
            }
            (Action::OrderCard, _) => {
                let card: Card = draft.word(Fact::Attacker(Key::Card));
                draft.joining.iter().chain([&unit]).for_each(|member| after.mark(*member, Key::Card, card));
                after.say(format_args!(
                    "{} {}.",
                    unit.squad_name(),
                    if card == Card::None { "has no card" } else { "has its card" }
                ));
            }
            (Action::Damage, _) => settle_harm(scene, draft.word(Fact::Attacker(Key::Harm)), unit, after),
            (Action::AntiAir, _) => settle_anti_air(outcome.get("result"), unit, after),
            _ => {}
        }
    }

    fn moved<'a>(&self, scene: &Scene<'a>, draft: &Draft<'a>, unit: Unit<'a>, after: &mut Aftermath) {
        if unit.flag(Key::HullDown) {
            after.mark(unit, Key::HullDown, false);
        }
        let end = draft.end(unit);
        let touched = scene.enemies(unit).find(|enemy| scene.within(&end, enemy.footprint(), Length::ZERO));
        after.follow_ups.extend(touched.map(|enemy| melee(unit, enemy)));
    }

    fn sequence(&self) -> Sequence {
        Sequence { dice_off: |_| false, steps: STEPS, simultaneous: true }
    }

    fn step_to(&self, scene: &Scene, next: Turn) -> Vec<Effect> {
        let keys = [Key::Card, Key::Moving, Key::Fired, Key::Order, Key::Shortfall, Key::DrivenOff];
        let new_turn = next.number != scene.turn().number;
        (0..2).filter(|_| new_turn).flat_map(|side| scene.unmark(side, &keys)).collect()
    }

    fn advise(&self, scene: &Scene, advice: &mut Advice) {
        let squads = || (0..2).flat_map(|side| scene.squads(side)).map(|squad| squad[0]);
        match scene.turn().step {
            TurnStep::OrderCards => {
                advice.say("Both sides give every unit an order card, face down.");
                for unit in squads().filter(|unit| card(*unit) == Card::None) {
                    let order = Order::new(Action::OrderCard, Some(unit.id), None);
                    advice.offer(format_args!("Card for {}", unit.squad_name()), order);
                }
            }
            TurnStep::OpportunityFire => advice.say("Units that held their fire may shoot now."),
            TurnStep::Melee => {
                advice.say("Fight wherever bases touch.");
                let charger_first =
                    |(unit, enemy)| if card(enemy) == Card::Charge { melee(enemy, unit) } else { melee(unit, enemy) };
                advice.offer_all(scene.engaged(0, Length::ZERO).map(charger_first));
            }
            step => {
                let holders = squads().filter(|unit| CARDS.contains(&(step, card(*unit))));
                advice.list("Holding this card", holders.map(Unit::squad_name));
                if advice.lines.is_empty() {
                    advice.say("No unit holds this card.");
                }
            }
        }
    }

    fn steps_for(&self, action: Action) -> &'static [TurnStep] {
        use TurnStep::*;
        match action {
            Action::Shoot | Action::Bombard => &[AimedFire, ActionCards, MoveAndFire, OpportunityFire],
            Action::Move => &[Move, ActionCards, FallBack, Charge, MoveAndFire],
            Action::Melee => &[Melee],
            Action::OrderCard => &[OrderCards],
            _ => &[],
        }
    }

    fn bands(&self, unit: Unit) -> Vec<(&'static str, Length)> {
        let weapon = unit.weapon();
        let mut bands = match (self.small_arms.get(&weapon), self.high_explosive.get(&weapon)) {
            (Some(arm), _) if arm.short_bonus_dice > 0 => {
                vec![("short", self.to_hit.short_range), ("range", arm.range)]
            }
            (Some(arm), _) => vec![("range", arm.range)],
            (_, Some(shell)) => vec![("minimum", shell.least), ("range", shell.most)],
            _ if weapon == Weapon::Cannon => ["short", "medium", "long"].into_iter().zip(self.guns.bands).collect(),
            _ => Vec::new(),
        };
        bands.retain(|(_, edge)| *edge > Length::ZERO);
        bands
    }

    fn fire(&self, unit: Unit, target: Unit) -> Order {
        let action = match unit.weapon() {
            _ if target.kind() == Kind::Aircraft => return Order::new(Action::AntiAir, Some(target.id), None),
            Weapon::Flamethrower => Action::Melee,
            Weapon::Cannon if target.word::<Armour>(Key::Armour) == Armour::None => Action::Bombard,
            weapon if SHELLS.contains(&weapon) => Action::Bombard,
            _ => Action::Shoot,
        };
        Order::new(action, Some(unit.id), Some(target.id))
    }

    fn fire_named_weapon(&self, unit: Unit, target: Unit) -> Order {
        match self.fire(unit, target) {
            // A cannon falls back on HE only when nobody asked for it by name.
            order if order.action == Action::Bombard && unit.weapon() == Weapon::Cannon => {
                Order { action: Action::Shoot, ..order }
            }
            order => order,
        }
    }

    fn at_muster(&self, sheet: &Facts, key: Key) -> Option<Value> {
        match key {
            Key::Spotted => Some(false.into()),
            Key::Weapon if sheet.get(Key::GunGroup).is_some() => Some(Weapon::Cannon.into()),
            _ => None,
        }
    }
}
