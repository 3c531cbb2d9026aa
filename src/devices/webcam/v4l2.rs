//! Linux's cameras. They are listed by their names in `/dev`, since a list that opens each is slow, and has aliases.

use super::driver::{Driver, Frame, Mode, Node};
use crate::devices::Raw;
use crate::devices::raw::Encoding;
use linuxvideo::controls::Cid;
use linuxvideo::format::{FrameIntervals, FrameSizes, PixFormat, PixelFormat};
use linuxvideo::stream::ReadStream;
use linuxvideo::{BufType, CapabilityFlags, Device, Fract};
use std::io::{self, ErrorKind};
use std::os::fd::AsRawFd;
use std::time::Duration;

const ENCODINGS: [(&[u8; 4], Encoding); 9] = [
    (b"MJPG", Encoding::Mjpeg),
    (b"JPEG", Encoding::Mjpeg),
    (b"YUYV", Encoding::Yuyv),
    (b"UYVY", Encoding::Uyvy),
    (b"NV12", Encoding::Nv12),
    (b"YU12", Encoding::Yu12),
    (b"RGB3", Encoding::RawRgb),
    (b"BGR3", Encoding::RawBgr),
    (b"GREY", Encoding::Gray),
];
/// Offered for a camera that takes any size in a range.
const USUAL_SIZES: [[u32; 2]; 5] = [[3840, 2160], [2560, 1440], [1920, 1080], [1280, 720], [640, 480]];
const USUAL_INTERVAL: [u32; 2] = [1, 30];

pub struct V4l2;

impl Driver for V4l2 {
    fn nodes(&self) -> Vec<(u32, String)> {
        let node = |entry: std::fs::DirEntry| {
            let index: u32 = entry.file_name().to_str()?.strip_prefix("video")?.parse().ok()?;
            let name = std::fs::read(format!("/sys/class/video4linux/video{index}/name"));
            let name = name.map_or(format!("/dev/video{index}"), |name| String::from_utf8_lossy(&name).trim().into());
            Some((index, name))
        };
        let mut nodes: Vec<_> = std::fs::read_dir("/dev").into_iter().flatten().flatten().filter_map(node).collect();
        nodes.sort();
        nodes
    }

    fn open(&self, index: u32) -> io::Result<Box<dyn Node>> {
        let path = format!("/dev/video{index}");
        Ok(Box::new(Opened { device: Device::open(&path)?.into(), path, running: None }))
    }
}

struct Opened {
    running: Option<Running>,
    /// For the modes and the controls. A stream takes a handle of its own.
    device: std::cell::RefCell<Device>,
    path: String,
}

struct Running {
    stream: ReadStream,
    encoding: Encoding,
    size: [u32; 2],
    stride: usize,
}

fn formats(device: &Device) -> impl Iterator<Item = (PixelFormat, Encoding)> {
    let known = |format: PixelFormat| ENCODINGS.iter().find(|it| *it.0 == format.as_fourcc()).map(|it| (format, it.1));
    device.formats(BufType::VIDEO_CAPTURE).map_while(Result::ok).filter_map(move |it| known(it.pixel_format()))
}

fn sizes(device: &Device, format: PixelFormat) -> Vec<[u32; 2]> {
    match device.frame_sizes(format) {
        Ok(FrameSizes::Discrete(sizes)) => sizes.iter().map(|size| [size.width(), size.height()]).collect(),
        Ok(range) => {
            let fits = |[width, height]: &[u32; 2]| {
                (range.min_width()..=range.max_width()).contains(width)
                    && (range.min_height()..=range.max_height()).contains(height)
            };
            let usual: Vec<_> = USUAL_SIZES.into_iter().filter(fits).collect();
            if usual.is_empty() { vec![[range.max_width(), range.max_height()]] } else { usual }
        }
        Err(_) => Vec::new(),
    }
}

fn intervals(device: &Device, format: PixelFormat, [width, height]: [u32; 2]) -> Vec<[u32; 2]> {
    let parts = |interval: &Fract| [interval.numerator(), interval.denominator()];
    match device.frame_intervals(format, width, height) {
        Ok(FrameIntervals::Discrete(all)) => all.iter().map(|it| parts(it.fract())).collect(),
        Ok(FrameIntervals::Stepwise(range) | FrameIntervals::Continuous(range)) => vec![parts(range.min())],
        Err(_) => vec![USUAL_INTERVAL],
    }
}

fn control_id(id: u32) -> Cid {
    // SAFETY: it is a transparent wrapper of any such number, and has no constructor.
    unsafe { std::mem::transmute(id) }
}

impl Node for Opened {
    fn bus(&self) -> Option<String> {
        Some(self.device.borrow().capabilities().ok()?.bus_info().to_owned()).filter(|bus| !bus.is_empty())
    }

    fn modes(&mut self) -> io::Result<Option<Vec<Mode>>> {
        let (device, mut modes) = (&*self.device.get_mut(), Vec::new());
        if !device.capabilities()?.device_capabilities().contains(CapabilityFlags::VIDEO_CAPTURE) {
            return Ok(None);
        }
        for (format, encoding) in formats(device) {
            for size in sizes(device, format) {
                modes.extend(intervals(device, format, size).into_iter().map(|it| Mode::new(size, encoding, it)));
            }
        }
        Ok(Some(modes))
    }

    fn start(&mut self, mode: &Mode) -> io::Result<()> {
        self.running = None;
        let device = Device::open(&self.path)?;
        let (wanted, encoding) = formats(&device).find(|it| it.1 == mode.format).ok_or(ErrorKind::Unsupported)?;
        let capture = device.video_capture(PixFormat::new(mode.width, mode.height, wanted))?;
        let format = Some(capture.format()).filter(|it| it.pixel_format() == wanted).ok_or(ErrorKind::Unsupported)?;
        let (size, stride) = ([format.width(), format.height()], format.bytes_per_line() as usize);
        // A camera with one rate may refuse to be told it.
        _ = capture.set_frame_interval(Fract::new(mode.interval[0], mode.interval[1].max(1)));
        self.running = Some(Running { stream: capture.into_stream()?, encoding, size, stride });
        Ok(())
    }

    fn frame(&mut self, patience: Duration) -> io::Result<Option<Frame>> {
        let &mut Running { ref mut stream, encoding, size, stride } =
            self.running.as_mut().ok_or(ErrorKind::NotConnected)?;
        let mut awaited = libc::pollfd { fd: stream.as_raw_fd(), events: libc::POLLIN, revents: 0 };
        // SAFETY: it is given one entry, which outlives the call.
        match unsafe { libc::poll(&raw mut awaited, 1, patience.as_millis() as i32) } {
            ..0 => Err(io::Error::last_os_error()),
            0 => Ok(None),
            _ => stream.dequeue(|used| match used.is_error() {
                true => Ok(Some(Frame::Torn)),
                false => Ok(Some(Frame::Whole(Raw::Buffer { encoding, size, stride, bytes: used.to_vec() }))),
            }),
        }
    }

    fn control(&self, id: u32) -> io::Result<i64> {
        self.device.borrow().read_control_raw(control_id(id)).map(Into::into)
    }

    fn set_control(&self, id: u32, value: i64) -> io::Result<()> {
        self.device.borrow_mut().write_control_raw(control_id(id), value as i32)
    }
}
