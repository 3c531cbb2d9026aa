//! Follows the table's sides from near its corners, under whichever lens finds them.

use super::{TELLING, TableFit, Trust};
use crate::units::PixelPoint;
use crate::vision::calib::boundary;
use crate::vision::calib::camera::Camera;
use crate::vision::calib::edges::{self, Trace, usual_distortion};
use crate::vision::calib::fit::{Model, Sightings};
use crate::vision::calib::optics::Optics;
use crate::vision::calib::sampler::Sampler;

impl TableFit<'_> {
    /// Adds the sides that can be followed from near these corners, each given with its error in pixels.
    pub(super) fn follow_edges(&mut self, corners: [(PixelPoint, f64); 4]) {
        let sampler = Sampler::working_size(&self.photo.pixels);
        let framing = self.framing;
        self.may_be_cropped = self.photo.is_edited || framing.may_be_cropped_to(corners.map(|corner| corner.0));
        let usual = (-45..=10)
            .map(|step| f64::from(step) / 100.0)
            .map(|k1| (framing.optics(usual_distortion(k1)), 0.5 * k1.abs()));
        // An action camera bends the sides so far that they are missed unless both terms are nearly right.
        let extreme = (-90..=-40)
            .map(|step| f64::from(step) / 200.0)
            .flat_map(|k1| [0.55, 0.75].map(|share| (framing.optics([k1, share * k1 * k1]), 0.0)));
        if self.lens.is_some() {
            self.follow_edges_under(&[(self.optics, 0.0)], &sampler, corners);
        } else if !self.follow_edges_under(&Vec::from_iter(usual), &sampler, corners)
            && framing.is_a_webcams(self.photo)
        {
            self.follow_edges_under(&Vec::from_iter(extreme), &sampler, corners);
        }
    }

    /// Whether one of these lenses, each with its handicap, finds the sides. If not, nothing changes.
    fn follow_edges_under(
        &mut self,
        lenses: &[(Optics, f64)],
        sampler: &Sampler,
        corners: [(PixelPoint, f64); 4],
    ) -> bool {
        let Some((optics, swept)) = edges::sweep(sampler, corners.map(|corner| corner.0), lenses) else { return false };
        let first_guess = std::mem::replace(&mut self.optics, optics);
        let mut found = self.trace_sides(sampler, swept);
        // On a ruled mat, some bend always leads a side from one line to the next. So a bend needs two sides to prove it.
        if found.as_ref().is_some_and(|(sides, _)| sides.len() < 4) && !self.edges_refute(first_guess) {
            self.optics = first_guess;
            found = self.trace_sides(sampler, swept);
        }
        let Some((sides, camera)) = found else {
            self.optics = first_guess;
            self.seen.edges.clear();
            return false;
        };
        let traced: Vec<usize> = sides.iter().map(|trace| trace.side).collect();
        let (boundaries, habit) = boundary::offsets(sampler, &camera, self.size_in, &traced, &corners);
        (self.seen.boundaries, self.habit_px) = (boundaries, habit.mean.hypot(habit.sigma) * sampler.step());
        true
    }

    /// Whether the edges suit the present optics much better than those, whichever side is left out.
    fn edges_refute(&self, other: Optics) -> bool {
        (0..4).filter(|&side| self.has_side(side)).all(|left_out| {
            let cost = |optics| {
                let mut trial = TableFit { optics, seen: self.seen.clone(), ..*self };
                trial.seen.edges.retain(|point| point.side != left_out);
                trial.solve(Trust::Nothing, None).map_or(f64::INFINITY, |fit| fit.cost)
            };
            cost(self.optics) + TELLING < cost(other)
        })
    }

    /// Traces and fits by turns, each time keeping only the sides that the fit bears out.
    fn trace_sides(&mut self, sampler: &Sampler, swept: [PixelPoint; 4]) -> Option<(Vec<Trace>, Camera)> {
        let seen = Sightings { corners: swept.map(|corner| (corner, sampler.step())).into(), ..Sightings::default() };
        let mut solution = Model::new(self.size_in, &self.priors(Trust::Nothing), &seen).solve(None)?;
        let mut sides = Vec::new();
        for round in 0..3 {
            let camera = solution.camera;
            sides = (0..4).map(|side| edges::trace(sampler, &camera, self.size_in, side)).collect();
            // A side that misled the last fit is left out of this one.
            sides.retain(|side| round != 1 || side.is_an_edge(&camera, self.size_in));
            self.seen.edges = sides.iter().flat_map(|side| &side.points).copied().collect();
            solution = self.solve(Trust::Nothing, Some(&solution)).ok()?;
        }
        sides.retain(|side| side.is_an_edge(&solution.camera, self.size_in));
        self.seen.edges = sides.iter().flat_map(|side| &side.points).copied().collect();
        // One curve may be anything's.
        (sides.len() >= 2).then_some((sides, solution.camera))
    }
}
