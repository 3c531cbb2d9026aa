//! Morale tests, and the falling back that follows a failed one.

use super::Values;
use super::squads::{bodies, body, body_name, figures};
use crate::rules::engine::*;

fn test(unit: Fighter) -> (String, Order) {
    (format!("Morale test: {}", unit.squad_name()), unit.order(Action::Morale))
}

/// It counts the cover that the squad stands in or touches, whoever attacked it.
pub fn observe<'a>(context: &mut ActionContext<'a>, unit: Fighter<'a>) {
    let field = context.field;
    let mut squad = body(field, unit);
    squad.retain(|member| !field.battle.is_lost(member.id));
    context.share_cover(squad.iter().map(|member| field.shelter(*member)));
    if unit.squad().is_some() {
        let is_riding_mate =
            |other: &&Fighter| other.id != unit.id && other.squad() == unit.squad() && other.kind() == Kind::Infantry;
        squad.extend(field.aside.iter().filter(is_riding_mate));
        let infantry = field.mustered(unit).filter(|sheet| sheet.kind() == Kind::Infantry);
        let full: u32 = infantry.map(|sheet| sheet.count(Key::Figures)).sum();
        context.set(Fact::Target(Key::Casualties), full.saturating_sub(figures(&squad)), FactSource::Roster);
    }
    context.require(unit.kind() == Kind::Infantry, "only squads test morale");
}

/// Falling back takes no order, and is done as soon as the test is failed.
pub fn observe_retreat<'a>(context: &mut ActionContext<'a>, unit: Fighter<'a>) {
    let goes_wrong = context.share_away_from_enemy(unit).is_some() && !context.falls_back(unit);
    context.is_free_of_turn = !goes_wrong;
    context.breach(goes_wrong, "its squad is retreating, and must fall back from the enemy");
}

impl Values {
    pub(super) fn settle_morale<'a>(
        &self,
        field: &IndexedContext<'a>,
        unit: Fighter<'a>,
        holds: bool,
        after: &mut Consequences,
    ) {
        for member in body(field, unit) {
            after.unmark(member, &[Key::TestDue, Key::TankAttack, Key::Shelled, Key::Retreating, Key::FellBack]);
            if !holds {
                after.mark(member, Key::Retreating, true);
                after.unmark(member, &[Key::Shortfall]);
                after.note_doings(member, |doings| *doings = UnitTurnRecord::default());
            }
        }
        if !holds {
            after.fall_back(field, &body(field, unit), self.house.fall_back);
        }
        let (name, back) = (unit.squad_name(), field.show(self.house.fall_back));
        after.say(match holds {
            true => format!("{name} holds."),
            false => format!("{name} falls back {back} from the enemy, and tests again next move."),
        });
    }

    pub(super) fn advise_morale(&self, field: &IndexedContext, advice: &mut Advice) {
        let marked = |key| field.units.iter().copied().filter(move |unit| unit.flag(key));
        let names = |units| bodies(units).into_iter().map(body_name);
        let lagging: Vec<_> = marked(Key::Retreating).filter(|unit| !unit.flag(Key::FellBack)).collect();
        advice.list("Retreating", names(marked(Key::Retreating).collect::<Vec<_>>()));
        advice.list(&format!("Yet to fall back {}", field.show(self.house.fall_back)), names(lagging));
        advice.owe_all(bodies(marked(Key::TestDue)).into_iter().map(test));
    }
}
