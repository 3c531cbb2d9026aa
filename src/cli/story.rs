//! The options that give a battle report the players' own words, and say what it shows.

use crate::game::terms::Showing;
use crate::game::{Captioned, Words};

#[derive(clap::Args)]
#[command(next_help_heading = "The story, which is kept in the game")]
pub struct StoryArgs {
    /// The heading of the battle report
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// Who played
    #[arg(long, value_name = "TEXT")]
    players: Option<String>,
    /// What was fought over
    #[arg(long, value_name = "TEXT")]
    scenario: Option<String>,
    /// Who won, and how
    #[arg(long, value_name = "TEXT")]
    result: Option<String>,
    /// A photo's file name or number, and its caption; may be repeated
    #[arg(long = "caption", value_name = "PHOTO=TEXT", value_parser = caption)]
    captions: Vec<(Captioned, String)>,
}

impl StoryArgs {
    pub fn words(&self) -> Words {
        let [title, players, scenario, result] =
            [&self.title, &self.players, &self.scenario, &self.result].map(Clone::clone);
        Words { title, players, scenario, result, captions: self.captions.clone(), ..Words::default() }
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Photos, each by its file name or number, or all; the choice is kept in the game")]
pub struct ShowingArgs {
    /// Show it whole, with the room, even if it shows no game
    #[arg(long, value_name = "PHOTO")]
    put_in: Vec<String>,
    /// Show only the game in it, as is usual
    #[arg(long, value_name = "PHOTO")]
    game_only: Vec<String>,
    /// Do not show it
    #[arg(long, value_name = "PHOTO")]
    leave_out: Vec<String>,
    /// Draw each squad's arrow and losses on it, or the marks that were drawn in the app
    #[arg(long, value_name = "PHOTO")]
    marks: Vec<String>,
    /// Ring every unit in it, and draw each move and shot
    #[arg(long, value_name = "PHOTO")]
    rings: Vec<String>,
}

impl ShowingArgs {
    pub fn added_to(&self, words: Words) -> Words {
        let [marked, ringed] =
            [&self.marks, &self.rings].map(|all| all.iter().cloned().map(Captioned::Photo).collect());
        Words { showings: self.showings(), marked, ringed, ..words }
    }

    /// A photo that is named is an exception to `all`. Otherwise the more private choice wins.
    fn showings(&self) -> Vec<(Captioned, Showing)> {
        let options =
            [(&self.put_in, Showing::Whole), (&self.game_only, Showing::Game), (&self.leave_out, Showing::Out)];
        let mut chosen: Vec<_> =
            options.into_iter().flat_map(|(photos, it)| photos.iter().map(move |photo| (photo, it))).collect();
        chosen.sort_by_key(|(photo, _)| *photo != "all");
        chosen.into_iter().map(|(photo, showing)| (Captioned::Photo(photo.clone()), showing)).collect()
    }
}

fn caption(typed: &str) -> Result<(Captioned, String), String> {
    let (photo, text) = typed.split_once('=').ok_or("give a photo and its caption, as in \"3=The tank arrives\"")?;
    Ok((Captioned::Photo(photo.trim().into()), text.into()))
}
