//! What the first release accepted, stored and replied still holds. Its files are in `tests/fixtures/release-1`.

use super::{run, sample};
use serde_json::Value;
use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;
use tempfile::TempDir;

const RELEASE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/release-1");

#[derive(serde::Deserialize)]
struct Case {
    command: String,
    reply: Value,
    /// What it wrote to `events.json`.
    events: Option<Value>,
}

fn cases(group: &str) -> Vec<Case> {
    let lines = fs::read_to_string(format!("{RELEASE}/replies/{group}.jsonl")).unwrap();
    let cases: Vec<Case> = lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(cases.len() >= 3);
    cases
}

/// A copy of the release's files, since opening a game may write to it, and a folder of photos with a bad one.
fn workplace() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for part in ["", "situations"] {
        fs::create_dir_all(folder.path().join(part)).unwrap();
        for file in Path::new(RELEASE).join(part).read_dir().unwrap().flatten().filter(|file| file.path().is_file()) {
            fs::copy(file.path(), folder.path().join(part).join(file.file_name())).unwrap();
        }
    }
    let photos = folder.path().join("photos");
    fs::create_dir(&photos).unwrap();
    fs::write(photos.join("00.jpg"), "not a photo").unwrap();
    for name in ["01.jpg", "02.jpg"] {
        fs::copy(sample(&format!("crossroads/photos/{name}")), photos.join(name)).unwrap();
    }
    folder
}

fn reply_in(folder: &TempDir, command: &str) -> Value {
    let words = command.split(' ').map(|word| word.strip_prefix("samples/").map_or_else(|| word.into(), sample));
    let mut program = Command::new(env!("CARGO_BIN_EXE_tablesight"));
    let output = program.current_dir(folder).args(words).arg("--json").output().unwrap();
    assert!(output.status.success(), "{command}: {}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

/// Objects may have gained keys, and nothing else may differ.
fn assert_same(then: &Value, now: &Value, path: &str) {
    match (then, now) {
        (Value::Object(then), Value::Object(now)) => {
            for (key, then) in then {
                let path = format!("{path}.{key}");
                assert_same(then, now.get(key).unwrap_or_else(|| panic!("{path} is gone")), &path);
            }
        }
        (Value::Array(then), Value::Array(now)) if then.len() == now.len() => {
            for (index, (then, now)) in then.iter().zip(now).enumerate() {
                assert_same(then, now, &format!("{path}[{index}]"));
            }
        }
        _ => assert_eq!(then, now, "{path}"),
    }
}

/// Each key path, alone and with its type. A list's items share one path, and null has no type.
fn shape(value: &Value, path: &str) -> BTreeSet<String> {
    let (kind, mut paths) = match value {
        Value::Null => return [path.into()].into(),
        Value::Bool(_) => ("boolean", BTreeSet::new()),
        Value::Number(_) => ("number", BTreeSet::new()),
        Value::String(_) => ("string", BTreeSet::new()),
        Value::Array(items) => ("list", items.iter().flat_map(|item| shape(item, &format!("{path}[]"))).collect()),
        Value::Object(keys) => {
            ("object", keys.iter().flat_map(|(key, it)| shape(it, &format!("{path}.{key}"))).collect())
        }
    };
    paths.extend([path.into(), format!("{path}: {kind}")]);
    paths
}

fn assert_keys_are_kept(group: &str) {
    let folder = workplace();
    for Case { command, reply, .. } in cases(group) {
        let (then, now) = (shape(&reply, ""), shape(&reply_in(&folder, &command), ""));
        let lost: Vec<_> = then.difference(&now).collect();
        assert!(lost.is_empty(), "`{command}` has lost {lost:#?}");
    }
}

#[test]
fn stored_games_replay_and_report_as_they_did() {
    let folder = workplace();
    for Case { command, reply, events } in cases("games") {
        assert_same(&reply, &reply_in(&folder, &command), &command);
        if let Some(mut then) = events {
            let now: Value = serde_json::from_slice(&fs::read(folder.path().join("events.json")).unwrap()).unwrap();
            assert!(shape(&then, "").is_subset(&shape(&now, "")), "{command}");
            // A sentence may be reworded; what it tells of may not change.
            for event in then["events"].as_array_mut().unwrap() {
                event.as_object_mut().unwrap().remove("told");
            }
            assert_same(&then, &now, &command);
        }
    }
}

#[test]
fn every_command_and_flag_is_still_accepted() {
    // The help is printed only once every word before it has been accepted.
    let accepts = |line: &str| run(&line.split(' ').chain(["--help"]).collect::<Vec<_>>()).status.success();
    assert!(!accepts("detect --tables file") && !accepts("rules lists"));
    let lines = fs::read_to_string(format!("{RELEASE}/commands.txt")).unwrap();
    assert_eq!(lines.lines().count(), 38);
    assert_eq!(lines.lines().filter(|line| !accepts(line)).collect::<Vec<_>>(), [""; 0]);
    assert!(run(&["--version"]).status.success());
}

#[test]
fn odds_rolls_rules_and_forces_keep_their_keys() {
    assert_keys_are_kept("rules");
}

#[test]
fn calibration_and_cameras_keep_their_keys() {
    assert_keys_are_kept("calibration");
}

#[test]
fn detect_measure_and_record_keep_their_keys() {
    assert_keys_are_kept("survey");
}

#[test]
fn shots_keep_their_keys_through_close_calls_and_follow_ups() {
    assert_keys_are_kept("shots");
}
