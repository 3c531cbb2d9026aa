//! A walk round the table while it is being made: its photos so far, what gives its scale, and the map that they make.

use super::{Job, Preview, Session, Tasks, Ticket};
use crate::game::{Game, Result};
use crate::panels::{WalkAct, Walking};
use crate::rules::HouseRules;
use crate::units::PixelPoint;
use crate::vision::detect::{Progress, Underway};
use crate::vision::map::{self, MOST_PHOTOS, Mapped, Shot, SoFar, Yardsticks};
use std::sync::Arc;

#[derive(Default)]
pub struct Walk {
    shots: Vec<Arc<Shot>>,
    pub yardsticks: Yardsticks,
    /// With the table from above.
    pub made: Option<(Mapped, Arc<Preview>)>,
    failure: Option<String>,
    reading: Job<(Vec<Shot>, Vec<String>)>,
    mapping: Job<(Mapped, Arc<Preview>)>,
    /// How many photos the last check began with, and its answer.
    checked: (usize, Option<SoFar>),
    checking: Job<SoFar>,
    progress: Progress,
    /// Goes up with every change but a check's, which leaves the controls as they were.
    pub revision: u64,
}

impl Walk {
    pub fn walking(&self) -> Walking<'_> {
        Walking {
            photos: self.shots.len(),
            yardsticks: &self.yardsticks,
            so_far: self.checked.1.filter(|_| self.checked.0 == self.shots.len()),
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

    /// `read` gives more photos, and why any was left out.
    pub fn read(&mut self, read: impl FnOnce() -> Result<(Vec<Shot>, Vec<String>)> + Send + 'static, tasks: &Tasks) {
        self.unmake();
        self.reading = Job::start(&tasks.wake, read);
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
            WalkAct::Revise => {
                self.reading = Job::default();
                self.unmake();
            }
            WalkAct::Discard => {
                self.unmake();
                *self = Self { revision: self.revision, ..Self::default() };
            }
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
        self.progress.stop();
        (self.made, self.failure, self.mapping, self.progress) = Default::default();
        self.revision += 1;
    }

    pub fn poll(&mut self, tasks: &Tasks) {
        if let Some(checked) = self.checking.finished() {
            self.checked.1 = checked.ok();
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
        if is_idle && self.shots.len() >= 2 && self.checked.0 != self.shots.len() {
            self.checked = (self.shots.len(), None);
            let shots = self.shots.clone();
            let check = move || Ok(map::so_far(&Vec::from_iter(shots.iter().map(|it| &**it))));
            self.checking = Job::start(&tasks.wake, check);
        }
    }

    pub fn underway(&self) -> Option<Underway> {
        (self.mapping.is_running() || self.reading.is_running()).then(|| self.progress.now())
    }
}
