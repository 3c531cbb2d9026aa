//! Renders marks as SVG. The page's style sets how thick a point is, so that lines read on a phone too.

use super::plates::Plate;
use crate::overlay::{Drawn, Pen, Shape, Viewport, plate_size};
use crate::units::PixelPoint;

/// Whatever a player typed, as text that is safe between tags and in a quoted attribute.
pub fn escaped(typed: &str) -> String {
    typed.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;").replace('\'', "&#39;")
}

pub fn marks(plate: &Plate) -> String {
    // Pixels are counted from the middle of the first; SVG counts from its corner.
    let pixel = |spot| Some(<[f64; 2]>::from((plate.pixel)(spot)?).map(|place| place + 0.5).into());
    let frame = [PixelPoint::default(), [plate.pixels.width(), plate.pixels.height()].map(f64::from).into()];
    let view =
        Viewport { pixel: &pixel, frame, pen_scale: plate.scale, text_scale: plate.scale, plate_size: &plate_size };
    view.flatten(&plate.marks).into_iter().map(|drawn| element(drawn, plate.scale)).collect()
}

fn element(Drawn { shape, mark }: Drawn, scale: f32) -> String {
    let title = mark.title.as_ref().map(|title| format!("<title>{}</title>", escaped(title))).unwrap_or_default();
    let opacity = if mark.opacity < 1.0 { format!(" opacity=\"{:.2}\"", mark.opacity) } else { String::new() };
    let ink = format!("color=\"{}\"{opacity}", mark.ink.hex());
    let through = |points: &[PixelPoint]| {
        points.iter().map(|at| format!("{:.1} {:.1}", at.x, at.y)).collect::<Vec<_>>().join(" ")
    };
    let words = |at: PixelPoint, size: f32, text: &str| {
        format!("<text {ink} x=\"{:.1}\" y=\"{:.1}\" font-size=\"{size:.0}\">{}</text>", at.x, at.y, escaped(text))
    };
    match shape {
        Shape::Stroke { points, pen } => {
            let class = if matches!(pen, Pen::Dashed(_)) { " class=\"dashed\"" } else { "" };
            let (width, points) = (pen.width() / scale, through(&points));
            format!("<polyline {ink}{class} style=\"--points:{width:.1}\" points=\"{points}\">{title}</polyline>")
        }
        Shape::Fill { outline } => format!("<polygon {ink} points=\"{}\">{title}</polygon>", through(&outline)),
        Shape::Disc { centre, radius, sign } => {
            let disc = format!("<circle {ink} cx=\"{:.1}\" cy=\"{:.1}\" r=\"{radius:.1}\"/>", centre.x, centre.y);
            disc + &words(centre, 1.5 * radius, &String::from_iter(sign)).replacen("<text", "<text class=\"sign\"", 1)
        }
        Shape::Tag { centre, text, size } => words(centre, size, &text),
    }
}
