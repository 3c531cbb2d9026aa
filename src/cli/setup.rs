//! The options that say what is known about the table, shared by every command that looks at one.

use crate::table::{Terrain, parse_base_list};
use crate::units::PixelPoint;
use crate::vision::calib::Calibration;
use crate::vision::detect::Setup;
use crate::vision::photo::Photo;
use std::error::Error;
use std::path::PathBuf;
use std::sync::Arc;

#[derive(clap::Args)]
pub struct SetupArgs {
    /// The calibration that `calibrate table` wrote
    #[arg(long, value_name = "TABLE")]
    pub table: PathBuf,
    /// A terrain file: outlines with heights
    #[arg(long, value_name = "FILE", requires = "table")]
    pub terrain: Option<PathBuf>,
    /// A photo of the table with its scenery and no troops
    #[arg(long, value_name = "PHOTO", requires = "table")]
    pub empty: Option<PathBuf>,
    /// The base sizes in play, such as 25mm,50x32mm,oval:60x35mm
    #[arg(long, value_name = "LIST", requires = "table")]
    pub bases: Option<String>,
}

impl SetupArgs {
    /// Reads the files, and realigns the calibration to `photo` if the camera has moved.
    pub fn load(&self, photo: &Photo) -> Result<Setup, Box<dyn Error>> {
        let saved = Calibration::load(&self.table)?;
        let terrain = self
            .terrain
            .as_deref()
            .map(|path| crate::files::parse(path, Terrain::parse))
            .transpose()?
            .unwrap_or_default();
        let bases = self.bases.as_deref().map(parse_base_list).transpose()?.unwrap_or_default();
        let calibration = saved.for_photo(photo)?;
        let empty = self.empty.as_deref().map(Photo::open).transpose()?;
        let empty_calibration = empty.as_ref().map(|empty| saved.for_photo(empty)).transpose();
        let empty_calibration =
            empty_calibration.map_err(|error| format!("the photo of the empty table does not fit: {error}"))?;
        Ok(Setup { calibration, terrain, empty: empty.map(Arc::new), empty_calibration, bases })
    }
}

/// A click on the shooter's base and one on the target's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pair {
    pub shooter: PixelPoint,
    pub target: PixelPoint,
}

impl std::str::FromStr for Pair {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number = |text: &str| text.trim().parse::<f64>().ok().filter(|value| value.is_finite());
        let pixel = |text: &str| text.split_once(',').and_then(|(x, y)| Some(PixelPoint::new(number(x)?, number(y)?)));
        let pair = text
            .split_once(':')
            .and_then(|(shooter, target)| Some(Self { shooter: pixel(shooter)?, target: pixel(target)? }));
        pair.ok_or_else(|| "give the shooter's pixel and the target's as X,Y:X,Y, such as 466,556:1204,310".into())
    }
}
