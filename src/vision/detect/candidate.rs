//! A proposal put on the table, and the closer look that measures it.

use super::closer::{self, LOOKS, Sighting, Subject};
use super::company::Company;
use super::confidence::{Cues, FOUND, Size};
use super::embedded::{FINDER, Network};
use super::network::{self, Cells};
use super::occlusion::Occluders;
use super::proposal::{self, Proposal, strongest};
use super::search::Search;
use super::shape::Chosen;
use super::size_prior::Estimate;
use super::tiling::{self, Perspective};
use super::view::View;
use super::{DetectError, Detection, Miniature, TableKnowledge, WORTH_A_LOOK, background, blur, halves, rim, shape};
use crate::table::{Base, Footprint, Rim, Shape, Spread};
use crate::units::{PixelPoint, TablePoint};
use crate::vision::calib::Calibration;
use crate::vision::ground::{self, ground_under};
use crate::vision::photo::Photo;
use rayon::prelude::*;

/// Around the base in each of the looks. The first two are most of a scan's time, and a rim is read as well in them.
const MARGINS_PX: [f64; LOOKS.len()] = [10.0, 10.0, 16.0, 16.0];
/// One look is enough for a base that is beyond doubt, unless its place is less certain than this.
const WELL_PLACED_IN: f64 = 0.04;
/// Dice and counters are smaller than any usual base.
const LEAST_USUAL_SIDE_IN: f64 = 0.72;
/// About how much of a hull's height the network may fail to allow for.
const HULL_HEIGHT_IN: f64 = 0.5;
/// Mudguards, stowage and shadows hide where a hull ends, by about this much.
const HULL_OVERHANG_IN: f64 = 0.15;
/// A base is fitted to the part of it that shows. Half hidden, it may be off by half this share of its radius.
const HIDDEN_SHIFT: f64 = 0.2;
/// A find that the finder sees less clearly than this may be misplaced, the faintest by this much.
const CLEAR: f32 = 0.88;
const DOUBT_OF_THE_FAINTEST_IN: f64 = 0.7;
/// Nothing smaller or larger is a base. A plastic man's own may be 9 mm wide, and seem less while the scale is rough.
const SIDES_IN: std::ops::Range<f64> = 0.28..8.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Care {
    Least,
    AsNeeded,
    Utmost,
}

#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    pub footprint: Footprint,
    pub proposal: Proposal,
    ground_in: f64,
    pub perspective: Perspective,
}

/// The other finds that one is measured among.
pub struct Among<'a> {
    all: &'a [Candidate],
    company: Company,
    /// The sizes that are known to be usual, when none are listed.
    usual: &'a [Estimate],
}

impl<'a> Among<'a> {
    pub fn new(photo: &Photo, all: &'a [Candidate], usual: &'a [Estimate]) -> Self {
        Self { all, company: Company::of(photo, all.iter().map(|one| one.proposal)), usual }
    }
}

/// A fitted base, and what speaks for its being one.
#[derive(Clone)]
pub struct Find {
    pub found: Detection,
    pub cues: Cues,
}

impl Find {
    pub fn judged(mut self, photo: &Photo) -> Result<Self, DetectError> {
        let hull = self.cues.find.kinds[3];
        let kind = self.cues.judge(photo)?.kind(hull);
        Ok(Self {
            found: Detection { confidence: self.cues.chance(), is_settled: true, ..self.found.of_kind(kind) },
            ..self
        })
    }
}

fn look(network: &Network, view: View, photo: &Photo, table: &TableKnowledge) -> Result<Cells, DetectError> {
    network::run(network, view, &view.sample(&photo.pixels), background::sample(&view, photo, table).as_deref())
}

/// Everything in `views` that might be a base at a `wanted` place, the clearest first. The `least` strongest proposals
/// are followed up however faint they are.
pub fn sight(
    photo: &Photo,
    table: &TableKnowledge,
    views: &[View],
    search: Search,
    least: usize,
    wanted: impl Fn(TablePoint) -> bool,
) -> Result<Vec<Sighting>, DetectError> {
    let mut scouted = apart(place_all(search.network, photo, table, views)?);
    scouted.retain(|one| wanted(one.footprint.at));
    scouted.truncate(least.max(scouted.partition_point(|one| one.proposal.score >= search.faintest_proposal)));
    let first_look =
        |one: &Proposal| Candidate::place(*one, table).map(|it| it.look_closer(photo, table, 0)).transpose();
    let seen = closer::sightings(&Vec::from_iter(scouted.iter().map(|one| one.proposal)), first_look, &table.progress)?;
    let placed = seen.into_iter().filter_map(|it| Some((Candidate::place(it.proposal, table)?.footprint, it)));
    let kept = strongest(placed.collect(), |(_, it)| it.proposal.score, |a, b| clash(&a.0, &b.0));
    Ok(kept.into_iter().map(|(_, it)| it).collect())
}

/// By the finder itself, since a click is often on what the scout missed. A hull seems to reach beyond its far end, so a
/// find that it overlaps is kept.
pub fn propose_for_a_click(
    photo: &Photo,
    table: &TableKnowledge,
    views: &[View],
) -> Result<Vec<Candidate>, DetectError> {
    let placed = place_all(&FINDER, photo, table, views)?;
    let mut kept = apart(placed.clone());
    for one in apart(placed.into_iter().filter(|one| !one.is_hull() && one.proposal.score >= WORTH_A_LOOK).collect()) {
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

fn place_all(
    network: &Network,
    photo: &Photo,
    table: &TableKnowledge,
    views: &[View],
) -> Result<Vec<Candidate>, DetectError> {
    table.progress.begin("Looking for bases", views.len());
    let peaks = |view: &View| Ok(proposal::peaks(&table.progress.step(look(network, *view, photo, table))?));
    let proposals: Vec<Vec<Proposal>> = views.par_iter().map(peaks).collect::<Result<_, DetectError>>()?;
    Ok(proposals.into_iter().flatten().filter_map(|proposal| Candidate::place(proposal, table)).collect())
}

fn apart(all: Vec<Candidate>) -> Vec<Candidate> {
    strongest(all, |one| one.proposal.score, |a, b| clash(&a.footprint, &b.footprint))
}

/// Whether they overlap by more than two bases that touch could seem to.
pub fn clash(a: &Footprint, b: &Footprint) -> bool {
    let inside = |a: &Footprint, b: &Footprint| a.signed_distance(b.at) < 0.25 * b.inner_radius().min(a.inner_radius());
    a.at.distance_to(b.at) < a.outer_radius() + b.outer_radius() && (inside(a, b) || inside(b, a))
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
            proposal,
            ground_in,
            perspective,
        })
    }

    pub fn claim_on(&self, click: PixelPoint, calibration: &Calibration) -> f64 {
        claim_on(click, &Base::declared(self.footprint, self.ground_in), self.is_hull(), calibration)
            * f64::from(self.proposal.score)
    }

    pub fn blur_in(&self, photo: &Photo) -> f64 {
        blur::excess_in(photo, &self.proposal, self.perspective.pixels_per_inch)
    }

    /// A blurred rim is misplaced, and its readings do not show it.
    fn softened(&self, mut found: Detection, photo: &Photo) -> Detection {
        let (error_in, spread) = (blur::ERROR * self.blur_in(photo), &mut found.base.spread);
        (spread.centre_in, found.as_seen.1) = (spread.centre_in.hypot(error_in), found.as_seen.1.hypot(error_in));
        found
    }

    fn is_hull(&self) -> bool {
        self.proposal.kinds[3] > 0.6
    }

    /// Fits the rim, after the `looks` that have been taken and any more that it needs. `None` when they show no base.
    pub fn measure(
        &self,
        photo: &Photo,
        table: &TableKnowledge,
        among: &Among,
        mut looks: Vec<Cells>,
        care: Care,
    ) -> Result<Option<Find>, DetectError> {
        self.look_until(if care == Care::Utmost { LOOKS.len() } else { 1 }, &mut looks, photo, table)?;
        let mut find = self.fit(&looks, photo, table, among);
        let is_in_doubt = |Find { found, cues }: &Find| {
            !cues.is_settled() || (found.confidence > FOUND && found.base.spread.centre_in > WELL_PLACED_IN)
        };
        if care == Care::AsNeeded && looks.len() == 1 && find.as_ref().is_some_and(is_in_doubt) {
            self.look_until(2, &mut looks, photo, table)?;
            find = self.fit(&looks, photo, table, among);
        }
        Ok(find.map(|find| Find { found: self.softened(find.found, photo), ..find }))
    }

    pub fn look_until(
        &self,
        count: usize,
        looks: &mut Vec<Cells>,
        photo: &Photo,
        table: &TableKnowledge,
    ) -> Result<(), DetectError> {
        for which in looks.len()..count {
            looks.push(self.look_closer(photo, table, which)?);
        }
        Ok(())
    }

    fn look_closer(&self, photo: &Photo, table: &TableKnowledge, which: usize) -> Result<Cells, DetectError> {
        let outline = self.footprint.outline(16).into_iter();
        let subject = Subject {
            region: tiling::bounds(outline.filter_map(|at| table.calibration.image_from_table(at, self.ground_in))),
            long_in: self.footprint.size_in[0],
            pixels_per_inch: self.perspective.pixels_per_inch,
            is_from_above: self.perspective.lean.norm() < 0.7,
            margin_px: MARGINS_PX[which],
        };
        look(&FINDER, subject.view(which), photo, table)
    }

    /// What the closer looks agree on, and their readings of its rim.
    pub fn weigh(&self, cells: &[Cells], table: &TableKnowledge, all: &[Self]) -> Option<(Self, rim::Evidence)> {
        let agreed = Self::place(self.proposal.as_agreed_in(cells)?, table)?;
        Some((
            agreed,
            agreed.evidence(cells, table, all.iter().filter(|other| other.footprint.at != self.footprint.at)),
        ))
    }

    fn evidence<'a>(
        &self,
        cells: &[Cells],
        table: &TableKnowledge,
        others: impl Iterator<Item = &'a Self>,
    ) -> rim::Evidence {
        let reach = self.footprint.outer_radius() + 0.5;
        let near = |other: &&Self| {
            other.proposal.score >= WORTH_A_LOOK
                && other.ground_in == self.ground_in
                && other.footprint.at.distance_to(self.footprint.at) < reach + other.footprint.outer_radius()
        };
        let neighbours: Vec<Footprint> = others.filter(near).map(|other| other.footprint).collect();
        rim::Evidence::gather(cells, &table.calibration, self.footprint, self.ground_in, &self.perspective, &neighbours)
            .doubting_far_side(&self.perspective, self.hull_in())
            .doubting_all_by(self.overhang_in() * self.perspective.pixels_per_inch)
            .doubting_what_is_hidden(&self.occluders(table))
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

    /// The larger base in play that this is half of, if it is. Its `own` fit stays a rival, at even odds.
    fn as_half(
        &self,
        own: Footprint,
        cells: &[Cells],
        table: &TableKnowledge,
        among: &Among,
    ) -> Option<(Self, Chosen)> {
        let in_play: Vec<_> = table.bases.iter().copied().chain(among.usual.iter().map(|(spec, _)| *spec)).collect();
        let apart_in = |other: &Proposal| Some(Self::place(*other, table)?.footprint.at.distance_to(self.footprint.at));
        let whole = halves::joined(&self.proposal, cells.iter().flat_map(proposal::peaks), apart_in, &in_play)?;
        let whole = Self::place(whole, table)?;
        let others = among.all.iter().filter(|other| !whole.footprint.contains(other.footprint.at));
        let (footprint, spread, as_seen) =
            shape::choose(&whole.evidence(cells, table, others), whole.proposal.kinds, &table.bases, among.usual)?;
        let radius_in = spread.radius_in.hypot((shape::squared_gap(&footprint, &own) / 2.0).sqrt());
        (in_play.contains(&footprint.spec()) && halves::is_half_of(&own, &footprint))
            .then_some((whole, (footprint, Spread { radius_in, ..spread }, as_seen)))
    }

    fn fit(&self, cells: &[Cells], photo: &Photo, table: &TableKnowledge, among: &Among) -> Option<Find> {
        let (agreed, evidence) = self.weigh(cells, table, among.all)?;
        let chosen = shape::choose(&evidence, agreed.proposal.kinds, &table.bases, among.usual)?;
        let (agreed, (footprint, spread, as_seen)) =
            agreed.as_half(chosen.0, cells, table, among).unwrap_or((agreed, chosen));
        let px = table.calibration.image_from_table(footprint.at, agreed.ground_in)?;
        let (size, misfit) = plausibility(&footprint, table);
        let cues = Cues::of(photo, agreed.proposal, &among.company, size, misfit, table.empty.is_some());
        let unlisted_in = if size == Size::Listed { 0.0 } else { agreed.overhang_in() };
        // A hull's top is easily taken for its footprint, on every side alike.
        let spread = Spread {
            radius_in: spread.radius_in.hypot(unlisted_in),
            centre_in: spread.centre_in.hypot(0.35 * agreed.hull_in() * self.perspective.lean.norm()),
            ..spread
        };
        let hidden_in = HIDDEN_SHIFT * footprint.outer_radius() * agreed.occluders(table).share_hidden(&footprint);
        let spread = doubted(Spread { centre_in: spread.centre_in.hypot(hidden_in), ..spread }, agreed.proposal.score);
        let kind = kind_by_shape(&footprint, agreed.proposal.kinds[3]);
        let is_vehicle = (kind == Miniature::Vehicle).then_some(true);
        let mut base = Base { rim: Rim::Fitted, spread, is_vehicle, ..Base::declared(footprint, agreed.ground_in) };
        base.spread.ground_in = ground_error(&base, table);
        let (confidence, is_settled) = (cues.chance(), !cues.needs_the_judge());
        Some(Find { found: Detection { base, px, kind, confidence, is_settled, as_seen }, cues })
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
fn plausibility(footprint: &Footprint, table: &TableKnowledge) -> (Size, f64) {
    let misfit = (LEAST_USUAL_SIDE_IN / footprint.size_in[0]).ln().max(0.0);
    match &table.bases[..] {
        [] => (Size::NoList, misfit),
        listed if listed.contains(&footprint.spec()) => (Size::Listed, 0.0),
        _ => (Size::Unlisted, misfit),
    }
}

/// A faint find may be the wrong shape or the wrong thing, which no fit can tell from its own residuals.
fn doubted(spread: Spread, clarity: f32) -> Spread {
    let doubt_in = DOUBT_OF_THE_FAINTEST_IN * f64::from((1.0 - clarity / CLEAR).max(0.0)).powi(2);
    Spread { centre_in: spread.centre_in.hypot(doubt_in), ..spread }
}
