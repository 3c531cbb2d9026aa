//! The name, type and default of everything that a rule may read.

use super::shorthand::{Role, one_figure, or_rolled, score};
use super::vocabulary::*;
use crate::dice::MOST_DICE;
use crate::files::{Word, pick, whole_number};
use crate::units::{Length, LengthUnit, Name, sentence};
use serde::{Deserialize, Serialize};
use std::fmt;

/// What kind of value a fact takes, and so which widget edits it.
#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    Flag,
    Count { least: u32, most: u32 },
    Length,
    Choice(Vec<Name>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub enum Value {
    Flag(bool),
    Count(u32),
    Length(Length),
    Word(Name),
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

/// A word that is the value of one key. It is read by its type, so the two cannot be mismatched.
pub trait Choice: Word {
    const KEY: Key;
    const USUAL: Self;

    fn read(value: Option<Value>) -> Self {
        if let Some(Value::Word(word)) = value { Self::from_word(&word) } else { None }.unwrap_or(Self::USUAL)
    }
}

macro_rules! choices {
    ($($key:ident = $type:ident::$usual:ident),+ $(,)?) => {$(
        impl Choice for $type {
            const KEY: Key = Key::$key;
            const USUAL: Self = Self::$usual;
        }
    )+};
}

choices! {
    Cover = Cover::None, Terrain = Place::Open, Arc = Face::Front, FriendInLine = Friend::None,
    Ground = Ground::Open, Kind = Kind::Infantry, Weapon = Weapon::Rifle, Quality = Quality::Regular,
    Crew = Crew::Average, Armour = Armour::None, Level = Level::Company, Defilade = Defilade::None,
    Order = Pace::Move, Card = Card::None, Harm = Harm::LoseStand, Flank = Flank::Either,
    OpenSide = OpenSide::Rear, Orders = Orders::None,
}

fn choice<C: Choice>() -> Type {
    Type::Choice(C::WORDS, C::USUAL.word())
}

macro_rules! keys {
    (measured { $($seen:ident $seen_name:literal $seen_label:literal $seen_type:expr;)+ }
     unit { $($own:ident $own_name:literal $own_label:literal $own_type:expr;)+ }) => {
        /// The name of a fact, without saying whose it is.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Key {
            $($seen,)+
            $($own,)+
            /// Of a unit, under a club's own rules, which also give its type and its default.
            Coined(Name),
        }

        impl Key {
            pub const MEASURED: &[Self] = &[$(Self::$seen),+];
            pub const OF_UNIT: &[Self] = &[$(Self::$own),+];

            fn row(&self) -> (&str, &str, Type) {
                match self {
                    $(Self::$seen => ($seen_name, $seen_label, $seen_type),)+
                    $(Self::$own => ($own_name, $own_label, $own_type),)+
                    Self::Coined(name) => (name, name, Type::Count(0, MOST_DICE, None)),
                }
            }
        }
    };
}

keys! {
    measured {
        Range "range" "Range" Type::Length;
        LineOfSight "line_of_sight" "Line of sight" YES;
        Cover "cover" "Cover" choice::<Cover>();
        Terrain "terrain" "Target stands in" choice::<Place>();
        Arc "arc" "Face seen" choice::<Face>();
        Nearby "nearby" "Other figures caught" FROM_0;
        AtOpening "at_opening" "At a door or window" NO;
        UnderTemplate "under_template" "Under the template" Type::Count(0, MOST_DICE, Some(1));
        Smoke "smoke" "Smoke on the line" FROM_0;
        Higher "higher" "Observer is higher" NO;
        FriendInLine "friend_in_line" "Friend in the line" choice::<Friend>();
        Observed "observed" "Within observation distance" YES;
        Distance "distance" "Distance moved" Type::Length;
        Ground "ground" "Ground" choice::<Ground>();
        Obstacles "obstacles" "Obstacles, doors or windows crossed" FROM_0;
        Hedges "hedges" "Hedges or fences crossed" Type::Count(0, 10, Some(0));
        Walls "walls" "Walls or streams crossed" Type::Count(0, 10, Some(0));
        Wire "wire" "Wire crossed" Type::Count(0, 10, Some(0));
        Turn "turn" "Degrees turned" Type::Count(0, 180, Some(0));
        EnemyInSight "enemy_in_sight" "Spotted enemy in sight" NO;
        Flank "flank" "Flank seen" choice::<Flank>();
        ShareSeen "share_seen" "Per cent of it seen" Type::Count(0, 100, Some(100));
        Woods "woods" "Woods on the line" Type::Length;
        InBunker "in_bunker" "Target is inside a bunker" NO;
        Overland "overland" "Distance out of the water" Type::Length;
    }
    unit {
        Kind "kind" "Kind" choice::<Kind>();
        Weapon "weapon" "Weapon" choice::<Weapon>();
        Quality "quality" "Quality" choice::<Quality>();
        Crew "crew" "Crew" choice::<Crew>();
        Armour "armour" "Armour class" choice::<Armour>();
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
        Level "level" "HQ level" choice::<Level>();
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
        OpenSide "open_side" "Side open in defilade" choice::<OpenSide>();
        Defilade "defilade" "Defilade" choice::<Defilade>();
        Order "order" "Order" choice::<Pace>();
        Card "card" "Order card" choice::<Card>();
        ActionCard "action_card" "Holds an Action card" NO;
        Harm "harm" "Agreed result" choice::<Harm>();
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
        Loader "loader" "Serves an HMG" NO;
        FellBack "fell_back" "Has fallen back" NO;
        Battalion "battalion" "Battalion number" FROM_0;
        Mortars "mortars" "Has mortars" NO;
        Orders "orders" "Orders" choice::<Orders>();
        Detached "detached" "Has sent its replacement" NO;
        ReplacementIn "replacement_in" "Turns until its new HQ comes" FROM_0;
        Calibre "calibre" "Calibre in mm" FROM_0;
        OpenSights "open_sights" "Over open sights" NO;
        SecondGunGroup "second_gun_group" "Second gun's group" Type::Count(1, 5, None);
        SecondDice "second_dice" "Dice of a second gun or attack" FROM_0;
        FiredSecond "fired_second" "Fired its second gun" NO;
        Attacks "attacks" "Attacks made" FROM_0;
        OffRoadMove "off_road_move" "Own move off the road" Type::Length;
        RoadMove "road_move" "Own move on a road" Type::Length;
        Hidden "hidden" "Hidden" NO;
        Broken "broken" "Broken" NO;
        Activated "activated" "Activated" NO;
        Active "acting_now" "Acting now" NO;
    }
}

impl Key {
    /// As written in files: `hull_down`.
    pub fn name(&self) -> &str {
        self.row().0
    }

    /// For people: `Hull down or in defilade`.
    pub fn label(self) -> String {
        sentence(self.row().1.replace('_', " "))
    }

    /// The key of exactly that name, which is coined if it is not one of ours.
    pub fn named(name: &str) -> Result<Self, String> {
        let ours = Self::MEASURED.iter().chain(Self::OF_UNIT).find(|key| key.name() == name);
        ours.map_or_else(|| Name::typed(name).map(Self::Coined), |key| Ok(*key))
    }

    /// One of the few that say what a unit is.
    pub fn is_main(self) -> bool {
        matches!(self, Self::Kind | Self::Weapon | Self::Quality | Self::Crew)
    }

    /// A marker that any move leaves behind.
    pub fn is_of_a_move(self) -> bool {
        matches!(self, Self::Moving | Self::Acted | Self::Activated | Self::Active)
    }

    /// A marker that hinders the unit that has it.
    pub fn is_trouble(self) -> bool {
        use Key::*;
        matches!(self, Pinned | Halted | Disordered | Immobilised | OutOfCommand | Retreating | Broken)
    }

    /// Every value that any ruleset gives it.
    pub fn input(self) -> Input {
        match self.row().2 {
            Type::Flag(_) => Input::Flag,
            Type::Count(least, most, _) => Input::Count { least, most },
            Type::Length => Input::Length,
            Type::Choice(words, _) => Input::among(words),
        }
    }

    pub fn default(self) -> Option<Value> {
        match self.row().2 {
            Type::Flag(on) => Some(Value::Flag(on)),
            Type::Count(_, _, count) => count.map(Value::Count),
            Type::Length => None,
            Type::Choice(_, word) => Some(Value::word(word)),
        }
    }

    /// This and the next read a value of this key, and fall back on its default.
    pub fn flag(self, value: Option<Value>) -> bool {
        value.or(self.default()) == Some(Value::Flag(true))
    }

    pub fn count(self, value: Option<Value>) -> u32 {
        if let Some(Value::Count(count)) = value.or(self.default()) { count } else { 0 }
    }

    pub fn pick(text: &str, among: &[Self]) -> Result<Self, String> {
        pick(text, &among.iter().map(|key| key.name()).collect::<Vec<_>>()).map(|index| among[index])
    }
}

impl Serialize for Key {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl<'de> Deserialize<'de> for Key {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::named(&String::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}

impl Input {
    pub fn among(words: &[&str]) -> Self {
        Self::Choice(words.iter().copied().map(Name::new).collect())
    }

    /// Refuses a value of another type, or a word of another list.
    pub fn check(&self, value: Value) -> Result<(), String> {
        match (self, value) {
            (Self::Choice(words), value) => pick(&value.to_string(), words).map(|_| ()),
            (Self::Flag, Value::Flag(_)) | (Self::Count { .. }, Value::Count(_)) => Ok(()),
            (Self::Length, Value::Length(_)) => Ok(()),
            _ => Err(format!("`{value}` is not the kind of value that it takes; declare it again")),
        }
    }

    /// Reads a value as a person types it. A bare length is in `bare`.
    pub fn parse(&self, text: &str, bare: LengthUnit) -> Result<Value, String> {
        let text = text.trim();
        match self {
            Self::Flag => pick(text, &["true", "false", "yes", "no"]).map(|index| Value::Flag(index % 2 == 0)),
            Self::Length => Length::parse(text, bare).map(Value::Length).map_err(|error| error.to_string()),
            Self::Choice(words) => pick(text, words).map(|index| Value::Word(words[index])),
            Self::Count { least, most } => whole_number(score(text).unwrap_or(text), *least, *most).map(Value::Count),
        }
    }

    /// The same, of a figure that may have been copied from a rulebook.
    pub fn parse_printed(&self, text: &str, bare: LengthUnit) -> Result<Value, String> {
        match self {
            Self::Length => one_figure(text, Role::Length)?,
            Self::Count { .. } => one_figure(text, Role::Number)?,
            Self::Flag | Self::Choice(_) => return self.parse(text, bare),
        }
        self.parse(text, bare).map_err(|fault| or_rolled(text, fault))
    }
}

impl Value {
    pub const fn word(word: &str) -> Self {
        Self::Word(Name::new(word))
    }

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
            Stored::Word(text) => Name::typed(&text).map(Self::Word).map_err(serde::de::Error::custom),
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
        Self::word(word.word())
    }
}
