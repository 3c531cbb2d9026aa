//! Artillery, aircraft and smoke, from the table or off it.

use super::{SUPPORT, Values};
use crate::rules::engine::*;
use crate::table::Footprint;
use crate::units::TablePoint;

fn smoke_at(field: &IndexedContext, aim: TablePoint) -> Option<Smoke> {
    let over = field.battle.smoke().iter().filter(|smoke| smoke.at.distance_to(aim) <= smoke.diameter_in / 2.0);
    over.min_by(|a, b| a.at.distance_to(aim).total_cmp(&b.at.distance_to(aim))).copied()
}

/// Takes one from a count that the roster keeps.
fn spend(context: &ActionContext, key: Key, what: &str, after: &mut Consequences) {
    let Some(unit) = context.unit else { return };
    let left = context.count(Fact::Attacker(key)).saturating_sub(1);
    after.mark(unit, key, left);
    after.say(format_args!("{} has {} left.", unit.name(), counted(left as usize, what)));
}

pub fn advise(field: &IndexedContext, side: usize, advice: &mut Advice) {
    let batteries = || field.aside.iter().copied().filter(move |unit| unit.is_off_table() && unit.side() == Some(side));
    let guns = field.of_side(side).chain(batteries()).filter(|unit| SUPPORT.contains(&unit.weapon()));
    advice.list("Shots left", guns.map(|unit| format!("{} for {}", unit.count(Key::Shots), unit.name())));
    for battery in batteries() {
        for (key, action, verb) in
            [(Key::Shots, Action::Barrage, "Call"), (Key::SmokeRounds, Action::Smoke, "Smoke from")]
        {
            if battery.count(key) > 0 {
                advice.offer(format_args!("{verb} {}", battery.name()), battery.order(action));
            }
        }
    }
}

impl Values {
    pub(super) fn observe_support(&self, context: &mut ActionContext, aim: TablePoint) {
        let (field, action) = (context.field, context.order.action);
        let is_untallied = context.unit.is_none() && action != Action::LiftSmoke && field.forces.is_mustered();
        context
            .warn(is_untallied, "no battery is named, so nothing is tallied; list one with `off_table` in the forces");
        match action {
            Action::Barrage => self.observe_barrage(context, aim),
            Action::Smoke => {
                if context.unit.is_none_or(|unit| unit.squad().is_none()) {
                    context.set(Fact::Attacker(Key::SmokeRounds), 1, FactSource::Assumed);
                }
                context.draw("smoke", Footprint::round(aim, self.works.smoke_circle.inches()));
            }
            _ => context.require(smoke_at(field, aim).is_some(), "no smoke has been laid there"),
        }
    }

    fn observe_barrage(&self, context: &mut ActionContext, aim: TablePoint) {
        let (field, weapon) = (context.field, context.weapon());
        let across = self.support.get(&weapon).map_or(0.0, |support| support.circle.inches());
        let area = Footprint::round(aim, across.max(0.25));
        context.caught = field.under(&area);
        context.caught.retain(|unit| unit.kind() != Kind::Aircraft);
        context.caught.truncate(if across > 0.0 { usize::MAX } else { 1 });
        context.draw(weapon, area);
        match context.unit.filter(|unit| unit.squad().is_some()) {
            Some(plane) if plane.kind() == Kind::Aircraft && !plane.is_off_table() => {
                let reach = self.house.aircraft_strike_reach;
                let is_far = plane.footprint().signed_distance(aim) > reach.inches();
                context.breach(
                    is_far,
                    format_args!("an aircraft strikes within {} of its model (a house value)", field.show(reach)),
                );
            }
            Some(gun) if gun.kind() != Kind::Aircraft => {
                let observes =
                    |friend: &Fighter| friend.id == gun.id || (friend.is_friend(gun) && friend.flag(Key::Observer));
                let is_seen = field.units.iter().copied().filter(observes).any(|friend| field.sees_place(friend, aim));
                context.breach(!is_seen, "neither it nor any forward observer sees the place aimed at");
            }
            _ => {}
        }
    }

    pub(super) fn settle_support(&self, context: &ActionContext, aim: TablePoint, after: &mut Consequences) {
        after.templates.clone_from(&context.templates);
        match context.order.action {
            Action::Barrage => {
                after.say(format_args!("It falls on {}.", counted(context.caught.len(), "stand")));
                spend(context, Key::Shots, "shot", after);
                for target in context.caught.iter().filter(|target| target.kind() != Kind::Bunker) {
                    let firer = context.order.unit.filter(|firer| *firer != target.id);
                    let order = Order { aim: Some(aim), ..Order::new(Action::Bombard, firer, Some(target.id)) };
                    after.owe_for_shell(
                        context,
                        &target.name(),
                        order.with(Fact::Attacker(Key::Weapon), context.weapon()),
                    );
                }
            }
            Action::Smoke => {
                after.say("The smoke is laid.");
                spend(context, Key::SmokeRounds, "smoke circle", after);
                let smoke = Smoke { at: aim, diameter_in: self.works.smoke_circle.inches() };
                after.effects.push(Effect::Smoke { smoke });
            }
            _ => {
                after.say("The smoke lifts.");
                after.effects.extend(smoke_at(context.field, aim).map(|smoke| Effect::LiftSmoke { at: smoke.at }));
            }
        }
    }
}
