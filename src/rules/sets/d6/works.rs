//! Mines, wire and tank obstacles. Wire and obstacles are destroyed a section at a time.

use super::Values;
use crate::measure;
use crate::rules::engine::*;
use crate::table::{self, Piece, polygon};
use crate::units::TablePoint;

const PIPS: Fact = Fact::Target(Key::Pips);
/// Halfway between the sides of the small and the large minefield.
const LARGE_MINEFIELD_IN: f64 = 4.5;
/// A shot at wire or an obstacle may be aimed this far from it.
const NEAR_WORKS_IN: f64 = 1.0;
/// A last section shorter than this share is only the outline's overrun, and goes with the one before.
const STUB_SHARE: f64 = 0.3;

/// The mines and obstacles that any of a base enters along `path`, each with where the base then is.
pub fn hazards(field: &IndexedContext, unit: Fighter, path: &[TablePoint]) -> Vec<(Weapon, TablePoint)> {
    let hazard = |piece: &Piece| match piece.kind {
        _ if unit.kind() == Kind::Aircraft => None,
        table::Kind::TankObstacle => unit.kind().is_tank().then_some(Weapon::TankObstacle),
        table::Kind::Mines => {
            let longest = polygon::sides(&piece.outline).map(|(a, b)| a.distance_to(b)).fold(0.0, f64::max);
            let large = longest.max(piece.area().sqrt()) > LARGE_MINEFIELD_IN;
            Some(if large { Weapon::LargeMinefield } else { Weapon::SmallMinefield })
        }
        _ => None,
    };
    let entered = field.run_onto(unit, path, |kind| matches!(kind, table::Kind::Mines | table::Kind::TankObstacle));
    entered
        .into_iter()
        .filter_map(|(inches, piece)| Some((hazard(piece)?, measure::point_along(path, inches))))
        .collect()
}

/// The standing wire or tank obstacle nearest `aim`, with the place on it.
fn works_at<'a>(field: &IndexedContext<'a>, aim: TablePoint) -> Option<(&'a Piece, TablePoint)> {
    let works =
        field.terrain.pieces().iter().filter(|it| matches!(it.kind, table::Kind::Wire | table::Kind::TankObstacle));
    let places =
        works.map(|it| (it, if it.contains(aim) { aim } else { polygon::nearest_on_outline(&it.outline, aim) }));
    let near =
        places.filter(|(it, at)| at.distance_to(aim) <= NEAR_WORKS_IN && field.battle.hit_points(it, *at) != Some(0));
    near.min_by(|a, b| a.1.distance_to(aim).total_cmp(&b.1.distance_to(aim)))
}

impl Values {
    fn section(&self, piece: &Piece, at: TablePoint) -> [f64; 2] {
        let (along, each) = (piece.lengthwise(), self.works.section.inches().max(0.5));
        let length = piece.outline.iter().copied().map(&along).fold(0.0, f64::max);
        let last = (length / each - STUB_SHARE).floor().max(0.0);
        let index = (along(at) / each).floor().clamp(0.0, last);
        [index * each, if index < last { (index + 1.0) * each } else { length + each }]
    }

    pub(super) fn observe_works(&self, context: &mut ActionContext, aim: TablePoint) {
        let field = context.field;
        let (Some(unit), Some((piece, at))) = (context.unit, works_at(field, aim)) else {
            return context.require(false, "choose a unit to fire, and aim at standing wire or a tank obstacle");
        };
        let section = polygon::clipped(&piece.outline, piece.lengthwise(), self.section(piece, at));
        let nearest = polygon::nearest_on_outline(&section, unit.at());
        context.measure_range(&unit.placed.base, &field.spot(nearest));
        context.measure(Key::LineOfSight, field.sees_place(unit, nearest));
        let whole =
            if piece.kind == table::Kind::Wire { self.works.wire_hit_points } else { self.works.obstacle_hit_points };
        context.set(PIPS, field.battle.hit_points(piece, at).unwrap_or(whole), FactSource::Roster);
    }

    pub(super) fn settle_works(&self, context: &ActionContext, hits: u32, aim: TablePoint, after: &mut Consequences) {
        let Some((piece, at)) = works_at(context.field, aim) else { return };
        let left = context.count(PIPS).saturating_sub(hits);
        after.say_hits(hits, &format!("the {}", piece.kind));
        after.say(format_args!("That section has {} left.", counted(left as usize, "hit point")));
        after.effects.push(Effect::works(piece.id, self.section(piece, at), left));
    }

    pub(super) fn meet_works(&self, context: &ActionContext, unit: Fighter, after: &mut Consequences) {
        let field = context.field;
        for crossing in field.route(&context.leg).crossings.iter().filter(|_| unit.kind().is_tank()) {
            let Some(wire) = field.terrain.get(crossing.piece).filter(|it| it.kind == table::Kind::Wire) else {
                continue;
            };
            let place = |share: u32| crossing.from_in + (crossing.to_in - crossing.from_in) * f64::from(share) / 16.0;
            let mut sections: Vec<_> =
                (0..=16).map(|share| self.section(wire, measure::point_along(&context.leg, place(share)))).collect();
            sections.dedup();
            after.say(format_args!("{} crushes {} of wire.", unit.name(), counted(sections.len(), "section")));
            after.effects.extend(sections.into_iter().map(|section| Effect::works(wire.id, section, 0)));
        }
        for (hazard, _) in hazards(field, unit, &context.leg) {
            let what = hazard.to_string().replace('-', " ");
            after.say(format_args!("{} runs into a {what}.", unit.name()));
            let order = Order { path: context.leg.clone(), ..unit.order(Action::Hazard) };
            let order = order.with(Fact::Attacker(Key::Weapon), hazard);
            after.owe((format!("Roll for the {what}: {}", unit.name()), order));
        }
    }
}
