//! What stays on screen all evening: the menu, the steps, the camera's state, undo, and the zoom.

use super::canvas::Canvas;
use super::context::{Cx, Request, Tab};
use super::table_view::CORNERS;
use super::theme::{self, ACCENT, BACKDROP, BAD, PANEL, TEXT};
use super::widgets::{self, caption, strong};
use crate::app::{FileAction, Status};
use crate::game::Tape;
use crate::game::{Command, sample};
use crate::units::sentence;
use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{Align, Align2, Area, Button, Context, Frame, Id, Key, Layout, Margin, Modifiers, Rect, RichText, Ui, vec2};

const TABS: [(Tab, &str); 6] = [
    (Tab::Scale, "Scale"),
    (Tab::SetUp, "Set up"),
    (Tab::Terrain, "Terrain"),
    (Tab::Forces, "Forces"),
    (Tab::Play, "Play"),
    (Tab::Replay, "Replay"),
];

/// `ruler` is `None` while nothing may be measured.
pub fn show(ui: &mut Ui, cx: &mut Cx, open: Tab, is_lone_photo: bool, ruler: Option<&mut Option<Tape>>) {
    let is_set_up = cx.table.picture.is_some();
    ui.horizontal(|ui| {
        let stays_open = MenuConfig::new()
            .close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside)
            .style(|_: &mut egui::Style| ());
        MenuButton::new("Menu").config(stays_open).ui(ui, |ui| menu(ui, cx));
        ui.add_space(12.0);
        for (tab, name) in TABS.into_iter().skip(usize::from(!is_lone_photo)) {
            let text = strong(name, 20.0).color(if tab == open { ACCENT } else { TEXT });
            let response = ui.add_enabled(
                is_set_up || matches!(tab, Tab::Scale | Tab::SetUp) || (tab == Tab::Replay && cx.state().frames > 0),
                Button::new(text).frame_when_inactive(false),
            );
            if tab == open {
                let line = Rect::from_x_y_ranges(
                    response.rect.x_range().shrink(8.0),
                    response.rect.bottom() + 2.0..=response.rect.bottom() + 6.0,
                );
                ui.painter().rect_filled(line, 2, ACCENT);
            }
            if response.clicked() {
                cx.shell.ask(Request::Go(tab));
            }
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            undo_and_redo(ui, cx);
            ruler_button(ui, cx, open, ruler.filter(|_| is_set_up));
            ui.add_space(8.0);
            if let Some((words, ink)) = cx.table.status() {
                ui.add(egui::Label::new(RichText::new(format!("● {words}")).color(theme::colour(ink))).truncate());
            }
        });
    });
}

fn undo_and_redo(ui: &mut Ui, cx: &mut Cx) {
    let pressed = |ui: &Ui, modifiers, key| {
        ui.memory(|memory| memory.focused().is_none()) && ui.input_mut(|input| input.consume_key(modifiers, key))
    };
    let redo = pressed(ui, Modifiers::COMMAND | Modifiers::SHIFT, Key::Z) || pressed(ui, Modifiers::COMMAND, Key::Y);
    if ui.add_enabled(cx.view().can_redo, Button::new("Redo")).clicked() || redo {
        cx.send(Command::Redo);
    }
    if ui.add_enabled(cx.view().can_undo, Button::new("Undo")).clicked() || pressed(ui, Modifiers::COMMAND, Key::Z) {
        cx.send(Command::Undo);
    }
}

fn ruler_button(ui: &mut Ui, cx: &mut Cx, open: Tab, ruler: Option<&mut Option<Tape>>) {
    let Some(ruler) = ruler else { return };
    let (allowed, is_out) = (!cx.view().no_premeasuring, ruler.is_some() && open == Tab::Play);
    let button = ui
        .add_enabled(allowed, Button::new("Ruler").selected(is_out))
        .on_disabled_hover_text("No pre-measuring is on.");
    if button.clicked() || (allowed && widgets::key(ui, Key::R)) {
        *ruler = (!is_out).then(Tape::default);
        cx.shell.ask(Request::Go(Tab::Play));
    }
}

fn menu(ui: &mut Ui, cx: &mut Cx) {
    ui.set_width(380.0);
    let item = |ui: &mut Ui, text: &str| {
        let clicked = ui.add(Button::new(text).frame_when_inactive(false)).clicked();
        if clicked {
            ui.close();
        }
        clicked
    };
    if item(ui, "Back to the start") {
        cx.shell.ask(Request::Home);
    }
    if item(ui, if cx.table.camera.is_some() { "Change the camera" } else { "Use a camera" }) {
        cx.shell.ask(Request::ChooseCamera);
    }
    if let Some(camera) = cx.table.camera.as_ref().filter(|camera| camera.held.can_refocus) {
        if item(ui, "Refocus") {
            cx.session.refocus();
        }
        let locked = if camera.held.locked.is_empty() { "nothing".into() } else { camera.held.locked.join(", ") };
        ui.vertical(|ui| widgets::note(ui, format!("Held fixed: {locked}.")));
    }
    if cx.table.camera.is_some() && cx.table.picture.is_some() && item(ui, "Play on without the camera") {
        cx.shell.ask(Request::DropCamera);
    }
    for (text, action) in [("Add a later photo", FileAction::LaterPhoto), ("Save the game as", FileAction::SaveGame)] {
        if cx.table.picture.is_some() && item(ui, text) {
            cx.shell.browse(action);
        }
    }
    if item(ui, "Let phones join") {
        cx.shell.ask(Request::Phones);
    }
    if item(ui, "Full screen (F11)") {
        toggle_full_screen(ui.ctx());
    }
    ui.separator();
    let options = cx.options_mut();
    ui.checkbox(&mut options.no_premeasuring, "No pre-measuring");
    ui.checkbox(&mut options.own_dice, "We roll our own dice");
    ui.checkbox(&mut options.centimetres, "Show centimetres");
    ui.checkbox(&mut options.large_text, "Larger text");
    if let Some(path) = &cx.table.file {
        ui.separator();
        caption(ui, "Saved as you play, in");
        // A menu would spread the letters to fill each line.
        ui.vertical(|ui| widgets::note(ui, path.display().to_string()));
    }
}

pub fn toggle_full_screen(ctx: &Context) {
    let is_full = ctx.input(|input| input.viewport().fullscreen.unwrap_or(false));
    ctx.send_viewport_cmd(egui::ViewportCommand::Fullscreen(!is_full));
}

/// Across the top of the table, while the camera gives no pictures.
pub fn banner(ui: &mut Ui, cx: &Cx) {
    let Some(Status::Lost(error)) = cx.table.camera.as_ref().map(|camera| &camera.status) else { return };
    let words = format!("{}.", sentence(error));
    alarm(ui, &words, "Nothing is lost, and it carries on by itself when the picture is back.");
}

pub fn alarm(ui: &mut Ui, words: &str, beneath: &str) {
    Frame::new().fill(BAD).inner_margin(Margin::symmetric(16, 8)).show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.label(strong(words, 20.0).color(BACKDROP));
        ui.label(RichText::new(beneath).color(BACKDROP));
    });
}

/// The zoom buttons, and in the sample game the button that stands in for a camera.
pub fn over_table(ui: &Ui, room: Rect, cx: &mut Cx, canvas: &mut Canvas, open: Tab) {
    let corner = |name: &str, align: Align2| {
        Area::new(Id::unique(name)).pivot(align).fixed_pos(align.pos_in_rect(&room.shrink(8.0)))
    };
    if let Some((placement, underway)) =
        canvas.placement.zip(cx.table.looking.as_ref().filter(|_| cx.state().frames == 0))
    {
        super::underway::show(ui, placement, underway);
    }
    if canvas.placement.is_some() {
        corner(CORNERS[0], Align2::LEFT_BOTTOM).show(ui.ctx(), |ui| ui.horizontal(|ui| canvas.controls(ui)));
    }
    let shown = cx.table.sample_photos_shown.filter(|shown| open == Tab::Play && *shown < sample::PHOTOS.len());
    if let Some(shown) = shown {
        corner(CORNERS[1], Align2::RIGHT_BOTTOM).show(ui.ctx(), |ui| {
            let text = format!("Sample photo {shown} of {}: show the next ▶", sample::PHOTOS.len());
            let button = Button::new(text).fill(PANEL).min_size(vec2(0.0, 40.0)).wrap_mode(egui::TextWrapMode::Extend);
            if ui.add_enabled(!cx.table.is_looking, button).clicked() {
                cx.shell.ask(Request::SamplePhoto(shown));
            }
        });
    }
}
