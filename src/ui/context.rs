//! What every screen shares: the players' settings, messages, and the requests that screens make of the window.

use super::canvas::Canvas;
use crate::app::{FileAction, Options, Origin, Session, Snapshot, Store, TableSetUp, Tasks};
use crate::game::terms::{BaseSpec, Ruleset, State};
use crate::game::{Command, Familiar, Player, Result, View};
use crate::panels::{Act, Block, Board, Pointer, Selection};
use crate::units::{Length, LengthUnit, sentence};
use egui::Ui;
use std::path::PathBuf;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tab {
    /// Only for a lone photo.
    Scale,
    SetUp,
    Terrain,
    Forces,
    Play,
    Replay,
}

/// One step of the evening, under its tab.
pub trait Page {
    /// The part of the panel that scrolls.
    fn panel(&mut self, ui: &mut Ui, cx: &mut Cx);
    /// The buttons that stay in view under it.
    fn footer(&mut self, ui: &mut Ui, cx: &mut Cx);
    fn table(&mut self, ui: &mut Ui, canvas: &mut Canvas, cx: &mut Cx);
}

/// What changes the window itself. It carries these out once it has drawn.
pub enum Request {
    Go(Tab),
    ChooseRules(Option<Ruleset>),
    Home,
    /// Closes the window, though a game is not saved.
    CloseUnsaved,
    /// Lets phones join, and shows their code.
    Phones,
    /// Maps a table from a walk round it.
    Walk,
    TrySample,
    SamplePhoto(usize),
    ChooseFile(FileAction),
    /// Loads it into the game, now that the players know the cost.
    Load(FileAction, PathBuf),
    /// A photo or a game, whichever it proves to be.
    Open(PathBuf),
    OpenOutside(PathBuf),
    Salvage(PathBuf),
    /// Makes a report from these photos and folders, or from those still to be chosen.
    Import(Vec<PathBuf>),
    /// From a game to the roll that it was made from.
    BackToRoll,
    /// The lone photo has been measured.
    UseSession(Session),
    /// Measures it again, with bases of this size.
    Rescale(BaseSpec),
    UseTable(Box<TableSetUp>),
    ChooseCamera,
    UseCamera(Origin),
    DropCamera,
    /// Shows where everything stood, over the live picture, or stops showing it.
    PutBack(bool),
}

pub struct Message {
    pub text: String,
    /// A failure stays until it is read; other news goes by itself.
    pub failure: bool,
    pub shown_at: Option<f64>,
    /// A button, and what it does. The message then stays until it is answered.
    pub offer: Option<(&'static str, Request)>,
}

pub struct Shell {
    pub tasks: Tasks,
    pub store: Store,
    pub requests: Vec<Request>,
    pub message: Option<Message>,
    /// The game on screen was made from a roll that can be gone back to.
    pub has_roll: bool,
    /// The bases that the remembered size was given for.
    pub familiar: Familiar,
}

/// What a page of the game screen draws from, and speaks to.
pub struct Cx<'a> {
    pub table: &'a Snapshot,
    pub session: &'a Session,
    pub shell: &'a mut Shell,
}

impl<'a> Cx<'a> {
    pub fn view(&self) -> &'a View {
        &self.table.view
    }

    pub fn state(&self) -> &'a State {
        &self.table.view.state
    }

    pub fn send(&mut self, command: Command) {
        self.shell.report(self.session.send(Player::Table, command));
    }

    pub fn board(&self) -> Board<'_> {
        Board {
            club: self.shell.store.settings.options.ruleset.as_ref(),
            ..self.table.board(self.options().unit(), Pointer::Mouse)
        }
    }

    /// For blocks that need nothing chosen.
    pub fn show(&mut self, ui: &mut Ui, blocks: &[Block]) {
        if let Some((act, typed)) = super::blocks::show(ui, blocks, self.table.current_since).pressed {
            self.carry_out(act, &typed, &mut Selection::default());
        }
    }

    pub fn carry_out(&mut self, act: Act, typed: &str, selection: &mut Selection) {
        match act {
            Act::Play(play) => {
                let send = |command| self.session.send(Player::Table, command);
                let sent =
                    selection.press(play, typed, &self.board()).and_then(|all| all.into_iter().try_for_each(send));
                self.shell.report(sent);
            }
            Act::Verdict => self.shell.browse(FileAction::SaveVerdict(self.unit())),
            Act::Rules(ruleset) => match self.view().cost_of_new_rules().filter(|_| ruleset.is_some()) {
                Some(cost) => {
                    self.shell.say(cost);
                    self.shell.offer("Change the rules", Request::ChooseRules(ruleset));
                }
                None => self.shell.ask(Request::ChooseRules(ruleset)),
            },
            Act::RulesFile => self.shell.browse(FileAction::LoadRules),
            Act::WeaponsFile(_) => self.shell.browse(FileAction::SaveWeapons(self.unit())),
            Act::BaseSize(Some(size)) => self.shell.ask(Request::Rescale(size)),
            Act::BaseSize(None) => self.shell.ask(Request::Go(Tab::Scale)),
            // The pages that show these carry them out.
            Act::TypedBaseSize
            | Act::ScaleFrom(_)
            | Act::TypedRuler
            | Act::Sheet(..)
            | Act::Author(_)
            | Act::Walk(_)
            | Act::WalkPhotos
            | Act::WalkFilm
            | Act::OnPhone(_) => {}
        }
    }

    pub fn options(&self) -> &Options {
        &self.shell.store.settings.options
    }

    pub fn unit(&self) -> LengthUnit {
        self.view().unit_or(self.options().unit())
    }

    pub fn length(&self, inches: f64) -> String {
        Length::from_inches(inches).plainly(self.unit())
    }

    pub fn options_mut(&mut self) -> &mut Options {
        &mut self.shell.store.settings.options
    }
}

impl Shell {
    pub fn ask(&mut self, request: Request) {
        self.requests.push(request);
    }

    pub fn browse(&mut self, action: FileAction) {
        self.ask(Request::ChooseFile(action));
    }

    pub fn say(&mut self, text: impl ToString) {
        self.message = Some(Message { text: text.to_string(), failure: false, shown_at: None, offer: None });
    }

    pub fn fail(&mut self, error: impl ToString) {
        self.message = Some(Message { text: sentence(error), failure: true, shown_at: None, offer: None });
    }

    /// Adds a button to the latest message.
    pub fn offer(&mut self, button: &'static str, request: Request) {
        if let Some(message) = &mut self.message {
            message.offer = Some((button, request));
        }
    }

    pub fn report(&mut self, outcome: Result<()>) {
        if let Err(error) = outcome {
            self.fail(error);
        }
    }
}
