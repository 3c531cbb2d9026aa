//! `detect` and `measure` on the sample game, against its truth. These hold the detector's accuracy.

use crate::{json, refusal, run, sample, sample_table};
use serde_json::Value;
use std::path::Path;

/// A base that shows less of itself is neither a miss nor a false find.
const WELL_SEEN: f64 = 0.8;

fn truth() -> Value {
    serde_json::from_slice(&std::fs::read(sample("crossroads/truth.json")).unwrap()).unwrap()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

fn apart(a: &Value, b: &Value) -> f64 {
    (number(&a[0]) - number(&b[0])).hypot(number(&a[1]) - number(&b[1]))
}

fn pixel(value: &Value) -> String {
    format!("{},{}", value[0], value[1])
}

fn words(words: &[&str]) -> Vec<String> {
    words.iter().map(ToString::to_string).collect()
}

fn photo() -> String {
    sample("crossroads/photos/01.jpg")
}

/// A fixed camera, with everything that can be known.
fn rig(folder: &Path) -> Vec<String> {
    let (terrain, empty) = (sample("crossroads/terrain.json"), sample("crossroads/empty.jpg"));
    words(&["--table", &sample_table(folder), "--terrain", &terrain, "--empty", &empty, "--bases", "25mm,32mm"])
}

/// One photo and four clicks.
fn walk_up(folder: &Path) -> Vec<String> {
    let table = folder.join("clicked.json").display().to_string();
    let mut calibrate = words(&["calibrate", "table", &photo(), "--size", "80x60cm", "-o", &table, "--corners"]);
    calibrate.extend(list(&truth()["corner_clicks"]).iter().map(pixel));
    json(&calibrate);
    words(&["--table", &table, "--terrain", &sample("crossroads/terrain.json")])
}

/// How many well-seen bases `detect` misses, and how many of its finds are false.
fn misses_and_false_finds(setup: &[String]) -> (usize, usize) {
    let (truth, reply) = (truth(), json(&[&words(&["detect", &photo()]), setup].concat()));
    let (units, finds) = (list(&truth["photos"][0]["units"]), list(&reply["bases"]));
    let same = |unit: &Value, find: &Value| apart(&unit["px"], &find["px"]) < 10.0;
    let missed = |unit: &&Value| number(&unit["visible"]) >= WELL_SEEN && !finds.iter().any(|find| same(unit, find));
    let matched = units.iter().filter(|unit| finds.iter().any(|find| same(unit, find))).count();
    (units.iter().filter(missed).count(), finds.len() - matched)
}

fn measure(photo: &str, setup: &[String], pairs: impl IntoIterator<Item = String>) -> Vec<Value> {
    let pairs: Vec<String> = pairs.into_iter().map(|pair| format!("--pair={pair}")).collect();
    list(&json(&[&words(&["measure", photo]), setup, &pairs].concat())["measurements"]).to_vec()
}

/// Holds the 95th percentile of the range error and the median interval to these limits, in inches.
fn check_measurements(setup: &[String], greatest_error: f64, greatest_interval: f64) {
    let truth = truth();
    let click = |id: &Value| pixel(&truth["photos"][0]["units"][number(id) as usize]["click"]);
    let (ranges, sights) = (list(&truth["distances"]), list(&truth["sight"]));
    let pairs = ranges.iter().chain(sights).map(|case| [0, 1].map(|end| click(&case["pair"][end])).join(":"));
    let replies = measure(&photo(), setup, pairs);

    let error = |(case, reply): (&Value, &Value)| (number(&case["distance_in"]) - number(&reply["distance_in"])).abs();
    let errors: Vec<f64> = ranges.iter().zip(&replies).map(error).collect();
    let intervals: Vec<f64> = replies[..ranges.len()].iter().map(|reply| number(&reply["uncertainty_in"])).collect();
    let share = |count: usize| count as f64 / ranges.len() as f64;
    assert!(share(errors.iter().filter(|&&error| error <= greatest_error).count()) >= 0.95, "{errors:?}");
    assert!(share(intervals.iter().filter(|&&width| width <= greatest_interval).count()) >= 0.5, "{intervals:?}");
    assert!(share(errors.iter().zip(&intervals).filter(|(error, width)| error <= width).count()) >= 0.93);
    for (case, reply) in sights.iter().zip(&replies[ranges.len()..]) {
        assert_eq!(reply["sight"], case["sight"], "{case}");
        assert!(case["cover"].is_null() || reply["cover"] == case["cover"], "{case}: {reply}");
    }
}

#[test]
fn a_rig_finds_every_base_and_measures_to_a_sixteenth() {
    let folder = tempfile::tempdir().unwrap();
    let setup = rig(folder.path());
    assert_eq!(misses_and_false_finds(&setup), (0, 0));
    check_measurements(&setup, 1.0 / 16.0, 0.08);
}

#[test]
fn four_clicks_are_enough_to_measure_to_three_sixteenths() {
    let folder = tempfile::tempdir().unwrap();
    let setup = walk_up(folder.path());
    let (missed, false_finds) = misses_and_false_finds(&setup);
    assert!(missed <= 1 && false_finds <= 1, "{missed} missed, {false_finds} false");
    check_measurements(&setup, 3.0 / 16.0, 0.25);
}

#[test]
fn bases_are_found_with_no_calibration() {
    let (missed, false_finds) = misses_and_false_finds(&[]);
    assert!(missed <= 2 && false_finds <= 2, "{missed} missed, {false_finds} false");
}

#[test]
fn the_range_does_not_depend_on_which_end_shoots_or_where_a_base_is_clicked() {
    let folder = tempfile::tempdir().unwrap();
    let pairs = words(&["466,556:377,429", "377,429:466,556", "478,570:390,440", "466,556:470,560"]);
    let replies = measure(&photo(), &rig(folder.path()), pairs);
    let range = |index: usize| number(&replies[index]["distance_in"]);
    assert!((range(0) - range(1)).abs() < 1e-9 && (range(0) - range(2)).abs() < 0.01, "{replies:?}");
    assert_eq!(range(3), 0.0);
}

#[test]
fn a_click_on_the_bare_mat_is_not_passed_off_as_a_fit() {
    let folder = tempfile::tempdir().unwrap();
    let (empty, table) = (sample("crossroads/empty.jpg"), sample_table(folder.path()));
    let output = run(&["measure", &empty, "--table", &table, "--pair", "466,556:377,429", "--json"]);
    let reply: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("no rim could be fitted at pixel 466,556"));
    assert!(number(&reply["measurements"][0]["uncertainty_in"]) > 0.5, "{reply}");
}

#[test]
fn a_click_outside_the_photo_is_refused_and_spoils_no_other_pair() {
    let folder = tempfile::tempdir().unwrap();
    let (setup, picture) = (words(&["--table", &sample_table(folder.path())]), folder.path().join("shot.png"));
    let replies = measure(&photo(), &setup, words(&["-40,10:377,429", "466,556:377,429"]));
    assert!(replies[0]["error"].as_str().unwrap().contains("outside this 1920x1080 photo"));
    assert!(replies[1]["distance_in"].is_number());
    let alone = words(&["measure", &photo(), "--pair", "-40,10:377,429", "-o", picture.to_str().unwrap()]);
    assert!(refusal(&[alone, setup].concat()).contains("click on a base"));
    assert!(!picture.exists());
}

#[test]
fn terrain_without_a_table_is_bad_usage() {
    let output = run(&["detect", &photo(), "--terrain", &sample("crossroads/terrain.json")]);
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("--table"));
}

#[test]
fn no_other_output_replaces_a_game() {
    let folder = tempfile::tempdir().unwrap();
    let (table, game) = (sample_table(folder.path()), folder.path().join("friday.game").display().to_string());
    std::fs::copy(photo(), folder.path().join("01.jpg")).unwrap();
    json(&["record", folder.path().to_str().unwrap(), "--table", &table, "-o", &game]);
    let saved = std::fs::read(&game).unwrap();
    assert!(refusal(&["calibrate", "table", &photo(), "--size", "80x60cm", "-o", &game]).contains("is a saved game"));
    assert_eq!(std::fs::read(&game).unwrap(), saved);
}

#[test]
fn no_command_writes_over_what_it_reads() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).display().to_string();
    let (own, table, by_another_way) = (path("01.jpg"), sample_table(folder.path()), path("./01.jpg"));
    std::fs::copy(photo(), &own).unwrap();
    for words in [
        &["detect", &own, "-o", &by_another_way][..],
        &["shoot", &photo(), "--table", &table, "--empty", &own, "--pair", "1,1:2,2", "-o", &own],
        &["calibrate", "check", &own, "--table", &table, "--grid", &own],
        &["record", &path(""), "--table", &table, "--replace", "-o", &own],
        &["record", &path(""), "--table", &table, "--replace", "-o", &table],
        &["snap", "--camera", &path(""), "-o", &own],
    ] {
        assert!(refusal(words).contains("is read by this command"), "{words:?}");
    }
    let game = format!("{}/tests/fixtures/game/format-1.game", env!("CARGO_MANIFEST_DIR"));
    assert!(refusal(&["report", &game, "-o", &table]).contains("was not written by a report"));
    assert!(std::fs::read(own).unwrap() == std::fs::read(photo()).unwrap());
}

#[test]
fn warnings_are_in_the_answer_and_names_cannot_steer_the_terminal() {
    let folder = tempfile::tempdir().unwrap();
    let (table, nudged) = (sample_table(folder.path()), folder.path().join("nudged\x1b[31m.png"));
    let mut pixels = image::RgbImage::new(1920, 1080);
    image::imageops::replace(&mut pixels, &image::open(photo()).unwrap().into_rgb8(), 45, 20);
    pixels.save(&nudged).unwrap();
    let output = run(&["measure", nudged.to_str().unwrap(), "--table", &table, "--pair", "511,576:422,449", "--json"]);
    let (reply, told) =
        (serde_json::from_slice::<Value>(&output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap());
    assert_eq!(
        told.lines().collect::<Vec<_>>(),
        Vec::from_iter(list(&reply["warnings"]).iter().map(|it| format!("warning: {}", it.as_str().unwrap())))
    );
    assert!(told.contains("realigned") && told.contains("no terrain"), "{told}");
    let shot = run(&["shoot", nudged.to_str().unwrap(), "--table", &table, "--pair", "511,576:422,449"]);
    assert!(String::from_utf8_lossy(&shot.stderr).contains("realigned"));
    let message = refusal(&["replay", nudged.to_str().unwrap()]);
    assert!(message.contains("nudged[31m.png") && !message.contains('\x1b'), "{message:?}");
}

#[test]
fn a_photo_with_no_corners_is_measured_by_its_bases_or_a_sheet() {
    let truth: Value = serde_json::from_slice(&std::fs::read(sample("snapshot/truth.json")).unwrap()).unwrap();
    let (folder, photo, cases) =
        (tempfile::tempdir().unwrap(), sample("snapshot/photo.jpg"), &list(&truth["distances"])[..8]);
    let table = folder.path().join("table.json").display().to_string();
    json(&["calibrate", "table", &photo, "--sheet", "a4", "-o", &table]);
    for (setup, source, greatest_share) in [(["--bases", "25mm"], "25 mm", 0.03), (["--table", &table], "A4", 0.01)] {
        let pairs = cases.iter().map(|case| [0, 1].map(|end| pixel(&case["clicks"][end])).join(":"));
        for (case, reply) in cases.iter().zip(measure(&photo, &words(&setup), pairs)) {
            let (true_in, interval) = (number(&case["distance_in"]), number(&reply["uncertainty_in"]));
            let error = (number(&reply["distance_in"]) - true_in).abs();
            assert!(error <= interval.min(greatest_share * true_in), "{case}: {reply}");
            assert!(
                reply["scale_from"].as_str().unwrap().contains(source) && reply["sight_measured"] == false,
                "{reply}"
            );
        }
    }
    let output = run(&["measure", &photo, "--pair", "596,909:509,148"]);
    assert!(output.status.code() == Some(2) && String::from_utf8_lossy(&output.stderr).contains("--bases"));
}

#[test]
fn shoot_with_no_rules_only_measures() {
    let (photo, pair) = (sample("snapshot/photo.jpg"), "1313,231:406,1127");
    let shoot = ["shoot", &photo, "--sheet", "a4", "--pair", pair, "--rules", "none"];
    let told = String::from_utf8(run(&shoot).stdout).unwrap();
    assert!(
        told.contains("Scale from a sheet of A4") && told.contains("not measured") && !told.contains("allowed"),
        "{told}"
    );
    assert!(refusal(&[&shoot[..], &["--weapon", "lmg"]].concat()).contains("add --rules"));
}

#[test]
fn a_click_on_a_mans_head_means_his_base_and_one_on_a_die_or_off_the_table_means_none() {
    let folder = tempfile::tempdir().unwrap();
    let pairs = words(&["1571,470:1590,462", "1240,485:377,429", "1700,500:377,429"]);
    let replies = measure(&photo(), &walk_up(folder.path()), pairs);
    assert_eq!((&replies[0]["target"]["rim"], number(&replies[0]["distance_in"])), (&"fitted".into(), 0.0));
    assert_eq!([1, 2].map(|pair| replies[pair]["shooter"]["rim"].as_str()), [Some("not-fitted"); 2]);
}

#[test]
fn a_height_moves_the_base_that_it_is_given_for() {
    let folder = tempfile::tempdir().unwrap();
    let (setup, pair) = (rig(folder.path()), || words(&["377,429:1477,572"]));
    let raised = measure(&photo(), &[&setup[..], &words(&["--standing", "377,429=5cm"])].concat(), pair()).remove(0);
    let shorter_in = number(&measure(&photo(), &setup, pair())[0]["distance_in"]) - number(&raised["distance_in"]);
    assert!((0.5..1.2).contains(&shorter_in) && (number(&raised["shooter"]["ground_in"]) - 1.97).abs() < 0.01);
    let elsewhere = words(&["measure", &photo(), "--pair", "377,429:1477,572", "--standing", "9,9=1in"]);
    assert!(refusal(&[elsewhere, setup].concat()).contains("not one of the clicks"));
}

#[test]
fn squads_are_proposed_with_no_rules() {
    let (folder, photo) = (tempfile::tempdir().unwrap(), sample("crossroads/photos/01.jpg"));
    let truth: Value = serde_json::from_slice(&std::fs::read(sample("crossroads/truth.json")).unwrap()).unwrap();
    let found = json(&["detect", &photo, "--table", &sample_table(folder.path()), "--squads"]);
    let agrees = |base: &Value| {
        let is_it = |unit: &&Value| {
            (0..2).all(|axis| (unit["px"][axis].as_f64().unwrap() - base["px"][axis].as_f64().unwrap()).abs() < 8.0)
        };
        assert!(base["squad"].is_u64(), "{base}");
        Some(truth["photos"][0]["units"].as_array().unwrap().iter().find(is_it)?["side"] == base["side"])
    };
    let all = Vec::from_iter(found["bases"].as_array().unwrap().iter().filter_map(agrees));
    let right = all.iter().filter(|it| **it).count();
    assert!(all.len() > 20 && 10 * right.max(all.len() - right) >= 9 * all.len(), "{all:?}");
    assert!(refusal(&["detect", &photo, "--squads"]).contains("give --bases"));
}
