//! Marking the scenery: a click or a stroke makes a piece at once, and it stays in hand to be mended.

mod in_hand;

use super::canvas::Canvas;
use super::context::{Cx, Page, Request, Tab};
use super::paint::stroke;
use super::table_view::{TableView, drag_began};
use super::theme::{ACCENT, BACKDROP, GOOD};
use super::widgets::{self, card, coloured, note};
use crate::app::{FileAction, Job};
use crate::game::terms::{Kind, Piece, Word};
use crate::game::{Command, Gesture, Recalled, piece_at};
use crate::overlay::{self, Ink, Pen};
use crate::units::spelt;
use crate::units::{PixelPoint, counted, sentence};
use egui::{Key, PointerButton, Pos2, Stroke, Ui};
use in_hand::InHand;
use std::collections::VecDeque;

const COMMON: [Kind; 8] =
    [Kind::Woods, Kind::Hill, Kind::Building, Kind::Smoke, Kind::Wall, Kind::Hedge, Kind::Road, Kind::Stream];
/// How many of the latest games are tried for terrain that still stands.
const GAMES_RECALLED: usize = 4;
/// A click this near the last point of a line, in screen points, ends it.
const SAME_POINT: f32 = 10.0;

pub struct TerrainPage {
    kind: Kind,
    in_hand: Option<InHand>,
    /// The stroke being drawn, or the points of a line being clicked.
    line: Vec<PixelPoint>,
    is_stroking: bool,
    waiting: VecDeque<(Kind, Gesture)>,
    tracing: Job<Vec<Piece>>,
    /// `None` until it has been started.
    recalling: Option<Job<Option<Recalled>>>,
    recalled: Option<Recalled>,
}

impl Default for TerrainPage {
    fn default() -> Self {
        let (in_hand, line, is_stroking, waiting, tracing, recalling, recalled) = Default::default();
        Self { kind: Kind::Woods, in_hand, line, is_stroking, waiting, tracing, recalling, recalled }
    }
}

impl TerrainPage {
    /// Takes in what has been traced, even under another tab.
    pub fn poll(&mut self, cx: &mut Cx) {
        match self.tracing.finished() {
            Some(Ok(proposals)) => self.in_hand = InHand::add(proposals, cx),
            Some(Err(failure)) => cx.shell.fail(failure),
            None => {}
        }
        if let Some(picture) = &cx.table.picture
            && let Some((kind, gesture)) = self.waiting.pop_front_if(|_| !self.tracing.is_running())
        {
            let view = cx.session.snapshot(crate::game::Player::Table).view;
            self.tracing = cx.shell.tasks.trace(view, picture.clone(), kind, gesture);
        }
    }

    fn recall(&mut self, cx: &Cx) {
        let is_bare = cx.state().terrain.pieces().is_empty();
        if let (None, Some(picture), Some(table), true) =
            (&self.recalling, &cx.table.picture, &cx.state().calibration, is_bare)
        {
            let others = cx
                .shell
                .store
                .games()
                .into_iter()
                .map(|game| game.path)
                .filter(|it| Some(it) != cx.table.file.as_ref());
            self.recalling = Some(cx.shell.tasks.recall_terrain(
                others.take(GAMES_RECALLED).collect(),
                picture.clone(),
                table.clone(),
            ));
        }
        if let Some(Ok(recalled)) = self.recalling.as_mut().and_then(Job::finished) {
            self.recalled = recalled;
        }
        self.recalled.take_if(|_| !is_bare);
    }

    fn offer_recalled(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let Some(Recalled { terrain, out_of }) = &self.recalled else { return };
        let pressed = card(ui, |ui| {
            ui.label(match terrain.pieces().len() {
                all if all == *out_of => {
                    format!("The table looks as it did last time, with {}.", counted(all, "piece"))
                }
                some => format!("Of last time's {out_of} pieces, {some} stand where they did."),
            });
            widgets::buttons(ui, &[Some("Use them"), Some("Start afresh")])
        });
        if let Some(recalled) = self.recalled.take_if(|_| pressed.is_some()).filter(|_| pressed == Some(0)) {
            cx.send(Command::SetTerrain(recalled.terrain));
        }
    }

    fn finish_line(&mut self) {
        let line = std::mem::take(&mut self.line);
        if line.len() > 1 {
            self.waiting.push_back((self.kind, Gesture::Stroke(line)));
        }
        self.is_stroking = false;
    }

    fn instruction(&self) -> String {
        match self.kind {
            _ if self.tracing.is_running() => "Finding its outline…".into(),
            _ if !self.line.is_empty() && !self.is_stroking => "Click each bend, and the end twice.".into(),
            Kind::Woods => "Click each wood.".into(),
            kind if kind.is_roofed() => format!("Click the roof of each {kind}."),
            kind if kind.usual_width_in().is_some() => format!("Drag along each {kind}, bends and all."),
            Kind::Hill => "Click the top of each hill.".into(),
            kind => format!("Click the {kind}, or draw round it."),
        }
    }

    fn rest_of_panel(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let state = cx.state();
        let so_far = sentence(counted(state.terrain.pieces().len(), "piece"));
        note(ui, format!("{so_far} so far. Click one to mend it. To outline anything by hand, drag round its edge."));
        match widgets::buttons(ui, &[Some("Load terrain"), Some("Save terrain")]) {
            Some(0) => cx.shell.browse(FileAction::LoadTerrain),
            Some(_) => cx.shell.browse(FileAction::SaveTerrain),
            None => {}
        }
    }

    fn empty_table(ui: &mut Ui, cx: &mut Cx) {
        if cx.table.camera.is_some() && !cx.view().has_forces() {
            card(ui, |ui| {
                match cx.state().empty_table {
                    Some(_) => coloured(ui, GOOD, "✓ The empty table is saved."),
                    None => _ = ui.label("Scenery down and no troops yet? A picture now makes finding bases surer."),
                }
                if widgets::wide(ui, "This is the empty table").clicked() {
                    cx.shell.report(cx.session.keep_empty_table());
                }
            });
        }
    }

    /// A hill or a road has other things on it, so it is taken up only while its own kind is chosen.
    fn piece_to_take<'a>(&self, pixel: PixelPoint, cx: &Cx<'a>) -> Option<&'a Piece> {
        let is_ground = |piece: &&Piece| matches!(piece.kind, Kind::Hill | Kind::Road) && piece.kind != self.kind;
        piece_at(pixel, cx.state()).filter(|piece| !is_ground(piece) && self.line.is_empty())
    }

    fn clicked(&mut self, click: Pos2, table_view: &TableView, cx: &mut Cx) {
        let (placement, pixel) = (table_view.paint.placement, table_view.paint.placement.pixel(click));
        self.in_hand = self.piece_to_take(pixel, cx).map(InHand::take);
        match self.line.last() {
            _ if self.in_hand.is_some() => {}
            _ if self.kind.usual_width_in().is_none() => self.waiting.push_back((self.kind, Gesture::Click(pixel))),
            Some(last) if placement.screen(*last).distance(click) < SAME_POINT => self.finish_line(),
            _ => self.line.push(pixel),
        }
    }

    fn follow_stroke(&mut self, table_view: &TableView) {
        let (response, placement) = (&table_view.response, table_view.paint.placement);
        if let Some(start) = drag_began(response) {
            self.finish_line();
            (self.line, self.is_stroking, self.in_hand) = (vec![placement.pixel(start)], true, None);
        }
        if self.is_stroking {
            // Every place that the pointer passed, since a slow frame holds a whole bend.
            let moved = |event: &egui::Event| if let egui::Event::PointerMoved(at) = event { Some(*at) } else { None };
            let passed: Vec<_> = response.ctx.input(|input| input.events.iter().filter_map(moved).collect());
            self.line.extend(passed.into_iter().map(|at| placement.pixel(at)));
            if !response.dragged_by(PointerButton::Primary) {
                self.finish_line();
            }
        }
        let mut points: Vec<_> = self.line.iter().map(|pixel| placement.screen(*pixel)).collect();
        for point in points.iter().filter(|_| !self.is_stroking) {
            table_view.paint.painter.circle(*point, 6.0, ACCENT, Stroke::new(2.0, BACKDROP));
        }
        points.extend(response.hover_pos().filter(|_| !points.is_empty()));
        stroke(&table_view.paint.painter, points, Pen::Solid(3.0), ACCENT);
    }
}

impl Page for TerrainPage {
    fn panel(&mut self, ui: &mut Ui, cx: &mut Cx) {
        self.recall(cx);
        ui.heading("Terrain");
        self.offer_recalled(ui, cx);
        let (mut kind, names) = (self.kind, COMMON.map(|kind| spelt(kind.word())));
        let common: Vec<_> = COMMON.iter().zip(&names).map(|(its, name)| (*its == kind, name.as_str())).collect();
        kind = widgets::chip_grid(ui, 4, &common).map_or(kind, |place| COMMON[place]);
        let others =
            Kind::ALL.iter().filter(|it| !COMMON.contains(it)).map(|&kind| (kind, spelt(kind.word()))).collect();
        widgets::row(ui, "Other kinds", |ui| widgets::pick(ui, "Kind of terrain", &mut kind, others));
        if kind != self.kind {
            self.finish_line();
            (self.kind, self.in_hand) = (kind, None);
        }
        widgets::instruction(ui, &self.instruction());
        let is_held = self.in_hand.as_mut().is_some_and(|in_hand| in_hand.panel(ui, cx));
        if !is_held {
            self.in_hand = None;
            self.rest_of_panel(ui, cx);
        }
        Self::empty_table(ui, cx);
    }

    fn footer(&mut self, ui: &mut Ui, cx: &mut Cx) {
        if !self.line.is_empty() && !self.is_stroking {
            if widgets::primary(ui, "That is its end") {
                self.finish_line();
            }
            if widgets::wide(ui, "Cancel").clicked() || widgets::key(ui, Key::Escape) {
                self.line.clear();
            }
            return;
        }
        self.in_hand.take_if(|_| widgets::key(ui, Key::Escape));
        let in_play = cx.state().rules.is_none() || cx.view().action.is_some() || cx.view().has_forces();
        let (words, next) = if in_play { ("Back to the game", Tab::Play) } else { ("Next: forces", Tab::Forces) };
        if widgets::primary(ui, words) {
            self.in_hand = None;
            cx.shell.ask(Request::Go(next));
        }
    }

    fn table(&mut self, ui: &mut Ui, canvas: &mut Canvas, cx: &mut Cx) {
        let state = cx.state();
        let (Some(picture), Some(calibration)) = (&cx.table.picture, &state.calibration) else { return };
        let table_view = TableView::show(ui, canvas, picture, calibration, false);
        let hovered =
            table_view.response.hover_pos().and_then(|at| self.piece_to_take(table_view.paint.placement.pixel(at), cx));
        let terrain = self.recalled.as_ref().map_or(&state.terrain, |recalled| &recalled.terrain);
        let lying =
            terrain.pieces().iter().filter(|piece| self.in_hand.as_ref().is_none_or(|held| held.id != piece.id));
        let marks = |piece: &Piece| {
            let ink = if hovered == Some(piece) || self.recalled.is_some() { Ink::Accent } else { Ink::Plain };
            overlay::named_piece(piece, terrain.foot_of(piece), ink, cx.unit())
        };
        table_view.draw(&lying.flat_map(marks).collect::<Vec<_>>());
        if self.in_hand.as_mut().is_some_and(|in_hand| in_hand.table(ui, &table_view, canvas, cx)) {
            return;
        }
        if let Some(click) = table_view.click() {
            self.clicked(click, &table_view, cx);
        }
        self.follow_stroke(&table_view);
    }
}
