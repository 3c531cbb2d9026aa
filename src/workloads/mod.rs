//! The work that `cargo bench` times. It is public only so that the benchmark can reach it, and may change at any time.

mod crowd;
mod phones;
pub(crate) mod visitor;

pub use crowd::Crowd;
pub use phones::{MappedTable, snap_to_verdict};

/// The core's own versions of what OpenCV also does.
pub mod portable {
    pub use crate::vision::calib::{Homography, find_markers};
    pub use crate::vision::features::find as find_features;
    pub use crate::vision::photo::{Photo, encode_jpeg, resized};
}

use crate::app::{Origin, Status, Tasks, Wake};
use crate::devices::Feed;
use crate::disk::Existing;
use crate::game::{Game, Opening, Player};
use crate::table::{Terrain, parse_base_list};
use crate::units::length::parse_size;
use crate::vision::calib::Calibration;
use crate::vision::photo::{NamedPhoto, Photo, encode_jpeg};
use crate::vision::track::{Motion, Stillness};
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

type Result<T, E = Box<dyn std::error::Error>> = std::result::Result<T, E>;

fn core<T>(outcome: crate::game::Result<T>) -> Result<T> {
    outcome.map_err(|error| error as _)
}

pub fn decode(jpeg: &[u8]) -> Result<usize> {
    Ok(Photo::decode(jpeg, "frame")?.pixels.len())
}

/// The same view at so many times the width and height.
pub fn enlarged(jpeg: &[u8], times: f64) -> Result<Vec<u8>> {
    let pixels = Photo::decode(jpeg, "frame")?.pixels;
    let size = [pixels.width(), pixels.height()].map(|side| (times * f64::from(side)) as u32);
    Ok(encode_jpeg(&crate::vision::photo::resized(&pixels, size), 88))
}

/// `before` with discs of `after` pasted in: each is a centre and a radius in pixels.
pub fn patched(before: &[u8], after: &[u8], discs: &[[f64; 3]]) -> Result<Vec<u8>> {
    let (mut pixels, after) = (Photo::decode(before, "frame")?.pixels, Photo::decode(after, "frame")?.pixels);
    for (x, y, pixel) in pixels.enumerate_pixels_mut() {
        if discs.iter().any(|[left, top, radius]| (f64::from(x) - left).hypot(f64::from(y) - top) < *radius) {
            *pixel = after[(x, y)];
        }
    }
    Ok(encode_jpeg(&pixels, 95))
}

/// A game under a fixed camera, saved as it goes.
pub struct Evening {
    game: Game,
    stillness: Stillness,
    seconds: f64,
}

impl Evening {
    /// `scene` holds `empty.jpg` and `terrain.json`.
    pub fn new(scene: &Path, size: &str, bases: &str, save_as: &Path) -> Result<Self> {
        let empty = Photo::open(&scene.join("empty.jpg"))?;
        let calibration = Calibration::from_cards(&empty, parse_size(size)?, None, None)?;
        let stillness = Stillness::new(Some(&calibration));
        let opening = Opening {
            calibration: Some(calibration),
            terrain: Some(crate::disk::parse(&scene.join("terrain.json"), Terrain::parse)?),
            bases: Some(parse_base_list(bases)?),
            empty: Some(empty.into()),
            ..Opening::default()
        };
        let mut game = Game::default();
        core(game.set_up(opening).and_then(|()| Ok(game.save_as(save_as, Existing::Replace)?)))?;
        Ok(Self { game, stillness, seconds: 0.0 })
    }

    /// Takes one live frame, and says whether it calls for an update.
    pub fn watch(&mut self, jpeg: &[u8]) -> Result<bool> {
        self.seconds += 0.1;
        Ok(self.stillness.watch(&Photo::decode(jpeg, "frame")?.pixels, self.seconds) == Motion::Settled)
    }

    /// Brings the table up to date with a frame. Gives how many units moved, and the seconds that finding and saving them took.
    pub fn update(&mut self, jpeg: &[u8]) -> Result<(usize, f64)> {
        let photo = Photo::decode(jpeg, "frame")?.into();
        let photo = NamedPhoto { name: "frame".into(), photo, file_bytes: None, deliberate: true };
        let started = Instant::now();
        core(self.game.observe(photo))?;
        let seconds = started.elapsed().as_secs_f64();
        Ok((self.game.view(Player::Table).state.troops.all().filter(|unit| unit.moved_in > 0.0).count(), seconds))
    }

    /// Plays on through the app's own threads, from a camera that gives a frame each second and shows the next of the
    /// `photos` each minute. `each_hour` is given the frames that the game has by then.
    pub fn play_live(self, photos: Vec<Vec<u8>>, hours: usize, mut each_hour: impl FnMut(usize)) -> Result<()> {
        let wake: Wake = Arc::new(|| {});
        let (session, photos) = (core(Tasks::new(wake, std::env::temp_dir()).session(self.game))?, Arc::new(photos));
        let shown = Arc::new(std::sync::atomic::AtomicUsize::new(0));
        let (counter, order) = (shown.clone(), std::sync::atomic::Ordering::Relaxed);
        let frame = move |second: usize| {
            counter.store(second, order);
            (photos[second / 60 % photos.len()].clone(), [second as f64, second as f64 + 0.1])
        };
        session
            .use_feed(Some((Feed::of_film((0..=3600 * hours).map(frame)), Origin::Video { path: "evening".into() })));
        session.hold(false);
        for hour in 1..=hours {
            while shown.load(order) < 3600 * hour {
                if let Some(Status::Lost(error)) = session.snapshot(Player::Table).camera.map(|camera| camera.status) {
                    return Err(error.into());
                }
                session.take_news();
                std::thread::sleep(Duration::from_millis(100));
            }
            each_hour(session.snapshot(Player::Table).view.state.frames);
        }
        Ok(())
    }
}
