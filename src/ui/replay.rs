//! The game so far, a moment at a time.

use super::author::AuthorPage;
use super::canvas::{Canvas, whole};
use super::context::{Cx, Page, Request};
use super::table_view::TableView;
use super::theme::{self, ACCENT};
use super::widgets::{self, caption, card, note, strong};
use crate::app::{FileAction, Preview};
use crate::game::terms::{Event, State};
use crate::game::{Captioned, Command, Moment, Words};
use crate::overlay;
use crate::units::{EntryId, PictureId};
use egui::{Button, Key, RichText, Slider, Ui};
use std::sync::Arc;

const LINES_TOLD: usize = 4;
const MOMENTS_LISTED: usize = 4;
const MOMENT_SECONDS: f64 = 2.0;
const EXPORTS: [(&str, &str); 3] = [("Web page", "html"), ("GIF", "gif"), ("Blog post", "md")];

#[derive(Default)]
pub struct ReplayPage {
    /// The game's revision that `moments` were listed for.
    revision: Option<u64>,
    moments: Vec<Moment>,
    at: usize,
    shown: Option<(EntryId, State)>,
    picture: Option<(PictureId, Arc<Preview>)>,
    /// While it plays, when the next moment is due.
    next_at: Option<f64>,
    /// As they are being typed.
    words: Words,
    caption: Option<(EntryId, String)>,
    /// It takes this page's place while the report is being written.
    author: Option<AuthorPage>,
}

impl ReplayPage {
    fn catch_up(&mut self, ui: &Ui, cx: &mut Cx) {
        let is_typing = ui.memory(|memory| memory.focused().is_some()) || ui.input(|input| input.pointer.any_down());
        let (session, revision) = (cx.session, cx.table.revision);
        if self.revision.replace(revision) != Some(revision) {
            // A live camera must not wipe what is being typed.
            if !is_typing {
                let said = session.with_game(|game| game.words());
                (self.words, self.caption) =
                    (Words { captions: Vec::new(), showings: Vec::new(), edits: Vec::new(), ..said }, None);
            }
            (self.moments, self.shown) = (session.with_game(|game| game.moments()), None);
            self.at = self.at.min(self.moments.len().saturating_sub(1));
        }
        let Some(moment) = self.moments.get(self.at) else { return };
        if self.shown.as_ref().is_some_and(|(entry, _)| *entry == moment.entry) {
            return;
        }
        let (_, state) = self.shown.insert((moment.entry, session.with_game(|game| game.state_at(moment.entry))));
        state.unplaced.take_if(|_| !moment.events.iter().any(|event| matches!(event, Event::Frame(_))));
        let wanted = state.unplaced.or(state.key_frame.as_ref().map(|key| key.picture));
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

    fn write_caption(&mut self, ui: &mut Ui, cx: &mut Cx, entry: EntryId) {
        let send = |cx: &mut Cx, (entry, text): (EntryId, String)| {
            cx.send(Command::Narrate(Words { captions: vec![(Captioned::Moment(entry), text)], ..Words::default() }))
        };
        self.caption.take_if(|(of, _)| *of != entry).into_iter().for_each(|left| send(cx, left));
        let typed =
            self.caption.get_or_insert_with(|| (entry, cx.state().captions.get(&entry).cloned().unwrap_or_default()));
        let field = widgets::text_box(ui, "Caption", &mut typed.1, "Write a caption", 2);
        self.next_at.take_if(|_| field.has_focus());
        if field.lost_focus() {
            send(cx, typed.clone());
        }
    }

    /// The first moment of each turn, or of each photo before there are turns.
    fn chapters(&self) -> Vec<(usize, String)> {
        let name = |it: &Moment| it.turn.map_or_else(|| format!("Photo {}", it.photo), |turn| format!("Turn {turn}"));
        let mut chapters: Vec<_> = self.moments.iter().map(name).enumerate().collect();
        chapters.dedup_by(|a, b| a.1 == b.1);
        chapters
    }

    fn steer(&mut self, ui: &mut Ui) {
        let (last, now) = (self.moments.len().saturating_sub(1), ui.input(|input| input.time));
        let chapters = self.chapters();
        let mut chapter = chapters.iter().map(|(first, _)| *first).rfind(|first| *first <= self.at).unwrap_or(0);
        let count = strong(format!("Moment {} of {}", self.at + 1, last + 1), theme::BODY).color(ACCENT);
        if widgets::row(ui, count, |ui| widgets::pick(ui, "Jump to", &mut chapter, chapters)) {
            (self.at, self.next_at) = (chapter, None);
        }
        ui.spacing_mut().slider_width = ui.available_width();
        ui.add(Slider::new(&mut self.at, 0..=last).show_value(false)).accessible_name("Moment").surrender_focus();
        let play = if self.next_at.is_some() { "Pause" } else { "Play it" };
        let pressed = widgets::buttons(ui, &[Some("◀ Back"), Some(play), Some("Forward ▶")]);
        if pressed == Some(0) || widgets::key(ui, Key::ArrowLeft) {
            (self.at, self.next_at) = (self.at.saturating_sub(1), None);
        } else if pressed == Some(2) || widgets::key(ui, Key::ArrowRight) {
            (self.at, self.next_at) = (last.min(self.at + 1), None);
        } else if (pressed == Some(1) || widgets::key(ui, Key::Space)) && self.next_at.take().is_none() {
            (self.at, self.next_at) = (if self.at == last { 0 } else { self.at }, Some(now + MOMENT_SECONDS));
        } else if self.next_at.is_some_and(|due| due <= now) {
            self.at = last.min(self.at + 1);
            self.next_at = (self.at < last).then_some(now + MOMENT_SECONDS);
        }
        self.next_at.iter().for_each(|due| ui.ctx().request_repaint_after_secs((due - now) as f32));
    }

    fn events(&self) -> &[Event] {
        self.moments.get(self.at).map_or(&[], |moment| &moment.events)
    }
}

impl Page for ReplayPage {
    fn panel(&mut self, ui: &mut Ui, cx: &mut Cx) {
        if let Some(author) = &mut self.author {
            author.panel(ui, cx);
            self.author.take_if(|it| it.is_done);
            return;
        }
        self.catch_up(ui, cx);
        let Some(moment) = self.moments.get(self.at).cloned() else {
            ui.heading("Replay");
            ui.label("Nothing has happened yet.");
            return;
        };
        let step = self.shown.as_ref().map_or("", |(_, state)| state.battle.turn().step.label());
        let heading =
            moment.turn.map_or_else(|| format!("Photo {}", moment.photo), |turn| format!("Turn {turn}: {step}"));
        ui.label(strong(heading, 25.0));
        self.write_caption(ui, cx, moment.entry);
        card(ui, |ui| {
            for line in moment.told.iter().take(LINES_TOLD) {
                ui.label(line);
            }
            if moment.told.len() > LINES_TOLD {
                note(ui, format!("And {} more.", moment.told.len() - LINES_TOLD));
            }
            if let [Event::Resolution(resolution), ..] = self.events() {
                super::blocks::show(ui, &crate::panels::thrown(&resolution.throws), 0);
            }
        });
        if cx.shell.has_roll && widgets::wide(ui, "Reorder or place the photos").clicked() {
            cx.shell.ask(Request::BackToRoll);
        }
        caption(ui, "The story");
        if super::story::fields(ui, &mut self.words) {
            cx.send(Command::Narrate(self.words.clone()));
        }
        if cx.table.picture.is_some() && widgets::wide(ui, "Put figures back").clicked() {
            cx.shell.ask(Request::PutBack(true));
        }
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
        if let Some(author) = &mut self.author {
            author.footer(ui, cx);
        } else {
            self.catch_up(ui, cx);
            self.steer(ui);
            self.author = widgets::wide(ui, "Write the report").clicked().then(AuthorPage::default);
        }
        caption(ui, "Save the report as");
        if let Some(pressed) = widgets::buttons(ui, &EXPORTS.map(|(name, _)| Some(name))) {
            cx.shell.browse(FileAction::SaveReport(EXPORTS[pressed].1));
        }
    }

    fn table(&mut self, ui: &mut Ui, canvas: &mut Canvas, cx: &mut Cx) {
        if let Some(author) = &mut self.author {
            return author.table(ui, canvas, cx);
        }
        self.catch_up(ui, cx);
        let (Some((_, state)), Some((_, view))) = (&self.shown, &self.picture) else { return };
        let Some(key) = state.key_frame.as_ref().filter(|_| state.unplaced.is_none()) else {
            canvas.show(ui, view, whole(view), true);
            return;
        };
        let mut table_view = TableView::show(ui, canvas, view, &key.calibration, true);
        table_view.paint.clip_to(table_view.paint.placement.cover([0, 0], view.photo().size()));
        table_view.draw(&overlay::scenery(state));
        table_view.draw(&overlay::units(state));
        for event in self.events() {
            match event {
                Event::Frame(_) => table_view.draw(&overlay::moves(state)),
                Event::Measurement { measurement, .. } => {
                    table_view.draw(&overlay::measurement(measurement, &state.terrain, cx.unit()))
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
