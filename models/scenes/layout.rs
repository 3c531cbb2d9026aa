//! Finds room on a table for scenery, troops and clutter.

use crate::camera::Camera;
use crate::kit::Kit;
use crate::mount::{Kind, Mount};
use crate::paint::{Paint, Pattern};
use crate::random::Random;
use crate::solid::{Form, Owner, Solid};
use crate::troops::Army;
use crate::vector::{UP, V3, heading, splat, v};
use crate::{buildings, clutter, scenery};
use std::f32::consts::FRAC_PI_2;

pub const A4: Mount = Mount { kind: Kind::Stand, length: 297.0 / 25.4, width: 210.0 / 25.4 };

#[derive(Clone)]
pub struct Unit {
    pub mount: Mount,
    pub angle: f32,
    pub centre: V3,
    pub outline: Vec<V3>,
    /// Its centre and angle when it was painted, if it has moved since.
    first: Option<(V3, f32)>,
    pub is_lost: bool,
}

impl Unit {
    /// Paint is a pattern in space, so a point of a unit that has moved takes its colour from where it began.
    pub fn where_painted(&self, point: V3) -> V3 {
        self.first.map_or(point, |(centre, angle)| centre + (point - self.centre).turned(angle - self.angle))
    }
}

/// Where things are put down.
#[derive(Clone, Copy)]
pub enum Area<'a> {
    InView(&'a Camera),
    Within { centre: V3, half: V3 },
}

/// A builder, its least and greatest radius, the share of that which is its width, and the most of it in a
/// battlefield and in a fantasy scene.
type Prop = (fn(&mut Kit, f32), [f32; 2], f32, [usize; 2]);

pub const SCENERY: [Prop; 11] = [
    (buildings::house, [0.8, 3.0], 0.75, [2, 0]),
    (buildings::ruin, [0.8, 3.0], 0.35, [1, 4]),
    (scenery::hedge, [1.0, 3.5], 0.1, [2, 0]),
    (buildings::wall, [1.0, 3.0], 0.07, [2, 1]),
    (scenery::tree, [0.35, 0.8], 1.0, [6, 1]),
    (scenery::pole, [0.4, 0.7], 1.0, [1, 1]),
    (scenery::obstacle, [0.4, 1.5], 0.6, [1, 0]),
    (scenery::wreckage, [0.6, 2.5], 0.7, [1, 1]),
    (scenery::bush, [0.25, 0.7], 1.0, [3, 1]),
    (scenery::rocks, [0.3, 1.2], 1.0, [2, 2]),
    (scenery::stores, [0.4, 1.2], 1.0, [2, 2]),
];

pub const CLUTTER: [Prop; 9] = [
    (clutter::belongings, [1.2, 3.0], 1.0, [0, 0]),
    (clutter::paper, [1.2, 2.8], 0.6, [1, 2]),
    (clutter::ruler, [2.0, 5.0], 0.12, [1, 1]),
    (clutter::junk, [0.6, 2.5], 0.8, [1, 4]),
    (clutter::heap, [0.8, 1.5], 1.0, [0, 1]),
    (clutter::dice, [0.7, 1.2], 1.0, [1, 3]),
    (clutter::dice, [0.35, 0.45], 1.0, [6, 10]),
    (clutter::counter, [0.3, 0.8], 1.0, [7, 8]),
    (clutter::clump, [0.25, 0.6], 1.0, [9, 6]),
];

#[derive(Clone, Copy)]
pub struct Hill {
    pub centre: V3,
    /// Of its flat top.
    pub radius: f32,
    pub slope_width: f32,
    pub height: f32,
}

pub struct Layout<'a> {
    r: &'a Random,
    pub area: Area<'a>,
    /// Half the table's sides, if it has edges.
    pub half: Option<V3>,
    pub hill: Option<Hill>,
    pub solids: Vec<Solid>,
    /// The convex outlines of all that stands on the table, with its owner.
    taken: Vec<(Vec<V3>, Owner)>,
    pub units: Vec<Unit>,
}

/// A unit in a player's hand.
pub struct Lifted {
    unit: usize,
    solids: Vec<Solid>,
}

fn overlap(a: &[V3], b: &[V3]) -> bool {
    let separates = |a: &[V3], b: &[V3]| {
        (0..a.len()).any(|i| b.iter().all(|&p| (a[(i + 1) % a.len()] - a[i]).cross(p - a[i]).z < 0.0))
    };
    !separates(a, b) && !separates(b, a)
}

impl<'a> Layout<'a> {
    pub fn new(r: &'a Random, area: Area<'a>) -> Self {
        Self { r, area, half: None, hill: None, solids: Vec::new(), taken: Vec::new(), units: Vec::new() }
    }

    pub fn anywhere(&self) -> V3 {
        match self.area {
            Area::InView(camera) => camera.anywhere(self.r),
            Area::Within { centre, half } => centre + self.r.jitter(1.0) * half,
        }
    }

    pub fn kit(&mut self, origin: V3, angle: f32, owner: Owner) -> Kit<'_> {
        Kit { r: self.r, solids: &mut self.solids, origin, angle, scale: 1.0, stretch: 1.0, owner }
    }

    /// Claims level, free ground for `mount`, and returns its centre and outline there.
    pub fn claim(&mut self, mount: Mount, at: V3, angle: f32, owner: Owner) -> Option<(V3, Vec<V3>)> {
        let forward = heading(angle);
        let outline: Vec<V3> = mount.outline().iter().map(|p| at + forward * p.x + UP.cross(forward) * p.y).collect();
        let mut lift = splat(0.0);
        if let Some(hill) = &self.hill {
            let out = |p: &V3| (*p - hill.centre).length() - hill.radius;
            if outline.iter().all(|p| out(p) < 0.0) {
                lift = UP * hill.height;
            } else if outline.iter().chain([&at]).any(|p| out(p) < hill.slope_width) {
                return None;
            }
        }
        let is_in_the_way = |(other, whose): &(Vec<V3>, Owner)| {
            !(*whose == owner && matches!(owner, Owner::Unit(_))) && overlap(other, &outline)
        };
        if self.overhangs(&outline) || self.taken.iter().any(is_in_the_way) {
            return None;
        }
        self.taken.push((outline.clone(), owner));
        Some((at + lift, outline.iter().map(|&p| p + lift).collect()))
    }

    fn overhangs(&self, outline: &[V3]) -> bool {
        self.half.is_some_and(|half| outline.iter().any(|p| p.x.abs() > half.x || p.y.abs() > half.y))
    }

    /// On the mat, and clear of the hill and of all that has been put down.
    pub fn is_free(&self, outline: &[V3]) -> bool {
        let is_on = |hill: Hill| outline.iter().any(|p| (*p - hill.centre).length() < hill.radius + hill.slope_width);
        !(self.overhangs(outline)
            || self.hill.is_some_and(is_on)
            || self.taken.iter().any(|it| overlap(&it.0, outline)))
    }

    pub fn raise_hill(&mut self) {
        let r = self.r;
        let hill = Hill {
            centre: self.anywhere(),
            radius: r.range(2.5, 6.0),
            slope_width: r.range(0.1, 1.0),
            height: r.range(0.5, 2.0),
        };
        let slope = Paint::mottled(r, r.pick(&[r.brown() * 0.6, r.grass(), r.earthy()]), 4.0).grainy(0.6);
        self.raise(hill, slope, Paint::new(Pattern::Mat(r.in_disc(3.0)), [splat(1.0); 3], 1.0));
    }

    pub fn raise(&mut self, hill: Hill, slope: Paint, top: Paint) {
        let foot = hill.radius + hill.slope_width;
        let size = v(foot * 2.0, foot * 2.0, hill.height);
        self.kit(hill.centre, 0.0, Owner::Scenery).stand(Form::Cone(hill.radius / foot), UP * 0.0, size, slope).top =
            Some(top);
        self.hill = Some(hill);
    }

    pub fn scatter(&mut self, props: &[Prop], fantasy: bool, plenty: f32, owner: Owner) {
        let r = self.r;
        for &(build, [least, greatest], narrow, most) in props {
            for _ in 0..(r.unit() * (most[usize::from(fantasy)] as f32 + 0.3) * plenty + r.unit() * 0.7) as usize {
                let (radius, angle) = (r.scale(least, greatest), r.angle());
                let mount = Mount { kind: Kind::Stand, length: radius * 1.8, width: radius * 1.8 * narrow };
                if let Some((at, _)) = self.claim(mount, self.anywhere(), angle, owner) {
                    build(&mut self.kit(at, angle, owner), radius);
                }
            }
        }
    }

    pub fn deploy_squad(&mut self, army: &Army, mount: Mount) {
        let r = self.r;
        let size = match mount.length {
            3.2.. => r.count(1, 2),
            1.5.. => r.count(1, 4),
            _ => r.pick(&[r.count(1, 4), r.count(1, 7), r.count(4, 12)]),
        };
        self.deploy_group(army, mount, size);
    }

    /// A loose group, a huddle with bases touching, or a rank. Stands and hulls line up side by side or nose to tail.
    pub fn deploy_group(&mut self, army: &Army, mount: Mount, size: usize) {
        let r = self.r;
        let rank = r.odds(if mount.cornered() { 0.55 } else { 0.2 }).then(|| r.angle());
        let (touching, facing, model) = (r.odds(0.5), r.angle(), r.seed());
        let abreast = rank.is_some() && mount.cornered() && r.odds(if mount.kind == Kind::Vehicle { 0.7 } else { 0.3 });
        let mut placed: Vec<V3> = Vec::new();
        for _ in 0..size * 4 {
            let gap = if touching { r.range(1.003, 1.1) } else { r.range(1.1, 2.2) };
            let spacing = gap * if abreast { mount.width * 1.05 } else { mount.length };
            let at = match (placed.last(), rank) {
                (None, _) => self.anywhere(),
                (Some(&last), Some(way)) => last + heading(way + r.about(0.2)) * spacing,
                (Some(_), None) => r.pick(&placed) + heading(r.angle()) * spacing,
            };
            let angle = rank.map_or(facing + r.about(0.8), |way| way + r.about(0.1) + f32::from(abreast) * FRAC_PI_2);
            if self.deploy(army, mount, at, angle, model) {
                placed.push(at);
            }
            if placed.len() == size {
                break;
            }
        }
    }

    /// Ranks and files, base to base.
    pub fn deploy_block(&mut self, army: &Army, mount: Mount) {
        let r = self.r;
        let (corner, facing, files, gap) = (self.anywhere(), r.angle(), r.count(2, 5), r.range(1.02, 1.15));
        for k in 0..files * r.count(1, 3) {
            let (rank, file) = ((k / files) as f32 * mount.length, (k % files) as f32 * mount.width);
            let at = corner + (heading(facing) * rank + heading(facing + FRAC_PI_2) * file) * gap;
            self.deploy(army, mount, at, facing + r.about((gap - 1.0) / 2.0), 0);
        }
    }

    /// Whether there was room.
    fn deploy(&mut self, army: &Army, mount: Mount, at: V3, angle: f32, model: u64) -> bool {
        let owner = Owner::Unit(self.units.len());
        let Some((centre, outline)) = self.claim(mount, at, angle, owner) else { return false };
        army.build(&mut self.kit(centre, angle, owner), mount, model);
        self.units.push(Unit { mount, angle, centre, outline, first: None, is_lost: false });
        true
    }

    /// Whether there was room.
    pub fn move_unit(&mut self, index: usize, by: V3, turn: f32) -> bool {
        let (was, owner) = (self.units[index].clone(), Owner::Unit(index));
        let (at, angle) = (was.centre * v(1.0, 1.0, 0.0) + by, was.angle + turn);
        let Some((centre, outline)) = self.claim(was.mount, at, angle, owner) else { return false };
        if let Some(left) = self.taken.iter().position(|(_, whose)| *whose == owner) {
            self.taken.remove(left);
        }
        self.solids.iter_mut().filter(|it| it.owner == owner).for_each(|it| it.carry(was.centre, centre, turn));
        self.units[index] = Unit { centre, outline, angle, first: was.first.or(Some((was.centre, was.angle))), ..was };
        true
    }

    pub fn take_off(&mut self, owner: Owner) {
        self.solids.retain(|solid| solid.owner != owner);
        self.taken.retain(|(_, whose)| *whose != owner);
        if let Owner::Unit(index) = owner {
            self.units[index].is_lost = true;
        }
    }

    pub fn lift(&mut self, unit: usize) -> Lifted {
        let solids = self.solids.extract_if(.., |solid| solid.owner == Owner::Unit(unit)).collect();
        self.take_off(Owner::Unit(unit));
        Lifted { unit, solids }
    }

    /// At the first of a few offsets from where it stood that has room. With none, it stays off the table.
    pub fn put_down(&mut self, Lifted { unit, solids }: Lifted, offset: impl Fn() -> V3) {
        let stood_in = (self.units[unit].outline.clone(), Owner::Unit(unit));
        self.solids.extend(solids);
        self.taken.push(stood_in);
        self.units[unit].is_lost = false;
        if !(0..12).any(|_| self.move_unit(unit, offset(), self.r.about(0.6))) {
            self.take_off(Owner::Unit(unit));
        }
    }

    /// Returns its corners, if there was room.
    pub fn lay_sheet(&mut self, at: V3, angle: f32) -> Option<Vec<V3>> {
        let (at, corners) = self.claim(A4, at, angle, Owner::Loose)?;
        self.kit(at, angle, Owner::Loose).block(splat(0.0), v(A4.length, A4.width, 0.004), Paint::plain(splat(0.8)));
        Some(corners)
    }
}
