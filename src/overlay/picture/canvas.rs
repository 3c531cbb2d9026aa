//! Renders marks into a picture.

use super::text::{Text, plate_size};
use crate::overlay::flatten::{Drawn, Shape, Viewport};
use crate::overlay::mark::{Ink, Mark, Pen, Spot};
use crate::units::PixelPoint;
use image::{DynamicImage, RgbImage, Rgba, RgbaImage, imageops};
use tiny_skia::{
    FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, PixmapMut, Rect, Stroke, StrokeDash, Transform,
};

/// Pixels are counted from the middle of the first; tiny-skia counts from its corner.
const TO_CORNER: Transform = Transform { sx: 1.0, kx: 0.0, ky: 0.0, sy: 1.0, tx: 0.5, ty: 0.5 };

/// An opaque picture.
pub struct Canvas(RgbaImage);

impl Canvas {
    pub fn new(pixels: RgbImage) -> Self {
        Self(DynamicImage::from(pixels).into_rgba8())
    }

    /// A dark page.
    pub fn blank([width, height]: [u32; 2]) -> Self {
        let [red, green, blue] = Ink::Shade.rgb();
        Self(RgbaImage::from_pixel(width, height, Rgba([red, green, blue, 255])))
    }

    pub fn size(&self) -> [u32; 2] {
        self.0.dimensions().into()
    }

    pub fn finish(self) -> RgbImage {
        DynamicImage::from(self.0).into_rgb8()
    }

    pub fn paste(&mut self, other: &Self, [left, top]: [f32; 2]) {
        imageops::replace(&mut self.0, &other.0, left as i64, top as i64);
    }

    pub fn write(&mut self, text: Text, top_left: [f32; 2], ink: Ink) {
        text.draw(&mut self.0, top_left.map(|place| place.round() as i32), ink.rgb());
    }

    pub fn bar(&mut self, [left, top]: [f32; 2], [width, height]: [f32; 2], ink: Ink) {
        let bar = Rect::from_xywh(left - 0.5, top - 0.5, width, height);
        self.fill(bar.map(PathBuilder::from_rect), &paint(ink, 1.0));
    }

    /// `pixel` says where a spot is in this picture. The scales are those of a [`Viewport`].
    pub fn draw(
        &mut self,
        marks: &[Mark],
        pixel: &dyn Fn(Spot) -> Option<PixelPoint>,
        [pen_scale, text_scale]: [f32; 2],
    ) {
        let frame = [PixelPoint::default(), self.size().map(f64::from).into()];
        let view = Viewport { pixel, frame, pen_scale, text_scale, plate_size: &plate_size };
        for Drawn { shape, mark } in view.flatten(marks) {
            let (ink, dark) = (paint(mark.ink, mark.opacity), paint(Ink::Shade, 0.88 * mark.opacity));
            match shape {
                Shape::Stroke { points, pen } => self.stroke(&points, pen, pen_scale, mark),
                Shape::Fill { outline } => self.fill(through(&outline), &ink),
                Shape::Disc { centre, radius, sign } => {
                    let circle = |radius| PathBuilder::from_circle(centre.x as f32, centre.y as f32, radius);
                    self.fill(circle(radius + 1.5), &dark);
                    self.fill(circle(radius), &ink);
                    sign.into_iter().for_each(|sign| self.centred(&sign.to_string(), centre, 1.5 * radius, Ink::Shade));
                }
                Shape::Tag { centre, text, size } => {
                    self.fill(rounded_box(centre, plate_size(&text, size), 0.3 * f64::from(size)), &dark);
                    self.centred(&text, centre, size, mark.ink);
                }
            }
        }
    }

    fn centred(&mut self, words: &str, centre: PixelPoint, size: f32, ink: Ink) {
        let text = Text::bold(words, size, None);
        let [width, height] = text.size();
        self.write(text, [centre.x as f32 + 0.5 - width / 2.0, centre.y as f32 + 0.5 - height / 2.0], ink);
    }

    fn pixmap(&mut self) -> Option<PixmapMut<'_>> {
        let [width, height] = self.size();
        PixmapMut::from_bytes(&mut self.0, width, height)
    }

    fn fill(&mut self, path: Option<Path>, paint: &Paint) {
        if let Some((path, mut pixmap)) = path.zip(self.pixmap()) {
            pixmap.fill_path(&path, paint, FillRule::Winding, TO_CORNER, None);
        }
    }

    fn stroke(&mut self, points: &[PixelPoint], pen: Pen, scale: f32, mark: &Mark) {
        let Some((path, mut pixmap)) = through(points).zip(self.pixmap()) else { return };
        let dash = StrokeDash::new(vec![2.5 * pen.width(); 2], 0.0);
        let dash = dash.filter(|_| matches!(pen, Pen::Dashed(_)));
        let line = Stroke {
            width: pen.width(),
            line_cap: LineCap::Round,
            line_join: LineJoin::Round,
            dash,
            ..Stroke::default()
        };
        if !matches!(pen, Pen::Faint(_)) {
            let edge = Stroke { width: line.width + 2.0 * scale.max(1.0), ..line.clone() };
            pixmap.stroke_path(&path, &paint(Ink::Shade, 0.65 * mark.opacity), &edge, TO_CORNER, None);
        }
        pixmap.stroke_path(&path, &paint(mark.ink, mark.opacity), &line, TO_CORNER, None);
    }
}

fn paint(ink: Ink, opacity: f32) -> Paint<'static> {
    let ([red, green, blue], mut paint) = (ink.rgb(), Paint::default());
    paint.set_color_rgba8(red, green, blue, (opacity * 255.0) as u8);
    paint
}

fn through(points: &[PixelPoint]) -> Option<Path> {
    let (mut path, (first, rest)) = (PathBuilder::new(), points.split_first()?);
    path.move_to(first.x as f32, first.y as f32);
    rest.iter().for_each(|point| path.line_to(point.x as f32, point.y as f32));
    path.finish()
}

fn rounded_box(centre: PixelPoint, [width, height]: [f64; 2], radius: f64) -> Option<Path> {
    // The points of a circle, each quarter of it pushed out to its own corner.
    let point = |step: u32| {
        let (sin, cos) = ((f64::from(step) + 0.5) * std::f64::consts::TAU / 32.0).sin_cos();
        let out = |side: f64, along: f64| (side / 2.0 - radius) * along.signum() + radius * along;
        PixelPoint::new(centre.x + out(width, cos), centre.y + out(height, sin))
    };
    through(&(0..32).map(point).collect::<Vec<_>>())
}
