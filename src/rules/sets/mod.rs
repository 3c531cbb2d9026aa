//! The rulesets, a folder each. This is the only list of them.

mod battlers;
mod blaze_away;
mod club;
mod d6;
mod ostfront;
mod simples;

pub use club::is_club_file;

use super::engine::{Rules, RulesError, Ruleset};
use crate::files::pick;
use serde::de::{Deserialize, Deserializer, Error};
use std::sync::{Arc, OnceLock};

macro_rules! rulesets {
    ($($name:ident = $set:ident),+) => {
        impl Ruleset {
            $(pub const $name: Self = Self(&$set::DEFINITION, None);)+
            pub const ALL: &[Self] = &[$(Self::$name),+];
            pub const WORDS: &[&str] = &[$($set::DEFINITION.id),+];
        }

        /// Reads a tree of values into the ruleset's own type.
        pub fn load(ruleset: &Ruleset, values: &serde_json::Value) -> serde_json::Result<Arc<dyn Rules>> {
            match ruleset {
                $(_ if *ruleset == Ruleset::$name => Ok(Arc::new($set::Values::deserialize(values)?)),)+
                _ => Ok(club::rules_of(ruleset).ok_or_else(|| Error::custom("it has no rules"))?),
            }
        }
    };
}

rulesets!(SIMPLES = simples, BATTLERS = battlers, D6 = d6, OSTFRONT = ostfront, BLAZE_AWAY = blaze_away);

impl Ruleset {
    /// What files and commands call any club's own ruleset.
    pub const CLUB_ID: &str = club::ID;
    /// With its comments, for a club to start from.
    pub const CLUB_EXAMPLE: &str = club::EXAMPLE;

    /// The whole games that come as clubs' files, each with what commands call it.
    pub fn examples() -> &'static [(&'static str, Self)] {
        let read = |it: &club::Example| (it.id, Ruleset::parse(it.rules).expect("the examples are tested"));
        static ALL: OnceLock<Vec<(&str, Ruleset)>> = OnceLock::new();
        ALL.get_or_init(|| club::EXAMPLES.iter().map(read).collect())
    }

    fn example(&self) -> Option<&'static club::Example> {
        club::EXAMPLES.iter().find(|example| Some(example.rules) == self.source())
    }

    pub fn is_example(&self) -> bool {
        self.example().is_some()
    }

    /// A matched pair for a first game.
    pub(super) fn ready_forces(&self) -> &'static str {
        self.example().map_or(self.0.forces, |example| example.forces)
    }

    /// Ours, and then the examples, each with what commands call it.
    pub fn listed() -> impl Iterator<Item = (&'static str, &'static Self)> {
        Self::WORDS.iter().copied().zip(Self::ALL).chain(Self::examples().iter().map(|(id, ruleset)| (*id, ruleset)))
    }

    /// Reads a club's own ruleset.
    pub fn parse(toml: &str) -> Result<Self, RulesError> {
        Ok(club::ruleset(toml)?)
    }

    /// `a, b or c`, for help texts.
    pub fn ids() -> String {
        let words = Self::words();
        let (last, rest) = words.split_last().unwrap_or((&"", &[]));
        format!("{} or {last}", rest.join(", "))
    }

    fn words() -> Vec<&'static str> {
        Self::WORDS.iter().copied().chain(club::EXAMPLES.iter().map(|example| example.id)).collect()
    }
}

impl std::str::FromStr for Ruleset {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let index = pick(text, &Self::words())?;
        Ok(Self::ALL.get(index).unwrap_or_else(|| &Self::examples()[index - Self::ALL.len()].1).clone())
    }
}

impl<'de> Deserialize<'de> for Ruleset {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(serde::Deserialize)]
        #[serde(untagged)]
        enum Stored {
            Id(String),
            File { club: String },
        }
        match Stored::deserialize(deserializer)? {
            Stored::Id(id) => id.parse().map_err(|_| Error::unknown_variant(&id, Self::WORDS)),
            Stored::File { club } => club::load(&club).map(|(ruleset, _)| ruleset).map_err(Error::custom),
        }
    }
}
