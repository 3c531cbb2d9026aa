//! Colours and type that read from across a table.

use crate::overlay::{BOLD_FONT, Ink, MEDIUM_FONT};
use egui::{Color32, Context, CornerRadius, FontData, FontFamily, FontId, Margin, Stroke, TextStyle, Vec2, vec2};
use std::sync::Arc;

pub const BACKDROP: Color32 = colour(Ink::Shade);
pub const PANEL: Color32 = Color32::from_rgb(21, 26, 31);
pub const CARD: Color32 = Color32::from_rgb(32, 39, 47);
pub const CONTROL: Color32 = Color32::from_rgb(49, 59, 70);
pub const TEXT: Color32 = colour(Ink::Plain);
pub const QUIET: Color32 = colour(Ink::Quiet);
/// The example in an empty field, which must not pass for an answer.
const EXAMPLE: Color32 = Color32::from_rgb(104, 115, 128);
/// The next thing to press, and the thing being measured.
pub const ACCENT: Color32 = colour(Ink::Accent);
pub const GOOD: Color32 = colour(Ink::Good);
pub const BAD: Color32 = colour(Ink::Bad);
pub const SHADOW: Color32 = Color32::from_black_alpha(190);

pub const BODY: f32 = 19.0;
pub const SMALL: f32 = 16.0;

pub const PANEL_WIDTH: f32 = 400.0;

/// The window is laid out once for this size, and magnified to fill a larger one.
pub const LAYOUT: Vec2 = vec2(1366.0, 768.0);

pub const fn colour(ink: Ink) -> Color32 {
    let [red, green, blue] = ink.rgb();
    Color32::from_rgb(red, green, blue)
}

pub fn side_colour(side: Option<usize>) -> Color32 {
    colour(Ink::side(side))
}

pub fn bold(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("bold".into()))
}

pub fn install(ctx: &Context) {
    let mut fonts = egui::FontDefinitions::default();
    let fallbacks = fonts.families[&FontFamily::Proportional].clone();
    for (name, family, bytes) in
        [("Inter Medium", FontFamily::Proportional, MEDIUM_FONT), ("Inter Bold", bold(BODY).family, BOLD_FONT)]
    {
        fonts.font_data.insert(name.into(), Arc::new(FontData::from_static(bytes)));
        fonts.families.insert(family, [vec![name.to_owned()], fallbacks.clone()].concat());
    }
    ctx.set_fonts(fonts);
    ctx.set_theme(egui::Theme::Dark);
    ctx.all_styles_mut(style);
    ctx.options_mut(|options| {
        options.zoom_with_keyboard = false;
        // A careful press, or a slow frame in the middle of a quick one, is still a click.
        options.input_options.max_click_duration = 10.0;
    });
}

pub fn fit_to_window(ctx: &Context, large_text: bool) {
    let window = ctx.content_rect().size() * ctx.zoom_factor();
    let zoom = (window / LAYOUT).min_elem().clamp(0.7, 3.0) * if large_text { 1.2 } else { 1.0 };
    if (zoom - ctx.zoom_factor()).abs() > 0.02 {
        ctx.set_zoom_factor(zoom);
    }
}

fn style(style: &mut egui::Style) {
    style.text_styles = [
        (TextStyle::Small, FontId::proportional(SMALL)),
        (TextStyle::Body, FontId::proportional(BODY)),
        (TextStyle::Button, FontId::proportional(BODY)),
        (TextStyle::Monospace, FontId::monospace(BODY)),
        (TextStyle::Heading, bold(25.0)),
    ]
    .into();
    // Animation keeps an idle laptop redrawing the whole photo.
    style.animation_time = 0.0;
    style.scroll_animation = egui::style::ScrollAnimation::none();
    style.interaction.selectable_labels = false;

    let spacing = &mut style.spacing;
    spacing.item_spacing = vec2(8.0, 8.0);
    spacing.button_padding = vec2(12.0, 6.0);
    spacing.interact_size = vec2(36.0, 36.0);
    (spacing.icon_width, spacing.icon_width_inner, spacing.icon_spacing) = (22.0, 13.0, 8.0);
    (spacing.combo_height, spacing.menu_width, spacing.tooltip_width) = (520.0, 420.0, 420.0);
    (spacing.window_margin, spacing.menu_margin) = (Margin::same(20), Margin::same(10));
    spacing.scroll = egui::style::ScrollStyle { foreground_color: true, ..egui::style::ScrollStyle::solid() };

    let visuals = &mut style.visuals;
    (visuals.panel_fill, visuals.window_fill) = (PANEL, PANEL);
    (visuals.extreme_bg_color, visuals.faint_bg_color) = (BACKDROP, CARD);
    (visuals.weak_text_color, visuals.warn_fg_color, visuals.error_fg_color) = (Some(EXAMPLE), ACCENT, BAD);
    visuals.window_stroke = Stroke::new(1.0, CONTROL);
    (visuals.window_corner_radius, visuals.menu_corner_radius) = (CornerRadius::same(14), CornerRadius::same(10));
    visuals.selection.bg_fill = Color32::from_rgb(92, 74, 26);
    visuals.selection.stroke = Stroke::new(2.0, Color32::from_rgb(255, 222, 135));
    visuals.slider_trailing_fill = true;
    visuals.text_cursor.blink = false;
    let hovered = Color32::from_rgb(68, 81, 96);
    let widgets = &mut visuals.widgets;
    for (widget, fill) in [
        (&mut widgets.noninteractive, PANEL),
        (&mut widgets.inactive, CONTROL),
        (&mut widgets.hovered, hovered),
        (&mut widgets.active, hovered),
        (&mut widgets.open, hovered),
    ] {
        (widget.bg_fill, widget.weak_bg_fill) = (fill, fill);
        (widget.fg_stroke, widget.bg_stroke) = (Stroke::new(2.0, TEXT), Stroke::new(1.0, fill));
        (widget.corner_radius, widget.expansion) = (CornerRadius::same(8), 0.0);
    }
    widgets.noninteractive.bg_stroke = Stroke::new(1.0, CONTROL);
}
