//! Changes to the scenery, and to the bases that turn out to stand on it.

use super::Result;
use super::footing::GIVEN_HEIGHT_IN;
use crate::record::{Event, State};
use crate::table::{Base, Correction, Piece, Rim, Terrain, Unit};
use crate::vision::ground::{self, ground_under};

/// Pieces that are unchanged keep their ids, and so their damage.
pub(super) fn set(state: &State, loaded: Terrain) -> Result<Vec<Event>> {
    change_to(state, state.terrain.replaced_by(loaded))
}

pub(super) fn edit(state: &State, edit: impl FnOnce(&mut Terrain)) -> Result<Vec<Event>> {
    let mut terrain = state.terrain.clone();
    edit(&mut terrain);
    change_to(state, terrain)
}

fn change_to(state: &State, terrain: Terrain) -> Result<Vec<Event>> {
    terrain.pieces().iter().try_for_each(Piece::check)?;
    let raise = |unit: &Unit| {
        Some(Event::Correction(Correction::Place { unit: unit.id, base: on_new_ground(unit.base, &terrain, state)? }))
    };
    let raised: Vec<_> = state.troops.on_table().filter_map(raise).collect();
    Ok([vec![Event::Terrain(terrain)], raised].concat())
}

/// A base found before its hill was outlined is where the picture shows it, but higher, and so nearer and smaller.
fn on_new_ground(base: Base, terrain: &Terrain, state: &State) -> Option<Base> {
    let calibration = state.calibration.as_ref()?;
    let pixel = calibration.image_from_table(base.footprint.at, base.ground_in)?;
    let (_, ground_in) = ground_under(pixel, calibration, terrain).ok()?;
    let mut new = base;
    if ground_in != base.ground_in && ground_in != ground_under(pixel, calibration, &state.terrain).ok()?.1 {
        new = ground::at_height(&base, ground_in, state.bases.contains(&base.footprint.spec()), calibration).ok()?;
        new.spread.ground_in = base.spread.ground_in.max(GIVEN_HEIGHT_IN);
    }
    // A house that is outlined around a man in plain view may be under him.
    let doubt = |base, terrain| ground::perch(base, calibration, terrain).map_or(0.0, |perch| perch.error_in());
    let doubt_in = doubt(&new, terrain);
    if base.rim == Rim::Fitted && doubt_in != doubt(&base, &state.terrain) {
        new.spread.ground_in = doubt_in.max(GIVEN_HEIGHT_IN);
    }
    (new != base).then_some(new)
}
