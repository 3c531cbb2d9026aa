//! What a tape cannot show: a unit's range bands, its reach, the ground that it sees, and every chance at once.

use crate::app::Job;
use crate::game::Prospects;
use crate::overlay::{self, Ink, Pen};
use crate::ui::context::Cx;
use crate::ui::table_view::TableView;
use crate::units::UnitId;
use egui::{Color32, ColorImage, TextureHandle, TextureOptions, pos2};

/// Samples of the ground along the table's longer side.
const SAMPLES: f64 = 420.0;

#[derive(Default)]
pub struct ProspectsLayer {
    /// The unit, and the game's revision, that the rest was worked out for.
    of: Option<(UnitId, u64)>,
    prospects: Option<Prospects>,
    shading: Job<Option<Vec<bool>>>,
    shade: Option<TextureHandle>,
}

impl ProspectsLayer {
    /// Everything that lies under the units.
    pub fn ground(&mut self, table_view: &TableView, cx: &Cx, unit: UnitId) {
        let (paint, shown) = (&table_view.paint, cx.options());
        let Some(base) = cx.state().troops.get(unit).map(|unit| unit.base) else { return };
        let [width, depth] = paint.calibration.size_in();
        let cells = [width, depth].map(|side| (side * SAMPLES / width.max(depth)).ceil() as usize);
        if self.of.replace((unit, cx.table.revision)) != Some((unit, cx.table.revision)) {
            self.shading = cx.shell.tasks.ground_seen(cx.table.view.clone(), unit, cells);
            (self.prospects, self.shade) = (cx.view().prospects(unit), None);
        }
        if let Some(Ok(Some(seen))) = self.shading.finished() {
            let shade = seen.into_iter().map(|seen| Color32::from_black_alpha(if seen { 0 } else { 130 }));
            let shade = ColorImage::new(cells, shade.collect());
            self.shade = Some(paint.painter.ctx().load_texture("unseen ground", shade, TextureOptions::LINEAR));
        }
        if let Some(shade) = self.shade.as_ref().filter(|_| shown.ground_seen) {
            paint.drape(shade.id(), Color32::WHITE, |at| Some(pos2((at.x / width) as f32, (at.y / depth) as f32)));
        }
        let Some(prospects) = &self.prospects else { return };
        let contour = |inches, pen, ink, label: &str, turn_deg| {
            paint.draw(&overlay::contour(&base, inches, [width, depth], pen, ink, label, turn_deg));
        };
        if shown.range_bands {
            for band in &prospects.bands {
                contour(band.to_in, Pen::Solid(2.0), Ink::Accent, &band.label, 25.0);
            }
        }
        if let Some([least, most]) = prospects.allowance_in.filter(|_| shown.move_reach) {
            let words = |verb: &str, inches| format!("{verb} {}", cx.options().length(inches));
            contour(most, Pen::Dashed(2.5), Ink::Good, &words("Moves up to", most), -25.0);
            if least < most && least > 0.0 {
                contour(least, Pen::Dashed(2.5), Ink::Good, &words("At least", least), -50.0);
            }
        }
    }

    pub fn chances(&self, table_view: &TableView, cx: &Cx) {
        if let Some(prospects) = self.prospects.as_ref().filter(|_| cx.options().hit_chances) {
            table_view.draw(&overlay::chances(cx.state(), &prospects.chances));
        }
    }
}
