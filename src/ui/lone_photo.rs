//! A photo with no table set up: two clicks, and something of known size to give the scale.

use super::canvas::{Canvas, whole};
use super::context::{Cx, Page, Request, Tab};
use super::handles::Handles;
use super::paint::tag;
use super::theme::{ACCENT, GOOD};
use super::{blocks, widgets};
use crate::app::{Job, Preview, Scale, Surveyed};
use crate::game::Result;
use crate::game::terms::{BaseSpec, Progress, Rulers, TapeMarks};
use crate::panels::{self, Act, PLAYING_CARD, Pointer, ScaleFrom, Scaling};
use crate::units::PixelPoint;
use crate::units::length::{Length, parse_size};
use egui::{Ui, vec2};
use std::sync::Arc;

/// What gives the scale, and the two clicks.
type Question = (Rulers, [PixelPoint; 2]);

pub struct LonePhotoPage {
    pub photo: Arc<Preview>,
    pub so_far: SoFar,
}

#[derive(Default)]
pub struct SoFar {
    /// On the shooter's base, then the target's.
    ends: Handles,
    from: ScaleFrom,
    /// The corners of the sheet or card, or the two marks on the tape.
    marks: Handles,
    /// The card's size, or the length between the tape's marks.
    typed: String,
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

impl SoFar {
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
        match self.from {
            ScaleFrom::Bases | ScaleFrom::Corners => 0,
            ScaleFrom::Tape => 2,
            ScaleFrom::Sheet(_) | ScaleFrom::Card => 4,
        }
    }

    /// `None` until every click is made and every size is given.
    fn question(&self, cx: &Cx) -> Option<Question> {
        let (ends, marks) = (<[PixelPoint; 2]>::try_from(&self.ends.points[..]).ok()?, &self.marks.points[..]);
        let mut rulers = Rulers::default();
        match self.from {
            ScaleFrom::Bases | ScaleFrom::Corners => rulers.clicked = Some((ends[0], cx.options().base_size?)),
            ScaleFrom::Sheet(paper) => rulers = Rulers::sheet(paper.size_in(), Some(marks.try_into().ok()?)),
            ScaleFrom::Card => rulers = Rulers::sheet(parse_size(&self.typed).ok()?, Some(marks.try_into().ok()?)),
            ScaleFrom::Tape => {
                let inches = Length::parse(&self.typed, cx.options().unit()).ok()?.inches();
                rulers.tape = Some(TapeMarks { ends: marks.try_into().ok()?, inches });
            }
        }
        Some((rulers, self.aimed.unwrap_or(ends)))
    }

    fn instruction(&self, cx: &Cx) -> &'static str {
        match (self.from, self.ends.points.len()) {
            _ if self.finding.is_running() => "Looking for the sheet…",
            _ if self.measuring.is_running() => "Measuring…",
            (ScaleFrom::Tape, _) if self.marks.points.len() < 2 => "Click two marks on the tape, well apart.",
            (ScaleFrom::Sheet(_), _) if self.marks.points.len() < 4 => "Click the four corners of the sheet.",
            (ScaleFrom::Card, _) if self.marks.points.len() < 4 => "Click the four corners of the card.",
            (ScaleFrom::Sheet(_), 0) => "Drag a corner if it is off the sheet's. Then click the shooter's base.",
            (_, 0) => "Click the shooter's base.",
            (ScaleFrom::Bases, _) if cx.options().base_size.is_none() => "How wide is that base?",
            (_, 1) => "Click the target's base.",
            _ if self.question(cx).is_none() => "Type its length below.",
            _ => "Drag any mark to adjust it.",
        }
    }

    fn press(&mut self, act: Act, typed: String, photo: &Preview, cx: &mut Cx) -> Result<()> {
        match act {
            Act::ScaleFrom(ScaleFrom::Corners) => cx.shell.ask(Request::Go(Tab::SetUp)),
            Act::ScaleFrom(from) => {
                (self.from, (self.marks, self.finding, self.doubted, self.no_sheet)) = (from, Default::default());
                self.typed = if from == ScaleFrom::Card { PLAYING_CARD } else { "" }.into();
                if let ScaleFrom::Sheet(paper) = from {
                    self.finding = cx.shell.tasks.find_sheet(photo, paper.size_in());
                }
            }
            Act::TypedRuler if self.from == ScaleFrom::Card => self.typed = parse_size(&typed).map(|_| typed)?,
            Act::TypedRuler => self.typed = Length::parse(&typed, cx.options().unit()).map(|_| typed)?,
            act => {
                (cx.options_mut().base_size, self.is_size_chosen) = (panels::size_given(&act, &typed)?, true);
                match self.doubted.take() {
                    Some(measured) if self.size_measured_with() == cx.options().base_size => {
                        self.use_or_doubt(measured, cx)
                    }
                    Some(_) => self.rescale(None),
                    None => {}
                }
            }
        }
        Ok(())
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
        let own = &mut self.so_far;
        let tried = own.tried.as_ref().filter(|(tried, _)| Some(tried) == own.question(cx).as_ref());
        let no_sheet = own.no_sheet.as_deref().filter(|_| own.marks.points.len() < 4);
        let asked = panels::scale(Scaling {
            pointer: Pointer::Mouse,
            from: own.from,
            lead: own.instruction(cx),
            failure: tried.and_then(|(_, failure)| failure.as_deref()).or(no_sheet),
            base_size: cx.options().base_size,
            is_doubted: own.doubted.is_some(),
            typed: &own.typed,
        });
        if let Some((act, typed)) = blocks::show(ui, &asked, 0).pressed {
            let pressed = own.press(act, typed, &self.photo, cx);
            cx.shell.report(pressed);
        }
    }

    fn footer(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let Self { photo, so_far: own } = self;
        own.poll(cx);
        let question = own.question(cx).filter(|_| !own.measuring.is_running());
        own.doubted.take_if(|_| own.tried.as_ref().map(|(tried, _)| tried) != question.as_ref());
        if own.doubted.is_some() {
            return;
        }
        // The first time, the last click is enough. After that the player may have several things to change.
        let is_busy = own.ends.held().or(own.marks.held()).is_some() || ui.memory(|memory| memory.focused().is_some());
        let pressed = own.tried.is_some()
            && ui.add_enabled_ui(question.is_some(), |ui| widgets::primary(ui, "Measure again")).inner;
        if let Some((rulers, ends)) = question.filter(|_| pressed || (own.tried.is_none() && !is_busy)) {
            let ruleset = cx.state().rules.as_ref().map(|rules| rules.ruleset());
            own.progress = Progress::default();
            let carried_over = (!own.is_size_chosen).then(|| cx.shell.familiar.clone());
            let scale = Scale { rulers: rulers.clone(), carried_over };
            own.measuring = cx.shell.tasks.measure_photo(photo, scale, ends, ruleset.cloned(), own.progress.clone());
            own.tried = Some(((rulers, ends), None));
        }
        if !own.ends.points.is_empty() && widgets::wide(ui, "Click other bases").clicked() {
            (own.ends, own.aimed, own.measuring, own.tried) = Default::default();
        }
    }

    fn table(&mut self, ui: &mut Ui, canvas: &mut Canvas, _: &mut Cx) {
        let Self { photo, so_far: own } = self;
        let (response, placement) = canvas.show(ui, photo, whole(photo), false);
        let (painter, wanted) = (ui.painter_at(placement.rect), own.marks_wanted());
        let is_marking = own.marks.points.len() < wanted && !own.finding.is_running();
        if !own.marks.follow(&response, placement, if is_marking { wanted } else { 0 }) {
            own.ends.follow(&response, placement, 2);
        }
        if own.measuring.is_running() {
            super::underway::show(ui, placement, &own.progress.now());
        }
        own.marks.draw(&painter, placement, GOOD, own.marks.points.len() == wanted);
        own.ends.draw(&painter, placement, ACCENT, false);
        for (end, name) in own.ends.points.iter().zip(["Shooter", "Target"]) {
            tag(&painter, placement.screen(*end) + vec2(0.0, 32.0), name, 17.0, ACCENT);
        }
        let placing = response.hover_pos().filter(|_| is_marking).map(|at| placement.pixel(at));
        if let Some(pixel) = own.marks.held().or(own.ends.held()).or(placing) {
            canvas.magnify(ui, photo, pixel);
        }
    }
}
