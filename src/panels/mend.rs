//! One rim under the magnifier.

use super::act::Play;
use super::block::{Panel, buttons, control, lead, note};
use super::{Board, range};
use crate::game::Command;
use crate::table::{Footprint, Shape};
use crate::units::{MM_PER_INCH, UnitId};

pub const SHAPES: [(Shape, &str); 3] = [(Shape::Round, "Round"), (Shape::Oval, "Oval"), (Shape::Rect, "Rectangle")];
const GROWTH_MM: f64 = 1.0;
const TURN_DEG: f64 = 5.0;

pub fn panel(board: &Board, unit: UnitId) -> Option<Panel> {
    let own = board.view.state.troops.get(unit)?.base.footprint;
    let range = board.dragged_range.unwrap_or(board.view.reading.as_ref()?.measurement.range);
    let mend = |words: &str, footprint| control(words, Command::Mend { unit, footprint, magnified: true });
    let grow = |words, by: [f64; 2]| {
        let size_in = [0, 1].map(|side| own.size_in[side] + by[side] * GROWTH_MM / MM_PER_INCH);
        mend(words, Footprint { size_in, ..own }).repeating()
    };
    let turn =
        |words, way: f64| mend(words, Footprint { angle_deg: own.angle_deg + way * TURN_DEG, ..own }).repeating();
    let mut body = vec![range::figure(range, board.unit, Some(own.whole_mm())), lead("Drag the ring onto the rim.")];
    if own.shape == Shape::Round {
        body.push(buttons([grow("Smaller", [-1.0; 2]), grow("Larger", [1.0; 2])]));
    } else {
        body.push(buttons([grow("Shorter", [-1.0, 0.0]), grow("Longer", [1.0, 0.0])]));
        body.push(buttons([grow("Narrower", [0.0, -1.0]), grow("Wider", [0.0, 1.0])]));
        body.push(buttons([turn("Turn left", -1.0), turn("Turn right", 1.0)]));
    }
    body.push(buttons(SHAPES.map(|(shape, word)| mend(word, Footprint { shape, ..own }).chosen(shape == own.shape))));
    body.push(note("The ring belongs where the base meets the table."));
    Some(Panel::new(body, [control("Done", Play::Mend(None)).main(true).key("Escape")]))
}
