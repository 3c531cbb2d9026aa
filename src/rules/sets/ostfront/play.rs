//! Plastic Ostfront on the table: moves, assaults and the turn.

use super::command::{self, is_frozen, lists_an_hq};
use super::{MUST_RETIRE, Values, fire};
use crate::rules::engine::*;
use crate::table::{Base, Rim};

fn assault(unit: Fighter, enemy: Fighter) -> (String, Order) {
    (format!("Assault: {} on {}", unit.name(), enemy.name()), unit.order_at(Action::Melee, enemy))
}

fn shoots(unit: Fighter) -> bool {
    matches!(unit.kind(), Kind::Infantry | Kind::HeavyWeapons | Kind::Scout)
}

/// How far from its line of travel it ends facing. A stand faces one of its long sides, and is taken to face the nearer.
fn degrees_turned(unit: Fighter, heading_deg: f64) -> f64 {
    let base = &unit.placed.base;
    let axis = long_axis_deg(&base.footprint).filter(|_| base.rim == Rim::Fitted);
    let by_base = axis.map(|axis| (angle_between(axis, heading_deg) - 90.0).abs());
    unit.placed.front_deg.map(|front| angle_between(front, heading_deg)).or(by_base).unwrap_or(0.0)
}

impl Values {
    fn keep_away(&self) -> Length {
        self.house.on_table(self.text.keep_away_m)
    }

    fn observe_move<'a>(&self, context: &mut ActionContext<'a>, unit: Fighter<'a>) {
        let (field, end) = (context.field, context.end(unit));
        let is_leaving = context.path.is_empty() || context.leg.is_empty() || context.falls_back(unit);
        context.set(Fact::Attacker(Key::Retreating), unit.flag(Key::Halted) && is_leaving, FactSource::Measured);
        let Some(heading) = context.route.heading_deg else { return };
        let passes = field.enemies(unit).map(|enemy| (context.nearest_pass(unit, enemy).unwrap_or(end), enemy));
        let nearest = passes.min_by(|a, b| a.0.gap_to(a.1.footprint()).total_cmp(&b.0.gap_to(b.1.footprint())));
        if let Some((footprint, enemy)) = nearest {
            context.measure_range(&Base { footprint, ..unit.placed.base }, &enemy.placed.base);
        }
        if field.enemies(unit).any(|enemy| field.within(&end, enemy.footprint(), self.keep_away())) {
            context.set(Fact::Attacker(Key::Order), Pace::Charge, FactSource::Measured);
            context.warn(
                true,
                format_args!("it ends within {} m of an enemy, so it is an assault", self.text.keep_away_m),
            );
        }
        // How it stood before the move says nothing of how it ends.
        let turned = if context.has_moved { degrees_turned(unit, heading) } else { 0.0 };
        context.measure(Key::Turn, turned.round() as u32);
        self.check_direction(context, unit);
    }
}

impl Rules for Values {
    fn judge(&self, judge: &mut Judge) -> Judged {
        super::judge(self, judge)
    }

    fn observe(&self, context: &mut ActionContext) {
        match (context.order.action, context.unit, context.target, context.aim()) {
            (Action::Shoot | Action::Allot, Some(unit), Some(target), _) => fire::observe_shot(context, unit, target),
            (Action::Spot, Some(unit), ..) => {
                context.warn(unit.flag(Key::OutOfCommand), "it is out of command, so it observes for nobody else");
                context.warn(unit.kind() == Kind::Scout, "what a scout sees does not extend its unit's sight");
            }
            (Action::Move, Some(unit), ..) => self.observe_move(context, unit),
            (Action::Command, Some(unit), ..) => self.observe_command(context, unit),
            (Action::Melee, Some(unit), ..) => {
                context.breach(unit.flag(Key::OutOfCommand), "it is out of command, so it may only defend");
            }
            (Action::Barrage | Action::Strike, _, _, Some(aim)) => self.observe_zone(context, aim),
            (Action::Bombard, gun, Some(target), _) => {
                context.measure(Key::UnderTemplate, 1);
                fire::take_dug_in_cover(context, target);
                if gun.is_none() {
                    context.set(Fact::Attacker(Key::Kind), Kind::HeavyWeapons, FactSource::Assumed);
                }
            }
            (Action::GiveOrders, Some(unit), ..) => {
                context.joining = context.field.squad(unit).split_off(1);
                context.require(!is_frozen(context.field, unit), "its orders are frozen until a lost HQ is replaced");
                context
                    .house
                    .push("orders are to advance, hold or withdraw, and bind only the way that a move heads".into());
            }
            (Action::ReplaceHq, Some(staff), Some(target), _) => command::observe_replacement(context, staff, target),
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
            (Action::Allot, Some(unit), Some(target)) => {
                after.note_doings(unit, |doings| match doings.allotted {
                    Some(first) if first != target.id => doings.also_allotted = Some(target.id),
                    _ => doings.allotted = Some(target.id),
                });
                after.say(format_args!("Its shots join the attack on {}.", target.name()));
            }
            (Action::Barrage | Action::Strike, ..) => fire::settle_zone(context, outcome, after),
            (Action::GiveOrders, Some(unit), _) => command::settle_orders(context, unit, after),
            (Action::Spot, _, Some(target)) => after.say_seen(target, outcome.is(SPOTTED)),
            (Action::Melee, Some(unit), Some(target)) => {
                if let Some(loser) = after.say_fight("assault", outcome, [unit, target]) {
                    self.take_hits(context, loser, 1, after);
                }
            }
            (Action::Move, Some(unit), _) if !context.has_moved => {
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
            (Action::ReplaceHq, Some(staff), Some(target)) => {
                self.settle_replacement(context.field, staff, target, after)
            }
            _ => {}
        }
        for firer in
            context.joining.iter().chain(&context.unit).filter(|_| matches!(action, Action::Shoot | Action::Barrage))
        {
            after.mark(*firer, Key::Fired, true);
            let left = fire::allotted(*firer).find(|it| Some(*it) != context.order.target);
            after.note_doings(*firer, |doings| (doings.allotted, doings.also_allotted) = (left, None));
        }
    }

    fn moved<'a>(&self, context: &ActionContext<'a>, unit: Fighter<'a>, _: bool, after: &mut Consequences) {
        let field = context.field;
        if unit.flag(Key::DugIn) && !context.leg.iter().all(|at| field.is_in_works(*at)) {
            after.mark(unit, Key::DugIn, false);
            after.say(format_args!("{} has left its prepared position.", unit.name()));
        }
        let near = field
            .nearest_enemy(unit, unit.footprint())
            .filter(|it| field.within(unit.footprint(), it.footprint(), self.keep_away()));
        after.summary.extend(near.map(|enemy| format!("{} assaults {}.", unit.name(), enemy.name())));
    }

    fn sequence(&self) -> Sequence {
        Sequence {
            dice_off: |_| false,
            steps: &[TurnStep::Command, TurnStep::Move, TurnStep::Fire, TurnStep::Assault],
            simultaneous: false,
        }
    }

    fn suffer<'a>(&self, field: &'a IndexedContext<'a>, survivor: Fighter<'a>, _: &Facts, after: &mut Consequences) {
        self.test_resolve(field, &field.squad(survivor), after);
    }

    fn is_empty(&self, field: &IndexedContext, Turn { side, step, .. }: Turn) -> bool {
        match step {
            TurnStep::Command => field.squads(side).all(|company| self.strays(field, company).is_empty()),
            TurnStep::Assault => field.engaged(side, self.keep_away()).next().is_none(),
            _ => false,
        }
    }

    fn step_to(&self, field: &IndexedContext, next: Turn) -> Vec<Effect> {
        match next.step {
            TurnStep::Command => {
                let mut own = field.begin_afresh(next.side, &[Key::Fired, Key::Order, Key::OutOfCommand]);
                own.extend(command::replacements_move(field, next.side));
                let strays = field.squads(next.side).flat_map(|company| self.strays(field, company));
                let strays = strays.map(|unit| Effect::flag(unit.id, Key::OutOfCommand, true));
                own.into_iter().chain(field.unmark(next.other_side(), &[Key::UnderFire])).chain(strays).collect()
            }
            TurnStep::Fire => field.unmark(next.side, &[Key::Pinned]),
            _ => Vec::new(),
        }
    }

    fn advise(&self, field: &IndexedContext, advice: &mut Advice) {
        let Turn { side, step, .. } = field.turn();
        let marked = |key| field.of_side(side).filter(move |unit| unit.flag(key)).map(Fighter::name);
        match step {
            TurnStep::Command => self.advise_command(field, side, advice),
            TurnStep::Move => {
                advice.say(format_args!("Only an assault may come within {} m of an enemy.", self.text.keep_away_m));
                advice.list("Pinned, so not moving (a house rule)", marked(Key::Pinned));
                advice.list("Halted", marked(Key::Halted));
                self.advise_strays(field, side, advice);
                command::advise_frozen(field, side, advice);
            }
            TurnStep::Fire => {
                advice.say("Allot every shot before rolling. All shots at one element form one attack.");
                advice.offer_all(fire::attacks(field, side));
            }
            _ => {
                advice.say("Fight each assault. The sides then alternate (a house rule).");
                advice.offer_all(field.engaged(side, self.keep_away()).map(|(unit, enemy)| assault(unit, enemy)));
            }
        }
        let testing = (0..2).flat_map(|side| field.squads(side)).filter(|company| company[0].flag(Key::TestDue));
        advice.owe_all(testing.map(|company| fire::resolve_test(company[0])));
    }

    fn steps_for(&self, action: Action) -> &'static [TurnStep] {
        match action {
            Action::Move => &[TurnStep::Move],
            Action::Shoot | Action::Allot | Action::Barrage | Action::Strike => &[TurnStep::Fire],
            Action::GiveOrders => &[TurnStep::Command, TurnStep::Move],
            Action::Melee => &[TurnStep::Assault],
            _ => &[],
        }
    }

    fn bands(&self, unit: Fighter) -> Vec<(&'static str, Length)> {
        let arms = self.house.arms(unit.kind());
        let mut bands = vec![("assault", self.text.keep_away_m)];
        if shoots(unit) {
            // Nobody is shot at who cannot be observed.
            let row = self.house.observation_row.foot - 1 + i32::from(unit.kind() == Kind::Scout)
                - i32::from(unit.flag(Key::Moving));
            let seen_m = self.house.observation_m[row.clamp(0, 4) as usize];
            let most_m = if unit.flag(Key::OutOfCommand) { arms.close_m } else { arms.most_m };
            bands.extend((arms.close_m < most_m.min(seen_m)).then_some(("close range (house)", arms.close_m)));
            bands.push((if seen_m < most_m { "sees men (house)" } else { "range (house)" }, most_m.min(seen_m)));
            bands.extend((unit.kind() == Kind::HeavyWeapons && seen_m < most_m).then_some(("barrage (house)", most_m)));
        }
        bands.into_iter().map(|(name, metres)| (name, self.house.on_table(metres))).collect()
    }

    fn is_for(&self, _: &IndexedContext, unit: Fighter, action: Action) -> bool {
        match action {
            Action::Shoot | Action::Allot => shoots(unit) && fire::no_more_shots(unit).is_none(),
            Action::Barrage => unit.kind() == Kind::HeavyWeapons && !unit.flag(Key::Moving) && !unit.flag(Key::Fired),
            Action::Strike => unit.count(Key::Shots) > 0,
            Action::Command => unit.flag(Key::OutOfCommand),
            Action::Morale => unit.flag(Key::TestDue),
            Action::ReplaceHq => unit.kind() == Kind::Hq && unit.choice::<Level>() > Level::Company,
            _ => true,
        }
    }

    fn fire(&self, unit: Fighter, target: Fighter) -> Order {
        let action = if matches!(unit.kind(), Kind::AssaultTroops | Kind::Hq) { Action::Melee } else { Action::Shoot };
        unit.order_at(action, target)
    }

    fn default_for(&self, fact: Fact) -> Option<Value> {
        (fact.key() == Key::Shots).then(|| 0.into())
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
