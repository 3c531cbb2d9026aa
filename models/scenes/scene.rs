//! Lays out one patch of a table under a camera.

use crate::camera::Camera;
use crate::genre::Genre;
use crate::kit::Kit;
use crate::mat::Mat;
use crate::mount::{Kind, Mount};
use crate::paint::{Paint, Pattern};
use crate::random::Random;
use crate::solid::{Form, Owner, Solid, Tree};
use crate::troops::Army;
use crate::vector::{UP, V3, heading, splat, v};
use crate::venue::Venue;
use crate::{buildings, clutter, scenery};
use std::f32::consts::FRAC_PI_2;

pub struct Unit {
    pub mount: Mount,
    pub angle: f32,
    pub centre: V3,
    pub outline: Vec<V3>,
}

pub struct Scene {
    pub camera: Camera,
    pub mat: Mat,
    pub tree: Tree,
    pub units: Vec<Unit>,
    pub genre: Genre,
    pub venue: Venue,
}

/// A builder, its least and greatest radius, the share of that which is its width, and the most of it in a
/// battlefield and in a fantasy scene.
type Prop = (fn(&mut Kit, f32), [f32; 2], f32, [usize; 2]);

const SCENERY: [Prop; 11] = [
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

const CLUTTER: [Prop; 9] = [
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

struct Hill {
    centre: V3,
    radius: f32,
    slope_width: f32,
    height: f32,
}

struct Layout<'a> {
    r: &'a Random,
    camera: &'a Camera,
    hill: Option<Hill>,
    solids: Vec<Solid>,
    /// The convex outlines of all that stands on the table.
    taken: Vec<Vec<V3>>,
    units: Vec<Unit>,
}

fn overlap(a: &[V3], b: &[V3]) -> bool {
    let separates = |a: &[V3], b: &[V3]| {
        (0..a.len()).any(|i| b.iter().all(|&p| (a[(i + 1) % a.len()] - a[i]).cross(p - a[i]).z < 0.0))
    };
    !separates(a, b) && !separates(b, a)
}

impl<'a> Layout<'a> {
    fn new(r: &'a Random, camera: &'a Camera) -> Self {
        Self { r, camera, hill: None, solids: Vec::new(), taken: Vec::new(), units: Vec::new() }
    }

    fn kit(&mut self, origin: V3, angle: f32, owner: Owner) -> Kit<'_> {
        Kit { r: self.r, solids: &mut self.solids, origin, angle, scale: 1.0, stretch: 1.0, owner }
    }

    /// Claims level, free ground for `mount`, and returns its centre and outline there.
    fn claim(&mut self, mount: Mount, at: V3, angle: f32) -> Option<(V3, Vec<V3>)> {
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
        if self.taken.iter().any(|other| overlap(other, &outline)) {
            return None;
        }
        self.taken.push(outline.clone());
        Some((at + lift, outline.iter().map(|&p| p + lift).collect()))
    }

    fn raise_hill(&mut self) {
        let r = self.r;
        let hill = Hill {
            centre: self.camera.anywhere(r),
            radius: r.range(2.5, 6.0),
            slope_width: r.range(0.1, 1.0),
            height: r.range(0.5, 2.0),
        };
        let foot = hill.radius + hill.slope_width;
        let slope = Paint::mottled(r, r.pick(&[r.brown() * 0.6, r.grass(), r.earthy()]), 4.0).grainy(0.6);
        let mut kit = self.kit(hill.centre, 0.0, Owner::Scenery);
        kit.stand(Form::Cone(hill.radius / foot), UP * 0.0, v(foot * 2.0, foot * 2.0, hill.height), slope).top =
            Some(Paint::new(Pattern::Mat(r.in_disc(3.0)), [splat(1.0); 3], 1.0));
        self.hill = Some(hill);
    }

    fn scatter(&mut self, props: &[Prop], fantasy: bool, plenty: f32, owner: Owner) {
        let r = self.r;
        for &(build, [least, greatest], narrow, most) in props {
            for _ in 0..(r.unit() * (most[usize::from(fantasy)] as f32 + 0.3) * plenty + r.unit() * 0.7) as usize {
                let (radius, angle) = (r.scale(least, greatest), r.angle());
                let mount = Mount { kind: Kind::Stand, length: radius * 1.8, width: radius * 1.8 * narrow };
                if let Some((at, _)) = self.claim(mount, self.camera.anywhere(r), angle) {
                    build(&mut self.kit(at, angle, owner), radius);
                }
            }
        }
    }

    /// A loose group, a huddle with bases touching, or a rank. Stands and hulls line up side by side or nose to tail.
    fn deploy_squad(&mut self, army: &Army, mount: Mount) {
        let r = self.r;
        let size = match mount.length {
            3.2.. => r.count(1, 2),
            1.5.. => r.count(1, 4),
            _ => r.pick(&[r.count(1, 4), r.count(1, 7), r.count(4, 12)]),
        };
        let rank = r.odds(if mount.cornered() { 0.55 } else { 0.2 }).then(|| r.angle());
        let (touching, facing, model) = (r.odds(0.5), r.angle(), r.seed());
        let abreast = rank.is_some() && mount.cornered() && r.odds(if mount.kind == Kind::Vehicle { 0.7 } else { 0.3 });
        let mut placed: Vec<V3> = Vec::new();
        for _ in 0..size * 4 {
            let gap = if touching { r.range(1.003, 1.1) } else { r.range(1.1, 2.2) };
            let spacing = gap * if abreast { mount.width * 1.05 } else { mount.length };
            let at = match (placed.last(), rank) {
                (None, _) => self.camera.anywhere(r),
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
    fn deploy_block(&mut self, army: &Army, mount: Mount) {
        let r = self.r;
        let (corner, facing, files, gap) = (self.camera.anywhere(r), r.angle(), r.count(2, 5), r.range(1.02, 1.15));
        for k in 0..files * r.count(1, 3) {
            let (rank, file) = ((k / files) as f32 * mount.length, (k % files) as f32 * mount.width);
            let at = corner + (heading(facing) * rank + heading(facing + FRAC_PI_2) * file) * gap;
            self.deploy(army, mount, at, facing + r.about((gap - 1.0) / 2.0), 0);
        }
    }

    /// Whether there was room.
    fn deploy(&mut self, army: &Army, mount: Mount, at: V3, angle: f32, model: u64) -> bool {
        let Some((centre, outline)) = self.claim(mount, at, angle) else { return false };
        army.build(&mut self.kit(centre, angle, Owner::Unit(self.units.len())), mount, model);
        self.units.push(Unit { mount, angle, centre, outline });
        true
    }
}

const A4_IN: [f32; 2] = [297.0 / 25.4, 210.0 / 25.4];

impl Scene {
    /// What a player's phone sees of a skirmish on 25 mm bases, and the corners of the sheet of A4 that lies in it.
    pub fn snapshot(r: &Random) -> (Self, Vec<V3>) {
        let camera = Camera::posed(r.range(25.0, 45.0), r.about(4.0), 23.0, 54.0, [1600, 1200]);
        let mut layout = Layout::new(r, &camera);
        let (at, angle) = (v(r.about(5.0), r.about(2.0), 0.0), r.angle());
        let sheet = layout.claim(Mount { kind: Kind::Stand, length: A4_IN[0], width: A4_IN[1] }, at, angle);
        let white = Paint::plain(splat(0.8));
        layout.kit(at, angle, Owner::Loose).block(splat(0.0), v(A4_IN[0], A4_IN[1], 0.004), white);
        layout.scatter(&SCENERY, false, 2.5, Owner::Scenery);
        let armies = [Army::new(r, Genre::Classic), Army::new(r, Genre::Classic)];
        for squad in 0..8 {
            layout
                .deploy_squad(&armies[squad % 2], Mount { kind: Kind::Round, length: 25.0 / 25.4, width: 25.0 / 25.4 });
        }
        layout.scatter(&CLUTTER[5..], false, 0.5, Owner::Loose);
        let (Layout { solids, units, .. }, mat) = (layout, Mat::grass(r, 1.5 * camera.reach()));
        let corners = sheet.map(|(_, corners)| corners).unwrap_or_default();
        (Self { camera, mat, tree: Tree::new(solids), units, genre: Genre::Classic, venue: Venue::HandHeld }, corners)
    }

    pub fn new(r: &Random, venue: Venue) -> Self {
        let (genre, overhead) = (venue.genre(r), venue.is_overhead());
        let (close, fantasy) = (venue == Venue::CloseUp, genre.is_fantasy());
        let camera = if close { Camera::close_up(r) } else { Camera::new(r, genre, overhead) };
        let mat = match close && r.odds(0.55) {
            true => Mat::ruled(r, camera.reach(), 640),
            false => Mat::new(r, camera.reach(), 512, fantasy == r.odds(0.88)),
        };
        let plenty = (camera.reach() / 8.0).powi(2).clamp(0.3, 3.0);
        let mut layout = Layout::new(r, &camera);
        if r.odds(0.15) {
            layout.raise_hill();
        }
        let mut armies: Vec<Army> = (0..4).map(|_| Army::new(r, genre)).collect();
        match venue {
            Venue::Murky => armies[..3].iter_mut().for_each(|it| it.camouflage(r, mat.colour_at(camera.anywhere(r)))),
            Venue::OverHeroes => armies[0].darken(r),
            Venue::CloseUp => armies.iter_mut().for_each(|it| it.rebase(r)),
            Venue::HandHeld | Venue::Overhead => {}
        }
        let squads =
            (plenty * r.range(3.0, 11.0) * if fantasy { 0.85 } else { 1.2 } + 5.0 * f32::from(overhead || close)) as usize;
        // Some troops come first, since little room for a hull is left among the scenery.
        for squad in 0..squads {
            if squad == squads / 4 {
                layout.scatter(&SCENERY, fantasy, plenty, Owner::Scenery);
                layout.scatter(&CLUTTER, fantasy, plenty * 0.4, Owner::Scenery);
            }
            if close {
                let (army, mount) = (&armies[squad % 4], genre.single_mount(r));
                if r.odds(0.25) { layout.deploy_block(army, mount) } else { layout.deploy_squad(army, mount) }
                continue;
            }
            // Stands are the hardest to see, so a murky table has more of them.
            let mounts = (0..if venue == Venue::Murky { 2 } else { 1 }).map(|_| genre.mount(r));
            if let Some(mount) = mounts.max_by_key(|mount| mount.kind == Kind::Stand) {
                layout.deploy_squad(&armies[squad % 4], mount);
            }
        }
        layout.scatter(&CLUTTER, fantasy, plenty * 0.7, Owner::Loose);
        if r.odds(0.08) {
            clutter::arm(&mut layout.kit(camera.anywhere(r), r.angle(), Owner::Loose), 0.0);
        }
        let Layout { solids, units, .. } = layout;
        Self { camera, mat, tree: Tree::new(solids), units, genre, venue }
    }
}
