//! Draws the detector's training scenes with their exact truth. A scene depends on its number alone.
//!
//! Usage: `scenes FOLDER FIRST COUNT`

mod camera;
mod chance;
mod clutter;
mod figures;
mod kit;
mod mat;
mod paint;
mod render;
mod scene;
mod scenery;
mod solid;
mod troops;
mod vector;
mod vehicles;

use chance::Chance;
use scene::Scene;
use solid::Owner;
use std::path::Path;
use vector::{UP, V3, v};

/// The share of a unit's footprint that nothing but the unit itself hides.
fn visible(scene: &Scene, index: usize) -> f32 {
    let (unit, r) = (&scene.units[index], Chance::new(1));
    let seen = (0..100).filter(|_| {
        let corner = r.count(0, unit.outline.len() - 1);
        let rim = unit.outline[corner].mix(unit.outline[(corner + 1) % unit.outline.len()], r.unit());
        let from = unit.centre.mix(rim, r.unit().sqrt()) + UP * 0.1;
        let along = (scene.camera.position - from).unit();
        scene.tree.cast(from, along, f32::MAX, true, |owner| owner != Owner::Unit(index)).is_none()
    });
    seen.count() as f32 / 100.0
}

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
            ("visible", &visible(scene, index)),
            ("outline", &unit.outline.iter().map(|&point| camera.pixel(point)).collect::<Vec<_>>()),
        ])
    });
    object(&[
        ("heroic", &scene.heroic),
        ("pixels_per_inch", &camera.pixels_per_inch),
        ("focal_px", &camera.focal),
        ("camera_in", &list(camera.position)),
        ("camera_axes", &[v(1.0, 0.0, 0.0), camera.down, camera.forward].map(list)),
        ("units", &format_args!("[{}]", units.collect::<Vec<_>>().join(",\n"))),
    ])
}

/// Numbers and lists of them read the same in JSON as in their debug form.
fn object(fields: &[(&str, &dyn std::fmt::Debug)]) -> String {
    let fields: Vec<String> = fields.iter().map(|(key, value)| format!("{key:?}: {value:?}")).collect();
    format!("{{{}}}", fields.join(", "))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let words: Vec<String> = std::env::args().skip(1).collect();
    let [folder, first, count] = words.as_slice() else { return Err("usage: scenes FOLDER FIRST COUNT".into()) };
    let (folder, first, count) = (Path::new(folder), first.parse::<u64>()?, count.parse::<u64>()?);
    std::fs::create_dir_all(folder)?;
    for number in first..first + count {
        let labels = folder.join(format!("{number:06}.json"));
        if !labels.exists() {
            let r = Chance::new(number);
            let scene = Scene::new(&r);
            let picture =
                render::render(&scene, &render::Lighting::new(&r), r.odds(if scene.heroic { 0.15 } else { 0.75 }));
            std::fs::write(labels.with_extension("ppm"), picture)?;
            // The labels appear last and whole, so that training can read a folder that is still filling.
            std::fs::write(labels.with_extension("part"), truth(&scene))?;
            std::fs::rename(labels.with_extension("part"), labels)?;
        }
    }
    Ok(())
}
