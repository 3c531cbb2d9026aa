//! What stands on the table: bases and terrain.

mod base;
mod base_list;
mod footprint;
#[cfg(test)]
pub mod fuzz;
mod kind;
mod lesson;
pub mod polygon;
mod terrain;
mod terrain_checks;
mod terrain_file;
mod troops;

pub use base::{Base, BaseSpec, Footprint, Rim, Shape, Spread};
pub use base_list::{USUAL_BASES, parse_base_list};
#[cfg(test)]
pub use footprint::tests::{any_footprint, seeded};
pub use kind::{Cover, Kind};
pub use lesson::{Lesson, Likeness};
pub use terrain::{Opening, Piece, Terrain};
pub use troops::{Change, Correction, Presence, Troops, Unit};
