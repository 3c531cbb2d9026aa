//! Placing a photo by hand: the same spots are clicked in it and in one that is placed.

use crate::app::{Dated, ImportWatch, Job, LEAST_CLICKS, Pin, Preview, Tasks};
use crate::game::terms::Calibration;
use crate::ui::canvas::{Canvas, whole};
use crate::ui::context::Shell;
use crate::ui::handles::Handles;
use crate::ui::paint::tag;
use crate::ui::theme::{ACCENT, BACKDROP, BODY};
use crate::ui::widgets::{self, note, strong};
use crate::units::PixelPoint;
use egui::{CentralPanel, Frame, Ui, vec2};
use std::path::PathBuf;
use std::sync::Arc;

const MOST_CLICKS: usize = 10;

#[derive(Default)]
pub struct Half {
    opening: Job<Arc<Preview>>,
    photo: Option<Arc<Preview>>,
    pub canvas: Canvas,
    clicks: Handles,
}

pub struct Pinning {
    photo: PathBuf,
    placed: Vec<(PathBuf, Calibration)>,
    by: usize,
    /// The placed photo, then the one to place.
    pub halves: [Half; 2],
    trying: Job<()>,
}

impl Half {
    fn of(path: &std::path::Path, tasks: &Tasks) -> Self {
        Self { opening: tasks.open_photo(path.into()), ..Self::default() }
    }

    fn show(&mut self, ui: &mut Ui, shell: &mut Shell) {
        if let Some(opened) = self.opening.finished() {
            self.photo = opened.map_err(|failure| shell.fail(failure)).ok();
        }
        let Some(photo) = &self.photo else { return };
        let (response, placement) = self.canvas.show(ui, photo, whole(photo), false);
        self.clicks.follow(&response, placement, MOST_CLICKS);
        let painter = ui.painter_at(placement.rect);
        self.clicks.draw(&painter, placement, ACCENT, false);
        for (number, point) in (1..).zip(&self.clicks.points) {
            tag(&painter, placement.screen(*point) + vec2(22.0, -22.0), &format!("{number}"), BODY, ACCENT);
        }
        tag(&painter, placement.rect.center_top() + vec2(0.0, 18.0), &photo.source.name, BODY, ACCENT);
    }
}

impl Pinning {
    /// It begins with the placed photo that is nearest in the roll; `None` if none is placed.
    pub fn new(photos: &[Dated], place: usize, watch: &ImportWatch, tasks: &Tasks) -> Option<Self> {
        let fared = &watch.now().photos;
        let placed = |(index, it): (usize, &Dated)| Some((index, (it.path.clone(), fared.get(&it.path)?.clone()?)));
        let (places, placed): (Vec<_>, Vec<_>) = photos.iter().enumerate().filter_map(placed).unzip();
        let (by, photo) = ((0..places.len()).min_by_key(|by| places[*by].abs_diff(place))?, photos[place].path.clone());
        let halves = [Half::of(&placed[by].0, tasks), Half::of(&photo, tasks)];
        Some(Self { photo, placed, by, halves, trying: Job::default() })
    }

    /// Once it is over: the pin, or none if the player gave up.
    pub fn show(&mut self, ui: &mut Ui, shell: &mut Shell) -> Option<Option<Pin>> {
        let mut is_cancelled = false;
        widgets::side_panel(ui, "pinning", |ui, is_footer| match is_footer {
            true => is_cancelled = self.footer(ui, &shell.tasks),
            false => self.panel(ui, &shell.tasks),
        });
        CentralPanel::no_frame().frame(Frame::new().fill(BACKDROP)).show(ui, |ui| {
            ui.columns(2, |columns| {
                columns.iter_mut().zip(&mut self.halves).for_each(|(ui, half)| half.show(ui, shell))
            });
        });
        match self.trying.finished() {
            Some(Ok(())) => {
                return Some(Some(Pin {
                    photo: self.photo.clone(),
                    by: self.placed[self.by].0.clone(),
                    pairs: self.pairs(),
                }));
            }
            Some(Err(failure)) => shell.fail(failure),
            None => {}
        }
        is_cancelled.then_some(None)
    }

    fn pairs(&self) -> Vec<[PixelPoint; 2]> {
        let [then, now] = &self.halves;
        then.clicks.points.iter().zip(&now.clicks.points).map(|(then, now)| [*then, *now]).collect()
    }

    fn panel(&mut self, ui: &mut Ui, tasks: &Tasks) {
        ui.label(strong("Place a photo by hand", 25.0));
        widgets::instruction(
            ui,
            &format!("Click the same {LEAST_CLICKS} or more spots in both photos, in the same order"),
        );
        note(
            ui,
            "Choose spots on the ground, far apart: the foot of a wall, a bend in a road. Drag one to mend it. Scroll to zoom.",
        );
        widgets::caption(ui, "The placed photo, on the left");
        if let Some(pressed) = widgets::buttons(ui, &[Some("◀ Earlier one"), Some("Later one ▶")]) {
            self.by = (self.by + if pressed == 0 { self.placed.len() - 1 } else { 1 }) % self.placed.len();
            (self.halves[0], self.trying) = (Half::of(&self.placed[self.by].0, tasks), Job::default());
        }
        if widgets::wide(ui, "Clear the clicks").clicked() {
            self.halves.iter_mut().for_each(|half| half.clicks = Handles::default());
            self.trying = Job::default();
        }
    }

    /// True if the player gives up.
    fn footer(&mut self, ui: &mut Ui, tasks: &Tasks) -> bool {
        let (pairs, [then, now]) = (self.pairs(), &self.halves);
        let is_ready = pairs.len() >= LEAST_CLICKS && !self.trying.is_running();
        let is_pressed = ui.add_enabled_ui(is_ready, |ui| widgets::primary(ui, "Place it")).inner;
        if let Some(photos) = then.photo.clone().zip(now.photo.clone()).filter(|_| is_pressed) {
            self.trying = tasks.try_clicks(self.placed[self.by].1.clone(), photos.into(), pairs);
        }
        widgets::wide(ui, "Leave it unplaced").clicked()
    }
}
