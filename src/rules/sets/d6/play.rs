//! D-6 on the table: moves and defilade, spotting, carriers, coherency and the roster.

use super::{SUPPORT, Values, overturn, support, works};
use crate::measure::{LineOfSight, bearing_deg};
use crate::rules::engine::*;
use crate::table::{self, Base};

const WEAPON: Fact = Fact::Attacker(Key::Weapon);
const DEFILADE: Fact = Fact::Attacker(Key::Defilade);
const OBSERVING: Fact = Fact::Attacker(Key::Observing);
const PIPS: Fact = Fact::Target(Key::Pips);
/// Nobody flies a model straighter than this by eye.
const BY_EYE_DEG: u32 = 10;

fn is_armed(unit: Fighter) -> bool {
    !matches!(unit.kind(), Kind::Truck | Kind::Bunker) || unit.get(Key::Weapon).is_some()
}

fn observe_fire(context: &mut ActionContext, unit: Fighter) {
    let must_buy_arms = matches!(context.choice(Fact::Attacker), Kind::Truck | Kind::Bunker);
    let is_armed = !must_buy_arms || unit.get(Key::Weapon).is_some() || context.is_declared(WEAPON);
    context.require(is_armed, "it has no weapon; a carrier's or a pill box's is bought extra");
    context.breach(unit.flag(Key::Fired), format_args!("{} has already fired this turn", unit.name()));
}

/// Whether it stood in defilade when its turn began.
fn began_in_defilade(unit: Fighter) -> bool {
    match unit.get(Key::Defilade) {
        Some(_) => matches!(unit.choice(), Defilade::Leave | Defilade::Again),
        None => unit.flag(Key::HullDown),
    }
}

fn observe_boarding(context: &mut ActionContext, unit: Fighter, carrier: Fighter) {
    let aboard: u32 = context.field.passengers(carrier).map(|rider| rider.count(Key::Pips)).sum();
    let room = carrier.count(Key::Carries).saturating_sub(aboard);
    let refusal = if room == 0 {
        "it has no room".into()
    } else {
        format!("it has room for only {}", counted(room as usize, "pip"))
    };
    context.require(unit.count(Key::Pips) <= room, refusal);
}

fn settle_defilade(context: &ActionContext, outcome: &Outcome, unit: Fighter, after: &mut Consequences) {
    match context.choice(Fact::Attacker) {
        Defilade::None => {}
        Defilade::Leave => {
            after.mark(unit, Key::Defilade, Defilade::Leave);
            after.mark(unit, Key::HullDown, false);
            after.say("It leaves defilade.");
        }
        _ if outcome.get(REACHES) == Some(false) => after.say("That is too far to reach defilade."),
        _ => {
            after.mark(unit, Key::Defilade, if began_in_defilade(unit) { Defilade::Again } else { Defilade::Enter });
            after.mark(unit, Key::HullDown, true);
            after.say("It is in defilade.");
        }
    }
}

fn take_hits(context: &ActionContext, roll: &Roll, target: Fighter, after: &mut Consequences) {
    let hits = roll.outcome.count(HITS);
    after.say_hits(hits, &target.name());
    if roll.outcome.is(DESTROYED) {
        after.mark(target, Key::Pips, 0);
        after.lose(target, "is destroyed");
    } else if hits > 0 {
        let left = context.count(PIPS).saturating_sub(hits);
        after.mark(target, Key::Pips, left);
        after.say(format_args!("It has {} left.", counted(left as usize, "pip")));
    }
}

impl Values {
    /// Through no smoke, and within the range at which anything can be spotted.
    fn is_in_sight(&self, field: &IndexedContext, from: &Base, view: &LineOfSight, other: Fighter) -> bool {
        field.within(&from.footprint, other.footprint(), self.fire.bands[3])
            && field.is_in_view(view, &other.placed.base)
            && view.sight(&other.placed.base, &[]).smoke_clouds == 0
    }

    fn observe_move<'a>(&self, context: &mut ActionContext<'a>, unit: Fighter<'a>) {
        let field = context.field;
        let start = field.base_at(unit, context.path.first().copied().unwrap_or(unit.at()));
        let view = LineOfSight::new(&start, field.terrain);
        if unit.side().is_some() {
            let in_sight = |enemy: Fighter| enemy.flag(Key::Spotted) && self.is_in_sight(field, &start, &view, enemy);
            context.measure(Key::EnemyInSight, field.enemies(unit).any(in_sight));
        }
        if unit.flag(Key::HullDown) && unit.get(Key::Defilade).is_none() {
            context.set(DEFILADE, Defilade::Leave, FactSource::Roster);
        }
        context.set(Fact::Attacker(Key::HullDown), began_in_defilade(unit), FactSource::Roster);
        let has_set_out = context.has_moved || !unit.doings().trail.is_empty();
        let first_front = if has_set_out { unit.doings().first_front_deg } else { unit.front_deg() };
        let legs = context.path.windows(2).filter(|leg| leg[0] != leg[1]).map(|leg| bearing_deg(leg[0], leg[1]));
        let headings: Vec<_> = first_front.into_iter().chain(legs).collect();
        let turned: f64 = headings.windows(2).map(|pair| angle_between(pair[0], pair[1])).sum();
        let turned = turned.round().min(180.0) as u32;
        context.measure(Key::Turn, turned);
        // A declared move has this among its ruling's notes.
        if unit.kind() == Kind::Aircraft && context.has_moved && !context.leg.is_empty() {
            let flown = Length::from_inches(context.route.length_in);
            let is_plain = overturn(&self.movement, Some(flown), turned.saturating_sub(BY_EYE_DEG)).is_some();
            context.breaches.extend(overturn(&self.movement, Some(flown), turned).filter(|_| is_plain));
        }
    }

    /// As reading D21 has it.
    fn concealed_again(&self, field: &IndexedContext, side: usize) -> Vec<Effect> {
        let is_watched = |unit: &Fighter<'_>| {
            let is_fighting = unit.flag(Key::Fired) || unit.flag(Key::UnderFire);
            field.of_side(1 - side % 2).any(|enemy| {
                let is_within = |reach| field.within(enemy.footprint(), unit.footprint(), reach);
                is_within(Length::ZERO)
                    || (is_fighting && is_within(self.fire.bands[3]) && field.sees_unit(enemy, *unit))
                    || self.is_in_sight(field, &enemy.placed.base, &field.line_of_sight(enemy), *unit)
            })
        };
        let spotted = field.of_side(side).filter(|unit| unit.flag(Key::Spotted) && !self.readings.d21_spotted_for_good);
        spotted.filter(|unit| !is_watched(unit)).map(|unit| Effect::flag(unit.id, Key::Spotted, false)).collect()
    }

    /// The stands that no chain of short gaps joins to the larger part of their unit.
    fn strays<'a>(&self, field: &IndexedContext<'a>, unit: &[Fighter<'a>]) -> Vec<Fighter<'a>> {
        let (mut left, mut parts) = (unit.to_vec(), Vec::new());
        while let Some(&first) = left.first() {
            let part = field.chain(vec![first], left.clone(), |_, _| self.movement.coherency);
            left.retain(|stand| part.iter().all(|joined| joined.id != stand.id));
            parts.push(part);
        }
        parts.sort_by_key(|part| std::cmp::Reverse(part.len()));
        let is_stray = |stand: &&Fighter| parts.iter().skip(1).flatten().any(|stray| stray.id == stand.id);
        unit.iter().filter(is_stray).copied().collect()
    }
}

impl Rules for Values {
    fn judge(&self, judge: &mut Judge) -> Judged {
        super::judge(self, judge)
    }

    fn observe(&self, context: &mut ActionContext) {
        let is_idle = context.unit.is_some_and(|unit| unit.flag(Key::Observing));
        let is_active = matches!(context.order.action, Action::Move | Action::Shoot | Action::Demolish | Action::Board);
        context.breach(is_idle && is_active, "it is only observing this turn, so it neither moves nor fires");
        match (context.order.action, context.unit, context.aim()) {
            (Action::Move, Some(unit), _) => self.observe_move(context, unit),
            (Action::Shoot, Some(unit), _) => observe_fire(context, unit),
            (Action::Spot, Some(unit), _) => {
                if unit.flag(Key::Moving) || unit.flag(Key::Fired) {
                    context.set(OBSERVING, false, FactSource::Roster);
                }
                let has_failed = context.order.target.is_some_and(|target| unit.doings().missed.contains(&target));
                context.breach(has_failed, "it has already failed to spot that this turn");
            }
            (Action::Board, Some(unit), _) => {
                context.target.into_iter().for_each(|it| observe_boarding(context, unit, it))
            }
            (Action::Hazard, Some(unit), _) => {
                let last_move: Vec<_> = unit.placed.came_from.into_iter().chain([unit.at()]).collect();
                let path = if context.order.path.len() > 1 { &context.order.path } else { &last_move };
                if let Some((hazard, _)) = works::hazards(context.field, unit, path).first() {
                    context.set(WEAPON, *hazard, FactSource::Measured);
                }
            }
            (Action::Barrage | Action::Smoke | Action::LiftSmoke, _, Some(aim)) => self.observe_support(context, aim),
            (Action::Demolish, _, Some(aim)) => self.observe_works(context, aim),
            _ => {}
        }
    }

    fn settle(&self, context: &ActionContext, roll: &Roll, after: &mut Consequences) {
        let action = context.order.action;
        match (action, context.unit, context.target, context.aim()) {
            (Action::Initiative, ..) => context.field.settle_initiative(&roll.outcome, after),
            (Action::Shoot | Action::Bombard, _, Some(target), _) => {
                take_hits(context, roll, target, after);
                after.mark(target, Key::UnderFire, true);
            }
            (Action::Spot, Some(unit), Some(target), _) if roll.outcome.is(SPOTTED) => {
                after.say(format_args!("{} is spotted.", target.name()));
                after.mark(target, Key::Spotted, true);
                if !context.flag(OBSERVING) && !unit.flag(Key::Fired) {
                    after.offer(format_args!("Fire at {}", target.name()), self.fire(unit, target));
                }
            }
            (Action::Spot, Some(unit), Some(target), _) => {
                after.say(format_args!("{} is not spotted.", target.name()));
                after.note_doings(unit, |doings| doings.missed.push(target.id));
            }
            (Action::Hazard, Some(unit), ..) => {
                // Games of formats 1 and 2 kept an unrolled hazard as this marker.
                after.unmark(unit, &[Key::TestDue]);
                if roll.outcome.get(HITS).is_some() {
                    take_hits(context, roll, unit, after);
                } else if roll.outcome.is(DISABLED) {
                    after.mark(unit, Key::Immobilised, true);
                    let mut met = works::hazards(context.field, unit, &context.order.path).into_iter();
                    let stop = met.find(|(hazard, _)| *hazard == Weapon::TankObstacle).map(|(_, at)| at);
                    after.note_doings(unit, |doings| doings.stop = stop);
                    after.say(format_args!("{} is disabled.", unit.name()));
                } else {
                    after.say(format_args!("{} gets across.", unit.name()));
                }
            }
            (Action::Move, Some(unit), ..) => settle_defilade(context, &roll.outcome, unit, after),
            (Action::Demolish, _, _, Some(aim)) => self.settle_works(context, roll.outcome.count(HITS), aim, after),
            (Action::Barrage | Action::Smoke | Action::LiftSmoke, _, _, Some(aim)) => {
                self.settle_support(context, aim, after)
            }
            _ => {}
        }
        if let (Action::Shoot | Action::Barrage | Action::Demolish, Some(unit)) = (action, context.unit) {
            after.mark(unit, Key::Fired, true);
        }
        if let Some(unit) = context.unit.filter(|unit| action == Action::Spot && unit.kind() == Kind::Infantry) {
            after.effects.extend(context.flag(OBSERVING).then(|| Effect::flag(unit.id, Key::Observing, true)));
        }
    }

    fn moved<'a>(&self, context: &ActionContext<'a>, unit: Fighter<'a>, is_overlong: bool, after: &mut Consequences) {
        match context.choice(Fact::Attacker) {
            Defilade::Leave => {
                after.mark(unit, Key::Defilade, Defilade::Leave);
                after.mark(unit, Key::HullDown, false);
            }
            Defilade::Enter | Defilade::Again if is_overlong => {
                after.say(format_args!("{} has gone too far to reach defilade.", unit.name()));
                after.unmark(unit, &[Key::Defilade]);
                after.effects.extend(began_in_defilade(unit).then(|| Effect::Mark {
                    unit: unit.id,
                    key: Key::Defilade,
                    value: Defilade::Leave.into(),
                }));
                after.mark(unit, Key::HullDown, false);
            }
            _ => {}
        }
        self.meet_works(context, unit, after);
    }

    fn sequence(&self) -> Sequence {
        Sequence {
            dice_off: |_| true,
            steps: &[TurnStep::Move, TurnStep::Artillery, TurnStep::Fire, TurnStep::Ammunition],
            simultaneous: false,
        }
    }

    fn is_empty(&self, field: &IndexedContext, Turn { side, step, .. }: Turn) -> bool {
        let has_support = |unit: &Fighter| {
            let has_shells = SUPPORT.contains(&unit.weapon()) && unit.count(Key::Shots) > 0;
            unit.side() == Some(side) && (has_shells || unit.count(Key::SmokeRounds) > 0)
        };
        let has_none = || !field.units.iter().chain(&field.aside).any(has_support);
        step == TurnStep::Ammunition || (step == TurnStep::Artillery && has_none())
    }

    fn looks_out(&self, field: &IndexedContext, side: usize) -> Option<Length> {
        let is_firing = (field.turn().side, field.turn().step) == (side, TurnStep::Fire);
        self.needs_spotting().then_some(if is_firing { self.fire.bands[3] } else { Length::ZERO })
    }

    fn also_offers(&self, unit: Fighter) -> Vec<(String, Order)> {
        let is_idle = unit.kind() == Kind::Infantry && !unit.flag(Key::Moving) && !unit.flag(Key::Fired);
        let may_hide = !matches!(unit.kind(), Kind::Bunker | Kind::Aircraft) && !unit.flag(Key::Immobilised);
        let offers = [
            (
                is_idle && self.needs_spotting(),
                "Spot, and do nothing else",
                unit.order(Action::Spot).with(OBSERVING, true),
            ),
            (may_hide, "Move into defilade", unit.order(Action::Move).with(DEFILADE, Defilade::Enter)),
        ];
        offers.into_iter().filter(|(is_open, ..)| *is_open).map(|(_, text, order)| (text.into(), order)).collect()
    }

    fn step_to(&self, field: &IndexedContext, next: Turn) -> Vec<Effect> {
        match next.step {
            TurnStep::Move => {
                let afresh = field.begin_afresh(next.side, &[Key::Fired, Key::Observing, Key::Defilade]);
                [afresh, self.concealed_again(field, next.side)].concat()
            }
            TurnStep::Artillery => field.unmark(next.side, &[Key::UnderFire]),
            _ => Vec::new(),
        }
    }

    fn advise(&self, field: &IndexedContext, advice: &mut Advice) {
        let Turn { side, step, .. } = field.turn();
        match step {
            TurnStep::Move => {
                let pinned =
                    field.of_side(side).filter(|unit| unit.flag(Key::UnderFire) && unit.kind() == Kind::Infantry);
                advice.list(
                    &format!("Under fire, so moving {}", field.show(self.movement.under_fire)),
                    pinned.map(Fighter::name),
                );
            }
            TurnStep::Artillery => {
                advice.say("To call artillery or aircraft, or lay smoke, choose the unit that does.");
                support::advise(field, side, advice);
            }
            _ => advice.say("Spot, then fire. Stands in contact overrun."),
        }
        let strays = field.squads(side).flat_map(|unit| self.strays(field, unit)).map(Fighter::name);
        advice.list(&format!("More than {} from their unit", field.show(self.movement.coherency)), strays);
    }

    fn steps_for(&self, action: Action) -> &'static [TurnStep] {
        match action {
            Action::Move | Action::Board => &[TurnStep::Move],
            Action::Barrage | Action::Smoke => &[TurnStep::Artillery],
            Action::Shoot | Action::Demolish => &[TurnStep::Fire],
            Action::Initiative => &[TurnStep::Initiative],
            _ => &[],
        }
    }

    fn bands(&self, unit: Fighter) -> Vec<(&'static str, Length)> {
        let firer = self.tanks.get(&unit.kind()).or(self.weapons.get(&unit.weapon()));
        let Some(firer) = firer.filter(|_| is_armed(unit)) else { return Vec::new() };
        if unit.weapon() == Weapon::Smg && !unit.kind().is_tank() {
            return vec![("range", self.fire.smg_range)];
        }
        let pips = if self.readings.d3_firepower_per_pip { unit.count(Key::Pips) as i32 } else { 1 };
        let best = firer.firepower.max(firer.at_tank).max(firer.at_pill_box) + self.fire.quality[&unit.choice()];
        let has_dice = |(_, more): &(Length, i32)| best * pips + more > 0 || self.readings.d4_always_one_die;
        self.fire.bands.into_iter().zip(firer.by_band).filter(has_dice).map(|(edge, _)| ("to", edge)).collect()
    }

    fn is_for(&self, field: &IndexedContext, unit: Fighter, action: Action) -> bool {
        let has_works =
            || field.terrain.pieces().iter().any(|it| matches!(it.kind, table::Kind::Wire | table::Kind::TankObstacle));
        let may_fire = || !self.bands(unit).is_empty() && !unit.flag(Key::Fired) && !unit.flag(Key::Observing);
        match action {
            Action::Shoot => may_fire(),
            Action::Demolish => may_fire() && has_works(),
            Action::Spot => self.needs_spotting(),
            Action::Barrage => SUPPORT.contains(&unit.weapon()) && unit.count(Key::Shots) > 0,
            Action::Smoke => unit.count(Key::SmokeRounds) > 0,
            Action::LiftSmoke | Action::Hazard => false,
            _ => true,
        }
    }

    fn fire(&self, unit: Fighter, target: Fighter) -> Order {
        let action = if SUPPORT.contains(&unit.weapon()) { Action::Barrage } else { Action::Shoot };
        unit.order_at(action, target)
    }

    fn at_muster(&self, sheet: &Facts, key: Key) -> Option<Value> {
        let flies = sheet.kind() == Kind::Aircraft;
        match key {
            Key::Spotted => Some(false.into()),
            Key::Weapon if flies => Some(Weapon::LightAircraft.into()),
            Key::Shots if flies => Some((sheet.count(Key::Pips) * self.points.aircraft_shots_per_pip).into()),
            _ => None,
        }
    }

    fn default_for(&self, fact: Fact) -> Option<Value> {
        (fact.key() == Key::OpenSide).then(|| self.readings.d10_open_side.into())
    }

    fn needs_spotting(&self) -> bool {
        !self.readings.d20_fire_at_anything_in_sight
    }

    fn is_building(&self, kind: table::Kind) -> bool {
        kind.is_urban()
    }

    fn is_rough(&self, kind: table::Kind) -> bool {
        kind.is_rough() || kind.is_urban()
    }

    fn points(&self, forces: &Forces) -> Option<[u32; 2]> {
        Some([0, 1].map(|side| self.cost_of_side(forces, side)))
    }

    fn remarks(&self, forces: &Forces) -> Vec<String> {
        self.over_limits(forces)
    }
}
