//! Seeded randomness and noise. It is our own so that a seed gives the same scene for good.

use crate::vector::{V3, heading, splat, v};
use std::cell::Cell;
use std::f32::consts::TAU;

/// SplitMix64 behind a `Cell`, so that draws can nest in one expression.
pub struct Random(Cell<u64>);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(Cell::new(seed.wrapping_mul(0xD134_2543_DE82_EF95)))
    }

    pub fn unit(&self) -> f32 {
        self.0.set(self.0.get().wrapping_add(0x9E37_79B9_7F4A_7C15));
        let z = self.0.get();
        let z = (z ^ (z >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        (z >> 40) as f32 / (1 << 24) as f32
    }

    pub fn range(&self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.unit()
    }

    /// Uniform in the logarithm.
    pub fn scale(&self, low: f32, high: f32) -> f32 {
        self.range(low.ln(), high.ln()).exp()
    }

    pub fn about(&self, reach: f32) -> f32 {
        self.range(-reach, reach)
    }

    pub fn count(&self, least: usize, most: usize) -> usize {
        least + (self.unit() * (most - least + 1) as f32) as usize
    }

    pub fn odds(&self, chance: f32) -> bool {
        self.unit() < chance
    }

    pub fn pick<T: Copy>(&self, choices: &[T]) -> T {
        choices[self.count(0, choices.len() - 1)]
    }

    pub fn seed(&self) -> u64 {
        self.count(0, 1 << 23) as u64
    }

    pub fn angle(&self) -> f32 {
        self.range(0.0, TAU)
    }

    pub fn jitter(&self, reach: f32) -> V3 {
        v(self.about(reach), self.about(reach), self.about(reach))
    }

    pub fn direction(&self) -> V3 {
        let z = self.about(1.0);
        heading(self.angle()) * (1.0 - z * z).sqrt() + v(0.0, 0.0, z)
    }

    pub fn in_disc(&self, radius: f32) -> V3 {
        heading(self.angle()) * (radius * self.unit().sqrt())
    }

    pub fn near_colour(&self, colour: V3, spread: f32) -> V3 {
        (colour * self.jitter(spread * 0.5).map(f32::exp) * self.about(spread).exp()).map(|c| c.min(0.92))
    }

    pub fn grey(&self) -> V3 {
        self.near_colour(splat(self.scale(0.02, 0.7)), 0.15)
    }

    pub fn black(&self) -> V3 {
        self.near_colour(splat(self.scale(0.006, 0.035)), 0.2)
    }

    pub fn bright(&self) -> V3 {
        let colour = v(self.unit(), self.unit(), self.unit()).map(|c| c.powi(3) + 0.01);
        colour * (self.range(0.25, 0.85) / colour.x.max(colour.y).max(colour.z))
    }

    pub fn green(&self) -> V3 {
        self.near_colour(
            self.pick(&[v(0.07, 0.19, 0.03), v(0.14, 0.24, 0.04), v(0.04, 0.15, 0.05), v(0.04, 0.08, 0.02)]),
            0.35,
        )
    }

    /// Static grass and grass mats, which are yellower and brighter than leaves.
    pub fn grass(&self) -> V3 {
        let greens = [v(0.24, 0.3, 0.02), v(0.14, 0.13, 0.01), v(0.35, 0.45, 0.05), v(0.07, 0.15, 0.01), self.green()];
        self.near_colour(self.pick(&greens), 0.3)
    }

    pub fn brown(&self) -> V3 {
        let browns =
            [v(0.2, 0.12, 0.05), v(0.42, 0.3, 0.15), v(0.1, 0.06, 0.03), v(0.16, 0.13, 0.09), v(0.32, 0.2, 0.12)];
        self.near_colour(self.pick(&browns), 0.35)
    }

    pub fn earthy(&self) -> V3 {
        match self.count(0, 9) {
            0..=2 => self.green(),
            3..=5 => self.brown(),
            6 => self.near_colour(v(0.2, 0.16, 0.015), 0.4),
            7 => self.near_colour(v(0.3, 0.32, 0.1), 0.3),
            8 => self.green().mix(self.brown(), 0.5),
            _ => self.grey(),
        }
    }

    pub fn any_colour(&self) -> V3 {
        match self.count(0, 9) {
            0..=3 => self.bright(),
            4..=5 => self.earthy(),
            6 => self.black(),
            7 => self.near_colour(splat(0.75), 0.15),
            _ => self.grey(),
        }
    }
}

/// A steady value in 0..1 for a lattice point.
pub fn hash(x: i32, y: i32, z: i32) -> f32 {
    let h = (x as u32).wrapping_mul(0x8DA6_B343)
        ^ (y as u32).wrapping_mul(0xD816_3841)
        ^ (z as u32).wrapping_mul(0xCB1A_B31F);
    let h = (h ^ (h >> 15)).wrapping_mul(0x2C1B_3C6D);
    ((h ^ (h >> 13)).wrapping_mul(0x297A_2D39) >> 8) as f32 / (1 << 24) as f32
}

fn ease(t: f32) -> f32 {
    t * t * (3.0 - 2.0 * t)
}

/// Rises smoothly from 0 to 1 as `value` crosses zero, over `width`.
pub fn step(value: f32, width: f32) -> f32 {
    ease((value / width + 0.5).clamp(0.0, 1.0))
}

/// Smooth noise in -0.5..0.5.
pub fn noise2(x: f32, y: f32, layer: i32) -> f32 {
    let (i, j, s, t) = (x.floor() as i32, y.floor() as i32, ease(x - x.floor()), ease(y - y.floor()));
    let row = |j| hash(i, j, layer) * (1.0 - s) + hash(i + 1, j, layer) * s;
    row(j) * (1.0 - t) + row(j + 1) * t - 0.5
}

pub fn noise3(p: V3) -> f32 {
    let (layer, t) = (p.z.floor() as i32, ease(p.z - p.z.floor()));
    noise2(p.x, p.y, layer) * (1.0 - t) + noise2(p.x, p.y, layer + 1) * t
}

pub fn clouds(mut x: f32, mut y: f32, layer: i32, octaves: i32) -> f32 {
    let (mut sum, mut weight) = (0.0, 0.7);
    for octave in 0..octaves {
        sum += weight * noise2(x, y, layer + octave);
        (x, y, weight) = (1.8 * x + 1.3 * y, 1.8 * y - 1.3 * x, weight * 0.65);
    }
    sum
}
