//! What one photo shows of a known table: its corners, cards, edges and landmarks.

use super::adjustment::{Evidence, View};
use super::camera::Camera;
use super::cards::{CARD_IN, Card, MARKER_IN};
use super::gaussian::Gaussian;
use super::pinhole::{Pinhole, Priors, Uncertainty};
use super::solver::{UNSEEN, cauchy_residual};
use crate::units::{PixelPoint, TablePoint};

/// How well a hand lays a card flush in a corner.
const CARD_PLACING_IN: f64 = 0.015;
/// How far a mat's edge strays from a straight line, or appears to because of its thickness.
const EDGE_STRAY_IN: f64 = 0.015;

// The parameters that follow the camera's, if there are edges or cards.
/// Four for each side: the stray of each end, its bow, and the offset of the boundary from the edge.
const STRAY: usize = 0;
/// The logarithm of the cards' printed size over their true size.
const PRINT: usize = 16;

/// A known place on the table, and where it appears.
#[derive(Clone, Copy, Debug)]
pub struct Landmark {
    pub at: TablePoint,
    pub height_in: f64,
    pub pixel: PixelPoint,
    pub sigma_px: f64,
}

/// A point somewhere on a side. Side `n` runs from corner `n` to the next.
#[derive(Clone, Copy, Debug)]
pub struct EdgePoint {
    pub side: usize,
    pub pixel: PixelPoint,
    /// The size of a working pixel there, across the side.
    pub pixel_in: f64,
}

#[derive(Clone, Default)]
pub struct Sightings {
    /// The clicked corners in order, each with its error in pixels.
    pub corners: Vec<(PixelPoint, f64)>,
    /// Cards lying flush in their corners.
    pub cards: Vec<Card>,
    pub edges: Vec<EdgePoint>,
    /// For each side, how many working pixels outside its edge points the table really ends.
    pub boundaries: [Gaussian; 4],
    pub landmarks: Vec<Landmark>,
    /// Some of the landmarks may be wrong.
    pub are_rough: bool,
}

#[derive(Clone)]
pub struct Model<'a> {
    size_in: [f64; 2],
    pinhole: Pinhole,
    seen: &'a Sightings,
}

#[derive(Clone)]
pub struct Solution {
    parameters: Vec<f64>,
    pub camera: Camera,
    /// The sum of squared misfits, priors included.
    pub cost: f64,
    /// The cards' size on the table over the size they should be.
    pub print_scale: f64,
}

impl Landmark {
    pub fn on_ground(at: TablePoint, pixel: PixelPoint, sigma_px: f64) -> Self {
        Self { at, height_in: 0.0, pixel, sigma_px }
    }

    pub fn miss_px(&self, camera: &Camera) -> f64 {
        camera.project(self.at, self.height_in).map_or(f64::MAX, |due| due.distance_to(self.pixel))
    }
}

pub fn table_corners([width, depth]: [f64; 2]) -> [TablePoint; 4] {
    [[0.0, 0.0], [width, 0.0], [width, depth], [0.0, depth]].map(Into::into)
}

/// The share of the way along a side, and the distance outside it.
pub fn beside(side: usize, at: TablePoint, [width, depth]: [f64; 2]) -> (f64, f64) {
    match side {
        0 => (at.x / width, -at.y),
        1 => (at.y / depth, at.x - width),
        2 => (1.0 - at.x / width, at.y - depth),
        _ => (1.0 - at.y / depth, -at.x),
    }
}

impl<'a> Model<'a> {
    pub fn new(size_in: [f64; 2], priors: &Priors, seen: &'a Sightings) -> Self {
        // A close-up may have the table's middle behind it.
        let anchor = match &seen.landmarks[..] {
            [] => size_in.map(|side| side / 2.0).into(),
            landmarks => TablePoint::centroid(landmarks.iter().map(|it| it.at)),
        };
        Self { size_in, pinhole: Pinhole { priors: priors.clone(), anchor }, seen }
    }

    /// Starts from an earlier solution's pose if there is one.
    pub fn solve(&self, earlier: Option<&Solution>) -> Option<Solution> {
        let mut parameters = earlier.map(|earlier| earlier.parameters.clone()).or_else(|| self.first_guess())?;
        let (own, has_more) = (self.pinhole.parameter_count(), self.seen.edges.len() + self.seen.cards.len() > 0);
        parameters.resize(if has_more { own + PRINT + 1 } else { own }, 0.0);
        let (View { parameters, .. }, cost) = View { evidence: self.clone(), parameters }.adjusted()?;
        let (camera, print_scale) = (self.camera(&parameters), parameters.get(own + PRINT).map_or(1.0, |it| it.exp()));
        (camera.is_sound() && camera.position_in()[2] > 0.0).then_some(Solution {
            parameters,
            camera,
            cost,
            print_scale,
        })
    }

    pub fn doubt(&self, solution: &Solution) -> Option<Uncertainty> {
        let view = View { evidence: self.clone(), parameters: solution.parameters.clone() };
        self.pinhole.uncertainty(&view.parameters, &view.information().cholesky()?.inverse())
    }

    /// How far the worst card lies from its corner.
    pub fn worst_card_in(&self, solution: &Solution) -> f64 {
        let miss = |card: &Card| {
            Some(
                solution
                    .camera
                    .locate(card.centre(), 0.0)?
                    .distance_to(self.card_centre(card.id, solution.print_scale)),
            )
        };
        self.seen.cards.iter().filter_map(miss).fold(0.0, f64::max)
    }

    fn card_centre(&self, id: usize, print_scale: f64) -> TablePoint {
        let corner = table_corners(self.size_in)[id];
        let inwards = |at: f64| if at > 0.0 { -CARD_IN } else { CARD_IN } * print_scale / 2.0;
        corner.offset(inwards(corner.x), inwards(corner.y))
    }

    fn corner_landmarks(&self) -> impl Iterator<Item = Landmark> {
        let clicked = table_corners(self.size_in).into_iter().zip(&self.seen.corners);
        clicked.map(|(at, &(pixel, sigma_px))| Landmark::on_ground(at, pixel, sigma_px))
    }

    /// Reads a pose off the homography, taking the believed focal length as right.
    fn first_guess(&self) -> Option<Vec<f64>> {
        let points =
            self.corner_landmarks().chain(self.seen.landmarks.iter().copied()).map(|seen| (seen.at, seen.pixel));
        let cards = self.seen.cards.iter().map(|card| (self.card_centre(card.id, 1.0), card.centre()));
        let view = self.pinhole.priors.clone().unposed(self.pinhole.anchor);
        Some(view.seeing(&Vec::from_iter(points.chain(cards)))?.parameters)
    }
}

impl Evidence for Model<'_> {
    fn camera(&self, parameters: &[f64]) -> Camera {
        self.pinhole.camera(parameters)
    }

    fn misfits(&self, parameters: &[f64]) -> Vec<f64> {
        let (camera, more) = (self.camera(parameters), &parameters[self.pinhole.parameter_count()..]);
        let mut misfits = self.pinhole.misfits(parameters);
        misfits.extend(more.iter().take(PRINT));
        misfits.extend(more.get(PRINT).map(|print| Gaussian::new(0.0, 0.1).misfit(*print)));
        for landmark in self.corner_landmarks().chain(self.seen.landmarks.iter().copied()) {
            let miss = camera
                .project(landmark.at, landmark.height_in)
                .map(|at| [at.x - landmark.pixel.x, at.y - landmark.pixel.y]);
            misfits.extend(miss.map_or([UNSEEN; 2], |miss| miss.map(|part| self.outvotable(part / landmark.sigma_px))));
        }
        for card in &self.seen.cards {
            misfits.extend(
                self.card_misfits(&camera, card, more[PRINT].exp(), Pinhole::stretch(parameters))
                    .unwrap_or([UNSEEN; 6]),
            );
        }
        for point in &self.seen.edges {
            misfits.push(camera.locate(point.pixel, 0.0).map_or(UNSEEN, |at| {
                let (along, outside_in) = beside(point.side, at, self.size_in);
                let (stray, boundary) = (&more[STRAY + point.side * 4..], self.seen.boundaries[point.side]);
                let strayed = stray[0] * (1.0 - along) + stray[1] * along + stray[2] * 4.0 * along * (1.0 - along);
                let miss_px = (outside_in - strayed * EDGE_STRAY_IN.hypot(0.25 * point.pixel_in)) / point.pixel_in;
                cauchy_residual((miss_px + boundary.mean + stray[3] * boundary.sigma) / 0.35, 1.5)
            }));
        }
        misfits
    }
}

impl Model<'_> {
    /// With edges to go by, a wild click or a nudged card can be outvoted.
    fn outvotable(&self, misfit: f64) -> f64 {
        if self.seen.edges.is_empty() && !self.seen.are_rough { misfit } else { cauchy_residual(misfit, 2.5) }
    }

    /// Its centre's place, and its four sides' lengths: these give the print's scale, whichever way it is turned.
    fn card_misfits(&self, camera: &Camera, card: &Card, print_scale: f64, stretch: f64) -> Option<[f64; 6]> {
        let [a, b, c, d] = card.corners.map(|corner| camera.locate(corner, 0.0));
        let corners = [a?, b?, c?, d?];
        let pixel_in = MARKER_IN / card.side_px();
        let centre = corners[0].towards(corners[2], 0.5).towards(corners[1].towards(corners[3], 0.5), 0.5);
        let (due, placing_in) = (self.card_centre(card.id, print_scale), CARD_PLACING_IN.hypot(0.1 * pixel_in));
        let side = |from: usize| {
            let (from, to) = (corners[from], corners[(from + 1) % 4]);
            let length_in = ((to.x - from.x) * stretch).hypot((to.y - from.y) / stretch);
            (length_in - MARKER_IN * print_scale) / (0.008_f64).hypot(0.2 * pixel_in)
        };
        let placed = |miss_in: f64| self.outvotable(miss_in / placing_in);
        Some([placed(centre.x - due.x), placed(centre.y - due.y), side(0), side(1), side(2), side(3)])
    }
}
