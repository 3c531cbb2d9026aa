//! The rim that the closer looks agree on, and all that may be wrong with it.

use super::{Among, Candidate, Find};
use crate::table::{Base, Footprint, Rim, Shape, Spread};
use crate::vision::detect::confidence::{Cues, Size};
use crate::vision::detect::network::Cells;
use crate::vision::detect::peak::{self, Peak};
use crate::vision::detect::shape::Chosen;
use crate::vision::detect::shape::VEHICLE;
use crate::vision::detect::{Detection, Miniature, TableKnowledge, halves, shape};
use crate::vision::ground::{self};
use crate::vision::photo::Photo;

/// Dice and counters are smaller than any usual base.
const LEAST_USUAL_SIDE_IN: f64 = 0.72;
/// A base is fitted to the part of it that shows. Half hidden, it may be off by half this share of its radius.
const HIDDEN_SHIFT: f64 = 0.2;
/// A find that the finder sees less clearly than this may be misplaced, the faintest by this much.
const CLEAR: f32 = 0.88;
const DOUBT_OF_THE_FAINTEST_IN: f64 = 0.7;

impl Candidate {
    /// The larger base in play that this is half of, if it is. Its `own` fit stays a rival, at even odds.
    fn as_half(
        &self,
        own: Footprint,
        cells: &[Cells],
        table: &TableKnowledge,
        among: &Among,
    ) -> Option<(Self, Chosen)> {
        let in_play: Vec<_> = table.bases.iter().copied().chain(among.usual.iter().map(|(spec, _)| *spec)).collect();
        let apart_in = |other: &Peak| Some(Self::place(*other, table)?.footprint.at.distance_to(self.footprint.at));
        let whole = halves::joined(&self.peak, cells.iter().flat_map(peak::peaks), apart_in, &in_play)?;
        let whole = Self::place(whole, table)?;
        let others = among.all.iter().filter(|other| !whole.footprint.contains(other.footprint.at));
        let (footprint, spread, as_seen) =
            shape::choose(&whole.evidence(cells, table, others), whole.peak.kinds, &table.bases, among.usual)?;
        let radius_in = spread.radius_in.hypot((shape::squared_gap(&footprint, &own) / 2.0).sqrt());
        (in_play.contains(&footprint.spec()) && halves::is_half_of(&own, &footprint))
            .then_some((whole, (footprint, Spread { radius_in, ..spread }, as_seen)))
    }

    pub(super) fn fit(&self, cells: &[Cells], photo: &Photo, table: &TableKnowledge, among: &Among) -> Option<Find> {
        let (agreed, evidence) = self.weigh(cells, table, among.all)?;
        let chosen = shape::choose(&evidence, agreed.peak.kinds, &table.bases, among.usual)?;
        let (agreed, (footprint, spread, as_seen)) =
            agreed.as_half(chosen.0, cells, table, among).unwrap_or((agreed, chosen));
        let px = table.calibration.image_from_table(footprint.at, agreed.ground_in)?;
        let (size, misfit) = plausibility(&footprint, table);
        let cues = Cues::of(photo, agreed.peak, &among.company, size, misfit, table.empty.is_some());
        let unlisted_in = if size == Size::Listed { 0.0 } else { agreed.overhang_in() };
        // A hull's top is easily taken for its footprint, on every side alike.
        let spread = Spread {
            radius_in: spread.radius_in.hypot(unlisted_in),
            centre_in: spread.centre_in.hypot(0.35 * agreed.hull_in() * self.perspective.lean.norm()),
            ..spread
        };
        let hidden_in = HIDDEN_SHIFT * footprint.outer_radius() * agreed.occluders(table).share_hidden(&footprint);
        let spread = doubted(Spread { centre_in: spread.centre_in.hypot(hidden_in), ..spread }, agreed.peak.score);
        let kind = kind_by_shape(&footprint, agreed.peak.kinds[VEHICLE]);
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
