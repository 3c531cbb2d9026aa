//! The players' own dice, given by their faces or just counted.

use super::{Command, Result};
use crate::dice::{Dice, Handful, Throw};
use crate::record::{Counted, PendingAction};

/// Those of one action, so far.
#[derive(Default)]
pub(super) struct RealDice {
    pub faces: Vec<u16>,
    pub counted: Vec<Counted>,
}

impl RealDice {
    pub fn of(pending: &PendingAction, dice: &Dice) -> Self {
        Self { faces: pending.faces.clone(), counted: pending.counted.clone() }.skipping(dice)
    }

    /// Past any dice that come next and could change nothing.
    pub fn skipping(mut self, dice: &Dice) -> Self {
        while let Some((prompt, handful)) = dice.wanted(&self.faces).filter(|_| dice.enter(&self.faces).is_ok())
            && let Ok(faces) = handful.stand_ins(prompt, &[])
        {
            self.stand_in(faces, false);
        }
        self
    }

    fn stand_in(&mut self, faces: Vec<u16>, is_summed: bool) {
        self.counted.push(Counted { faces: self.faces.len()..self.faces.len() + faces.len(), is_summed });
        self.faces.extend(faces);
    }

    /// `faces` is all of them so far, those that only stand in included.
    pub fn with_faces(mut self, faces: Vec<u16>) -> Self {
        self.counted.retain(|it| faces.get(..it.faces.end) == self.faces.get(..it.faces.end));
        Self { faces, ..self }
    }

    pub fn with_counts(mut self, dice: &Dice, numbers: &[u32]) -> Result<Self> {
        let (prompt, handful) = dice.wanted(&self.faces).ok_or("no more dice are wanted")?;
        self.stand_in(handful.stand_ins(prompt, numbers)?, handful == Handful::Summed);
        Ok(self)
    }

    /// The faces as they were before the players last gave any. `None` if they have given none.
    pub fn taken_back(&self, dice: &Dice) -> Option<Vec<u16>> {
        let is_a_break =
            |length: &usize| self.counted.iter().all(|it| !(it.faces.start + 1..it.faces.end).contains(length));
        let earlier = (0..self.faces.len()).rev().filter(is_a_break).map(|length| self.faces[..length].to_vec());
        earlier
            .into_iter()
            .find(|faces| Self { faces: faces.clone(), counted: Vec::new() }.skipping(dice).faces != self.faces)
    }

    /// With no face that nobody saw. Dice that were added up become one, which shows their total.
    pub fn as_known(&self, mut throws: Vec<Throw>) -> Vec<Throw> {
        for Counted { faces, is_summed } in self.counted.iter().rev() {
            let own = &mut throws[faces.clone()];
            if *is_summed {
                (own[0].sides, own[0].face) =
                    own.iter().fold((0, 0), |(sides, face), it| (sides + it.sides, face + it.face));
                throws.drain(faces.start + 1..faces.end);
            } else {
                own.iter_mut().for_each(|throw| throw.face = 0);
            }
        }
        throws
    }
}

/// `5 2 6`, or with commas.
pub fn parse_faces(typed: &str) -> Result<Vec<u16>> {
    let read = |face: &str| {
        face.parse::<u16>().map_err(|_| format!("`{face}` is not a face; give numbers, such as 5,2,6").into())
    };
    typed.split([',', ';', ' ']).filter(|face| !face.is_empty()).map(read).collect()
}

/// `3 hits` or `7 in all`, or else more faces after those `so_far`.
pub fn parse_dice(typed: &str, so_far: &[u16]) -> Result<Command> {
    let typed = typed.trim().to_lowercase();
    let (number, words) = typed.split_at(typed.find(|it: char| !it.is_ascii_digit()).unwrap_or(typed.len()));
    let is_of_successes =
        ["hit", "save", "wound", "kill", "success", "in all"].iter().any(|it| words.trim().starts_with(it));
    match number.parse() {
        Ok(count) if is_of_successes && !words.contains(|it: char| it.is_ascii_digit()) => {
            Ok(Command::Counted(vec![count]))
        }
        _ => {
            let faces = parse_faces(&typed).map_err(|fault| format!("{fault}, or a count, such as 3 hits"))?;
            Ok(Command::Faces([so_far, &faces].concat()))
        }
    }
}
