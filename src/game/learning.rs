//! A unit that the players add, or a false one that they drop, is a lesson for the rest of the photo and of the game.
//! What it would change is offered to them.

use super::{Command, Game, NOT_SET_UP, Reply, Result};
use crate::record::{Event, Learnt, State};
use crate::table::{Base, Change, Exemplar, Unit};
use crate::units::{PictureId, UnitId, counted};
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
    lesson: Exemplar,
    gained: Vec<Base>,
    lost: Vec<Base>,
}

/// The look-alikes of a corrected base, which wait for the players' word.
pub struct Offer {
    pub bases: Vec<Base>,
    /// To be added; or else dropped.
    pub are_units: bool,
}

impl Offer {
    pub fn question(&self) -> String {
        let (count, verb) = (self.bases.len(), if self.bases.len() == 1 { "looks" } else { "look" });
        match self.are_units {
            true => format!("{} {verb} like the base that was added.", counted(count, "dashed ring")),
            false => format!("{} {verb} like the one that was removed.", counted(count, "marked ring")),
        }
    }

    pub fn answers(&self) -> [(String, Command); 2] {
        let (verb, them) =
            (if self.are_units { "Add" } else { "Remove" }, if self.bases.len() == 1 { "it" } else { "them" });
        [(format!("{verb} {them}"), Command::TakeOffer(true)), (format!("Leave {them}"), Command::TakeOffer(false))]
    }
}

impl Review {
    pub fn run(self) -> Result<Option<Reviewed>> {
        let Self { corrected, photo, mut table } = self;
        let judged = detect::lesson(&photo, &table.calibration, &corrected.base, corrected.is_unit)?;
        // A doubtful example is often scenery, and its like would be all the rest of that.
        let Some((lesson, _)) = judged.filter(|&(_, is_borne_out)| is_borne_out || !corrected.is_unit) else {
            return Ok(None);
        };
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
    pub fn begin_review(&mut self) -> Result<Option<Review>> {
        let picture = picture_of(self.state());
        self.unlearnt.retain(|corrected| corrected.picture == picture);
        let Some(corrected) = self.unlearnt.pop_front() else { return Ok(None) };
        Ok(Some(Review { corrected, photo: self.picture()?.ok_or(NOT_SET_UP)?, table: self.table_knowledge()? }))
    }

    pub fn has_lessons_to_learn(&self) -> bool {
        !self.unlearnt.is_empty()
    }

    /// A lesson that changes nothing is kept at once. Any other is offered, and this asks about it.
    pub fn learn(&mut self, reviewed: Reviewed) -> Result<Option<String>> {
        match reviewed.applied_to(self.state()) {
            Some(learnt) if learnt.changes.is_empty() => self.record(vec![Event::Learnt(learnt)]).map(|()| None),
            Some(_) => {
                self.offered = Some(reviewed);
                Ok(self.offer().map(|offer| offer.question()))
            }
            None => Ok(None),
        }
    }

    pub(super) fn offer(&self) -> Option<Offer> {
        let Learnt { lesson, changes, .. } = self.offered.as_ref()?.applied_to(self.state())?;
        let base = |change: &Change| match *change {
            Change::Appeared { base, .. } => Some(base),
            Change::Withdrawn { unit } => Some(self.state().troops.get(unit)?.base),
            _ => None,
        };
        let bases: Vec<Base> = changes.iter().filter_map(base).collect();
        (!bases.is_empty()).then_some(Offer { bases, are_units: lesson.is_unit })
    }

    pub(super) fn take_offer(&mut self, is_taken: bool) -> Result<Reply> {
        let learnt = self.offered.take().and_then(|it| it.applied_to(self.state())).filter(|_| is_taken);
        let Some(event) = learnt.map(Event::Learnt) else { return Ok(Reply::Done) };
        let told = self.state().tell_event(&event).pop();
        self.record(vec![event]).map(|()| told.map_or(Reply::Done, Reply::Said))
    }
}

impl Reviewed {
    /// `None` if the correction has been undone, or the table has changed since.
    fn applied_to(&self, state: &State) -> Option<Learnt> {
        let is_lost = |unit: &&Unit| self.lost.iter().any(|base| base.footprint.overlaps_centre(&unit.base.footprint));
        let is_vouched_for = |unit: &Unit| unit.held || state.side(unit.id).is_some();
        // What looks like a unit in play is a spare miniature, and to learn from it would lose the army.
        if !self.lesson.is_unit && state.troops.on_table().filter(is_lost).any(is_vouched_for) {
            return None;
        }
        let changes: Vec<Change> = if self.lesson.is_unit {
            let new = state.troops.newcomers(self.gained.iter().copied());
            new.map(|(unit, base)| Change::Appeared { unit, base }).collect()
        } else {
            state.troops.on_table().filter(is_lost).map(|unit| Change::Withdrawn { unit: unit.id }).collect()
        };
        let learnt = Learnt { from: self.corrected.unit, lesson: self.lesson.clone(), changes };
        (learnt.stands(&state.troops) && self.corrected.picture == picture_of(state)).then_some(learnt)
    }
}

fn picture_of(state: &State) -> Option<PictureId> {
    state.key_frame.as_ref().map(|key| key.picture)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::disk::Existing;
    use crate::game::Player;
    use crate::game::tests::{at_the_crossroads, measuring, true_bases};
    use crate::table::{Embedding, Terrain};

    /// As if the detector had made this of the oldest correction.
    fn learn(game: &mut Game, others: &[Base]) -> Option<String> {
        let corrected = game.begin_review().unwrap().unwrap().corrected;
        let lesson = Exemplar { is_unit: corrected.is_unit, likeness: Embedding::of(&[1.0, 0.5]) };
        let (gained, lost) = if lesson.is_unit { (others.to_vec(), Vec::new()) } else { (Vec::new(), others.to_vec()) };
        game.learn(Reviewed { corrected, lesson, gained, lost }).unwrap()
    }

    fn answer(game: &mut Game, is_taken: bool) -> Reply {
        game.apply(Player::Table, Command::TakeOffer(is_taken)).unwrap()
    }

    fn counts(game: &Game) -> (usize, usize) {
        (game.state().troops.on_table().count(), game.state().lessons.len())
    }

    #[test]
    fn an_added_units_like_are_offered_and_one_undo_takes_back_all() {
        let bases = true_bases(0);
        let mut game = measuring(bases[..3].to_vec(), Terrain::default());
        game.adopt(bases[3]).unwrap();
        // One of them is a unit already.
        assert_eq!(learn(&mut game, &bases[2..6]).unwrap(), "2 dashed rings look like the base that was added.");
        assert_eq!((counts(&game), game.view(Player::Table).offer.unwrap().bases), ((4, 0), bases[4..6].to_vec()));
        assert_eq!(answer(&mut game, true), Reply::Said("Found 2 more like it.".into()));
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
        assert_eq!(learn(&mut game, &bases[..3]).unwrap(), "2 marked rings look like the one that was removed.");
        assert_eq!((counts(&game), answer(&mut game, true)), ((4, 0), Reply::Said("Dropped 2 more like it.".into())));
        assert_eq!(counts(&game), (2, 1));
        game.apply(Player::Table, Command::Undo).unwrap();
        assert_eq!(counts(&game), (5, 0));

        let mut game = at_the_crossroads(bases[..5].to_vec());
        game.apply(Player::Table, Command::Drop(UnitId(1))).unwrap();
        assert_eq!((learn(&mut game, &bases[..3]), counts(&game)), (None, (4, 0)));
    }

    #[test]
    fn an_offer_that_is_left_or_undone_adds_nothing_and_teaches_nothing() {
        for command in [Command::TakeOffer(false), Command::Undo] {
            let bases = true_bases(0);
            let mut game = measuring(bases[..3].to_vec(), Terrain::default());
            game.adopt(bases[3]).unwrap();
            learn(&mut game, &bases[4..6]).unwrap();
            let units = if command == Command::Undo { 3 } else { 4 };
            game.apply(Player::Table, command).unwrap();
            assert!(game.view(Player::Table).offer.is_none());
            assert_eq!((answer(&mut game, true), counts(&game)), (Reply::Done, (units, 0)));
        }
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
