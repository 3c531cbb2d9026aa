//! Battlers: squads and tanks, buckets of D6, saves, morale and a command roll.

use crate::rules::engine::*;
use crate::units::{LengthUnit, Name};
use serde::Deserialize;
use std::collections::BTreeMap;
use {Kind::*, Weapon::*};

mod morale;
mod play;
mod squads;

const DIRECT: &[Weapon] = &[Rifle, Hmg, Cannon];
const INDIRECT: &[Weapon] = &[Mortar, Cannon, MediumArtillery, HeavyArtillery, AirAttack];
const WEAPONS: &[Weapon] = &[Rifle, Hmg, Cannon, Mortar, MediumArtillery, HeavyArtillery, AirAttack];
const KINDS: &[Kind] = &[Infantry, Truck, LightTank, MediumTank, HeavyTank, Bunker];
/// Each failed save is counted, so the states to follow grow with the cube of this.
const MOST_AT_A_GARRISON: u32 = 60;
const ORDERS: Quantity<Amount> = Quantity::new("orders");

#[rustfmt::skip]
pub static DEFINITION: Definition = {
    use Key::*;
    Definition {
        id: "battlers",
        title: "Battlers",
        values: include_str!("values.toml"),
        switches: Readings::SWITCHES,
        bounds: &[("hmg_dice", DICE), ("cannon_dice", DICE)],
        forces: include_str!("forces.toml"),
        actions: &[
            ActionSpec::new(Action::Shoot, "Direct fire", Needs::Target)
                .weapons(DIRECT)
                .measured(&[Range, LineOfSight, Cover, InBunker, FriendInLine])
                .attacker(&[Weapon, Figures, Dice])
                .target(&[Kind, Figures]),
            ActionSpec::new(Action::Barrage, "Indirect fire", Needs::Aim)
                .companion(Action::Bombard)
                .weapons(INDIRECT)
                .measured(&[Range])
                .attacker(&[Weapon]),
            ActionSpec::new(Action::Bombard, "Roll for a template", Needs::Target)
                .weapons(INDIRECT)
                .measured(&[UnderTemplate, Cover, InBunker, Range])
                .attacker(&[Weapon])
                .target(&[Kind, Figures]),
            ActionSpec::new(Action::Move, "Move", Needs::Path).measured(&[Distance]).attacker(&[Kind, Retreating]),
            ActionSpec::BOARD,
            ActionSpec::new(Action::Morale, "Morale test", Needs::Unit).measured(&[Cover])
                .target(&[Casualties, TransportLost, TankAttack, Shelled]),
            ActionSpec::new(Action::Command, "Command roll", Needs::Nothing),
            ActionSpec::new(Action::Deviate, "Deviation die", Needs::Nothing),
        ],
        kinds: KINDS,
        weapons: WEAPONS,
        sheet: &[Kind, Weapon, Figures, Dice],
        markers: &[Acted, Fired, Figures, TestDue, Retreating, TransportLost, TankAttack, Shelled],
        ..Definition::BLANK
    }
};

#[derive(Deserialize)]
pub struct Values {
    readings: Readings,
    movement: Movement,
    fire: Fire,
    templates: BTreeMap<Weapon, Length>,
    saves: BTreeMap<Kind, i32>,
    morale: Morale,
    command: Command,
    house: House,
}

switches! {
    Readings {
        b4_bunkers_always_hard "B4: a bunker is always hit as if in hard cover";
        b10_two_morale_dice "B10: a morale test adds two dice";
    }
}

#[derive(Deserialize)]
struct Movement {
    infantry: Length,
    vehicle: Length,
}

#[derive(Deserialize)]
struct Fire {
    to_hit: BTreeMap<Cover, i32>,
    range: BTreeMap<Weapon, Length>,
    hmg_dice: u32,
    cannon_dice: [u32; 2],
}

#[derive(Deserialize)]
struct Morale {
    base: i32,
    holds_on: i32,
    casualty: i32,
    transport_lost: i32,
    tank_attack: i32,
    shelled: i32,
    cover: BTreeMap<Cover, i32>,
}

#[derive(Clone, Copy, Deserialize)]
struct Command {
    squads: [u32; 9],
    tanks: [u32; 9],
}

#[derive(Deserialize)]
struct House {
    squad_figures: u32,
    fall_back: Length,
}

impl Command {
    /// The squads and tanks that may act. `None` is all of them.
    fn orders(self, total: u32) -> Option<[u32; 2]> {
        let row = total.checked_sub(2)? as usize;
        Some([*self.squads.get(row)?, *self.tanks.get(row)?])
    }
}

fn judge(values: &Values, judge: &mut Judge) -> Judged {
    let deviation = |inches| Outcome::of(DEVIATION, Amount::Inches(Length::whole(inches, LengthUnit::Inch)));
    let distance = Prompt { count: 1, sides: 6, need: None, purpose: Name::new("for inches of deviation") };
    match judge.spec.action {
        Action::Shoot => {
            let dice = direct_dice(&values.fire, judge)?;
            hit(values, judge, dice)
        }
        Action::Bombard => {
            require_indirect_range(values, judge)?;
            let under = judge.measured.count(Key::UnderTemplate);
            if under > 1 && judge.target.kind() != Infantry {
                return Err(Stop::Malformed("a vehicle or bunker is one figure; make under_template 0 or 1".into()));
            }
            judge.add_dice(true, under as i32, "one for each figure under the template");
            hit(values, judge, under)
        }
        Action::Barrage => {
            require_indirect_range(values, judge)?;
            let purpose = "degrees clockwise from the table's first edge";
            let direction = Prompt { sides: DIRECTION_SIDES, purpose: Name::new(purpose), ..distance };
            Ok(Dice::new(Total::new(vec![(distance, 1), (direction, 0)], deviation)))
        }
        Action::Deviate => Ok(Dice::new(Total::new(vec![(distance, 1)], deviation))),
        Action::Morale => morale(values, judge),
        Action::Board => judge.board(),
        Action::Move => {
            let allowance = match judge.attacker.kind() {
                Bunker => return refuse("a bunker cannot move"),
                _ if judge.attacker.flag(Key::Retreating) => {
                    judge.house(format_args!("a squad that fails falls back {}", judge.show(values.house.fall_back)));
                    values.house.fall_back
                }
                Infantry => values.movement.infantry,
                _ => values.movement.vehicle,
            };
            Ok(judge.fixed_move(allowance, Amount::Inches(allowance)))
        }
        _ => {
            let command = values.command;
            let orders = move |total| {
                command.orders(total).map_or(Amount::Word("all"), |[squads, tanks]| Amount::Orders { squads, tanks })
            };
            let read = move |total| Outcome::of(ORDERS, orders(total));
            Ok(Dice::new(Total::of(2, 6, "for command", read)))
        }
    }
}

fn direct_dice(fire: &Fire, judge: &mut Judge) -> Judged<u32> {
    let (_, weapon) = (judge.required_range()?, judge.weapon()?);
    let ([least, most], declared) = (fire.cannon_dice, judge.attacker.count(Key::Dice));
    let (dice, reason) = match weapon {
        Cannon if !(least..=most).contains(&declared) => {
            return Err(Stop::Malformed(format!("a cannon rolls {least} to {most} dice; change attacker.dice")));
        }
        Cannon => (declared, "the cannon"),
        Hmg => (fire.hmg_dice, "the HMG"),
        _ => (judge.attacker.count(Key::Figures), "one for each figure firing"),
    };
    judge.require_line_of_fire()?;
    judge.require_within(fire.range[&weapon], format_args!("the {weapon}"))?;
    let target = judge.target.kind();
    if weapon != Cannon && (target.is_tank() || target == Bunker) {
        return refuse(format!("{weapon} fire cannot harm a {target}"));
    }
    if weapon != Cannon && judge.measured.flag(Key::InBunker) {
        return refuse(format!("{weapon} fire cannot harm those inside a bunker"));
    }
    if dice == 0 {
        return refuse("no figure can fire");
    }
    judge.add_dice(true, dice as i32, reason);
    Ok(dice)
}

fn require_indirect_range(values: &Values, judge: &mut Judge) -> Judged<()> {
    match values.fire.range.get(&judge.weapon()?) {
        Some(range) => judge.require_within(*range, "the cannon"),
        None => Ok(()),
    }
}

fn hit(values: &Values, judge: &mut Judge, dice: u32) -> Judged {
    let kind = judge.target.kind();
    let fortified = kind == Bunker && values.readings.b4_bunkers_always_hard;
    let cover = if fortified { Cover::Hard } else { judge.measured.cover() };
    let score = values.fire.to_hit[&cover];
    judge.explain(format_args!("{score}+"), format_args!("the target is {}", cover.phrase()));
    if kind == Infantry && judge.measured.flag(Key::InBunker) && dice > MOST_AT_A_GARRISON {
        return Err(Stop::Malformed(format!(
            "{dice} dice at a garrison is over the limit of {MOST_AT_A_GARRISON}; split the roll"
        )));
    }
    let volley = vec![judge.volley(dice.into(), 6, score, "to hit")?];
    if let Some(save) = values.saves.get(&kind) {
        judge.all_or_nothing();
        let pool = Pool::new(volley, |tally| Outcome::of(HITS, tally.hits).and(DESTROYED, tally.unsaved > 0));
        return Ok(Dice::new(pool.with_save(judge.need(*save, 6), 1)));
    }
    let present = judge.target.count(Key::Figures);
    if !judge.is_given(Fact::Target(Key::Figures)) {
        judge.house(format_args!("a squad has {present} figures"));
    }
    if judge.measured.flag(Key::InBunker) {
        let pool = Pool::new(volley, |tally| Outcome::of(HITS, tally.hits).and(CASUALTIES, tally.unsaved));
        return Ok(Dice::new(pool.with_save(judge.need(values.saves[&Bunker], 6), present)));
    }
    Ok(Dice::new(Pool::new(volley, move |tally| {
        Outcome::of(HITS, tally.hits).and(CASUALTIES, tally.hits.min(present))
    })))
}

fn morale(values: &Values, judge: &mut Judge) -> Judged {
    let (rules, squad, cover) = (&values.morale, judge.target.clone(), judge.measured.cover());
    let casualties = squad.count(Key::Casualties);
    if casualties == 0 {
        return refuse("a squad with no casualties does not test");
    }
    let morale = rules.base
        + judge.add(true, rules.casualty * casualties as i32, format_args!("casualties so far: {casualties}"))
        + judge.add(squad.flag(Key::TransportLost), rules.transport_lost, "its transport is knocked out")
        + judge.add(squad.flag(Key::TankAttack), rules.tank_attack, "tanks attacked it")
        + judge.add(squad.flag(Key::Shelled), rules.shelled, "it was shelled or bombed")
        + judge.add(true, rules.cover[&cover], format_args!("it is {}", cover.phrase()));
    let score = rules.holds_on - morale;
    judge.house(format_args!("a squad that fails falls back {}", judge.show(values.house.fall_back)));
    if values.readings.b10_two_morale_dice {
        let need = judge.need(score, 12);
        judge.note(format!("The two dice must total {score} or more."));
        return Ok(Dice::new(Total::of(2, 6, "to hold", move |total| Outcome::of(HOLDS, need.met_by(total as u16)))));
    }
    Ok(Dice::new(Pool::test(6, judge.need(score, 6), "to hold", HOLDS)))
}
