//! Real dice that are counted and not read out one by one: "3 hits", or "7 in all".

use super::{DiceError, Prompt};

/// What the players need say of the dice in one prompt.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Handful {
    /// Each face, in order.
    Faces,
    /// Only their total.
    Summed,
    /// How many fall in each group but the last, which takes the rest. The highest faces come first.
    Counted(Vec<FaceGroup>),
    /// It stands for something that is drawn from a bag, and has no faces to tell.
    Drawn,
}

/// Faces that all do the same.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FaceGroup(Vec<u16>);

impl FaceGroup {
    pub(super) fn alike<T: PartialEq>(sides: u16, fate: impl Fn(u16) -> T) -> Vec<Self> {
        let mut groups: Vec<(T, Vec<u16>)> = Vec::new();
        for (face, fate) in (1..=sides).rev().map(|face| (face, fate(face))) {
            match groups.iter_mut().find(|(known, _)| *known == fate) {
                Some((_, faces)) => faces.insert(0, face),
                None => groups.push((fate, vec![face])),
            }
        }
        groups.into_iter().map(|(_, faces)| Self(faces)).collect()
    }

    /// `6`, `4 or more`, `2 or 3`.
    pub fn words(&self, sides: u16) -> String {
        match self.0[..] {
            [least, .., most] if most == sides && usize::from(most - least) + 1 == self.0.len() => {
                format!("{least} or more")
            }
            _ => Vec::from_iter(self.0.iter().map(u16::to_string)).join(" or "),
        }
    }
}

impl Handful {
    /// How many numbers the players give. `None` if it takes faces.
    pub fn numbers_wanted(&self) -> Option<usize> {
        match self {
            Self::Summed => Some(1),
            Self::Counted(groups) => Some(groups.len() - 1),
            Self::Faces | Self::Drawn => None,
        }
    }

    /// Faces that come to the same as the dice that were thrown.
    pub fn stand_ins(&self, prompt: Prompt, numbers: &[u32]) -> Result<Vec<u16>, DiceError> {
        let (count, sides) = (prompt.count, u32::from(prompt.sides));
        let given = numbers.iter().fold(0, |sum: u32, number| sum.saturating_add(*number));
        let within = |least, most| match given {
            _ if (least..=most).contains(&given) => Ok(()),
            _ => Err(DiceError::NoSuchCount { given, least, most }),
        };
        match self {
            _ if self.numbers_wanted() != Some(numbers.len()) => Err(DiceError::NotCounted),
            Self::Counted(groups) => within(0, count).map(|()| {
                let counts = numbers.iter().copied().chain([count - given]);
                groups.iter().zip(counts).flat_map(|(group, count)| vec![group.0[0]; count as usize]).collect()
            }),
            _ => within(count, count * sides).map(|()| (0..count).map(|die| ((given + die) / count) as u16).collect()),
        }
    }
}
