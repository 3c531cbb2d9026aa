//! Phones at the server, over loopback. Their own work runs on the same processors, and so counts against the server.

use super::visitor::Visitor;
use super::{Evening, Result, core};
use crate::app::{Preview, Tasks};
use crate::game::{Command, Player};
use crate::panels::MAP_THIS_TABLE;
use crate::rules::Ruleset;
use crate::serve::Server;
use crate::units::LengthUnit;
use crate::vision::photo::Photo;
use serde::Deserialize;
use std::net::Ipv4Addr;
use std::path::Path;
use std::sync::{Arc, mpsc};
use std::time::Instant;

fn serve(tasks: Tasks) -> Result<(Server, String)> {
    let server = core(Server::start((Ipv4Addr::LOCALHOST, 0).into(), tasks))?;
    let url = server.invitations().remove(0).url;
    Ok((server, url))
}

/// From the first byte of a photo to the last of its verdict picture, with odds. `size` is the words on a base size's
/// button. Gives the seconds, and the range as shown.
pub fn snap_to_verdict(jpeg: &[u8], size: &str, ends: [[f64; 2]; 2]) -> Result<(f64, String)> {
    let (_server, url) = serve(Tasks::new(Arc::new(|| {}), std::env::temp_dir()))?;
    let (mut phone, started) = (Visitor::join(&url, "snapper")?, Instant::now());
    phone.ask("photo", "to=snap", Some(jpeg))?;
    phone.picture()?;
    phone.press(size)?;
    phone.wait_for_work()?;
    phone.press(Ruleset::SIMPLES.title())?;
    verdict(&mut phone, ends, started)
}

fn verdict(phone: &mut Visitor, ends: [[f64; 2]; 2], started: Instant) -> Result<(f64, String)> {
    ends.into_iter().try_for_each(|end| phone.tap(end))?;
    phone.fetch("verdict", "", None)?;
    Ok((started.elapsed().as_secs_f64(), phone.words().lines().next().unwrap_or_default().into()))
}

/// A server, and the phone that has mapped its table.
pub struct MappedTable {
    phone: Visitor,
    _server: Server,
}

impl MappedTable {
    /// `size` is the words on a mat's button. It comes with the seconds from "Make the map" to the map.
    pub fn new(walk: &[Vec<u8>], size: &str, games_folder: &Path) -> Result<(Self, f64)> {
        let (_server, url) = serve(Tasks::new(Arc::new(|| {}), games_folder.into()))?;
        let mut phone = Visitor::join(&url, "walker")?;
        phone.press(MAP_THIS_TABLE)?;
        walk.iter().try_for_each(|jpeg| phone.ask("photo", "to=snap", Some(jpeg)))?;
        while phone.words().contains("Fitting them together") {
            phone.wait_for_change()?;
        }
        phone.press(size)?;
        let started = Instant::now();
        phone.press("Make the map")?;
        phone.wait_for_work()?;
        let seconds = started.elapsed().as_secs_f64();
        phone.press("Use this map")?;
        Ok((Self { phone, _server }, seconds))
    }

    /// As [`snap_to_verdict`], with no rules.
    pub fn snap_to_verdict(&mut self, jpeg: &[u8], ends: [[f64; 2]; 2]) -> Result<(f64, String)> {
        let started = Instant::now();
        self.phone.ask("photo", "to=snap", Some(jpeg))?;
        self.phone.picture()?;
        self.phone.wait_for_work()?;
        verdict(&mut self.phone, ends, started)
    }
}

/// As little of a look as says what to fetch next. A real phone reads the rest on its own processor.
#[derive(Deserialize)]
struct Glance {
    tag: String,
    screen: Option<GlancedScreen>,
}

#[derive(Deserialize)]
struct GlancedScreen {
    scene: GlancedScene,
}

#[derive(Deserialize)]
struct GlancedScene {
    picture: u64,
}

fn watch(phone: &Visitor) -> Result<()> {
    let (mut tag, mut picture) = (String::new(), phone.look["screen"]["scene"]["picture"].as_u64());
    loop {
        let glance: Glance = serde_json::from_slice(&phone.fetch("view", &format!("after={tag}"), None)?)?;
        tag = glance.tag;
        if let Some(new) = glance.screen.map(|screen| screen.scene.picture).filter(|new| picture != Some(*new)) {
            // The next update may have replaced it already.
            picture = phone.fetch("picture", &format!("id={new}"), None).ok().map(|_| new);
        }
    }
}

impl Evening {
    /// The seconds that the frames take, one straight after another, while so many phones fetch every screen and picture.
    pub fn watched_updates(self, frames: &[Vec<u8>], phones: usize) -> Result<f64> {
        let (wake, woken) = mpsc::channel();
        let tasks = Tasks::new(Arc::new(move || _ = wake.send(())), std::env::temp_dir());
        let (session, (server, url)) = (core(tasks.session(self.game))?, serve(tasks)?);
        core(session.send(Player::Table, Command::ChooseRules(Some(Ruleset::SIMPLES))))?;
        server.show(Some(&session), LengthUnit::Inch);
        let pictures = frames.iter().map(|frame| Ok(Preview::named("frame", Photo::decode(frame, "frame")?)));
        let (pictures, mut watchers) = (pictures.collect::<Result<Vec<_>>>()?, Vec::new());
        for number in 0..phones {
            let mut phone = Visitor::join(&url, &number.to_string())?;
            phone.press("Watch")?;
            phone.picture()?;
            watchers.push(std::thread::spawn(move || _ = watch(&phone)));
        }
        let started = Instant::now();
        for picture in pictures {
            session.show_photo(picture);
            while session.snapshot(Player::Table).is_looking {
                woken.recv()?;
            }
        }
        let seconds = started.elapsed().as_secs_f64();
        if watchers.iter().any(|watcher| watcher.is_finished()) {
            return Err("a phone stopped watching".into());
        }
        Ok(seconds)
    }
}
