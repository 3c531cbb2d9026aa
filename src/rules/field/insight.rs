//! What one unit could do from where it stands.

use super::scene::{Scene, Unit};
use super::{Draft, Field};
use crate::rules::facts::{Fact, Key};
use crate::rules::order::Order;
use crate::rules::ruling::succeeds;
use crate::rules::words::{Action, Ruleset};
use crate::units::UnitId;
use std::collections::BTreeMap;

/// A ring to draw around a unit.
#[derive(Clone, Debug, PartialEq)]
pub struct Band {
    pub label: String,
    /// From the rim of its base.
    pub to_in: f64,
}

impl Field<'_> {
    /// Nearest first.
    pub fn range_bands(&self, unit: UnitId) -> Vec<Band> {
        self.with_scene(|scene| {
            let Some(unit) = scene.unit(unit) else { return Vec::new() };
            let footprint = unit.footprint();
            let radii = if self.rules.general().g3_centre_to_centre { 2.0 * footprint.inner_radius() } else { 0.0 };
            let band = |(name, to)| Band {
                label: format!("{name} {}", scene.show(to)),
                to_in: (to.inches() - radii).max(0.0),
            };
            self.rules.play().bands(unit).into_iter().map(band).collect()
        })
    }

    /// For every unit that is not its friend; `None` where it cannot be shot. A target that must be spotted first is
    /// taken to have been. Empty for a weapon whose shells deviate, since its chance is not that of one target.
    pub fn hit_chances(&self, unit: UnitId) -> Vec<(UnitId, Option<f64>)> {
        self.with_scene(|scene| {
            let Some(unit) = scene.unit(unit) else { return Vec::new() };
            let targets = scene.units.iter().filter(|other| other.id != unit.id && !other.is_friend(unit));
            let mut known = BTreeMap::new();
            targets
                .filter_map(|target| Some((target.id, hit_chance(scene, shot(scene, unit, *target)?, &mut known))))
                .collect()
        })
    }
}

fn shot(scene: &Scene, unit: Unit, target: Unit) -> Option<Order> {
    let rules = scene.field.rules;
    let order = rules.play().fire(unit, target);
    match order.action {
        Action::AntiAir => None,
        Action::Barrage if rules.ruleset() == Ruleset::Battlers => None,
        Action::Barrage => Some(Order { action: Action::Bombard, aim: Some(target.at()), ..order }),
        _ if rules.needs_spotting() => Some(order.with(Fact::Target(Key::Spotted), true)),
        _ => Some(order),
    }
}

/// Most targets call for one of a few rolls, which `known` keeps by their descriptions.
fn hit_chance(scene: &Scene, order: Order, known: &mut BTreeMap<String, f64>) -> Option<f64> {
    let dice = Draft::gather(scene, order, true).ok()?.ruling().dice?;
    Some(*known.entry(dice.describe()).or_insert_with(|| dice.chance_of(succeeds)))
}
