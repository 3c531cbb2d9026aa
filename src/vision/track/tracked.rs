//! A unit as one photo finds it, and who may be its comrades.

use super::history::Track;
use super::observation::misfit;
use super::patch::Cues;
use super::roster::Allegiance;
use crate::table::{Footprint, Unit};

/// Until the players name the squads, units of a size that stand about this near may be one.
pub const SQUAD_IN: f64 = 4.0;

pub struct Tracked {
    pub unit: Unit,
    pub track: Track,
    pub allegiance: Option<Allegiance>,
    /// `None` if its place is out of the frame.
    pub cues: Option<Cues>,
    /// Its track was last seen from another place than this photo's.
    pub is_new_side: bool,
    /// Its place looks as it did when an arm was over it, though the game has gone on around that.
    pub is_still_covered: bool,
    /// Its place has had a close look.
    pub was_sought: bool,
}

impl Tracked {
    pub fn footprint(&self) -> Footprint {
        self.unit.base.footprint
    }

    /// Its place looks exactly as it did with the unit in it.
    pub fn is_untouched(&self) -> bool {
        !self.is_new_side && self.track.shows_unit && self.cues.is_some_and(|it| it.is_same)
    }

    pub fn looks_as_it_did(&self) -> bool {
        self.track.shows_unit && self.cues.is_some_and(|it| it.is_same || it.is_alike())
    }
}

/// For each unit: those that may be of its squad, each with how surely, from 0 to 1.
pub type Kin = Vec<Vec<(usize, f64)>>;

pub fn kin(tracked: &[Tracked]) -> Kin {
    let kinship = |one: &Tracked, other: &Tracked| match one.allegiance.zip(other.allegiance) {
        Some((a, b)) if a.squad == b.squad => 1.0,
        Some((a, b)) if a.side != b.side => 0.0,
        _ if misfit(&one.footprint(), &other.footprint()) > 0.35 => 0.0,
        _ => {
            let gap_in = one.footprint().at.distance_to(other.footprint().at) - 2.0 * one.footprint().inner_radius();
            1.0 / (1.0 + (gap_in.max(0.0) / SQUAD_IN).powi(4))
        }
    };
    let of_one = |(own, one): (usize, &Tracked)| {
        let others = tracked
            .iter()
            .enumerate()
            .filter(|(other, it)| *other != own && it.unit.is_on_table() && !one.is_untouched());
        others.map(|(other, it)| (other, kinship(one, it))).filter(|(_, kinship)| *kinship > 0.05).collect()
    };
    tracked.iter().enumerate().map(of_one).collect()
}
