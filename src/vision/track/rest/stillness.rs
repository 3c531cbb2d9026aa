//! The rules for rest. A table is at rest when nothing has moved for half a second, or sooner if no arm is over it.
//! A part where something goes on moving, as a player who leans on the edge does, is left out.

use super::grid::{MotionGrid, Tremor};
use super::missed::{Hindrance, Missed};
use super::parts::{Layout, Part, Parts, grown, joined};
use crate::vision::calib::Calibration;
use image::RgbImage;
use std::collections::{BTreeMap, VecDeque};

/// Half a second, less the rounding of a video's times.
const REST_SECONDS: f64 = 0.495;
/// With no arm over the table, this many looks that are alike are a rest. A time-lapse has little more.
const CLEAR_LOOKS: u32 = 3;
/// Fewer cells than this may flicker while the table counts as at rest; a hand fills dozens.
const MOVING_CELLS: usize = 6;
/// How long a part must go on stirring to be left out. Away from the edge it is more likely a squad being moved.
const LEANING_SECONDS: f64 = 1.0;
const LEANING_INLAND_SECONDS: f64 = 20.0;
const LONGEST_PAUSE_SECONDS: f64 = 1.5;
const MOST_LEFT_OUT: f64 = 0.3;
/// A few flickering cells must not make every frame worth a look.
const BETWEEN_LOOKS_SECONDS: f64 = 2.0;
/// The light may drift, and a figure painted like the mat be nudged, without any cell changing by much.
const LOOK_AGAIN_SECONDS: f64 = 30.0;
/// The players are told of unrest, and of a break in the pictures, from these lengths.
const LONG_UNREST_SECONDS: f64 = 45.0;
const LONG_BREAK_SECONDS: f64 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    /// Something moves, or has only just stopped.
    Moving,
    /// It has come to rest and may have changed: this is the frame to look at.
    Settled,
    /// At rest, as it was when it last settled.
    Still,
}

struct Look {
    seconds: f64,
    grid: MotionGrid,
    /// The cells that changed since the look before.
    stirring: Vec<usize>,
}

struct Settled {
    grid: MotionGrid,
    seconds: f64,
    had_leaner: bool,
    has_moved_since: bool,
}

#[derive(Default)]
pub struct Stillness {
    calibration: Option<Calibration>,
    layout: Layout,
    /// Back to the latest that is a rest's length old.
    looks: VecDeque<Look>,
    alike_looks: u32,
    /// When each part's present spell of stirring began, and when it last stirred.
    spells: BTreeMap<Part, [f64; 2]>,
    /// The parts that are left out just now.
    leaning: Parts,
    first_rest: Option<MotionGrid>,
    settled: Option<Settled>,
    /// For the table and for a leaner: what is going on, from when and until when.
    unrest: [Option<Missed>; 2],
    missed: Vec<Missed>,
}

impl Stillness {
    /// With a calibration it watches only the table, and not the people around it.
    pub fn new(calibration: Option<&Calibration>) -> Self {
        Self { calibration: calibration.cloned(), ..Self::default() }
    }

    /// `seconds` is the frame's time, from any start.
    pub fn watch(&mut self, frame: &RgbImage, seconds: f64) -> Motion {
        if frame.dimensions() != self.layout.size || self.looks.back().is_some_and(|last| seconds < last.seconds) {
            let layout = Layout::new(frame.dimensions(), self.calibration.as_ref());
            *self = Self { layout, ..Self::new(self.calibration.as_ref()) };
        }
        self.take_in(MotionGrid::of(frame), seconds)
    }

    /// For a frame of a video. One that is shown for long, as in a slide show or when a recorder drops repeated frames,
    /// is a rest in itself.
    pub fn watch_filmed(&mut self, frame: &RgbImage, [from, until]: [f64; 2]) -> Motion {
        let motion = self.watch(frame, from);
        let Some(last) = self.looks.back().filter(|_| until - from >= REST_SECONDS) else { return motion };
        let grid = last.grid.clone();
        self.spells.clear();
        let lasting = self.take_in(grid, until);
        if motion == Motion::Settled { motion } else { lasting }
    }

    /// No frames will come for a while, and nothing is amiss.
    pub fn pause(&mut self) {
        self.looks.clear();
    }

    pub fn has_leaner(&self) -> bool {
        !self.leaning.is_empty()
    }

    /// Whether the last frame, though it did not rest for long, differs from the last that settled.
    pub fn has_unsettled_change(&self) -> bool {
        let differs =
            |last: &Look| self.settled.as_ref().is_none_or(|it| !self.changed(&it.grid, &last.grid).is_empty());
        self.looks.back().is_some_and(differs)
    }

    /// What could not be followed, each once and when it is over.
    pub fn take_missed(&mut self) -> Vec<Missed> {
        std::mem::take(&mut self.missed)
    }

    /// There are no more frames, so any unrest is over.
    pub fn finish(&mut self) {
        self.note_unrest([None, None], 0.0);
    }

    fn changed(&self, then: &MotionGrid, now: &MotionGrid) -> Vec<usize> {
        then.changed(now, &self.layout.watched, Tremor::IsAllowedFor)
    }

    fn parts_of(&self, cells: &[usize]) -> Parts {
        cells.iter().map(|cell| self.layout.part_of(*cell)).collect()
    }

    fn take_in(&mut self, grid: MotionGrid, seconds: f64) -> Motion {
        let stirring = self.stirring(&grid, seconds);
        self.alike_looks =
            if stirring.len() < MOVING_CELLS && !self.looks.is_empty() { self.alike_looks + 1 } else { 1 };
        self.find_leaners(&self.parts_of(&stirring), seconds);
        self.looks.push_back(Look { seconds, grid: grid.clone(), stirring });
        while self.looks.get(1).is_some_and(|next| seconds - next.seconds >= REST_SECONDS) {
            self.looks.pop_front();
        }
        let motion = self.judge(grid, seconds);
        let place = self.has_leaner().then(|| Hindrance::Restless(self.layout.whereabouts(&self.leaning)));
        self.note_unrest([(motion == Motion::Moving).then_some(Hindrance::NoRest), place], seconds);
        motion
    }

    /// What has changed since the last look, or has crept too slowly to show in one.
    fn stirring(&mut self, now: &MotionGrid, seconds: f64) -> Vec<usize> {
        let Some((oldest, last)) = self.looks.front().zip(self.looks.back()) else { return Vec::new() };
        let mut cells = self.changed(&last.grid, now);
        let usual_gap = self.looks.iter().nth_back(1).map_or(f64::MAX, |before| last.seconds - before.seconds);
        if cells.len() >= MOVING_CELLS && seconds - last.seconds > LONG_BREAK_SECONDS.max(3.0 * usual_gap) {
            self.missed.push(Missed { hindrance: Hindrance::NoPicture, seconds: [last.seconds, seconds] });
        }
        if self.looks.len() == 1 {
            return cells;
        }
        let seen: Parts = self.looks.iter().skip(1).flat_map(|look| self.parts_of(&look.stirring)).collect();
        let seen = grown(&(&seen | &self.parts_of(&cells)));
        cells
            .extend(self.changed(&oldest.grid, now).into_iter().filter(|it| !seen.contains(&self.layout.part_of(*it))));
        cells
    }

    fn find_leaners(&mut self, stirring: &Parts, seconds: f64) {
        let last_look = self.looks.back().map_or(seconds, |last| last.seconds);
        self.spells.retain(|_, [_, last]| seconds - *last < LONGEST_PAUSE_SECONDS || *last == last_look);
        for part in stirring {
            self.spells.entry(*part).or_insert([seconds; 2])[1] = seconds;
        }
        let is_leaning = |(part, [began, last]): &(&Part, &[f64; 2])| {
            let needed = if self.layout.is_by_edge(**part) { LEANING_SECONDS } else { LEANING_INLAND_SECONDS };
            last - began >= needed && seconds - last < REST_SECONDS
        };
        self.leaning = self.spells.iter().filter(is_leaning).map(|(part, _)| *part).collect();
        if self.layout.share_of_table(&self.leaning) > MOST_LEFT_OUT {
            self.leaning.clear();
        }
    }

    fn judge(&mut self, now: MotionGrid, seconds: f64) -> Motion {
        let is_calm = self.alike_looks >= CLEAR_LOOKS;
        let changed = self
            .settled
            .as_ref()
            .filter(|_| is_calm || self.has_rested(seconds))
            .map(|it| self.changed(&it.grid, &now));
        let is_clear = is_calm && self.has_no_arm(changed.as_deref().unwrap_or_default(), &now);
        if is_clear {
            self.leaning.clear();
        } else if !self.has_rested(seconds) {
            self.settled.iter_mut().for_each(|settled| settled.has_moved_since = true);
            return Motion::Moving;
        }
        if self.settled.as_ref().zip(changed).is_some_and(|(settled, changed)| !self.is_due(settled, &changed, seconds))
        {
            return Motion::Still;
        }
        self.first_rest.get_or_insert_with(|| now.clone());
        self.settled = Some(Settled { grid: now, seconds, had_leaner: self.has_leaner(), has_moved_since: false });
        Motion::Settled
    }

    fn has_rested(&self, seconds: f64) -> bool {
        let left_out = grown(&self.leaning);
        let is_still = |look: &Look| {
            look.stirring.iter().filter(|cell| !left_out.contains(&self.layout.part_of(**cell))).count() < MOVING_CELLS
        };
        self.looks.front().is_some_and(|oldest| seconds - oldest.seconds >= REST_SECONDS)
            && self.looks.iter().skip(1).all(is_still)
    }

    /// The border is as it was at the last rest, or else at the first: the last may have had an arm in it.
    fn has_no_arm(&self, changed: &[usize], now: &MotionGrid) -> bool {
        let is_clear = |changed: &[usize]| !changed.iter().any(|cell| self.layout.is_on_border(*cell));
        is_clear(changed) || self.first_rest.as_ref().is_some_and(|first| is_clear(&self.changed(first, now)))
    }

    fn is_due(&self, settled: &Settled, changed: &[usize], seconds: f64) -> bool {
        let (changed, age) = (self.parts_of(changed), seconds - settled.seconds);
        // A newcomer may be a hand at work, so what has changed around it waits until it has gone.
        let left_out = if settled.had_leaner { grown(&self.leaning) } else { joined(self.leaning.clone(), &changed) };
        let is_news =
            settled.has_moved_since || (settled.had_leaner && !self.has_leaner()) || age >= BETWEEN_LOOKS_SECONDS;
        (is_news && !changed.is_subset(&left_out)) || age >= LOOK_AGAIN_SECONDS
    }

    fn note_unrest(&mut self, hindrances: [Option<Hindrance>; 2], seconds: f64) {
        for (unrest, hindrance) in self.unrest.iter_mut().zip(hindrances) {
            match hindrance {
                Some(hindrance) => {
                    unrest.get_or_insert(Missed { hindrance, seconds: [seconds; 2] }).seconds[1] = seconds
                }
                None => {
                    self.missed.extend(unrest.take().filter(|it| it.seconds[1] - it.seconds[0] >= LONG_UNREST_SECONDS))
                }
            }
        }
    }
}
