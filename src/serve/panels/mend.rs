//! One rim under the magnifier.

use crate::game::Command;
use crate::game::terms::{Footprint, Shape};
use crate::overlay::{Ink, Spot};
use crate::serve::act::Play;
use crate::serve::place::Board;
use crate::serve::scene::{Scene, colour, rounded};
use crate::serve::screen::{Block, Screen, Style, buttons, control, lead, text};
use crate::units::{MM_PER_INCH, UnitId};

const GROWTH_MM: f64 = 1.0;
const TURN_DEG: f64 = 5.0;

pub fn panel(screen: &mut Screen, board: &Board, unit: UnitId) {
    let (view, state) = (board.view(), &board.view().state);
    let (Some(base), Some(picture), Some(calibration), Some(reading)) =
        (state.troops.get(unit).map(|unit| unit.base), &board.table.picture, &state.calibration, &view.reading)
    else {
        return;
    };
    // Nothing else is drawn, so that the rim itself can be seen.
    let mut scene = Scene::marked(picture, calibration, &[]);
    let rim = Spot::rim(&base).into_iter().filter_map(|spot| calibration.image_from_table(spot.at, spot.height_in));
    scene.held = Some(rounded(rim));
    screen.scene = Some(scene);

    let own = base.footprint;
    let mend = |words: &str, footprint| control(words, Command::Mend { unit, footprint, magnified: true });
    let grown = |by: [f64; 2]| Footprint {
        size_in: [0, 1].map(|side| own.size_in[side] + by[side] * GROWTH_MM / MM_PER_INCH),
        ..own
    };
    let turned = |way: f64| Footprint { angle_deg: own.angle_deg + way * TURN_DEG, ..own };
    let (figure, error) = reading.measurement.range.parts(board.unit);
    let beside = format!("{error}\n{}", own.whole_mm());
    screen.body.push(Block::Figure { figure, beside, colour: Some(colour(Ink::Accent)) });
    screen.body.push(lead("Drag anywhere to slide the ring onto the rim."));
    if own.shape == Shape::Round {
        screen.body.push(buttons([mend("Smaller", grown([-1.0; 2])), mend("Larger", grown([1.0; 2]))]));
    } else {
        screen.body.push(buttons([mend("Shorter", grown([-1.0, 0.0])), mend("Longer", grown([1.0, 0.0]))]));
        screen.body.push(buttons([mend("Narrower", grown([0.0, -1.0])), mend("Wider", grown([0.0, 1.0]))]));
        screen.body.push(buttons([mend("Turn left", turned(-1.0)), mend("Turn right", turned(1.0))]));
    }
    let shapes = [(Shape::Round, "Round"), (Shape::Oval, "Oval"), (Shape::Rect, "Rectangle")];
    screen
        .body
        .push(buttons(shapes.map(|(shape, word)| mend(word, Footprint { shape, ..own }).chosen(shape == own.shape))));
    screen.body.push(text(Style::Note, "The ring belongs where the base meets the table."));
    screen.foot.push(buttons([control("Done", Play::Mend(None)).main(true)]));
}
