//! Where the faces of rolls with no table come from: a seed, or the players' own dice.

use crate::dice::{Dice, DiceError, Entered, Roll, fresh_seed};
use serde_json::{Value, json};

/// Throws one roll after another.
#[derive(Clone)]
pub enum Thrower {
    Seeded { seed: u64, rolls: u64 },
    Entered { faces: Vec<u16>, used: usize },
}

impl Thrower {
    /// With a seed of its own if it is given none.
    pub fn seeded(seed: Option<u64>) -> Self {
        Self::Seeded { seed: seed.unwrap_or_else(fresh_seed), rolls: 0 }
    }

    pub fn throw(&mut self, dice: &Dice) -> Result<Roll, String> {
        match self {
            Self::Seeded { seed, rolls } => {
                // Far apart, so that no later roll repeats the first roll of a seed that someone might type.
                let roll = dice.roll(seed.wrapping_add(*rolls << 40));
                *rolls += 1;
                Ok(roll)
            }
            Self::Entered { faces, used } => {
                let rest = &faces[*used..];
                let entered = match dice.enter(rest) {
                    Err(DiceError::TooMany { used, .. }) => dice.enter(&rest[..used]),
                    Err(DiceError::NoSuchFace { position, sides, face }) => {
                        Err(DiceError::NoSuchFace { position: position + *used, sides, face })
                    }
                    entered => entered,
                };
                match entered.map_err(|error| error.to_string())? {
                    Entered::Done(roll) => {
                        *used += roll.throws.len();
                        Ok(roll)
                    }
                    Entered::More(next) => Err(format!("more dice are needed. {next}; then add the faces to --dice")),
                }
            }
        }
    }

    /// Faces left over are a mistake, as it cannot be known which were meant.
    pub fn finish(&self) -> Result<(), DiceError> {
        match self {
            Self::Entered { faces, used } if faces.len() > *used => {
                Err(DiceError::TooMany { given: faces.len(), used: *used })
            }
            _ => Ok(()),
        }
    }

    pub fn seed(&self) -> Option<u64> {
        if let Self::Seeded { seed, .. } = self { Some(*seed) } else { None }
    }

    pub fn json(&self, roll: &Roll) -> Value {
        json!({ "dice": roll.faces(), "outcome": roll.outcome, "throws": roll.throws, "seed": self.seed() })
    }
}
