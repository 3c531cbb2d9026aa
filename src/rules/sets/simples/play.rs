//! Simples on the table: chains of kills, rooms, groups, close combat and the passing turn.

use super::{TURN_PASSES, Values, is_grenade};
use crate::rules::engine::*;
use crate::table::{Footprint, Piece};
use crate::units::TablePoint;

/// A base this near a door or window touches it; scenery is outlined less exactly than bases are fitted.
const AT_OPENING_IN: f64 = 0.2;

/// Rooms are outlined as buildings, side by side or inside a larger one.
fn room_at<'a>(field: &IndexedContext<'a>, at: TablePoint) -> Option<&'a Piece> {
    field.terrain.pieces_at(at).filter(|piece| piece.kind.is_roofed()).min_by(|a, b| a.area().total_cmp(&b.area()))
}

impl Values {
    fn observe_shot<'a>(&self, context: &mut ActionContext<'a>, man: Fighter<'a>, target: Fighter<'a>) {
        let field = context.field;
        let weapon = context.weapon();
        let indoors = context.choice::<Place>(Fact::Measured) == Place::Building;
        let room = room_at(field, target.at()).filter(|_| indoors);
        let touches = |room: &Piece| room.contains(man.at()) || room.gap_to_opening(man.footprint()) <= AT_OPENING_IN;
        let at_opening = (matches!(weapon, Weapon::Grenade | Weapon::Flamethrower) || !context.chance_only)
            && room.is_some_and(touches);
        context.measure(Key::AtOpening, at_opening);
        if weapon == Weapon::Hmg {
            self.observe_crew(context, man);
        }
        if context.chance_only {
            return;
        }
        if weapon == Weapon::Grenade {
            context.label = "Grenade";
        }
        if is_grenade(weapon) && room.is_none() {
            let size_in = target.footprint().size_in.map(|side| side + 2.0 * self.shoot.chain_reach.inches());
            context.draw("blast", Footprint { size_in, ..*target.footprint() });
        }
        let mut others = match room.filter(|_| is_grenade(weapon) || weapon == Weapon::Flamethrower) {
            Some(room) => {
                let shares_it = |other: &Fighter| room_at(field, other.at()).is_some_and(|own| own.id == room.id);
                field.units.iter().copied().filter(|other| other.id != target.id && shares_it(other)).collect()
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

    /// He may shoot at the man that he is engaged with, as reading S14 has it.
    fn check_engaged<'a>(&self, context: &mut ActionContext<'a>, man: Fighter<'a>) {
        let field = context.field;
        let start = man.footprint_at(context.leg.first().copied().unwrap_or(man.at()));
        let is_aimed_at = |foe: &Fighter| context.order.action == Action::Shoot && context.order.target == Some(foe.id);
        let foe =
            field.nearest_enemy(man, &start).filter(|foe| field.within(&start, foe.footprint(), self.melee.reach));
        let is_rolling_late = context.has_moved && context.leg.is_empty();
        if let Some(foe) = foe.filter(|foe| !is_aimed_at(foe) && !is_rolling_late) {
            context.breach(true, format_args!("he is in close combat, and must fight {} first", foe.name()));
        }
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
        after.templates.clone_from(&context.templates);
        after.rolled_at.extend((roll.throws.len() > 1).then(|| target.name()));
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
            after.rolled_at.push(standing.front().copied().flatten().map_or("another figure".into(), Fighter::name));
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
        let now = field.turn();
        let is_actor = |other: Fighter| actors.iter().any(|actor| actor.id == other.id);
        let done = |other: Fighter| (other.flag(Key::Acted) && !owes_die(other)) || is_actor(other);
        let all_done = field.forces.is_mustered() && !self.readings.s15_men_act_again && field.of_side(side).all(done);
        if now.side == side && (passes || all_done) {
            let why = if passes { "The" } else { "Every man has acted, so by a house rule the" };
            after.say(format_args!("{why} turn passes to {}.", field.side_name(now.other_side())));
            after.effects.extend(field.step_from(now));
        }
    }
}

fn has_only_moved(man: Fighter) -> bool {
    man.flag(Key::Moving) || man.get(Key::Shortfall).is_some()
}

/// He has moved, and his die has yet to be rolled.
fn owes_die(man: Fighter) -> bool {
    man.flag(Key::Moving) && man.get(Key::Shortfall).is_none()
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
            (Action::Move, _) => self.observe_crew_move(context, man),
            (Action::GroupMove, _) => {
                let friends = context.field.units.iter().copied().filter(|other| other.is_friend(man));
                let group = context.field.chain(vec![man], friends, |_, _| self.movement.group_link);
                let led = group.iter().any(|member| member.flag(Key::Commander));
                context.set(Fact::Attacker(Key::Group), led, FactSource::Measured);
                let slow =
                    group[1..].iter().any(|member| matches!(member.weapon(), Weapon::Hmg | Weapon::Flamethrower));
                context.warn(slow, "men with an HMG or a flamethrower take their own penalty off the group's move");
                context.joining = group[1..].into();
                context
                    .joining
                    .retain(|mate| !mate.flag(Key::Acted) || owes_die(*mate) || self.readings.s15_men_act_again);
            }
            _ => return,
        }
        if context.chance_only {
            return;
        }
        self.check_engaged(context, man);
        // A move is one action, whether its die is rolled before, between or after its legs.
        let has_rolled = man.get(Key::Shortfall).is_some();
        let is_same_move = context.spec.needs == Needs::Path
            && if context.has_moved && !context.leg.is_empty() {
                man.flag(Key::Moving) || has_rolled
            } else {
                man.flag(Key::Moving) && !has_rolled
            };
        let acts_again = man.flag(Key::Acted) && !is_same_move && !self.readings.s15_men_act_again;
        context.breach(acts_again, "he has already acted this turn (a house rule)");
        let is_spent =
            |mate: &Fighter| mate.flag(Key::Acted) && !(context.spec.needs == Needs::Path && has_only_moved(*mate));
        if let Some(mate) = context.joining.iter().copied().find(is_spent).filter(|_| !self.readings.s15_men_act_again)
        {
            context.breach(!acts_again, format_args!("{} has already acted this turn (a house rule)", mate.name()));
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

    fn moved<'a>(&self, context: &ActionContext<'a>, man: Fighter<'a>, _: bool, after: &mut Consequences) {
        let (field, reach) = (context.field, self.melee.reach);
        after.mark(man, Key::Acted, true);
        let is_passed = |enemy: &Fighter| {
            context.nearest_pass(man, *enemy).is_some_and(|at| field.within(&at, enemy.footprint(), reach))
        };
        for enemy in field.enemies(man).filter(is_passed) {
            let (names, shown) = ([man, enemy].map(Fighter::name), field.show(reach));
            after.say(format_args!("{} comes within {shown} of {}, and must stop and fight.", names[0], names[1]));
            // While they stand together the advice offers the fight.
            let (text, fight) = close_combat(man, enemy);
            if !field.within(man.footprint(), enemy.footprint(), reach) && !field.battle.is_due(&fight) {
                after.owe((text, fight.with(Fact::Measured(Key::Range), Length::ZERO)));
                after.note_doings(man, |doings| doings.stop = context.nearest_pass(man, enemy).map(|it| it.at));
            }
        }
    }

    fn legs_add_up(&self) -> bool {
        !self.readings.s15_men_act_again
    }

    fn sequence(&self) -> Sequence {
        Sequence { dice_off: |turn| turn == 1, steps: &[TurnStep::Act], simultaneous: false }
    }

    fn step_to(&self, field: &IndexedContext, next: Turn) -> Vec<Effect> {
        field.begin_afresh(next.side, &[Key::Acted])
    }

    fn advise(&self, field: &IndexedContext, advice: &mut Advice) {
        let (side, low) = (field.turn().side, self.shoot.turn_passes_up_to);
        advice.lead = "Move a man, or choose one and then his target.".into();
        advice.say(format_args!("A natural {low} or less passes the turn."));
        if !self.readings.s15_men_act_again {
            let waiting = field.of_side(side).filter(|man| !man.flag(Key::Acted)).count();
            advice.say(format_args!("Yet to act: {waiting}. Each man acts once a turn (a house rule)."));
        }
        self.advise_crews(field, side, advice);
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

    fn is_for(&self, _: &IndexedContext, man: Fighter, action: Action) -> bool {
        let is_late = matches!(action, Action::Move | Action::GroupMove) && owes_die(man);
        action == Action::Melee || !man.flag(Key::Acted) || self.readings.s15_men_act_again || is_late
    }

    fn also_offers(&self, man: Fighter) -> Vec<(String, Order)> {
        let left = Key::Grenades.count(man.get(Key::Grenades).or(Some(self.shoot.grenades.into())));
        let may_throw =
            left > 0 && !is_grenade(man.weapon()) && (!man.flag(Key::Acted) || self.readings.s15_men_act_again);
        let order = man.order(Action::Shoot).with(Fact::Attacker(Key::Weapon), Weapon::Grenade);
        may_throw.then(|| (format!("Throw a grenade ({left} left)"), order)).into_iter().collect()
    }

    fn default_for(&self, fact: Fact) -> Option<Value> {
        match fact {
            Fact::Attacker(Key::Figures) => Some(self.shoot.hmg_crew.into()),
            Fact::Attacker(Key::Grenades) => Some(self.shoot.grenades.into()),
            _ => None,
        }
    }
}
