//! A piece of terrain while the players mend it.
//!
//! From above, a building shows its roof, which lies well outside its foot. So the corners are kept as pixels, and
//! only the piece's kind and height say where on the table they are.

use super::Result;
use crate::record::State;
use crate::table::polygon::{nearest_on_outline, signed_area};
use crate::table::{Cover, Kind, Opening, Piece, Terrain};
use crate::units::PixelPoint;

#[derive(Clone)]
pub struct Outline {
    pub kind: Kind,
    pub height_in: f64,
    pub cover: Option<Cover>,
    pub corners: Vec<PixelPoint>,
    openings: Vec<(PixelPoint, f64)>,
    /// The piece that this is a change to.
    replaces: Option<Piece>,
}

/// The smallest piece that shows at a pixel, so that a wall on a hill can be picked.
pub fn piece_at(pixel: PixelPoint, state: &State) -> Option<&Piece> {
    let calibration = state.calibration.as_ref()?;
    let under = state.terrain.pieces().iter().filter(|piece| {
        let top =
            calibration.table_from_image(pixel, state.terrain.foot_of(piece) + piece.kind.outlined_at(piece.height_in));
        top.is_ok_and(|top| piece.contains(top) || nearest_on_outline(&piece.outline, top).distance_to(top) < 0.25)
    });
    under.min_by(|a, b| signed_area(&a.outline).abs().total_cmp(&signed_area(&b.outline).abs()))
}

impl Outline {
    pub(super) fn new(kind: Kind, corners: Vec<PixelPoint>) -> Self {
        Self { kind, height_in: kind.usual_height_in(), cover: None, corners, openings: Vec::new(), replaces: None }
    }

    pub fn of(piece: &Piece, state: &State) -> Option<Self> {
        let top_in = state.terrain.foot_of(piece) + piece.kind.outlined_at(piece.height_in);
        let pixel = |point| state.calibration.as_ref()?.image_from_table(point, top_in);
        Some(Self {
            kind: piece.kind,
            height_in: piece.height_in,
            cover: piece.cover,
            corners: piece.outline.iter().map(|&corner| pixel(corner)).collect::<Option<_>>()?,
            openings: piece
                .openings
                .iter()
                .filter_map(|opening| Some((pixel(opening.at)?, opening.width_in)))
                .collect(),
            replaces: Some(piece.clone()),
        })
    }

    /// The terrain without this piece.
    pub fn others(&self, terrain: &Terrain) -> Terrain {
        let mut others = terrain.clone();
        self.replaces.iter().for_each(|piece| others.remove(piece.id));
        others
    }

    pub fn piece(&self, state: &State) -> Result<Piece> {
        let piece = self.standing_at(self.foot_in(state), state)?;
        piece.check()?;
        Ok(piece)
    }

    /// Moves it over the table as far as the pointer has gone.
    pub fn slide(&mut self, from: PixelPoint, to: PixelPoint, state: &State) -> Option<()> {
        let calibration = state.calibration.as_ref()?;
        let top_in = self.foot_in(state) + self.kind.outlined_at(self.height_in);
        let place = |pixel| calibration.table_from_image(pixel, top_in).ok();
        let (from, to) = (place(from)?, place(to)?);
        let slid = |pixel| calibration.image_from_table(place(pixel)?.offset(to.x - from.x, to.y - from.y), top_in);
        self.corners = self.corners.iter().map(|&corner| slid(corner)).collect::<Option<_>>()?;
        self.openings = self.openings.iter().filter_map(|&(at, width_in)| Some((slid(at)?, width_in))).collect();
        Some(())
    }

    /// Marks a door or a window, or unmarks the one that is there.
    pub fn toggle_opening(&mut self, pixel: PixelPoint, state: &State) {
        let place = |pixel| state.calibration.as_ref()?.table_from_image(pixel, self.height_in).ok();
        let near =
            |at| place(at).zip(place(pixel)).is_some_and(|(a, b)| a.distance_to(b) < Opening::USUAL_WIDTH_IN / 2.0);
        match self.openings.iter().position(|&(at, _)| near(at)) {
            Some(marked) => _ = self.openings.remove(marked),
            None => self.openings.push((pixel, Opening::USUAL_WIDTH_IN)),
        }
    }

    /// The height of the hill that it stands on, if it does.
    pub(super) fn foot_in(&self, state: &State) -> f64 {
        let others = self.others(&state.terrain);
        let hills = others.pieces().iter().filter(|piece| piece.kind == Kind::Hill);
        let stands_on =
            |top_in: &f64| self.standing_at(*top_in, state).is_ok_and(|piece| others.foot_of(&piece) == *top_in);
        hills.map(|hill| others.foot_of(hill) + hill.height_in).filter(stands_on).fold(0.0, f64::max)
    }

    fn standing_at(&self, foot_in: f64, state: &State) -> Result<Piece> {
        let calibration = state.calibration.as_ref().ok_or("the table is not set up yet")?;
        let place = |pixel| calibration.table_from_image(pixel, foot_in + self.kind.outlined_at(self.height_in));
        let outline = self.corners.iter().map(|&corner| place(corner)).collect::<Result<_, _>>()?;
        let openings = self.openings.iter().filter(|_| self.kind.is_roofed());
        Ok(Piece {
            id: self.replaces.as_ref().map(|piece| piece.id).unwrap_or_default(),
            kind: self.kind,
            height_in: self.height_in,
            flat_roof: self.replaces.as_ref().is_some_and(|piece| piece.flat_roof),
            cover: self.cover,
            name: self.replaces.as_ref().and_then(|piece| piece.name.clone()),
            openings: openings.filter_map(|&(at, width_in)| Some(Opening { at: place(at).ok()?, width_in })).collect(),
            outline,
        })
    }
}
