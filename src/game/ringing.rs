//! A snap gives its first ranges as soon as it has a scale. Its doubtful finds are judged, and ringed, afterwards.

use super::{Game, Result, Survey};
use crate::record::Event;
use crate::table::Base;

/// The slow part, which needs no hold on the game. [`Game::ring`] takes its answer.
pub struct Ringing(pub(super) Box<Survey>);

impl Ringing {
    pub fn run(self) -> Result<Vec<Base>> {
        // A browser may still be loading them, and the threads that fit a tapped rim must not be the ones to wait.
        crate::host::judge_weights();
        Ok(self.0.bases(&[])?.iter().map(|found| found.base).collect())
    }
}

impl Game {
    /// No photo may be observed until its answer is in.
    pub fn begin_ringing(&mut self) -> Option<Ringing> {
        self.ringing.take()
    }

    pub fn has_more_to_ring(&self) -> bool {
        self.ringing.is_some()
    }

    /// Leaves alone whatever the players have tapped or removed meanwhile.
    pub fn ring(&mut self, bases: Vec<Base>) -> Result<()> {
        let ringed = Vec::from_iter(self.state().troops.newcomers(bases));
        self.record(Vec::from_iter((!ringed.is_empty()).then_some(Event::Ringed(ringed))))
    }

    /// For a caller that has no other thread.
    pub fn ring_the_rest(&mut self) -> Result<()> {
        self.begin_ringing().map_or(Ok(()), |ringing| self.ring(ringing.run()?))
    }
}
