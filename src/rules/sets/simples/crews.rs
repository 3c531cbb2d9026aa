//! An HMG's crew, who serve it together and move together.

use super::Values;
use crate::rules::engine::*;
use crate::table::Footprint;

/// Where he stood before he moved this turn.
fn first_place(man: Fighter) -> Footprint {
    man.footprint_at(man.doings().trail.first().copied().unwrap_or(man.at()))
}

impl Values {
    /// The gunner's base may hold the whole crew; if not, whoever stands beside him loads.
    fn loaders<'a>(
        &self,
        field: &IndexedContext<'a>,
        gunner: Fighter<'a>,
        place: impl Fn(Fighter) -> Footprint,
    ) -> Vec<Fighter<'a>> {
        let is_beside = |mate: &Fighter| {
            mate.id != gunner.id
                && !mate.is_enemy(gunner)
                && field.within(&place(gunner), &place(*mate), self.movement.group_link)
        };
        let mut mates: Vec<_> = field.units.iter().copied().filter(is_beside).collect();
        let gap = |mate: &Fighter| Length::from_inches(place(gunner).gap_to(&place(*mate)));
        mates.sort_by_key(|mate| (mate.weapon() != Weapon::Hmg, mate.squad() != gunner.squad(), gap(mate)));
        mates
    }

    fn men_wanted(&self, gunner: Fighter) -> usize {
        self.shoot.hmg_crew.saturating_sub(gunner.count(Key::Figures)) as usize
    }

    pub(super) fn observe_crew<'a>(&self, context: &mut ActionContext<'a>, gunner: Fighter<'a>) {
        let fact = Fact::Attacker(Key::Figures);
        let mut mates = self.loaders(context.field, gunner, |man| *man.footprint());
        mates.retain(|mate| context.target.is_none_or(|target| target.id != mate.id));
        mates.truncate(self.men_wanted(gunner));
        if mates.is_empty() && gunner.squad().is_none() {
            context.warn(
                !context.is_declared(fact),
                "nobody stands beside the gunner, so the crew is taken to share his base",
            );
        } else {
            context.set(fact, gunner.count(Key::Figures) + mates.len() as u32, FactSource::Measured);
        }
        context.joining = mates;
    }

    /// A crew is whoever stood together when the turn began.
    pub(super) fn observe_crew_move<'a>(&self, context: &mut ActionContext<'a>, man: Fighter<'a>) {
        let (field, start) = (context.field, context.path.first().copied().unwrap_or(man.at()));
        let place = |other: Fighter| if other.id == man.id { man.footprint_at(start) } else { first_place(other) };
        let crew_of = |gunner: Fighter<'a>| -> Vec<_> {
            self.loaders(field, gunner, place).into_iter().take(self.men_wanted(gunner)).chain([gunner]).collect()
        };
        let is_gunner = |other: &Fighter| other.weapon() == Weapon::Hmg && (other.id == man.id || other.is_friend(man));
        let mut crews = field.units.iter().copied().filter(is_gunner).map(crew_of);
        let Some(mut mates) = crews.find(|crew| crew.iter().any(|member| member.id == man.id)) else { return };
        mates.retain(|mate| mate.id != man.id);
        if man.weapon() != Weapon::Hmg {
            context.set(Fact::Attacker(Key::Loader), true, FactSource::Measured);
        }
        let (end, link) = (context.end(man), self.movement.group_link);
        let is_parted = |mate: &Fighter| mate.flag(Key::Moving) && !field.within(&end, mate.footprint(), link);
        let parted = !context.leg.is_empty() && mates.iter().any(is_parted);
        context.breach(parted, format_args!("the HMG's crew end more than {} apart", field.show(link)));
        context.joining = mates;
    }

    pub(super) fn advise_crews(&self, field: &IndexedContext, side: usize, advice: &mut Advice) {
        let gunners = field.of_side(side).filter(|man| man.weapon() == Weapon::Hmg);
        let alone = gunners.filter(|man| self.loaders(field, *man, |it| *it.footprint()).len() < self.men_wanted(*man));
        advice
            .list(&format!("No second man within {}", field.show(self.movement.group_link)), alone.map(Fighter::name));
    }
}
