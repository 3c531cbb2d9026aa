//! Rims as the photo shows them, with no size or squareness imposed, so that the table's plane can be found from them.

use super::candidate::{self, Candidate};
use super::closer::{LOOKS, Sighting};
use super::company::Company;
use super::confidence::{Cues, SURE, Size};
use super::peak::{Peak, ellipse_with};
use super::search::Search;
use super::shape::VEHICLE;
use super::{DetectError, Progress, TableKnowledge, WORTH_A_LOOK, click, shape, tiling, uncalibrated};
use crate::table::{BaseSpec, Shape};
use crate::units::PixelPoint;
use crate::vision::photo::Photo;
use nalgebra::{Matrix2, Matrix3, Vector2};
use rayon::prelude::*;

/// More bases than this add time and little else.
const MOST_RIMS: usize = 40;
/// They are shared among the rulers, so that a few are each read better.
const LOOKS_IN_ALL: usize = 2 * MOST_RIMS;
/// Closer than a scan, which misses small bases in tight ranks and so would take the larger for the commonest.
const PIXELS_PER_INCH: f64 = 24.0;
/// A rough scale needs so many plain bases, and looks at no more than so many peaks at each scale for them.
const ENOUGH_TO_START: usize = 5;
const MOST_TO_START: usize = 16;
const FAINTEST_RULER: f32 = 0.45;
/// Fainter rims are often half hidden or false, so they are used only when the plain ones are fewer than this.
const ENOUGH_PLAIN: usize = 10;
/// One standard deviation of a peak's sides, as a share.
const ROUGH_ERROR: f64 = 0.07;
const USUAL_SIDE_IN: f64 = 1.2;
/// A shape that the players have listed is this many times likelier than the network alone would say.
const LISTED_ODDS: f64 = 3.0;

#[derive(Clone, Copy, Debug)]
pub struct FreeRim {
    pub shape: Shape,
    /// The two ends of each of its two axes.
    pub axes: [[PixelPoint; 2]; 2],
    /// Their lengths at the scale that the network was shown them.
    pub sides_in: [f64; 2],
    /// Whether the axes are a circle's or run along a rectangle's sides, and so meet squarely on the table.
    pub is_square: bool,
    /// Of the logarithms of the axes' lengths, and of the cosine of the angle between them.
    pub covariance: Matrix3<f64>,
    /// The finder's score. A faint rim is read less well.
    pub clarity: f64,
    /// The chance that it is a vehicle's hull, whose footprint is mostly hidden.
    pub hull: f64,
    pub is_clicked: bool,
    /// How much wider than is usual the edges around it are.
    pub blur_in: f64,
}

impl FreeRim {
    pub fn centre(&self) -> PixelPoint {
        let [from, to] = self.axes[0];
        PixelPoint::new((from.x + to.x) / 2.0, (from.y + to.y) / 2.0)
    }

    pub fn is_plain(&self) -> bool {
        self.as_proposal().is_plain()
    }

    fn as_proposal(&self) -> Peak {
        let half_axis = |[from, to]: [PixelPoint; 2]| {
            Vector2::new(to.x - from.x, to.y - from.y) / shape::side_per_half_axis(self.shape)
        };
        let (centre, axes) = (self.centre(), Matrix2::from_columns(&self.axes.map(half_axis)));
        let (centre, ellipse) = ([centre.x, centre.y].into(), ellipse_with(axes * axes.transpose()));
        Peak { centre, ellipse, kinds: [0.0; 4], score: self.clarity as f32 }
    }
}

/// Whether `least` of the `tried` clearest rims are surely bases. Each must be so with no comrade to speak for it, since paving
/// and the pips of dice have those too. Its comrades only spare it the judge, as they would in a scan.
pub fn are_convincing(photo: &Photo, rims: &[FreeRim], least: usize, tried: usize) -> Result<bool, DetectError> {
    let mut finds: Vec<Peak> = rims.iter().map(FreeRim::as_proposal).collect();
    finds.sort_by(|a, b| b.score.total_cmp(&a.score));
    let (nobody, mut comrades) = (Company::of(photo, std::iter::empty()), Company::of(photo, finds.iter().copied()));
    // Rulers were picked for being clear, so they say nothing of the clutter.
    comrades.clutter = 0.0;
    let cues = |find: Peak, company| Cues::of(photo, find, company, Size::NoScale, 0.0, false);
    let is_settled = |alone: &Cues| alone.chance() >= SURE && cues(alone.find, &comrades).is_settled();
    let (settled, doubtful): (Vec<_>, Vec<_>) =
        finds.iter().take(tried).map(|&find| cues(find, &nobody)).partition(is_settled);
    let mut count = settled.len();
    for mut alone in doubtful {
        if count < least && !alone.is_settled() {
            alone.judge(photo)?;
            count += usize::from(alone.chance() >= SURE);
        }
    }
    Ok(count >= least)
}

fn likeliest_shape(peak: &Peak, listed: &[BaseSpec]) -> Shape {
    let [round, oval, stand, hull] = peak.kinds;
    let is_listed = |shape: Shape| listed.iter().any(|spec| spec.shape == shape);
    let odds = |&(shape, chance): &(Shape, f64)| if is_listed(shape) { chance * LISTED_ODDS } else { chance };
    // A small oval looks like a round base at another slant, so there only the players' word tells them apart.
    let [round, oval] =
        if is_listed(Shape::Oval) && !is_listed(Shape::Round) { [0.0, round + oval] } else { [round, oval] };
    let shapes = [(Shape::Round, round), (Shape::Oval, oval), (Shape::Rect, stand + hull)];
    shapes.into_iter().max_by(|a, b| odds(a).total_cmp(&odds(b))).map_or(Shape::Round, |best| best.0)
}

/// From a search at every scale, which needs no calibration.
pub fn rough_rims(
    photo: &Photo,
    listed: &[BaseSpec],
    click: Option<PixelPoint>,
    progress: &Progress,
) -> Result<Vec<FreeRim>, DetectError> {
    // Vehicles show first, and say nothing of the scale. Nor does the first look show any but the largest bases.
    let [first_step, ..] = uncalibrated::steps(photo);
    let are_enough = |plain: &[Peak], step: f64| {
        step < first_step && plain.iter().filter(|one| one.kinds[VEHICLE] < 0.8).count() >= ENOUGH_TO_START
    };
    let sightings = uncalibrated::sight(photo, &[], MOST_TO_START, are_enough, progress)?;
    let found = uncalibrated::witnesses(sightings.iter().map(|it| it.peak).filter(|one| one.score >= FAINTEST_RULER));
    let reach = |one: &Peak| click.map_or(f64::MAX, |click| click.distance_to(one.px()) / one.radius());
    let nearest = found.iter().map(reach).fold(1.5, f64::min);
    let rim = |one: &Peak| {
        let shape = likeliest_shape(one, listed);
        let end = |axis: usize, way: f64| {
            let end: Vector2<f64> = one.centre + one.ellipse.column(axis) * (way * shape::side_per_half_axis(shape));
            PixelPoint::new(end.x, end.y)
        };
        FreeRim {
            shape,
            axes: [0, 1].map(|axis| [end(axis, -0.5), end(axis, 0.5)]),
            sides_in: [USUAL_SIDE_IN; 2],
            is_square: shape == Shape::Round,
            covariance: Matrix3::from_diagonal(&[1.0, 1.0, 2.0].into()) * ROUGH_ERROR.powi(2),
            clarity: one.score.into(),
            hull: one.kinds[VEHICLE],
            is_clicked: reach(one) == nearest,
            blur_in: 0.0,
        }
    };
    let wanted = found.iter().enumerate().filter(|&(rank, one)| rank < MOST_RIMS || reach(one) == nearest);
    Ok(wanted.map(|(_, one)| rim(one)).collect())
}

/// The finder's closer looks at the bases in a photo. They are read again as its scale improves, and then by a scan.
#[derive(Default)]
pub struct Groundwork {
    sightings: Vec<Sighting>,
    rulers: Vec<Ruler>,
}

struct Ruler {
    /// Its place among the sightings.
    index: usize,
    is_clicked: bool,
    blur_in: f64,
}

impl Groundwork {
    pub(in crate::vision) fn take(
        photo: &Photo,
        table: &TableKnowledge,
        click: Option<PixelPoint>,
    ) -> Result<Self, DetectError> {
        let mut sightings = candidate::sight(
            photo,
            table,
            &tiling::over_table(&table.calibration, PIXELS_PER_INCH),
            Search::QUICK,
            MOST_RIMS,
            |_| true,
        )?;
        let clicked = click.map(|click| click::likeliest_under(photo, table, click)).transpose()?.flatten();
        if let Some(peak) = clicked {
            sightings.retain(|it| !it.peak.lies_on(&peak));
            sightings.insert(0, Sighting { peak, looks: Vec::new() });
        }
        table.progress.begin("Reading the scale from the rims", sightings.len().min(MOST_RIMS));
        let count = sightings.iter().filter(|it| it.peak.score >= FAINTEST_RULER).count();
        let looks_at_each = (LOOKS_IN_ALL / count.clamp(1, MOST_RIMS)).min(LOOKS.len());
        let ruler = |(index, Sighting { peak, looks }): (usize, &mut Sighting)| {
            let is_clicked = index == 0 && clicked.is_some();
            let one = Candidate::place(*peak, table).filter(|_| is_clicked || peak.score >= FAINTEST_RULER)?;
            let looked = table.progress.looked(one.look_until(looks_at_each, looks, photo, table));
            Some(looked.map(|()| Ruler { index, is_clicked, blur_in: one.blur_in(photo) }))
        };
        let rulers = sightings.par_iter_mut().enumerate().take(MOST_RIMS).filter_map(ruler);
        Ok(Self { rulers: rulers.collect::<Result<_, _>>()?, sightings })
    }

    /// `None` if no look has been taken, or if there is an empty table or an example, which these looks knew nothing of.
    pub(super) fn sightings_for(&self, table: &TableKnowledge) -> Option<&[Sighting]> {
        (!self.sightings.is_empty() && table.empty.is_none() && table.lessons.is_empty()).then_some(&self.sightings)
    }

    pub(in crate::vision) fn rims(&self, table: &TableKnowledge) -> Vec<FreeRim> {
        let all: Vec<_> = self.sightings.iter().filter_map(|it| Candidate::place(it.peak, table)).collect();
        let rim = |Ruler { index, is_clicked, blur_in }: &Ruler| {
            let Sighting { peak, looks } = &self.sightings[*index];
            let (agreed, evidence) = Candidate::place(*peak, table)?.weigh(looks, table, &all)?;
            let shape = likeliest_shape(&agreed.peak, &table.bases);
            let [long, short] = shape::sides_as(&agreed.footprint, shape);
            let size_in = if shape == Shape::Round { [(long * short).sqrt(); 2] } else { [long, short] };
            let start = shape::fit_any_way_round(&evidence, BaseSpec { shape, size_in }, true)?;
            let fit = evidence.fit_skewed(start.footprint)?;
            let end = |axis: usize, way: f64| {
                let arm = fit.half_axes.column(axis) * way;
                table.calibration.image_from_table(fit.at.offset(arm.x, arm.y), 0.0)
            };
            let rim = FreeRim {
                shape,
                axes: [[end(0, -1.0)?, end(0, 1.0)?], [end(1, -1.0)?, end(1, 1.0)?]],
                sides_in: start.footprint.size_in,
                is_square: shape != Shape::Oval,
                covariance: fit.covariance,
                clarity: agreed.peak.score.into(),
                hull: agreed.peak.kinds[VEHICLE],
                is_clicked: *is_clicked,
                blur_in: *blur_in,
            };
            let is_ruler = agreed.peak.score >= if *is_clicked { WORTH_A_LOOK } else { FAINTEST_RULER };
            is_ruler.then_some((rim, agreed.peak.is_plain()))
        };
        let rims: Vec<(FreeRim, bool)> = self.rulers.par_iter().filter_map(rim).collect();
        let are_few = rims.iter().filter(|(_, is_plain)| *is_plain).count() < ENOUGH_PLAIN;
        rims.into_iter().filter(|(rim, is_plain)| are_few || *is_plain || rim.is_clicked).map(|(rim, _)| rim).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::table::parse_base_list;

    #[test]
    fn a_base_that_looks_round_is_an_oval_where_the_players_have_only_ovals() {
        let find =
            Peak { centre: Vector2::zeros(), ellipse: Matrix2::identity(), kinds: [0.9, 0.05, 0.05, 0.0], score: 1.0 };
        let shape = |listed| likeliest_shape(&find, &parse_base_list(listed).unwrap());
        assert_eq!(
            ["oval:15x11mm", "oval:15x11mm,20mm", "20x20mm"].map(shape),
            [Shape::Oval, Shape::Round, Shape::Round]
        );
    }
}
