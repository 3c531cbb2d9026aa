//! Blaze Away on the table: its actions, and its simultaneous turn.

use super::cards::{self, CARDS, STEPS, card, reveal};
use super::fire::{self, record_harm, settle_anti_air, settle_harm};
use super::{DIRECT, RESULT, SHELLS, Values};
use crate::rules::engine::*;

fn melee(unit: Fighter, enemy: Fighter) -> (String, Order) {
    (format!("Melee: {} and {}", unit.name(), enemy.name()), unit.order_at(Action::Melee, enemy))
}

impl Rules for Values {
    fn judge(&self, judge: &mut Judge) -> Judged {
        super::judge(self, judge)
    }

    fn observe(&self, context: &mut ActionContext) {
        match (context.order.action, context.unit, context.target) {
            (Action::Shoot | Action::Bombard | Action::SecondGun | Action::Strike, Some(unit), Some(target)) => {
                self.observe_fire(context, unit, target);
            }
            (Action::Spot, Some(unit), _) => {
                context.warn(unit.flag(Key::DrivenOff), "it was driven off, and may not scout this turn")
            }
            (Action::Move, Some(unit), _) => cards::observe_move(context, unit),
            (Action::Melee, _, Some(target)) if card(target) != Card::None => {
                context.set(Fact::Target(Key::ActionCard), card(target) == Card::Action, FactSource::Roster);
            }
            (Action::OrderCard, Some(unit), _) => {
                context.joining = cards::sharing(context.field, unit).split_off(1);
                if context.choice::<Card>(Fact::Attacker) == Card::MoveAndFire && !unit.is_hidden() {
                    let firing = unit.order(Action::Move).with(Fact::Attacker(Key::Order), Pace::MoveAndFire);
                    let refusal = context.field.refusal(firing.with(Fact::Attacker(Key::Immobilised), false));
                    refusal.into_iter().for_each(|why| context.require(false, why));
                }
            }
            (Action::Board, Some(unit), Some(carrier)) => {
                context.require(!carrier.is_hidden() || carrier.is_friend(unit), "that hidden unit is not a friend");
            }
            _ => {}
        }
    }

    fn settle<'a>(&self, context: &ActionContext<'a>, roll: &Roll, after: &mut Consequences) {
        let (Some(unit), outcome) = (context.unit, &roll.outcome) else { return };
        match (context.order.action, context.target) {
            (Action::Shoot | Action::Bombard | Action::SecondGun | Action::Strike, Some(target)) => {
                fire::settle_fire(context, outcome.count(HITS), unit, target, after);
            }
            (Action::Reveal, _) if unit.flag(Key::Hidden) || unit.flag(Key::Dummy) => reveal(unit, after),
            (Action::Reveal, _) => {
                after.say_seen(unit, true);
                reveal(unit, after);
            }
            (Action::Spot, Some(target)) => {
                after.say_seen(target, outcome.is(SPOTTED));
                if outcome.is(SPOTTED) {
                    reveal(target, after);
                }
            }
            (Action::Melee, Some(target)) => {
                let loser = after.say_fight("melee", outcome, [unit, target]);
                let hidden: Vec<_> = [unit, target].into_iter().filter(|it| it.is_hidden()).collect();
                hidden.iter().for_each(|it| reveal(*it, after));
                let is_real = !hidden.iter().any(|it| it.flag(Key::Dummy));
                loser.into_iter().filter(|_| is_real).for_each(|loser| after.owe(record_harm(loser)));
            }
            (Action::Move, _) if !context.has_moved => {
                after.mark(unit, Key::Order, context.choice::<Pace>(Fact::Attacker));
            }
            (Action::OrderCard, _) => {
                let card: Card = context.choice(Fact::Attacker);
                context.joining.iter().chain([&unit]).for_each(|member| after.mark(*member, Key::Card, card));
                after.announce(format_args!(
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

    fn settle_in_vain(&self, context: &ActionContext, after: &mut Consequences) {
        if let (Action::Shoot | Action::Bombard | Action::SecondGun | Action::Strike, Some(unit), Some(target)) =
            (context.order.action, context.unit, context.target)
        {
            fire::settle_fire(context, 0, unit, target, after);
        }
    }

    fn moved<'a>(&self, _: &ActionContext<'a>, unit: Fighter<'a>, _: bool, after: &mut Consequences) {
        for left_behind in [Key::HullDown, Key::FixedDefence].into_iter().filter(|key| unit.flag(*key)) {
            after.mark(unit, left_behind, false);
        }
    }

    fn falls_from_above(&self, context: &ActionContext) -> bool {
        match context.order.action {
            Action::Bombard => !fire::is_over_open_sights(context),
            action => action == Action::Strike,
        }
    }

    fn sequence(&self) -> Sequence {
        Sequence { dice_off: |_| false, steps: STEPS, simultaneous: true }
    }

    fn suffer<'a>(&self, field: &'a IndexedContext<'a>, survivor: Fighter<'a>, _: &Facts, after: &mut Consequences) {
        fire::check_break_point(field, survivor, 0, after);
    }

    fn is_empty(&self, field: &IndexedContext, Turn { step, .. }: Turn) -> bool {
        let holds =
            |wanted: &[Card]| field.units.iter().copied().filter(|it| wanted.contains(&card(*it))).collect::<Vec<_>>();
        match step {
            TurnStep::OrderCards => false,
            TurnStep::Melee => field.engaged(0, Length::ZERO).next().is_none(),
            TurnStep::OpportunityFire => {
                holds(&[Card::Action, Card::AimedFire]).iter().all(|unit| unit.flag(Key::Fired))
            }
            // It is the one step in which a unit with no card may both move and fire.
            TurnStep::MoveAndFire => holds(&[Card::MoveAndFire, Card::None]).is_empty(),
            _ => CARDS.iter().all(|(own, card)| *own != step || holds(&[*card]).is_empty()),
        }
    }

    fn catch_up<'a>(&self, field: &'a IndexedContext<'a>, unit: Fighter<'a>, action: Action) -> Vec<Effect> {
        match (field.turn(), action) {
            (Turn { step: TurnStep::Deploy, .. }, _) => field.steps_up_to(unit, action),
            // To go on unasked would turn up cards.
            _ if cards::are_dealt(field) => Vec::new(),
            // The first card shows that play had not gone on after all. In a later step it would lie face up.
            (now, Action::OrderCard) => vec![Effect::Turn { turn: Turn { step: TurnStep::OrderCards, ..now } }],
            _ => field.steps_up_to(unit, action),
        }
    }

    fn out_of_step(&self, field: &IndexedContext, unit: Fighter, action: Action) -> Option<String> {
        cards::out_of_step(field, unit, action)
    }

    fn looks_out(&self, _: &IndexedContext, _: usize) -> Option<Length> {
        Some(self.seen_within.open)
    }

    fn step_to(&self, field: &IndexedContext, next: Turn) -> Vec<Effect> {
        if next.number == field.turn().number {
            return Vec::new();
        }
        let keys = [Key::Card, Key::Fired, Key::FiredSecond, Key::Order, Key::DrivenOff];
        let flying = field.units.iter().filter(|unit| unit.kind() == Kind::Aircraft && unit.count(Key::Turns) > 0);
        let spent =
            flying.map(|it| Effect::Mark { unit: it.id, key: Key::Turns, value: (it.count(Key::Turns) - 1).into() });
        (0..2).flat_map(|side| field.begin_afresh(side, &keys)).chain(spent).collect()
    }

    fn advise(&self, field: &IndexedContext, advice: &mut Advice) {
        let squads = || (0..2).flat_map(|side| cards::holders(field, side));
        match field.turn().step {
            TurnStep::OrderCards => {
                advice.say("Both sides give every unit an order card, face down.");
                for unit in squads().filter(|unit| unit.get(Key::Card).is_none_or(|card| card == Card::None.into())) {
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
                // Nobody else could be told of it while the card lay face down.
                let stays = |unit: Fighter| {
                    matches!(card(unit), Card::Prone | Card::AimedFire) && CARDS.contains(&(step, card(unit)))
                };
                let movers = field.units.iter().copied().filter(|unit| stays(*unit) && unit.flag(Key::Moving));
                advice.list("Moved, though this card forbids it", movers.map(Fighter::name));
                let early =
                    field.units.iter().copied().filter(|it| it.flag(Key::Moving) && cards::is_face_down(field, *it));
                advice.list("Moved with its card still face down", early.map(Fighter::name));
            }
        }
    }

    fn steps_for(&self, action: Action) -> &'static [TurnStep] {
        use TurnStep::*;
        match action {
            Action::Shoot | Action::Bombard | Action::SecondGun => {
                &[AimedFire, ActionCards, MoveAndFire, OpportunityFire]
            }
            Action::Move | Action::Board => &[Move, ActionCards, FallBack, Charge, MoveAndFire],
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

    fn is_for(&self, field: &IndexedContext, unit: Fighter, action: Action) -> bool {
        let (weapon, flies, step) = (unit.weapon(), unit.kind() == Kind::Aircraft, field.turn().step);
        let is_its_step =
            card(unit) == Card::None || step == TurnStep::OpportunityFire || CARDS.contains(&(step, card(unit)));
        let may_fire = is_its_step && !flies && !unit.flag(Key::Fired);
        match action {
            Action::Shoot => may_fire && DIRECT.contains(&weapon),
            Action::Bombard => may_fire && (weapon == Weapon::Cannon || SHELLS.contains(&weapon)),
            Action::SecondGun => is_its_step && !flies && fire::has_second_gun(unit) && !unit.flag(Key::FiredSecond),
            Action::Move | Action::Board => is_its_step,
            Action::Strike | Action::AntiAir => flies,
            Action::Reveal => unit.flag(Key::Hidden) || unit.flag(Key::Dummy),
            Action::Damage => false,
            _ => true,
        }
    }

    /// The unit sheets survive only blank, so these are ours: a gun group, an armour class and a calibre.
    fn usual_arms(&self, sheet: &Facts) -> Vec<(Key, Value)> {
        let (group, armour, calibre): (u32, _, u32) = match sheet.kind() {
            Kind::HeavyTank => (2, Armour::B, 88),
            Kind::MediumTank => (3, Armour::C, 75),
            Kind::LightTank => (4, Armour::D, 37),
            Kind::ArmouredCar => (4, Armour::E, 37),
            Kind::AntiTankGun => (2, Armour::None, 75),
            Kind::Halftrack => return vec![(Key::Armour, Armour::E.into())],
            _ => return Vec::new(),
        };
        vec![(Key::GunGroup, group.into()), (Key::Armour, armour.into()), (Key::Calibre, calibre.into())]
    }

    fn fire(&self, unit: Fighter, target: Fighter) -> Order {
        let action = match unit.weapon() {
            _ if target.is_hidden() && !SHELLS.contains(&unit.weapon()) => Action::Spot,
            _ if target.kind() == Kind::Aircraft => return target.order(Action::AntiAir),
            _ if unit.kind() == Kind::Aircraft => Action::Strike,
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
        let remarks = forces
            .units
            .iter()
            .filter_map(|unit| Some(format!("{} has no {}; give it one.", unit.name, lacking(unit)?)));
        let is_rated = forces.units.iter().any(|unit| unit.sheet.count(Key::CommandRating) > 0);
        remarks
            .chain(is_rated.then(|| "A command rating is only kept on the sheet, since its rule is lost.".into()))
            .collect()
    }
}
