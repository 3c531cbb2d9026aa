//! A roll's photos in their order, each with how it fared and the buttons that move it.

use crate::app::{Dated, ImportWatch, Job, Tasks, file_name};
use crate::ui::canvas::texture;
use crate::ui::theme::{BAD, CARD, GOOD, QUIET, SMALL};
use crate::ui::widgets::{self, strong};
use egui::{Button, Color32, Label, Rect, RichText, ScrollArea, Sense, TextureHandle, Ui, pos2, vec2};
use image::RgbImage;
use std::collections::BTreeMap;
use std::path::PathBuf;

const WIDTH: f32 = 175.0;
const PICTURE_HEIGHT: f32 = 140.0;

/// Each with the photo's place in the roll.
pub enum Pressed {
    /// With the next.
    Swap(usize),
    LeaveOut(usize),
    Place(usize),
}

#[derive(Default)]
pub struct Thumbnails {
    made: BTreeMap<PathBuf, Result<TextureHandle, String>>,
    making: Option<(PathBuf, Job<RgbImage>)>,
}

impl Thumbnails {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        photos: &[Dated],
        watch: &ImportWatch,
        may_edit: bool,
        tasks: &Tasks,
    ) -> Option<Pressed> {
        if let Some((path, made)) = self.making.as_mut().and_then(|(path, job)| Some((path.clone(), job.finished()?))) {
            self.made.insert(path, made.map(|pixels| texture(ui.ctx(), &pixels, [0, 0], pixels.dimensions().into())));
            self.making = None;
        }
        if photos.is_empty() {
            ui.centered_and_justified(|ui| {
                ui.label(strong("Drop the game's photos, or their folder, here", 25.0).color(QUIET))
            });
            return None;
        }
        let (fared, mut pressed) = (&watch.now().photos, None);
        let may_place = may_edit && fared.values().any(Option::is_some);
        let across = ((ui.available_width() / (WIDTH + ui.spacing().item_spacing.x)) as usize).max(1);
        let mut card = |ui: &mut Ui, place: usize| {
            let path = &photos[place].path;
            self.picture(ui, path, tasks);
            ui.add(Label::new(RichText::new(format!("{}  {}", place + 1, file_name(path))).size(SMALL)).truncate());
            ui.horizontal(|ui| {
                ui.spacing_mut().button_padding.x = 8.0;
                let buttons = [
                    ("◀", "Earlier", place.checked_sub(1).map(Pressed::Swap)),
                    ("▶", "Later", (place + 1 < photos.len()).then_some(Pressed::Swap(place))),
                    ("×", "Leave out", Some(Pressed::LeaveOut(place))),
                ];
                for (sign, name, does) in buttons {
                    let button =
                        ui.add_enabled(may_edit && does.is_some(), Button::new(RichText::new(sign).size(SMALL)));
                    if button.on_hover_text(name).accessible_name(format!("{name}: {}", file_name(path))).clicked() {
                        pressed = does;
                    }
                }
            });
            match fared.get(path) {
                Some(Some(_)) => _ = ui.label(RichText::new("Placed on the table").size(SMALL).color(GOOD)),
                Some(None) if may_place => {
                    let is_pressed = widgets::small(ui, "Place it by hand").clicked();
                    pressed = pressed.take().or(is_pressed.then_some(Pressed::Place(place)));
                }
                Some(None) => _ = widgets::note(ui, "Kept, not placed"),
                None => {}
            }
        };
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            for first in (0..photos.len()).step_by(across) {
                ui.columns(across, |columns| {
                    columns.iter_mut().zip(first..photos.len()).for_each(|(ui, place)| card(ui, place))
                });
                ui.add_space(8.0);
            }
        });
        pressed
    }

    /// Only those in view are made, one at a time.
    fn picture(&mut self, ui: &mut Ui, path: &PathBuf, tasks: &Tasks) {
        let (room, response) = ui.allocate_exact_size(vec2(ui.available_width(), PICTURE_HEIGHT), Sense::hover());
        ui.painter().rect_filled(room, 6, CARD);
        match self.made.get(path) {
            Some(Ok(texture)) => {
                let size = texture.resolution_vec2() * (room.size() / texture.resolution_vec2()).min_elem();
                let all = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
                ui.painter().image(texture.id(), Rect::from_center_size(room.center(), size), all, Color32::WHITE);
            }
            Some(Err(cause)) => {
                crate::ui::paint::tag(ui.painter(), room.center(), "Cannot be read", SMALL, BAD);
                response.on_hover_text(cause);
            }
            None if ui.is_rect_visible(room) => {
                _ = self.making.get_or_insert_with(|| (path.clone(), tasks.thumbnail(path.clone())))
            }
            None => {}
        }
    }
}
