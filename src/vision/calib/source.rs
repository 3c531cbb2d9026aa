//! Where a calibration's scale came from.

use super::Calibration;
use crate::units::MM_PER_INCH;
use crate::units::length::rounded;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Source {
    Cards,
    Corners,
    /// Things of known size that lie on the table, in words.
    Rulers(String),
    /// A walk round the table, and what gave that its scale, in words.
    Map(String),
}

impl Calibration {
    /// Completes "Scale from ...".
    pub fn scale_source(&self) -> String {
        let size = a_size(self.size_in);
        match self.source.clone() {
            Source::Cards => format!("the corner cards on {size} table"),
            Source::Corners if self.size_in.iter().all(|&side| side < 15.0) => {
                format!("the corners of {size} rectangle")
            }
            Source::Corners => format!("the corners of {size} table"),
            Source::Rulers(words) | Source::Map(words) => words,
        }
    }

    /// `false` when `size_in` is only the stretch of the table's plane that the photo shows.
    pub fn has_table_edges(&self) -> bool {
        !matches!(self.source, Source::Rulers(_))
    }
}

/// With its article, and in the unit that it was likeliest given in: "an 80 x 60 cm", "a 72 x 48 in".
pub fn a_size(size_in: [f64; 2]) -> String {
    let is_whole =
        |per_inch: f64| size_in.iter().all(|side| (side * per_inch - (side * per_inch).round()).abs() < 1e-3);
    let (per_inch, unit) = match (is_whole(2.0), is_whole(MM_PER_INCH), size_in[0].max(size_in[1])) {
        (false, true, ..15.0) => (MM_PER_INCH, "mm"),
        (false, true, _) => (MM_PER_INCH / 10.0, "cm"),
        _ => (1.0, "in"),
    };
    let [first, second] = size_in.map(|side| rounded(side * per_inch, 2));
    let opens_with_a_vowel = first.starts_with('8') || matches!(first.split('.').next(), Some("11" | "18"));
    format!("{} {first} x {second} {unit}", if opens_with_a_vowel { "an" } else { "a" })
}
