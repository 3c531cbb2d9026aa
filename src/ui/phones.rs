//! Letting phones join: the server while it runs, and the code that they scan.

use super::context::Shell;
use super::theme::{ACCENT, BAD, GOOD};
use super::widgets::{self, coloured, note, strong};
use crate::app::Session;
use crate::game::Result;
use crate::serve::{IF_IT_DOES_NOT_OPEN, Invitation, Server, USUAL_PORT};
use crate::units::counted;
use egui::{Color32, Context, Id, Modal, Rect, Sense, Ui, Vec2, vec2};
use std::net::Ipv4Addr;
use std::time::Duration;

/// A test is never reached from the network.
const LISTEN_ON: Ipv4Addr = if cfg!(test) { Ipv4Addr::LOCALHOST } else { Ipv4Addr::UNSPECIFIED };
const CODE_SIDE: f32 = 380.0;
/// The blank margin that a scanner needs, in squares.
const QUIET_ZONE: usize = 4;

#[derive(Default)]
pub struct Phones {
    pub server: Option<Server>,
    is_shown: bool,
    /// Which of this computer's networks the code is for.
    network: usize,
}

impl Phones {
    pub fn let_join(&mut self, shell: &Shell) -> Result<()> {
        if self.server.is_none() {
            let start = |port| Server::start((LISTEN_ON, port).into(), shell.tasks.clone());
            self.server = Some(start(USUAL_PORT).or_else(|_| start(0))?);
        }
        self.is_shown = true;
        Ok(())
    }

    pub fn follow(&self, game: Option<&Session>, shell: &Shell) {
        self.server.iter().for_each(|server| server.show(game, shell.store.settings.options.unit()));
    }

    pub fn show(&mut self, ctx: &Context) {
        let Some(server) = self.server.as_ref().filter(|_| self.is_shown) else { return };
        // A phone may join, or the computer move to a hotspot, while the code is up.
        ctx.request_repaint_after(Duration::from_secs(1));
        let invitations = server.invitations();
        let Some(invitation) = invitations.get(self.network).or(invitations.first()) else { return };
        let modal = Modal::new(Id::unique("phones")).show(ctx, |ui| {
            ui.horizontal_top(|ui| {
                code(ui, invitation);
                ui.add_space(12.0);
                ui.vertical(|ui| {
                    ui.set_width(480.0);
                    ui.heading("Scan this with a phone's camera");
                    ui.add(egui::Label::new(strong(&invitation.url, 17.0).color(ACCENT)).selectable(true).wrap());
                    match server.phones() {
                        _ if invitation.address.ip().is_loopback() => {
                            coloured(ui, BAD, "This computer is on no network, so no phone can reach it yet.")
                        }
                        0 => _ = ui.label("No phone has joined yet."),
                        count => coloured(ui, GOOD, format!("{} joined.", counted(count, "phone"))),
                    }
                    note(ui, IF_IT_DOES_NOT_OPEN);
                    if invitations.len() > 1 {
                        let networks = invitations.iter().map(|it| it.address.ip().to_string()).enumerate().collect();
                        widgets::row(ui, "This computer's address", |ui| {
                            widgets::pick(ui, "Network", &mut self.network, networks)
                        });
                    }
                    note(ui, "Anyone with the code can see and play this game. A new code shuts them all out.");
                    widgets::buttons(ui, &[Some("New code"), Some("Stop"), Some("Done")])
                })
                .inner
            })
            .inner
        });
        self.is_shown = !modal.should_close() && matches!(modal.inner, None | Some(0));
        match modal.inner {
            Some(0) => server.change_key(),
            Some(1) => self.server = None,
            _ => {}
        }
    }
}

fn code(ui: &mut Ui, invitation: &Invitation) {
    let (rows, (room, _)) = (invitation.squares(), ui.allocate_exact_size(Vec2::splat(CODE_SIDE), Sense::hover()));
    let side = CODE_SIDE / (rows.len() + 2 * QUIET_ZONE) as f32;
    // A mesh has no soft edges, which would show as a grid between the squares.
    let mut squares = egui::Mesh::default();
    squares.add_colored_rect(room, Color32::WHITE);
    for (down, row) in rows.iter().enumerate() {
        for (across, _) in row.iter().enumerate().filter(|(_, is_dark)| **is_dark) {
            let corner = room.min + side * vec2((across + QUIET_ZONE) as f32, (down + QUIET_ZONE) as f32);
            squares.add_colored_rect(Rect::from_min_size(corner, Vec2::splat(side)), Color32::BLACK);
        }
    }
    ui.painter().add(squares);
}
