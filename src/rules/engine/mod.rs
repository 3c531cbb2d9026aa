//! All that the rulesets share. It names none of them.

mod actions;
mod arms;
mod battle;
mod facts;
mod forces;
mod judge;
mod keys;
mod order;
mod play;
mod proposal;
mod quantities;
mod ruleset;
mod ruling;
mod secrets;
pub mod shorthand;
mod situation;
mod turn;
mod victory;
mod vocabulary;

pub(crate) use ruleset::switches;
pub use victory::Victory;
pub use {actions::*, arms::Arm, battle::*, facts::*, forces::*, judge::*, keys::*, order::*, play::*};
pub use {proposal::*, quantities::*, ruleset::*, ruling::*, secrets::Veil, situation::*, turn::*, vocabulary::*};
// So that a ruleset needs one import.
pub use crate::dice::*;
pub use crate::units::{Length, counted};
