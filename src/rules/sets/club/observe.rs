//! What the table says of a club's action: who takes part, and whom it may fall on.

use super::action::{ClubAction, Occasion};
use super::{BASES, BASES_LOST, Club};
use crate::rules::engine::*;

impl Club {
    pub(super) fn observe_strength<'a>(
        &self,
        context: &mut ActionContext<'a>,
        unit: Fighter<'a>,
        whose: fn(Key) -> Fact,
    ) {
        let is_read = |key: &Key| self.derived.contains(key) && context.spec.facts().any(|fact| fact == whose(*key));
        for key in Vec::from_iter([BASES, BASES_LOST].into_iter().filter(is_read)) {
            let field = context.field;
            let bases = field.squad(unit).iter().filter(|it| !field.battle.is_lost(it.id)).count();
            let count = if key == BASES { bases } else { field.mustered(unit).count().saturating_sub(bases) };
            context.set(whose(key), (count as u32).min(MOST_DICE), FactSource::Roster);
        }
    }

    pub(super) fn firers<'a>(
        &self,
        field: &IndexedContext<'a>,
        action: &ClubAction,
        unit: Fighter<'a>,
    ) -> Vec<Fighter<'a>> {
        let mut squad = field.squad(unit);
        squad.retain(|mate| self.has(*mate, action));
        squad.sort_by_key(|mate| mate.id);
        if action.is_free || action.is_own { squad } else { yet_to_fire(squad) }
    }

    /// Squads fire together, and are hit among those of them whom a firer sees, in the cover that most of those have.
    fn observe_squads<'a>(
        &self,
        context: &mut ActionContext<'a>,
        action: &ClubAction,
        unit: Fighter<'a>,
        target: Fighter<'a>,
    ) {
        let (field, targets) = (context.field, context.field.squad(target));
        let mut mates = self.firers(field, action, unit);
        mates.retain(|mate| mate.id != unit.id);
        let exposed = field.exposed(&[&mates[..], &[unit]].concat(), &targets, None);
        let mut shared = Vec::new();
        if exposed.len() > 1 {
            context.share_cover(exposed.iter().map(|[member, firer]| field.cover(*member, Some(*firer))));
            shared.push(Fact::Measured(Key::Cover));
        }
        // Fire that needs no sight falls on them all.
        let caught =
            if exposed.is_empty() { targets.clone() } else { exposed.iter().map(|[member, _]| *member).collect() };
        self.strike(context, action, caught);
        shared.extend(action.result.remove.iter().filter(|_| context.caught.len() > 1).map(|it| Fact::Target(it.key)));
        context.join(mates.into_iter().filter_map(|mate| Some((mate, field.target_of(mate, &targets)?))), &shared);
    }

    /// Puts those who may be hit in the order that they are.
    fn strike<'a>(&self, context: &mut ActionContext<'a>, action: &ClubAction, mut caught: Vec<Fighter<'a>>) {
        if let Some(remove) = action.result.remove.as_ref().filter(|_| caught.len() > 1) {
            let (key, keys) = (remove.key, context.spec.target);
            if remove.is_allotted {
                // Until he says otherwise he spares his unusual models, and finishes a wounded one first.
                let (all, first_hit) = (caught.clone(), &context.order.first_hit);
                let alike = |unit: &Fighter| {
                    all.iter().filter(|it| it.profile.map(|it| &it.sheet) == unit.profile.map(|it| &it.sheet)).count()
                };
                caught.sort_by_key(|unit| {
                    let place = first_hit.iter().position(|it| *it == unit.id).unwrap_or(usize::MAX);
                    (place, context.field.battle.marker(unit.id, key).is_none(), std::cmp::Reverse(alike(unit)))
                });
                context.may_allot = true;
            }
            let mut left = MOST_DICE;
            caught.retain(|unit| left.checked_sub(self.count(*unit, key)).map(|rest| left = rest).is_some());
            context.set(Fact::Target(key), MOST_DICE - left, FactSource::Roster);
            let is_own = |own: &&Key| !context.is_declared(Fact::Target(**own)) && !self.derived.contains(own);
            let facts = |unit: &Fighter| {
                keys.iter()
                    .filter(is_own)
                    .filter_map(|it| Some((*it, unit.get(*it).or(self.defaults.get(*it))?)))
                    .collect()
            };
            context.struck = caught.iter().filter(|_| !context.is_declared(Fact::Target(key))).map(facts).collect();
        }
        context.caught = caught;
    }

    pub(super) fn observe_action<'a>(&self, context: &mut ActionContext<'a>, action: &ClubAction) {
        let (field, is_aimed) = (context.field, context.order.action == action.action);
        match (&action.blast, context.unit, context.target, context.aim()) {
            _ if context.is_alone() => {}
            (Some(blast), unit, _, Some(aim)) if is_aimed => {
                if let Some(unit) = unit.filter(|_| context.order.aim.is_some()) {
                    context.measure(Key::LineOfSight, field.sees_place(unit, aim));
                }
                context.require(unit.is_some(), "choose the unit that fires it");
                context.draw(context.label, blast.area(self, context, aim));
            }
            (Some(blast), unit, Some(target), Some(at)) => {
                let area = blast.area(self, context, at);
                let mut under = field.under(&area);
                under.retain(|it| it.id == target.id || (it.squad().is_some() && it.squad() == target.squad()));
                unit.into_iter().for_each(|unit| context.measure_range(&unit.placed.base, &field.spot(at)));
                context.measure(Key::UnderTemplate, under.len() as u32);
                context.share_cover(under.iter().map(|it| field.shelter(*it)));
                context.draw(context.label, area);
                self.strike(context, action, under);
            }
            (_, Some(unit), ..) if action.is_own => {
                let squad = if action.by_squads { field.squad(unit) } else { vec![unit] };
                context.share_cover(squad.iter().map(|it| field.shelter(*it)));
                context.joining = squad[1..].into();
                self.strike(context, action, squad);
            }
            (_, Some(unit), Some(target), _) if action.by_squads => self.observe_squads(context, action, unit, target),
            _ => {}
        }
        let Some(unit) =
            context.unit.filter(|_| is_aimed && !context.chance_only && !field.battle.is_due(&context.order))
        else {
            return;
        };
        let has_done_it = action.action != Action::Shoot && unit.doings().done.contains(&action.action);
        context.breach(has_done_it, "it has already done that this turn");
        context.breach(!has_done_it && !action.is_free && unit.flag(Key::Fired), "it has already fired this turn");
        let is_first = |owed: &Order| self.action(owed.action).is_some_and(|it| it.after == Some(Occasion::Activation));
        let is_its = |owed: &Order| field.squad(unit).iter().any(|mate| Some(mate.id) == owed.unit);
        for (text, _) in field.due().into_iter().filter(|(_, owed)| is_first(owed) && is_its(owed)) {
            context.breach(true, format_args!("a roll comes first. {text}"));
        }
    }
}
