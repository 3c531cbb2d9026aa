//! Finding room for labels, in pixels.

use crate::units::PixelPoint;
use std::f64::consts::TAU;

/// A label whose place is farther than this out of the frame is left out, not pulled in.
const JUST_OUTSIDE_PX: f64 = 30.0;
/// The search goes out in rings, each this share of the label's height beyond the last.
const RING_GAP: f64 = 0.25;
const DIRECTIONS: u32 = 24;
/// Beyond this many rings, a label would rather cover a line than stray from what it names.
const CLOSE_RINGS: u32 = 16;
const ALL_RINGS: u32 = 160;

/// An upright box.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub centre: PixelPoint,
    pub half: [f64; 2],
}

impl Bounds {
    pub fn centred(centre: PixelPoint, size: [f64; 2]) -> Self {
        Self { centre, half: size.map(|side| side / 2.0) }
    }

    pub fn between([a, b]: [PixelPoint; 2]) -> Self {
        Self::centred(PixelPoint::new(a.x.midpoint(b.x), a.y.midpoint(b.y)), [(b.x - a.x).abs(), (b.y - a.y).abs()])
    }

    pub fn around(points: impl Iterator<Item = PixelPoint>) -> Option<Self> {
        let corners = points.map(|point| [point; 2]).reduce(|[low, high], [point, _]| {
            [[low.x.min(point.x), low.y.min(point.y)].into(), [high.x.max(point.x), high.y.max(point.y)].into()]
        });
        corners.map(Self::between)
    }

    /// From -1, -1 at the top left to 1, 1 at the bottom right.
    pub fn at(self, across: f64, down: f64) -> PixelPoint {
        PixelPoint::new(self.centre.x + across * self.half[0], self.centre.y + down * self.half[1])
    }

    /// Moved down by so many halves of its height.
    pub fn shifted(self, down: f64) -> Self {
        Self { centre: self.at(0.0, down), ..self }
    }

    fn grown(self, by: f64) -> Self {
        Self { half: self.half.map(|half| half + by), ..self }
    }

    pub fn overlaps(self, other: Self) -> bool {
        (self.centre.x - other.centre.x).abs() < self.half[0] + other.half[0]
            && (self.centre.y - other.centre.y).abs() < self.half[1] + other.half[1]
    }

    fn is_crossed_by(self, [from, to]: [PixelPoint; 2]) -> bool {
        let (dx, dy) = (to.x - from.x, to.y - from.y);
        let off_the_line = ((self.centre.x - from.x) * dy - (self.centre.y - from.y) * dx).abs();
        self.overlaps(Self::between([from, to])) && off_the_line <= self.half[0] * dy.abs() + self.half[1] * dx.abs()
    }

    fn pulled_into(self, frame: Self) -> Self {
        let pulled = |place: f64, middle: f64, axis: usize| {
            let slack = (frame.half[axis] - self.half[axis] - 2.0).max(0.0);
            place.max(middle - slack).min(middle + slack)
        };
        let centre = [pulled(self.centre.x, frame.centre.x, 0), pulled(self.centre.y, frame.centre.y, 1)];
        Self { centre: centre.into(), ..self }
    }
}

/// A frame, and what is already in it.
pub struct Room {
    frame: Bounds,
    /// Labels and miniatures.
    pub(super) taken: Vec<Bounds>,
    pub(super) lines: Vec<[PixelPoint; 2]>,
}

impl Room {
    pub fn new(frame: [PixelPoint; 2]) -> Self {
        Self { frame: Bounds::between(frame), taken: Vec::new(), lines: Vec::new() }
    }

    /// Keeps labels off a button that lies over the table.
    pub fn reserve(&mut self, corners: [PixelPoint; 2]) {
        self.taken.push(Bounds::between(corners));
    }

    pub fn is_free(&self, plate: Bounds) -> bool {
        !self.taken.iter().any(|taken| taken.overlaps(plate))
    }

    fn shows(&self, plate: Bounds) -> bool {
        self.frame.overlaps(Bounds::centred(plate.centre, [2.0 * JUST_OUTSIDE_PX; 2]))
    }

    /// Where it is wanted, if that is free once all of it shows.
    pub fn here_or_near(&self, plate: Bounds) -> Bounds {
        if self.is_free(plate.pulled_into(self.frame)) { plate } else { self.nearest_free(plate) }
    }

    /// Of places equally near, one above comes first.
    pub fn nearest_free(&self, plate: Bounds) -> Bounds {
        let height = 2.0 * plate.half[1];
        let place = |step: u32| {
            let reach = f64::from(step / DIRECTIONS) * RING_GAP * height;
            let (sin, cos) = (f64::from(step % DIRECTIONS) * TAU / f64::from(DIRECTIONS)).sin_cos();
            let centre = PixelPoint::new(plate.centre.x + reach * sin, plate.centre.y - reach * cos);
            Bounds { centre, ..plate }.pulled_into(self.frame)
        };
        let padded = |place: &Bounds| place.grown(0.2 * height);
        let free = |rings: u32| (0..rings * DIRECTIONS).map(place).filter(|place| self.is_free(padded(place)));
        let close = plate.grown((f64::from(CLOSE_RINGS) * RING_GAP + 1.0) * height);
        let lines: Vec<_> = self.lines.iter().filter(|line| close.overlaps(Bounds::between(**line))).collect();
        let off_lines = |place: &Bounds| !lines.iter().any(|line| padded(place).is_crossed_by(**line));
        if !self.shows(plate) {
            return plate;
        }
        free(CLOSE_RINGS).find(off_lines).or_else(|| free(ALL_RINGS).next()).unwrap_or(plate)
    }

    /// A line to a label that had to stray from what it names.
    pub fn leader(&self, named: PixelPoint, plate: Bounds) -> Option<Vec<PixelPoint>> {
        let to = Bounds::centred(named, [0.0; 2]).pulled_into(plate).centre;
        (named.distance_to(to) > 1.5 * plate.half[1]).then(|| vec![named, to])
    }

    /// Gives the label's centre, which is moved so that all of it shows; `None` if it is out of the frame.
    pub fn take(&mut self, plate: Bounds) -> Option<PixelPoint> {
        let plate = self.shows(plate).then(|| plate.pulled_into(self.frame))?;
        self.taken.push(plate);
        Some(plate.centre)
    }
}
