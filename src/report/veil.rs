//! Keeps the room out of a photo. A pixel is shown only if its ray passes through the game: the table with some air
//! above it, or a figure or a piece of scenery. The rest is cropped off, or becomes a dim wash of its colours.

use super::story::Scene;
use crate::table::{Footprint, Piece, Presence, Unit, polygon};
use crate::units::{PixelPoint, TablePoint};
use crate::vision::calib::Calibration;
use crate::vision::detect::{Miniature, Sighted};
use crate::vision::photo::resized;
use image::{GrayImage, Pixel, RgbImage, imageops};
use rayon::prelude::*;
use std::collections::BTreeMap;

/// Bases overhang, and so do eaves and branches.
const MARGIN_IN: f64 = 0.5;
/// Holds a rider with a lance, and most scenery that nobody has outlined.
const HEADROOM_IN: f64 = 3.0;
/// A roof rises above the eaves, and one tree above the rest.
const OVERTOP: f64 = 1.6;
/// Where the table's edges are not known, the ground this near to any unit's places is taken for it.
const AROUND_TROOPS_IN: f64 = 4.5;
/// The same in a photo with no scale, in radii of a base: how far round it, and how far up the picture.
const AROUND_A_FIGURE: [f64; 2] = [8.0, 5.0];
const AROUND_A_HULL: [f64; 2] = [3.0, 2.0];
/// A smaller rectangle may be a sheet that only gives the scale.
const LEAST_TABLE_IN: f64 = 20.0;
/// Along a photo's longer side: the rays that are followed, and the patches of colour that are left of the room.
const RAYS: f64 = 300.0;
const PATCHES: f64 = 10.0;
const WASH_BRIGHTNESS: f32 = 0.45;

/// An outline, raised from the table's surface.
struct Solid {
    outline: Vec<TablePoint>,
    circle: (TablePoint, f64),
    top_in: f64,
}

impl Solid {
    fn new(outline: Vec<TablePoint>, top_in: f64) -> Self {
        Self { circle: polygon::bounding_circle(&outline), outline, top_in }
    }

    fn is_met(&self, [x, y, camera_in]: [f64; 3], on_ground: TablePoint) -> bool {
        let at_top = on_ground.towards(TablePoint::new(x, y), (self.top_in / camera_in).min(1.0));
        polygon::near_segment(on_ground, at_top, self.circle.0, self.circle.1)
            && (polygon::contains(&self.outline, on_ground)
                || !polygon::stretches_inside(&self.outline, on_ground, at_top).is_empty())
    }
}

/// How much of each part of one photo is shown, from 0 to 255.
pub struct Veil(GrayImage);

impl Veil {
    /// `scenes` are all those of the game.
    pub fn round_table(camera: &Calibration, scene: &Scene, scenes: &[Scene]) -> Self {
        let figure = |unit: &Unit| {
            let Footprint { at, .. } = unit.base.footprint;
            let radius_in = unit.base.footprint.outer_radius();
            Solid::new(ring(at, radius_in + MARGIN_IN), unit.base.ground_in + HEADROOM_IN.max(2.0 * radius_in))
        };
        let piece = |piece: &Piece| {
            let top_in = scene.terrain.foot_of(piece) + OVERTOP * piece.height_in;
            Solid::new(polygon::grown(&piece.outline, MARGIN_IN), top_in)
        };
        let standing = scene.units.iter().map(figure).chain(scene.terrain.pieces().iter().map(piece));
        let table = ground(camera, scenes).map(|outline| Solid::new(outline, HEADROOM_IN));
        let (solids, position) = (Vec::from_iter(table.into_iter().chain(standing)), camera.camera_position_in());
        Self::of(camera.image_size(), |pixel| {
            camera.table_from_image(pixel, 0.0).is_ok_and(|at| solids.iter().any(|solid| solid.is_met(position, at)))
        })
    }

    /// With no camera known, each base's own ellipse stands for the ground that lies round it.
    pub fn round_figures(figures: &[Sighted], size: [u32; 2]) -> Self {
        let flat = |pixel: PixelPoint| TablePoint::new(pixel.x, pixel.y);
        let mut corners = Vec::new();
        for Sighted { px, outline, radius_px, kind, .. } in figures {
            let [around, above] = if *kind == Miniature::Figure { AROUND_A_FIGURE } else { AROUND_A_HULL };
            corners.extend(outline.iter().map(|rim| flat(*px).towards(flat(*rim), around)));
            corners.extend([-1.0, 1.0].map(|side| flat(*px).offset(side * radius_px, -above * radius_px)));
        }
        let hull = polygon::hull(corners);
        Self::of(size, |pixel| polygon::contains(&hull, flat(pixel)))
    }

    fn of(size: [u32; 2], is_game: impl Fn(PixelPoint) -> bool) -> Self {
        let rays = fitted(size, RAYS);
        let shown = GrayImage::from_fn(rays[0], rays[1], |x, y| {
            let along = |ray: u32, axis: usize| (f64::from(ray) + 0.5) * f64::from(size[axis]) / f64::from(rays[axis]);
            [255 * u8::from(is_game(PixelPoint::new(along(x, 0), along(y, 1))))].into()
        });
        Self(imageops::blur(&shown, 1.0))
    }

    /// The left, top, right and bottom of all that is shown, as shares of the photo.
    pub fn bounds(&self) -> [f64; 4] {
        let shown = self.0.enumerate_pixels().filter(|(.., level)| level[0] > 0).map(|(x, y, _)| [x, y, x + 1, y + 1]);
        let (width, height) = self.0.dimensions();
        let sides = shown.reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])]);
        let sides = sides.unwrap_or([0, 0, width, height]);
        [0, 1, 2, 3].map(|side| f64::from(sides[side]) / f64::from([width, height][side % 2]))
    }

    /// On a copy of the photo of any size.
    pub fn draw(&self, photo: &mut RgbImage) {
        let (width, height) = photo.dimensions();
        let wash = resized(&resized(photo, fitted([width, height], PATCHES)), self.0.dimensions().into());
        photo.par_chunks_mut(3 * width as usize).enumerate().for_each(|(y, row)| {
            for (x, pixel) in row.as_chunks_mut::<3>().0.iter_mut().enumerate() {
                let (across, down) = ((x as f32 + 0.5) / width as f32, (y as f32 + 0.5) / height as f32);
                let shown = imageops::sample_bilinear(&self.0, across, down).map_or(0.0, |it| f32::from(it[0]) / 255.0);
                if let Some(wash) = (shown < 1.0).then(|| imageops::sample_bilinear(&wash, across, down)).flatten() {
                    let mixed =
                        |own: u8, wash: u8| f32::from(own) * shown + f32::from(wash) * WASH_BRIGHTNESS * (1.0 - shown);
                    *pixel = image::Rgb(*pixel).map2(&wash, |own, wash| mixed(own, wash) as u8).0;
                }
            }
        });
    }
}

/// The outline of the ground that the game is played on.
fn ground(camera: &Calibration, scenes: &[Scene]) -> Option<Vec<TablePoint>> {
    let [width, depth] = camera.size_in();
    let corners = [[0.0, 0.0], [width, 0.0], [width, depth], [0.0, depth]].map(TablePoint::from);
    let rectangle = polygon::grown(&corners, MARGIN_IN);
    let places = places_of_troops(scenes);
    // The hull of a lone unit has no corners.
    let places = Some(polygon::hull(places.clone())).filter(|hull| !hull.is_empty()).unwrap_or(places);
    let holds_all = places.iter().all(|at| polygon::contains(&rectangle, *at));
    if camera.has_table_edges() && (width.min(depth) >= LEAST_TABLE_IN || holds_all) {
        return Some(rectangle);
    }
    let around = polygon::hull(places.into_iter().flat_map(|at| ring(at, AROUND_TROOPS_IN)).collect());
    (!around.is_empty()).then_some(around)
}

/// A find that is made once, far from all others, may be the print on a player's shirt, so it does not stretch the ground.
fn places_of_troops(scenes: &[Scene]) -> Vec<TablePoint> {
    let (units, place) = (|| scenes.iter().flat_map(|scene| &scene.units), |unit: &Unit| unit.base.footprint.at);
    let photos = scenes.iter().filter(|scene| scene.frames.is_some() && scene.unplaced.is_none());
    let mut sightings = BTreeMap::<_, Vec<_>>::new();
    for unit in photos.flat_map(|scene| &scene.units).filter(|it| it.presence == Presence::Seen && !it.held) {
        sightings.entry(unit.id).or_default().push(place(unit));
    }
    let has_company = |id, at| units().any(|it| it.id != id && place(it).distance_to(at) < 2.0 * AROUND_TROOPS_IN);
    sightings.retain(|id, seen| matches!(seen[..], [at] if !has_company(*id, at)));
    let sure = Vec::from_iter(units().filter(|it| !sightings.contains_key(&it.id)).map(place));
    if sure.is_empty() { units().map(place).collect() } else { sure }
}

fn ring(centre: TablePoint, radius_in: f64) -> Vec<TablePoint> {
    Footprint::round(centre, 2.0 * radius_in).outline(16)
}

/// The same shape, with this for its longer side.
fn fitted(size: [u32; 2], longer: f64) -> [u32; 2] {
    size.map(|side| (f64::from(side) * longer / f64::from(size[0].max(size[1]))).ceil() as u32)
}
