//! The browser's own storage, as bytes under keys. The page does the work, and each change is whole once it returns.

use crate::host::ask;
use crate::record::Hindrance;

fn stored(verb: &str, key: &str, bytes: &[u8]) -> Result<Option<Vec<u8>>, Hindrance> {
    ask(verb, key, bytes)
        .map_err(|name| if name == "QuotaExceededError" { Hindrance::PhoneFull } else { Hindrance::Browser(name) })
}

pub fn get(key: &str) -> Result<Option<Vec<u8>>, Hindrance> {
    stored("get", key, &[])
}

pub fn put(key: &str, bytes: &[u8]) -> Result<(), Hindrance> {
    stored("put", key, bytes).map(drop)
}

/// What follows the prefix in each key that has it, in order.
pub fn keys(prefix: &str) -> Result<Vec<String>, Hindrance> {
    Ok(serde_json::from_slice(&stored("keys", prefix, &[])?.unwrap_or_default()).unwrap_or_default())
}

/// Everything whose key has the prefix.
pub fn delete(prefix: &str) -> Result<(), Hindrance> {
    stored("delete", prefix, &[]).map(drop)
}
