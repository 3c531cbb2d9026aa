//! The slow halves of a game's work: each is started off the lock, and its answer is taken in later.

use super::Worker;
use crate::game::{Arrival, Observed, PHOTOS_LOOKED_AHEAD, Result, Seen, named_sides};
use crate::session::saving::without_paths;
use crate::session::{Job, News, Origin, Preview, Wake};
use crate::table::Base;
use crate::units::{UnitId, sentence};
use crate::vision::track::Later;
use std::sync::Arc;

impl Worker {
    /// Takes in whatever the jobs have finished, and starts what is waiting. It never waits for them. Gives the
    /// listener, to be woken once the lock is let go.
    pub fn advance(&mut self) -> Option<Wake> {
        let steps = [
            Self::accept_photo,
            Self::accept_base,
            Self::accept_review,
            Self::ring_the_rest,
            Self::start_review,
            Self::start_observing,
            Self::start_fitting,
            Self::remember_armies,
        ];
        let failures: Vec<_> = steps.into_iter().filter_map(|step| Some(step(self).err()?.to_string())).collect();
        self.news
            .extend(failures.into_iter().map(News::Failed).chain(self.camera.iter().flat_map(|it| it.take_news())));
        if self.saving.is_due() {
            self.save();
        }
        self.listener.clone()
    }

    fn start_observing(&mut self) -> Result<()> {
        if self.held
            || self.observing.is_running()
            || self.ringing.is_running()
            || self.view.state.calibration.is_none()
        {
            return Ok(());
        }
        if let Some(picture) = self.waiting.pop_front().or_else(|| self.camera.as_ref()?.take_still()) {
            let later = self.waiting.iter().take(PHOTOS_LOOKED_AHEAD).map(|it| it.photo().clone());
            let arrival = match self.camera.as_ref().map(|camera| camera.state().origin) {
                None | Some(Origin::Folder { .. }) => {
                    Arrival::Taken(later.map(|it| Box::new(|| Some(it)) as Later).collect())
                }
                Some(_) => Arrival::Filmed,
            };
            match self.game.begin_observing(picture.source.clone(), arrival) {
                Ok(observation) => {
                    self.observed = Some(picture);
                    self.observing = Job::start(&self.nudge, move || Ok(observation.run()));
                }
                Err(cause) => self.pass_over(&picture, cause),
            }
        }
        Ok(())
    }

    /// Whoever sent the photo may be on any screen, and may send it again.
    fn pass_over(&mut self, picture: &Preview, cause: Box<dyn std::error::Error + Send + Sync>) {
        let name = &picture.source.name;
        self.news.push(News::Failed(format!("{name} was passed over: {cause}")));
        self.announced = (self.announced.0 + 1, format!("{name} was passed over: {}.", without_paths(cause)));
        self.photos_passed_over += 1;
        (self.nudge)();
    }

    fn accept_photo(&mut self) -> Result<()> {
        if let Some(seen) = self.observing.finished()
            && let Some(picture) = self.observed.take()
            && let Err(cause) = seen.map_err(Into::into).and_then(|seen| self.record_photo(seen, picture.clone()))
        {
            self.pass_over(&picture, cause);
        }
        Ok(())
    }

    fn record_photo(&mut self, seen: Seen, picture: Arc<Preview>) -> Result<()> {
        // One photo that has only been looked at is nothing to lose.
        self.saving.is_needed |= self.camera.is_some() || self.view.state.frames > 0;
        match self.game.finish_observing(seen)? {
            Observed::Overtaken if self.camera.is_none() && self.view.state.frames > 0 => {
                return Err("the table was set up again meanwhile; add it again".into());
            }
            Observed::Overtaken => {}
            Observed::Unchanged => self.unaligned = None,
            Observed::Unaligned(cause) => self.unaligned = Some(cause),
            Observed::Unplaced => {
                let name = &picture.source.name;
                self.announce(format!("{name} is kept for the report, but could not be placed on the table."));
                self.changed();
            }
            Observed::Accepted { calibration, camera_moved, obstructed, warning } => {
                if let Some(camera) = self.camera.as_ref().filter(|_| camera_moved) {
                    camera.follow(&calibration);
                    self.announce("The camera moved, and is lined up with the table again.".into());
                }
                warning.into_iter().for_each(|warning| self.announce(sentence(warning) + "."));
                self.measured = Some((picture.clone(), *calibration));
                (self.picture, self.unaligned, self.obstructed) = (Some(picture), None, obstructed);
                self.changed();
            }
        }
        Ok(())
    }

    fn start_fitting(&mut self) -> Result<()> {
        if let Some((player, pixel)) = self.clicks.pop_front_if(|_| !self.fitting.is_running()) {
            let click = self.game.click(player, pixel).inspect_err(|_| (self.nudge)())?;
            self.fitting = Job::start(&self.nudge, move || click.fit());
        }
        Ok(())
    }

    fn accept_base(&mut self) -> Result<()> {
        if let Some(base) = self.fitting.finished().transpose()? {
            let unit = self.adopt(base)?;
            self.news.push(News::Found(unit));
        }
        Ok(())
    }

    pub fn adopt(&mut self, base: Base) -> Result<UnitId> {
        self.saving.is_needed = true;
        let unit = self.game.adopt(base)?;
        self.changed();
        Ok(unit)
    }

    fn ring_the_rest(&mut self) -> Result<()> {
        if let Some(ringing) = self.game.begin_ringing() {
            self.ringing = Job::start(&self.nudge, move || ringing.run());
        }
        if let Some(bases) = self.ringing.finished().transpose()? {
            self.game.ring(bases)?;
            self.redraw();
        }
        Ok(())
    }

    fn remember_armies(&mut self) -> Result<()> {
        self.remembering.finished().transpose()?;
        let state = self.game.log().state();
        let is_news = state.forces != self.remembered && state.forces.iter().any(|it| named_sides(it).count() > 0);
        if let Some(picture) =
            self.picture.clone().filter(|_| is_news && self.saving.is_wanted && !self.remembering.is_running())
        {
            let (shelf, state) = (self.saving.shelf.clone(), state.clone());
            self.remembered.clone_from(&state.forces);
            self.remembering = Job::start(&self.nudge, move || shelf.remember_armies(&state, picture.photo()));
        }
        Ok(())
    }

    fn start_review(&mut self) -> Result<()> {
        if !self.reviewing.is_running()
            && let Some(review) = self.game.begin_review()?
        {
            self.reviewing = Job::start(&self.nudge, move || review.run());
        }
        Ok(())
    }

    fn accept_review(&mut self) -> Result<()> {
        if let Some(reviewed) = self.reviewing.finished().transpose()?.flatten() {
            let had_an_offer = self.view.offer.is_some();
            self.news.extend(self.game.learn(reviewed)?.map(News::Said));
            // It ends when it likes, and must not make a tap that is on its way out of date.
            if had_an_offer { self.changed() } else { self.redraw() }
        }
        Ok(())
    }
}
