//! Plastic Ostfront. Its text survives and its tables do not, so every use of a table is declared as a house value.

use crate::rules::engine::*;
use crate::units::LengthUnit;
use crate::units::Name;
use serde::Deserialize;
use std::collections::BTreeMap;
use {Kind::*, Weapon::*};

mod command;
mod fire;
mod play;

const KINDS: &[Kind] = &[Infantry, HeavyWeapons, Hq, Scout, AssaultTroops, Truck, LightTank, MediumTank, HeavyTank];
#[rustfmt::skip]
const CARRIERS: &[(Weapon, Kind)] = &[
    (Rifle, Infantry), (Smg, Infantry), (Lmg, Infantry), (Mmg, HeavyWeapons), (Hmg, HeavyWeapons),
    (Mortar, HeavyWeapons), (Flamethrower, AssaultTroops),
];

const UNOBSERVED: &str = "the target is too far off to be observed";
const MUST_RETIRE: Quantity<bool> = Quantity::new("must_retire");
const PINNED: Quantity<u32> = Quantity::new("pinned");
const ROWS_UP: Quantity<i32> = Quantity::new("rows_up");

#[rustfmt::skip]
pub static DEFINITION: Definition = {
    use Key::*;
    Definition {
        id: "ostfront",
        title: "Plastic Ostfront",
        unit: LengthUnit::Centimetre,
        values: include_str!("values.toml"),
        switches: Readings::SWITCHES,
        usually_on: &["o9_any_neighbour_commands"],
        bounds: &[("metres_per_cm", DIVISOR), ("die", SIDES), ("dice", DICE)],
        forces: include_str!("forces.toml"),
        actions: &[
            ActionSpec::new(Action::Shoot, "Shoot", Needs::Target)
                .companion(Action::Spot)
                .measured(&[Range, LineOfSight, Observed, Cover, FriendInLine])
                .attacker(&[Kind, Quality, OutOfCommand, ExtraShots])
                .target(&[Kind, Quality, Hits]),
            ActionSpec::new(Action::Allot, "Allot its shots", Needs::Target)
                .companion(Action::Spot)
                .measured(&[Range, LineOfSight, Observed, Cover, FriendInLine])
                .attacker(&[Kind, OutOfCommand])
                .target(&[Kind]),
            ActionSpec::new(Action::Spot, "Observe", Needs::Target)
                .measured(&[Range, LineOfSight, Cover, Smoke, Higher])
                .attacker(&[Kind, Moving])
                .target(&[Kind, Fired, DugIn]),
            ActionSpec::new(Action::Move, "Move", Needs::Path)
                .measured(&[Distance, Ground, Hedges, Walls, Wire, Turn, Range])
                .attacker(&[Kind, Order, Pinned, Halted, Retreating]),
            ActionSpec::new(Action::Melee, "Assault", Needs::Target)
                .measured(&[Range])
                .target(&[Quality, OutOfCommand]),
            ActionSpec::new(Action::Barrage, "Barrage", Needs::Aim)
                .companion(Action::Bombard)
                .measured(&[Range, LineOfSight, Observed, FriendInLine, UnderTemplate])
                .attacker(&[Kind, Quality, Moving, HalfSquad, OutOfCommand]),
            ActionSpec::new(Action::Strike, "Call artillery or air", Needs::Aim)
                .measured(&[LineOfSight, Observed, UnderTemplate])
                .attacker(&[Shots, OutOfCommand]),
            ActionSpec::new(Action::Bombard, "Roll a barrage's effect", Needs::Target)
                .measured(&[UnderTemplate, Cover])
                .attacker(&[Kind, Moving, HalfSquad]),
            ActionSpec::new(Action::Command, "Command check", Needs::Unit)
                .measured(&[Range])
                .attacker(&[OutOfCommand, DugIn]),
            ActionSpec::new(Action::Morale, "Resolve test", Needs::Unit).target(&[Quality]),
            ActionSpec::new(Action::GiveOrders, "Give its company orders", Needs::Unit).attacker(&[Orders]),
            ActionSpec::new(Action::ReplaceHq, "Send a replacement HQ", Needs::Target).attacker(&[Kind, Level, Radio]),
        ],
        kinds: KINDS,
        sheet: &[Kind, Quality, HalfSquad, Commander, Level, Battalion, Figures, Radio, DugIn, Mortars, Shots],
        markers: &[
            Hits, Pinned, Moving, Fired, UnderFire, OutOfCommand, DugIn, Halted, Commander, TestDue, Orders, Shots,
            Detached, ReplacementIn,
        ],
        carriers: CARRIERS,
        narrowed: &[(Order, &["move", "charge"])],
        ..Definition::BLANK
    }
};

#[derive(Deserialize)]
pub struct Values {
    readings: Readings,
    text: Text,
    house: House,
}

switches! {
    Readings {
        o2_shift_per_obscuring_thing "O2: cover and each smoke screen shift the row separately";
        o7_half_squads_cannot_barrage "O7: a half-squad lays no barrage at all";
        o9_any_neighbour_commands "O9: any neighbour of the company will do, with no chain to its HQ";
        o10_test_only_to_defend "O10: an element out of command tests only to defend";
    }
}

#[derive(Deserialize)]
struct Text {
    move_m: u32,
    heavy_move_m: u32,
    free_turn_degrees: u32,
    keep_away_m: u32,
    retire_to: Length,
    barrage_wide_m: u32,
    barrage_deep_m: u32,
}

#[derive(Deserialize)]
struct House {
    metres_per_cm: u32,
    die: u16,
    command_squad_m: u32,
    command_hq_m: u32,
    bad_ground_percent: u32,
    hedge_m: u32,
    wall_m: u32,
    wire_m: u32,
    observation_m: [u32; 5],
    observation_row: Rows,
    squad: Arms,
    heavy_weapons: Arms,
    close_score: BTreeMap<Cover, i32>,
    far_score: BTreeMap<Cover, i32>,
    artillery_score: BTreeMap<Cover, i32>,
    hits_to_remove: BTreeMap<Quality, u32>,
    test_score: BTreeMap<Quality, i32>,
    resolve_after_percent: u32,
}

#[derive(Deserialize)]
struct Rows {
    dug_in: i32,
    foot: i32,
    vehicle: i32,
}

#[derive(Deserialize)]
struct Arms {
    close_m: u32,
    most_m: u32,
    dice: u32,
}

impl House {
    fn arms(&self, kind: Kind) -> &Arms {
        if kind == HeavyWeapons { &self.heavy_weapons } else { &self.squad }
    }

    fn on_table(&self, metres: u32) -> Length {
        on_table(metres, self.metres_per_cm)
    }
}

fn on_table(metres: u32, metres_per_cm: u32) -> Length {
    Length::whole(metres, LengthUnit::Centimetre).scaled(1, metres_per_cm)
}

/// The values at the ground scale in force.
struct Umpire<'a> {
    readings: &'a Readings,
    text: &'a Text,
    house: &'a House,
    metres_per_cm: u32,
}

fn judge(values: &Values, judge: &mut Judge) -> Judged {
    let Values { readings, text, house } = values;
    let metres_per_cm = judge.situation.metres_per_cm.unwrap_or(house.metres_per_cm);
    let umpire = Umpire { readings, text, house, metres_per_cm };
    match judge.spec.action {
        Action::Shoot => umpire.shoot(judge),
        Action::Allot if judge.attacker.flag(Key::OutOfCommand) => {
            refuse("out of command, it shoots by itself after its test")
        }
        Action::Allot => umpire.volley(judge).map(|_| Dice::certain(Outcome::default())),
        Action::Strike if judge.attacker.count(Key::Shots) == 0 => {
            refuse("it has no strikes left; give it `shots` in the forces")
        }
        Action::Strike if !judge.measured.flag(Key::LineOfSight) => refuse("there is no line of sight"),
        Action::Strike if judge.attacker.flag(Key::OutOfCommand) => refuse("out of command, it signals to nobody"),
        Action::Strike if !judge.measured.flag(Key::Observed) => refuse(UNOBSERVED),
        Action::Strike => {
            judge.house("the table is lost, so a strike comes at once and falls as a barrage does");
            Ok(Dice::certain(Outcome::of(PINNED, judge.measured.count(Key::UnderTemplate))))
        }
        Action::GiveOrders => Ok(Dice::certain(Outcome::default())),
        Action::Spot => Ok(umpire.spot(judge)),
        Action::Move => umpire.advance(judge),
        Action::Melee => umpire.assault(judge),
        Action::Barrage | Action::Bombard => umpire.barrage(judge),
        Action::Command => {
            judge.required_range()?;
            let exposed = judge.attacker.flag(Key::OutOfCommand) && !judge.attacker.flag(Key::DugIn);
            Ok(Dice::certain(Outcome::of(MUST_RETIRE, exposed && judge.range_under(text.retire_to, false))))
        }
        Action::Morale => {
            let test = umpire.test(judge, judge.target.quality(), "to hold")?;
            Ok(Dice::new(Pool::new(vec![test], |tally| Outcome::of(HOLDS, tally.hits > 0))))
        }
        _ => replace_hq(judge),
    }
}

fn replace_hq(judge: &Judge) -> Judged {
    match judge.attacker.choice::<Level>() {
        level if level == Level::Company || judge.attacker.kind() != Hq => {
            refuse("only an HQ above company level can send a replacement")
        }
        level if level >= Level::Regiment && !judge.attacker.flag(Key::Radio) => {
            refuse(format!("a {level} HQ does nothing without a radio vehicle, tent or bunker"))
        }
        _ => Ok(Dice::certain(Outcome::default())),
    }
}

impl Umpire<'_> {
    fn on_table(&self, judge: &mut Judge, metres: u32) -> Length {
        judge.house(format_args!("the ground scale, 1 cm to {} m", self.metres_per_cm));
        on_table(metres, self.metres_per_cm)
    }

    fn test(&self, judge: &mut Judge, quality: Quality, purpose: &'static str) -> Judged<Prompt> {
        let (score, die) = (self.house.test_score[&quality], self.house.die);
        judge.house(format_args!("{quality} troops pass a test on {score}+ on a D{die}"));
        judge.volley(1, die, score, purpose)
    }

    /// Puts `then` behind the test that an element out of command must pass.
    fn tested(&self, judge: &mut Judge, quality: Quality, failed: Outcome, then: impl Mechanic) -> Judged {
        Ok(Dice::new(Gated { test: self.test(judge, quality, "for being out of command")?, failed, then }))
    }

    /// One element's dice. `None` if there is no range to read them at.
    fn volley(&self, judge: &mut Judge) -> Judged<Option<Prompt>> {
        let kind = judge.attacker.kind();
        match kind {
            Hq => return refuse("a bare HQ has no firepower"),
            AssaultTroops => return refuse("assault troops attack only by assault"),
            _ if kind.is_vehicle() => return refuse("only the infantry rules survive"),
            _ => judge.require_line_of_fire()?,
        }
        if judge.target.kind().is_tank() {
            return refuse("only the infantry rules survive, so what harms a tank is for the players to agree");
        }
        if !judge.measured.flag(Key::Observed) {
            return refuse(UNOBSERVED);
        }
        let Some(range) = judge.range() else { return Ok(None) };
        let (arms, stray) = (self.house.arms(kind), judge.attacker.flag(Key::OutOfCommand));
        judge.house(format_args!("close range {} m, maximum {} m, shots {}", arms.close_m, arms.most_m, arms.dice));
        let (close_range, most) = (self.on_table(judge, arms.close_m), self.on_table(judge, arms.most_m));
        judge.require_within(most, "its weapons")?;
        if stray {
            judge.require_within(close_range, "an element out of command")?;
        }
        let (close, cover, die) = (judge.within(close_range), judge.measured.cover(), self.house.die);
        let score = if close { &self.house.close_score } else { &self.house.far_score }[&cover];
        let band = if close { "close range" } else { "beyond close range" };
        judge.explain(
            format_args!("{score}+"),
            format_args!("{} is {band}, and the target is {}", judge.show(range), cover.phrase()),
        );
        let extra = judge.attacker.count(Key::ExtraShots);
        judge.add_dice(true, extra as i32, "other elements' shots in the same attack");
        judge.volley((arms.dice + extra).into(), die, score, "to hit").map(Some)
    }

    fn shoot(&self, judge: &mut Judge) -> Judged {
        let Some(own) = self.volley(judge)? else {
            judge.note("The text allows the shot. Give measured.range for its odds on the house tables.");
            return Ok(Dice::certain(Outcome::default()));
        };
        let mut volleys = vec![own];
        for volley in std::mem::take(&mut judge.joined).iter_mut().filter_map(|other| self.volley(other).ok()?) {
            judge.add_dice(true, volley.count as i32, "another element's allotted shots, at its own score");
            match volleys.iter_mut().find(|alike| alike.need == volley.need) {
                Some(alike) => alike.count += volley.count,
                None => volleys.push(volley),
            }
        }
        judge.volley(volleys.iter().map(|volley| u64::from(volley.count)).sum(), own.sides, 0, "")?;
        let (quality, taken) = (judge.target.quality(), judge.target.count(Key::Hits));
        let to_remove = self.house.hits_to_remove[&quality];
        judge.house(format_args!(
            "the scores to hit on a D{}, and that {to_remove} hits remove a {quality} element",
            own.sides
        ));
        let outcome = move |hits: u32| Outcome::of(HITS, hits).and(REMOVED, hits > 0 && hits + taken >= to_remove);
        self.unless_stray(judge, outcome(0), Pool::new(volleys, move |tally| outcome(tally.hits)))
    }

    /// As reading O10 has it.
    fn unless_stray(&self, judge: &mut Judge, failed: Outcome, fire: impl Mechanic) -> Judged {
        if judge.attacker.flag(Key::OutOfCommand) && !self.readings.o10_test_only_to_defend {
            return self.tested(judge, judge.attacker.quality(), failed, fire);
        }
        Ok(Dice::new(fire))
    }

    fn spot(&self, judge: &mut Judge) -> Dice {
        let screens = judge.measured.count(Key::Smoke) as i32 + i32::from(judge.measured.cover() != Cover::None);
        let screens = if self.readings.o2_shift_per_obscuring_thing { screens } else { screens.min(1) };
        let rows_up = judge.add_counted(!judge.target.flag(Key::Fired), screens, " row up", "the target is obscured")
            + judge.add_counted(judge.attacker.flag(Key::Moving), 1, " row up", "the observer moved")
            + judge.add_counted(judge.measured.flag(Key::Higher), -1, " row up", "the observer is higher")
            + judge.add_counted(judge.attacker.kind() == Scout, -1, " row up", "the observer is a scout, FOO or ALO");
        let spotted = if judge.measured.flag(Key::LineOfSight) {
            judge.range().map(|_| {
                let rows = &self.house.observation_row;
                let start = match judge.target.kind() {
                    _ if judge.target.flag(Key::DugIn) => rows.dug_in,
                    kind if kind.is_vehicle() => rows.vehicle,
                    _ => rows.foot,
                };
                let metres = self.house.observation_m[(start - 1 - rows_up).clamp(0, 4) as usize];
                judge.house(format_args!("the observation table, on which this target is seen to {metres} m"));
                let limit = self.on_table(judge, metres);
                judge.within(limit)
            })
        } else {
            judge.note("There is no line of sight.");
            Some(false)
        };
        Dice::certain(Outcome::of(ROWS_UP, rows_up).and_some(SPOTTED, spotted))
    }

    fn advance(&self, judge: &mut Judge) -> Judged {
        let (kind, house) = (judge.attacker.kind(), self.house);
        if kind.is_vehicle() {
            return Ok(judge.free_move("Only the infantry rules survive"));
        }
        if judge.attacker.flag(Key::Pinned) {
            judge.house("a pinned element cannot move in its next turn");
            return refuse("it is pinned");
        }
        if judge.attacker.flag(Key::Halted) && !judge.attacker.flag(Key::Retreating) {
            return refuse("its company failed a resolve test, so it halts or leaves the battle");
        }
        if judge.range().is_some() && judge.attacker.choice::<Pace>() != Pace::Charge {
            let keep_away = self.on_table(judge, self.text.keep_away_m);
            if judge.within(keep_away) {
                return refuse(format!("only an assault may come within {} m of an enemy", self.text.keep_away_m));
            }
        }
        let mut metres = if kind == HeavyWeapons { self.text.heavy_move_m } else { self.text.move_m };
        judge.explain(format_args!("{metres} m"), format_args!("the move of {kind}"));
        let turn = judge.measured.count(Key::Turn);
        if turn > self.text.free_turn_degrees {
            judge.explain("half", format_args!("it ends facing {turn} degrees from its line of travel"));
            metres /= 2;
        }
        if judge.measured.choice::<Ground>() == Ground::Rough {
            judge.explain(format_args!("{}%", house.bad_ground_percent), "bad ground");
            judge.house(format_args!("bad ground leaves {}% of the move", house.bad_ground_percent));
            metres = metres * house.bad_ground_percent / 100;
        }
        let mut delays = Vec::new();
        let obstacles = [
            (Key::Hedges, house.hedge_m, "for a hedge or fence"),
            (Key::Walls, house.wall_m, "for a wall or stream"),
            (Key::Wire, house.wire_m, "for wire"),
        ];
        for (key, per_pip, purpose) in obstacles {
            let count = judge.measured.count(key);
            if count > 0 {
                judge.house(format_args!("D{} x {per_pip} m is lost {purpose}", house.die));
                delays.push((Prompt { count, sides: house.die, need: None, purpose: Name::new(purpose) }, per_pip));
            }
        }
        let (scale, certain) = (self.metres_per_cm, delays.is_empty());
        let allowance = self.on_table(judge, metres);
        if !certain {
            judge.note("If it cannot pay for an obstacle it stops there, and dices again next turn.");
        }
        let reaches = judge.reaches(certain.then_some(allowance).into_iter().collect());
        Ok(Dice::new(Total::new(delays, move |lost| {
            let left = metres.saturating_sub(lost);
            let length = on_table(left, scale);
            Outcome::of(ALLOWANCE, Amount::Metres(left, length)).and_some(REACHES, reaches(length))
        })))
    }

    fn assault(&self, judge: &mut Judge) -> Judged {
        let reach = self.on_table(judge, self.text.keep_away_m);
        judge.house(format_args!("an assault is a D{} each, and the loser takes a hit", self.house.die));
        judge.require_within(reach, "an assault")?;
        let fight = Opposed::fight(self.house.die, 0, false);
        if judge.target.flag(Key::OutOfCommand) {
            return self.tested(judge, judge.target.quality(), Outcome::of(WINNER, Winner::Attacker), fight);
        }
        Ok(Dice::new(fight))
    }

    fn barrage(&self, judge: &mut Judge) -> Judged {
        let half = judge.attacker.flag(Key::HalfSquad);
        if judge.attacker.kind() != HeavyWeapons {
            return refuse("only heavy weapons lay a barrage");
        }
        if judge.attacker.flag(Key::Moving) {
            return refuse("heavy weapons that have moved cannot lay a barrage");
        }
        if half && self.readings.o7_half_squads_cannot_barrage {
            return refuse("a half-squad cannot lay a barrage");
        }
        let pinned = judge.measured.count(Key::UnderTemplate).min(if half { 1 } else { u32::MAX });
        if judge.spec.action == Action::Barrage {
            if !judge.measured.flag(Key::LineOfSight) {
                return refuse("there is no line of sight, for it or for an observer of its mortars");
            }
            judge.require_line_of_fire()?;
            if !judge.measured.flag(Key::Observed) {
                return refuse(UNOBSERVED);
            }
            let Arms { close_m, most_m, .. } = self.house.heavy_weapons;
            judge.house(format_args!("heavy weapons reach {most_m} m"));
            let most = self.on_table(judge, most_m);
            judge.require_within(most, "heavy weapons")?;
            if judge.attacker.flag(Key::OutOfCommand) {
                let close = self.on_table(judge, close_m);
                judge.require_within(close, "an element out of command")?;
            }
            return self.unless_stray(
                judge,
                Outcome::of(PINNED, 0),
                Total::new(Vec::new(), move |_| Outcome::of(PINNED, pinned)),
            );
        }
        let (cover, die) = (judge.measured.cover(), self.house.die);
        let score = self.house.artillery_score[&cover];
        judge.house(format_args!("a barrage hits an element {} on {score}+ on a D{die}", cover.phrase()));
        let volley = judge.volley(pinned.into(), die, score, "to hit")?;
        Ok(Dice::new(Pool::new(vec![volley], move |tally| Outcome::of(PINNED, pinned).and(HITS, tally.hits))))
    }
}
