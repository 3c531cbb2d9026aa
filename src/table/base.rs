//! A miniature's base: its shape, its place, and how well that place is known.

use crate::units::TablePoint;
use serde::{Deserialize, Serialize};

/// Where the detector cannot say, a rectangle is a hull if it is longer than one of these, and by that factor longer than it is wide. The first is for
/// 15 mm vehicles, and leaves out a 50 x 25 mm horseman and a 65 x 50 mm gun team.
const HULLS: [(f64, f64); 2] = [(2.1, 1.7), (2.7, 1.4)];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Shape {
    Round,
    Oval,
    /// A stand, or a vehicle's hull without its gun.
    Rect,
}

/// One entry of a base list, such as `25mm` or `oval:60x35mm`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct BaseSpec {
    pub shape: Shape,
    pub size_in: [f64; 2],
}

/// The ground that a base covers.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Footprint {
    pub shape: Shape,
    pub size_in: [f64; 2],
    #[serde(rename = "at_in")]
    pub at: TablePoint,
    /// Turns the first side from x towards y.
    pub angle_deg: f64,
}

/// Where a footprint came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Rim {
    Fitted,
    /// No rim was found, so the footprint is a guess around the click.
    NotFitted,
    /// A player put it there.
    Declared,
}

/// One standard deviation of a footprint's own error. The calibration's error is not in it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Spread {
    /// Of the centre, along each axis.
    pub centre_in: f64,
    /// Of the rim's distance from the centre.
    pub radius_in: f64,
    pub angle_deg: f64,
    /// Of the height of the ground under it.
    pub ground_in: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Base {
    #[serde(flatten)]
    pub footprint: Footprint,
    /// The height of the ground it stands on.
    pub ground_in: f64,
    /// The miniature's height above that ground.
    pub height_in: f64,
    pub rim: Rim,
    pub spread: Spread,
    /// What the detector made of it, if it could tell.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub is_vehicle: Option<bool>,
}

impl Base {
    pub const USUAL_HEIGHT_IN: f64 = 1.0;

    /// A base that a player placed, taken as exact.
    pub fn declared(footprint: Footprint, ground_in: f64) -> Self {
        Self {
            footprint,
            ground_in,
            height_in: Self::USUAL_HEIGHT_IN,
            rim: Rim::Declared,
            spread: Spread::default(),
            is_vehicle: None,
        }
    }

    pub fn is_hull(&self) -> bool {
        let Footprint { shape, size_in: [first, second], .. } = self.footprint;
        let (length, width) = (first.max(second), first.min(second));
        let is_long = || HULLS.iter().any(|(least_in, factor)| length > least_in.max(factor * width));
        shape == Shape::Rect && self.is_vehicle.unwrap_or_else(is_long)
    }

    /// The height of the miniature's top above the table.
    pub fn top_in(&self) -> f64 {
        self.ground_in + self.height_in
    }
}
