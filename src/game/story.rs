//! The players' own words for a battle report, and what they let it show.

use super::{Game, Result};
use crate::record::{Credits, Edit, Event, Frame, Sketch};
use crate::units::{EntryId, PictureId};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

const LONGEST_TEXT: usize = 10_000;
const MOST_SKETCHES: usize = 200;

/// Whatever is left out stays as it is, and empty text takes words back.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Words {
    pub title: Option<String>,
    pub players: Option<String>,
    pub scenario: Option<String>,
    pub result: Option<String>,
    pub captions: Vec<(Captioned, String)>,
    /// A later one wins. The photo `all` is each that the game has.
    pub showings: Vec<(Captioned, Showing)>,
    pub edits: Vec<(Captioned, Edit)>,
    /// These photos take the places that they have between them, in this order.
    pub order: Option<Vec<Captioned>>,
    /// Photos that are to show their marks, and to have their units ringed. Each may be `all`.
    pub marked: Vec<Captioned>,
    pub ringed: Vec<Captioned>,
}

/// How much of a photo a report shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Showing {
    /// Without the room, and not at all if it shows no game.
    Game,
    Whole,
    Out,
}

impl Showing {
    pub fn of(picture: PictureId, credits: &Credits) -> Self {
        match (credits.left_out.contains(&picture), credits.put_in.contains(&picture)) {
            (true, _) => Self::Out,
            (_, true) => Self::Whole,
            _ => Self::Game,
        }
    }

    fn give_to(self, pictures: &[PictureId], credits: &mut Credits) {
        for (showing, chosen) in [(Self::Whole, &mut credits.put_in), (Self::Out, &mut credits.left_out)] {
            chosen.retain(|picture| !pictures.contains(picture));
            chosen.extend(pictures.iter().filter(|_| showing == self));
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Captioned {
    Moment(EntryId),
    /// Its file's name, or its number from 1.
    Photo(String),
}

impl Words {
    pub fn check(&self) -> Result<()> {
        let said = [&self.title, &self.players, &self.scenario, &self.result].into_iter().flatten();
        let sketches = || self.edits.iter().flat_map(|(_, edit)| &edit.sketches);
        if sketches().any(|all| all.len() > MOST_SKETCHES) {
            return Err(format!("a photo takes {MOST_SKETCHES} marks at the most; delete some").into());
        }
        let labels =
            sketches().flatten().filter_map(|it| if let Sketch::Label { text, .. } = it { Some(text) } else { None });
        let said = said.chain(labels).chain(self.edits.iter().map(|(_, edit)| &edit.heading));
        match said.chain(self.captions.iter().map(|(_, text)| text)).map(|text| text.chars().count()).max() {
            Some(letters) if letters > LONGEST_TEXT => {
                Err(format!("one text has {letters} letters, over the limit of {LONGEST_TEXT}; shorten it").into())
            }
            _ => Ok(()),
        }
    }
}

impl Game {
    pub(super) fn narration(&self, words: Words) -> Result<Vec<Event>> {
        self.narration_awaiting(words, self.state().credits.awaited.clone())
    }

    /// Records the words now, before their photos, so that no break in a recording can lose them. Each call also gives
    /// their captions to the photos that have come since.
    pub fn narrate_ahead(&mut self, mut words: Words) -> Result<()> {
        words.check()?;
        let earlier =
            self.state().credits.awaited.clone().into_iter().map(|(name, text)| (Captioned::Photo(name), text));
        let mut awaited = BTreeMap::new();
        for (captioned, text) in earlier.chain(std::mem::take(&mut words.captions)) {
            match (self.entry_of(&captioned), captioned) {
                (Err(_), Captioned::Photo(name)) => _ = awaited.insert(name, text),
                (_, captioned) => words.captions.push((captioned, text)),
            }
        }
        let events = self.narration_awaiting(words, awaited)?;
        self.record(events)
    }

    /// At the end of a recording. Says which photos never came.
    pub fn give_up_captions(&mut self) -> Result<Vec<String>> {
        let names = self.state().credits.awaited.keys();
        let faults = names.filter_map(|name| self.entry_of(&Captioned::Photo(name.clone())).err());
        let faults = faults.map(|fault| fault.to_string()).collect();
        let events = self.narration_awaiting(Words::default(), BTreeMap::new())?;
        self.record(events).map(|()| faults)
    }

    fn narration_awaiting(&self, words: Words, awaited: BTreeMap<String, String>) -> Result<Vec<Event>> {
        words.check()?;
        let (state, old) = (self.state(), &self.state().credits);
        let or = |new: Option<String>, old: &str| new.as_deref().unwrap_or(old).trim().to_owned();
        let (players, scenario) = (or(words.players, &old.players), or(words.scenario, &old.scenario));
        let mut credits = Credits { players, scenario, result: or(words.result, &old.result), awaited, ..old.clone() };
        for (photo, showing) in &words.showings {
            showing.give_to(&self.pictures_to_show(photo, *showing)?, &mut credits);
        }
        let pictures = |photo: &Captioned| self.pictures_to_show(photo, Showing::Game);
        if let Some(order) = &words.order {
            credits.order = order.iter().map(pictures).collect::<Result<Vec<_>>>()?.concat();
        }
        let mut edits = state.edits.clone();
        for (photo, edit) in &words.edits {
            edits.extend(pictures(photo)?.into_iter().map(|picture| (picture, edit.clone())));
        }
        for photo in &words.marked {
            pictures(photo)?.into_iter().for_each(|it| edits.entry(it).or_default().is_marked = true);
        }
        for photo in &words.ringed {
            pictures(photo)?.into_iter().for_each(|it| edits.entry(it).or_default().is_ringed = true);
        }
        edits.retain(|picture, edit| *edit != state.edits.get(picture).cloned().unwrap_or_default());
        let old_title = state.title.as_deref().unwrap_or_default();
        let title = words.title.map(|title| title.trim().to_owned()).filter(|title| title != old_title);
        let mut events = Vec::from_iter(title.map(Event::Title));
        events.extend((credits != *old).then_some(Event::Credits(credits)));
        events.extend(edits.into_iter().map(|(picture, edit)| Event::Edited { picture, edit }));
        for (captioned, text) in words.captions {
            let (entry, text) = (self.entry_of(&captioned)?, text.trim().to_owned());
            let is_new = state.captions.get(&entry).map_or("", String::as_str) != text;
            events.extend(is_new.then_some(Event::Caption { entry, text }));
        }
        Ok(events)
    }

    /// All that the players have said, with the captions of photos, for telling the same photos again.
    pub fn words(&self) -> Words {
        let (state, Credits { players, scenario, result, .. }) = (self.state(), self.state().credits.clone());
        let caption =
            |(entry, name): (EntryId, &str)| Some((Captioned::Photo(name.into()), state.captions.get(&entry)?.clone()));
        let (title, captions) = (state.title.clone(), self.photos().filter_map(caption).collect());
        let showing = |it: &Frame| (Captioned::Photo(it.photo.clone()), Showing::of(it.picture, &state.credits));
        let showings = self.log.frames().map(showing).filter(|(_, showing)| *showing != Showing::Game).collect();
        let named = |picture: &PictureId| {
            Some(Captioned::Photo(self.log.frames().find(|it| it.picture == *picture)?.photo.clone()))
        };
        let edits = state.edits.iter().filter_map(|(picture, edit)| Some((named(picture)?, edit.clone()))).collect();
        let (players, scenario, result) = (Some(players), Some(scenario), Some(result));
        Words { title, players, scenario, result, captions, showings, edits, ..Words::default() }
    }

    /// Photos from two folders or phones may have one name, which is enough to hide them but not to publish them.
    pub fn pictures_to_show(&self, photo: &Captioned, showing: Showing) -> Result<Vec<PictureId>> {
        let frames = || self.log.entries().iter().filter_map(|entry| Some((entry.id, entry.frame()?)));
        let name = if let Captioned::Photo(name) = photo { name.as_str() } else { "" };
        let named: Vec<_> =
            frames().filter(|(_, it)| name == "all" || it.photo == name).map(|it| it.1.picture).collect();
        if named.len() > 1 && name != "all" && showing == Showing::Whole {
            return Err(format!("several photos are named {name}; give the number of the one that you mean").into());
        } else if !named.is_empty() {
            return Ok(named);
        }
        let entry = self.entry_of(photo)?;
        Ok(frames().filter(|(id, _)| *id == entry).map(|(_, frame)| frame.picture).collect())
    }

    fn photos(&self) -> impl Iterator<Item = (EntryId, &str)> {
        self.log.entries().iter().filter_map(|entry| Some((entry.id, &*entry.frame()?.photo)))
    }

    pub fn entry_of(&self, captioned: &Captioned) -> Result<EntryId> {
        match captioned {
            Captioned::Moment(entry) if self.log.entries().iter().any(|it| it.id == *entry) => Ok(*entry),
            Captioned::Moment(_) => Err("this game has no such moment; choose one in the replay".into()),
            Captioned::Photo(wanted) => {
                let numbered = || self.photos().nth(wanted.parse::<usize>().ok()?.checked_sub(1)?);
                let found = self.photos().find(|(_, name)| name == wanted).or_else(numbered);
                let count = self.state().frames;
                let cure = format!("give a photo's file name, or its number from 1 to {count}");
                Ok(found.ok_or_else(|| format!("this game has no photo {wanted} to caption or show; {cure}"))?.0)
            }
        }
    }
}
