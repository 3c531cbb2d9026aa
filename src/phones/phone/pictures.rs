//! The pictures that a phone fetches. Each is drawn once the phone has been let go.

use super::{Phone, Shared};
use crate::overlay;
use crate::phones::refusal::{HttpResult, Refusal};
use http::StatusCode;
use serde::Deserialize;

/// Gives a JPEG.
pub type Drawing = Box<dyn FnOnce() -> HttpResult<Vec<u8>> + Send>;

/// The whole of it, or with a width and a height, that part at full size.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Wanted {
    id: u64,
    left: u32,
    top: u32,
    width: u32,
    height: u32,
}

impl Phone {
    /// The one on its screen, if that has this id.
    pub fn picture(
        &mut self,
        Wanted { id, left, top, width, height }: Wanted,
        shared: &impl Shared,
    ) -> HttpResult<Drawing> {
        let on_table = self.table(shared).and_then(|in_view| in_view.table.picture);
        let mapped = shared.walk().made.as_ref().map(|(_, picture)| picture.clone());
        let picture = on_table
            .into_iter()
            .chain(self.snap.photo.clone())
            .chain(mapped)
            .chain(self.author.as_ref().and_then(|it| it.picture().cloned()))
            .find(|picture| picture.id == id);
        let picture = picture.ok_or_else(|| Refusal::new(StatusCode::NOT_FOUND, "there is a newer picture"))?;
        Ok(Box::new(move || {
            Ok(if width == 0 { picture.jpeg().into() } else { picture.part_jpeg([left, top, width, height]) })
        }))
    }

    pub fn verdict(&mut self, shared: &impl Shared) -> HttpResult<Drawing> {
        let in_view = self.table(shared).filter(|in_view| in_view.table.unaligned.is_none());
        let in_view =
            in_view.ok_or_else(|| Refusal::of("there is no shot to picture; tap a shooter, then a target"))?;
        Ok(Box::new(move || Ok(overlay::verdict_jpeg(&in_view.session.verdict(in_view.player)?, in_view.unit))))
    }
}
