//! An author's arrows, labels and blasts, and the same shapes for a drawn map.

use super::mark::{Anchor, Form, Ink, Mark, Pen, Spot};
use crate::record::{Share, Sketch, State};
use crate::table::{Footprint, Presence, Unit};
use crate::units::TablePoint;
use crate::vision::calib::Calibration;

/// A photo is drawn on as if it were a table this long.
const EASEL_IN: f64 = 60.0;
const ARROW_IN: f64 = 1.3;
const BLAST_IN: f64 = 2.0;
const LOSS_IN: f64 = 1.3;

/// A photo as a flat sheet to draw on.
pub struct Easel(pub Calibration);

impl Easel {
    pub fn of(size: [u32; 2]) -> Self {
        let size_in = size.map(|side| EASEL_IN * f64::from(side) / f64::from(size[0].max(size[1])));
        Self(Calibration::overhead(size_in, size, String::new(), None))
    }

    pub fn place(&self, [x, y]: Share) -> TablePoint {
        TablePoint::new(x * self.0.size_in()[0], y * self.0.size_in()[1])
    }

    pub fn marks(&self, sketch: &Sketch) -> Vec<Mark> {
        match *sketch {
            Sketch::Arrow { ends, side } => broad_arrow(ends.map(|end| self.place(end)), ARROW_IN, Ink::side(side)),
            Sketch::Label { at, ref text } => {
                vec![Mark::label(Anchor::At(Spot::new(self.place(at), 0.0)), text, 22.0, Ink::Plain)]
            }
            Sketch::Blast { at } => {
                [star(self.place(at), BLAST_IN, Ink::Bad), star(self.place(at), 0.6 * BLAST_IN, Ink::Accent)].concat()
            }
            Sketch::Loss { at, side } => vec![loss(self.place(at), LOSS_IN, Ink::side(side))],
        }
    }

    /// The units that the photo shows, in the `state` that it was taken in.
    pub fn rings(&self, state: &State) -> Vec<Mark> {
        let Some(camera) = state.calibration.as_ref().filter(|_| state.unplaced.is_none()) else { return Vec::new() };
        let flat = |spot: Spot| self.0.table_from_image(camera.image_from_table(spot.at, spot.height_in)?, 0.0).ok();
        let ring = |it: &Unit| {
            Mark::ring(
                &Vec::from_iter(Spot::rim(&it.base).into_iter().filter_map(flat)),
                0.0,
                Pen::Solid(2.5),
                Ink::side(state.side(it.id)),
            )
        };
        state.standing().filter(|it| it.presence == Presence::Seen).map(ring).collect()
    }

    /// Dims what a crop leaves out.
    pub fn outside(&self, [[left, top], [right, bottom]]: [Share; 2]) -> Vec<Mark> {
        let parts =
            [[0.0, 0.0, 1.0, top], [0.0, bottom, 1.0, 1.0], [0.0, top, left, bottom], [right, top, 1.0, bottom]];
        let corners = |[a, b, c, d]: [f64; 4]| [[a, b], [c, b], [c, d], [a, d]].map(|it| self.place(it));
        parts.map(|part| filled(&corners(part), Ink::Shade).faded(0.75)).into()
    }

    /// Where a chosen sketch can be dragged.
    pub fn handles(&self, sketch: &Sketch) -> Vec<Mark> {
        sketch.places().iter().map(|at| Mark::dot(Spot::new(self.place(*at), 0.0), Ink::Accent)).collect()
    }
}

pub fn filled(outline: &[TablePoint], ink: Ink) -> Mark {
    Mark::new(Form::Area(Spot::level(outline, 0.0)), ink)
}

pub fn loss(at: TablePoint, across_in: f64, ink: Ink) -> Mark {
    Mark::new(Form::Cross(Spot::around(&Footprint::round(at, across_in), 0.0)), ink)
}

/// Its shaft narrows from the tail, as on a campaign map. A short one is narrower too.
pub fn broad_arrow([tail, tip]: [TablePoint; 2], widest_in: f64, ink: Ink) -> Vec<Mark> {
    let length = tail.distance_to(tip).max(1e-6);
    let (width, [x, y]) = (widest_in.min(length / 2.5), [(tip.x - tail.x) / length, (tip.y - tail.y) / length]);
    let at = |along: f64, aside: f64| tail.offset(along * x - aside * width * y, along * y + aside * width * x);
    let neck = length - 1.3 * width;
    let (shaft, head) =
        ([at(neck, 0.33), at(0.0, 0.5), at(0.0, -0.5), at(neck, -0.33)], [at(neck, -0.85), tip, at(neck, 0.85)]);
    let edge = Mark::ring(&[&shaft[..], &head].concat(), 0.0, Pen::Faint(1.5), Ink::Shade);
    vec![filled(&shaft, ink).faded(0.85), filled(&head, ink).faded(0.85), edge]
}

/// In convex parts, which is all that a window can fill.
fn star(middle: TablePoint, radius_in: f64, ink: Ink) -> Vec<Mark> {
    let point = |step: u32, share: f64| {
        let (sin, cos) = (f64::from(step) * std::f64::consts::TAU / 18.0).sin_cos();
        middle.offset(share * radius_in * cos, share * radius_in * sin)
    };
    let ray = |ray: u32| {
        filled(
            &[
                point(2 * ray, 0.5),
                point(2 * ray + 1, [1.0, 0.8, 0.92][ray as usize % 3]),
                point(2 * ray + 2, 0.5),
                middle,
            ],
            ink,
        )
    };
    (0..9).map(ray).chain([filled(&Vec::from_iter((0..9).map(|step| point(2 * step, 0.5))), ink)]).collect()
}
