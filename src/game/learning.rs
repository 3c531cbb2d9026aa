//! A unit that the players add, or a false one that they drop, is a lesson for the rest of the photo and of the game.

use super::{Game, NOT_SET_UP, Outcome};
use crate::record::{Event, Learnt, State};
use crate::table::{Base, Change, Footprint, Lesson, Unit};
use crate::units::{PictureId, UnitId};
use crate::vision::detect::{self, Detection, TableKnowledge};
use crate::vision::photo::Photo;
use std::sync::Arc;

/// A correction that has not been learnt from yet.
#[derive(Clone, Copy)]
pub struct Corrected {
    pub unit: UnitId,
    pub base: Base,
    pub is_unit: bool,
    /// The picture in which it was made.
    pub picture: Option<PictureId>,
}

/// The slow part of learning, which needs no hold on the game. [`Game::learn`] takes its answer.
pub struct Review {
    corrected: Corrected,
    photo: Arc<Photo>,
    table: TableKnowledge,
}

pub struct Reviewed {
    corrected: Corrected,
    lesson: Lesson,
    gained: Vec<Base>,
    lost: Vec<Base>,
}

impl Review {
    pub fn run(self) -> Outcome<Option<Reviewed>> {
        let Self { corrected, photo, mut table } = self;
        let Some(lesson) = detect::lesson(&photo, &table, &corrected.base, corrected.is_unit)? else { return Ok(None) };
        table.lessons.push(lesson.clone());
        let [before, after] = detect::scan_before_and_after_lesson(&photo, &table)?;
        let only_in = |these: &[Detection], those: &[Detection]| {
            let is_shared =
                |base: &Base| those.iter().any(|other| other.base.footprint.overlaps_centre(&base.footprint));
            these.iter().map(|one| one.base).filter(|base| !is_shared(base)).collect()
        };
        Ok(Some(Reviewed { corrected, lesson, gained: only_in(&after, &before), lost: only_in(&before, &after) }))
    }
}

impl Game {
    pub(super) fn note_correction(&mut self, unit: UnitId, base: Base, is_unit: bool) {
        self.unlearnt.push_back(Corrected { unit, base, is_unit, picture: picture_of(self.state()) });
    }

    /// For the oldest correction that has not been learnt from, if its picture is still the latest.
    pub fn begin_review(&mut self) -> Outcome<Option<Review>> {
        let picture = picture_of(self.state());
        self.unlearnt.retain(|corrected| corrected.picture == picture);
        let Some(corrected) = self.unlearnt.pop_front() else { return Ok(None) };
        Ok(Some(Review { corrected, photo: self.picture()?.ok_or(NOT_SET_UP)?, table: self.table_knowledge()? }))
    }

    pub fn has_lessons_to_learn(&self) -> bool {
        !self.unlearnt.is_empty()
    }

    /// Says what changed, if anything did.
    pub fn learn(&mut self, Reviewed { corrected, lesson, gained, lost }: Reviewed) -> Outcome<Option<String>> {
        let state = self.state();
        let is_lost = |unit: &&Unit| lost.iter().any(|base| base.footprint.overlaps_centre(&unit.base.footprint));
        let is_vouched_for = |unit: &Unit| unit.held || state.side(unit.id).is_some();
        // What looks like a unit in play is a spare miniature, and to learn from it would lose the army.
        if !lesson.is_unit && state.troops.on_table().filter(is_lost).any(is_vouched_for) {
            return Ok(None);
        }
        let mut changes: Vec<Change> = if lesson.is_unit {
            let taken: Vec<Footprint> = state
                .troops
                .all()
                .map(|unit| unit.base.footprint)
                .chain(state.troops.ignored().iter().copied())
                .collect();
            let new = gained.into_iter().filter(|base| !taken.iter().any(|it| it.overlaps_centre(&base.footprint)));
            (state.troops.next_id().0..)
                .zip(new)
                .map(|(id, base)| Change::Appeared { unit: UnitId(id), base })
                .collect()
        } else {
            state.troops.on_table().filter(is_lost).map(|unit| Change::Withdrawn { unit: unit.id }).collect()
        };
        // The table has changed meanwhile, so the lesson waits for the camera's next scan.
        changes.retain(|_| corrected.picture == picture_of(state));
        let learnt = Learnt { from: corrected.unit, lesson, changes };
        if !learnt.stands(&state.troops) {
            return Ok(None);
        }
        let event = Event::Learnt(learnt);
        let told = state.tell_event(&event).pop();
        self.record(vec![event]).map(|()| told)
    }
}

fn picture_of(state: &State) -> Option<PictureId> {
    state.key_frame.as_ref().map(|key| key.picture)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::tests::{at_the_crossroads, measuring, true_bases};
    use crate::game::{Command, Player};
    use crate::record::Existing;
    use crate::table::{Likeness, Terrain};

    /// As if the detector had made this of the oldest correction.
    fn learn(game: &mut Game, others: &[Base]) -> Option<String> {
        let corrected = game.begin_review().unwrap().unwrap().corrected;
        let lesson = Lesson { is_unit: corrected.is_unit, likeness: Likeness::of(&[1.0, 0.5]) };
        let (gained, lost) = if lesson.is_unit { (others.to_vec(), Vec::new()) } else { (Vec::new(), others.to_vec()) };
        game.learn(Reviewed { corrected, lesson, gained, lost }).unwrap()
    }

    fn counts(game: &Game) -> (usize, usize) {
        (game.state().troops.on_table().count(), game.state().lessons.len())
    }

    #[test]
    fn an_added_unit_brings_its_like_and_one_undo_takes_back_all() {
        let bases = true_bases(0);
        let mut game = measuring(bases[..3].to_vec(), Terrain::default());
        game.adopt(bases[3]).unwrap();
        // One of them is a unit already.
        assert_eq!(learn(&mut game, &bases[2..6]).unwrap(), "Found 2 more like it.");
        assert_eq!(counts(&game), (6, 1));

        let folder = tempfile::tempdir().unwrap();
        game.save_as(&folder.path().join("taught.game"), Existing::Refuse).unwrap();
        drop(game);
        let mut game = Game::resume(&folder.path().join("taught.game")).unwrap();
        assert_eq!((counts(&game), game.table_knowledge().unwrap().lessons.len()), ((6, 1), 1));
        game.apply(Player::Table, Command::Undo).unwrap();
        assert_eq!((counts(&game), game.state().troops.next_id()), ((3, 0), UnitId(7)));
        game.apply(Player::Table, Command::Redo).unwrap();
        assert_eq!(counts(&game), (6, 1));
    }

    #[test]
    fn a_dropped_find_takes_its_like_with_it_unless_they_are_in_play() {
        let bases = true_bases(0);
        let mut game = measuring(bases[..5].to_vec(), Terrain::default());
        game.apply(Player::Table, Command::Drop(UnitId(1))).unwrap();
        assert_eq!(learn(&mut game, &bases[..3]).unwrap(), "Dropped 2 more like it.");
        assert_eq!(counts(&game), (2, 1));
        game.apply(Player::Table, Command::Undo).unwrap();
        assert_eq!(counts(&game), (5, 0));

        let mut game = at_the_crossroads(bases[..5].to_vec());
        game.apply(Player::Table, Command::Drop(UnitId(1))).unwrap();
        assert_eq!((learn(&mut game, &bases[..3]), counts(&game)), (None, (4, 0)));
    }

    #[test]
    fn nothing_is_learnt_from_a_correction_that_was_undone_meanwhile() {
        let bases = true_bases(0);
        let mut game = measuring(bases[..3].to_vec(), Terrain::default());
        game.adopt(bases[3]).unwrap();
        game.apply(Player::Table, Command::Undo).unwrap();
        assert_eq!((learn(&mut game, &bases[4..6]), counts(&game)), (None, (3, 0)));
    }
}
