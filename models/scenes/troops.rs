//! Armies: how they are based, and one unit on its base.

use crate::figures::{Livery, beast, gun, hero, robe, soldier};
use crate::genre::Genre;
use crate::kit::Kit;
use crate::mount::{Kind, Mount};
use crate::paint::{Paint, Pattern};
use crate::random::Random;
use crate::solid::Form;
use crate::vector::{UP, V3, heading, splat, v};
use crate::vehicles::{armour_paint, vehicle};
use std::f32::consts::PI;

/// How the edge of a round base is made.
#[derive(Clone, Copy, PartialEq)]
enum Edge {
    Straight,
    /// A rounded black lip about a sunken middle.
    Lipped,
    /// Its footprint counts as the circle that touches its sides, since players give its width across them.
    SixSided,
}

pub struct Army {
    genre: Genre,
    livery: Livery,
    armour: Paint,
    bases_its_vehicles: bool,
    height: f32,
    bulk: f32,
    thickness: f32,
    bevel: f32,
    top: Paint,
    side: Option<Paint>,
    tufts: usize,
    edge: Edge,
    /// The share of its men whose robes hide most of their base.
    robed: f32,
}

impl Army {
    pub fn new(r: &Random, genre: Genre) -> Self {
        let fantasy = genre.is_fantasy();
        let flock = match r.unit() {
            ..0.4 if fantasy => Paint::mottled(r, r.any_colour().mix(r.grey(), 0.4), 6.0),
            ..0.45 if genre == Genre::Classic => {
                Paint::new(Pattern::Patches(r.scale(0.05, 0.5)), [r.green(), r.brown(), r.earthy()], r.scale(2.0, 7.0))
            }
            ..0.25 => Paint::mottled(r, r.pick(&[r.brown(), r.brown() * 0.4, r.grass(), r.earthy(), r.grey()]), 6.0),
            ..0.7 => Paint::new(Pattern::Patches(r.scale(0.05, 0.5)), [r.grass(), r.brown(), r.earthy()], 4.0),
            _ => Paint::new(Pattern::Patches(r.scale(0.05, 0.5)), [(); 3].map(|_| r.earthy()), r.scale(2.0, 7.0)),
        };
        let like_mat = Paint::new(Pattern::Mat(splat(0.0)), [r.near_colour(splat(0.95), 0.2) * 1.1; 3], 1.0);
        let black = Paint::plain(r.black()).glossy(r.range(0.0, 0.5));
        let rims = [black, Paint::plain(r.brown() * 0.5), Paint::plain(r.green()), flock, flock];
        let thickness = match genre {
            Genre::Fantasy => r.range(0.1, 0.18),
            Genre::Skirmish => r.range(0.06, 0.16),
            Genre::Classic | Genre::Company => r.range(0.045, 0.135),
            Genre::Plastics => r.range(0.04, 0.08),
        };
        let mut army = Self {
            genre,
            livery: if fantasy && r.odds(0.9) { Livery::colourful(r) } else { Livery::drab(r) },
            armour: armour_paint(r),
            bases_its_vehicles: r.odds(0.12),
            height: genre.man_height(r),
            bulk: match genre {
                Genre::Fantasy => r.range(1.0, 2.0),
                Genre::Skirmish | Genre::Company => r.range(1.2, 1.7),
                Genre::Classic | Genre::Plastics => r.range(0.9, 1.35),
            },
            thickness,
            bevel: if fantasy || r.odds(0.55) { thickness * r.range(0.1, 0.45) } else { 0.0 },
            top: flock.grainy(r.range(0.2, 1.1)),
            side: Some(match r.unit() {
                ..0.75 if fantasy => black,
                ..0.75 => r.pick(&rims),
                _ => Paint::plain(r.pick(&[r.brown(), r.brown(), r.grey()])),
            }),
            tufts: r.count(0, 7),
            edge: Edge::Straight,
            robed: 0.0,
        };
        match (genre, r.unit()) {
            (Genre::Classic, ..0.3) | (Genre::Company | Genre::Skirmish, ..0.12) => {
                (army.top, army.side) = (like_mat.grainy(r.range(0.0, 0.4)), army.side.filter(|_| r.odds(0.45)))
            }
            (Genre::Plastics, ..0.8) | (Genre::Classic, ..0.42) | (Genre::Fantasy, ..0.14) | (_, 0.92..) => {
                let colour = r.pick(&[
                    r.grey(),
                    r.grey(),
                    r.brown(),
                    r.earthy(),
                    if fantasy { r.black() } else { r.green() },
                    r.any_colour(),
                ]);
                let plastic = Paint::plain(colour).glossy(r.range(0.0, 0.5));
                let plastic = plastic.grainy(if fantasy { r.range(0.0, 0.6) } else { 0.0 });
                (army.livery, army.armour, army.top, army.tufts) = (Livery::bare(plastic), plastic, plastic, 0);
                army.side = army.side.filter(|_| fantasy && r.odds(0.5));
            }
            (Genre::Fantasy, ..0.28) => (army.top, army.side, army.tufts) = (black, None, 0),
            // Coins, washers and bases that are not yet finished.
            (Genre::Plastics, _) | (_, 0.85..) => {
                let bare = r.pick(&[v(0.4, 0.17, 0.08), splat(0.45), splat(0.75), r.grey(), r.brown()]);
                (army.top, army.side, army.tufts) = (Paint::plain(bare).glossy(r.unit()).grainy(0.15), None, 0);
            }
            // Khaki men on earth and grass show little but their bases' rims.
            (Genre::Classic | Genre::Skirmish | Genre::Company, 0.6..) => {
                let (earth, grass) = (r.brown(), r.pick(&[r.green(), r.grass()]));
                let flock = Paint::new(Pattern::Patches(r.scale(0.05, 0.4)), [earth, grass, earth], r.scale(1.5, 5.0));
                army.livery = Livery::flat(r, earth.mix(r.earthy(), r.unit()) * r.range(0.5, 1.0));
                (army.top, army.side) = (flock.grainy(r.range(0.1, 0.6)), Some(r.pick(&rims[..2])));
            }
            _ => {}
        }
        army
    }

    /// Flocks its bases to their rims, with the mat's own surface or in colours near to `ground`, as its uniforms are.
    pub fn camouflage(&mut self, r: &Random, ground: V3) {
        let flock = if r.odds(0.55) {
            Paint::new(Pattern::Mat(splat(0.0)), [r.near_colour(splat(1.05), 0.15); 3], 1.0)
        } else {
            let colours = [r.pick(&[r.green(), r.grass()]), r.brown(), r.earthy()];
            let colours = colours.map(|colour| colour.mix(ground, r.range(0.0, 0.7)));
            Paint::new(Pattern::Patches(r.scale(0.05, 0.5)), colours, r.scale(2.0, 7.0))
        };
        (self.top, self.side) = (flock.grainy(r.range(0.0, 0.6)), None);
        self.livery = Livery::uniform(r, r.brown().mix(r.near_colour(ground, 0.3), r.range(0.3, 1.0)));
        (self.thickness, self.bevel, self.tufts) = (r.range(0.04, 0.1), r.range(0.0, 0.03), r.count(0, 3));
    }

    /// Dark armour on bases that are left black.
    pub fn darken(&mut self, r: &Random) {
        self.livery = Livery::uniform(r, r.black().mix(r.any_colour(), r.scale(0.01, 0.2)));
        (self.top, self.side, self.tufts) =
            (Paint::plain(r.black()).glossy(r.range(0.0, 0.5)).grainy(r.unit()), None, 0);
    }

    /// Moves it to the thick plastic bases that shops sell, which are often left black or painted one colour.
    pub fn rebase(&mut self, r: &Random) {
        if r.odds(0.75) {
            self.thickness = if r.odds(0.85) { r.range(0.11, 0.16) } else { r.range(0.16, 0.24) };
            self.bevel = self.thickness * r.range(0.15, 0.45);
        }
        let coat = r.pick(&[r.black(), r.black(), r.black() * 2.0, r.green(), r.grass(), splat(0.7), r.any_colour()]);
        let coat = Paint::plain(coat).glossy(r.range(0.0, 0.6)).grainy(r.range(0.0, 0.3)).worn(r.range(0.0, 1.5));
        match r.unit() {
            ..0.35 => (self.top, self.side, self.tufts) = (coat, None, 0),
            ..0.55 => self.side = Some(coat),
            _ => {}
        }
        self.edge = r.pick(&[Edge::Straight, Edge::Straight, Edge::Straight, Edge::Lipped, Edge::SixSided]);
        self.robed = r.pick(&[0.0, 0.2, 0.8]);
    }

    /// Vehicles of one `model` are built alike.
    pub fn build(&self, kit: &mut Kit, mount: Mount, model: u64) {
        let (r, Mount { kind, length, width }) = (kit.r, mount);
        if kind == Kind::Vehicle && !self.bases_its_vehicles {
            return vehicle(kit, [length, width], model, self.armour, &self.livery);
        }
        let floor = self.lay_base(kit, mount);
        if self.robed > 0.0 && kind != Kind::Vehicle && length < 1.4 && r.odds(self.robed) {
            robe(&mut kit.part(floor + mount.spot(r, 0.2), r.angle(), self.height), &self.livery, width / self.height);
        }
        if kind == Kind::Vehicle {
            let size = [length * r.range(0.8, 0.92), width * r.range(0.72, 0.88)];
            return vehicle(&mut kit.part(floor, 0.0, 1.0), size, model, self.armour, &self.livery);
        } else if self.genre.is_fantasy() {
            return self.mount_hero(kit, mount, floor);
        }
        let room = length / self.height;
        let crew = if room < 1.25 || (room < 1.45 && !mount.cornered()) {
            1
        } else {
            r.count((room as usize).clamp(2, 3), 2 + room as usize)
        };
        if crew > 1 && r.odds(0.3) {
            gun(&mut kit.part(floor, r.angle(), self.height * room.sqrt() * 0.8), &self.livery, self.armour);
        }
        let (facing, mut places) = (r.angle(), Vec::<V3>::new());
        for _ in 0..crew {
            let elbow_room = |at: &V3| places.iter().map(|&other| (other - *at).length()).fold(9.0, f32::min);
            let choices = [(); 3].map(|_| mount.spot(r, if crew == 1 { 0.2 } else { 0.7 }));
            let at = choices.into_iter().max_by(|a, b| elbow_room(a).total_cmp(&elbow_room(b))).unwrap_or_default();
            places.push(at);
            let mut man = kit.part(floor + at, facing + r.about(0.6), self.height * r.range(0.92, 1.05));
            soldier(&mut man, &self.livery, self.bulk, room > 0.9);
        }
    }

    /// Returns the middle of its top.
    fn lay_base(&self, kit: &mut Kit, mount: Mount) -> V3 {
        let (r, Mount { length, width, .. }) = (kit.r, mount);
        let mut top = self.top;
        if let Pattern::Mat(shift) = &mut top.pattern {
            *shift = heading(r.angle()) * r.range(0.7, 9.0);
        }
        let narrowed = |size: f32| 1.0 - 2.0 * self.bevel / size;
        let (size, side) = (v(length, width, self.thickness), self.side.unwrap_or(top));
        match (mount.kind, self.edge) {
            (Kind::Round, Edge::Lipped) => {
                let layers = [(0.0, 0.55, 1.0, 0.98), (0.55, 0.3, 0.98, 0.94), (0.85, 0.15, 0.92, 0.92)];
                for (foot, tall, wide, narrowing) in layers {
                    kit.stand(Form::Cone(narrowing), UP * (foot * size.z), size * v(wide, wide, tall), side);
                }
                kit.stand(Form::Cone(1.0), UP * 0.0, size * v(0.76, 0.76, 1.02), top);
            }
            (Kind::Round, Edge::SixSided) => {
                let corners = 1.0 / (PI / 6.0).cos();
                kit.stand(Form::prism(6), UP * 0.0, size * v(corners, corners, 1.0), side).top = Some(top);
            }
            (Kind::Round | Kind::Oval, _) => {
                kit.stand(Form::Cone(narrowed(width)), UP * 0.0, size, side).top = Some(top)
            }
            _ => kit.stand(Form::block(narrowed(length), narrowed(width)), UP * 0.0, size, side).top = Some(top),
        }
        let floor = UP * self.thickness;
        for _ in 0..(self.tufts as f32 * length * width * r.unit()).min(16.0) as usize {
            let paint = Paint::plain(if r.odds(0.6) { r.grass() } else { r.grey() }).grainy(0.8);
            let size = r.scale(0.025, if self.genre.is_fantasy() { 0.16 } else { 0.1 });
            kit.blob(floor + mount.spot(r, 0.78), splat(size) + r.jitter(size * 0.3), paint);
        }
        floor
    }

    fn mount_hero(&self, kit: &mut Kit, mount: Mount, floor: V3) {
        let r = kit.r;
        if mount.kind == Kind::Oval || r.odds(if mount.length > 1.8 { 0.45 } else { 0.08 }) {
            return beast(&mut kit.part(floor, r.about(0.3), mount.length * r.range(0.65, 1.0)), &self.livery);
        }
        let crew = if mount.length > 1.8 && r.odds(0.4) { r.count(2, 3) } else { 1 };
        let height = if crew == 1 { self.height * mount.length.powf(0.45) } else { self.height };
        for _ in 0..crew {
            let at = floor + mount.spot(r, if crew == 1 { 0.2 } else { 0.65 });
            hero(
                &mut kit.part(at, r.angle(), height * r.range(0.88, 1.1)),
                &self.livery,
                self.bulk * r.range(0.9, 1.1),
            );
        }
    }
}
