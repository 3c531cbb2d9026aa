//! Plastic Ostfront on the table: chains of command, observation, pins and barrages. A squad of the forces is a company.

use super::Figures;
use crate::dice::{Amount, Roll};
use crate::measure::bearing_deg;
use crate::rules::battle::{Effect, Turn, TurnStep};
use crate::rules::facts::{Fact, Facts, Key};
use crate::rules::field::{Advice, Aftermath, Draft, Play, Scene, Sequence, Unit, angle_between};
use crate::rules::forces::Forces;
use crate::rules::order::{FactSource, Order};
use crate::rules::words::{Action, Kind, Level, Pace, Quality};
use crate::table::{Base, BaseSpec, Footprint, Shape};
use crate::units::{Length, TablePoint, counted};

const STRAY: Fact = Fact::Attacker(Key::OutOfCommand);

fn is_hq(unit: Unit) -> bool {
    unit.kind() == Kind::Hq || unit.flag(Key::Commander)
}

fn lists_an_hq<'a>(mut sheets: impl Iterator<Item = &'a Facts>) -> bool {
    sheets.any(|sheet| sheet.kind() == Kind::Hq || sheet.flag(Key::Commander))
}

fn resolve_test(unit: Unit) -> (String, Order) {
    (format!("Resolve test: {}", unit.squad_name()), Order::new(Action::Morale, Some(unit.id), None))
}

fn assault(unit: Unit, enemy: Unit) -> (String, Order) {
    (format!("Assault: {} on {}", unit.name(), enemy.name()), Order::new(Action::Melee, Some(unit.id), Some(enemy.id)))
}

impl Figures {
    pub fn remarks(&self, forces: &Forces) -> Vec<String> {
        let mut remarks = Vec::new();
        for (side, company) in forces.squads() {
            let units = forces.units.iter().filter(|unit| unit.side == side && unit.squad == company);
            if !lists_an_hq(units.map(|unit| &unit.sheet)) {
                remarks.push(format!("{company} has no HQ; give one element the kind hq, or make it the commander."));
            }
        }
        for hq in forces.units.iter().filter(|unit| unit.sheet.kind() == Kind::Hq) {
            let (name, level) = (&hq.name, hq.sheet.word::<Level>(Key::Level));
            let proper = 2 + level as u32;
            if hq.sheet.get(Key::Figures).is_some() && hq.sheet.count(Key::Figures) != proper {
                remarks.push(format!("{name} is a {level} HQ, which has {proper} figures."));
            }
            if level >= Level::Regiment && !hq.sheet.flag(Key::Radio) {
                remarks.push(format!("{name} is a {level} HQ, and needs a radio vehicle, tent or bunker."));
            }
        }
        remarks
    }

    /// The elements of a company that are out of command as they stand now.
    fn strays<'a>(&self, scene: &Scene<'a>, company: &[Unit<'a>]) -> Vec<Unit<'a>> {
        let link = |one: Unit, other: Unit| {
            self.house.on_table(if is_hq(one) || is_hq(other) {
                self.house.command_hq_m
            } else {
                self.house.command_squad_m
            })
        };
        let chained = !self.readings.o9_any_neighbour_commands
            && company.first().is_some_and(|it| lists_an_hq(scene.mustered(*it)));
        let has_neighbour = |unit: Unit| {
            let near = |other: &Unit| {
                other.id != unit.id && scene.within(unit.footprint(), other.footprint(), link(unit, *other))
            };
            company.len() == 1 || company.iter().any(near)
        };
        let sure = |unit: &Unit| is_hq(*unit) || (!chained && has_neighbour(*unit));
        let commanded = scene.chain(company.iter().copied().filter(sure).collect(), company.iter().copied(), link);
        let stray = |unit: &Unit| !unit.flag(Key::DugIn) && commanded.iter().all(|other| other.id != unit.id);
        company.iter().copied().filter(stray).collect()
    }

    fn observe_command<'a>(&self, scene: &Scene<'a>, draft: &mut Draft<'a>, unit: Unit<'a>) {
        if unit.squad().is_some() {
            let stray = self.strays(scene, &scene.squad(unit)).iter().any(|stray| stray.id == unit.id);
            draft.set(STRAY, stray, FactSource::Measured);
            let (squad, hq) = (self.house.command_squad_m, self.house.command_hq_m);
            draft.house.push(format!("command reaches {squad} m between squads and {hq} m from the HQ"));
            draft.house.push(format!("the ground scale, 1 cm to {} m", self.house.metres_per_cm));
        }
        match scene.nearest_enemy(unit, unit.footprint()).or(draft.target) {
            Some(enemy) => draft.measure_range(scene, &unit.placed.base, &enemy.placed.base),
            None => draft.set(Fact::Measured(Key::Range), self.text.retire_to, FactSource::Assumed),
        }
    }

    fn observe_move<'a>(&self, scene: &Scene<'a>, draft: &mut Draft<'a>, unit: Unit<'a>) {
        let Some(heading) = draft.route.heading_deg else { return };
        let end = draft.end(unit);
        if let Some(enemy) = scene.nearest_enemy(unit, &end) {
            draft.measure_range(scene, &Base { footprint: end, ..unit.placed.base }, &enemy.placed.base);
        }
        // A front set before the move says nothing of how it ends.
        let front = unit.placed.front_deg.filter(|_| !draft.is_at_start(unit));
        draft.measure(Key::Turn, front.map_or(0.0, |front| angle_between(front, heading)).round() as u32);
        draft.warn(unit.flag(Key::OutOfCommand), "it is out of command, so it must rejoin its company or retire");
    }

    fn observe_barrage<'a>(&self, scene: &Scene<'a>, draft: &mut Draft<'a>, aim: TablePoint) {
        let Some(unit) = draft.unit else {
            draft.refusal = Some("choose the heavy weapons that fire it".into());
            return;
        };
        let size_in = [self.text.barrage_deep_m, self.text.barrage_wide_m]
            .map(|side| self.house.on_table(side).inches().max(1e-3));
        let zone: Footprint = BaseSpec { shape: Shape::Rect, size_in }.at(aim, bearing_deg(unit.at(), aim));
        draft.caught = scene.under(&zone);
        draft.caught.retain(|other| other.id != unit.id && !other.is_friend(unit));
        draft.measure(Key::UnderTemplate, draft.caught.len() as u32);
        draft.draw("barrage", zone);
    }

    fn take_hits<'a>(&self, scene: &Scene<'a>, draft: &Draft<'a>, target: Unit<'a>, hits: u32, after: &mut Aftermath) {
        if hits == 0 {
            return;
        }
        let (before, quality) = match draft.target.is_some_and(|aimed_at| aimed_at.id == target.id) {
            true => (draft.count(Fact::Target(Key::Hits)), draft.word(Fact::Target(Key::Quality))),
            false => (target.count(Key::Hits), target.word::<Quality>(Key::Quality)),
        };
        let (taken, to_remove) = (before + hits, self.house.hits_to_remove[&quality]);
        after.mark(target, Key::Hits, taken);
        if taken < to_remove {
            after.mark(target, Key::Pinned, true);
            return after.say(format_args!(
                "{} is pinned, with {taken} of the {to_remove} hits that remove it (a house value).",
                target.name()
            ));
        }
        after.lose(target, &format!("is removed, at {to_remove} hits (a house value)"));
        let (left, full) = (scene.squad(target).split_off(1), scene.mustered(target).count());
        let Some(&survivor) = left.first() else { return };
        if is_hq(target) {
            after.say("Its company's orders are frozen, and only observers may call artillery or air support.");
        }
        if 100 * full.saturating_sub(left.len()) >= full * self.house.resolve_after_percent as usize {
            let share = self.house.resolve_after_percent;
            after.say(format_args!("Its company must test its resolve, having lost {share}% (a house value) or more."));
            left.iter().for_each(|element| after.mark(*element, Key::TestDue, true));
            after.follow_ups.push(resolve_test(survivor));
        }
    }

    fn settle_command(&self, scene: &Scene, draft: &Draft, must_retire: bool, unit: Unit, after: &mut Aftermath) {
        let (name, stray) = (unit.name(), draft.flag(STRAY));
        after.mark(unit, Key::OutOfCommand, stray);
        after.say(match (stray, must_retire) {
            (false, _) => format!("{name} is in command."),
            (true, false) => format!("{name} is out of command, and may stay where it is."),
            (true, true) => format!(
                "{name} is out of command, and retires until {} from the enemy.",
                scene.show(self.text.retire_to)
            ),
        });
    }

    fn advise_command<'a>(&self, scene: &Scene<'a>, side: usize, advice: &mut Advice) {
        let strays: Vec<_> = scene.of_side(side).filter(|unit| unit.flag(Key::OutOfCommand)).collect();
        if strays.is_empty() {
            advice.say("Every element is in command, at the house distances.");
        }
        advice.list("Out of command, at the house distances", strays.iter().map(|unit| unit.name()));
        for unit in &strays {
            advice.offer(
                format_args!("Command check: {}", unit.name()),
                Order::new(Action::Command, Some(unit.id), None),
            );
        }
        if !strays.is_empty() {
            advice.say("The element or its HQ closes the gap, or the company leaves it behind. Others may go with the element, not with the HQ.");
        }
        let leaderless =
            |company: &&[Unit<'a>]| !company.iter().any(|unit| is_hq(*unit)) && lists_an_hq(scene.mustered(company[0]));
        let companies = scene.squads(side).filter(leaderless);
        advice.list(
            "Orders are frozen until a higher HQ sends a replacement",
            companies.map(|company| company[0].squad_name()),
        );
    }
}

impl Play for Figures {
    fn observe<'a>(&self, scene: &Scene<'a>, draft: &mut Draft<'a>) {
        match (draft.order.action, draft.unit, draft.target, draft.aim()) {
            (Action::Shoot, Some(unit), Some(target), _) => {
                let observed = draft.settled(Action::Spot, "spotted");
                draft.measure(Key::Observed, observed);
                draft.warn(
                    target.flag(Key::UnderFire),
                    "it has been attacked this turn; all shots at one element form one attack",
                );
                draft.warn(
                    unit.flag(Key::Fired) && unit.flag(Key::Moving),
                    "only an element that does nothing else shoots again",
                );
            }
            (Action::Spot, Some(unit), ..) => {
                draft.warn(unit.flag(Key::OutOfCommand), "it is out of command, so it observes for nobody else");
                draft.warn(unit.kind() == Kind::Scout, "what a scout sees does not extend its unit's sight");
            }
            (Action::Move, Some(unit), ..) => self.observe_move(scene, draft, unit),
            (Action::Command, Some(unit), ..) => self.observe_command(scene, draft, unit),
            (Action::Barrage, _, _, Some(aim)) => self.observe_barrage(scene, draft, aim),
            (Action::Bombard, ..) => draft.measure(Key::UnderTemplate, 1),
            (Action::ReplaceHq, _, Some(target), _) if scene.squad(target).into_iter().any(is_hq) => {
                draft.refusal = Some(format!("{} still has its HQ", target.squad_name()));
            }
            _ => {}
        }
    }

    fn settle<'a>(&self, scene: &Scene<'a>, draft: &Draft<'a>, roll: &Roll, after: &mut Aftermath) {
        let (action, outcome) = (draft.order.action, &roll.outcome);
        match (action, draft.unit, draft.target) {
            (Action::Shoot | Action::Bombard, _, Some(target)) => {
                after.say_hits(outcome.count("hits"), &target.name());
                after.mark(target, if action == Action::Shoot { Key::UnderFire } else { Key::Pinned }, true);
                self.take_hits(scene, draft, target, outcome.count("hits"), after);
            }
            (Action::Barrage, ..) => {
                let pinned = &draft.caught[..draft.caught.len().min(outcome.count("pinned") as usize)];
                after.say(format_args!("The barrage pins {}.", counted(outcome.count("pinned") as usize, "element")));
                after.templates.clone_from(&draft.templates);
                for target in pinned {
                    after.mark(*target, Key::Pinned, true);
                    let mut order = Order {
                        action: Action::Bombard,
                        target: Some(target.id),
                        aim: draft.aim(),
                        ..draft.order.clone()
                    };
                    order.overrides.retain(|fact, _| matches!(fact, Fact::Attacker(_)));
                    after.offer(format_args!("Roll for {}", target.name()), order);
                }
            }
            (Action::Spot, _, Some(target)) => {
                after.say(format_args!(
                    "{} is {}seen.",
                    target.name(),
                    if outcome.is("spotted") { "" } else { "not " }
                ));
            }
            (Action::Melee, Some(unit), Some(target)) => match outcome.get("winner") {
                Some(Amount::Word("draw")) => after.say("The assault is a draw."),
                winner => {
                    let loser = if winner == Some(Amount::Word("attacker")) { target } else { unit };
                    after.say(format_args!("{} loses the assault.", loser.name()));
                    self.take_hits(scene, draft, loser, 1, after);
                }
            },
            (Action::Move, Some(unit), _) if draft.is_at_start(unit) => {
                after.mark(unit, Key::Order, draft.word::<Pace>(Fact::Attacker(Key::Order)));
            }
            (Action::Command, Some(unit), _) => {
                self.settle_command(scene, draft, outcome.is("must_retire"), unit, after)
            }
            (Action::Morale, Some(unit), _) => {
                let holds = outcome.is("holds");
                after.say(format_args!(
                    "{} {}.",
                    unit.squad_name(),
                    if holds { "fights on" } else { "halts, or leaves the battle" }
                ));
                for element in scene.squad(unit) {
                    after.unmark(element, &[Key::TestDue]);
                    after.mark(element, Key::Halted, !holds);
                }
            }
            (Action::ReplaceHq, _, Some(target)) => {
                after.mark(target, Key::Commander, true);
                after.say(format_args!(
                    "The replacement joins {}, which now commands {}.",
                    target.name(),
                    target.squad_name()
                ));
            }
            _ => {}
        }
        if let (Action::Shoot | Action::Barrage, Some(unit)) = (action, draft.unit) {
            after.mark(unit, Key::Fired, true);
        }
    }

    fn moved<'a>(&self, scene: &Scene<'a>, draft: &Draft<'a>, unit: Unit<'a>, after: &mut Aftermath) {
        if unit.flag(Key::DugIn) {
            after.mark(unit, Key::DugIn, false);
            after.say(format_args!("{} has left its prepared position.", unit.name()));
        }
        let (end, reach) = (draft.end(unit), self.house.on_table(self.text.keep_away_m));
        let near = scene.nearest_enemy(unit, &end).filter(|enemy| scene.within(&end, enemy.footprint(), reach));
        after.follow_ups.extend(near.map(|enemy| assault(unit, enemy)));
    }

    fn sequence(&self) -> Sequence {
        Sequence {
            dice_off: |_| false,
            steps: &[TurnStep::Command, TurnStep::Move, TurnStep::Fire, TurnStep::Assault],
            simultaneous: false,
        }
    }

    fn step_to(&self, scene: &Scene, next: Turn) -> Vec<Effect> {
        match next.step {
            TurnStep::Command => {
                let own =
                    scene.unmark(next.side, &[Key::Moving, Key::Fired, Key::Shortfall, Key::Order, Key::OutOfCommand]);
                let strays = scene.squads(next.side).flat_map(|company| self.strays(scene, company));
                let strays = strays.map(|unit| Effect::flag(unit.id, Key::OutOfCommand, true));
                own.into_iter().chain(scene.unmark(next.other_side(), &[Key::UnderFire])).chain(strays).collect()
            }
            TurnStep::Fire => scene.unmark(next.side, &[Key::Pinned]),
            _ => Vec::new(),
        }
    }

    fn advise(&self, scene: &Scene, advice: &mut Advice) {
        let Turn { side, step, .. } = scene.turn();
        let marked = |key| scene.of_side(side).filter(move |unit| unit.flag(key)).map(Unit::name);
        match step {
            TurnStep::Command => self.advise_command(scene, side, advice),
            TurnStep::Move => {
                advice.say(format_args!("Only an assault may end within {} m of an enemy.", self.text.keep_away_m));
                advice.list("Pinned, so not moving (a house rule)", marked(Key::Pinned));
                advice.list("Halted", marked(Key::Halted));
            }
            TurnStep::Fire => advice.say("Allot every shot before rolling. All shots at one element form one attack."),
            _ => {
                advice.say("Fight each assault. The sides then alternate (a house rule).");
                let reach = self.house.on_table(self.text.keep_away_m);
                advice.offer_all(scene.engaged(side, reach).map(|(unit, enemy)| assault(unit, enemy)));
            }
        }
        let testing = (0..2).flat_map(|side| scene.squads(side)).filter(|company| company[0].flag(Key::TestDue));
        advice.offer_all(testing.map(|company| resolve_test(company[0])));
    }

    fn steps_for(&self, action: Action) -> &'static [TurnStep] {
        match action {
            Action::Move => &[TurnStep::Move],
            Action::Shoot | Action::Barrage => &[TurnStep::Fire],
            Action::Melee => &[TurnStep::Assault],
            _ => &[],
        }
    }

    fn bands(&self, unit: Unit) -> Vec<(&'static str, Length)> {
        let arms = self.house.arms(unit.kind());
        let mut bands = vec![("assault", self.text.keep_away_m)];
        if matches!(unit.kind(), Kind::Infantry | Kind::HeavyWeapons | Kind::Scout) {
            bands.extend([("close range (house)", arms.close_m), ("range (house)", arms.most_m)]);
        }
        bands.into_iter().map(|(name, metres)| (name, self.house.on_table(metres))).collect()
    }

    fn fire(&self, unit: Unit, target: Unit) -> Order {
        let action = if matches!(unit.kind(), Kind::AssaultTroops | Kind::Hq) { Action::Melee } else { Action::Shoot };
        Order::new(action, Some(unit.id), Some(target.id))
    }
}
