//! Where a game has got to in its turn sequence.

use crate::files::word_enum;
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

word_enum! {
    /// Each ruleset takes some of these, in its own order. `Deploy` comes before the first turn.
    TurnStep {
        Deploy = "deploy", Initiative = "initiative", Command = "command", Act = "act", Move = "move",
        Artillery = "artillery", Fire = "fire", Ammunition = "ammunition", Assault = "assault",
        OrderCards = "order-cards", ActionCards = "action-cards", FallBack = "fall-back", Charge = "charge",
        Prone = "prone", AimedFire = "aimed-fire", MoveAndFire = "move-and-fire", OpportunityFire = "opportunity-fire",
        Melee = "melee", Draw = "draw", Activation = "activation",
    }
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
            Self::Draw => "Order dice",
            Self::Activation => "One squad acts",
        }
    }
}
