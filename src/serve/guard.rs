//! What every request must show before it is looked at, and the headers on every answer.

use super::refusal::Refusal;
use axum::extract::Request;
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use std::net::IpAddr;

const HEADERS: [(&str, &str); 5] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; connect-src 'self'; \
         base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    ("cross-origin-resource-policy", "same-origin"),
    ("referrer-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    ("cache-control", "no-store"),
];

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
    let is_own = |name: &str| name == "localhost" || name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok();
    if !host.parse::<Authority>().is_ok_and(|host| is_own(host.host())) {
        return Some("open tablesight by the address in its code, and not by a name");
    }
    let is_foreign = |origin: &HeaderValue| origin.as_bytes() != format!("http://{host}").as_bytes();
    headers.get_all(header::ORIGIN).iter().any(is_foreign).then_some("that came from another site; scan the code")
}
