//! `tablesight detect`.

use super::Output;
use super::parse::pixel;
use super::setup::SetupArgs;
use crate::game::terms::{Detection, Example, Miniature, Photo};
use crate::game::{Result, Survey, find_uncalibrated, flaw_in, weigh_finds};
use crate::overlay;
use crate::units::{PixelPoint, counted};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  tablesight detect snap.jpg --bases 25mm -o found.png
  tablesight detect snap.jpg --like 1204,310
  tablesight detect turn1.jpg --table table.json --bases 25mm,32mm")]
pub struct Arguments {
    photo: PathBuf,
    #[command(flatten)]
    setup: SetupArgs,
    /// A click on a unit that is missed, to find the others like it
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true, value_parser = pixel)]
    like: Vec<PixelPoint>,
    /// A click on something that is wrongly found, to leave out the others like it
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true, value_parser = pixel)]
    unlike: Vec<PixelPoint>,
    /// Draw the bases on the photo
    #[arg(short, long, value_name = "PICTURE")]
    output: Option<PathBuf>,
    /// Propose each base's side and squad
    #[arg(long)]
    squads: bool,
    /// Give every find with the terms of its confidence, for `benches/accuracy/fit_confidence.py`
    #[arg(long, hide = true)]
    terms: bool,
}

pub fn run(arguments: &Arguments, output: Output) -> Result<()> {
    let ((photo, known), drawing) = (arguments.setup.read_with(&arguments.photo, output)?, arguments.output.as_deref());
    if arguments.terms {
        let survey = arguments.setup.gives_scale().then(|| Survey::new(photo.clone(), known));
        return output
            .reply(&json!({ "finds": weigh_finds(&photo.photo, survey.transpose()?.as_ref())? }), String::new());
    }
    let marked = |clicks: &[PixelPoint], is_unit| clicks.iter().map(|&click| Example { click, is_unit }).collect();
    let examples: [Vec<_>; 2] = [marked(&arguments.like, true), marked(&arguments.unlike, false)];
    let examples = &examples.concat();
    if arguments.squads && !arguments.setup.gives_scale() {
        return Err("squads go by the distances between bases; give --bases, --sheet or --table".into());
    } else if !arguments.setup.gives_scale() {
        return in_pixels(&photo.photo, examples, Vec::new(), drawing, output);
    }
    match Survey::new(photo.clone(), known) {
        Ok(survey) => on_table(&survey, examples, arguments.squads, drawing, output),
        Err(cause) if arguments.setup.table.is_none() => in_pixels(
            &photo.photo,
            examples,
            vec![format!("places are given in pixels alone: {cause}")],
            drawing,
            output,
        ),
        Err(error) => Err(error),
    }
}

fn on_table(
    survey: &Survey,
    examples: &[Example],
    with_squads: bool,
    drawing: Option<&Path>,
    output: Output,
) -> Result<()> {
    let found = survey.bases(examples)?;
    if let Some(path) = drawing {
        let marks = found.iter().flat_map(|one| overlay::found_base(&one.base, format!("{:.2}", one.confidence)));
        crate::app::save_picture(
            &overlay::on_photo(&survey.photo.photo, survey.calibration(), &marks.collect::<Vec<_>>()),
            path,
        )?;
    }
    let entry = |Detection { base, px, kind, confidence, .. }: &Detection| {
        let (footprint, at) = (base.footprint, base.footprint.at);
        let fields = json!({
            "px": px, "kind": kind, "confidence": confidence, "at_in": at, "shape": footprint.shape, "size_in": footprint.size_in,
            "angle_deg": footprint.angle_deg, "ground_in": base.ground_in, "spread": base.spread,
        });
        (fields, format!("{}  at {:6.2},{:6.2} in  {}", place(*px, *kind, *confidence), at.x, at.y, footprint.spec()))
    };
    let mut entries = Vec::from_iter(found.iter().map(entry));
    for ((fields, line), (side, squad)) in
        entries.iter_mut().zip(if with_squads { survey.squads(&found) } else { Vec::new() })
    {
        (fields["side"], fields["squad"]) = (side.into(), squad.into());
        *line += &format!("  side {side}, squad {squad}");
    }
    list(entries, Some(survey.calibration().scale_source()), &survey.warnings(), output)
}

fn in_pixels(
    photo: &Photo,
    examples: &[Example],
    mut warnings: Vec<String>,
    drawing: Option<&Path>,
    output: Output,
) -> Result<()> {
    warnings.extend(flaw_in(photo));
    let found = find_uncalibrated(photo, examples)?;
    if let Some(path) = drawing {
        let outlines: Vec<_> =
            found.iter().map(|one| (one.outline.clone(), format!("{:.2}", one.confidence))).collect();
        crate::app::save_picture(&overlay::outlines_on_photo(photo, &outlines), path)?;
    }
    let entries = found.iter().map(|one| {
        (
            json!({ "px": one.px, "kind": one.kind, "confidence": one.confidence, "radius_px": one.radius_px }),
            place(one.px, one.kind, one.confidence),
        )
    });
    list(entries.collect(), None, &warnings, output)
}

fn list(entries: Vec<(Value, String)>, scale_from: Option<String>, warnings: &[String], output: Output) -> Result<()> {
    warnings.iter().for_each(|warning| output.warn(warning));
    let (bases, lines): (Vec<_>, Vec<_>) = entries.into_iter().unzip();
    let scale = scale_from.as_ref().map(|source| format!(", with the scale from {source}")).unwrap_or_default();
    let text = format!("{}{scale}\n{}", counted(bases.len(), "base"), lines.join("\n"));
    output.reply(&json!({ "bases": bases, "scale_from": scale_from, "warnings": warnings }), text)
}

fn place(px: PixelPoint, kind: Miniature, confidence: f32) -> String {
    format!("  pixel {:>9}  {kind:7}  confidence {confidence:.2}", format!("{:.0},{:.0}", px.x, px.y))
}
