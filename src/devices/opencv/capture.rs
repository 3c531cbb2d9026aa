//! A webcam read through OpenCV.

use crate::devices::NextFrame;
use opencv::core::Mat;
use opencv::prelude::*;
use opencv::videoio::{CAP_ANY, CAP_PROP_FRAME_HEIGHT, CAP_PROP_FRAME_WIDTH, VideoCapture};

pub fn open_camera(index: u32, [width, height]: [u32; 2]) -> Result<NextFrame, String> {
    let open = || -> opencv::Result<Option<VideoCapture>> {
        let mut capture = VideoCapture::new(index.cast_signed(), CAP_ANY)?;
        capture.set(CAP_PROP_FRAME_WIDTH, width.into())?;
        capture.set(CAP_PROP_FRAME_HEIGHT, height.into())?;
        Ok(capture.is_opened()?.then_some(capture))
    };
    let mut capture = open().map_err(|error| error.message)?.ok_or("the system refused it")?;
    Ok(Box::new(move || {
        let mut frame = Mat::default();
        capture.read(&mut frame).map_err(|error| error.message)?;
        super::from_bgr(&frame).ok_or_else(|| "no frame".into())
    }))
}
