//! `survey` on the sample walk, and later photos on its map.

use crate::{json, refusal, sample};
use serde_json::Value;
use std::sync::LazyLock;

/// On the man whom the last snap shows before a wall, then on the one behind it.
const PAST_THE_WALL: &str = "645,388:833,644";
const TRUE_RANGE_IN: f64 = 6.43;

fn kept(name: &str) -> String {
    format!("{}/walk-{name}", env!("CARGO_TARGET_TMPDIR"))
}

/// The reply, then the table and the terrain.
static MAPPED: LazyLock<(Value, String, String)> = LazyLock::new(|| {
    let (table, terrain, walk, stray) =
        (kept("table.json"), kept("terrain.json"), sample("walk/walk"), sample("snapshot/photo.jpg"));
    (json(&["survey", &walk, &stray, "--size", "4x6ft", "-o", &table, "--terrain-out", &terrain]), table, terrain)
});

fn on_the_map(words: &[&str]) -> Value {
    json(&[words, &["--table", &MAPPED.1, "--terrain", &MAPPED.2]].concat())
}

fn pieces(file: &str) -> Vec<(String, f64)> {
    let terrain: Value = serde_json::from_slice(&std::fs::read(file).unwrap()).unwrap();
    let piece = |it: &Value| (it["kind"].as_str().unwrap().to_owned(), it["height_in"].as_f64().unwrap());
    let mut pieces = Vec::from_iter(terrain["terrain"].as_array().unwrap().iter().map(piece));
    pieces.sort_by(|a, b| a.partial_cmp(b).unwrap());
    pieces
}

fn range_holds(measurement: &Value) {
    let [inches, error] = ["distance_in", "uncertainty_in"].map(|key| measurement[key].as_f64().unwrap());
    assert!((inches - TRUE_RANGE_IN).abs() < error.min(0.15), "{measurement}");
}

#[test]
fn a_walk_gives_its_terrain_and_leaves_out_a_photo_of_another_table() {
    assert_eq!(MAPPED.0["unplaced"], serde_json::json!(["photo.jpg"]));
    assert!((MAPPED.0["size_in"][0].as_f64().unwrap() - 72.0).abs() < 0.1, "{}", MAPPED.0);
    let (found, real) = (pieces(&MAPPED.2), pieces(&sample("walk/terrain.json")));
    assert_eq!(found.len(), real.len(), "{found:?}");
    for ((kind, height_in), (real_kind, real_in)) in found.iter().zip(&real) {
        assert!(kind == real_kind && (kind == "woods" || (height_in - real_in).abs() < 0.25), "{found:?} for {real:?}");
    }
}

#[test]
fn a_snap_has_range_sight_and_cover_with_no_size_of_base() {
    let reply = on_the_map(&["measure", &sample("walk/photos/02.jpg"), "--pair", PAST_THE_WALL]);
    let shot = &reply["measurements"][0];
    range_holds(shot);
    assert_eq!([&shot["sight"], &shot["cover"]], ["partial", "hard"]);
    assert_eq!(reply["warnings"], serde_json::json!([]));
}

#[test]
fn spots_are_located_as_far_apart_as_they_are_and_one_outside_the_photo_is_refused() {
    let spots = ["--at", "645,388", "--at", "833,644", "--at", "9000,1"];
    let reply = on_the_map(&[&["locate", &sample("walk/photos/02.jpg")], &spots[..]].concat());
    let along = |axis: usize| {
        reply["places"][0]["at_in"][axis].as_f64().unwrap() - reply["places"][1]["at_in"][axis].as_f64().unwrap()
    };
    assert!((along(0).hypot(along(1)) - 7.1).abs() < 0.3, "{reply}");
    assert!(reply["places"][2]["error"].as_str().unwrap().contains("outside the photo"));
}

#[test]
fn a_photo_that_is_not_on_the_map_says_so_and_goes_by_its_bases() {
    let words = ["measure", &sample("snapshot/photo.jpg"), "--pair", "596,909:509,148"];
    assert!(refusal(&[&words[..], &["--table", &MAPPED.1]].concat()).contains("cannot be placed on the map"));
    let (reply, alone) =
        (on_the_map(&[&words[..], &["--bases", "25mm"]].concat()), json(&[&words[..], &["--bases", "25mm"]].concat()));
    assert_eq!(reply["measurements"], alone["measurements"]);
    assert!(reply["warnings"].to_string().contains("could not be placed on the map"));
}

#[test]
fn a_wall_that_has_been_taken_away_is_noticed() {
    let mut snap = image::open(sample("walk/photos/02.jpg")).unwrap().into_rgb8();
    let mat = Vec::from_iter((0..64 * 64).map(|at| *snap.get_pixel(1100 + at % 64, 800 + at / 64)));
    for (x, y, pixel) in snap.enumerate_pixels_mut().filter(|(x, y, _)| x.abs_diff(800) < 200 && y.abs_diff(600) < 150)
    {
        *pixel = mat[(y % 64 * 64 + x % 64) as usize];
    }
    snap.save(kept("no-wall.png")).unwrap();
    let reply = on_the_map(&["locate", &kept("no-wall.png"), "--at", "800,600"]);
    assert!(reply["warnings"].to_string().contains("a wall in this photo is not where the map has it"), "{reply}");
}

/// The sample's terrain with its hedges turned, so that to the program it is the true ones that have moved.
fn with_hedges_moved() -> String {
    let mut terrain: Value = serde_json::from_slice(&std::fs::read(&MAPPED.2).unwrap()).unwrap();
    for hedge in terrain["terrain"].as_array_mut().unwrap().iter_mut().filter(|piece| piece["kind"] == "hedge") {
        let corners: Vec<[f64; 2]> = serde_json::from_value(hedge["outline_in"].take()).unwrap();
        let [left, top] = [0, 1].map(|axis| corners.iter().map(|at| at[axis]).sum::<f64>() / corners.len() as f64);
        let moved = |&[x, y]: &[f64; 2]| [left - (y - top), top + (x - left)];
        hedge["outline_in"] = serde_json::json!(Vec::from_iter(corners.iter().map(moved)));
    }
    std::fs::write(kept("moved.json"), terrain.to_string()).unwrap();
    kept("moved.json")
}

#[test]
fn a_hedge_that_has_been_moved_gives_no_cover_where_it_stood() {
    let mut terrain: Value = serde_json::from_slice(&std::fs::read(&MAPPED.2).unwrap()).unwrap();
    let pieces = terrain["terrain"].as_array_mut().unwrap();
    pieces.retain(|piece| piece["kind"] == "hedge");
    // That puts one in front of the target, where it would give soft cover.
    for corner in pieces.iter_mut().flat_map(|hedge| hedge["outline_in"].as_array_mut().unwrap()) {
        *corner = serde_json::json!([corner[0].as_f64().unwrap() - 7.7, corner[1].as_f64().unwrap() + 0.3]);
    }
    let (photo, file) = (sample("walk/photos/02.jpg"), kept("slid.json"));
    std::fs::write(&file, terrain.to_string()).unwrap();
    let reply = json(&["measure", &photo, "--table", &MAPPED.1, "--terrain", &file, "--pair", PAST_THE_WALL]);
    assert_eq!([&reply["measurements"][0]["sight"], &reply["measurements"][0]["cover"]], ["clear", "none"]);
    assert!(reply["warnings"].to_string().contains("a hedge has been moved"), "{reply}");
}

#[test]
fn a_games_own_photos_follow_a_hedge_that_has_been_moved_and_say_so_once() {
    let (photos, terrain) = (kept("twice"), with_hedges_moved());
    std::fs::create_dir_all(&photos).unwrap();
    let snap = image::open(sample("walk/photos/02.jpg")).unwrap();
    snap.save(format!("{photos}/1.png")).unwrap();
    snap.brighten(3).save(format!("{photos}/2.png")).unwrap();
    let reply =
        json(&["record", &photos, "--table", &MAPPED.1, "--terrain", &terrain, "--replace", "-o", &kept("moved.game")]);
    assert_eq!(
        reply["warnings"],
        serde_json::json!(["1.png: a hedge has been moved, and is taken where this photo shows it"])
    );
}

#[test]
fn a_game_is_recorded_on_the_map_from_two_viewpoints() {
    let reply = on_the_map(&["record", &sample("walk/photos"), "--replace", "-o", &kept("played.game")]);
    let replay = json(&["replay", &kept("played.game")]);
    let seen = |frame: &Value| frame["units"].as_array().unwrap().iter().filter(|unit| unit["hidden"] == false).count();
    let seen = Vec::from_iter(replay["frames"].as_array().unwrap().iter().map(seen));
    assert!(seen.len() == 2 && seen[0] >= 10 && seen[1] >= 2, "{seen:?} {reply}");
}

#[test]
fn a_table_from_one_photo_and_four_corners_serves_a_later_snap() {
    let (photo, table) = (sample("walk/walk/01.jpg"), kept("corners.json"));
    let corners = &json(&["calibrate", "check", &photo, "--table", &MAPPED.1])["corners_px"];
    let corners = [0, 1, 2, 3].map(|corner| format!("{},{}", corners[corner][0], corners[corner][1]));
    let [a, b, c, d] = corners.each_ref().map(String::as_str);
    json(&["calibrate", "table", &photo, "--size", "6x4ft", "-o", &table, "--corners", a, b, c, d]);
    range_holds(
        &json(&["measure", &sample("walk/photos/02.jpg"), "--table", &table, "--pair", PAST_THE_WALL])["measurements"]
            [0],
    );
}

#[test]
fn too_few_photos_or_photos_of_different_tables_make_no_map() {
    let [a, b, c] = ["walk/walk/01.jpg", "snapshot/photo.jpg", "crossroads/empty.jpg"].map(sample);
    let table = kept("none.json");
    assert!(refusal(&["survey", &a, &b, "--size", "6x4ft", "-o", &table]).contains("3 to 40 photos, and there are 2"));
    assert!(refusal(&["survey", &a, &b, &c, "--size", "6x4ft", "-o", &table]).contains("the same ground"));
    assert!(!std::path::Path::new(&table).exists());
}
