//! The chance that a find is a base: one logistic regression over all that is known of it.
//!
//! `benches/accuracy/fit_confidence.py` fits the weights to rendered scenes.

use super::DetectError;
use super::company::Company;
use super::judge::Opinion;
use super::lookalikes;
use super::peak::Peak;
use super::shape::VEHICLE;
use crate::table::Exemplar;
use crate::vision::photo::Photo;
use std::sync::LazyLock;

/// A find is reported from this chance, where 99 in 100 on renders are bases. A false one must be noticed and removed,
/// while a missed one is added by the tap that a player makes anyway.
pub const FOUND: f32 = 0.75;
pub const EVENS: f32 = 0.5;
/// For a step that a false find would spoil: a new unit in a game, a ruler, or a photo in a report.
pub const SURE: f32 = 0.85;
/// Odds this many times beyond those that decide are settled. No more looks are taken, and the judge is not asked.
const SETTLED: f32 = 20.0;
/// A base's radius in a phone's photo. The fewer pixels the judge is shown, the less its word is worth.
const USUAL_RADIUS_PX: f64 = 24.0;

pub type Terms = [f32; 12];

#[derive(serde::Deserialize)]
struct Weights {
    unjudged: Terms,
    judged: Terms,
}

/// What the players have said of the size that a find has.
#[derive(Clone, Copy, PartialEq)]
pub enum Size {
    Listed,
    Unlisted,
    NoList,
    NoScale,
}

#[derive(Clone)]
pub struct Cues {
    /// As the finder's closer looks agree on it.
    pub find: Peak,
    pub opinion: Option<Opinion>,
    comrades: f32,
    clutter: f32,
    size: Size,
    misfit: f64,
    with_empty: bool,
}

impl Cues {
    /// `misfit` is the logarithm of how far its size is beyond those that bases have.
    pub fn of(photo: &Photo, find: Peak, company: &Company, size: Size, misfit: f64, with_empty: bool) -> Self {
        let (comrades, clutter) = (company.comrades(photo, &find), company.clutter);
        Self { find, opinion: None, comrades, clutter, size, misfit, with_empty }
    }

    pub fn terms(&self) -> Terms {
        let judges = self.opinion.as_ref().map_or(0.0, |opinion| log_odds(opinion.unit));
        [
            1.0,
            log_odds(self.find.score),
            self.comrades.ln_1p(),
            self.clutter,
            self.misfit as f32,
            f32::from(self.size == Size::Listed),
            f32::from(self.size == Size::Unlisted),
            f32::from(self.size == Size::NoScale),
            f32::from(self.with_empty),
            self.find.kinds[VEHICLE] as f32,
            judges,
            judges * (self.find.radius() / USUAL_RADIUS_PX).ln().clamp(-1.0, 1.0) as f32,
        ]
    }

    pub fn chance(&self) -> f32 {
        self.chance_as_taught(&[])
    }

    /// The players' examples count only for a find that has been judged.
    pub fn chance_as_taught(&self, lessons: &[Exemplar]) -> f32 {
        static WEIGHTS: LazyLock<Weights> = LazyLock::new(|| {
            serde_json::from_str(include_str!("../../../models/confidence.json")).expect("a test reads the same text")
        });
        let weights = if self.opinion.is_some() { &WEIGHTS.judged } else { &WEIGHTS.unjudged };
        let own: f32 = self.terms().iter().zip(weights).map(|(term, weight)| term * weight).sum();
        let taught = self.opinion.as_ref().map_or(own, |it| lookalikes::as_taught(own, &it.likeness, lessons));
        1.0 / (1.0 + (-taught).exp())
    }

    pub fn is_settled(&self) -> bool {
        is_settled(self.chance(), FOUND)
    }

    /// Whether the judge could change the answer: that it is a base, or that it is a vehicle.
    pub fn needs_the_judge(&self) -> bool {
        !self.is_settled() || (self.chance() > FOUND && self.may_be_either_kind())
    }

    /// A click vouches for a find that is sure, and can make a base of one that a scan would settle against.
    pub fn needs_the_judge_under_a_click(&self) -> bool {
        self.chance() < SURE || self.may_be_either_kind()
    }

    fn may_be_either_kind(&self) -> bool {
        !is_settled(self.find.kinds[VEHICLE] as f32, EVENS)
    }

    pub fn judge(&mut self, photo: &Photo) -> Result<&Opinion, DetectError> {
        Ok(self.opinion.insert(Opinion::of(photo, &self.find)?))
    }
}

fn is_settled(chance: f32, deciding: f32) -> bool {
    (log_odds(chance) - log_odds(deciding)).abs() > SETTLED.ln()
}

pub fn log_odds(chance: f32) -> f32 {
    let chance = chance.clamp(0.005, 0.995);
    (chance / (1.0 - chance)).ln()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::table::Embedding;
    use nalgebra::{Matrix2, Vector2};

    fn among(comrades: f32, score: f32) -> Cues {
        let (centre, ellipse) = (Vector2::zeros(), Matrix2::identity() * 20.0);
        let find = Peak { centre, ellipse, kinds: [1.0, 0.0, 0.0, 0.0], score };
        Cues { find, opinion: None, comrades, clutter: 0.0, size: Size::NoList, misfit: 0.0, with_empty: false }
    }

    #[test]
    fn a_faint_find_is_reported_only_among_its_like_and_at_a_size_that_bases_have() {
        assert!(among(0.0, 0.55).chance() < FOUND && among(3.0, 0.55).chance() > FOUND);
        assert!(Cues { misfit: 1.0, ..among(3.0, 0.55) }.chance() < among(3.0, 0.55).chance());
    }

    #[test]
    fn the_judge_is_asked_only_where_it_can_change_the_answer() {
        assert_eq!([0.1, 0.55, 0.95].map(|score| among(1.0, score).needs_the_judge()), [false, true, false]);

        let judged = |unit| {
            let opinion = Some(Opinion { unit, kinds: [1.0, 0.0, 0.0], likeness: Embedding::of(&[1.0]) });
            Cues { opinion, ..among(1.0, 0.55) }.chance()
        };
        assert!(judged(0.02) < FOUND && judged(0.98) > FOUND);

        let mut gun_or_tank = among(1.0, 0.95);
        gun_or_tank.find.kinds = [0.0, 0.0, 0.5, 0.5];
        assert!(gun_or_tank.is_settled() && gun_or_tank.needs_the_judge());
    }
}
