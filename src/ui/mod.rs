//! The window. Its screens draw a view of the game and send commands; they decide nothing.

mod author;
mod bar;
mod blocks;
mod canvas;
mod context;
mod dice;
mod forces;
mod game_screen;
mod handles;
mod lone_photo;
mod magnifier;
mod paint;
mod phones;
mod play;
mod replay;
mod resume;
mod roll;
mod ruler;
mod set_up;
mod start;
mod story;
mod table_view;
mod terrain;
#[cfg(test)]
pub mod tests;
mod theme;
mod underway;
mod walk;
mod widgets;
mod window;

use crate::app::{Store, system_dialog};
use crate::game::Result;
use std::path::PathBuf;
use std::sync::Arc;

/// Opens the window, on any files that are given, and returns when it is closed.
pub fn run(files: Vec<PathBuf>) -> Result<()> {
    let viewport = egui::ViewportBuilder::default()
        .with_app_id("tablesight")
        .with_icon(eframe::icon_data::from_png_bytes(include_bytes!("../../packaging/tablesight.png"))?)
        .with_inner_size(theme::LAYOUT)
        .with_min_inner_size(theme::LAYOUT * 0.6)
        .with_maximized(true);
    let open: eframe::AppCreator = Box::new(|creation| {
        let window = window::Window::new(&creation.egui_ctx, Store::usual_folder(), Arc::new(system_dialog), files);
        window.keeper.finish_if_stopped();
        Ok(Box::new(window))
    });
    eframe::run_native("Tablesight", eframe::NativeOptions { viewport, ..Default::default() }, open).map_err(|error| {
        // The window system's errors begin with the place in its source that raised them.
        let cause = error.to_string();
        let cause = cause.rsplit(": ").next().unwrap_or_default().trim_end_matches('.');
        let cure = if cfg!(windows) { "install its graphics card's driver" } else { "run it on a desktop" };
        format!("cannot open a window ({cause}); {cure}, or see `tablesight --help` for the commands").into()
    })
}
