//! Numbers, short enough for a label.

use crate::units::{Length, LengthUnit};

pub fn length(inches: f64, unit: LengthUnit) -> String {
    Length::from_inches(inches).plainly(unit)
}

/// Never 0% or 100% for what is merely close to it.
pub fn whole_percent(chance: f64) -> String {
    match chance * 100.0 {
        share if share > 0.0 && share < 1.0 => "<1%".into(),
        share if share > 99.0 && share < 100.0 => ">99%".into(),
        share => format!("{share:.0}%"),
    }
}
