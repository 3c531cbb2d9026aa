//! How a table is photographed. A scene's number decides it.

use crate::genre::Genre;
use crate::random::Random;

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Venue {
    /// Any game, from any height.
    HandHeld,
    /// A game in 1/72 under a fixed camera.
    Overhead,
    /// The same at its hardest: armies based to match the mat, a light that casts no shadow, and a soft lens.
    Murky,
    /// Large figures from above, where a dark one is little more than its base.
    OverHeroes,
    /// Single figures from close by: on square, six-sided and lipped bases, in ranks, and often on a ruled mat.
    CloseUp,
}

impl Venue {
    pub fn of_scene(number: u64) -> Self {
        match number {
            100_000..200_000 => Self::Overhead,
            200_000..300_000 => Self::Murky,
            300_000..400_000 => Self::OverHeroes,
            400_000..500_000 => Self::CloseUp,
            _ => Self::HandHeld,
        }
    }

    pub fn genre(self, r: &Random) -> Genre {
        match self {
            Self::HandHeld => Genre::choose(r),
            Self::Overhead | Self::Murky => Genre::Classic,
            Self::OverHeroes => r.pick(&[Genre::Fantasy, Genre::Fantasy, Genre::Skirmish]),
            Self::CloseUp => {
                r.pick(&[Genre::Fantasy, Genre::Fantasy, Genre::Skirmish, Genre::Skirmish, Genre::Classic])
            }
        }
    }

    pub fn is_overhead(self) -> bool {
        !matches!(self, Self::HandHeld | Self::CloseUp)
    }
}
