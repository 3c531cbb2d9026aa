//! Rolling on screen, taking the faces of real dice, and showing what was thrown.

use crate::game::terms::{DIRECTION_SIDES, Throw};
use crate::game::{ActionView, Command, parse_faces};
use crate::ui::context::Cx;
use crate::ui::theme::{self, ACCENT, BACKDROP, CONTROL, GOOD, TEXT};
use crate::ui::widgets::{self, note, strong};
use egui::{Align2, Button, Key, Sense, Ui, Vec2, vec2};

fn enter(cx: &mut Cx, more: &[u16]) {
    let so_far = cx.view().action.iter().flat_map(|action| &action.faces);
    cx.send(Command::Faces(so_far.chain(more).copied().collect()));
}

/// The Roll button, or a pad for real dice. Gives the words for the button that changes to the other, if dice matter.
pub fn controls(ui: &mut Ui, cx: &mut Cx, action: &ActionView, typed: &mut String) -> Option<&'static str> {
    let faces = &action.faces;
    let Some(prompt) = action.prompt else {
        if widgets::primary(ui, "Carry it out") || widgets::key(ui, Key::Space) {
            cx.send(Command::Roll);
        }
        return None;
    };
    if !cx.options().own_dice && faces.is_empty() {
        if widgets::primary(ui, "Roll") || widgets::key(ui, Key::Space) {
            cx.send(Command::Roll);
        }
        return Some("My own dice");
    }
    ui.label(strong(&action.wanted, 21.0).color(ACCENT));
    if !faces.is_empty() {
        let so_far = faces.iter().map(u16::to_string).collect::<Vec<_>>().join(" ");
        if widgets::row(ui, format!("So far: {so_far}"), |ui| widgets::small(ui, "Take back").clicked()) {
            cx.send(Command::Faces(faces[..faces.len() - 1].to_vec()));
        }
    }
    if prompt.sides == DIRECTION_SIDES {
        note(ui, "Click the table where the direction die points.");
    } else {
        pad(ui, cx, prompt.sides);
    }
    if prompt.sides == DIRECTION_SIDES || prompt.count > 4 {
        let example = if prompt.sides == DIRECTION_SIDES { "or type degrees" } else { "or type them all: 5 2 6" };
        let field = widgets::field(ui, "Faces rolled", typed, example, ui.available_width());
        if widgets::entered(ui, &field) {
            match parse_faces(typed) {
                Ok(more) => enter(cx, &more),
                Err(error) => cx.shell.fail(error),
            }
            typed.clear();
        }
    }
    faces.is_empty().then_some("Roll for me")
}

fn pad(ui: &mut Ui, cx: &mut Cx, sides: u16) {
    let across = sides.min(10);
    let width = (ui.available_width() - 4.0 * f32::from(across - 1)) / f32::from(across);
    let faces: Vec<_> = (1..=sides).collect();
    for row in faces.chunks(across.into()) {
        ui.horizontal(|ui| {
            (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (4.0, 0.0);
            for &face in row {
                let button = Button::new(strong(face.to_string(), if sides > 6 { 19.0 } else { 28.0 }).color(BACKDROP))
                    .fill(TEXT);
                let pressed =
                    ui.add_sized([width, width.clamp(38.0, 50.0)], button).accessible_name(format!("Rolled {face}"));
                let key = Key::from_name(&(face % 10).to_string()).filter(|_| sides <= 10);
                if pressed.clicked() || key.is_some_and(|key| widgets::key(ui, key)) {
                    enter(cx, &[face]);
                }
            }
        });
    }
}

pub fn show(ui: &mut Ui, throws: &[Throw]) {
    if throws.iter().all(|throw| throw.whose.is_none()) {
        ui.horizontal_wrapped(|ui| {
            throws.iter().for_each(|throw| die(ui, throw, if throws.len() > 10 { 40.0 } else { 60.0 }))
        });
        return;
    }
    for throw in throws {
        ui.horizontal(|ui| {
            die(ui, throw, if throws.len() > 4 { 36.0 } else { 48.0 });
            ui.add(egui::Label::new(throw.whose.as_deref().unwrap_or(&throw.did)).truncate());
        });
    }
}

fn die(ui: &mut Ui, throw: &Throw, size: f32) {
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(size), Sense::hover());
    response.accessible_name(format!("{}: {}", throw.face, throw.did)).on_hover_text(&throw.did);
    let (fill, ink) = match throw.success {
        Some(true) => (GOOD, BACKDROP),
        Some(false) => (CONTROL, TEXT),
        None => (TEXT, BACKDROP),
    };
    ui.painter().rect_filled(rect, size / 5.0, fill);
    if throw.sides == 6 {
        for pip in pips(throw.face) {
            ui.painter().circle_filled(rect.center() + pip * size * 0.25, size * 0.09, ink);
        }
    } else {
        let (text, scale) = if throw.sides == DIRECTION_SIDES {
            (format!("{}°", throw.face), 0.36)
        } else {
            (throw.face.to_string(), 0.55)
        };
        ui.painter().text(rect.center(), Align2::CENTER_CENTER, text, theme::bold(size * scale), ink);
    }
}

fn pips(face: u16) -> impl Iterator<Item = Vec2> {
    let pairs = [vec2(1.0, -1.0), vec2(1.0, 1.0), vec2(1.0, 0.0)].into_iter().take(usize::from(face / 2));
    pairs.flat_map(|pip| [pip, -pip]).chain((face % 2 == 1).then_some(Vec2::ZERO))
}
