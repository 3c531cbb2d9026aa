//! Lays a ruler with the pointer: free in play, and checked against a real tape in set-up.

use super::context::Cx;
use super::paint::Paint;
use super::table_view::drag_began;
use crate::game::terms::State;
use crate::game::{Pointed, Tape};
use crate::units::PixelPoint;
use egui::{PointerButton, Response};

/// Follows the pointer, and draws it. Gives the pixel that is worth magnifying.
pub fn lay(tape: &mut Tape, paint: &Paint, response: &Response, state: &State, cx: &Cx) -> Option<PixelPoint> {
    let placement = paint.placement;
    let end_at = |screen| {
        paint.ground(screen, &state.terrain).map(|_| Pointed::clicked(placement.pixel(screen), placement.zoom))
    };
    if let Some(start) = drag_began(response) {
        tape.held = tape.ends.iter().position(|end| placement.screen(end.pixel).distance(start) < 16.0);
        if let Some(first) = end_at(start).filter(|_| tape.held.is_none()) {
            *tape = Tape { ends: vec![first; 2], held: Some(1) };
        }
    }
    tape.held.take_if(|_| !response.dragged_by(PointerButton::Primary));
    match (response.interact_pointer_pos().and_then(end_at), tape.held) {
        (Some(end), Some(held)) => tape.ends[held] = end,
        (Some(end), None) if response.clicked() => tape.place(end),
        _ => {}
    }
    paint.draw(&crate::overlay::ruler(tape, paint.calibration, state, cx.unit()));
    response.hover_pos().filter(|_| tape.held.is_some() || tape.ends.len() < 2).map(|at| placement.pixel(at))
}
