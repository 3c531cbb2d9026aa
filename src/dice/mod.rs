//! Dice mechanics, written once for odds, rolls and entered faces.
//!
//! A [`Mechanic`] is a small state machine that never sees a generator or a probability. [`Dice`] drives it three
//! ways, so the odds, a seeded roll and the players' own dice cannot disagree.

mod handful;
mod mechanics;
mod odds;
mod outcome;
mod stages;
#[cfg(test)]
pub mod tests;

pub use handful::{FaceGroup, Handful};
pub use mechanics::{Drawn, Gated, Opposed, Pool, Total, WINNER, Winner};
pub use odds::Odds;
pub use outcome::{Amount, Outcome, Quantity};
pub use stages::{FromCounts, MOST_READ, Reading, Rolled, Stage, Stages, Sum, Toll, Volley, Wounding};

use crate::units::Name;
use rand::rngs::ChaCha12Rng;
use rand::{Rng, SeedableRng};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::sync::Arc;

/// The most dice in one roll. Exact odds take time in proportion to about its cube.
pub const MOST_DICE: u32 = 500;
/// The sides of the die that stands for a direction, in degrees.
pub const DIRECTION_SIDES: u16 = 360;

pub trait Mechanic: Send + Sync + 'static {
    /// Kept small, so that equal states merge: 20 dice end in 21 states, not 6^20 paths.
    type State: Clone + Ord + Default;

    /// The dice wanted next, or `None` when it is settled.
    fn next(&self, now: &Self::State) -> Option<Prompt>;
    /// Takes one die. Going back to the default state means "roll again", which the odds solve exactly.
    fn apply(&self, now: &Self::State, face: u16) -> Self::State;
    fn outcome(&self, end: &Self::State) -> Outcome;

    /// What need be said of the dice that are wanted next.
    fn handful(&self, _now: &Self::State, _prompt: &Prompt) -> Handful {
        Handful::Faces
    }

    /// Whether a face did what was wanted; `None` for a die with no score to reach.
    fn succeeds(&self, _now: &Self::State, prompt: &Prompt, face: u16) -> Option<bool> {
        prompt.need.map(|need| need.met_by(face))
    }

    /// What a face did, in a few words.
    fn tell(&self, now: &Self::State, prompt: &Prompt, face: u16) -> String {
        match self.succeeds(now, prompt, face) {
            Some(success) => format!("{}: {}", prompt.purpose, if success { "succeeds" } else { "fails" }),
            None => prompt.purpose.to_string(),
        }
    }

    /// The whole procedure in a line.
    fn describe(&self) -> String {
        self.next(&Self::State::default()).map_or("No dice are needed".into(), |prompt| prompt.to_string())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    AtLeast(i32),
    AtMost(i32),
}

impl Need {
    pub fn met_by(self, face: u16) -> bool {
        match self {
            Self::AtLeast(score) => i32::from(face) >= score,
            Self::AtMost(score) => i32::from(face) <= score,
        }
    }
}

impl fmt::Display for Need {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::AtLeast(score) => write!(out, "{score}+"),
            Self::AtMost(score) => write!(out, "{score} or less"),
        }
    }
}

/// Dice that can be thrown together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Prompt {
    pub count: u32,
    pub sides: u16,
    pub need: Option<Need>,
    /// `to hit`, `to save`.
    pub purpose: Name,
}

impl fmt::Display for Prompt {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { count, sides, need, purpose } = *self;
        if sides == DIRECTION_SIDES {
            return write!(out, "Roll the direction die, and give its arrow in {purpose}, 1 to {sides}");
        }
        write!(out, "Roll {count} D{sides} {purpose}")?;
        let Some(need) = need else { return Ok(()) };
        match need {
            _ if need.met_by(1) && need.met_by(sides) => write!(out, ", any face will do"),
            Need::AtLeast(score) if !need.met_by(sides) => write!(out, ": it cannot succeed, as it would take {score}"),
            Need::AtMost(_) if !need.met_by(1) => write!(out, ": it cannot succeed, even on a 1"),
            _ => write!(out, ", need {need}"),
        }
    }
}

/// One die as it fell.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Throw {
    pub sides: u16,
    /// 0 for a real die that was only counted.
    pub face: u16,
    /// `None` when the die had no score to reach.
    pub success: Option<bool>,
    pub did: String,
    /// Who rolled it or was rolled at, where the dice of one roll are not all alike in that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub whose: Option<String>,
}

impl Throw {
    /// `to hit`, `to save`.
    pub fn purpose(&self) -> Option<&str> {
        self.did.split_once(": ").map(|(purpose, _)| purpose).or(self.success.is_none().then_some(&self.did))
    }

    /// Its face, or else whether it succeeded.
    pub fn shown(&self) -> String {
        match (self.face, self.success) {
            (0, Some(true)) => "+".into(),
            (0, _) => "–".into(),
            (face, _) => face.to_string(),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Roll {
    pub throws: Vec<Throw>,
    pub outcome: Outcome,
}

impl Roll {
    pub fn faces(&self) -> Vec<u16> {
        self.throws.iter().map(|throw| throw.face).collect()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Entered {
    Done(Roll),
    /// The faces so far are good, and these dice come next.
    More(Prompt),
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DiceError {
    #[error("die {position} is a D{sides}, which cannot show {face}; give a face from 1 to {sides}")]
    NoSuchFace { position: usize, sides: u16, face: u16 },
    #[error("{given} faces were given but this roll takes only {used}; leave out the rest")]
    TooMany { given: usize, used: usize },
    #[error("these dice cannot come to {given}; give a number from {least} to {most}")]
    NoSuchCount { given: u32, least: u32, most: u32 },
    #[error("one number does not say enough of these dice; give their faces")]
    NotCounted,
}

/// A mechanic ready to be weighed, rolled or entered.
#[derive(Clone)]
pub struct Dice(Arc<dyn Driver>);

impl Dice {
    pub fn new(mechanic: impl Mechanic) -> Self {
        Self(Arc::new(mechanic))
    }

    /// An outcome that needs no dice.
    pub fn certain(outcome: Outcome) -> Self {
        Self::new(Total::new(Vec::new(), move |_| outcome.clone()))
    }

    pub fn describe(&self) -> String {
        self.0.procedure()
    }

    pub fn odds(&self) -> Odds {
        self.0.odds()
    }

    /// The mean of some number that each value of a quantity has, in floats, for when many are needed quickly.
    pub fn mean_of(&self, name: &str, number: fn(Amount) -> f64) -> Option<f64> {
        self.0.mean_of(name, number)
    }

    /// The dice that come after these faces, and what need be said of them. `None` if no more are wanted.
    pub fn wanted(&self, faces: &[u16]) -> Option<(Prompt, Handful)> {
        let mut left = faces.iter().copied();
        self.0
            .play(&mut |prompt| left.next().filter(|face| (1..=prompt.sides).contains(face)))
            .err()
            .map(|wanted| *wanted)
    }

    /// Whether several dice are thrown together at the start, or by several firers.
    pub fn is_handful(&self) -> bool {
        self.0.has_several_firers() || matches!(self.enter(&[]), Ok(Entered::More(first)) if first.count > 1)
    }

    /// The same seed gives the same faces on every machine and in every release.
    pub fn roll(&self, seed: u64) -> Roll {
        let mut generator = ChaCha12Rng::seed_from_u64(seed);
        let mut draw = |prompt: &Prompt| {
            // Done here because rand's own range sampling may change between its releases.
            let sides = u32::from(prompt.sides);
            let fair = std::iter::repeat_with(|| generator.next_u32()).find(|bits| *bits < u32::MAX - u32::MAX % sides);
            fair.map(|bits| (bits % sides) as u16 + 1)
        };
        self.0.play(&mut draw).expect("the generator never runs out")
    }

    /// Takes the faces of real dice. Call it with none for the first prompt, then with all the faces so far.
    pub fn enter(&self, faces: &[u16]) -> Result<Entered, DiceError> {
        let mut left = faces.iter().copied().enumerate();
        let mut fault = None;
        let entered = self.0.play(&mut |prompt| {
            let (index, face) = left.next()?;
            if !(1..=prompt.sides).contains(&face) {
                fault = Some(DiceError::NoSuchFace { position: index + 1, sides: prompt.sides, face });
                return None;
            }
            Some(face)
        });
        match (fault, left.next()) {
            (Some(fault), _) => Err(fault),
            (None, Some((used, _))) => Err(DiceError::TooMany { given: faces.len(), used }),
            (None, None) => Ok(entered.map_or_else(|wanted| Entered::More(wanted.0), Entered::Done)),
        }
    }
}

impl fmt::Debug for Dice {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.describe())
    }
}

/// A D6 for each side, rolled again on a tie.
pub fn roll_off(seed: u64) -> [u16; 2] {
    *Dice::new(Opposed::initiative()).roll(seed).faces().last_chunk().expect("each side rolls")
}

/// A seed from the system, short enough to read out and to survive JSON.
pub fn fresh_seed() -> u64 {
    rand::random::<u32>().into()
}

/// Gives the next face, if there is one.
type Draw<'a> = &'a mut dyn FnMut(&Prompt) -> Option<u16>;
type Wanted = Box<(Prompt, Handful)>;

/// A mechanic with its state's type hidden.
trait Driver: Send + Sync {
    fn procedure(&self) -> String;
    fn odds(&self) -> Odds;
    fn mean_of(&self, name: &str, number: fn(Amount) -> f64) -> Option<f64>;
    fn play(&self, draw: Draw) -> Result<Roll, Wanted>;

    fn has_several_firers(&self) -> bool {
        false
    }
}

impl<M: Mechanic> Driver for M {
    fn procedure(&self) -> String {
        self.describe()
    }

    fn odds(&self) -> Odds {
        Odds::of_weights(odds::chances(self))
    }

    fn mean_of(&self, name: &str, number: fn(Amount) -> f64) -> Option<f64> {
        odds::mean(odds::chances(self).into_iter().find(|(own, _)| own == name)?.1, number)
    }

    fn play(&self, draw: Draw) -> Result<Roll, Wanted> {
        let mut now = M::State::default();
        let mut throws = Vec::new();
        while let Some(prompt) = self.next(&now) {
            let face = draw(&prompt).ok_or_else(|| Box::new((prompt, self.handful(&now, &prompt))))?;
            let success = self.succeeds(&now, &prompt, face);
            throws.push(Throw { sides: prompt.sides, face, success, did: self.tell(&now, &prompt, face), whose: None });
            now = self.apply(&now, face);
        }
        Ok(Roll { throws, outcome: self.outcome(&now) })
    }
}
