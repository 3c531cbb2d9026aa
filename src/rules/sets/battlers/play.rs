//! Battlers on the table: squad fire, templates, casualties and orders.

use super::squads::{bodies, body, body_name, figures, on_foot, orders_in_words, orders_used, over_orders};
use super::{DIRECT, INDIRECT, ORDERS, Values, morale};
use crate::rules::engine::*;
use crate::table::{self, Footprint};
use crate::units::TablePoint;

const WEAPON: Fact = Fact::Attacker(Key::Weapon);

fn is_armed(unit: Fighter) -> bool {
    unit.kind() != Kind::Truck || unit.get(Key::Weapon).is_some()
}

fn is_garrison(field: &IndexedContext, unit: Fighter) -> bool {
    unit.kind() == Kind::Infantry && field.terrain.pieces_at(unit.at()).any(|piece| piece.kind == table::Kind::Bunker)
}

/// Those of its squad who are inside a bunker if it is, and outside if it is not.
fn fellows<'a>(field: &IndexedContext<'a>, unit: Fighter<'a>) -> Vec<Fighter<'a>> {
    let mut squad = body(field, unit);
    squad.retain(|mate| is_garrison(field, *mate) == is_garrison(field, unit));
    squad
}

/// A squad's rifles fire as one. Any other weapon fires by itself.
fn firers<'a>(field: &IndexedContext<'a>, unit: Fighter<'a>, weapon: Weapon) -> Vec<Fighter<'a>> {
    let mut squad = body(field, unit);
    squad.retain(|mate| mate.id == unit.id || (weapon == Weapon::Rifle && mate.weapon() == weapon));
    yet_to_fire(squad)
}

impl Values {
    fn template(&self, weapon: Weapon, at: TablePoint) -> Footprint {
        Footprint::round(at, self.templates.get(&weapon).map_or(0.0, |across| across.inches()).max(1e-3))
    }

    /// Hits fall only on those of the squad whom one of the firers could have aimed at, in the cover that most of those have.
    fn observe_direct<'a>(&self, context: &mut ActionContext<'a>, unit: Fighter<'a>, target: Fighter<'a>) {
        let (field, weapon, targets) = (context.field, context.weapon(), fellows(context.field, target));
        let range = self.fire.range.get(&weapon).copied().unwrap_or_default();
        let mut mates = firers(field, unit, weapon);
        mates.retain(|mate| {
            let own = field.target_of(*mate, &targets).filter(|own| mate.id != unit.id && field.sees_unit(*mate, *own));
            own.is_some_and(|own| context.comrade_reaches(*mate, own, range))
        });
        if weapon == Weapon::Rifle && unit.squad().is_some() {
            context.set(Fact::Attacker(Key::Figures), unit.count(Key::Figures) + figures(&mates), FactSource::Measured);
        }
        let mut exposed = field.exposed(&[&mates[..], &[unit]].concat(), &targets, Some(range));
        if exposed.iter().all(|[member, _]| member.id != target.id) {
            exposed.insert(0, [target, unit]);
        }
        if exposed.len() > 1 {
            context.share_cover(exposed.iter().map(|[member, firer]| field.cover(*member, Some(*firer))));
        }
        context.measure(Key::InBunker, is_garrison(field, target));
        (context.joining, context.caught) = (mates, exposed.into_iter().map(|[member, _]| member).collect());
    }

    fn observe_burst<'a>(&self, context: &mut ActionContext<'a>, target: Fighter<'a>, at: TablePoint) {
        let field = context.field;
        let area = self.template(context.weapon(), at);
        let squad = fellows(field, target);
        let mut under = field.under(&area);
        under.retain(|unit| squad.iter().any(|member| member.id == unit.id));
        context.measure(Key::InBunker, is_garrison(field, target));
        if !under.is_empty() {
            context.share_cover(under.iter().map(|unit| field.shelter(*unit)));
        }
        context.caught = under;
        let on_foot = context.choice::<Kind>(Fact::Target) == Kind::Infantry;
        context.measure(
            Key::UnderTemplate,
            if on_foot { figures(&context.caught) } else { context.caught.len().min(1) as u32 },
        );
        if target.squad().is_none() && target.get(Key::Figures).is_none() {
            context.set(Fact::Target(Key::Figures), 1, FactSource::Measured);
        }
        context.draw(context.weapon(), area);
    }

    fn settle_barrage(&self, context: &ActionContext, roll: &Roll, after: &mut Consequences) {
        let (Some(aim), &[inches, degrees]) = (context.aim(), roll.faces().as_slice()) else { return };
        let (sin, cos) = f64::from(degrees).to_radians().sin_cos();
        let area = self.template(context.weapon(), aim.offset(f64::from(inches) * cos, f64::from(inches) * sin));
        let under = context.field.under(&area);
        after.say(format_args!("It lands {inches} in off, on {}.", counted(under.len(), "base")));
        after.templates.push(Template { label: context.weapon().to_string(), area });
        let (inside, outside): (Vec<_>, Vec<_>) = under.into_iter().partition(|it| is_garrison(context.field, *it));
        for target in bodies(inside).into_iter().chain(bodies(outside)) {
            let firer = context.order.unit.filter(|firer| *firer != target.id);
            let order = Order { aim: Some(area.at), ..Order::new(Action::Bombard, firer, Some(target.id)) };
            let name = body_name(target) + if is_garrison(context.field, target) { ", in the bunker" } else { "" };
            after.owe_for_shell(context, &name, order.with(WEAPON, context.weapon()));
        }
    }

    fn settle_hits<'a>(&self, context: &ActionContext<'a>, roll: &Roll, target: Fighter<'a>, after: &mut Consequences) {
        let hits = roll.outcome.count(HITS);
        after.say_hits(hits, &body_name(target));
        if roll.outcome.get(DESTROYED).is_some() {
            if roll.outcome.is(DESTROYED) {
                after.lose(target, "is knocked out");
                let own_squad =
                    if target.kind() == Kind::Truck { on_foot(context.field.squad(target)) } else { Vec::new() };
                own_squad
                    .into_iter()
                    .chain(context.field.passengers(target))
                    .for_each(|passenger| after.mark(passenger, Key::TransportLost, true));
            } else if hits > 0 {
                after.say("Every hit is saved.");
            }
            return;
        }
        // Casualties come from those who are exposed, nearest the firers first.
        let mut squad = body(context.field, target);
        squad.sort_by_key(|member| context.caught.iter().position(|it| it.id == member.id).unwrap_or(usize::MAX));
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
            (Action::Shoot, Some(unit), Some(target), _) => self.observe_direct(context, unit, target),
            (Action::Board, Some(unit), ..) => {
                let reach = field.rules.general.boarding_reach;
                context.joining = field.chain(vec![unit], body(field, unit), |_, _| reach).split_off(1);
            }
            (Action::Barrage, _, _, Some(aim)) => context.draw(context.weapon(), self.template(context.weapon(), aim)),
            (Action::Bombard, _, Some(target), Some(at)) => self.observe_burst(context, target, at),
            (Action::Morale, Some(unit), ..) => morale::observe(context, unit),
            _ => {}
        }
        if let (Action::Shoot | Action::Barrage, Some(unit)) = (action, context.unit) {
            context
                .require(is_armed(unit) || context.is_declared(WEAPON), "it has no weapon; give it one on its sheet");
        }
        if let (Action::Shoot | Action::Bombard, Some(target)) =
            (action, context.target.filter(|it| it.squad().is_some()))
        {
            let at_risk = if context.caught.is_empty() { body(field, target) } else { context.caught.clone() };
            context.set(Fact::Target(Key::Figures), figures(&at_risk), FactSource::Roster);
        }
        match (action, context.unit) {
            _ if context.chance_only => {}
            (Action::Move, Some(unit)) if unit.flag(Key::Retreating) => morale::observe_retreat(context, unit),
            (Action::Shoot | Action::Barrage | Action::Move | Action::Board, Some(unit)) => {
                context.breaches.extend(over_orders(field, unit, &body(field, unit)));
                let name = unit.name();
                context.breach(
                    matches!(action, Action::Shoot | Action::Barrage) && unit.flag(Key::Fired),
                    format_args!("{name} has already fired this turn"),
                );
                context.breach(unit.flag(Key::Retreating), format_args!("{name} is retreating, and must fall back"));
            }
            _ => {}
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
                let used = orders_used(field, turn.side);
                if orders.is_some_and(|[squads, tanks]| used[0] > squads || used[1] > tanks) {
                    after.say(format_args!("That is fewer than have acted: {}.", orders_in_words(used)));
                }
                after.effects.push(Effect::Turn { turn: Turn { step: TurnStep::Act, orders, ..turn } });
            }
            _ => {}
        }
        if let (Action::Shoot | Action::Barrage | Action::Move | Action::Board, Some(unit)) = (action, context.unit) {
            let falls_back = action == Action::Move && unit.flag(Key::Retreating);
            for actor in context.joining.iter().chain([&unit]).filter(|_| !falls_back) {
                after.mark(*actor, Key::Acted, true);
                if matches!(action, Action::Shoot | Action::Barrage) {
                    after.mark(*actor, Key::Fired, true);
                }
            }
        }
    }

    fn moved<'a>(&self, context: &ActionContext<'a>, unit: Fighter<'a>, _: bool, after: &mut Consequences) {
        if !unit.flag(Key::Retreating) {
            after.mark(unit, Key::Acted, true);
        } else if context.is_free_of_turn {
            after.mark(unit, Key::FellBack, true);
        }
    }

    fn suffer<'a>(&self, field: &'a IndexedContext<'a>, survivor: Fighter<'a>, lost: &Facts, after: &mut Consequences) {
        for member in on_foot(field.squad(survivor)).into_iter().filter(|_| lost.kind() == Kind::Infantry) {
            after.mark(member, Key::TestDue, true);
        }
    }

    fn parties<'a>(
        &self,
        field: &IndexedContext<'a>,
        action: Action,
        unit: Fighter<'a>,
        target: Option<Fighter<'a>>,
    ) -> Option<[Vec<Fighter<'a>>; 2]> {
        match (action, target) {
            (Action::Shoot, Some(target)) => {
                // A garrison is fired at only when none of its squad can be reached outside.
                let (firers, range) =
                    (firers(field, unit, unit.weapon()), self.fire.range.get(&unit.weapon()).copied());
                let (inside, outside): (Vec<_>, Vec<_>) =
                    body(field, target).into_iter().partition(|it| is_garrison(field, *it));
                let is_sheltered = !inside.is_empty() && field.exposed(&firers, &outside, range).is_empty();
                Some([firers, if is_sheltered { inside } else { outside }])
            }
            (Action::Board, Some(carrier)) => Some([body(field, unit), vec![carrier]]),
            (Action::Morale, _) => Some([body(field, unit), Vec::new()]),
            _ => None,
        }
    }

    fn owner_takes_losses(&self) -> bool {
        true
    }

    fn roll_of(&self, step: TurnStep) -> Option<(String, Order)> {
        (step == TurnStep::Command).then(|| ("Roll for command".into(), Order::new(Action::Command, None, None)))
    }

    fn catch_up<'a>(&self, field: &'a IndexedContext<'a>, unit: Fighter<'a>, action: Action) -> Vec<Effect> {
        // A squad falls back in whichever turn it fails.
        if unit.flag(Key::Retreating) { Vec::new() } else { field.steps_up_to(unit, action) }
    }

    fn sequence(&self) -> Sequence {
        Sequence { dice_off: |_| false, steps: &[TurnStep::Command, TurnStep::Act], simultaneous: false }
    }

    fn step_to(&self, field: &IndexedContext, next: Turn) -> Vec<Effect> {
        if next.step != TurnStep::Command {
            return Vec::new();
        }
        let mut effects = field.begin_afresh(next.side, &[Key::Acted, Key::Fired]);
        let untested = field.of_side(next.other_side()).filter(|unit| !unit.flag(Key::TestDue));
        let attacks = untested.flat_map(|unit| [Key::TankAttack, Key::Shelled].map(|key| (unit, key)));
        effects.extend(
            attacks.filter(|(unit, key)| unit.flag(*key)).map(|(unit, key)| Effect::Unmark { unit: unit.id, key }),
        );
        let retreating = field.of_side(next.side).filter(|unit| unit.flag(Key::Retreating));
        effects.extend(retreating.map(|unit| Effect::flag(unit.id, Key::TestDue, true)));
        effects
    }

    fn advise(&self, field: &IndexedContext, advice: &mut Advice) {
        let turn = field.turn();
        match turn.orders {
            _ if turn.step == TurnStep::Command => {
                advice.lead = "Roll for command.".into();
                advice.say("Two dice say how many squads and tanks may act.");
            }
            Some(orders) => {
                let (allowed, used) = (orders_in_words(orders), orders_in_words(orders_used(field, turn.side)));
                advice.say(format_args!("May move, shoot or both: {allowed}. So far: {used}."));
            }
            None if field.battle.is_due(&Order::new(Action::Command, None, None)) => {}
            None => advice.say("Every unit may move, shoot or both."),
        }
        self.advise_morale(field, advice);
    }

    fn steps_for(&self, action: Action) -> &'static [TurnStep] {
        match action {
            Action::Shoot | Action::Barrage | Action::Move | Action::Board => &[TurnStep::Act],
            Action::Command => &[TurnStep::Command],
            _ => &[],
        }
    }

    fn bands(&self, unit: Fighter) -> Vec<(&'static str, Length)> {
        self.fire
            .range
            .get(&unit.weapon())
            .filter(|_| is_armed(unit))
            .map(|range| ("range", *range))
            .into_iter()
            .collect()
    }

    fn is_for(&self, _: &IndexedContext, unit: Fighter, action: Action) -> bool {
        let may_fire = is_armed(unit) && !unit.flag(Key::Fired) && !unit.flag(Key::Retreating);
        match action {
            Action::Shoot => may_fire && DIRECT.contains(&unit.weapon()),
            Action::Barrage => may_fire && INDIRECT.contains(&unit.weapon()),
            Action::Morale => unit.flag(Key::TestDue),
            _ => true,
        }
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
