//! Why a request was not carried out, as a sentence for the player.

use crate::app::Stale;
use crate::units::sentence;
use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};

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

    pub fn stale() -> Self {
        Self::new(StatusCode::CONFLICT, Stale)
    }

    pub fn busy() -> Self {
        Self::new(StatusCode::TOO_MANY_REQUESTS, "the laptop is busy with other photos; try again in a few seconds")
    }
}

impl From<Box<dyn std::error::Error + Send + Sync>> for Refusal {
    fn from(error: Box<dyn std::error::Error + Send + Sync>) -> Self {
        if error.is::<Stale>() { Self::stale() } else { Self::of(error) }
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.0, Json(serde_json::json!({ "error": sentence(self.1) + "." }))).into_response()
    }
}
