//! Simples on the table: chains of kills, crews and groups, and the passing turn.

use super::{Figures, is_grenade};
use crate::dice::{Amount, Roll};
use crate::rules::battle::{Effect, Turn, TurnStep};
use crate::rules::facts::{Fact, Key};
use crate::rules::field::{Advice, Aftermath, Draft, Play, Scene, Sequence, Unit};
use crate::rules::order::{FactSource, Order};
use crate::rules::words::{Action, Place, Weapon};
use crate::table::{Footprint, Piece, polygon};
use crate::units::Length;

/// A base this near a door or window touches it; scenery is outlined less exactly than bases are fitted.
const AT_OPENING_IN: f64 = 0.2;

impl Figures {
    fn observe_shot<'a>(&self, scene: &Scene<'a>, draft: &mut Draft<'a>, man: Unit<'a>, target: Unit<'a>) {
        let weapon = draft.weapon();
        let indoors = draft.word::<Place>(Fact::Measured(Key::Terrain)) == Place::Building;
        let mut pieces = scene.terrain.pieces_at(target.at());
        let room = if indoors { pieces.find(|piece| piece.kind.is_roofed()) } else { None };
        let touches = |room: &Piece| room.contains(man.at()) || room.gap_to_opening(man.footprint()) <= AT_OPENING_IN;
        let at_opening = (weapon == Weapon::Grenade || !draft.hurried) && room.is_some_and(touches);
        draft.measure(Key::AtOpening, at_opening);
        if weapon == Weapon::Hmg {
            self.find_crew(scene, draft, man);
        }
        if draft.hurried {
            return;
        }
        let mut others = match room.filter(|_| is_grenade(weapon) || weapon == Weapon::Flamethrower) {
            Some(room) => {
                scene.units.iter().copied().filter(|it| it.id != target.id && room.contains(it.at())).collect()
            }
            None => scene.around(target, self.shoot.chain_reach),
        };
        others.retain(|other| other.id != man.id && !(self.readings.s5_enemies_only && other.is_friend(man)));
        draft.measure(Key::Nearby, others.len() as u32);
        if weapon == Weapon::Hmg || is_grenade(weapon) || (weapon == Weapon::Flamethrower && indoors) {
            if room.is_none() {
                self.warn_of_near_misses(scene, draft, target);
            }
            draft.caught = others;
        }
    }

    /// Figures whose gap to the target is too close to the chain's reach to call.
    fn warn_of_near_misses<'a>(&self, scene: &Scene<'a>, draft: &mut Draft<'a>, target: Unit<'a>) {
        let reach = self.shoot.chain_reach;
        for other in scene.around(target, reach.scaled(2, 1)) {
            let gap = scene.range(&target.placed.base, &other.placed.base);
            let doubtful = (gap.inches - reach.inches()).abs() < gap.uncertainty_in
                && !draft.order.overrides.contains_key(&Fact::Measured(Key::Nearby));
            let (name, limit) = (other.name(), scene.show(reach));
            draft.warn(doubtful, format_args!("whether {name} is within {limit} of the target is too close to call"));
        }
    }

    /// The gunner's base may hold the whole crew; if not, whoever stands beside him loads.
    fn find_crew<'a>(&self, scene: &Scene<'a>, draft: &mut Draft<'a>, man: Unit<'a>) {
        let (fact, on_base) = (Fact::Attacker(Key::Figures), man.count(Key::Figures));
        let mut mates = scene.around(man, self.movement.group_link);
        mates.retain(|mate| !mate.is_enemy(man) && draft.target.is_none_or(|target| target.id != mate.id));
        mates.sort_by_key(|mate| mate.weapon() != Weapon::Hmg);
        mates.truncate(self.shoot.hmg_crew.saturating_sub(on_base) as usize);
        if mates.is_empty() && man.squad().is_none() {
            let unsaid = !draft.order.overrides.contains_key(&fact) && draft.order.action == Action::Shoot;
            draft.warn(unsaid, "nobody stands beside the gunner, so the crew is taken to share his base");
        } else {
            draft.set(fact, on_base + mates.len() as u32, FactSource::Measured);
        }
        draft.joining = mates;
    }

    fn settle_shot<'a>(&self, draft: &Draft<'a>, roll: &Roll, man: Unit<'a>, target: Unit<'a>, after: &mut Aftermath) {
        if is_grenade(draft.weapon()) {
            after.mark(man, Key::Grenades, draft.count(Fact::Attacker(Key::Grenades)).saturating_sub(1));
        }
        let kills = roll.outcome.count("kills") as usize;
        if kills == 0 {
            return after.say(format_args!("{} is unharmed.", target.name()));
        }
        after.lose(target, "is killed");
        // The dice go round the survivors in order. `None` is a figure that the players declared and nobody found.
        let others = draft.count(Fact::Measured(Key::Nearby)) as usize;
        let mut standing: std::collections::VecDeque<_> = (0..others).map(|at| draft.caught.get(at).copied()).collect();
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

    fn end_action<'a>(&self, scene: &Scene<'a>, draft: &Draft<'a>, passes: bool, man: Unit<'a>, after: &mut Aftermath) {
        let actors: Vec<_> = draft.joining.iter().chain([&man]).collect();
        actors.iter().for_each(|actor| after.mark(**actor, Key::Acted, true));
        let Some(side) = man.side() else {
            return after.summary.extend(passes.then(|| "The turn passes.".into()));
        };
        let now = match scene.turn() {
            turn if turn.step == TurnStep::Deploy => Turn { side, first: side, step: TurnStep::Act, ..turn },
            turn => Turn { side, step: TurnStep::Act, ..turn },
        };
        let done = |other: Unit| other.flag(Key::Acted) || actors.iter().any(|actor| actor.id == other.id);
        let all_done =
            scene.field.forces.is_mustered() && !self.readings.s15_men_act_again && scene.of_side(side).all(done);
        if passes || all_done {
            let why = if passes { "The" } else { "Every man has acted, so by a house rule the" };
            after.say(format_args!("{why} turn passes to {}.", scene.side_name(now.other_side())));
            after.effects.extend(scene.step_from(now));
        }
    }
}

fn close_combat(man: Unit, enemy: Unit) -> (String, Order) {
    let text = format!("Close combat: {} and {}", man.name(), enemy.name());
    (text, Order::new(Action::Melee, Some(man.id), Some(enemy.id)))
}

impl Play for Figures {
    fn observe<'a>(&self, scene: &Scene<'a>, draft: &mut Draft<'a>) {
        let Some(man) = draft.unit else { return };
        match (draft.order.action, draft.target) {
            (Action::Shoot, Some(target)) => self.observe_shot(scene, draft, man, target),
            (Action::Move, _) if draft.weapon() == Weapon::Hmg => self.find_crew(scene, draft, man),
            (Action::Move, _) => {}
            (Action::GroupMove, _) => {
                let friends = scene.units.iter().copied().filter(|other| other.is_friend(man));
                let group = scene.chain(vec![man], friends, |_, _| self.movement.group_link);
                let led = group.iter().any(|member| member.flag(Key::Commander));
                draft.set(Fact::Attacker(Key::Group), led, FactSource::Measured);
                let slow =
                    group[1..].iter().any(|member| matches!(member.weapon(), Weapon::Hmg | Weapon::Flamethrower));
                draft.warn(slow, "men with an HMG or a flamethrower take their own penalty off the group's move");
                draft.joining = group[1..].into();
            }
            _ => return,
        }
        // A move that the camera saw first is being rolled for, not repeated.
        let rolling_late = !draft.path.is_empty() && !draft.is_at_start(man);
        if man.flag(Key::Acted) && !rolling_late && !self.readings.s15_men_act_again {
            draft.warn(true, format_args!("{} has already acted this turn (a house rule)", man.name()));
        }
    }

    fn settle<'a>(&self, scene: &Scene<'a>, draft: &Draft<'a>, roll: &Roll, after: &mut Aftermath) {
        match (draft.order.action, draft.unit, draft.target) {
            (Action::Initiative, ..) => scene.settle_initiative(&roll.outcome, after),
            (Action::Melee, Some(man), Some(enemy)) => {
                let won = roll.outcome.get("winner") == Some(Amount::Word("attacker"));
                after.lose(if won { enemy } else { man }, "is killed in close combat");
            }
            (action, Some(man), target) => {
                if let (Action::Shoot, Some(target)) = (action, target) {
                    self.settle_shot(draft, roll, man, target, after);
                }
                self.end_action(scene, draft, roll.outcome.is("turn_passes"), man, after);
            }
            _ => {}
        }
    }

    fn moved<'a>(&self, scene: &Scene<'a>, draft: &Draft<'a>, man: Unit<'a>, after: &mut Aftermath) {
        after.mark(man, Key::Acted, true);
        for enemy in scene.enemies(man) {
            let passing = |leg: &[_]| {
                let at = polygon::nearest_on_segment(leg[0], leg[1], enemy.at());
                let leaving = at == draft.path[0];
                !leaving && scene.within(&Footprint { at, ..*man.footprint() }, enemy.footprint(), self.melee.reach)
            };
            if draft.path.windows(2).any(passing) {
                let reach = scene.show(self.melee.reach);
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

    fn step_to(&self, scene: &Scene, next: Turn) -> Vec<Effect> {
        scene.unmark(next.side, &[Key::Acted, Key::Moving, Key::Shortfall])
    }

    fn advise(&self, scene: &Scene, advice: &mut Advice) {
        let (side, low) = (scene.turn().side, self.shoot.turn_passes_up_to);
        advice.say(format_args!("Man by man: move, shoot or throw. A natural {low} or less passes the turn."));
        if !self.readings.s15_men_act_again {
            let waiting = scene.of_side(side).filter(|man| !man.flag(Key::Acted)).count();
            advice.say(format_args!("Yet to act: {waiting}. Each man acts once a turn (a house rule)."));
        }
        advice.offer_all(scene.engaged(side, self.melee.reach).map(|(man, enemy)| close_combat(man, enemy)));
    }

    fn steps_for(&self, action: Action) -> &'static [TurnStep] {
        match action {
            Action::Shoot | Action::Move | Action::GroupMove => &[TurnStep::Act],
            _ => &[],
        }
    }

    fn bands(&self, man: Unit) -> Vec<(&'static str, Length)> {
        let Some(arm) = self.weapons.get(&man.weapon()) else { return Vec::new() };
        let modified =
            arm.kills_on.is_some() && (!is_grenade(man.weapon()) || self.readings.s6_grenades_take_modifiers);
        let half = modified.then(|| ("half range", arm.range.scaled(1, 2)));
        half.into_iter().chain([("range", arm.range)]).collect()
    }
}
