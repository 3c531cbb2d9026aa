//! A game on screen: the bar along the top, the table, and the panel of whichever step is open.

use super::canvas::{Canvas, whole};
use super::forces::ForcesStep;
use super::play::PlayStep;
use super::put_back::PutBack;
use super::replay::ReplayStep;
use super::set_up::SetUpStep;
use super::shell::{Cx, Request, Shell};
use super::terrain::TerrainStep;
use super::theme::{BACKDROP, BAD, PANEL, PANEL_WIDTH};
use super::widgets::{self, strong};
use crate::app::{Command, KnownTable, News, Outcome, Session, SetUp, Still, Watcher};
use crate::record::Game;
use crate::units::sentence;
use crate::vision::camera::Origin;
use egui::{CentralPanel, Frame, Margin, Panel, ScrollArea, Ui};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tab {
    SetUp,
    Terrain,
    Forces,
    Play,
    Replay,
}

/// One step of the evening.
pub trait Step {
    /// The part of the panel that scrolls.
    fn panel(&mut self, ui: &mut Ui, cx: &mut Cx);
    /// The buttons that stay in view under it.
    fn footer(&mut self, ui: &mut Ui, cx: &mut Cx);
    fn table(&mut self, ui: &mut Ui, canvas: &mut Canvas, cx: &mut Cx);
}

pub struct Table {
    pub session: Session,
    pub tab: Tab,
    pub canvas: Canvas,
    pub set_up: SetUpStep,
    terrain: TerrainStep,
    forces: ForcesStep,
    play: PlayStep,
    replay: ReplayStep,
    put_back: Option<PutBack>,
}

impl Table {
    fn new(session: Session, tab: Tab, set_up: SetUpStep) -> Self {
        let (canvas, terrain, forces, play, replay) = Default::default();
        Self { session, tab, canvas, set_up, terrain, forces, play, replay, put_back: None }
    }

    /// A new game, to be set up from a photo or a camera.
    pub fn empty(shell: &Shell, photo: Option<Still>) -> Outcome<Self> {
        let session = Session::new(Game::in_memory()?, shell.memory.games_folder(), &shell.wake)?;
        let set_up = SetUpStep::new(&session, shell, photo);
        Ok(Self::new(session, Tab::SetUp, set_up))
    }

    pub fn resumed(session: Session, shell: &Shell) -> Self {
        let tab = if session.view.is_some() { Tab::Play } else { Tab::SetUp };
        let camera = session.game().path().and_then(|game| shell.memory.camera_of(game)).cloned();
        let set_up = SetUpStep::new(&session, shell, None);
        let mut table = Self::new(session, tab, set_up);
        // A video would only play the game again from its start.
        if let Some(origin) = camera.filter(|origin| !matches!(origin, Origin::Video { .. })) {
            table.use_camera(Watcher::start(origin, &shell.wake), shell);
        }
        table
    }

    pub fn use_camera(&mut self, camera: Watcher, shell: &Shell) {
        self.session.set_paused(true);
        self.session.attach(Some(camera));
        self.set_up = SetUpStep::new(&self.session, shell, None);
        // Until the figures are back in their places, the camera would take them all for casualties.
        self.put_back = self.session.state().troops.on_table().next().map(|_| PutBack::default());
        self.tab = if self.put_back.is_some() { Tab::Play } else { Tab::SetUp };
    }

    pub fn carry_out(&mut self, request: Request, shell: &mut Shell) -> Outcome<()> {
        match request {
            Request::Do(command) => self.session.perform(command)?,
            Request::Undo => {
                let undone = self.session.undoable().map(|entry| self.session.state().tell(entry));
                self.session.undo()?;
                if let Some(told) = undone.unwrap_or_default().first() {
                    shell.say(format!("Undone: {told}"));
                }
            }
            Request::Redo => self.session.redo()?,
            Request::FindBase(pixel) => self.session.find_base_at(pixel),
            Request::KeepEmptyTable => self.session.keep_empty_table()?,
            Request::UseSetUp(set_up) => self.use_set_up(*set_up, shell)?,
            Request::Go(tab) => self.go(tab, shell),
            Request::ChooseCamera => {
                self.go(Tab::SetUp, shell);
                self.set_up.choose_camera(shell);
            }
            Request::UseCamera(origin) => self.use_camera(Watcher::start(origin, &shell.wake), shell),
            Request::DropCamera => {
                self.session.attach(None);
                self.put_back = None;
            }
            Request::PutBack(begin) => {
                self.session.forget_waiting_pictures();
                (self.put_back, self.tab) = (begin.then(PutBack::default), Tab::Play);
            }
            Request::Home | Request::TrySample | Request::NextSamplePhoto | Request::Open(_) => {}
        }
        Ok(())
    }

    fn go(&mut self, tab: Tab, shell: &Shell) {
        if tab == Tab::SetUp && self.tab != tab {
            self.set_up = SetUpStep::new(&self.session, shell, None);
        }
        if tab == Tab::Replay {
            self.replay = ReplayStep::default();
        }
        self.tab = tab;
    }

    fn use_set_up(&mut self, set_up: SetUp, shell: &mut Shell) -> Outcome<()> {
        if self.session.is_other_table(&set_up.calibration) {
            let old = std::mem::replace(self, Self::empty(shell, None)?).session;
            if old.game().path().is_some() {
                shell.say("This set-up starts a new game. The one before it is saved.");
            }
            let same_size =
                old.state().calibration.as_ref().is_some_and(|own| own.size_in() == set_up.calibration.size_in());
            let terrain = Some(old.state().terrain.clone()).filter(|terrain| same_size && !terrain.pieces().is_empty());
            shell.requests.extend(terrain.map(|terrain| Request::Do(Command::SetTerrain(terrain))));
            self.session.set_paused(true);
            self.session.attach(old.camera);
        }
        let (origin, is_new) =
            (self.session.camera.as_ref().map(|camera| camera.origin.clone()), self.session.state().frames == 0);
        if let Some(origin) = origin.clone() {
            let (calibration, lens, bases) = (set_up.calibration.clone(), set_up.lens.clone(), set_up.bases.clone());
            shell.memory.remember(KnownTable { origin, calibration, lens, bases, game: None });
        }
        self.session.set_up(set_up, shell.memory.settings.options.ruleset)?;
        // A video has been playing all through the set-up.
        if let Some(video @ Origin::Video { .. }) = origin.clone().filter(|_| is_new) {
            self.session.attach(Some(Watcher::start(video, &shell.wake)));
        }
        self.tab = if origin.is_some() && is_new { Tab::Terrain } else { Tab::Play };
        self.canvas.fit();
        Ok(())
    }

    pub fn poll(&mut self, shell: &mut Shell) {
        let paused = self.tab == Tab::SetUp || self.put_back.is_some();
        self.session.set_paused(paused);
        if let Some(camera) = &self.session.camera {
            let wants_live = if self.tab == Tab::SetUp { self.set_up.is_live() } else { paused };
            camera.set_shown(wants_live || self.session.unaligned.is_some());
            if let Some(game) = self.session.game().path() {
                shell.memory.note_game(&camera.origin, game);
            }
        }
        for news in self.session.poll() {
            match news {
                News::Said(words) => shell.say(words),
                News::Failed(failure) => shell.fail(failure),
                News::Found(unit) if self.tab == Tab::Play => {
                    self.play.unit_clicked(unit, &mut Cx { session: &self.session, shell })
                }
                News::Found(_) => {}
            }
        }
    }

    pub fn show(&mut self, ui: &mut Ui, shell: &mut Shell) {
        let cx = &mut Cx { session: &self.session, shell };
        let is_lost = self.session.unaligned.is_some() && !matches!(self.tab, Tab::SetUp | Tab::Replay);
        let ruler = Some(&mut self.play.tape).filter(|_| self.put_back.is_none() && !is_lost);
        let bar = Frame::new().fill(PANEL).inner_margin(Margin::symmetric(10, 7));
        Panel::top("bar").frame(bar).show(ui, |ui| super::bar::show(ui, cx, self.tab, ruler));
        let step: &mut dyn Step = match (self.tab, &mut self.put_back) {
            (Tab::SetUp, _) => &mut self.set_up,
            (Tab::Replay, _) => &mut self.replay,
            (Tab::Play, Some(put_back)) => put_back,
            _ if is_lost => &mut Unaligned,
            (Tab::Terrain, _) => &mut self.terrain,
            (Tab::Forces, _) => &mut self.forces,
            (Tab::Play, None) => &mut self.play,
        };
        let padded = |top, bottom| Frame::new().inner_margin(Margin { left: 16, right: 16, top, bottom });
        Panel::right("panel").exact_size(PANEL_WIDTH).resizable(false).frame(Frame::new().fill(PANEL)).show(ui, |ui| {
            Panel::bottom("footer").resizable(false).frame(padded(10, 12)).show(ui, |ui| step.footer(ui, cx));
            ScrollArea::vertical().id_salt(self.tab).auto_shrink(false).show(ui, |ui| {
                padded(12, 8).show(ui, |ui| step.panel(ui, cx));
            });
        });
        CentralPanel::no_frame().frame(Frame::new().fill(BACKDROP)).show(ui, |ui| {
            super::bar::banner(ui, cx);
            let room = ui.available_rect_before_wrap();
            self.canvas.placement = None;
            step.table(ui, &mut self.canvas, cx);
            super::bar::over_table(ui, room, cx, &mut self.canvas, self.tab);
        });
    }
}

/// The camera no longer lines up with the table, so there is the live picture and no number.
struct Unaligned;

impl Step for Unaligned {
    fn panel(&mut self, ui: &mut Ui, cx: &mut Cx) {
        ui.label(strong("The camera has lost the table", 25.0).color(BAD));
        ui.label("Nothing is measured until the two line up again. The game is safe.");
        ui.label("Point the camera back at the table with the cards in view, and it lines up by itself.");
        widgets::note(ui, sentence(cx.session.unaligned.as_deref().unwrap_or_default()));
    }

    fn footer(&mut self, ui: &mut Ui, cx: &mut Cx) {
        if widgets::primary(ui, "Set the table up again").clicked() {
            cx.shell.ask(Request::Go(Tab::SetUp));
        }
        if widgets::wide(ui, "Play on without the camera").clicked() {
            cx.shell.ask(Request::DropCamera);
        }
    }

    fn table(&mut self, ui: &mut Ui, canvas: &mut Canvas, cx: &mut Cx) {
        if let Some(live) = cx.session.live() {
            canvas.show(ui, &live.view, whole(&live.view), true);
        }
    }
}
