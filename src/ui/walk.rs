//! "Map this table", from photos or a film that are on this computer.

use super::canvas::Canvas;
use super::context::{Request, Shell};
use super::table_view::TableView;
use super::theme::BACKDROP;
use super::{blocks, widgets};
use crate::app::{FileAction, Session, Walk};
use crate::game::terms::HouseRules;
use crate::overlay;
use crate::panels::{self, Act, WalkAct, control};
use egui::{CentralPanel, Frame, ProgressBar, Ui};
use std::time::Duration;

/// Of the map's picture: half an inch.
const REACH_PX: f64 = 10.0;

#[derive(Default)]
pub struct WalkScreen {
    pub walk: Walk,
    canvas: Canvas,
}

impl WalkScreen {
    /// Gives the game that begins on the map, once the players take that.
    pub fn show(&mut self, ui: &mut Ui, shell: &mut Shell) -> Option<Session> {
        self.walk.poll(&shell.tasks);
        let add = [control("Choose photos", Act::WalkPhotos), control("Choose a film", Act::WalkFilm)];
        let (panel, underway, mut pressed) = (panels::walk(self.walk.walking(), add), self.walk.underway(), None);
        widgets::side_panel(ui, "walk", |ui, is_footer| {
            let touched = blocks::show(ui, if is_footer { &panel.foot } else { &panel.body }, self.walk.revision);
            pressed = touched.pressed.or(pressed.take());
            if let Some(underway) = underway.as_ref().filter(|_| !is_footer) {
                ui.add(
                    ProgressBar::new(underway.steps_done as f32 / underway.steps.max(1) as f32).text(underway.doing),
                );
                ui.ctx().request_repaint_after(Duration::from_millis(150));
            }
        });
        let mut clicked = None;
        CentralPanel::no_frame().frame(Frame::new().fill(BACKDROP)).show(ui, |ui| match &self.walk.made {
            Some((mapped, picture)) => {
                let marks = overlay::mapped(mapped, shell.store.settings.options.unit());
                let table = TableView::show(ui, &mut self.canvas, picture, &mapped.table, true);
                table.draw(&marks);
                clicked = table.click().map(|at| table.paint.placement.pixel(at));
            }
            None => _ = ui.centered_and_justified(|ui| ui.label("Drop the walk's photos here, or choose them.")),
        });
        clicked.into_iter().for_each(|pixel| self.walk.strike_out(pixel, REACH_PX));
        match pressed? {
            (Act::WalkPhotos, _) => shell.browse(FileAction::WalkPhotos),
            (Act::WalkFilm, _) => shell.browse(FileAction::WalkFilm),
            (Act::Walk(WalkAct::Discard), _) => shell.ask(Request::Home),
            (Act::Walk(act), typed) => {
                let rules = shell.store.settings.options.ruleset.as_ref().map(HouseRules::standard);
                let game = self.walk.press(act, &typed, &shell.tasks, None, rules);
                return game.map_err(|error| shell.fail(error.to_string())).ok()?;
            }
            _ => {}
        }
        None
    }
}
