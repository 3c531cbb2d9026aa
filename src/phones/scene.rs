//! The picture on a phone and what is drawn over it, in the picture's pixels. No place on the table is ever sent.

use crate::game::terms::{Base, Calibration};
use crate::overlay::{self, Anchor, Drawn, Form, Mark, Pen, Spot, Viewport};
use crate::session::Preview;
use crate::units::PixelPoint;
use serde::Serialize;

/// About how many of a phone's points the picture spans, which sets the size of an arrow's head.
const USUAL_SPAN: f32 = 700.0;

#[derive(Serialize)]
pub struct Scene {
    picture: u64,
    size: [u32; 2],
    /// How many pixels of the photo lie along one of the picture that is sent.
    step: u32,
    /// The two corners of what to show at first.
    area: [PixelPoint; 2],
    shapes: Vec<Shape>,
    /// The rim that a drag moves.
    held: Option<Vec<[f32; 2]>>,
    /// It has no scale yet, so nothing on it can be tapped.
    is_bare: bool,
    /// One finger draws on it, and two move it.
    takes_strokes: bool,
}

#[derive(Serialize)]
struct Shape {
    #[serde(flatten)]
    form: Figure,
    points: Vec<[f32; 2]>,
    colour: String,
    opacity: f32,
}

/// Sizes are in points of the screen, whatever the zoom.
#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
enum Figure {
    Line {
        width: f32,
        dashed: bool,
        edged: bool,
    },
    Fill,
    Disc {
        radius: f32,
        sign: Option<char>,
    },
    /// `down` is 1 for below its point, -1 for above it, and 0 for on it.
    Label {
        text: String,
        size: f32,
        down: i8,
    },
}

/// To a quarter of a pixel, which keeps the numbers short.
pub fn rounded(points: impl IntoIterator<Item = PixelPoint>) -> Vec<[f32; 2]> {
    points.into_iter().map(|point| [point.x, point.y].map(|along| (4.0 * along as f32).round() / 4.0)).collect()
}

impl Scene {
    pub fn bare(picture: &Preview) -> Self {
        let size = picture.photo().size();
        let area = [PixelPoint::default(), size.map(f64::from).into()];
        Self {
            picture: picture.id,
            size,
            step: picture.overview().1,
            area,
            shapes: Vec::new(),
            held: None,
            is_bare: true,
            takes_strokes: false,
        }
    }

    pub fn taking_strokes(self, takes_strokes: bool) -> Self {
        Self { takes_strokes, ..self }
    }

    /// Nothing else is drawn, so that the rim itself can be seen.
    pub fn holding(picture: &Preview, calibration: &Calibration, base: &Base) -> Self {
        let rim = Spot::rim(base).into_iter().filter_map(|spot| calibration.image_from_table(spot.at, spot.height_in));
        Self { held: Some(rounded(rim)), ..Self::marked(picture, calibration, &[]) }
    }

    pub fn marked(picture: &Preview, calibration: &Calibration, marks: &[Mark]) -> Self {
        let bare = Self::bare(picture);
        let pen_scale = bare.size[0].max(bare.size[1]) as f32 / USUAL_SPAN;
        let viewport = Viewport {
            pixel: &|spot: Spot| calibration.image_from_table(spot.at, spot.height_in),
            frame: bare.area,
            pen_scale,
            text_scale: 1.0,
            plate_size: &|_, _| [0.0; 2],
        };
        // Each by itself, so that a label stays at what it names. Only the page knows the zoom, so it finds the room.
        let drawn = marks.iter().flat_map(|mark| viewport.flatten(std::slice::from_ref(mark)));
        let shapes = drawn.map(|drawn| shape(drawn, pen_scale)).collect();
        Self { area: overlay::table_area(calibration), shapes, is_bare: false, ..bare }
    }
}

fn shape(Drawn { shape, mark }: Drawn, pen_scale: f32) -> Shape {
    let (form, points) = match shape {
        overlay::Shape::Stroke { points, pen } => {
            let (dashed, edged) = (matches!(pen, Pen::Dashed(_)), !matches!(pen, Pen::Faint(_)));
            (Figure::Line { width: (pen.width() / pen_scale * 2.0).round() / 2.0, dashed, edged }, points)
        }
        overlay::Shape::Fill { outline } => (Figure::Fill, outline),
        overlay::Shape::Disc { centre, radius, sign } => (Figure::Disc { radius, sign }, vec![centre]),
        overlay::Shape::Tag { centre, text, size } => {
            let down = match mark.form {
                Form::Label(Anchor::Below(_), ..) => 1,
                Form::Label(Anchor::At(_), ..) => 0,
                _ => -1,
            };
            (Figure::Label { text, size, down }, vec![centre])
        }
    };
    Shape { form, points: rounded(points), colour: mark.ink.hex(), opacity: mark.opacity }
}
