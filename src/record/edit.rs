//! What a report's author has made of one photo. Places are shares of its width and height, from its top left.

use serde::{Deserialize, Serialize};

pub type Share = [f64; 2];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Edit {
    /// It begins a chapter of this name.
    pub heading: String,
    /// The top left and the bottom right of what is kept.
    pub crop: Option<[Share; 2]>,
    /// A photo is clean until its author asks for marks.
    pub is_marked: bool,
    /// Every unit is ringed, and every shot drawn.
    pub is_ringed: bool,
    /// `None` while they are still those proposed.
    pub sketches: Option<Vec<Sketch>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Sketch {
    /// From its tail to its tip, in a side's colour if it has one.
    Arrow {
        ends: [Share; 2],
        side: Option<usize>,
    },
    Label {
        at: Share,
        text: String,
    },
    Blast {
        at: Share,
    },
    Loss {
        at: Share,
        side: Option<usize>,
    },
}

impl Sketch {
    /// Those that it can be dragged by.
    pub fn places(&self) -> &[Share] {
        match self {
            Self::Arrow { ends, .. } => ends,
            Self::Label { at, .. } | Self::Blast { at } | Self::Loss { at, .. } => std::slice::from_ref(at),
        }
    }

    pub fn places_mut(&mut self) -> &mut [Share] {
        match self {
            Self::Arrow { ends, .. } => ends,
            Self::Label { at, .. } | Self::Blast { at } | Self::Loss { at, .. } => std::slice::from_mut(at),
        }
    }
}
