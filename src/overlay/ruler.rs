//! The free ruler.

use super::mark::{Anchor, Ink, Mark, Pen, Spot};
use crate::game::Tape;
use crate::record::State;
use crate::units::LengthUnit;
use crate::vision::calib::Calibration;

pub fn ruler(tape: &Tape, calibration: &Calibration, state: &State, unit: LengthUnit) -> Vec<Mark> {
    let ends = tape.ends.iter().filter_map(|end| end.spot(calibration, state));
    let ends: Vec<_> = ends.map(|(at, height_in)| Spot::new(at, height_in)).collect();
    let mut marks = vec![Mark::line(ends.clone(), Pen::Solid(3.0), Ink::Accent)];
    marks.extend(ends.iter().map(|end| Mark::dot(*end, Ink::Accent)));
    if let (&[from, to], Some(length)) = (&ends[..], tape.length(calibration, state)) {
        marks.push(Mark::label(Anchor::Near(from.towards(to, 0.5)), length.parts(unit).0, 26.0, Ink::Plain));
    }
    marks
}
