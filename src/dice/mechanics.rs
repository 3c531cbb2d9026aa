//! The mechanics that more than one ruleset uses.

use super::{FaceGroup, Handful, Mechanic, Need, Outcome, Prompt, Quantity};
use crate::files::word_enum;
use crate::units::Name;
use std::cmp::Ordering;

type Read<Input> = Box<dyn Fn(Input) -> Outcome + Send + Sync>;

/// Dice that each succeed or fail alone, then perhaps a saving die for each success.
pub struct Pool {
    volleys: Vec<Prompt>,
    save: Option<Need>,
    most_unsaved: u32,
    read: Read<Tally>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Tally {
    rolled: u32,
    pub hits: u32,
    saves_rolled: u32,
    pub unsaved: u32,
}

impl Pool {
    pub fn new(volleys: Vec<Prompt>, read: impl Fn(Tally) -> Outcome + Send + Sync + 'static) -> Self {
        Self { volleys, save: None, most_unsaved: 0, read: Box::new(read) }
    }

    /// One die, whose success is the quantity `passed`.
    pub fn test(sides: u16, need: Need, purpose: &'static str, passed: Quantity<bool>) -> Self {
        let die = Prompt { count: 1, sides, need: Some(need), purpose: Name::new(purpose) };
        Self::new(vec![die], move |tally| Outcome::of(passed, tally.hits > 0))
    }

    /// Adds a D6 for each hit. Failures are counted only as far as they matter, which keeps the odds quick.
    pub fn with_save(self, need: Need, most_unsaved: u32) -> Self {
        Self { save: Some(need), most_unsaved, ..self }
    }

    fn volley(&self, now: &Tally) -> Option<Prompt> {
        let mut through = 0;
        self.volleys.iter().find_map(|volley| {
            through += volley.count;
            (now.rolled < through).then(|| Prompt { count: through - now.rolled, ..*volley })
        })
    }
}

impl Mechanic for Pool {
    type State = Tally;

    fn next(&self, now: &Tally) -> Option<Prompt> {
        let saves =
            Prompt { count: now.hits - now.saves_rolled, sides: 6, need: self.save, purpose: Name::new("to save") };
        self.volley(now).or((self.save.is_some() && saves.count > 0).then_some(saves))
    }

    fn apply(&self, now: &Tally, face: u16) -> Tally {
        let met = |need: Option<Need>| need.is_some_and(|need| need.met_by(face));
        match self.volley(now) {
            Some(volley) => Tally { rolled: now.rolled + 1, hits: now.hits + u32::from(met(volley.need)), ..*now },
            None => {
                let unsaved = (now.unsaved + u32::from(!met(self.save))).min(self.most_unsaved);
                Tally { saves_rolled: now.saves_rolled + 1, unsaved, ..*now }
            }
        }
    }

    fn outcome(&self, end: &Tally) -> Outcome {
        (self.read)(*end)
    }

    fn handful(&self, _: &Tally, prompt: &Prompt) -> Handful {
        Handful::Counted(FaceGroup::alike(prompt.sides, |face| prompt.need.is_some_and(|need| need.met_by(face))))
    }

    fn describe(&self) -> String {
        let mut stages: Vec<_> = self.volleys.iter().filter(|volley| volley.count > 0).map(Prompt::to_string).collect();
        match self.save {
            _ if stages.is_empty() => stages.push("No dice are needed".into()),
            Some(Need::AtLeast(score)) => stages.push(format!("Each hit is saved on {score}+")),
            _ => {}
        }
        stages.join(". ")
    }
}

/// Dice added up, each times its weight, and read from a table.
pub struct Total {
    dice: Vec<(Prompt, u32)>,
    read: Read<u32>,
}

impl Total {
    pub fn new(dice: Vec<(Prompt, u32)>, read: impl Fn(u32) -> Outcome + Send + Sync + 'static) -> Self {
        Self { dice, read: Box::new(read) }
    }

    pub fn of(
        count: u32,
        sides: u16,
        purpose: &'static str,
        read: impl Fn(u32) -> Outcome + Send + Sync + 'static,
    ) -> Self {
        Self::new(vec![(Prompt { count, sides, need: None, purpose: Name::new(purpose) }, 1)], read)
    }

    fn group(&self, rolled: u32) -> Option<(Prompt, u32)> {
        let mut through = 0;
        self.dice.iter().find_map(|(dice, weight)| {
            through += dice.count;
            (rolled < through).then(|| (Prompt { count: through - rolled, ..*dice }, *weight))
        })
    }
}

impl Mechanic for Total {
    /// Dice rolled, and their total.
    type State = (u32, u32);

    fn next(&self, now: &(u32, u32)) -> Option<Prompt> {
        self.group(now.0).map(|(prompt, _)| prompt)
    }

    fn apply(&self, &(rolled, total): &(u32, u32), face: u16) -> (u32, u32) {
        (rolled + 1, total + self.group(rolled).map_or(0, |(_, weight)| weight * u32::from(face)))
    }

    fn outcome(&self, end: &(u32, u32)) -> Outcome {
        (self.read)(end.1)
    }

    fn handful(&self, _: &(u32, u32), prompt: &Prompt) -> Handful {
        if prompt.count > 1 { Handful::Summed } else { Handful::Faces }
    }

    fn describe(&self) -> String {
        let groups: Vec<_> =
            self.dice.iter().filter(|(dice, _)| dice.count > 0).map(|(dice, _)| dice.to_string()).collect();
        if groups.is_empty() { "No dice are needed".into() } else { groups.join(". ") }
    }
}

word_enum! {
    Winner { Attacker = "attacker", Defender = "defender", Draw = "draw" }
}

pub const WINNER: Quantity<Winner> = Quantity::new("winner");

/// A die each, the attacker's first. It gives the [`WINNER`], after whatever `lead` already holds.
pub struct Opposed {
    pub sides: u16,
    /// The attacker's modifiers less the defender's.
    pub advantage: i32,
    pub reroll_ties: bool,
    pub purposes: [&'static str; 2],
    pub lead: Outcome,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Contest {
    #[default]
    Unrolled,
    Attacker(i32),
    Settled(Ordering),
}

impl Opposed {
    pub const FIGHTERS: [&str; 2] = ["for the attacker", "for the defender"];
    pub const SIDES: [&str; 2] = ["for the first side", "for the second side"];

    pub fn fight(sides: u16, advantage: i32, reroll_ties: bool) -> Self {
        Self { sides, advantage, reroll_ties, purposes: Self::FIGHTERS, lead: Outcome::default() }
    }

    pub fn initiative() -> Self {
        Self { purposes: Self::SIDES, ..Self::fight(6, 0, true) }
    }
}

impl Mechanic for Opposed {
    type State = Contest;

    fn next(&self, now: &Contest) -> Option<Prompt> {
        let purpose = match now {
            Contest::Unrolled => self.purposes[0],
            Contest::Attacker(_) => self.purposes[1],
            Contest::Settled(_) => return None,
        };
        Some(Prompt { count: 1, sides: self.sides, need: None, purpose: Name::new(purpose) })
    }

    fn apply(&self, now: &Contest, face: u16) -> Contest {
        let Contest::Attacker(total) = now else { return Contest::Attacker(i32::from(face) + self.advantage) };
        match total.cmp(&face.into()) {
            Ordering::Equal if self.reroll_ties => Contest::Unrolled,
            order => Contest::Settled(order),
        }
    }

    fn outcome(&self, end: &Contest) -> Outcome {
        let winner = match end {
            Contest::Settled(Ordering::Greater) => Winner::Attacker,
            Contest::Settled(Ordering::Less) => Winner::Defender,
            _ => Winner::Draw,
        };
        self.lead.clone().and(WINNER, winner)
    }

    fn tell(&self, now: &Contest, prompt: &Prompt, face: u16) -> String {
        let result = match self.apply(now, face) {
            Contest::Attacker(total) if self.advantage != 0 => return format!("{}: {total} in all", prompt.purpose),
            Contest::Attacker(_) => return prompt.purpose.to_string(),
            Contest::Unrolled => "a tie, so both roll again",
            Contest::Settled(Ordering::Equal) => "a draw",
            Contest::Settled(Ordering::Greater) => "loses",
            Contest::Settled(Ordering::Less) => "wins",
        };
        format!("{}: {result}", prompt.purpose)
    }

    fn describe(&self) -> String {
        let advantage = if self.advantage == 0 { String::new() } else { format!(" at {:+}", self.advantage) };
        let ties = if self.reroll_ties { "ties are rolled again" } else { "a tie is a draw" };
        let [first, second] = self.purposes;
        format!("Roll 1 D{} {first}{advantage} and 1 {second}; the higher wins and {ties}", self.sides)
    }
}

/// One of the things in a bag, which holds so many of each of two sides'. The first side's is the [`WINNER`]'s attacker.
pub struct Drawn(pub [u16; 2]);

impl Mechanic for Drawn {
    /// Whether it was the first side's.
    type State = Option<bool>;

    fn next(&self, now: &Option<bool>) -> Option<Prompt> {
        let prompt = Prompt { count: 1, sides: self.0.iter().sum(), need: None, purpose: Name::new("drawn") };
        (now.is_none() && !self.0.contains(&0)).then_some(prompt)
    }

    fn apply(&self, _: &Option<bool>, face: u16) -> Option<bool> {
        Some(face <= self.0[0])
    }

    fn outcome(&self, end: &Option<bool>) -> Outcome {
        Outcome::of(WINNER, if end.unwrap_or(self.0[0] > 0) { Winner::Attacker } else { Winner::Defender })
    }

    fn handful(&self, _: &Option<bool>, _: &Prompt) -> Handful {
        Handful::Drawn
    }

    fn describe(&self) -> String {
        format!("Draw one of the {} in the bag", self.0.iter().sum::<u16>())
    }
}

/// A test that must be passed before `then`, which must have no re-roll, is rolled at all.
pub struct Gated<M> {
    pub test: Prompt,
    /// It must name the same quantities as `then` does.
    pub failed: Outcome,
    pub then: M,
}

impl<M: Mechanic> Mechanic for Gated<M> {
    /// Whether the test was passed, once it is rolled.
    type State = (Option<bool>, M::State);

    fn next(&self, now: &Self::State) -> Option<Prompt> {
        match now.0 {
            None => Some(self.test),
            Some(true) => self.then.next(&now.1),
            Some(false) => None,
        }
    }

    fn apply(&self, now: &Self::State, face: u16) -> Self::State {
        match now.0 {
            None => (Some(self.test.need.is_some_and(|need| need.met_by(face))), now.1.clone()),
            passed => (passed, self.then.apply(&now.1, face)),
        }
    }

    fn outcome(&self, end: &Self::State) -> Outcome {
        if end.0 == Some(true) { self.then.outcome(&end.1) } else { self.failed.clone() }
    }

    fn handful(&self, now: &Self::State, prompt: &Prompt) -> Handful {
        if now.0.is_some() { self.then.handful(&now.1, prompt) } else { Handful::Faces }
    }

    fn tell(&self, now: &Self::State, prompt: &Prompt, face: u16) -> String {
        match now.0 {
            None => format!(
                "{}: {}",
                prompt.purpose,
                if self.apply(now, face).0 == Some(true) { "succeeds" } else { "fails" }
            ),
            Some(_) => self.then.tell(&now.1, prompt, face),
        }
    }

    fn describe(&self) -> String {
        format!("{}. If it is passed: {}", self.test, self.then.describe())
    }
}
