//! Simples on the table: chains of kills, crews and groups, and the passing turn.

use super::{TURN_PASSES, Values, is_grenade};
use crate::rules::engine::*;
use crate::table::{Footprint, Piece, polygon};

/// A base this near a door or window touches it; scenery is outlined less exactly than bases are fitted.
const AT_OPENING_IN: f64 = 0.2;

impl Values {
    fn observe_shot<'a>(&self, context: &mut ActionContext<'a>, man: Fighter<'a>, target: Fighter<'a>) {
        let field = context.field;
        let weapon = context.weapon();
        let indoors = context.choice::<Place>(Fact::Measured) == Place::Building;
        let mut pieces = field.terrain.pieces_at(target.at());
        let room = if indoors { pieces.find(|piece| piece.kind.is_roofed()) } else { None };
        let touches = |room: &Piece| room.contains(man.at()) || room.gap_to_opening(man.footprint()) <= AT_OPENING_IN;
        let at_opening = (weapon == Weapon::Grenade || !context.chance_only) && room.is_some_and(touches);
        context.measure(Key::AtOpening, at_opening);
        if weapon == Weapon::Hmg {
            self.find_crew(context, man);
        }
        if context.chance_only {
            return;
        }
        let mut others = match room.filter(|_| is_grenade(weapon) || weapon == Weapon::Flamethrower) {
            Some(room) => {
                field.units.iter().copied().filter(|it| it.id != target.id && room.contains(it.at())).collect()
            }
            None => field.around(target, self.shoot.chain_reach),
        };
        others.retain(|other| other.id != man.id && !(self.readings.s5_enemies_only && other.is_friend(man)));
        context.measure(Key::Nearby, others.len() as u32);
        if weapon == Weapon::Hmg || is_grenade(weapon) || (weapon == Weapon::Flamethrower && indoors) {
            if room.is_none() {
                self.warn_of_near_misses(context, target);
            }
            context.caught = others;
        }
    }

    /// Figures whose gap to the target is too close to the chain's reach to call.
    fn warn_of_near_misses<'a>(&self, context: &mut ActionContext<'a>, target: Fighter<'a>) {
        let field = context.field;
        let reach = self.shoot.chain_reach;
        for other in field.around(target, reach.scaled(2, 1)) {
            let gap = field.range(&target.placed.base, &other.placed.base);
            let doubtful = (gap.inches - reach.inches()).abs() < gap.uncertainty_in
                && !context.order.overrides.contains_key(&Fact::Measured(Key::Nearby));
            let (name, limit) = (other.name(), field.show(reach));
            context.warn(doubtful, format_args!("whether {name} is within {limit} of the target is too close to call"));
        }
    }

    /// The gunner's base may hold the whole crew; if not, whoever stands beside him loads.
    fn find_crew<'a>(&self, context: &mut ActionContext<'a>, man: Fighter<'a>) {
        let (fact, on_base) = (Fact::Attacker(Key::Figures), man.count(Key::Figures));
        let mut mates = context.field.around(man, self.movement.group_link);
        mates.retain(|mate| !mate.is_enemy(man) && context.target.is_none_or(|target| target.id != mate.id));
        mates.sort_by_key(|mate| mate.weapon() != Weapon::Hmg);
        mates.truncate(self.shoot.hmg_crew.saturating_sub(on_base) as usize);
        if mates.is_empty() && man.squad().is_none() {
            let unsaid = !context.order.overrides.contains_key(&fact) && context.order.action == Action::Shoot;
            context.warn(unsaid, "nobody stands beside the gunner, so the crew is taken to share his base");
        } else {
            context.set(fact, on_base + mates.len() as u32, FactSource::Measured);
        }
        context.joining = mates;
    }

    fn settle_shot<'a>(
        &self,
        context: &ActionContext<'a>,
        roll: &Roll,
        man: Fighter<'a>,
        target: Fighter<'a>,
        after: &mut Consequences,
    ) {
        if is_grenade(context.weapon()) {
            after.mark(man, Key::Grenades, context.count(Fact::Attacker(Key::Grenades)).saturating_sub(1));
        }
        let kills = roll.outcome.count(KILLS) as usize;
        if kills == 0 {
            return after.say(format_args!("{} is unharmed.", target.name()));
        }
        after.lose(target, "is killed");
        // The dice go round the survivors in order. `None` is a figure that the players declared and nobody found.
        let others = context.count(Fact::Measured(Key::Nearby)) as usize;
        let mut standing: std::collections::VecDeque<_> =
            (0..others).map(|at| context.caught.get(at).copied()).collect();
        let dice: Vec<_> = match roll.throws.split_first() {
            Some((_, rest)) => rest.iter().map(|throw| throw.success == Some(true)).collect(),
            None => vec![true; kills - 1],
        };
        for killed in dice {
            match (standing.pop_front(), killed) {
                (Some(Some(other)), true) => after.lose(other, "is killed too"),
                (Some(None), true) => after.say("Another figure is killed: take it off by hand."),
                (survivor, _) => standing.extend(survivor),
            }
        }
    }

    fn end_action<'a>(&self, context: &ActionContext<'a>, passes: bool, man: Fighter<'a>, after: &mut Consequences) {
        let field = context.field;
        let actors: Vec<_> = context.joining.iter().chain([&man]).collect();
        actors.iter().for_each(|actor| after.mark(**actor, Key::Acted, true));
        let Some(side) = man.side() else {
            return after.summary.extend(passes.then(|| "The turn passes.".into()));
        };
        let now = match field.turn() {
            turn if turn.step == TurnStep::Deploy => Turn { side, first: side, step: TurnStep::Act, ..turn },
            turn => Turn { side, step: TurnStep::Act, ..turn },
        };
        let done = |other: Fighter| other.flag(Key::Acted) || actors.iter().any(|actor| actor.id == other.id);
        let all_done = field.forces.is_mustered() && !self.readings.s15_men_act_again && field.of_side(side).all(done);
        if passes || all_done {
            let why = if passes { "The" } else { "Every man has acted, so by a house rule the" };
            after.say(format_args!("{why} turn passes to {}.", field.side_name(now.other_side())));
            after.effects.extend(field.step_from(now));
        }
    }
}

fn close_combat(man: Fighter, enemy: Fighter) -> (String, Order) {
    let text = format!("Close combat: {} and {}", man.name(), enemy.name());
    (text, man.order_at(Action::Melee, enemy))
}

impl Rules for Values {
    fn judge(&self, judge: &mut Judge) -> Judged {
        super::judge(self, judge)
    }

    fn observe(&self, context: &mut ActionContext) {
        let Some(man) = context.unit else { return };
        match (context.order.action, context.target) {
            (Action::Shoot, Some(target)) => self.observe_shot(context, man, target),
            (Action::Move, _) if context.weapon() == Weapon::Hmg => self.find_crew(context, man),
            (Action::Move, _) => {}
            (Action::GroupMove, _) => {
                let friends = context.field.units.iter().copied().filter(|other| other.is_friend(man));
                let group = context.field.chain(vec![man], friends, |_, _| self.movement.group_link);
                let led = group.iter().any(|member| member.flag(Key::Commander));
                context.set(Fact::Attacker(Key::Group), led, FactSource::Measured);
                let slow =
                    group[1..].iter().any(|member| matches!(member.weapon(), Weapon::Hmg | Weapon::Flamethrower));
                context.warn(slow, "men with an HMG or a flamethrower take their own penalty off the group's move");
                context.joining = group[1..].into();
            }
            _ => return,
        }
        // A move that the camera saw first is being rolled for, not repeated.
        let rolling_late = !context.path.is_empty() && !context.is_at_start(man);
        if man.flag(Key::Acted) && !rolling_late && !self.readings.s15_men_act_again {
            context.warn(true, format_args!("{} has already acted this turn (a house rule)", man.name()));
        }
    }

    fn settle(&self, context: &ActionContext, roll: &Roll, after: &mut Consequences) {
        match (context.order.action, context.unit, context.target) {
            (Action::Initiative, ..) => context.field.settle_initiative(&roll.outcome, after),
            (Action::Melee, Some(man), Some(enemy)) => {
                let won = roll.outcome.get(WINNER) == Some(Winner::Attacker);
                after.lose(if won { enemy } else { man }, "is killed in close combat");
            }
            (action, Some(man), target) => {
                if let (Action::Shoot, Some(target)) = (action, target) {
                    self.settle_shot(context, roll, man, target, after);
                }
                self.end_action(context, roll.outcome.is(TURN_PASSES), man, after);
            }
            _ => {}
        }
    }

    fn moved<'a>(&self, context: &ActionContext<'a>, man: Fighter<'a>, after: &mut Consequences) {
        let field = context.field;
        after.mark(man, Key::Acted, true);
        for enemy in field.enemies(man) {
            let passing = |leg: &[_]| {
                let at = polygon::nearest_on_segment(leg[0], leg[1], enemy.at());
                let leaving = at == context.path[0];
                !leaving && field.within(&Footprint { at, ..*man.footprint() }, enemy.footprint(), self.melee.reach)
            };
            if context.path.windows(2).any(passing) {
                let reach = field.show(self.melee.reach);
                after.say(format_args!(
                    "{} comes within {reach} of {}, and must stop and fight.",
                    man.name(),
                    enemy.name()
                ));
                after.follow_ups.push(close_combat(man, enemy));
            }
        }
    }

    fn sequence(&self) -> Sequence {
        Sequence { dice_off: |turn| turn == 1, steps: &[TurnStep::Act], simultaneous: false }
    }

    fn step_to(&self, field: &IndexedField, next: Turn) -> Vec<Effect> {
        field.unmark(next.side, &[Key::Acted, Key::Moving, Key::Shortfall])
    }

    fn advise(&self, field: &IndexedField, advice: &mut Advice) {
        let (side, low) = (field.turn().side, self.shoot.turn_passes_up_to);
        advice.say(format_args!("Man by man: move, shoot or throw. A natural {low} or less passes the turn."));
        if !self.readings.s15_men_act_again {
            let waiting = field.of_side(side).filter(|man| !man.flag(Key::Acted)).count();
            advice.say(format_args!("Yet to act: {waiting}. Each man acts once a turn (a house rule)."));
        }
        advice.offer_all(field.engaged(side, self.melee.reach).map(|(man, enemy)| close_combat(man, enemy)));
    }

    fn steps_for(&self, action: Action) -> &'static [TurnStep] {
        match action {
            Action::Shoot | Action::Move | Action::GroupMove => &[TurnStep::Act],
            _ => &[],
        }
    }

    fn bands(&self, man: Fighter) -> Vec<(&'static str, Length)> {
        let Some(arm) = self.weapons.get(&man.weapon()) else { return Vec::new() };
        let modified =
            arm.kills_on.is_some() && (!is_grenade(man.weapon()) || self.readings.s6_grenades_take_modifiers);
        let half = modified.then(|| ("half range", arm.range.scaled(1, 2)));
        half.into_iter().chain([("range", arm.range)]).collect()
    }

    fn default_for(&self, fact: Fact) -> Option<Value> {
        match fact {
            Fact::Attacker(Key::Figures) => Some(self.shoot.hmg_crew.into()),
            Fact::Attacker(Key::Grenades) => Some(self.shoot.grenades.into()),
            _ => None,
        }
    }
}
