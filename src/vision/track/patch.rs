//! How a unit's place looked, and what a later picture says about that place.

use super::orthophoto::{Colour, Orthophoto, energy, lightness, median, minus, unlikeness};
use crate::table::Footprint;
use std::f64::consts::TAU;

/// Unlikeness below which a place is certainly as it was, and that which a change of light can reach.
const SAME: f32 = 0.14;
const ALIKE: f64 = 0.28;
/// A cell this far from the ground's colour shows the miniature.
const CONTRAST: f32 = 0.2;
const SURROUND_IN: [f64; 2] = [0.15, 0.6];
const SECTORS: usize = 8;
/// Two unrelated patches of a small base's size reach this [`texture_likeness`] about once in ten thousand.
const SAME_TEXTURE: f64 = 0.5;
const ITS_OWN_TEXTURE: f64 = 0.75;

/// What a picture says of a unit's place. Each is 0 where it cannot be told.
#[derive(Clone, Copy, Default)]
pub struct Cues {
    pub is_same: bool,
    /// The logarithm of how many times the most for [`Cues::is_same`].
    pub unlike_itself: f64,
    /// Texture outlasts a change of light, which colours do not.
    pub its_texture: f64,
    /// The next three need the empty table.
    pub nearer_the_ground: f64,
    pub grounds_texture: f64,
    /// Of the cells that showed the unit, the share that now show the ground, less a half.
    pub ground_shows: f64,
    /// The same, by the colours that were round it.
    pub bare: f64,
}

impl Cues {
    pub fn is_alike(&self) -> bool {
        self.unlike_itself < (ALIKE / f64::from(SAME)).ln() || self.its_texture > SAME_TEXTURE
    }
}

pub struct Patch {
    footprint: Footprint,
    cells: Vec<(usize, Colour)>,
    /// The fine texture of each of those cells.
    details: Vec<f32>,
    /// The ground around it, in sectors.
    surround: [Vec<(usize, Colour)>; SECTORS],
}

impl Patch {
    pub fn cut(orthophoto: &Orthophoto, footprint: Footprint) -> Self {
        let mut patch = Self { footprint, cells: Vec::new(), details: Vec::new(), surround: Default::default() };
        for cell in orthophoto.grid.under(footprint, SURROUND_IN[1]) {
            let at = orthophoto.grid.centre(cell);
            let outside = footprint.signed_distance(at);
            if outside < 0.05 {
                patch.cells.push((cell, orthophoto.cells[cell]));
                patch.details.push(orthophoto.detail(cell));
            } else if outside > SURROUND_IN[0] {
                let turn = (at.y - footprint.at.y).atan2(at.x - footprint.at.x).rem_euclid(TAU);
                patch.surround[(turn / TAU * SECTORS as f64) as usize % SECTORS].push((cell, orthophoto.cells[cell]));
            }
        }
        patch
    }

    /// `None` if it is out of the frame. `neighbours` are the other bases nearby, which are not ground.
    pub fn cues(
        &self,
        now: &Orthophoto,
        empty: Option<&Orthophoto>,
        noise: f32,
        neighbours: impl Fn() -> Vec<Footprint>,
    ) -> Option<Cues> {
        let from_itself = self.unlike(now, self.footprint)?.max(0.02);
        let texture_of =
            |orthophoto: &Orthophoto| self.cells.iter().map(|(cell, _)| orthophoto.detail(*cell)).collect::<Vec<_>>();
        let details = texture_of(now);
        let its_texture = correlation(&details, &self.details).into();
        let own = Cues {
            // A figure of the mat's own colour changes little else by leaving.
            is_same: from_itself < SAME.max(2.2 * noise) && its_texture > ITS_OWN_TEXTURE,
            unlike_itself: (from_itself / SAME).ln().clamp(-1.5, 1.5).into(),
            its_texture,
            ..Cues::default()
        };
        let from_half = |share: Option<f32>| share.map_or(0.0, |share| f64::from(share) - 0.5);
        let own = Cues { bare: if own.is_same { -0.5 } else { from_half(self.bare(now, &neighbours())) }, ..own };
        let Some((empty, ground)) = empty.map(|empty| (empty, texture_of(empty))) else { return Some(own) };
        let from_empty = unlikeness(self.cells.iter().map(|(cell, _)| minus(now.cells[*cell], empty.cells[*cell])));
        Some(Cues {
            nearer_the_ground: from_empty.map_or(0.0, |it| (from_itself / it.max(0.02)).ln().into()),
            grounds_texture: (correlation(&details, &ground) - correlation(&self.details, &ground)).into(),
            ground_shows: from_half(self.ground_shown(now, |cell, colour| minus(colour, empty.cells[cell]))),
            ..own
        })
    }

    pub fn is_unchanged(&self, now: &Orthophoto) -> bool {
        self.unlike(now, self.footprint).is_some_and(|it| it < SAME)
    }

    /// How unlike this patch `now` is where `footprint` stands.
    pub fn unlike(&self, now: &Orthophoto, footprint: Footprint) -> Option<f32> {
        let cells = |inches: f64| (inches / now.grid.cell_in).round() as isize;
        let (from, to) = (self.footprint.at, footprint.at);
        let shift = cells(to.y - from.y) * now.grid.columns as isize + cells(to.x - from.x);
        let shifted = |cell: usize| {
            cell.checked_add_signed(shift).and_then(|cell| now.cells.get(cell)).copied().unwrap_or([f32::NAN; 3])
        };
        unlikeness(self.cells.iter().map(|(cell, then)| minus(shifted(*cell), *then)))
    }

    /// With no photo of the ground, or a stale one: how much of the place has taken on the colours that were around it.
    fn bare(&self, now: &Orthophoto, neighbours: &[Footprint]) -> Option<f32> {
        let is_ground = |(cell, _): &&(usize, Colour)| {
            neighbours.iter().all(|other| other.signed_distance(now.grid.centre(*cell)) > 0.1)
        };
        let steady = |sector: &Vec<(usize, Colour)>| {
            let ground: Vec<_> = sector.iter().filter(is_ground).collect();
            let (then, colour) =
                (median(ground.iter().map(|it| it.1))?, median(ground.iter().map(|it| now.cells[it.0]))?);
            (2 * ground.len() >= sector.len() && energy(minus(colour, then)) < SAME * SAME).then_some(colour)
        };
        let palette: Vec<_> = self.surround.iter().filter_map(steady).collect();
        let from_palette = |_, colour: Colour| {
            let differences = palette.iter().map(|ground| minus(colour, *ground));
            differences.min_by(|a, b| energy(*a).total_cmp(&energy(*b))).unwrap_or([f32::NAN; 3])
        };
        (palette.len() >= 2).then(|| self.ground_shown(now, from_palette))?
    }

    /// `None` if the unit never stood out from the ground, as under a roof.
    fn ground_shown(&self, now: &Orthophoto, from_ground: impl Fn(usize, Colour) -> Colour) -> Option<f32> {
        // A neighbour's shadow may have fallen on the place.
        let shade = median(self.cells.iter().map(|(cell, _)| from_ground(*cell, now.cells[*cell])))
            .map_or(0.0, lightness)
            .clamp(-0.6, 0.3);
        let (mut telling, mut shown) = (0, 0);
        for &(cell, then) in &self.cells {
            let contrast = energy(from_ground(cell, then));
            if contrast > CONTRAST * CONTRAST {
                let difference = from_ground(cell, now.cells[cell]);
                let left = energy(difference).min(energy(minus(difference, [shade; 3])));
                (telling, shown) =
                    (telling + 1, shown + usize::from(left < (0.25 * contrast).min(CONTRAST * CONTRAST)));
            }
        }
        (telling >= 4 && 8 * telling >= self.cells.len()).then(|| shown as f32 / telling as f32)
    }
}

/// From -1 to 1: near 0 for different things, and high for the same thing in any light.
pub fn texture_likeness(a: &Orthophoto, b: &Orthophoto, footprint: Footprint) -> f32 {
    let (a, b): (Vec<_>, Vec<_>) = a.grid.under(footprint, 0.0).map(|cell| (a.detail(cell), b.detail(cell))).unzip();
    correlation(&a, &b)
}

fn correlation(a: &[f32], b: &[f32]) -> f32 {
    let product = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
    product(a, b) / (product(a, a) * product(b, b)).sqrt().max(1e-9)
}
