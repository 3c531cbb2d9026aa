//! The whole window: the start screen or a game, the message over it, and the requests carried out.

use super::context::{Request, Shell, Tab};
use super::game_screen::GameScreen;
use super::phones::Phones;
use super::roll::RollScreen;
use super::start::StartScreen;
use super::theme::{self, ACCENT, BACKDROP, BAD, CARD};
use super::walk::WalkScreen;
use super::widgets::strong;
use crate::app::{
    ChooseFile, FileAction, Job, Keeper, Opened, Origin, Store, Tasks, count_photos, is_same_file, open_outside,
};
use crate::game::{Player, Result};
use crate::units::sentence;
use egui::{
    Align2, Area, ColorImage, Context, Event, Frame, Id, Key, Label, Order, Panel, Stroke, Ui, ViewportCommand, vec2,
};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

const MESSAGE_SECONDS: f64 = 6.0;

pub struct Window {
    pub shell: Shell,
    pub game: Option<GameScreen>,
    /// On screen while no game is.
    pub roll: Option<RollScreen>,
    pub walk: Option<WalkScreen>,
    pub phones: Phones,
    pub keeper: Keeper,
    /// The players have agreed to close it with a game unsaved.
    may_close: bool,
    /// What is wrong with the settings, until that has been read.
    settings_problem: Option<String>,
    start: StartScreen,
    choose_file: ChooseFile,
    choosing: Option<(FileAction, Job<Vec<PathBuf>>)>,
    opening: Job<Opened>,
    /// What is being opened, in words.
    busy_with: String,
    /// If that proves to be a photo, it is a later one of the game on screen.
    is_later_photo: bool,
    /// Each with the report that it writes, if it does.
    file_jobs: Vec<(Job<String>, Option<PathBuf>)>,
    /// The file last opened, which a verdict must not be saved over.
    opened_file: Option<PathBuf>,
}

/// Several are a game's photos.
fn opening(mut files: Vec<PathBuf>) -> Option<Request> {
    if files.len() > 1 { Some(Request::Import(files)) } else { files.pop().map(Request::Open) }
}

impl Window {
    pub fn new(ctx: &Context, store_folder: PathBuf, choose_file: ChooseFile, files: Vec<PathBuf>) -> Self {
        theme::install(ctx);
        let ((store, problem), woken) = (Store::open(store_folder), ctx.clone());
        let tasks = Tasks::new(Arc::new(move || woken.request_repaint()), store.games_folder());
        let shell = Shell {
            tasks,
            store,
            requests: Vec::from_iter(opening(files)),
            message: None,
            has_roll: false,
            familiar: Default::default(),
        };
        let (game, start, choosing, opening, busy_with, is_later_photo, file_jobs) = Default::default();
        Self {
            shell,
            game,
            roll: None,
            walk: None,
            phones: Phones::default(),
            keeper: Keeper::default(),
            may_close: false,
            settings_problem: problem.map(sentence),
            start,
            choose_file,
            choosing,
            opening,
            busy_with,
            is_later_photo,
            file_jobs,
            opened_file: None,
        }
    }

    fn carry_out_requests(&mut self) {
        for request in std::mem::take(&mut self.shell.requests) {
            let outcome = self.carry_out(request);
            self.shell.report(outcome);
        }
    }

    fn carry_out(&mut self, request: Request) -> Result<()> {
        let Shell { tasks, store, .. } = &self.shell;
        match (request, &mut self.game) {
            (Request::Home, game) => {
                (*game, self.roll, self.walk) = (None, None, None);
                self.start.refresh();
            }
            (Request::Walk, _) => self.walk = Some(WalkScreen::default()),
            (Request::CloseUnsaved, _) => self.may_close = true,
            (Request::Phones, _) => self.phones.let_join(&self.shell)?,
            (Request::Import(paths), game) => {
                if game.take().is_some() {
                    self.roll = None;
                }
                let roll = self.roll.get_or_insert_default();
                if !paths.is_empty() {
                    roll.choose(paths, &self.shell);
                }
            }
            (Request::BackToRoll, game) => {
                if let Some((roll, game)) = self.roll.as_mut().and_then(|roll| Some((roll, game.take()?))) {
                    roll.import.words = game.session.with_game(|game| game.words());
                }
            }
            (Request::OpenOutside(path), _) => open_outside(&path)?,
            (Request::Open(path), _) if path.is_dir() => self.shell.ask(Request::Import(vec![path])),
            (Request::TrySample, _) => {
                self.open("Finding the bases in the sample game…", tasks.open_sample_game(), false)
            }
            (Request::SamplePhoto(index), _) => self.open("", tasks.open_sample_photo(index), true),
            (Request::Open(path), _) => self.open_file(path, self.is_in_play()),
            (Request::Salvage(path), _) => self.open("Salvaging the game…", tasks.salvage(path), false),
            (Request::ChooseFile(action), _) => {
                let games = Some(store.games_folder()).filter(|games| action == FileAction::OpenGame && games.is_dir());
                let folder = games.unwrap_or_else(|| store.last_folder());
                self.choosing.get_or_insert_with(|| (action, action.choose(self.choose_file.clone(), folder, tasks)));
            }
            (request @ Request::ChooseCamera, None) => {
                self.game.insert(GameScreen::empty(&self.shell, None)?).carry_out(request, &mut self.shell)?;
            }
            (Request::Load(action, path), Some(game)) => {
                self.file_jobs.push((action.run(path, game.session.clone(), tasks), None));
            }
            (request, Some(game)) => game.carry_out(request, &mut self.shell)?,
            (_, None) => {}
        }
        Ok(())
    }

    fn is_in_play(&self) -> bool {
        let view = self.game.as_ref().map(|game| game.session.snapshot(Player::Table).view);
        view.is_some_and(|view| view.has_forces() || view.state.map.is_some())
    }

    fn open_file(&mut self, path: PathBuf, is_later_photo: bool) {
        if let Some(session) = self.keeper.game_at(&path) {
            let outcome = self.take_up(Opened::Game(session));
            return self.shell.report(outcome);
        }
        let words = format!("Opening {}…", path.file_name().unwrap_or_default().display());
        self.opened_file = Some(path.clone());
        self.open(&words, self.shell.tasks.open_file(path), is_later_photo);
    }

    fn open(&mut self, words: &str, job: Job<Opened>, is_later_photo: bool) {
        (self.opening, self.busy_with, self.is_later_photo) = (job, words.into(), is_later_photo);
    }

    fn take_up(&mut self, opened: Opened) -> Result<()> {
        self.roll.take_if(|_| !self.is_later_photo);
        match (opened, &mut self.game) {
            (Opened::Game(session), game) => {
                self.roll = None;
                // The camera is let go first, in case the new game wants it.
                *game = None;
                self.phones.follow(None, &self.shell);
                self.keeper.follow(None);
                *game = Some(GameScreen::resumed(session, &self.shell));
            }
            (Opened::Salvaged(session, told), _) => {
                self.shell.fail(told);
                return self.take_up(Opened::Game(session));
            }
            (Opened::Damaged(path, cause), _) => {
                self.shell.fail(cause);
                self.shell.offer("Salvage a copy", Request::Salvage(path));
            }
            (Opened::Photo(photo), Some(game)) if self.is_later_photo => {
                game.session.show_photo(photo);
                self.shell.ask(Request::Go(Tab::Play));
            }
            (Opened::Photo(photo), game) => *game = Some(GameScreen::empty(&self.shell, Some(photo))?),
        }
        Ok(())
    }

    fn use_files(&mut self, action: FileAction, paths: Vec<PathBuf>) {
        let Some(path) = paths.first().cloned() else { return };
        if action != FileAction::OpenGame {
            self.shell.store.settings.last_folder = path.parent().map(Into::into);
        }
        let tasks = &self.shell.tasks;
        match (action, &mut self.game) {
            (FileAction::OpenGame | FileAction::OpenPhoto, _) => self.open_file(path, false),
            (FileAction::LaterPhoto, _) => self.open_file(path, true),
            (FileAction::PlayVideo, _) => self.shell.ask(Request::UseCamera(Origin::Video { path })),
            (FileAction::ImportFolder | FileAction::ImportPhotos, _) => self.shell.ask(Request::Import(paths)),
            (FileAction::WalkPhotos | FileAction::WalkFilm, _) => self
                .walk
                .as_mut()
                .into_iter()
                .zip([paths])
                .for_each(|(it, paths)| it.walk.read(move || crate::app::read_walk(&paths), tasks)),
            (FileAction::WatchFolder, _) => {
                if let earlier @ 1.. = count_photos(&path).saturating_sub(1) {
                    let earlier = crate::units::counted(earlier, "earlier photo");
                    self.shell
                        .say(format!("This game begins with the folder's newest photo, and leaves out {earlier}."));
                    self.shell.offer("Make a report from them all", Request::Import(vec![path.clone()]));
                }
                self.shell.ask(Request::UseCamera(Origin::Folder { path }));
            }
            (FileAction::LoadLens | FileAction::LensPhotos, Some(game)) => {
                game.set_up.measure_lens(tasks.load_lens(path))
            }
            (FileAction::SaveVerdict(_), _)
                if self.opened_file.as_ref().is_some_and(|photo| is_same_file(photo, &path)) =>
            {
                self.shell.fail("that is the photo itself, which would be lost; save the picture under another name");
            }
            (_, Some(game)) => {
                if let Some(cost) = action.cost(&path, &game.session.snapshot(Player::Table).view) {
                    self.shell.say(cost);
                    return self.shell.offer("Change the rules", Request::Load(action, path));
                }
                let report = matches!(action, FileAction::SaveReport(_)).then(|| path.clone());
                self.file_jobs.push((action.run(path, game.session.clone(), tasks), report));
            }
            (_, None) => {}
        }
    }

    /// A game, photos or a folder that were dropped on the window, or a picture that was pasted.
    fn take_input(&mut self, ctx: &Context) {
        let dropped: Vec<_> =
            ctx.input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect());
        if self.walk.is_some() && !dropped.is_empty() {
            self.use_files(FileAction::WalkPhotos, dropped);
        } else if let Some(request) = opening(dropped) {
            self.shell.ask(request);
        }
        let pasted = |event: &Event| if let Event::PasteImage(image) = event { rgb(image) } else { None };
        if let Some(pixels) = ctx.input(|input| input.events.iter().find_map(pasted)) {
            self.open("Opening the pasted photo…", self.shell.tasks.open_pasted(pixels), self.is_in_play());
        }
    }

    /// Across the top of every screen.
    fn warn_of_unsaved(&mut self, ui: &mut Ui) {
        let Some((session, warning)) = self.keeper.unsaved() else { return };
        Panel::top("unsaved").frame(Frame::new().fill(BAD)).show(ui, |ui| {
            if self.game.as_ref().is_some_and(|game| game.session.is_same(&session)) {
                return super::bar::alarm(ui, &warning, "Or put it elsewhere, with Menu, Save the game as.");
            }
            super::bar::alarm(ui, &warning, "It is the game that you left. Go back to it, to save it elsewhere.");
            if ui.button("Back to that game").clicked() {
                let outcome = self.take_up(Opened::Game(session));
                self.shell.report(outcome);
            }
        });
    }

    /// It asks before it closes on a game that is not saved.
    fn guard_closing(&mut self, ctx: &Context) {
        if self.may_close {
            ctx.send_viewport_cmd(ViewportCommand::Close);
        } else if ctx.input(|input| input.viewport().close_requested()) && self.keeper.unsaved().is_some() {
            ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            self.shell.fail("the latest play is not saved, and may be lost if the window is closed");
            self.shell.offer("Close all the same", Request::CloseUnsaved);
        }
    }

    fn message(&mut self, ctx: &Context) {
        if let (None, Some(problem)) = (&self.shell.message, &self.settings_problem) {
            self.shell.fail(problem);
        }
        let now = ctx.input(|input| input.time);
        if let Some(message) = self.shell.message.as_mut().filter(|message| !message.failure && message.offer.is_none())
        {
            match Duration::try_from_secs_f64(*message.shown_at.get_or_insert(now) + MESSAGE_SECONDS - now) {
                Ok(left) => ctx.request_repaint_after(left),
                Err(_) => self.shell.message = None,
            }
        }
        let dropping = ctx
            .input(|input| !input.raw.hovered_files.is_empty())
            .then_some("Drop a photo, a game, or the photos of one");
        let busy = Some(self.busy_with.as_str()).filter(|words| self.opening.is_running() && !words.is_empty());
        let busy = busy.or(self.choosing.is_some().then_some("Choose the file in the dialog…"));
        let told =
            self.shell.message.as_ref().map(|it| (it.text.as_str(), it.failure, it.offer.as_ref().map(|it| it.0)));
        super::widgets::set_asking(ctx, told.is_some_and(|(_, failure, offer)| failure || offer.is_some()));
        let Some((text, failure, offer)) = dropping.or(busy).map(|text| (text, false, None)).or(told) else { return };
        let (mut read, mut accepted, stays) = (false, false, failure || offer.is_some());
        let area = Area::new(Id::unique(("message", text))).order(Order::Foreground).interactable(stays);
        area.anchor(Align2::CENTER_BOTTOM, vec2(-theme::PANEL_WIDTH / 2.0, -64.0)).show(ctx, |ui| {
            let plate = Frame::new().fill(CARD).stroke(Stroke::new(2.0, if failure { BAD } else { ACCENT }));
            plate.corner_radius(12).inner_margin(14).show(ui, |ui| {
                ui.set_max_width(700.0);
                ui.add(Label::new(strong(text, 21.0)).wrap());
                if stays {
                    ui.horizontal(|ui| {
                        let [enter, escape] = [Key::Enter, Key::Escape].map(|key| super::widgets::key(ui, key));
                        accepted = offer.is_some_and(|offer| ui.button(offer).clicked() || enter);
                        let closed = ui.button(if offer.is_some() { "Not now" } else { "OK" }).clicked();
                        read = accepted || closed || enter || escape;
                    });
                }
            });
        });
        self.settings_problem.take_if(|problem| read && problem == text);
        let offered = self.shell.message.take_if(|_| read).and_then(|message| message.offer);
        self.shell.requests.extend(offered.filter(|_| accepted).map(|(_, request)| request));
    }
}

impl eframe::App for Window {
    /// This also runs while the window is hidden, so the game is still followed.
    fn logic(&mut self, ctx: &Context, _: &mut eframe::Frame) {
        self.carry_out_requests();
        if let Some(opened) = self.opening.finished() {
            let outcome = opened.map_err(Into::into).and_then(|opened| self.take_up(opened));
            self.shell.report(outcome);
        }
        if let Some((action, chosen)) =
            self.choosing.as_mut().and_then(|(action, job)| Some((*action, job.finished()?)))
        {
            self.choosing = None;
            match chosen {
                Ok(paths) => self.use_files(action, paths),
                Err(failure) => self.shell.fail(failure),
            }
        }
        for (job, report) in &mut self.file_jobs {
            match job.finished() {
                Some(Ok(words)) => {
                    self.shell.say(words);
                    report.take().into_iter().for_each(|path| self.shell.offer("Open", Request::OpenOutside(path)));
                }
                Some(Err(failure)) => self.shell.fail(failure),
                None => {}
            }
        }
        self.file_jobs.retain(|(job, _)| job.is_running());
        if let Some(session) = self.roll.as_mut().and_then(|roll| roll.poll(&mut self.shell)) {
            self.game = Some(GameScreen::resumed(session, &self.shell));
            self.shell.ask(Request::Go(Tab::Replay));
        }
        if let Some(session) = self.phones.server.as_ref().and_then(|server| server.take_started()) {
            self.game = Some(GameScreen::resumed(session, &self.shell));
        }
        self.shell.has_roll = self.roll.is_some();
        if let Some(game) = &mut self.game {
            game.poll(&mut self.shell);
        }
        self.carry_out_requests();
        let shown = self.game.as_ref().map(|game| &game.session);
        self.phones.follow(shown, &self.shell);
        self.keeper.follow(shown);
        self.guard_closing(ctx);
        let saved = self.shell.store.save();
        self.shell.report(saved);
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        let ctx = ui.ctx().clone();
        theme::fit_to_window(&ctx, self.shell.store.settings.options.large_text);
        self.warn_of_unsaved(ui);
        self.walk.take_if(|_| self.game.is_some());
        match (&mut self.game, &mut self.roll, &mut self.walk) {
            (Some(game), ..) => game.show(ui, &mut self.shell),
            (None, Some(roll), _) => roll.show(ui, &mut self.shell),
            (None, None, Some(walk)) => {
                if let Some(session) = walk.show(ui, &mut self.shell) {
                    session.file();
                    self.game = Some(GameScreen::resumed(session, &self.shell));
                    self.shell.say("The table is mapped. Drop a photo of it here, let phones join, or use a camera.");
                }
            }
            (None, None, None) => self.start.show(ui, &mut self.shell, self.opening.is_running()),
        }

        self.phones.show(&ctx);
        self.message(&ctx);
        self.take_input(&ctx);
        if ctx.input(|input| input.key_pressed(Key::F11)) {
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
        (self.game, self.phones) = Default::default();
        crate::app::restore_cameras();
        self.keeper.finish();
        // A picture or a report that was asked for is finished first.
        self.file_jobs.drain(..).for_each(|(job, _)| job.wait());
    }

    fn clear_color(&self, _: &egui::Visuals) -> [f32; 4] {
        BACKDROP.to_normalized_gamma_f32()
    }
}

fn rgb(image: &ColorImage) -> Option<image::RgbImage> {
    let bytes = image.as_raw().as_chunks().0.iter().flat_map(|&[red, green, blue, _]| [red, green, blue]).collect();
    image::RgbImage::from_raw(image.width().try_into().ok()?, image.height().try_into().ok()?, bytes)
}
