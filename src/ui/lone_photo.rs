//! A photo with no table set up: two clicks, and something of known size to give the scale.

use super::canvas::{Canvas, whole};
use super::context::{Cx, Page, Request, Tab};
use super::handles::Handles;
use super::paint::tag;
use super::theme::{ACCENT, BAD, GOOD, QUIET};
use super::widgets::{self, caption, coloured, note};
use crate::app::{Job, Options, Preview, Scale, Surveyed};
use crate::game::Familiar;
use crate::game::terms::{BaseSpec, Paper, Progress, Rectangle, Rulers, TapeMarks};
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
    /// The player chose the size of base with this photo before him.
    is_size_chosen: bool,
    /// Measured with the remembered size, which the player has yet to confirm.
    doubted: Option<Surveyed>,
    /// The two bases to measure between, once they are others than those that were clicked here.
    aimed: Option<[PixelPoint; 2]>,
    finding: Job<[PixelPoint; 4]>,
    /// Why no sheet was found.
    no_sheet: Option<String>,
    measuring: Job<Surveyed>,
    progress: Progress,
    /// What was last measured with, and why that failed if it did.
    tried: Option<(Question, Option<String>)>,
}

impl LonePhotoPage {
    pub fn new(photo: Arc<Preview>) -> Self {
        let (ends, marks, typed_base, typed_ruler, finding, measuring, progress) = Default::default();
        let (is_size_chosen, doubted, aimed, no_sheet) = Default::default();
        Self {
            photo,
            ends,
            ruler: Ruler::Bases,
            marks,
            typed_base,
            typed_ruler,
            is_size_chosen,
            doubted,
            aimed,
            finding,
            no_sheet,
            measuring,
            progress,
            tried: None,
        }
    }

    pub fn size_measured_with(&self) -> Option<BaseSpec> {
        self.tried.as_ref().and_then(|((rulers, _), _)| rulers.clicked).map(|(_, size)| size)
    }

    /// Measures again at once, with the size that the player has just chosen.
    pub fn rescale(&mut self, aimed: Option<[PixelPoint; 2]>) {
        (self.aimed, self.is_size_chosen, self.doubted, self.tried) = (aimed, true, None, None);
    }

    fn use_or_doubt(&mut self, measured: Surveyed, cx: &mut Cx) {
        match measured.admitted(&mut cx.shell.familiar, self.is_size_chosen) {
            Ok(session) => {
                self.aimed = None;
                cx.shell.ask(Request::UseSession(session));
            }
            Err(doubted) => self.doubted = Some(doubted),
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
        Some((rulers, self.aimed.unwrap_or(ends)))
    }

    fn instruction(&self, options: Options) -> &'static str {
        match (self.ruler, self.ends.points.len()) {
            _ if self.finding.is_running() => "Looking for the sheet…",
            _ if self.measuring.is_running() => "Measuring…",
            _ if self.doubted.is_some() => "How wide is the shooter's base?",
            (Ruler::Tape, _) if self.marks.points.len() < 2 => "Click two marks on the tape, well apart.",
            (Ruler::Sheet(_), _) if self.marks.points.len() < 4 => "Click the four corners of the sheet.",
            (Ruler::Rectangle, _) if self.marks.points.len() < 4 => "Click the four corners of the card.",
            (_, 0) => "Click the shooter's base.",
            (Ruler::Bases, _) if options.base_size.is_none() => "How wide is that base?",
            (_, 1) => "Click the target's base.",
            _ if self.question(options).is_none() => "Type its length below.",
            _ => "Drag any mark to adjust it.",
        }
    }

    fn base_size(&mut self, ui: &mut Ui, cx: &mut Cx) {
        caption(ui, "The shooter's base is");
        if super::base_size::choose(ui, &mut cx.options_mut().base_size, &mut self.typed_base) {
            self.is_size_chosen = true;
            match self.doubted.take() {
                Some(measured) if self.size_measured_with() == cx.options().base_size => {
                    self.use_or_doubt(measured, cx)
                }
                Some(_) => self.rescale(None),
                None => {}
            }
        }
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
        (self.doubted, self.no_sheet) = (None, None);
        self.typed_ruler = if ruler == Ruler::Rectangle { PLAYING_CARD } else { "" }.into();
        if let Ruler::Sheet(paper) = ruler {
            self.finding = cx.shell.tasks.find_sheet(&self.photo, paper.size_in());
        }
    }

    fn poll(&mut self, cx: &mut Cx) {
        match self.finding.finished() {
            Some(Ok(corners)) => self.marks.points = corners.into(),
            Some(Err(cause)) => self.no_sheet = Some(cause),
            None => {}
        }
        match (self.measuring.finished(), &mut self.tried) {
            (Some(Ok(measured)), _) => self.use_or_doubt(measured, cx),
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
        if self.doubted.is_some() {
            coloured(ui, ACCENT, Familiar::DOUBT);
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
            Ruler::Sheet(_) => match &self.no_sheet {
                Some(cause) => coloured(ui, BAD, sentence(cause) + "."),
                None => coloured(ui, QUIET, "It must lie flat, with all four corners in the photo."),
            },
            Ruler::Rectangle | Ruler::Tape => self.ruler_size(ui, cx),
        }
    }

    fn footer(&mut self, ui: &mut Ui, cx: &mut Cx) {
        self.poll(cx);
        let question = self.question(cx.options()).filter(|_| !self.measuring.is_running());
        self.doubted.take_if(|_| self.tried.as_ref().map(|(tried, _)| tried) != question.as_ref());
        if let Some(size) = self.size_measured_with().filter(|_| self.doubted.is_some()) {
            let is_kept = widgets::primary(ui, &format!("Still {}", size.in_mm()));
            if let Some(measured) = self.doubted.take_if(|_| is_kept) {
                self.is_size_chosen = true;
                self.use_or_doubt(measured, cx);
            }
            return;
        }
        // The first time, the last click is enough. After that the player may have several things to change.
        let is_busy =
            self.ends.held().or(self.marks.held()).is_some() || ui.memory(|memory| memory.focused().is_some());
        let pressed = self.tried.is_some()
            && ui.add_enabled_ui(question.is_some(), |ui| widgets::primary(ui, "Measure again")).inner;
        if let Some((rulers, ends)) = question.filter(|_| pressed || (self.tried.is_none() && !is_busy)) {
            let ruleset = cx.state().rules.as_ref().map(|rules| rules.ruleset());
            self.progress = Progress::default();
            let carried_over = (!self.is_size_chosen).then(|| cx.shell.familiar.clone());
            let scale = Scale { rulers: rulers.clone(), carried_over };
            self.measuring = cx.shell.tasks.measure_photo(&self.photo, scale, ends, ruleset, self.progress.clone());
            self.tried = Some(((rulers, ends), None));
        }
        if !self.ends.points.is_empty() && widgets::wide(ui, "Click other bases").clicked() {
            (self.ends, self.aimed, self.measuring, self.tried) = Default::default();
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
