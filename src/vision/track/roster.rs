//! What the players have said of who is who.

use crate::units::UnitId;
use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Allegiance {
    pub side: usize,
    /// The same for all of one squad, and for no others.
    pub squad: usize,
    /// The rules have killed it, so it is expected to go.
    pub is_lost: bool,
}

pub type Roster = BTreeMap<UnitId, Allegiance>;
