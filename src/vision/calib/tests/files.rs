//! Lens and table files, and the printed targets.

use super::{EMPTY, LENS, RIG, Ranges, SAMPLE_CAMERA, WALK_UP, assert_says, in_repository};
use crate::units::PixelPoint;
use crate::vision::calib::{Calibration, Lens, Paper, targets_pdf, texture};
use rand::rngs::ChaCha12Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use std::path::PathBuf;

fn fixture(name: &str) -> PathBuf {
    in_repository("tests/fixtures/calib").join(name)
}

#[test]
fn what_is_saved_loads_exactly() {
    let file = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    WALK_UP.save(&file).unwrap();
    assert_eq!(Calibration::load(&file).unwrap(), *WALK_UP);
    LENS.save(&file).unwrap();
    assert_eq!(Lens::load(&file).unwrap(), *LENS);
}

#[test]
fn files_of_version_1_still_load() {
    assert!((Lens::load(&fixture("lens-v1.json")).unwrap().matrix()[0][0] - 1386.0).abs() < 3.0);
    let table = Calibration::load(&fixture("table-v1.json")).unwrap();
    Ranges::of(&table, &SAMPLE_CAMERA, 1.0).assert_within(0.02, 0.04);
    assert_eq!(table.for_photo(&EMPTY).unwrap(), table);
}

#[test]
fn a_wrong_newer_or_damaged_file_is_refused_with_its_cure() {
    assert_says(Lens::load(&fixture("table-v1.json")).unwrap_err(), &["it is a table file", "calibrate lens"]);
    assert_says(Calibration::load(&fixture("lens-v1.json")).unwrap_err(), &["it is a lens file", "calibrate table"]);
    let (text, file) =
        (std::fs::read_to_string(fixture("table-v1.json")).unwrap(), tempfile::NamedTempFile::new().unwrap());
    let cases = [
        (text.replace("\"version\": 1", "\"version\": 2"), "newer tablesight"),
        (text.replace("\"warnings\"", "\"warning\""), "unknown field `warning`"),
        (text.replacen("31.4", "3100000000.4", 1), "no camera has its numbers"),
        (text[..text.len() / 2].into(), "not a usable table file"),
    ];
    for (text, cause) in cases {
        std::fs::write(&file, text).unwrap();
        assert_says(Calibration::load(file.path()).unwrap_err(), &[cause]);
    }
}

#[test]
fn a_table_file_keeps_no_picture_of_the_room() {
    let kept = texture::open_thumbnail(RIG.landmarks.thumbnail.as_ref().unwrap(), RIG.image_size).unwrap();
    assert!(kept.grey(PixelPoint::new(960.0, 540.0)).unwrap() > 30.0);
    for beside in [[100.0, 540.0], [290.0, 540.0], [1700.0, 540.0], [960.0, 1060.0]] {
        assert!(kept.grey(beside.into()).unwrap() < 3.0);
    }
}

#[test]
fn the_kept_pdfs_are_the_ones_that_the_command_writes() {
    for (paper, name) in [(Paper::A4, "calibration/targets-a4.pdf"), (Paper::Letter, "calibration/targets-letter.pdf")]
    {
        assert!(std::fs::read(in_repository(name)).unwrap() == targets_pdf(paper), "write {name} again");
    }
}

/// Changes a few words of each file. Whatever then loads must be usable.
fn fuzz(rounds: usize) {
    let words =
        "0 -1 1e308 -1e308 1e-320 4294967295 99999999999999999999 1e5 0.5 null .nan .inf [] {} [[ \"\" &a *a : -";
    let words: Vec<&str> = words.split(' ').chain([""]).collect();
    let texts = ["lens-v1.json", "table-v1.json", "opencv.yml", "ros.yaml", "opencv.json"]
        .map(|name| std::fs::read_to_string(fixture(name)).unwrap());
    let (mut chance, file) = (ChaCha12Rng::seed_from_u64(rounds as u64), tempfile::NamedTempFile::new().unwrap());
    let (small, mut loaded) = (super::shrunk(&EMPTY, &SAMPLE_CAMERA, 12).0, 0);
    for text in texts.iter().cycle().take(rounds) {
        let pieces = text.split_inclusive([',', '\n']).flat_map(|piece| piece.split_inclusive(": "));
        let mut pieces: Vec<String> = pieces.map(Into::into).collect();
        for _ in 0..chance.random_range(1..3) {
            // The ends of a table file hold its most telling numbers.
            let from_an_end = chance.random_range(0..pieces.len().min(120));
            let at = if chance.random() { from_an_end } else { pieces.len() - 1 - from_an_end };
            let word = pieces[at].trim_matches([' ', ',', '\n', '[', ']']).to_owned();
            pieces[at] = pieces[at].replacen(&word, words.choose(&mut chance).unwrap(), 1);
        }
        std::fs::write(&file, pieces.concat()).unwrap();
        if let Ok(optics) = Lens::load(file.path()).and_then(|lens| lens.optics_for([1920, 1080])) {
            let ray = optics.ray_from_pixel(PixelPoint::new(5.0, 5.0));
            assert!(optics.pixel_from_ray(ray).distance_to(PixelPoint::new(5.0, 5.0)) < 0.01, "{optics:?}");
            loaded += 1;
        }
        if let Ok(table) = Calibration::load(file.path()) {
            assert!(table.typical_error_in() >= 0.0);
            assert!(table.for_photo(&small).ok().is_none_or(|realigned| realigned.image_size == small.size()));
            loaded += 1;
        }
    }
    assert!((rounds / 50..rounds).contains(&loaded), "{loaded} loaded");
}

#[test]
fn damaged_files_are_refused_or_usable() {
    fuzz(200);
}

#[test]
#[ignore = "slow"]
fn many_damaged_files_are_refused_or_usable() {
    fuzz(10_000);
}

#[test]
fn a_lens_file_built_to_exhaust_the_reader_is_refused() {
    let aliased: String = (1..40).map(|level| format!("a{level}: &a{level} [*a{0}, *a{0}]\n", level - 1)).collect();
    for (text, cause) in [("- ".repeat(200_000) + "1", "nested"), (format!("a0: &a0 [1]\n{aliased}"), "aliases")] {
        assert!(Lens::parse(&text, "lens.yaml".as_ref()).unwrap_err().to_string().contains(cause));
    }
    #[cfg(unix)]
    assert!(Lens::load("/dev/zero".as_ref()).unwrap_err().to_string().contains("over 64 MB"));
}
