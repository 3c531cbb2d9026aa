//! Plastic Ostfront on the table: chains of command, observation, pins and barrages. A squad of the forces is a company.

use super::{MUST_RETIRE, PINNED, Values};
use crate::measure::bearing_deg;
use crate::rules::engine::*;
use crate::table::{Base, BaseSpec, Footprint, Shape};
use crate::units::TablePoint;

const STRAY: Fact = Fact::Attacker(Key::OutOfCommand);

fn is_hq(unit: Fighter) -> bool {
    unit.kind() == Kind::Hq || unit.flag(Key::Commander)
}

fn lists_an_hq<'a>(mut sheets: impl Iterator<Item = &'a Facts>) -> bool {
    sheets.any(|sheet| sheet.kind() == Kind::Hq || sheet.flag(Key::Commander))
}

fn resolve_test(unit: Fighter) -> (String, Order) {
    (format!("Resolve test: {}", unit.squad_name()), unit.order(Action::Morale))
}

fn assault(unit: Fighter, enemy: Fighter) -> (String, Order) {
    (format!("Assault: {} on {}", unit.name(), enemy.name()), unit.order_at(Action::Melee, enemy))
}

impl Values {
    /// The elements of a company that are out of command as they stand now.
    fn strays<'a>(&self, field: &IndexedField<'a>, company: &[Fighter<'a>]) -> Vec<Fighter<'a>> {
        let link = |one: Fighter, other: Fighter| {
            self.house.on_table(if is_hq(one) || is_hq(other) {
                self.house.command_hq_m
            } else {
                self.house.command_squad_m
            })
        };
        let chained = !self.readings.o9_any_neighbour_commands
            && company.first().is_some_and(|it| lists_an_hq(field.mustered(*it)));
        let has_neighbour = |unit: Fighter| {
            let near = |other: &Fighter| {
                other.id != unit.id && field.within(unit.footprint(), other.footprint(), link(unit, *other))
            };
            company.len() == 1 || company.iter().any(near)
        };
        let sure = |unit: &Fighter| is_hq(*unit) || (!chained && has_neighbour(*unit));
        let commanded = field.chain(company.iter().copied().filter(sure).collect(), company.iter().copied(), link);
        let stray = |unit: &Fighter| !unit.flag(Key::DugIn) && commanded.iter().all(|other| other.id != unit.id);
        company.iter().copied().filter(stray).collect()
    }

    fn observe_command<'a>(&self, context: &mut ActionContext<'a>, unit: Fighter<'a>) {
        let field = context.field;
        if unit.squad().is_some() {
            let stray = self.strays(field, &field.squad(unit)).iter().any(|stray| stray.id == unit.id);
            context.set(STRAY, stray, FactSource::Measured);
            let (squad, hq) = (self.house.command_squad_m, self.house.command_hq_m);
            context.house.push(format!("command reaches {squad} m between squads and {hq} m from the HQ"));
            context.house.push(format!("the ground scale, 1 cm to {} m", self.house.metres_per_cm));
        }
        match field.nearest_enemy(unit, unit.footprint()).or(context.target) {
            Some(enemy) => context.measure_range(&unit.placed.base, &enemy.placed.base),
            None => context.set(Fact::Measured(Key::Range), self.text.retire_to, FactSource::Assumed),
        }
    }

    fn observe_move<'a>(&self, context: &mut ActionContext<'a>, unit: Fighter<'a>) {
        let Some(heading) = context.route.heading_deg else { return };
        let end = context.end(unit);
        if let Some(enemy) = context.field.nearest_enemy(unit, &end) {
            context.measure_range(&Base { footprint: end, ..unit.placed.base }, &enemy.placed.base);
        }
        // A front set before the move says nothing of how it ends.
        let front = unit.placed.front_deg.filter(|_| !context.is_at_start(unit));
        context.measure(Key::Turn, front.map_or(0.0, |front| angle_between(front, heading)).round() as u32);
        context.warn(unit.flag(Key::OutOfCommand), "it is out of command, so it must rejoin its company or retire");
    }

    fn observe_barrage<'a>(&self, context: &mut ActionContext<'a>, aim: TablePoint) {
        let Some(unit) = context.unit else {
            context.refusal = Some("choose the heavy weapons that fire it".into());
            return;
        };
        let size_in = [self.text.barrage_deep_m, self.text.barrage_wide_m]
            .map(|side| self.house.on_table(side).inches().max(1e-3));
        let zone: Footprint = BaseSpec { shape: Shape::Rect, size_in }.at(aim, bearing_deg(unit.at(), aim));
        context.caught = context.field.under(&zone);
        context.caught.retain(|other| other.id != unit.id && !other.is_friend(unit));
        context.measure(Key::UnderTemplate, context.caught.len() as u32);
        context.draw("barrage", zone);
    }

    fn take_hits<'a>(&self, context: &ActionContext<'a>, target: Fighter<'a>, hits: u32, after: &mut Consequences) {
        if hits == 0 {
            return;
        }
        let (before, quality) = match context.target.is_some_and(|aimed_at| aimed_at.id == target.id) {
            true => (context.count(Fact::Target(Key::Hits)), context.choice(Fact::Target)),
            false => (target.count(Key::Hits), target.choice::<Quality>()),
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
        let (left, full) = (context.field.squad(target).split_off(1), context.field.mustered(target).count());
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

    fn settle_command(&self, context: &ActionContext, must_retire: bool, unit: Fighter, after: &mut Consequences) {
        let (name, stray) = (unit.name(), context.flag(STRAY));
        after.mark(unit, Key::OutOfCommand, stray);
        after.say(match (stray, must_retire) {
            (false, _) => format!("{name} is in command."),
            (true, false) => format!("{name} is out of command, and may stay where it is."),
            (true, true) => format!(
                "{name} is out of command, and retires until {} from the enemy.",
                context.field.show(self.text.retire_to)
            ),
        });
    }

    fn advise_command<'a>(&self, field: &IndexedField<'a>, side: usize, advice: &mut Advice) {
        let strays: Vec<_> = field.of_side(side).filter(|unit| unit.flag(Key::OutOfCommand)).collect();
        if strays.is_empty() {
            advice.say("Every element is in command, at the house distances.");
        }
        advice.list("Out of command, at the house distances", strays.iter().map(|unit| unit.name()));
        for unit in &strays {
            advice.offer(format_args!("Command check: {}", unit.name()), unit.order(Action::Command));
        }
        if !strays.is_empty() {
            advice.say("The element or its HQ closes the gap, or the company leaves it behind. Others may go with the element, not with the HQ.");
        }
        let leaderless = |company: &&[Fighter<'a>]| {
            !company.iter().any(|unit| is_hq(*unit)) && lists_an_hq(field.mustered(company[0]))
        };
        let companies = field.squads(side).filter(leaderless);
        advice.list(
            "Orders are frozen until a higher HQ sends a replacement",
            companies.map(|company| company[0].squad_name()),
        );
    }
}

impl Rules for Values {
    fn judge(&self, judge: &mut Judge) -> Judged {
        super::judge(self, judge)
    }

    fn observe(&self, context: &mut ActionContext) {
        match (context.order.action, context.unit, context.target, context.aim()) {
            (Action::Shoot, Some(unit), Some(target), _) => {
                let observed = context.settled(Action::Spot, SPOTTED);
                context.measure(Key::Observed, observed);
                context.warn(
                    target.flag(Key::UnderFire),
                    "it has been attacked this turn; all shots at one element form one attack",
                );
                context.warn(
                    unit.flag(Key::Fired) && unit.flag(Key::Moving),
                    "only an element that does nothing else shoots again",
                );
            }
            (Action::Spot, Some(unit), ..) => {
                context.warn(unit.flag(Key::OutOfCommand), "it is out of command, so it observes for nobody else");
                context.warn(unit.kind() == Kind::Scout, "what a scout sees does not extend its unit's sight");
            }
            (Action::Move, Some(unit), ..) => self.observe_move(context, unit),
            (Action::Command, Some(unit), ..) => self.observe_command(context, unit),
            (Action::Barrage, _, _, Some(aim)) => self.observe_barrage(context, aim),
            (Action::Bombard, ..) => context.measure(Key::UnderTemplate, 1),
            (Action::ReplaceHq, _, Some(target), _) if context.field.squad(target).into_iter().any(is_hq) => {
                context.refusal = Some(format!("{} still has its HQ", target.squad_name()));
            }
            _ => {}
        }
    }

    fn settle<'a>(&self, context: &ActionContext<'a>, roll: &Roll, after: &mut Consequences) {
        let (action, outcome) = (context.order.action, &roll.outcome);
        match (action, context.unit, context.target) {
            (Action::Shoot | Action::Bombard, _, Some(target)) => {
                after.say_hits(outcome.count(HITS), &target.name());
                after.mark(target, if action == Action::Shoot { Key::UnderFire } else { Key::Pinned }, true);
                self.take_hits(context, target, outcome.count(HITS), after);
            }
            (Action::Barrage, ..) => {
                let pinned = &context.caught[..context.caught.len().min(outcome.count(PINNED) as usize)];
                after.say(format_args!("The barrage pins {}.", counted(outcome.count(PINNED) as usize, "element")));
                after.templates.clone_from(&context.templates);
                for target in pinned {
                    after.mark(*target, Key::Pinned, true);
                    let mut order = Order {
                        action: Action::Bombard,
                        target: Some(target.id),
                        aim: context.aim(),
                        ..context.order.clone()
                    };
                    order.overrides.retain(|fact, _| matches!(fact, Fact::Attacker(_)));
                    after.offer(format_args!("Roll for {}", target.name()), order);
                }
            }
            (Action::Spot, _, Some(target)) => after.say_seen(target, outcome.is(SPOTTED)),
            (Action::Melee, Some(unit), Some(target)) => {
                if let Some(loser) = after.say_fight("assault", outcome, [unit, target]) {
                    self.take_hits(context, loser, 1, after);
                }
            }
            (Action::Move, Some(unit), _) if context.is_at_start(unit) => {
                after.mark(unit, Key::Order, context.choice::<Pace>(Fact::Attacker));
            }
            (Action::Command, Some(unit), _) => self.settle_command(context, outcome.is(MUST_RETIRE), unit, after),
            (Action::Morale, Some(unit), _) => {
                let holds = outcome.is(HOLDS);
                after.say(format_args!(
                    "{} {}.",
                    unit.squad_name(),
                    if holds { "fights on" } else { "halts, or leaves the battle" }
                ));
                for element in context.field.squad(unit) {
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
        if let (Action::Shoot | Action::Barrage, Some(unit)) = (action, context.unit) {
            after.mark(unit, Key::Fired, true);
        }
    }

    fn moved<'a>(&self, context: &ActionContext<'a>, unit: Fighter<'a>, after: &mut Consequences) {
        if unit.flag(Key::DugIn) {
            after.mark(unit, Key::DugIn, false);
            after.say(format_args!("{} has left its prepared position.", unit.name()));
        }
        let (end, reach) = (context.end(unit), self.house.on_table(self.text.keep_away_m));
        let near = context
            .field
            .nearest_enemy(unit, &end)
            .filter(|enemy| context.field.within(&end, enemy.footprint(), reach));
        after.follow_ups.extend(near.map(|enemy| assault(unit, enemy)));
    }

    fn sequence(&self) -> Sequence {
        Sequence {
            dice_off: |_| false,
            steps: &[TurnStep::Command, TurnStep::Move, TurnStep::Fire, TurnStep::Assault],
            simultaneous: false,
        }
    }

    fn step_to(&self, field: &IndexedField, next: Turn) -> Vec<Effect> {
        match next.step {
            TurnStep::Command => {
                let own =
                    field.unmark(next.side, &[Key::Moving, Key::Fired, Key::Shortfall, Key::Order, Key::OutOfCommand]);
                let strays = field.squads(next.side).flat_map(|company| self.strays(field, company));
                let strays = strays.map(|unit| Effect::flag(unit.id, Key::OutOfCommand, true));
                own.into_iter().chain(field.unmark(next.other_side(), &[Key::UnderFire])).chain(strays).collect()
            }
            TurnStep::Fire => field.unmark(next.side, &[Key::Pinned]),
            _ => Vec::new(),
        }
    }

    fn advise(&self, field: &IndexedField, advice: &mut Advice) {
        let Turn { side, step, .. } = field.turn();
        let marked = |key| field.of_side(side).filter(move |unit| unit.flag(key)).map(Fighter::name);
        match step {
            TurnStep::Command => self.advise_command(field, side, advice),
            TurnStep::Move => {
                advice.say(format_args!("Only an assault may end within {} m of an enemy.", self.text.keep_away_m));
                advice.list("Pinned, so not moving (a house rule)", marked(Key::Pinned));
                advice.list("Halted", marked(Key::Halted));
            }
            TurnStep::Fire => advice.say("Allot every shot before rolling. All shots at one element form one attack."),
            _ => {
                advice.say("Fight each assault. The sides then alternate (a house rule).");
                let reach = self.house.on_table(self.text.keep_away_m);
                advice.offer_all(field.engaged(side, reach).map(|(unit, enemy)| assault(unit, enemy)));
            }
        }
        let testing = (0..2).flat_map(|side| field.squads(side)).filter(|company| company[0].flag(Key::TestDue));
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

    fn bands(&self, unit: Fighter) -> Vec<(&'static str, Length)> {
        let arms = self.house.arms(unit.kind());
        let mut bands = vec![("assault", self.text.keep_away_m)];
        if matches!(unit.kind(), Kind::Infantry | Kind::HeavyWeapons | Kind::Scout) {
            bands.extend([("close range (house)", arms.close_m), ("range (house)", arms.most_m)]);
        }
        bands.into_iter().map(|(name, metres)| (name, self.house.on_table(metres))).collect()
    }

    fn fire(&self, unit: Fighter, target: Fighter) -> Order {
        let action = if matches!(unit.kind(), Kind::AssaultTroops | Kind::Hq) { Action::Melee } else { Action::Shoot };
        unit.order_at(action, target)
    }

    fn friends_block_fire(&self) -> bool {
        true
    }

    fn remarks(&self, forces: &Forces) -> Vec<String> {
        let mut remarks = Vec::new();
        for (side, company) in forces.squads() {
            let units = forces.units.iter().filter(|unit| unit.side == side && unit.squad == company);
            if !lists_an_hq(units.map(|unit| &unit.sheet)) {
                remarks.push(format!("{company} has no HQ; give one element the kind hq, or make it the commander."));
            }
        }
        for hq in forces.units.iter().filter(|unit| unit.sheet.kind() == Kind::Hq) {
            let (name, level) = (&hq.name, hq.sheet.choice::<Level>());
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
}
