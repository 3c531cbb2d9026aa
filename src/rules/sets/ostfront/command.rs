//! Who is in command, a company's orders, and the HQs that give them. A squad of the forces is a company.

use super::Values;
use crate::files::Word;
use crate::rules::engine::*;

const STRAY: Fact = Fact::Attacker(Key::OutOfCommand);

pub fn is_hq(unit: Fighter) -> bool {
    unit.kind() == Kind::Hq || unit.flag(Key::Commander)
}

pub fn lists_an_hq<'a>(mut sheets: impl Iterator<Item = &'a Facts>) -> bool {
    sheets.any(|sheet| sheet.kind() == Kind::Hq || sheet.flag(Key::Commander))
}

/// By its own flag, or by standing in an outlined trench or bunker.
pub fn is_prepared(field: &IndexedContext, unit: Fighter) -> bool {
    unit.flag(Key::DugIn) || field.is_in_works(unit.at())
}

fn has_lost_hq<'a>(field: &IndexedContext<'a>, unit: Fighter<'a>) -> bool {
    let has_one = field.squad(unit).into_iter().any(|element| is_hq(element) && !field.battle.is_lost(element.id));
    !has_one && lists_an_hq(field.mustered(unit))
}

/// The lowest level above its company at which every HQ has been lost. Those of a battalion are known by its number; an
/// element with no number is under them all.
fn lost_level<'a>(field: &IndexedContext<'a>, unit: Fighter<'a>) -> Option<Level> {
    let own = unit.count(Key::Battalion);
    let is_over_it = |hq: &Profile, level: Level| {
        let is_its = level > Level::Battalion || own == 0 || own == hq.sheet.count(Key::Battalion);
        hq.id.is_some()
            && Some(hq.side) == unit.side()
            && hq.sheet.kind() == Kind::Hq
            && hq.sheet.choice::<Level>() == level
            && is_its
    };
    let is_manned = |hq: &Profile| {
        let has_its_post = |it: &Fighter| it.squad() == Some((hq.side, hq.squad.as_str())) && it.flag(Key::Commander);
        let stands_in = |it: &Fighter| {
            let is_its = [0, it.count(Key::Battalion)].contains(&hq.sheet.count(Key::Battalion));
            post_of(field, *it) == hq.sheet.get(Key::Level) && it.count(Key::ReplacementIn) == 0 && is_its
        };
        field.of_side(hq.side).any(|it| Some(it.id) == hq.id || has_its_post(&it) || stands_in(&it))
    };
    Level::ALL[1..].iter().copied().find(|level| {
        let mut staffs = field.forces.units.iter().filter(|hq| is_over_it(hq, *level)).peekable();
        staffs.peek().is_some() && !staffs.any(is_manned)
    })
}

/// The level of the lost HQ whose replacement has joined it, or is on its way to.
fn post_of(field: &IndexedContext, unit: Fighter) -> Option<Value> {
    field.battle.marker(unit.id, Key::Level)
}

/// Its company has lost its HQ, or has lost every HQ of some level above it.
pub fn is_frozen<'a>(field: &IndexedContext<'a>, unit: Fighter<'a>) -> bool {
    has_lost_hq(field, unit) || lost_level(field, unit).is_some()
}

pub fn advise_frozen(field: &IndexedContext, side: usize, advice: &mut Advice) {
    let companies = field.squads(side).map(|company| company[0]).filter(|unit| is_frozen(field, *unit));
    advice.list("Orders are frozen until a higher HQ sends a replacement", companies.map(Fighter::squad_name));
}

/// The level of the HQ that a replacement sent to this element would stand for: its company's, or else one above.
fn vacancy<'a>(field: &IndexedContext<'a>, target: Fighter<'a>) -> Option<Level> {
    if field.squad(target).into_iter().any(is_hq) { lost_level(field, target) } else { Some(Level::Company) }
}

pub fn settle_orders(context: &ActionContext, unit: Fighter, after: &mut Consequences) {
    let orders: Orders = context.choice(Fact::Attacker);
    for element in context.joining.iter().chain([&unit]) {
        match orders {
            Orders::None => after.unmark(*element, &[Key::Orders]),
            _ => after.mark(*element, Key::Orders, orders),
        }
    }
    let what = if orders == Orders::None { "has no orders to bind it".into() } else { format!("is to {orders}") };
    after.say(format_args!("{} {what}.", unit.squad_name()));
}

pub fn observe_replacement<'a>(context: &mut ActionContext<'a>, staff: Fighter<'a>, target: Fighter<'a>) {
    let (company, name) = (context.field.squad(target), target.squad_name());
    let vacancy = vacancy(context.field, target);
    context.require(vacancy.is_some(), format_args!("{name} still has its HQ"));
    let is_senior = vacancy.is_none_or(|level| level == Level::Company || level < staff.choice());
    context.require(is_senior, "only an HQ above the one that was lost can replace it");
    context.require(
        company.iter().all(|it| it.count(Key::ReplacementIn) == 0),
        format_args!("one is on its way to {name}"),
    );
    context.require(!staff.flag(Key::Detached), "it has no more staff to spare");
    context.house.push("an HQ has one half-squad to send, which goes straight there at the infantry's pace".into());
}

/// Each replacement comes a turn nearer.
pub fn replacements_move(field: &IndexedContext, side: usize) -> Vec<Effect> {
    let step = |unit: Fighter| match unit.count(Key::ReplacementIn) {
        0 => Vec::new(),
        1 if post_of(field, unit).is_some() => vec![Effect::Unmark { unit: unit.id, key: Key::ReplacementIn }],
        1 => {
            vec![Effect::Unmark { unit: unit.id, key: Key::ReplacementIn }, Effect::flag(unit.id, Key::Commander, true)]
        }
        turns => vec![Effect::Mark { unit: unit.id, key: Key::ReplacementIn, value: (turns - 1).into() }],
    };
    field.of_side(side).flat_map(step).collect()
}

impl Values {
    /// The elements of a company that are out of command as they stand now.
    pub(super) fn strays<'a>(&self, field: &IndexedContext<'a>, company: &[Fighter<'a>]) -> Vec<Fighter<'a>> {
        let link = |one: Fighter, other: Fighter| {
            self.house.on_table(if is_hq(one) || is_hq(other) {
                self.house.command_hq_m
            } else {
                self.house.command_squad_m
            })
        };
        let chained = !self.readings.o9_any_neighbour_commands && company.iter().any(|unit| is_hq(*unit));
        let has_neighbour = |unit: Fighter| {
            let near = |other: &Fighter| {
                other.id != unit.id && field.within(unit.footprint(), other.footprint(), link(unit, *other))
            };
            company.len() == 1 || company.iter().any(near)
        };
        let sure = |unit: &Fighter| is_hq(*unit) || (!chained && has_neighbour(*unit));
        let commanded = field.chain(company.iter().copied().filter(sure).collect(), company.iter().copied(), link);
        let stray = |unit: &Fighter| !is_prepared(field, *unit) && commanded.iter().all(|other| other.id != unit.id);
        company.iter().copied().filter(stray).collect()
    }

    pub(super) fn observe_command<'a>(&self, context: &mut ActionContext<'a>, unit: Fighter<'a>) {
        let field = context.field;
        if unit.squad().is_some() {
            let stray = self.strays(field, &field.squad(unit)).iter().any(|stray| stray.id == unit.id);
            context.set(STRAY, stray, FactSource::Measured);
            let (squad, hq) = (self.house.command_squad_m, self.house.command_hq_m);
            context.house.push(format!("command reaches {squad} m between squads and {hq} m from the HQ"));
            context.house.push(format!("the ground scale, 1 cm to {} m", self.house.metres_per_cm));
        }
        if field.is_in_works(unit.at()) {
            context.set(Fact::Attacker(Key::DugIn), true, FactSource::Measured);
        }
        match field.nearest_enemy(unit, unit.footprint()).or(context.target) {
            Some(enemy) => context.measure_range(&unit.placed.base, &enemy.placed.base),
            None => context.set(Fact::Measured(Key::Range), self.text.retire_to, FactSource::Assumed),
        }
    }

    /// Holds a move to its company's orders, or a stray's to rejoining or retiring.
    pub(super) fn check_direction<'a>(&self, context: &mut ActionContext<'a>, unit: Fighter<'a>) {
        let (field, away) = (context.field, context.share_away_from_enemy(unit));
        if unit.flag(Key::OutOfCommand) {
            let comrades = field.squad(unit).into_iter().skip(1).filter(|other| !other.flag(Key::OutOfCommand));
            let rejoins = comrades.filter_map(|other| context.share_away_from(other.at())).any(|share| share <= -0.5);
            let goes_wrong = away.is_some() && !rejoins && !context.falls_back(unit);
            return context.breach(goes_wrong, "it is out of command, so it must rejoin its company or retire");
        }
        let orders = unit.choice::<Orders>();
        let disobeys = match orders {
            Orders::None => false,
            Orders::Advance => context.falls_back(unit),
            Orders::Hold => away.is_some_and(|share| share.abs() >= 0.5) && !field.is_in_works(context.end(unit).at),
            Orders::Withdraw => away.is_some_and(|share| share < 0.0),
        };
        context.breach(disobeys, format_args!("the company's orders are to {orders}"));
    }

    pub(super) fn settle_replacement<'a>(
        &self,
        field: &IndexedContext<'a>,
        staff: Fighter,
        target: Fighter<'a>,
        after: &mut Consequences,
    ) {
        let pace_in = self.house.on_table(self.text.move_m).inches().max(0.1);
        let turns = (field.gap(staff.footprint(), target.footprint()) / pace_in).ceil().clamp(1.0, 99.0) as u32;
        after.mark(staff, Key::Detached, true);
        after.mark(target, Key::ReplacementIn, turns);
        let post = vacancy(field, target).filter(|level| *level > Level::Company);
        post.into_iter().for_each(|level| after.mark(target, Key::Level, level));
        let company = post.map_or(target.squad_name(), |level| format!("the {level}"));
        let (name, time) = (target.name(), counted(turns as usize, "turn"));
        after.say(format_args!("The replacement reaches {name} in {time}, and then commands {company}."));
    }

    pub(super) fn settle_command<'a>(
        &self,
        context: &ActionContext<'a>,
        must_retire: bool,
        unit: Fighter<'a>,
        after: &mut Consequences,
    ) {
        let (name, stray) = (unit.name(), context.flag(STRAY));
        after.mark(unit, Key::OutOfCommand, stray);
        if let Some(Value::Length(range)) = context.get(Fact::Measured(Key::Range)).filter(|_| must_retire) {
            let pace_m = if unit.kind() == Kind::HeavyWeapons { self.text.heavy_move_m } else { self.text.move_m };
            after.fall_back(context.field, &[unit], self.text.retire_to.less(range).min(self.house.on_table(pace_m)));
        }
        after.say(match (stray, must_retire) {
            (false, _) => format!("{name} is in command."),
            (true, false) => format!("{name} is out of command, and may stay where it is."),
            (true, true) => format!(
                "{name} is out of command, and retires until {} from the enemy.",
                context.field.show(self.text.retire_to)
            ),
        });
    }

    pub(super) fn advise_command<'a>(&self, field: &IndexedContext<'a>, side: usize, advice: &mut Advice) {
        let strays: Vec<_> = field.of_side(side).filter(|unit| unit.flag(Key::OutOfCommand)).collect();
        advice.lead = "Make each command check.".into();
        if strays.is_empty() {
            advice.lead = "To give a company orders, choose one of its stands. Or go on.".into();
            advice.say("Every element is in command, at the house distances.");
        }
        advice.list("Out of command, at the house distances", strays.iter().map(|unit| unit.name()));
        for unit in &strays {
            advice.offer(format_args!("Command check: {}", unit.name()), unit.order(Action::Command));
        }
        if !strays.is_empty() {
            advice.say("The element or its HQ closes the gap, or the company leaves it behind. Others may go with the element, not with the HQ.");
        }
        advise_frozen(field, side, advice);
    }

    pub(super) fn advise_strays(&self, field: &IndexedContext, side: usize, advice: &mut Advice) {
        let is_near_enemy = |unit: &Fighter<'_>| {
            field
                .of_side(1 - side % 2)
                .any(|enemy| field.gap(unit.footprint(), enemy.footprint()) < self.text.retire_to.inches())
        };
        let strays = field.of_side(side).filter(|unit| unit.flag(Key::OutOfCommand) && !unit.flag(Key::Moving));
        let lead = format!("Must rejoin or retire to {} from the enemy", field.show(self.text.retire_to));
        advice.list(&lead, strays.filter(is_near_enemy).map(Fighter::name));
    }
}
