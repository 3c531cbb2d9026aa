//! The projection between table and photo, and its inverse.

use super::stage::Viewpoint;
use super::{SAMPLE_CAMERA, in_repository};
use crate::units::{PixelPoint, TablePoint};

#[test]
fn the_projection_agrees_with_the_samples_truth() {
    let text = std::fs::read(in_repository("samples/crossroads/truth.json")).unwrap();
    let truth: serde_json::Value = serde_json::from_slice(&text).unwrap();
    let units = truth["photos"][0]["units"].as_array().unwrap();
    assert!(units.len() > 10);
    for unit in units {
        let [at, pixel]: [[f64; 2]; 2] = ["at_in", "px"].map(|key| serde_json::from_value(unit[key].clone()).unwrap());
        let found = SAMPLE_CAMERA.project(at.into(), unit["ground_in"].as_f64().unwrap()).unwrap();
        assert!(found.distance_to(pixel.into()) < 0.1, "{unit}: {found:?}");
    }
}

#[test]
fn every_pixel_round_trips_through_every_lens_even_outside_the_picture() {
    let lenses = [
        (1.3, [0.05, -0.125, 0.0002, -0.0001, 0.0]),
        (0.94, [-0.28, 0.088, 0.001, -0.001, 0.0]),
        (1.1, [-0.36, 0.11, 0.001, 0.0005, 0.0]),
        (1.34, [-0.266, -0.039, 0.0018, -0.0003, 0.238]),
        // This polynomial folds back inside the picture.
        (0.9, [-0.4, 0.0, 0.0, 0.0, 0.0]),
    ];
    for (focal, distortion) in lenses {
        let optics = Viewpoint { focal, distortion, ..Viewpoint::USUAL }.optics();
        for (column, row) in (-2..=10).flat_map(|column| (-2..=10).map(move |row| (column, row))) {
            let pixel = PixelPoint::new(f64::from(column) * 160.0, f64::from(row) * 90.0);
            let back = optics.pixel_from_ray(optics.ray_from_pixel(pixel));
            assert!(back.distance_to(pixel) < 1e-6, "{distortion:?}: {pixel:?} came back as {back:?}");
        }
    }
}

#[test]
fn a_raised_point_appears_further_from_the_camera_by_similar_triangles() {
    let camera = Viewpoint::USUAL.over([72.0, 48.0]);
    let ([x, y, height], at) = (camera.position_in(), TablePoint::new(3.0, 4.0));
    let pixel = camera.project(at, 2.0).unwrap();
    assert!(camera.locate(pixel, 2.0).unwrap().distance_to(at) < 1e-9);
    let behind = TablePoint::new(x, y).towards(at, height / (height - 2.0));
    assert!(camera.locate(pixel, 0.0).unwrap().distance_to(behind) < 1e-9);
    assert!(behind.distance_to(at) > 1.0);
}
