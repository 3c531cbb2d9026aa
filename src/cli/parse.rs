//! Arguments as people type them.

use crate::app::read_file;
use crate::game::Result;
use crate::game::terms::{Paper, Ruleset};
use crate::units::length::{Length, LengthError, parse_size};
use crate::units::{LengthUnit, PixelPoint};
use std::path::{Path, PathBuf};

#[derive(Clone, Copy)]
pub struct Taped {
    pub ends: [PixelPoint; 2],
    pub inches: f64,
}

#[derive(Clone)]
pub enum RulesChoice {
    MeasureOnly,
    BuiltIn(Ruleset),
    /// Of a club's own ruleset.
    File(PathBuf),
}

impl RulesChoice {
    pub fn read(&self) -> Result<Option<Ruleset>> {
        Ok(match self {
            Self::MeasureOnly => None,
            Self::BuiltIn(ruleset) => Some(ruleset.clone()),
            Self::File(path) => Some(read_file(path, Ruleset::parse)?),
        })
    }
}

pub fn ruleset(choice: Option<&RulesChoice>) -> Result<Option<Ruleset>> {
    choice.map_or(Ok(None), RulesChoice::read)
}

pub fn pixel(text: &str) -> Result<PixelPoint, &'static str> {
    let number = |part: &str| part.trim().parse().ok().filter(|number: &f64| number.is_finite());
    let parsed = text.split_once(',').and_then(|(x, y)| Some(PixelPoint::new(number(x)?, number(y)?)));
    parsed.ok_or("a pixel is X,Y, as in 346,83; corners come in fours")
}

/// A click on the shooter's base and one on the target's.
pub fn pair(text: &str) -> Result<[PixelPoint; 2], &'static str> {
    let pair = text.split_once(':').and_then(|(shooter, target)| Some([pixel(shooter).ok()?, pixel(target).ok()?]));
    pair.ok_or("give the shooter's pixel and the target's as X,Y:X,Y, such as 466,556:1204,310")
}

pub fn inches(text: &str) -> Result<f64, LengthError> {
    Length::parse(text, LengthUnit::Inch).map(Length::inches)
}

pub fn taped(text: &str) -> Result<Taped, String> {
    let parts = text.split_once('=').and_then(|(ends, length)| Some((pair(ends).ok()?, length)));
    let (ends, length) = parts.ok_or("give two pixels and a length, as in 495,478:1420,530=23.5in")?;
    Ok(Taped { ends, inches: inches(length).map_err(|error| error.to_string())? })
}

pub fn standing(text: &str) -> Result<(PixelPoint, f64), String> {
    let parts = text.split_once('=').and_then(|(click, height)| Some((pixel(click).ok()?, height)));
    let (click, height) = parts.ok_or("give one of the clicks and a height, as in 842,1481=3in")?;
    let is_on_table = height.trim().trim_end_matches(char::is_alphabetic).trim().parse() == Ok(0.0);
    Ok((click, if is_on_table { 0.0 } else { inches(height).map_err(|error| error.to_string())? }))
}

pub fn paper(text: &str) -> Result<Paper, &'static str> {
    match text.trim().to_lowercase().as_str() {
        "a4" => Ok(Paper::A4),
        "letter" => Ok(Paper::Letter),
        _ => Err("give a4 or letter"),
    }
}

pub fn sheet(text: &str) -> Result<[f64; 2], String> {
    let size = || parse_size(text).map_err(|error| format!("{error}; or give a4 or letter"));
    paper(text).map(Paper::size_in).or_else(|_| size())
}

pub fn rules(text: &str) -> Result<RulesChoice, String> {
    if text.trim().eq_ignore_ascii_case("none") {
        return Ok(RulesChoice::MeasureOnly);
    }
    match text.parse() {
        Ok(ruleset) => Ok(RulesChoice::BuiltIn(ruleset)),
        Err(_) if Path::new(text).is_file() || text.contains(['.', '/', '\\']) => Ok(RulesChoice::File(text.into())),
        Err(error) => Err(format!("{error}; or a club's file; or none, to measure only")),
    }
}

pub fn picture_size(text: &str) -> Result<[u32; 2], &'static str> {
    let sides = text.split_once(['x', 'X', '×']);
    let size = sides.and_then(|(width, height)| Some([width.trim().parse().ok()?, height.trim().parse().ok()?]));
    size.ok_or("write the size in pixels, such as 1920x1080")
}
