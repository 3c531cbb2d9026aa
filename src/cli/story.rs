//! The options that give a battle report the players' own words.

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
        Words { title, players, scenario, result, captions: self.captions.clone(), showings: Vec::new() }
    }
}

fn caption(typed: &str) -> Result<(Captioned, String), String> {
    let (photo, text) = typed.split_once('=').ok_or("give a photo and its caption, as in \"3=The tank arrives\"")?;
    Ok((Captioned::Photo(photo.trim().into()), text.into()))
}
