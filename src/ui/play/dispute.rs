//! Too close to call: both outcomes, both rims magnified, and three ways to settle it.

use crate::app::{Command, Viewable};
use crate::dice::fresh_seed;
use crate::overlay::{Ink, Mark, Pen};
use crate::record::{self, SettledBy};
use crate::rules::{CloseCall, Field, Proposal, Ruling, Value};
use crate::table::{Base, Correction, Rim};
use crate::ui::canvas::{Canvas, Placement};
use crate::ui::paint::{Paint, tag, to_pos};
use crate::ui::shell::Cx;
use crate::ui::stage::Stage;
use crate::ui::theme::{ACCENT, BACKDROP, BAD, TEXT};
use crate::ui::widgets::{self, card, coloured, note, strong};
use crate::units::length::Length;
use crate::units::{UnitId, percent, sentence};
use egui::{Rect, Sense, Stroke, StrokeKind, Ui, Vec2, vec2};
use std::sync::Arc;

const LOUPE: f32 = 250.0;
/// One standard deviation of a rim placed under the loupe, in pixels of the photo.
const BY_EYE_PX: f64 = 0.75;

#[derive(Default)]
pub struct Dispute {
    /// The players asked to see the rims, though the call is not close.
    pub magnified: bool,
    tape: String,
    problem: Option<String>,
    dragged: Option<(UnitId, Base)>,
}

fn outcome(ruling: &Ruling) -> String {
    match (&ruling.refusal, ruling.chance()) {
        (Some(_), _) => "Not allowed".into(),
        (None, Some((_, chance))) => format!("{}: {}", sentence(&ruling.need), percent(chance)),
        (None, None) => sentence(&ruling.need),
    }
}

impl Dispute {
    pub fn panel(&mut self, ui: &mut Ui, cx: &mut Cx, field: &Field, proposal: &Proposal, call: &CloseCall) {
        let unit = field.rules.ruleset().unit();
        let limit = call.limit.show(unit);
        let names = [format!("Under {limit}"), format!("Over {limit}")];
        ui.label(strong("Too close to call", 25.0).color(BAD));
        let mut settled = None;
        for (place, (name, (value, ruling))) in names.iter().zip(&call.cases).enumerate() {
            card(ui, |ui| {
                let agree = format!("Agree: {}", ["under", "over"][place]);
                if widgets::row(ui, strong(name, 19.0), |ui| ui.button("Agree").accessible_name(agree).clicked()) {
                    settled = Some((*value, name.clone(), SettledBy::Agreement));
                }
                ui.label(outcome(ruling));
            });
        }
        let taped = ui.horizontal(|ui| {
            let typed = widgets::field(ui, "Tape reading", &mut self.tape, "the tape says…", 190.0);
            self.problem.take_if(|_| typed.changed());
            widgets::wide(ui, "Use the tape").clicked() || widgets::entered(ui, &typed)
        });
        if taped.inner {
            match Length::parse(&self.tape, unit) {
                Ok(length) => {
                    settled =
                        Some((Value::Length(length), length.show(unit), SettledBy::Tape { inches: length.inches() }))
                }
                Err(error) => self.problem = Some(sentence(error)),
            }
        }
        if let Some(problem) = &self.problem {
            coloured(ui, BAD, problem);
        }
        if widgets::wide(ui, "Roll off for it").clicked() {
            let worth = |ruling: &Ruling| (ruling.refusal.is_none(), ruling.chance().map(|(_, chance)| chance));
            let wanted = usize::from(worth(&call.cases[1].1) > worth(&call.cases[0].1));
            let faces = crate::dice::roll_off(fresh_seed());
            let place = if faces[0] > faces[1] { wanted } else { 1 - wanted };
            cx.shell.say(format!(
                "Roll-off: the attacker rolled {}, the defender {}. {}.",
                faces[0], faces[1], names[place]
            ));
            settled = Some((call.cases[place].0, names[place].clone(), SettledBy::RollOff { faces }));
        }
        if proposal.measurement.is_some() {
            note(ui, "If an outline is off its rim, drag it in the magnifier.");
        }
        if let Some((value, decision, by)) = settled {
            let question = format!("{}: under or over {limit}?", proposal.title);
            cx.send(Command::Settle { fact: call.fact, value, ruling: record::Ruling { question, decision, by } });
            *self = Self::default();
        }
    }

    pub fn loupes(
        &mut self,
        ui: &mut Ui,
        canvas: &mut Canvas,
        view: &Arc<Viewable>,
        stage: &Stage,
        proposal: &Proposal,
        cx: &mut Cx,
    ) {
        let wanted = self.magnified || proposal.close_call.is_some();
        let Some(measurement) = proposal.measurement.as_ref().filter(|_| wanted) else { return };
        let (Some(shooter), Some(target)) = (proposal.order.unit, proposal.order.target) else { return };
        let mut ends =
            [(shooter, measurement.shooter, measurement.target), (target, measurement.target, measurement.shooter)];
        ends.sort_by(|a, b| stage.paint.bounds(&a.1).center().x.total_cmp(&stage.paint.bounds(&b.1).center().x));
        // Along whichever edge of the table is farther from the shot.
        let room = stage.paint.placement.rect.shrink(LOUPE / 2.0 + 12.0);
        let middle = stage.paint.bounds(&ends[0].1).union(stage.paint.bounds(&ends[1].1)).center();
        let y = if middle.y > room.center().y { room.top() } else { room.bottom() };
        for ((unit, base, other), side) in ends.into_iter().zip([-1.0, 1.0]) {
            let rect =
                Rect::from_center_size([room.center().x + side * (LOUPE / 2.0 + 8.0), y].into(), Vec2::splat(LOUPE));
            let calibration = stage.paint.calibration;
            let rim = base
                .footprint
                .outline(16)
                .into_iter()
                .filter_map(|point| calibration.image_from_table(point, base.ground_in));
            let area = Rect::from_points(&rim.map(to_pos).collect::<Vec<_>>());
            let placement = Placement::fitting(rect, area.expand(area.size().max_elem() * 0.22));
            let paint = Paint { painter: ui.painter_at(rect), placement, calibration };
            paint.painter.rect_filled(rect, 0, BACKDROP);
            canvas.paint(&paint.painter, view, placement);
            let name = cx.session.state().name(unit);
            let response = ui.interact(rect, ui.scope_id().with(("loupe", unit)), Sense::click_and_drag());
            let response = response.accessible_name(format!("Rim of {name}")).on_hover_cursor(egui::CursorIcon::Move);
            if let Some(moved) = response.total_drag_delta().and_then(|by| nudged(&base, by, &paint)) {
                self.dragged = Some((unit, moved));
            }
            let shown = self.dragged.filter(|dragged| dragged.0 == unit).map_or(base, |dragged| dragged.1);
            if response.drag_stopped() && self.dragged.take().is_some() {
                self.magnified = true;
                cx.send(Command::Correct(vec![Correction::Place { unit, base: shown }]));
            }
            let (from, to) = shown.footprint.nearest_points(&other.footprint);
            let tape = Mark::path(&[from, to], base.ground_in, Pen::Solid(2.0), Ink::Accent);
            paint.draw(&[Mark::rim(&shown, Pen::Faint(2.0), Ink::Accent), tape]);
            tag(&paint.painter, rect.center_bottom() - vec2(0.0, 14.0), &name, 16.0, TEXT);
            ui.painter().rect_stroke(rect, 0, Stroke::new(3.0, ACCENT), StrokeKind::Outside);
        }
    }
}

fn nudged(base: &Base, by: Vec2, paint: &Paint) -> Option<Base> {
    let centre = paint.at(base.footprint.at, base.ground_in)?;
    let pixel_in =
        paint.place(centre + vec2(paint.placement.zoom as f32, 0.0), base.ground_in)?.distance_to(base.footprint.at);
    let mut moved = Base { rim: Rim::Declared, ..*base };
    (moved.footprint.at, moved.spread.centre_in) = (paint.place(centre + by, base.ground_in)?, pixel_in * BY_EYE_PX);
    Some(moved)
}
