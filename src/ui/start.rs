//! The first screen: a shot in the sample game, and the ways to begin.

use super::canvas::{Canvas, Placement, whole};
use super::context::{Request, Shell};
use super::paint::Paint;
use super::theme::{ACCENT, BACKDROP, CONTROL, PANEL, PANEL_WIDTH, QUIET, TEXT};
use super::widgets::{caption, strong};
use crate::app::{FileAction, Job, Opened, Preview, SavedGame};
use crate::game::Reading;
use crate::game::terms::{Calibration, Terrain};
use crate::overlay;
use crate::units::{PixelPoint, counted};
use egui::{Button, CentralPanel, Frame, Margin, Panel, Rect, RichText, ScrollArea, Ui, pos2, vec2};
use std::sync::Arc;

/// A rifleman of the patrol, and one by the barn with a wall between them.
const SHOT: [PixelPoint; 2] = [PixelPoint::new(1569.0, 606.0), PixelPoint::new(998.0, 711.0)];
const GAMES_LISTED: usize = 3;

#[derive(Default)]
pub struct StartScreen {
    canvas: Canvas,
    photo: Option<Arc<Preview>>,
    decoding: Option<Job<Opened>>,
    shot: Option<(Calibration, Terrain, Reading)>,
    measuring: Job<(Calibration, Terrain, Reading)>,
    games: Option<Vec<SavedGame>>,
}

impl StartScreen {
    /// Lists the saved games afresh.
    pub fn refresh(&mut self) {
        self.games = None;
    }

    pub fn show(&mut self, ui: &mut Ui, shell: &mut Shell, busy: bool) {
        let frame = Frame::new().fill(PANEL).inner_margin(Margin::symmetric(28, 0));
        Panel::right("start").exact_size(PANEL_WIDTH + 50.0).resizable(false).frame(frame).show(ui, |ui| {
            ScrollArea::vertical().show(ui, |ui| ui.add_enabled_ui(!busy, |ui| self.choices(ui, shell)));
        });
        if !busy {
            self.prepare(shell);
        }
        CentralPanel::no_frame().show(ui, |ui| self.picture(ui, shell));
    }

    fn choices(&mut self, ui: &mut Ui, shell: &mut Shell) {
        ui.add_space(28.0);
        ui.label(strong("Tablesight", 46.0));
        ui.label(
            RichText::new("Range, line of sight and the odds, from one photo or a camera over your table.")
                .color(QUIET),
        );
        ui.add_space(14.0);
        if choice(ui, "Open a photo", "Settle one range. Or drop or paste the photo", true) {
            shell.browse(FileAction::OpenPhoto);
        }
        if choice(ui, crate::panels::MAP_THIS_TABLE, "One walk round it, then sight and cover too", false) {
            shell.ask(Request::Walk);
        }
        if choice(ui, "Try the sample game", "Nothing to set up: click a unit, then a target", false) {
            shell.ask(Request::TrySample);
        }
        if choice(ui, "Let phones join", "Snap, measure and play from a phone", false) {
            shell.ask(Request::Phones);
        }
        if choice(ui, "Use a camera", "A webcam or a phone, for a whole game", false) {
            shell.ask(Request::ChooseCamera);
        }
        if choice(ui, "Make a report from photos", "Last night's game, from your camera roll", false) {
            shell.ask(Request::Import(Vec::new()));
            shell.browse(FileAction::ImportFolder);
        }
        if choice(ui, "Resume a game", "Carry on, or watch the replay", false) {
            shell.browse(FileAction::OpenGame);
        }
        let games = self.games.get_or_insert_with(|| shell.store.games());
        if !games.is_empty() {
            caption(ui, "Recent games");
        }
        for game in games.iter().take(GAMES_LISTED) {
            let name = game.path.file_stem().unwrap_or_default().to_string_lossy();
            let button =
                Button::new(RichText::new(&*name).size(17.0)).truncate().min_size(vec2(ui.available_width(), 38.0));
            if ui.add(button).on_hover_text(format!("Last played {}", age(game))).clicked() {
                shell.ask(Request::Open(game.path.clone()));
            }
        }
    }

    /// The shot on show is measured like any other, which also loads the detector before it is needed.
    fn prepare(&mut self, shell: &Shell) {
        if let Some(Ok(Opened::Photo(photo))) =
            self.decoding.get_or_insert_with(|| shell.tasks.open_sample_photo(0)).finished()
        {
            (self.photo, self.measuring) = (Some(photo), shell.tasks.measure_sample(SHOT));
        }
        if let Some(Ok(shot)) = self.measuring.finished() {
            self.shot = Some(shot);
        }
    }

    fn picture(&mut self, ui: &Ui, shell: &Shell) {
        let Some(photo) = &self.photo else { return };
        let (room, all) = (ui.max_rect(), whole(photo));
        // The right of the table, cut to the shape of the room.
        let size = vec2(room.aspect_ratio(), 1.0) * (all.height() * 0.8).min(all.width() * 0.7 / room.aspect_ratio());
        let placement = Placement::fitting(room, Rect::from_center_size(pos2(1120.0, 560.0), size));
        let painter = ui.painter_at(room);
        self.canvas.paint(&painter, photo, placement);
        if let Some((calibration, terrain, shot)) = &self.shot {
            let paint = Paint::new(painter, placement, calibration);
            paint.draw(&overlay::measurement(&shot.measurement, terrain, shell.store.settings.options.unit()));
        }
    }
}

/// A large button with a line of explanation.
fn choice(ui: &mut Ui, title: &str, explanation: &str, first: bool) -> bool {
    let (fill, ink, faint) = if first { (ACCENT, BACKDROP, BACKDROP) } else { (CONTROL, TEXT, QUIET) };
    let button = if first { Button::new("").fill(fill) } else { Button::new("") };
    let response = ui.add_sized([ui.available_width(), 70.0], button.corner_radius(12)).accessible_name(title);
    let (painter, corner) = (ui.painter(), response.rect.left_top() + vec2(18.0, 8.0));
    painter.text(corner, egui::Align2::LEFT_TOP, title, super::theme::bold(25.0), ink);
    painter.text(
        corner + vec2(0.0, 33.0),
        egui::Align2::LEFT_TOP,
        explanation,
        egui::FontId::proportional(16.0),
        faint,
    );
    response.clicked()
}

fn age(game: &SavedGame) -> String {
    match game.changed.elapsed().map_or(0, |age| age.as_secs() as usize / 60) {
        0 => "just now".into(),
        minutes @ ..60 => counted(minutes, "minute") + " ago",
        minutes @ ..1440 => counted(minutes / 60, "hour") + " ago",
        minutes => counted(minutes / 1440, "day") + " ago",
    }
}
