//! A camera roll, from its folder to a report.

use super::{json, refusal, run, sample, sample_table};
use std::fs;

#[test]
fn every_photo_is_kept_in_the_order_and_at_the_time_that_it_was_taken() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).to_str().unwrap().to_owned();
    let (photos, game, table) = (path("photos"), path("evening.game"), sample_table(folder.path()));
    fs::create_dir(&photos).unwrap();
    fs::copy(sample("crossroads/photos/01.jpg"), path("photos/PXL_20260315_190000000.jpg")).unwrap();
    let dice = image::RgbImage::from_fn(300, 400, |x, y| image::Rgb([(x % 90) as u8, (y % 70) as u8, 40]));
    dice.save(path("photos/PXL_20260315_190500000.png")).unwrap();
    let upright = image::open(sample("crossroads/photos/02.jpg")).unwrap().crop_imm(900, 100, 700, 900);
    upright.save(path("photos/PXL_20260315_191000000.jpg")).unwrap();

    let reply = json(&[
        "record",
        &photos,
        "--table",
        &table,
        "-o",
        &game,
        "--players",
        "Red & Blue",
        "--caption",
        "2=Two sixes",
    ]);
    assert_eq!((&reply["frames"], reply["unplaced"].as_array().unwrap().len()), (&3.into(), 1));
    let frames = json(&["replay", &game])["frames"].clone();
    let hidden =
        |frame: usize| frames[frame]["units"].as_array().unwrap().iter().filter(|it| it["hidden"] == true).count();
    assert_eq!(hidden(1), frames[0]["units"].as_array().unwrap().len());
    assert!(hidden(2) > 3 && hidden(2) < hidden(1) && frames[2]["placed"] == true, "{frames}");

    json(&["report", &game, "--result", "A draw", "-o", &path("report.html"), "-o", &path("events.json")]);
    let page = fs::read_to_string(path("report.html")).unwrap();
    assert!(
        ["Red &#38; Blue", "Two sixes", "A draw"].iter().all(|words| page.contains(words)) && !page.contains(&photos)
    );
    let events: serde_json::Value = serde_json::from_str(&fs::read_to_string(path("events.json")).unwrap()).unwrap();
    let first = events["events"].as_array().unwrap().iter().find(|event| event["kind"] == "frame").unwrap();
    assert_eq!(first["unix_time_ms"], 1_773_601_200_000_i64);
    let shown = |options: &[&str]| {
        let ran = run(&[["report", &game, "-o", &path("report.html")].as_slice(), options].concat());
        let photos = fs::read_to_string(path("report.html")).unwrap().matches("<svg class=\"photo\"").count();
        (photos, String::from_utf8_lossy(&ran.stderr).contains("left out PXL_20260315_190500000.png"))
    };
    assert_eq!(shown(&["--caption", "2="]), (2, true));
    assert_eq!(shown(&["--put-in", "2", "--leave-out", "all"]), (1, false));
    assert_eq!(shown(&["--game-only", "1"]), (2, false));
    assert!(refusal(&["report", &game, "--caption", "9=Late", "-o", &path("report.html")]).contains("from 1 to 3"));

    let (last, first) = ("PXL_20260315_191000000.jpg", "PXL_20260315_190000000.jpg");
    let reply = json(&["record", &photos, "-o", &game, "--replace", "--order", last, first]);
    assert!(reply["warnings"][0].as_str().unwrap().contains("no unit is followed"));
    assert_eq!(json(&["replay", &game])["frames"][0]["photo"], last);
    json(&["report", &game, "-o", &path("report.gif"), "-o", &path("report.md")]);
}

#[test]
fn with_no_table_the_bases_give_the_scale_of_every_move() {
    let folder = tempfile::tempdir().unwrap();
    let game = folder.path().join("evening.game").to_str().unwrap().to_owned();
    let (photos, empty) = (sample("crossroads/photos"), sample("crossroads/empty.jpg"));
    let reply = json(&["record", &photos, "--bases", "25mm,32mm", "--empty", &empty, "-o", &game]);
    assert!(reply["warnings"][0].as_str().unwrap().contains("only with --table") && reply["unplaced"][0].is_null());
    let truth: serde_json::Value = serde_json::from_slice(&fs::read(sample("crossroads/truth.json")).unwrap()).unwrap();
    let units = |frame: &serde_json::Value| frame["units"].as_array().unwrap().clone();
    let shift = |now: &serde_json::Value| {
        let then = units(&truth["photos"][0]).into_iter().find(|then| then["id"] == now["id"]).unwrap();
        let [x, y] = [0, 1].map(|axis| now["at_in"][axis].as_f64().unwrap() - then["at_in"][axis].as_f64().unwrap());
        x.hypot(y)
    };
    let moved_in = units(&truth["photos"][1]).iter().map(shift).fold(0.0, f64::max);
    let told: Vec<_> =
        units(&json(&["replay", &game])["frames"][1]).iter().map(|it| it["moved_in"].as_f64().unwrap()).collect();
    assert!(moved_in > 2.0 && told.iter().any(|told| (told / moved_in - 1.0).abs() < 0.06), "{moved_in} {told:?}");

    let picture = |options: &[&str]| {
        let post = folder.path().join("post.md");
        json(&[["report", &game, "-o", post.to_str().unwrap()].as_slice(), options].concat());
        fs::read(folder.path().join("post-pictures/03.jpg")).unwrap()
    };
    let [clean, marked, ringed] = [&[][..], &["--marks", "2"], &["--rings", "all"]].map(picture);
    assert!(clean != marked && marked != ringed && ringed == picture(&[]), "each is drawn, and the choice is kept");
}
