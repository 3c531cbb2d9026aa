//! The two networks that are built into the program. Each is loaded when it is first needed.

use super::DetectError;
use rten::{Model, ModelOptions};
use std::sync::LazyLock;

pub fn finder() -> Result<&'static Model, DetectError> {
    static MODEL: LazyLock<Result<Model, String>> =
        LazyLock::new(|| load(include_bytes!("../../../models/finder.onnx")));
    MODEL.as_ref().map_err(failed)
}

pub fn judge() -> Result<&'static Model, DetectError> {
    static MODEL: LazyLock<Result<Model, String>> =
        LazyLock::new(|| load(include_bytes!("../../../models/judge.onnx")));
    MODEL.as_ref().map_err(failed)
}

fn load(onnx: &'static [u8]) -> Result<Model, String> {
    let load =
        move || ModelOptions::with_all_ops().prepack_weights(true).load_static_slice(onnx).map_err(|e| e.to_string());
    // On a thread of its own: a rayon worker takes on other jobs while it waits, and they would wait for this one.
    std::thread::spawn(load).join().unwrap_or_else(|_| Err("its weights are damaged".into()))
}

pub fn failed(cause: impl ToString) -> DetectError {
    DetectError::Network(cause.to_string())
}
