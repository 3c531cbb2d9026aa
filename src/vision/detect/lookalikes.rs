//! An army is painted alike, and so is its scenery. A find is judged by those that it resembles: other finds, and the
//! ones that the players added or dropped.

use crate::table::{Lesson, Likeness};

/// Finds begin to count as alike at the first resemblance, and are of one batch at the second.
const ALIKE: f32 = 0.66;
const OF_A_BATCH: f32 = 0.82;
/// What the same again counts for, beside a find's own confidence.
const PEER_WEIGHT: f32 = 0.5;
/// How much of the way to certainty a lesson can take a find, either way.
const LESSON_WEIGHT: f32 = 0.6;
/// Once the players have added a unit, proposals as faint as this are looked at for its like.
pub const FAINTEST_SOUGHT: f32 = 0.16;

pub fn are_sought(lessons: &[Lesson]) -> bool {
    lessons.iter().any(|lesson| lesson.is_unit)
}

/// From 0 to 1.
fn kinship(a: &Likeness, b: &Likeness) -> f32 {
    ((a.resemblance(b) - ALIKE) / (OF_A_BATCH - ALIKE)).clamp(0.0, 1.0)
}

/// A faint find among sure ones like it is lifted. It is never lowered, since half of a platoon may be half hidden.
pub fn among_peers<'a>(confidence: f32, own: &Likeness, peers: impl Iterator<Item = (f32, &'a Likeness)>) -> f32 {
    let (sum, weight) = peers.fold((confidence, 1.0), |(sum, weight), (theirs, likeness)| {
        let more = PEER_WEIGHT * kinship(own, likeness).powi(2);
        (sum + more * theirs, weight + more)
    });
    confidence.max(sum / weight)
}

/// The lesson that it is most like decides.
pub fn as_taught(confidence: f32, own: &Likeness, lessons: &[Lesson]) -> f32 {
    let nearest = lessons.iter().max_by(|a, b| own.resemblance(&a.likeness).total_cmp(&own.resemblance(&b.likeness)));
    nearest.map_or(confidence, |lesson| {
        confidence + LESSON_WEIGHT * kinship(own, &lesson.likeness) * (f32::from(lesson.is_unit) - confidence)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn turned(degrees: f32) -> Likeness {
        Likeness::of(&[degrees.to_radians().cos(), degrees.to_radians().sin()])
    }

    #[test]
    fn a_find_follows_the_lesson_that_it_is_most_like_and_no_other() {
        let lessons =
            [Lesson { is_unit: true, likeness: turned(0.0) }, Lesson { is_unit: false, likeness: turned(30.0) }];
        assert!(as_taught(0.4, &turned(10.0), &lessons) > 0.7);
        assert!(as_taught(0.8, &turned(20.0), &lessons) < 0.4);
        assert_eq!(as_taught(0.5, &turned(120.0), &lessons), 0.5);
    }

    #[test]
    fn peers_lift_a_find_and_never_lower_it() {
        let (alike, other) = (turned(5.0), turned(80.0));
        assert!(among_peers(0.5, &turned(0.0), [(0.9, &alike); 3].into_iter()) > 0.7);
        assert_eq!(among_peers(0.5, &turned(0.0), [(0.9, &other); 3].into_iter()), 0.5);
        assert_eq!(among_peers(0.9, &turned(0.0), [(0.3, &alike); 3].into_iter()), 0.9);
    }
}
