//! Simples: single figures, one D6 each, and a turn that passes on a low roll.

use crate::rules::engine::*;
use crate::units::{LengthUnit, Name};
use Weapon::*;
use serde::Deserialize;
use std::collections::BTreeMap;

mod crews;
mod play;

/// When kills spread, the states to follow grow with the cube of this.
const MOST_IN_A_SPREADING_CHAIN: u32 = 15;

const WEAPONS: &[Weapon] = &[Rifle, Pistol, Smg, Lmg, AssaultRifle, Hmg, Grenade, GrenadeLauncher, Flamethrower];
const TURN_PASSES: Quantity<bool> = Quantity::new("turn_passes");

#[rustfmt::skip]
pub static DEFINITION: Definition = {
    use Key::*;
    Definition {
        id: "simples",
        title: "Simples",
        values: include_str!("values.toml"),
        switches: Readings::SWITCHES,
        forces: include_str!("forces.toml"),
        actions: &[
            ActionSpec::new(Action::Shoot, "Shoot", Needs::Target)
                .weapons(WEAPONS)
                .measured(&[Range, LineOfSight, Cover, Terrain, Nearby, AtOpening, FriendInLine])
                .attacker(&[Weapon, Quality, Figures, Grenades]),
            ActionSpec::new(Action::Melee, "Close combat", Needs::Target)
                .measured(&[Range])
                .attacker(&[Quality, Bayonet])
                .target(&[Quality, Bayonet]),
            ActionSpec::new(Action::Move, "Move", Needs::Path)
                .measured(&[Distance, Ground, Obstacles])
                .attacker(&[Weapon, Loader, Group]),
            ActionSpec::new(Action::GroupMove, "Group move", Needs::Path)
                .measured(&[Distance, Ground, Obstacles])
                .attacker(&[Weapon, Loader, Group]),
            ActionSpec::new(Action::Initiative, "Dice to start", Needs::Nothing),
        ],
        weapons: WEAPONS,
        sheet: &[Weapon, Quality, Grenades, Bayonet, Commander, Figures],
        markers: &[Acted, Grenades],
        ..Definition::BLANK
    }
};

#[derive(Deserialize)]
pub struct Values {
    readings: Readings,
    movement: Movement,
    shoot: Shooting,
    weapons: BTreeMap<Weapon, Arm>,
    melee: Melee,
}

switches! {
    Readings {
        s1_penalty_only_beyond_half "S1: exactly half range takes no penalty";
        s5_kills_spread "S5: each round that kills starts another at the survivors";
        s5_stop_at_first_low_die "S5: a chain of kills stops at the die that passes the turn";
        s5_enemies_only "S5: a chain of kills spares friends";
        s6_grenades_take_modifiers "S6: grenades take the same modifiers as firearms";
        g4_grenades_lobbed_unseen "G4: grenades need no line of sight";
        s10_flamethrower_only_at_rooms "S10: a flamethrower cannot be used on a man outdoors";
        s11_worst_penalty_only "S11: only the worst movement penalty counts";
        s15_men_act_again "S15: a man may act more than once in a turn";
    }
}

#[derive(Deserialize)]
struct Movement {
    base: Length,
    rough: Length,
    obstacle: Length,
    heavy_weapon: Length,
    group_link: Length,
}

#[derive(Deserialize)]
struct Shooting {
    soft_cover: i32,
    hard_cover: i32,
    half_range: i32,
    veteran: i32,
    green: i32,
    turn_passes_up_to: u16,
    seen_in_woods: Length,
    grenade_into_woods: Length,
    chain_reach: Length,
    hmg_crew: u32,
    grenades: u32,
    assault_rifle_near: Length,
    assault_rifle_near_kills_on: i32,
}

#[derive(Deserialize)]
struct Arm {
    range: Length,
    /// A flamethrower rolls no die.
    kills_on: Option<i32>,
}

#[derive(Deserialize)]
struct Melee {
    reach: Length,
    veteran: i32,
    green: i32,
    blade: i32,
}

fn is_grenade(weapon: Weapon) -> bool {
    matches!(weapon, Grenade | GrenadeLauncher)
}

fn judge(values: &Values, judge: &mut Judge) -> Judged {
    match judge.spec.action {
        Action::Shoot => shoot(values, judge),
        Action::Melee => melee(&values.melee, judge),
        Action::GroupMove if !judge.attacker.flag(Key::Group) => {
            refuse(format!("no chain of {} gaps links him to a commander", judge.show(values.movement.group_link)))
        }
        Action::Move | Action::GroupMove => Ok(advance(values, judge)),
        _ => {
            judge.house("the sides dice to see who starts");
            Ok(Dice::new(Opposed::initiative()))
        }
    }
}

fn shoot(values: &Values, judge: &mut Judge) -> Judged {
    let (range, weapon) = (judge.required_range()?, judge.weapon()?);
    let (rules, readings, arm) = (&values.shoot, &values.readings, &values.weapons[&weapon]);
    let place = judge.measured.choice::<Place>();
    let nearby = judge.measured.count(Key::Nearby);
    let is_posted =
        matches!(weapon, Grenade | Flamethrower) && place == Place::Building && judge.measured.flag(Key::AtOpening);
    if !(is_posted || is_grenade(weapon) && readings.g4_grenades_lobbed_unseen) {
        judge.require_line_of_fire()?;
    }
    judge.require_within(arm.range, format_args!("the {weapon}"))?;
    if place == Place::Woods {
        judge.require_within(rules.seen_in_woods, "sight into woods")?;
    }
    match (weapon, place) {
        (Hmg, _) if judge.attacker.count(Key::Figures) < rules.hmg_crew => {
            return refuse(format!("an HMG needs {} crew", rules.hmg_crew));
        }
        _ if is_grenade(weapon) && judge.attacker.count(Key::Grenades) == 0 => {
            return refuse("he has no grenades left");
        }
        (Grenade, Place::Woods) => judge.require_within(rules.grenade_into_woods, "a grenade into woods")?,
        (Grenade, Place::Building) if !judge.measured.flag(Key::AtOpening) => {
            return refuse("the thrower must touch a window, door or slit");
        }
        (Flamethrower, Place::Open | Place::Woods) if readings.s10_flamethrower_only_at_rooms => {
            return refuse("a flamethrower is only for rooms and bunkers");
        }
        (Flamethrower, Place::Open | Place::Woods) => {
            judge.house("a flamethrower kills the one man outdoors that it is aimed at, and never passes the turn");
        }
        _ => {}
    }
    let Some(mut score) = arm.kills_on else {
        let kills = 1 + if place == Place::Building { nearby } else { 0 };
        return Ok(Dice::certain(Outcome::of(KILLS, kills).and(TURN_PASSES, false)));
    };
    if weapon == AssaultRifle && judge.within(rules.assault_rifle_near) {
        score = rules.assault_rifle_near_kills_on;
    }
    judge.explain(format_args!("{score}+"), format_args!("to kill with the {weapon}"));
    if !is_grenade(weapon) || readings.s6_grenades_take_modifiers {
        let (cover, quality, shown) = (judge.measured.cover(), judge.attacker.quality(), judge.show(range));
        let far = !judge.range_under(arm.range.scaled(1, 2), readings.s1_penalty_only_beyond_half);
        score -= judge.add(cover == Cover::Soft, rules.soft_cover, "the target is in soft cover")
            + judge.add(cover == Cover::Hard, rules.hard_cover, "the target is in hard cover")
            + judge.add(far, rules.half_range, format_args!("{shown} is half range or more"))
            + judge.add(quality >= Quality::Veteran, rules.veteran, "he is a veteran")
            + judge.add(quality == Quality::Green, rules.green, "he is green");
    }
    let others = if weapon == Hmg || is_grenade(weapon) { nearby } else { 0 };
    if readings.s5_kills_spread && others > MOST_IN_A_SPREADING_CHAIN {
        let limit = MOST_IN_A_SPREADING_CHAIN;
        return Err(Stop::Malformed(format!(
            "kills can spread among a limit of {limit} other figures; lower `nearby`"
        )));
    }
    Ok(Dice::new(Chain {
        need: judge.need(score, 6),
        others,
        passes_up_to: rules.turn_passes_up_to,
        spreads: readings.s5_kills_spread,
        stops_on_pass: readings.s5_stop_at_first_low_die,
    }))
}

/// One die at the target and, if it kills, one at each of the others.
struct Chain {
    need: Need,
    others: u32,
    passes_up_to: u16,
    spreads: bool,
    stops_on_pass: bool,
}

#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Burst {
    begun: bool,
    /// Dice still to roll in this round.
    left: u32,
    kills: u32,
    /// This round has earned another.
    again: bool,
    passes: bool,
}

impl Mechanic for Chain {
    type State = Burst;

    fn next(&self, now: &Burst) -> Option<Prompt> {
        let (count, purpose) = match now.left {
            _ if !now.begun => (1, "to kill"),
            0 => return None,
            _ if self.stops_on_pass => (1, "at the next figure"),
            left => (left, "at the figures nearby"),
        };
        Some(Prompt { count, sides: 6, need: Some(self.need), purpose: Name::new(purpose) })
    }

    fn apply(&self, now: &Burst, face: u16) -> Burst {
        let killed = self.need.met_by(face);
        let (kills, passes) = (now.kills + u32::from(killed), now.passes || face <= self.passes_up_to);
        let again = now.again || (killed && (self.spreads || !now.begun));
        let (left, again) = match now.left.saturating_sub(1) {
            _ if passes && self.stops_on_pass => (0, false),
            0 if again => (self.others + 1 - kills, false),
            left => (left, again),
        };
        Burst { begun: true, left, kills, again, passes }
    }

    fn outcome(&self, end: &Burst) -> Outcome {
        Outcome::of(KILLS, end.kills).and(TURN_PASSES, end.passes)
    }

    fn tell(&self, now: &Burst, _: &Prompt, face: u16) -> String {
        let result = if self.need.met_by(face) { "kills" } else { "misses" };
        let whom = if now.begun { "a figure nearby" } else { "the target" };
        format!("{result} {whom}{}", if face <= self.passes_up_to { ", and the turn passes" } else { "" })
    }

    fn describe(&self) -> String {
        let first = Prompt { count: 1, sides: 6, need: Some(self.need), purpose: Name::new("to kill") };
        match self.others {
            0 => first.to_string(),
            others => format!("{first}, then {others} more if it kills"),
        }
    }
}

fn melee(rules: &Melee, judge: &mut Judge) -> Judged {
    judge.require_within(rules.reach, "close combat")?;
    let mut advantage = 0;
    for (sign, who, man) in [(1, "attacker", judge.attacker.clone()), (-1, "defender", judge.target.clone())] {
        advantage +=
            judge.add(man.quality() >= Quality::Veteran, sign * rules.veteran, format_args!("the {who} is a veteran"))
                + judge.add(man.quality() == Quality::Green, sign * rules.green, format_args!("the {who} is green"))
                + judge.add(man.flag(Key::Bayonet), sign * rules.blade, format_args!("the {who} has a blade"));
    }
    Ok(Dice::new(Opposed::fight(6, advantage, true)))
}

fn advance(values: &Values, judge: &mut Judge) -> Dice {
    let rules = &values.movement;
    let (obstacles, weapon) = (judge.measured.count(Key::Obstacles), judge.attacker.weapon());
    let weapon = if judge.attacker.flag(Key::Loader) { Hmg } else { weapon };
    let worst_only = values.readings.s11_worst_penalty_only;
    let mut penalties = vec![
        (u32::from(judge.measured.choice::<Ground>() == Ground::Rough), rules.rough, "rough ground".into()),
        (u32::from(matches!(weapon, Hmg | Flamethrower)), rules.heavy_weapon, format!("the {weapon}")),
        (obstacles, rules.obstacle, format!("obstacles, doors or windows crossed: {obstacles}")),
    ];
    penalties.retain(|(times, ..)| *times > 0);
    if worst_only {
        let worst = penalties.into_iter().max_by_key(|(_, cost, _)| *cost);
        penalties = worst.map(|(_, cost, reason)| (1, cost, reason)).into_iter().collect();
    }
    judge.explain(format_args!("{} + D6", judge.show(rules.base)), "a man's move");
    let mut penalty = Length::ZERO;
    for (times, cost, reason) in penalties {
        judge.explain(format_args!("-{}", judge.show(cost.scaled(times, 1))), reason);
        penalty = penalty.plus(cost.scaled(times, 1));
    }
    let group = judge.attacker.flag(Key::Group);
    if group {
        judge.note("A group shares one die, and then the turn passes.");
    }
    let (base, passes_up_to) = (rules.base, u32::from(values.shoot.turn_passes_up_to));
    let allowance = move |face| base.plus(Length::whole(face, LengthUnit::Inch)).less(penalty);
    let reaches = judge.reaches((1..=6).map(allowance).collect());
    Dice::new(Total::of(1, 6, "to move", move |face| {
        let outcome = Outcome::of(ALLOWANCE, Amount::Inches(allowance(face)));
        outcome.and_some(REACHES, reaches(allowance(face))).and(TURN_PASSES, group || face <= passes_up_to)
    }))
}
