//! The piece last made or clicked. Each change to it is recorded as it is made.

use crate::game::terms::{Cover, Kind, Piece, Word};
use crate::game::{Command, Outline, Player, piece_at};
use crate::overlay::{self, Ink, Pen};
use crate::ui::canvas::{Canvas, Placement};
use crate::ui::context::Cx;
use crate::ui::paint::stroke;
use crate::ui::table_view::{TableView, drag_began};
use crate::ui::theme::{ACCENT, BACKDROP, BAD};
use crate::ui::widgets::{self, card, chip, coloured, note, strong};
use crate::units::spelt;
use crate::units::{Length, PieceId, sentence};
use egui::{Key, PointerButton, Pos2, Stroke, Ui};

/// How near a corner or a side the pointer takes hold of it, in screen points.
const REACH: f32 = 9.0;

#[derive(Clone, Copy)]
enum Grip {
    Corner(usize),
    Whole,
}

pub struct InHand {
    pub id: PieceId,
    /// What else the same click may have meant, the next to try first.
    proposals: Vec<Piece>,
    dragged: Option<(Grip, Outline)>,
    /// While it is being typed.
    height: String,
    is_marking_openings: bool,
    /// A line that has just been drawn. The next often starts at its end, or anywhere on it if it is a road.
    is_new_line: bool,
}

impl InHand {
    pub fn take(piece: &Piece) -> Self {
        let (proposals, dragged, height, is_marking_openings, is_new_line) = Default::default();
        Self { id: piece.id, proposals, dragged, height, is_marking_openings, is_new_line }
    }

    /// Puts the first of the proposals on the table.
    pub fn add(mut proposals: Vec<Piece>, cx: &mut Cx) -> Option<Self> {
        let added = cx.session.send(Player::Table, Command::AddPiece(proposals.first()?.clone()));
        added.map_err(|refusal| cx.shell.fail(refusal)).ok()?;
        let is_new_line = proposals[0].kind.usual_width_in().is_some();
        proposals.rotate_left(1);
        Some(Self {
            proposals,
            is_new_line,
            ..Self::take(cx.session.snapshot(Player::Table).view.state.terrain.pieces().last()?)
        })
    }

    fn record(outline: &Outline, cx: &mut Cx) {
        match outline.piece(cx.state()) {
            Ok(piece) => cx.send(Command::ReplacePiece(piece)),
            Err(fault) => cx.shell.fail(fault),
        }
    }

    /// False once the piece has gone.
    pub fn panel(&mut self, ui: &mut Ui, cx: &mut Cx) -> bool {
        let Some(piece) = cx.state().terrain.get(self.id) else { return false };
        let Some(outline) = Outline::of(piece, cx.state()) else { return false };
        card(ui, |ui| {
            ui.label(strong(
                format!("This {}", if piece.kind == Kind::Woods { "wood".into() } else { piece.label() }),
                21.0,
            ));
            let hint = match self.is_marking_openings {
                true => "Click each door or window, on the outline.",
                false if self.is_new_line => "Draw the next, or click this one to mend it.",
                false => "Drag it, a corner or a side to mend it.",
            };
            note(ui, hint);
            let another = (self.proposals.len() > 1).then_some("Try another");
            match widgets::buttons(ui, &[another, Some("Remove it")]) {
                Some(0) => {
                    cx.send(Command::ReplacePiece(Piece { id: self.id, ..self.proposals[0].clone() }));
                    self.proposals.rotate_left(1);
                }
                pressed if pressed.is_some() || widgets::key(ui, Key::Delete) => cx.send(Command::RemovePiece(self.id)),
                _ => {}
            }
            self.details(ui, outline, cx);
        });
        true
    }

    fn details(&mut self, ui: &mut Ui, mut outline: Outline, cx: &mut Cx) {
        let (shown, mut is_changed) = (cx.length(outline.height_in), false);
        let typed = widgets::row(ui, "Height", |ui| widgets::field(ui, "Height", &mut self.height, &shown, 190.0));
        match Length::parse(&self.height, cx.unit()) {
            _ if self.height.is_empty() => {}
            Ok(height) if typed.lost_focus() => {
                widgets::entered(ui, &typed);
                (outline.height_in, is_changed) = (height.inches(), true);
                self.height.clear();
            }
            Err(error) if !typed.has_focus() => coloured(ui, BAD, sentence(error)),
            _ => {}
        }
        let kinds = Kind::ALL.iter().map(|&kind| (kind, spelt(kind.word()))).collect();
        if widgets::row(ui, "Kind", |ui| widgets::pick(ui, "Kind of this piece", &mut outline.kind, kinds)) {
            (outline.height_in, is_changed) = (outline.kind.usual_height_in(), true);
            self.proposals.clear();
        }
        let usual = (None, format!("{} (usual)", spelt(outline.kind.usual_cover().word())));
        let covers =
            [usual].into_iter().chain(Cover::ALL.iter().map(|&cover| (Some(cover), spelt(cover.word())))).collect();
        is_changed |= widgets::row(ui, "Cover", |ui| widgets::pick(ui, "Cover given", &mut outline.cover, covers));
        self.is_marking_openings = outline.kind.is_roofed()
            && self.is_marking_openings != chip(ui, self.is_marking_openings, "Mark doors and windows").clicked();
        if is_changed {
            Self::record(&outline, cx);
        }
    }

    /// Draws it and follows the pointer. True if the pointer was meant for it.
    pub fn table(&mut self, ui: &Ui, table_view: &TableView, canvas: &mut Canvas, cx: &mut Cx) -> bool {
        let (state, response, placement) = (cx.state(), &table_view.response, table_view.paint.placement);
        let Some(mut outline) = state.terrain.get(self.id).and_then(|piece| Outline::of(piece, state)) else {
            return false;
        };
        if let Some(click) = table_view.click().filter(|_| self.is_marking_openings) {
            outline.toggle_opening(placement.pixel(click), state);
            Self::record(&outline, cx);
            return true;
        }
        if let Some(start) = drag_began(response) {
            let is_on_it = piece_at(placement.pixel(start), state).is_some_and(|piece| piece.id == self.id);
            let grip = corner_at(&mut outline, start, placement).map(Grip::Corner).or(is_on_it.then_some(Grip::Whole));
            let begins_another =
                |grip: &Grip| self.is_new_line && (matches!(grip, Grip::Corner(_)) || outline.kind == Kind::Road);
            self.dragged = grip.filter(|grip| !begins_another(grip)).map(|grip| (grip, outline.clone()));
        }
        let pointer = response.interact_pointer_pos().map(|at| placement.pixel(at));
        match (&mut self.dragged, pointer) {
            (Some((Grip::Corner(corner), dragged)), Some(pointer)) => dragged.corners[*corner] = pointer,
            (Some((Grip::Whole, dragged)), Some(pointer)) => {
                if let Some(from) = response.ctx.input(|input| input.pointer.press_origin()) {
                    *dragged = outline.clone();
                    dragged.slide(placement.pixel(from), pointer, state);
                }
            }
            _ => {}
        }
        let shown = self.dragged.as_ref().map_or(&outline, |(_, dragged)| dragged);
        let corners: Vec<_> = shown.corners.iter().map(|&corner| placement.screen(corner)).collect();
        match shown.piece(state) {
            Ok(piece) => table_view.draw(&overlay::piece(
                &piece,
                shown.others(&state.terrain).foot_of(&piece),
                Pen::Solid(3.0),
                Ink::Accent,
            )),
            Err(_) => stroke(&table_view.paint.painter, corners.clone(), Pen::Solid(3.0), BAD),
        }
        for corner in corners {
            table_view.paint.painter.circle(corner, 4.5, ACCENT, Stroke::new(1.5, BACKDROP));
        }
        if let Some(((Grip::Corner(corner), dragged), picture)) = self.dragged.as_ref().zip(cx.table.picture.as_ref()) {
            canvas.magnify(ui, picture, dragged.corners[*corner]);
        }
        let was_held = self.dragged.is_some();
        if let Some((_, dragged)) = self.dragged.take_if(|_| !response.dragged_by(PointerButton::Primary)) {
            Self::record(&dragged, cx);
        }
        was_held
    }
}

/// The side of an area gets a new corner where it is taken hold of. A strip is all side, and is moved whole.
fn corner_at(outline: &mut Outline, at: Pos2, placement: Placement) -> Option<usize> {
    let corners: Vec<_> = outline.corners.iter().map(|&corner| placement.screen(corner)).collect();
    let nearest = (0..corners.len()).min_by(|a, b| corners[*a].distance(at).total_cmp(&corners[*b].distance(at)));
    let is_on_side = |&first: &usize| {
        let (a, b) = (corners[first], corners[(first + 1) % corners.len()]);
        a.lerp(b, ((at - a).dot(b - a) / a.distance_sq(b)).clamp(0.0, 1.0)).distance(at) < REACH / 2.0
    };
    nearest.filter(|corner| corners[*corner].distance(at) < REACH).or_else(|| {
        let side = (0..corners.len()).find(is_on_side).filter(|_| outline.kind.usual_width_in().is_none())?;
        outline.corners.insert(side + 1, placement.pixel(at));
        Some(side + 1)
    })
}
