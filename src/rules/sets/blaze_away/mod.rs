//! Blaze Away, from its reference tables: D10s at troops, D20s at armour. What a hit does is lost with its Part I.

use crate::files::word_enum;
use crate::rules::engine::*;
use crate::units::LengthUnit;
use {Kind::*, Weapon::*};

mod cards;
mod fire;
mod play;
mod values;

use values::Readings;
pub use values::Values;

const DIRECT: &[Weapon] = &[Rifle, Smg, Lmg, Mmg, Hmg, AntiTank, Cannon];
#[rustfmt::skip]
const SHELLS: &[Weapon] = &[
    LightArtillery, MediumArtillery, HeavyArtillery, SuperHeavyArtillery, Mortar, MediumMortar, HeavyMortar,
];
#[rustfmt::skip]
const WEAPONS: &[Weapon] = &[
    Rifle, Smg, Lmg, Mmg, Hmg, AntiTank, Cannon, Flamethrower, Mortar, MediumMortar, HeavyMortar, LightArtillery,
    MediumArtillery, HeavyArtillery, SuperHeavyArtillery,
];
#[rustfmt::skip]
const KINDS: &[Kind] = &[
    Infantry, Hq, Cavalry, LightTank, MediumTank, HeavyTank, Halftrack, ArmouredCar, Truck, AntiTankGun, FieldGun,
    Dinghy, LandingCraft, Aircraft,
];

word_enum! {
    /// What anti-aircraft fire does.
    Flak {
        Destroyed = "destroyed", SevereDamage = "severe-damage", LightDamage = "light-damage",
        DrivenOff = "driven-off", NoEffect = "no-effect",
    }
}

const ADVANTAGE: Quantity<i32> = Quantity::new("advantage");
const RESULT: Quantity<Flak> = Quantity::new("result");

#[rustfmt::skip]
pub static DEFINITION: Definition = {
    use Key::*;
    Definition {
        id: "blaze-away",
        title: "Blaze Away",
        unit: LengthUnit::Millimetre,
        values: include_str!("values.toml"),
        switches: Readings::SWITCHES,
        bounds: &[
            ("charge_dice", DICE), ("bonus_dice", DICE), ("short_bonus_dice", DICE), ("d10_dice", DICE),
            ("d20_dice", DICE), ("dice_per_stand", DIVISOR), ("die", SIDES),
        ],
        forces: include_str!("forces.toml"),
        actions: &[
            ActionSpec::new(Action::Shoot, "Direct fire", Needs::Target)
                .weapons(DIRECT)
                .measured(&[Range, LineOfSight, Cover, Arc, FriendInLine])
                .attacker(&[Kind, Weapon, Crew, Stands, Dice, GunGroup, Moving, Disordered, FixedDefence])
                .target(&[Kind, Armour, HullDown, Spotted]),
            ActionSpec::new(Action::Bombard, "High explosive", Needs::Target)
                .weapons(SHELLS)
                .measured(&[Range, LineOfSight, Cover, Arc, FriendInLine])
                .attacker(&[Kind, Weapon, OpenSights, Crew, Stands, GunGroup, Moving, Disordered, FixedDefence])
                .target(&[Kind, Armour, HullDown, Spotted]),
            ActionSpec::new(Action::SecondGun, "Fire its second gun", Needs::Target)
                .weapons(&[Mmg, Cannon])
                .measured(&[Range, LineOfSight, Cover, Arc, FriendInLine])
                .attacker(&[Kind, Weapon, Crew, Stands, Dice, GunGroup, Moving, Disordered])
                .target(&[Kind, Armour, HullDown, Spotted]),
            ActionSpec::new(Action::Strike, "Air attack", Needs::Target)
                .measured(&[Cover, Arc])
                .attacker(&[Kind, Dice, SecondDice, GunGroup, Attacks, Turns])
                .target(&[Kind, Armour]),
            ActionSpec::new(Action::Spot, "Spot", Needs::Target).measured(&[Range, LineOfSight, Cover])
                .target(&[Kind, Hidden]),
            ActionSpec::new(Action::Move, "Move", Needs::Path).measured(&[Distance, Ground, Overland])
                .attacker(&[Kind, Crew, Order, Immobilised, OffRoadMove, RoadMove]),
            ActionSpec::BOARD,
            ActionSpec::new(Action::Melee, "Melee", Needs::Target)
                .measured(&[Range])
                .attacker(&[Kind, Weapon, HqAttached])
                .target(&[Kind, Weapon, HqAttached, Disordered, ActionCard]),
            ActionSpec::new(Action::OrderCard, "Give an order card", Needs::Unit).attacker(&[Card]),
            ActionSpec::new(Action::Damage, "Record what hits did", Needs::Unit).attacker(&[Harm]),
            ActionSpec::new(Action::Reveal, "Reveal it", Needs::Unit),
            ActionSpec::new(Action::AntiAir, "Anti-aircraft fire at it", Needs::Unit),
        ],
        kinds: KINDS,
        weapons: WEAPONS,
        sheet: &[
            Kind, Weapon, Stands, Dice, Crew, Armour, GunGroup, Calibre, SecondGunGroup, SecondDice, OffRoadMove,
            RoadMove, HqAttached, FixedDefence, HullDown, CommandRating, BreakPoint, Turns, Hidden, Dummy,
        ],
        markers: &[
            Card, Stands, Turns, Attacks, Spotted, Moving, Fired, Disordered, Immobilised, HullDown, FixedDefence,
            DrivenOff, Broken, Hidden,
        ],
        hides: cards::hides,
        ..Definition::BLANK
    }
};

fn judge(values: &Values, judge: &mut Judge) -> Judged {
    match judge.spec.action {
        Action::Shoot | Action::SecondGun => {
            if !judge.is_given(Fact::Attacker(Key::Dice)) {
                judge.house(format_args!("dice for each stand or gun: {}", values.house.dice_per_stand));
            }
            shoot(values, judge)
        }
        Action::Bombard => bombard(values, judge),
        Action::Strike => air_attack(values, judge),
        Action::Board => judge.board(),
        Action::Spot => spot(values, judge),
        Action::Move => advance(values, judge),
        Action::Melee => melee(values, judge),
        Action::AntiAir => {
            let least = values.anti_air;
            let table = [
                (least.destroyed, Flak::Destroyed),
                (least.severe_damage, Flak::SevereDamage),
                (least.light_damage, Flak::LightDamage),
                (least.driven_off, Flak::DrivenOff),
            ];
            let result = move |face| table.iter().find(|(least, _)| face >= *least).map_or(Flak::NoEffect, |row| row.1);
            Ok(Dice::new(Total::of(1, 20, "at the aircraft", move |face| Outcome::of(RESULT, result(face)))))
        }
        _ => Ok(Dice::certain(Outcome::default())),
    }
}

/// Only vehicles and guns have a crew rating.
fn crew(judge: &Judge) -> Crew {
    let kind = judge.attacker.kind();
    if kind.is_vehicle() || kind.is_gun() { judge.attacker.choice::<Crew>() } else { Crew::Average }
}

fn require_fire_on_the_move(values: &Values, judge: &Judge) -> Judged<()> {
    let kind = judge.attacker.kind();
    if values.movement.get(&kind).is_none_or(|speeds| speeds.firing == Length::ZERO) {
        return refuse(format!("the {kind} cannot both move and fire"));
    }
    if crew(judge) == Crew::Poor { refuse("a poor crew cannot both move and fire") } else { Ok(()) }
}

fn gun_group(judge: &Judge) -> Judged<usize> {
    match judge.attacker.get(Key::GunGroup) {
        Some(Value::Count(group @ 1..=5)) => Ok(group as usize),
        _ => Err(Stop::Malformed("a gun firing at armour needs attacker.gun_group; give 1 to 5".into())),
    }
}

fn require_target_seen(judge: &Judge) -> Judged<()> {
    judge.require_line_of_fire()?;
    if judge.target.flag(Key::Spotted) { Ok(()) } else { refuse("the target has not been spotted") }
}

fn hits(volleys: Vec<Prompt>) -> Dice {
    Dice::new(Pool::new(volleys, |tally| Outcome::of(HITS, tally.hits)))
}

fn shoot(values: &Values, judge: &mut Judge) -> Judged {
    let (_, weapon) = (judge.required_range()?, judge.weapon()?);
    let armoured = judge.target.choice::<Armour>() != Armour::None;
    if weapon == Cannon && !armoured {
        return Err(Stop::Malformed("a cannon needs target.armour; at anything else use `bombard` for its HE".into()));
    }
    let group = if weapon == Cannon { gun_group(judge)? } else { 5 };
    require_target_seen(judge)?;
    let moving = judge.attacker.flag(Key::Moving);
    if moving {
        require_fire_on_the_move(values, judge)?;
    }
    let (stands, each) = (u64::from(judge.attacker.count(Key::Stands)), judge.attacker.count(Key::Dice));
    let Some(arm) = values.small_arms.get(&weapon) else {
        judge.require_within(values.guns.bands[2], "guns")?;
        let score = armour_score(values, judge, group)? - gun_modifiers(values, judge);
        let mut volleys = vec![judge.volley(stands * u64::from(each), 20, score, "to hit")?];
        if crew(judge) == Crew::Excellent && !moving {
            judge.volley(2 * stands * u64::from(each), 20, score, "to hit")?;
            let second = judge.add(true, values.guns.second_shot, "on an excellent crew's second shot only");
            volleys.push(judge.volley(stands * u64::from(each), 20, score - second, "for the second shot")?);
        }
        return Ok(hits(volleys));
    };
    judge.require_within(arm.range, format_args!("the {weapon}"))?;
    if armoured {
        if weapon != AntiTank {
            return refuse(format!("the {weapon} cannot harm armour"));
        }
        judge.house("infantry anti-tank weapons fire as gun group 5");
        let score = armour_score(values, judge, group)?;
        return Ok(hits(vec![judge.volley(stands * u64::from(each), 20, score, "to hit")?]));
    }
    let short = arm.short_bonus_dice > 0 && judge.within(values.to_hit.short_range);
    let bonus = match short {
        true if values.readings.z5_bonuses_add => arm.short_bonus_dice + arm.bonus_dice,
        true => arm.short_bonus_dice,
        false => arm.bonus_dice,
    };
    judge.add_dice(
        true,
        bonus as i32,
        format_args!("each {weapon} stand{}", if short { " at short range" } else { "" }),
    );
    at_troops(values, judge, stands * u64::from(each + bonus))
}

fn at_troops(values: &Values, judge: &mut Judge, dice: u64) -> Judged {
    let (table, cover) = (&values.to_hit, judge.measured.cover());
    let (scores, fire) = if judge.target.kind() == Cavalry {
        (&table.at_cavalry, "fire at cavalry")
    } else if judge.attacker.flag(Key::Moving) || judge.attacker.flag(Key::Disordered) {
        judge.house("the hampered scores, whose heading is lost, are for a firer that is moving or disordered");
        (&table.hampered, "hampered fire at a target")
    } else {
        (&table.ordinary, "fire at a target")
    };
    judge.explain(format_args!("{}+", scores[&cover]), format_args!("{fire} {}", cover.phrase()));
    Ok(hits(vec![judge.volley(dice, 10, scores[&cover], "to hit")?]))
}

/// The table's score, after the modifiers that every weapon takes.
fn armour_score(values: &Values, judge: &mut Judge, group: usize) -> Judged<i32> {
    let (guns, armour) = (&values.guns, judge.target.choice::<Armour>());
    let band = judge.band(&guns.bands[..2]).unwrap_or(2);
    let shot = format!("gun group {group} at {} range", ["short", "medium", "long"][band]);
    let class = armour.to_string().to_uppercase();
    let score = guns.scores[group - 1][band][armour as usize - 1];
    if score == 0 {
        return refuse(format!("{shot} cannot harm armour class {class}"));
    }
    judge.explain(format_args!("{score}+"), format_args!("{shot} against class {class}"));
    let face = judge.measured.choice::<Face>();
    let flank = match face {
        Face::Front => 0,
        _ if judge.target.kind() == LightTank => guns.light_tank_flank,
        Face::Side => guns.side,
        Face::Rear => guns.rear,
    };
    Ok(score
        - judge.add(true, flank, format_args!("{face} armour"))
        - judge.add(judge.attacker.flag(Key::Disordered), guns.disordered, "the firer is disordered")
        - judge.add(judge.target.flag(Key::HullDown), guns.hull_down, "the target is hull down"))
}

fn gun_modifiers(values: &Values, judge: &mut Judge) -> i32 {
    let (guns, crew) = (&values.guns, crew(judge));
    let emplaced = judge.attacker.kind() == AntiTankGun && judge.attacker.flag(Key::FixedDefence);
    let on_the_move = if crew >= Crew::Confident { guns.moving_confident } else { guns.moving_average };
    judge.add(emplaced, guns.fixed_defence, "an anti-tank gun in fixed defence")
        + judge.add(crew == Crew::Poor, guns.poor_crew, "a poor crew")
        + judge.add(judge.attacker.flag(Key::Moving), on_the_move, format_args!("moving, with a crew rated {crew}"))
}

fn bombard(values: &Values, judge: &mut Judge) -> Judged {
    let weapon = judge.weapon()?;
    let (shell, tubes) = (&values.high_explosive[&weapon], u64::from(judge.attacker.count(Key::Stands)));
    let armoured = judge.target.choice::<Armour>() != Armour::None;
    let group = if armoured { Some(judge.required_range().and_then(|_| gun_group(judge))?) } else { None };
    if judge.attacker.flag(Key::OpenSights) {
        require_target_seen(judge)?;
    }
    if judge.attacker.flag(Key::Moving) {
        require_fire_on_the_move(values, judge)?;
    }
    if judge.range().is_some() && shell.least > Length::ZERO && judge.range_under(shell.least, false) {
        return refuse(format!("the target is inside the {weapon}'s minimum range of {}", judge.show(shell.least)));
    }
    if shell.most > Length::ZERO {
        judge.require_within(shell.most, format_args!("the {weapon}"))?;
    } else {
        judge.house("no greatest range survives for this HE, so none is applied");
    }
    let Some(group) = group else { return at_troops(values, judge, tubes * u64::from(shell.d10_dice)) };
    judge.house("HE at armour uses the declared gun group, the measured band and the gun modifiers");
    let score = armour_score(values, judge, group)?
        - gun_modifiers(values, judge)
        - judge.add(true, values.guns.high_explosive, "indirect fire or HE");
    Ok(hits(vec![judge.volley(tubes * u64::from(shell.d20_dice), 20, score, "to hit")?]))
}

fn air_attack(values: &Values, judge: &mut Judge) -> Judged {
    let plane = judge.attacker.clone();
    let dice = match plane.count(Key::Attacks) {
        _ if plane.kind() != Aircraft => return refuse("only an aircraft makes an air attack"),
        _ if judge.is_given(Fact::Attacker(Key::Turns)) && plane.count(Key::Turns) == 0 => {
            return refuse("it has no turns left over the table");
        }
        0 => plane.count(Key::Dice),
        1 if plane.count(Key::SecondDice) > 0 => plane.count(Key::SecondDice),
        1 => return refuse("it has made its attack, and has no second"),
        _ => return refuse("it has made both its attacks"),
    };
    judge.house(
        "an air attack rolls the sheet's dice on the to-hit table, or at armour as its gun group at short range",
    );
    if judge.target.choice::<Armour>() == Armour::None {
        return at_troops(values, judge, dice.into());
    }
    let score = armour_score(values, judge, gun_group(judge)?)?;
    Ok(hits(vec![judge.volley(dice.into(), 20, score, "to hit")?]))
}

fn spot(values: &Values, judge: &mut Judge) -> Judged {
    judge.required_range()?;
    let (table, kind, cover) = (&values.seen_within, judge.target.kind(), judge.measured.cover());
    let limit = match kind {
        _ if cover == Cover::None => table.open,
        Infantry | Hq => table.infantry,
        AntiTankGun => table.anti_tank_gun,
        FieldGun => table.field_gun,
        _ => {
            if !kind.is_vehicle() && !judge.target.flag(Key::Hidden) {
                judge.house("cavalry and boats are seen as vehicles are");
            }
            table.vehicle
        }
    };
    let in_sight = judge.measured.flag(Key::LineOfSight);
    judge.note(match in_sight {
        true if judge.target.flag(Key::Hidden) => "How near it must be depends on what it is.".into(),
        true => format!("The {kind} {} is seen within {}.", cover.phrase(), judge.show(limit)),
        false => "There is no line of sight.".into(),
    });
    Ok(Dice::certain(Outcome::of(SPOTTED, in_sight && judge.within(limit))))
}

fn advance(values: &Values, judge: &mut Judge) -> Judged {
    let (kind, order) = (judge.attacker.kind(), judge.attacker.choice::<Pace>());
    let Some(speeds) = values.movement.get(&kind) else { return Ok(judge.free_move("No move for aircraft survives")) };
    if judge.attacker.flag(Key::Immobilised) {
        return refuse("it is immobilised");
    }
    let own = |key| judge.attacker.length(key);
    let (pace, road) = (own(Key::OffRoadMove).unwrap_or(speeds.pace), own(Key::RoadMove).unwrap_or(speeds.road));
    let firing = own(Key::OffRoadMove).map_or(speeds.firing, |pace| pace.min(speeds.firing));
    let on_road = judge.measured.choice::<Ground>() == Ground::Road && road > Length::ZERO;
    let (mut allowance, mut column) = if on_road { (road, "Road") } else { (pace, "Move") };
    if order == Pace::MoveAndFire {
        require_fire_on_the_move(values, judge)?;
        if crew(judge) < Crew::Confident {
            (allowance, column) = (firing, "Move & Fire");
            if allowance > pace {
                judge.note("As printed, but more than its ordinary move: probably a misprint.");
            }
        }
    }
    judge.explain(judge.show(allowance), format_args!("the {column} figure for the {kind}"));
    if let Some(beach) = speeds.beach {
        if judge.measured.length(Key::Overland).is_some_and(|overland| overland > beach) {
            return refuse(format!("a boat may beach only {}", judge.show(beach)));
        }
        judge.note(format!("It may beach {} onto land.", judge.show(beach)));
    }
    let (dice, pip) = (if order == Pace::Charge { speeds.charge_dice } else { 0 }, values.house.charge_pip);
    if dice > 0 {
        judge.house(format_args!("each pip of the charge dice adds {}", judge.show(pip)));
    }
    let reach = move |pips| allowance.plus(pip.scaled(pips, 1));
    let reaches = judge.reaches((dice..=dice * 10).map(reach).collect());
    Ok(Dice::new(Total::of(dice, 10, "to charge", move |pips| {
        Outcome::of(ALLOWANCE, Amount::Millimetres(reach(pips))).and_some(REACHES, reaches(reach(pips)))
    })))
}

fn melee(values: &Values, judge: &mut Judge) -> Judged {
    judge.house(format_args!("melee needs contact, and is a D{} each plus the author's modifiers", values.house.die));
    if !judge.in_contact() {
        return refuse("the bases are not in contact");
    }
    let (rules, attacker, defender) = (&values.melee, judge.attacker.clone(), judge.target.clone());
    let (weapon, kind) = (attacker.weapon(), defender.kind());
    let foot = matches!(kind, Infantry | Hq) || kind.is_gun();
    let armour = matches!(kind, LightTank | MediumTank | ArmouredCar);
    let rows = [
        (weapon == AntiTank && kind.is_vehicle(), rules.anti_tank_at_vehicle, "anti-tank weapons against a vehicle"),
        (weapon == Smg && (foot || kind == Cavalry), rules.smg_at_troops, "SMGs against troops"),
        (attacker.kind() == Cavalry && foot, rules.cavalry_at_foot, "cavalry against infantry or a gun"),
        (weapon == Flamethrower, rules.flamethrower, "the attacker has a flamethrower"),
        (attacker.flag(Key::HqAttached), rules.hq_attached, "the attacker has an HQ attached"),
        (armour, -rules.defending_armour, "the defender has light or medium armour"),
        (kind == HeavyTank, -rules.defending_heavy_tank, "the defender is a heavy tank"),
        (defender.weapon() == Flamethrower, -rules.flamethrower, "the defender has a flamethrower"),
        (defender.flag(Key::HqAttached), -rules.hq_attached, "the defender has an HQ attached"),
        (defender.flag(Key::Disordered), -rules.defending_disordered, "the defender is disordered"),
        (defender.flag(Key::ActionCard), -rules.defending_action_card, "the defender holds an Action card"),
    ];
    let advantage: i32 = rows.into_iter().map(|(applies, amount, reason)| judge.add(applies, amount, reason)).sum();
    let fight = Opposed::fight(values.house.die, advantage, values.readings.z16_reroll_draws);
    Ok(Dice::new(Opposed { lead: Outcome::of(ADVANTAGE, advantage), ..fight }))
}
