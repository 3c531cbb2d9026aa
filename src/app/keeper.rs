//! Sees that no game is let go with something unsaved: when another takes its place on screen, or the program ends.

use super::Session;
use crate::disk::is_same_file;
use crate::game::Player;
use crate::session::BETWEEN_TRIES;
use std::io::{IsTerminal, Write};
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// What a shell gives for a program that was interrupted.
const INTERRUPTED: i32 = 130;

#[derive(Clone, Default)]
pub struct Keeper(Arc<Mutex<Vec<Session>>>);

impl Keeper {
    fn games(&self) -> MutexGuard<'_, Vec<Session>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Holds the game on screen, and those before it until they are safe and nothing else keeps their files open.
    pub fn follow(&self, shown: Option<&Session>) {
        let mut games = self.games();
        games.retain(|game| !shown.is_some_and(|shown| shown.is_same(game)));
        games.retain(|game| game.wind_down() || game.unsaved().is_some() || game.is_shared());
        games.extend(shown.cloned());
    }

    /// A game that is not being saved, with its warning.
    pub fn unsaved(&self) -> Option<(Session, String)> {
        self.games().iter().rev().find_map(|game| Some((game.clone(), game.unsaved()?)))
    }

    /// The one that is open already on this file.
    pub fn game_at(&self, path: &Path) -> Option<Session> {
        let is_there = |game: &&Session| game.snapshot(Player::Table).file.is_some_and(|own| is_same_file(&own, path));
        self.games().iter().find(is_there).cloned()
    }

    /// Waits for the photos that the games have accepted, and saves each game, elsewhere if it must.
    pub fn finish(&self) {
        let games = self.games().clone();
        for game in games {
            if game.wind_down() {
                tell("Saving the latest photo first…");
            }
            while game.wind_down() {
                std::thread::sleep(Duration::from_millis(50));
            }
            let spare = std::env::temp_dir().join(format!("tablesight-{}", std::process::id()));
            if let Some(path) = game.close(&spare) {
                tell(&format!("warning: the game could not be saved in its place, and is in {}", path.display()));
            }
            game.with_game(|game| game.log().let_go());
            // Only if it is empty.
            _ = std::fs::remove_dir(spare);
        }
    }

    /// On Ctrl-C, and when the system asks the program to end, every webcam is first put back as it was found and every
    /// game is saved. A second time ends it at once.
    pub fn finish_if_stopped(&self) {
        let mut keeper = Some(self.clone());
        // It fails only if the program that we are part of has a handler of its own.
        let _ = ctrlc::set_handler(move || {
            crate::devices::close_all();
            let Some(keeper) = keeper.take() else { std::process::exit(INTERRUPTED) };
            std::thread::spawn(move || keeper.stop());
        });
    }

    fn stop(&self) {
        self.finish();
        if let Some((_, warning)) = self.unsaved() {
            tell(&format!("warning: {warning} Ctrl+C again gives up what is not saved."));
        }
        // With nobody there to put it right, waiting would only hold up whoever asked it to end.
        while self.unsaved().is_some() && std::io::stderr().is_terminal() {
            std::thread::sleep(BETWEEN_TRIES);
            self.finish();
        }
        if self.unsaved().is_some() {
            tell("error: it was stopped before the latest play could be saved, and that is lost");
        }
        std::process::exit(INTERRUPTED);
    }
}

/// The terminal may have been closed, which is no reason not to save.
fn tell(words: &str) {
    _ = writeln!(std::io::stderr(), "{words}");
}
