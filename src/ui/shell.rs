//! What every screen shares: the players' settings, the file dialog, messages, and the requests that views make.

use super::browser::Browser;
use super::errands::Errand;
use super::table::Tab;
use crate::app::{Command, Memory, Options, Session, SetUp, Wake};
use crate::units::length::rounded;
use crate::units::{LengthUnit, MM_PER_INCH, Measured, PixelPoint, sentence};
use crate::vision::camera::Origin;
use std::path::PathBuf;

/// Views change nothing themselves. The window carries these out once it has drawn.
pub enum Request {
    Do(Command),
    Undo,
    Redo,
    FindBase(PixelPoint),
    KeepEmptyTable,
    UseSetUp(Box<SetUp>),
    NextSamplePhoto,
    Go(Tab),
    Home,
    TrySample,
    ChooseCamera,
    UseCamera(Origin),
    DropCamera,
    /// Shows where everything stood, over the live picture, or stops showing it.
    PutBack(bool),
    /// A photo or a game, whichever it proves to be.
    Open(PathBuf),
}

pub struct Message {
    pub text: String,
    /// A failure stays until it is read; other news goes by itself.
    pub failure: bool,
    pub shown_at: Option<f64>,
}

pub struct Shell {
    pub wake: Wake,
    pub memory: Memory,
    pub requests: Vec<Request>,
    pub message: Option<Message>,
    pub browser: Option<(Browser, Errand)>,
}

/// What a step of the evening draws from, and speaks to.
pub struct Cx<'a> {
    pub session: &'a Session,
    pub shell: &'a mut Shell,
}

impl Cx<'_> {
    pub fn send(&mut self, command: Command) {
        self.shell.ask(Request::Do(command));
    }

    pub fn options(&self) -> Options {
        self.shell.memory.settings.options
    }

    pub fn options_mut(&mut self) -> &mut Options {
        &mut self.shell.memory.settings.options
    }
}

impl Shell {
    pub fn ask(&mut self, request: Request) {
        self.requests.push(request);
    }

    pub fn say(&mut self, text: impl ToString) {
        self.message = Some(Message { text: text.to_string(), failure: false, shown_at: None });
    }

    pub fn fail(&mut self, error: impl ToString) {
        self.message = Some(Message { text: sentence(error), failure: true, shown_at: None });
    }

    pub fn report(&mut self, outcome: crate::app::Outcome<()>) {
        if let Err(error) = outcome {
            self.fail(error);
        }
    }

    pub fn browse(&mut self, errand: Errand) {
        let (title, want) = errand.dialog();
        let games = Some(self.memory.games_folder()).filter(|games| errand == Errand::OpenGame && games.is_dir());
        let folder = games.unwrap_or_else(|| self.memory.last_folder());
        self.browser = Some((Browser::new(title, want, &folder), errand));
    }
}

impl Options {
    pub fn unit(self) -> LengthUnit {
        if self.centimetres { LengthUnit::Centimetre } else { LengthUnit::Inch }
    }

    pub fn length(self, inches: f64) -> String {
        let value = if self.centimetres { inches * MM_PER_INCH / 10.0 } else { inches };
        format!("{} {}", rounded(value, 2), self.unit().symbol())
    }

    /// The length, and its error rounded up.
    pub fn range(self, range: Measured) -> (String, String) {
        range.parts(self.unit())
    }
}
