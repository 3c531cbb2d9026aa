//! What the players have taught the detector about their own armies and scenery.

use serde::{Deserialize, Serialize};

/// How something looks: a direction among the judge's features.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Embedding {
    /// Named for the features, so that a game's lessons are not read as some other network's.
    dinov2_small: Vec<i8>,
}

/// Things that look like this are units, or are not.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Exemplar {
    pub is_unit: bool,
    pub likeness: Embedding,
}

impl Embedding {
    pub fn of(features: &[f32]) -> Self {
        let largest = features.iter().fold(f32::MIN_POSITIVE, |largest, one| largest.max(one.abs()));
        Self { dinov2_small: features.iter().map(|one| (one / largest * 127.0).round() as i8).collect() }
    }

    /// The cosine of the angle between the two.
    pub fn resemblance(&self, other: &Self) -> f32 {
        let dot = |a: &Self, b: &Self| {
            a.dinov2_small.iter().zip(&b.dinov2_small).map(|(&a, &b)| i64::from(a) * i64::from(b)).sum::<i64>() as f32
        };
        dot(self, other) / (dot(self, self) * dot(other, other)).sqrt().max(1.0)
    }
}
