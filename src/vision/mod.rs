//! From pixels to places on the table.

pub mod calib;
pub mod detect;
pub mod features;
pub mod ground;
pub mod map;
pub mod photo;
pub mod range;
pub mod scale;
pub mod scenery;
pub mod track;
