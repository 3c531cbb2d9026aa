//! The armies that a shelf remembers.

use super::Shelf;
use crate::game::{self, Army, ProposedSquad, Result};
use crate::record::State;
use crate::vision::photo::Photo;
use serde::{Deserialize, Serialize};

const FILE: &str = "armies.json";
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    armies: Vec<Army>,
}

impl Shelf {
    fn armies(&self) -> Result<Vec<Army>> {
        let Some(bytes) = (self.read)(&self.folder.join(FILE))? else { return Ok(Vec::new()) };
        let stored = serde_json::from_slice(&bytes).ok().filter(|it: &Stored| it.version == VERSION);
        Ok(stored
            .ok_or(format!(
                "the remembered armies in {FILE} are damaged, or a later tablesight's; update, or move that file away"
            ))?
            .armies)
    }

    /// The squads are proposed even if no army can be remembered.
    pub fn propose_squads(&self, state: &State, photo: &Photo) -> Result<Vec<ProposedSquad>> {
        game::propose_squads(state, photo, &self.armies().unwrap_or_default())
    }

    pub(super) fn remember_armies(&self, state: &State, photo: &Photo) -> Result<()> {
        let mut armies = self.armies()?;
        game::remember_armies(&mut armies, state, photo)?;
        (self.write)(&self.folder.join(FILE), &serde_json::to_vec(&Stored { version: VERSION, armies })?)
    }
}
