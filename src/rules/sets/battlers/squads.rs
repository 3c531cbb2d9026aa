//! A squad is the infantry bases that share its name, with any number of figures on each. A vehicle is by itself.

use crate::rules::engine::*;

/// Those who act, suffer and test as one with it, itself first.
pub fn body<'a>(field: &IndexedContext<'a>, unit: Fighter<'a>) -> Vec<Fighter<'a>> {
    if unit.kind() == Kind::Infantry { on_foot(field.squad(unit)) } else { vec![unit] }
}

pub fn on_foot(mut units: Vec<Fighter>) -> Vec<Fighter> {
    units.retain(|unit| unit.kind() == Kind::Infantry);
    units
}

pub fn body_name(unit: Fighter) -> String {
    if unit.kind() == Kind::Infantry { unit.squad_name() } else { unit.name() }
}

pub fn figures(units: &[Fighter]) -> u32 {
    units.iter().map(|unit| unit.count(Key::Figures)).sum()
}

/// One unit for each squad and vehicle among `units`.
pub fn bodies<'a>(units: impl IntoIterator<Item = Fighter<'a>>) -> Vec<Fighter<'a>> {
    let mut seen = std::collections::BTreeSet::new();
    let mut is_new = |unit: &Fighter<'a>| {
        unit.squad().filter(|_| unit.kind() == Kind::Infantry).is_none_or(|squad| seen.insert(squad))
    };
    units.into_iter().filter(|unit| is_new(unit)).collect()
}

/// The squads and the tanks of a side that have acted this turn.
pub fn orders_used(field: &IndexedContext, side: usize) -> [u32; 2] {
    let riding = field.aside.iter().copied().filter(|unit| unit.side() == Some(side));
    let acted = bodies(field.of_side(side).chain(riding).filter(|unit| unit.flag(Key::Acted)));
    let squads = acted.iter().filter(|unit| !unit.kind().is_vehicle()).count();
    [squads as u32, (acted.len() - squads) as u32]
}

pub fn orders_in_words([squads, tanks]: [u32; 2]) -> String {
    format!("{} and {}", counted(squads as usize, "squad"), counted(tanks as usize, "tank"))
}

pub fn over_orders(field: &IndexedContext, unit: Fighter, body: &[Fighter]) -> Option<String> {
    let (turn, class) = (field.turn(), usize::from(unit.kind().is_vehicle()));
    let orders =
        turn.orders.filter(|_| unit.side() == Some(turn.side) && !body.iter().any(|it| it.flag(Key::Acted)))?;
    let only = if orders[0] > 0 { "only " } else { "" };
    (orders_used(field, turn.side)[class] >= orders[class])
        .then(|| format!("the command roll lets {only}{} act", orders_in_words(orders)))
}
