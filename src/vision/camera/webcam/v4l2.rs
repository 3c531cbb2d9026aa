//! Linux's cameras. Of the `v4l` crate it uses only what is safe on real ones: that crate's own lists of devices and of
//! controls panic on a udev alias and on UVC 1.5, and its wait for a frame has no end.

use super::driver::{Driver, Frame, Mode, Node};
use crate::vision::camera::Raw;
use crate::vision::camera::raw::Encoding;
use std::io::{self, ErrorKind};
use std::time::Duration;
use v4l::buffer::{Flags, Type};
use v4l::control::{Control, Value};
use v4l::frameinterval::FrameIntervalEnum;
use v4l::framesize::FrameSizeEnum;
use v4l::io::mmap::Stream;
use v4l::io::traits::CaptureStream;
use v4l::v4l_sys::v4l2_capability;
use v4l::video::Capture;
use v4l::video::capture::Parameters;
use v4l::{Device, Format, FourCC, Fraction};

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
const POLLIN: i16 = 1;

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
        let device = Device::new(index as usize)?;
        Ok(Box::new(Opened { capability: capability(&device)?, device, running: None }))
    }
}

/// The crate's own call panics on a name that the kernel has cut in the middle of a letter.
fn capability(device: &Device) -> io::Result<v4l2_capability> {
    // SAFETY: the struct is plain numbers, and is the one that this request fills.
    unsafe {
        let mut capability: v4l2_capability = std::mem::zeroed();
        v4l::v4l2::ioctl(device.handle().fd(), v4l::v4l2::vidioc::VIDIOC_QUERYCAP, (&raw mut capability).cast())?;
        Ok(capability)
    }
}

struct Opened {
    running: Option<Running>,
    device: Device,
    capability: v4l2_capability,
}

struct Running {
    stream: Stream<'static>,
    encoding: Encoding,
    format: Format,
    /// The crate gives a buffer back to the driver before it takes the next, so it must first have one.
    has_buffer: bool,
}

impl Opened {
    fn formats(&self) -> io::Result<impl Iterator<Item = (FourCC, Encoding)> + use<>> {
        let known = |fourcc: FourCC| ENCODINGS.iter().find(|(code, _)| **code == fourcc.repr).map(|it| (fourcc, it.1));
        Ok(self.device.enum_formats()?.into_iter().filter_map(move |format| known(format.fourcc)))
    }

    fn sizes(&self, fourcc: FourCC) -> Vec<[u32; 2]> {
        let sizes = |size: FrameSizeEnum| match size {
            FrameSizeEnum::Discrete(size) => vec![[size.width, size.height]],
            FrameSizeEnum::Stepwise(range) => {
                let fits = |[width, height]: &[u32; 2]| {
                    (range.min_width..=range.max_width).contains(width)
                        && (range.min_height..=range.max_height).contains(height)
                };
                let usual: Vec<_> = USUAL_SIZES.into_iter().filter(fits).collect();
                if usual.is_empty() { vec![[range.max_width, range.max_height]] } else { usual }
            }
        };
        self.device.enum_framesizes(fourcc).into_iter().flatten().flat_map(|it| sizes(it.size)).collect()
    }

    fn intervals(&self, fourcc: FourCC, [width, height]: [u32; 2]) -> Vec<[u32; 2]> {
        let shortest = |interval: FrameIntervalEnum| match interval {
            FrameIntervalEnum::Discrete(only) => [only.numerator, only.denominator],
            FrameIntervalEnum::Stepwise(range) => [range.min.numerator, range.min.denominator],
        };
        (self.device.enum_frameintervals(fourcc, width, height))
            .map_or(vec![USUAL_INTERVAL], |all| all.into_iter().map(|it| shortest(it.interval)).collect())
    }
}

impl Node for Opened {
    fn bus(&self) -> Option<String> {
        let bus = self.capability.bus_info.split(|byte| *byte == 0).next().filter(|bus| !bus.is_empty())?;
        Some(String::from_utf8_lossy(bus).into())
    }

    fn modes(&mut self) -> io::Result<Option<Vec<Mode>>> {
        if self.capability.device_caps & v4l::capability::Flags::VIDEO_CAPTURE.bits() == 0 {
            return Ok(None);
        }
        let mut modes = Vec::new();
        for (fourcc, encoding) in self.formats()? {
            for size in self.sizes(fourcc) {
                modes.extend(self.intervals(fourcc, size).into_iter().map(|it| Mode::new(size, encoding, it)));
            }
        }
        Ok(Some(modes))
    }

    fn start(&mut self, mode: &Mode) -> io::Result<()> {
        self.running = None;
        let (fourcc, encoding) = self.formats()?.find(|it| it.1 == mode.format).ok_or(ErrorKind::Unsupported)?;
        let format = self.device.set_format(&Format::new(mode.width, mode.height, fourcc))?;
        if format.fourcc != fourcc {
            return Err(ErrorKind::Unsupported.into());
        }
        // A camera with one rate may refuse to be told it.
        let _ = self.device.set_params(&Parameters::new(Fraction::new(mode.interval[0], mode.interval[1])));
        let mut stream = Stream::new(&self.device, Type::VideoCapture)?;
        stream.set_timeout(Duration::ZERO);
        let has_buffer = match stream.next() {
            Err(error) if error.kind() == ErrorKind::TimedOut => false,
            first => first.map(|_| true)?,
        };
        self.running = Some(Running { stream, encoding, format, has_buffer });
        Ok(())
    }

    fn frame(&mut self, patience: Duration) -> io::Result<Option<Frame>> {
        let Running { stream, encoding, format, has_buffer } = self.running.as_mut().ok_or(ErrorKind::NotConnected)?;
        if self.device.handle().poll(POLLIN, patience.as_millis() as i32)? == 0 {
            return Ok(None);
        }
        if !std::mem::replace(has_buffer, true) {
            return stream.dequeue().map(|_| None);
        }
        let (buffer, about) = stream.next()?;
        // Past its used part a buffer holds an older frame's tail, end marker and all.
        let used = buffer.get(..about.bytesused as usize).filter(|_| !about.flags.contains(Flags::ERROR));
        Ok(Some(used.map_or(Frame::Torn, |bytes| {
            let (size, stride) = ([format.width, format.height], format.stride as usize);
            Frame::Whole(Raw::Buffer { encoding: *encoding, size, stride, bytes: bytes.to_vec() })
        })))
    }

    fn control(&self, id: u32) -> io::Result<i64> {
        match self.device.control(id)?.value {
            Value::Integer(value) => Ok(value),
            Value::Boolean(is_on) => Ok(is_on.into()),
            _ => Err(ErrorKind::Unsupported.into()),
        }
    }

    fn set_control(&self, id: u32, value: i64) -> io::Result<()> {
        self.device.set_control(Control { id, value: Value::Integer(value) })
    }
}
