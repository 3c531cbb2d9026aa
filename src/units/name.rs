//! A short name, such as a club's file makes up. It is held in place, so that whatever has one stays `Copy`.

use std::fmt;

const MOST_LETTERS: usize = 32;
/// That many letters of any alphabet, and a short word before them.
const MOST_BYTES: usize = 4 * MOST_LETTERS + 3;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Name([u8; MOST_BYTES], u8);

impl Name {
    /// Of our own words, which fit.
    pub const fn new(text: &str) -> Self {
        let mut bytes = [0; MOST_BYTES];
        bytes.split_at_mut(text.len()).0.copy_from_slice(text.as_bytes());
        Self(bytes, text.len() as u8)
    }

    /// As much of it as fits.
    pub fn clipped(text: &str) -> Self {
        Self::new(&text[..text.floor_char_boundary(MOST_BYTES)])
    }

    pub fn typed(text: &str) -> Result<Self, String> {
        let is_plain = text.chars().all(|letter| letter.is_alphanumeric() || "-_. ".contains(letter));
        if is_plain && (1..=MOST_LETTERS).contains(&text.chars().count()) {
            return Ok(Self::new(text));
        }
        Err(format!("`{text:.60}` will not do as a name; use up to {MOST_LETTERS} letters, digits, - and _"))
    }
}

impl std::ops::Deref for Name {
    type Target = str;

    fn deref(&self) -> &str {
        str::from_utf8(&self.0[..self.1.into()]).unwrap_or_default()
    }
}

impl AsRef<str> for Name {
    fn as_ref(&self) -> &str {
        self
    }
}

impl fmt::Display for Name {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(self)
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        (**self).fmt(out)
    }
}

impl serde::Serialize for Name {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self)
    }
}
