//! What stands on the table: bases and terrain.

mod base;

pub use base::{Base, BaseSpec, Footprint, Rim, Shape, Spread};
