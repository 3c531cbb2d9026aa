//! A game on screen: the bar along the top, the table, and the panel of whichever page is open.

use super::canvas::{Canvas, whole};
use super::context::{Cx, Page, Request, Shell, Tab};
use super::forces::ForcesPage;
use super::lone_photo::LonePhotoPage;
use super::play::PlayPage;
use super::replay::ReplayPage;
use super::resume::PutBack;
use super::set_up::SetUpPage;
use super::terrain::TerrainPage;
use super::theme::{BACKDROP, BAD, PANEL};
use super::widgets::{self, strong};
use crate::app::{KnownTable, News, Origin, Preview, Session, Snapshot, TableSetUp};
use crate::game::{Command, Game, Player, Result};
use crate::panels::UNALIGNED;
use crate::units::sentence;
use egui::{CentralPanel, Frame, Margin, Panel, Ui};
use std::sync::Arc;

pub struct GameScreen {
    pub session: Session,
    pub tab: Tab,
    pub canvas: Canvas,
    pub set_up: SetUpPage,
    lone_photo: Option<LonePhotoPage>,
    terrain: TerrainPage,
    forces: ForcesPage,
    play: PlayPage,
    replay: ReplayPage,
    put_back: Option<PutBack>,
}

impl GameScreen {
    fn new(session: Session, tab: Tab, lone_photo: Option<LonePhotoPage>) -> Self {
        let (canvas, set_up, terrain, forces, play, replay) = Default::default();
        Self { session, tab, canvas, set_up, lone_photo, terrain, forces, play, replay, put_back: None }
    }

    /// A new game, for one photo or for a camera.
    pub fn empty(shell: &Shell, photo: Option<Arc<Preview>>) -> Result<Self> {
        let tab = if photo.is_some() { Tab::Scale } else { Tab::Play };
        Ok(Self::new(
            shell.tasks.session(Game::default())?,
            tab,
            photo.map(|photo| LonePhotoPage { photo, so_far: Default::default() }),
        ))
    }

    pub fn resumed(session: Session, shell: &Shell) -> Self {
        let mut screen = Self::new(session, Tab::Play, None);
        let table = screen.snapshot();
        // A video would only play the game again from its start.
        match table.file.and_then(|game| shell.store.camera_of(&game)).filter(|it| !matches!(it, Origin::Video { .. }))
        {
            Some(origin) => {
                screen.session.use_camera(Some(origin.clone()));
                screen.greet_camera(shell);
            }
            None if table.picture.is_none() && table.view.state.frames > 0 => screen.go(Tab::Replay, shell),
            None if table.picture.is_none() => screen.go(Tab::SetUp, shell),
            None => {}
        }
        screen
    }

    fn snapshot(&self) -> Snapshot {
        self.session.snapshot(Player::Table)
    }

    pub fn greet_camera(&mut self, shell: &Shell) {
        let table = self.snapshot();
        (self.set_up, self.lone_photo) = (SetUpPage::new(&table, shell, None), None);
        // Until the figures are back in their places, the camera would take them all for casualties.
        self.put_back = table.view.state.troops.on_table().next().map(|_| PutBack::default());
        self.tab = if self.put_back.is_some() { Tab::Play } else { Tab::SetUp };
    }

    pub fn carry_out(&mut self, request: Request, shell: &mut Shell) -> Result<()> {
        match request {
            Request::Go(tab) => self.go(tab, shell),
            Request::ChooseRules(ruleset) => {
                self.session.send(Player::Table, Command::ChooseRules(ruleset.clone()))?;
                shell.store.settings.options.ruleset = ruleset;
            }
            Request::UseSession(session) => {
                *self = Self::new(session, Tab::Play, self.lone_photo.take());
                self.play.ruler = self.lone_photo.as_ref().and_then(|page| page.so_far.size_measured_with());
            }
            Request::Rescale(size) if self.play.ruler == Some(size) => {}
            Request::Rescale(size) => {
                let aimed = self.snapshot().view.aimed_pixels();
                self.lone_photo.iter_mut().for_each(|page| page.so_far.rescale(aimed));
                (shell.store.settings.options.base_size, self.tab) = (Some(size), Tab::Scale);
            }
            Request::UseTable(set_up) => self.use_table(*set_up, shell)?,
            Request::ChooseCamera => {
                self.go(Tab::SetUp, shell);
                self.set_up.choose_camera(shell);
            }
            Request::UseCamera(origin) => {
                self.session.use_camera(Some(origin));
                self.greet_camera(shell);
            }
            Request::DropCamera => {
                self.session.use_camera(None);
                self.put_back = None;
            }
            Request::PutBack(begin) => {
                self.session.forget_waiting_pictures();
                (self.put_back, self.tab) = (begin.then(PutBack::default), Tab::Play);
            }
            Request::Home
            | Request::CloseUnsaved
            | Request::Phones
            | Request::Walk
            | Request::TrySample
            | Request::SamplePhoto(_)
            | Request::ChooseFile(_)
            | Request::Load(..)
            | Request::Open(_)
            | Request::OpenOutside(_)
            | Request::Import(_)
            | Request::BackToRoll
            | Request::Salvage(_) => {}
        }
        Ok(())
    }

    fn go(&mut self, tab: Tab, shell: &Shell) {
        if tab == Tab::SetUp && self.tab != tab {
            self.set_up = SetUpPage::new(&self.snapshot(), shell, self.lone_photo.as_ref().map(|it| it.photo.clone()));
        }
        if tab == Tab::Replay {
            self.replay = ReplayPage::default();
        }
        self.tab = tab;
    }

    fn use_table(&mut self, set_up: TableSetUp, shell: &mut Shell) -> Result<()> {
        let before = self.snapshot();
        let mut ruleset = before.view.state.rules.as_ref().map(|rules| rules.ruleset());
        if let Some(camera) = &before.camera {
            let (calibration, lens, bases) = (set_up.calibration.clone(), set_up.lens.clone(), set_up.bases.clone());
            shell.store.remember(KnownTable { origin: camera.origin.clone(), calibration, lens, bases, game: None });
            ruleset = shell.store.settings.options.ruleset.as_ref();
        }
        self.session.use_table(set_up, ruleset)?;
        self.play.ruler = None;
        let is_new = self.snapshot().view.state.frames == 0;
        if is_new {
            (self.terrain, self.forces, self.play) = Default::default();
        }
        (self.tab, self.put_back) = (
            if before.camera.is_some() && is_new { Tab::Terrain } else { Tab::Play },
            self.put_back.take().filter(|_| !is_new),
        );
        self.canvas.fit();
        Ok(())
    }

    pub fn poll(&mut self, shell: &mut Shell) {
        let is_arranging = matches!(self.tab, Tab::Scale | Tab::SetUp) || self.put_back.is_some();
        self.session.hold(is_arranging);
        // Focus changes the lens a little, so it must not follow the chessboard.
        self.session.fix_controls(!is_arranging || self.set_up.is_measuring_lens());
        let table = self.snapshot();
        let wants_live = if self.tab == Tab::SetUp { self.set_up.is_live() } else { is_arranging };
        self.session.show_live(wants_live || table.unaligned.is_some());
        if let Some((camera, game)) = table.camera.as_ref().zip(table.file.as_ref()) {
            shell.store.note_game(&camera.origin, game);
        }
        let no_premeasuring = shell.store.settings.options.no_premeasuring;
        if no_premeasuring != table.view.no_premeasuring {
            shell.report(self.session.send(Player::Table, Command::NoPremeasuring(no_premeasuring)));
        }
        self.terrain.poll(&mut Cx { table: &table, session: &self.session, shell });
        for news in self.session.take_news() {
            match news {
                News::Said(words) => shell.say(words),
                News::Failed(failure) => shell.fail(failure),
                News::Found(unit) if self.tab == Tab::Play => {
                    let table = self.snapshot();
                    self.play.unit_clicked(unit, &mut Cx { table: &table, session: &self.session, shell });
                }
                News::Found(_) => {}
            }
        }
    }

    pub fn show(&mut self, ui: &mut Ui, shell: &mut Shell) {
        let table = self.snapshot();
        let cx = &mut Cx { table: &table, session: &self.session, shell };
        let is_lost = table.unaligned.is_some() && !matches!(self.tab, Tab::SetUp | Tab::Replay);
        let ruler = Some(&mut self.play.selection.tape).filter(|_| self.put_back.is_none() && !is_lost);
        let bar = Frame::new().fill(PANEL).inner_margin(Margin::symmetric(10, 7));
        Panel::top("bar")
            .frame(bar)
            .show(ui, |ui| super::bar::show(ui, cx, self.tab, self.lone_photo.is_some(), ruler));
        let page: &mut dyn Page = match (self.tab, &mut self.put_back, &mut self.lone_photo) {
            (Tab::Scale, _, Some(lone_photo)) => lone_photo,
            (Tab::Scale | Tab::SetUp, ..) => &mut self.set_up,
            (Tab::Replay, ..) => &mut self.replay,
            (Tab::Play, Some(put_back), _) => put_back,
            _ if is_lost => &mut Unaligned,
            (Tab::Terrain, ..) => &mut self.terrain,
            (Tab::Forces, ..) => &mut self.forces,
            (Tab::Play, None, _) => &mut self.play,
        };
        widgets::side_panel(
            ui,
            self.tab,
            |ui, is_footer| if is_footer { page.footer(ui, cx) } else { page.panel(ui, cx) },
        );
        CentralPanel::no_frame().frame(Frame::new().fill(BACKDROP)).show(ui, |ui| {
            super::bar::banner(ui, cx);
            let room = ui.available_rect_before_wrap();
            self.canvas.placement = None;
            page.table(ui, &mut self.canvas, cx);
            super::bar::over_table(ui, room, cx, &mut self.canvas, self.tab);
        });
    }
}

/// The camera no longer lines up with the table, so there is the live picture and no number.
struct Unaligned;

impl Page for Unaligned {
    fn panel(&mut self, ui: &mut Ui, cx: &mut Cx) {
        ui.label(strong(UNALIGNED[0], 25.0).color(BAD));
        ui.label(UNALIGNED[1]);
        ui.label("Point the camera back at the table with the cards in view, and it lines up by itself.");
        widgets::note(ui, sentence(cx.table.unaligned.as_deref().unwrap_or_default()));
    }

    fn footer(&mut self, ui: &mut Ui, cx: &mut Cx) {
        if widgets::primary(ui, "Set the table up again") {
            cx.shell.ask(Request::Go(Tab::SetUp));
        }
        if widgets::wide(ui, "Play on without the camera").clicked() {
            cx.shell.ask(Request::DropCamera);
        }
    }

    fn table(&mut self, ui: &mut Ui, canvas: &mut Canvas, cx: &mut Cx) {
        if let Some(live) = cx.table.live() {
            canvas.show(ui, &live, whole(&live), true);
        }
    }
}
