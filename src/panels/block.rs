//! What panels are made of. `phones/page/types.js` describes the same shapes.

use super::act::{Act, OnPhone, PhoneTab, Play};
use crate::dice::Throw;
use crate::game::Player;
use crate::overlay::Ink;
use crate::record::GAME_ENDING;
use serde::{Serialize, Serializer};

/// Of the files that a phone opens. A game is in its memory twice over, of the gigabyte that it has.
pub const MOST_RULES_BYTES: usize = 1 << 20;
pub const WEAPONS_FILE: &str = "our rules.toml";
const MOST_GAME_BYTES: u64 = 256 << 20;

#[derive(Clone, Default)]
pub struct Panel {
    /// It scrolls.
    pub body: Vec<Block>,
    pub foot: Vec<Block>,
    /// Nothing is chosen or under way.
    pub is_idle: bool,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Style {
    Heading,
    /// What to do now.
    Lead,
    Strong,
    Plain,
    Note,
}

#[derive(Clone, Serialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Block {
    Text {
        style: Style,
        text: String,
        #[serde(rename = "colour", serialize_with = "as_hex")]
        ink: Option<Ink>,
    },
    Figure {
        figure: String,
        beside: String,
        #[serde(rename = "colour", serialize_with = "as_hex")]
        ink: Option<Ink>,
    },
    Buttons {
        controls: Vec<Control>,
    },
    /// A die's faces.
    Pad {
        controls: Vec<Control>,
    },
    Choice {
        label: String,
        controls: Vec<Control>,
    },
    /// Its one control takes what is typed.
    Field {
        label: String,
        example: String,
        controls: Vec<Control>,
    },
    /// Its one control takes the text whenever that is changed and left.
    Writing {
        label: String,
        text: String,
        example: String,
        lines: u8,
        controls: Vec<Control>,
    },
    Dice {
        throws: Vec<Throw>,
    },
    Drawing {
        title: &'static str,
        shapes: Vec<Shape>,
    },
    Card {
        blocks: Vec<Block>,
        /// Its place among the view's questions, if it is one, so that pointing at it can show whom it is about.
        #[serde(skip)]
        question: Option<usize>,
    },
    Fold {
        title: String,
        blocks: Vec<Block>,
    },
}

/// Two points are a line, and more are filled. Each is in shares of the drawing, from its top left.
#[derive(Clone, Serialize)]
pub struct Shape {
    pub points: Vec<[f32; 2]>,
    #[serde(rename = "colour", serialize_with = "as_hex")]
    pub ink: Option<Ink>,
}

#[derive(Clone, Serialize)]
pub struct Control {
    /// Its number on a phone's screen.
    pub id: usize,
    pub text: String,
    /// The one thing to press next, which Enter presses too.
    pub is_main: bool,
    pub is_chosen: bool,
    /// Two quick presses of it are meant as two.
    pub repeats: bool,
    /// By the names that browsers give them.
    pub keys: Vec<String>,
    #[serde(rename = "page", serialize_with = "as_in_page")]
    pub act: Act,
}

fn as_hex<S: Serializer>(ink: &Option<Ink>, to: S) -> Result<S::Ok, S::Error> {
    ink.map(Ink::hex).serialize(to)
}

/// A page is told only of what it must do itself.
fn as_in_page<S: Serializer>(act: &Act, to: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    #[serde(tag = "kind", rename_all = "kebab-case")]
    enum InPage {
        Photo { to: PhoneTab, camera: bool, many: bool },
        Verdict,
        Upload { route: &'static str, most_bytes: u64 },
        Download { route: &'static str, name: String, doing: &'static str },
        Text { name: &'static str, text: String },
    }
    let download = |route, name, doing| Some(InPage::Download { route, name, doing });
    match *act {
        Act::RulesFile => Some(InPage::Upload { route: "rules", most_bytes: MOST_RULES_BYTES as u64 }),
        Act::OnPhone(OnPhone::OpenGameFile) => Some(InPage::Upload { route: "open-game", most_bytes: MOST_GAME_BYTES }),
        Act::OnPhone(OnPhone::Report(ref name)) => download("report", format!("{name}.html"), "Making the report…"),
        Act::OnPhone(OnPhone::GameFile(ref name)) => {
            download("game-file", format!("{name}.{GAME_ENDING}"), "Making the file…")
        }
        Act::OnPhone(OnPhone::Photo { to, camera }) => Some(InPage::Photo { to, camera, many: false }),
        Act::WalkPhotos => Some(InPage::Photo { to: PhoneTab::Snap, camera: false, many: true }),
        Act::WeaponsFile(ref text) => Some(InPage::Text { name: WEAPONS_FILE, text: text.clone() }),
        Act::Verdict => Some(InPage::Verdict),
        _ => None,
    }
    .serialize(to)
}

pub fn control(text: impl ToString, act: impl Into<Act>) -> Control {
    let (id, is_main, is_chosen, repeats, keys) = Default::default();
    Control { id, text: text.to_string(), is_main, is_chosen, repeats, keys, act: act.into() }
}

pub fn cancel(play: Play) -> Control {
    control("Cancel", play).key("Escape")
}

impl Control {
    pub fn main(self, is_main: bool) -> Self {
        Self { is_main, ..self }
    }

    pub fn chosen(self, is_chosen: bool) -> Self {
        Self { is_chosen, ..self }
    }

    pub fn repeating(self) -> Self {
        Self { repeats: true, ..self }
    }

    pub fn key(mut self, key: impl ToString) -> Self {
        self.keys.push(key.to_string());
        self
    }
}

pub fn text(style: Style, words: impl ToString) -> Block {
    Block::Text { style, text: words.to_string(), ink: None }
}

pub fn inked(style: Style, words: impl ToString, ink: Ink) -> Block {
    Block::Text { style, text: words.to_string(), ink: Some(ink) }
}

pub fn lead(words: impl ToString) -> Block {
    text(Style::Lead, words)
}

pub fn note(words: impl ToString) -> Block {
    text(Style::Note, words)
}

pub fn buttons(controls: impl IntoIterator<Item = Control>) -> Block {
    Block::Buttons { controls: controls.into_iter().collect() }
}

pub fn field(label: impl ToString, example: impl ToString, button: Control) -> Block {
    Block::Field { label: label.to_string(), example: example.to_string(), controls: vec![button] }
}

pub fn card(blocks: impl IntoIterator<Item = Block>) -> Block {
    Block::Card { blocks: blocks.into_iter().collect(), question: None }
}

pub fn fold(title: impl ToString, blocks: impl IntoIterator<Item = Block>) -> Block {
    Block::Fold { title: title.to_string(), blocks: blocks.into_iter().collect() }
}

impl Panel {
    pub fn new(body: Vec<Block>, foot: impl IntoIterator<Item = Control>) -> Self {
        Self { body, foot: vec![buttons(foot)], is_idle: false }
    }

    pub(super) fn cancellable(body: Vec<Block>) -> Self {
        Self::new(body, [cancel(Play::Done)])
    }

    pub(super) fn shown_to(mut self, player: Player) -> Self {
        for blocks in [&mut self.body, &mut self.foot] {
            Block::sift(blocks, &mut |control| player != Player::Watcher || control.act.is_for_watchers());
        }
        self
    }
}

impl Block {
    /// Visits every control in order, and drops those that are not to be kept. Nobody is shown an empty block.
    pub fn sift(blocks: &mut Vec<Self>, keep: &mut impl FnMut(&mut Control) -> bool) {
        blocks.retain_mut(|block| match block {
            Self::Buttons { controls }
            | Self::Pad { controls }
            | Self::Choice { controls, .. }
            | Self::Writing { controls, .. }
            | Self::Field { controls, .. } => {
                controls.retain_mut(&mut *keep);
                !controls.is_empty()
            }
            Self::Card { blocks, .. } | Self::Fold { blocks, .. } => {
                Self::sift(blocks, keep);
                !blocks.is_empty()
            }
            Self::Text { text, .. } => !text.is_empty(),
            Self::Dice { throws } => !throws.is_empty(),
            Self::Figure { .. } | Self::Drawing { .. } => true,
        });
    }
}
