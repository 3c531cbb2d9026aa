//! The photo on screen: zoom, pan and a magnifier.
//!
//! A photo can be far larger than a texture may be. A reduced copy is drawn until the zoom shows more detail than it
//! has, and then tiles cut from the full photo. Clicks are always turned into pixels of the full photo.

use super::theme::{ACCENT, BACKDROP, SHADOW};
use super::widgets::key;
use crate::app::Preview;
use crate::units::PixelPoint;
use egui::{
    Color32, ColorImage, Context, Painter, PointerButton, Pos2, Rect, Response, Sense, Stroke, StrokeKind,
    TextureHandle, TextureOptions, Ui, Vec2, pos2, vec2,
};
use image::RgbImage;
use std::collections::BTreeMap;
use std::sync::Arc;

const TILE: u32 = 512;
const MOST_TILES: usize = 96;
const ZOOM_STOPS: [f64; 9] = [0.0625, 0.125, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0];

/// Where a photo's pixels lie on the screen.
#[derive(Clone, Copy, Debug)]
pub struct Placement {
    pub rect: Rect,
    /// The pixel in the middle of `rect`.
    pub centre: PixelPoint,
    /// Screen points to a pixel.
    pub zoom: f64,
}

impl Placement {
    /// Shows all of `area`, which is in pixels.
    pub fn fitting(rect: Rect, area: Rect) -> Self {
        let centre = PixelPoint::new(area.center().x.into(), area.center().y.into());
        Self { rect, centre, zoom: f64::from((rect.size() / area.size()).min_elem()).max(1e-3) }
    }

    pub fn screen(&self, pixel: PixelPoint) -> Pos2 {
        let offset = |along: f64| (along * self.zoom) as f32;
        self.rect.center() + vec2(offset(pixel.x - self.centre.x), offset(pixel.y - self.centre.y))
    }

    pub fn pixel(&self, screen: Pos2) -> PixelPoint {
        let offset = screen - self.rect.center();
        PixelPoint::new(
            self.centre.x + f64::from(offset.x) / self.zoom,
            self.centre.y + f64::from(offset.y) / self.zoom,
        )
    }

    /// The screen rectangle between two pixel edges.
    pub fn cover(&self, from: [u32; 2], to: [u32; 2]) -> Rect {
        let edge = |[x, y]: [u32; 2]| self.screen(PixelPoint::new(f64::from(x) - 0.5, f64::from(y) - 0.5));
        Rect::from_min_max(edge(from), edge(to))
    }
}

pub fn whole(photo: &Preview) -> Rect {
    let (width, height) = photo.photo().pixels.dimensions();
    Rect::from_min_size(pos2(-0.5, -0.5), vec2(width as f32, height as f32))
}

struct Textures {
    of: Arc<Preview>,
    overview: TextureHandle,
    tiles: BTreeMap<[u32; 2], TextureHandle>,
}

#[derive(Default)]
pub struct Canvas {
    textures: Option<Textures>,
    /// The centre and zoom that the player chose; until then the table fills the window.
    chosen: Option<(PixelPoint, f64)>,
    pub placement: Option<Placement>,
}

impl Canvas {
    pub fn fit(&mut self) {
        self.chosen = None;
    }

    /// Draws the photo with `area` filling the space. The primary button pans only if `drag_pans`.
    pub fn show(&mut self, ui: &mut Ui, photo: &Arc<Preview>, area: Rect, drag_pans: bool) -> (Response, Placement) {
        let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::click_and_drag());
        if self.textures.as_ref().is_some_and(|textures| whole(&textures.of) != whole(photo)) {
            self.fit();
        }
        let fitted = Placement::fitting(rect, area);
        let mut placement = self.chosen.map_or(fitted, |(centre, zoom)| Placement { rect, centre, zoom });
        let (scroll, pinch) = ui.input(|input| (input.smooth_scroll_delta.y, input.zoom_delta()));
        let factor = f64::from(pinch * (scroll / 300.0).exp());
        if let Some(pointer) = response.hover_pos().filter(|_| factor != 1.0) {
            let held = placement.pixel(pointer);
            placement.zoom = (placement.zoom * factor).clamp(fitted.zoom / 3.0, 32.0_f64.max(fitted.zoom));
            placement.centre = placement.pixel(rect.center() + (placement.screen(held) - pointer));
            self.chosen = Some((placement.centre, placement.zoom));
        }
        if response.dragged() && (drag_pans || !response.dragged_by(PointerButton::Primary)) {
            let centre = placement.pixel(rect.center() - response.drag_delta());
            let centre = whole(photo).clamp(pos2(centre.x as f32, centre.y as f32));
            placement.centre = PixelPoint::new(centre.x.into(), centre.y.into());
            self.chosen = Some((placement.centre, placement.zoom));
        }
        self.placement = Some(placement);
        self.paint(&ui.painter_at(rect), photo, placement);
        (response, placement)
    }

    /// The zoom buttons, for a left-to-right row.
    pub fn controls(&mut self, ui: &mut Ui) {
        let Some(placement) = self.placement else { return };
        let scale = f64::from(ui.pixels_per_point());
        let now = placement.zoom * scale;
        let mut stop = None;
        if ui.button("−").accessible_name("Zoom out").clicked() || key(ui, egui::Key::Minus) {
            stop = ZOOM_STOPS.into_iter().rfind(|&stop| stop < now * 0.99);
        }
        if ui.button("+").accessible_name("Zoom in").clicked() || key(ui, egui::Key::Plus) || key(ui, egui::Key::Equals)
        {
            stop = ZOOM_STOPS.into_iter().find(|&stop| stop > now * 1.01);
        }
        if let Some(stop) = stop {
            self.chosen = Some((placement.centre, stop / scale));
        }
        if self.chosen.is_some() && (ui.button(format!("{:.0}%: fit", now * 100.0)).clicked() || key(ui, egui::Key::F))
        {
            self.fit();
        }
    }

    fn textures(&mut self, ctx: &Context, photo: &Arc<Preview>) -> &mut Textures {
        self.textures.take_if(|textures| !Arc::ptr_eq(&textures.of, photo));
        self.textures.get_or_insert_with(|| {
            let reduced = photo.overview().0;
            let overview = texture(ctx, reduced, [0, 0], reduced.dimensions().into());
            Textures { of: photo.clone(), overview, tiles: BTreeMap::new() }
        })
    }

    /// The whole photo as one texture.
    pub fn overview(&mut self, ctx: &Context, photo: &Arc<Preview>) -> egui::TextureId {
        self.textures(ctx, photo).overview.id()
    }

    pub fn paint(&mut self, painter: &Painter, photo: &Arc<Preview>, placement: Placement) {
        let ctx = painter.ctx();
        let (width, height) = photo.photo().pixels.dimensions();
        let shrink = photo.overview().1;
        let textures = self.textures(ctx, photo);
        let all = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));
        if shrink == 1 || placement.zoom * f64::from(ctx.pixels_per_point()) * f64::from(shrink) < 1.6 {
            let covered = placement.cover([0, 0], [width, height]);
            painter.image(textures.overview.id(), covered, all, Color32::WHITE);
            return;
        }
        let (first, last) = (placement.pixel(placement.rect.min), placement.pixel(placement.rect.max));
        let span = |from: f64, to: f64, size: u32| from as u32 / TILE..=((to + 1.0) as u32).min(size - 1) / TILE;
        if textures.tiles.len() > MOST_TILES {
            textures.tiles.retain(|&[x, y], _| {
                span(first.x, last.x, width).contains(&x) && span(first.y, last.y, height).contains(&y)
            });
        }
        for row in span(first.y, last.y, height) {
            for column in span(first.x, last.x, width) {
                let from = [column * TILE, row * TILE];
                let to = [(from[0] + TILE).min(width), (from[1] + TILE).min(height)];
                let tile = textures
                    .tiles
                    .entry([column, row])
                    .or_insert_with(|| texture(ctx, &photo.photo().pixels, from, to));
                painter.image(tile.id(), placement.cover(from, to), all, Color32::WHITE);
            }
        }
    }

    /// A loupe with cross hairs on `pixel`, beside it and clear of the pointer. Gives what is needed to draw in it.
    pub fn magnify(&mut self, ui: &Ui, photo: &Arc<Preview>, pixel: PixelPoint) -> Option<(Painter, Placement)> {
        let main = self.placement?;
        let (at, size) = (main.screen(pixel), Vec2::splat(220.0));
        let inwards = vec2((main.rect.center().x - at.x).signum(), (main.rect.center().y - at.y).signum());
        let rect = Rect::from_center_size(at + inwards * 150.0, size);
        let placement = Placement { rect, centre: pixel, zoom: (main.zoom * 5.0).max(1.5) };
        let painter = ui.painter_at(rect);
        painter.rect_filled(rect, 0, BACKDROP);
        self.paint(&painter, photo, placement);
        for arm in [Vec2::X, -Vec2::X, Vec2::Y, -Vec2::Y] {
            let hair = [rect.center() + arm * 5.0, rect.center() + arm * 34.0];
            painter.line_segment(hair, Stroke::new(3.5, SHADOW));
            painter.line_segment(hair, Stroke::new(1.5, ACCENT));
        }
        ui.painter().rect_stroke(rect, 0, Stroke::new(3.0, ACCENT), StrokeKind::Outside);
        Some((painter, placement))
    }
}

pub fn texture(ctx: &Context, pixels: &RgbImage, from: [u32; 2], to: [u32; 2]) -> TextureHandle {
    let [left, top, right, bottom] = [from[0], from[1], to[0], to[1]].map(|value| value as usize);
    let rows = pixels.as_raw().chunks_exact(pixels.width() as usize * 3).take(bottom).skip(top);
    let rgb = rows.map(|row| &row[left * 3..right * 3]).collect::<Vec<_>>().concat();
    ctx.load_texture("photo", ColorImage::from_rgb([right - left, bottom - top], &rgb), TextureOptions::LINEAR)
}
