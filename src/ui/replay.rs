//! The game so far, a moment at a time.

use super::canvas::Canvas;
use super::context::{Cx, Page, Request};
use super::play::show_dice;
use super::table_view::TableView;
use super::theme::{self, ACCENT};
use super::widgets::{self, caption, card, note, strong};
use crate::app::{FileAction, Preview};
use crate::game::Moment;
use crate::game::terms::{Event, State};
use crate::overlay;
use crate::units::{EntryId, PictureId};
use egui::{Button, Key, RichText, Slider, Ui};
use std::sync::Arc;

const LINES_TOLD: usize = 8;
const MOMENTS_LISTED: usize = 6;

#[derive(Default)]
pub struct ReplayPage {
    /// The game's revision that `moments` were listed for.
    revision: Option<u64>,
    moments: Vec<Moment>,
    at: usize,
    shown: Option<(EntryId, State)>,
    picture: Option<(PictureId, Arc<Preview>)>,
}

impl ReplayPage {
    fn catch_up(&mut self, cx: &mut Cx) {
        let (session, revision) = (cx.session, cx.table.revision);
        if self.revision.replace(revision) != Some(revision) {
            (self.moments, self.shown) = (session.with_game(|game| game.moments()), None);
            self.at = self.at.min(self.moments.len().saturating_sub(1));
        }
        let Some(moment) = self.moments.get(self.at) else { return };
        if self.shown.as_ref().is_some_and(|(entry, _)| *entry == moment.entry) {
            return;
        }
        let (_, state) = self.shown.insert((moment.entry, session.with_game(|game| game.state_at(moment.entry))));
        let wanted = state.key_frame.as_ref().map(|key| key.picture);
        if let Some(id) = wanted.filter(|id| self.picture.as_ref().is_none_or(|(held, _)| held != id)) {
            self.picture = match session.with_game(|game| game.stored_picture(id)) {
                Ok(photo) => Some((id, Preview::named("", photo))),
                Err(error) => {
                    cx.shell.fail(error);
                    None
                }
            };
        }
    }

    fn events(&self) -> &[Event] {
        self.moments.get(self.at).map_or(&[], |moment| &moment.events)
    }
}

impl Page for ReplayPage {
    fn panel(&mut self, ui: &mut Ui, cx: &mut Cx) {
        self.catch_up(cx);
        let (Some(moment), Some((_, state))) = (self.moments.get(self.at), &self.shown) else {
            ui.heading("Replay");
            ui.label("Nothing has happened yet.");
            return;
        };
        let turn = state.battle.turn();
        let heading = state.rules.as_ref().map(|_| format!("Turn {}: {}", turn.number, turn.step.label()));
        ui.label(strong(heading.unwrap_or("Replay".into()), 25.0));
        card(ui, |ui| {
            for line in moment.told.iter().take(LINES_TOLD) {
                ui.label(line);
            }
            if moment.told.len() > LINES_TOLD {
                note(ui, format!("And {} more.", moment.told.len() - LINES_TOLD));
            }
            if let [Event::Resolution(resolution)] = self.events() {
                show_dice(ui, &resolution.throws);
            }
        });
        if self.at + 1 < self.moments.len() {
            caption(ui, "Then");
        }
        for (place, later) in self.moments.iter().enumerate().skip(self.at + 1).take(MOMENTS_LISTED) {
            let text = RichText::new(&later.told[0]).size(theme::SMALL);
            if ui.add(Button::new(text).truncate().frame_when_inactive(false)).clicked() {
                self.at = place;
            }
        }
    }

    fn footer(&mut self, ui: &mut Ui, cx: &mut Cx) {
        self.catch_up(cx);
        let last = self.moments.len().saturating_sub(1);
        ui.label(strong(format!("Moment {} of {}", self.at + 1, last + 1), theme::BODY).color(ACCENT));
        ui.spacing_mut().slider_width = ui.available_width();
        ui.add(Slider::new(&mut self.at, 0..=last).show_value(false)).accessible_name("Moment").surrender_focus();
        let pressed = widgets::buttons(ui, &[Some("◀ Back"), Some("Forward ▶")]);
        if pressed == Some(0) || widgets::key(ui, Key::ArrowLeft) {
            self.at = self.at.saturating_sub(1);
        } else if pressed == Some(1) || widgets::key(ui, Key::ArrowRight) {
            self.at = last.min(self.at + 1);
        }
        ui.separator();
        match widgets::buttons(ui, &[Some("Export report"), Some("Put figures back")]) {
            Some(0) => cx.shell.browse(FileAction::SaveReport),
            Some(_) => cx.shell.ask(Request::PutBack(true)),
            None => {}
        }
    }

    fn table(&mut self, ui: &mut Ui, canvas: &mut Canvas, cx: &mut Cx) {
        self.catch_up(cx);
        let (Some((_, state)), Some((_, view))) = (&self.shown, &self.picture) else { return };
        let Some(key) = &state.key_frame else { return };
        let table_view = TableView::show(ui, canvas, view, &key.calibration, true);
        table_view.draw(&overlay::scenery(state));
        table_view.draw(&overlay::units(state));
        for event in self.events() {
            match event {
                Event::Frame(_) => table_view.draw(&overlay::moves(state)),
                Event::Measurement { measurement, .. } => {
                    table_view.draw(&overlay::measurement(measurement, &state.terrain, cx.options().unit()))
                }
                Event::Resolution(resolution) => table_view.draw(&overlay::result(state, resolution)),
                _ => {}
            }
        }
        if let Some(unit) = table_view.hovered_unit(state) {
            table_view.draw(&overlay::name_tag(state, unit, &state.name(unit)));
        }
    }
}
