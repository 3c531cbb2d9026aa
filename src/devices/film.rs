//! A video file, frame by frame and by its own clock, as a player would show it.

use image::RgbImage;

pub struct Filmed {
    pub pixels: RgbImage,
    /// From when until when it is shown.
    pub seconds: [f64; 2],
}

pub trait Film: Send {
    /// How many frames have been read or passed over, and how many the file states, or 0.
    fn progress(&self) -> (u64, u64);

    /// The time of the next frame; `None` at the end.
    fn seconds(&self) -> Option<f64>;

    /// Passes over a frame, for less than the cost of reading it.
    fn skip(&mut self);

    /// The next frame. Those before the next look are then passed over.
    fn next_look(&mut self) -> Option<Filmed>;

    /// At its end, what to tell the players if that came early.
    fn early_end(&self) -> Option<String>;
}
