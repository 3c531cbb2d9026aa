//! The calibrated table on screen, with its units, scenery and smoke.

use super::canvas::Canvas;
use super::paint::{Line, Paint, table_area};
use super::theme::{self, ACCENT, BACKDROP, BAD, TEXT};
use crate::app::Viewable;
use crate::record::State;
use crate::rules::{Key, Value};
use crate::table::{Footprint, Presence, Rim};
use crate::units::UnitId;
use crate::vision::calib::Calibration;
use egui::{Align2, Color32, PointerButton, Pos2, Response, Ui, vec2};
use std::sync::Arc;

/// A click this near a base, in screen points, is meant for it.
const NEAR_ENOUGH: f32 = 6.0;

pub struct Stage<'a> {
    pub paint: Paint<'a>,
    pub response: Response,
}

impl<'a> Stage<'a> {
    pub fn show(
        ui: &mut Ui,
        canvas: &mut Canvas,
        view: &Arc<Viewable>,
        calibration: &'a Calibration,
        drag_pans: bool,
    ) -> Self {
        let (response, placement) = canvas.show(ui, view, table_area(calibration), drag_pans);
        Self { paint: Paint { painter: ui.painter_at(placement.rect), placement, calibration }, response }
    }

    pub fn click(&self) -> Option<Pos2> {
        self.response.interact_pointer_pos().filter(|_| self.response.clicked())
    }

    /// The unit whose base is under a point. Failing that, a figure that leans there in the picture.
    pub fn unit_at(&self, screen: Pos2, state: &State) -> Option<UnitId> {
        let nearest = |share_of_height: f64| {
            let gaps = state.troops.on_table().filter_map(|unit| {
                let height_in = unit.base.ground_in + unit.base.height_in * share_of_height;
                let place = self.paint.place(screen, height_in)?;
                let slack = place.distance_to(self.paint.place(screen + vec2(NEAR_ENOUGH, 0.0), height_in)?);
                let gap = unit.base.footprint.signed_distance(place);
                (gap < if share_of_height == 0.0 { slack.min(0.25) } else { -0.2 }).then_some((gap, unit.id))
            });
            gaps.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, unit)| unit)
        };
        nearest(0.0).or_else(|| nearest(0.5))
    }

    pub fn hovered_unit(&self, state: &State) -> Option<UnitId> {
        self.unit_at(self.response.hover_pos()?, state)
    }

    pub fn scenery(&self, state: &State, opacity: f32) {
        for piece in state.terrain.pieces() {
            self.paint.piece(piece, state.terrain.foot_of(piece), Line::Faint(1.5), TEXT.gamma_multiply(opacity));
        }
        for smoke in state.battle.smoke() {
            self.paint.fill(&Footprint::round(smoke.at, smoke.diameter_in), 0.0, Color32::from_white_alpha(90));
        }
    }

    /// Every unit in its side's colour: dashed if the camera cannot see it or found no rim, crossed out if lost.
    pub fn units(&self, state: &State) {
        for unit in state.troops.on_table() {
            let sure = unit.presence == Presence::Seen && unit.base.rim != Rim::NotFitted;
            let line = if sure { Line::Solid(2.5) } else { Line::Dashed(2.5) };
            self.paint.rim(&unit.base, line, theme::side_colour(state.side(unit.id)));
            let bounds = self.paint.bounds(&unit.base);
            if state.battle.is_lost(unit.id) {
                let cross = bounds.shrink2(bounds.size() * 0.17);
                self.paint.stroke(vec![cross.left_top(), cross.right_bottom()], Line::Solid(3.5), BAD);
                self.paint.stroke(vec![cross.right_top(), cross.left_bottom()], Line::Solid(3.5), BAD);
            } else if let Some((sign, colour)) = badge(state, unit.id) {
                let corner = bounds.center() + bounds.size() * 0.38;
                self.paint.painter.circle_filled(corner, 9.0, colour);
                self.paint.painter.text(corner, Align2::CENTER_CENTER, sign, theme::bold(14.0), BACKDROP);
            }
        }
    }

    /// An arrow for each move in the latest picture.
    pub fn moves(&self, state: &State) {
        for unit in state.troops.all() {
            let to = self.paint.at(unit.base.footprint.at, unit.base.ground_in);
            let from = unit
                .came_from
                .filter(|_| unit.moved_in > 0.0)
                .and_then(|from| self.paint.at(from, state.terrain.ground_at(from)));
            if let Some((from, to)) = from.zip(to).filter(|_| unit.is_on_table()) {
                let rim = self.paint.bounds(&unit.base).width() / 2.0;
                self.paint.arrow(
                    from,
                    to + (from - to).normalized() * rim,
                    2.0,
                    theme::side_colour(state.side(unit.id)),
                );
            }
        }
    }

    pub fn highlight(&self, state: &State, unit: UnitId, colour: Color32) {
        if let Some(unit) = state.troops.get(unit) {
            self.paint.rim(&unit.base, Line::Solid(4.5), colour);
        }
    }

    pub fn name_tag(&self, state: &State, id: UnitId, text: &str) {
        if let Some(unit) = state.troops.get(id) {
            let below = self.paint.bounds(&unit.base).center_bottom() + vec2(0.0, 17.0);
            self.paint.tag(below, text, 17.0, theme::side_colour(state.side(id)));
        }
    }
}

/// A sign for a unit that is in trouble, or has had its turn.
fn badge(state: &State, unit: UnitId) -> Option<(&'static str, Color32)> {
    let has =
        |is: fn(Key) -> bool| state.battle.markers(unit).any(|(key, value)| is(key) && value == Value::Flag(true));
    let is_done = |key| matches!(key, Key::Acted | Key::Fired);
    if has(Key::is_trouble) { Some(("!", ACCENT)) } else { has(is_done).then_some(("✓", TEXT)) }
}

/// Where the primary button went down, on the frame that a drag begins.
pub fn drag_began(response: &Response) -> Option<Pos2> {
    response
        .ctx
        .input(|input| input.pointer.press_origin())
        .filter(|_| response.drag_started_by(PointerButton::Primary))
}
