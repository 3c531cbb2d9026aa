//! `calibrate lens`, `table`, `check` and `print`.

use crate::{json, refusal, run, sample};
use std::path::Path;

const CORNERS: [&str; 5] = ["--corners", "346,83", "1569,40", "1629,990", "335,1013"];

fn within(folder: &Path, name: &str) -> String {
    folder.join(name).to_str().unwrap().into()
}

fn files_in(folder: &Path) -> usize {
    std::fs::read_dir(folder).unwrap().count()
}

#[test]
fn a_lens_and_the_cards_give_the_cameras_place() {
    let folder = tempfile::tempdir().unwrap();
    let [lens, table] = ["lens.json", "Ma Table é.json"].map(|name| within(folder.path(), name));
    let mut words = ["calibrate", "lens", "--chessboard", "9x6", "-o", &lens].map(String::from).to_vec();
    words.extend((1..=8).map(|view| sample(&format!("chessboard/0{view}.jpg"))));
    words.push(sample("crossroads/terrain.json"));
    let reply = json(&words);
    assert!((reply["matrix"][0][0].as_f64().unwrap() - 1386.0).abs() < 5.0, "{reply}");
    assert!(reply["rms_px"].as_f64().unwrap() < 0.3);
    assert_eq!(reply["distortion"].as_array().unwrap().len(), 5);
    assert_eq!(reply["left_out"], serde_json::json!([sample("crossroads/terrain.json")]));

    let photo = sample("crossroads/empty.jpg");
    let reply = json(&["calibrate", "table", &photo, "--size", "80x60cm", "--lens", &lens, "-o", &table]);
    assert!((reply["camera_in"][2].as_f64().unwrap() - 34.616).abs() < 0.3, "{reply}");
}

#[test]
fn clicked_corners_are_checked_by_tape_and_grid() {
    let folder = tempfile::tempdir().unwrap();
    let [table, grid] = ["table.json", "grid.jpg"].map(|name| within(folder.path(), name));
    let photo = sample("crossroads/photos/01.jpg");
    let words = ["calibrate", "table", &photo, "--size", "80x60cm", "--grid", &grid, "-o", &table];
    let reply = json(&[&words[..], &CORNERS, &["--taped", "347,83:1630,991=1m"]].concat());
    assert_eq!(reply["taped"][0]["agrees"], true, "{reply}");
    assert_eq!(image::image_dimensions(&grid).unwrap(), (1920, 1080));

    let output = run(&["calibrate", "check", &photo, "--table", &table, "--taped", "347,83:1630,991=40in"]);
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(text.contains("-0.6") && text.contains("DISAGREE"), "{text}");
}

#[test]
fn a_refusal_leaves_no_file_and_spares_the_old_one() {
    let folder = tempfile::tempdir().unwrap();
    let [old, grid, astray] = ["old.json", "grid.png", "no/folder.json"].map(|name| within(folder.path(), name));
    std::fs::write(&old, "kept").unwrap();
    let (photo, board) = (sample("crossroads/empty.jpg"), sample("chessboard/01.jpg"));
    let table = ["calibrate", "table", "--size", "80x60cm", "--grid", &grid, "-o"];
    let cases = [
        ([&table[..], &[&old, &photo, "--corners", "346,83", "1569,40", "335,1013", "1629,990"]].concat(), "bow tie"),
        ([&table[..], &[&old, &board]].concat(), "cards 0, 1, 2 and 3 are hidden"),
        ([&table[..4], &["-o", &astray, &photo]].concat(), "cannot write"),
        ([&table[..], &[&old, &photo, "--lens", &old]].concat(), "is read by this command"),
        ([&["calibrate", "lens", "-o", &old][..], &[board.as_str(); 12]].concat(), "too alike"),
    ];
    for (words, cause) in cases {
        let message = refusal(&words);
        assert!(message.contains(cause), "{message}");
        assert_eq!((files_in(folder.path()), std::fs::read_to_string(&old).unwrap()), (1, "kept".into()));
    }
}

#[test]
fn a_photo_is_never_written_over() {
    let folder = tempfile::tempdir().unwrap();
    let photo = within(folder.path(), "table.jpg");
    std::fs::copy(sample("crossroads/empty.jpg"), &photo).unwrap();
    let (before, table) = (std::fs::read(&photo).unwrap(), within(folder.path(), "table.json"));
    refusal(&["calibrate", "lens", "-o", &photo, &sample("chessboard/01.jpg")]);
    refusal(&["calibrate", "print", "-o", &photo]);
    refusal(&["calibrate", "table", &photo, "--size", "80x60cm", "-o", &photo]);
    refusal(&["calibrate", "table", &photo, "--size", "80x60cm", "--grid", &photo, "-o", &table]);
    assert!(std::fs::read(&photo).unwrap() == before);
}

#[test]
fn print_writes_the_chosen_paper() {
    let folder = tempfile::tempdir().unwrap();
    let pdf = within(folder.path(), "targets.pdf");
    json(&["calibrate", "print", "--paper", "Letter", "-o", &pdf]);
    assert!(String::from_utf8_lossy(&std::fs::read(pdf).unwrap()).contains("/MediaBox [0 0 612 792]"));
}
