//! The way that a base took between two places where it was seen.

use crate::table::{Footprint, Piece, Terrain, polygon};
use crate::units::TablePoint;
use crate::vision::range::direction;

/// A base put down this near a drawn path is on it.
const ON_PATH_IN: f64 = 0.75;
/// A base that overlaps a piece by less than this has only brushed it.
const BRUSH_IN: f64 = 0.1;
/// Far longer than any table.
const MOST_STEPS: f64 = 10_000.0;

pub fn length_of(path: &[TablePoint]) -> f64 {
    path.windows(2).fold(0.0, |gone, leg| gone + leg[0].distance_to(leg[1]))
}

pub fn point_along(path: &[TablePoint], inches: f64) -> TablePoint {
    let mut left = inches;
    for leg in path.windows(2) {
        let length = leg[0].distance_to(leg[1]);
        if left < length {
            return leg[0].towards(leg[1], left / length);
        }
        left -= length;
    }
    path.last().copied().unwrap_or_default()
}

/// As far as so many inches along it.
pub fn first_part(path: &[TablePoint], inches: f64) -> Vec<TablePoint> {
    let passed = (1..path.len()).take_while(|&end| length_of(&path[..=end]) < inches).count();
    path.iter().take(passed + 1).copied().chain([point_along(path, inches)]).collect()
}

/// Each distance along the path at which some of a base runs onto an outline that it was clear of.
pub fn runs_onto(path: &[TablePoint], base: &Footprint, outline: &[TablePoint]) -> Vec<f64> {
    let size_in = base.size_in.map(|side| (side - 2.0 * BRUSH_IN).max(BRUSH_IN));
    let ((middle, radius), length) = (polygon::bounding_circle(outline), length_of(path));
    let is_on = |inches: f64| {
        let base = Footprint { at: point_along(path, inches), size_in, ..*base };
        let is_under = |(from, to): (TablePoint, TablePoint)| {
            let across = base.crossing(from, direction(from, to));
            across.is_some_and(|[enters, leaves]| enters <= from.distance_to(to) && leaves >= 0.0)
        };
        base.at.distance_to(middle) <= radius + base.outer_radius()
            && (polygon::contains(outline, base.at) || polygon::sides(outline).any(is_under))
    };
    let places =
        (0..=(length / BRUSH_IN).ceil().min(MOST_STEPS) as u32).map(|step| (f64::from(step) * BRUSH_IN).min(length));
    let places: Vec<_> = places.map(|inches| (inches, is_on(inches))).collect();
    places.windows(2).filter(|pair| pair[1].1 && !pair[0].1).map(|pair| pair[1].0).collect()
}

/// The part of a drawn path between two places, if both lie on it in that order.
pub fn followed(drawn: &[TablePoint], from: TablePoint, to: TablePoint) -> Option<Vec<TablePoint>> {
    let leg_under = |at: TablePoint| {
        let gaps = drawn.windows(2).map(|leg| polygon::nearest_on_segment(leg[0], leg[1], at).distance_to(at));
        gaps.enumerate().filter(|(_, gap)| *gap <= ON_PATH_IN).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(leg, _)| leg)
    };
    let bends = drawn.get(leg_under(from)? + 1..=leg_under(to)?)?;
    Some([&[from], bends, &[to]].concat())
}

/// Straight, but in and out of a building by the handiest door or window that can be walked to.
fn through_openings(from: TablePoint, to: TablePoint, terrain: &Terrain) -> Vec<TablePoint> {
    let way = |inside: TablePoint, outside: TablePoint| {
        let parts_them = |piece: &&Piece| piece.kind.is_roofed() && !piece.contains(outside);
        let building = terrain.pieces_at(inside).filter(parts_them).max_by(|a, b| a.area().total_cmp(&b.area()))?;
        let is_in_view = |door: &TablePoint| {
            polygon::stretches_inside(&building.outline, outside, *door).iter().all(|[from, to]| to - from < 0.05)
        };
        let by = |door: &TablePoint| length_of(&[inside, *door, outside]);
        let doors = building.openings_on_walls().map(|opening| opening.at);
        doors.filter(is_in_view).min_by(|a, b| by(a).total_cmp(&by(b)))
    };
    [Some(from), way(from, to), way(to, from), Some(to)].into_iter().flatten().collect()
}

/// From one place to another by any doors, and round the first building that lies right across the way, by its shorter side.
pub fn likeliest_way(from: TablePoint, to: TablePoint, radius_in: f64, terrain: &Terrain) -> Vec<TablePoint> {
    let (direct, pieces) = (through_openings(from, to, terrain), terrain.pieces().iter());
    let is_across = |piece: &&Piece| {
        let is_crossed = !polygon::stretches_inside(&piece.outline, from, to).is_empty();
        piece.kind.is_roofed() && is_crossed && !piece.contains(from) && !piece.contains(to)
    };
    let Some(building) = pieces.filter(|_| direct.len() == 2).find(is_across) else { return direct };
    // An end that is too near the wall to be on the way round is inside the hull, and the way is then tight.
    let round = |margin_in: f64| {
        let mut hull = polygon::hull([polygon::grown(&building.outline, margin_in), vec![from, to]].concat());
        let start = hull.iter().position(|at| *at == from)?;
        hull.rotate_left(start);
        let end = hull.iter().position(|at| *at == to)?;
        let back = [from].into_iter().chain(hull[end..].iter().rev().copied()).collect();
        [hull[..=end].to_vec(), back].into_iter().min_by(|a: &Vec<_>, b| length_of(a).total_cmp(&length_of(b)))
    };
    round(radius_in).or_else(|| round(0.02)).unwrap_or(direct)
}
