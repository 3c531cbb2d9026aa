//! Renders marks over the photo in the window, and finds the places under the pointer.

use super::canvas::Placement;
use super::theme::{self, BACKDROP, SHADOW};
use crate::game::ground_under;
use crate::game::terms::{Base, Calibration, Terrain};
use crate::overlay::{self, Drawn, Mark, Pen, Room, Spot, Viewport};
use crate::units::{PixelPoint, TablePoint};
use egui::{Align2, Color32, Mesh, Painter, Pos2, Rect, Shape, Stroke, TextureId, Vec2, pos2, vec2};
use std::cell::{RefCell, RefMut};

pub struct Paint<'a> {
    pub painter: Painter,
    pub placement: Placement,
    pub calibration: &'a Calibration,
    /// All that has been drawn so far, which later labels keep off.
    room: RefCell<Option<Room>>,
}

fn point(at: Pos2) -> PixelPoint {
    PixelPoint::new(at.x.into(), at.y.into())
}

impl<'a> Paint<'a> {
    pub fn new(painter: Painter, placement: Placement, calibration: &'a Calibration) -> Self {
        Self { painter, placement, calibration, room: RefCell::default() }
    }

    fn room(&self) -> RefMut<'_, Room> {
        let frame = [self.painter.clip_rect().min, self.painter.clip_rect().max].map(point);
        RefMut::map(self.room.borrow_mut(), |room| room.get_or_insert_with(|| Room::new(frame)))
    }

    /// Before anything is drawn.
    pub fn clip_to(&mut self, rect: Rect) {
        self.painter.shrink_clip_rect(rect);
        self.room = RefCell::default();
    }

    /// Keeps labels off something that lies over the table.
    pub fn reserve(&self, rect: Rect) {
        self.room().reserve([rect.min, rect.max].map(point));
    }

    pub fn at(&self, point: TablePoint, height_in: f64) -> Option<Pos2> {
        Some(self.placement.screen(self.calibration.image_from_table(point, height_in)?))
    }

    pub fn place(&self, screen: Pos2, height_in: f64) -> Option<TablePoint> {
        self.calibration.table_from_image(self.placement.pixel(screen), height_in).ok()
    }

    pub fn ground(&self, screen: Pos2, terrain: &Terrain) -> Option<TablePoint> {
        ground_under(self.placement.pixel(screen), self.calibration, terrain).ok().map(|(at, _)| at)
    }

    pub fn is_on_table(&self, point: TablePoint) -> bool {
        let [width, depth] = self.calibration.size_in();
        (0.0..=width).contains(&point.x) && (0.0..=depth).contains(&point.y)
    }

    pub fn draw(&self, marks: &[Mark]) {
        let painter = &self.painter;
        let view = Viewport {
            pixel: &|spot: Spot| self.at(spot.at, spot.height_in).map(point),
            frame: [painter.clip_rect().min, painter.clip_rect().max].map(point),
            pen_scale: 1.0,
            text_scale: 1.0,
            plate_size: &|text, size| <[f32; 2]>::from(plate_size(painter, text, size)).map(f64::from),
        };
        let on_screen = |points: Vec<PixelPoint>| points.into_iter().map(to_pos).collect();
        for Drawn { shape, mark } in view.flatten_into(marks, &mut self.room()) {
            let colour = theme::colour(mark.ink).gamma_multiply(mark.opacity);
            match shape {
                overlay::Shape::Stroke { points, pen } => stroke(painter, on_screen(points), pen, colour),
                overlay::Shape::Fill { outline } => {
                    _ = painter.add(Shape::convex_polygon(on_screen(outline), colour, Stroke::NONE))
                }
                overlay::Shape::Disc { centre, radius, sign } => {
                    painter.circle(to_pos(centre), radius, colour, Stroke::new(1.5, BACKDROP));
                    let sign = String::from_iter(sign);
                    painter.text(to_pos(centre), Align2::CENTER_CENTER, sign, theme::bold(1.5 * radius), BACKDROP);
                }
                overlay::Shape::Tag { centre, text, size } => tag(painter, to_pos(centre), &text, size, colour),
            }
        }
    }

    /// The screen rectangle around a base.
    pub fn bounds(&self, base: &Base) -> Rect {
        let rim = base.footprint.outline(12).into_iter().filter_map(|point| self.at(point, base.ground_in));
        Rect::from_points(&rim.collect::<Vec<_>>())
    }

    /// Lays a texture over the whole table. `source` gives each place's spot in the texture, from 0 to 1.
    pub fn drape(&self, texture: TextureId, tint: Color32, source: impl Fn(TablePoint) -> Option<Pos2>) {
        const CELLS: u32 = 16;
        let [width, depth] = self.calibration.size_in();
        let mut mesh = Mesh::with_texture(texture);
        for (row, column) in (0..CELLS).flat_map(|row| (0..CELLS).map(move |column| (row, column))) {
            let corner = |[across, down]: [u32; 2]| {
                let share = |cell: u32| f64::from(cell) / f64::from(CELLS);
                let point = TablePoint::new(width * share(column + across), depth * share(row + down));
                Some(egui::epaint::Vertex { pos: self.at(point, 0.0)?, uv: source(point)?, color: tint })
            };
            if let Some(corners) = [[0, 0], [1, 0], [1, 1], [0, 1]].map(corner).into_iter().collect::<Option<Vec<_>>>()
            {
                let first = mesh.vertices.len() as u32;
                mesh.vertices.extend(corners);
                mesh.indices.extend([0, 1, 2, 0, 2, 3].map(|index| first + index));
            }
        }
        self.painter.add(mesh);
    }
}

pub fn to_pos(pixel: PixelPoint) -> Pos2 {
    pos2(pixel.x as f32, pixel.y as f32)
}

/// A dark edge keeps a line readable over any mat.
pub fn stroke(painter: &Painter, points: Vec<Pos2>, pen: Pen, colour: Color32) {
    match pen {
        Pen::Faint(width) => _ = painter.line(points, Stroke::new(width, colour)),
        Pen::Solid(width) => {
            painter.line(points.clone(), Stroke::new(width + 2.0, SHADOW));
            painter.line(points, Stroke::new(width, colour));
        }
        Pen::Dashed(width) => {
            // Zoomed far in, a line is mostly off screen and would make many thousands of dashes.
            let dash = (Rect::from_points(&points).size().max_elem() / 400.0).clamp(7.0, 1e6);
            painter.line(points.clone(), Stroke::new(width + 2.0, SHADOW.gamma_multiply(0.6)));
            painter.extend(Shape::dashed_line(&points, Stroke::new(width, colour), dash, dash * 0.7));
        }
    }
}

/// Words on a dark plate.
pub fn tag(painter: &Painter, centre: Pos2, text: &str, size: f32, colour: Color32) {
    let plate = Rect::from_center_size(centre, plate_size(painter, text, size));
    painter.rect_filled(plate, size * 0.3, BACKDROP.gamma_multiply(0.88));
    painter.text(centre, Align2::CENTER_CENTER, text, theme::bold(size), colour);
}

fn plate_size(painter: &Painter, text: &str, size: f32) -> Vec2 {
    painter.layout_no_wrap(text.into(), theme::bold(size), theme::TEXT).size() + vec2(size * 0.6, size * 0.2)
}
