//! A webcam read through OpenCV.

use image::RgbImage;
use opencv::core::Mat;
use opencv::prelude::*;
use opencv::videoio::{CAP_ANY, CAP_PROP_FRAME_HEIGHT, CAP_PROP_FRAME_WIDTH, VideoCapture};

pub struct Capture(VideoCapture);

impl Capture {
    pub fn open(index: u32, [width, height]: [u32; 2]) -> Result<Self, String> {
        let open = || -> opencv::Result<Option<VideoCapture>> {
            let mut capture = VideoCapture::new(index.cast_signed(), CAP_ANY)?;
            capture.set(CAP_PROP_FRAME_WIDTH, width.into())?;
            capture.set(CAP_PROP_FRAME_HEIGHT, height.into())?;
            Ok(capture.is_opened()?.then_some(capture))
        };
        open().map_err(|error| error.message)?.map(Self).ok_or_else(|| "the system refused it".into())
    }

    pub fn read(&mut self) -> Result<RgbImage, String> {
        let mut frame = Mat::default();
        self.0.read(&mut frame).map_err(|error| error.message)?;
        super::pixels::from_bgr(&frame).ok_or_else(|| "no frame".into())
    }
}
