//! The whole window: the start screen or a table, the dialog and message over it, and the requests carried out.

use super::browser::Answer;
use super::errands::{self, Errand};
use super::shell::{Request, Shell};
use super::start::StartScreen;
use super::table::{Tab, Table};
use super::theme::{self, ACCENT, BACKDROP, BAD, CARD};
use super::widgets::strong;
use crate::app::{Job, Memory, Outcome, Session, Still, Wake, sample_game};
use crate::record::Game;
use crate::vision::photo::is_meant_as_photo;
use egui::{Align2, Area, Context, Frame, Id, Label, Order, Stroke, Ui, vec2};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

const MESSAGE_SECONDS: f64 = 6.0;

enum Opened {
    Game(Box<Session>),
    Photo(Still),
    LaterPhoto(Still),
}

pub struct Window {
    pub shell: Shell,
    pub table: Option<Table>,
    start: StartScreen,
    opening: Job<Opened>,
    /// What is being opened, in words.
    busy_with: String,
    saving: Vec<Job<String>>,
}

impl Window {
    pub fn new(ctx: &Context, memory_folder: PathBuf, file: Option<PathBuf>) -> Self {
        theme::install(ctx);
        let woken = ctx.clone();
        let wake: Wake = Arc::new(move || woken.request_repaint());
        let (memory, problem) = Memory::open(memory_folder);
        let requests = file.map(Request::Open).into_iter().collect();
        let mut shell = Shell { wake, memory, requests, message: None, browser: None };
        if let Some(problem) = problem {
            shell.fail(problem);
        }
        let start = StartScreen::default();
        Self { shell, table: None, start, opening: Job::default(), busy_with: String::new(), saving: Vec::new() }
    }

    fn carry_out_requests(&mut self) {
        for request in std::mem::take(&mut self.shell.requests) {
            let outcome = self.carry_out(request);
            self.shell.report(outcome);
        }
    }

    fn carry_out(&mut self, request: Request) -> Outcome<()> {
        let (folder, wake) = (self.shell.memory.games_folder(), self.shell.wake.clone());
        match (request, &mut self.table) {
            (Request::Home, table) => {
                *table = None;
                self.start.refresh();
            }
            (Request::TrySample, _) => self.open("Finding the bases in the sample game…".into(), move || {
                Ok(Opened::Game(Box::new(Session::new(sample_game::begin()?, folder, &wake)?)))
            }),
            (Request::NextSamplePhoto, Some(table)) => {
                let shown = table.session.state().frames;
                self.open(String::new(), move || sample_game::still(shown).map(Opened::LaterPhoto));
            }
            (Request::Open(path), table) => {
                let in_game = table.as_ref().and_then(|table| table.session.state().forces.as_ref());
                let later = in_game.is_some_and(|forces| !forces.units.is_empty());
                self.open_file(path, later);
            }
            (request @ Request::ChooseCamera, None) => {
                let table = self.table.insert(Table::empty(&self.shell, None)?);
                table.carry_out(request, &mut self.shell)?;
            }
            (request, Some(table)) => table.carry_out(request, &mut self.shell)?,
            (_, None) => {}
        }
        Ok(())
    }

    /// A photo or a game, whichever it proves to be.
    fn open_file(&mut self, path: PathBuf, later: bool) {
        let (folder, wake) = (self.shell.memory.games_folder(), self.shell.wake.clone());
        self.open(format!("Opening {}…", path.file_name().unwrap_or_default().display()), move || {
            if is_meant_as_photo(&path) {
                return Still::open(&path).map(if later { Opened::LaterPhoto } else { Opened::Photo });
            }
            let game = Game::open(&std::path::absolute(&path)?)?;
            Ok(Opened::Game(Box::new(Session::new(game, folder, &wake)?)))
        });
    }

    fn open(&mut self, words: String, work: impl FnOnce() -> Outcome<Opened> + Send + 'static) {
        (self.opening, self.busy_with) = (Job::start(&self.shell.wake, work), words);
    }

    fn take_up(&mut self, opened: Opened) -> Outcome<()> {
        match (opened, &mut self.table) {
            (Opened::Game(session), table) => {
                // The camera is let go first, in case the new game wants it.
                *table = None;
                *table = Some(Table::resumed(*session, &self.shell));
            }
            (Opened::LaterPhoto(still), Some(table)) => {
                table.session.show_photo(still);
                table.carry_out(Request::Go(Tab::Play), &mut self.shell)?;
            }
            (Opened::Photo(still) | Opened::LaterPhoto(still), table) => {
                *table = Some(Table::empty(&self.shell, Some(still))?)
            }
        }
        Ok(())
    }

    fn run_errand(&mut self, errand: Errand, path: &Path) -> Outcome<()> {
        if errand != Errand::OpenGame {
            self.shell.memory.settings.last_folder = path.parent().map(Into::into);
        }
        match (errand, &mut self.table) {
            (Errand::OpenGame | Errand::OpenPhoto, _) => self.open_file(path.into(), false),
            (Errand::LaterPhoto, _) => self.open_file(path.into(), true),
            (_, Some(table)) => self.saving.extend(errands::run(errand, path, table, &mut self.shell)?),
            (_, None) => {}
        }
        Ok(())
    }

    fn dialog(&mut self, ctx: &Context) {
        let Some((browser, errand)) = &mut self.shell.browser else { return };
        let (errand, Some(answer)) = (*errand, browser.show(ctx)) else { return };
        self.shell.browser = None;
        if let Answer::Chosen(path) = answer {
            let outcome = self.run_errand(errand, &path);
            self.shell.report(outcome);
        }
    }

    fn message(&mut self, ctx: &Context) {
        let now = ctx.input(|input| input.time);
        if let Some(message) = self.shell.message.as_mut().filter(|message| !message.failure) {
            match Duration::try_from_secs_f64(*message.shown_at.get_or_insert(now) + MESSAGE_SECONDS - now) {
                Ok(left) => ctx.request_repaint_after(left),
                Err(_) => self.shell.message = None,
            }
        }
        let dropping = ctx.input(|input| !input.raw.hovered_files.is_empty()).then_some("Drop the photo or the game");
        let busy = Some(self.busy_with.as_str()).filter(|words| self.opening.is_running() && !words.is_empty());
        let told = self.shell.message.as_ref().map(|message| (message.text.as_str(), message.failure));
        let Some((text, failure)) = dropping.or(busy).map(|text| (text, false)).or(told) else { return };
        let mut read = false;
        let area = Area::new(Id::unique(("message", text))).order(Order::Foreground).interactable(failure);
        area.anchor(Align2::CENTER_BOTTOM, vec2(-theme::PANEL_WIDTH / 2.0, -64.0)).show(ctx, |ui| {
            let plate = Frame::new().fill(CARD).stroke(Stroke::new(2.0, if failure { BAD } else { ACCENT }));
            plate.corner_radius(12).inner_margin(14).show(ui, |ui| {
                ui.set_max_width(700.0);
                ui.add(Label::new(strong(text, 21.0)).wrap());
                read = failure && ui.button("OK").clicked();
            });
        });
        self.shell.message.take_if(|_| read);
    }
}

impl eframe::App for Window {
    /// This also runs while the window is hidden, so the game is still followed.
    fn logic(&mut self, _: &Context, _: &mut eframe::Frame) {
        self.carry_out_requests();
        if let Some(opened) = self.opening.finished() {
            let outcome = opened.map_err(Into::into).and_then(|opened| self.take_up(opened));
            self.shell.report(outcome);
        }
        for saved in self.saving.iter_mut().filter_map(Job::finished) {
            match saved {
                Ok(words) => self.shell.say(words),
                Err(failure) => self.shell.fail(failure),
            }
        }
        self.saving.retain(Job::is_running);
        if let Some(table) = &mut self.table {
            table.poll(&mut self.shell);
        }
        self.carry_out_requests();
        let saved = self.shell.memory.save();
        self.shell.report(saved);
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        let ctx = ui.ctx().clone();
        theme::fit_to_window(&ctx, self.shell.memory.settings.options.large_text);
        match &mut self.table {
            Some(table) => table.show(ui, &mut self.shell),
            None => self.start.show(ui, &mut self.shell, self.opening.is_running()),
        }
        self.dialog(&ctx);
        self.message(&ctx);
        let dropped = ctx.input(|input| input.raw.dropped_files.last().map(|file| file.path().to_owned()));
        self.shell.requests.extend(dropped.map(Request::Open));
        if ctx.input(|input| input.key_pressed(egui::Key::F11)) {
            super::bar::toggle_full_screen(&ctx);
        }
        // The table is drawn after the panel, so what a click on it changes shows only in the next frame.
        if !self.shell.requests.is_empty()
            || ctx.input(|input| input.pointer.any_released() || !input.keys_down.is_empty())
        {
            ctx.request_repaint();
        }
    }

    fn on_exit(&mut self, _: Option<&eframe::glow::Context>) {
        if let Some(camera) = self.table.take().and_then(|table| table.session.camera) {
            camera.close();
        }
        // A picture or a report that was asked for is finished first.
        self.saving.drain(..).for_each(Job::wait);
    }

    fn clear_color(&self, _: &egui::Visuals) -> [f32; 4] {
        BACKDROP.to_normalized_gamma_f32()
    }
}
