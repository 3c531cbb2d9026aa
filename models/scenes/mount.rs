//! What a unit stands on.

use crate::random::Random;
use crate::vector::{V3, heading, v};
use std::f32::consts::TAU;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Round,
    Oval,
    Stand,
    Vehicle,
}

/// A kind of base with its size in inches.
#[derive(Clone, Copy)]
pub struct Mount {
    pub kind: Kind,
    pub length: f32,
    pub width: f32,
}

impl Mount {
    pub fn cornered(&self) -> bool {
        matches!(self.kind, Kind::Stand | Kind::Vehicle)
    }

    pub fn outline(&self) -> Vec<V3> {
        let half = v(self.length / 2.0, self.width / 2.0, 0.0);
        if self.cornered() {
            [(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)].map(|(x, y)| v(x, y, 0.0) * half).to_vec()
        } else {
            (0..40).map(|k| heading(k as f32 * TAU / 40.0) * half).collect()
        }
    }

    /// A place on the base, within `share` of the way to its rim.
    pub fn spot(&self, r: &Random, share: f32) -> V3 {
        let unit = if self.cornered() { r.jitter(share) } else { r.in_disc(share) };
        unit * v(self.length / 2.0, self.width / 2.0, 0.0)
    }
}
