//! Runs the program as a player or a script would.

use serde_json::Value;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

mod armour;
mod calibrate;
mod compat;
mod game;
mod live;
mod map;
mod play;
mod roll;
mod survey;

/// A file under `samples/`.
fn sample(name: &str) -> String {
    format!("{}/samples/{name}", env!("CARGO_MANIFEST_DIR"))
}

fn run<S: AsRef<OsStr>>(words: &[S]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_tablesight")).args(words).output().unwrap()
}

/// The reply to a command that must succeed.
fn json<S: AsRef<OsStr>>(words: &[S]) -> Value {
    let words: Vec<&OsStr> = words.iter().map(AsRef::as_ref).chain([OsStr::new("--json")]).collect();
    let output = run(&words);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

/// The message of a command that must be refused.
fn refusal<S: AsRef<OsStr>>(words: &[S]) -> String {
    let output = run(words);
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(1), "{message}");
    assert!(output.stdout.is_empty());
    message
}

/// Calibrates the sample table from its cards, in `folder`.
fn sample_table(folder: &Path) -> String {
    let truth: Value = serde_json::from_slice(&std::fs::read(sample("crossroads/truth.json")).unwrap()).unwrap();
    let table: PathBuf = folder.join("table.json");
    let table = table.to_str().unwrap();
    json(&[
        "calibrate",
        "table",
        &sample("crossroads/empty.jpg"),
        "--size",
        truth["size"].as_str().unwrap(),
        "-o",
        table,
    ]);
    table.into()
}
