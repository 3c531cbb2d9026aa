//! What a tape cannot show: a unit's range bands, its reach, the ground that it sees, and every chance at once.

use crate::app::Job;
use crate::measure::LineOfSight;
use crate::rules::Field;
use crate::table::{Base, Footprint, Shape, Terrain};
use crate::ui::paint::{Line, Paint};
use crate::ui::shell::Cx;
use crate::ui::stage::Stage;
use crate::ui::theme::{ACCENT, BACKDROP, GOOD, QUIET, TEXT};
use crate::units::{TablePoint, UnitId, percent};
use egui::{Color32, ColorImage, Rect, TextureHandle, TextureOptions, pos2, vec2};

/// Samples of the ground along the table's longer side.
const SAMPLES: f64 = 420.0;

#[derive(Default)]
pub struct Insight {
    /// The unit, and the game's revision, that the rest was worked out for.
    of: Option<(UnitId, u64)>,
    chances: Vec<(UnitId, Option<f64>)>,
    shading: Job<ColorImage>,
    shade: Option<TextureHandle>,
}

impl Insight {
    /// Everything that lies under the units.
    pub fn ground(&mut self, stage: &Stage, cx: &Cx, field: &Field, unit: UnitId) {
        let (paint, shown) = (&stage.paint, cx.options());
        let Some(base) = cx.session.state().troops.get(unit).map(|unit| unit.base) else { return };
        let [width, depth] = paint.calibration.size_in();
        if self.of.replace((unit, cx.session.revision)) != Some((unit, cx.session.revision)) {
            let terrain = field.terrain.clone();
            self.shading = Job::start(&cx.shell.wake, move || Ok(unseen(&base, &terrain, [width, depth])));
            (self.chances, self.shade) = (field.hit_chances(unit), None);
        }
        if let Some(Ok(shade)) = self.shading.finished() {
            self.shade = Some(paint.painter.ctx().load_texture("unseen ground", shade, TextureOptions::LINEAR));
        }
        if let Some(shade) = self.shade.as_ref().filter(|_| shown.ground_seen) {
            paint.drape(shade.id(), Color32::WHITE, |at| Some(pos2((at.x / width) as f32, (at.y / depth) as f32)));
        }
        if shown.range_bands {
            for band in field.range_bands(unit) {
                contour(paint, &base, band.to_in, Line::Solid(2.0), ACCENT, &band.label, 25.0);
            }
        }
        if let Some([least, most]) = field.allowance_in(unit).filter(|_| shown.move_reach) {
            let words = |verb: &str, inches| format!("{verb} {}", cx.options().length(inches));
            contour(paint, &base, most, Line::Dashed(2.5), GOOD, &words("Moves up to", most), -25.0);
            if least < most && least > 0.0 {
                contour(paint, &base, least, Line::Dashed(2.5), GOOD, &words("At least", least), -50.0);
            }
        }
    }

    pub fn chances(&self, stage: &Stage, cx: &Cx) {
        let mut taken: Vec<Rect> = Vec::new();
        for &(target, chance) in self.chances.iter().filter(|_| cx.options().hit_chances) {
            let Some(target) = cx.session.state().troops.get(target) else { continue };
            let bounds = stage.paint.bounds(&target.base);
            let Some(chance) = chance else {
                stage.paint.fill(&target.base.footprint, target.base.ground_in, BACKDROP.gamma_multiply(0.55));
                continue;
            };
            // In a crowd each number sits on its own base, where it cannot be taken for a neighbour's.
            let above = Rect::from_center_size(bounds.center_top() - vec2(0.0, 11.0), vec2(48.0, 22.0));
            let others = cx.session.state().troops.on_table().filter(|unit| unit.id != target.id);
            let crowded = others
                .map(|unit| stage.paint.bounds(&unit.base))
                .chain(taken.iter().copied())
                .any(|rect| rect.intersects(above));
            let colour = if chance >= 0.5 {
                GOOD
            } else if chance > 0.0 {
                TEXT
            } else {
                QUIET
            };
            let (at, size) = if crowded { (bounds.center(), 14.0) } else { (above.center(), 18.0) };
            taken.push(stage.paint.tag(at, &percent(chance), size, colour));
        }
    }
}

/// Which way a hull or a stand faces.
pub fn front(stage: &Stage, field: &Field, unit: UnitId) {
    let Some((placed, front_deg)) = field.troops.get(unit).zip(field.front_deg(unit)) else {
        return;
    };
    let (base, (sin, cos)) = (placed.base, front_deg.to_radians().sin_cos());
    let along = |beyond: f64| {
        let reach = base.footprint.reach_along([cos, sin]) + beyond;
        stage.paint.at(base.footprint.at.offset(cos * reach, sin * reach), base.ground_in)
    };
    if let Some((from, to)) =
        along(0.0).zip(along(0.8)).filter(|_| base.footprint.shape != Shape::Round || placed.front_deg.is_some())
    {
        stage.paint.arrow(from, to, 3.0, ACCENT);
    }
}

fn unseen(from: &Base, terrain: &Terrain, [width, depth]: [f64; 2]) -> ColorImage {
    let (lookout, step) = (LineOfSight::new(from, terrain), width.max(depth) / SAMPLES);
    let [across, down] = [width, depth].map(|side| (side / step).ceil() as usize);
    let middle = |cell: usize, cells: usize, side: f64| (cell as f64 + 0.5) / cells as f64 * side;
    let places = (0..across * down)
        .map(|cell| TablePoint::new(middle(cell % across, across, width), middle(cell / across, down, depth)));
    let shade = |at| if lookout.sees(at) { Color32::TRANSPARENT } else { Color32::from_black_alpha(130) };
    ColorImage::new([across, down], places.map(shade).collect())
}

/// The place `inches` out from a base's rim, in the direction `degrees`.
fn out_from(footprint: &Footprint, inches: f64, degrees: f64) -> TablePoint {
    let (sin, cos) = degrees.to_radians().sin_cos();
    let reach = footprint.outer_radius() + inches;
    let far = footprint.at.offset(cos * reach, sin * reach);
    let rim = footprint.nearest_on_rim(far);
    rim.towards(far, inches / rim.distance_to(far).max(1e-9))
}

/// The line that far from a base, where it is on the table. Its label goes `turn_deg` off the way to the table's middle.
fn contour(paint: &Paint, base: &Base, inches: f64, line: Line, colour: Color32, label: &str, turn_deg: f64) {
    let [width, depth] = paint.calibration.size_in();
    let facing = crate::measure::bearing_deg(base.footprint.at, TablePoint::new(width / 2.0, depth / 2.0)) + turn_deg;
    let points: Vec<_> =
        (-180..=180).map(|degrees| out_from(&base.footprint, inches, facing + f64::from(degrees))).collect();
    for run in points.split(|&point| !paint.is_on_table(point)).filter(|run| run.len() > 1) {
        paint.path(run, 0.0, line, colour);
    }
    let on_table = points.iter().zip(-180_i32..).filter(|(point, _)| paint.is_on_table(**point));
    if let Some(at) = on_table.min_by_key(|(_, degrees)| degrees.abs()).and_then(|(&point, _)| paint.at(point, 0.0)) {
        paint.tag(at, &crate::units::sentence(label), 17.0, colour);
    }
}
