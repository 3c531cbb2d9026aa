//! `detect` and `measure` on rendered vehicles that the detector was not trained on: scene 900021 of `models/scenes`.

use crate::{json, refusal};
use serde_json::Value;

const PHOTO: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/armour/photo.jpg");
const TABLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/armour/table.json");
const TURRET_OF_THE_NEAREST_GREY_TANK: &str = "286,100";

fn pair(value: &Value) -> [f64; 2] {
    [0, 1].map(|index| value[index].as_f64().unwrap())
}

fn detect(options: &[&str]) -> Vec<Value> {
    json(&[&["detect", PHOTO], options].concat())["bases"].as_array().unwrap().clone()
}

fn grey_tanks(finds: &[Value]) -> usize {
    finds.iter().map(|find| pair(&find["px"])).filter(|&[x, y]| x > 260.0 && y < 135.0).count()
}

#[test]
fn a_click_on_the_nose_turret_or_tail_fits_the_whole_hull_without_its_gun() {
    let hulls = [
        ([40.55, 42.86], [2.32, 1.03], ["232,247", "211,255", "191,277"]),
        ([43.02, 36.79], [2.23, 0.93], ["263,101", TURRET_OF_THE_NEAREST_GREY_TANK, "309,112"]),
    ];
    for (at_in, size_in, clicks) in hulls {
        let pairs = clicks.map(|click| format!("--pair={click}:{click}"));
        let reply = json(&["measure", PHOTO, "--table", TABLE, &pairs[0], &pairs[1], &pairs[2]]);
        for index in 0..3 {
            let hull = &reply["measurements"][index]["shooter"];
            let is_near = |key: &str, truth: [f64; 2], slack_in: f64| {
                pair(&hull[key]).iter().zip(truth).all(|(found, truth)| (found - truth).abs() < slack_in)
            };
            assert!(
                hull["shape"] == "rect" && is_near("at_in", at_in, 0.125) && is_near("size_in", size_in, 0.25),
                "{hull}"
            );
        }
    }
}

#[test]
fn tanks_are_reported_as_vehicles_with_or_without_a_table() {
    for options in [&[][..], &["--table", TABLE]] {
        let finds = detect(options);
        assert!(finds.iter().filter(|find| find["kind"] == "vehicle").count() >= 7, "{finds:?}");
        assert!(grey_tanks(&finds) >= 3, "{finds:?}");
    }
}

#[test]
fn one_example_speaks_for_its_platoon() {
    for table in [&[][..], &["--table", TABLE]] {
        let with = |option| detect(&[table, &[option, TURRET_OF_THE_NEAREST_GREY_TANK]].concat());
        let (plain, liked, unliked) = (detect(table), with("--like"), with("--unlike"));
        assert!(grey_tanks(&unliked) == 0 && unliked.len() >= 3, "{unliked:?}");
        let confidence = |finds: &[Value]| {
            let next_in_line =
                finds.iter().find(|find| (60.0..95.0).contains(&pair(&find["px"])[1]) && pair(&find["px"])[0] > 260.0);
            next_in_line.unwrap()["confidence"].as_f64().unwrap()
        };
        assert!(confidence(&liked) > confidence(&plain), "{liked:?}");
    }
    assert!(refusal(&["detect", PHOTO, "--like", "900,100"]).contains("outside this 384x384 photo"));
}
