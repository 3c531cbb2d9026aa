//! D-6 on the table: circles, works, coherency and the roster.

use super::{SUPPORT, Values};
use crate::measure::{self, Sight, bearing_deg};
use crate::rules::engine::*;
use crate::table::{self, Base, Footprint, Piece, polygon};
use crate::units::TablePoint;

const WEAPON: Fact = Fact::Attacker(Key::Weapon);
const DEFILADE: Fact = Fact::Attacker(Key::Defilade);
const PIPS: Fact = Fact::Target(Key::Pips);
/// Halfway between the sides of the small and the large minefield.
const LARGE_MINEFIELD_IN: f64 = 4.5;
/// A shot at wire or an obstacle may be aimed this far from it.
const NEAR_WORKS_IN: f64 = 1.0;

/// The mines and obstacles that a move along `path` runs into.
fn hazards(field: &IndexedField, unit: Fighter, path: &[TablePoint]) -> Vec<Weapon> {
    let hazard = |piece: &Piece| match piece.kind {
        _ if unit.kind() == Kind::Aircraft || field.battle.hit_points(piece) == Some(0) => None,
        table::Kind::TankObstacle => unit.kind().is_tank().then_some(Weapon::TankObstacle),
        table::Kind::Mines => {
            let longest = polygon::sides(&piece.outline).map(|(a, b)| a.distance_to(b)).fold(0.0, f64::max);
            let large = longest.max(polygon::signed_area(&piece.outline).abs().sqrt()) > LARGE_MINEFIELD_IN;
            Some(if large { Weapon::LargeMinefield } else { Weapon::SmallMinefield })
        }
        _ => None,
    };
    let crossings = measure::route(path, field.terrain).crossings;
    crossings.iter().filter_map(|crossing| hazard(field.terrain.get(crossing.piece)?)).collect()
}

/// The standing wire or tank obstacle nearest `aim`.
fn works_at<'a>(field: &IndexedField<'a>, aim: TablePoint) -> Option<&'a Piece> {
    let standing = field.terrain.pieces().iter().filter(|piece| {
        matches!(piece.kind, table::Kind::Wire | table::Kind::TankObstacle) && field.battle.hit_points(piece) != Some(0)
    });
    let gap = |piece: &Piece| {
        if piece.contains(aim) { 0.0 } else { polygon::nearest_on_outline(&piece.outline, aim).distance_to(aim) }
    };
    standing.filter(|piece| gap(piece) <= NEAR_WORKS_IN).min_by(|a, b| gap(a).total_cmp(&gap(b)))
}

fn smoke_at(field: &IndexedField, aim: TablePoint) -> Option<Smoke> {
    let over = field.battle.smoke().iter().filter(|smoke| smoke.at.distance_to(aim) <= smoke.diameter_in / 2.0);
    over.min_by(|a, b| a.at.distance_to(aim).total_cmp(&b.at.distance_to(aim))).copied()
}

fn observe_move<'a>(context: &mut ActionContext<'a>, unit: Fighter<'a>) {
    let field = context.field;
    let at = context.path.first().copied().unwrap_or(unit.at());
    let start = Base {
        footprint: Footprint { at, ..*unit.footprint() },
        ground_in: field.terrain.ground_at(at),
        ..unit.placed.base
    };
    let view = measure::LineOfSight::new(&start, field.terrain);
    let in_sight =
        |enemy: Fighter| enemy.flag(Key::Spotted) && view.sight(&enemy.placed.base, &[]).sight != Sight::Blocked;
    if unit.side().is_some() {
        context.measure(Key::EnemyInSight, field.enemies(unit).any(in_sight));
    }
    if unit.flag(Key::HullDown) && unit.get(Key::Defilade).is_none() {
        context.set(DEFILADE, Defilade::Leave, FactSource::Roster);
    }
    let legs = context.path.windows(2).filter(|leg| leg[0] != leg[1]).map(|leg| bearing_deg(leg[0], leg[1]));
    let headings: Vec<_> =
        field.front_deg(unit).filter(|_| context.is_at_start(unit)).into_iter().chain(legs).collect();
    let turned: f64 = headings.windows(2).map(|pair| angle_between(pair[0], pair[1])).sum();
    context.measure(Key::Turn, turned.round().min(180.0) as u32);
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

/// Takes one from a count that the roster keeps.
fn spend(context: &ActionContext, key: Key, what: &str, after: &mut Consequences) {
    let Some(unit) = context.unit else { return };
    let left = context.count(Fact::Attacker(key)).saturating_sub(1);
    after.mark(unit, key, left);
    after.say(format_args!("{} has {} left.", unit.name(), counted(left as usize, what)));
}

impl Values {
    fn observe_barrage<'a>(&self, context: &mut ActionContext<'a>, aim: TablePoint) {
        let field = context.field;
        let weapon = context.weapon();
        let across = self.support.get(&weapon).map_or(0.0, |support| support.circle.inches());
        let area = Footprint::round(aim, across.max(0.25));
        context.caught = field.under(&area);
        context.caught.retain(|unit| unit.kind() != Kind::Aircraft);
        context.caught.truncate(if across > 0.0 { usize::MAX } else { 1 });
        context.draw(weapon, area);
        if let Some(unit) = context.unit.filter(|unit| unit.squad().is_some() && unit.kind() != Kind::Aircraft) {
            let observes =
                |friend: &Fighter| friend.id == unit.id || (friend.is_friend(unit) && friend.flag(Key::Observer));
            let seen = field.units.iter().copied().filter(observes).any(|friend| field.line_of_sight(friend).sees(aim));
            context.warn(!seen, "neither it nor any forward observer sees the place aimed at");
        }
    }

    fn observe_works(&self, context: &mut ActionContext, aim: TablePoint) {
        let field = context.field;
        let (Some(unit), Some(piece)) = (context.unit, works_at(field, aim)) else {
            context.refusal = Some("choose a unit to fire, and aim at standing wire or a tank obstacle".into());
            return;
        };
        let nearest = field.spot(polygon::nearest_on_outline(&piece.outline, unit.at()));
        context.measure_range(&unit.placed.base, &nearest);
        context.measure(Key::LineOfSight, field.line_of_sight(unit).sees(nearest.footprint.at));
        let whole =
            if piece.kind == table::Kind::Wire { self.works.wire_hit_points } else { self.works.obstacle_hit_points };
        context.set(PIPS, field.battle.hit_points(piece).unwrap_or(whole), FactSource::Roster);
    }

    fn settle_aimed<'a>(&self, context: &ActionContext<'a>, roll: &Roll, aim: TablePoint, after: &mut Consequences) {
        after.templates.clone_from(&context.templates);
        match context.order.action {
            Action::Barrage => {
                after.say(format_args!("It falls on {}.", counted(context.caught.len(), "stand")));
                spend(context, Key::Shots, "shot", after);
                for target in context.caught.iter().filter(|target| target.kind() != Kind::Bunker) {
                    let firer = context.order.unit.filter(|firer| *firer != target.id);
                    let order = Order { aim: Some(aim), ..Order::new(Action::Bombard, firer, Some(target.id)) };
                    after.offer(format_args!("Roll for {}", target.name()), order.with(WEAPON, context.weapon()));
                }
            }
            Action::Smoke => {
                after.say("The smoke is laid.");
                spend(context, Key::SmokeRounds, "smoke circle", after);
                after
                    .effects
                    .push(Effect::Smoke { smoke: Smoke { at: aim, diameter_in: self.works.smoke_circle.inches() } });
            }
            Action::LiftSmoke => {
                after.say("The smoke lifts.");
                after.effects.extend(smoke_at(context.field, aim).map(|smoke| Effect::LiftSmoke { at: smoke.at }));
            }
            _ => {
                let Some(piece) = works_at(context.field, aim) else { return };
                let hits = roll.outcome.count(HITS);
                let left = context.count(PIPS).saturating_sub(hits);
                after.say_hits(hits, &format!("the {}", piece.kind));
                after.say(format_args!("It has {} left.", counted(left as usize, "hit point")));
                after.effects.push(Effect::works(piece.id, left));
            }
        }
    }

    /// The stands that no chain of short gaps joins to the larger part of their unit.
    fn strays<'a>(&self, field: &IndexedField<'a>, unit: &[Fighter<'a>]) -> Vec<Fighter<'a>> {
        let (mut left, mut parts) = (unit.to_vec(), Vec::new());
        while let Some(&first) = left.first() {
            let part = field.chain(vec![first], left.clone(), |_, _| self.movement.coherency);
            left.retain(|stand| part.iter().all(|joined| joined.id != stand.id));
            parts.push(part);
        }
        parts.sort_by_key(|part| std::cmp::Reverse(part.len()));
        parts.into_iter().skip(1).flatten().collect()
    }
}

impl Rules for Values {
    fn judge(&self, judge: &mut Judge) -> Judged {
        super::judge(self, judge)
    }

    fn observe(&self, context: &mut ActionContext) {
        match (context.order.action, context.unit, context.aim()) {
            (Action::Move, Some(unit), _) => observe_move(context, unit),
            (Action::Shoot, Some(unit), _) if unit.flag(Key::Fired) => {
                context.warn(true, format_args!("{} has already fired this turn", unit.name()));
            }
            (Action::Spot, Some(unit), _) if unit.flag(Key::Moving) || unit.flag(Key::Fired) => {
                context.set(Fact::Attacker(Key::Observing), false, FactSource::Roster);
            }
            (Action::Hazard, Some(unit), _) => {
                let last_move: Vec<_> = unit.placed.came_from.into_iter().chain([unit.at()]).collect();
                let path = if context.order.path.len() > 1 { &context.order.path } else { &last_move };
                if let Some(hazard) = hazards(context.field, unit, path).first() {
                    context.set(WEAPON, *hazard, FactSource::Measured);
                }
            }
            (Action::Barrage, _, Some(aim)) => self.observe_barrage(context, aim),
            (Action::Demolish, _, Some(aim)) => self.observe_works(context, aim),
            (Action::Smoke, unit, Some(aim)) => {
                if unit.is_none_or(|unit| unit.squad().is_none()) {
                    context.set(Fact::Attacker(Key::SmokeRounds), 1, FactSource::Assumed);
                }
                context.draw("smoke", Footprint::round(aim, self.works.smoke_circle.inches()));
            }
            (Action::LiftSmoke, _, Some(aim)) if smoke_at(context.field, aim).is_none() => {
                context.refusal = Some("no smoke has been laid there".into());
            }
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
                after.offer(format_args!("Fire at {}", target.name()), self.fire(unit, target));
            }
            (Action::Spot, _, Some(target), _) => after.say(format_args!("{} is not spotted.", target.name())),
            (Action::Hazard, Some(unit), ..) => {
                after.unmark(unit, &[Key::TestDue]);
                if roll.outcome.get(HITS).is_some() {
                    take_hits(context, roll, unit, after);
                } else if roll.outcome.is(DISABLED) {
                    after.mark(unit, Key::Immobilised, true);
                    after.say(format_args!("{} is disabled.", unit.name()));
                } else {
                    after.say(format_args!("{} gets across.", unit.name()));
                }
            }
            (Action::Move, Some(unit), ..) => {
                let defilade: Defilade = context.choice(Fact::Attacker);
                if defilade != Defilade::None {
                    after.mark(unit, Key::Defilade, defilade);
                    after.mark(unit, Key::HullDown, defilade == Defilade::Enter);
                    after.say(if defilade == Defilade::Enter { "It is in defilade." } else { "It leaves defilade." });
                }
            }
            (_, _, _, Some(aim)) => self.settle_aimed(context, roll, aim, after),
            _ => {}
        }
        if let (Action::Shoot | Action::Barrage | Action::Demolish, Some(unit)) = (action, context.unit) {
            after.mark(unit, Key::Fired, true);
        }
    }

    fn moved<'a>(&self, context: &ActionContext<'a>, unit: Fighter<'a>, after: &mut Consequences) {
        if context.choice::<Defilade>(Fact::Attacker) == Defilade::Leave {
            after.mark(unit, Key::HullDown, false);
        }
        for crossing in
            context.route.crossings.iter().filter(|it| it.kind == table::Kind::Wire && unit.kind().is_tank())
        {
            after.say(format_args!("{} crushes the wire.", unit.name()));
            after.effects.push(Effect::works(crossing.piece, 0));
        }
        // A move that was ordered along its path has met its hazards already.
        let met = unit.flag(Key::Moving) && unit.get(Key::Shortfall).is_some();
        for (index, hazard) in hazards(context.field, unit, &context.path).into_iter().enumerate().filter(|_| !met) {
            let order = Order { path: context.path.clone(), ..unit.order(Action::Hazard) };
            let what = hazard.to_string().replace('-', " ");
            after.say(format_args!("{} runs into a {what}.", unit.name()));
            after.mark(unit, Key::TestDue, true);
            after.offer(
                format_args!("Roll for the {what}"),
                if index == 0 { order } else { order.with(WEAPON, hazard) },
            );
        }
    }

    fn sequence(&self) -> Sequence {
        Sequence {
            dice_off: |_| true,
            steps: &[TurnStep::Move, TurnStep::Artillery, TurnStep::Fire, TurnStep::Ammunition],
            simultaneous: false,
        }
    }

    fn step_to(&self, field: &IndexedField, next: Turn) -> Vec<Effect> {
        match next.step {
            TurnStep::Move => {
                field.unmark(next.side, &[Key::Moving, Key::Fired, Key::Observing, Key::Shortfall, Key::Defilade])
            }
            TurnStep::Artillery => field.unmark(next.side, &[Key::UnderFire]),
            _ => Vec::new(),
        }
    }

    fn advise(&self, field: &IndexedField, advice: &mut Advice) {
        let Turn { side, step, .. } = field.turn();
        let guns = field.of_side(side).filter(|unit| SUPPORT.contains(&unit.weapon()));
        let shots = guns.map(|unit| format!("{} {}", unit.name(), unit.count(Key::Shots)));
        match step {
            TurnStep::Move => {
                advice.say("Move any of your units.");
                let pinned =
                    field.of_side(side).filter(|unit| unit.flag(Key::UnderFire) && unit.kind() == Kind::Infantry);
                advice.list(
                    &format!("Under fire, so moving {}", field.show(self.movement.under_fire)),
                    pinned.map(Fighter::name),
                );
            }
            TurnStep::Artillery => {
                advice.say("Call artillery and aircraft, or lay smoke.");
                advice.list("Shots left", shots);
            }
            TurnStep::Fire => advice.say("Spot, then fire. Stands in contact overrun."),
            _ => {
                advice.say("Shots are tallied as they are fired.");
                advice.list("Shots left", shots);
            }
        }
        let strays = field.squads(side).flat_map(|unit| self.strays(field, unit)).map(Fighter::name);
        advice.list(&format!("More than {} from their unit", field.show(self.movement.coherency)), strays);
        for unit in field.units.iter().filter(|unit| unit.flag(Key::TestDue)) {
            advice.offer(format_args!("Mines or obstacle: {}", unit.name()), unit.order(Action::Hazard));
        }
    }

    fn steps_for(&self, action: Action) -> &'static [TurnStep] {
        match action {
            Action::Move => &[TurnStep::Move],
            Action::Barrage | Action::Smoke => &[TurnStep::Artillery],
            Action::Shoot | Action::Demolish => &[TurnStep::Fire],
            Action::Initiative => &[TurnStep::Initiative],
            _ => &[],
        }
    }

    fn bands(&self, unit: Fighter) -> Vec<(&'static str, Length)> {
        match unit.weapon() {
            weapon if SUPPORT.contains(&weapon) => Vec::new(),
            Weapon::Smg if !unit.kind().is_tank() => vec![("range", self.fire.smg_range)],
            _ => self.fire.bands.iter().map(|edge| ("to", *edge)).collect(),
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
