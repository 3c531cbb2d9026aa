//! What stands on the table: bases and terrain.

mod base;
mod base_list;
mod exemplar;
mod footprint;
#[cfg(test)]
pub mod fuzz;
mod kind;
pub mod polygon;
mod terrain;
mod terrain_checks;
mod terrain_file;
mod troops;

pub use base::{Base, BaseSpec, Footprint, Rim, Shape, Spread};
pub use base_list::{USUAL_BASES, parse_base_list};
pub use exemplar::{Embedding, Exemplar};
#[cfg(test)]
pub use footprint::tests::{any_footprint, seeded};
pub use kind::{Cover, Kind};
pub use terrain::{Opening, Piece, Terrain};
pub use troops::{Change, Correction, Presence, Troops, Unit};
