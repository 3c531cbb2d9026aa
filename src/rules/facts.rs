//! The facts that rules read: their names, types and values. Situations, profiles and markers all hold these.

use super::words::{self, Word, pick};
use crate::dice::MOST_DICE;
use crate::units::{Length, LengthUnit};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt;

/// What kind of value a fact takes, and so which widget edits it.
#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    Flag,
    Count { least: u32, most: u32 },
    Length,
    Choice(Vec<&'static str>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub enum Value {
    Flag(bool),
    Count(u32),
    Length(Length),
    Word(&'static str),
}

#[derive(Clone, Copy)]
enum Type {
    Flag(bool),
    /// The least, the most, and the default if there is one.
    Count(u32, u32, Option<u32>),
    Length,
    /// The words and the default.
    Choice(&'static [&'static str], &'static str),
}

const NO: Type = Type::Flag(false);
const YES: Type = Type::Flag(true);
const FROM_0: Type = Type::Count(0, MOST_DICE, Some(0));
const FROM_1: Type = Type::Count(1, MOST_DICE, Some(1));

macro_rules! keys {
    (measured { $($seen:ident $seen_name:literal $seen_label:literal $seen_type:expr;)+ }
     unit { $($own:ident $own_name:literal $own_label:literal $own_type:expr;)+ }) => {
        /// The name of a fact, without saying whose it is.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub enum Key {
            $(#[serde(rename = $seen_name)] $seen,)+
            $(#[serde(rename = $own_name)] $own,)+
        }

        impl Key {
            pub(super) const MEASURED: &[Self] = &[$(Self::$seen),+];
            pub(super) const OF_UNIT: &[Self] = &[$(Self::$own),+];

            fn row(self) -> (&'static str, &'static str, Type) {
                match self {
                    $(Self::$seen => ($seen_name, $seen_label, $seen_type),)+
                    $(Self::$own => ($own_name, $own_label, $own_type),)+
                }
            }
        }
    };
}

keys! {
    measured {
        Range "range" "Range" Type::Length;
        LineOfSight "line_of_sight" "Line of sight" YES;
        Cover "cover" "Cover" Type::Choice(words::Cover::WORDS, "none");
        Terrain "terrain" "Target stands in" Type::Choice(words::Place::WORDS, "open");
        Arc "arc" "Face seen" Type::Choice(words::Face::WORDS, "front");
        Nearby "nearby" "Other figures caught" FROM_0;
        AtOpening "at_opening" "At a door or window" NO;
        UnderTemplate "under_template" "Under the template" Type::Count(0, MOST_DICE, Some(1));
        Smoke "smoke" "Smoke on the line" FROM_0;
        Higher "higher" "Observer is higher" NO;
        FriendInLine "friend_in_line" "Friend in the line" Type::Choice(words::Friend::WORDS, "none");
        Observed "observed" "Within observation distance" YES;
        Distance "distance" "Distance moved" Type::Length;
        Ground "ground" "Ground" Type::Choice(words::Ground::WORDS, "open");
        Obstacles "obstacles" "Obstacles, doors or windows crossed" FROM_0;
        Hedges "hedges" "Hedges or fences crossed" Type::Count(0, 10, Some(0));
        Walls "walls" "Walls or streams crossed" Type::Count(0, 10, Some(0));
        Wire "wire" "Wire crossed" Type::Count(0, 10, Some(0));
        Turn "turn" "Degrees turned" Type::Count(0, 180, Some(0));
        EnemyInSight "enemy_in_sight" "Spotted enemy in sight" NO;
    }
    unit {
        Kind "kind" "Kind" Type::Choice(words::Kind::WORDS, "infantry");
        Weapon "weapon" "Weapon" Type::Choice(words::Weapon::WORDS, "rifle");
        Quality "quality" "Quality" Type::Choice(words::Quality::WORDS, "regular");
        Crew "crew" "Crew" Type::Choice(words::Crew::WORDS, "average");
        Armour "armour" "Armour class" Type::Choice(words::Armour::WORDS, "none");
        GunGroup "gun_group" "Gun group" Type::Count(1, 5, None);
        Figures "figures" "Figures" Type::Count(0, MOST_DICE, Some(1));
        Stands "stands" "Stands" FROM_1;
        Dice "dice" "Dice" FROM_1;
        Pips "pips" "Pips" FROM_1;
        Grenades "grenades" "Grenades" Type::Count(0, MOST_DICE, Some(3));
        Shots "shots" "Shots left" Type::Count(0, MOST_DICE, Some(4));
        SmokeRounds "smoke_rounds" "Smoke circles left" FROM_0;
        Carries "carries" "Pips carried" FROM_0;
        Bayonet "bayonet" "Bayonet or katana" NO;
        Commander "commander" "Commander" NO;
        Observer "observer" "Forward observer" NO;
        Level "level" "HQ level" Type::Choice(words::Level::WORDS, "company");
        Radio "radio" "Radio vehicle, tent or bunker" NO;
        HalfSquad "half_squad" "Half-squad" NO;
        HqAttached "hq_attached" "HQ attached" NO;
        CommandRating "command_rating" "Command rating" FROM_0;
        BreakPoint "break_point" "Break point (stands lost)" FROM_0;
        Turns "turns" "Aircraft turns left" FROM_0;
        Dummy "dummy" "Dummy marker" NO;
        Camouflaged "camouflaged" "Camouflaged" NO;
        FixedDefence "fixed_defence" "In fixed defence" NO;
        DugIn "dug_in" "In a prepared position" NO;
        HullDown "hull_down" "Hull down or in defilade" NO;
        OpenSide "open_side" "Side open in defilade" Type::Choice(words::Face::WORDS, "rear");
        Defilade "defilade" "Defilade" Type::Choice(words::Defilade::WORDS, "none");
        Order "order" "Order" Type::Choice(words::Pace::WORDS, "move");
        Card "card" "Order card" Type::Choice(words::Card::WORDS, "none");
        ActionCard "action_card" "Holds an Action card" NO;
        Harm "harm" "Agreed result" Type::Choice(words::Harm::WORDS, "lose-stand");
        Group "group" "Linked to a commander" NO;
        Acted "acted" "Has acted" NO;
        Moving "moving" "Moved" NO;
        Fired "fired" "Fired" NO;
        Observing "observing" "Only observing" NO;
        Spotted "spotted" "Spotted" YES;
        UnderFire "under_fire" "Under fire" NO;
        Casualties "casualties" "Casualties so far" Type::Count(0, MOST_DICE, Some(1));
        Hits "hits" "Hits so far" FROM_0;
        ExtraShots "extra_shots" "Shots allotted by others" FROM_0;
        TransportLost "transport_lost" "Transport knocked out" NO;
        TankAttack "tank_attack" "Attacked by tanks" NO;
        Shelled "shelled" "Shelled or bombed" NO;
        Retreating "retreating" "Retreating" NO;
        Pinned "pinned" "Pinned" NO;
        Halted "halted" "Halted" NO;
        Disordered "disordered" "Disordered" NO;
        Immobilised "immobilised" "Immobilised" NO;
        OutOfCommand "out_of_command" "Out of command" NO;
        DrivenOff "driven_off" "Driven off" NO;
        TestDue "test_due" "Has a roll to make" NO;
        Shortfall "shortfall" "Move dice short of the best by" Type::Length;
    }
}

impl Key {
    /// As written in files: `hull_down`.
    pub fn name(self) -> &'static str {
        self.row().0
    }

    /// For people: `Hull down or in defilade`.
    pub fn label(self) -> &'static str {
        self.row().1
    }

    /// One of the few that say what a unit is.
    pub fn is_main(self) -> bool {
        matches!(self, Self::Kind | Self::Weapon | Self::Quality | Self::Crew)
    }

    /// A marker that hinders the unit that has it.
    pub fn is_trouble(self) -> bool {
        use Key::*;
        matches!(self, Pinned | Halted | Disordered | Immobilised | OutOfCommand | Retreating)
    }

    /// Every value that any ruleset gives it.
    pub(super) fn input(self) -> Input {
        match self.row().2 {
            Type::Flag(_) => Input::Flag,
            Type::Count(least, most, _) => Input::Count { least, most },
            Type::Length => Input::Length,
            Type::Choice(words, _) => Input::Choice(words.to_vec()),
        }
    }

    pub(super) fn default(self) -> Option<Value> {
        match self.row().2 {
            Type::Flag(on) => Some(Value::Flag(on)),
            Type::Count(_, _, count) => count.map(Value::Count),
            Type::Length => None,
            Type::Choice(_, word) => Some(Value::Word(word)),
        }
    }

    /// This and the next two read a value of this key, and fall back on its default.
    pub(super) fn flag(self, value: Option<Value>) -> bool {
        value.or(self.default()) == Some(Value::Flag(true))
    }

    pub(super) fn count(self, value: Option<Value>) -> u32 {
        if let Some(Value::Count(count)) = value.or(self.default()) { count } else { 0 }
    }

    pub(super) fn word<W: Word>(self, value: Option<Value>) -> W {
        let known = |value| if let Some(Value::Word(word)) = value { W::from_word(word) } else { None };
        known(value).or_else(|| known(self.default())).unwrap_or(W::ALL[0])
    }

    pub(super) fn pick(text: &str, among: &[Self]) -> Result<Self, String> {
        pick(text, &among.iter().map(|key| key.name()).collect::<Vec<_>>()).map(|index| among[index])
    }
}

impl Input {
    /// Reads a value as a person types it. A bare length is in `bare`.
    pub fn parse(&self, text: &str, bare: LengthUnit) -> Result<Value, String> {
        let text = text.trim();
        match self {
            Self::Flag => pick(text, &["true", "false", "yes", "no"]).map(|index| Value::Flag(index % 2 == 0)),
            Self::Length => Length::parse(text, bare).map(Value::Length).map_err(|error| error.to_string()),
            Self::Choice(words) => pick(text, words).map(|index| Value::Word(words[index])),
            Self::Count { least, most } => {
                let count = text.strip_suffix(".0").unwrap_or(text).parse().ok();
                count.filter(|count| (least..=most).contains(&count)).map(Value::Count).ok_or_else(|| {
                    format!("`{text}` will not do; give a whole number from {least} to the limit of {most}")
                })
            }
        }
    }
}

impl Value {
    /// For people, with a length in `unit` and inches.
    pub fn show(self, unit: LengthUnit) -> String {
        match self {
            Self::Flag(on) => if on { "yes" } else { "no" }.into(),
            Self::Length(length) => length.show(unit),
            _ => self.to_string(),
        }
    }
}

/// As [`Input::parse`] reads it back.
impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Flag(on) => on.fmt(out),
            Self::Count(count) => count.fmt(out),
            Self::Length(length) => length.fmt(out),
            Self::Word(word) => word.fmt(out),
        }
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged)]
        enum Stored {
            Flag(bool),
            Count(u32),
            Length(Length),
            Word(String),
        }
        match Stored::deserialize(deserializer)? {
            Stored::Flag(on) => Ok(Self::Flag(on)),
            Stored::Count(count) => Ok(Self::Count(count)),
            Stored::Length(length) => Ok(Self::Length(length)),
            Stored::Word(text) => {
                let known = Key::MEASURED.iter().chain(Key::OF_UNIT).find_map(|key| match key.row().2 {
                    Type::Choice(words, _) => words.iter().find(|word| **word == text),
                    _ => None,
                });
                known.map(|word| Self::Word(word)).ok_or_else(|| serde::de::Error::custom(format!("unknown `{text}`")))
            }
        }
    }
}

impl From<bool> for Value {
    fn from(on: bool) -> Self {
        Self::Flag(on)
    }
}

impl From<u32> for Value {
    fn from(count: u32) -> Self {
        Self::Count(count)
    }
}

impl From<Length> for Value {
    fn from(length: Length) -> Self {
        Self::Length(length)
    }
}

impl<W: Word> From<W> for Value {
    fn from(word: W) -> Self {
        Self::Word(word.word())
    }
}

/// One fact of a situation. It is written `measured.cover`, `attacker.weapon` or `target.pips`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Fact {
    Measured(Key),
    /// Of the unit that acts: shoots, moves or looks.
    Attacker(Key),
    Target(Key),
}

impl Fact {
    pub fn key(self) -> Key {
        let (Self::Measured(key) | Self::Attacker(key) | Self::Target(key)) = self;
        key
    }

    pub(super) fn part(self) -> &'static str {
        match self {
            Self::Measured(_) => "measured",
            Self::Attacker(_) => "attacker",
            Self::Target(_) => "target",
        }
    }

    /// Only a target's needs its part, since no measured fact shares a name with a unit's.
    pub fn short_name(self) -> String {
        if let Self::Target(_) = self { self.to_string() } else { self.key().name().into() }
    }

    /// For people, and distinct within any one action.
    pub fn label(self) -> String {
        match self {
            Self::Target(key) => format!("Target: {}", key.label()),
            _ => self.key().label().into(),
        }
    }
}

impl fmt::Display for Fact {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}.{}", self.part(), self.key().name())
    }
}

/// A name with no part is a measured fact, or else the attacker's.
impl std::str::FromStr for Fact {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let Some((part, name)) = text.split_once('.') else {
            let key = Key::pick(text, &[Key::MEASURED, Key::OF_UNIT].concat())?;
            return Ok(if Key::MEASURED.contains(&key) { Self::Measured(key) } else { Self::Attacker(key) });
        };
        match pick(part, &["measured", "attacker", "target"])? {
            0 => Key::pick(name, Key::MEASURED).map(Self::Measured),
            1 => Key::pick(name, Key::OF_UNIT).map(Self::Attacker),
            _ => Key::pick(name, Key::OF_UNIT).map(Self::Target),
        }
    }
}

impl TryFrom<String> for Fact {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Fact> for String {
    fn from(fact: Fact) -> Self {
        fact.to_string()
    }
}

/// Values by key. The typed readers fall back on the key's default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Facts(BTreeMap<Key, Value>);

impl Facts {
    pub fn get(&self, key: Key) -> Option<Value> {
        self.0.get(&key).copied()
    }

    pub fn set(&mut self, key: Key, value: impl Into<Value>) {
        self.0.insert(key, value.into());
    }

    pub fn unset(&mut self, key: Key) {
        self.0.remove(&key);
    }

    pub fn iter(&self) -> impl Iterator<Item = (Key, Value)> {
        self.0.iter().map(|(key, value)| (*key, *value))
    }

    pub fn flag(&self, key: Key) -> bool {
        key.flag(self.get(key))
    }

    pub fn count(&self, key: Key) -> u32 {
        key.count(self.get(key))
    }

    pub(super) fn length(&self, key: Key) -> Option<Length> {
        if let Some(Value::Length(length)) = self.get(key) { Some(length) } else { None }
    }

    pub(super) fn word<W: Word>(&self, key: Key) -> W {
        key.word(self.get(key))
    }

    pub(super) fn kind(&self) -> words::Kind {
        self.word(Key::Kind)
    }

    pub(super) fn weapon(&self) -> words::Weapon {
        self.word(Key::Weapon)
    }

    pub(super) fn quality(&self) -> words::Quality {
        self.word(Key::Quality)
    }

    pub(super) fn cover(&self) -> words::Cover {
        self.word(Key::Cover)
    }
}

impl FromIterator<(Key, Value)> for Facts {
    fn from_iter<I: IntoIterator<Item = (Key, Value)>>(values: I) -> Self {
        Self(values.into_iter().collect())
    }
}
