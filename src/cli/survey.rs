//! `tablesight survey` and `tablesight locate`.

use super::Output;
use super::parse::{pixel, sheet};
use super::setup::SetupArgs;
use crate::app::calibrate::keep_photos;
use crate::app::{read_walk, save_picture, write_atomically};
use crate::game::terms::{Progress, Yardsticks, parse_base_list};
use crate::game::{Result, Survey, map_table};
use crate::overlay;
use crate::units::length::parse_size;
use crate::units::{LengthUnit, PixelPoint, TablePoint, counted};
use serde_json::json;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(
    group(clap::ArgGroup::new("scale").args(["size", "sheet", "bases"]).multiple(true).required(true)),
    after_help = "Example:\n  tablesight survey walk --size 6x4ft -o table.json --terrain-out terrain.json"
)]
pub struct Arguments {
    /// A folder of about a dozen photos from all round the table, the photos themselves, or a film
    #[arg(value_name = "FOLDER", required = true)]
    sources: Vec<PathBuf>,
    /// The mat's two sides, in either order, such as 6x4ft
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    size: Option<[f64; 2]>,
    /// Or a plain sheet that lies on the table: a4, letter, or WxH
    #[arg(long, value_name = "SIZE", value_parser = sheet)]
    sheet: Option<[f64; 2]>,
    /// Or the base sizes in play, the commonest first, which are good to only a few percent
    #[arg(long, value_name = "LIST")]
    bases: Option<String>,
    /// The table file to write, on which any later photo can be placed
    #[arg(short, long, value_name = "TABLE")]
    output: PathBuf,
    /// The terrain file to write
    #[arg(long, value_name = "FILE")]
    terrain_out: Option<PathBuf>,
    /// Draw the table from above with its terrain, and save it as this PNG or JPEG
    #[arg(long, value_name = "PICTURE")]
    plan: Option<PathBuf>,
}

#[derive(clap::Args)]
#[command(
    mut_group("scale", |group| group.required(true)),
    after_help = "Example:\n  tablesight locate snap.jpg --table table.json --at 842,481 --at 1153,835"
)]
pub struct LocateArguments {
    photo: PathBuf,
    #[command(flatten)]
    setup: SetupArgs,
    /// A pixel on the ground or the scenery; may be repeated
    #[arg(long = "at", value_name = "X,Y", required = true, allow_hyphen_values = true, value_parser = pixel)]
    spots: Vec<PixelPoint>,
}

pub fn run(arguments: &Arguments, output: Output) -> Result<()> {
    let Arguments { sources, size, sheet, bases, output: table_file, terrain_out, plan } = arguments;
    terrain_out.iter().chain([table_file]).try_for_each(|path| keep_photos(path))?;
    let bases = bases.as_deref().map(parse_base_list).transpose()?.unwrap_or_default();
    let (shots, mut warnings) = read_walk(sources)?;
    warnings.iter().for_each(|warning| output.warn(warning));
    let yardsticks = Yardsticks { size_in: *size, sheet_in: *sheet, bases };
    let mapped = map_table(&Vec::from_iter(&shots), &yardsticks, &Progress::default())?;
    mapped.warnings.iter().for_each(|warning| output.warn(warning));
    warnings.extend(mapped.warnings.iter().cloned());

    mapped.table.save(table_file)?;
    terrain_out.iter().try_for_each(|path| write_atomically(path, mapped.terrain.to_json().as_bytes()))?;
    if let Some((path, picture)) = plan.as_ref().and_then(|path| Some((path, mapped.table.map_picture()?))) {
        save_picture(&overlay::on_photo(&picture, &mapped.table, &overlay::mapped(&mapped, LengthUnit::Inch)), path)?;
    }
    let ([width, depth], pieces) = (mapped.table.size_in(), mapped.terrain.pieces().len());
    let photos = counted(shots.len() - mapped.unplaced.len(), "photo");
    let mut lines = vec![
        format!("Mapped {width:.1} x {depth:.1} in from {photos}, with {} of terrain.", counted(pieces, "piece")),
        format!("Scale from {}.", mapped.table.scale_source()),
    ];
    lines.extend((!mapped.unplaced.is_empty()).then(|| format!("Not placed: {}.", mapped.unplaced.join(", "))));
    lines.extend(
        [table_file].into_iter().chain(terrain_out).chain(plan).map(|path| format!("Wrote {}.", path.display())),
    );
    let reply = json!({
        "unplaced": mapped.unplaced, "size_in": [width, depth], "scale_from": mapped.table.scale_source(),
        "pieces": pieces, "warnings": warnings,
    });
    output.reply(&reply, lines.join("\n"))
}

pub fn locate(arguments: &LocateArguments, output: Output) -> Result<()> {
    let (photo, known) = arguments.setup.read_with(&arguments.photo, output)?;
    let survey = Survey::new(photo, known)?;
    let (warnings, places) =
        (survey.warnings(), Vec::from_iter(arguments.spots.iter().map(|spot| survey.locate(*spot))));
    warnings.iter().for_each(|warning| output.warn(warning));
    let mut last = None;
    let entry = |place: Result<(TablePoint, f64)>| match place {
        Ok((at, height_in)) => {
            let from_last = last.replace(at).map(|last| format!(", {:.2} in from the last", at.distance_to(last)));
            let words = format!("{:.2},{:.2} in, {height_in:.2} in high{}", at.x, at.y, from_last.unwrap_or_default());
            (json!({ "at_in": at, "height_in": height_in }), words)
        }
        Err(error) => (json!({ "error": error.to_string() }), format!("not located: {error}")),
    };
    let (places, lines): (Vec<_>, Vec<_>) = places.into_iter().map(entry).unzip();
    output.reply(&json!({ "places": places, "warnings": warnings }), lines.join("\n"))
}
