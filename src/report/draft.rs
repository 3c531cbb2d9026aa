//! The report as its author works on it: a page for each photo.

use super::caption::plain_caption;
use super::deeds::sketches;
use super::page::ROOM;
use super::selection::Selection;
use super::story::{Scene, Story};
use crate::game::terms::Showing;
use crate::panels::DraftPage;
use crate::record::Log;
use crate::units::EntryId;

/// In the report's order, with the photos that are left out, so that they can be put back.
pub fn draft(game: &Log) -> Vec<DraftPage> {
    let (story, last) = (Story::of(game, &Selection::default(), ROOM), game.state());
    let page = |scene: &Scene| {
        let picture = scene.picture()?;
        Some(DraftPage {
            picture,
            usual_heading: scene.usual_heading(last),
            words: last.captions.get(&EntryId(picture.0)).cloned().unwrap_or_default(),
            usual_words: plain_caption(scene, last),
            showing: Showing::of(picture, &last.credits),
            is_placed: scene.unplaced.is_none(),
            edit: scene.edit(last),
            proposed: sketches(scene, last),
        })
    };
    let mut seen = std::collections::BTreeSet::new();
    story.scenes.iter().filter_map(page).filter(|it| seen.insert(it.picture)).collect()
}
