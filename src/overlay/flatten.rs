//! From marks on the table to shapes in pixels, for every renderer.

use super::labels::{Bounds, Room};
use super::mark::{Anchor, Form, Mark, Pen, Spot};
use crate::units::PixelPoint;

/// A lens bends straight lines, so they are drawn in steps of this length.
const STEP_IN: f64 = 2.0;
const MOST_STEPS: f64 = 60.0;
/// Places close to the horizon land farther off than this, where no renderer's arithmetic holds.
const FARTHEST_PX: f64 = 1e6;
const BADGE: f32 = 9.0;

/// One way of looking at the table.
pub struct Viewport<'a> {
    /// `None` for what cannot be seen from here.
    pub pixel: &'a dyn Fn(Spot) -> Option<PixelPoint>,
    /// The top-left and bottom-right of what is shown.
    pub frame: [PixelPoint; 2],
    /// Pixels to a point, for lines and for type.
    pub pen_scale: f32,
    pub text_scale: f32,
    /// The width and height of a label, in this renderer's type of a given size.
    pub plate_size: &'a dyn Fn(&str, f32) -> [f64; 2],
}

/// A disc has a dark edge and perhaps a dark sign on it. A tag is words on a dark plate.
pub enum Shape {
    Stroke { points: Vec<PixelPoint>, pen: Pen },
    Fill { outline: Vec<PixelPoint> },
    Disc { centre: PixelPoint, radius: f32, sign: Option<char> },
    Tag { centre: PixelPoint, text: String, size: f32 },
}

/// A shape, with the mark that gives its ink.
pub struct Drawn<'m> {
    pub shape: Shape,
    pub mark: &'m Mark,
}

impl Viewport<'_> {
    /// In the order to draw them, labels last.
    pub fn flatten<'m>(&self, marks: &'m [Mark]) -> Vec<Drawn<'m>> {
        self.flatten_into(marks, &mut Room::new(self.frame))
    }

    /// As [`Viewport::flatten`], with its labels clear of all that is in the room already.
    pub fn flatten_into<'m>(&self, marks: &'m [Mark], room: &mut Room) -> Vec<Drawn<'m>> {
        let mut drawn = Vec::new();
        for mark in marks {
            if let Form::KeepClear(around) = &mark.form {
                room.taken.extend(self.bounds(around));
            }
            for shape in self.shapes(&mark.form).unwrap_or_default() {
                if let Shape::Stroke { points, pen: Pen::Solid(_) | Pen::Dashed(_) } = &shape {
                    room.lines.extend(points.windows(2).map(|ends| [ends[0], ends[1]]));
                }
                drawn.push(Drawn { shape, mark });
            }
        }
        for mark in marks {
            if let Form::Label(anchor, text, size) = &mark.form {
                drawn.extend(
                    self.tag(anchor, text, *size, room).into_iter().flatten().map(|shape| Drawn { shape, mark }),
                );
            }
        }
        drawn
    }

    fn point(&self, spot: Spot) -> Option<PixelPoint> {
        (self.pixel)(spot).filter(|pixel| pixel.x.hypot(pixel.y) < FARTHEST_PX)
    }

    fn bounds(&self, spots: &[Spot]) -> Option<Bounds> {
        Bounds::around(spots.iter().filter_map(|spot| self.point(*spot)))
    }

    /// The stretches of a line that can be seen.
    fn runs(&self, through: &[Spot]) -> Vec<Vec<PixelPoint>> {
        let steps = |ends: &[Spot]| {
            let (from, to) = (ends[0], ends[1]);
            let count = (from.at.distance_to(to.at) / STEP_IN).ceil().clamp(1.0, MOST_STEPS);
            (0..count as u32).map(move |step| from.towards(to, f64::from(step) / count))
        };
        let along = through.windows(2).flat_map(steps).chain(through.last().copied());
        let points: Vec<_> = along.map(|spot| self.point(spot)).collect();
        let seen = points.split(Option::is_none).filter(|run| run.len() > 1);
        seen.map(|run| run.iter().flatten().copied().collect()).collect()
    }

    fn shapes(&self, form: &Form) -> Option<Vec<Shape>> {
        let stroke = |points, pen: Pen| Shape::Stroke { points, pen: pen.scaled(self.pen_scale) };
        let disc = |centre, radius: f32, sign| Shape::Disc { centre, radius: radius * self.text_scale, sign };
        Some(match form {
            Form::Line(through, pen) => self.runs(through).into_iter().map(|run| stroke(run, *pen)).collect(),
            Form::Arrow(ends, pen) => {
                let shaft = self.runs(ends).pop()?;
                let head = arrow_head(*shaft.last_chunk()?, f64::from((9.0 + 2.0 * pen.width()) * self.pen_scale));
                vec![stroke(shaft, *pen), stroke(head, Pen::Solid(pen.width()))]
            }
            Form::Area(outline) => {
                vec![Shape::Fill { outline: outline.iter().map(|spot| self.point(*spot)).collect::<Option<_>>()? }]
            }
            Form::Cross(over) => {
                let bounds = self.bounds(over)?;
                let arm = |rise: f64| stroke(vec![bounds.at(-0.8, -rise), bounds.at(0.8, rise)], Pen::Solid(3.5));
                vec![arm(0.8), arm(-0.8)]
            }
            Form::Dot(at) => vec![disc(self.point(*at)?, 6.0, None)],
            Form::Badge(on, sign) => {
                // It touches the rim from outside, so that it hides none of a small figure.
                let (PixelPoint { x, y }, out) =
                    (self.bounds(on)?.at(0.71, 0.71), 0.71 * f64::from(BADGE * self.pen_scale));
                vec![disc(PixelPoint::new(x + out, y + out), BADGE, Some(*sign))]
            }
            Form::Label(..) | Form::KeepClear(_) => return None,
        })
    }

    fn tag(&self, anchor: &Anchor, text: &str, size: f32, room: &mut Room) -> Option<Vec<Shape>> {
        let size = size * self.text_scale;
        let plate = |centre| Bounds::centred(centre, (self.plate_size)(text, size));
        let beside = |rim: &[Spot], down: f64| {
            let named = self.bounds(rim)?.at(0.0, down);
            Some((Some(named), room.here_or_near(plate(named).shifted(1.2 * down))))
        };
        let (named, place) = match anchor {
            Anchor::At(spot) => (self.point(*spot), room.here_or_near(plate(self.point(*spot)?))),
            Anchor::Near(spot) => {
                let named = self.point(*spot)?;
                // No line is drawn across a miniature.
                (room.is_free(Bounds::centred(named, [0.0; 2])).then_some(named), room.nearest_free(plate(named)))
            }
            Anchor::Below(rim) => beside(rim, 1.0)?,
            Anchor::Above(rim) => beside(rim, -1.0)?,
        };
        let leader = named.and_then(|named| room.leader(named, place));
        let leader = leader.map(|points| Shape::Stroke { points, pen: Pen::Faint(1.5) });
        Some(leader.into_iter().chain([Shape::Tag { centre: room.take(place)?, text: text.into(), size }]).collect())
    }
}

fn arrow_head([from, tip]: [PixelPoint; 2], length: f64) -> Vec<PixelPoint> {
    let back = (from.y - tip.y).atan2(from.x - tip.x);
    let barb = |turn: f64| PixelPoint::new(tip.x + length * (back + turn).cos(), tip.y + length * (back + turn).sin());
    vec![barb(0.46), tip, barb(-0.46)]
}
