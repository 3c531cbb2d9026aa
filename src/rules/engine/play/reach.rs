//! What one unit could do from where it stands.

use super::context::Wanted;
use crate::rules::engine::*;
use crate::units::UnitId;

/// A ring to draw around a unit.
#[derive(Clone, Debug, PartialEq)]
pub struct Band {
    pub label: String,
    /// From the rim of its base.
    pub to_in: f64,
}

/// What a shot should come to.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Forecast {
    Chance(f64),
    /// Expected of a volley.
    Hits(f64),
}

impl RulesContext<'_> {
    /// Nearest first.
    pub fn range_bands(&self, unit: UnitId) -> Vec<Band> {
        self.indexed(|field| {
            let Some(unit) = field.unit(unit) else { return Vec::new() };
            let footprint = unit.footprint();
            let radii = if self.rules.general.g3_centre_to_centre { 2.0 * footprint.inner_radius() } else { 0.0 };
            let band = |(name, to)| Band {
                label: format!("{name} {}", field.show(to)),
                to_in: (to.inches() - radii).max(0.0),
            };
            field.if_known(|| self.rules.own.bands(unit)).into_iter().flatten().map(band).collect()
        })
    }

    /// For every unit that is not its friend; `None` where it cannot be shot. A target that must be spotted first is
    /// taken to have been. Empty for a weapon whose shells deviate, since its chance is not that of one target. A
    /// chance that turns on a secret is left out.
    pub fn hit_chances(&self, unit: UnitId) -> Vec<(UnitId, Option<Forecast>)> {
        self.indexed(|field| {
            let Some(unit) = field.unit(unit) else { return Vec::new() };
            let targets = field.units.iter().filter(|other| other.id != unit.id && !other.is_friend(unit));
            let chance = |target: &Fighter| Some((target.id, hit_chance(field, shot(field, unit, *target)?)));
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
        _ if rules.own.needs_spotting() => Some(order.with(Fact::Target(Key::Spotted), true)),
        _ => Some(order),
    }
}

fn hit_chance<'a>(field: &'a IndexedContext<'a>, order: Order) -> Option<Forecast> {
    let ruling = ActionContext::gather(field, order, Wanted::Chance).ok()?.ruling();
    let dice = ruling.dice.as_ref()?;
    Some(if dice.is_handful() && !ruling.is_all_or_nothing && dice.roll(0).outcome.get(HITS).is_some() {
        Forecast::Hits(dice.mean_of(|outcome| outcome.count(HITS).into()))
    } else {
        Forecast::Chance(dice.mean_of(ruling.success()))
    })
}
