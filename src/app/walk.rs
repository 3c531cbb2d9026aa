//! A walk round the table while it is being made: its photos so far, what gives its scale, and the map that they make.

use super::{Job, Preview, Session, Tasks, Ticket};
use crate::devices::Filmed;
use crate::devices::opencv::open_film;
use crate::disk::{gather, is_meant_as_photo};
use crate::game::{Game, Result};
use crate::panels::{WalkAct, Walking};
use crate::rules::HouseRules;
use crate::units::PixelPoint;
use crate::vision::detect::{Progress, Underway};
use crate::vision::map::{self, MOST_PHOTOS, MapError, Mapped, Shot, SoFar, Stills, Yardsticks};
use crate::vision::photo::{Dated, Photo, file_name};
use rayon::prelude::*;
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Default)]
pub struct Walk {
    shots: Vec<Arc<Shot>>,
    yardsticks: Yardsticks,
    /// With the table from above.
    pub made: Option<(Mapped, Arc<Preview>)>,
    failure: Option<String>,
    reading: Job<(Vec<Shot>, Vec<String>)>,
    mapping: Job<(Mapped, Arc<Preview>)>,
    /// With how many photos it was worked out from.
    so_far: Option<(usize, SoFar)>,
    checking: Job<(usize, SoFar)>,
    /// How many photos the last check began with.
    checked: usize,
    progress: Progress,
    /// Goes up with every change but a check's, which leaves the controls as they were.
    pub revision: u64,
}

/// From photos, their folders or one film, with why any was left out.
pub fn read_walk(chosen: &[PathBuf]) -> Result<(Vec<Shot>, Vec<String>)> {
    if let [path] = chosen
        && path.is_file()
        && !is_meant_as_photo(path)
    {
        let (mut film, mut stills) = (open_film(path)?, Stills::default());
        while let Some(Filmed { pixels, seconds }) = film.next_look() {
            stills.offer(seconds[0], pixels);
        }
        return Ok((stills.into_shots(&file_name(path)), Vec::from_iter(film.early_end())));
    }
    let mut roll = gather(chosen, None)?;
    if roll.photos.len() > MOST_PHOTOS {
        return Err(MapError::Count(roll.photos.len()).into());
    }
    let read = |Dated { path, .. }: &Dated| Photo::open(path).map(|photo| Shot::new(file_name(path), &photo));
    let mut shots = Vec::new();
    // Two at a time, since a whole photo may take 200 MB.
    for shot in roll.photos.chunks(2).flat_map(|two| two.par_iter().map(read).collect::<Vec<_>>()) {
        shot.map_or_else(|error| roll.left_out.push(error.to_string()), |shot| shots.push(shot));
    }
    Ok((shots, roll.left_out))
}

impl Walk {
    pub fn walking(&self) -> Walking<'_> {
        Walking {
            photos: self.shots.len(),
            yardsticks: &self.yardsticks,
            so_far: self.so_far.filter(|(photos, _)| *photos == self.shots.len()).map(|(_, so_far)| so_far),
            mapped: self.made.as_ref().map(|(mapped, _)| mapped),
            failure: self.failure.as_deref(),
            is_busy: self.underway().is_some(),
        }
    }

    /// A photo that it has already changes nothing.
    pub fn add(&mut self, shot: Shot) -> Result<()> {
        if !self.shots.iter().any(|own| own.is_same(&shot)) {
            if self.shots.len() >= MOST_PHOTOS {
                return Err(format!("a walk has at most {MOST_PHOTOS} photos; make the map, or start again").into());
            }
            self.shots.push(Arc::new(shot));
            self.unmake();
        }
        Ok(())
    }

    pub fn read(&mut self, chosen: Vec<PathBuf>, tasks: &Tasks) {
        self.unmake();
        self.reading = Job::start(&tasks.wake, move || read_walk(&chosen));
    }

    /// Gives the game that begins on the map, once the players take that. `turn` is a place in a server's queue.
    pub fn press(
        &mut self,
        act: WalkAct,
        typed: &str,
        tasks: &Tasks,
        turn: Option<Ticket>,
        rules: Option<HouseRules>,
    ) -> Result<Option<Session>> {
        match act {
            WalkAct::Scale(scale) => {
                self.yardsticks = scale.given(typed)?;
                self.unmake();
            }
            WalkAct::Make => self.make(tasks, turn),
            WalkAct::Revise => self.unmake(),
            WalkAct::Discard => *self = Self { revision: self.revision + 1, ..Self::default() },
            WalkAct::Accept => {
                let (mapped, _) = self.made.as_ref().ok_or("the map has not been made yet")?;
                return tasks.session(Game::on_map(mapped, self.yardsticks.bases.clone(), rules)?).map(Some);
            }
        }
        Ok(None)
    }

    pub fn strike_out(&mut self, pixel: PixelPoint, reach_px: f64) {
        self.made.iter_mut().for_each(|(mapped, _)| mapped.strike_out(pixel, reach_px));
        self.revision += 1;
    }

    fn make(&mut self, tasks: &Tasks, turn: Option<Ticket>) {
        self.unmake();
        let (shots, yardsticks, progress) = (self.shots.clone(), self.yardsticks.clone(), self.progress.clone());
        let make = move || {
            let mapped = map::survey(&Vec::from_iter(shots.iter().map(|it| &**it)), &yardsticks, &progress)?;
            let picture = Preview::named("The map", mapped.table.map_picture().ok_or("the map has no picture")?);
            Ok((mapped, picture))
        };
        self.mapping = Job::start(&tasks.wake, move || match turn {
            Some(turn) => turn.run(make),
            None => make(),
        });
    }

    fn unmake(&mut self) {
        (self.made, self.failure, self.mapping, self.progress) = Default::default();
        self.revision += 1;
    }

    pub fn poll(&mut self, tasks: &Tasks) {
        if let Some(checked) = self.checking.finished() {
            self.so_far = checked.ok();
        }
        if let Some(read) = self.reading.finished() {
            let (shots, mut faults) = read.unwrap_or_else(|failure| (Vec::new(), vec![failure]));
            faults.extend(shots.into_iter().try_for_each(|shot| self.add(shot)).err().map(|error| error.to_string()));
            (self.failure, self.revision) = (faults.into_iter().next(), self.revision + 1);
        }
        if let Some(made) = self.mapping.finished() {
            (self.failure, self.made, self.revision) = (made.as_ref().err().cloned(), made.ok(), self.revision + 1);
        }
        let is_idle = !self.checking.is_running() && self.underway().is_none();
        if is_idle
            && self.shots.len() >= 2
            && std::mem::replace(&mut self.checked, self.shots.len()) != self.shots.len()
        {
            let shots = self.shots.clone();
            let check = move || Ok((shots.len(), map::so_far(&Vec::from_iter(shots.iter().map(|it| &**it)))));
            self.checking = Job::start(&tasks.wake, check);
        }
    }

    pub fn underway(&self) -> Option<Underway> {
        (self.mapping.is_running() || self.reading.is_running()).then(|| self.progress.now())
    }
}
