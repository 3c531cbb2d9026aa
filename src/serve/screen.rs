//! One screen of a phone, as data. `page/types.js` describes the same shapes.

use super::act::{Act, InPage};
use super::scene::{Scene, colour};
use crate::game::terms::Throw;
use crate::overlay::Ink;
use serde::Serialize;

#[derive(Default, Serialize)]
pub struct Screen {
    pub scene: Option<Scene>,
    pub head: Vec<Block>,
    /// It scrolls.
    pub body: Vec<Block>,
    pub foot: Vec<Block>,
    /// By the controls' numbers.
    #[serde(skip)]
    pub acts: Vec<Act>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Style {
    Heading,
    /// What to do now.
    Lead,
    Strong,
    Plain,
    Note,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Block {
    Text {
        style: Style,
        text: String,
        colour: Option<String>,
    },
    Figure {
        figure: String,
        beside: String,
        colour: Option<String>,
    },
    Buttons {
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
    Dice {
        throws: Vec<Throw>,
    },
    Card {
        blocks: Vec<Block>,
    },
    Fold {
        title: String,
        blocks: Vec<Block>,
    },
}

#[derive(Serialize)]
pub struct Control {
    id: usize,
    text: String,
    is_main: bool,
    is_chosen: bool,
    page: Option<InPage>,
    #[serde(skip)]
    act: Act,
}

pub fn control(text: impl ToString, act: impl Into<Act>) -> Control {
    let act = act.into();
    let page = if let Act::Page(page) = act { Some(page) } else { None };
    Control { id: 0, text: text.to_string(), is_main: false, is_chosen: false, page, act }
}

impl Control {
    pub fn main(self, is_main: bool) -> Self {
        Self { is_main, ..self }
    }

    pub fn chosen(self, is_chosen: bool) -> Self {
        Self { is_chosen, ..self }
    }
}

pub fn text(style: Style, words: impl ToString) -> Block {
    Block::Text { style, text: words.to_string(), colour: None }
}

pub fn inked(style: Style, words: impl ToString, ink: Ink) -> Block {
    Block::Text { style, text: words.to_string(), colour: Some(colour(ink)) }
}

/// The core words its instructions for a mouse.
pub fn lead(words: &str) -> Block {
    text(Style::Lead, words.replace("Click", "Tap").replace("click", "tap"))
}

pub fn buttons(controls: impl IntoIterator<Item = Control>) -> Block {
    Block::Buttons { controls: controls.into_iter().collect() }
}

pub fn field(label: impl ToString, example: impl ToString, button: Control) -> Block {
    Block::Field { label: label.to_string(), example: example.to_string(), controls: vec![button] }
}

pub fn fold(title: &str, blocks: Vec<Block>) -> Block {
    Block::Fold { title: title.into(), blocks }
}

impl Screen {
    pub fn with_head(head: Block) -> Self {
        Self { head: vec![head], ..Self::default() }
    }

    /// Numbers the controls. A watcher loses those that would change the game, and nobody is shown an empty block.
    pub fn finished(mut self, is_watching: bool) -> Self {
        for blocks in [&mut self.head, &mut self.body, &mut self.foot] {
            number(blocks, is_watching, &mut self.acts);
        }
        self
    }
}

fn number(blocks: &mut Vec<Block>, is_watching: bool, acts: &mut Vec<Act>) {
    blocks.retain_mut(|block| match block {
        Block::Buttons { controls } | Block::Choice { controls, .. } | Block::Field { controls, .. } => {
            controls.retain(|control| !is_watching || control.act.is_for_watchers());
            for control in controls.iter_mut() {
                control.id = acts.len();
                acts.push(control.act.clone());
            }
            !controls.is_empty()
        }
        Block::Card { blocks } | Block::Fold { blocks, .. } => {
            number(blocks, is_watching, acts);
            !blocks.is_empty()
        }
        Block::Text { text, .. } => !text.is_empty(),
        Block::Figure { .. } | Block::Dice { .. } => true,
    });
}
