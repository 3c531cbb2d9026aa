//! Rims as the photo shows them, with no size or squareness imposed, so that the table's plane can be found from them.

use super::candidate::{self, Candidate, LOOKS};
use super::judge::Opinion;
use super::network::Cells;
use super::proposal::Proposal;
use super::{DetectError, Progress, TableKnowledge, WORTH_A_LOOK, shape, tiling, uncalibrated};
use crate::table::{BaseSpec, Shape};
use crate::units::PixelPoint;
use crate::vision::photo::Photo;
use nalgebra::{Matrix2, Matrix3, Vector2};
use rayon::prelude::*;

/// More bases than this add time and little else.
const MOST_RIMS: usize = 40;
/// Closer than a scan, which misses small bases in tight ranks and so would take the larger for the commonest.
const PIXELS_PER_INCH: f64 = 24.0;
const ENOUGH_TO_START: usize = 5;
const MOST_JUDGED: usize = 50;
const LEAST_CONFIDENCE: f32 = 0.45;
/// Fainter finds are often half hidden or false, so they are used only when the sure ones are few.
const SURE: f64 = 0.7;
const ENOUGH_SURE: usize = 10;
/// One standard deviation of a proposal's sides, as a share.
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
    pub confidence: f64,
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

    /// Whether both networks are sure of it. The finder by itself takes paving, or the pips of dice, for bases.
    pub fn is_convincing(&self, photo: &Photo) -> Result<bool, DetectError> {
        let half_axis = |[from, to]: [PixelPoint; 2]| {
            Vector2::new(to.x - from.x, to.y - from.y) / shape::side_per_half_axis(self.shape)
        };
        let (centre, ellipse) = (self.centre(), Matrix2::from_columns(&self.axes.map(half_axis)));
        let find =
            Proposal { centre: [centre.x, centre.y].into(), ellipse, kinds: [0.0; 4], score: self.confidence as f32 };
        Ok(Opinion::of(photo, &find)?.with_finders(find.score) >= uncalibrated::SURE)
    }
}

fn likeliest_shape(proposal: &Proposal, listed: &[BaseSpec]) -> Shape {
    let [round, oval, stand, hull] = proposal.kinds;
    let is_listed = |shape: Shape| listed.iter().any(|spec| spec.shape == shape);
    let odds = |&(shape, chance): &(Shape, f64)| if is_listed(shape) { chance * LISTED_ODDS } else { chance };
    // A small oval looks like a round base at another slant, so there only the players' word tells them apart.
    let [round, oval] =
        if is_listed(Shape::Oval) && !is_listed(Shape::Round) { [0.0, round + oval] } else { [round, oval] };
    let shapes = [(Shape::Round, round), (Shape::Oval, oval), (Shape::Rect, stand + hull)];
    shapes.into_iter().max_by(|a, b| odds(a).total_cmp(&odds(b))).map_or(Shape::Round, |best| best.0)
}

/// From a search at every scale, which needs no calibration. The judge's opinions are left in `done`.
pub fn rough_rims(
    photo: &Photo,
    listed: &[BaseSpec],
    click: Option<PixelPoint>,
    progress: &Progress,
    done: &mut Groundwork,
) -> Result<Vec<FreeRim>, DetectError> {
    // Vehicles show first, and say nothing of the scale. Nor does the first look show any but the largest bases.
    let first_step = f64::from(photo.pixels.width().max(photo.pixels.height())) / uncalibrated::LONGER_SIDES[0];
    let are_enough = |sure: &[Proposal], step: f64| {
        step < first_step && sure.iter().filter(|one| one.kinds[3] < 0.8).count() >= ENOUGH_TO_START
    };
    let proposals = uncalibrated::propose(photo, are_enough, progress)?;
    done.judged = uncalibrated::convincing(photo, proposals, MOST_JUDGED, &[], progress)?;
    let found: Vec<Proposal> = done.judged.iter().map(|(one, _)| *one).collect();
    let reach = |one: &Proposal| click.map_or(f64::MAX, |click| click.distance_to(one.px()) / one.radius());
    let nearest = found.iter().map(reach).fold(1.5, f64::min);
    let rim = |one: &Proposal| {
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
            confidence: one.score.into(),
            hull: one.kinds[3],
            is_clicked: reach(one) == nearest,
            blur_in: 0.0,
        }
    };
    let wanted = found.iter().enumerate().filter(|&(rank, one)| rank < MOST_RIMS || reach(one) == nearest);
    Ok(wanted.map(|(_, one)| rim(one)).collect())
}

/// What the networks have said of a photo while its scale was found, so that a scan need not ask them again.
#[derive(Default)]
pub struct Groundwork {
    pub looks: CloseLooks,
    judged: Vec<(Proposal, Opinion)>,
}

impl Groundwork {
    pub(super) fn looks_at(&self, one: &Candidate) -> Option<&[Cells]> {
        self.looks.looked_at.iter().find(|it| it.proposal.centre == one.proposal.centre).map(|it| &it.cells[..])
    }

    pub(super) fn opinion_of(&self, find: &Proposal) -> Option<Opinion> {
        self.judged.iter().find(|(its, _)| its.is_same_as(find)).map(|(_, opinion)| opinion.clone())
    }
}

/// The network's closer looks at the bases in a photo. They can be read again as the calibration improves.
#[derive(Default)]
pub struct CloseLooks {
    proposals: Vec<Proposal>,
    looked_at: Vec<CloseLook>,
}

struct CloseLook {
    proposal: Proposal,
    cells: Vec<Cells>,
    is_clicked: bool,
    blur_in: f64,
}

impl CloseLooks {
    pub fn take(photo: &Photo, table: &TableKnowledge, click: Option<PixelPoint>) -> Result<Self, DetectError> {
        let all = candidate::propose(photo, table, &tiling::over_table(&table.calibration, PIXELS_PER_INCH))?;
        let claim = |one: &Candidate| click.map_or(0.0, |click| one.claim_on(click, &table.calibration));
        let best_claim = all.iter().map(claim).fold(f64::MIN_POSITIVE, f64::max);
        let look = |(rank, one): (usize, &Candidate)| {
            let is_clicked = claim(one) == best_claim;
            let mut cells = Vec::new();
            if is_clicked || (rank < MOST_RIMS && one.score >= WORTH_A_LOOK) {
                cells.push(one.look_closer(photo, table, 0)?);
                let confidence = one.weigh(&cells, table, &all).map_or(0.0, |(agreed, _)| agreed.score);
                for which in (1..LOOKS.len()).filter(|_| is_clicked || confidence >= LEAST_CONFIDENCE) {
                    cells.push(one.look_closer(photo, table, which)?);
                }
            }
            let is_whole = cells.len() == LOOKS.len();
            let look = || CloseLook { proposal: one.proposal, is_clicked, blur_in: one.blur_in(photo), cells };
            table.progress.step(Ok(is_whole.then(look)))
        };
        table.progress.begin("Reading the scale from the rims", all.len());
        let looks: Vec<_> = all.par_iter().enumerate().map(look).collect::<Result<_, DetectError>>()?;
        let looked_at = looks.into_iter().flatten().collect();
        Ok(Self { proposals: all.iter().map(|one| one.proposal).collect(), looked_at })
    }

    pub(super) fn candidates(&self, table: &TableKnowledge) -> Vec<Candidate> {
        self.proposals.iter().filter_map(|&one| Candidate::place(one, table)).collect()
    }

    pub fn rims(&self, table: &TableKnowledge) -> Vec<FreeRim> {
        let all = self.candidates(table);
        let rim = |CloseLook { proposal, cells, is_clicked, blur_in }: &CloseLook| {
            let (agreed, evidence) = Candidate::place(*proposal, table)?.weigh(cells, table, &all)?;
            let shape = likeliest_shape(&agreed.proposal, &table.bases);
            let [long, short] = shape::sides_as(&agreed.footprint, shape);
            let size_in = if shape == Shape::Round { [(long * short).sqrt(); 2] } else { [long, short] };
            let start = shape::fit_any_way_round(&evidence, BaseSpec { shape, size_in }, true)?;
            let fit = evidence.fit_skewed(start.footprint)?;
            let end = |axis: usize, way: f64| {
                let arm = fit.half_axes.column(axis) * way;
                table.calibration.image_from_table(fit.at.offset(arm.x, arm.y), 0.0)
            };
            (agreed.score >= if *is_clicked { WORTH_A_LOOK } else { LEAST_CONFIDENCE }).then_some(FreeRim {
                shape,
                axes: [[end(0, -1.0)?, end(0, 1.0)?], [end(1, -1.0)?, end(1, 1.0)?]],
                sides_in: start.footprint.size_in,
                is_square: shape != Shape::Oval,
                covariance: fit.covariance,
                confidence: agreed.score.into(),
                hull: agreed.proposal.kinds[3],
                is_clicked: *is_clicked,
                blur_in: *blur_in,
            })
        };
        let mut rims: Vec<FreeRim> = self.looked_at.par_iter().filter_map(rim).collect();
        if rims.iter().filter(|rim| rim.confidence >= SURE).count() >= ENOUGH_SURE {
            rims.retain(|rim| rim.confidence >= SURE || rim.is_clicked);
        }
        rims
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::table::parse_base_list;

    #[test]
    fn a_base_that_looks_round_is_an_oval_where_the_players_have_only_ovals() {
        let find = Proposal {
            centre: Vector2::zeros(),
            ellipse: Matrix2::identity(),
            kinds: [0.9, 0.05, 0.05, 0.0],
            score: 1.0,
        };
        let shape = |listed| likeliest_shape(&find, &parse_base_list(listed).unwrap());
        assert_eq!(
            ["oval:15x11mm", "oval:15x11mm,20mm", "20x20mm"].map(shape),
            [Shape::Oval, Shape::Round, Shape::Round]
        );
    }
}
