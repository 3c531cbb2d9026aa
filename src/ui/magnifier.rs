//! One base, enlarged, where a player can drag, resize, turn or reshape its footprint.

use super::canvas::{Canvas, Placement};
use super::context::Cx;
use super::paint::{Paint, to_pos};
use super::theme::{ACCENT, BACKDROP, TEXT};
use crate::game::Command;
use crate::game::terms::{Base, Footprint, Shape, bearing_deg};
use crate::overlay::{Ink, Mark, Pen};
use crate::units::{MM_PER_INCH, TablePoint, UnitId};
use egui::{Button, CursorIcon, Rect, RichText, Sense, Stroke, StrokeKind, Ui, Vec2, vec2};

pub const SIDE: f32 = 250.0;
const SHAPES_HEIGHT: f32 = 30.0;
const HANDLE: f32 = 22.0;
/// The handle that turns a base stands this much further out than its end.
const TURN_REACH: f64 = 1.3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Grip {
    Whole,
    /// Of the first side or the second.
    Size(usize),
    Turn,
}

/// The footprint being dragged, until it is let go.
#[derive(Default)]
pub struct Magnifier(Option<(UnitId, Footprint)>);

impl Magnifier {
    pub fn dragged(&self) -> Option<(UnitId, Footprint)> {
        self.0
    }

    /// Draws one unit's base, and the way from it to `other`. True when a change is sent.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        rect: Rect,
        canvas: &mut Canvas,
        cx: &mut Cx,
        unit: UnitId,
        other: Option<&Base>,
    ) -> bool {
        let (table, state) = (cx.table, cx.state());
        let (Some(picture), Some(calibration), Some(held)) =
            (&table.picture, &state.calibration, state.troops.get(unit))
        else {
            return false;
        };
        let (mut base, name) = (held.base, state.name(unit));
        if base.footprint.shape == Shape::Round {
            // A circle's angle means nothing, and would put its handle anywhere.
            base.footprint.angle_deg = 0.0;
        }
        let room = Footprint::round(base.footprint.at, 2.0 * 1.5 * base.footprint.outer_radius()).outline(16);
        let room = room.into_iter().filter_map(|point| calibration.image_from_table(point, base.ground_in));
        let placement = Placement::fitting(rect, Rect::from_points(&room.map(to_pos).collect::<Vec<_>>()));
        let paint = Paint::new(ui.painter_at(rect), placement, calibration);
        paint.painter.rect_filled(rect, 0, BACKDROP);
        canvas.paint(&paint.painter, picture, placement);

        let mut mended = None;
        for grip in grips(base.footprint.shape) {
            let Some(start) = paint.at(handle(&base.footprint, grip), base.ground_in) else { continue };
            let (area, label, cursor) = match grip {
                Grip::Whole => (rect, "Rim", CursorIcon::Move),
                Grip::Size(side) => (around(start), ["Length", "Width"][side], CursorIcon::Grab),
                Grip::Turn => (around(start), "Angle", CursorIcon::Grab),
            };
            let response = ui.interact(area, ui.scope_id().with((unit, grip)), Sense::click_and_drag());
            let response = response.accessible_name(format!("{label} of {name}")).on_hover_cursor(cursor);
            if let Some(to) = response.total_drag_delta().and_then(|by| paint.place(start + by, base.ground_in)) {
                self.0 = Some((unit, pulled(base.footprint, grip, to)));
            }
            mended = mended.or(self.0.take_if(|_| response.drag_stopped()).map(|(_, footprint)| footprint));
        }

        let footprint = mended.or(self.0.filter(|held| held.0 == unit).map(|held| held.1)).unwrap_or(base.footprint);
        let way = other.map(|other| <[_; 2]>::from(footprint.nearest_points(&other.footprint)));
        let way = way.map(|ends| Mark::path(&ends, base.ground_in, Pen::Solid(2.0), Ink::Accent));
        paint.draw(
            &[vec![Mark::rim(&Base { footprint, ..base }, Pen::Faint(2.0), Ink::Accent)], Vec::from_iter(way)].concat(),
        );
        for grip in grips(footprint.shape).skip(1) {
            if let Some(at) = paint.at(handle(&footprint, grip), base.ground_in) {
                paint.painter.circle(
                    at,
                    5.5,
                    if grip == Grip::Turn { TEXT } else { ACCENT },
                    Stroke::new(1.5, BACKDROP),
                );
            }
        }
        super::paint::tag(
            &paint.painter,
            rect.center_top() + vec2(0.0, 14.0),
            &format!("{name}, {}", footprint.whole_mm()),
            15.0,
            TEXT,
        );
        ui.painter().rect_stroke(rect, 0, Stroke::new(3.0, ACCENT), StrokeKind::Outside);

        let mended = mended.or(shapes(ui, rect, base.footprint, &name));
        mended.inspect(|&footprint| cx.send(Command::Mend { unit, footprint, magnified: true })).is_some()
    }
}

fn around(at: egui::Pos2) -> Rect {
    Rect::from_center_size(at, Vec2::splat(HANDLE))
}

/// The later ones lie on top.
fn grips(shape: Shape) -> impl Iterator<Item = Grip> {
    [Grip::Whole, Grip::Size(0), Grip::Size(1), Grip::Turn].into_iter().take(if shape == Shape::Round { 2 } else { 4 })
}

fn axis(footprint: &Footprint, side: usize) -> [f64; 2] {
    let (sin, cos) = footprint.angle_deg.to_radians().sin_cos();
    [[cos, sin], [-sin, cos]][side]
}

fn handle(footprint: &Footprint, grip: Grip) -> TablePoint {
    let (side, reach) = match grip {
        Grip::Whole => (0, 0.0),
        Grip::Size(side) => (side, 1.0),
        Grip::Turn => (0, -TURN_REACH),
    };
    let [dx, dy] = axis(footprint, side).map(|along| along * reach * footprint.size_in[side] / 2.0);
    footprint.at.offset(dx, dy)
}

/// With a handle pulled to a place. The edge opposite a size handle stays where it is.
fn pulled(mut footprint: Footprint, grip: Grip, to: TablePoint) -> Footprint {
    match grip {
        Grip::Whole => footprint.at = to,
        Grip::Turn => footprint.angle_deg = bearing_deg(to, footprint.at),
        Grip::Size(side) => {
            let (from, [x, y], old) = (handle(&footprint, grip), axis(&footprint, side), footprint.size_in[side]);
            let grown = ((to.x - from.x) * x + (to.y - from.y) * y).max(6.0 / MM_PER_INCH - old);
            (footprint.at, footprint.size_in[side]) =
                (footprint.at.offset(x * grown / 2.0, y * grown / 2.0), old + grown);
            if footprint.shape == Shape::Round {
                footprint.size_in[1] = old + grown;
            }
        }
    }
    footprint
}

/// A button for each shape, along the foot of the magnifier.
fn shapes(ui: &mut Ui, rect: Rect, footprint: Footprint, name: &str) -> Option<Footprint> {
    let (mut chosen, size) = (None, vec2(rect.width() / 3.0, SHAPES_HEIGHT));
    ui.spacing_mut().button_padding = Vec2::ZERO;
    for (place, (shape, word)) in (0..).zip(crate::panels::SHAPES) {
        let area = Rect::from_min_size(rect.left_bottom() + vec2(size.x * place as f32, -size.y), size).shrink(1.0);
        let button = Button::new(RichText::new(word).size(14.0)).selected(shape == footprint.shape).small();
        if ui.place(area, button).accessible_name(format!("{word}: {name}")).clicked() && shape != footprint.shape {
            chosen = Some(Footprint { shape, ..footprint });
        }
    }
    chosen
}
