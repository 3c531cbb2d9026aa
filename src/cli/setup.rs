//! The options that say what is known about the table, shared by every command that looks at one.

use super::Output;
use super::parse::{Taped, pixel, sheet, standing, taped};
use crate::app::read_file;
use crate::game::terms::{Calibration, NamedPhoto, Photo, Rectangle, Rulers, TapeMarks, Terrain, parse_base_list};
use crate::game::{Known, Result, Survey};
use crate::units::PixelPoint;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("scale").args(["table", "bases", "sheet", "tape"]).multiple(true)))]
pub struct SetupArgs {
    /// The file that `survey` or `calibrate table` wrote
    #[arg(long, value_name = "TABLE")]
    pub table: Option<PathBuf>,
    /// A terrain file: outlines with heights
    #[arg(long, value_name = "FILE", requires = "table")]
    pub terrain: Option<PathBuf>,
    /// A photo of the table with its scenery and no troops
    #[arg(long, value_name = "PHOTO", requires = "scale")]
    pub empty: Option<PathBuf>,
    #[command(flatten)]
    pub rulers: RulerArgs,
}

/// Things of known size in the photo.
#[derive(clap::Args)]
pub struct RulerArgs {
    /// The base sizes in play, the commonest first, such as 25mm,50x32mm,oval:60x35mm. With no table they give the scale
    #[arg(long, value_name = "LIST")]
    pub bases: Option<String>,
    /// A plain sheet that lies flat in the photo: a4, letter, or WxH, such as 63x88mm for a playing card
    #[arg(long, value_name = "SIZE", value_parser = sheet)]
    sheet: Option<[f64; 2]>,
    /// The corners of that sheet, card or stand, if it is not found by itself
    #[arg(long, num_args = 4, value_name = "X,Y", allow_hyphen_values = true, value_parser = pixel, action = clap::ArgAction::Set, requires = "sheet")]
    sheet_corners: Option<Vec<PixelPoint>>,
    /// Two marks on a tape that lies flat in the photo, and the length between them
    #[arg(long, value_name = "X,Y:X,Y=LENGTH", allow_hyphen_values = true, value_parser = taped)]
    tape: Option<Taped>,
}

#[derive(clap::Args)]
pub struct HeightArgs {
    /// One of the clicks, and how far above the table its base is: on a roof, an upper floor or a slope
    #[arg(long, value_name = "X,Y=HEIGHT", allow_hyphen_values = true, value_parser = standing)]
    standing: Vec<(PixelPoint, f64)>,
}

impl RulerArgs {
    pub fn read(&self) -> Result<Rulers> {
        let corners = self.sheet_corners.as_deref().map(<[PixelPoint; 4]>::try_from).transpose()?;
        Ok(Rulers {
            bases: self.bases.as_deref().map(parse_base_list).transpose()?.unwrap_or_default(),
            rectangle: self.sheet.map(|size_in| Rectangle { size_in, corners }),
            tape: self.tape.map(|Taped { ends, inches }| TapeMarks { ends, inches }),
            ..Rulers::default()
        })
    }

    /// Whether there is any but the bases, which help to find the rims even when a table gives the scale.
    pub fn has_more_than_bases(&self) -> bool {
        self.sheet.is_some() || self.tape.is_some()
    }
}

impl SetupArgs {
    pub fn gives_scale(&self) -> bool {
        self.table.is_some() || self.rulers.bases.is_some() || self.rulers.has_more_than_bases()
    }

    pub fn read(&self, output: Output) -> Result<Known> {
        self.known(self.empty.as_deref().map(Photo::open).transpose()?, output)
    }

    fn known(&self, empty: Option<Photo>, output: Output) -> Result<Known> {
        if self.table.is_some() && self.rulers.has_more_than_bases() {
            output.warn("--table gives the scale, so --sheet and --tape are not used");
        }
        Ok(Known {
            table: self.table.as_deref().map(Calibration::load).transpose()?,
            terrain: self
                .terrain
                .as_deref()
                .map(|path| read_file(path, Terrain::parse))
                .transpose()?
                .unwrap_or_default(),
            rulers: self.rulers.read()?,
            empty: empty.map(Arc::new),
            ..Known::default()
        })
    }

    pub fn read_with(&self, photo: &Path, output: Output) -> Result<(NamedPhoto, Known)> {
        let (photo, empty) = NamedPhoto::open_with(photo, self.empty.as_deref())?;
        Ok((photo, self.known(empty, output)?))
    }

    pub fn survey(&self, photo: &Path, heights: &HeightArgs, output: Output) -> Result<Survey> {
        let (photo, known) = self.read_with(photo, output)?;
        let mut survey = Survey::new(photo, known)?;
        survey.standing.clone_from(&heights.standing);
        Ok(survey)
    }
}
