//! The phone's page with no laptop. It asks what it would ask a laptop, and a worker answers by calling [`request`].

mod alone;
mod files;
mod shelf;
mod storage;

use crate::host::page;
use crate::panels::PhoneTab;
use crate::phones::{Drawing, HttpResult, Phone, Refusal, Stamped, Wanted};
use alone::Alone;
use serde::Deserialize;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use wasm_bindgen::prelude::{JsError, wasm_bindgen};

static APP: LazyLock<(Alone, Mutex<Phone>)> = LazyLock::new(|| {
    let (alone, phone) = Alone::restored(Arc::new(page::wake));
    (alone, phone.into())
});

#[derive(Deserialize)]
#[serde(tag = "route", rename_all = "kebab-case")]
enum Request {
    View { after: String },
    Gesture,
    Photo { to: PhoneTab },
    Rules,
    OpenGame,
    Picture(Wanted),
    Verdict,
    Report,
    GameFile,
}

/// An error is a sentence for the player.
#[wasm_bindgen]
pub fn request(request: &str, body: Vec<u8>) -> Result<Vec<u8>, JsError> {
    answer(serde_json::from_str(request)?, &body).map_err(|refusal| JsError::new(&refusal.sentence()))
}

fn phone() -> MutexGuard<'static, Phone> {
    APP.1.lock().unwrap_or_else(PoisonError::into_inner)
}

fn draw(choose: impl FnOnce(&mut Phone) -> HttpResult<Drawing>) -> HttpResult<Vec<u8>> {
    let drawing = choose(&mut phone())?;
    drawing()
}

fn answer(request: Request, body: &[u8]) -> HttpResult<Vec<u8>> {
    let (alone, mut known) = (&APP.0, String::new());
    match request {
        Request::View { after } => known = after,
        Request::Gesture => phone().answer(Stamped::parse(body)?, alone)?,
        Request::Photo { to } => alone.take_photo(&mut phone(), to, body)?,
        Request::Rules => phone().take_rules(body, alone)?,
        Request::OpenGame => phone().open_game(alone, || alone.import(body))?,
        Request::Picture(wanted) => return draw(|phone| phone.picture(wanted, alone)),
        Request::Verdict => return draw(|phone| phone.verdict(alone)),
        Request::Report => return Ok(alone.report()?),
        Request::GameFile => return Ok(alone.game()?.with_game(|game| files::export(game.log()))?),
    }
    let mut phone = phone();
    let mut look = phone.look(alone);
    look.unsaved = look.unsaved.or(alone.keep(&mut phone));
    serde_json::to_vec(&look.since(&known)).map_err(Refusal::of)
}
