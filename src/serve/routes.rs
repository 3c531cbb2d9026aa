//! The page's files, and the things that a phone may ask. Anything that can wait on the game runs off the server's
//! own thread.

use super::guard::{address_in, guard};
use super::host::Host;
use crate::panels::{MOST_RULES_BYTES, PhoneTab};
use crate::phones::{Drawing, HttpResult, Look, MOST_BYTES, Phone, Refusal, Stamped, Wanted, too_large};
use axum::body::{Body, Bytes, HttpBody, to_bytes};
use axum::extract::{FromRequestParts, Query};
use axum::http::{StatusCode, header, request::Parts};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router, middleware};
use serde::Deserialize;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::Mutex;
use tokio::time::{Instant, timeout, timeout_at};

const SCRIPT: &str = "text/javascript; charset=utf-8";
/// They hold nothing of any game, and so need no key.
const PAGE: [(&str, &str, &[u8]); 10] = [
    ("/", "text/html; charset=utf-8", include_bytes!("../phones/page/index.html")),
    ("/page.css", "text/css; charset=utf-8", include_bytes!("../phones/page/page.css")),
    ("/icon.png", "image/png", include_bytes!("../../packaging/tablesight.png")),
    ("/main.js", SCRIPT, include_bytes!("../phones/page/main.js")),
    ("/link.js", SCRIPT, include_bytes!("link.js")),
    ("/dom.js", SCRIPT, include_bytes!("../phones/page/dom.js")),
    ("/panel.js", SCRIPT, include_bytes!("../phones/page/panel.js")),
    ("/board.js", SCRIPT, include_bytes!("../phones/page/board.js")),
    ("/touch.js", SCRIPT, include_bytes!("../phones/page/touch.js")),
    ("/shapes.js", SCRIPT, include_bytes!("../phones/page/shapes.js")),
];
/// A look that waits for a change gives up after this, so that the page can tell a quiet game from a lost network.
const LONGEST_WAIT: Duration = Duration::from_secs(25);
/// A scan's progress wakes nobody.
const PROGRESS_EVERY: Duration = Duration::from_millis(200);
/// The longest text of a report fits, in any script.
const MOST_GESTURE_BYTES: usize = 48 << 10;
const GESTURE_TIME: Duration = Duration::from_secs(10);
const UPLOAD_TIME: Duration = Duration::from_secs(120);

pub fn all(host: Arc<Host>) -> Router {
    let with_file = |routes: Router<_>, (path, kind, bytes): (&str, &'static str, &'static [u8])| {
        routes.route(path, get(move || async move { ([(header::CONTENT_TYPE, kind)], bytes) }))
    };
    PAGE.into_iter()
        .fold(Router::new(), with_file)
        .route("/api/view", get(view))
        .route("/api/gesture", post(gesture))
        .route("/api/photo", post(photo))
        .route("/api/rules", post(rules))
        .route("/api/picture", get(picture))
        .route("/api/verdict", get(verdict))
        .fallback(async || Refusal::new(StatusCode::NOT_FOUND, "there is no such page; scan the code on the laptop"))
        .layer(middleware::from_fn(guard))
        .with_state(host)
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Pass {
    key: String,
    phone: String,
}

/// A request that has shown the key.
#[derive(Clone)]
struct Caller {
    host: Arc<Host>,
    pass: Arc<Pass>,
    address: Option<IpAddr>,
}

impl FromRequestParts<Arc<Host>> for Caller {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, host: &Arc<Host>) -> HttpResult<Self> {
        let pass = Query::try_from_uri(&parts.uri).map(|Query(pass)| pass).unwrap_or_default();
        let caller = Self { host: host.clone(), pass: Arc::new(pass), address: address_in(&parts.headers) };
        caller.phone().map(|_| caller)
    }
}

impl Caller {
    /// The key is checked each time, so a new one shuts out a request that is already waiting.
    fn phone(&self) -> HttpResult<Arc<Mutex<Phone>>> {
        self.host.lobby().admit(&self.pass.key, &self.pass.phone, self.address, |was_displaced| {
            let mut phone = Phone::new(&self.pass.phone);
            if was_displaced {
                phone.lose_snap("Another phone took this one's place while it was away, so any snap was let go.");
            }
            phone
        })
    }

    async fn with_phone<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Phone, &Host) -> HttpResult<T> + Send + 'static,
    ) -> HttpResult<T> {
        let (mut phone, host) = (self.phone()?.lock_owned().await, self.host.clone());
        blocking(move || work(&mut phone, &host)).await?
    }

    async fn look(&self) -> HttpResult<Look> {
        self.with_phone(|phone, host| Ok(phone.look(host))).await
    }

    async fn draw(&self, jpeg: Drawing) -> HttpResult<Response> {
        let easel = self.host.easel.clone().acquire_owned().await;
        let jpeg = blocking(move || jpeg().inspect(|_| drop(easel))).await??;
        Ok(([(header::CONTENT_TYPE, "image/jpeg")], jpeg).into_response())
    }
}

async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> HttpResult<T> {
    let words = "that step failed inside tablesight; the game is safe, so try it again";
    tokio::task::spawn_blocking(work).await.map_err(|_| Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, words))
}

/// `too_long` is the refusal for more than `most` bytes, which is given before any is read if their number is stated.
async fn read(body: Body, most: usize, patience: Duration, too_long: fn() -> Refusal) -> HttpResult<Bytes> {
    if body.size_hint().lower() > most as u64 {
        return Err(too_long());
    }
    let is_stated = body.size_hint().exact().is_some();
    match timeout(patience, to_bytes(body, most)).await {
        Ok(Ok(bytes)) => Ok(bytes),
        Ok(Err(_)) if !is_stated => Err(too_long()),
        _ => Err(Refusal::new(StatusCode::REQUEST_TIMEOUT, "it did not all arrive; go nearer the wifi, and try again")),
    }
}

#[derive(Deserialize)]
struct Since {
    /// The tag of the look that the phone has.
    #[serde(default)]
    after: String,
}

async fn view(caller: Caller, Query(Since { after }): Query<Since>) -> HttpResult<Json<Look>> {
    let (mut changes, deadline) = (caller.host.changes(), Instant::now() + LONGEST_WAIT);
    loop {
        let look = caller.look().await?;
        if after != look.tag || Instant::now() >= deadline {
            return Ok(Json(look.since(&after)));
        }
        let until = if look.work.is_some() { Instant::now() + PROGRESS_EVERY } else { deadline };
        let _ = timeout_at(until, changes.changed()).await;
    }
}

async fn gesture(caller: Caller, body: Body) -> HttpResult<Json<Look>> {
    let too_long = || Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, "that is too much to type here; shorten it");
    let bytes = read(body, MOST_GESTURE_BYTES, GESTURE_TIME, too_long).await?;
    let gesture = Stamped::parse(&bytes)?;
    caller.with_phone(move |phone, host| phone.answer(gesture, host)).await?;
    caller.look().await.map(Json)
}

#[derive(Deserialize)]
struct Destination {
    to: PhoneTab,
}

async fn photo(caller: Caller, Query(Destination { to }): Query<Destination>, body: Body) -> HttpResult<Json<Look>> {
    // Read before any other refusal, since a browser hears no answer while it is still sending.
    let _room = caller.host.uploads.try_acquire().map_err(|_| Refusal::busy())?;
    let bytes = read(body, MOST_BYTES, UPLOAD_TIME, too_large).await?;
    caller.with_phone(move |phone, host| phone.take_photo(to, &bytes, host)).await?;
    tokio::spawn(caller.host.clone().make_room());
    caller.look().await.map(Json)
}

async fn rules(caller: Caller, body: Body) -> HttpResult<Json<Look>> {
    let too_long =
        || Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, "that file is far larger than any rules; choose another");
    let bytes = read(body, MOST_RULES_BYTES, GESTURE_TIME, too_long).await?;
    caller.with_phone(move |phone, host| phone.take_rules(&bytes, host)).await?;
    caller.look().await.map(Json)
}

async fn picture(caller: Caller, Query(wanted): Query<Wanted>) -> HttpResult<Response> {
    caller.draw(caller.with_phone(move |phone, host| phone.picture(wanted, host)).await?).await
}

async fn verdict(caller: Caller) -> HttpResult<Response> {
    caller.draw(caller.with_phone(|phone, host| phone.verdict(host)).await?).await
}
