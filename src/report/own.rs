//! Tells the files that a report wrote, in this release or an earlier one, from everyone else's.

use super::{Format, animation};
use crate::upgrade;
use serde_json::Value;

/// Each is followed by the checksum of all before it, since a report that someone has worked on is theirs.
const PAGE_SEAL: [&str; 2] = ["<!-- tablesight ", " -->\n"];
const POST_SEAL: [&str; 2] = ["[tablesight]: #", "\n"];

impl Format {
    /// Whether nothing would be lost by replacing this file with a report.
    pub fn is_own(self, old: &[u8]) -> bool {
        let text = || str::from_utf8(old).unwrap_or_default();
        old.is_empty()
            || match self {
                Self::Page => is_sealed(text(), PAGE_SEAL) || upgrade::is_unsealed_page(text()),
                Self::Post => is_sealed(text(), POST_SEAL) || upgrade::is_unsealed_post(text()),
                Self::Animation => animation::opening().is_ok_and(|opening| old.starts_with(opening.get_ref())),
                Self::Events => serde_json::from_slice(old).is_ok_and(|old| are_events(&old)),
            }
    }
}

pub fn sealed_page(page: &str) -> String {
    sealed(page, PAGE_SEAL)
}

/// The seal is a link that nothing uses, which Markdown does not show.
pub fn sealed_post(post: &str) -> String {
    sealed(post, POST_SEAL)
}

fn sealed(text: &str, [before, after]: [&str; 2]) -> String {
    format!("{text}{before}{:08x}{after}", crc32fast::hash(text.as_bytes()))
}

fn is_sealed(text: &str, seal: [&str; 2]) -> bool {
    text.rsplit_once(seal[0]).is_some_and(|(body, _)| sealed(body, seal) == text)
}

fn are_events(file: &Value) -> bool {
    let is_event =
        |event: &Value| ["entry", "unix_time_ms", "kind", "told", "data"].iter().all(|key| event.get(key).is_some());
    let is_bare = file.as_object().is_some_and(|keys| keys.len() == 2);
    file["version"].is_u64()
        && file["events"]
            .as_array()
            .is_some_and(|events| events.iter().all(is_event) && (is_bare || !events.is_empty()))
}
