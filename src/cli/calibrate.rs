//! The commands that calibrate a lens or a table.

use super::{Outcome, Output};
use crate::files;
use crate::overlay;
use crate::units::length::{Length, LengthError, parse_size};
use crate::units::{LengthUnit, PixelPoint};
use crate::vision::calib::{self, Calibration, Chessboard, Lens, Paper, TapeCheck};
use crate::vision::photo::{self, Photo};
use rayon::prelude::*;
use serde_json::json;
use std::error::Error;
use std::path::{Path, PathBuf};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Measure the camera's lens, or its place over the table
    #[command(subcommand, after_help = "Example:\n  tablesight calibrate table table.jpg --size 6x4ft -o table.json")]
    Calibrate(Step),
}

#[derive(clap::Subcommand)]
pub enum Step {
    /// Measure a lens from about a dozen photos of a chessboard
    #[command(after_help = "Example:\n  tablesight calibrate lens boards/*.jpg --chessboard 9x6 -o lens.json")]
    Lens(LensArgs),
    /// Find the camera's place over the table, from the corner cards or four corners
    #[command(after_help = "Examples:
  tablesight calibrate table empty.jpg --size 6x4ft --lens lens.json -o table.json
  tablesight calibrate table game.jpg --size 80x60cm --corners 346,83 1569,40 1629,990 335,1013 \\
      --grid grid.jpg -o table.json")]
    Table(TableArgs),
    /// Test a calibration against a length that you taped, or draw its inch grid
    #[command(after_help = "Example:
  tablesight calibrate check game.jpg --table table.json --taped 495,478:1420,530=23.5in")]
    Check(CheckArgs),
    /// Write the corner cards and the chessboard as a PDF to print
    #[command(after_help = "Example:\n  tablesight calibrate print --paper letter -o targets.pdf")]
    Print {
        /// The size of the paper
        #[arg(long, value_enum, ignore_case = true, default_value = "a4")]
        paper: PaperArg,
        /// The PDF to write
        #[arg(short, long, value_name = "PDF")]
        output: PathBuf,
    },
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum PaperArg {
    A4,
    Letter,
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
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    size: [f64; 2],
    /// A lens from `calibrate lens`, or an OpenCV or ROS YAML file
    #[arg(long)]
    lens: Option<PathBuf>,
    /// The corners' pixels, clockwise from above, in place of the cards
    #[arg(long, num_args = 4, value_name = "X,Y", allow_hyphen_values = true, value_parser = pixel, action = clap::ArgAction::Set)]
    corners: Option<Vec<PixelPoint>>,
    /// From the table up to the lens, as in 55in. It helps a camera that looks straight down with no lens file
    #[arg(long, value_name = "LENGTH", value_parser = inches)]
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

#[derive(Clone, Copy)]
struct Taped {
    ends: [PixelPoint; 2],
    inches: f64,
}

pub(super) fn pixel(text: &str) -> Result<PixelPoint, String> {
    let number = |part: &str| part.trim().parse().ok().filter(|number: &f64| number.is_finite());
    let parsed = text.split_once(',').and_then(|(x, y)| Some(PixelPoint::new(number(x)?, number(y)?)));
    parsed.ok_or_else(|| "a pixel is X,Y, as in 346,83; --corners takes four".into())
}

fn inches(text: &str) -> Result<f64, LengthError> {
    Length::parse(text, LengthUnit::Inch).map(Length::inches)
}

fn taped(text: &str) -> Result<Taped, String> {
    let parts = text.split_once('=').and_then(|(ends, length)| Some((ends.split_once(':')?, length)));
    let ((from, to), length) = parts.ok_or("give two pixels and a length, as in 495,478:1420,530=23.5in")?;
    Ok(Taped { ends: [pixel(from)?, pixel(to)?], inches: inches(length).map_err(|error| error.to_string())? })
}

pub fn run(Command::Calibrate(step): Command, output: Output) -> Outcome {
    match step {
        Step::Lens(arguments) => lens(&arguments, output),
        Step::Table(arguments) => table(&arguments, output),
        Step::Check(arguments) => check(&arguments, output),
        Step::Print { paper, output: path } => {
            let paper = match paper {
                PaperArg::A4 => Paper::A4,
                PaperArg::Letter => Paper::Letter,
            };
            keep_photos(&path)?;
            files::write_atomically(&path, &calib::targets_pdf(paper))?;
            let name = path.display().to_string();
            output.reply(&json!({ "file": name }), format!("Wrote {name}. Print it at actual size, on matt paper."))
        }
    }
}

fn lens(arguments: &LensArgs, output: Output) -> Outcome {
    let board = arguments.chessboard;
    keep_photos(&arguments.output)?;
    let look = |path: &PathBuf| {
        let photo = Photo::open(path).map_err(|error| error.to_string())?;
        board.find(&photo).ok_or_else(|| format!("{} does not show the whole {board} chessboard", path.display()))
    };
    let (mut paths, mut views, mut left_out) = (Vec::new(), Vec::new(), Vec::new());
    for (path, found) in arguments.photos.iter().zip(arguments.photos.par_iter().map(look).collect::<Vec<_>>()) {
        match found {
            Ok(view) => {
                paths.push(path);
                views.push(view);
            }
            Err(cause) => {
                output.warn(format!("left out: {cause}"));
                left_out.push(path.display().to_string());
            }
        }
    }
    let report = Lens::from_views(&views, board)?;
    for (index, cause) in &report.dropped {
        output.warn(format!("left out {}: {cause}", paths[*index].display()));
        left_out.push(paths[*index].display().to_string());
    }
    let (used, coverage) = (views.len() - report.dropped.len(), report.coverage.share());
    if coverage < 0.6 {
        output.warn(
            "the board missed much of the picture, so errors are wider there; add views at its edges and corners",
        );
    }
    report.lens.save(&arguments.output)?;

    let matrix = report.lens.matrix();
    let reply = json!({
        "rms_px": report.rms_px, "matrix": matrix, "distortion": report.lens.distortion(),
        "views_used": used, "left_out": left_out, "coverage": coverage,
    });
    let text = format!(
        "Focal length {:.1} px, centre {:.1},{:.1}.\nIt fits {used} views to {:.2} px, over {:.0}% of the picture.\nWrote {}.",
        matrix[0][0],
        matrix[0][2],
        matrix[1][2],
        report.rms_px,
        coverage * 100.0,
        arguments.output.display()
    );
    output.reply(&reply, text)
}

fn table(arguments: &TableArgs, output: Output) -> Outcome {
    keep_photos(&arguments.output)?;
    if arguments.lens.as_ref().is_some_and(|lens| is_same_file(lens, &arguments.output)) {
        return Err(
            format!("{} is the lens, and would be lost; give -o another name", arguments.output.display()).into()
        );
    }
    let photo = Photo::open(&arguments.photo)?;
    let lens = arguments.lens.as_deref().map(Lens::load).transpose()?;
    let (size, height) = (arguments.size, arguments.camera_height);
    let calibration = match arguments.corners.as_deref() {
        Some(corners) => Calibration::from_corners(&photo, size, corners.try_into()?, lens.as_ref(), height)?,
        None => Calibration::from_cards(&photo, size, lens.as_ref(), height)?,
    };
    let taped = arguments.checks.run(&arguments.photo, &photo, &calibration)?;
    calibration.save(&arguments.output)?;
    let written: Vec<&PathBuf> = arguments.checks.grid.iter().chain([&arguments.output]).collect();
    describe(&calibration, &taped, &written, output)
}

fn check(arguments: &CheckArgs, output: Output) -> Outcome {
    let photo = Photo::open(&arguments.photo)?;
    let calibration = Calibration::load(&arguments.table)?.for_photo(&photo)?;
    let taped = arguments.checks.run(&arguments.photo, &photo, &calibration)?;
    describe(&calibration, &taped, &Vec::from_iter(&arguments.checks.grid), output)
}

/// `-o boards/*.jpg`, with the file's name forgotten, would otherwise destroy the first photo.
fn keep_photos(path: &Path) -> Outcome {
    if path.is_file() && photo::is_photo(path) {
        return Err(format!("{} is a photo, and would be lost; give -o another name", path.display()).into());
    }
    Ok(())
}

fn is_same_file(one: &Path, other: &Path) -> bool {
    one.canonicalize().is_ok_and(|one| other.canonicalize().is_ok_and(|other| one == other))
}

impl Checks {
    fn run(&self, source: &Path, photo: &Photo, calibration: &Calibration) -> Result<Vec<TapeCheck>, Box<dyn Error>> {
        let check = |taped: &Taped| calibration.check_length(taped.ends[0], taped.ends[1], taped.inches);
        let taped = self.taped.iter().map(check).collect::<Result<_, _>>()?;
        if let Some(path) = &self.grid {
            if is_same_file(path, source) {
                return Err(format!("{} is the photo itself; give --grid another name", path.display()).into());
            }
            overlay::save(&overlay::on_photo(photo, calibration, &overlay::grid(calibration, LengthUnit::Inch)), path)?;
        }
        Ok(taped)
    }
}

fn describe(calibration: &Calibration, taped: &[TapeCheck], written: &[&PathBuf], output: Output) -> Outcome {
    calibration.warnings().iter().for_each(|warning| output.warn(warning));
    let ([width, depth], [x, y, height]) = (calibration.size_in(), calibration.camera_position_in());
    let mut lines = vec![
        format!("The table is {width:.1} x {depth:.1} in, and the camera is {height:.1} in above {x:.1},{y:.1}."),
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
        "size_in": calibration.size_in(), "camera_in": calibration.camera_position_in(),
        "corners_px": calibration.corners_px(), "uncertainty_in": calibration.typical_error_in(),
        "taped": taped, "warnings": calibration.warnings(),
    });
    output.reply(&reply, lines.join("\n"))
}
