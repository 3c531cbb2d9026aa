//! Base lists as people type them: `25mm, 50x32mm, oval:60x35mm`.

use super::{BaseSpec, Shape};
use crate::units::MM_PER_INCH;
use crate::units::length::rounded;

const SIDES_MM: std::ops::RangeInclusive<f64> = 5.0..=500.0;

/// The sizes to offer, each by its name and as a list would give it.
pub const USUAL_BASES: [(&str, &str); 9] = [
    ("20 mm", "20mm"),
    ("25 mm", "25mm"),
    ("32 mm", "32mm"),
    ("40 mm", "40mm"),
    ("1p coin", "20.3mm"),
    ("2p coin", "25.9mm"),
    ("20 × 20 mm", "20x20mm"),
    ("32 × 25 mm", "32x25mm"),
    ("50 × 32 mm", "50x32mm"),
];

impl BaseSpec {
    /// Round bases are nearly always one of these.
    pub fn common() -> [Self; 7] {
        [20.0, 25.0, 30.0, 32.0, 40.0, 50.0, 60.0]
            .map(|mm| Self { shape: Shape::Round, size_in: [mm / MM_PER_INCH; 2] })
    }

    /// The side of the square that has its sides' product.
    pub fn mean_side_in(&self) -> f64 {
        (self.size_in[0] * self.size_in[1]).sqrt()
    }

    /// The logarithms of its mean side in inches, and of its longer side over that.
    pub fn log_side_and_stretch(self) -> (f64, f64) {
        let [first, second] = self.size_in.map(f64::ln);
        ((first + second) / 2.0, (first - second).abs() / 2.0)
    }

    /// The usual sizes that it is most easily mixed up with, and itself, smallest first.
    pub fn and_its_like(self) -> Vec<Self> {
        let usual =
            USUAL_BASES.iter().filter(|(name, _)| name.ends_with("mm")).filter_map(|(_, size)| size.parse().ok());
        let mut sizes: Vec<Self> =
            usual.filter(|it: &Self| it.shape == self.shape && *it != self).chain([self]).collect();
        sizes.sort_by(|a, b| a.size_in[0].total_cmp(&b.size_in[0]));
        sizes
    }

    /// `25 mm`, `20.3 mm`, `50 × 32 mm`.
    pub fn in_mm(self) -> String {
        let [a, b] = self.size_in.map(|side| rounded(side * MM_PER_INCH, 1));
        if self.shape == Shape::Round { format!("{a} mm") } else { format!("{a} × {b} mm") }
    }
}

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("the base {entry:?} {fault}; write a list such as 25mm,28.5mm,50x32mm,oval:60x35mm")]
pub struct BaseListError {
    entry: String,
    fault: &'static str,
}

/// Repeats are dropped, and the order is kept.
pub fn parse_base_list(list: &str) -> Result<Vec<BaseSpec>, BaseListError> {
    let mut bases = Vec::new();
    for entry in list.split([',', ';']).map(str::trim).filter(|entry| !entry.is_empty()) {
        let base = entry.parse()?;
        if !bases.contains(&base) {
            bases.push(base);
        }
    }
    if bases.is_empty() {
        return Err(BaseListError { entry: list.into(), fault: "names no size" });
    }
    Ok(bases)
}

impl std::str::FromStr for BaseSpec {
    type Err = BaseListError;

    fn from_str(entry: &str) -> Result<Self, BaseListError> {
        let refuse = |fault| BaseListError { entry: entry.into(), fault };
        let text = entry.to_lowercase();
        let (named, size) = text.split_once(':').map_or((None, &*text), |(shape, size)| (Some(shape.trim()), size));
        let sides: Vec<_> = size.split(['x', '×']).map(number_and_unit).collect();
        let last_unit = sides.last().and_then(|side| side.1).ok_or_else(|| refuse("needs a unit: mm, cm or in"))?;
        let inches = |(number, unit): &(&str, Option<f64>)| {
            let mm = number.parse::<f64>().map_err(|_| refuse("is not a size"))? * unit.unwrap_or(last_unit);
            SIDES_MM.contains(&mm).then_some(mm / MM_PER_INCH).ok_or_else(|| refuse("must be 5 mm to 500 mm across"))
        };
        match (named, sides.iter().map(inches).collect::<Result<Vec<_>, _>>()?.as_slice()) {
            (None | Some("round"), &[across]) => Ok(Self { shape: Shape::Round, size_in: [across; 2] }),
            (Some("square"), &[side]) => Ok(Self { shape: Shape::Rect, size_in: [side; 2] }),
            (None | Some("rect"), &[a, b]) => Ok(Self { shape: Shape::Rect, size_in: [a, b] }),
            (Some("oval"), &[a, b]) => Ok(Self { shape: Shape::Oval, size_in: [a, b] }),
            (None | Some("round" | "square" | "rect" | "oval"), _) => Err(refuse("has the wrong number of sides")),
            _ => Err(refuse("has an unknown shape")),
        }
    }
}

/// The number, and the millimetres in its unit if it has one.
fn number_and_unit(side: &str) -> (&str, Option<f64>) {
    let inch = ["inches", "inch", "in", "\"", "”", "″"].map(|name| (name, MM_PER_INCH));
    [("mm", 1.0), ("cm", 10.0)]
        .into_iter()
        .chain(inch)
        .find_map(|(name, mm)| Some((side.trim().strip_suffix(name)?.trim(), Some(mm))))
        .unwrap_or((side.trim(), None))
}

/// As a base list has it, to a tenth of a millimetre.
impl std::fmt::Display for BaseSpec {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let [a, b] = self.size_in.map(|side| (side * MM_PER_INCH * 10.0).round() / 10.0);
        match self.shape {
            Shape::Round => write!(f, "{a}mm"),
            Shape::Rect => write!(f, "{a}x{b}mm"),
            Shape::Oval => write!(f, "oval:{a}x{b}mm"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_are_read_as_people_type_them() {
        let bases = parse_base_list(" 25 MM, 50mm X 32mm;Oval: 6x3.5cm, 1.5x1.5in,2\", 25mm,").unwrap();
        let written: Vec<_> = bases.iter().map(BaseSpec::to_string).collect();
        assert_eq!(written, ["25mm", "50x32mm", "oval:60x35mm", "38.1x38.1mm", "50.8mm"]);
    }

    #[test]
    fn each_mistake_is_named() {
        for (list, fault) in [
            ("", "names no size"),
            ("25", "needs a unit"),
            ("28,5mm", "needs a unit"),
            ("25in", "must be 5 mm to 500 mm"),
            ("-25mm", "must be 5 mm to 500 mm"),
            ("nanmm", "must be 5 mm to 500 mm"),
            ("bigmm", "is not a size"),
            ("oval:60mm", "wrong number of sides"),
            ("hex:25mm", "unknown shape"),
        ] {
            let message = parse_base_list(list).unwrap_err().to_string();
            assert!(message.contains(fault), "{list}: {message}");
        }
    }
}
