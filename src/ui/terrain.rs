//! Outlining the scenery.

use super::canvas::Canvas;
use super::context::{Cx, Page, Request, Tab};
use super::facts::spelt;
use super::paint::stroke;
use super::table_view::{TableView, drag_began};
use super::theme::{ACCENT, BACKDROP, BAD, GOOD};
use super::widgets::{self, card, chip, coloured, note};
use crate::app::FileAction;

use crate::game::terms::{Cover, Kind, State, Word};
use crate::game::{Command, Outline, piece_at};
use crate::overlay::{self, Ink, Pen};
use crate::units::length::Length;
use crate::units::sentence;
use egui::{PointerButton, Pos2, Stroke, Ui};

const COMMON: [Kind; 6] = [Kind::Wall, Kind::Hedge, Kind::Building, Kind::Woods, Kind::Hill, Kind::Smoke];
const HANDLE: f32 = 14.0;

enum Grip {
    Corner(usize),
    Whole,
}

struct Sketch {
    outline: Outline,
    height: String,
    marking_openings: bool,
}

#[derive(Default)]
pub struct TerrainPage {
    sketch: Option<Sketch>,
    grip: Option<Grip>,
    /// Scenery comes in runs: several walls, then several woods.
    last_kind: Option<Kind>,
}

impl TerrainPage {
    fn begin(&mut self, outline: Outline, cx: &Cx) {
        self.sketch = Some(Sketch { height: cx.options().length(outline.height_in), outline, marking_openings: false });
    }

    fn begin_new(&mut self, cx: &Cx) {
        self.begin(Outline::new(self.last_kind.unwrap_or(Kind::Wall)), cx);
    }

    fn overview(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let state = cx.state();
        ui.heading("Terrain");
        ui.label("Outline whatever blocks sight or gives cover. Click a locked piece to move or change it.");
        if widgets::wide(ui, "Outline a piece").clicked() {
            self.begin_new(cx);
        }
        note(
            ui,
            format!(
                "{} so far. Smoke and wrecks can be added here at any time.",
                crate::units::sentence(crate::units::counted(state.terrain.pieces().len(), "piece"))
            ),
        );
        ui.horizontal(|ui| {
            for (text, action) in [("Load terrain", FileAction::LoadTerrain), ("Save terrain", FileAction::SaveTerrain)]
            {
                if widgets::small(ui, text).clicked() {
                    cx.shell.browse(action);
                }
            }
        });
        if cx.table.camera.is_some() && !cx.view().has_forces() {
            card(ui, |ui| {
                match state.empty_table {
                    Some(_) => coloured(ui, GOOD, "✓ The empty table is saved."),
                    None => _ = ui.label("Scenery down and no troops yet? A picture now makes finding bases surer."),
                }
                if widgets::wide(ui, "This is the empty table").clicked() {
                    cx.shell.report(cx.session.keep_empty_table());
                }
            });
        }
    }
}

impl Page for TerrainPage {
    fn panel(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let Some(sketch) = &mut self.sketch else { return self.overview(ui, cx) };
        let outline = &mut sketch.outline;
        ui.heading(if outline.replaces.is_some() { "Change this piece" } else { "New piece" });
        widgets::instruction(
            ui,
            match (sketch.marking_openings, outline.kind) {
                (true, _) => "Click each door or window, on the outline.",
                _ if outline.replaces.is_some() => "Drag the piece, or one of its corners.",
                (_, kind) if Outline::is_line(kind) => "Click both ends of its top, or all its corners.",
                (_, kind) if kind.is_solid() => "Click the corners of its top, in turn.",
                _ => "Click around its edge on the ground.",
            },
        );
        let mut kind = outline.kind;
        let names = COMMON.map(|kind| spelt(kind.word()));
        let common: Vec<_> = COMMON.iter().zip(&names).map(|(its, name)| (*its == kind, name.as_str())).collect();
        kind = widgets::chip_grid(ui, 3, &common).map_or(kind, |place| COMMON[place]);
        let kinds = Kind::ALL.iter().map(|&kind| (kind, spelt(kind.word()))).collect();
        widgets::row(ui, "All kinds", |ui| widgets::pick(ui, "Kind of terrain", &mut kind, kinds));
        if kind != outline.kind {
            (outline.kind, outline.height_in) = (kind, kind.usual_height_in());
            (sketch.height, sketch.marking_openings) = (cx.options().length(outline.height_in), false);
        }
        let typed = widgets::row(ui, "Height", |ui| widgets::field(ui, "Height", &mut sketch.height, "1 in", 190.0));
        match Length::parse(&sketch.height, cx.options().unit()) {
            Ok(height) if typed.changed() => outline.height_in = height.inches(),
            Ok(_) => {}
            Err(error) => coloured(ui, BAD, sentence(error)),
        }
        let usual = (None, format!("{} (usual)", spelt(kind.usual_cover().word())));
        let covers =
            [usual].into_iter().chain(Cover::ALL.iter().map(|&cover| (Some(cover), spelt(cover.word())))).collect();
        widgets::row(ui, "Cover", |ui| widgets::pick(ui, "Cover given", &mut outline.cover, covers));
        ui.horizontal_wrapped(|ui| {
            if kind.is_roofed() && chip(ui, sketch.marking_openings, "Mark doors and windows").clicked() {
                sketch.marking_openings ^= true;
            }
            if outline.replaces.is_none() && !outline.corners.is_empty() && ui.button("Take back a corner").clicked() {
                outline.corners.pop();
            }
        });
    }

    fn footer(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let state = cx.state();
        let Some(sketch) = &self.sketch else {
            let in_play = state.rules.is_none() || cx.view().action.is_some() || cx.view().has_forces();
            let (words, next) = if in_play { ("Back to the game", Tab::Play) } else { ("Next: forces", Tab::Forces) };
            if widgets::primary(ui, words).clicked() {
                cx.shell.ask(Request::Go(next));
            }
            return;
        };
        let outline = &sketch.outline;
        let command = outline.lock(state);
        if let Some(error) = command.as_ref().err().filter(|_| outline.corners.len() > 2) {
            coloured(ui, BAD, sentence(error));
        }
        let typed_well = Length::parse(&sketch.height, cx.options().unit()).is_ok();
        let lock = ui.add_enabled_ui(command.is_ok() && typed_well, |ui| widgets::primary(ui, "Lock it")).inner;
        let mut done = lock.clicked() || (lock.enabled() && widgets::key(ui, egui::Key::Enter));
        if let Some(command) = command.ok().filter(|_| done) {
            cx.send(command);
        }
        let removable = outline.replaces.is_some().then_some("Remove it");
        match widgets::buttons(ui, &[removable, Some("Cancel")]) {
            Some(0) => {
                outline.replaces.iter().for_each(|piece| cx.send(Command::RemovePiece(piece.id)));
                done = true;
            }
            pressed => done |= pressed.is_some() || widgets::key(ui, egui::Key::Escape),
        }
        if done {
            (self.last_kind, self.sketch) = (Some(outline.kind), None);
        }
    }

    fn table(&mut self, ui: &mut Ui, canvas: &mut Canvas, cx: &mut Cx) {
        let state = cx.state();
        let (Some(view), Some(calibration)) = (&cx.table.picture, &state.calibration) else { return };
        let table_view = TableView::show(ui, canvas, view, calibration, self.sketch.is_none());
        let piece_at = |screen| piece_at(table_view.paint.placement.pixel(screen), state);
        let hovered = table_view.response.hover_pos().and_then(piece_at).filter(|_| self.sketch.is_none());
        let edited = self.sketch.as_ref().and_then(|sketch| sketch.outline.replaces.as_ref());
        for piece in state.terrain.pieces().iter().filter(|piece| Some(*piece) != edited) {
            let ink = if hovered == Some(piece) { Ink::Accent } else { Ink::Plain };
            table_view.draw(&overlay::named_piece(piece, state.terrain.foot_of(piece), ink, cx.options().unit()));
        }
        if let Some(click) = table_view.click().filter(|_| self.sketch.is_none()) {
            match piece_at(click).and_then(|piece| Outline::of(piece, state)) {
                Some(outline) => return self.begin(outline, cx),
                None => self.begin_new(cx),
            }
        }
        let Some(sketch) = &mut self.sketch else { return };
        shape(sketch, &mut self.grip, &table_view, state);
        let corners: Vec<_> =
            sketch.outline.corners.iter().map(|&corner| table_view.paint.placement.screen(corner)).collect();
        match sketch.outline.piece(state) {
            Ok(piece) => {
                let foot_in = sketch.outline.others(&state.terrain).foot_of(&piece);
                table_view.draw(&overlay::piece(&piece, foot_in, Pen::Solid(3.0), Ink::Accent));
            }
            Err(_) => stroke(&table_view.paint.painter, corners.clone(), Pen::Solid(3.0), ACCENT),
        }
        for corner in corners {
            table_view.paint.painter.circle(corner, 6.0, ACCENT, Stroke::new(2.0, BACKDROP));
        }
        if let Some(Grip::Corner(corner)) = self.grip {
            canvas.magnify(ui, view, sketch.outline.corners[corner]);
        }
    }
}

/// Applies the pointer to the piece being outlined.
fn shape(sketch: &mut Sketch, grip: &mut Option<Grip>, table_view: &TableView, state: &State) {
    let (outline, placement) = (&mut sketch.outline, table_view.paint.placement);
    let corner_at = |outline: &Outline, at: Pos2| {
        outline.corners.iter().position(|&corner| placement.screen(corner).distance(at) < HANDLE)
    };
    if let Some(click) = table_view.click() {
        if sketch.marking_openings {
            outline.toggle_opening(placement.pixel(click), state);
        } else if outline.replaces.is_none() && corner_at(outline, click).is_none() {
            outline.corners.push(placement.pixel(click));
        }
    }
    if let Some(start) = drag_began(&table_view.response) {
        *grip = Some(corner_at(outline, start).map_or(Grip::Whole, Grip::Corner));
    }
    let pointer =
        table_view.response.interact_pointer_pos().filter(|_| table_view.response.dragged_by(PointerButton::Primary));
    match (&grip, pointer) {
        (Some(Grip::Corner(corner)), Some(pointer)) => outline.corners[*corner] = placement.pixel(pointer),
        (Some(Grip::Whole), Some(pointer)) => {
            let total = table_view.response.total_drag_delta().filter(|_| table_view.response.drag_started());
            let from = pointer - total.unwrap_or(table_view.response.drag_delta());
            outline.slide(placement.pixel(from), placement.pixel(pointer), state);
        }
        _ => *grip = None,
    }
}
