//! Why a request was not carried out, as a sentence for the player.

use crate::session::Stale;
use crate::units::sentence;
use http::StatusCode;

pub struct Refusal(pub StatusCode, pub String);

pub type HttpResult<T> = Result<T, Refusal>;

impl Refusal {
    pub fn new(status: StatusCode, words: impl ToString) -> Self {
        Self(status, words.to_string())
    }

    /// It was understood, and cannot be done.
    pub fn of(words: impl ToString) -> Self {
        Self::new(StatusCode::UNPROCESSABLE_ENTITY, words)
    }

    pub fn sentence(&self) -> String {
        sentence(&self.1) + "."
    }

    pub fn stale() -> Self {
        Self::new(StatusCode::CONFLICT, Stale)
    }

    pub fn busy() -> Self {
        Self::new(StatusCode::TOO_MANY_REQUESTS, "tablesight is busy with other photos; try again in a few seconds")
    }
}

impl From<Box<dyn std::error::Error + Send + Sync>> for Refusal {
    fn from(error: Box<dyn std::error::Error + Send + Sync>) -> Self {
        if error.is::<Stale>() { Self::stale() } else { Self::of(error) }
    }
}
