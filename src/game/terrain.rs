//! Changes to the scenery, and to the bases that turn out to stand on it.

use super::Outcome;
use crate::record::{Event, State};
use crate::table::{Base, Correction, Footprint, Piece, Spread, Terrain, Unit};
use crate::vision::ground::ground_under;

/// One standard deviation of a hill's height as a player gives it.
const HILL_HEIGHT_IN: f64 = 0.06;

/// Pieces that are unchanged keep their ids, and so their damage.
pub(super) fn set(state: &State, loaded: Terrain) -> Outcome<Vec<Event>> {
    change_to(state, state.terrain.replaced_by(loaded))
}

pub(super) fn edit(state: &State, edit: impl FnOnce(&mut Terrain)) -> Outcome<Vec<Event>> {
    let mut terrain = state.terrain.clone();
    edit(&mut terrain);
    change_to(state, terrain)
}

fn change_to(state: &State, terrain: Terrain) -> Outcome<Vec<Event>> {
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
    let (at, ground_in) = ground_under(pixel, calibration, terrain).ok()?;
    if ground_in == base.ground_in || ground_in == ground_under(pixel, calibration, &state.terrain).ok()?.1 {
        return None;
    }
    let camera_in = calibration.camera_position_in()[2];
    let is_listed = state.bases.contains(&base.footprint.spec());
    let scale = if is_listed { 1.0 } else { (camera_in - ground_in) / (camera_in - base.ground_in) };
    let size_in = base.footprint.size_in.map(|side| side * scale);
    let spread = Spread { ground_in: base.spread.ground_in.max(HILL_HEIGHT_IN), ..base.spread };
    Some(Base { footprint: Footprint { at, size_in, ..base.footprint }, ground_in, spread, ..base })
}
