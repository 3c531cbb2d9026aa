//! D-6 on the table: circles, works, coherency and the roster.

use super::{Figures, SUPPORT};
use crate::dice::Roll;
use crate::measure::{self, Sight, bearing_deg};
use crate::rules::battle::{Effect, Smoke, Turn, TurnStep};
use crate::rules::facts::{Fact, Facts, Key, Value};
use crate::rules::field::{Advice, Aftermath, Draft, Play, Scene, Sequence, Unit, angle_between};
use crate::rules::order::{FactSource, Order};
use crate::rules::words::{Action, Defilade, Kind, Weapon};
use crate::table::{self, Base, Footprint, Piece, polygon};
use crate::units::{Length, TablePoint, counted};

const WEAPON: Fact = Fact::Attacker(Key::Weapon);
const DEFILADE: Fact = Fact::Attacker(Key::Defilade);
const PIPS: Fact = Fact::Target(Key::Pips);
/// Halfway between the sides of the small and the large minefield.
const LARGE_MINEFIELD_IN: f64 = 4.5;
/// A shot at wire or an obstacle may be aimed this far from it.
const NEAR_WORKS_IN: f64 = 1.0;

/// The mines and obstacles that a move along `path` runs into.
fn hazards(scene: &Scene, unit: Unit, path: &[TablePoint]) -> Vec<Weapon> {
    let hazard = |piece: &Piece| match piece.kind {
        _ if unit.kind() == Kind::Aircraft || scene.field.battle.hit_points(piece) == Some(0) => None,
        table::Kind::TankObstacle => unit.kind().is_tank().then_some(Weapon::TankObstacle),
        table::Kind::Mines => {
            let longest = polygon::sides(&piece.outline).map(|(a, b)| a.distance_to(b)).fold(0.0, f64::max);
            let large = longest.max(polygon::signed_area(&piece.outline).abs().sqrt()) > LARGE_MINEFIELD_IN;
            Some(if large { Weapon::LargeMinefield } else { Weapon::SmallMinefield })
        }
        _ => None,
    };
    let crossings = measure::route(path, scene.terrain).crossings;
    crossings.iter().filter_map(|crossing| hazard(scene.terrain.get(crossing.piece)?)).collect()
}

/// The standing wire or tank obstacle nearest `aim`.
fn works_at<'a>(scene: &Scene<'a>, aim: TablePoint) -> Option<&'a Piece> {
    let standing = scene.terrain.pieces().iter().filter(|piece| {
        matches!(piece.kind, table::Kind::Wire | table::Kind::TankObstacle)
            && scene.field.battle.hit_points(piece) != Some(0)
    });
    let gap = |piece: &Piece| {
        if piece.contains(aim) { 0.0 } else { polygon::nearest_on_outline(&piece.outline, aim).distance_to(aim) }
    };
    standing.filter(|piece| gap(piece) <= NEAR_WORKS_IN).min_by(|a, b| gap(a).total_cmp(&gap(b)))
}

fn smoke_at(scene: &Scene, aim: TablePoint) -> Option<Smoke> {
    let over = scene.field.battle.smoke().iter().filter(|smoke| smoke.at.distance_to(aim) <= smoke.diameter_in / 2.0);
    over.min_by(|a, b| a.at.distance_to(aim).total_cmp(&b.at.distance_to(aim))).copied()
}

fn observe_move<'a>(scene: &Scene<'a>, draft: &mut Draft<'a>, unit: Unit<'a>) {
    let at = draft.path.first().copied().unwrap_or(unit.at());
    let start = Base {
        footprint: Footprint { at, ..*unit.footprint() },
        ground_in: scene.terrain.ground_at(at),
        ..unit.placed.base
    };
    let lookout = measure::LineOfSight::new(&start, scene.terrain);
    let in_sight =
        |enemy: Unit| enemy.flag(Key::Spotted) && lookout.sight(&enemy.placed.base, &[]).sight != Sight::Blocked;
    if unit.side().is_some() {
        draft.measure(Key::EnemyInSight, scene.enemies(unit).any(in_sight));
    }
    if unit.flag(Key::HullDown) && unit.get(Key::Defilade).is_none() {
        draft.set(DEFILADE, Defilade::Leave, FactSource::Roster);
    }
    let legs = draft.path.windows(2).filter(|leg| leg[0] != leg[1]).map(|leg| bearing_deg(leg[0], leg[1]));
    let headings: Vec<_> = scene.front_deg(unit).filter(|_| draft.is_at_start(unit)).into_iter().chain(legs).collect();
    let turned: f64 = headings.windows(2).map(|pair| angle_between(pair[0], pair[1])).sum();
    draft.measure(Key::Turn, turned.round().min(180.0) as u32);
}

fn take_hits(draft: &Draft, roll: &Roll, target: Unit, after: &mut Aftermath) {
    let hits = roll.outcome.count("hits");
    after.say_hits(hits, &target.name());
    if roll.outcome.is("destroyed") {
        after.mark(target, Key::Pips, 0);
        after.lose(target, "is destroyed");
    } else if hits > 0 {
        let left = draft.count(PIPS).saturating_sub(hits);
        after.mark(target, Key::Pips, left);
        after.say(format_args!("It has {} left.", counted(left as usize, "pip")));
    }
}

/// Takes one from a count that the roster keeps.
fn spend(draft: &Draft, key: Key, what: &str, after: &mut Aftermath) {
    let Some(unit) = draft.unit else { return };
    let left = draft.count(Fact::Attacker(key)).saturating_sub(1);
    after.mark(unit, key, left);
    after.say(format_args!("{} has {} left.", unit.name(), counted(left as usize, what)));
}

impl Figures {
    fn observe_barrage<'a>(&self, scene: &Scene<'a>, draft: &mut Draft<'a>, aim: TablePoint) {
        let weapon = draft.weapon();
        let across = self.support.get(&weapon).map_or(0.0, |support| support.circle.inches());
        let area = Footprint::round(aim, across.max(0.25));
        draft.caught = scene.under(&area);
        draft.caught.retain(|unit| unit.kind() != Kind::Aircraft);
        draft.caught.truncate(if across > 0.0 { usize::MAX } else { 1 });
        draft.draw(weapon, area);
        if let Some(unit) = draft.unit.filter(|unit| unit.squad().is_some() && unit.kind() != Kind::Aircraft) {
            let observes =
                |friend: &Unit| friend.id == unit.id || (friend.is_friend(unit) && friend.flag(Key::Observer));
            let seen = scene.units.iter().copied().filter(observes).any(|friend| scene.line_of_sight(friend).sees(aim));
            draft.warn(!seen, "neither it nor any forward observer sees the place aimed at");
        }
    }

    fn observe_works<'a>(&self, scene: &Scene<'a>, draft: &mut Draft<'a>, aim: TablePoint) {
        let (Some(unit), Some(piece)) = (draft.unit, works_at(scene, aim)) else {
            draft.refusal = Some("choose a unit to fire, and aim at standing wire or a tank obstacle".into());
            return;
        };
        let nearest = scene.spot(polygon::nearest_on_outline(&piece.outline, unit.at()));
        draft.measure_range(scene, &unit.placed.base, &nearest);
        draft.measure(Key::LineOfSight, scene.line_of_sight(unit).sees(nearest.footprint.at));
        let whole =
            if piece.kind == table::Kind::Wire { self.works.wire_hit_points } else { self.works.obstacle_hit_points };
        draft.set(PIPS, scene.field.battle.hit_points(piece).unwrap_or(whole), FactSource::Roster);
    }

    fn settle_aimed<'a>(
        &self,
        scene: &Scene<'a>,
        draft: &Draft<'a>,
        roll: &Roll,
        aim: TablePoint,
        after: &mut Aftermath,
    ) {
        after.templates.clone_from(&draft.templates);
        match draft.order.action {
            Action::Barrage => {
                after.say(format_args!("It falls on {}.", counted(draft.caught.len(), "stand")));
                spend(draft, Key::Shots, "shot", after);
                for target in draft.caught.iter().filter(|target| target.kind() != Kind::Bunker) {
                    let firer = draft.order.unit.filter(|firer| *firer != target.id);
                    let order = Order { aim: Some(aim), ..Order::new(Action::Bombard, firer, Some(target.id)) };
                    after.offer(format_args!("Roll for {}", target.name()), order.with(WEAPON, draft.weapon()));
                }
            }
            Action::Smoke => {
                after.say("The smoke is laid.");
                spend(draft, Key::SmokeRounds, "smoke circle", after);
                after
                    .effects
                    .push(Effect::Smoke { smoke: Smoke { at: aim, diameter_in: self.works.smoke_circle.inches() } });
            }
            Action::LiftSmoke => {
                after.say("The smoke lifts.");
                after.effects.extend(smoke_at(scene, aim).map(|smoke| Effect::LiftSmoke { at: smoke.at }));
            }
            _ => {
                let Some(piece) = works_at(scene, aim) else { return };
                let hits = roll.outcome.count("hits");
                let left = draft.count(PIPS).saturating_sub(hits);
                after.say_hits(hits, &format!("the {}", piece.kind));
                after.say(format_args!("It has {} left.", counted(left as usize, "hit point")));
                after.effects.push(Effect::works(piece.id, left));
            }
        }
    }

    /// The stands that no chain of short gaps joins to the larger part of their unit.
    fn strays<'a>(&self, scene: &Scene<'a>, unit: &[Unit<'a>]) -> Vec<Unit<'a>> {
        let (mut left, mut parts) = (unit.to_vec(), Vec::new());
        while let Some(&first) = left.first() {
            let part = scene.chain(vec![first], left.clone(), |_, _| self.movement.coherency);
            left.retain(|stand| part.iter().all(|joined| joined.id != stand.id));
            parts.push(part);
        }
        parts.sort_by_key(|part| std::cmp::Reverse(part.len()));
        parts.into_iter().skip(1).flatten().collect()
    }
}

impl Play for Figures {
    fn observe<'a>(&self, scene: &Scene<'a>, draft: &mut Draft<'a>) {
        match (draft.order.action, draft.unit, draft.aim()) {
            (Action::Move, Some(unit), _) => observe_move(scene, draft, unit),
            (Action::Shoot, Some(unit), _) if unit.flag(Key::Fired) => {
                draft.warn(true, format_args!("{} has already fired this turn", unit.name()));
            }
            (Action::Spot, Some(unit), _) if unit.flag(Key::Moving) || unit.flag(Key::Fired) => {
                draft.set(Fact::Attacker(Key::Observing), false, FactSource::Roster);
            }
            (Action::Hazard, Some(unit), _) => {
                let last_move: Vec<_> = unit.placed.came_from.into_iter().chain([unit.at()]).collect();
                let path = if draft.order.path.len() > 1 { &draft.order.path } else { &last_move };
                if let Some(hazard) = hazards(scene, unit, path).first() {
                    draft.set(WEAPON, *hazard, FactSource::Measured);
                }
            }
            (Action::Barrage, _, Some(aim)) => self.observe_barrage(scene, draft, aim),
            (Action::Demolish, _, Some(aim)) => self.observe_works(scene, draft, aim),
            (Action::Smoke, unit, Some(aim)) => {
                if unit.is_none_or(|unit| unit.squad().is_none()) {
                    draft.set(Fact::Attacker(Key::SmokeRounds), 1, FactSource::Assumed);
                }
                draft.draw("smoke", Footprint::round(aim, self.works.smoke_circle.inches()));
            }
            (Action::LiftSmoke, _, Some(aim)) if smoke_at(scene, aim).is_none() => {
                draft.refusal = Some("no smoke has been laid there".into());
            }
            _ => {}
        }
    }

    fn settle<'a>(&self, scene: &Scene<'a>, draft: &Draft<'a>, roll: &Roll, after: &mut Aftermath) {
        let action = draft.order.action;
        match (action, draft.unit, draft.target, draft.aim()) {
            (Action::Initiative, ..) => scene.settle_initiative(&roll.outcome, after),
            (Action::Shoot | Action::Bombard, _, Some(target), _) => {
                take_hits(draft, roll, target, after);
                after.mark(target, Key::UnderFire, true);
            }
            (Action::Spot, Some(unit), Some(target), _) if roll.outcome.is("spotted") => {
                after.say(format_args!("{} is spotted.", target.name()));
                after.mark(target, Key::Spotted, true);
                after.offer(format_args!("Fire at {}", target.name()), self.fire(unit, target));
            }
            (Action::Spot, _, Some(target), _) => after.say(format_args!("{} is not spotted.", target.name())),
            (Action::Hazard, Some(unit), ..) => {
                after.unmark(unit, &[Key::TestDue]);
                if roll.outcome.get("hits").is_some() {
                    take_hits(draft, roll, unit, after);
                } else if roll.outcome.is("disabled") {
                    after.mark(unit, Key::Immobilised, true);
                    after.say(format_args!("{} is disabled.", unit.name()));
                } else {
                    after.say(format_args!("{} gets across.", unit.name()));
                }
            }
            (Action::Move, Some(unit), ..) => {
                let defilade: Defilade = draft.word(DEFILADE);
                if defilade != Defilade::None {
                    after.mark(unit, Key::Defilade, defilade);
                    after.mark(unit, Key::HullDown, defilade == Defilade::Enter);
                    after.say(if defilade == Defilade::Enter { "It is in defilade." } else { "It leaves defilade." });
                }
            }
            (_, _, _, Some(aim)) => self.settle_aimed(scene, draft, roll, aim, after),
            _ => {}
        }
        if let (Action::Shoot | Action::Barrage | Action::Demolish, Some(unit)) = (action, draft.unit) {
            after.mark(unit, Key::Fired, true);
        }
    }

    fn moved<'a>(&self, scene: &Scene<'a>, draft: &Draft<'a>, unit: Unit<'a>, after: &mut Aftermath) {
        if draft.word::<Defilade>(DEFILADE) == Defilade::Leave {
            after.mark(unit, Key::HullDown, false);
        }
        for crossing in draft.route.crossings.iter().filter(|it| it.kind == table::Kind::Wire && unit.kind().is_tank())
        {
            after.say(format_args!("{} crushes the wire.", unit.name()));
            after.effects.push(Effect::works(crossing.piece, 0));
        }
        // A move that was ordered along its path has met its hazards already.
        let met = unit.flag(Key::Moving) && unit.get(Key::Shortfall).is_some();
        for (index, hazard) in hazards(scene, unit, &draft.path).into_iter().enumerate().filter(|_| !met) {
            let order = Order { path: draft.path.clone(), ..Order::new(Action::Hazard, Some(unit.id), None) };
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

    fn step_to(&self, scene: &Scene, next: Turn) -> Vec<Effect> {
        match next.step {
            TurnStep::Move => {
                scene.unmark(next.side, &[Key::Moving, Key::Fired, Key::Observing, Key::Shortfall, Key::Defilade])
            }
            TurnStep::Artillery => scene.unmark(next.side, &[Key::UnderFire]),
            _ => Vec::new(),
        }
    }

    fn advise(&self, scene: &Scene, advice: &mut Advice) {
        let Turn { side, step, .. } = scene.turn();
        let guns = scene.of_side(side).filter(|unit| SUPPORT.contains(&unit.weapon()));
        let shots = guns.map(|unit| format!("{} {}", unit.name(), unit.count(Key::Shots)));
        match step {
            TurnStep::Move => {
                advice.say("Move any of your units.");
                let pinned =
                    scene.of_side(side).filter(|unit| unit.flag(Key::UnderFire) && unit.kind() == Kind::Infantry);
                advice.list(
                    &format!("Under fire, so moving {}", scene.show(self.movement.under_fire)),
                    pinned.map(Unit::name),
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
        let strays = scene.squads(side).flat_map(|unit| self.strays(scene, unit)).map(Unit::name);
        advice.list(&format!("More than {} from their unit", scene.show(self.movement.coherency)), strays);
        for unit in scene.units.iter().filter(|unit| unit.flag(Key::TestDue)) {
            advice.offer(
                format_args!("Mines or obstacle: {}", unit.name()),
                Order::new(Action::Hazard, Some(unit.id), None),
            );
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

    fn bands(&self, unit: Unit) -> Vec<(&'static str, Length)> {
        match unit.weapon() {
            weapon if SUPPORT.contains(&weapon) => Vec::new(),
            Weapon::Smg if !unit.kind().is_tank() => vec![("range", self.fire.smg_range)],
            _ => self.fire.bands.iter().map(|edge| ("to", *edge)).collect(),
        }
    }

    fn fire(&self, unit: Unit, target: Unit) -> Order {
        let action = if SUPPORT.contains(&unit.weapon()) { Action::Barrage } else { Action::Shoot };
        Order::new(action, Some(unit.id), Some(target.id))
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
}
