//! Cameras on other systems: through nokhwa, but on macOS through OpenCV, since nokhwa aborts there on many common ones.
//! Neither can hold a control fixed, or end a wait for a frame.

use super::driver::{Driver, Frame, Mode, Node};
use crate::devices::Raw;
use crate::devices::raw::Encoding;
use crate::devices::{NextFrame, opencv};
use nokhwa::Camera;
use nokhwa::utils::{
    ApiBackend, CameraFormat, CameraIndex, FrameFormat, RequestedFormat, RequestedFormatType, frame_formats,
};
use std::io::{self, ErrorKind};
use std::time::Duration;

const THROUGH_OPENCV: bool = cfg!(target_os = "macos");
/// OpenCV cannot list a camera's modes, but takes the nearest to the one asked for.
const SIZES_TO_ASK_FOR: [[u32; 2]; 3] = [[3840, 2160], [1920, 1080], [1280, 720]];

pub struct Elsewhere;

impl Driver for Elsewhere {
    fn nodes(&self) -> Vec<(u32, String)> {
        let mut listed = nokhwa::query(ApiBackend::Auto).unwrap_or_default();
        if THROUGH_OPENCV {
            // OpenCV numbers them in the order of their unique ids.
            listed.sort_by_key(|camera| camera.misc());
        }
        (0..).zip(listed.iter().map(|camera| camera.human_name().trim().to_owned())).collect()
    }

    fn open(&self, index: u32) -> io::Result<Box<dyn Node>> {
        Ok(if THROUGH_OPENCV { Box::new(ByOpenCv(index, None)) } else { Box::new(ByNokhwa(index, None)) })
    }
}

struct ByNokhwa(u32, Option<Camera>);

impl ByNokhwa {
    fn connect(&self, format: RequestedFormatType) -> io::Result<Camera> {
        Camera::new(CameraIndex::Index(self.0), RequestedFormat::with_formats(format, frame_formats()))
            .map_err(io::Error::other)
    }
}

fn encoding(format: FrameFormat) -> Encoding {
    match format {
        FrameFormat::MJPEG => Encoding::Mjpeg,
        FrameFormat::YUYV => Encoding::Yuyv,
        FrameFormat::NV12 => Encoding::Nv12,
        FrameFormat::GRAY => Encoding::Gray,
        FrameFormat::RAWRGB => Encoding::RawRgb,
        FrameFormat::RAWBGR => Encoding::RawBgr,
    }
}

impl Node for ByNokhwa {
    fn modes(&mut self) -> io::Result<Option<Vec<Mode>>> {
        let formats = self.connect(RequestedFormatType::None)?.compatible_camera_formats().map_err(io::Error::other)?;
        let mode =
            |it: &CameraFormat| Mode::new([it.width(), it.height()], encoding(it.format()), [1, it.frame_rate()]);
        Ok(Some(formats.iter().map(mode).collect()))
    }

    fn start(&mut self, mode: &Mode) -> io::Result<()> {
        self.1 = None;
        let format = frame_formats().iter().find(|it| encoding(**it) == mode.format).ok_or(ErrorKind::Unsupported)?;
        let format = CameraFormat::new_from(mode.width, mode.height, *format, mode.fps);
        let camera = self.connect(RequestedFormatType::Exact(format))?;
        self.1.insert(camera).open_stream().map_err(io::Error::other)
    }

    fn frame(&mut self, _: Duration) -> io::Result<Option<Frame>> {
        let frame = self.1.as_mut().ok_or(ErrorKind::NotConnected)?.frame().map_err(io::Error::other)?;
        let (size, bytes) = ([frame.resolution().width(), frame.resolution().height()], frame.buffer().to_vec());
        Ok(Some(Frame::Whole(Raw::Buffer { encoding: encoding(frame.source_frame_format()), size, stride: 0, bytes })))
    }
}

struct ByOpenCv(u32, Option<NextFrame>);

impl Node for ByOpenCv {
    fn modes(&mut self) -> io::Result<Option<Vec<Mode>>> {
        Ok(Some(SIZES_TO_ASK_FOR.map(|size| Mode::new(size, Encoding::RawBgr, [1, 30])).into()))
    }

    fn start(&mut self, mode: &Mode) -> io::Result<()> {
        self.1 = None;
        self.1 = Some(opencv::open_camera(self.0, mode.size()).map_err(io::Error::other)?);
        Ok(())
    }

    fn frame(&mut self, _: Duration) -> io::Result<Option<Frame>> {
        let pixels = self.1.as_mut().ok_or(ErrorKind::NotConnected)?().map_err(io::Error::other)?;
        Ok(Some(Frame::Whole(Raw::Pixels(pixels))))
    }
}
