//! Who may come in: the key, the phones that have shown it, and who holds each side.

use super::refusal::{HttpResult, Refusal};
use axum::http::StatusCode;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::{Duration, Instant};
use subtle::ConstantTimeEq;
use tokio::sync::Mutex;

pub const MOST_PHONES: usize = 16;
/// An open page is heard from twice as often as this.
const QUIET: Duration = Duration::from_secs(60);
const LONGEST_ID: usize = 64;

/// `T` is what is kept for each phone.
pub struct Lobby<T> {
    pub key: String,
    phones: HashMap<String, (Instant, Arc<Mutex<T>>)>,
    /// Those whose places were given to newcomers.
    displaced: HashSet<String>,
    /// The phone that alone may see each side's secrets.
    holders: [Option<String>; 2],
}

impl<T> Default for Lobby<T> {
    fn default() -> Self {
        let (phones, displaced, holders) = Default::default();
        Self { key: format!("{:032x}", rand::random::<u128>()), phones, displaced, holders }
    }
}

impl<T> Lobby<T> {
    /// A phone names itself. When the room is full, a newcomer takes the place of the one that has been quiet longest.
    /// `newcomer` is told whether this phone had lost its place so.
    pub fn admit(&mut self, key: &str, id: &str, newcomer: impl FnOnce(bool) -> T) -> HttpResult<Arc<Mutex<T>>> {
        if !bool::from(key.as_bytes().ct_eq(self.key.as_bytes())) || id.len() > LONGEST_ID {
            let words = "this address has no key, or an old one; scan the code on the laptop again";
            return Err(Refusal::new(StatusCode::UNAUTHORIZED, words));
        }
        if self.phones.len() >= MOST_PHONES && !self.phones.contains_key(id) {
            let quiet = self.phones.iter().filter(|(_, (heard, _))| heard.elapsed() > QUIET);
            let Some(gone) = quiet.min_by_key(|(_, (heard, _))| *heard).map(|(id, _)| id.clone()) else {
                let words =
                    format!("{MOST_PHONES} phones have joined, which is the most; close one, and wait a minute");
                return Err(Refusal::new(StatusCode::SERVICE_UNAVAILABLE, words));
            };
            self.phones.remove(&gone);
            self.displaced.insert(gone);
        }
        let arrive = || (Instant::now(), Arc::new(Mutex::new(newcomer(self.displaced.remove(id)))));
        let (heard, phone) = self.phones.entry(id.into()).or_insert_with(arrive);
        *heard = Instant::now();
        Ok(phone.clone())
    }

    pub fn present(&self) -> usize {
        self.phones.values().filter(|(heard, _)| heard.elapsed() <= QUIET).count()
    }

    pub fn phones(&self) -> Vec<Arc<Mutex<T>>> {
        self.phones.values().map(|(_, phone)| phone.clone()).collect()
    }

    /// In a game with secrets a side is the first phone's to take it, and that phone can never take the other.
    pub fn hold(&mut self, id: &str, side: usize) -> HttpResult<()> {
        let refusal = |why| Err(Refusal::of(format!("{why}. To choose afresh, make a new code on the laptop")));
        if id.is_empty() {
            refusal("this browser has not named itself, so it can only watch")
        } else if self.holders[1 - side].as_deref() == Some(id) {
            refusal("this phone has seen the other side's secrets")
        } else if self.holders[side].get_or_insert_with(|| id.into()) != id {
            refusal("another phone holds that side, and its secrets")
        } else {
            Ok(())
        }
    }

    pub fn free_the_sides(&mut self) {
        self.holders = Default::default();
    }
}
