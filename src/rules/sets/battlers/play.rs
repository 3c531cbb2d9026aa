//! Battlers on the table. A squad is the infantry bases that share its name, with any number of figures on each.

use super::{CASUALTIES, DIRECT, ORDERS, Values};
use crate::rules::engine::*;
use crate::table::{Base, Footprint};
use crate::units::TablePoint;

const WEAPON: Fact = Fact::Attacker(Key::Weapon);

/// Those who act, suffer and test as one with it, itself first. A vehicle is by itself.
fn body<'a>(field: &IndexedField<'a>, unit: Fighter<'a>) -> Vec<Fighter<'a>> {
    if unit.kind() == Kind::Infantry { on_foot(field.squad(unit)) } else { vec![unit] }
}

fn on_foot(mut units: Vec<Fighter>) -> Vec<Fighter> {
    units.retain(|unit| unit.kind() == Kind::Infantry);
    units
}

fn body_name(unit: Fighter) -> String {
    if unit.kind() == Kind::Infantry { unit.squad_name() } else { unit.name() }
}

fn figures(units: &[Fighter]) -> u32 {
    units.iter().map(|unit| unit.count(Key::Figures)).sum()
}

/// One unit for each squad and vehicle among `units`.
fn bodies<'a>(units: impl IntoIterator<Item = Fighter<'a>>) -> Vec<Fighter<'a>> {
    let mut seen = std::collections::BTreeSet::new();
    let mut is_new = |unit: &Fighter<'a>| {
        unit.squad().filter(|_| unit.kind() == Kind::Infantry).is_none_or(|squad| seen.insert(squad))
    };
    units.into_iter().filter(|unit| is_new(unit)).collect()
}

/// The squads and the tanks of a side that have acted this turn.
fn orders_used(field: &IndexedField, side: usize) -> [u32; 2] {
    let acted = bodies(field.of_side(side).filter(|unit| unit.flag(Key::Acted)));
    let squads = acted.iter().filter(|unit| !unit.kind().is_vehicle()).count();
    [squads as u32, (acted.len() - squads) as u32]
}

fn orders_in_words([squads, tanks]: [u32; 2]) -> String {
    format!("{} and {}", counted(squads as usize, "squad"), counted(tanks as usize, "tank"))
}

fn over_orders(field: &IndexedField, unit: Fighter, body: &[Fighter]) -> Option<String> {
    let (turn, class) = (field.turn(), usize::from(unit.kind().is_vehicle()));
    let orders =
        turn.orders.filter(|_| unit.side() == Some(turn.side) && !body.iter().any(|it| it.flag(Key::Acted)))?;
    (orders_used(field, turn.side)[class] >= orders[class])
        .then(|| format!("the command roll lets only {} act", orders_in_words(orders)))
}

fn morale_test(unit: Fighter, threat: Option<Fighter>) -> (String, Order) {
    let order = Order::new(Action::Morale, Some(unit.id), threat.map(|threat| threat.id));
    (format!("Morale test: {}", unit.squad_name()), order)
}

/// The cover that most of them have.
fn shared_cover<'a>(context: &mut ActionContext<'a>, units: &[Fighter<'a>], threat: Option<&Base>) {
    let mut covers: Vec<_> = units.iter().map(|unit| context.field.cover(*unit, threat)).collect();
    covers.sort_by_key(|piece| piece.map(|piece| piece.gives_cover()));
    context.take_cover(covers.get(covers.len() / 2).copied().flatten());
}

impl Values {
    fn template(&self, weapon: Weapon, at: TablePoint) -> Footprint {
        Footprint::round(at, self.templates.get(&weapon).map_or(0.0, |across| across.inches()).max(1e-3))
    }

    fn observe_rifles<'a>(&self, context: &mut ActionContext<'a>, unit: Fighter<'a>, target: Fighter<'a>) {
        let field = context.field;
        let range = self.fire.range[&Weapon::Rifle];
        let refused = || {
            !context.flag(Fact::Measured(Key::LineOfSight))
                || !field.within(unit.footprint(), target.footprint(), range)
        };
        if context.chance_only && refused() {
            return;
        }
        let can_fire = |mate: &Fighter| {
            mate.weapon() == Weapon::Rifle
                && field.within(mate.footprint(), target.footprint(), range)
                && field.sees(*mate, &target.placed.base)
        };
        context.joining = body(field, unit).into_iter().skip(1).filter(can_fire).collect();
        if unit.squad().is_some() {
            let firing = unit.count(Key::Figures) + figures(&context.joining);
            context.set(Fact::Attacker(Key::Figures), firing, FactSource::Measured);
        }
    }

    fn observe_burst<'a>(&self, context: &mut ActionContext<'a>, target: Fighter<'a>, at: TablePoint) {
        let field = context.field;
        let area = self.template(context.weapon(), at);
        let squad = body(field, target);
        let mut under = field.under(&area);
        under.retain(|unit| squad.iter().any(|member| member.id == unit.id));
        let on_foot = context.choice::<Kind>(Fact::Target) == Kind::Infantry;
        context.measure(Key::UnderTemplate, if on_foot { figures(&under) } else { under.len().min(1) as u32 });
        if target.squad().is_none() && target.get(Key::Figures).is_none() {
            context.set(Fact::Target(Key::Figures), 1, FactSource::Measured);
        }
        if !under.is_empty() {
            shared_cover(context, &under, Some(&field.spot(at)));
        }
        context.draw(context.weapon(), area);
        context.caught = under;
    }

    fn observe_morale<'a>(&self, context: &mut ActionContext<'a>, unit: Fighter<'a>) {
        let field = context.field;
        let mut squad = body(field, unit);
        squad.retain(|member| !field.battle.is_lost(member.id));
        let threat = context.target.or_else(|| field.nearest_enemy(unit, unit.footprint()));
        shared_cover(context, &squad, threat.map(|threat| &threat.placed.base));
        if unit.squad().is_some() {
            let infantry = field.mustered(unit).filter(|sheet| sheet.kind() == Kind::Infantry);
            let full: u32 = infantry.map(|sheet| sheet.count(Key::Figures)).sum();
            context.set(Fact::Target(Key::Casualties), full.saturating_sub(figures(&squad)), FactSource::Roster);
        }
        if unit.kind() != Kind::Infantry {
            context.refusal = Some("only squads test morale".into());
        }
    }

    fn settle_barrage(&self, context: &ActionContext, roll: &Roll, after: &mut Consequences) {
        let (Some(aim), &[inches, degrees]) = (context.aim(), roll.faces().as_slice()) else { return };
        let (sin, cos) = f64::from(degrees).to_radians().sin_cos();
        let area = self.template(context.weapon(), aim.offset(f64::from(inches) * cos, f64::from(inches) * sin));
        let under = context.field.under(&area);
        after.say(format_args!("It lands {inches} in off, on {}.", counted(under.len(), "base")));
        after.templates.push(Template { label: context.weapon().to_string(), area });
        for target in bodies(under) {
            let firer = context.order.unit.filter(|firer| *firer != target.id);
            let order = Order { aim: Some(area.at), ..Order::new(Action::Bombard, firer, Some(target.id)) };
            after.offer(format_args!("Roll for {}", body_name(target)), order.with(WEAPON, context.weapon()));
        }
    }

    fn settle_hits<'a>(&self, context: &ActionContext<'a>, roll: &Roll, target: Fighter<'a>, after: &mut Consequences) {
        let hits = roll.outcome.count(HITS);
        after.say_hits(hits, &body_name(target));
        if roll.outcome.get(DESTROYED).is_some() {
            if roll.outcome.is(DESTROYED) {
                after.lose(target, "is knocked out");
                let passengers =
                    if target.kind() == Kind::Truck { on_foot(context.field.squad(target)) } else { Vec::new() };
                passengers.into_iter().for_each(|passenger| after.mark(passenger, Key::TransportLost, true));
            } else if hits > 0 {
                after.say("Every hit is saved.");
            }
            return;
        }
        // Casualties come from under the template first, and otherwise from nearest the figure aimed at.
        let mut squad = body(context.field, target);
        squad.sort_by_key(|member| context.caught.iter().all(|caught| caught.id != member.id));
        let casualties = roll.outcome.count(CASUALTIES);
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
        let by_tank = context.unit.is_some_and(|unit| unit.kind().is_tank());
        let cause =
            by_tank.then_some(Key::TankAttack).or((context.order.action == Action::Bombard).then_some(Key::Shelled));
        for survivor in &survivors {
            cause
                .into_iter()
                .chain((casualties > 0).then_some(Key::TestDue))
                .for_each(|key| after.mark(*survivor, key, true));
        }
        after
            .follow_ups
            .extend(survivors.first().filter(|_| casualties > 0).map(|unit| morale_test(*unit, context.unit)));
    }

    fn settle_morale<'a>(&self, field: &IndexedField<'a>, unit: Fighter<'a>, holds: bool, after: &mut Consequences) {
        for member in body(field, unit) {
            after.unmark(member, &[Key::TestDue, Key::TankAttack, Key::Shelled, Key::Retreating]);
            if !holds {
                after.mark(member, Key::Retreating, true);
            }
        }
        let (name, back) = (unit.squad_name(), field.show(self.house.fall_back));
        after.say(match holds {
            true => format!("{name} holds."),
            false => format!("{name} falls back {back} from the enemy, and tests again next move."),
        });
    }
}

impl Rules for Values {
    fn judge(&self, judge: &mut Judge) -> Judged {
        super::judge(self, judge)
    }

    fn observe(&self, context: &mut ActionContext) {
        let field = context.field;
        let action = context.order.action;
        match (action, context.unit, context.target, context.aim()) {
            (Action::Shoot, Some(unit), Some(target), _) if context.weapon() == Weapon::Rifle => {
                self.observe_rifles(context, unit, target);
            }
            (Action::Barrage, _, _, Some(aim)) => context.draw(context.weapon(), self.template(context.weapon(), aim)),
            (Action::Bombard, _, Some(target), Some(at)) => self.observe_burst(context, target, at),
            (Action::Morale, Some(unit), ..) => self.observe_morale(context, unit),
            _ => {}
        }
        if context.chance_only {
            return;
        }
        if let (Action::Shoot | Action::Bombard, Some(target)) =
            (action, context.target.filter(|it| it.squad().is_some()))
        {
            context.set(Fact::Target(Key::Figures), figures(&body(field, target)), FactSource::Roster);
        }
        if let (Action::Shoot | Action::Barrage | Action::Move, Some(unit)) = (action, context.unit) {
            context.warnings.extend(over_orders(field, unit, &body(field, unit)));
            let name = unit.name();
            context.warn(
                action != Action::Move && unit.flag(Key::Fired),
                format_args!("{name} has already fired this turn"),
            );
            context.warn(unit.flag(Key::Retreating), format_args!("{name} is retreating, and must fall back"));
        }
    }

    fn settle<'a>(&self, context: &ActionContext<'a>, roll: &Roll, after: &mut Consequences) {
        let field = context.field;
        let action = context.order.action;
        match (action, context.unit, context.target) {
            (Action::Shoot | Action::Bombard, _, Some(target)) => self.settle_hits(context, roll, target, after),
            (Action::Barrage, ..) => self.settle_barrage(context, roll, after),
            (Action::Morale, Some(unit), _) => self.settle_morale(field, unit, roll.outcome.is(HOLDS), after),
            (Action::Deviate, ..) => after.say(format_args!("It lands {} in off.", roll.faces().iter().sum::<u16>())),
            (Action::Command, ..) => {
                let orders = match roll.outcome.get(ORDERS) {
                    Some(Amount::Orders { squads, tanks }) => Some([squads, tanks]),
                    _ => None,
                };
                let (turn, who) = (field.turn(), orders.map_or("every unit".into(), orders_in_words));
                after.say(format_args!("{} may use {who}.", field.side_name(turn.side)));
                after.effects.push(Effect::Turn { turn: Turn { step: TurnStep::Act, orders, ..turn } });
            }
            _ => {}
        }
        if let (Action::Shoot | Action::Barrage | Action::Move, Some(unit)) = (action, context.unit) {
            for actor in context.joining.iter().chain([&unit]) {
                after.mark(*actor, Key::Acted, true);
                if action != Action::Move {
                    after.mark(*actor, Key::Fired, true);
                }
            }
        }
    }

    fn moved<'a>(&self, context: &ActionContext<'a>, unit: Fighter<'a>, after: &mut Consequences) {
        // Falling back takes no order.
        if !unit.flag(Key::Retreating) {
            let over = over_orders(context.field, unit, &body(context.field, unit));
            after.summary.extend(over.map(|reason| format!("{} moved, but {reason}.", unit.name())));
            after.mark(unit, Key::Acted, true);
        }
    }

    fn sequence(&self) -> Sequence {
        Sequence { dice_off: |_| false, steps: &[TurnStep::Command, TurnStep::Act], simultaneous: false }
    }

    fn step_to(&self, field: &IndexedField, next: Turn) -> Vec<Effect> {
        if next.step != TurnStep::Command {
            return Vec::new();
        }
        let mut effects = field.unmark(next.side, &[Key::Acted, Key::Fired, Key::Moving, Key::Shortfall]);
        let untested = field.of_side(next.other_side()).filter(|unit| !unit.flag(Key::TestDue));
        let attacks = untested.flat_map(|unit| [Key::TankAttack, Key::Shelled].map(|key| (unit, key)));
        effects.extend(
            attacks.filter(|(unit, key)| unit.flag(*key)).map(|(unit, key)| Effect::Unmark { unit: unit.id, key }),
        );
        let retreating = field.of_side(next.side).filter(|unit| unit.flag(Key::Retreating));
        effects.extend(retreating.map(|unit| Effect::flag(unit.id, Key::TestDue, true)));
        effects
    }

    fn advise(&self, field: &IndexedField, advice: &mut Advice) {
        let turn = field.turn();
        match turn.orders {
            _ if turn.step == TurnStep::Command => {
                advice.say("Two dice say how many squads and tanks may act.");
                advice.offer("Roll for command", Order::new(Action::Command, None, None));
            }
            Some(orders) => {
                let (allowed, used) = (orders_in_words(orders), orders_in_words(orders_used(field, turn.side)));
                advice.say(format_args!("May move, shoot or both: {allowed}. So far: {used}."));
            }
            None => advice.say("Every unit may move, shoot or both."),
        }
        let marked = |key| bodies(field.units.iter().copied().filter(move |unit| unit.flag(key)));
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

    fn bands(&self, unit: Fighter) -> Vec<(&'static str, Length)> {
        self.fire.range.get(&unit.weapon()).map(|range| ("range", *range)).into_iter().collect()
    }

    fn fire(&self, unit: Fighter, target: Fighter) -> Order {
        let action = if DIRECT.contains(&unit.weapon()) { Action::Shoot } else { Action::Barrage };
        unit.order_at(action, target)
    }

    fn at_muster(&self, sheet: &Facts, key: Key) -> Option<Value> {
        (key == Key::Weapon && sheet.kind().is_tank()).then(|| Weapon::Cannon.into())
    }

    fn default_for(&self, fact: Fact) -> Option<Value> {
        match fact {
            Fact::Attacker(Key::Dice) => Some(self.fire.cannon_dice[0].into()),
            Fact::Target(Key::Figures) => Some(self.house.squad_figures.into()),
            _ => None,
        }
    }

    fn shells_deviate(&self) -> bool {
        true
    }
}
