//! Drawing on the table: places in inches go in, and marks on the photo come out.

use super::canvas::Placement;
use super::theme::{self, BACKDROP, SHADOW};
use crate::app::{ground_under, outlined_at};
use crate::table::{Base, Footprint, Piece, Terrain};
use crate::units::{PixelPoint, TablePoint};
use crate::vision::calib::Calibration;
use egui::{Color32, Mesh, Painter, Pos2, Rect, Shape, Stroke, TextureId, Vec2, pos2, vec2};

#[derive(Clone, Copy, PartialEq)]
pub enum Line {
    Solid(f32),
    Dashed(f32),
    /// With no dark edge, for what should stay in the background.
    Faint(f32),
}

pub struct Paint<'a> {
    pub painter: Painter,
    pub placement: Placement,
    pub calibration: &'a Calibration,
}

impl Paint<'_> {
    pub fn at(&self, point: TablePoint, height_in: f64) -> Option<Pos2> {
        Some(self.placement.screen(self.calibration.image_from_table(point, height_in)?))
    }

    pub fn place(&self, screen: Pos2, height_in: f64) -> Option<TablePoint> {
        self.calibration.table_from_image(self.placement.pixel(screen), height_in).ok()
    }

    pub fn ground(&self, screen: Pos2, terrain: &Terrain) -> Option<TablePoint> {
        ground_under(self.placement.pixel(screen), self.calibration, terrain)
    }

    pub fn is_on_table(&self, point: TablePoint) -> bool {
        let [width, depth] = self.calibration.size_in();
        (0.0..=width).contains(&point.x) && (0.0..=depth).contains(&point.y)
    }

    pub fn stroke(&self, points: Vec<Pos2>, line: Line, colour: Color32) {
        stroke(&self.painter, points, line, colour);
    }

    /// A line that is straight on the table, and so bends with the lens.
    pub fn path(&self, points: &[TablePoint], height_in: f64, line: Line, colour: Color32) {
        let steps = |pair: &[TablePoint]| {
            let (from, to) = (pair[0], pair[1]);
            let count = (from.distance_to(to) / 3.0).ceil().clamp(1.0, 40.0);
            (0..count as u32).map(move |step| from.towards(to, f64::from(step) / count))
        };
        let along = points.windows(2).flat_map(steps).chain(points.last().copied());
        self.stroke(along.filter_map(|point| self.at(point, height_in)).collect(), line, colour);
    }

    pub fn ring(&self, outline: &[TablePoint], height_in: f64, line: Line, colour: Color32) {
        self.path(&[outline, &outline[..outline.len().min(1)]].concat(), height_in, line, colour);
    }

    pub fn rim(&self, base: &Base, line: Line, colour: Color32) {
        self.ring(&base.footprint.outline(40), base.ground_in, line, colour);
    }

    pub fn fill(&self, footprint: &Footprint, height_in: f64, colour: Color32) {
        let points = footprint.outline(40).into_iter().filter_map(|point| self.at(point, height_in)).collect();
        self.painter.add(Shape::convex_polygon(points, colour, Stroke::NONE));
    }

    /// The screen rectangle around a base.
    pub fn bounds(&self, base: &Base) -> Rect {
        let rim = base.footprint.outline(12).into_iter().filter_map(|point| self.at(point, base.ground_in));
        Rect::from_points(&rim.collect::<Vec<_>>())
    }

    pub fn arrow(&self, from: Pos2, to: Pos2, width: f32, colour: Color32) {
        let back = (from - to).normalized() * (8.0 + width * 2.0);
        self.stroke(vec![from, to], Line::Solid(width), colour);
        self.stroke(
            vec![to + back + back.rot90() * 0.5, to, to + back - back.rot90() * 0.5],
            Line::Solid(width),
            colour,
        );
    }

    /// A solid piece is drawn at its top, which is what the camera sees of it, with its foot fainter.
    pub fn piece(&self, piece: &Piece, foot_in: f64, line: Line, colour: Color32) {
        let top_in = foot_in + outlined_at(piece.kind, piece.height_in);
        if top_in > foot_in + 0.3 && !matches!(line, Line::Faint(_)) {
            self.ring(&piece.outline, foot_in, Line::Faint(1.5), colour.gamma_multiply(0.7));
            for corner in &piece.outline {
                let edge = [foot_in, top_in].into_iter().filter_map(|height_in| self.at(*corner, height_in));
                self.stroke(edge.collect(), Line::Faint(1.5), colour.gamma_multiply(0.7));
            }
        }
        self.ring(&piece.outline, top_in, line, colour);
        for opening in piece.openings_on_walls().filter_map(|opening| self.at(opening.at, top_in)) {
            self.painter.circle(opening, 6.0, BACKDROP, Stroke::new(2.5, colour));
        }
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

    pub fn tag(&self, at: Pos2, text: &str, size: f32, colour: Color32) -> Rect {
        tag(&self.painter, at, text, size, colour)
    }
}

/// The part of the photo that shows the table, with a little room around it.
pub fn table_area(calibration: &Calibration) -> Rect {
    let ([width, depth], [across, down]) = (calibration.size_in(), calibration.image_size());
    let photo = Rect::from_min_size(Pos2::ZERO, vec2(across as f32, down as f32));
    let corners = [[0.0, 0.0], [width, 0.0], [width, depth], [0.0, depth]];
    let pixels = corners.into_iter().filter_map(|corner| calibration.image_from_table(corner.into(), 0.0));
    let table = Rect::from_points(&pixels.map(to_pos).collect::<Vec<_>>());
    let shown = table.expand(table.size().max_elem() * 0.015).intersect(photo);
    // A small rectangle, such as a sheet of paper, only gives the scale, and the troops stand around it.
    if shown.is_positive() && shown.area() > photo.area() * 0.15 { shown } else { photo }
}

pub fn to_pos(pixel: PixelPoint) -> Pos2 {
    pos2(pixel.x as f32, pixel.y as f32)
}

/// A dark edge keeps a line readable over any mat.
pub fn stroke(painter: &Painter, points: Vec<Pos2>, line: Line, colour: Color32) {
    match line {
        Line::Faint(width) => _ = painter.line(points, Stroke::new(width, colour)),
        Line::Solid(width) => {
            painter.line(points.clone(), Stroke::new(width + 2.0, SHADOW));
            painter.line(points, Stroke::new(width, colour));
        }
        Line::Dashed(width) => {
            // Zoomed far in, a line is mostly off screen and would make many thousands of dashes.
            let dash = (Rect::from_points(&points).size().max_elem() / 400.0).clamp(7.0, 1e6);
            painter.line(points.clone(), Stroke::new(width + 2.0, SHADOW.gamma_multiply(0.6)));
            painter.extend(Shape::dashed_line(&points, Stroke::new(width, colour), dash, dash * 0.7));
        }
    }
}

/// Words on a dark plate, centred on `at` but kept in view.
pub fn tag(painter: &Painter, at: Pos2, text: &str, size: f32, colour: Color32) -> Rect {
    let galley = painter.layout_no_wrap(text.into(), theme::bold(size), colour);
    let plate = galley.size() + vec2(size * 0.6, size * 0.2);
    let room = painter.clip_rect().shrink2(plate / 2.0 + Vec2::splat(2.0));
    let centre = if room.is_positive() && painter.clip_rect().expand(30.0).contains(at) { room.clamp(at) } else { at };
    let rect = Rect::from_center_size(centre, plate);
    painter.rect_filled(rect, size * 0.3, BACKDROP.gamma_multiply(0.88));
    painter.galley(centre - galley.size() / 2.0, galley, colour);
    rect
}
