//! The frames of a film that are worth mapping: the sharpest of each stretch of the walk.

use super::Shot;
use crate::units::minutes_and_seconds;
use crate::vision::photo::Photo;
use image::RgbImage;

/// With more than this, each stretch is made twice as long.
const MOST: usize = 24;

pub struct Stills {
    stretch_seconds: f64,
    kept: Vec<Still>,
}

struct Still {
    seconds: f64,
    sharpness: u64,
    shot: Shot,
}

impl Default for Stills {
    fn default() -> Self {
        Self { stretch_seconds: 0.25, kept: Vec::new() }
    }
}

impl Stills {
    pub fn offer(&mut self, seconds: f64, pixels: RgbImage) {
        let steps = pixels.windows(4).step_by(97).map(|levels| u64::from(levels[0].abs_diff(levels[3])).pow(2));
        let sharpness = steps.sum();
        self.keep(Still { seconds, sharpness, shot: Shot::new(String::new(), &Photo::from_pixels(pixels)) });
        while self.kept.len() > MOST {
            self.stretch_seconds *= 2.0;
            std::mem::take(&mut self.kept).into_iter().for_each(|still| self.keep(still));
        }
    }

    fn keep(&mut self, new: Still) {
        let stretch = |still: &Still| (still.seconds / self.stretch_seconds) as u64;
        match self.kept.last_mut().filter(|last| stretch(last) == stretch(&new)) {
            Some(last) if last.sharpness < new.sharpness => *last = new,
            Some(_) => {}
            None => self.kept.push(new),
        }
    }

    pub fn into_shots(self, film: &str) -> Vec<Shot> {
        let named =
            |Still { seconds, shot, .. }| Shot { name: format!("{film} at {}", minutes_and_seconds(seconds)), ..shot };
        self.kept.into_iter().map(named).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_film_gives_a_few_sharp_frames_from_all_through_it() {
        let mut stills = Stills::default();
        for frame in 0..600_u32 {
            let contrast = if frame % 7 == 3 { 200 } else { 20 };
            stills
                .offer(f64::from(frame) / 10.0, RgbImage::from_fn(40, 30, |x, _| [(x % 2 * contrast) as u8; 3].into()));
        }
        let shots = stills.into_shots("walk.mp4");
        assert_eq!((shots.len(), &*shots[14].name), (15, "walk.mp4 at 0:56"));
        assert!(shots.iter().all(|shot| shot.photo.pixels[(1, 0)][0] == 200));
    }
}
