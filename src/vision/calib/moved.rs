//! Notices scenery that is no longer where the terrain has it, and looks for where it went.
//!
//! The map keeps how each piece looks and how high it is all over. That is tried at other places in the photo.

use super::camera::{Camera, ground_behind};
use super::map::Opened;
use super::median::median;
use super::sampler::Sampler;
use super::{Calibration, Warning};
use crate::table::{Kind, Piece, Terrain, polygon};
use crate::units::{PieceId, TablePoint};
use crate::vision::photo::Photo;
use nalgebra::{Isometry2, Point2, Vector2, Vector3};
use rayon::prelude::*;
use std::f64::consts::TAU;

const STEP_IN: f64 = 0.1;
/// A piece may reach this far beyond its outline.
const MARGIN_IN: f64 = 0.3;
/// Colours that differ by this many levels are as good as the same.
const NOISE: f64 = 12.0;
/// Likenesses: the most that a piece's empty place has, and the least at which it is taken to be somewhere else. Men on
/// it or in front of it are like neither it nor the ground.
const GONE: f64 = -0.25;
const THERE: f64 = 0.3;
/// The first search is this fine, by so many of a piece's spots, and so many of its best poses are refined.
const COARSE_IN: f64 = 0.25;
const COARSE_SPOTS: usize = 60;
const REFINED: usize = 40;
/// A piece is looked for this near its place. Over a whole photo, one hedge in five is taken for something else that is green.
const FARTHEST_IN: f64 = 8.0;
/// And only at the places that are most of its colour, this many square inches of them.
const SEARCHED_SQ_IN: f64 = 40.0;

type Pose = Isometry2<f64>;
type Colour = Vector3<f64>;

/// A piece that is not where the terrain has it.
pub struct Moved {
    pub was: Piece,
    /// `None` if the photo does not show where it went.
    pub now: Option<Piece>,
}

impl Moved {
    pub fn warning(&self) -> Warning {
        Warning::SceneryMoved { piece: self.was.kind, is_found: self.now.is_some() }
    }
}

/// A place on top of a piece, from its middle.
struct Spot {
    at: Point2<f64>,
    rise_in: f64,
    colour: Colour,
}

/// An outline, with a circle round it that saves most places the full test.
struct Area(Vec<TablePoint>, (TablePoint, f64));

impl Area {
    fn new(outline: Vec<TablePoint>) -> Self {
        let circle = polygon::bounding_circle(&outline);
        Self(outline, circle)
    }

    fn contains(&self, at: TablePoint) -> bool {
        let Self(outline, (middle, radius_in)) = self;
        (at.x - middle.x).powi(2) + (at.y - middle.y).powi(2) < radius_in * radius_in && polygon::contains(outline, at)
    }
}

struct Scene<'a> {
    table: &'a Calibration,
    map: &'a Opened,
    photo: Sampler<'a>,
    camera: Camera,
    position: [f64; 3],
    gain: Colour,
    terrain: &'a Terrain,
}

/// A piece among the rest.
struct Trial<'a> {
    scene: &'a Scene<'a>,
    others: Terrain,
    spots: Vec<Spot>,
    /// Where the map shows it.
    own: Area,
    /// The ground that each of the others hides from the photo.
    hidden: Vec<Area>,
    /// Stands for the ground that the map does not show.
    verge: Colour,
}

impl Calibration {
    /// Of the solid pieces that this map found and a photo shows whole, those that are not there. The `lost` are passed over.
    pub fn moved_in(&self, photo: &Photo, placed: &Self, terrain: &Terrain, lost: &[PieceId]) -> Vec<Moved> {
        let Some((stored, map)) = self.map.as_ref().filter(|_| self.is_map()).and_then(|it| Some((it, it.opened()?)))
        else {
            return Vec::new();
        };
        let (photo, camera, gain) = (Sampler::working_size(&photo.pixels), placed.camera, Colour::repeat(1.0));
        let scene = Scene { table: self, map, photo, camera, position: camera.position_in(), gain, terrain };
        let Some(scene) = scene.evened(&placed.shown().places) else { return Vec::new() };
        let check = |piece: &Piece| {
            // One that the players have added or reshaped is not on the map.
            let poses = stored.outlines.iter().filter_map(|mapped| Some((mapped, motion(mapped, &piece.outline)?)));
            let gap = |mapped: &[TablePoint]| mapped[0].distance_to(piece.outline[0]);
            let (mapped, motion) = poses.min_by(|a, b| gap(a.0).total_cmp(&gap(b.0)))?;
            let (middle, radius_in) = polygon::bounding_circle(mapped);
            let (trial, pose) = (scene.trial(piece, mapped)?, motion * Pose::translation(middle.x, middle.y));
            let alike = trial.likeness(&pose, 1).filter(|alike| *alike < 0.0)?;
            let now = trial
                .search(carry(&pose, TablePoint::default()), radius_in)
                .map(|found| piece.carried(|at| carry(&(found * pose.inverse()), at)));
            // Found so near, it has not moved: its outline is a little out.
            if now.as_ref().is_some_and(|now| polygon::farthest_apart(&now.outline, &piece.outline) < 2.0 * MARGIN_IN) {
                return None;
            }
            let now = now.filter(|now| now.check().is_ok());
            (now.is_some() || alike < GONE).then(|| Moved { was: piece.clone(), now })
        };
        terrain.pieces().iter().filter(|it| it.kind.is_solid() && !lost.contains(&it.id)).filter_map(check).collect()
    }
}

fn carry(pose: &Pose, at: TablePoint) -> TablePoint {
    place(pose * Point2::new(at.x, at.y))
}

fn place(at: Point2<f64>) -> TablePoint {
    TablePoint::new(at.x, at.y)
}

/// What slides and turns one outline onto the other, if anything does.
fn motion(from: &[TablePoint], to: &[TablePoint]) -> Option<Pose> {
    let pose = |outline: &[TablePoint]| {
        let (first, opposite) = (outline.first()?, outline[outline.len() / 2]);
        Some(Pose::new(Vector2::new(first.x, first.y), (opposite.y - first.y).atan2(opposite.x - first.x)))
    };
    let motion = pose(to)? * pose(from)?.inverse();
    let fits = from.iter().zip(to).all(|(from, to)| carry(&motion, *from).distance_to(*to) < STEP_IN / 2.0);
    (fits && from.len() == to.len()).then_some(motion)
}

impl Scene<'_> {
    fn height_at(&self, at: TablePoint) -> Option<f64> {
        self.map.height_at(at, self.table.size_in)
    }

    fn mapped(&self, at: TablePoint) -> Option<Colour> {
        self.map.picture.colour(self.table.camera.project(at, 0.0)?).map(Colour::from)
    }

    fn seen(&self, at: TablePoint, height_in: f64) -> Option<Colour> {
        Some(Colour::from(self.photo.colour(self.camera.project(at, height_in)?)?).component_mul(&self.gain))
    }

    /// The map's colour of a place, if it shows the bare ground there.
    fn ground(&self, at: TablePoint, ground_in: f64) -> Option<Colour> {
        self.height_at(at).filter(|height_in| (height_in - ground_in).abs() < STEP_IN).and_then(|_| self.mapped(at))
    }

    /// As light as the map, and of its tint.
    fn evened(self, places: &[TablePoint]) -> Option<Self> {
        let ratio = |at: &TablePoint| {
            Some(self.ground(*at, 0.0)?.add_scalar(1.0).component_div(&self.seen(*at, 0.0)?.add_scalar(1.0)))
        };
        Some(Self { gain: usual(&Vec::from_iter(places.iter().filter_map(ratio)))?, ..self })
    }

    fn hidden_by(&self, piece: &Piece) -> Area {
        let foot = polygon::grown(&piece.outline, MARGIN_IN);
        // A building's height is to its eaves, and a wood's is not that of its tallest tree.
        let top_in = (1.5 * piece.height_in).min(0.8 * self.position[2]);
        let behind = foot.iter().map(|at| ground_behind(self.position, *at, top_in, top_in));
        Area::new(polygon::hull(behind.chain(foot.iter().copied()).collect()))
    }

    fn trial(&self, piece: &Piece, mapped: &[TablePoint]) -> Option<Trial<'_>> {
        let (middle, mut others) = (polygon::bounding_circle(mapped).0, self.terrain.clone());
        others.remove(piece.id);
        let foot_in = others.ground_at(middle);
        let spot = |at: TablePoint| {
            let rise_in =
                self.height_at(at).map(|height_in| height_in - foot_in).filter(|rise_in| *rise_in > STEP_IN)?;
            Some(Spot { at: Point2::new(at.x - middle.x, at.y - middle.y), rise_in, colour: self.mapped(at)? })
        };
        let around = [0.5, 1.0].into_iter().flat_map(|by| polygon::grown(mapped, by));
        let verge = usual(&Vec::from_iter(around.filter_map(|at| self.ground(at, foot_in))))?;
        let hidden = others.pieces().iter().filter(|it| it.height_in > 0.0 && it.kind != Kind::Hill);
        let (own, hidden) =
            (Area::new(polygon::grown(mapped, MARGIN_IN)), hidden.map(|it| self.hidden_by(it)).collect());
        Some(Trial {
            scene: self,
            others,
            own,
            hidden,
            verge,
            spots: polygon::places_in(mapped, STEP_IN).into_iter().filter_map(spot).collect(),
        })
        .filter(|it| it.spots.len() > 20)
    }
}

fn usual(colours: &[Colour]) -> Option<Colour> {
    let channel = |channel: usize| median(colours.iter().map(|colour| colour[channel]));
    Some(Colour::new(channel(0)?, channel(1)?, channel(2)?))
}

impl Trial<'_> {
    /// From -1 if the photo shows the ground behind a spot of the piece in this pose, to 1 if it shows the spot.
    fn vote(&self, pose: &Pose, foot_in: f64, Spot { at, rise_in, colour }: &Spot) -> Option<f64> {
        let (scene, at, height_in) = (self.scene, place(pose * at), foot_in + rise_in);
        let (seen, behind) = (scene.seen(at, height_in)?, ground_behind(scene.position, at, *rise_in, height_in));
        if self.hidden.iter().any(|it| it.contains(behind)) || scene.mapped(behind).is_none() {
            return Some(0.0);
        }
        // Whatever stood or lay there during the walk may be there still, or may have gone.
        let mapped = [at, behind].into_iter().filter(|at| !self.own.contains(*at)).filter_map(|at| scene.mapped(at));
        let (piece, ground) =
            ((seen - colour).norm(), mapped.chain([self.verge]).map(|it| (seen - it).norm()).fold(f64::MAX, f64::min));
        Some((ground - piece) / (ground + piece + NOISE))
    }

    /// The mean vote of every so many spots. `None` if many are out of the picture.
    fn likeness(&self, pose: &Pose, every: usize) -> Option<f64> {
        let foot_in = self.others.ground_at(carry(pose, TablePoint::default()));
        let votes = self.spots.iter().step_by(every).filter_map(|spot| self.vote(pose, foot_in, spot));
        let (count, sum) = votes.fold((0, 0.0), |(count, sum), vote| (count + 1, sum + vote));
        (4 * count > 3 * (self.spots.len() / every)).then(|| sum / count as f64)
    }

    fn search(&self, near: TablePoint, radius_in: f64) -> Option<Pose> {
        let (turns, every) = ((TAU * radius_in / (1.5 * COARSE_IN)) as u32 + 4, (self.spots.len() / COARSE_SPOTS) | 1);
        let scored = |pose: Pose, every| Some((self.likeness(&pose, every)?, pose));
        let best = |a: &(f64, Pose), b: &(f64, Pose)| a.0.total_cmp(&b.0);
        let best_turn = |at: &TablePoint| {
            let turned =
                (0..turns).map(|turn| Pose::new(Vector2::new(at.x, at.y), TAU * f64::from(turn) / f64::from(turns)));
            turned.filter_map(|pose| scored(pose, every)).max_by(best).filter(|(alike, _)| *alike > 0.0)
        };
        let mut rough: Vec<_> = self.likely_places(near)?.par_iter().filter_map(best_turn).collect();
        rough.sort_by(|a, b| best(b, a));
        let refined = |&(_, mut pose): &(f64, Pose)| {
            for step in [0.2, 0.2, 0.1, 0.1, 0.05] {
                let nudges = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0 / radius_in]];
                for [x, y, turn] in nudges {
                    let nudged = |by: f64| pose * Pose::new(Vector2::new(x, y) * by, turn * by);
                    pose = [-step, 0.0, step]
                        .into_iter()
                        .filter_map(|by| scored(nudged(by), (every / 6) | 1))
                        .max_by(best)?
                        .1;
                }
            }
            // A piece that looks much the same end for end may have been taken the wrong way round.
            [pose, pose * Pose::rotation(TAU / 2.0)].into_iter().filter_map(|pose| scored(pose, 1)).max_by(best)
        };
        let (alike, pose) = rough.par_iter().take(REFINED).filter_map(refined).max_by(best)?;
        (alike > THERE).then_some(pose)
    }

    /// Where the photo is most of the colour of the piece's middle.
    fn likely_places(&self, near: TablePoint) -> Option<Vec<TablePoint>> {
        let middle = Vec::from_iter(self.spots.iter().filter(|it| it.at.coords.norm() < 1.0));
        let rise_in = median(middle.iter().map(|it| it.rise_in))?;
        let colour = usual(&Vec::from_iter(middle.iter().map(|it| it.colour)))?;
        let [across, down] = self.scene.table.size_in.map(|side| (side / COARSE_IN) as u32);
        let unlikeness = |cell: u32| {
            let at = TablePoint::from([cell % across, cell / across].map(|it| (f64::from(it) + 0.5) * COARSE_IN));
            (at.distance_to(near) < FARTHEST_IN).then_some(())?;
            let seen = self.scene.seen(at, self.others.ground_at(at) + rise_in)?;
            (!self.hidden.iter().any(|it| it.contains(at))).then(|| ((seen - colour).norm(), at))
        };
        let mut places: Vec<_> = (0..across * down).into_par_iter().filter_map(unlikeness).collect();
        places.sort_by(|a, b| a.0.total_cmp(&b.0));
        Some(places.into_iter().take((SEARCHED_SQ_IN / COARSE_IN.powi(2)) as usize).map(|it| it.1).collect())
    }
}
