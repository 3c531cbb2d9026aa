//! The sample game, built into the program: four rendered photos of a skirmish at a crossroads.

use super::Outcome;
use crate::table::{Terrain, parse_base_list};
use crate::units::length::parse_size;
use crate::vision::calib::{Calibration, Lens};
use crate::vision::detect::Setup;
use crate::vision::photo::Photo;
use std::sync::Arc;

/// In order of play. An arm reaches over the table in the third.
pub const PHOTOS: [(&str, &[u8]); 4] = [
    ("01.jpg", include_bytes!("../../samples/crossroads/photos/01.jpg")),
    ("02.jpg", include_bytes!("../../samples/crossroads/photos/02.jpg")),
    ("03.jpg", include_bytes!("../../samples/crossroads/photos/03.jpg")),
    ("04.jpg", include_bytes!("../../samples/crossroads/photos/04.jpg")),
];
const EMPTY: &[u8] = include_bytes!("../../samples/crossroads/empty.jpg");
const TERRAIN: &str = include_str!("../../samples/crossroads/terrain.json");
/// What `tablesight calibrate lens samples/chessboard/*.jpg --chessboard 9x6` writes.
const LENS: &str = include_str!("../../samples/lens.json");
const SIZE: &str = "80x60cm";
const BASES: &str = "25mm,32mm";

pub fn photo(index: usize) -> Outcome<Photo> {
    let (name, bytes) = PHOTOS.get(index).ok_or("the sample game has no more photos")?;
    Ok(Photo::decode(bytes, name)?)
}

/// All that is known of the table, calibrated from the cards in `photo`, which is one of the sample's.
pub fn setup(photo: &Photo) -> Outcome<Setup> {
    let lens = Lens::parse(LENS, "lens.json".as_ref())?;
    Ok(Setup {
        calibration: Calibration::from_cards(photo, parse_size(SIZE)?, Some(&lens), None)?,
        terrain: Terrain::parse(TERRAIN)?,
        empty: Some(Arc::new(Photo::decode(EMPTY, "empty.jpg")?)),
        empty_calibration: None,
        bases: parse_base_list(BASES)?,
    })
}
