//! Whether a photo is good enough to find bases in.

use super::sampler::{Sampler, grey_of};
use super::{Calibration, Warning};
use crate::units::TablePoint;
use crate::vision::photo::Photo;

/// Lines are read across and down the photo, this many each way.
const LINES: u32 = 90;
/// A lit table has a die, a card or a highlight at least this bright.
const LEAST_HIGHLIGHT: f64 = 112.0;
/// Of a lone pixel from its neighbours, in levels, where the picture is smoothest.
const GREATEST_GRAIN: f64 = 5.0;
const GRAIN_RUN: usize = 32;
/// An edge is a change of at least so many levels within so many working pixels.
const EDGE_LEVELS: f64 = 50.0;
const EDGE_RUN: usize = 14;
const LEAST_EDGES: usize = 40;
/// A rim is lost when even the sharpest edges are wider than both of these.
const WIDEST_EDGE_PX: f64 = 5.0;
const WIDEST_EDGE_IN: f64 = 0.15;

/// The worst thing that is wrong with it. `pixels_per_inch` is on the table, if that is known.
pub fn flaw(photo: &Photo, pixels_per_inch: Option<f64>) -> Option<Warning> {
    let sampler = Sampler::working_size(&photo.pixels);
    let (width, height) = sampler.pixels().dimensions();
    let grey = |x: u32, y: u32| sampler.pixels().get_pixel_checked(x, y).map(|pixel| grey_of(pixel.0.map(f64::from)));
    let rows = (1..LINES).map(|line| (1..width).filter_map(|x| grey(x, line * height / LINES)).collect());
    let columns = (1..LINES).map(|line| (1..height).filter_map(|y| grey(line * width / LINES, y)).collect());
    let lines: Vec<Vec<f64>> = rows.chain(columns).collect();

    let grain =
        |run: &[f64]| run.windows(3).map(|it| (it[1] - (it[0] + it[2]) / 2.0).abs()).sum::<f64>() / run.len() as f64;
    let edges: Vec<f64> = lines.iter().flat_map(|line| line.windows(EDGE_RUN)).filter_map(edge_width).collect();
    let widest = WIDEST_EDGE_PX.max(pixels_per_inch.map_or(0.0, |scale| WIDEST_EDGE_IN * scale / sampler.step()));
    if quantile(lines.concat(), 0.999)? < LEAST_HIGHLIGHT {
        Some(Warning::TooDark)
    } else if quantile(lines.iter().flat_map(|line| line.chunks_exact(GRAIN_RUN)).map(grain).collect(), 0.02)?
        > GREATEST_GRAIN
    {
        Some(Warning::Grainy)
    } else {
        (edges.len() >= LEAST_EDGES && quantile(edges, 0.1)? > widest).then_some(Warning::OutOfFocus)
    }
}

/// Of an edge whose steepest step is in the middle of the run.
fn edge_width(run: &[f64]) -> Option<f64> {
    let (change, steepest) = ((run[EDGE_RUN - 1] - run[0]).abs(), (run[EDGE_RUN / 2] - run[EDGE_RUN / 2 - 1]).abs());
    (change >= EDGE_LEVELS && run.windows(2).all(|step| (step[1] - step[0]).abs() <= steepest))
        .then(|| change / steepest)
}

fn quantile(mut values: Vec<f64>, share: f64) -> Option<f64> {
    let index = (values.len().checked_sub(1)? as f64 * share) as usize;
    Some(*values.select_nth_unstable_by(index, f64::total_cmp).1)
}

impl Calibration {
    /// `photo` is the one that this fits.
    pub fn flaw_in(&self, photo: &Photo) -> Option<Warning> {
        let middle = TablePoint::from(self.size_in.map(|side| side / 2.0));
        flaw(photo, self.camera.pixels_per_inch(middle).map(|[across, down]| across.max(down)))
    }

    /// With any flaw in `photo` among its warnings, in place of an earlier photo's.
    pub fn noting_flaws(mut self, photo: &Photo) -> Self {
        self.warnings.retain(|warning| !warning.is_flaw());
        self.warnings.extend(self.flaw_in(photo));
        self
    }
}
