//! What every request must show before it is looked at, and the headers on every answer.

use crate::phones::Refusal;
use axum::extract::Request;
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use std::net::IpAddr;

const HEADERS: [(&str, &str); 5] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; \
         base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    ("cross-origin-resource-policy", "same-origin"),
    ("referrer-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    ("cache-control", "no-store"),
];

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.0, axum::Json(serde_json::json!({ "error": self.sentence() }))).into_response()
    }
}

/// Which of this computer's addresses a request came to, unless it came by name.
pub fn address_in(headers: &HeaderMap) -> Option<IpAddr> {
    let host: Authority = headers.get(header::HOST)?.to_str().ok()?.parse().ok()?;
    host.host().trim_matches(['[', ']']).parse().ok()
}

pub async fn guard(request: Request, next: Next) -> Response {
    let mut response = match fault(request.headers()) {
        Some(fault) => Refusal::new(StatusCode::FORBIDDEN, fault).into_response(),
        None => next.run(request).await,
    };
    for (name, value) in HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

fn fault(headers: &HeaderMap) -> Option<&'static str> {
    let host = headers.get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
    // Any other name may have been pointed here by another site, to pass for this one.
    if address_in(headers).is_none() && !host.parse::<Authority>().is_ok_and(|host| host.host() == "localhost") {
        return Some("open tablesight by the address in its code, and not by a name");
    }
    let is_foreign = |origin: &HeaderValue| origin.as_bytes() != format!("http://{host}").as_bytes();
    headers.get_all(header::ORIGIN).iter().any(is_foreign).then_some("that came from another site; scan the code")
}
