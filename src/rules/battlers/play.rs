//! Battlers on the table. A squad is the infantry bases that share its name, with any number of figures on each.

use super::{DIRECT, Figures};
use crate::dice::{Amount, Roll};
use crate::rules::battle::{Effect, Turn, TurnStep};
use crate::rules::facts::{Fact, Facts, Key, Value};
use crate::rules::field::{Advice, Aftermath, Draft, Play, Scene, Sequence, Unit};
use crate::rules::order::{FactSource, Order, Template};
use crate::rules::words::{Action, Kind, Weapon};
use crate::table::{Base, Footprint};
use crate::units::{Length, TablePoint, counted};

const WEAPON: Fact = Fact::Attacker(Key::Weapon);

/// Those who act, suffer and test as one with it, itself first. A vehicle is by itself.
fn body<'a>(scene: &Scene<'a>, unit: Unit<'a>) -> Vec<Unit<'a>> {
    if unit.kind() == Kind::Infantry { on_foot(scene.squad(unit)) } else { vec![unit] }
}

fn on_foot(mut units: Vec<Unit>) -> Vec<Unit> {
    units.retain(|unit| unit.kind() == Kind::Infantry);
    units
}

fn body_name(unit: Unit) -> String {
    if unit.kind() == Kind::Infantry { unit.squad_name() } else { unit.name() }
}

fn figures(units: &[Unit]) -> u32 {
    units.iter().map(|unit| unit.count(Key::Figures)).sum()
}

/// One unit for each squad and vehicle among `units`.
fn bodies<'a>(units: impl IntoIterator<Item = Unit<'a>>) -> Vec<Unit<'a>> {
    let mut seen = std::collections::BTreeSet::new();
    let mut is_new =
        |unit: &Unit<'a>| unit.squad().filter(|_| unit.kind() == Kind::Infantry).is_none_or(|squad| seen.insert(squad));
    units.into_iter().filter(|unit| is_new(unit)).collect()
}

/// The squads and the tanks of a side that have acted this turn.
fn orders_used(scene: &Scene, side: usize) -> [u32; 2] {
    let acted = bodies(scene.of_side(side).filter(|unit| unit.flag(Key::Acted)));
    let squads = acted.iter().filter(|unit| !unit.kind().is_vehicle()).count();
    [squads as u32, (acted.len() - squads) as u32]
}

fn orders_in_words([squads, tanks]: [u32; 2]) -> String {
    format!("{} and {}", counted(squads as usize, "squad"), counted(tanks as usize, "tank"))
}

fn over_orders(scene: &Scene, unit: Unit, body: &[Unit]) -> Option<String> {
    let (turn, class) = (scene.turn(), usize::from(unit.kind().is_vehicle()));
    let orders =
        turn.orders.filter(|_| unit.side() == Some(turn.side) && !body.iter().any(|it| it.flag(Key::Acted)))?;
    (orders_used(scene, turn.side)[class] >= orders[class])
        .then(|| format!("the command roll lets only {} act", orders_in_words(orders)))
}

fn morale_test(unit: Unit, threat: Option<Unit>) -> (String, Order) {
    let order = Order::new(Action::Morale, Some(unit.id), threat.map(|threat| threat.id));
    (format!("Morale test: {}", unit.squad_name()), order)
}

/// The cover that most of them have.
fn shared_cover<'a>(scene: &Scene<'a>, draft: &mut Draft<'a>, units: &[Unit<'a>], threat: Option<&Base>) {
    let mut covers: Vec<_> = units.iter().map(|unit| scene.cover(*unit, threat)).collect();
    covers.sort_by_key(|piece| piece.map(|piece| piece.gives_cover()));
    draft.take_cover(covers.get(covers.len() / 2).copied().flatten());
}

impl Figures {
    fn template(&self, weapon: Weapon, at: TablePoint) -> Footprint {
        Footprint::round(at, self.templates.get(&weapon).map_or(0.0, |across| across.inches()).max(1e-3))
    }

    fn observe_rifles<'a>(&self, scene: &Scene<'a>, draft: &mut Draft<'a>, unit: Unit<'a>, target: Unit<'a>) {
        let range = self.fire.range[&Weapon::Rifle];
        let refused = || {
            !draft.flag(Fact::Measured(Key::LineOfSight)) || !scene.within(unit.footprint(), target.footprint(), range)
        };
        if draft.hurried && refused() {
            return;
        }
        let can_fire = |mate: &Unit| {
            mate.weapon() == Weapon::Rifle
                && scene.within(mate.footprint(), target.footprint(), range)
                && scene.sees(*mate, &target.placed.base)
        };
        draft.joining = body(scene, unit).into_iter().skip(1).filter(can_fire).collect();
        if unit.squad().is_some() {
            let firing = unit.count(Key::Figures) + figures(&draft.joining);
            draft.set(Fact::Attacker(Key::Figures), firing, FactSource::Measured);
        }
    }

    fn observe_burst<'a>(&self, scene: &Scene<'a>, draft: &mut Draft<'a>, target: Unit<'a>, at: TablePoint) {
        let area = self.template(draft.weapon(), at);
        let squad = body(scene, target);
        let mut under = scene.under(&area);
        under.retain(|unit| squad.iter().any(|member| member.id == unit.id));
        let on_foot = draft.word::<Kind>(Fact::Target(Key::Kind)) == Kind::Infantry;
        draft.measure(Key::UnderTemplate, if on_foot { figures(&under) } else { under.len().min(1) as u32 });
        if target.squad().is_none() && target.get(Key::Figures).is_none() {
            draft.set(Fact::Target(Key::Figures), 1, FactSource::Measured);
        }
        if !under.is_empty() {
            shared_cover(scene, draft, &under, Some(&scene.spot(at)));
        }
        draft.draw(draft.weapon(), area);
        draft.caught = under;
    }

    fn observe_morale<'a>(&self, scene: &Scene<'a>, draft: &mut Draft<'a>, unit: Unit<'a>) {
        let mut squad = body(scene, unit);
        squad.retain(|member| !scene.field.battle.is_lost(member.id));
        let threat = draft.target.or_else(|| scene.nearest_enemy(unit, unit.footprint()));
        shared_cover(scene, draft, &squad, threat.map(|threat| &threat.placed.base));
        if unit.squad().is_some() {
            let infantry = scene.mustered(unit).filter(|sheet| sheet.kind() == Kind::Infantry);
            let full: u32 = infantry.map(|sheet| sheet.count(Key::Figures)).sum();
            draft.set(Fact::Target(Key::Casualties), full.saturating_sub(figures(&squad)), FactSource::Roster);
        }
        if unit.kind() != Kind::Infantry {
            draft.refusal = Some("only squads test morale".into());
        }
    }

    fn settle_barrage<'a>(&self, scene: &Scene<'a>, draft: &Draft<'a>, roll: &Roll, after: &mut Aftermath) {
        let (Some(aim), &[inches, degrees]) = (draft.aim(), roll.faces().as_slice()) else { return };
        let (sin, cos) = f64::from(degrees).to_radians().sin_cos();
        let area = self.template(draft.weapon(), aim.offset(f64::from(inches) * cos, f64::from(inches) * sin));
        let under = scene.under(&area);
        after.say(format_args!("It lands {inches} in off, on {}.", counted(under.len(), "base")));
        after.templates.push(Template { label: draft.weapon().to_string(), area });
        for target in bodies(under) {
            let firer = draft.order.unit.filter(|firer| *firer != target.id);
            let order = Order { aim: Some(area.at), ..Order::new(Action::Bombard, firer, Some(target.id)) };
            after.offer(format_args!("Roll for {}", body_name(target)), order.with(WEAPON, draft.weapon()));
        }
    }

    fn settle_hits<'a>(
        &self,
        scene: &Scene<'a>,
        draft: &Draft<'a>,
        roll: &Roll,
        target: Unit<'a>,
        after: &mut Aftermath,
    ) {
        let hits = roll.outcome.count("hits");
        after.say_hits(hits, &body_name(target));
        if roll.outcome.get("destroyed").is_some() {
            if roll.outcome.is("destroyed") {
                after.lose(target, "is knocked out");
                let passengers = if target.kind() == Kind::Truck { on_foot(scene.squad(target)) } else { Vec::new() };
                passengers.into_iter().for_each(|passenger| after.mark(passenger, Key::TransportLost, true));
            } else if hits > 0 {
                after.say("Every hit is saved.");
            }
            return;
        }
        // Casualties come from under the template first, and otherwise from nearest the figure aimed at.
        let mut squad = body(scene, target);
        squad.sort_by_key(|member| draft.caught.iter().all(|caught| caught.id != member.id));
        let casualties = roll.outcome.count("casualties");
        let (mut left, mut survivors) = (casualties, Vec::new());
        for member in squad {
            let (present, taken) = (member.count(Key::Figures), member.count(Key::Figures).min(left));
            left -= taken;
            if taken == present && taken > 0 {
                after.lose(member, "is a casualty");
                continue;
            }
            if taken > 0 {
                after.mark(member, Key::Figures, present - taken);
                after.say(format_args!("{} loses {}.", member.name(), counted(taken as usize, "figure")));
            }
            survivors.push(member);
        }
        if left > 0 {
            after.say(format_args!("Take {} off the rest of its squad by hand.", counted(left as usize, "figure")));
        }
        let by_tank = draft.unit.is_some_and(|unit| unit.kind().is_tank());
        let cause =
            by_tank.then_some(Key::TankAttack).or((draft.order.action == Action::Bombard).then_some(Key::Shelled));
        for survivor in &survivors {
            cause
                .into_iter()
                .chain((casualties > 0).then_some(Key::TestDue))
                .for_each(|key| after.mark(*survivor, key, true));
        }
        after
            .follow_ups
            .extend(survivors.first().filter(|_| casualties > 0).map(|unit| morale_test(*unit, draft.unit)));
    }

    fn settle_morale<'a>(&self, scene: &Scene<'a>, unit: Unit<'a>, holds: bool, after: &mut Aftermath) {
        for member in body(scene, unit) {
            after.unmark(member, &[Key::TestDue, Key::TankAttack, Key::Shelled, Key::Retreating]);
            if !holds {
                after.mark(member, Key::Retreating, true);
            }
        }
        let (name, back) = (unit.squad_name(), scene.show(self.house.fall_back));
        after.say(match holds {
            true => format!("{name} holds."),
            false => format!("{name} falls back {back} from the enemy, and tests again next move."),
        });
    }
}

impl Play for Figures {
    fn observe<'a>(&self, scene: &Scene<'a>, draft: &mut Draft<'a>) {
        let action = draft.order.action;
        match (action, draft.unit, draft.target, draft.aim()) {
            (Action::Shoot, Some(unit), Some(target), _) if draft.weapon() == Weapon::Rifle => {
                self.observe_rifles(scene, draft, unit, target);
            }
            (Action::Barrage, _, _, Some(aim)) => draft.draw(draft.weapon(), self.template(draft.weapon(), aim)),
            (Action::Bombard, _, Some(target), Some(at)) => self.observe_burst(scene, draft, target, at),
            (Action::Morale, Some(unit), ..) => self.observe_morale(scene, draft, unit),
            _ => {}
        }
        if draft.hurried {
            return;
        }
        if let (Action::Shoot | Action::Bombard, Some(target)) =
            (action, draft.target.filter(|it| it.squad().is_some()))
        {
            draft.set(Fact::Target(Key::Figures), figures(&body(scene, target)), FactSource::Roster);
        }
        if let (Action::Shoot | Action::Barrage | Action::Move, Some(unit)) = (action, draft.unit) {
            draft.warnings.extend(over_orders(scene, unit, &body(scene, unit)));
            let name = unit.name();
            draft.warn(
                action != Action::Move && unit.flag(Key::Fired),
                format_args!("{name} has already fired this turn"),
            );
            draft.warn(unit.flag(Key::Retreating), format_args!("{name} is retreating, and must fall back"));
        }
    }

    fn settle<'a>(&self, scene: &Scene<'a>, draft: &Draft<'a>, roll: &Roll, after: &mut Aftermath) {
        let action = draft.order.action;
        match (action, draft.unit, draft.target) {
            (Action::Shoot | Action::Bombard, _, Some(target)) => self.settle_hits(scene, draft, roll, target, after),
            (Action::Barrage, ..) => self.settle_barrage(scene, draft, roll, after),
            (Action::Morale, Some(unit), _) => self.settle_morale(scene, unit, roll.outcome.is("holds"), after),
            (Action::Deviate, ..) => after.say(format_args!("It lands {} in off.", roll.faces().iter().sum::<u16>())),
            (Action::Command, ..) => {
                let orders = match roll.outcome.get("orders") {
                    Some(Amount::Orders { squads, tanks }) => Some([squads, tanks]),
                    _ => None,
                };
                let (turn, who) = (scene.turn(), orders.map_or("every unit".into(), orders_in_words));
                after.say(format_args!("{} may use {who}.", scene.side_name(turn.side)));
                after.effects.push(Effect::Turn { turn: Turn { step: TurnStep::Act, orders, ..turn } });
            }
            _ => {}
        }
        if let (Action::Shoot | Action::Barrage | Action::Move, Some(unit)) = (action, draft.unit) {
            for actor in draft.joining.iter().chain([&unit]) {
                after.mark(*actor, Key::Acted, true);
                if action != Action::Move {
                    after.mark(*actor, Key::Fired, true);
                }
            }
        }
    }

    fn moved<'a>(&self, scene: &Scene<'a>, _: &Draft<'a>, unit: Unit<'a>, after: &mut Aftermath) {
        // Falling back takes no order.
        if !unit.flag(Key::Retreating) {
            let over = over_orders(scene, unit, &body(scene, unit));
            after.summary.extend(over.map(|reason| format!("{} moved, but {reason}.", unit.name())));
            after.mark(unit, Key::Acted, true);
        }
    }

    fn sequence(&self) -> Sequence {
        Sequence { dice_off: |_| false, steps: &[TurnStep::Command, TurnStep::Act], simultaneous: false }
    }

    fn step_to(&self, scene: &Scene, next: Turn) -> Vec<Effect> {
        if next.step != TurnStep::Command {
            return Vec::new();
        }
        let mut effects = scene.unmark(next.side, &[Key::Acted, Key::Fired, Key::Moving, Key::Shortfall]);
        let untested = scene.of_side(next.other_side()).filter(|unit| !unit.flag(Key::TestDue));
        let attacks = untested.flat_map(|unit| [Key::TankAttack, Key::Shelled].map(|key| (unit, key)));
        effects.extend(
            attacks.filter(|(unit, key)| unit.flag(*key)).map(|(unit, key)| Effect::Unmark { unit: unit.id, key }),
        );
        let retreating = scene.of_side(next.side).filter(|unit| unit.flag(Key::Retreating));
        effects.extend(retreating.map(|unit| Effect::flag(unit.id, Key::TestDue, true)));
        effects
    }

    fn advise(&self, scene: &Scene, advice: &mut Advice) {
        let turn = scene.turn();
        match turn.orders {
            _ if turn.step == TurnStep::Command => {
                advice.say("Two dice say how many squads and tanks may act.");
                advice.offer("Roll for command", Order::new(Action::Command, None, None));
            }
            Some(orders) => {
                let (allowed, used) = (orders_in_words(orders), orders_in_words(orders_used(scene, turn.side)));
                advice.say(format_args!("May move, shoot or both: {allowed}. So far: {used}."));
            }
            None => advice.say("Every unit may move, shoot or both."),
        }
        let marked = |key| bodies(scene.units.iter().copied().filter(move |unit| unit.flag(key)));
        advice.list("Retreating", marked(Key::Retreating).into_iter().map(body_name));
        advice.offer_all(marked(Key::TestDue).into_iter().map(|unit| morale_test(unit, None)));
    }

    fn steps_for(&self, action: Action) -> &'static [TurnStep] {
        match action {
            Action::Shoot | Action::Barrage | Action::Move => &[TurnStep::Act],
            Action::Command => &[TurnStep::Command],
            _ => &[],
        }
    }

    fn bands(&self, unit: Unit) -> Vec<(&'static str, Length)> {
        self.fire.range.get(&unit.weapon()).map(|range| ("range", *range)).into_iter().collect()
    }

    fn fire(&self, unit: Unit, target: Unit) -> Order {
        let action = if DIRECT.contains(&unit.weapon()) { Action::Shoot } else { Action::Barrage };
        Order::new(action, Some(unit.id), Some(target.id))
    }

    fn at_muster(&self, sheet: &Facts, key: Key) -> Option<Value> {
        (key == Key::Weapon && sheet.kind().is_tank()).then(|| Weapon::Cannon.into())
    }
}
