//! `record`, `replay` and `report`, on the sample game.

use crate::{json, refusal, run, sample, sample_table};
use serde_json::Value;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const BINARY: &str = env!("CARGO_BIN_EXE_tablesight");

/// A folder with a calibrated table in it, and room for a game.
struct Club {
    folder: tempfile::TempDir,
    table: String,
}

impl Club {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        std::fs::create_dir(folder.path().join("photos")).unwrap();
        Self { table: sample_table(folder.path()), folder }
    }

    fn path(&self, name: &str) -> String {
        self.folder.path().join(name).display().to_string()
    }

    fn add_photo(&self, number: u32, name: &str) {
        std::fs::copy(sample(&format!("crossroads/photos/0{number}.jpg")), self.path(&format!("photos/{name}")))
            .unwrap();
    }

    fn record(&self, source: &str, more: &[&str]) -> Vec<String> {
        let (terrain, empty, game) =
            (sample("crossroads/terrain.json"), sample("crossroads/empty.jpg"), self.path("friday.game"));
        let words = [
            "record",
            source,
            "--table",
            &self.table,
            "--terrain",
            &terrain,
            "--empty",
            &empty,
            "--bases",
            "25mm,32mm",
            "-o",
            &game,
        ];
        words.iter().chain(more).map(ToString::to_string).collect()
    }

    fn frames(&self) -> Vec<Value> {
        list(&json(&["replay", &self.path("friday.game")])["frames"]).into()
    }

    fn names(&self) -> Vec<String> {
        self.frames().iter().map(|frame| frame["photo"].as_str().unwrap().into()).collect()
    }
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn apart(a: &Value, b: &Value) -> f64 {
    let gap = |axis: usize| a["at_in"][axis].as_f64().unwrap() - b["at_in"][axis].as_f64().unwrap();
    gap(0).hypot(gap(1))
}

/// Each well-seen miniature must have kept one id, moved as far as it did, and left when it did.
fn assert_follows_the_sample(frames: &[Value], photos: &[usize]) {
    let truth: Value = serde_json::from_slice(&std::fs::read(sample("crossroads/truth.json")).unwrap()).unwrap();
    let with_id = |units: &Value, id: &Value| list(units).iter().find(|unit| unit["id"] == *id).cloned();
    let mut followed = 0;
    assert_eq!(frames.len(), photos.len());
    for first in list(&truth["photos"][0]["units"]).iter().filter(|unit| unit["visible"].as_f64() >= Some(0.8)) {
        let Some(found) = list(&frames[0]["units"]).iter().find(|unit| apart(unit, first) < 0.3) else { continue };
        let mut before = first.clone();
        for (frame, photo) in frames.iter().zip(photos) {
            let (real, listed) =
                (with_id(&truth["photos"][photo - 1]["units"], &first["id"]), with_id(&frame["units"], &found["id"]));
            assert_eq!(real.is_some(), listed.is_some(), "photo {photo}: {first}");
            let Some((real, listed)) = real.zip(listed) else { break };
            let (moved, told) = (apart(&real, &before), listed["moved_in"].as_f64().unwrap());
            assert!((told - moved).abs() <= if moved > 0.0 { 0.2 } else { 0.0 }, "photo {photo}: {listed} for {real}");
            assert!(
                listed["hidden"] == (real["visible"].as_f64() < Some(0.2)) || real["visible"].as_f64() < Some(0.8),
                "{listed}"
            );
            before = real;
        }
        followed += 1;
    }
    assert!(followed >= 21, "{followed}");
}

fn kill_once_it_has_saved(record: &[String], game: &str) {
    let mut recording = Command::new(BINARY).args(record).stdout(Stdio::null()).spawn().unwrap();
    while !Path::new(game).exists() && recording.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
    recording.kill().unwrap();
    recording.wait().unwrap();
}

#[test]
fn a_recording_that_is_killed_carries_on_and_is_reported() {
    let club = Club::new();
    let (record, game) =
        (club.record(&sample("crossroads/photos"), &["--resume", "--rules", "simples"]), club.path("friday.game"));
    kill_once_it_has_saved(&record, &game);
    let kept = club.frames();
    assert!(!kept.is_empty());

    let untouched = std::fs::read(&game).unwrap();
    assert!(refusal(&club.record(&sample("crossroads/photos"), &[])).contains("--resume"));
    assert!(std::fs::read(&game).unwrap() == untouched);
    assert_eq!(json(&record)["added"], 4 - kept.len());
    let frames = club.frames();
    assert_eq!(frames[..kept.len()], kept);
    assert_follows_the_sample(&frames, &[1, 2, 3, 4]);
    let unbroken = Club::new();
    json(&unbroken.record(&sample("crossroads/photos"), &["--rules", "simples"]));
    assert_eq!(frames, unbroken.frames());
    assert_eq!(json(&["record", &sample("crossroads/photos"), "--resume", "-o", &game])["added"], 0);

    assert!(refusal(&["report", &game, "-o", &game]).contains("is read by this command"));
    assert!(refusal(&["report", &game, "-o", &club.path("report.pdf")]).contains(".html, .gif, .md or .json"));
    json(&["report", &game, "-o", &club.path("events.json")]);
    let events: Value = serde_json::from_slice(&std::fs::read(club.path("events.json")).unwrap()).unwrap();
    assert_eq!(list(&events["events"]).iter().filter(|event| event["kind"] == "move-checked").count(), 8);
}

#[cfg(unix)]
#[test]
fn a_full_disk_stops_a_recording_that_can_be_carried_on() {
    let club = Club::new();
    let (photos, game) = (club.path("photos"), club.path("friday.game"));
    club.add_photo(1, "1.jpg");
    json(&club.record(&photos, &[]));
    club.add_photo(2, "2.jpg");
    // A limit on the size of files fails a write halfway through, as a full disk does.
    let blocks = std::fs::metadata(&game).unwrap().len() / 512 + 40;
    let limited = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$@\"");
    let stopped = Command::new("sh")
        .args(["-c", &limited, "sh", BINARY])
        .args(club.record(&photos, &["--resume", "--result", "A draw", "--caption", "2.jpg=The rush"]))
        .env("POSIXLY_CORRECT", "1")
        .output()
        .unwrap();
    let message = String::from_utf8_lossy(&stopped.stderr);
    assert!(
        stopped.status.code() == Some(1) && message.contains("make room") && message.contains("--resume"),
        "{message}"
    );
    assert_eq!(club.names(), ["1.jpg"]);
    json(&club.record(&photos, &["--resume"]));
    assert_follows_the_sample(&club.frames(), &[1, 2]);
    json(&["report", &game, "-o", &club.path("report.html")]);
    let page = std::fs::read_to_string(club.path("report.html")).unwrap();
    assert!(page.contains("A draw") && page.contains("The rush"));
}

#[test]
fn a_game_in_play_has_one_writer_and_can_still_be_reported_with_a_title() {
    let club = Club::new();
    let (photos, game, page) = (club.path("photos"), club.path("friday.game"), club.path("report.html"));
    club.add_photo(1, "1.jpg");
    json(&club.record(&photos, &[]));
    let (serve, before) = (["serve", &game, "--listen", "127.0.0.1:0"], std::fs::read(&game).unwrap());
    let mut server = Command::new(BINARY).args(serve).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    std::io::Read::read_exact(server.stdout.as_mut().unwrap(), &mut [0]).unwrap();
    let refusals = ["--resume", "--replace"].map(|how| run(&club.record(&photos, &[how])));
    let (second, report) = (run(&serve), run(&["report", &game, "--title", "Half time", "-o", &page]));
    server.kill().and_then(|()| server.wait()).unwrap();

    for refused in refusals.iter().chain([&second]) {
        assert!(
            refused.status.code() == Some(1) && String::from_utf8_lossy(&refused.stderr).contains("open in another")
        );
    }
    assert!(std::fs::read_to_string(page).unwrap().contains("Half time") && std::fs::read(&game).unwrap() == before);
    assert!(String::from_utf8_lossy(&report.stderr).contains("not kept in the game"));
    json(&club.record(&photos, &["--resume"]));
}

#[test]
fn photos_are_taken_in_order_and_the_rest_of_a_folder_is_passed_over() {
    let club = Club::new();
    let photos = PathBuf::from(club.path("photos"));
    assert!(refusal(&club.record(&club.path("photos"), &[])).contains("holds no photos"));
    std::fs::write(photos.join("3.jpg"), &std::fs::read(sample("crossroads/photos/02.jpg")).unwrap()[..90_000])
        .unwrap();
    assert!(refusal(&club.record(&club.path("photos"), &[])).contains("no game was saved"));
    assert!(!Path::new(&club.path("friday.game")).exists());

    club.add_photo(1, "2.jpg");
    club.add_photo(2, "10 Café.JPG");
    for stray in ["1.png", "4.png"] {
        image::RgbImage::from_pixel(1920, 1080, image::Rgb([90, 60, 40])).save(photos.join(stray)).unwrap();
    }
    std::fs::write(photos.join("notes.txt"), "Bring dice").unwrap();
    std::fs::write(photos.join("._2.jpg"), "a Mac's own notes").unwrap();
    let recorded = run(&club.record(&club.path("photos"), &[]));
    let warnings = String::from_utf8(recorded.stderr).unwrap();
    assert!(recorded.status.success() && warnings.lines().count() == 2, "{warnings}");
    assert!(["the name gave the order", "3.jpg is cut short"].iter().all(|told| warnings.contains(told)), "{warnings}");
    assert!(String::from_utf8(recorded.stdout).unwrap().contains("not placed on the table: 1.png, 4.png."));
    assert_eq!(club.names(), ["1.png", "2.jpg", "4.png", "10 Café.JPG"]);
}

#[test]
fn a_forces_file_names_the_units_whose_ids_it_gives() {
    let club = Club::new();
    club.add_photo(1, "1.jpg");
    let forces = "rules = 'simples'\n[[side]]\n[[side]]\n[[side.squad]]\nunits = [{ name = 'Feldwebel', id = 3 }]";
    std::fs::write(club.path("forces.toml"), forces).unwrap();
    json(&club.record(&club.path("photos"), &["--forces", &club.path("forces.toml")]));
    let frames = club.frames();
    let named: Vec<_> = list(&frames[0]["units"]).iter().filter(|unit| unit["side"] == 1).collect();
    assert_eq!((named.len(), &named[0]["id"], &named[0]["name"]), (1, &3.into(), &"Feldwebel".into()));
}

#[test]
fn photos_from_a_moving_hand_are_registered_one_by_one() {
    let club = Club::new();
    club.add_photo(1, "1.jpg");
    let later = image::open(sample("crossroads/photos/02.jpg")).unwrap().into_rgb8();
    let (sin, cos) = 0.06_f32.sin_cos();
    let turned = image::RgbImage::from_fn(1920, 1080, |x, y| {
        let (x, y) = ((x as f32 - 940.0) / 0.9, (y as f32 - 550.0) / 0.9);
        let (x, y) = (960.0 + x * cos + y * sin, 540.0 - x * sin + y * cos);
        image::imageops::interpolate_bilinear(&later, x.clamp(0.0, 1919.0), y.clamp(0.0, 1079.0)).unwrap()
    });
    turned.save(club.path("photos/2.png")).unwrap();
    json(&club.record(&club.path("photos"), &[]));
    assert_follows_the_sample(&club.frames(), &[1, 2]);
}

#[test]
fn a_video_gives_a_frame_each_time_the_table_comes_to_rest() {
    use opencv::{imgcodecs, prelude::*, videoio};
    let club = Club::new();
    let (video, mjpeg) = (club.path("friday.avi"), videoio::VideoWriter::fourcc('M', 'J', 'P', 'G').unwrap());
    let mut writer = videoio::VideoWriter::new(&video, mjpeg, 4.0, (1920, 1080).into(), true).unwrap();
    for photo in [1, 1, 1, 1, 3, 2, 2, 2, 2, 3, 2, 2, 2, 2] {
        writer.write(&imgcodecs::imread_def(sample(&format!("crossroads/photos/0{photo}.jpg"))).unwrap()).unwrap();
    }
    writer.release().unwrap();
    json(&club.record(&video, &[]));
    assert_eq!(club.names(), ["friday.avi at 0:00.5", "friday.avi at 0:01.7"]);
    assert_follows_the_sample(&club.frames(), &[1, 2]);
    assert_eq!(json(&club.record(&video, &["--resume"]))["added"], 0);

    let broken = Club::new();
    kill_once_it_has_saved(&broken.record(&video, &[]), &broken.path("friday.game"));
    json(&broken.record(&video, &["--resume"]));
    assert_eq!(broken.frames(), club.frames());

    let (cut, whole) = (Club::new(), std::fs::read(&video).unwrap());
    std::fs::write(cut.path("cut.avi"), &whole[..whole.len() * 4 / 10]).unwrap();
    let said = String::from_utf8(run(&cut.record(&cut.path("cut.avi"), &[])).stderr).unwrap();
    assert!(said.contains("stops at 0:01 of its 0:03") && said.lines().all(|it| it.starts_with("warning: ")), "{said}");
    assert_eq!(cut.names(), ["cut.avi at 0:00.5"]);
}
