//! Cameras on other systems: through nokhwa, but on macOS through OpenCV, since nokhwa aborts there on many common ones.
//! Neither can hold a control fixed, or end a wait for a frame.

use super::driver::{Driver, Frame, Mode, Node};
use crate::devices::Raw;
use crate::devices::raw::Encoding;
use crate::devices::{NextFrame, opencv};
use nokhwa::utils::{ApiBackend, CameraFormat, CameraIndex, FrameFormat, frame_formats};
use nokhwa_bindings_windows::wmf::MediaFoundationDevice;
use std::io::{self, ErrorKind};
use std::sync::{Mutex, MutexGuard, PoisonError, mpsc};
use std::time::Duration;

const THROUGH_OPENCV: bool = cfg!(target_os = "macos");
/// For modes that cannot be listed, and can only be asked for.
const USUAL_SIZES: [[u32; 2]; 4] = [[3840, 2160], [2560, 1440], [1920, 1080], [1280, 720]];
const USUAL_INTERVAL: [u32; 2] = [1, 30];
/// nokhwa lists no rate that is not whole, such as 29.97, but takes this for any.
const ANY_RATE: u32 = 0;
/// For the player's answer when macOS asks whether the camera may be used.
const TO_ALLOW: Duration = Duration::from_secs(60);

pub struct Elsewhere;

/// nokhwa counts its open cameras with no lock, and shuts Media Foundation down when it counts none.
fn one_at_a_time() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    TURN.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Driver for Elsewhere {
    fn nodes(&self) -> Vec<(u32, String)> {
        let (reply, answer) = mpsc::channel();
        nokhwa::nokhwa_initialize(move |is_allowed| _ = reply.send(is_allowed));
        _ = answer.recv_timeout(TO_ALLOW);
        let mut listed = nokhwa::query(ApiBackend::Auto).unwrap_or_default();
        if THROUGH_OPENCV {
            // OpenCV numbers them in the order of their unique ids.
            listed.sort_by_key(|camera| camera.misc());
        }
        (0..).zip(listed.iter().map(|camera| camera.human_name().trim().to_owned())).collect()
    }

    fn open(&self, index: u32) -> io::Result<Box<dyn Node>> {
        nokhwa::nokhwa_check().then_some(()).ok_or(ErrorKind::PermissionDenied)?;
        Ok(if THROUGH_OPENCV { Box::new(ByOpenCv(index, None)) } else { Box::new(ByNokhwa(index, None)) })
    }
}

/// By its bindings, since its own `Camera` refuses every mode that it does not list.
struct ByNokhwa(u32, Option<MediaFoundationDevice>);

impl ByNokhwa {
    fn connect(&self) -> io::Result<MediaFoundationDevice> {
        const ACCESS_DENIED: &str = "0x80070005";
        let refusal = |cause: String| {
            if cause.contains(ACCESS_DENIED) { ErrorKind::PermissionDenied.into() } else { io::Error::other(cause) }
        };
        MediaFoundationDevice::new(CameraIndex::Index(self.0)).map_err(|cause| refusal(cause.to_string()))
    }
}

impl Drop for ByNokhwa {
    fn drop(&mut self) {
        if let Some(camera) = self.1.take() {
            let _turn = one_at_a_time();
            drop(camera);
        }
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
        let _turn = one_at_a_time();
        let mut camera = self.connect()?;
        let listed = camera.compatible_format_list().map_err(io::Error::other)?;
        let mode = |it: &CameraFormat, interval| Mode::new([it.width(), it.height()], encoding(it.format()), interval);
        let mut modes = Vec::from_iter(listed.iter().map(|it| mode(it, [1, it.frame_rate()])));
        let own = camera.format_refreshed().ok().map(|it| [it.width(), it.height()]);
        for [width, height] in USUAL_SIZES.into_iter().chain(own) {
            for &format in frame_formats() {
                let asked = CameraFormat::new_from(width, height, format, ANY_RATE);
                let is_listed = listed.iter().any(|it| it.resolution() == asked.resolution() && it.format() == format);
                modes.extend((!is_listed && camera.set_format(asked).is_ok()).then(|| mode(&asked, USUAL_INTERVAL)));
            }
        }
        Ok(Some(modes))
    }

    fn start(&mut self, mode: &Mode) -> io::Result<()> {
        let _turn = one_at_a_time();
        self.1 = None;
        let format = frame_formats().iter().find(|it| encoding(**it) == mode.format).ok_or(ErrorKind::Unsupported)?;
        let (at, mut camera) = (|rate| CameraFormat::new_from(mode.width, mode.height, *format, rate), self.connect()?);
        camera.set_format(at(mode.fps)).or_else(|_| camera.set_format(at(ANY_RATE))).map_err(io::Error::other)?;
        self.1.insert(camera).start_stream().map_err(io::Error::other)
    }

    fn frame(&mut self, _: Duration) -> io::Result<Option<Frame>> {
        let camera = self.1.as_mut().ok_or(ErrorKind::NotConnected)?;
        let (format, bytes) = (camera.format(), camera.raw_bytes().map_err(io::Error::other)?.0.into_owned());
        let (encoding, size) = (encoding(format.format()), [format.width(), format.height()]);
        Ok(Some(Frame::Whole(Raw::Buffer { encoding, size, stride: 0, bytes })))
    }
}

struct ByOpenCv(u32, Option<NextFrame>);

impl Node for ByOpenCv {
    fn modes(&mut self) -> io::Result<Option<Vec<Mode>>> {
        // Asked for more than it has, it gives its own size.
        let frame =
            opencv::open_camera(self.0, USUAL_SIZES[0]).and_then(|mut next| next()).map_err(io::Error::other)?;
        let smaller = USUAL_SIZES.into_iter().filter(|size| size[0] < frame.width());
        let sizes = [frame.dimensions().into()].into_iter().chain(smaller);
        Ok(Some(sizes.map(|size| Mode::new(size, Encoding::RawBgr, USUAL_INTERVAL)).collect()))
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
