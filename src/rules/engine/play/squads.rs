//! Squad against squad. Each man measures to his own nearest target, so no answer depends on who was pointed at.

use crate::rules::engine::*;
use crate::units::UnitId;

/// Those who still have their shot, or all of them if none has.
pub fn yet_to_fire(mut firers: Vec<Fighter>) -> Vec<Fighter> {
    if firers.iter().any(|firer| !firer.flag(Key::Fired)) {
        firers.retain(|firer| !firer.flag(Key::Fired));
    }
    firers
}

impl<'a> IndexedContext<'a> {
    /// Each with its gap, nearest first.
    fn by_gap(&self, from: Fighter, others: &[Fighter<'a>]) -> Vec<(f64, Fighter<'a>)> {
        let mut gaps =
            Vec::from_iter(others.iter().map(|other| (self.gap(from.footprint(), other.footprint()), *other)));
        gaps.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.id.cmp(&b.1.id)));
        gaps
    }

    pub fn sees_unit(&self, unit: Fighter, other: Fighter) -> bool {
        *self.sights.borrow_mut().entry([unit.id, other.id]).or_insert_with(|| self.sees(unit, &other.placed.base))
    }

    /// The nearest of them that he sees, or else the nearest. `None` only if there are none.
    pub fn target_of(&self, firer: Fighter, targets: &[Fighter<'a>]) -> Option<Fighter<'a>> {
        let targets = self.by_gap(firer, targets);
        targets.iter().find(|(_, target)| self.sees_unit(firer, *target)).or(targets.first()).map(|(_, target)| *target)
    }

    /// Each target that some firer sees within `reach`, with the nearest such firer. The nearest pair comes first.
    pub fn exposed(
        &self,
        firers: &[Fighter<'a>],
        targets: &[Fighter<'a>],
        reach: Option<Length>,
    ) -> Vec<[Fighter<'a>; 2]> {
        let seen = |target: &Fighter<'a>| {
            let is_in_reach =
                |(gap, _): &(f64, _)| reach.is_none_or(|it| self.is_within(Length::from_inches(*gap), it));
            let mut near = self.by_gap(*target, firers).into_iter().take_while(is_in_reach);
            near.find(|(_, firer)| self.sees_unit(*firer, *target)).map(|(gap, firer)| (gap, [*target, firer]))
        };
        let mut pairs: Vec<_> = targets.iter().filter_map(seen).collect();
        pairs.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1[0].id.cmp(&b.1[0].id)));
        pairs.into_iter().map(|(_, pair)| pair).collect()
    }

    pub(super) fn parties(&self, order: &Order) -> Option<[Vec<Fighter<'a>>; 2]> {
        // A casualty who has yet to be lifted stands for his squad, and takes no part.
        let fighting = |unit| self.squad(self.unit(unit)?).into_iter().find(|it| !self.battle.is_lost(it.id));
        let target = order.target.and_then(|target| fighting(target).or(self.unit(target)));
        self.rules.own.parties(self, order.action, fighting(order.unit?)?, target)
    }

    /// The same order, between the nearest pair of the two squads that can make it.
    pub fn between_nearest(&'a self, order: Order) -> Order {
        let Some([firers, targets]) = self.parties(&order) else { return order };
        if targets.is_empty() {
            return Order { unit: firers.iter().map(|unit| unit.id).min().or(order.unit), ..order };
        }
        let pair = |firer: &Fighter<'a>| {
            let target = self.target_of(*firer, &targets)?;
            let gap = Length::from_inches(self.gap(firer.footprint(), target.footprint()));
            Some((!self.sees_unit(*firer, target), gap, firer.id, target.id))
        };
        let mut pairs: Vec<_> = firers.iter().filter_map(pair).collect();
        pairs.sort();
        let mut orders = pairs.into_iter().map(|(.., unit, target)| Order {
            unit: Some(unit),
            target: Some(target),
            ..order.clone()
        });
        orders.clone().find(|it| self.refusal(it.clone()).is_none()).or(orders.next()).unwrap_or(order.clone())
    }
}

impl RulesContext<'_> {
    /// For each firer: his own target, whether he sees it, and how many inches his weapon reaches if that is known.
    pub fn own_targets(&self, firers: &[UnitId], targets: &[UnitId]) -> Vec<Option<(UnitId, bool, Option<f64>)>> {
        self.indexed(|field| {
            let targets = Vec::from_iter(targets.iter().filter_map(|unit| field.unit(*unit)));
            let own = |firer: &UnitId| {
                let firer = field.unit(*firer)?;
                let reach_in = field.bands(firer).into_iter().map(|band| band.to_in).reduce(f64::max);
                field.target_of(firer, &targets).map(|target| (target.id, field.sees_unit(firer, target), reach_in))
            };
            firers.iter().map(own).collect()
        })
    }

    /// Where squads act as one, the order goes between their nearest pair. It stays with its two bases once the players
    /// have overruled something of either, or of what lies between them.
    pub fn between_squads(&self, order: Order) -> Order {
        let is_of_the_pair = order.overrides.keys().any(|fact| !matches!(fact, Fact::Target(_)));
        if is_of_the_pair || !order.comrades_ranges.is_empty() || order.aim.is_some() || self.battle.is_due(&order) {
            return order;
        }
        // Only one who still fights can show that the turn has gone on.
        let has_fallen = order.unit.is_some_and(|unit| self.battle.is_lost(unit));
        let order = if has_fallen { self.indexed(|it| it.between_nearest(order)) } else { order };
        RulesContext { battle: &self.battle.after(&self.catch_up(&order)), ..*self }
            .indexed(|it| it.between_nearest(order))
    }
}
