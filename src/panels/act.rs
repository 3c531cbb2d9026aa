//! What a control does. A phone knows each only by its number.

use crate::game::{Awaited, Command, FormEntry, Player};
use crate::rules::{Fact, HouseRules, Input, Key, Order, Profile, Ruleset, Value, Victory};
use crate::table::BaseSpec;
use crate::units::{LengthUnit, UnitId};
use crate::vision::calib::Paper;
use serde::{Deserialize, Serialize};

/// The first is the same on every screen. Each screen carries out the others in its own way.
#[derive(Clone)]
pub enum Act {
    Play(Play),
    /// Shows or saves the picture that settles the shot.
    Verdict,
    Rules(Option<Ruleset>),
    RulesFile,
    /// Saves this text, which the weapons' form has made.
    WeaponsFile(String),
    /// Measures a lone photo again by this size of base, unless it is the present one. `None` to choose any scale.
    BaseSize(Option<BaseSpec>),
    TypedBaseSize,
    ScaleFrom(ScaleFrom),
    /// A card's size, or the length between a tape's marks.
    TypedRuler,
    /// An entry on the sheet of a squad that is being named. `None` if it is typed.
    Sheet(Key, Option<Value>),
    Author(super::AuthorAct),
    Walk(super::WalkAct),
    /// Several, from wherever this screen keeps its photos.
    WalkPhotos,
    WalkFilm,
    OnPhone(OnPhone),
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum ScaleFrom {
    #[default]
    Bases,
    Sheet(Paper),
    Card,
    Tape,
    Corners,
}

/// On the table that is in view, whether that is the game or a snap.
#[derive(Clone)]
pub enum Play {
    Send(Command),
    /// Sends it, and leaves this panel.
    Conclude(Command),
    Begin(Order),
    /// Declared and carried out at once, so that it never lies open on the table.
    Secretly(Box<[Command; 2]>),
    /// Declares the order, and does this to it.
    AtOnce(Order, Box<Play>),
    /// Calls off whatever is under way.
    Cancel,
    /// Leaves this panel, and changes nothing for anyone else.
    Done,
    Await(Awaited),
    /// Takes the free ruler out, or puts it away.
    Ruler(bool),
    /// Of the squads that are proposed.
    SwapSides,
    /// They are not the armies that they were taken for.
    ForgetArmies,
    /// Takes the lasso out, to go round a squad.
    Lasso,
    /// What is typed names the squad in the lasso, of this side.
    NameSquad(usize),
    NameSide(usize),
    OwnDice,
    RollForMe,
    /// Turns from counting real dice to giving each face, or back.
    ByFaces,
    /// The first counts of a handful that takes several.
    Count(Vec<u32>),
    TypedCount,
    /// Opens the form of weapons, or closes it.
    Form(bool),
    Fill(FormEntry),
    TypedReach(Victory),
    /// `None` when it is done.
    Mend(Option<UnitId>),
    Typed(Slot, Input),
    TypedTape,
    TypedFaces,
}

/// Where a value goes.
#[derive(Clone)]
pub enum Slot {
    Fact(Order, Fact),
    Marker(UnitId, Key),
    /// The units are all given the profile's sheet, with this entry changed.
    Sheet {
        rules: HouseRules,
        profile: Box<Profile>,
        units: Vec<UnitId>,
        key: Key,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Default, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum PhoneTab {
    #[default]
    Snap,
    Game,
    /// Only a phone with no laptop has it.
    Saved,
}

/// What a phone does around the table: the window has its menu and its tabs for these.
#[derive(Clone)]
pub enum OnPhone {
    Photo {
        to: PhoneTab,
        camera: bool,
    },
    Go(PhoneTab),
    /// `None` to choose again.
    Sit(Option<Player>),
    StartWalk,
    StartGame,
    SamplePhoto(usize),
    StopLooking,
    ProposeSquads,
    Saved(SavedAct),
    OpenGameFile,
    /// The page saves each as a file, under this name.
    Report(String),
    GameFile(String),
}

/// With the games that a phone keeps, each by its name.
#[derive(Clone)]
#[cfg_attr(not(target_family = "wasm"), expect(dead_code, reason = "only a browser keeps games"))]
pub enum SavedAct {
    Open(String),
    Delete(String),
    Close,
    Sample,
    SameTable,
    Unit(LengthUnit),
}

impl Slot {
    pub fn given(self, value: Value) -> Command {
        match self {
            Self::Fact(order, fact) => Command::Declare(order.with(fact, value)),
            Self::Marker(unit, key) => Command::Mark { unit, key, value },
            Self::Sheet { rules, profile, units, key } => {
                let Profile { side, squad, sheet, .. } = *profile;
                Command::Enlist { units, side, squad, sheet: rules.amended(&sheet, key, value) }
            }
        }
    }
}

impl Act {
    pub fn is_for_watchers(&self) -> bool {
        matches!(self, Self::OnPhone(OnPhone::Go(_) | OnPhone::Sit(_)) | Self::Play(Play::Done) | Self::Verdict)
    }
}

impl From<Play> for Act {
    fn from(play: Play) -> Self {
        Self::Play(play)
    }
}

impl From<Command> for Act {
    fn from(command: Command) -> Self {
        Self::Play(Play::Send(command))
    }
}

impl From<SavedAct> for Act {
    fn from(act: SavedAct) -> Self {
        Self::OnPhone(OnPhone::Saved(act))
    }
}

impl From<OnPhone> for Act {
    fn from(act: OnPhone) -> Self {
        Self::OnPhone(act)
    }
}
