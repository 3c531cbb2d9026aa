//! The geometry of footprints. Round bases stay true circles, and ovals true ellipses.

use super::{BaseSpec, Footprint, Shape};
use crate::units::TablePoint;
use std::f64::consts::{FRAC_1_SQRT_2, TAU};

impl BaseSpec {
    pub fn at(self, at: TablePoint, angle_deg: f64) -> Footprint {
        Footprint { shape: self.shape, size_in: self.size_in, at, angle_deg }
    }
}

impl Footprint {
    /// `25 mm`, `50 × 32 mm`.
    pub fn whole_mm(&self) -> String {
        let [a, b] = self.size_in.map(|side| (side * crate::units::MM_PER_INCH).round());
        if a == b && self.shape == Shape::Round { format!("{a} mm") } else { format!("{a} × {b} mm") }
    }

    pub fn round(at: TablePoint, diameter_in: f64) -> Self {
        Self { shape: Shape::Round, size_in: [diameter_in; 2], at, angle_deg: 0.0 }
    }

    /// Whether either holds the other's centre, so that the two cannot both be bases.
    pub fn overlaps_centre(&self, other: &Self) -> bool {
        self.contains(other.at) || other.contains(self.at)
    }

    pub fn spec(&self) -> BaseSpec {
        BaseSpec { shape: self.shape, size_in: self.size_in }
    }

    /// The distance from the centre to the farthest point of the rim.
    pub fn outer_radius(&self) -> f64 {
        let [a, b] = self.halves();
        if self.shape == Shape::Rect { (a * a + b * b).sqrt() } else { a.max(b) }
    }

    /// The distance from the centre to the nearest point of the rim.
    pub fn inner_radius(&self) -> f64 {
        self.size_in[0].min(self.size_in[1]) / 2.0
    }

    /// About `points` points around the rim. A rectangle's include its corners, so it gets a multiple of four.
    pub fn outline(&self, points: usize) -> Vec<TablePoint> {
        if self.shape == Shape::Rect {
            let (corners, each) = (self.corners(), points.div_ceil(4).max(1));
            let point =
                |n: usize| corners[n / each].towards(corners[(n / each + 1) % 4], (n % each) as f64 / each as f64);
            return (0..4 * each).map(point).collect();
        }
        (0..points).map(|n| self.on_ellipse(TAU * n as f64 / points as f64)).collect()
    }

    /// The distance to the rim, negative inside.
    pub fn signed_distance(&self, point: TablePoint) -> f64 {
        if self.shape == Shape::Round {
            return self.at.distance_to(point) - self.size_in[0] / 2.0;
        }
        self.nearest_and_distance(point).1
    }

    /// The nearest point of the rim, and the signed distance to it.
    pub fn nearest_and_distance(&self, point: TablePoint) -> (TablePoint, f64) {
        let rim = self.nearest_on_rim(point);
        // Every footprint is convex, so a point is inside when it lies from the rim towards the centre.
        let outward = (point.x - rim.x) * (rim.x - self.at.x) + (point.y - rim.y) * (rim.y - self.at.y);
        (rim, rim.distance_to(point).copysign(outward))
    }

    pub fn contains(&self, point: TablePoint) -> bool {
        let ([x, y], [a, b]) = (self.local(point), self.halves());
        match self.shape {
            Shape::Rect => x.abs() <= a && y.abs() <= b,
            Shape::Round | Shape::Oval => (x / a).powi(2) + (y / b).powi(2) <= 1.0,
        }
    }

    pub fn nearest_on_rim(&self, point: TablePoint) -> TablePoint {
        if self.shape == Shape::Round && point != self.at {
            return self.at.towards(point, self.size_in[0] / 2.0 / self.at.distance_to(point));
        }
        let ([x, y], [a, b]) = (self.local(point), self.halves());
        let [u, v] = match self.shape {
            Shape::Rect if x.abs() > a || y.abs() > b => [x.abs().min(a), y.abs().min(b)],
            Shape::Rect if a - x.abs() < b - y.abs() => [a, y.abs()],
            Shape::Rect => [x.abs(), b],
            Shape::Round | Shape::Oval => nearest_on_ellipse([a, b], [x.abs(), y.abs()]),
        };
        self.placed([u.copysign(x), v.copysign(y)])
    }

    /// How far the footprint reaches from its centre along the unit vector `along`.
    pub fn reach_along(&self, along: [f64; 2]) -> f64 {
        let ([x, y], [a, b]) = (self.unturned(along), self.halves());
        if self.shape == Shape::Rect { a * x.abs() + b * y.abs() } else { (a * x).hypot(b * y) }
    }

    /// The distances at which the whole line through `from`, along the unit vector `along`, enters and leaves.
    pub fn crossing(&self, from: TablePoint, along: [f64; 2]) -> Option<[f64; 2]> {
        let ([x, y], [dx, dy], [a, b]) = (self.local(from), self.unturned(along), self.halves());
        let (x, y, dx, dy) = (x / a, y / b, dx / a, dy / b);
        if self.shape == Shape::Rect {
            let slab = |start: f64, step: f64| {
                let (one, other) = ((-1.0 - start) / step, (1.0 - start) / step);
                (one.min(other), one.max(other))
            };
            let (across, down) = (slab(x, dx), slab(y, dy));
            let (enters, leaves) = (across.0.max(down.0), across.1.min(down.1));
            return (enters <= leaves).then_some([enters, leaves]);
        }
        let (square, half_linear) = (dx * dx + dy * dy, x * dx + y * dy);
        let discriminant = half_linear * half_linear - square * (x * x + y * y - 1.0);
        (discriminant >= 0.0).then(|| [-1.0, 1.0].map(|sign| (sign * discriminant.sqrt() - half_linear) / square))
    }

    /// Edge to edge; 0 when they touch or overlap.
    pub fn gap_to(&self, other: &Self) -> f64 {
        let (mine, theirs) = self.nearest_points(other);
        mine.distance_to(theirs)
    }

    /// The point of each that is nearest the other; the same point twice when they touch or overlap.
    /// Between parallel sides it is the middle of the stretch where they face each other.
    pub fn nearest_points(&self, other: &Self) -> (TablePoint, TablePoint) {
        let apart = match (self.shape, other.shape) {
            _ if self.contains(other.at) || other.contains(self.at) => None,
            (Shape::Round, _) => self.round_nearest(other),
            (_, Shape::Round) => other.round_nearest(self).map(|(theirs, mine)| (mine, theirs)),
            (Shape::Oval, _) => self.oval_nearest(other),
            (_, Shape::Oval) => other.oval_nearest(self).map(|(theirs, mine)| (mine, theirs)),
            (Shape::Rect, Shape::Rect) => self.rects_nearest(other),
        };
        apart.unwrap_or_else(|| {
            let meeting = self.at.towards(other.at, self.outer_radius() / (self.outer_radius() + other.outer_radius()));
            (meeting, meeting)
        })
    }

    fn round_nearest(&self, other: &Self) -> Option<(TablePoint, TablePoint)> {
        let theirs = other.nearest_on_rim(self.at);
        let share = self.size_in[0] / 2.0 / self.at.distance_to(theirs);
        (share < 1.0).then(|| (self.at.towards(theirs, share), theirs))
    }

    fn oval_nearest(&self, other: &Self) -> Option<(TablePoint, TablePoint)> {
        const COARSE_STEPS: usize = 48;
        let gap = |turn: f64| (other.signed_distance(self.on_ellipse(turn)), turn);
        let nearer = |a: (f64, f64), b: (f64, f64)| if b.0 < a.0 { b } else { a };
        let mut step = TAU / COARSE_STEPS as f64;
        let mut best = (1..COARSE_STEPS).map(|n| gap(step * n as f64)).fold(gap(0.0), nearer);
        while step > 1e-5 {
            step /= 2.0;
            best = nearer(nearer(best, gap(best.1 - step)), gap(best.1 + step));
        }
        let mine = self.on_ellipse(best.1);
        (best.0 > 0.0).then(|| (mine, other.nearest_on_rim(mine)))
    }

    fn rects_nearest(&self, other: &Self) -> Option<(TablePoint, TablePoint)> {
        let separates = |angle_deg: f64| {
            let (sin, cos) = angle_deg.to_radians().sin_cos();
            let apart = (other.at.x - self.at.x) * cos + (other.at.y - self.at.y) * sin;
            apart.abs() > self.reach_along([cos, sin]) + other.reach_along([cos, sin])
        };
        if ![self.angle_deg, other.angle_deg].into_iter().any(|angle| separates(angle) || separates(angle + 90.0)) {
            return None;
        }
        let from_mine = self.corners().map(|corner| (corner, other.nearest_on_rim(corner)));
        let from_theirs = other.corners().map(|corner| (self.nearest_on_rim(corner), corner));
        let pairs = || from_mine.into_iter().chain(from_theirs);
        let least = pairs().map(|(a, b)| a.distance_to(b)).fold(f64::INFINITY, f64::min);
        let mut tied = pairs().filter(|(a, b)| a.distance_to(*b) <= least + 1e-9);
        let first = tied.next()?;
        let last = tied.max_by(|p, q| p.0.distance_to(first.0).total_cmp(&q.0.distance_to(first.0))).unwrap_or(first);
        Some((first.0.towards(last.0, 0.5), first.1.towards(last.1, 0.5)))
    }

    fn halves(&self) -> [f64; 2] {
        self.size_in.map(|side| side / 2.0)
    }

    fn corners(&self) -> [TablePoint; 4] {
        let [a, b] = self.halves();
        [[a, b], [-a, b], [-a, -b], [a, -b]].map(|corner| self.placed(corner))
    }

    fn on_ellipse(&self, turn: f64) -> TablePoint {
        let [a, b] = self.halves();
        self.placed([a * turn.cos(), b * turn.sin()])
    }

    fn sin_cos(&self) -> (f64, f64) {
        if self.shape == Shape::Round { (0.0, 1.0) } else { self.angle_deg.to_radians().sin_cos() }
    }

    fn unturned(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        let (sin, cos) = self.sin_cos();
        [x * cos + y * sin, y * cos - x * sin]
    }

    fn local(&self, point: TablePoint) -> [f64; 2] {
        self.unturned([point.x - self.at.x, point.y - self.at.y])
    }

    fn placed(&self, [x, y]: [f64; 2]) -> TablePoint {
        let (sin, cos) = self.sin_cos();
        self.at.offset(x * cos - y * sin, x * sin + y * cos)
    }
}

/// In the first quadrant. Each round treats the rim as its circle of curvature, which converges in a few.
fn nearest_on_ellipse([a, b]: [f64; 2], [x, y]: [f64; 2]) -> [f64; 2] {
    let length = |x: f64, y: f64| (x * x + y * y).sqrt();
    let (mut cos, mut sin) = (FRAC_1_SQRT_2, FRAC_1_SQRT_2);
    for _ in 0..if a == b { 1 } else { 6 } {
        let centre = [(a * a - b * b) * cos.powi(3) / a, (b * b - a * a) * sin.powi(3) / b];
        let (radius, away) = (length(a * cos - centre[0], b * sin - centre[1]), length(x - centre[0], y - centre[1]));
        if away == 0.0 {
            break;
        }
        let u = (((x - centre[0]) * radius / away + centre[0]) / a).clamp(0.0, 1.0);
        let v = (((y - centre[1]) * radius / away + centre[1]) / b).clamp(0.0, 1.0);
        if u + v == 0.0 {
            break;
        }
        (cos, sin) = (u / length(u, v), v / length(u, v));
    }
    [a * cos, b * sin]
}

#[cfg(test)]
pub mod tests {
    use super::*;
    use crate::table::polygon;
    use proptest::prelude::*;

    pub fn seeded() -> ProptestConfig {
        let rng_seed = proptest::test_runner::RngSeed::Fixed(1944);
        ProptestConfig { cases: 128, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
    }

    pub fn any_footprint(within_in: f64) -> impl Strategy<Value = Footprint> {
        (0..3, 0.6..3.5, 0.6..3.5, 0.0..within_in, 0.0..within_in, 0.0..360.0).prop_map(
            |(shape, a, b, x, y, angle_deg)| {
                let (shape, size_in) = match shape {
                    0 => (Shape::Round, [a, a]),
                    1 => (Shape::Oval, [a, b]),
                    _ => (Shape::Rect, [a, b]),
                };
                Footprint { shape, size_in, at: TablePoint::new(x, y), angle_deg }
            },
        )
    }

    fn rect(x: f64, y: f64, size_in: [f64; 2], angle_deg: f64) -> Footprint {
        Footprint { shape: Shape::Rect, size_in, at: TablePoint::new(x, y), angle_deg }
    }

    #[test]
    fn overlapping_bases_are_no_distance_apart() {
        let round = Footprint::round(TablePoint::new(5.0, 5.0), 1.0);
        assert_eq!(round.gap_to(&round), 0.0);
        assert_eq!(round.gap_to(&Footprint::round(TablePoint::new(5.9, 5.0), 1.0)), 0.0);
        // A cross: neither holds a corner or the centre of the other.
        assert_eq!(rect(0.0, 0.0, [6.0, 0.5], 0.0).gap_to(&rect(2.0, 2.0, [6.0, 0.5], 90.0)), 0.0);
    }

    #[test]
    fn parallel_squares_are_measured_between_the_middles_of_their_facing_sides() {
        let (mine, theirs) = rect(0.0, 0.0, [2.0, 2.0], 0.0).nearest_points(&rect(5.0, 1.0, [2.0, 2.0], 90.0));
        assert!(mine.distance_to(TablePoint::new(1.0, 0.5)) < 1e-9, "{mine:?}");
        assert!(theirs.distance_to(TablePoint::new(4.0, 0.5)) < 1e-9, "{theirs:?}");
        let nudged = rect(0.0, 0.0, [2.0, 2.0], 0.01).gap_to(&rect(5.0, 1.0, [2.0, 2.0], 90.0));
        assert!((nudged - 3.0).abs() < 1e-3);
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn the_gap_is_the_same_both_ways_and_matches_a_search(a in any_footprint(8.0), b in any_footprint(8.0)) {
            let (rim_a, rim_b) = (a.outline(160), b.outline(160));
            let to = |rim: &[TablePoint], point: TablePoint| match polygon::contains(rim, point) {
                true => 0.0,
                false => polygon::nearest_on_outline(rim, point).distance_to(point),
            };
            let both_ways = rim_a.iter().map(|p| to(&rim_b, *p)).chain(rim_b.iter().map(|p| to(&rim_a, *p)));
            let searched = both_ways.fold(f64::INFINITY, f64::min);
            prop_assert!((a.gap_to(&b) - b.gap_to(&a)).abs() < 1e-6);
            prop_assert!((a.gap_to(&b) - searched).abs() < 2e-3, "{} against {searched}", a.gap_to(&b));
        }

        #[test]
        fn signed_distance_matches_a_search(footprint in any_footprint(3.0), x in -1.0..4.0, y in -1.0..4.0) {
            let (point, rim) = (TablePoint::new(x, y), footprint.outline(400));
            let sign = if polygon::contains(&rim, point) { -1.0 } else { 1.0 };
            let searched = sign * polygon::nearest_on_outline(&rim, point).distance_to(point);
            prop_assert!((footprint.signed_distance(point) - searched).abs() < 2e-3);
        }

        #[test]
        fn a_line_through_the_centre_enters_and_leaves_on_the_rim(footprint in any_footprint(3.0), turn in 0.0..TAU) {
            let (sin, cos) = turn.sin_cos();
            let from = footprint.at.offset(-9.0 * cos, -9.0 * sin);
            for distance in footprint.crossing(from, [cos, sin]).unwrap() {
                prop_assert!(footprint.signed_distance(from.offset(distance * cos, distance * sin)).abs() < 1e-4);
            }
        }
    }
}
