//! An army is painted alike, and so is its scenery. A find follows the ones that the players added or dropped.

use crate::table::{Embedding, Exemplar};

/// Finds begin to count as alike at the first resemblance, and are of one batch at the second.
const ALIKE: f32 = 0.66;
const OF_A_BATCH: f32 = 0.82;
/// Being of one batch with an example gives a find at least these odds of being what that was.
const ODDS_OF_A_BATCH: f32 = 300.0;

/// The logarithm of a find's odds, after the lesson that it is most like. However sure the networks were, the players
/// have the last word, so kinship also takes away what spoke against the lesson.
pub fn as_taught(log_odds: f32, own: &Embedding, lessons: &[Exemplar]) -> f32 {
    let nearest = lessons.iter().max_by(|a, b| own.resemblance(&a.likeness).total_cmp(&own.resemblance(&b.likeness)));
    nearest.map_or(log_odds, |lesson| {
        let kinship = ((own.resemblance(&lesson.likeness) - ALIKE) / (OF_A_BATCH - ALIKE)).clamp(0.0, 1.0);
        let way = if lesson.is_unit { 1.0 } else { -1.0 };
        log_odds + kinship * way * (ODDS_OF_A_BATCH.ln() + (-way * log_odds).max(0.0))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn turned(degrees: f32) -> Embedding {
        Embedding::of(&[degrees.to_radians().cos(), degrees.to_radians().sin()])
    }

    #[test]
    fn a_find_follows_the_lesson_that_it_is_most_like_and_no_other() {
        let lessons =
            [Exemplar { is_unit: true, likeness: turned(0.0) }, Exemplar { is_unit: false, likeness: turned(30.0) }];
        assert!(as_taught(-9.0, &turned(10.0), &lessons) > 3.0);
        assert!(as_taught(9.0, &turned(20.0), &lessons) < -3.0);
        assert_eq!(as_taught(0.5, &turned(120.0), &lessons), 0.5);
    }
}
