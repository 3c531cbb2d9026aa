//! A browser. Each thread is a worker that the page starts, and all of them share one memory.

use rayon::{ThreadBuilder, ThreadPool, ThreadPoolBuilder};
use std::sync::LazyLock;
use std::sync::mpsc::{SyncSender, sync_channel};
use wasm_bindgen::prelude::{JsError, wasm_bindgen};

type Work = Box<dyn FnOnce() + Send>;
type Answer = Result<Option<Vec<u8>>, String>;

/// `browser/page/worker.js` passes each on to the page.
pub mod page {
    use super::{Answer, SyncSender, Work, wasm_bindgen};

    #[wasm_bindgen(js_namespace = page)]
    extern "C" {
        pub(super) fn spawn(work: *mut Work);
        pub(super) fn ask(asker: *mut SyncSender<Answer>, verb: &str, key: &str, bytes: &[u8]);
        pub(super) fn fail(cause: &str);
        /// There is something new to show.
        pub fn wake();
    }
}

pub fn now_ms() -> i64 {
    js_sys::Date::now() as i64
}

pub fn time_zone() -> jiff::tz::TimeZone {
    let seconds_ahead = -60.0 * js_sys::Date::new_0().get_timezone_offset();
    jiff::tz::Offset::from_seconds(seconds_ahead as i32).unwrap_or(jiff::tz::Offset::UTC).to_time_zone()
}

pub fn load_system_fonts(_: &mut cosmic_text::fontdb::Database) {}

/// Does the work in a pool of its own, and waits without taking on any other. A panic ends the whole program here.
pub fn apart<T: Send>(work: impl FnOnce() -> T + Send) -> Option<T> {
    // rten can start no pool in a browser, so its loops run in whichever pool calls it.
    static POOL: LazyLock<Option<ThreadPool>> =
        LazyLock::new(|| ThreadPoolBuilder::new().num_threads(1).spawn_handler(on_a_worker).build().ok());
    let (reply, answer) = sync_channel(1);
    let work: Box<dyn FnOnce() + Send + '_> = Box::new(move || _ = reply.send(work()));
    // SAFETY: nothing that the work borrows can end before it has replied, since this waits for that.
    POOL.as_ref()?.spawn(unsafe { std::mem::transmute::<Box<dyn FnOnce() + Send + '_>, Work>(work) });
    answer.recv().ok()
}

pub fn spawn(work: impl FnOnce() + Send + 'static) {
    page::spawn(Box::into_raw(Box::new(Box::new(work) as Work)));
}

/// They are larger than all the rest, so they are loaded after it. It waits for them.
pub fn judge_weights() -> &'static [u8] {
    static WEIGHTS: LazyLock<Vec<u8>> =
        LazyLock::new(|| ask("load", "judge.onnx", &[]).ok().flatten().unwrap_or_default());
    &WEIGHTS
}

/// Has the page do what only it can, and waits. An error is the name of the exception.
pub fn ask(verb: &str, key: &str, bytes: &[u8]) -> Answer {
    let (reply, answer) = sync_channel(1);
    page::ask(Box::into_raw(Box::new(reply)), verb, key, bytes);
    answer.recv().map_err(|error| error.to_string())?
}

fn on_a_worker(thread: ThreadBuilder) -> std::io::Result<()> {
    spawn(|| thread.run());
    Ok(())
}

#[wasm_bindgen]
pub fn start_threads(count: usize) -> Result<(), JsError> {
    std::panic::set_hook(Box::new(|panic| page::fail(&panic.to_string())));
    Ok(ThreadPoolBuilder::new().num_threads(count).spawn_handler(on_a_worker).build_global()?)
}

/// # Safety
/// `work` is what [`page::spawn`] was given, once.
#[wasm_bindgen]
pub unsafe fn run(work: *mut Work) {
    (unsafe { Box::from_raw(work) })();
}

/// # Safety
/// `asker` is what [`page::ask`] was given, once.
#[wasm_bindgen]
pub unsafe fn answer(asker: *mut SyncSender<Answer>, bytes: Option<Vec<u8>>, failure: Option<String>) {
    _ = unsafe { Box::from_raw(asker) }.send(failure.map_or(Ok(bytes), Err));
}
