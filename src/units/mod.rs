//! Places in a photo and on the table, lengths, ids, and how each is written.

mod ids;
pub mod length;
mod measured;
mod name;
mod text;

pub use ids::{EntryId, PictureId, PieceId, UnitId};
pub use length::{Length, LengthUnit};
pub use measured::{Measured, Reach};
pub use name::Name;
pub use text::{counted, listed, minutes_and_seconds, percent, sentence, spelt, spoken};

use serde::{Deserialize, Serialize};

pub const MM_PER_INCH: f64 = 25.4;
pub const SIGMAS_FOR_95_PERCENT: f64 = 1.96;

macro_rules! points {
    ($($(#[$doc:meta])* $name:ident;)+) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
        #[serde(from = "[f64; 2]", into = "[f64; 2]")]
        pub struct $name {
            pub x: f64,
            pub y: f64,
        }

        impl $name {
            pub const fn new(x: f64, y: f64) -> Self {
                Self { x, y }
            }

            pub fn distance_to(self, other: Self) -> f64 {
                ((self.x - other.x).powi(2) + (self.y - other.y).powi(2)).sqrt()
            }
        }

        impl From<[f64; 2]> for $name {
            fn from([x, y]: [f64; 2]) -> Self {
                Self { x, y }
            }
        }

        impl From<$name> for [f64; 2] {
            fn from(point: $name) -> Self {
                [point.x, point.y]
            }
        }
    )+};
}

points! {
    /// A place in the photo as a viewer shows it; 0,0 is the centre of the top-left pixel.
    PixelPoint;
    /// Inches from the first corner: x towards the second corner, y towards the fourth.
    TablePoint;
}

impl TablePoint {
    pub fn offset(self, dx: f64, dy: f64) -> Self {
        Self::new(self.x + dx, self.y + dy)
    }

    pub fn centroid(places: impl ExactSizeIterator<Item = Self>) -> Self {
        let share = 1.0 / places.len() as f64;
        places.fold(Self::default(), |sum, at| sum.offset(share * at.x, share * at.y))
    }

    /// The point `share` of the way to `other`.
    pub fn towards(self, other: Self, share: f64) -> Self {
        self.offset((other.x - self.x) * share, (other.y - self.y) * share)
    }
}
