//! The surfaces of solids.

use crate::mat::Mat;
use crate::random::{Random, hash, noise3, step};
use crate::vector::{V3, splat, v};

#[derive(Clone, Copy)]
pub enum Pattern {
    Plain,
    /// Patches of three colours, with edges this soft.
    Patches(f32),
    Bricks,
    Stripes,
    Checks,
    /// The mat's own surface from this far away, tinted by the first colour.
    Mat(V3),
    Pips,
    /// A printed disc or tile: a border and an emblem.
    Emblem,
    Text,
    /// Black and white squares, as on a corner card.
    Marker,
}

#[derive(Clone, Copy)]
pub struct Paint {
    pub pattern: Pattern,
    pub colours: [V3; 3],
    /// Repeats per inch.
    pub pitch: f32,
    /// Fine light and dark, as a wash and a drybrush leave.
    pub grain: f32,
    pub gloss: f32,
    /// How much lighter the edges are.
    pub wear: f32,
}

impl Paint {
    pub fn plain(colour: V3) -> Self {
        Self::new(Pattern::Plain, [colour; 3], 1.0)
    }

    pub fn new(pattern: Pattern, colours: [V3; 3], pitch: f32) -> Self {
        Self { pattern, colours, pitch, grain: 0.0, gloss: 0.0, wear: 0.0 }
    }

    pub fn grainy(self, grain: f32) -> Self {
        Self { grain, ..self }
    }

    pub fn glossy(self, gloss: f32) -> Self {
        Self { gloss, ..self }
    }

    pub fn worn(self, wear: f32) -> Self {
        Self { wear, ..self }
    }

    /// Shades of one colour.
    pub fn mottled(r: &Random, colour: V3, pitch: f32) -> Self {
        Self::new(Pattern::Patches(0.4), [colour, r.near_colour(colour, 0.5), r.near_colour(colour, 0.7)], pitch)
    }

    pub fn random(r: &Random) -> Self {
        let pattern = r.pick(&[
            Pattern::Plain,
            Pattern::Plain,
            Pattern::Patches(0.1),
            Pattern::Bricks,
            Pattern::Stripes,
            Pattern::Checks,
            Pattern::Text,
        ]);
        Self::new(pattern, [r.any_colour(), r.any_colour(), r.any_colour()], r.scale(1.0, 8.0))
            .glossy(r.range(0.0, 0.4))
    }

    /// `local` is the point along its solid's own axes, from -1 to 1, and `local_inches` the same in inches.
    pub fn colour_at(&self, point: V3, local: V3, local_inches: V3, mat: &Mat) -> V3 {
        let [first, second, third] = self.colours;
        let scaled = local_inches * self.pitch;
        let salt = (first.x * 1e4) as i32;
        let colour = match self.pattern {
            Pattern::Plain => first,
            Pattern::Patches(soft) => {
                let (p, rough) = (point * self.pitch, noise3(point * (self.pitch * 3.1)) * 0.5);
                let share = step(noise3(p) + rough, soft);
                first.mix(second, share).mix(third, step(noise3(p + splat(17.3)) - rough - 0.18, soft))
            }
            Pattern::Bricks => {
                let (along, up) = (scaled.x + 0.37, (scaled.y + scaled.z) * 1.7);
                let along = along + 0.5 * up.floor();
                let mortar = along - along.floor() < 0.1 || up - up.floor() < 0.17;
                if mortar { third } else { first.mix(second, hash(along.floor() as i32, up.floor() as i32, 3)) }
            }
            Pattern::Stripes => first.mix(second, step(0.3 - scaled.x.rem_euclid(1.0), 0.1)),
            Pattern::Checks => {
                let band = |c: f32| if c.rem_euclid(1.0) < 0.4 { 0.6 } else { 0.0 };
                first.mix(second, band(scaled.z)).mix(third, band(scaled.x + scaled.y))
            }
            Pattern::Mat(shift) => mat.colour_at(point + shift) * first,
            Pattern::Pips => {
                let flat = local.map(|c| if c.abs() > 0.97 { 0.0 } else { c * 1.9 });
                let cell = flat.map(f32::round);
                let mirrored = (cell.dot(v(1.0, 3.0, 7.0))).abs() as i32;
                let on = (flat - cell).length() < 0.38 && cell.map(f32::abs).dot(splat(1.0)) < 2.5;
                if on && cell.x.abs().max(cell.y.abs()).max(cell.z.abs()) < 2.0 && hash(mirrored, salt, 0) < 0.6 {
                    second
                } else {
                    first
                }
            }
            Pattern::Emblem => {
                let radius = local.x.hypot(local.y);
                let mark = noise3(v(local.x.abs(), local.y, salt as f32) * self.pitch) > 0.03;
                let (has_border, field) = (hash(salt, 1, 0) < 0.5, 0.4 + 0.35 * hash(salt, 2, 0));
                match radius {
                    0.78..0.92 if has_border => third,
                    _ if radius < field && mark => second,
                    _ => first,
                }
            }
            Pattern::Text => {
                let inked = scaled.y.rem_euclid(1.0) < 0.45
                    && hash((scaled.x * self.gloss.mul_add(8.0, 0.3)) as i32, scaled.y.floor() as i32, salt) < 0.75;
                if inked && local.x.abs() < 0.82 && local.y.abs() < 0.85 { second } else { first }
            }
            Pattern::Marker => {
                let (i, j) = ((local.x * 4.0).floor() as i32, (local.y * 4.0).floor() as i32);
                let ring = (2 * i + 1).abs().max((2 * j + 1).abs());
                if ring == 5 || (ring < 5 && hash(i, j, salt) < 0.5) { second } else { first }
            }
        };
        if self.grain == 0.0 {
            return colour;
        }
        (colour * (self.grain * (noise3(point * 11.0) + noise3(point * 27.0)) * 1.6).exp()).map(|c| c.min(0.95))
    }
}
