//! Made-up cameras over made-up tables, rendered so that the truth is exact.

use crate::units::{PixelPoint, TablePoint};
use crate::vision::calib::camera::Camera;
use crate::vision::calib::fit::table_corners;
use crate::vision::calib::optics::{Optics, half_diagonal_px};
use crate::vision::calib::printable::is_white;
use crate::vision::photo::{Photo, encode_jpeg};
use nalgebra::Vector3;
use rand::rngs::ChaCha12Rng;
use rand::{RngExt, SeedableRng};

pub type Colour = [f64; 3];

#[derive(Clone, Copy, Debug)]
pub struct Viewpoint {
    pub image_size: [u32; 2],
    /// Over the picture's half diagonal: 1.3 is a usual webcam or phone.
    pub focal: f64,
    /// The lens's centre less the picture's, in pixels.
    pub off_centre_px: [f64; 2],
    /// k1, k2, p1, p2 and k3.
    pub distortion: [f64; 5],
    /// From straight down.
    pub tilt_deg: f64,
    /// Which way the camera stands from the table's middle; 0 is beyond the side from the third corner to the fourth.
    pub bearing_deg: f64,
    pub roll_deg: f64,
    /// How near the furthest corner comes to the picture's edge; over 1 it is outside.
    pub fill: f64,
}

impl Viewpoint {
    pub const USUAL: Self = Self {
        image_size: [1280, 720],
        focal: 1.3,
        off_centre_px: [4.0, -6.0],
        distortion: [0.04, -0.1, 0.0002, -0.0001, 0.0],
        tilt_deg: 25.0,
        bearing_deg: 8.0,
        roll_deg: -3.0,
        fill: 0.93,
    };

    pub fn focal_px(&self) -> f64 {
        self.focal * half_diagonal_px(self.image_size)
    }

    pub fn optics(&self) -> Optics {
        let centre = [0, 1].map(|axis| (f64::from(self.image_size[axis]) - 1.0) / 2.0 + self.off_centre_px[axis]);
        let distortion = std::array::from_fn(|term| self.distortion.get(term).copied().unwrap_or(0.0));
        Optics::new([self.focal_px(); 2], centre, distortion, self.image_size)
    }

    /// Aimed at the table's middle, from just far enough away.
    pub fn over(&self, size_in: [f64; 2]) -> Camera {
        let fits = |camera: &Camera| {
            let inside = |at: f64, axis: usize| (2.0 * at / f64::from(self.image_size[axis]) - 1.0).abs() < self.fill;
            let corners = table_corners(size_in).map(|corner| camera.project(corner, 0.0));
            corners.iter().all(|corner| corner.is_some_and(|corner| inside(corner.x, 0) && inside(corner.y, 1)))
        };
        (0..).map(|step| self.at_distance(size_in, 5.0 * 1.01_f64.powi(step))).find(fits).unwrap()
    }

    fn at_distance(&self, [width, depth]: [f64; 2], distance_in: f64) -> Camera {
        let [tilt, bearing, roll] = [self.tilt_deg, self.bearing_deg, self.roll_deg].map(f64::to_radians);
        // The third axis points down.
        let ahead = Vector3::new(-tilt.sin() * bearing.sin(), -tilt.sin() * bearing.cos(), tilt.cos());
        let level = Vector3::new(bearing.cos(), -bearing.sin(), 0.0);
        let right = level * roll.cos() + ahead.cross(&level) * roll.sin();
        let position = Vector3::new(width / 2.0, depth / 2.0, 0.0) - ahead * distance_in;
        let row = |axis: Vector3<f64>| [axis.x, axis.y, -axis.z, -axis.dot(&position)].map(|part| part / distance_in);
        Camera { optics: self.optics(), projection: [right, ahead.cross(&right), ahead].map(row) }
    }
}

#[derive(Clone, Debug)]
pub struct Stage {
    pub size_in: [f64; 2],
    pub mat: Colour,
    pub surround: Colour,
    /// How far the pattern strays from those colours, in levels.
    pub mottle: f64,
    /// Chooses the pattern.
    pub seed: u64,
    /// A band along the mat's edge: its width, outwards or if negative inwards, and its colour.
    pub trim: (f64, Colour),
    /// The board's thickness, and the colour of its sides.
    pub sides: (f64, Colour),
    /// Each card's id and middle. Card `n` is turned by `n` right angles.
    pub cards: Vec<(usize, TablePoint)>,
    /// Round things lying about: middle, radius and colour.
    pub litter: Vec<(TablePoint, f64, Colour)>,
    /// The pitch of pale lines that are ruled both ways, over the mat and its surround.
    pub grid_in: Option<f64>,
}

impl Stage {
    pub fn bare(size_in: [f64; 2]) -> Self {
        let (mat, surround, none) = ([95.0, 130.0, 60.0], [70.0, 55.0, 45.0], (0.0, [0.0; 3]));
        let (cards, litter) = Default::default();
        Self { size_in, mat, surround, mottle: 25.0, seed: 1, trim: none, sides: none, cards, litter, grid_in: None }
    }

    pub fn with_cards(size_in: [f64; 2]) -> Self {
        let middles = table_corners(size_in.map(|side| side - 3.0)).map(|corner| corner.offset(1.5, 1.5));
        Self { cards: middles.into_iter().enumerate().collect(), ..Self::bare(size_in) }
    }

    /// As a camera would save it: softened, noisy and compressed.
    pub fn photo(&self, camera: &Camera, [width, height]: [u32; 2]) -> Photo {
        let mut chance = ChaCha12Rng::seed_from_u64(self.seed);
        let pattern: Vec<f64> = (0..PATTERN * PATTERN).map(|_| chance.random_range(-1.0..1.0)).collect();
        let (map, eye) = (Map::new(camera, [width, height]), camera.position_in());
        let surface = |x: f64, y: f64| self.surface(map.locate(x, y), eye);
        let row = |y: u32| (0..=width).map(|x| surface(f64::from(x) - 0.5, f64::from(y) - 0.5)).collect::<Vec<_>>();
        let (mut levels, mut above) = (Vec::new(), row(0));
        for y in 0..height {
            let below = row(y + 1);
            for x in 0..width as usize {
                let (mut colour, mut mottle) = above[x];
                if above[x] != above[x + 1] || above[x] != below[x] || above[x] != below[x + 1] {
                    (colour, mottle) = ([0.0; 3], 0.0);
                    for part in 0..36 {
                        let [right, down] = [part % 6, part / 6].map(|step| (f64::from(step) - 2.5) / 6.0);
                        let (seen, mottled) = surface(x as f64 + right, f64::from(y) + down);
                        colour = [0, 1, 2].map(|channel| colour[channel] + seen[channel] / 36.0);
                        mottle += mottled / 36.0;
                    }
                }
                let noise = pattern[(x * 7919 + y as usize * 104_729 + x * y as usize) % pattern.len()];
                let shade = mottle * mottled(&pattern, map.locate(x as f64, y.into())) + 3.0 * noise;
                levels.extend_from_slice(&[
                    (colour[0] + shade) as u8,
                    (colour[1] + shade) as u8,
                    (colour[2] + shade) as u8,
                ]);
            }
            above = below;
        }
        let mut soft = levels.clone();
        let stride = width as usize * 3;
        for at in stride..levels.len() - stride {
            let around =
                levels[at - 3] as u16 + levels[at + 3] as u16 + levels[at - stride] as u16 + levels[at + stride] as u16;
            soft[at] = ((around + 4 * levels[at] as u16 + 4) / 8) as u8;
        }
        Photo::decode(&encode_jpeg(&image::RgbImage::from_raw(width, height, soft).unwrap(), 85), "a render").unwrap()
    }

    /// The colour where a ray from `eye` meets the table's plane, and how mottled it is.
    fn surface(&self, at: TablePoint, eye: [f64; 3]) -> (Colour, f64) {
        for &(middle, radius_in, colour) in &self.litter {
            if (at.x - middle.x).abs() < radius_in && middle.distance_to(at) < radius_in {
                return (colour, 0.0);
            }
        }
        for &(id, middle) in &self.cards {
            let (x, y) = (at.x - middle.x, at.y - middle.y);
            if x.abs() < 1.5 && y.abs() < 1.5 {
                let turned = (0..id).fold([x, y], |[x, y], _| [y, -x]);
                let [column, row] = turned.map(|inches| (inches / 0.375 + 3.0).floor() as i32);
                return ([if is_white(id, column, row) { 235.0 } else { 25.0 }; 3], 0.0);
            }
        }
        let is_ruled = |pitch: f64| [at.x, at.y].iter().any(|at| (at / pitch - (at / pitch).round()).abs() < 0.03);
        if self.grid_in.is_some_and(is_ruled) {
            return ([225.0; 3], 0.0);
        }
        let outside = |x: f64, y: f64| (-x).max(x - self.size_in[0]).max(-y).max(y - self.size_in[1]);
        let (outside_in, lower) = (outside(at.x, at.y), self.sides.0 / eye[2]);
        if outside_in * self.trim.0 > 0.0 && outside_in.abs() < self.trim.0.abs() {
            (self.trim.1, 0.0)
        } else if outside_in < 0.0 {
            (self.mat, self.mottle)
        } else if lower > 0.0 && outside(at.x + (at.x - eye[0]) * lower, at.y + (at.y - eye[1]) * lower) < 0.0 {
            (self.sides.1, 0.0)
        } else {
            (self.surround, self.mottle)
        }
    }
}

const PATTERN: usize = 512;

/// Blotches of about a quarter of an inch on blotches of about an inch.
fn mottled(pattern: &[f64], at: TablePoint) -> f64 {
    let layer = |x: f64, y: f64| {
        let (x, y) = ((x + 5000.0).abs(), (y + 5000.0).abs());
        let (column, row) = (x as usize, y as usize);
        let (right, down) = (x - column as f64, y - row as f64);
        let along = |row: usize| {
            let start = row % PATTERN * PATTERN;
            pattern[start + column % PATTERN] * (1.0 - right) + pattern[start + (column + 1) % PATTERN] * right
        };
        along(row) * (1.0 - down) + along(row + 1) * down
    };
    0.6 * (layer(3.0 * at.x + at.y, 3.0 * at.y - at.x) + layer(at.x + 200.0, at.y))
}

/// Where each pixel lands on the table, worked out at every eighth and interpolated between.
struct Map {
    columns: usize,
    knots: Vec<TablePoint>,
}

impl Map {
    fn new(camera: &Camera, image_size: [u32; 2]) -> Self {
        let [columns, rows] = image_size.map(|side| side as usize / 8 + 3);
        let knot = |index: usize| {
            let pixel = [index % columns, index / columns].map(|step| (step as f64 - 1.0) * 8.0);
            camera.locate(PixelPoint::from(pixel), 0.0).unwrap_or(TablePoint::new(-1e4, -1e4))
        };
        Self { columns, knots: (0..columns * rows).map(knot).collect() }
    }

    fn locate(&self, x: f64, y: f64) -> TablePoint {
        let (x, y) = (x / 8.0 + 1.0, y / 8.0 + 1.0);
        let (right, down) = (x - x as usize as f64, y - y as usize as f64);
        let first = y as usize * self.columns + x as usize;
        let along = |at: usize| self.knots[at].towards(self.knots[at + 1], right);
        along(first).towards(along(first + self.columns), down)
    }
}
