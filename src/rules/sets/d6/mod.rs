//! Lion's Den D-6: stands with pips, firepower counted in dice, spotting and defilade.

use crate::rules::engine::*;
use crate::units::{LengthUnit, sentence};
use {Kind::*, Weapon::*};

mod play;
mod points;
mod support;
mod values;
mod works;

pub use values::Values;
use values::{Movement, Readings};

const DIRECT: &[Weapon] = &[Rifle, Smg, Lmg, Mmg, Hmg, AntiTank];
#[rustfmt::skip]
const SUPPORT: &[Weapon] = &[
    Mortar, MediumArtillery, HeavyArtillery, LightAircraft, MediumAircraft, HeavyAircraft, Bomber,
];
#[rustfmt::skip]
const WEAPONS: &[Weapon] = &[
    Rifle, Smg, Lmg, Mmg, Hmg, AntiTank, Mortar, MediumArtillery, HeavyArtillery, LightAircraft, MediumAircraft,
    HeavyAircraft, Bomber,
];
const HAZARDS: &[Weapon] = &[SmallMinefield, LargeMinefield, TankObstacle];
const KINDS: &[Kind] = &[Infantry, Truck, LightTank, MediumTank, HeavyTank, Bunker, Aircraft];

#[rustfmt::skip]
pub static DEFINITION: Definition = {
    use Key::*;
    Definition {
        id: "d6",
        title: "Lion's Den D-6",
        values: include_str!("values.toml"),
        switches: Readings::SWITCHES,
        bounds: &[
            ("dice", DICE), ("small_minefield_dice", DICE), ("large_minefield_dice", DICE),
            ("anti_tank_dice_at_carriers", DICE), ("stands_per_command", DIVISOR), ("shots_per_purchase", DIVISOR),
            ("aircraft_shots_per_pip", DIVISOR),
        ],
        forces: include_str!("forces.toml"),
        actions: &[
            ActionSpec::new(Action::Shoot, "Direct fire or overrun", Needs::Target)
                .weapons(DIRECT)
                .measured(&[Range, LineOfSight, Cover, Arc, Flank, FriendInLine])
                .attacker(&[Kind, Weapon, Quality, Pips])
                .target(&[Kind, Pips, HullDown, OpenSide, Spotted]),
            ActionSpec::new(Action::Spot, "Spot", Needs::Target)
                .measured(&[Range, LineOfSight, Terrain, Smoke])
                .attacker(&[Kind, Quality, Observing])
                .target(&[Kind, Moving, Fired, Camouflaged]),
            ActionSpec::new(Action::Move, "Move", Needs::Path)
                .measured(&[Distance, Ground, EnemyInSight, Wire, Turn])
                .attacker(&[Kind, UnderFire, Defilade, HullDown, Immobilised]),
            ActionSpec::BOARD,
            ActionSpec::new(Action::Barrage, "Call artillery or aircraft", Needs::Aim)
                .companion(Action::Bombard)
                .weapons(SUPPORT)
                .attacker(&[Weapon, Shots]),
            ActionSpec::new(Action::Bombard, "Roll for a stand under a circle", Needs::Target)
                .weapons(SUPPORT)
                .measured(&[Cover, Arc, Flank])
                .attacker(&[Weapon])
                .target(&[Kind, Pips, HullDown, OpenSide]),
            ActionSpec::new(Action::Smoke, "Lay smoke", Needs::Aim).attacker(&[SmokeRounds]),
            ActionSpec::new(Action::LiftSmoke, "Lift smoke", Needs::Aim),
            ActionSpec::new(Action::Hazard, "Mines or tank obstacle", Needs::Unit)
                .weapons(HAZARDS)
                .attacker(&[Weapon])
                .target(&[Kind, Pips]),
            ActionSpec::new(Action::Demolish, "Fire at wire or an obstacle", Needs::Aim)
                .weapons(DIRECT)
                .measured(&[Range, LineOfSight])
                .attacker(&[Kind, Weapon, Quality, Pips])
                .target(&[Pips]),
            ActionSpec::new(Action::Initiative, "Roll for initiative", Needs::Nothing),
        ],
        kinds: KINDS,
        weapons: WEAPONS,
        sheet: &[Kind, Weapon, Quality, Pips, Carries, Shots, SmokeRounds, Observer, Camouflaged, HullDown, OpenSide],
        markers: &[
            Pips, Shots, SmokeRounds, Spotted, HullDown, OpenSide, Moving, Fired, Observing, UnderFire, Immobilised,
            TestDue,
        ],
        defences: &["wire", "small_minefield", "large_minefield", "tank_obstacle"],
        has_batteries: true,
        ..Definition::BLANK
    }
};

fn judge(values: &Values, judge: &mut Judge) -> Judged {
    match judge.spec.action {
        Action::Shoot => shoot(values, judge, judge.target.kind()),
        Action::Demolish => shoot(values, judge, Bunker),
        Action::Spot => spot(values, judge),
        Action::Move => advance(values, judge),
        Action::Bombard => {
            let weapon = judge.weapon()?;
            match judge.target.kind() {
                Bunker => refuse("only tank guns and anti-tank weapons harm a pill box"),
                kind => {
                    let dice = judge.add_dice(true, values.support[&weapon].dice, format_args!("the {weapon}"));
                    let shelter = shelter(values, judge, kind);
                    attack(values, judge, dice + shelter)
                }
            }
        }
        Action::Barrage if judge.weapon().map(|_| judge.attacker.count(Key::Shots))? == 0 => {
            refuse("it has no shots left")
        }
        Action::Smoke if judge.attacker.count(Key::SmokeRounds) == 0 => refuse("it has no smoke left"),
        Action::Board => judge.board(),
        Action::Hazard => hazard(values, judge),
        Action::Initiative => Ok(Dice::new(Opposed::initiative())),
        _ => Ok(Dice::certain(Outcome::default())),
    }
}

fn shoot(values: &Values, judge: &mut Judge, target: Kind) -> Judged {
    let (range, kind, fire) = (judge.required_range()?, judge.attacker.kind(), &values.fire);
    if kind == Aircraft || target == Aircraft {
        return refuse("aircraft attack as artillery does, and there is no anti-aircraft fire");
    }
    let weapon = if kind.is_tank() { None } else { Some(judge.weapon()?) };
    let (firer, name) =
        weapon.map_or_else(|| (&values.tanks[&kind], kind.to_string()), |arm| (&values.weapons[&arm], arm.to_string()));
    judge.require_line_of_fire()?;
    if !judge.target.flag(Key::Spotted) && !values.readings.d20_fire_at_anything_in_sight {
        return refuse("the target has not been spotted");
    }
    if weapon == Some(Smg) {
        judge.require_within(fire.smg_range, "the SMG")?;
    }
    judge.require_within(fire.bands[3], "direct fire")?;
    let band = judge.band(&fire.bands).unwrap_or(3);
    let firepower = match target {
        Bunker => firer.at_pill_box,
        Truck if weapon == Some(AntiTank) => {
            let dice = values.house.anti_tank_dice_at_carriers;
            judge.house(format_args!("anti-tank weapons roll {dice} dice at carriers"));
            dice
        }
        _ if target.is_tank() && (firer.at_tank > 0 || !values.readings.d5_any_weapon_harms_tanks) => firer.at_tank,
        _ => firer.firepower,
    };
    if firepower == 0 {
        return refuse(format!(
            "the {name} cannot harm {}",
            if target == Bunker { "a pill box or works" } else { "that" }
        ));
    }
    let quality = judge.attacker.quality();
    let mut dice = judge.add_dice(true, firepower, format_args!("the firepower of the {name}"))
        + judge.add_dice(true, fire.quality[&quality], format_args!("it is {quality}"));
    let mut multiply = |judge: &mut Judge, times: i32, reason| {
        judge.explain(format_args!("x{times}"), reason);
        dice = dice.saturating_mul(times).min(i32::MAX / 2);
    };
    if values.readings.d3_firepower_per_pip {
        multiply(judge, judge.attacker.count(Key::Pips) as i32, "its pips left");
    }
    if judge.in_contact() {
        multiply(judge, if kind.is_vehicle() { fire.overrun_vehicle } else { fire.overrun_infantry }, "an overrun");
    }
    let (shown, edge) = (judge.show(range), judge.show(fire.bands[band]));
    dice += judge.add_dice(true, firer.by_band[band], format_args!("{shown} is in the band to {edge}"));
    dice += shelter(values, judge, target);
    attack(values, judge, dice)
}

/// The dice that hard cover and defilade take away.
fn shelter(values: &Values, judge: &mut Judge, target: Kind) -> i32 {
    let hard = judge.measured.cover() == Cover::Hard;
    let (face, flank) = (judge.measured.choice::<Face>(), judge.measured.choice::<Flank>());
    let exposed = target.is_vehicle()
        && match judge.target.choice::<OpenSide>() {
            OpenSide::Front => face == Face::Front,
            OpenSide::Rear => face == Face::Rear,
            OpenSide::Side => face == Face::Side,
            OpenSide::Left => face == Face::Side && flank != Flank::Right,
            OpenSide::Right => face == Face::Side && flank != Flank::Left,
        };
    let defilade = judge.target.flag(Key::HullDown) && target != Bunker && !exposed;
    let counts = defilade && !(hard && values.readings.d9_cover_or_defilade);
    judge.add_dice(hard, values.fire.hard_cover, "the target is in hard cover")
        + judge.add_dice(counts, values.fire.defilade, "the target is in defilade")
}

fn attack(values: &Values, judge: &mut Judge, mut dice: i32) -> Judged {
    if dice < 1 {
        if !values.readings.d4_always_one_die {
            let sum: Vec<_> = judge.ruling.modifiers.iter().map(ToString::to_string).collect();
            return refuse(format!("the modifiers leave no dice ({})", sum.join("; ")));
        }
        dice += judge.add_dice(true, 1 - dice, "one die is always left");
    }
    let pips = judge.target.count(Key::Pips);
    let volley = judge.volley(dice as u64, 6, values.fire.hits_on, "to hit")?;
    Ok(Dice::new(Pool::new(vec![volley], move |tally| {
        Outcome::of(HITS, tally.hits).and(DESTROYED, tally.hits >= pips)
    })))
}

fn hazard(values: &Values, judge: &mut Judge) -> Judged {
    let works = &values.works;
    match judge.weapon()? {
        SmallMinefield => attack(values, judge, works.small_minefield_dice),
        LargeMinefield => attack(values, judge, works.large_minefield_dice),
        _ if judge.target.kind().is_tank() => {
            Ok(Dice::new(Pool::test(6, judge.need(works.obstacle_disables_on, 6), "to disable it", DISABLED)))
        }
        _ => {
            judge.note("A tank obstacle affects only tanks.");
            Ok(Dice::certain(Outcome::of(DISABLED, false)))
        }
    }
}

fn spot(values: &Values, judge: &mut Judge) -> Judged {
    let (range, rules) = (judge.required_range()?, &values.spotting);
    let settled = |judge: &mut Judge, spotted: bool, why: &str| {
        judge.note(why);
        Ok(Dice::certain(Outcome::of(SPOTTED, spotted)))
    };
    if judge.in_contact() {
        return settled(judge, true, "Contact spots automatically.");
    }
    if !judge.measured.flag(Key::LineOfSight) {
        return settled(judge, false, "There is no line of sight.");
    }
    let Some(band) = judge.band(&values.fire.bands) else {
        return settled(judge, false, "Nothing is spotted beyond the last band.");
    };
    let (observer, target, shown) = (judge.attacker.clone(), judge.target.clone(), judge.show(range));
    let mut total = 0;
    if target.kind() == Bunker {
        total += judge.add(true, rules.building[band], format_args!("a building at {shown}"));
    } else {
        let (open, moving) = (judge.measured.choice::<Place>() == Place::Open, target.flag(Key::Moving));
        total += judge.add(open, rules.open[band], format_args!("it is on open ground at {shown}"))
            + judge.add(!open, rules.concealed[band], format_args!("it is in woods or urban ground at {shown}"))
            + judge.add(moving, rules.moving[band], "it is moving")
            + judge.add(target.flag(Key::Fired), rules.fired[band], "it fired")
            + judge.add(target.flag(Key::Camouflaged) && !moving, rules.camouflaged[band], "it is camouflaged");
    }
    if observer.kind() == Infantry {
        total += judge.add(observer.quality() == Quality::Veteran, rules.veteran[band], "the observer is veteran")
            + judge.add(observer.quality() == Quality::Elite, rules.elite[band], "the observer is elite")
            + judge.add(observer.flag(Key::Observing), rules.observing, "the observer does nothing else");
    }
    let circles = judge.measured.count(Key::Smoke);
    total += judge.add(true, rules.smoke * circles as i32, format_args!("smoke circles on the line: {circles}"));
    if let Some(close) = judge.band(&rules.close_bands) {
        total += judge.add(true, rules.close[close], format_args!("{shown} is close range"));
    }
    let one_always_spots = values.readings.d11_natural_one_spots || judge.general.g6_best_face_always_succeeds;
    let most = (rules.spots_on - total).max(if one_always_spots { 1 } else { i32::MIN });
    Ok(Dice::new(Pool::test(6, Need::AtMost(most), "to spot", SPOTTED)))
}

/// What is wrong with an aircraft's turn, if anything.
fn overturn(rules: &Movement, flown: Option<Length>, turned_deg: u32) -> Option<String> {
    let flown = flown.unwrap_or(rules.aircraft);
    let most =
        (flown.inches() / rules.aircraft_turn_every.inches()).floor().min(8.0) as u32 * rules.aircraft_turn_degrees;
    (turned_deg > most)
        .then(|| format!("it turns {turned_deg} degrees, and {} allows only {most}", flown.show(LengthUnit::Inch)))
}

fn advance(values: &Values, judge: &mut Judge) -> Judged {
    let (rules, kind, ground) = (&values.movement, judge.attacker.kind(), judge.measured.choice::<Ground>());
    if kind == Bunker || judge.attacker.flag(Key::Immobilised) {
        return refuse(if kind == Bunker { "a pill box cannot move" } else { "it is disabled" });
    }
    if kind == Aircraft {
        let (flown, turned) = (judge.measured.length(Key::Distance), judge.measured.count(Key::Turn));
        judge.ruling.notes.extend(overturn(rules, flown, turned).map(|fault| sentence(fault) + "."));
        return Ok(judge.fixed_move(rules.aircraft, Amount::Inches(rules.aircraft)));
    }
    let on_foot = kind == Infantry;
    if on_foot && judge.measured.count(Key::Wire) > 0 {
        return refuse("wire stops infantry");
    }
    let limits = [
        (true, if on_foot { &rules.infantry } else { &rules.vehicle }[&ground], format!("{kind} on {ground} ground")),
        (on_foot && judge.measured.flag(Key::EnemyInSight), rules.enemy_in_sight, "a spotted enemy is in sight".into()),
        (on_foot && judge.attacker.flag(Key::UnderFire), rules.under_fire, "it is under fire".into()),
    ];
    let lowest = limits.into_iter().filter(|limit| limit.0).min_by_key(|limit| limit.1);
    let (_, limit, reason) = lowest.unwrap_or_default();
    judge.explain(judge.show(limit), reason);
    let defilade = match judge.attacker.choice::<Defilade>() {
        Defilade::Enter if judge.attacker.flag(Key::HullDown) => Defilade::Again,
        defilade => defilade,
    };
    let cost = match defilade {
        Defilade::Enter | Defilade::Leave | Defilade::Again if on_foot => rules.infantry_defilade[&ground],
        Defilade::Enter | Defilade::Again => rules.vehicle_defilade[&ground],
        _ => Length::ZERO,
    };
    let cost = if cost > limit || values.readings.d17_always_pay_the_fraction {
        // The author prints each cost as a share of the move over that ground, too. A road costs as open ground.
        let whole = if on_foot { &rules.infantry } else { &rules.vehicle }
            [&if ground == Ground::Road { Ground::Open } else { ground }];
        Length::from_inches(limit.inches() * (cost.inches() / whole.inches().max(1e-6)).min(1.0))
    } else {
        cost
    };
    let pays_twice = on_foot && defilade == Defilade::Again;
    let cost = if pays_twice { cost.scaled(2, 1) } else { cost };
    if cost > Length::ZERO {
        let reason = if pays_twice { "leaving defilade and entering it again" } else { "entering or leaving defilade" };
        judge.explain(format_args!("-{}", judge.show(cost)), reason);
    }
    Ok(judge.fixed_move(limit.less(cost), Amount::Inches(limit.less(cost))))
}
