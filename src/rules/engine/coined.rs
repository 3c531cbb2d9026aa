//! Names that a club's file makes up. Each is kept once for the life of the program, so that facts stay `Copy`.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

const MOST_LETTERS: usize = 32;
const MOST_NAMES: usize = 20_000;

static NAMES: Mutex<BTreeSet<&'static str>> = Mutex::new(BTreeSet::new());

pub fn coin(name: &str) -> Result<&'static str, String> {
    let is_plain = name.chars().all(|letter| letter.is_alphanumeric() || "-_. ".contains(letter));
    if !is_plain || !(1..=MOST_LETTERS).contains(&name.chars().count()) {
        let shown: String = name.chars().take(60).collect();
        return Err(format!("`{shown}` will not do as a name; use up to {MOST_LETTERS} letters, digits, - and _"));
    }
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(known) = names.get(name) {
        return Ok(known);
    }
    if names.len() >= MOST_NAMES {
        return Err(format!("the rules read so far are over the limit of {MOST_NAMES} names; start tablesight again"));
    }
    let kept = String::leak(name.into());
    names.insert(kept);
    Ok(kept)
}
