//! The open questions as one list, and putting a name right. Play goes on with the camera's guess meanwhile.

use super::PlayPage;
use crate::game::{Answer, Awaited, Command, Query, Topic};
use crate::ui::context::Cx;
use crate::ui::theme;
use crate::ui::widgets::{self, caption, card, note};
use crate::units::{UnitId, counted};
use egui::{RichText, Ui};

/// More names than this would bury the nearest.
const MOST_NAMES: usize = 8;

impl PlayPage {
    pub(super) fn questions(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let queries = &cx.view().questions;
        self.pointed_at = None;
        if queries.is_empty() {
            return;
        }
        caption(ui, &counted(queries.len(), "question"));
        let all = cx.view().sweeping_answers();
        let offered: Vec<_> = all.iter().map(|(words, _)| Some(*words)).collect();
        if let Some(pressed) = (!all.is_empty()).then(|| widgets::buttons(ui, &offered)).flatten() {
            cx.send(all[pressed].1.clone());
        }
        for (place, query) in queries.iter().enumerate() {
            let drawn = ui.push_id(place, |ui| card(ui, |ui| self.question(ui, cx, query)));
            if drawn.response.contains_pointer() {
                self.pointed_at = Some(place);
            }
        }
    }

    fn question(&mut self, ui: &mut Ui, cx: &mut Cx, query: &Query) {
        ui.spacing_mut().item_spacing = egui::Vec2::splat(5.0);
        ui.label(RichText::new(&query.words).size(17.0).color(theme::side_colour(query.side)));
        let [as_guessed, otherwise] = query.answers();
        let wrong_man = (query.topic != Topic::Swap).then_some("Wrong man");
        match widgets::buttons(ui, &[Some(as_guessed), Some(otherwise), wrong_man, Some("Skip")]) {
            Some(0) => cx.send(query.answer(Answer::AsGuessed)),
            Some(1) => cx.send(query.answer(Answer::Otherwise)),
            Some(2) => self.focus.awaited = Awaited::Really { unit: query.units()[0], among: query.units() },
            Some(_) => cx.send(query.answer(Answer::Skip)),
            None => {}
        }
    }

    /// `unit` is either a base with the wrong name, or a name that has lost its base.
    pub(super) fn really_panel(&mut self, ui: &mut Ui, cx: &mut Cx, mut unit: UnitId, among: &[UnitId]) {
        let (view, state) = (cx.view(), cx.state());
        ui.heading("Who is who?");
        if among.len() > 1 && widgets::chips(ui, &mut unit, among.iter().map(|it| (*it, state.name(*it)))) {
            self.focus.awaited = Awaited::Really { unit, among: among.into() };
        }
        let name = state.name(unit);
        if !state.troops.get(unit).is_some_and(|unit| unit.is_on_table()) {
            widgets::instruction(ui, &format!("Click the base that is really {name}."));
            let question = state.questions.iter().copied().filter(|question| question.concerns(unit));
            if let Some(pressed) = widgets::buttons(ui, &[Some("He is a casualty"), Some("He is still there")]) {
                cx.send(Command::Answer {
                    questions: question.collect(),
                    answer: [Answer::AsGuessed, Answer::Otherwise][pressed],
                });
                self.focus.awaited = Awaited::Unit;
            }
            return;
        }
        widgets::instruction(ui, &format!("Who is \"{name}\" really? Click the ring that has his name."));
        let unseen = view.might_really_be(unit);
        if !unseen.is_empty() {
            caption(ui, "Or one who is out of view, or gone");
        }
        for is in unseen.into_iter().take(MOST_NAMES) {
            let whereabouts =
                if state.troops.get(is).is_some_and(|it| it.is_on_table()) { "out of view" } else { "gone" };
            if widgets::wide(ui, &format!("{}, {whereabouts}", state.name(is))).clicked() {
                self.focus.start_over(view, None);
                cx.send(Command::Really { base: unit, is });
            }
        }
        note(ui, "The replay is put right too, from the photo in which they were mixed up.");
    }
}
