//! The rules as text: the files and declarations that people type, and the values that a game stores.

mod declarations;
mod forces;
mod house_rules;
mod situation;
mod standard;

use super::engine::{Input, Ruleset, Value};
use crate::files::{Entries, Mistakes, Node, pick};

/// Far above any army list, and small enough to refuse at once.
const MOST_BYTES: usize = 1 << 20;

fn read(text: &str, parse: fn(&str) -> Result<Node, String>) -> Result<Node, Mistakes> {
    if text.len() > MOST_BYTES {
        return Err("the file is over the limit of 1 MB; check that it is the right one".to_string().into());
    }
    Ok(parse(text)?)
}

fn value(node: &Node, input: &Input, ruleset: &Ruleset, mistakes: &mut Mistakes) -> Option<Value> {
    mistakes.check(node, |text| input.parse_printed(text, ruleset.unit()))
}

/// The ruleset that a file names, which must be the one in play if there is one.
fn ruleset_named(
    root: &Node,
    entries: &Entries,
    expected: Option<&Ruleset>,
    mistakes: &mut Mistakes,
) -> Option<Ruleset> {
    let is_club = |node: &&&Node| Mistakes::default().check(node, |text| pick(text, &[Ruleset::CLUB_ID])).is_some();
    if let Some(node) = entries.get("rules").filter(is_club) {
        let club = expected.filter(|ruleset| ruleset.source().is_some());
        if club.is_none() {
            mistakes.add(node, "this file is for a club's own ruleset; load that first, or give it with --rules FILE");
        }
        return club.cloned();
    }
    let named = match expected {
        Some(_) if !entries.contains_key("rules") => expected,
        _ => mistakes.required(root, entries, "rules", Ruleset::WORDS).map(|place| &Ruleset::ALL[place]),
    };
    if let Some((named, expected)) = named.zip(expected).filter(|(named, expected)| named != expected) {
        mistakes.add(entries["rules"], format!("this file is for {named}; use one for {expected}, or play {named}"));
    }
    named.cloned()
}

/// Checks a file's `version` and `rules` before anything else, since the other keys depend on them.
fn header(root: &Node, expected: Option<&Ruleset>, newest: u32) -> Result<Ruleset, Mistakes> {
    let entries = Mistakes::default().entries(root, &["version", "rules"]);
    let mut mistakes = Mistakes::default();
    let named = ruleset_named(root, &entries, expected, &mut mistakes);
    // A file with no version is of the first.
    if let Some(node) = entries.get("version") {
        let version = mistakes.count(node, 1, 1_000_000);
        mistakes.require_version(node, version.unwrap_or(1), newest);
    }
    match named {
        Some(ruleset) => mistakes.or(ruleset),
        None => Err(mistakes),
    }
}
