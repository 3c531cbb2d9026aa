//! The few kinds of control that every panel is made of.

use super::theme::{self, ACCENT, BACKDROP, CARD, PANEL, PANEL_WIDTH, QUIET};
use egui::{
    Align, Button, Color32, ComboBox, Context, Frame, Id, Layout, Margin, Panel, Response, RichText, ScrollArea,
    TextEdit, Ui, vec2,
};

pub fn strong(text: impl Into<String>, size: f32) -> RichText {
    RichText::new(text).font(theme::bold(size))
}

pub fn note(ui: &mut Ui, text: impl Into<String>) -> Response {
    ui.label(RichText::new(text).size(theme::SMALL).color(QUIET))
}

pub fn coloured(ui: &mut Ui, colour: Color32, text: impl Into<String>) {
    ui.label(RichText::new(text).color(colour));
}

pub fn caption(ui: &mut Ui, text: &str) {
    ui.add_space(4.0);
    ui.label(strong(text, theme::SMALL).color(QUIET));
}

/// The one thing to press next, which Enter presses too.
pub fn primary(ui: &mut Ui, text: &str) -> bool {
    ui.add_sized([ui.available_width(), 48.0], primary_button(text)).clicked() || enter(ui)
}

pub fn primary_button(text: &str) -> Button<'static> {
    Button::new(strong(text, 22.0).color(BACKDROP)).fill(ACCENT)
}

pub fn enter(ui: &Ui) -> bool {
    ui.is_enabled() && !is_asking(ui.ctx()) && key(ui, egui::Key::Enter)
}

/// While a message waits for its answer, Enter is for that.
pub fn set_asking(ctx: &Context, is_asking: bool) {
    ctx.data_mut(|data| data.insert_temp(Id::unique("asking"), is_asking));
}

fn is_asking(ctx: &Context) -> bool {
    ctx.data(|data| data.get_temp(Id::unique("asking"))).unwrap_or(false)
}

pub fn wide(ui: &mut Ui, text: &str) -> Response {
    ui.add_sized([ui.available_width(), 38.0], Button::new(text).wrap())
}

/// A row of buttons, leaving out the `None`s. Gives the place in `texts` of the one pressed.
pub fn buttons(ui: &mut Ui, texts: &[Option<&str>]) -> Option<usize> {
    let count = texts.iter().flatten().count() as f32;
    let room = ui.available_width() - ui.spacing().item_spacing.x * (count - 1.0);
    let size = [theme::BODY, theme::BODY, theme::BODY, 17.0].get(count as usize).copied().unwrap_or(14.0);
    // Four only fit if each is as wide as its words.
    let letters = |text: &&str| if count > 3.0 { text.len() as f32 + 2.0 } else { 1.0 };
    let width = |text: &str| room * letters(&text) / texts.iter().flatten().map(letters).sum::<f32>();
    let mut pressed = None;
    ui.horizontal(|ui| {
        ui.spacing_mut().button_padding.x = 2.0;
        for (place, text) in texts.iter().enumerate() {
            if text.is_some_and(|text| {
                ui.add_sized([width(text), 38.0], Button::new(RichText::new(text).size(size)).truncate()).clicked()
            }) {
                pressed = Some(place);
            }
        }
    });
    pressed
}

/// A shortcut, unless the key is meant for a field, a list or a dialog.
pub fn key(ui: &Ui, key: egui::Key) -> bool {
    let taken = ui.memory(|memory| memory.top_modal_layer().is_some() || memory.focused().is_some());
    !taken && !egui::Popup::is_any_open(ui.ctx()) && ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, key))
}

pub fn small(ui: &mut Ui, text: &str) -> Response {
    ui.add(Button::new(RichText::new(text).size(theme::SMALL)))
}

pub fn chip(ui: &mut Ui, selected: bool, text: &str) -> Response {
    ui.add(Button::new(text).selected(selected).wrap_mode(egui::TextWrapMode::Extend))
}

/// A row of chips, one of them chosen. True when the choice changes.
pub fn chips<T: PartialEq>(
    ui: &mut Ui,
    value: &mut T,
    options: impl IntoIterator<Item = (T, impl AsRef<str>)>,
) -> bool {
    let mut changed = false;
    ui.horizontal_wrapped(|ui| {
        for (option, text) in options {
            if chip(ui, *value == option, text.as_ref()).clicked() && *value != option {
                (*value, changed) = (option, true);
            }
        }
    });
    changed
}

/// Equal chips in rows of `across`. Gives the place of the one pressed.
pub fn chip_grid(ui: &mut Ui, across: usize, chips: &[(bool, &str)]) -> Option<usize> {
    let mut pressed = None;
    for (row, chips) in chips.chunks(across).enumerate() {
        ui.columns(across, |columns| {
            for (column, (ui, &(selected, text))) in columns.iter_mut().zip(chips).enumerate() {
                ui.spacing_mut().button_padding.x = 2.0;
                let button = Button::new(RichText::new(text).size(17.0)).selected(selected);
                if ui.add_sized([ui.available_width(), 36.0], button).clicked() {
                    pressed = Some(row * across + column);
                }
            }
        });
    }
    pressed
}

/// The panel on the right. `contents` is called for the footer, which stays in view, and then for the part that scrolls.
pub fn side_panel(ui: &mut Ui, page: impl std::hash::Hash + std::fmt::Debug, mut contents: impl FnMut(&mut Ui, bool)) {
    let padded = |top, bottom| Frame::new().inner_margin(Margin { left: 16, right: 16, top, bottom });
    Panel::right("panel").exact_size(PANEL_WIDTH).resizable(false).frame(Frame::new().fill(PANEL)).show(ui, |ui| {
        Panel::bottom("footer").resizable(false).frame(padded(10, 12)).show(ui, |ui| contents(ui, true));
        ScrollArea::vertical().id_salt(page).auto_shrink(false).show(ui, |ui| {
            padded(12, 8).show(ui, |ui| contents(ui, false));
        });
    });
}

/// What to do next on the table.
pub fn instruction(ui: &mut Ui, text: &str) {
    card(ui, |ui| ui.label(strong(text, 21.0).color(ACCENT)));
}

pub fn card<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let framed = Frame::new().fill(CARD).corner_radius(10).inner_margin(12).show(ui, |ui| {
        ui.set_width(ui.available_width());
        contents(ui)
    });
    framed.inner
}

/// A name on the left and its control on the right.
pub fn row<R>(ui: &mut Ui, name: impl Into<RichText>, control: impl FnOnce(&mut Ui) -> R) -> R {
    let size = vec2(ui.available_width(), ui.spacing().interact_size.y);
    let laid_out = ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
        let result = control(ui);
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(egui::Label::new(name.into()).wrap()));
        result
    });
    laid_out.inner
}

/// A drop-down list. True when the choice changes.
pub fn pick<T: PartialEq>(ui: &mut Ui, name: &str, value: &mut T, options: Vec<(T, String)>) -> bool {
    let chosen = options.iter().find(|(option, _)| option == value).map_or("Choose", |(_, text)| text).to_owned();
    let mut changed = false;
    // A list that fits neither under its button nor over it would be pushed away from it.
    let (top, row) = (ui.cursor().top(), ui.spacing().interact_size.y);
    let room = top.max(ui.ctx().content_rect().bottom() - top - row) - row;
    let list = ComboBox::from_id_salt(name).selected_text(chosen).width(190.0).height(room).truncate();
    ui.allocate_ui(vec2(190.0, ui.spacing().interact_size.y), |ui| {
        let list = list.show_ui(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for (option, text) in options {
                if ui.selectable_label(*value == option, text).clicked() && *value != option {
                    (*value, changed) = (option, true);
                }
            }
        });
        list.response.accessible_name(name);
    });
    changed
}

pub fn field(ui: &mut Ui, name: &str, text: &mut String, example: &str, width: f32) -> Response {
    let edit = TextEdit::singleline(text).id_salt(name).hint_text(example).margin(vec2(8.0, 6.0));
    ui.add_sized([width, 36.0], edit).accessible_name(name)
}

/// As wide as the panel, and growing from that many lines.
pub fn text_box(ui: &mut Ui, name: &str, text: &mut String, example: &str, lines: u8) -> Response {
    let edit =
        if lines > 1 { TextEdit::multiline(text).desired_rows(lines.into()) } else { TextEdit::singleline(text) };
    ui.add(edit.id_salt(name).hint_text(example).margin(vec2(8.0, 6.0)).desired_width(f32::INFINITY))
        .accessible_name(name)
}

pub fn entered(ui: &Ui, field: &Response) -> bool {
    field.lost_focus() && ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, egui::Key::Enter))
}
