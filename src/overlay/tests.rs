use super::labels::Bounds;
use super::picture::verdict;
use super::*;
use crate::measure;
use crate::table::{Base, Footprint, Kind, Piece, Rim, Terrain};
use crate::units::{LengthUnit, PixelPoint, TablePoint};
use crate::vision::calib::Calibration;
use crate::vision::photo::Photo;
use image::RgbImage;
use std::path::Path;

fn sample_camera() -> Calibration {
    Calibration::load(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/game/true-camera.json")).unwrap()
}

fn blank([width, height]: [u32; 2]) -> Photo {
    Photo::from_pixels(RgbImage::new(width, height))
}

fn man(x: f64, y: f64) -> Base {
    Base::declared(Footprint::round(TablePoint::new(x, y), 1.0), 0.0)
}

fn wall() -> Terrain {
    Terrain::new(vec![Piece::block(Kind::Wall, 0.55, [14.0, 8.0, 14.3, 12.0])])
}

fn count(picture: &RgbImage, rows: std::ops::Range<u32>, ink: Ink) -> usize {
    let within = picture.enumerate_pixels().filter(|(_, row, _)| rows.contains(row));
    within.filter(|(.., pixel)| pixel.0.iter().zip(ink.rgb()).all(|(a, b)| a.abs_diff(b) < 4)).count()
}

#[test]
fn a_verdict_shows_the_rims_the_tape_the_obstacle_and_what_else_was_hit() {
    let (camera, terrain) = (sample_camera(), wall());
    let shot = measure::between(&man(5.0, 10.0), &man(15.0, 10.0), &terrain, &[], Some(&camera));
    let caption = ["Simples: rifle, need 6 on a D6 (17%)".into(), "-1: in cover; 兵 שלום\u{2029}\t".repeat(30)];
    let burst = [Footprint::round(TablePoint::new(20.0, 12.0), 3.0)];
    let picture =
        verdict(&blank(camera.image_size()), &camera, &shot, &terrain, &burst, LengthUnit::Inch, "", &caption);
    for ink in [Ink::Rim, Ink::Accent, Ink::Plain, Ink::Bad] {
        assert!(count(&picture, 0..860, ink) > 500, "{ink:?}");
    }
    let foot = picture.height() - 20;
    assert!(foot > 1200 && count(&picture, foot - 50..foot, Ink::Plain) > 50, "a long caption is shown to its end");
}

#[test]
fn bases_beyond_a_tiny_photo_still_give_a_picture() {
    let guessed = |x: f64| Base { rim: Rim::NotFitted, ..man(x, -90.0) };
    let shot = measure::between(&guessed(-4000.0), &guessed(900.0), &Terrain::default(), &[], None);
    let picture =
        verdict(&blank([3, 200]), &sample_camera(), &shot, &Terrain::default(), &[], LengthUnit::Inch, "", &[]);
    assert_eq!(picture.width(), 1440);
}

#[test]
fn labels_cover_neither_miniature_nor_each_other_from_any_side() {
    // From low down, so that the miniatures stand tall over flattened bases.
    let pixel = |spot: Spot| Some(PixelPoint::new(40.0 * spot.at.x, 100.0 + 15.0 * spot.at.y - 45.0 * spot.height_in));
    let plate_size = |text: &str, size: f32| [0.6 * text.len() as f64, 1.4].map(|ems| ems * f64::from(size));
    let frame = [PixelPoint::default(), PixelPoint::new(800.0, 400.0)];
    let view = Viewport { pixel: &pixel, frame, pen_scale: 1.0, text_scale: 1.3, plate_size: &plate_size };
    for (turn, range_in) in (0..12).flat_map(|turn| [(turn, 1.1), (turn, 4.5)]) {
        let (sin, cos) = (30.0 * f64::from(turn)).to_radians().sin_cos();
        let ends = [man(15.0 + range_in * cos, 10.0 + range_in * sin), man(15.0, 10.0)];
        let marks = measurement(&measure::between(&ends[0], &ends[1], &wall(), &[], None), &wall(), LengthUnit::Inch);
        let standing = |base| Bounds::around(Spot::miniature(base).into_iter().filter_map(pixel)).unwrap();
        let mut taken: Vec<_> = ends.iter().map(standing).collect();
        for drawn in view.flatten(&marks) {
            let Shape::Tag { centre, text, size } = drawn.shape else { continue };
            let plate = Bounds::centred(centre, plate_size(&text, size));
            assert!(!taken.iter().any(|other| other.overlaps(plate)), "{text}, turn {turn}");
            taken.push(plate);
        }
        assert!(taken.len() >= if turn == 6 && range_in > 2.0 { 4 } else { 3 });
    }
}

#[test]
fn labels_in_a_crowd_keep_off_each_other_the_bases_and_the_edge() {
    let pixel = |spot: Spot| Some(PixelPoint::new(20.0 * spot.at.x, 20.0 * spot.at.y));
    let plate_size = |text: &str, size: f32| [0.6 * text.len() as f64, 1.4].map(|ems| ems * f64::from(size));
    let frame = [PixelPoint::default(), PixelPoint::new(400.0, 300.0)];
    let view = Viewport { pixel: &pixel, frame, pen_scale: 1.0, text_scale: 1.0, plate_size: &plate_size };
    let rims: Vec<_> =
        (0..9).map(|at| Spot::rim(&man(0.6 + 1.1 * f64::from(at % 3), 0.6 + 1.1 * f64::from(at / 3)))).collect();
    let mut taken: Vec<_> = rims.iter().flat_map(|rim| Bounds::around(rim.iter().copied().filter_map(pixel))).collect();
    let mut room = Room::new(frame);
    view.flatten_into(&Vec::from_iter(rims.iter().cloned().map(Mark::keep_clear)), &mut room);
    for anchor in
        rims.iter().flat_map(|rim| [Anchor::Above(rim.clone()), Anchor::Below(rim.clone()), Anchor::At(rim[0])])
    {
        let marks = [Mark::label(anchor, "33%", 16.0, Ink::Plain)];
        let Some(Shape::Tag { centre, text, size }) = view.flatten_into(&marks, &mut room).pop().map(|it| it.shape)
        else {
            panic!()
        };
        let plate = Bounds::centred(centre, plate_size(&text, size));
        assert!(
            !taken.iter().any(|other| other.overlaps(plate))
                && plate.at(-1.0, -1.0).x >= 0.0
                && plate.at(-1.0, -1.0).y >= 0.0
        );
        taken.push(plate);
    }
}

#[test]
fn the_grid_is_drawn_on_the_inches_and_not_between() {
    let camera = sample_camera();
    let picture = on_photo(&blank(camera.image_size()), &camera, &grid(&camera, LengthUnit::Inch));
    let brightest_near = |x: f64, y: f64| {
        let at = camera.image_from_table(TablePoint::new(x, y), 0.0).unwrap();
        (0..9).map(|near| picture[(at.x as u32 + near % 3 - 1, at.y as u32 + near / 3 - 1)].0[1]).max().unwrap()
    };
    assert!(brightest_near(12.0, 9.5) > 100 && brightest_near(13.0, 9.5) > 40 && brightest_near(20.5, 18.0) > 100);
    assert_eq!([brightest_near(12.5, 9.5), brightest_near(33.0, 9.0)], [0, 0]);
}

#[test]
fn an_outline_is_drawn_on_its_rim_and_leaves_the_miniature_in_view() {
    let rim = Footprint::round(TablePoint::new(100.0, 100.0), 60.0).outline(48);
    let rim = rim.iter().map(|at| PixelPoint::new(at.x, at.y)).collect();
    let picture = outlines_on_photo(&blank([200, 200]), &[(rim, "0.97".into())]);
    assert!(picture[(130, 100)][2] > 200 && picture[(100, 70)][2] > 200);
    assert_eq!([picture[(100, 100)].0, picture[(127, 100)].0, picture[(133, 100)].0], [[0; 3]; 3]);
}

#[test]
fn a_measurements_labels_are_in_the_unit_asked_for() {
    let shot = measure::between(&man(5.0, 10.0), &man(15.0, 10.0), &wall(), &[], None);
    let marks = format!("{:?}", measurement(&shot, &wall(), LengthUnit::Centimetre));
    assert!(marks.contains("22.9 cm") && marks.contains("Wall, 1.4 cm high, hides"), "{marks}");
}

#[test]
fn a_name_of_no_known_kind_is_refused_and_nothing_is_written() {
    let folder = tempfile::tempdir().unwrap();
    let picture = RgbImage::new(8, 8);
    assert!(
        crate::disk::save_picture(&picture, &folder.path().join("shot.bmp"))
            .unwrap_err()
            .to_string()
            .contains(".png or .jpg")
    );
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    crate::disk::save_picture(&picture, &folder.path().join("Shot.PNG")).unwrap();
    assert_eq!(Photo::open(&folder.path().join("Shot.PNG")).unwrap().pixels, picture);
}
