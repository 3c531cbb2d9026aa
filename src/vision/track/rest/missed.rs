//! A stretch of play that could not be followed.

use crate::units::minutes_and_seconds;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hindrance {
    NoPicture,
    NoRest,
    /// In this part of the picture.
    Restless(&'static str),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Missed {
    pub hindrance: Hindrance,
    /// By the clock that the frames came with.
    pub seconds: [f64; 2],
}

impl Missed {
    pub fn in_a_video(&self) -> String {
        let [from, to] = self.seconds.map(minutes_and_seconds);
        self.told(&format!("from {from} to {to}"))
    }

    pub fn just_now(&self) -> String {
        self.told(&format!("for the last {:.0} seconds", self.seconds[1] - self.seconds[0]))
    }

    fn told(&self, when: &str) -> String {
        match self.hindrance {
            Hindrance::NoPicture => format!("no picture came {when}, so all that changed in that time is one update"),
            Hindrance::NoRest => format!(
                "the table did not come to rest {when}, so all that changed in that time is one update; pause after each move"
            ),
            Hindrance::Restless(place) => format!(
                "something kept moving at the {place} of the picture {when}, so a move there may be late or missed"
            ),
        }
    }
}
