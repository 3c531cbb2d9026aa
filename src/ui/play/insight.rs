//! What a tape cannot show: a unit's range bands, its reach, the ground that it sees, and every chance at once.

use crate::app::Job;
use crate::measure::LineOfSight;
use crate::overlay::{self, Ink, Pen};
use crate::rules::Field;
use crate::table::{Base, Terrain};
use crate::ui::shell::Cx;
use crate::ui::stage::Stage;
use crate::units::{TablePoint, UnitId};
use egui::{Color32, ColorImage, TextureHandle, TextureOptions, pos2};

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
        let contour = |inches, pen, ink, label: &str, turn_deg| {
            paint.draw(&overlay::contour(&base, inches, [width, depth], pen, ink, label, turn_deg));
        };
        if shown.range_bands {
            for band in field.range_bands(unit) {
                contour(band.to_in, Pen::Solid(2.0), Ink::Accent, &band.label, 25.0);
            }
        }
        if let Some([least, most]) = field.allowance_in(unit).filter(|_| shown.move_reach) {
            let words = |verb: &str, inches| format!("{verb} {}", cx.options().length(inches));
            contour(most, Pen::Dashed(2.5), Ink::Good, &words("Moves up to", most), -25.0);
            if least < most && least > 0.0 {
                contour(least, Pen::Dashed(2.5), Ink::Good, &words("At least", least), -50.0);
            }
        }
    }

    pub fn chances(&self, stage: &Stage, cx: &Cx) {
        if cx.options().hit_chances {
            stage.paint.draw(&overlay::chances(cx.session.state(), &self.chances));
        }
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
