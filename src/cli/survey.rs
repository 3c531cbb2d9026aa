//! The commands that find and measure bases.

use super::setup::{Pair, SetupArgs};
use super::{Outcome, Output};
use crate::measure::{self, Measurement};
use crate::overlay;
use crate::table::Rim;
use crate::units::{LengthUnit, PixelPoint, sentence};
use crate::vision::detect::{self, Detection, Setup};
use crate::vision::photo::Photo;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Find every base in a photo
    #[command(
        after_help = "Example:\n  tablesight detect turn1.jpg --table table.json --bases 25mm,32mm -o found.png",
        mut_arg("table", |arg| arg.required(false))
    )]
    Detect {
        photo: PathBuf,
        #[command(flatten)]
        setup: Option<SetupArgs>,
        /// Draw the bases on the photo
        #[arg(short, long, value_name = "PICTURE")]
        output: Option<PathBuf>,
    },
    /// Measure range, sight and cover between bases
    #[command(
        after_help = "Example:\n  tablesight measure turn1.jpg --table table.json --terrain terrain.json --pair 466,556:1204,310 -o shot.png"
    )]
    Measure {
        photo: PathBuf,
        #[command(flatten)]
        setup: SetupArgs,
        /// A pixel on the shooter's base, then one on the target's; may be repeated
        #[arg(long = "pair", value_name = "X,Y:X,Y", required = true, allow_hyphen_values = true)]
        pairs: Vec<Pair>,
        /// Draw the first pair's verdict on the photo
        #[arg(short, long, value_name = "PICTURE")]
        output: Option<PathBuf>,
    },
}

pub fn run(command: Command, output: Output) -> Outcome {
    match command {
        Command::Detect { photo, setup, output: drawing } => {
            let photo = Photo::open(&photo)?;
            match setup {
                Some(setup) => detect_on_table(&photo, &setup.load(&photo)?, drawing.as_deref(), output),
                None => detect_anywhere(&photo, drawing.as_deref(), output),
            }
        }
        Command::Measure { photo, setup, pairs, output: drawing } => {
            let photo = Photo::open(&photo)?;
            measure_pairs(&photo, &setup.load(&photo)?, &pairs, drawing.as_deref(), output)
        }
    }
}

fn list_bases(entries: Vec<(Value, String)>, output: Output) -> Outcome {
    let (bases, lines): (Vec<_>, Vec<_>) = entries.into_iter().unzip();
    let count = if bases.len() == 1 { "1 base".into() } else { format!("{} bases", bases.len()) };
    output.reply(&json!({ "bases": bases }), format!("{count}\n{}", lines.join("\n")))
}

fn place_in_words(px: PixelPoint, confidence: f32) -> String {
    format!("  pixel {:>9}  confidence {confidence:.2}", format!("{:.0},{:.0}", px.x, px.y))
}

fn detect_on_table(photo: &Photo, setup: &Setup, drawing: Option<&Path>, output: Output) -> Outcome {
    let found = detect::scan(photo, setup)?;
    if let Some(path) = drawing {
        let marks = found.iter().flat_map(|one| overlay::found_base(&one.base, format!("{:.2}", one.confidence)));
        overlay::save(&overlay::on_photo(photo, &setup.calibration, &marks.collect::<Vec<_>>()), path)?;
    }
    let entry = |Detection { base, px, confidence }: &Detection| {
        let (footprint, at) = (base.footprint, base.footprint.at);
        let fields = json!({
            "px": px, "confidence": confidence, "at_in": at, "shape": footprint.shape, "size_in": footprint.size_in,
            "angle_deg": footprint.angle_deg, "ground_in": base.ground_in, "spread": base.spread,
        });
        (fields, format!("{}  at {:6.2},{:6.2} in  {}", place_in_words(*px, *confidence), at.x, at.y, footprint.spec()))
    };
    list_bases(found.iter().map(entry).collect(), output)
}

fn detect_anywhere(photo: &Photo, drawing: Option<&Path>, output: Output) -> Outcome {
    let found = detect::search(photo)?;
    if let Some(path) = drawing {
        let outlines: Vec<_> =
            found.iter().map(|one| (one.outline.clone(), format!("{:.2}", one.confidence))).collect();
        overlay::save(&overlay::outlines_on_photo(photo, &outlines), path)?;
    }
    let entries = found.iter().map(|one| {
        (
            json!({ "px": one.px, "confidence": one.confidence, "radius_px": one.radius_px }),
            place_in_words(one.px, one.confidence),
        )
    });
    list_bases(entries.collect(), output)
}

fn measure_pairs(photo: &Photo, setup: &Setup, pairs: &[Pair], drawing: Option<&Path>, output: Output) -> Outcome {
    let clicks: Vec<PixelPoint> = pairs.iter().flat_map(|pair| [pair.shooter, pair.target]).collect();
    let (others, ends) = detect::scan_and_fit(photo, setup, &clicks)?;
    let measured = |ends: &[Result<Detection, _>; 2]| match ends {
        [Ok(shooter), Ok(target)] => {
            Ok(measure::between(&shooter.base, &target.base, &setup.terrain, &others, Some(&setup.calibration)))
        }
        [Err(error), _] | [_, Err(error)] => Err(ToString::to_string(error)),
    };
    let answers: Vec<Result<Measurement, String>> = ends.as_chunks().0.iter().map(measured).collect();
    for guessed in ends.iter().flatten().filter(|end| end.base.rim == Rim::NotFitted) {
        let PixelPoint { x, y } = guessed.px;
        output.warn(format!(
            "no rim could be fitted at pixel {x:.0},{y:.0}, so its ranges are rough; click on the base, or use the tape"
        ));
    }
    if let Some(path) = drawing {
        let first = answers[0].as_ref().map_err(String::as_str)?;
        let heading = sentence(&first.sighting);
        overlay::save(
            &overlay::verdict(photo, &setup.calibration, first, &setup.terrain, &[], LengthUnit::Inch, &heading, &[]),
            path,
        )?;
    }
    // A script reads each refusal in its place; a person with nothing but refusals has been refused.
    if let (false, [Err(error), ..]) = (output.json || answers.iter().any(Result::is_ok), answers.as_slice()) {
        return Err(error.as_str().into());
    }
    let entry = |answer: &Result<Measurement, String>| match answer {
        Ok(measurement) => (json!(measurement), measurement.to_string()),
        Err(error) => (json!({ "error": error }), format!("not measured: {error}")),
    };
    let (measurements, lines): (Vec<_>, Vec<_>) = answers.iter().map(entry).unzip();
    output.reply(&json!({ "measurements": measurements }), lines.join("\n"))
}
