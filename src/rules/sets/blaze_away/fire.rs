//! Fire on the table: calibres, second guns, aircraft, and a record of whatever the players agree that hits do.

use super::cards::{self, reveal};
use super::{Flak, Values};
use crate::rules::engine::*;

const WEAKEST_GROUP: u32 = 5;
const REVEALED: Fact = Fact::Target(Key::Spotted);
const WEAPON: Fact = Fact::Attacker(Key::Weapon);

pub fn record_harm(unit: Fighter) -> (String, Order) {
    (format!("Record what it did to {}", unit.name()), unit.order(Action::Damage))
}

pub fn has_second_gun(unit: Fighter) -> bool {
    unit.get(Key::SecondGunGroup).is_some() || unit.count(Key::SecondDice) > 0
}

/// A gun with no group of its own, or at a target with no armour, is a machine gun.
fn arm_second_gun(context: &mut ActionContext, unit: Fighter) {
    let (group, dice) = (unit.get(Key::SecondGunGroup), unit.count(Key::SecondDice));
    context.require(group.is_some() || dice > 0, "it has no second gun; give it `second_dice` or `second_gun_group`");
    let group = group.filter(|_| context.choice::<Armour>(Fact::Target) != Armour::None);
    context.set(WEAPON, if group.is_some() { Weapon::Cannon } else { Weapon::Mmg }, FactSource::Roster);
    context.set(Fact::Attacker(Key::Dice), dice.max(1), FactSource::Roster);
    group.into_iter().for_each(|group| context.set(Fact::Attacker(Key::GunGroup), group, FactSource::Roster));
}

/// Reading Z15: a tank or anti-tank gun fires its HE at what it sees.
pub fn is_over_open_sights(context: &ActionContext) -> bool {
    let fact = Fact::Attacker(Key::OpenSights);
    if context.is_declared(fact) {
        context.flag(fact)
    } else {
        context.unit.is_some_and(|unit| unit.weapon() == Weapon::Cannon)
    }
}

fn look_for(context: &mut ActionContext, target: Fighter) {
    if context.is_declared(REVEALED) || target.get(Key::Spotted) == Some(Value::Flag(true)) {
        return;
    }
    let seen = context.settled(Action::Spot, SPOTTED);
    // Only forces keep track of who has been revealed; with none, the players know.
    if seen || target.squad().is_some() {
        context.set(REVEALED, seen, FactSource::Measured);
    } else {
        let in_sight = context.flag(Fact::Measured(Key::LineOfSight));
        context.warn(in_sight, "it is too far off to be seen, so it is taken to have been revealed already");
    }
}

fn is_aimed(context: &ActionContext) -> bool {
    match context.order.action {
        Action::Bombard => is_over_open_sights(context),
        action => action != Action::Strike,
    }
}

impl Values {
    pub(super) fn observe_fire(&self, context: &mut ActionContext, unit: Fighter, target: Fighter) {
        let action = context.order.action;
        cards::observe_fire(context, unit);
        context.breach(
            unit.flag(if action == Action::SecondGun { Key::FiredSecond } else { Key::Fired }),
            "it has already fired this turn",
        );
        context.breach(unit.flag(Key::DrivenOff), "it was driven off, and may not attack this turn");
        if action == Action::SecondGun {
            arm_second_gun(context, unit);
        } else if action == Action::Bombard && unit.weapon() == Weapon::Cannon {
            let calibre = unit.count(Key::Calibre);
            context.set(WEAPON, self.calibres.shell(calibre, unit.kind()), FactSource::Roster);
            context.set(Fact::Attacker(Key::OpenSights), true, FactSource::Roster);
            let is_unsaid = calibre == 0 && !context.is_declared(WEAPON);
            context.warn(is_unsaid, "it has no `calibre`, so its HE is taken to be the lightest");
        }
        let is_lobbed = action == Action::Bombard && unit.weapon() != Weapon::Cannon;
        if is_lobbed
            && context.get(Fact::Attacker(Key::GunGroup)).is_none()
            && context.choice::<Armour>(Fact::Target) != Armour::None
        {
            context.set(Fact::Attacker(Key::GunGroup), WEAKEST_GROUP, FactSource::Assumed);
            context
                .house
                .push(format!("a mortar or howitzer with no gun group fires at armour as group {WEAKEST_GROUP}"));
        }
        if is_aimed(context) {
            look_for(context, target);
        }
    }
}

pub fn settle_fire(context: &ActionContext, hits: u32, unit: Fighter, target: Fighter, after: &mut Consequences) {
    let action = context.order.action;
    after.say_hits(hits, &target.name());
    after.mark(unit, if action == Action::SecondGun { Key::FiredSecond } else { Key::Fired }, true);
    if action == Action::Strike {
        after.mark(unit, Key::Attacks, context.count(Fact::Attacker(Key::Attacks)) + 1);
    }
    reveal(unit, after);
    let is_revealed = (is_aimed(context) && context.flag(REVEALED))
        || (hits > 0 && (target.flag(Key::Hidden) || target.flag(Key::Dummy)));
    if is_revealed {
        reveal(target, after);
    }
    if hits > 0 && !target.flag(Key::Dummy) {
        after.announce("Agree what a hit does: the part of these rules that said so is lost.");
        after.owe(record_harm(target));
    }
    if has_second_gun(unit) && matches!(action, Action::Shoot | Action::Bombard) && !unit.flag(Key::FiredSecond) {
        after.offer("Fire its second gun", unit.order_at(Action::SecondGun, target));
    }
}

pub fn settle_harm<'a>(field: &IndexedContext<'a>, harm: Harm, unit: Fighter<'a>, after: &mut Consequences) {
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
            return after.announce(format_args!("{name} is {harm}."));
        }
        Harm::Recovered => {
            after.unmark(unit, &[Key::Disordered, Key::Immobilised, Key::Broken]);
            return after.announce(format_args!("{name} has recovered."));
        }
    };
    check_break_point(field, unit, lost, after);
}

/// `lost` is the stands of its squad that are falling now, and are still counted as standing.
pub fn check_break_point<'a>(field: &IndexedContext<'a>, unit: Fighter<'a>, lost: u32, after: &mut Consequences) {
    let full: u32 = field.mustered(unit).map(|sheet| sheet.count(Key::Stands)).sum();
    let standing: u32 = field.squad(unit).iter().map(|member| member.count(Key::Stands)).sum();
    let break_point = field.mustered(unit).map(|sheet| sheet.count(Key::BreakPoint)).max().unwrap_or(0);
    if break_point > 0 && full + lost >= standing + break_point && !unit.flag(Key::Broken) {
        after.say(format_args!(
            "{} has reached its break point, and may only fall back (a house rule).",
            unit.squad_name()
        ));
        field.squad(unit).into_iter().for_each(|member| after.mark(member, Key::Broken, true));
    }
}

pub fn settle_anti_air(result: Option<Flak>, aircraft: Fighter, after: &mut Consequences) {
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
