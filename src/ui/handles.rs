//! Points that a player clicks onto a photo, and can then drag.

use super::canvas::Placement;
use super::paint::stroke;
use super::table_view::drag_began;
use super::theme::BACKDROP;
use crate::app::clockwise;
use crate::overlay::Pen;
use crate::units::PixelPoint;
use egui::{Color32, Painter, PointerButton, Response, Stroke};

const REACH: f32 = 22.0;

#[derive(Default)]
pub struct Handles {
    pub points: Vec<PixelPoint>,
    held: Option<usize>,
}

impl Handles {
    /// The one being dragged.
    pub fn held(&self) -> Option<PixelPoint> {
        self.points.get(self.held?).copied()
    }

    /// A press takes up the point under it, or adds one if there are fewer than `most`. True if it did either.
    pub fn follow(&mut self, response: &Response, placement: Placement, most: usize) -> bool {
        if let Some(press) = drag_began(response).or(response.interact_pointer_pos().filter(|_| response.clicked())) {
            self.held = self.points.iter().position(|&point| placement.screen(point).distance(press) < REACH);
            if self.held.is_none() && self.points.len() < most {
                self.held = Some(self.points.len());
                self.points.push(placement.pixel(press));
            }
        }
        let is_taken = self.held.is_some();
        let pointer = response.interact_pointer_pos().filter(|_| response.dragged_by(PointerButton::Primary));
        match (self.held.and_then(|held| self.points.get_mut(held)), pointer) {
            (Some(point), Some(pointer)) => *point = placement.pixel(pointer),
            _ => self.held = None,
        }
        is_taken
    }

    pub fn draw(&self, painter: &Painter, placement: Placement, colour: Color32, joined: bool) {
        let points: Vec<_> = clockwise(&self.points).into_iter().map(|point| placement.screen(point)).collect();
        if joined && points.len() > 1 {
            stroke(painter, [&points[..], &points[..usize::from(points.len() > 2)]].concat(), Pen::Dashed(2.0), colour);
        }
        for point in points {
            painter.circle_stroke(point, 13.0, Stroke::new(6.0, BACKDROP));
            painter.circle_stroke(point, 13.0, Stroke::new(3.0, colour));
            painter.circle_filled(point, 1.5, colour);
        }
    }
}
