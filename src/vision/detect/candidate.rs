//! A proposal put on the table, and the closer look that measures it.

use super::context_filter::{FOUND_ALONE, FOUND_IN_A_SQUAD};
use super::network::{self, Cells};
use super::occlusion::Occluders;
use super::proposal::{self, Proposal};
use super::size_prior::Estimate;
use super::tiling::{self, Perspective};
use super::view::View;
use super::{DetectError, Detection, Miniature, TableKnowledge, WORTH_A_LOOK, background, blur, rim, shape};
use crate::table::{Base, BaseSpec, Footprint, Rim, Shape, Spread};
use crate::units::PixelPoint;
use crate::vision::calib::Calibration;
use crate::vision::ground::{self, ground_under};
use crate::vision::photo::Photo;
use rayon::prelude::*;

/// Each closer look: pixels to the inch, and whether it is mirrored across and down. They err differently.
pub const LOOKS: [(f64, bool, bool); 4] =
    [(28.0, true, false), (35.0, false, true), (31.0, false, false), (33.0, true, true)];
/// The network has seen few bases longer than this, so large ones are looked at from farther off.
const LONGEST_BASE_PX: f64 = 96.0;
/// Small ones are looked at from closer, while the photo has this many pixels to each of the view's.
const SHORTEST_BASE_PX: f64 = 28.0;
const PHOTO_PIXELS_TO_SPARE: f64 = 1.4;
const LOOK_MARGIN_PX: f64 = 16.0;
/// What the scan's opinion is worth beside a closer look's.
const SCAN_WEIGHT: f32 = 0.5;
/// One look settles a base unless its confidence is this near to deciding the other way, or its place less certain than this.
const UNDECIDED: f32 = 0.06;
const WELL_PLACED_IN: f64 = 0.04;
/// Dice and counters are smaller than any usual base.
const LEAST_USUAL_SIDE_IN: f64 = 0.72;
const TRUST_IN_UNLISTED: f32 = 0.88;
/// About how much of a hull's height the network may fail to allow for.
const HULL_HEIGHT_IN: f64 = 0.5;
/// Mudguards, stowage and shadows hide where a hull ends, by about this much.
const HULL_OVERHANG_IN: f64 = 0.15;
/// A base is fitted to the part of it that shows. Half hidden, it may be off by half this share of its radius.
const HIDDEN_SHIFT: f64 = 0.2;
/// A find fainter than this may be misplaced, the faintest by this much.
const CLEAR: f32 = 0.88;
const DOUBT_OF_THE_FAINTEST_IN: f64 = 0.7;
/// Nothing smaller or larger is a base.
const SIDES_IN: std::ops::Range<f64> = 0.4..8.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Care {
    AsNeeded,
    Utmost,
}

#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    pub footprint: Footprint,
    pub score: f32,
    pub proposal: Proposal,
    ground_in: f64,
    pub perspective: Perspective,
}

fn look(view: View, photo: &Photo, table: &TableKnowledge) -> Result<Cells, DetectError> {
    network::run(view, &view.sample(&photo.pixels), background::sample(&view, photo, table).as_deref())
}

/// Everything in `views` that might be a base, however faint.
pub fn propose(photo: &Photo, table: &TableKnowledge, views: &[View]) -> Result<Vec<Candidate>, DetectError> {
    Ok(strongest_apart(place_all(photo, table, views)?, |one| (one.footprint, one.score)))
}

/// As `propose`, but a hull seems to reach beyond its far end, so a sure find that it overlaps is kept.
pub fn propose_for_a_click(
    photo: &Photo,
    table: &TableKnowledge,
    views: &[View],
) -> Result<Vec<Candidate>, DetectError> {
    let apart = |finds| strongest_apart(finds, |one: &Candidate| (one.footprint, one.score));
    let placed = place_all(photo, table, views)?;
    let mut kept = apart(placed.clone());
    for one in apart(placed.into_iter().filter(|one| !one.is_hull() && one.score >= FOUND_IN_A_SQUAD).collect()) {
        let mine = one.footprint;
        let leaves_room = |other: &Candidate| {
            (other.is_hull() && other.footprint.outer_radius() > 2.0 * mine.outer_radius())
                || !other.footprint.overlaps_centre(&mine)
        };
        if kept.iter().all(leaves_room) {
            kept.push(one);
        }
    }
    Ok(kept)
}

fn place_all(photo: &Photo, table: &TableKnowledge, views: &[View]) -> Result<Vec<Candidate>, DetectError> {
    table.progress.begin("Looking for bases", views.len());
    let peaks = views.par_iter().map(|view| Ok(proposal::peaks(&table.progress.step(look(*view, photo, table))?)));
    let proposals: Vec<Vec<Proposal>> = peaks.collect::<Result<_, DetectError>>()?;
    Ok(proposals.into_iter().flatten().filter_map(|proposal| Candidate::place(proposal, table)).collect())
}

/// Bases cannot overlap, so where two finds do, the stronger is kept.
pub fn strongest_apart<T>(mut finds: Vec<T>, describe: impl Fn(&T) -> (Footprint, f32)) -> Vec<T> {
    finds.sort_by(|a, b| describe(b).1.total_cmp(&describe(a).1));
    let mut kept: Vec<T> = Vec::new();
    for find in finds {
        let mine = describe(&find).0;
        let clashes = |other: &T| {
            let theirs = describe(other).0;
            let inside =
                |a: &Footprint, b: &Footprint| a.signed_distance(b.at) < 0.25 * b.inner_radius().min(a.inner_radius());
            mine.at.distance_to(theirs.at) < mine.outer_radius() + theirs.outer_radius()
                && (inside(&mine, &theirs) || inside(&theirs, &mine))
        };
        if !kept.iter().any(clashes) {
            kept.push(find);
        }
    }
    kept
}

/// How well a base explains a click: best when it is on the base, less when it may be on the figure; else 0.
pub fn claim_on(click: PixelPoint, base: &Base, is_hull: bool, calibration: &Calibration) -> f64 {
    let at_height = |(height_in, weight): (f64, f64)| {
        let at = calibration.table_from_image(click, base.ground_in + height_in).ok()?;
        let outside = base.footprint.signed_distance(at) / base.footprint.inner_radius().min(0.6);
        Some(weight * (0.3 - outside).clamp(0.0, 0.6))
    };
    let heights = if is_hull {
        // A click is less likely to land on any one spot of something so large, and may be anywhere up it.
        [(0.0, 0.5), (0.3, 0.5), (0.6, 0.45), (0.9, 0.3)]
            .map(|(widths, weight)| (widths * base.footprint.size_in[1], weight))
    } else {
        [(0.05, 1.0), (0.35, 0.4), (0.7, 0.3), (1.1, 0.2)]
    };
    heights.into_iter().filter_map(at_height).fold(0.0, f64::max)
}

impl Candidate {
    pub fn place(proposal: Proposal, table: &TableKnowledge) -> Option<Self> {
        let (at, ground_in) = ground_under(proposal.px(), &table.calibration, &table.terrain).ok()?;
        let perspective = Perspective::at(&table.calibration, at, ground_in)?;
        let on_table = perspective.pixels_from_inches.try_inverse()? * proposal.ellipse;
        let axes = (on_table * on_table.transpose()).symmetric_eigen();
        let longer = axes.eigenvalues.imax();
        let angle_deg = axes.eigenvectors[(1, longer)].atan2(axes.eigenvectors[(0, longer)]).to_degrees();
        let shape = if proposal.kinds[2] + proposal.kinds[3] > 0.5 { Shape::Rect } else { Shape::Oval };
        let size_in = [longer, 1 - longer].map(|axis| axes.eigenvalues[axis].sqrt() * shape::side_per_half_axis(shape));
        let footprint = Footprint { shape, size_in, at, angle_deg };
        size_in.iter().all(|side| SIDES_IN.contains(side)).then_some(Self {
            footprint,
            score: proposal.score,
            proposal,
            ground_in,
            perspective,
        })
    }

    pub fn claim_on(&self, click: PixelPoint, calibration: &Calibration) -> f64 {
        claim_on(click, &Base::declared(self.footprint, self.ground_in), self.is_hull(), calibration)
            * f64::from(self.score)
    }

    pub fn blur_in(&self, photo: &Photo) -> f64 {
        blur::excess_in(photo, &self.proposal, self.perspective.pixels_per_inch)
    }

    /// A blurred rim is misplaced, and its readings do not show it.
    pub fn softened(&self, mut found: Detection, photo: &Photo) -> Detection {
        let (error_in, spread) = (blur::ERROR * self.blur_in(photo), &mut found.base.spread);
        (spread.centre_in, found.as_seen.1) = (spread.centre_in.hypot(error_in), found.as_seen.1.hypot(error_in));
        found
    }

    fn is_hull(&self) -> bool {
        self.proposal.kinds[3] > 0.6
    }

    /// Looks closer and fits the rim. `None` when the base is gone on a closer look.
    pub fn measure(
        &self,
        photo: &Photo,
        table: &TableKnowledge,
        all: &[Self],
        usual: &[Estimate],
        care: Care,
    ) -> Result<Option<Detection>, DetectError> {
        let mut cells = vec![self.look_closer(photo, table, 0)?];
        let settled = |found: &Detection| {
            let well_placed = found.base.spread.centre_in < WELL_PLACED_IN;
            found.confidence < FOUND_IN_A_SQUAD - UNDECIDED
                || (found.confidence > FOUND_ALONE + UNDECIDED && well_placed)
        };
        let more = if care == Care::Utmost {
            1..LOOKS.len()
        } else {
            match self.fit(&cells, table, all, usual) {
                Some(found) if !settled(&found) => 1..2,
                found => return Ok(found),
            }
        };
        for look in more {
            cells.push(self.look_closer(photo, table, look)?);
        }
        Ok(self.fit(&cells, table, all, usual))
    }

    /// `which` is one of `LOOKS`.
    pub fn look_closer(&self, photo: &Photo, table: &TableKnowledge, which: usize) -> Result<Cells, DetectError> {
        let (pixels_per_inch, across, down) = LOOKS[which];
        let outline = self.footprint.outline(16).into_iter();
        let region =
            tiling::bounds(outline.filter_map(|point| table.calibration.image_from_table(point, self.ground_in)));
        let long_px = LOOKS[0].0 * self.footprint.size_in[0];
        let nearest = (PHOTO_PIXELS_TO_SPARE * LOOKS[0].0 / self.perspective.pixels_per_inch).min(1.0);
        let farther = (long_px / long_px.clamp(SHORTEST_BASE_PX, LONGEST_BASE_PX)).max(nearest);
        let view = View::over(region, farther * self.perspective.pixels_per_inch / pixels_per_inch, LOOK_MARGIN_PX);
        // Upside down is rare in training for a low camera.
        look(view.mirrored(across, down && self.perspective.lean.norm() < 0.7), photo, table)
    }

    /// What the closer looks agree on, with their confidence as its score, and their readings of its rim.
    pub fn weigh(&self, cells: &[Cells], table: &TableKnowledge, all: &[Self]) -> Option<(Self, rim::Evidence)> {
        let mut opinions: Vec<Proposal> = cells.iter().filter_map(|cells| self.proposal.again_in(cells)).collect();
        opinions.push(Proposal { score: SCAN_WEIGHT * self.score, ..self.proposal });
        let confidence = opinions.iter().map(|one| one.score).sum::<f32>() / (cells.len() as f32 + SCAN_WEIGHT);
        let agreed = Self::place(Proposal { score: confidence, ..Proposal::mean(&opinions)? }, table)?;

        let reach = self.footprint.outer_radius() + 0.5;
        let near = |other: &&Self| {
            let apart = other.footprint.at.distance_to(self.footprint.at);
            other.score >= WORTH_A_LOOK
                && other.ground_in == self.ground_in
                && apart > 0.0
                && apart < reach + other.footprint.outer_radius()
        };
        let neighbours: Vec<Footprint> = all.iter().filter(near).map(|other| other.footprint).collect();
        let evidence = rim::Evidence::gather(
            cells,
            &table.calibration,
            agreed.footprint,
            agreed.ground_in,
            &agreed.perspective,
            &neighbours,
        )
        .doubting_far_side(&agreed.perspective, agreed.hull_in())
        .doubting_all_by(agreed.overhang_in() * agreed.perspective.pixels_per_inch)
        .doubting_what_is_hidden(&agreed.occluders(table));
        Some((agreed, evidence))
    }

    fn occluders(&self, table: &TableKnowledge) -> Occluders {
        Occluders::of(&self.footprint, self.ground_in, &table.calibration, &table.terrain)
    }

    fn hull_in(&self) -> f64 {
        HULL_HEIGHT_IN * self.proposal.kinds[3]
    }

    fn overhang_in(&self) -> f64 {
        HULL_OVERHANG_IN * self.proposal.kinds[3]
    }

    pub fn fit(&self, cells: &[Cells], table: &TableKnowledge, all: &[Self], usual: &[Estimate]) -> Option<Detection> {
        let (agreed, evidence) = self.weigh(cells, table, all)?;
        let (footprint, spread, as_seen) = shape::choose(&evidence, agreed.proposal.kinds, &table.bases, usual)?;
        let px = table.calibration.image_from_table(footprint.at, agreed.ground_in)?;
        let confidence = agreed.score * plausibility(&footprint, &table.bases);
        let unlisted_in = if table.bases.contains(&footprint.spec()) { 0.0 } else { agreed.overhang_in() };
        // A hull's top is easily taken for its footprint, on every side alike.
        let spread = Spread {
            radius_in: spread.radius_in.hypot(unlisted_in),
            centre_in: spread.centre_in.hypot(0.35 * agreed.hull_in() * self.perspective.lean.norm()),
            ..spread
        };
        let hidden_in = HIDDEN_SHIFT * footprint.outer_radius() * agreed.occluders(table).share_hidden(&footprint);
        let spread = doubted(Spread { centre_in: spread.centre_in.hypot(hidden_in), ..spread }, confidence);
        let kind = kind_by_shape(&footprint, agreed.proposal.kinds[3]);
        let is_vehicle = (kind == Miniature::Vehicle).then_some(true);
        let mut base = Base { rim: Rim::Fitted, spread, is_vehicle, ..Base::declared(footprint, agreed.ground_in) };
        base.spread.ground_in = ground_error(&base, table);
        Some(Detection { base, px, kind, confidence, as_seen })
    }
}

/// A mat's ripples, a hill's height as players give it, and any roof or slope that the base may be on.
fn ground_error(base: &Base, table: &TableKnowledge) -> f64 {
    let perch = ground::perch(base, &table.calibration, &table.terrain);
    0.015 + 0.03 * base.ground_in + perch.map_or(0.0, |perch| perch.error_in())
}

/// For when the judge is not asked.
fn kind_by_shape(footprint: &Footprint, hull: f64) -> Miniature {
    let largest_for_one_man_in = if footprint.shape == Shape::Rect { 1.1 } else { 1.7 };
    match footprint.size_in {
        _ if hull > 0.5 => Miniature::Vehicle,
        [a, b] if a.max(b) > largest_for_one_man_in => Miniature::Stand,
        _ => Miniature::Figure,
    }
}

/// The network does not know the scale, and so cannot tell that a size is unlikely.
fn plausibility(footprint: &Footprint, listed: &[BaseSpec]) -> f32 {
    if listed.contains(&footprint.spec()) {
        return 1.0;
    }
    let smallness = (footprint.size_in[0] / LEAST_USUAL_SIDE_IN).min(1.0) as f32;
    if listed.is_empty() { smallness } else { smallness * TRUST_IN_UNLISTED }
}

/// A faint find may be the wrong shape or the wrong thing, which no fit can tell from its own residuals.
fn doubted(spread: Spread, confidence: f32) -> Spread {
    let doubt_in = DOUBT_OF_THE_FAINTEST_IN * f64::from((1.0 - confidence / CLEAR).max(0.0)).powi(2);
    Spread { centre_in: spread.centre_in.hypot(doubt_in), ..spread }
}
