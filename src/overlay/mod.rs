//! What is drawn over the table, as one list of [`Mark`]s in table coordinates.
//!
//! - Plain functions build the marks: [`units`], [`scenery`], [`measurement`] and their like.
//! - [`Viewport::flatten`] turns marks into [`Shape`]s in pixels, bending lines with the lens and placing labels.
//! - The window, the report and the pictures here ([`of_verdict`], [`on_photo`]) only render those shapes.

mod action;
mod flatten;
mod ground;
mod labels;
mod mark;
mod picture;
mod play;
mod ruler;
mod sketch;
#[cfg(test)]
mod tests;
mod troops;
mod words;

pub use action::{measurement, result, settled, templates};
pub use flatten::{Drawn, Shape, Viewport};
pub use ground::{from_edges, grid, mapped, named_piece, piece, scenery, table_area};
pub use labels::Room;
pub use mark::{Anchor, Form, Ink, Mark, Pen, Spot};
pub use picture::{
    BOLD_FONT, Canvas, MEDIUM_FONT, Text, of_verdict, on_photo, outlines_on_photo, plate_size, verdict_jpeg,
};
pub use play::{Layers, in_focus, offered, prospects};
pub use ruler::ruler;
pub use sketch::{Easel, broad_arrow, filled, loss};
pub use troops::{
    casualty, found_base, highlight, move_arrow, moves, name_tag, proposed, put_back, squad_outline, squad_tags,
    unit_rim, units,
};
