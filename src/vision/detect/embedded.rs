//! The networks that are built into the program. Each is loaded when it is first needed.

use super::DetectError;
use rten::{Model, ModelOptions, Value};
use std::cell::Cell;
use std::sync::LazyLock;

/// Runs that wait on one stack. A few keep rten's pool busy, which is a little quicker than one at a time,
/// and each holds up to 20 MB.
pub const MOST_WAITING: usize = 3;

/// Proposes bases, for an eighth of the finder's sums.
pub static SCOUT: Network = Network(LazyLock::new(|| load(include_bytes!("../../../models/scout.onnx"))));
pub static FINDER: Network = Network(LazyLock::new(|| load(include_bytes!("../../../models/finder.onnx"))));
pub static JUDGE: Network = Network(LazyLock::new(|| load(crate::host::judge_weights())));

pub struct Network(LazyLock<Result<Model, String>>);

impl Network {
    pub fn model(&self) -> Result<&Model, DetectError> {
        self.0.as_ref().map_err(failed)
    }

    #[cfg_attr(windows, allow(clippy::missing_const_for_thread_local, reason = "it overlooks the const under MinGW"))]
    pub fn run(&self, planes: Value) -> Result<Value, DetectError> {
        thread_local!(static WAITING: Cell<usize> = const { Cell::new(0) });
        let model = self.model()?;
        let run = || model.run_one(planes.into(), None).map_err(|e| e.to_string());
        WAITING.set(WAITING.get() + 1);
        let answer = if WAITING.get() < MOST_WAITING { run() } else { apart(run) };
        WAITING.set(WAITING.get() - 1);
        answer.map_err(failed)
    }
}

fn load(onnx: &'static [u8]) -> Result<Model, String> {
    apart(|| ModelOptions::with_all_ops().prepack_weights(true).load_static_slice(onnx).map_err(|e| e.to_string()))
}

/// A rayon worker takes on other jobs while it waits for rten's pool. Those would wait for a load in turn, or pile up
/// until its stack overflows. Waiting for a plain thread, it takes none.
fn apart<T: Send>(work: impl FnOnce() -> Result<T, String> + Send) -> Result<T, String> {
    crate::host::apart(work).unwrap_or_else(|| Err("its weights are damaged".into()))
}

pub fn failed(cause: impl ToString) -> DetectError {
    DetectError::Network(cause.to_string())
}
