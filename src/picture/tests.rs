use super::*;
use crate::measure;
use crate::table::{Footprint, Rim, Terrain};
use crate::units::TablePoint;

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn count(picture: &RgbImage, colour: image::Rgb<u8>) -> usize {
    picture.pixels().filter(|pixel| pixel.0.iter().zip(colour.0).all(|(a, b)| a.abs_diff(b) < 4)).count()
}

#[test]
fn a_verdict_shows_both_rims_and_the_obstacle() {
    let photo = Photo::open(&in_repository("samples/crossroads/photos/01.jpg")).unwrap();
    let calibration = Calibration::load(&in_repository("tests/fixtures/game/true-camera.json")).unwrap();
    let terrain = crate::files::parse(&in_repository("samples/crossroads/terrain.json"), Terrain::parse).unwrap();
    let truth: serde_json::Value =
        serde_json::from_slice(&files::read(&in_repository("samples/crossroads/truth.json")).unwrap()).unwrap();
    let unit =
        |id: usize| Base::declared(serde_json::from_value(truth["photos"][0]["units"][id].clone()).unwrap(), 0.0);
    let shot = measure::between(&unit(7), &unit(25), &terrain, &[], Some(&calibration));
    let caption = ["Simples: rifle, need 6 on a D6 (17%)".into(), "-1: target in cover; 兵 ".repeat(6)];
    let picture = verdict(&photo, &calibration, &shot, &terrain, &caption);
    let scene = image::imageops::crop_imm(&picture, 0, 0, 1440, 860).to_image();
    for colour in [colours::SHOOTER, colours::TARGET, colours::OBSTACLE] {
        assert!(count(&scene, colour) > 150, "{colour:?}");
    }
}

#[test]
fn bases_beyond_a_tiny_photo_still_give_a_picture() {
    let calibration = Calibration::load(&in_repository("tests/fixtures/game/true-camera.json")).unwrap();
    let guessed =
        |x: f64| Base { rim: Rim::NotFitted, ..Base::declared(Footprint::round(TablePoint::new(x, -90.0), 1.0), 0.0) };
    let shot = measure::between(&guessed(-4000.0), &guessed(900.0), &Terrain::default(), &[], None);
    let picture = verdict(&Photo::from_pixels(RgbImage::new(3, 200)), &calibration, &shot, &Terrain::default(), &[]);
    assert_eq!(picture.width(), 1440);
}

#[test]
fn an_outline_is_drawn_on_its_rim_and_leaves_the_miniature_in_view() {
    let photo = Photo::from_pixels(RgbImage::new(200, 200));
    let rim = canvas::circle(PixelPoint::new(100.0, 100.0), 30.0);
    let picture = bases(&photo, &[Outline { rim, label: "0.97".into(), doubtful: false }]);
    assert!(picture[(130, 100)][2] > 200 && picture[(100, 70)][2] > 200);
    assert_eq!([picture[(100, 100)].0, picture[(127, 100)].0, picture[(133, 100)].0], [[0; 3]; 3]);
}

#[test]
fn a_name_of_no_known_kind_is_refused_and_nothing_is_written() {
    let folder = tempfile::tempdir().unwrap();
    let picture = RgbImage::new(8, 8);
    assert!(save(&picture, &folder.path().join("shot.bmp")).unwrap_err().to_string().contains(".png or .jpg"));
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    save(&picture, &folder.path().join("Shot.PNG")).unwrap();
    assert_eq!(Photo::open(&folder.path().join("Shot.PNG")).unwrap().pixels, picture);
}
