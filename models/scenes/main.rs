//! Draws scenes with their exact truth. A scene depends on its number alone.
//!
//! `scenes FOLDER FIRST COUNT` draws training scenes, `scenes FOLDER NUMBER` one like the sample snapshot, and
//! `scenes --PART FOLDER NUMBER` one of the benchmark's.

mod benchmark;
mod buildings;
mod camera;
mod clutter;
mod figures;
mod fittings;
mod genre;
mod kit;
mod layout;
mod mat;
mod mount;
mod paint;
mod random;
mod render;
mod scene;
mod scenery;
mod solid;
mod troops;
mod vector;
mod vehicles;
mod venue;

use camera::SIDE;
use image::codecs::jpeg::JpegEncoder;
use layout::Unit;
use random::Random;
use scene::Scene;
use std::path::Path;
use vector::{UP, V3};
use venue::Venue;

fn truth(scene: &Scene) -> String {
    let (camera, list) = (&scene.camera, |p: V3| [p.x, p.y, p.z]);
    let units = scene.units.iter().enumerate().map(|(index, unit)| {
        object(&[
            ("kind", &(unit.mount.kind as u8)),
            ("size_in", &[unit.mount.length, unit.mount.width]),
            ("at_in", &list(unit.centre)),
            ("angle", &unit.angle),
            ("centre", &camera.pixel(unit.centre)),
            ("inch_above", &camera.pixel(unit.centre + UP)),
            ("visible", &scene.visible(index)),
            ("outline", &unit.outline.iter().map(|&point| camera.pixel(point)).collect::<Vec<_>>()),
        ])
    });
    object(&[
        ("genre", &format!("{:?}", scene.genre)),
        ("venue", &format!("{:?}", scene.venue)),
        ("pixels_per_inch", &camera.pixels_per_inch),
        ("focal_px", &camera.focal),
        ("camera_in", &list(camera.position)),
        ("camera_axes", &[camera.right, camera.down, camera.forward].map(list)),
        ("units", &format_args!("[{}]", units.collect::<Vec<_>>().join(",\n"))),
    ])
}

/// Numbers and lists of them read the same in JSON as in their debug form.
fn object(fields: &[(&str, &dyn std::fmt::Debug)]) -> String {
    let fields: Vec<String> = fields.iter().map(|(key, value)| format!("{key:?}: {value:?}")).collect();
    format!("{{{}}}", fields.join(", "))
}

type Outcome = Result<(), Box<dyn std::error::Error>>;

fn main() -> Outcome {
    let words: Vec<String> = std::env::args().skip(1).collect();
    match Vec::from_iter(words.iter().map(String::as_str))[..] {
        [part, folder, number] if part.starts_with("--") => {
            benchmark::write(part[2..].parse()?, made(folder)?, number.parse()?)
        }
        [folder, first, count] => training_set(made(folder)?, first.parse()?, count.parse()?),
        [folder, number] => snapshot(made(folder)?, number.parse()?),
        _ => Err("usage: scenes FOLDER FIRST COUNT, scenes FOLDER NUMBER, or scenes --PART FOLDER NUMBER".into()),
    }
}

fn made(folder: &str) -> std::io::Result<&Path> {
    std::fs::create_dir_all(folder).map(|()| Path::new(folder))
}

/// `photo.jpg`, and `truth.json` with the ranges between some of the bases that show clearly in it.
fn snapshot(folder: &Path, number: u64) -> Outcome {
    let r = Random::new(number);
    let (scene, sheet) = Scene::snapshot(&r);
    let (camera, [width, height]) = (&scene.camera, scene.camera.size.map(|side| side as u32));
    let levels = render::render(&scene, &render::Lighting::new(&r, &scene), false);
    let file = std::fs::File::create(folder.join("photo.jpg"))?;
    JpegEncoder::new_with_quality(file, 85).encode(&levels, width, height, image::ExtendedColorType::Rgb8)?;

    let click = |unit: &Unit| camera.pixel(unit.centre + UP * 0.1).map(f32::round);
    let is_inside = |[x, y]: [f32; 2]| x.min(y).min(width as f32 - x).min(height as f32 - y) > 50.0;
    let is_clear = |(index, unit): &(usize, &Unit)| is_inside(click(unit)) && scene.visible(*index) > 0.9;
    let clear: Vec<&Unit> = scene.units.iter().enumerate().filter(is_clear).map(|(_, unit)| unit).collect();
    let ranges = clear.iter().zip(&clear[clear.len().div_ceil(2)..]).map(|(from, to)| {
        let distance_in = (from.centre - to.centre).length() - from.mount.length;
        object(&[("clicks", &[click(from), click(to)]), ("distance_in", &format_args!("{distance_in:.3}"))])
    });
    let truth = object(&[
        ("bases", &"25mm"),
        ("sheet", &"a4"),
        ("sheet_corners", &sheet.iter().map(|&corner| camera.pixel(corner)).collect::<Vec<_>>()),
        ("distances", &format_args!("[\n{}]", ranges.collect::<Vec<_>>().join(",\n"))),
    ]);
    Ok(std::fs::write(folder.join("truth.json"), truth + "\n")?)
}

fn training_set(folder: &Path, first: u64, count: u64) -> Outcome {
    for number in first..first + count {
        let labels = folder.join(format!("{number:06}.json"));
        if !labels.exists() {
            let r = Random::new(number);
            let scene = Scene::new(&r, Venue::of_scene(number));
            let with_empty = r.odds(if scene.genre == genre::Genre::Classic { 0.85 } else { 0.15 });
            let levels = render::render(&scene, &render::Lighting::new(&r, &scene), with_empty);
            let header = format!("P6\n{SIDE} {}\n255\n", levels.len() / 3 / SIDE);
            std::fs::write(labels.with_extension("ppm"), [header.into_bytes(), levels].concat())?;
            // The labels appear last and whole, so that training can read a folder that is still filling.
            std::fs::write(labels.with_extension("part"), truth(&scene))?;
            std::fs::rename(labels.with_extension("part"), labels)?;
        }
    }
    Ok(())
}
