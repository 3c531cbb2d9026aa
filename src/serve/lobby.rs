//! Who may come in: the key, the phones that have shown it, and who holds each side.

use crate::phones::{HttpResult, Refusal};
use axum::http::StatusCode;
use std::collections::{HashMap, HashSet};
use std::net::IpAddr;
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
    /// Which of the laptop's addresses each came to.
    addresses: HashMap<String, Option<IpAddr>>,
    /// The phone that alone may see each side's secrets.
    holders: [Option<String>; 2],
}

impl<T> Default for Lobby<T> {
    fn default() -> Self {
        let (phones, displaced, addresses, holders) = Default::default();
        Self { key: format!("{:032x}", rand::random::<u128>()), phones, displaced, addresses, holders }
    }
}

impl<T> Lobby<T> {
    /// A phone names itself. When the room is full, a newcomer takes the place of the one that has been quiet longest.
    /// `newcomer` is told whether this phone had lost its place so.
    pub fn admit(
        &mut self,
        key: &str,
        id: &str,
        address: Option<IpAddr>,
        newcomer: impl FnOnce(bool) -> T,
    ) -> HttpResult<Arc<Mutex<T>>> {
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
        self.addresses.entry(id.into()).or_insert(address);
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
    ///
    /// A browser keeps a phone's name for one address only. So a side is free again once the laptop has lost the address
    /// that it was taken at, as `is_own` says.
    pub fn hold(&mut self, id: &str, side: usize, is_own: impl Fn(IpAddr) -> bool) -> HttpResult<()> {
        let is_cut_off = |holder: &str| self.addresses.get(holder).copied().flatten().is_some_and(|it| !is_own(it));
        self.holders[side].take_if(|holder| holder != id && is_cut_off(holder));
        let refusal = |why| Err(Refusal::of(format!("{why}. To choose afresh, make a new code on the laptop")));
        if id.is_empty() {
            refusal("this browser has not named itself, so it can only watch")
        } else if self.holders[1 - side].as_deref() == Some(id) {
            refusal("this phone has seen the other side's secrets")
        } else if self.holders[side].get_or_insert_with(|| id.into()) != id {
            refusal("another phone holds that side, and its secrets, or another browser on this one does")
        } else {
            Ok(())
        }
    }

    pub fn free_the_sides(&mut self) {
        self.holders = Default::default();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_side_is_free_again_only_once_the_laptop_has_lost_the_address_that_it_was_taken_at() {
        let (mut lobby, [wifi, hotspot]) =
            (Lobby::<()>::default(), [[192, 168, 1, 5], [172, 20, 10, 2]].map(IpAddr::from));
        let key = lobby.key.clone();
        assert!(
            [("before", wifi), ("after", hotspot)]
                .iter()
                .all(|(id, at)| lobby.admit(&key, id, Some(*at), |_| ()).is_ok())
        );
        assert!(lobby.hold("before", 0, |_| true).is_ok() && lobby.hold("after", 0, |_| true).is_err());
        assert!(lobby.hold("after", 0, |address| address == hotspot).is_ok());
        assert!(lobby.hold("before", 0, |_| true).is_err());
    }
}
