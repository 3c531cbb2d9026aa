//! Lengths as people type them, held exactly so that `12in`, `304.8mm` and `30,48 cm` are equal.

use serde::{Deserialize, Serialize};
use std::fmt;
use std::str::FromStr;

const MOST_DECIMALS: usize = 20;
/// One digit finer than can be typed, since an inch is 25.4 mm.
const TICKS_PER_MM: i128 = 10i128.pow(MOST_DECIMALS as u32 + 1);
const LONGEST: Length = Length(10_000_000 * TICKS_PER_MM);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LengthUnit {
    Millimetre,
    Centimetre,
    Metre,
    Inch,
    Foot,
}

impl LengthUnit {
    const fn ticks(self) -> i128 {
        match self {
            Self::Millimetre => TICKS_PER_MM,
            Self::Centimetre => TICKS_PER_MM * 10,
            Self::Metre => TICKS_PER_MM * 1000,
            Self::Inch => TICKS_PER_MM / 10 * 254,
            Self::Foot => Self::Inch.ticks() * 12,
        }
    }

    pub fn symbol(self) -> &'static str {
        match self {
            Self::Millimetre => "mm",
            Self::Centimetre => "cm",
            Self::Metre => "m",
            Self::Inch => "in",
            Self::Foot => "ft",
        }
    }

    fn named(word: &str) -> Option<Self> {
        Some(match word.trim_end_matches('.') {
            "mm" | "millimetre" | "millimetres" | "millimeter" | "millimeters" => Self::Millimetre,
            "cm" | "cms" | "centimetre" | "centimetres" | "centimeter" | "centimeters" => Self::Centimetre,
            "m" | "metre" | "metres" | "meter" | "meters" => Self::Metre,
            "in" | "ins" | "inch" | "inches" | "\"" | "''" | "”" | "“" | "″" => Self::Inch,
            "ft" | "foot" | "feet" | "'" | "’" | "′" => Self::Foot,
            _ => return None,
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LengthError {
    #[error("`{0}` is not a length; write a number and a unit, such as 12in, 12.5\", 30cm or 300mm")]
    NotALength(String),
    #[error("`{0}` has no unit; add in, cm, mm or ft")]
    NoUnit(String),
    #[error("`{0}` has an unknown unit; use in, cm, mm, m or ft")]
    UnknownUnit(String),
    #[error("`{0}` is negative; a length is 0 or more")]
    Negative(String),
    #[error("the comma in `{0}` could mark decimals or thousands; use a point for decimals, or leave the comma out")]
    AmbiguousComma(String),
    #[error("`{0}` is over the limit of 10 km, or has more than {MOST_DECIMALS} decimals; check the number")]
    OutOfBounds(String),
    #[error("`{0}` is not a size; write two lengths above 0 and a unit, such as 80x60cm, 72x48in or 6x4ft")]
    NotASize(String),
}

/// A length on the table, never negative. It is stored as text with a unit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Length(i128);

impl Length {
    pub const ZERO: Self = Self(0);

    pub const fn whole(count: u32, unit: LengthUnit) -> Self {
        Self(count as i128 * unit.ticks())
    }

    /// A measured length, to a millionth of an inch.
    pub fn from_inches(inches: f64) -> Self {
        let millionths = (inches.clamp(0.0, LONGEST.inches()) * 1e6).round() as i128;
        Self(millionths * (LengthUnit::Inch.ticks() / 1_000_000))
    }

    /// Reads a length whose unit may be left out, and is then `bare`.
    pub fn parse(text: &str, bare: LengthUnit) -> Result<Self, LengthError> {
        let parts = Parts::split(text)?;
        parts.in_unit(parts.unit.unwrap_or(bare))
    }

    pub fn inches(self) -> f64 {
        self.in_unit(LengthUnit::Inch)
    }

    pub fn in_unit(self, unit: LengthUnit) -> f64 {
        (self.0 / unit.ticks()) as f64 + (self.0 % unit.ticks()) as f64 / unit.ticks() as f64
    }

    /// This length times `numerator / denominator`, rounded down.
    pub const fn scaled(self, numerator: u32, denominator: u32) -> Self {
        Self(self.0.saturating_mul(numerator as i128) / if denominator == 0 { 1 } else { denominator as i128 })
    }

    pub fn plus(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }

    /// What is left after taking `other` away, stopping at zero.
    pub fn less(self, other: Self) -> Self {
        Self((self.0 - other.0).max(0))
    }

    /// For people, in `unit` with inches beside it: `13.2 in`, `300 mm (11.81 in)`.
    pub fn show(self, unit: LengthUnit) -> String {
        let inches = self.plainly(LengthUnit::Inch);
        if unit == LengthUnit::Inch { inches } else { format!("{} ({inches})", self.plainly(unit)) }
    }

    /// As near as a move is worth telling: `7.3 in`, `185 mm`.
    pub fn roughly(self, unit: LengthUnit) -> String {
        let decimals = usize::from(unit != LengthUnit::Millimetre);
        format!("{:.decimals$} {}", self.in_unit(unit), unit.symbol())
    }

    /// In `unit` alone: `300 mm`.
    pub fn plainly(self, unit: LengthUnit) -> String {
        format!("{} {}", rounded(self.in_unit(unit), if unit == LengthUnit::Millimetre { 1 } else { 2 }), unit.symbol())
    }
}

/// `value` to at most `decimals` places, without trailing zeros.
pub fn rounded(value: f64, decimals: usize) -> String {
    let text = format!("{value:.decimals$}");
    if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.').into() } else { text }
}

impl FromStr for Length {
    type Err = LengthError;

    fn from_str(text: &str) -> Result<Self, LengthError> {
        let parts = Parts::split(text)?;
        parts.in_unit(parts.unit.ok_or_else(|| LengthError::NoUnit(text.trim().into()))?)
    }
}

/// Reads back as the same length: inches where they are exact, else millimetres.
impl fmt::Display for Length {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let millionth = LengthUnit::Inch.ticks() / 1_000_000;
        let (count, decimals, unit) =
            if self.0 % millionth == 0 { (self.0 / millionth, 6, "in") } else { (self.0 / 10, MOST_DECIMALS, "mm") };
        let one = 10i128.pow(decimals as u32);
        let number = format!("{}.{:0decimals$}", count / one, count % one);
        write!(out, "{}{unit}", number.trim_end_matches('0').trim_end_matches('.'))
    }
}

impl TryFrom<String> for Length {
    type Error = LengthError;

    fn try_from(text: String) -> Result<Self, LengthError> {
        text.parse()
    }
}

impl From<Length> for String {
    fn from(length: Length) -> Self {
        length.to_string()
    }
}

/// Reads `80x60cm`, `6' x 4'` or `120 cm × 90 cm` as inches. A side with no unit takes the other's.
pub fn parse_size(text: &str) -> Result<[f64; 2], LengthError> {
    let not_a_size = || LengthError::NotASize(text.trim().into());
    let (first, second) = text.split_once(['x', 'X', '×', '*']).ok_or_else(not_a_size)?;
    let split = |side| match Parts::split(side) {
        Err(LengthError::NotALength(_)) => Err(not_a_size()),
        other => other,
    };
    let sides = [split(first)?, split(second)?];
    let shared = sides[1].unit.or(sides[0].unit).ok_or_else(|| LengthError::NoUnit(text.trim().into()))?;
    let [first, second] = sides.map(|side| side.in_unit(side.unit.unwrap_or(shared)));
    let size = [first?, second?];
    if size.contains(&Length::ZERO) { Err(not_a_size()) } else { Ok(size.map(Length::inches)) }
}

/// A typed length taken apart: the number is `numerator / denominator`.
struct Parts<'a> {
    text: &'a str,
    numerator: i128,
    denominator: i128,
    unit: Option<LengthUnit>,
}

impl<'a> Parts<'a> {
    fn split(text: &'a str) -> Result<Self, LengthError> {
        let text = text.trim();
        if text.starts_with(['-', '−']) {
            return Err(LengthError::Negative(text.into()));
        }
        let plain = text.to_lowercase().replace('½', " 1/2").replace('¼', " 1/4").replace('¾', " 3/4");
        let in_number = |c: char| c.is_ascii_digit() || c.is_whitespace() || ".,/".contains(c);
        let (number, word) = plain.split_at(plain.find(|c| !in_number(c)).unwrap_or(plain.len()));
        let (numerator, denominator) = ratio(number.trim()).map_err(|fault| fault(text.into()))?;
        let unit = match word {
            "" => None,
            _ if word.contains(|c: char| c.is_ascii_digit()) => return Err(LengthError::NotALength(text.into())),
            _ => Some(LengthUnit::named(word).ok_or_else(|| LengthError::UnknownUnit(text.into()))?),
        };
        Ok(Self { text, numerator, denominator, unit })
    }

    fn in_unit(&self, unit: LengthUnit) -> Result<Length, LengthError> {
        let (per_part, left_over) = (unit.ticks() / self.denominator, unit.ticks() % self.denominator);
        let ticks = || {
            let rest = self.numerator.checked_mul(left_over)? / self.denominator;
            self.numerator.checked_mul(per_part)?.checked_add(rest)
        };
        // A third of an inch is cut to the digits that are stored.
        let length = ticks().map(|ticks| Length(ticks - ticks % 10)).filter(|length| *length <= LONGEST);
        length.ok_or_else(|| LengthError::OutOfBounds(self.text.into()))
    }
}

type Fault = fn(String) -> LengthError;

/// `12`, `12.5`, `12,5`, `1/2` or `12 1/2`.
fn ratio(number: &str) -> Result<(i128, i128), Fault> {
    let digits = |text: &str| -> Result<i128, Fault> {
        if text.is_empty() || !text.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(LengthError::NotALength);
        }
        text.parse().map_err(|_| LengthError::OutOfBounds as Fault)
    };
    if let Some((before, below)) = number.split_once('/') {
        let (whole, above) = before.trim().split_once(char::is_whitespace).unwrap_or(("0", before));
        let (whole, above, below) = (digits(whole)?, digits(above.trim())?, digits(below.trim())?);
        // `121/2` is more likely 12½ than 60.5, so only a proper fraction is taken.
        if above >= below {
            return Err(LengthError::NotALength);
        }
        let numerator = whole.checked_mul(below).and_then(|parts| parts.checked_add(above));
        return Ok((numerator.ok_or(LengthError::OutOfBounds as Fault)?, below));
    }
    let (whole, decimals) = number.split_once(['.', ',']).unwrap_or((number, ""));
    let numerator = digits(&format!("{whole}{decimals}"))?;
    if number.contains(',') && decimals.len() == 3 && !whole.trim_start_matches('0').is_empty() {
        return Err(LengthError::AmbiguousComma);
    }
    if decimals.len() > MOST_DECIMALS {
        return Err(LengthError::OutOfBounds);
    }
    Ok((numerator, 10i128.pow(decimals.len() as u32)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_foot_is_exactly_equal() {
        let spellings =
            ["12in", "12\"", " 12 IN ", "12”", "12 inches", "304.8mm", "30,48 cm", "0.3048m", "1ft", "1'", "12.in"];
        for text in spellings {
            assert_eq!(text.parse(), Ok(Length::whole(12, LengthUnit::Inch)), "{text}");
        }
        for text in ["12.5", "12,5", "12 1/2", "12½\"", "317.5\u{a0}mm"] {
            assert_eq!(Length::parse(text, LengthUnit::Inch).map(Length::inches), Ok(12.5), "{text}");
        }
        assert!("12.00000000000000000001in".parse::<Length>().unwrap() > Length::whole(12, LengthUnit::Inch));
    }

    #[test]
    fn doubtful_lengths_are_refused_with_their_cause() {
        let cases: [(&str, Fault); 9] = [
            ("12", LengthError::NoUnit),
            ("", LengthError::NotALength),
            ("1 2in", LengthError::NotALength),
            ("1/0in", LengthError::NotALength),
            ("1e9in", LengthError::NotALength),
            ("-3in", LengthError::Negative),
            ("3 cubits", LengthError::UnknownUnit),
            ("1,200mm", LengthError::AmbiguousComma),
            ("99999999999999999999999in", LengthError::OutOfBounds),
        ];
        for (text, fault) in cases {
            assert_eq!(text.parse::<Length>(), Err(fault(text.into())));
        }
    }

    #[test]
    fn sizes_share_a_unit() {
        for text in ["72x48in", "6x4ft", "6' X 4'", "72in x 48", "182,88 × 121,92 cm", "6ft x 48in"] {
            assert_eq!(parse_size(text), Ok([72.0, 48.0]), "{text}");
        }
        for text in ["72x48", "72in", "0x4ft", "6x4x2ft", "x4ft"] {
            assert!(parse_size(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_stored_length_reads_back_the_same() {
        for text in ["0in", "13.25in", "300mm", "0.1mm"] {
            assert_eq!(text.parse::<Length>().unwrap().to_string(), text);
        }
        let third: Length = "1/3in".parse().unwrap();
        assert_eq!(third.to_string().parse(), Ok(third));
        assert_eq!(Length::whole(300, LengthUnit::Millimetre).show(LengthUnit::Millimetre), "300 mm (11.81 in)");
    }
}
