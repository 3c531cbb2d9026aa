//! The weapons' form, which a shelf keeps from one snap and one game to the next.

use super::Shelf;
use crate::game::{Armoury, Result};
use serde::{Deserialize, Serialize};

const FILE: &str = "weapons.json";
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    #[serde(flatten)]
    armoury: Armoury,
}

impl Shelf {
    pub(super) fn armoury(&self) -> Result<Armoury> {
        let Some(bytes) = (self.read)(&self.folder.join(FILE))? else { return Ok(Armoury::default()) };
        let stored = serde_json::from_slice(&bytes).ok().filter(|it: &Stored| it.version == VERSION);
        let fault =
            || format!("the weapons in {FILE} are damaged, or a later tablesight's; update, or move that file away");
        Ok(stored.ok_or_else(fault)?.armoury)
    }

    pub(super) fn keep_armoury(&self, armoury: Armoury) -> Result<()> {
        let bytes = serde_json::to_vec(&Stored { version: VERSION, armoury })?;
        // A phone may read this, so it names no path.
        (self.write)(&self.folder.join(FILE), &bytes)
            .map_err(|_| "the weapons could not be saved; make room, or allow storage, and enter that again".into())
    }
}
