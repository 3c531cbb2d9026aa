//! A photo with no table set up: two clicks, and something of known size to give the scale.

use super::canvas::{Canvas, whole};
use super::context::{Cx, Page, Request, Tab};
use super::handles::Handles;
use super::paint::tag;
use super::theme::{ACCENT, BAD, GOOD, QUIET};
use super::widgets::{self, caption, coloured, note};
use crate::app::{Job, Options, Preview, Session};
use crate::game::terms::{Paper, Progress, Rectangle, Rulers, TapeMarks};
use crate::units::length::{Length, parse_size};
use crate::units::{PixelPoint, sentence};
use egui::{Ui, vec2};
use std::sync::Arc;

const PLAYING_CARD: &str = "63x88mm";

/// What gives the scale.
#[derive(Clone, Copy, PartialEq)]
enum Ruler {
    Bases,
    Sheet(Paper),
    Rectangle,
    Tape,
}

const RULERS: [(Ruler, &str); 5] = [
    (Ruler::Bases, "The bases"),
    (Ruler::Sheet(Paper::A4), "A4 sheet"),
    (Ruler::Sheet(Paper::Letter), "Letter sheet"),
    (Ruler::Rectangle, "A card"),
    (Ruler::Tape, "A tape"),
];

/// What gives the scale, and the two clicks.
type Question = (Rulers, [PixelPoint; 2]);

pub struct LonePhotoPage {
    pub photo: Arc<Preview>,
    /// On the shooter's base, then the target's.
    ends: Handles,
    ruler: Ruler,
    /// The corners of the sheet or card, or the two marks on the tape.
    marks: Handles,
    typed_base: String,
    /// The card's size, or the length between the tape's marks.
    typed_ruler: String,
    finding: Job<Option<[PixelPoint; 4]>>,
    measuring: Job<Session>,
    progress: Progress,
    /// What was last measured with, and why that failed if it did.
    tried: Option<(Question, Option<String>)>,
}

impl LonePhotoPage {
    pub fn new(photo: Arc<Preview>) -> Self {
        let (ends, marks, typed_base, typed_ruler, finding, measuring, progress) = Default::default();
        Self {
            photo,
            ends,
            ruler: Ruler::Bases,
            marks,
            typed_base,
            typed_ruler,
            finding,
            measuring,
            progress,
            tried: None,
        }
    }

    fn marks_wanted(&self) -> usize {
        match self.ruler {
            Ruler::Bases => 0,
            Ruler::Tape => 2,
            Ruler::Sheet(_) | Ruler::Rectangle => 4,
        }
    }

    /// `None` until every click is made and every size is given.
    fn question(&self, options: Options) -> Option<Question> {
        let (ends, marks) = (<[PixelPoint; 2]>::try_from(&self.ends.points[..]).ok()?, &self.marks.points[..]);
        let rectangle = |size_in| Some(Rectangle { size_in, corners: Some(marks.try_into().ok()?) });
        let mut rulers = Rulers::default();
        match self.ruler {
            Ruler::Bases => rulers.clicked = Some((ends[0], options.base_size?)),
            Ruler::Sheet(paper) => rulers.rectangle = Some(rectangle(paper.size_in())?),
            Ruler::Rectangle => rulers.rectangle = Some(rectangle(parse_size(&self.typed_ruler).ok()?)?),
            Ruler::Tape => {
                let inches = Length::parse(&self.typed_ruler, options.unit()).ok()?.inches();
                rulers.tape = Some(TapeMarks { ends: marks.try_into().ok()?, inches });
            }
        }
        Some((rulers, ends))
    }

    fn instruction(&self, options: Options) -> &'static str {
        match (self.ruler, self.ends.points.len()) {
            _ if self.finding.is_running() => "Looking for the sheet…",
            _ if self.measuring.is_running() => "Measuring…",
            (Ruler::Tape, _) if self.marks.points.len() < 2 => "Click two marks on the tape, well apart.",
            (Ruler::Sheet(_), _) if self.marks.points.len() < 4 => "No sheet was found. Click its four corners.",
            (Ruler::Rectangle, _) if self.marks.points.len() < 4 => "Click the four corners of the card.",
            (_, 0) => "Click the shooter's base.",
            (Ruler::Bases, _) if options.base_size.is_none() => "What size is that base?",
            (_, 1) => "Click the target's base.",
            _ if self.question(options).is_none() => "Type its length below.",
            _ => "Drag any mark to adjust it.",
        }
    }

    fn base_size(&mut self, ui: &mut Ui, cx: &mut Cx) {
        caption(ui, "The shooter's base is");
        super::base_size::choose(ui, &mut cx.options_mut().base_size, &mut self.typed_base);
        note(
            ui,
            "Bases are seldom quite their stated size, which adds about 3% to the error. A sheet of paper does better.",
        );
    }

    fn ruler_size(&mut self, ui: &mut Ui, cx: &Cx) {
        let (label, example) =
            if self.ruler == Ruler::Tape { ("Between the marks", "like 12 in") } else { ("Its size", PLAYING_CARD) };
        let typed = widgets::row(ui, label, |ui| widgets::field(ui, label, &mut self.typed_ruler, example, 190.0));
        let fault = match self.ruler {
            Ruler::Tape => Length::parse(&self.typed_ruler, cx.options().unit()).err(),
            _ => parse_size(&self.typed_ruler).err(),
        };
        if let Some(fault) = fault.filter(|_| !self.typed_ruler.is_empty() && !typed.has_focus()) {
            coloured(ui, BAD, sentence(fault));
        }
    }

    fn choose(&mut self, ruler: Ruler, cx: &Cx) {
        (self.ruler, self.marks, self.finding) = (ruler, Handles::default(), Job::default());
        self.typed_ruler = if ruler == Ruler::Rectangle { PLAYING_CARD } else { "" }.into();
        if let Ruler::Sheet(paper) = ruler {
            self.finding = cx.shell.tasks.find_sheet(&self.photo, paper.size_in());
        }
    }

    fn poll(&mut self, cx: &mut Cx) {
        if let Some(Ok(Some(corners))) = self.finding.finished() {
            self.marks.points = corners.into();
        }
        match (self.measuring.finished(), &mut self.tried) {
            (Some(Ok(session)), _) => cx.shell.ask(Request::UseSession(session)),
            (Some(Err(cause)), Some((_, failure))) => *failure = Some(cause),
            _ => {}
        }
    }
}

impl Page for LonePhotoPage {
    fn panel(&mut self, ui: &mut Ui, cx: &mut Cx) {
        ui.heading("Measure a range");
        let (question, options) = (self.question(cx.options()), cx.options());
        match &self.tried {
            Some((tried, Some(failure))) if Some(tried) == question.as_ref() => {
                widgets::card(ui, |ui| coloured(ui, BAD, sentence(failure) + "."));
            }
            _ => widgets::instruction(ui, self.instruction(options)),
        }
        caption(ui, "Take the scale from");
        let chips = RULERS.map(|(ruler, name)| (ruler == self.ruler, name));
        match widgets::chip_grid(ui, 3, &[&chips[..], &[(false, "Corners")]].concat()).map(|place| RULERS.get(place)) {
            Some(Some(&(ruler, _))) => self.choose(ruler, cx),
            Some(None) => cx.shell.ask(Request::Go(Tab::SetUp)),
            None => {}
        }
        match self.ruler {
            Ruler::Bases => self.base_size(ui, cx),
            Ruler::Sheet(_) if self.marks.points.len() == 4 => {
                coloured(ui, GOOD, "Drag a corner if it is off the sheet's.")
            }
            Ruler::Sheet(_) => coloured(ui, QUIET, "It must lie flat, with all four corners in the photo."),
            Ruler::Rectangle | Ruler::Tape => self.ruler_size(ui, cx),
        }
    }

    fn footer(&mut self, ui: &mut Ui, cx: &mut Cx) {
        self.poll(cx);
        let question = self.question(cx.options()).filter(|_| !self.measuring.is_running());
        // The first time, the last click is enough. After that the player may have several things to change.
        let is_busy =
            self.ends.held().or(self.marks.held()).is_some() || ui.memory(|memory| memory.focused().is_some());
        let pressed = self.tried.is_some()
            && ui.add_enabled_ui(question.is_some(), |ui| widgets::primary(ui, "Measure again")).inner;
        if let Some((rulers, ends)) = question.filter(|_| pressed || (self.tried.is_none() && !is_busy)) {
            let ruleset = cx.state().rules.as_ref().map(|rules| rules.ruleset());
            self.progress = Progress::default();
            self.measuring =
                cx.shell.tasks.measure_photo(&self.photo, rulers.clone(), ends, ruleset, self.progress.clone());
            self.tried = Some(((rulers, ends), None));
        }
        if !self.ends.points.is_empty() && widgets::wide(ui, "Click other bases").clicked() {
            (self.ends, self.measuring, self.tried) = Default::default();
        }
    }

    fn table(&mut self, ui: &mut Ui, canvas: &mut Canvas, _: &mut Cx) {
        let (response, placement) = canvas.show(ui, &self.photo, whole(&self.photo), false);
        let (painter, wanted) = (ui.painter_at(placement.rect), self.marks_wanted());
        let is_marking = self.marks.points.len() < wanted && !self.finding.is_running();
        if !self.marks.follow(&response, placement, if is_marking { wanted } else { 0 }) {
            self.ends.follow(&response, placement, 2);
        }
        if self.measuring.is_running() {
            super::underway::show(ui, placement, &self.progress.now());
        }
        self.marks.draw(&painter, placement, GOOD, self.marks.points.len() == wanted);
        self.ends.draw(&painter, placement, ACCENT, false);
        for (end, name) in self.ends.points.iter().zip(["Shooter", "Target"]) {
            tag(&painter, placement.screen(*end) + vec2(0.0, 32.0), name, 17.0, ACCENT);
        }
        let placing = response.hover_pos().filter(|_| is_marking).map(|at| placement.pixel(at));
        if let Some(pixel) = self.marks.held().or(self.ends.held()).or(placing) {
            canvas.magnify(ui, &self.photo, pixel);
        }
    }
}
