//! What one unit could do from where it stands.

use super::context::Wanted;
use crate::rules::engine::*;
use crate::units::UnitId;
use std::collections::BTreeMap;

/// A ring to draw around a unit.
#[derive(Clone, Debug, PartialEq)]
pub struct Band {
    pub label: String,
    /// From the rim of its base.
    pub to_in: f64,
}

impl IndexedContext<'_> {
    pub(super) fn bands(&self, unit: Fighter) -> Vec<Band> {
        let radii = if self.rules.general.g3_centre_to_centre { 2.0 * unit.footprint().inner_radius() } else { 0.0 };
        let band =
            |(name, to)| Band { label: format!("{name} {}", self.show(to)), to_in: (to.inches() - radii).max(0.0) };
        self.if_known(|| self.rules.own.bands(unit)).into_iter().flatten().map(band).collect()
    }
}

impl RulesContext<'_> {
    /// Nearest first.
    pub fn range_bands(&self, unit: UnitId) -> Vec<Band> {
        self.indexed(|field| field.unit(unit).map(|unit| field.bands(unit))).unwrap_or_default()
    }

    /// For every unit that is not its friend; `None` where it cannot be shot. A target that must be spotted first is
    /// taken to have been. Empty for a weapon whose shells deviate, since its chance is not that of one target. A
    /// chance that turns on a secret is left out.
    pub fn hit_chances(&self, unit: UnitId) -> Vec<(UnitId, Option<Forecast>)> {
        self.indexed(|field| {
            let Some(unit) = field.unit(unit) else { return Vec::new() };
            let targets = field.units.iter().filter(|other| other.id != unit.id && !other.is_friend(unit));
            let mut of_squads = BTreeMap::new();
            let mut chance = |target: &Fighter| {
                let order = shot(field, unit, *target)?;
                let [_, squad] = field.parties(&order).unwrap_or_default();
                let first = squad.iter().map(|it| it.id).min().unwrap_or(target.id);
                Some((target.id, *of_squads.entry(first).or_insert_with(|| hit_chance(field, order))))
            };
            targets.filter_map(|target| field.if_known(|| chance(target))?).collect()
        })
    }
}

fn shot(field: &IndexedContext, unit: Fighter, target: Fighter) -> Option<Order> {
    let rules = field.rules;
    let order = rules.own.fire(unit, target);
    match order.action {
        Action::AntiAir | Action::Spot => None,
        Action::Barrage if rules.own.shells_deviate() => None,
        Action::Barrage => Some(Order { action: Action::Bombard, aim: Some(target.at()), ..order }),
        action if rules.ruleset().action(action)?.needs == Needs::Aim => None,
        _ if rules.own.needs_spotting() => Some(order.with(Fact::Target(Key::Spotted), true)),
        _ => Some(order),
    }
}

fn hit_chance<'a>(field: &'a IndexedContext<'a>, order: Order) -> Option<Forecast> {
    ActionContext::gather(field, field.between_nearest(order), Wanted::Chance).ok()?.ruling().forecast()
}
