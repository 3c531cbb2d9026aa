//! One patch of a table under a camera.

use crate::camera::Camera;
use crate::clutter;
use crate::genre::Genre;
use crate::layout::{Area, CLUTTER, Layout, SCENERY, Unit};
use crate::mat::Mat;
use crate::mount::{Kind, Mount};
use crate::random::Random;
use crate::solid::{Owner, Tree};
use crate::troops::Army;
use crate::vector::{UP, V3, v};
use crate::venue::Venue;
use std::rc::Rc;

pub struct Scene {
    pub camera: Camera,
    pub mat: Rc<Mat>,
    pub tree: Tree,
    pub units: Vec<Unit>,
    pub genre: Genre,
    pub venue: Venue,
}

impl Scene {
    /// What a player's phone sees of a skirmish on 25 mm bases, and the corners of the sheet of A4 that lies in it.
    pub fn snapshot(r: &Random) -> (Self, Vec<V3>) {
        let camera = Camera::posed(r.range(25.0, 45.0), r.about(4.0), 23.0, 54.0, [1600, 1200]);
        let mut layout = Layout::new(r, Area::InView(&camera));
        let sheet = layout.lay_sheet(v(r.about(5.0), r.about(2.0), 0.0), r.angle());
        layout.scatter(&SCENERY, false, 2.5, Owner::Scenery);
        let armies = [Army::new(r, Genre::Classic), Army::new(r, Genre::Classic)];
        for squad in 0..8 {
            layout
                .deploy_squad(&armies[squad % 2], Mount { kind: Kind::Round, length: 25.0 / 25.4, width: 25.0 / 25.4 });
        }
        layout.scatter(&CLUTTER[5..], false, 0.5, Owner::Loose);
        let (Layout { solids, units, .. }, mat) = (layout, Rc::new(Mat::grass(r, 1.5 * camera.reach())));
        let scene = Self { camera, mat, tree: Tree::new(solids), units, genre: Genre::Classic, venue: Venue::HandHeld };
        (scene, sheet.unwrap_or_default())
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
        let mut layout = Layout::new(r, Area::InView(&camera));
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
        let squads = (plenty * r.range(3.0, 11.0) * if fantasy { 0.85 } else { 1.2 }
            + 5.0 * f32::from(overhead || close)) as usize;
        // Some troops come first, since little room for a hull is left among the scenery.
        for squad in 0..squads {
            if squad == squads / 4 {
                layout.scatter(&SCENERY, fantasy, plenty, Owner::Scenery);
                layout.scatter(&CLUTTER, fantasy, plenty * 0.4, Owner::Scenery);
            }
            if close {
                let (army, mount) = (&armies[squad % 4], genre.single_mount(r));
                if r.odds(0.25) {
                    layout.deploy_block(army, mount)
                } else {
                    layout.deploy_squad(army, mount)
                }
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
        Self { camera, mat: Rc::new(mat), tree: Tree::new(solids), units, genre, venue }
    }

    /// The share of a unit's footprint that nothing but the unit itself hides.
    pub fn visible(&self, index: usize) -> f32 {
        let (unit, r) = (&self.units[index], Random::new(1));
        let seen = (0..100).filter(|_| {
            let corner = r.count(0, unit.outline.len() - 1);
            let rim = unit.outline[corner].mix(unit.outline[(corner + 1) % unit.outline.len()], r.unit());
            let from = unit.centre.mix(rim, r.unit().sqrt()) + UP * 0.1;
            let along = (self.camera.position - from).unit();
            self.tree.cast(from, along, f32::MAX, true, |owner| owner != Owner::Unit(index)).is_none()
        });
        seen.count() as f32 / 100.0
    }
}
