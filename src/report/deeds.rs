//! What each squad did in a scene, as far as that is sure. Captions, arrows and maps all tell these and nothing else.

use super::story::{Move, Scene};
use crate::record::{Share, Sketch, State};
use crate::table::Unit;
use crate::units::{TablePoint, UnitId};

/// A shorter move is only a shuffle.
const LEAST_MOVE_IN: f64 = 1.0;

/// A squad, or those of a side that have none, or those of no side.
#[derive(Clone, Copy, PartialEq)]
pub struct Band<'a> {
    pub side: Option<usize>,
    pub squad: Option<&'a str>,
}

pub struct Deed<'a> {
    pub band: Band<'a>,
    /// One for each unit, from where it began to where it ended.
    pub moves: Vec<Move>,
    /// So many of it moved that the whole squad is said to have.
    pub is_whole: bool,
    pub losses: Vec<&'a Unit>,
}

impl<'a> Band<'a> {
    pub fn of(unit: UnitId, last: &'a State) -> Self {
        let profile = last.forces.as_ref().and_then(|forces| forces.profile(unit));
        Self { side: profile.map(|it| it.side), squad: profile.map(|it| it.squad.as_str()).filter(|it| !it.is_empty()) }
    }

    /// Its squad's, or failing that its side's.
    pub fn name(self, last: &'a State) -> Option<&'a str> {
        self.squad.or_else(|| Some(last.forces.as_ref()?.sides[self.side?].as_str()))
    }

    /// Each with its members, in the order in which it is first met.
    pub fn all<T>(
        members: impl Iterator<Item = T>,
        unit: impl Fn(&T) -> UnitId,
        last: &'a State,
    ) -> Vec<(Self, Vec<T>)> {
        let mut bands: Vec<(Self, Vec<T>)> = Vec::new();
        for one in members {
            let band = Self::of(unit(&one), last);
            match bands.iter_mut().find(|(known, _)| *known == band) {
                Some((_, members)) => members.push(one),
                None => bands.push((band, vec![one])),
            }
        }
        bands
    }
}

/// Of scenes that are in the order of play.
pub fn deeds<'a>(scenes: &[&'a Scene], last: &'a State) -> Vec<Deed<'a>> {
    let mut moves: Vec<Move> = Vec::new();
    for leg in scenes.iter().flat_map(|scene| &scene.moves) {
        match moves.iter_mut().find(|it| it.unit == leg.unit) {
            Some(whole) => whole.to = leg.to,
            None => moves.push(*leg),
        }
    }
    moves.retain(|it| it.from.distance_to(it.to) >= LEAST_MOVE_IN);
    let losses = Vec::from_iter(scenes.iter().flat_map(|scene| &scene.losses));
    let doers = moves.iter().map(|it| it.unit).chain(losses.iter().map(|it| it.id));
    let deed = |(band, _): (Band<'a>, _)| {
        let is_own = |unit: UnitId| Band::of(unit, last) == band;
        let moves = Vec::from_iter(moves.iter().filter(|it| is_own(it.unit)).copied());
        let strength = scenes.iter().last().into_iter().flat_map(|it| &it.units).filter(|it| is_own(it.id)).count();
        let is_whole = band.squad.is_some() && 2 * moves.len() > strength;
        Deed { band, moves, is_whole, losses: losses.iter().copied().filter(|it| is_own(it.id)).collect() }
    };
    Band::all(doers, |unit| *unit, last).into_iter().map(deed).collect()
}

impl Deed<'_> {
    /// One for those who went the same way, from the middle of them to the middle of them.
    pub fn arrows(&self) -> Vec<[TablePoint; 2]> {
        let is_with = |a: &Move, b: &Move| {
            let agrees = (a.to.x - a.from.x) * (b.to.x - b.from.x) + (a.to.y - a.from.y) * (b.to.y - b.from.y) > 0.0;
            agrees && (self.band.squad.is_some() || a.from.distance_to(b.from) < 6.0)
        };
        let (mut left, mut arrows) = (self.moves.clone(), Vec::new());
        while let Some(&first) = left.first() {
            let together = Vec::from_iter(left.extract_if(.., |it| is_with(&first, it)));
            arrows.push(
                [|it: &Move| it.from, |it: &Move| it.to]
                    .map(|end: fn(&Move) -> _| TablePoint::centroid(together.iter().map(end))),
            );
        }
        arrows
    }
}

/// The arrows and losses that are proposed for a scene's photo.
pub fn sketches(scene: &Scene, last: &State) -> Vec<Sketch> {
    let Some(camera) = scene.key_frame.as_ref().filter(|_| scene.unplaced.is_none()).map(|key| &key.calibration) else {
        return Vec::new();
    };
    let share = |at: TablePoint| -> Option<Share> {
        let (pixel, [width, height]) =
            (camera.image_from_table(at, scene.terrain.ground_at(at))?, camera.image_size().map(f64::from));
        Some([(pixel.x + 0.5) / width, (pixel.y + 0.5) / height])
    };
    let is_inside = |at: &Share| at.iter().all(|along| (0.0..=1.0).contains(along));
    let of_deed = |deed: Deed| {
        let side = deed.band.side;
        let arrow = |[from, to]: [TablePoint; 2]| {
            // One that comes from beyond the frame begins at its edge.
            let tail = (0..20).filter_map(|step| share(from.towards(to, f64::from(step) / 20.0))).find(is_inside)?;
            Some(Sketch::Arrow { ends: [tail, share(to).filter(is_inside)?], side })
        };
        let losses = deed
            .losses
            .iter()
            .filter_map(|it| share(it.base.footprint.at).filter(is_inside))
            .map(|at| Sketch::Loss { at, side });
        Vec::from_iter(deed.arrows().into_iter().filter_map(arrow).chain(losses))
    };
    deeds(&[scene], last).into_iter().flat_map(of_deed).collect()
}
