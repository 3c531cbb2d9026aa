//! `tablesight measure`.

use super::Output;
use super::parse::pair;
use super::setup::{HeightArgs, SetupArgs};
use crate::app::draw_verdict;
use crate::game::{Reading, Result};
use crate::units::{LengthUnit, PixelPoint};
use serde_json::json;
use std::collections::BTreeSet;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(mut_group("scale", |group| group.required(true)), after_help = "Examples:
  tablesight measure snap.jpg --bases 25mm --pair 842,1481:2153,835 -o range.png
  tablesight measure snap.jpg --sheet a4 --pair 842,1481:2153,835
  tablesight measure turn1.jpg --table table.json --terrain terrain.json --pair 466,556:1204,310")]
pub struct Arguments {
    photo: PathBuf,
    #[command(flatten)]
    setup: SetupArgs,
    /// A pixel on the shooter's base, then one on the target's; may be repeated
    #[arg(long = "pair", value_name = "X,Y:X,Y", required = true, allow_hyphen_values = true, value_parser = pair)]
    pairs: Vec<[PixelPoint; 2]>,
    #[command(flatten)]
    heights: HeightArgs,
    /// Draw the first pair's verdict on the photo
    #[arg(short, long, value_name = "PICTURE")]
    output: Option<PathBuf>,
}

pub fn run(arguments: &Arguments, output: Output) -> Result<()> {
    let survey = arguments.setup.survey(&arguments.photo, &arguments.heights, output)?;
    let answers = survey.measure(&arguments.pairs)?;
    let warnings: BTreeSet<_> = answers.iter().flatten().flat_map(Reading::warnings).collect();
    warnings.iter().for_each(|warning| output.warn(warning));
    if let Some(path) = &arguments.output {
        draw_verdict(&survey.verdict(answers[0].clone()?), LengthUnit::Inch, path)?;
    }
    // A script reads each refusal in its place; a person with nothing but refusals has been refused.
    if let (false, [Err(error), ..]) = (output.json || answers.iter().any(Result::is_ok), answers.as_slice()) {
        return Err(error.as_str().into());
    }
    let entry = |answer: &Result<Reading, String>| match answer {
        Ok(reading) => (json!(reading), format!("{}, {}", reading.measurement.range, reading.sight(LengthUnit::Inch))),
        Err(error) => (json!({ "error": error }), format!("not measured: {error}")),
    };
    let (measurements, mut lines): (Vec<_>, Vec<_>) = answers.iter().map(entry).unzip();
    lines.extend(answers.iter().flatten().find_map(Reading::scale));
    output.reply(&json!({ "measurements": measurements, "warnings": warnings }), lines.join("\n"))
}
