//! Plain geometry of closed outlines and segments.

use crate::units::TablePoint;

/// Each side in turn, the closing one included.
pub fn sides(outline: &[TablePoint]) -> impl Iterator<Item = (TablePoint, TablePoint)> + '_ {
    outline.iter().copied().zip(outline.iter().copied().cycle().skip(1))
}

pub fn contains(outline: &[TablePoint], point: TablePoint) -> bool {
    let to_the_right = |(a, b): &(TablePoint, TablePoint)| {
        (a.y > point.y) != (b.y > point.y) && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)
    };
    sides(outline).filter(to_the_right).count() % 2 == 1
}

/// Those of a square grid through its middle that are inside it.
pub fn places_in(outline: &[TablePoint], step: f64) -> Vec<TablePoint> {
    let (middle, radius) = bounding_circle(outline);
    let along = || (-(radius / step) as i32..=(radius / step) as i32).map(|index| f64::from(index) * step);
    along().flat_map(|y| along().map(move |x| middle.offset(x, y))).filter(|at| contains(outline, *at)).collect()
}

/// Positive when the outline turns from x towards y.
pub fn signed_area(outline: &[TablePoint]) -> f64 {
    sides(outline).map(|(a, b)| a.x * b.y - b.x * a.y).sum::<f64>() / 2.0
}

/// The first two sides, not being neighbours, that cross or touch.
pub fn meeting_sides(outline: &[TablePoint]) -> Option<[usize; 2]> {
    type Side = (TablePoint, TablePoint);
    let turn = |(a, b): Side, to: TablePoint| (b.x - a.x) * (to.y - a.y) - (b.y - a.y) * (to.x - a.x);
    let reaches = |line: Side, (c, d): Side| {
        let (a, b) = line;
        // Comparing their extents tells apart two sides on one line.
        turn(line, c) * turn(line, d) <= 0.0 && a.x.min(b.x) <= c.x.max(d.x) && a.y.min(b.y) <= c.y.max(d.y)
    };
    let sides: Vec<_> = sides(outline).collect();
    let mut pairs = (0..sides.len())
        .flat_map(|first| (first + 2..sides.len() - usize::from(first == 0)).map(move |second| [first, second]));
    pairs.find(|&[first, second]| reaches(sides[first], sides[second]) && reaches(sides[second], sides[first]))
}

pub fn nearest_on_segment(a: TablePoint, b: TablePoint, point: TablePoint) -> TablePoint {
    let (dx, dy) = (b.x - a.x, b.y - a.y);
    let squared = dx * dx + dy * dy;
    if squared == 0.0 {
        return a;
    }
    a.towards(b, (((point.x - a.x) * dx + (point.y - a.y) * dy) / squared).clamp(0.0, 1.0))
}

/// Whether `point` is within `reach` of the segment. It takes no square root, since it sifts whole tables.
pub fn near_segment(a: TablePoint, b: TablePoint, point: TablePoint, reach: f64) -> bool {
    let nearest = nearest_on_segment(a, b, point);
    let (dx, dy) = (nearest.x - point.x, nearest.y - point.y);
    dx * dx + dy * dy <= reach * reach
}

pub fn nearest_on_outline(outline: &[TablePoint], point: TablePoint) -> TablePoint {
    sides(outline)
        .map(|(a, b)| nearest_on_segment(a, b, point))
        .min_by(|p, q| p.distance_to(point).total_cmp(&q.distance_to(point)))
        .unwrap_or(point)
}

/// The centre and radius of a circle that holds the outline.
pub fn bounding_circle(outline: &[TablePoint]) -> (TablePoint, f64) {
    let (mut low, mut high) = (TablePoint::new(f64::MAX, f64::MAX), TablePoint::new(f64::MIN, f64::MIN));
    for point in outline {
        low = TablePoint::new(low.x.min(point.x), low.y.min(point.y));
        high = TablePoint::new(high.x.max(point.x), high.y.max(point.y));
    }
    (low.towards(high, 0.5), low.distance_to(high) / 2.0)
}

/// Fills `found` with the sorted distances at which the whole line through `from`, along the unit vector `along`,
/// meets the outline: in, out, in, out. A corner on the line counts as lying to one side, so there are always pairs.
pub fn crossings(outline: &[TablePoint], from: TablePoint, along: [f64; 2], found: &mut Vec<f64>) {
    found.clear();
    let place = |point: &TablePoint| {
        let (dx, dy) = (point.x - from.x, point.y - from.y);
        (dx * along[0] + dy * along[1], dy * along[0] - dx * along[1])
    };
    let Some(mut before) = outline.last().map(place) else { return };
    for now in outline.iter().map(place) {
        if (before.1 > 0.0) != (now.1 > 0.0) {
            found.push(before.0 + (now.0 - before.0) * before.1 / (before.1 - now.1));
        }
        before = now;
    }
    found.sort_unstable_by(f64::total_cmp);
}

/// The stretches of the segment that lie inside the outline, as inches from `from`.
pub fn stretches_inside(outline: &[TablePoint], from: TablePoint, to: TablePoint) -> Vec<[f64; 2]> {
    let length = from.distance_to(to);
    if length == 0.0 {
        return Vec::new();
    }
    let mut found = Vec::new();
    crossings(outline, from, [(to.x - from.x) / length, (to.y - from.y) / length], &mut found);
    found.chunks_exact(2).map(|pair| [pair[0].max(0.0), pair[1].min(length)]).filter(|[a, b]| a < b).collect()
}

/// The part of the outline in which `place`, a measure along some straight line, is from `least` to `most`.
pub fn clipped(outline: &[TablePoint], place: impl Fn(TablePoint) -> f64, [least, most]: [f64; 2]) -> Vec<TablePoint> {
    let keep = |outline: &[TablePoint], margin: &dyn Fn(TablePoint) -> f64| -> Vec<TablePoint> {
        let of_side = |(a, b): (TablePoint, TablePoint)| {
            let (here, there) = (margin(a), margin(b));
            [(here >= 0.0).then_some(a), (here * there < 0.0).then(|| a.towards(b, here / (here - there)))]
        };
        sides(outline).flat_map(of_side).flatten().collect()
    };
    keep(&keep(outline, &|at| place(at) - least), &|at| most - place(at))
}

/// The outline with every side pushed outwards by a hair's breadth, `by`.
pub fn grown(outline: &[TablePoint], by: f64) -> Vec<TablePoint> {
    let outwards = by * signed_area(outline).signum();
    let count = outline.len();
    (0..count)
        .map(|index| {
            let corner = outline[index];
            let before = normal(outline[(index + count - 1) % count], corner);
            let [x, y] = mitred(before, normal(corner, outline[(index + 1) % count]));
            corner.offset(x * outwards, y * outwards)
        })
        .collect()
}

/// The outline of a strip along a line, with square ends.
pub fn thickened(line: &[TablePoint], width: f64) -> Vec<TablePoint> {
    let beside = |index: usize, side: f64| {
        let [x, y] = mitre(line, index);
        line[index].offset(x * side * width / 2.0, y * side * width / 2.0)
    };
    let indices = || 0..line.len();
    indices().map(|index| beside(index, 1.0)).chain(indices().rev().map(|index| beside(index, -1.0))).collect()
}

/// The step from a point of an open line that takes the sides on either hand of it one unit sideways.
pub fn mitre(line: &[TablePoint], index: usize) -> [f64; 2] {
    let side = |first: usize| {
        let first = first.min(line.len().saturating_sub(2));
        line.get(first..first + 2).map_or([0.0; 2], |ends| normal(ends[0], ends[1]))
    };
    mitred(side(index.saturating_sub(1)), side(index))
}

fn normal(a: TablePoint, b: TablePoint) -> [f64; 2] {
    let length = a.distance_to(b).max(f64::MIN_POSITIVE);
    [(b.y - a.y) / length, (a.x - b.x) / length]
}

fn mitred(before: [f64; 2], after: [f64; 2]) -> [f64; 2] {
    // The floor keeps a needle-sharp corner from shooting out.
    let reach = 1.0 / (1.0 + before[0] * after[0] + before[1] * after[1]).max(0.25);
    [(before[0] + after[0]) * reach, (before[1] + after[1]) * reach]
}

/// The ends of an open line, and as few of its other points as keep all of it within `slack`.
pub fn simplified(line: &[TablePoint], slack: f64) -> Vec<TablePoint> {
    let [first, inner @ .., last] = line else { return line.to_vec() };
    let off = inner.iter().map(|point| nearest_on_segment(*first, *last, *point).distance_to(*point));
    match (1..).zip(off).max_by(|a, b| a.1.total_cmp(&b.1)).filter(|(_, off)| *off > slack) {
        Some((bend, _)) => [&simplified(&line[..=bend], slack)[..], &simplified(&line[bend..], slack)[1..]].concat(),
        None => vec![*first, *last],
    }
}

/// The corners of the smallest convex outline around the points.
pub fn hull(mut points: Vec<TablePoint>) -> Vec<TablePoint> {
    points.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    let half = |points: &mut dyn Iterator<Item = &TablePoint>| {
        let mut chain: Vec<TablePoint> = Vec::new();
        for &point in points {
            while matches!(chain[..], [.., a, b] if signed_area(&[a, b, point]) <= 0.0) {
                chain.pop();
            }
            chain.push(point);
        }
        chain.pop();
        chain
    };
    [half(&mut points.iter()), half(&mut points.iter().rev())].concat()
}

/// The farthest that either outline's corners, or the middles of its sides, lie from the other.
pub fn farthest_apart(one: &[TablePoint], other: &[TablePoint]) -> f64 {
    let from = |own: &[TablePoint], theirs: &[TablePoint]| {
        let points = sides(own).flat_map(|(a, b)| [a, a.towards(b, 0.5)]);
        points.map(|point| nearest_on_outline(theirs, point).distance_to(point)).fold(0.0, f64::max)
    };
    from(one, other).max(from(other, one))
}
