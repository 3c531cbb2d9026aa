//! Films, read by FFmpeg where OpenCV has it.

use super::from_bgr;
use crate::devices::film::{Film, Filmed};
use crate::units::minutes_and_seconds;
use image::RgbImage;
use opencv::core::{self, Mat, Size};
use opencv::prelude::*;
use opencv::videoio::{self, VideoCapture};
use std::path::Path;

const USUAL_RATE: f64 = 30.0;
/// OpenCV says 1000 a second for a file that states no rate.
const STATED_RATES: std::ops::Range<f64> = 0.01..999.0;
/// A film this short may be a time-lapse, whose rests are a few frames. A longer one is looked at less often.
const SHORT_FILM_SECONDS: f64 = 600.0;
const LOOKS_PER_SECOND_IF_SHORT: f64 = 30.0;
const LOOKS_PER_SECOND: f64 = 6.0;
/// Reading goes on past this many damaged frames in a row.
const MOST_DAMAGED: usize = 50;

struct Video {
    capture: VideoCapture,
    /// The time of the frame that is waiting to be read; `None` at the end.
    waiting: Option<f64>,
    /// When the last frame that was passed over or read ends.
    reached: f64,
    frame_seconds: f64,
    between_looks: f64,
    position: u64,
}

/// FFmpeg prints its own complaints, which name no cause that a player could mend.
///
/// # Safety
/// No other thread may be reading the environment.
pub unsafe fn silence_ffmpeg() {
    const LEVEL: &str = "OPENCV_FFMPEG_LOGLEVEL";
    if std::env::var_os(LEVEL).is_none() {
        // SAFETY: as the caller promises.
        unsafe { std::env::set_var(LEVEL, "-8") };
    }
}

pub fn open_film(path: &Path) -> Result<Box<dyn Film>, String> {
    let refuse = |cause: &dyn std::fmt::Display| {
        format!(
            "cannot read {} as a video: {cause}; give an MP4, MOV, MKV, WebM or AVI file, or a folder of photos",
            path.display()
        )
    };
    // The full name of a file that exists cannot be mistaken for an address.
    let file = path.canonicalize().map_err(|cause| refuse(&cause))?;
    let name = file.to_str().ok_or_else(|| refuse(&"its name is not valid text"))?;
    let has_ffmpeg = videoio::has_backend(videoio::VideoCaptureAPIs::CAP_FFMPEG).unwrap_or(false);
    let capture = VideoCapture::from_file(name, if has_ffmpeg { videoio::CAP_FFMPEG } else { videoio::CAP_ANY });
    let mut capture = (capture.ok().filter(|it| it.is_opened().unwrap_or(false)))
        .ok_or_else(|| refuse(&"its format is not known, or its recording was never finished"))?;
    // Versions differ in whether they turn a portrait film, and which way.
    let _ = capture.set(videoio::CAP_PROP_ORIENTATION_AUTO, 0.0);
    let rate = capture.get(videoio::CAP_PROP_FPS).ok().filter(|rate| STATED_RATES.contains(rate));
    let frame_seconds = 1.0 / rate.unwrap_or(USUAL_RATE);
    let mut video = Video { capture, waiting: None, reached: 0.0, frame_seconds, between_looks: 0.0, position: 0 };
    let is_short = video.stated_seconds().is_some_and(|length| length <= SHORT_FILM_SECONDS);
    video.between_looks = 1.0 / if is_short { LOOKS_PER_SECOND_IF_SHORT } else { LOOKS_PER_SECOND };
    video.waiting = video.grab();
    Ok(Box::new(video))
}

impl Film for Video {
    fn progress(&self) -> (u64, u64) {
        (self.position, self.frame_count())
    }

    fn seconds(&self) -> Option<f64> {
        self.waiting
    }

    fn skip(&mut self) {
        let Some(seconds) = self.waiting else { return };
        // A file with no times, or times that go back, goes on at its rate.
        let by_rate = seconds + self.frame_seconds;
        self.waiting = self.grab().map(|next| if next > seconds { next } else { by_rate });
        self.reached = self.waiting.unwrap_or(by_rate);
        // Once repeated frames are being dropped, any one frame may be all there is of a rest.
        if self.reached - seconds > 0.4 {
            self.between_looks = 0.0;
        }
    }

    fn next_look(&mut self) -> Option<Filmed> {
        loop {
            let (from, pixels) = (self.waiting?, self.retrieve());
            self.skip();
            let Some(pixels) = pixels else { continue };
            let seconds = [from, self.reached];
            while self.waiting.is_some_and(|next| next - from < 0.9 * self.between_looks) {
                self.skip();
            }
            return Some(Filmed { pixels, seconds });
        }
    }

    fn early_end(&self) -> Option<String> {
        // A sound track may go on a little longer.
        let is_early = |stated: &f64| self.position < self.frame_count() && self.reached < 0.99 * stated - 1.0;
        let stated = self.stated_seconds().filter(is_early)?;
        let [reached, stated] = [self.reached, stated].map(minutes_and_seconds);
        Some(format!(
            "the video stops at {reached} of its {stated}, so it is cut short or damaged; copy it from the camera again"
        ))
    }
}

impl Video {
    fn frame_count(&self) -> u64 {
        self.property(videoio::CAP_PROP_FRAME_COUNT) as u64
    }

    fn property(&self, which: i32) -> f64 {
        self.capture.get(which).unwrap_or(0.0)
    }

    fn stated_seconds(&self) -> Option<f64> {
        Some(self.frame_count() as f64 / self.property(videoio::CAP_PROP_FPS)).filter(|it| it.is_normal())
    }

    fn grab(&mut self) -> Option<f64> {
        (0..MOST_DAMAGED).find(|_| self.capture.grab().unwrap_or(false))?;
        self.position += 1;
        Some((self.property(videoio::CAP_PROP_POS_MSEC) / 1000.0).max(0.0))
    }

    fn retrieve(&mut self) -> Option<RgbImage> {
        let mut stored = Mat::default();
        self.capture.retrieve(&mut stored, 0).ok()?;
        from_bgr(&self.upright(self.with_square_pixels(stored).ok()?).ok()?)
    }

    fn with_square_pixels(&self, stored: Mat) -> opencv::Result<Mat> {
        let stretch = self.property(videoio::CAP_PROP_SAR_NUM) / self.property(videoio::CAP_PROP_SAR_DEN);
        let width = (f64::from(stored.cols()) * stretch).round() as i32;
        if !(0.25..=4.0).contains(&stretch) || width == stored.cols() {
            return Ok(stored);
        }
        let (mut shown, size) = (Mat::default(), Size::new(width, stored.rows()));
        opencv::imgproc::resize(&stored, &mut shown, size, 0.0, 0.0, opencv::imgproc::INTER_CUBIC)?;
        Ok(shown)
    }

    fn upright(&self, stored: Mat) -> opencv::Result<Mat> {
        let is_backwards = (core::CV_VERSION_MAJOR, core::CV_VERSION_MINOR) == (4, 6);
        let degrees = self.property(videoio::CAP_PROP_ORIENTATION_META) as i32;
        let turn = match (if is_backwards { -degrees } else { degrees }).rem_euclid(360) {
            90 => core::ROTATE_90_CLOCKWISE,
            180 => core::ROTATE_180,
            270 => core::ROTATE_90_COUNTERCLOCKWISE,
            _ => return Ok(stored),
        };
        let mut turned = Mat::default();
        core::rotate(&stored, &mut turned, turn)?;
        Ok(turned)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `tests/fixtures/video/make` says what each shows.
    fn fixture(name: &str) -> std::path::PathBuf {
        Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/video").join(name)
    }

    fn played(path: &Path) -> (Vec<Filmed>, Option<String>) {
        let mut video = open_film(path).unwrap();
        (std::iter::from_fn(|| video.next_look()).collect(), video.early_end())
    }

    #[test]
    fn a_portrait_film_is_upright_and_wide_pixels_are_made_square() {
        for (name, size, white) in [("portrait.mov", (32, 64), (4, 60)), ("wide-pixels.mp4", (128, 32), (24, 4))] {
            let pixels = played(&fixture(name)).0.remove(0).pixels;
            assert_eq!(pixels.dimensions(), size, "{name}");
            assert!(pixels.get_pixel(white.0, white.1)[1] > 200, "{name}");
        }
    }

    #[test]
    fn frames_have_their_own_times_whatever_rate_is_stated() {
        for name in ["uneven.mp4", "uneven.webm"] {
            let (frames, early_end) = played(&fixture(name));
            let tenths: Vec<_> = frames.iter().map(|frame| (10.0 * frame.seconds[0]).round() as u32).collect();
            assert_eq!((tenths, early_end), (vec![0, 1, 2, 20, 21, 50, 51, 52], None), "{name}");
            assert!((frames[2].seconds[1] - 2.0).abs() < 0.01, "{name}");
        }
    }

    #[test]
    fn a_film_cut_short_gives_what_it_has_and_says_so() {
        let (folder, whole) = (tempfile::tempdir().unwrap(), std::fs::read(fixture("long.mp4")).unwrap());
        assert_eq!(played(&fixture("long.mp4")).1, None);
        std::fs::write(folder.path().join("cut.mp4"), &whole[..whole.len() - 500]).unwrap();
        let (frames, early_end) = played(&folder.path().join("cut.mp4"));
        assert!((5..25).contains(&frames.len()), "{}", frames.len());
        assert!(early_end.unwrap().contains("of its 0:10, so it is cut short"));
    }
}
