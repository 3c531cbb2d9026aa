//! A HEIC's picture as libheif shows it. The crate's own `decode` assumes video's narrow range of levels unless the
//! primary item says otherwise, and mirrors about the other axis, so its parts are put together here.

use super::levels;
use heic_rs::context::Context;
use heic_rs::hevc::{self, Frame};
use heic_rs::{ChromaFormat, Error, MatrixCoefficients, Mirror, Nclx, PixelLayout, Transform};
use image::RgbImage;
use rayon::prelude::*;

pub enum HeicError {
    /// What it holds that cannot be decoded.
    Unsupported(String),
    Damaged(String),
}

impl From<Error> for HeicError {
    fn from(error: Error) -> Self {
        match error {
            Error::Unsupported(what) => Self::Unsupported(what.into()),
            error => Self::Damaged(error.to_string()),
        }
    }
}

pub fn decode(bytes: &[u8], most_pixels: u64) -> Result<RgbImage, HeicError> {
    let file = Context::open(bytes)?;
    let (primary, own) = (file.meta.primary, file.props(file.meta.primary)?);
    let (width, height) = file.coded_size(primary, &own)?;
    heic_rs::image::check_pixels(width, height, most_pixels)?;
    let (frame, first) = match file.grid(primary)? {
        Some((grid, tiles)) => {
            let frames: Vec<_> = tiles.par_iter().map(|tile| coded(&file, *tile)).collect::<Result<_, _>>()?;
            (heic_rs::grid::compose(&grid, &frames, most_pixels)?, file.props(tiles[0])?)
        }
        None => (coded(&file, primary)?, own.clone()),
    };

    let in_stream = || first.hvcc.as_ref()?.parameter_sets().into_iter().find_map(levels::stated_in);
    let colours = match own.nclx.or(first.nclx).or_else(in_stream).unwrap_or_else(levels::unstated) {
        vague @ Nclx { matrix: MatrixCoefficients::Unspecified, .. } => {
            Nclx { matrix: MatrixCoefficients::Bt601, ..vague }
        }
        stated => stated,
    };
    let stored = heic_rs::color::convert(&frame, None, colours, PixelLayout::Rgb8, most_pixels, None)?;
    drop(frame);
    let righted = |transform| match transform {
        Transform::Mirror(Mirror::LeftRight) => Transform::Mirror(Mirror::TopBottom),
        Transform::Mirror(Mirror::TopBottom) => Transform::Mirror(Mirror::LeftRight),
        other => other,
    };
    let shown = heic_rs::transform::apply_all(stored, &Vec::from_iter(own.transforms.into_iter().map(righted)))?;
    Ok(RgbImage::from_raw(shown.width, shown.height, shown.data).ok_or(Error::Malformed("pixels are missing"))?)
}

/// The whole picture, or one tile of it.
fn coded(file: &Context, item: u32) -> Result<Frame, HeicError> {
    let kind = file.meta.item(item).ok_or(Error::MissingItem(item))?.item_type;
    if kind != *b"hvc1" {
        return Err(HeicError::Unsupported(format!("coded as {}, not HEVC", kind.escape_ascii())));
    }
    let (coding, data) = (file.props(item)?.hvcc.ok_or(Error::MissingBox("hvcC"))?, file.item_data(item)?);
    let (parameters, slices) = (coding.parameter_sets(), coding.split_nals(&data)?);
    let chroma = match ChromaFormat::from_idc(coding.chroma_format) {
        Some(ChromaFormat::Yuv422) => "4:2:2",
        Some(ChromaFormat::Yuv444) => "4:4:4",
        _ => "4:2:0",
    };
    let frame = hevc::decode_still(&parameters, &slices).map_err(|error| match coding.bit_depth_luma {
        // All its bytes are there, and the decoder loses its way in some whole files of a camera's richer kinds.
        bits if bits > 8 || chroma != "4:2:0" => HeicError::Unsupported(format!("{bits}-bit {chroma}")),
        _ => error.into(),
    })?;
    frame.validate()?;
    Ok(frame)
}
