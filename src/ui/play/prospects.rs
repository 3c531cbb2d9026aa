//! What a tape cannot show: a unit's range bands, its reach, the ground that it sees, and every chance at once.

use crate::app::{Job, Options};
use crate::game::Prospects;
use crate::game::terms::Order;
use crate::overlay::{self, Layers};
use crate::ui::context::Cx;
use crate::ui::table_view::TableView;
use crate::ui::widgets;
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

    pub fn switches(ui: &mut egui::Ui, cx: &mut Cx) {
        widgets::caption(ui, "Show on the table");
        let shown = cx.options_mut();
        let switches = [
            (&mut shown.range_bands, "Range bands"),
            (&mut shown.move_reach, "Move reach"),
            (&mut shown.ground_seen, "Shade unseen"),
            (&mut shown.hit_chances, "Hit chances"),
        ];
        if let Some(place) = widgets::chip_grid(ui, 2, &switches.each_ref().map(|(on, text)| (**on, *text))) {
            *switches[place].0 ^= true;
        }
    }

    /// What is drawn after the units, so that its labels keep off them.
    pub fn over(&self, table_view: &TableView, cx: &Cx) {
        let Some((prospects, &(unit, ..))) = self.prospects.as_ref().zip(self.of.as_ref()) else { return };
        let Options { hit_chances, range_bands, move_reach, .. } = *cx.options();
        let shown = Layers { hit_chances, range_bands, move_reach };
        table_view.draw(&overlay::prospects(cx.state(), unit, prospects, shown, cx.unit()));
    }
}
