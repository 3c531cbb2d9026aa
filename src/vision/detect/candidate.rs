//! A peak put on the table, and the closer look that measures it.

mod claim;
mod fit;
mod sighting;

pub use claim::claim_on;
pub use sighting::{clash, propose_for_a_click, sight};

use super::closer::{LOOKS, Subject};
use super::company::Company;
use super::confidence::{Cues, FOUND};
use super::embedded::{FINDER, Network};
use super::network::{self, Cells};
use super::occlusion::Occluders;
use super::peak::Peak;
use super::shape::{STAND, VEHICLE};
use super::size_prior::Estimate;
use super::tiling::{self, Perspective};
use super::view::View;
use super::{DetectError, Detection, TableKnowledge, WORTH_A_LOOK, background, blur, rim, shape};
use crate::table::{Footprint, Shape};
use crate::vision::ground::ground_under;
use crate::vision::photo::Photo;

/// Around the base in each of the looks. The first two are most of a scan's time, and a rim is read as well in them.
const MARGINS_PX: [f64; LOOKS.len()] = [10.0, 10.0, 16.0, 16.0];
/// One look is enough for a base that is beyond doubt, unless its place is less certain than this.
const WELL_PLACED_IN: f64 = 0.04;
/// About how much of a hull's height the network may fail to allow for.
const HULL_HEIGHT_IN: f64 = 0.5;
/// Mudguards, stowage and shadows hide where a hull ends, by about this much.
const HULL_OVERHANG_IN: f64 = 0.15;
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
    pub peak: Peak,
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
        Self { all, company: Company::of(photo, all.iter().map(|one| one.peak)), usual }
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
        let hull = self.cues.find.kinds[VEHICLE];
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

impl Candidate {
    pub fn place(peak: Peak, table: &TableKnowledge) -> Option<Self> {
        let (at, ground_in) = ground_under(peak.px(), &table.calibration, &table.terrain).ok()?;
        let perspective = Perspective::at(&table.calibration, at, ground_in)?;
        let on_table = perspective.pixels_from_inches.try_inverse()? * peak.ellipse;
        let axes = (on_table * on_table.transpose()).symmetric_eigen();
        let longer = axes.eigenvalues.imax();
        let angle_deg = axes.eigenvectors[(1, longer)].atan2(axes.eigenvectors[(0, longer)]).to_degrees();
        let shape = if peak.kinds[STAND] + peak.kinds[VEHICLE] > 0.5 { Shape::Rect } else { Shape::Oval };
        let size_in = [longer, 1 - longer].map(|axis| axes.eigenvalues[axis].sqrt() * shape::side_per_half_axis(shape));
        let footprint = Footprint { shape, size_in, at, angle_deg };
        size_in.iter().all(|side| SIDES_IN.contains(side)).then_some(Self { footprint, peak, ground_in, perspective })
    }

    pub fn blur_in(&self, photo: &Photo) -> f64 {
        blur::excess_in(photo, &self.peak, self.perspective.pixels_per_inch)
    }

    /// A blurred rim is misplaced, and its readings do not show it.
    fn softened(&self, mut found: Detection, photo: &Photo) -> Detection {
        let (error_in, spread) = (blur::ERROR * self.blur_in(photo), &mut found.base.spread);
        (spread.centre_in, found.as_seen.1) = (spread.centre_in.hypot(error_in), found.as_seen.1.hypot(error_in));
        found
    }

    fn is_hull(&self) -> bool {
        self.peak.kinds[VEHICLE] > 0.6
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
        let agreed = Self::place(self.peak.as_agreed_in(cells)?, table)?;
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
            other.peak.score >= WORTH_A_LOOK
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
        HULL_HEIGHT_IN * self.peak.kinds[VEHICLE]
    }

    fn overhang_in(&self) -> f64 {
        HULL_OVERHANG_IN * self.peak.kinds[VEHICLE]
    }
}
