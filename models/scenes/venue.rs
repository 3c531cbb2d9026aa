//! How a table is photographed. A scene's number decides it.

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Venue {
    /// Any game, from any height.
    HandHeld,
    /// A game in 1/72 under a fixed camera.
    Overhead,
    /// The same at its hardest: armies based to match the mat, a light that casts no shadow, and a soft lens.
    Murky,
}

impl Venue {
    pub fn of_scene(number: u64) -> Self {
        match number {
            100_000..200_000 => Self::Overhead,
            200_000..300_000 => Self::Murky,
            _ => Self::HandHeld,
        }
    }

    pub fn is_overhead(self) -> bool {
        self != Self::HandHeld
    }
}
