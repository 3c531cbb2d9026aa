//! Choosing where the pictures come from.

use crate::app::{Device, FileAction, Job, Origin};
use crate::game::terms::Paper;
use crate::ui::context::{Cx, Request, Shell};
use crate::ui::theme::{self, BACKDROP, BAD, QUIET, TEXT};
use crate::ui::widgets::{self, caption, coloured, note};
use crate::units::sentence;
use egui::{Align2, Color32, FontId, Rect, Ui, Vec2, vec2};

pub struct Sources {
    listing: Job<Vec<Device>>,
    /// Each with the picture size chosen for it, if that is not its best.
    devices: Vec<(Device, Option<[u32; 2]>)>,
    address: String,
    problem: Option<String>,
}

impl Sources {
    pub fn new(shell: &Shell) -> Self {
        Self { listing: shell.tasks.list_cameras(), devices: Vec::new(), address: String::new(), problem: None }
    }

    pub fn panel(&mut self, ui: &mut Ui, cx: &mut Cx) {
        if let Some(devices) = self.listing.finished() {
            self.devices = devices.unwrap_or_default().into_iter().map(|device| (device, None)).collect();
        }
        ui.heading("Choose a camera");
        let known: Vec<_> = cx
            .shell
            .store
            .settings
            .tables
            .iter()
            .take(3)
            .map(|table| (table.origin.clone(), table.calibration.size_in()))
            .collect();
        if !known.is_empty() {
            caption(ui, "Tables set up before");
        }
        for (origin, size_in) in known {
            if widgets::buttons(ui, &[Some(&format!("{}: {origin}", super::size_in_words(size_in)))]).is_some() {
                cx.shell.ask(Request::UseCamera(origin));
            }
        }
        self.webcams(ui, cx);
        caption(ui, "A phone's video address");
        let example = "like 192.168.1.20:8080/video";
        let typed = widgets::field(ui, "Stream address", &mut self.address, example, ui.available_width());
        self.problem.take_if(|_| typed.changed());
        if widgets::wide(ui, "Connect").clicked() || widgets::entered(ui, &typed) {
            match Origin::stream(&self.address) {
                Ok(origin) => cx.shell.ask(Request::UseCamera(origin)),
                Err(error) => self.problem = Some(sentence(error)),
            }
        }
        if let Some(problem) = &self.problem {
            coloured(ui, BAD, problem);
        }
        caption(ui, "Or");
        match widgets::buttons(ui, &[Some("Watch a folder"), Some("Play a video")]) {
            Some(0) => cx.shell.browse(FileAction::WatchFolder),
            Some(_) => cx.shell.browse(FileAction::PlayVideo),
            None => {}
        }
        print_buttons(ui, cx);
    }

    fn webcams(&mut self, ui: &mut Ui, cx: &mut Cx) {
        caption(ui, "Webcams");
        for (device, size) in &mut self.devices {
            let origin = device.origin(*size);
            if widgets::buttons(ui, &[Some(&origin.to_string())]).is_some() {
                cx.shell.ask(Request::UseCamera(origin));
            }
            if let Some(problem) = &device.problem {
                note(ui, format!("It cannot be opened just now: {problem}"));
            }
            let sizes = device.sizes().into_iter().enumerate();
            let sizes: Vec<_> = sizes
                .map(|(place, size)| (Some(size).filter(|_| place > 0), format!("{} × {}", size[0], size[1])))
                .collect();
            if sizes.len() > 1 {
                widgets::row(ui, "Picture size", |ui| {
                    widgets::pick(ui, &format!("Picture size of camera {}", device.index), size, sizes)
                });
            }
        }
        let words = match (self.listing.is_running(), self.devices.len()) {
            (true, _) => "Looking…",
            (false, 0) => "None is plugged in.",
            (false, _) => "",
        };
        if widgets::row(ui, words, |ui| widgets::small(ui, "Look again").clicked()) {
            self.listing = cx.shell.tasks.list_cameras();
        }
    }
}

pub fn print_buttons(ui: &mut Ui, cx: &mut Cx) {
    caption(ui, "Cards and chessboard to print");
    if let Some(pressed) = widgets::buttons(ui, &[Some("For A4"), Some("For US Letter")]) {
        cx.shell.browse(FileAction::PrintTargets([Paper::A4, Paper::Letter][pressed]));
    }
}

/// How to lay the table out, shown until there is a picture of it.
pub fn diagram(ui: &Ui) {
    let (room, painter) = (ui.available_rect_before_wrap(), ui.painter());
    let table = Rect::from_center_size(room.center() - vec2(0.0, 40.0), vec2(600.0, 400.0).min(room.size() * 0.7));
    painter.rect_filled(table, 2, Color32::from_rgb(58, 92, 48));
    for (number, corner) in
        [Align2::LEFT_TOP, Align2::RIGHT_TOP, Align2::RIGHT_BOTTOM, Align2::LEFT_BOTTOM].into_iter().enumerate()
    {
        let card = corner.align_size_within_rect(Vec2::splat(64.0), table);
        painter.rect_filled(card, 0, TEXT);
        painter.rect_filled(card.shrink(8.0), 0, BACKDROP);
        painter.text(card.center(), Align2::CENTER_CENTER, number, theme::bold(28.0), TEXT);
    }
    painter.text(
        table.center(),
        Align2::CENTER_CENTER,
        "Hang the camera over the middle,\nso that it sees all four corners.",
        theme::bold(25.0),
        TEXT,
    );
    let below = table.center_bottom() + vec2(0.0, 24.0);
    painter.text(
        below,
        Align2::CENTER_TOP,
        "Lay the four cards flush in the corners, 0 to 3 clockwise.",
        theme::bold(21.0),
        TEXT,
    );
    painter.text(
        below + vec2(0.0, 34.0),
        Align2::CENTER_TOP,
        "No printer? You can click the corners instead.",
        FontId::proportional(theme::BODY),
        QUIET,
    );
}
