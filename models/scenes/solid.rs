//! Solids, and finding the first that a ray meets.

use crate::paint::Paint;
use crate::vector::{UP, V3, heading, splat, v};

/// A solid in its own space, inside the cube from -1 to 1.
#[derive(Clone)]
pub enum Form {
    Ball,
    /// Radius 1 at the bottom and this at the top.
    Cone(f32),
    /// Outward normals with their distances.
    Faceted(Vec<(V3, f32)>),
}

impl Form {
    /// A block whose top is narrower than its bottom by the shares `top_x` and `top_y`.
    pub fn block(top_x: f32, top_y: f32) -> Form {
        Form::wedge([top_x, top_x, top_y].map(|top| (1.0 - top) / 2.0))
    }

    pub fn prism(sides: usize) -> Form {
        let half_turn = std::f32::consts::PI / sides as f32;
        let walls = (0..sides).map(|k| (heading(2.0 * half_turn * k as f32), half_turn.cos()));
        Form::Faceted([(UP, 1.0), (-UP, 1.0)].into_iter().chain(walls).collect())
    }

    /// A block whose front, back and sides lean in by these shares of its length or width.
    pub fn wedge([front, back, sides]: [f32; 3]) -> Form {
        let leaning = [(1.0, 0.0, front), (-1.0, 0.0, back), (0.0, 1.0, sides), (0.0, -1.0, sides)];
        let leaning = leaning.map(|(x, y, lean)| (v(x, y, lean), 1.0 - lean));
        Form::Faceted([(UP, 1.0), (-UP, 1.0)].into_iter().chain(leaning).collect())
    }

    fn meet(&self, from: V3, along: V3) -> Option<(f32, V3)> {
        match self {
            Form::Ball => {
                let (near, _) = roots(along.dot(along), from.dot(along), from.dot(from) - 1.0)?;
                Some((near, from + along * near))
            }
            Form::Cone(top) => meet_cone(*top, from, along),
            Form::Faceted(faces) => {
                let (mut enter, mut leave, mut normal) = (f32::MIN, f32::MAX, UP);
                for &(face, reach) in faces {
                    let speed = face.dot(along);
                    let t = (reach - face.dot(from)) / speed;
                    if speed >= 0.0 {
                        leave = leave.min(t);
                    } else if t > enter {
                        (enter, normal) = (t, face);
                    }
                }
                (enter < leave).then_some((enter, normal))
            }
        }
    }
}

fn roots(a: f32, half_b: f32, c: f32) -> Option<(f32, f32)> {
    let square = half_b * half_b - a * c;
    (square > 0.0).then(|| ((-half_b - square.sqrt()) / a, (-half_b + square.sqrt()) / a))
}

fn meet_cone(top: f32, from: V3, along: V3) -> Option<(f32, V3)> {
    let (cap_z, cap_radius) = if along.z < 0.0 { (1.0, top) } else { (-1.0, 1.0) };
    let to_cap = (cap_z - from.z) / along.z;
    let on_cap = from + along * to_cap;
    if on_cap.x * on_cap.x + on_cap.y * on_cap.y < cap_radius * cap_radius {
        return Some((to_cap, UP * cap_z));
    }
    let slope = (top - 1.0) / 2.0;
    let (radius, growth) = (1.0 + slope * (from.z + 1.0), slope * along.z);
    let (t, _) = roots(
        along.x * along.x + along.y * along.y - growth * growth,
        from.x * along.x + from.y * along.y - radius * growth,
        from.x * from.x + from.y * from.y - radius * radius,
    )?;
    let at = from + along * t;
    (at.z.abs() <= 1.0).then(|| (t, v(at.x, at.y, -slope * (radius + growth * t))))
}

/// Whose a solid is: it decides what the empty table shows and what counts as hiding a base.
#[derive(Clone, Copy, PartialEq)]
pub enum Owner {
    Scenery,
    /// Put down during the game, such as dice.
    Loose,
    Unit(usize),
}

#[derive(Clone)]
pub struct Solid {
    form: Form,
    centre: V3,
    to_local: [V3; 3],
    reach: V3,
    pub paint: Paint,
    /// For the upper face, where it differs.
    pub top: Option<Paint>,
    pub owner: Owner,
}

impl Solid {
    /// `axes` are square to each other and as long as the solid's half sizes.
    pub fn new(form: Form, centre: V3, axes: [V3; 3], paint: Paint, owner: Owner) -> Self {
        let reach = match form {
            Form::Ball => axes.iter().fold(splat(0.0), |sum, &axis| sum + axis * axis).map(f32::sqrt),
            _ => axes.iter().fold(splat(0.0), |sum, axis| sum + axis.map(f32::abs)),
        };
        Self { form, centre, to_local: axes.map(|axis| axis * (1.0 / axis.dot(axis))), reach, paint, top: None, owner }
    }

    /// With the model that it is part of, whose middle goes `from` one place `to` another.
    pub fn carry(&mut self, from: V3, to: V3, turn: f32) {
        let axes = self.to_local.map(|axis| axis.turned(turn) * (1.0 / axis.dot(axis)));
        let centre = to + (self.centre - from).turned(turn);
        *self = Self { top: self.top, ..Self::new(self.form.clone(), centre, axes, self.paint, self.owner) };
    }

    fn turn(&self, direction: V3) -> V3 {
        v(self.to_local[0].dot(direction), self.to_local[1].dot(direction), self.to_local[2].dot(direction))
    }

    pub fn local(&self, point: V3) -> V3 {
        self.turn(point - self.centre)
    }

    /// How far a point on the surface is from the nearest sharp edge, in inches.
    pub fn edge_distance(&self, point: V3) -> f32 {
        let (local, [x, y, z]) = (self.local(point), self.to_local);
        let gap = |face: V3, reach: f32| (reach - face.dot(local)) / (x * face.x + y * face.y + z * face.z).length();
        match &self.form {
            Form::Ball => f32::MAX,
            Form::Cone(top) => gap(UP * local.z.signum(), 1.0).max(gap(v(local.x, local.y, 0.0).unit(), *top)),
            Form::Faceted(faces) => {
                let gaps = faces.iter().map(|&(face, reach)| gap(face, reach));
                gaps.fold([f32::MAX; 2], |[least, next], gap| [least.min(gap), next.min(least.max(gap))])[1]
            }
        }
    }

    /// The point along the solid's own axes, in inches.
    pub fn local_inches(&self, point: V3) -> V3 {
        self.local(point)
            * v(self.to_local[0].length(), self.to_local[1].length(), self.to_local[2].length()).map(f32::recip)
    }
}

pub struct Hit<'a> {
    pub distance: f32,
    pub normal: V3,
    pub solid: &'a Solid,
}

struct Node {
    low: V3,
    high: V3,
    /// The node to go on with when the ray misses this one.
    skip: usize,
    solids: std::ops::Range<usize>,
}

/// A bounding-volume tree, flattened in depth-first order.
pub struct Tree {
    solids: Vec<Solid>,
    nodes: Vec<Node>,
}

fn bounds(solids: &[Solid]) -> (V3, V3) {
    solids.iter().fold((splat(f32::MAX), splat(f32::MIN)), |(low, high), solid| {
        (low.zip(solid.centre - solid.reach, f32::min), high.zip(solid.centre + solid.reach, f32::max))
    })
}

/// Sorts `solids` along the best axis and returns where to cut them, by the surface-area heuristic.
fn split(solids: &mut [Solid]) -> usize {
    let cost = |part: &[Solid]| {
        let (low, high) = bounds(part);
        let size = high - low;
        (size.x * size.y + size.y * size.z + size.z * size.x) * part.len() as f32
    };
    let sort = |solids: &mut [Solid], axis| solids.sort_by(|a, b| a.centre.axis(axis).total_cmp(&b.centre.axis(axis)));
    let mut best = (f32::MAX, 0, 1);
    for axis in 0..3 {
        sort(solids, axis);
        for cut in (1..solids.len()).step_by(solids.len() / 12 + 1) {
            let total = cost(&solids[..cut]) + cost(&solids[cut..]);
            if total < best.0 {
                best = (total, axis, cut);
            }
        }
    }
    sort(solids, best.1);
    best.2
}

impl Tree {
    pub fn new(solids: Vec<Solid>) -> Self {
        let mut tree = Self { solids, nodes: Vec::new() };
        if !tree.solids.is_empty() {
            tree.grow(0, tree.solids.len());
        }
        tree
    }

    fn grow(&mut self, start: usize, end: usize) {
        let (low, high) = bounds(&self.solids[start..end]);
        let (index, leaf) = (self.nodes.len(), end - start <= 2);
        self.nodes.push(Node { low, high, skip: 0, solids: if leaf { start..end } else { 0..0 } });
        if !leaf {
            let cut = start + split(&mut self.solids[start..end]);
            self.grow(start, cut);
            self.grow(cut, end);
        }
        self.nodes[index].skip = self.nodes.len();
    }

    /// The nearest solid within `limit` that `counts`; with `any`, the first found.
    pub fn cast(
        &self,
        from: V3,
        along: V3,
        mut limit: f32,
        any: bool,
        counts: impl Fn(Owner) -> bool,
    ) -> Option<Hit<'_>> {
        let (pace, mut index, mut found) = (along.map(f32::recip), 0, None);
        let (least, most) = (|a: f32, b: f32| if a < b { a } else { b }, |a: f32, b: f32| if a > b { a } else { b });
        while let Some(node) = self.nodes.get(index) {
            let (a, b) = ((node.low - from) * pace, (node.high - from) * pace);
            let (near, far) = (a.zip(b, least), a.zip(b, most));
            if most(most(near.x, near.y), most(near.z, 0.0)) > least(least(far.x, far.y), least(far.z, limit)) {
                index = node.skip;
                continue;
            }
            index += 1;
            for solid in self.solids[node.solids.clone()].iter().filter(|solid| counts(solid.owner)) {
                if let Some((distance, normal)) = solid.form.meet(solid.local(from), solid.turn(along))
                    && distance > 1e-3
                    && distance < limit
                {
                    let [x, y, z] = solid.to_local;
                    found = Some(Hit { distance, normal: (x * normal.x + y * normal.y + z * normal.z).unit(), solid });
                    if any {
                        return found;
                    }
                    limit = distance;
                }
            }
        }
        found
    }
}
