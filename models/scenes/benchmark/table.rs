//! A whole table with its terrain and two armies.

use crate::buildings::{house_of, masonry, wall_of};
use crate::camera::Camera;
use crate::genre::Genre;
use crate::kit::Kit;
use crate::layout::{Area, CLUTTER, Hill, Layout, SCENERY};
use crate::mat::Mat;
use crate::mount::{Kind, Mount};
use crate::paint::Paint;
use crate::random::Random;
use crate::scene::Scene;
use crate::scenery;
use crate::solid::{Form, Owner, Tree};
use crate::troops::Army;
use crate::vector::{UP, V3, heading, splat, v};
use crate::venue::Venue;
use std::ops::Range;
use std::rc::Rc;

/// The white cells of the corner cards' markers, in rows.
const MARKERS: [u16; 4] = [0xB532, 0x0F9A, 0x332D, 0x9946];
const GENRES: [Genre; 5] = [Genre::Classic, Genre::Skirmish, Genre::Company, Genre::Plastics, Genre::Fantasy];
/// Their count shares no factor with that of the genres, so consecutive tables have every pair of the two.
const BASINGS: [Basing; 6] =
    [Basing::Usual, Basing::Plastic, Basing::Usual, Basing::LikeTheMat, Basing::Usual, Basing::Plastic];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Basing {
    Usual,
    /// Thick, and square as often as round.
    Plastic,
    LikeTheMat,
}

pub struct Piece {
    pub kind: &'static str,
    pub height: f32,
    pub outline: Vec<V3>,
    /// Its places among the layout's solids, if it can be picked up.
    solids: Range<usize>,
}

impl Piece {
    pub fn middle(&self) -> V3 {
        self.outline.iter().fold(splat(0.0), |sum, corner| sum + *corner) * (1.0 / self.outline.len() as f32)
    }
}

pub struct Squad {
    pub side: usize,
    pub units: Range<usize>,
}

pub struct Table<'a> {
    r: &'a Random,
    pub genre: Genre,
    pub basing: Basing,
    pub half: V3,
    pub layout: Layout<'a>,
    mat: Rc<Mat>,
    pub terrain: Vec<Piece>,
    pub squads: Vec<Squad>,
}

impl<'a> Table<'a> {
    /// A bare mat. `number` chooses the game, and the mat is at most `longest` inches long.
    pub fn new(r: &'a Random, number: u64, longest: f32) -> Self {
        let (genre, basing) = (GENRES[number as usize % GENRES.len()], BASINGS[number as usize % BASINGS.len()]);
        let (length, width): (f32, f32) = match genre {
            Genre::Plastics => r.pick(&[(48.0, 36.0), (36.0, 24.0)]),
            _ => r.pick(&[(72.0, 48.0), (72.0, 48.0), (60.0, 44.0), (48.0, 36.0)]),
        };
        let half = v(length.min(longest), width, 0.0) * 0.5;
        let side = 1600;
        let mat =
            if r.odds(0.15) { Mat::ruled(r, half.x, side) } else { Mat::new(r, half.x, side, genre.is_fantasy()) };
        let mat = Rc::new(mat.cut_to(half, r.pick(&[r.brown(), r.grey(), r.black() * 2.0])));
        let mut layout = Layout::new(r, Area::Within { centre: splat(0.0), half });
        layout.half = Some(half);
        Self { r, genre, basing, half, layout, mat, terrain: Vec::new(), squads: Vec::new() }
    }

    /// Clockwise from above, from the far left.
    pub fn corners(&self) -> [V3; 4] {
        [(-1.0, 1.0), (1.0, 1.0), (1.0, -1.0), (-1.0, -1.0)].map(|(x, y)| v(x, y, 0.0) * self.half)
    }

    pub fn lay_cards(&mut self) {
        for (corner, marker) in self.corners().into_iter().zip(MARKERS) {
            let at = corner - corner.map(f32::signum) * v(1.5, 1.5, 0.0);
            self.layout.claim(Mount { kind: Kind::Stand, length: 2.99, width: 2.99 }, at, 0.0, Owner::Scenery);
            let mut kit = self.layout.kit(at, self.r.count(0, 3) as f32 * std::f32::consts::FRAC_PI_2, Owner::Scenery);
            let (white, cell) = (Paint::plain(splat(0.8)), 2.25 / 6.0);
            kit.block(UP * 0.0, v(3.0, 3.0, 0.004), white);
            kit.block(UP * 0.0, v(2.25, 2.25, 0.006), Paint::plain(splat(0.02)));
            for bit in (0..16).filter(|bit| marker & (0x8000 >> bit) != 0) {
                kit.block(v((bit % 4) as f32 - 1.5, 1.5 - (bit / 4) as f32, 0.0) * cell, v(cell, cell, 0.008), white);
            }
        }
    }

    /// A hill in the mat's own colours, or a tower with a flat roof.
    pub fn raise_ground(&mut self, is_roof: bool) {
        let r = self.r;
        if is_roof {
            let (centre, radius, height) = (self.layout.anywhere(), r.range(1.8, 3.0), r.range(1.5, 3.5));
            self.layout.raise(Hill { centre, radius, slope_width: 0.02, height }, masonry(r), masonry(r));
        } else {
            self.layout.raise_hill();
        }
        self.terrain.extend(self.layout.hill.map(|hill| Piece {
            kind: "hill",
            height: hill.height,
            outline: disc(hill.centre, hill.radius),
            solids: 0..0,
        }));
    }

    pub fn set_terrain(&mut self) {
        let r = self.r;
        let plenty = (self.half.x * self.half.y / 220.0) as usize;
        for _ in 0..r.count(1, plenty.max(1)) {
            self.set_piece("building", v(r.range(3.0, 6.0), r.range(2.5, 4.0), r.range(1.5, 3.0)), house_of);
            self.set_piece("wall", v(r.range(4.0, 8.0), r.range(0.25, 0.45), r.range(0.45, 0.8)), wall_of);
            self.set_piece("hedge", v(r.range(4.0, 8.0), 0.6, 0.55), |kit, size| scenery::hedge(kit, size.x / 2.0));
        }
        for _ in 0..r.count(1, 2) {
            self.plant_woods();
        }
        self.layout.scatter(&SCENERY[5..], self.genre.is_fantasy(), 1.0, Owner::Scenery);
    }

    fn set_piece(&mut self, kind: &'static str, size: V3, build: fn(&mut Kit, V3)) {
        let (mount, angle) = (Mount { kind: Kind::Stand, length: size.x, width: size.y }, self.r.angle());
        if let Some((at, outline)) = self.layout.claim(mount, self.layout.anywhere(), angle, Owner::Scenery) {
            let first = self.layout.solids.len();
            build(&mut self.layout.kit(at, angle, Owner::Scenery), size);
            self.terrain.push(Piece { kind, height: size.z, outline, solids: first..self.layout.solids.len() });
        }
    }

    /// Puts a building or a wall down a few inches away, at any angle. Returns halfway between its two places.
    pub fn move_a_piece(&mut self) -> Option<V3> {
        let (r, Self { layout, terrain, .. }) = (self.r, self);
        let mut solid = Vec::from_iter(terrain.iter_mut().filter(|it| matches!(it.kind, "building" | "wall")));
        let chosen = r.count(0, solid.len().checked_sub(1)?);
        let piece = &mut solid[chosen];
        let from = piece.middle();
        (0..100).find_map(|_| {
            let (by, turn) = (heading(r.angle()) * r.range(2.0, 7.0), r.angle());
            let outline = Vec::from_iter(piece.outline.iter().map(|at| from + by + (*at - from).turned(turn)));
            layout.is_free(&outline).then_some(())?;
            layout.solids[piece.solids.clone()].iter_mut().for_each(|it| it.carry(from, from + by, turn));
            piece.outline = outline;
            Some(from + by * 0.5)
        })
    }

    fn plant_woods(&mut self) {
        let (r, radius) = (self.r, self.r.range(2.5, 4.5));
        let centre =
            self.layout.anywhere().zip(self.half - splat(radius), |at, most| at.min(most.abs()).max(-most.abs()));
        let felt = Paint::mottled(r, r.green() * 0.6, 2.0).grainy(0.3);
        self.layout.kit(centre, 0.0, Owner::Scenery).stand(
            Form::Cone(1.0),
            UP * 0.0,
            v(radius * 2.0, radius * 2.0, 0.002),
            felt,
        );
        for _ in 0..r.count(3, 6) {
            let (foot, at) = (Mount { kind: Kind::Round, length: 1.2, width: 1.2 }, centre + r.in_disc(radius - 0.6));
            if let Some((at, _)) = self.layout.claim(foot, at, 0.0, Owner::Scenery) {
                scenery::tree(&mut self.layout.kit(at, 0.0, Owner::Scenery), 0.6);
            }
        }
        self.terrain.push(Piece { kind: "woods", height: 3.0, outline: disc(centre, radius), solids: 0..0 });
    }

    /// Each side gets `squads` in its own one of `areas`. Most are of one kind of infantry, as in a real force.
    pub fn deploy(&mut self, areas: [Area<'a>; 2], squads: usize) {
        let (r, genre) = (self.r, self.genre);
        let is_single = self.basing == Basing::Plastic && !matches!(genre, Genre::Company | Genre::Plastics);
        let mut drawn = std::iter::repeat_with(|| if is_single { genre.single_mount(r) } else { genre.mount(r) });
        let infantry = drawn.find(|it| it.kind != Kind::Vehicle && (it.length < 1.35 || genre == Genre::Company));
        let mut mounts = [infantry.unwrap_or_else(|| genre.mount(r)), genre.mount(r), genre.mount(r)].map(in_whole_mm);
        // No force has two sizes of base that are a millimetre apart.
        for (earlier, later) in [(0, 1), (0, 2), (1, 2)] {
            let [one, other] = [mounts[earlier], mounts[later]];
            if one.kind == other.kind && (one.length / other.length).ln().abs() < 0.15 {
                mounts[later] = one;
            }
        }
        for (side, area) in areas.into_iter().enumerate() {
            let mut army = Army::new(r, genre);
            match self.basing {
                Basing::Plastic if is_single => army.rebase(r),
                Basing::LikeTheMat if side == 0 => army.camouflage(r, self.mat.colour_at(splat(0.0))),
                _ => {}
            }
            self.layout.area = area;
            for squad in 0..squads {
                self.muster(side, &army, mounts[(squad + 3).saturating_sub(squads)]);
            }
            if let Some(hill) = self.layout.hill.filter(|_| side == 0) {
                self.layout.area = Area::Within { centre: hill.centre, half: v(0.5, 0.5, 0.0) };
                self.muster(side, &army, mounts[0]);
            }
        }
        self.layout.area = Area::Within { centre: splat(0.0), half: self.half };
    }

    fn muster(&mut self, side: usize, army: &Army, mount: Mount) {
        let first = self.layout.units.len();
        self.layout.deploy_group(army, mount, if mount.length < 1.5 { self.r.count(3, 8) } else { self.r.count(1, 3) });
        self.squads.push(Squad { side, units: first..self.layout.units.len() });
    }

    pub fn throw_dice_and_counters(&mut self) {
        self.layout.scatter(&CLUTTER[5..8], false, 0.8, Owner::Loose);
    }

    pub fn seen_by(&self, camera: Camera) -> Scene {
        let (tree, units) = (Tree::new(self.layout.solids.clone()), self.layout.units.clone());
        let venue = if self.basing == Basing::LikeTheMat { Venue::Murky } else { Venue::HandHeld };
        Scene { camera, mat: self.mat.clone(), tree, units, genre: self.genre, venue }
    }
}

fn disc(centre: V3, radius: f32) -> Vec<V3> {
    Mount { kind: Kind::Round, length: 2.0 * radius, width: 2.0 * radius }
        .outline()
        .iter()
        .map(|&p| centre + p)
        .collect()
}

fn in_whole_mm(mount: Mount) -> Mount {
    let [length, width] = [mount.length, mount.width].map(|inches| (inches * 25.4).round() / 25.4);
    Mount { length, width, ..mount }
}
