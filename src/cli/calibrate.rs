//! `tablesight calibrate`.

use super::Output;
use super::parse::{Taped, inches, paper, pixel, taped};
use super::setup::RulerArgs;
use crate::app::calibrate::{self, MeasuredLens, keep_photos};
use crate::app::write_atomically;
use crate::game::Result;
use crate::game::terms::{Calibration, Chessboard, Lens, Paper, Photo, Rulers, TapeCheck};
use crate::overlay;
use crate::units::length::parse_size;
use crate::units::{LengthUnit, PixelPoint};
use serde_json::json;
use std::path::PathBuf;

#[derive(clap::Subcommand)]
pub enum Step {
    /// Measure a lens from about a dozen photos of a chessboard
    #[command(after_help = "Example:\n  tablesight calibrate lens boards/*.jpg --chessboard 9x6 -o lens.json")]
    Lens(LensArgs),
    /// Find the camera's place over the table, from the corner cards, four corners, the bases or a sheet
    #[command(after_help = "Examples:
  tablesight calibrate table empty.jpg --size 6x4ft --lens lens.json -o table.json
  tablesight calibrate table game.jpg --size 80x60cm --corners 346,83 1569,40 1629,990 335,1013 \\
      --grid grid.jpg -o table.json
  tablesight calibrate table snap.jpg --bases 25mm --sheet a4 -o table.json")]
    Table(Box<TableArgs>),
    /// Test a calibration against a length that you taped, or draw its inch grid
    #[command(after_help = "Example:
  tablesight calibrate check game.jpg --table table.json --taped 495,478:1420,530=23.5in")]
    Check(CheckArgs),
    /// Write the corner cards and the chessboard as a PDF to print
    #[command(after_help = "Example:\n  tablesight calibrate print --paper letter -o targets.pdf")]
    Print {
        /// The size of the paper
        #[arg(long, value_name = "a4|letter", value_parser = paper, default_value = "a4")]
        paper: Paper,
        /// The PDF to write
        #[arg(short, long, value_name = "PDF")]
        output: PathBuf,
    },
}

#[derive(clap::Args)]
pub struct LensArgs {
    /// Photos in the camera mode that you will play with
    #[arg(required = true, value_name = "PHOTO")]
    photos: Vec<PathBuf>,
    /// The board's inner corners, across and down
    #[arg(long, value_name = "AxB", default_value_t = Chessboard::PRINTED)]
    chessboard: Chessboard,
    /// The lens file to write
    #[arg(short, long, value_name = "LENS")]
    output: PathBuf,
}

#[derive(clap::Args)]
pub struct TableArgs {
    /// A photo of the table, with or without troops
    photo: PathBuf,
    /// First corner to second, then first to fourth, as in 72x48in, 6x4ft or 80x60cm
    #[arg(long, value_name = "WxH", value_parser = parse_size, required_unless_present = "RulerArgs", conflicts_with = "RulerArgs")]
    size: Option<[f64; 2]>,
    #[command(flatten)]
    rulers: RulerArgs,
    /// A lens from `calibrate lens`, or an OpenCV or ROS YAML file
    #[arg(long)]
    lens: Option<PathBuf>,
    /// The corners' pixels, clockwise from above, in place of the cards
    #[arg(long, num_args = 4, value_name = "X,Y", allow_hyphen_values = true, value_parser = pixel, action = clap::ArgAction::Set, requires = "size")]
    corners: Option<Vec<PixelPoint>>,
    /// From the table up to the lens, as in 55in. It helps a camera that looks straight down with no lens file
    #[arg(long, value_name = "LENGTH", value_parser = inches, requires = "size")]
    camera_height: Option<f64>,
    #[command(flatten)]
    checks: Checks,
    /// The table file to write
    #[arg(short, long, value_name = "TABLE")]
    output: PathBuf,
}

#[derive(clap::Args)]
pub struct CheckArgs {
    /// A photo of the table
    photo: PathBuf,
    /// A table file from `calibrate table`
    #[arg(long)]
    table: PathBuf,
    #[command(flatten)]
    checks: Checks,
}

#[derive(clap::Args)]
struct Checks {
    /// Two pixels on the table's surface and the length that you taped between them
    #[arg(long, value_name = "X,Y:X,Y=LENGTH", allow_hyphen_values = true, value_parser = taped)]
    taped: Vec<Taped>,
    /// Draw an inch grid on the photo, and save it as this PNG or JPEG
    #[arg(long, value_name = "PICTURE")]
    grid: Option<PathBuf>,
}

pub fn run(step: Step, output: Output) -> Result<()> {
    match step {
        Step::Lens(arguments) => lens(&arguments, output),
        Step::Table(arguments) => table(&arguments, output),
        Step::Check(arguments) => check(&arguments, output),
        Step::Print { paper, output: path } => {
            keep_photos(&path)?;
            write_atomically(&path, &calibrate::targets_pdf(paper))?;
            let name = path.display().to_string();
            output.reply(&json!({ "file": name }), format!("Wrote {name}. Print it at actual size, on matt paper."))
        }
    }
}

fn lens(arguments: &LensArgs, output: Output) -> Result<()> {
    keep_photos(&arguments.output)?;
    let MeasuredLens { lens, rms_px, views_used: used, coverage, left_out } =
        calibrate::lens_from_photos(&arguments.photos, arguments.chessboard, |warning| output.warn(warning))?;
    lens.save(&arguments.output)?;
    let (matrix, left_out) = (lens.matrix(), Vec::from_iter(left_out.iter().map(|path| path.display().to_string())));
    let reply = json!({
        "rms_px": rms_px, "matrix": matrix, "distortion": lens.distortion(),
        "views_used": used, "left_out": left_out, "coverage": coverage,
    });
    let text = format!(
        "Focal length {:.1} px, centre {:.1},{:.1}.\nIt fits {used} views to {:.2} px, over {:.0}% of the picture.\nWrote {}.",
        matrix[0][0],
        matrix[0][2],
        matrix[1][2],
        rms_px,
        coverage * 100.0,
        arguments.output.display()
    );
    output.reply(&reply, text)
}

fn table(arguments: &TableArgs, output: Output) -> Result<()> {
    keep_photos(&arguments.output)?;
    let photo = Photo::open(&arguments.photo)?;
    let lens = arguments.lens.as_deref().map(Lens::load).transpose()?;
    let corners = arguments.corners.as_deref().map(<[PixelPoint; 4]>::try_from).transpose()?;
    let calibration = match arguments.size {
        Some(size) => calibrate::from_corners(&photo, size, corners, lens.as_ref(), arguments.camera_height)?
            .with_flat_map(&photo),
        None => calibrate::from_rulers(&photo, &Rulers { lens, ..arguments.rulers.read()? }, &Default::default())?,
    };
    let taped = arguments.checks.run(&photo, &calibration)?;
    calibration.save(&arguments.output)?;
    let written: Vec<&PathBuf> = arguments.checks.grid.iter().chain([&arguments.output]).collect();
    describe(&calibration, &taped, &written, output)
}

fn check(arguments: &CheckArgs, output: Output) -> Result<()> {
    let photo = Photo::open(&arguments.photo)?;
    let calibration = Calibration::load(&arguments.table)?.for_photo(&photo)?;
    let taped = arguments.checks.run(&photo, &calibration)?;
    describe(&calibration, &taped, &Vec::from_iter(&arguments.checks.grid), output)
}

impl Checks {
    fn run(&self, photo: &Photo, calibration: &Calibration) -> Result<Vec<TapeCheck>> {
        let check = |taped: &Taped| calibration.check_length(taped.ends[0], taped.ends[1], taped.inches);
        let taped = self.taped.iter().map(check).collect::<Result<_, _>>()?;
        if let Some(path) = &self.grid {
            crate::app::save_picture(
                &overlay::on_photo(photo, calibration, &overlay::grid(calibration, LengthUnit::Inch)),
                path,
            )?;
        }
        Ok(taped)
    }
}

fn describe(calibration: &Calibration, taped: &[TapeCheck], written: &[&PathBuf], output: Output) -> Result<()> {
    calibration.warnings().iter().for_each(|warning| output.warn(warning));
    let ([width, depth], [x, y, height]) = (calibration.size_in(), calibration.camera_position_in());
    let extent = if calibration.has_table_edges() { "The table is" } else { "The photo shows about" };
    let mut lines = vec![
        format!("{extent} {width:.1} x {depth:.1} in, and the camera is {height:.1} in above {x:.1},{y:.1}."),
        format!("Scale from {}.", calibration.scale_source()),
        format!("Calibration adds about ±{:.2} in to a range across half of it.", calibration.typical_error_in()),
    ];
    lines.extend(taped.iter().map(|check| {
        let verdict = if check.agrees { "they agree" } else { "they DISAGREE; check the size and the corners" };
        format!(
            "You taped {:.2} in and the photo gives {:.2} in: {:+.2} in, with ±{:.2} in expected, so {verdict}.",
            check.taped_in, check.measured_in, check.difference_in, check.allowed_in
        )
    }));
    if taped.is_empty() {
        lines.push("Only a tape can show that the size is right: test one length with --taped.".into());
    }
    lines.extend(written.iter().map(|path| format!("Wrote {}.", path.display())));
    let reply = json!({
        "scale_from": calibration.scale_source(),
        "size_in": calibration.size_in(), "camera_in": calibration.camera_position_in(),
        "corners_px": calibration.corners_px(), "uncertainty_in": calibration.typical_error_in(),
        "taped": taped, "warnings": calibration.warnings(),
    });
    output.reply(&reply, lines.join("\n"))
}
