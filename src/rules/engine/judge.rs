//! The bookkeeping that every ruleset shares while it reaches a ruling.

use super::actions::ActionSpec;
use super::facts::{Fact, Facts};
use super::keys::Key;
use super::quantities::{ALLOWANCE, DESTROYED, REACHES};
use super::ruleset::switches;
use super::ruling::{KNOCK_OUT, Modifier, Ruling};
use super::situation::Situation;
use super::vocabulary::{Friend, Kind, Weapon};
use crate::dice::{Amount, Dice, MOST_DICE, Need, Outcome, Prompt};
use crate::files::Word;
use crate::table::{self, Cover};
use crate::units::Length;
use crate::units::Name;
use std::collections::BTreeMap;
use std::fmt;

switches! {
    /// The readings that every ruleset shares: the shape of `general.toml`. `cover` is reading G5.
    General {
        g2_edge_in_farther_band "G2: a range exactly on a limit is beyond it";
        g3_centre_to_centre "G3: measure from centre to centre, not edge to edge";
        g6_best_face_always_succeeds "G6: a die's best face always succeeds";
        g7_friends_block_fire "G7: a friend in the line blocks fire in every ruleset";
        g8_centre_must_be_under "G8: a template catches a base only if its centre is under it";
        g10_any_depth_of_woods "G10: woods of any depth can be seen through";
        g12_along_the_slope "G12: measure along the slope, not on the level";
        + woods_depth: Length,
        + own_wood_depth: Length,
        + boarding_reach: Length,
        + cover: BTreeMap<table::Kind, Cover>,
    }
}

pub enum Stop {
    /// The situation is sound, and the rules say no.
    Refused(String),
    Malformed(String),
}

pub type Judged<T = Dice> = Result<T, Stop>;

pub fn refuse<T>(reason: impl Into<String>) -> Judged<T> {
    Err(Stop::Refused(reason.into()))
}

/// Holds only the facts that the action reads, with defaults filled in, and collects the reasons for the answer.
pub struct Judge<'a> {
    pub situation: &'a Situation,
    pub spec: ActionSpec<'a>,
    pub general: &'a General,
    pub friends_block_fire: bool,
    pub measured: Facts,
    pub attacker: Facts,
    pub target: Facts,
    pub ruling: Ruling,
    /// The facts of each other unit that adds its dice to this attack.
    pub joined: Vec<Judge<'a>>,
}

impl Judge<'_> {
    pub fn show(&self, length: Length) -> String {
        length.plainly(self.situation.ruleset.unit())
    }

    /// Whether somebody gave it, so that it is not a default.
    pub fn is_given(&self, fact: Fact) -> bool {
        self.situation.facts.contains_key(&fact)
    }

    pub fn range(&self) -> Option<Length> {
        self.measured.length(Key::Range)
    }

    pub fn required_range(&self) -> Judged<Length> {
        let missing = || format!("`{}` needs measured.range here; add one such as \"12in\"", self.spec.action);
        self.range().ok_or_else(|| Stop::Malformed(missing()))
    }

    pub fn weapon(&self) -> Judged<Weapon> {
        let weapon = self.attacker.weapon();
        if self.spec.weapons.contains(&weapon) {
            return Ok(weapon);
        }
        let words: Vec<_> = self.spec.weapons.iter().map(|weapon| weapon.word()).collect();
        let (action, ruleset) = (self.spec.action, &self.situation.ruleset);
        Err(Stop::Malformed(format!(
            "`{action}` in {ruleset} needs attacker.weapon to be one of: {}",
            words.join(", ")
        )))
    }

    /// Whether the range is under `limit`, which it may equal if `inclusive`. A missing range is in reach of anything.
    pub fn range_under(&mut self, limit: Length, inclusive: bool) -> bool {
        self.ruling.limits.push((Key::Range, limit));
        self.range().is_none_or(|range| range < limit || (inclusive && range == limit))
    }

    /// As reading G2 has it.
    pub fn within(&mut self, limit: Length) -> bool {
        self.range_under(limit, !self.general.g2_edge_in_farther_band)
    }

    pub fn in_contact(&mut self) -> bool {
        self.range_under(Length::ZERO, true)
    }

    /// The first band that holds the range, given each band's far edge.
    pub fn band(&mut self, edges: &[Length]) -> Option<usize> {
        edges.iter().position(|edge| self.within(*edge))
    }

    pub fn require_within(&mut self, limit: Length, what: impl fmt::Display) -> Judged<()> {
        if self.within(limit) {
            return Ok(());
        }
        let range = self.show(self.range().unwrap_or_default());
        refuse(format!("out of range: {range} is beyond the {} of {what}", self.show(limit)))
    }

    /// Readings G4 and G7.
    pub fn require_line_of_fire(&self) -> Judged<()> {
        if !self.measured.flag(Key::LineOfSight) {
            return refuse("there is no line of sight");
        }
        if self.friends_block_fire && self.measured.choice::<Friend>() == Friend::Exposed {
            return refuse("a friend stands in the line of fire");
        }
        Ok(())
    }

    /// Whether the path, if there is one, fits an allowance.
    pub fn reaches(&mut self, allowances: Vec<Length>) -> impl Fn(Length) -> Option<bool> + use<> {
        self.ruling.limits.extend(allowances.into_iter().map(|allowance| (Key::Distance, allowance)));
        let distance = self.measured.length(Key::Distance);
        move |allowance| distance.map(|distance| distance <= allowance)
    }

    /// A move whose allowance needs no dice.
    pub fn fixed_move(&mut self, allowance: Length, shown: Amount) -> Dice {
        let reaches = self.reaches(vec![allowance]);
        Dice::certain(Outcome::of(ALLOWANCE, shown).and_some(REACHES, reaches(allowance)))
    }

    /// A move for which the rules give no allowance.
    pub fn free_move(&mut self, why: &str) -> Dice {
        self.note(format!("{why}, so it moves as the players agree."));
        Dice::certain(Outcome::default())
    }

    /// As reading G11 has it.
    pub fn board(&mut self) -> Judged {
        let (rider, carrier, reach) = (self.attacker.kind(), self.target.kind(), self.general.boarding_reach);
        if !carrier.is_vehicle() && !carrier.is_boat() {
            return refuse("only a vehicle or a boat takes passengers");
        }
        if rider.is_vehicle() && carrier != Kind::LandingCraft
            || rider.is_boat()
            || matches!(rider, Kind::Bunker | Kind::Aircraft)
        {
            return refuse(format!("the {carrier} cannot carry the {rider}"));
        }
        self.house(format_args!(
            "troops board from within {}, and cannot fire or be hit while they ride",
            self.show(reach)
        ));
        self.require_within(reach, "boarding")?;
        Ok(Dice::certain(Outcome::default()))
    }

    /// As reading G6 has it.
    pub fn need(&self, score: i32, sides: u16) -> Need {
        Need::AtLeast(if self.general.g6_best_face_always_succeeds { score.min(sides.into()) } else { score })
    }

    pub fn volley(&self, count: u64, sides: u16, score: i32, purpose: &'static str) -> Judged<Prompt> {
        match u32::try_from(count) {
            Ok(count @ ..=MOST_DICE) => {
                Ok(Prompt { count, sides, need: Some(self.need(score, sides)), purpose: Name::new(purpose) })
            }
            _ => Err(Stop::Malformed(format!("{count} dice is over the limit of {MOST_DICE}; split the roll"))),
        }
    }

    /// Records a modifier to a roll if it `applies`, and returns what it adds.
    pub fn add(&mut self, applies: bool, amount: i32, reason: impl fmt::Display) -> i32 {
        self.add_counted(applies, amount, "", reason)
    }

    pub fn add_dice(&mut self, applies: bool, amount: i32, reason: impl fmt::Display) -> i32 {
        self.add_counted(applies, amount, if amount.abs() == 1 { " die" } else { " dice" }, reason)
    }

    pub fn add_counted(&mut self, applies: bool, amount: i32, of: &str, reason: impl fmt::Display) -> i32 {
        if !applies || amount == 0 {
            return 0;
        }
        self.explain(format_args!("{amount:+}{of}"), reason);
        amount
    }

    pub fn explain(&mut self, change: impl fmt::Display, reason: impl fmt::Display) {
        self.ruling.modifiers.push(Modifier { change: change.to_string(), reason: reason.to_string() });
    }

    pub fn house(&mut self, value: impl fmt::Display) {
        let value = value.to_string();
        if !self.ruling.house.contains(&value) {
            self.ruling.house.push(value);
        }
    }

    /// Hits do nothing unless they destroy the target, so the chance of that heads the answer.
    pub fn all_or_nothing(&mut self) {
        self.ruling.headed_by = Some((DESTROYED.name().into(), KNOCK_OUT.into()));
    }

    pub fn note(&mut self, note: impl Into<String>) {
        self.ruling.notes.push(note.into());
    }
}
