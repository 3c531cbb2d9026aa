//! Setting up: a picture, its corners, the table's size, and a check against a tape.

mod lens;
mod marks;
mod sources;

use super::canvas::Canvas;
use super::context::{Cx, Page, Request, Shell};
use super::handles::Handles;
use super::theme::{ACCENT, BAD, GOOD, QUIET, SMALL, TEXT};
use super::widgets::{self, coloured, note, strong};
use crate::app::{CalibrationWizard, FileAction, Job, LensGuide, Preview, Snapshot, TableSetUp};
use crate::game::Tape;
use crate::game::terms::{Calibration, Lens, Warning, parse_base_list};
use crate::units::length::{Length, parse_size, rounded};
use crate::units::sentence;
use egui::{RichText, Ui};
use std::sync::Arc;

#[derive(Default)]
pub struct SetUpPage {
    /// While a camera is being chosen.
    sources: Option<sources::Sources>,
    /// The picture to set up from when there is no camera.
    photo: Option<Arc<Preview>>,
    wizard: CalibrationWizard,
    corners: Handles,
    /// While the grid is being checked.
    tape: Option<Tape>,
    guide: Option<LensGuide>,
    measuring_lens: Job<(Lens, Vec<String>)>,
    size: String,
    taped: String,
    bases: String,
    camera_height: String,
}

impl SetUpPage {
    pub fn new(table: &Snapshot, shell: &Shell, photo: Option<Arc<Preview>>) -> Self {
        let state = &table.view.state;
        let known = table.camera.as_ref().and_then(|camera| shell.store.table_under(&camera.origin));
        let calibration = state
            .map
            .clone()
            .or(state.calibration.clone())
            .filter(Calibration::has_table_edges)
            .or(known.map(|known| known.calibration.clone()));
        let bases = known.filter(|_| state.calibration.is_none()).map_or(&state.bases, |known| &known.bases);
        let photo =
            photo.or(table.picture.clone().filter(|_| !state.calibration.as_ref().is_some_and(Calibration::is_map)));
        let mut step = Self {
            size: calibration.as_ref().map(|known| size_in_words(known.size_in())).unwrap_or_default(),
            bases: bases.iter().map(ToString::to_string).collect::<Vec<_>>().join(", "),
            wizard: CalibrationWizard::new(calibration, known.and_then(|known| known.lens.clone())),
            photo: photo.filter(|_| table.camera.is_none()),
            ..Self::default()
        };
        if step.photo.is_none() && table.camera.is_none() {
            step.choose_camera(shell);
        }
        step
    }

    pub fn choose_camera(&mut self, shell: &Shell) {
        self.sources = Some(sources::Sources::new(shell));
    }

    pub fn measure_lens(&mut self, job: Job<(Lens, Vec<String>)>) {
        self.measuring_lens = job;
    }

    /// Whether the camera's own picture is on screen.
    pub fn is_live(&self) -> bool {
        self.sources.is_none() && (self.guide.is_some() || self.wizard.is_searching())
    }

    pub fn is_measuring_lens(&self) -> bool {
        self.guide.is_some()
    }

    /// The picture on screen.
    fn picture(&self, table: &Snapshot) -> Option<Arc<Preview>> {
        let newest = table.live().or(self.photo.clone());
        if self.is_live() { newest } else { self.wizard.picture.clone() }
    }

    fn poll(&mut self, cx: &mut Cx) {
        match self.measuring_lens.finished() {
            Some(Ok((lens, warnings))) => {
                (self.wizard.answers.lens, self.guide) = (Some(lens), None);
                if !warnings.is_empty() {
                    cx.shell.say(warnings.iter().map(sentence).collect::<Vec<_>>().join("\n"));
                }
            }
            Some(Err(failure)) => cx.shell.fail(failure),
            None => {}
        }
        if self.sources.is_none() && self.guide.is_none() {
            let polled = self.wizard.poll(
                cx.table.live().or(self.photo.clone()),
                self.corners.held().is_some(),
                &cx.shell.tasks.wake,
            );
            cx.shell.report(polled);
        }
    }

    fn corners(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let (wizard, has_camera) = (&mut self.wizard, cx.table.camera.is_some());
        if let Some(camera) = cx.table.camera.as_ref().filter(|_| cx.table.live().is_none()) {
            ui.label(format!("Waiting for the first picture from {}.", camera.origin));
            if widgets::wide(ui, "Choose another camera").clicked() {
                cx.shell.ask(Request::ChooseCamera);
            }
        }
        stage_heading(ui, 1, "Corners", wizard.has_corners());
        match &wizard.answers.corners {
            _ if wizard.recognised => coloured(ui, GOOD, "This table is recognised."),
            None if wizard.has_all_cards() => _ = ui.label("All four cards are found."),
            None if wizard.picture.is_none() => coloured(ui, QUIET, "Looking for the corner cards…"),
            None if has_camera => {
                let found = wizard.cards.len().min(4);
                ui.label(format!("{found} of the 4 cards are in view. Lay one flush in each corner, or click the table's four corners."));
            }
            Some(corners) if corners.len() == 4 => _ = ui.label("Drag a corner to adjust it."),
            corners => {
                let left = 4 - corners.as_ref().map_or(0, Vec::len);
                widgets::instruction(
                    ui,
                    "Click the four corners of the table, or of any rectangle whose size you know.",
                );
                note(ui, format!("{left} to go. Scroll to zoom in."));
            }
        }
        ui.horizontal_wrapped(|ui| {
            let marked = wizard.answers.corners.as_ref().is_some_and(|corners| !corners.is_empty());
            let words = if marked { "Mark them again" } else { "Mark them myself" };
            if let Some(picture) = wizard
                .picture
                .clone()
                .filter(|_| (marked || wizard.has_corners()) && widgets::small(ui, words).clicked())
            {
                wizard.mark_by_hand(picture);
                self.tape = None;
            }
            if has_camera && !wizard.is_searching() && widgets::small(ui, "New picture").clicked() {
                wizard.look_again();
                self.tape = None;
            }
        });
        if has_camera && wizard.is_searching() {
            sources::print_buttons(ui, cx);
        }
    }

    fn size(&mut self, ui: &mut Ui) {
        let answers = &mut self.wizard.answers;
        stage_heading(ui, 2, "Size", answers.size_in.is_some());
        let is_chosen = |size| parse_size(size).ok().map(longer_first) == answers.size_in.map(longer_first);
        let pressed = widgets::chip_grid(ui, 3, &crate::panels::MATS.map(|(name, size)| (is_chosen(size), name)));
        if let Some(place) = pressed {
            self.size = crate::panels::MATS[place].1.into();
        }
        let typed = widgets::row(ui, "Or type it", |ui| {
            widgets::field(ui, "Table size", &mut self.size, "like 80x60cm", 190.0)
        });
        let size = parse_size(&self.size);
        if pressed.is_some() || typed.changed() {
            answers.size_in = size.as_ref().ok().copied();
        }
        if let Some(error) = size.err().filter(|_| !self.size.trim().is_empty() && !typed.has_focus()) {
            coloured(ui, BAD, sentence(error));
        }
    }

    fn check(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let is_ready = self.wizard.has_corners() && self.wizard.answers.size_in.is_some();
        let calibration = match self.wizard.fit().cloned() {
            Some(Ok(calibration)) => calibration,
            Some(Err(failure)) => return coloured(ui, BAD, sentence(failure)),
            None if is_ready => return coloured(ui, QUIET, "Fitting the grid…"),
            None => return,
        };
        stage_heading(ui, 3, "Check the inch grid", false);
        note(
            ui,
            format!(
                "This set-up adds about ± {} to a range across half the table.",
                cx.length(calibration.typical_error_in().max(0.01))
            ),
        );
        for warning in calibration.warnings().iter().filter(|warning| !warning.is_about_photo()) {
            let words = match warning {
                Warning::SizeSwapped => "The two sides look swapped.".into(),
                Warning::CameraHeightAssumed { .. } | Warning::EdgesUnseen { .. } => continue,
                other => sentence(other),
            };
            ui.label(RichText::new(words).size(SMALL).color(ACCENT));
        }
        let [first, second] = calibration.size_in();
        ui.horizontal_wrapped(|ui| {
            let tape = egui::Button::new(RichText::new("Check with a tape").size(SMALL)).selected(self.tape.is_some());
            if ui.add(tape).clicked() {
                self.tape = self.tape.is_none().then(Tape::default);
            }
            if first != second && widgets::small(ui, "Swap the sides").clicked() {
                (self.wizard.answers.first_side_longer, self.tape) = (Some(first < second), None);
            }
        });
        if let Some(tape) = &self.tape {
            tape_check(ui, cx, tape, &mut self.taped, &calibration);
        }
    }

    fn more(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let remarks = self.wizard.calibration().map(Calibration::warnings).unwrap_or_default().iter();
        for remark in remarks
            .filter(|warning| matches!(warning, Warning::CameraHeightAssumed { .. } | Warning::EdgesUnseen { .. }))
        {
            note(ui, sentence(remark));
        }
        widgets::row(ui, "Base sizes", |ui| {
            widgets::field(ui, "Base sizes", &mut self.bases, "like 25mm, 32mm", 190.0)
        });
        let typed = widgets::row(ui, "Camera height", |ui| {
            widgets::field(ui, "Camera height", &mut self.camera_height, "like 55 in", 190.0)
        });
        let height = Some(self.camera_height.trim()).filter(|text| !text.is_empty());
        match height.map(|text| Length::parse(text, cx.options().unit())).transpose() {
            Ok(height) if typed.lost_focus() => self.wizard.answers.camera_height_in = height.map(Length::inches),
            Err(error) if !typed.has_focus() => coloured(ui, BAD, sentence(error)),
            _ => {}
        }
        widgets::caption(ui, "Lens");
        if self.measuring_lens.is_running() {
            coloured(ui, QUIET, "Measuring the lens…");
        } else if self.wizard.answers.lens.is_some() {
            if widgets::row(ui, RichText::new("✓ Calibrated").color(GOOD), |ui| {
                widgets::small(ui, "Leave it out").clicked()
            }) {
                self.wizard.answers.lens = None;
            }
        } else {
            note(ui, "Optional. It takes a few minutes, once, and helps most with a wide-angle camera.");
        }
        if cx.table.camera.is_some() && widgets::wide(ui, "Calibrate the lens").clicked() {
            self.guide = Some(LensGuide::default());
        }
        match widgets::buttons(ui, &[Some("From photos"), Some("From a file")]) {
            Some(0) => cx.shell.browse(FileAction::LensPhotos),
            Some(_) => cx.shell.browse(FileAction::LoadLens),
            None => {}
        }
        if let Some(camera) = &cx.table.camera {
            widgets::caption(ui, "Camera");
            note(ui, camera.origin.to_string());
            if widgets::wide(ui, "Change the camera").clicked() {
                cx.shell.ask(Request::ChooseCamera);
            }
        }
    }
}

impl Page for SetUpPage {
    fn panel(&mut self, ui: &mut Ui, cx: &mut Cx) {
        if let Some(sources) = &mut self.sources {
            return sources.panel(ui, cx);
        }
        if let Some(guide) = &mut self.guide {
            return lens::panel(guide, ui, cx);
        }
        ui.spacing_mut().item_spacing.y = 6.0;
        self.corners(ui, cx);
        self.size(ui);
        self.check(ui, cx);
        ui.collapsing("For better accuracy", |ui| self.more(ui, cx));
    }

    fn footer(&mut self, ui: &mut Ui, cx: &mut Cx) {
        self.poll(cx);
        if self.sources.is_some() {
            if widgets::wide(ui, "Cancel").clicked() {
                self.sources = None;
                if self.picture(cx.table).is_none() && cx.table.camera.is_none() {
                    cx.shell.ask(Request::Home);
                }
            }
            return;
        }
        if let Some(guide) = &self.guide {
            if lens::footer(guide, &mut self.measuring_lens, ui, cx) {
                (self.guide, self.measuring_lens) = Default::default();
            }
            return;
        }
        let bases = if self.bases.trim().is_empty() { Ok(Vec::new()) } else { parse_base_list(&self.bases) };
        if let Some(error) = bases.as_ref().err().filter(|_| ui.memory(|memory| memory.focused().is_none())) {
            coloured(ui, BAD, sentence(error));
        }
        let ready = self.wizard.calibration().zip(self.wizard.picture.as_ref()).zip(bases.ok());
        if ui.add_enabled_ui(ready.is_some(), |ui| widgets::primary(ui, "Use this table")).inner
            && let Some(((calibration, picture), bases)) = ready
        {
            let (picture, calibration, lens) = (picture.clone(), calibration.clone(), self.wizard.answers.lens.clone());
            cx.shell.ask(Request::UseTable(Box::new(TableSetUp { picture, calibration, lens, bases })));
        }
    }

    fn table(&mut self, ui: &mut Ui, canvas: &mut Canvas, cx: &mut Cx) {
        match (self.picture(cx.table).filter(|_| self.sources.is_none()), &self.guide) {
            (Some(picture), Some(guide)) => lens::table(guide, ui, canvas, &picture),
            (Some(picture), None) => self.mark(ui, canvas, &picture, cx),
            (None, _) => sources::diagram(ui),
        }
    }
}

fn stage_heading(ui: &mut Ui, number: u32, name: &str, done: bool) {
    ui.add_space(if number == 1 { 0.0 } else { 6.0 });
    ui.horizontal(|ui| {
        let mark = if done { strong("✓", 23.0).color(GOOD) } else { strong(number.to_string(), 23.0).color(ACCENT) };
        ui.add_sized([22.0, 28.0], egui::Label::new(mark));
        ui.label(strong(name, 23.0).color(TEXT));
    });
}

fn tape_check(ui: &mut Ui, cx: &Cx, tape: &Tape, taped: &mut String, calibration: &Calibration) {
    let Some([from, to]) = <[_; 2]>::try_from(Vec::from_iter(tape.ends.iter().map(|end| end.pixel))).ok() else {
        return coloured(ui, ACCENT, "Lay a tape on the table. Click two marks on it, well apart.");
    };
    let typed =
        widgets::row(ui, "The tape says", |ui| widgets::field(ui, "The tape says", taped, "its reading", 190.0));
    let reading = Length::parse(taped, cx.unit()).map_err(|error| error.to_string());
    let check = reading
        .and_then(|reading| calibration.check_length(from, to, reading.inches()).map_err(|error| error.to_string()));
    let said = match check {
        Ok(check) if check.agrees => {
            ui.colored_label(GOOD, format!("✓ They agree, to {}.", cx.length(check.difference_in.abs())))
        }
        Ok(check) => ui.colored_label(
            BAD,
            format!("They differ by {}. Check the size and the corners.", cx.length(check.difference_in.abs())),
        ),
        Err(error) if !taped.trim().is_empty() && !typed.has_focus() => ui.colored_label(BAD, sentence(error)),
        Err(_) => return,
    };
    if typed.changed() {
        said.scroll_to_me(None);
    }
}

fn longer_first([a, b]: [f64; 2]) -> [f64; 2] {
    [a.max(b), a.min(b)]
}

/// In whichever unit it was most likely typed.
fn size_in_words(size_in: [f64; 2]) -> String {
    let is_whole =
        |per_inch: f64| size_in.iter().all(|side| (side * per_inch - (side * per_inch).round()).abs() < 1e-6);
    let units = [(1.0 / 12.0, "ft"), (1.0, "in"), (2.54, "cm"), (25.4, "mm")];
    let (per_inch, unit) = units.into_iter().find(|(per_inch, _)| is_whole(*per_inch)).unwrap_or((1.0, "in"));
    format!("{}x{}{unit}", rounded(size_in[0] * per_inch, 3), rounded(size_in[1] * per_inch, 3))
}
