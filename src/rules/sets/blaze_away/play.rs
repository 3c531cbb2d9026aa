//! Blaze Away on the table: order cards, hidden units, and a record of whatever the players agree that hits do.

use super::{Flak, RESULT, SHELLS, Values};
use crate::rules::engine::*;

const REVEALED: Fact = Fact::Target(Key::Spotted);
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

fn card(unit: Fighter) -> Card {
    unit.choice::<Card>()
}

fn record_harm(unit: Fighter) -> (String, Order) {
    (format!("Record what it did to {}", unit.name()), unit.order(Action::Damage))
}

fn melee(unit: Fighter, enemy: Fighter) -> (String, Order) {
    (format!("Melee: {} and {}", unit.name(), enemy.name()), unit.order_at(Action::Melee, enemy))
}

fn reveal(unit: Fighter, after: &mut Consequences) {
    if unit.flag(Key::Dummy) {
        after.lose(unit, "is only a dummy, and comes off the table");
    } else if !unit.flag(Key::Spotted) {
        after.mark(unit, Key::Spotted, true);
    }
}

fn observe_fire<'a>(context: &mut ActionContext<'a>, unit: Fighter<'a>, target: Fighter<'a>) {
    if card(unit) == Card::MoveAndFire && !unit.flag(Key::Moving) {
        context.set(Fact::Attacker(Key::Moving), true, FactSource::Roster);
    }
    let may_fire = matches!(card(unit), Card::None | Card::Action | Card::AimedFire | Card::MoveAndFire);
    context.warn(!may_fire, format_args!("its order card is {}", card(unit)));
    context.warn(unit.flag(Key::Fired), "it has already fired this turn");
    context.warn(unit.flag(Key::DrivenOff), "it was driven off, and may not attack this turn");
    if context.order.action != Action::Shoot || context.order.overrides.contains_key(&REVEALED) {
        return;
    }
    if target.get(Key::Spotted) != Some(Value::Flag(true)) {
        let seen = context.settled(Action::Spot, SPOTTED);
        // Only forces keep track of who has been revealed; with none, the players know.
        if seen || target.squad().is_some() {
            context.set(REVEALED, seen, FactSource::Measured);
        } else {
            let in_sight = context.flag(Fact::Measured(Key::LineOfSight));
            context.warn(in_sight, "it is too far off to be seen, so it is taken to have been revealed already");
        }
    }
}

fn settle_harm<'a>(field: &IndexedField<'a>, harm: Harm, unit: Fighter<'a>, after: &mut Consequences) {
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
    let full: u32 = field.mustered(unit).map(|sheet| sheet.count(Key::Stands)).sum();
    let standing: u32 = field.squad(unit).iter().map(|member| member.count(Key::Stands)).sum();
    let break_point = field.mustered(unit).map(|sheet| sheet.count(Key::BreakPoint)).max().unwrap_or(0);
    if break_point > 0 && full + lost >= standing + break_point {
        after.say(format_args!("{} has reached its break point.", unit.squad_name()));
    }
}

fn settle_anti_air(result: Option<Flak>, aircraft: Fighter, after: &mut Consequences) {
    let name = aircraft.name();
    match result {
        Some(Flak::Destroyed) => after.lose(aircraft, "is shot down"),
        Some(Flak::SevereDamage) => after.lose(aircraft, "is badly damaged and leaves the table, for half points"),
        Some(result @ (Flak::LightDamage | Flak::DrivenOff)) => {
            let how = if result == Flak::DrivenOff { "unharmed" } else { "lightly damaged" };
            after.say(format_args!("{name} is driven off {how}, and may not attack or scout this turn."));
            after.mark(aircraft, Key::DrivenOff, true);
        }
        _ => after.say(format_args!("{name} is unharmed.")),
    }
}

impl Rules for Values {
    fn judge(&self, judge: &mut Judge) -> Judged {
        super::judge(self, judge)
    }

    fn observe(&self, context: &mut ActionContext) {
        match (context.order.action, context.unit, context.target) {
            (Action::Shoot | Action::Bombard, Some(unit), Some(target)) => observe_fire(context, unit, target),
            (Action::Spot, Some(unit), _) => {
                context.warn(unit.flag(Key::DrivenOff), "it was driven off, and may not scout this turn")
            }
            (Action::Move, Some(unit), _) => match card(unit) {
                Card::Charge => context.set(Fact::Attacker(Key::Order), Pace::Charge, FactSource::Roster),
                Card::MoveAndFire => context.set(Fact::Attacker(Key::Order), Pace::MoveAndFire, FactSource::Roster),
                card => context.warn(
                    matches!(card, Card::AimedFire | Card::Prone | Card::Dummy),
                    format_args!("its order card is {card}"),
                ),
            },
            (Action::Melee, _, Some(target)) if card(target) != Card::None => {
                context.set(Fact::Target(Key::ActionCard), card(target) == Card::Action, FactSource::Roster);
            }
            (Action::OrderCard, Some(unit), _) => context.joining = context.field.squad(unit).split_off(1),
            _ => {}
        }
    }

    fn settle<'a>(&self, context: &ActionContext<'a>, roll: &Roll, after: &mut Consequences) {
        let (Some(unit), outcome) = (context.unit, &roll.outcome) else { return };
        match (context.order.action, context.target) {
            (action @ (Action::Shoot | Action::Bombard), Some(target)) => {
                after.say_hits(outcome.count(HITS), &target.name());
                after.mark(unit, Key::Fired, true);
                if action == Action::Shoot {
                    reveal(target, after);
                }
                if outcome.count(HITS) > 0 && !target.flag(Key::Dummy) {
                    after.say("What a hit does is lost with Part I: agree it between you.");
                    after.follow_ups.push(record_harm(target));
                }
            }
            (Action::Spot, Some(target)) => {
                after.say_seen(target, outcome.is(SPOTTED));
                if outcome.is(SPOTTED) {
                    reveal(target, after);
                }
            }
            (Action::Melee, Some(target)) => {
                let loser = after.say_fight("melee", outcome, [unit, target]);
                after.follow_ups.extend(loser.map(record_harm));
            }
            (Action::Move, _) if context.is_at_start(unit) => {
                after.mark(unit, Key::Order, context.choice::<Pace>(Fact::Attacker));
            }
            (Action::OrderCard, _) => {
                let card: Card = context.choice(Fact::Attacker);
                context.joining.iter().chain([&unit]).for_each(|member| after.mark(*member, Key::Card, card));
                after.say(format_args!(
                    "{} {}.",
                    unit.squad_name(),
                    if card == Card::None { "has no card" } else { "has its card" }
                ));
            }
            (Action::Damage, _) => settle_harm(context.field, context.choice(Fact::Attacker), unit, after),
            (Action::AntiAir, _) => settle_anti_air(outcome.get(RESULT), unit, after),
            _ => {}
        }
    }

    fn moved<'a>(&self, context: &ActionContext<'a>, unit: Fighter<'a>, after: &mut Consequences) {
        if unit.flag(Key::HullDown) {
            after.mark(unit, Key::HullDown, false);
        }
        let end = context.end(unit);
        let touched =
            context.field.enemies(unit).find(|enemy| context.field.within(&end, enemy.footprint(), Length::ZERO));
        after.follow_ups.extend(touched.map(|enemy| melee(unit, enemy)));
    }

    fn sequence(&self) -> Sequence {
        Sequence { dice_off: |_| false, steps: STEPS, simultaneous: true }
    }

    fn step_to(&self, field: &IndexedField, next: Turn) -> Vec<Effect> {
        let keys = [Key::Card, Key::Moving, Key::Fired, Key::Order, Key::Shortfall, Key::DrivenOff];
        let new_turn = next.number != field.turn().number;
        (0..2).filter(|_| new_turn).flat_map(|side| field.unmark(side, &keys)).collect()
    }

    fn advise(&self, field: &IndexedField, advice: &mut Advice) {
        let squads = || (0..2).flat_map(|side| field.squads(side)).map(|squad| squad[0]);
        match field.turn().step {
            TurnStep::OrderCards => {
                advice.say("Both sides give every unit an order card, face down.");
                for unit in squads().filter(|unit| card(*unit) == Card::None) {
                    let order = unit.order(Action::OrderCard);
                    advice.offer(format_args!("Card for {}", unit.squad_name()), order);
                }
            }
            TurnStep::OpportunityFire => advice.say("Units that held their fire may shoot now."),
            TurnStep::Melee => {
                advice.say("Fight wherever bases touch.");
                let charger_first =
                    |(unit, enemy)| if card(enemy) == Card::Charge { melee(enemy, unit) } else { melee(unit, enemy) };
                advice.offer_all(field.engaged(0, Length::ZERO).map(charger_first));
            }
            step => {
                let holders = squads().filter(|unit| CARDS.contains(&(step, card(*unit))));
                advice.list("Holding this card", holders.map(Fighter::squad_name));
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

    fn bands(&self, unit: Fighter) -> Vec<(&'static str, Length)> {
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

    fn fire(&self, unit: Fighter, target: Fighter) -> Order {
        let action = match unit.weapon() {
            _ if target.kind() == Kind::Aircraft => return target.order(Action::AntiAir),
            Weapon::Flamethrower => Action::Melee,
            Weapon::Cannon if target.choice::<Armour>() == Armour::None => Action::Bombard,
            weapon if SHELLS.contains(&weapon) => Action::Bombard,
            _ => Action::Shoot,
        };
        unit.order_at(action, target)
    }

    fn fire_named_weapon(&self, unit: Fighter, target: Fighter) -> Order {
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

    fn default_for(&self, fact: Fact) -> Option<Value> {
        (fact == Fact::Attacker(Key::Dice)).then(|| self.house.dice_per_stand.into())
    }

    fn remarks(&self, forces: &Forces) -> Vec<String> {
        let lacking = |unit: &Profile| match &unit.sheet {
            sheet if sheet.weapon() == Weapon::Cannon && sheet.get(Key::GunGroup).is_none() => Some("gun group"),
            sheet if sheet.kind().is_tank() && sheet.choice::<Armour>() == Armour::None => Some("armour class"),
            _ => None,
        };
        forces
            .units
            .iter()
            .filter_map(|unit| Some(format!("{} has no {}; give it one.", unit.name, lacking(unit)?)))
            .collect()
    }
}
