//! What a referee does without being asked.

use super::context::Wanted;
use crate::rules::engine::*;
use crate::units::{UnitId, listed};
use std::collections::BTreeSet;

/// With what the players are told of it, a sentence each.
#[derive(Default)]
pub struct Unprompted {
    pub effects: Vec<Effect>,
    pub told: Vec<String>,
}

impl From<Consequences> for Unprompted {
    fn from(after: Consequences) -> Self {
        Self { effects: after.effects, told: after.summary }
    }
}

impl RulesContext<'_> {
    /// Settles the first roll that is owed and cannot fail.
    pub fn sure_roll(&self) -> Option<Unprompted> {
        self.advice().owed().iter().find_map(|(text, order)| {
            let proposal = self.propose(order).ok().filter(|it| it.ruling.cannot_fail() && it.close_call.is_none())?;
            let roll = proposal.ruling.dice.as_ref().filter(|dice| dice.wanted(&[]).is_some())?.roll(0);
            let Resolution { effects, summary, .. } = self.resolve(&proposal, &roll);
            Some(Unprompted { effects, told: vec![format!("{text} cannot fail. {}", summary.join(" "))] })
        })
    }

    /// Turns up each unit that an enemy cannot fail to see. A hidden unit does not look, since it may be a dummy.
    pub fn plain_sight(&self) -> Unprompted {
        let (mut after, mut squads) = (Consequences::default(), BTreeSet::new());
        self.indexed(|field| {
            for (side, reach) in (0..2).filter_map(|side| Some((side, self.rules.own.looks_out(field, side)?))) {
                for target in field.of_side(1 - side).filter(|unit| unit.is_hidden() || !unit.flag(Key::Spotted)) {
                    let may_see = |it: &Fighter| it.is_enemy(target) && !it.is_hidden() && field.sees_unit(*it, target);
                    let sure = field.around(target, reach).into_iter().filter(may_see).find_map(|unit| {
                        let context =
                            ActionContext::gather(field, unit.order_at(Action::Spot, target), Wanted::All).ok()?;
                        let ruling = Some(context.ruling()).filter(Ruling::cannot_fail)?;
                        let is_sure = context.breaches.is_empty() && !context.is_too_close_to_call();
                        ruling.dice.filter(|_| is_sure).map(|dice| (context, dice.roll(0)))
                    });
                    let (Some((context, roll)), told) = (sure, after.summary.len()) else { continue };
                    self.rules.own.settle(&context, &roll, &mut after);
                    // A whole army may be seen at once, and only those that were hidden are news.
                    if !target.is_hidden() {
                        after.summary.truncate(told);
                        squads.insert(target.squad_name());
                    }
                }
            }
        });
        after
            .summary
            .extend((!squads.is_empty()).then(|| format!("In plain sight: {}.", listed(&Vec::from_iter(squads)))));
        after.into()
    }

    /// What follows for the squads of these units, which the players have taken off as casualties with no roll.
    pub fn after_losses(&self, lost: &[UnitId]) -> Unprompted {
        let (mut after, mut squads) = (Consequences::default(), BTreeSet::new());
        self.indexed(|field| {
            for profile in lost.iter().filter_map(|unit| self.forces.profile(*unit)) {
                let squad = (profile.side, profile.squad.as_str());
                let survivor = field.of_side(profile.side).find(|it| it.squad() == Some(squad) && !it.is_hidden());
                if let Some(survivor) = survivor.filter(|_| squads.insert(squad)) {
                    self.rules.own.suffer(field, survivor, &profile.sheet, &mut after);
                }
            }
        });
        after.into()
    }

    /// Whether the owner of a squad chooses which of its bases a casualty is.
    pub fn owner_takes_losses(&self) -> bool {
        self.rules.own.owner_takes_losses()
    }
}
