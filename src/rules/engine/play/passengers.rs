//! Troops that ride in a vehicle or a boat, as reading G11 has it.

use crate::rules::engine::*;
use crate::units::UnitId;
use std::collections::BTreeSet;

impl RulesContext<'_> {
    pub(super) fn ride_status(&self, unit: UnitId) -> Option<String> {
        let aboard = self.battle.passengers(unit).filter(|rider| !self.battle.is_lost(*rider)).count();
        let carries = (aboard > 0).then(|| format!("carries {}", counted(aboard, "base")));
        self.battle.carrier(unit).map(|carrier| format!("rides in {}", self.name(carrier))).or(carries)
    }

    pub fn name(&self, unit: UnitId) -> String {
        self.forces.name(unit, self.battle)
    }

    /// How far from its carrier a passenger may be set down without having moved.
    pub fn boarding_reach_in(&self) -> f64 {
        self.rules.general.boarding_reach.inches()
    }
}

impl<'a> IndexedContext<'a> {
    pub fn passengers(&self, carrier: Fighter) -> impl Iterator<Item = Fighter<'a>> {
        self.aside.iter().copied().filter(move |rider| self.battle.carrier(rider.id) == Some(carrier.id))
    }

    pub(super) fn wrecks_with_passengers(&self) -> impl Iterator<Item = String> {
        let carriers: BTreeSet<_> = self.aside.iter().filter_map(|rider| self.battle.carrier(rider.id)).collect();
        let is_gone = |carrier: &UnitId| self.battle.is_lost(*carrier) || self.unit(*carrier).is_none();
        carriers.into_iter().filter(is_gone).map(|carrier| self.forces.name(carrier, self.battle))
    }
}

impl ActionContext<'_> {
    pub(super) fn settle_boarding(&self, after: &mut Consequences) {
        let (Some(unit), Some(carrier)) = (self.unit, self.target) else { return };
        let riders = self.joining.iter().chain([&unit]);
        for rider in riders {
            after.effects.push(Effect::Ride { unit: rider.id, carrier: Some(carrier.id) });
            after.note_doings(*rider, |doings| {
                let walked_in = crate::measure::length_of(&std::mem::take(&mut doings.trail));
                doings.walked_in = Some(doings.walked_in.unwrap_or(0.0) + walked_in);
            });
        }
        let name = if self.joining.is_empty() { unit.name() } else { unit.squad_name() };
        after.announce(format_args!("{name} boards {}: lift the figures off.", carrier.name()));
    }
}
