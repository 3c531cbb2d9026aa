//! What is drawn over the table, as one list of [`Mark`]s in table coordinates.
//!
//! - Plain functions build the marks: [`units`], [`scenery`], [`measurement`] and their like.
//! - [`Viewport::flatten`] turns marks into [`Shape`]s in pixels, bending lines with the lens and placing labels.
//! - The window, the report and the pictures here ([`verdict`], [`on_photo`]) only render those shapes.

mod action;
mod flatten;
mod ground;
mod labels;
mod mark;
mod picture;
#[cfg(test)]
mod tests;
mod troops;
mod words;

pub use action::{measurement, proposal, result, settled, templates};
pub use flatten::{Drawn, Shape, Viewport};
pub use ground::{contour, from_edges, grid, named_piece, piece, scenery};
pub use labels::Room;
pub use mark::{Anchor, Ink, Mark, Pen, Spot};
pub use picture::{
    BOLD_FONT, Canvas, MEDIUM_FONT, Text, on_photo, outlines_on_photo, plate_size, resized, save, verdict,
};
pub use troops::{
    casualty, chances, found_base, front, highlight, move_arrow, moves, name_tag, put_back, questions, squad_outline,
    squad_tags, unanswered, unit_rim, units,
};
