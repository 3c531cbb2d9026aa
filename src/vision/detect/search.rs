//! Which network searches a photo, and how faint a thing it follows up.

use super::embedded::{FINDER, Network, SCOUT};
use super::{TableKnowledge, WORTH_A_LOOK};
use crate::table::Exemplar;

#[derive(Clone, Copy)]
pub struct Search {
    pub network: &'static Network,
    /// Of that network's, to earn a closer look.
    pub faintest_proposal: f32,
    /// Of the finder's, in that look.
    pub faintest_find: f32,
}

impl Search {
    pub const QUICK: Self = Self { network: &SCOUT, faintest_proposal: 0.3, faintest_find: WORTH_A_LOOK };
    const THOROUGH: Self = Self { network: &FINDER, faintest_proposal: WORTH_A_LOOK, faintest_find: WORTH_A_LOOK };
    /// The players add a unit when it was missed, so its like are sought with more care.
    const FOR_LOOKALIKES: Self = Self { network: &FINDER, faintest_proposal: 0.16, faintest_find: 0.16 };

    pub fn after(lessons: &[Exemplar]) -> Self {
        Self::QUICK.unless_taught(lessons)
    }

    /// With no empty table to compare with, the scout misses an army that matches the mat in a webcam's soft picture.
    pub fn on(table: &TableKnowledge) -> Self {
        if table.empty.is_some() { Self::QUICK } else { Self::THOROUGH }.unless_taught(&table.lessons)
    }

    pub fn thorough(lessons: &[Exemplar]) -> Self {
        Self::THOROUGH.unless_taught(lessons)
    }

    fn unless_taught(self, lessons: &[Exemplar]) -> Self {
        if lessons.iter().any(|lesson| lesson.is_unit) { Self::FOR_LOOKALIKES } else { self }
    }
}
