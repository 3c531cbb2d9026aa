//! What a tape cannot show: a unit's range bands, its reach, the ground that it sees, and every chance at once.

use crate::app::Job;
use crate::game::Prospects;
use crate::game::terms::{Order, Resolution};
use crate::overlay::{self, Ink, Mark, Pen};
use crate::ui::context::Cx;
use crate::ui::table_view::TableView;
use crate::units::UnitId;
use egui::{Color32, ColorImage, TextureHandle, TextureOptions, pos2};

/// Samples of the ground along the table's longer side.
const SAMPLES: f64 = 420.0;

#[derive(Default)]
pub struct ProspectsLayer {
    /// The unit, its order and the game's revision that the rest was worked out for.
    of: Option<(UnitId, Option<Order>, u64)>,
    prospects: Option<Prospects>,
    shading: Job<Option<Vec<bool>>>,
    shade: Option<TextureHandle>,
}

impl ProspectsLayer {
    /// What lies under the units.
    pub fn ground(&mut self, table_view: &TableView, cx: &Cx, unit: UnitId, order: Option<&Order>) {
        let (paint, shown) = (&table_view.paint, cx.options());
        let [width, depth] = paint.calibration.size_in();
        let cells = [width, depth].map(|side| (side * SAMPLES / width.max(depth)).ceil() as usize);
        let of = (unit, order.cloned(), cx.table.revision);
        if self.of.replace(of.clone()) != Some(of) {
            self.shading = cx.shell.tasks.ground_seen(cx.table.view.clone(), unit, cells);
            (self.prospects, self.shade) = (cx.view().prospects(unit, order), None);
        }
        if let Some(Ok(Some(seen))) = self.shading.finished() {
            let shade = seen.into_iter().map(|seen| Color32::from_black_alpha(if seen { 0 } else { 130 }));
            let shade = ColorImage::new(cells, shade.collect());
            self.shade = Some(paint.painter.ctx().load_texture("unseen ground", shade, TextureOptions::LINEAR));
        }
        if let Some(shade) = self.shade.as_ref().filter(|_| shown.ground_seen) {
            paint.drape(shade.id(), Color32::WHITE, |at| Some(pos2((at.x / width) as f32, (at.y / depth) as f32)));
        }
    }

    /// What is drawn after the units, so that its labels keep off them.
    pub fn over(&self, table_view: &TableView, cx: &Cx) {
        let Some((prospects, &(unit, ..))) = self.prospects.as_ref().zip(self.of.as_ref()) else { return };
        let (shown, mut marks) = (cx.options(), Vec::new());
        if shown.hit_chances {
            marks = overlay::chances(cx.state(), &prospects.chances);
        }
        for band in prospects.bands.iter().filter(|_| shown.range_bands) {
            marks.extend(contour(unit, band.to_in, Ink::Accent, &band.label, 25.0, cx));
        }
        if let Some([least, most]) = prospects.allowance_in.filter(|[_, most]| shown.move_reach && *most > 0.0) {
            marks.extend(contour(unit, most, Ink::Good, &format!("Moves up to {}", cx.length(most)), -25.0, cx));
            if least < most && least > 0.0 {
                marks.extend(contour(unit, least, Ink::Good, &format!("At least {}", cx.length(least)), -50.0, cx));
            }
        }
        table_view.draw(&marks);
    }
}

/// A move's ring is green and dashed.
fn contour(unit: UnitId, inches: f64, ink: Ink, label: &str, turn_deg: f64, cx: &Cx) -> Vec<Mark> {
    let Some((unit, calibration)) = cx.state().troops.get(unit).zip(cx.state().calibration.as_ref()) else {
        return Vec::new();
    };
    let pen = if ink == Ink::Good { Pen::Dashed(2.5) } else { Pen::Solid(2.0) };
    overlay::contour(&unit.base, inches, calibration.size_in(), pen, ink, label, turn_deg)
}

/// The ring of each unit whose move has just been rolled. Only the leader's is labelled.
pub fn reach_after(resolution: &Resolution, cx: &Cx) -> Vec<Mark> {
    let ring = |(unit, inches)| {
        let label = if Some(unit) == resolution.order.unit {
            format!("Moves up to {}", cx.length(inches))
        } else {
            String::new()
        };
        contour(unit, inches, Ink::Good, &label, 0.0, cx)
    };
    cx.view().reach_after(resolution).into_iter().flat_map(ring).collect()
}
