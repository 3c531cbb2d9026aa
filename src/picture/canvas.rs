//! Smooth lines and readable words on a picture.

use crate::units::PixelPoint;
use ab_glyph::{Font, FontRef, ScaleFont};
use image::imageops::FilterType;
use image::{DynamicImage, Rgb, RgbImage};
use imageproc::drawing::{draw_filled_rect_mut, draw_text_mut};
use imageproc::pixelops::interpolate;
use imageproc::rect::Rect;
use std::collections::HashMap;
use std::sync::LazyLock;

/// Told apart by lightness as well as by hue, for colour-blind players.
pub mod colours {
    use image::Rgb;

    pub const INK: Rgb<u8> = Rgb([22, 25, 30]);
    pub const WHITE: Rgb<u8> = Rgb([255, 255, 255]);
    pub const PALE: Rgb<u8> = Rgb([214, 220, 228]);
    pub const SHOOTER: Rgb<u8> = Rgb([86, 204, 255]);
    pub const TARGET: Rgb<u8> = Rgb([255, 159, 48]);
    pub const OBSTACLE: Rgb<u8> = Rgb([255, 232, 84]);
    pub const BLOCKED: Rgb<u8> = Rgb([255, 96, 112]);
}

static FONT: LazyLock<FontRef> =
    LazyLock::new(|| FontRef::try_from_slice(epaint_default_fonts::UBUNTU_LIGHT).expect("the bundled font is sound"));

pub struct Canvas {
    pub pixels: RgbImage,
}

impl Canvas {
    pub fn new(pixels: RgbImage) -> Self {
        Self { pixels }
    }

    /// A line with a dark edge, which shows on any ground.
    pub fn line(&mut self, points: &[PixelPoint], width: f64, colour: Rgb<u8>) {
        self.stroke(points, width + 2.5, colours::INK, 0.55);
        self.stroke(points, width, colour, 1.0);
    }

    pub fn ring(&mut self, points: &[PixelPoint], width: f64, colour: Rgb<u8>) {
        self.line(&points.iter().chain(points.first()).copied().collect::<Vec<_>>(), width, colour);
    }

    pub fn arrow(&mut self, from: PixelPoint, to: PixelPoint, width: f64, colour: Rgb<u8>) {
        let back = (from.y - to.y).atan2(from.x - to.x);
        let barb = |turn: f64| {
            PixelPoint::new(to.x + 4.5 * width * (back + turn).cos(), to.y + 4.5 * width * (back + turn).sin())
        };
        self.line(&[from, to, barb(0.45), to, barb(-0.45)], width, colour);
    }

    pub fn cross(&mut self, at: PixelPoint, arm: f64, width: f64, colour: Rgb<u8>) {
        let tip = |x: f64, y: f64| PixelPoint::new(at.x + x * arm, at.y + y * arm);
        self.line(&[tip(-1.0, -1.0), tip(1.0, 1.0), at, tip(-1.0, 1.0), tip(1.0, -1.0)], width, colour);
    }

    pub fn fill(&mut self, [left, top]: [f64; 2], [width, height]: [f64; 2], colour: Rgb<u8>) {
        let rect =
            Rect::at(left.round() as i32, top.round() as i32).of_size(width.max(1.0) as u32, height.max(1.0) as u32);
        draw_filled_rect_mut(&mut self.pixels, rect, colour);
    }

    pub fn write(&mut self, [left, top]: [f64; 2], text: &str, size: f64, colour: Rgb<u8>) {
        // The font is a light one, so it is struck more than once.
        for nudge in [0, (size / 30.0).round().min(1.0) as i32, (size / 30.0).round() as i32] {
            draw_text_mut(
                &mut self.pixels,
                colour,
                left as i32 + nudge,
                top as i32,
                size as f32,
                &*FONT,
                &printable(text),
            );
        }
    }

    /// Words on a dark plate, centred on `at` but kept inside the picture.
    pub fn tag(&mut self, at: PixelPoint, text: &str, size: f64, colour: Rgb<u8>) {
        let [width, height] = Self::tag_size(text, size);
        let left = (at.x - width / 2.0).min(f64::from(self.pixels.width()) - width).max(0.0);
        let top = (at.y - height / 2.0).min(f64::from(self.pixels.height()) - height).max(0.0);
        self.fill([left, top], [width, height], colours::INK);
        self.write([left + size * 0.3, top + size * 0.12], text, size, colour);
    }

    pub fn tag_size(text: &str, size: f64) -> [f64; 2] {
        [text_width(text, size) + size * 0.65, size * 1.3]
    }

    /// Breaks `text` into lines no wider than `width`, between words where it can.
    pub fn wrap(text: &str, size: f64, width: f64) -> Vec<String> {
        let mut lines = Vec::new();
        for paragraph in text.lines() {
            let mut line = String::new();
            for letter in paragraph.chars() {
                line.push(letter);
                if text_width(&line, size) > width {
                    let cut =
                        line.trim_end().rfind(' ').filter(|cut| *cut > 0).unwrap_or(line.len() - letter.len_utf8());
                    let rest = line.split_off(cut).trim_start().into();
                    lines.push(std::mem::replace(&mut line, rest));
                }
            }
            lines.push(line);
        }
        lines
    }

    /// Each pixel takes its greatest cover by any segment, so joints are no darker than the rest.
    fn stroke(&mut self, points: &[PixelPoint], width: f64, colour: Rgb<u8>, opacity: f64) {
        let reach = width / 2.0 + 0.5;
        let within = |low: f64, high: f64, size: u32| {
            (low - reach).max(0.0) as u32..((high + reach + 1.0).max(0.0) as u32).min(size)
        };
        let mut cover = HashMap::new();
        for segment in points.windows(2) {
            let (a, b) = (segment[0], segment[1]);
            let (dx, dy) = (b.x - a.x, b.y - a.y);
            for y in within(a.y.min(b.y), a.y.max(b.y), self.pixels.height()) {
                let x_at =
                    |y: f64, flat: f64| if dy == 0.0 { flat } else { a.x + dx * ((y - a.y) / dy).clamp(0.0, 1.0) };
                let (one, other) = (x_at(f64::from(y) - reach, a.x), x_at(f64::from(y) + reach, b.x));
                for x in within(one.min(other), one.max(other), self.pixels.width()) {
                    let (px, py) = (f64::from(x) - a.x, f64::from(y) - a.y);
                    let along = ((px * dx + py * dy) / (dx * dx + dy * dy).max(1e-12)).clamp(0.0, 1.0);
                    let share = (reach - (px - along * dx).hypot(py - along * dy)).min(1.0);
                    if share > 0.0 {
                        cover.entry((x, y)).and_modify(|most: &mut f64| *most = most.max(share)).or_insert(share);
                    }
                }
            }
        }
        for ((x, y), share) in cover {
            self.pixels[(x, y)] = interpolate(colour, self.pixels[(x, y)], (share * opacity) as f32);
        }
    }
}

pub fn circle(centre: PixelPoint, radius: f64) -> Vec<PixelPoint> {
    let turns = (0..48).map(|step| f64::from(step) * std::f64::consts::TAU / 48.0);
    turns.map(|turn| PixelPoint::new(centre.x + radius * turn.cos(), centre.y + radius * turn.sin())).collect()
}

pub fn resized(pixels: RgbImage, [width, height]: [u32; 2]) -> RgbImage {
    DynamicImage::from(pixels).resize_exact(width.max(1), height.max(1), FilterType::CatmullRom).into_rgb8()
}

fn text_width(text: &str, size: f64) -> f64 {
    let font = FONT.as_scaled(size as f32);
    printable(text).chars().map(|letter| f64::from(font.h_advance(font.glyph_id(letter)))).sum()
}

fn printable(text: &str) -> String {
    let drawn = |letter: char| match letter {
        _ if letter.is_whitespace() => ' ',
        _ if FONT.glyph_id(letter).0 == 0 => '?',
        _ => letter,
    };
    text.chars().map(drawn).collect()
}
