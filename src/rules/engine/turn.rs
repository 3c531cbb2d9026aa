//! Where a game has got to in its turn sequence.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Turn {
    /// From 1.
    pub number: u32,
    /// Whose go it is, as an index into the forces' sides.
    pub side: usize,
    /// The side that went first this turn.
    pub first: usize,
    pub step: TurnStep,
    /// How many squads and tanks a command roll lets act. `None` is all of them.
    pub orders: Option<[u32; 2]>,
}

impl Turn {
    pub fn other_side(self) -> usize {
        usize::from(self.side == 0)
    }
}

impl Default for Turn {
    fn default() -> Self {
        Self { number: 1, side: 0, first: 0, step: TurnStep::Deploy, orders: None }
    }
}

/// Each ruleset takes some of these, in its own order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum TurnStep {
    /// Before the first turn.
    Deploy,
    Initiative,
    Command,
    Act,
    Move,
    Artillery,
    Fire,
    Ammunition,
    Assault,
    OrderCards,
    ActionCards,
    FallBack,
    Charge,
    Prone,
    AimedFire,
    MoveAndFire,
    OpportunityFire,
    Melee,
}

impl TurnStep {
    pub fn label(self) -> &'static str {
        match self {
            Self::Deploy => "Deployment",
            Self::Initiative => "Initiative",
            Self::Command => "Command",
            Self::Act => "Move or shoot",
            Self::Move => "Movement",
            Self::Artillery => "Artillery calls",
            Self::Fire => "Direct fire",
            Self::Ammunition => "Ammunition tally",
            Self::Assault => "Assaults",
            Self::OrderCards => "Order cards",
            Self::ActionCards => "Action",
            Self::FallBack => "Fall back",
            Self::Charge => "Charge",
            Self::Prone => "Prone",
            Self::AimedFire => "Aimed fire",
            Self::MoveAndFire => "Move and fire",
            Self::OpportunityFire => "Opportunity fire",
            Self::Melee => "Charges fought",
        }
    }
}
