//! "Make a report from photos": the photos in order, what the players say of them, and the import as it goes.

mod pinning;
mod thumbnails;

use super::context::{Request, Shell};
use super::theme::{ACCENT, BACKDROP};
use super::widgets::{self, caption, coloured, note, strong};
use crate::app::{FileAction, Import, ImportWatch, Job, PhotoSeries, Session};
use crate::panels;
use crate::units::{counted, sentence};
use egui::{CentralPanel, Frame, ProgressBar, Ui};
use pinning::Pinning;
use std::path::PathBuf;
use thumbnails::{Pressed, Thumbnails};

#[derive(Default)]
pub struct RollScreen {
    pub import: Import,
    listing: Job<PhotoSeries>,
    thumbnails: Thumbnails,
    importing: Job<Session>,
    watch: ImportWatch,
    pub pinning: Option<Pinning>,
}

impl RollScreen {
    pub fn choose(&mut self, paths: Vec<PathBuf>, shell: &Shell) {
        // Other photos may have the same names.
        self.import.words.showings.clear();
        let import = Import { words: std::mem::take(&mut self.import.words), ..Import::default() };
        *self = Self { import, listing: shell.tasks.list_photos(paths), ..Self::default() };
    }

    /// The game, once it is made.
    pub fn poll(&mut self, shell: &mut Shell) -> Option<Session> {
        match self.listing.finished() {
            Some(Ok(roll)) => self.import.roll = roll,
            Some(Err(failure)) => shell.fail(failure),
            None => {}
        }
        let session = self.importing.finished()?.map_err(|failure| shell.fail(failure)).ok()?;
        let done = self.watch.now();
        let (placed, all) = (done.photos.values().flatten().count(), counted(done.photos.len(), "photo"));
        let told = format!("Kept {all}, and placed {placed} on the table.");
        match done.warnings.first() {
            Some(warning) if !self.import.bases.is_empty() => shell.fail(format!("{told} {}.", sentence(warning))),
            _ => shell.say(told),
        }
        Some(session)
    }

    pub fn show(&mut self, ui: &mut Ui, shell: &mut Shell) {
        if let Some(pinning) = &mut self.pinning {
            let Some(done) = pinning.show(ui, shell) else { return };
            self.pinning = None;
            if let Some(pin) = done {
                self.import.pins.retain(|earlier| earlier.photo != pin.photo);
                self.import.pins.push(pin);
                self.begin(shell);
            }
            return;
        }
        widgets::side_panel(
            ui,
            "roll",
            |ui, is_footer| if is_footer { self.footer(ui, shell) } else { self.panel(ui, shell) },
        );
        let pressed = CentralPanel::no_frame().frame(Frame::new().fill(BACKDROP).inner_margin(12)).show(ui, |ui| {
            self.thumbnails.show(ui, &self.import.roll.photos, &self.watch, !self.importing.is_running(), &shell.tasks)
        });
        let photos = &mut self.import.roll.photos;
        match pressed.inner {
            Some(Pressed::Swap(place)) => photos.swap(place, place + 1),
            Some(Pressed::LeaveOut(place)) => _ = photos.remove(place),
            Some(Pressed::Place(place)) => self.pinning = Pinning::new(photos, place, &self.watch, &shell.tasks),
            None => {}
        }
    }

    fn panel(&mut self, ui: &mut Ui, shell: &mut Shell) {
        ui.label(strong("A report from photos", 25.0));
        if self.importing.is_running() {
            ui.disable();
        }
        match widgets::buttons(ui, &[Some("Choose a folder"), Some("Choose photos")]) {
            Some(0) => shell.browse(FileAction::ImportFolder),
            Some(_) => shell.browse(FileAction::ImportPhotos),
            None => {}
        }
        if self.listing.is_running() {
            note(ui, "Looking through the photos…");
        }
        for doubt in &self.import.roll.doubts {
            coloured(ui, ACCENT, format!("{doubt}."));
        }
        for left_out in &self.import.roll.left_out {
            note(ui, sentence(left_out) + ".");
        }
        let chosen = &mut shell.store.settings.options.base_size;
        caption(ui, "The commonest base, which gives the scale");
        let pressed = super::blocks::show(ui, &panels::base_sizes(*chosen, false), 0).pressed;
        if chosen.is_none() {
            note(ui, "With no size, the photos are kept but no unit is followed.");
        }
        match pressed.map(|(act, typed)| panels::size_given(&act, &typed)) {
            Some(Ok(size)) => *chosen = size,
            Some(Err(fault)) => shell.fail(fault),
            None => {}
        }
        caption(ui, "The story, now or later");
        super::story::fields(ui, &mut self.import.words);
    }

    fn footer(&mut self, ui: &mut Ui, shell: &mut Shell) {
        if self.importing.is_running() {
            let (doing, share_done) =
                Some(self.watch.now()).map(|now| (now.doing.clone(), now.share_done)).unwrap_or_default();
            ui.add(egui::Label::new(if doing.is_empty() { "Looking for the scale…" } else { &doing }).truncate());
            ui.add(ProgressBar::new(share_done).fill(ACCENT));
            if widgets::wide(ui, "Stop").clicked() {
                (self.importing, self.watch) = Default::default();
            }
            return;
        }
        let has_photos = !self.import.roll.photos.is_empty();
        if ui.add_enabled_ui(has_photos, |ui| widgets::primary(ui, "Make the report")).inner {
            self.begin(shell);
        }
        if widgets::wide(ui, "Back to the start").clicked() {
            shell.ask(Request::Home);
        }
    }

    fn begin(&mut self, shell: &Shell) {
        self.import.bases = Vec::from_iter(shell.store.settings.options.base_size);
        self.watch = ImportWatch::default();
        self.importing = shell.tasks.import(self.import.clone(), &self.watch);
    }
}
