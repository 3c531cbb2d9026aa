//! The window, driven as a player drives it: by the words on its buttons and by places in the photo.

pub mod live;
pub mod lone_photo;
mod phones;
mod play;
mod roll;
mod saving;
mod scene;
mod secrets;
mod set_up;
mod terrain;
mod walk;

use super::theme::LAYOUT;
use super::window::Window;
use crate::app::{Existing, Session, Snapshot};
use crate::game::sample;
use crate::game::terms::{Base, Calibration, Event, Ruleset, State};
use crate::game::tests::{CALIBRATION, at_the_crossroads, true_bases, true_range};
use crate::units::{PixelPoint, TablePoint, UnitId};
use egui::accesskit::Role;
use egui::{Key, Modifiers, PointerButton, Pos2};
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use tempfile::TempDir;

/// Units of the sample, by their place in its truth.
const BY_THE_HEDGE: UnitId = UnitId(12);
const ON_THE_ROAD: UnitId = UnitId(11);
const BY_THE_BARN: UnitId = UnitId(17);
const BEHIND_THE_WALL: UnitId = UnitId(16);

struct Player {
    window: Harness<'static, Window>,
    folder: TempDir,
    /// What the file dialog will answer.
    chosen: Arc<Mutex<Option<PathBuf>>>,
    /// How many clicks have been made, a file dialog counting as one.
    clicks: usize,
}

impl Player {
    fn open(folder: TempDir, file: Option<PathBuf>) -> Self {
        let memory = folder.path().join("memory");
        let builder = Harness::builder().with_size(LAYOUT).with_step_dt(0.02);
        let chosen = Arc::new(Mutex::new(None));
        let answer = chosen.clone();
        let dialog: crate::app::ChooseFile = Arc::new(move |_, _, _| Ok(Vec::from_iter(answer.lock().unwrap().take())));
        let window =
            builder.build_eframe(|creation| Window::new(&creation.egui_ctx, memory, dialog, Vec::from_iter(file)));
        Self { window, folder, chosen, clicks: 0 }
    }

    fn at_the_sample() -> Self {
        Self::with_bases(true_bases(0))
    }

    fn with_bases(bases: Vec<Base>) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let game = folder.path().join("evening.tablesight");
        at_the_crossroads(bases).save_as(&game, Existing::Refuse).unwrap();
        let mut player = Self::open(folder, Some(game));
        player.wait_for("Set out both sides");
        player
    }

    /// Closes the window with no warning, and opens another.
    fn reopen(self, file: Option<PathBuf>) -> Self {
        drop(self.window);
        Self::open(self.folder, file)
    }

    fn session(&self) -> &Session {
        &self.window.state().game.as_ref().unwrap().session
    }

    fn table(&self) -> Snapshot {
        self.session().snapshot(crate::game::Player::Table)
    }

    fn state(&self) -> State {
        self.table().view.state.clone()
    }

    fn calibration(&self) -> Calibration {
        self.state().calibration.unwrap()
    }

    fn settle(&mut self) {
        self.window.run_steps(4);
    }

    fn sees(&self, words: &str) -> bool {
        self.window.query_all_by_label_contains(words).next().is_some()
    }

    #[track_caller]
    fn expect(&self, words: &str) {
        assert!(self.sees(words), "\"{words}\" is not on screen: {:?}", self.words_on_screen());
    }

    fn words_on_screen(&self) -> Vec<String> {
        let words = |node: egui_kittest::Node| node.accesskit_node().label().or(node.value());
        self.window.query_all_by_label_contains("").filter_map(words).collect()
    }

    /// The limit only ends a test that would otherwise hang.
    #[track_caller]
    fn wait_until(&mut self, ready: impl Fn(&Self) -> bool) {
        let deadline = Instant::now() + Duration::from_secs(180);
        loop {
            self.window.step();
            let failed = self.window.state().shell.message.as_ref().is_some_and(|message| message.failure);
            if failed {
                self.settle();
            }
            if ready(self) {
                return self.settle();
            }
            assert!(!failed && Instant::now() < deadline, "it never happened: {:?}", self.words_on_screen());
            std::thread::sleep(Duration::from_millis(100));
        }
    }

    #[track_caller]
    fn wait_for(&mut self, words: &str) {
        self.wait_until(|player| player.sees(words));
    }

    /// Scrolls to the control with that name, and clicks it.
    #[track_caller]
    fn press(&mut self, name: &str) {
        self.control(name).scroll_to_me();
        // Or it might be taken for the second half of a double click.
        self.window.input_mut().time = Some(self.window.ctx.input(|input| input.time) + 0.5);
        self.window.step();
        self.window.input_mut().time = None;
        self.settle();
        self.control(name).click();
        self.clicks += 1;
        self.settle();
    }

    #[track_caller]
    fn control<'a>(&'a self, name: &'a str) -> egui_kittest::Node<'a> {
        let control = self.window.query_all_by_label(name).rfind(|node| node.accesskit_node().role() != Role::Label);
        control.unwrap_or_else(|| panic!("there is no \"{name}\": {:?}", self.words_on_screen()))
    }

    fn choose(&mut self, list: &str, option: &str) {
        self.press(list);
        self.press(option);
    }

    fn type_into(&mut self, field: &str, text: &str) {
        self.press(field);
        self.window.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.control(field).type_text(text);
        self.window.key_press(Key::Enter);
        self.settle();
    }

    /// Presses a button, and answers its file dialog with a file in the test's own folder.
    fn press_for_file(&mut self, button: &str, name: &str) -> PathBuf {
        let path = self.folder.path().join(name);
        *self.chosen.lock().unwrap() = Some(path.clone());
        self.press(button);
        self.clicks += 1;
        path
    }

    fn on_screen(&self, pixel: PixelPoint) -> Pos2 {
        let placement = self.window.state().game.as_ref().unwrap().canvas.placement.unwrap();
        let at = placement.screen(pixel);
        assert!(placement.rect.contains(at), "{pixel:?} is out of view");
        at
    }

    fn place(&self, at: TablePoint, height_in: f64) -> Pos2 {
        self.on_screen(self.calibration().image_from_table(at, height_in).unwrap())
    }

    fn base_of(&self, unit: UnitId) -> Pos2 {
        self.place(self.state().troops.get(unit).unwrap().base.footprint.at, 0.0)
    }

    /// With both ends alike it is a click.
    fn drag(&mut self, from: Pos2, to: Pos2) {
        self.stroke(&[from, from.lerp(to, 0.5), to]);
    }

    fn stroke(&mut self, through: &[Pos2]) {
        let (from, to) = (through[0], through[through.len() - 1]);
        let button = |pos, pressed| egui::Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        };
        self.clicks += 1;
        self.window.hover_at(from);
        self.window.event(button(from, true));
        through[1..].iter().for_each(|at| self.window.hover_at(*at));
        self.window.event(button(to, false));
        self.settle();
    }

    fn click(&mut self, at: Pos2) {
        self.drag(at, at);
    }

    fn click_pixel(&mut self, pixel: [f64; 2]) {
        self.click(self.on_screen(pixel.into()));
    }

    fn aim(&mut self, shooter: UnitId, target: UnitId) {
        self.click(self.base_of(shooter));
        self.click(self.base_of(target));
    }

    fn range(&self) -> crate::units::Measured {
        self.table().view.reading.as_ref().unwrap().measurement.range
    }

    fn events(&self) -> Vec<Event> {
        self.session().with_game(|game| crate::game::tests::events(game))
    }
}
