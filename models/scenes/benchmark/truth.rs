//! What is true of a table, in the program's own coordinates and words.

use super::table::Table;
use crate::camera::Camera;
use crate::mount::Kind;
use crate::random::Random;
use crate::scene::Scene;
use crate::vector::{UP, V3};
use serde_json::{Value, json};

/// How far a player's click is from the corner that he means, at most.
const CORNER_CLICK_PX: f32 = 2.5;

fn place(table: &Table, point: V3) -> [f32; 2] {
    [point.x + table.half.x, table.half.y - point.y]
}

fn places(table: &Table, points: &[V3]) -> Vec<[f32; 2]> {
    points.iter().map(|&point| place(table, point)).collect()
}

pub fn terrain(table: &Table) -> Value {
    let pieces = table.terrain.iter();
    let pieces =
        pieces.map(|it| json!({"kind": it.kind, "height_in": it.height, "outline_in": places(table, &it.outline)}));
    json!({"terrain": Vec::from_iter(pieces)})
}

/// As OpenCV writes it, and about as far out as a lens that was measured with a chessboard.
pub fn lens(r: &Random, camera: &Camera) -> String {
    let ([width, height], focal) = (camera.size, camera.focal * (1.0 + r.about(0.002)));
    let [x, y] = camera.size.map(|side| (side as f32 - 1.0) / 2.0 + r.about(1.5));
    let matrix = |name, rows, columns, data: &[f32]| {
        format!("{name}: !!opencv-matrix\n   rows: {rows}\n   cols: {columns}\n   dt: d\n   data: {data:?}\n")
    };
    format!("%YAML:1.0\n---\nimage_width: {width}\nimage_height: {height}\n")
        + &matrix("camera_matrix", 3, 3, &[focal, 0.0, x, 0.0, focal, y, 0.0, 0.0, 1.0])
        + &matrix("distortion_coefficients", 5, 1, &[camera.distortion + r.about(0.001), 0.0, 0.0, 0.0, 0.0])
}

/// Every unit that is still on the table, whether it shows or not.
pub fn photo(r: &Random, table: &Table, scene: &Scene, file: &str) -> Value {
    let (camera, squads) = (&scene.camera, table.squads.iter().enumerate());
    let members = squads.flat_map(|(squad, it)| it.units.clone().map(move |id| (id, squad, it.side)));
    let units = members.filter(|(id, ..)| !scene.units[*id].is_lost).map(|(id, squad, side)| {
        let (unit, mount) = (&scene.units[id], scene.units[id].mount);
        let [length, width] = [mount.length, mount.width].map(|inches| (inches * 25.4).round());
        let base = match mount.kind {
            Kind::Round => format!("{length}mm"),
            Kind::Oval => format!("oval:{length}x{width}mm"),
            Kind::Stand | Kind::Vehicle => format!("{length}x{width}mm"),
        };
        let lift = if mount.kind == Kind::Vehicle { 0.3 * mount.width } else { 0.1 };
        let is_inside = unit.outline.iter().all(|&point| camera.sees(point, 8.0));
        json!({
            "id": id, "side": side, "squad": squad, "base": base, "is_vehicle": mount.kind == Kind::Vehicle,
            "at_in": place(table, unit.centre), "ground_in": unit.centre.z, "width_in": mount.width,
            "outline_in": places(table, &unit.outline),
            "visible": if is_inside { scene.visible(id) } else { 0.0 },
            "px": camera.pixel(unit.centre),
            "width_px": camera.focal * mount.width / (unit.centre - camera.position).dot(camera.forward),
            "click": camera.pixel(unit.centre + mount.spot(r, 0.5).turned(unit.angle) + UP * lift),
        })
    });
    let units = Vec::from_iter(units);
    let corners = table.corners().map(|corner| camera.pixel(corner).map(|at| at + r.about(CORNER_CLICK_PX)));
    json!({"file": file, "corner_clicks": corners, "units": units})
}

pub fn whole(table: &Table, photos: Vec<Value>) -> Value {
    let size = format!("{}x{}in", 2.0 * table.half.x, 2.0 * table.half.y);
    json!({"about": format!("{:?}, {:?}", table.genre, table.basing), "size": size, "photos": photos})
}
