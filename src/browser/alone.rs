//! What a laptop would hold for the phone: its game, its walk and its queue. All of it is kept as it changes.

use super::{files, shelf, storage};
use crate::game::{Game, Player, Result, sample};
use crate::panels::{PhoneTab, SavedAct};
use crate::phones::{Common, HttpResult, Kept, Library, Phone, Shared, Showing, locked};
use crate::record::Hindrance;
use crate::session::{Session, Tasks, Wake};
use crate::units::{LengthUnit, sentence};
use serde::{Deserialize, Serialize};
use std::sync::Mutex;

const SETTINGS: &str = "settings";
// The photos that are still needed, as they were given.
const WALK: &str = "photos/walk/";
const SNAP: &str = "photos/snap";
const LATER: &str = "photos/game/";

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Settings {
    game: Option<String>,
    centimetres: bool,
    /// The game has photos that it has yet to look at.
    is_looking: bool,
    phone: Kept,
}

pub struct Alone {
    common: Common,
    /// As they are stored.
    settings: Mutex<Settings>,
    /// Why the last game did not open again, until the page has been told.
    untold: Mutex<Option<String>>,
}

impl std::ops::Deref for Alone {
    type Target = Common;

    fn deref(&self) -> &Common {
        &self.common
    }
}

fn photos(prefix: &str) -> impl Iterator<Item = Vec<u8>> {
    storage::keys(prefix).into_iter().flatten().filter_map(move |key| storage::get(&format!("{prefix}{key}")).ok()?)
}

impl Alone {
    /// As it was when the page was last closed.
    pub fn restored(wake: Wake) -> (Self, Phone) {
        let stored = storage::get(SETTINGS).ok().flatten().unwrap_or_default();
        let settings: Settings = serde_json::from_slice(&stored).and_then(crate::upgrade::read).unwrap_or_default();
        let unit = if settings.centimetres { LengthUnit::Centimetre } else { LengthUnit::Inch };
        let alone = Self {
            common: Common::new(Tasks { wake, shelf: shelf::shelf() }, unit),
            settings: settings.clone().into(),
            untold: Mutex::default(),
        };
        let opened = settings.game.map_or(Ok(()), |name| alone.press(SavedAct::Open(name)));
        let mut phone = Phone::restored(settings.phone, photos(WALK), photos(SNAP).next(), &alone);
        photos(LATER).for_each(|bytes| _ = phone.take_photo(PhoneTab::Game, &bytes, &alone));
        *locked(&alone.untold) = opened.err().map(|error| sentence(error) + ".");
        (alone, phone)
    }

    /// The photo is kept until it has been used, since the camera may take the page's memory for the next.
    pub fn take_photo(&self, phone: &mut Phone, to: PhoneTab, bytes: &[u8]) -> HttpResult<()> {
        phone.take_photo(to, bytes, self)?;
        let now = crate::host::now_ms();
        let key = match to {
            PhoneTab::Game => format!("{LATER}{now:014}"),
            _ if phone.kept(self).walk.is_some() => format!("{WALK}{now:014}"),
            _ => SNAP.into(),
        };
        locked(&self.settings).is_looking |= to == PhoneTab::Game;
        if let Err(cause) = storage::put(&key, bytes) {
            _ = storage::delete(&key);
            phone.tell(format!("That photo will be lost if this page is closed, as {cause}."));
        }
        Ok(())
    }

    /// Stores whatever has changed. Gives the warning to show, if it cannot.
    pub fn keep(&self, phone: &mut Phone) -> Option<String> {
        // A page shows no notice that was in its first look.
        locked(&self.untold).take().into_iter().for_each(|words| phone.tell(words));
        let Showing { game, unit, .. } = self.showing().clone();
        // Only the window has a use for it.
        game.iter().for_each(|game| drop(game.take_news()));
        let table = game.map(|game| game.snapshot(Player::Table));
        let now = Settings {
            game: table.as_ref().and_then(|table| Some(table.file.as_ref()?.to_str()?.into())),
            centimetres: unit == LengthUnit::Centimetre,
            is_looking: table.is_some_and(|table| table.is_looking),
            phone: phone.kept(self),
        };
        let mut stored = locked(&self.settings);
        let store = || -> Result<(), Hindrance> {
            let needed = [(WALK, now.phone.walk.is_some()), (SNAP, now.phone.has_snap), (LATER, now.is_looking)];
            needed.iter().filter(|(_, is_needed)| !is_needed).try_for_each(|(prefix, _)| storage::delete(prefix))?;
            storage::put(SETTINGS, &serde_json::to_vec(&now).unwrap_or_default())
        };
        let failure = (*stored != now).then(store)?.map(|()| *stored = now).err()?;
        Some(format!("Your choices are not being saved: {failure}. {}.", sentence(failure.cure())))
    }

    pub fn game(&self) -> Result<Session> {
        Ok(self.showing().game.clone().ok_or("no game is open; open one under Saved")?)
    }

    /// From a copy if it is all saved, so that play can go on meanwhile.
    pub fn report(&self) -> Result<Vec<u8>> {
        let game = self.game()?;
        match game.file() {
            Some(name) => files::report(&mut shelf::open(&name.to_string_lossy())?),
            None => game.with_game(files::report),
        }
    }

    pub fn import(&self, bytes: &[u8]) -> Result<()> {
        self.check_saved()?;
        self.press(SavedAct::Open(files::import(bytes)?))
    }

    fn check_saved(&self) -> Result<()> {
        let game = self.showing().game.clone();
        match game.map(|game| game.snapshot(Player::Table)) {
            Some(table) if table.unsaved.is_some() => {
                Err("the open game is not all saved; make room for it first".into())
            }
            Some(table) if table.is_looking => {
                Err("the open game is still looking at a photo; wait, or cancel that".into())
            }
            _ => Ok(()),
        }
    }

    fn show(&self, game: Option<Session>) {
        let mut showing = self.showing();
        (showing.game, showing.number) = (game, showing.number + 1);
    }
}

impl Library for Alone {
    fn games(&self) -> Vec<String> {
        shelf::names().unwrap_or_default()
    }

    fn press(&self, act: SavedAct) -> Result<()> {
        let play = |game: &dyn Fn() -> Result<Game>| {
            self.check_saved()?;
            self.tasks.session(game()?).map(|session| self.show(Some(session)))
        };
        match act {
            SavedAct::Open(name) => play(&|| Ok(shelf::open(&name)?))?,
            SavedAct::Sample => play(&sample::begin)?,
            SavedAct::SameTable => play(&|| self.game()?.with_game(|game| game.on_the_same_map()))?,
            SavedAct::Close => self.check_saved().map(|()| self.show(None))?,
            SavedAct::Delete(name) => shelf::delete(&name)?,
            SavedAct::Unit(unit) => self.showing().unit = unit,
        }
        Ok(())
    }
}

impl Shared for Alone {
    /// The players pass the one phone between them.
    fn hold(&self, _: &str, _: usize) -> HttpResult<()> {
        Ok(())
    }

    fn start_game(&self, game: &Session) -> Result<()> {
        self.check_saved()?;
        game.set_saved(true);
        game.file();
        self.show(Some(game.clone()));
        Ok(())
    }

    fn library(&self) -> Option<&dyn Library> {
        Some(self)
    }
}
