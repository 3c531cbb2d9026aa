//! A length that was measured, and so has an error.

use super::length::{Length, LengthUnit};
use serde::{Deserialize, Serialize};

/// A length with its error. It has no ordering: against a limit there are three answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Measured {
    pub inches: f64,
    /// Half the width of the 95% interval.
    pub uncertainty_in: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reach {
    Within,
    Beyond,
    TooCloseToCall,
}

impl Measured {
    pub fn against(self, limit_in: f64) -> Reach {
        if self.inches + self.uncertainty_in <= limit_in {
            Reach::Within
        } else if self.inches - self.uncertainty_in > limit_in {
            Reach::Beyond
        } else {
            Reach::TooCloseToCall
        }
    }

    /// `12.30 in` and `± 0.05`. The error is rounded up, so that it never reads as better than it is.
    pub fn parts(self, unit: LengthUnit) -> (String, String) {
        let decimals = match unit {
            LengthUnit::Millimetre => 0,
            LengthUnit::Centimetre => 1,
            _ => 2,
        };
        let (per_inch, step) = (Length::whole(1, LengthUnit::Inch).in_unit(unit), 10f64.powi(decimals as i32));
        let error = (self.uncertainty_in * per_inch * step - 1e-9).ceil().abs() / step;
        (format!("{:.decimals$} {}", self.inches * per_inch, unit.symbol()), format!("± {error:.decimals$}"))
    }

    pub fn show(self, unit: LengthUnit) -> String {
        let (length, error) = self.parts(unit);
        format!("{length} {error}")
    }

    /// `335 mm ± 2 (13.20 in ± 0.05)`.
    pub fn show_with_inches(self, unit: LengthUnit) -> String {
        if unit == LengthUnit::Inch { self.to_string() } else { format!("{} ({self})", self.show(unit)) }
    }
}

/// In inches.
impl std::fmt::Display for Measured {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(&self.show(LengthUnit::Inch))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_error_is_rounded_up_in_any_unit() {
        let range = Measured { inches: 13.2, uncertainty_in: 0.041 };
        assert_eq!(range.show(LengthUnit::Centimetre), "33.5 cm ± 0.2");
        assert_eq!(range.show_with_inches(LengthUnit::Millimetre), "335 mm ± 2 (13.20 in ± 0.05)");
    }
}
