//! From a walk round the table to its map: every photo's camera, the scale, the heights, and the terrain.

mod buildings;
mod coverage;
mod edges;
mod growth;
mod heights;
mod mosaic;
mod pieces;
mod raster;
mod roll;
mod rulers;
mod scale;
mod shade;
mod silhouettes;
mod sizes;
mod stills;
mod strips;
mod tracks;
mod troops;
mod woods;

use crate::table::{BaseSpec, Piece, Terrain, polygon};
use crate::units::{PixelPoint, TablePoint};
use crate::vision::calib::Calibration;
use crate::vision::calib::camera::Camera;
use crate::vision::calib::features::{Features, Tilts};
use crate::vision::calib::map::{Map, PICTURE_CELL_IN, checksum};
use crate::vision::calib::sampler::{Sampler, working_step};
use crate::vision::detect::Progress;
use crate::vision::photo::{Photo, shrunk};
pub use coverage::{SoFar, so_far};
use nalgebra::Vector3;
use raster::Grid;
pub use roll::{KeyPhoto, fit_together};
pub use stills::Stills;

pub const LEAST_PHOTOS: usize = 3;
pub const MOST_PHOTOS: usize = 40;

#[derive(Debug, thiserror::Error)]
pub enum MapError {
    #[error(
        "a map needs {LEAST_PHOTOS} to {MOST_PHOTOS} photos, and there are {0}; take about a dozen, from all round the table"
    )]
    Count(usize),
    #[error(
        "too few of the photos show enough of the same ground; take each a step on from the last, with half the table in it"
    )]
    NoOverlap,
    #[error(
        "nothing gives the map its scale: {0}; give another of these: the mat's size, a sheet of paper on it, or the bases' size"
    )]
    NoScale(String),
    #[error("it was stopped")]
    Stopped,
}

/// Any of these gives the scale, the first that is seen.
#[derive(Clone, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Yardsticks {
    /// The mat's sides, in either order.
    pub size_in: Option<[f64; 2]>,
    pub sheet_in: Option<[f64; 2]>,
    pub bases: Vec<BaseSpec>,
}

/// A photo of the walk, at no more than the size that a map can use, so that many can be held.
pub struct Shot {
    pub name: String,
    photo: Photo,
    /// Found while the walk goes on, so that the map comes sooner.
    tilts: Tilts,
    /// Of the whole photo, with its size.
    checksum: (u32, [u32; 2]),
}

impl Shot {
    pub fn new(name: String, photo: &Photo) -> Self {
        let pixels = shrunk(&photo.pixels, working_step(photo.size()));
        let focal_px = photo.focal_px.map(|focal| focal * f64::from(pixels.width()) / f64::from(photo.size()[0]));
        let small = Photo {
            focal_px,
            is_edited: photo.is_edited,
            digital_zoom: photo.digital_zoom,
            ..Photo::from_pixels(pixels)
        };
        Self { name, photo: small, tilts: Tilts::default(), checksum: (checksum(photo), photo.size()) }
    }

    fn features(&self, tilt: usize) -> Option<&Features> {
        self.tilts.of(&self.photo).nth(tilt)
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.checksum == other.checksum
    }
}

/// A shot with its camera.
struct Placed<'a> {
    shot: &'a Shot,
    camera: Camera,
    position: [f64; 3],
    /// At half its size, which is about that of a cell of the heights.
    soft: Sampler<'a>,
    /// What makes it as light as the others and of their tint, in each colour.
    gain: [f64; 3],
}

impl<'a> Placed<'a> {
    fn new(shot: &'a Shot, camera: Camera) -> Self {
        Self {
            shot,
            camera,
            position: camera.position_in(),
            soft: Sampler::shrunk(&shot.photo.pixels, 2),
            gain: [1.0; 3],
        }
    }

    fn set_camera(&mut self, camera: Camera) {
        (self.camera, self.position) = (camera, camera.position_in());
    }

    fn size(&self) -> [u32; 2] {
        self.shot.photo.size()
    }

    /// A camera of the shot's, for the photo at its own size.
    fn whole(&self, camera: Camera) -> Camera {
        camera.resized(self.size(), self.shot.checksum.1)
    }

    /// The view that shows a place on the ground best, and its pixel there.
    fn sharpest(all: &[Self], at: TablePoint) -> Option<(usize, PixelPoint)> {
        let sharpnesses = all.iter().map(|it| it.sharpness(at, 0.0)).enumerate();
        let (view, _) = sharpnesses.filter(|it| it.1 > 0.0).max_by(|a, b| a.1.total_cmp(&b.1))?;
        Some((view, all[view].camera.project(at, 0.0)?))
    }

    fn height_in(&self) -> f64 {
        self.position[2]
    }

    fn viewpoint(&self) -> TablePoint {
        TablePoint::new(self.position[0], self.position[1])
    }

    /// Softly, and as the other photos would show it.
    fn colour(&self, at: TablePoint, height_in: f64) -> Option<[f64; 3]> {
        Some(self.evened(self.soft.colour(self.camera.project(at, height_in)?)?))
    }

    fn evened(&self, colour: [f64; 3]) -> [f64; 3] {
        [0, 1, 2].map(|channel| colour[channel] * self.gain[channel])
    }

    /// What the middle of the photo shows.
    fn aim(&self) -> Option<TablePoint> {
        self.camera.locate(self.size().map(|side| f64::from(side) / 2.0).into(), 0.0)
    }

    /// From a place on the table, as a unit vector.
    fn way_from(&self, at: TablePoint) -> Vector3<f64> {
        (Vector3::from(self.position) - Vector3::new(at.x, at.y, 0.0)).normalize()
    }

    /// Pixels to the inch, and 0 where it is out of the picture.
    fn sharpness(&self, at: TablePoint, height_in: f64) -> f64 {
        let is_inside = |along: f64, side: u32| (2.0..f64::from(side) - 3.0).contains(&along);
        let pixel = self
            .camera
            .project(at, height_in)
            .filter(|it| is_inside(it.x, self.size()[0]) && is_inside(it.y, self.size()[1]));
        pixel.and_then(|_| self.camera.pixels_per_inch(at)).map_or(0.0, |[x, y]| (x * y).sqrt())
    }
}

pub struct Mapped {
    pub table: Calibration,
    pub terrain: Terrain,
    /// Pieces that the players say are not scenery.
    pub struck_out: Vec<Piece>,
    /// The names of the photos that were left out.
    pub unplaced: Vec<String>,
    /// Where each of the others was taken from.
    pub viewpoints: Vec<TablePoint>,
    /// The squares of the table that too few photos show for their heights to be known, each by its outline.
    pub unseen: Vec<Vec<TablePoint>>,
    /// What the map lacks, and how to mend it.
    pub warnings: Vec<String>,
}

impl Mapped {
    /// Strikes out the piece at a pixel of the map's picture, or within `reach_px` of it, or puts that back.
    pub fn strike_out(&mut self, pixel: PixelPoint, reach_px: f64) {
        let Ok(at) = self.table.table_from_image(pixel, 0.0) else { return };
        let gap = |piece: &Piece| polygon::nearest_on_outline(&piece.outline, at).distance_to(at);
        let is_meant = |piece: &&Piece| piece.contains(at) || gap(piece) < reach_px * PICTURE_CELL_IN;
        let all = self.terrain.pieces().iter().chain(&self.struck_out);
        let Some(piece) = all.filter(is_meant).min_by(|a, b| gap(a).total_cmp(&gap(b))).cloned() else { return };
        if self.struck_out.extract_if(.., |struck| *struck == piece).count() > 0 {
            self.terrain.add(piece);
        } else {
            self.terrain.remove(piece.id);
            self.struck_out.push(piece);
        }
    }
}

pub fn survey(shots: &[&Shot], yardsticks: &Yardsticks, progress: &Progress) -> Result<Mapped, MapError> {
    if !(LEAST_PHOTOS..=MOST_PHOTOS).contains(&shots.len()) {
        return Err(MapError::Count(shots.len()));
    }
    let go_on = || if progress.is_stopped() { Err(MapError::Stopped) } else { Ok(()) };
    let views = growth::place_all(shots, progress).ok_or(MapError::NoOverlap)?;
    go_on()?;
    let mut bundle = tracks::refine(views, progress).ok_or(MapError::NoOverlap)?;
    go_on()?;
    let (framed, mut placed) = (scale::frame(&mut bundle, yardsticks, progress)?, bundle.placed);
    mosaic::even_out(&mut placed, [TablePoint::default(), framed.size_in.into()]);
    go_on()?;
    let relief = heights::sweep(&placed, framed.size_in, progress);
    go_on()?;
    let heights = &relief.heights;
    progress.begin("Finding the terrain", 1);
    let grid = Grid::over(framed.size_in, PICTURE_CELL_IN);
    let (terrain, scenery) = pieces::find(&placed, &relief);
    let mut picture = mosaic::of_surface(&placed, grid, &pieces::believed(heights, &scenery, &terrain));
    // Beyond it are the room and the players.
    if let Some(outline) = &framed.outline {
        let cells = picture.pixels_mut().enumerate();
        cells
            .filter(|(cell, _)| !polygon::contains(outline, grid.place(*cell)))
            .for_each(|(_, pixel)| pixel.0 = [0; 3]);
    }
    let cameras = placed.iter().map(|it| (it.shot.checksum.0, it.whole(it.camera))).collect();
    let map = Map::new(&picture, &scenery, framed.errors, cameras, &terrain);
    let viewpoints = Vec::from_iter(placed.iter().map(Placed::viewpoint));
    let is_placed = |shot: &Shot| placed.iter().any(|it| std::ptr::eq(it.shot, shot));
    Ok(Mapped {
        table: Calibration::overhead(framed.size_in, picture.dimensions().into(), framed.words, Some(map)),
        terrain,
        struck_out: Vec::new(),
        unplaced: shots.iter().filter(|shot| !is_placed(shot)).map(|shot| shot.name.clone()).collect(),
        warnings: framed.warnings.into_iter().chain(coverage::lacks(heights, &viewpoints)).collect(),
        unseen: coverage::unseen(heights),
        viewpoints,
    })
}
