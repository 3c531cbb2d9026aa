//! Small patches of the table's own pattern, compared in a way that ignores how brightly they are lit.

use super::Calibration;
use super::camera::Camera;
use super::fit::Landmark;
use super::sampler::{Sampler, working_step};
use crate::units::{PixelPoint, TablePoint};
use crate::vision::photo::{Photo, encode_jpeg};
use base64::prelude::{BASE64_STANDARD, Engine};
use tiny_skia::{FillRule, Mask, PathBuilder, Transform};

/// A patch reaches this many samples each way from its centre.
const HALF: usize = 8;
const SIDE: usize = 2 * HALF + 1;
/// How many samples a patch may be from where it is expected.
const SEARCH: usize = 4;
/// The correlation at which two patches are the same place.
const ALIKE: f64 = 0.7;
/// About how many spots are spread over the table.
const SPOTS: f64 = 120.0;

/// The grey levels of a square grid, row by row.
struct Patch {
    side: usize,
    levels: Vec<f64>,
}

impl Patch {
    fn read(photo: &Sampler, centre: PixelPoint, [across, down]: [[f64; 2]; 2], half: usize) -> Option<Self> {
        let side = 2 * half + 1;
        let level = |index: usize| {
            let (x, y) = ((index % side) as f64 - half as f64, (index / side) as f64 - half as f64);
            photo.grey(PixelPoint::new(centre.x + x * across[0] + y * down[0], centre.y + x * across[1] + y * down[1]))
        };
        Some(Self { side, levels: (0..side * side).map(level).collect::<Option<_>>()? })
    }

    /// As seen from straight above, so that patches from different viewpoints can be compared.
    fn of_table(
        photo: &Sampler,
        camera: &Camera,
        (at, height_in): (TablePoint, f64),
        spacing_in: f64,
        half: usize,
    ) -> Option<Self> {
        let centre = camera.project(at, height_in)?;
        let step =
            |dx, dy| camera.project(at.offset(dx, dy), height_in).map(|next| [next.x - centre.x, next.y - centre.y]);
        Self::read(photo, centre, [step(spacing_in, 0.0)?, step(0.0, spacing_in)?], half)
    }

    /// With a mean of zero and a length of one; `None` if it is blank.
    fn normalised(mut self) -> Option<Self> {
        let mean = self.levels.iter().sum::<f64>() / self.levels.len() as f64;
        let length = self.levels.iter().map(|level| (level - mean).powi(2)).sum::<f64>().sqrt();
        self.levels.iter_mut().for_each(|level| *level = (*level - mean) / length);
        (length > 1.0).then_some(self)
    }

    /// Each inner sample's index and slope.
    fn slopes(&self) -> impl Iterator<Item = (usize, f64, f64)> {
        let (side, levels) = (self.side, &self.levels);
        let inner = (1..side - 1).flat_map(move |y| (1..side - 1).map(move |x| y * side + x));
        inner
            .map(move |at| (at, (levels[at + 1] - levels[at - 1]) / 2.0, (levels[at + side] - levels[at - side]) / 2.0))
    }

    /// The sums of the slopes' products: xx, xy, yy.
    fn structure(&self) -> [f64; 3] {
        self.slopes().fold([0.0; 3], |[xx, xy, yy], (_, x, y)| [xx + x * x, xy + x * y, yy + y * y])
    }

    /// How much it changes in the direction in which it changes least. A straight edge scores nothing.
    fn distinctness(&self) -> f64 {
        let [xx, xy, yy] = self.structure();
        (xx + yy) / 2.0 - ((xx - yy) / 2.0).hypot(xy)
    }

    /// The correlation of this normalised patch with the part of `wide` that starts at a column and row.
    fn correlation(&self, wide: &Self, column: usize, row: usize) -> f64 {
        let (mut product, mut sum, mut squares) = (0.0, 0.0, 0.0);
        for (y, mine) in self.levels.chunks_exact(self.side).enumerate() {
            let theirs = &wide.levels[(row + y) * wide.side + column..][..self.side];
            for x in 0..self.side {
                product += mine[x] * theirs[x];
                sum += theirs[x];
                squares += theirs[x] * theirs[x];
            }
        }
        product / (squares - sum * sum / self.levels.len() as f64).max(1e-9).sqrt()
    }

    /// How far the pattern has slid, if that is well under a sample. Both are normalised.
    fn slide_to(&self, now: &Self) -> Option<[f64; 2]> {
        let [xx, xy, yy] = self.structure();
        let [along_x, along_y] = self.slopes().fold([0.0; 2], |sum, (at, x, y)| {
            let change = self.levels[at] - now.levels[at];
            [sum[0] + x * change, sum[1] + y * change]
        });
        let determinant = xx * yy - xy * xy;
        (determinant > 1e-12)
            .then(|| [(yy * along_x - xy * along_y) / determinant, (xx * along_y - xy * along_x) / determinant])
    }
}

fn pixel_in(photo: &Sampler, camera: &Camera, at: TablePoint) -> Option<f64> {
    camera.pixels_per_inch(at).map(|[x, y]| photo.step() / (x * y).sqrt())
}

/// The most distinct place in each cell of a grid over the table.
pub fn choose_spots(photo: &Sampler, calibration: &Calibration) -> Vec<TablePoint> {
    let ([width, depth], camera) = (calibration.size_in, &calibration.camera);
    let [columns, rows] = [width, depth].map(|side| (side / (width * depth / SPOTS).sqrt()).ceil() as usize);
    let best_in = |cell: usize| {
        let candidates = (0..9).filter_map(|place| {
            let within =
                |cell: usize, place: usize, cells: usize| (cell as f64 + (place as f64 + 0.5) / 3.0) / cells as f64;
            let at = TablePoint::new(
                width * within(cell % columns, place % 3, columns),
                depth * within(cell / columns, place / 3, rows),
            );
            let spacing_in = pixel_in(photo, camera, at)?;
            // What lies beyond the edge is at another height.
            let inside = at.x.min(width - at.x).min(at.y).min(depth - at.y) > spacing_in * (HALF + 1) as f64;
            inside.then_some((at, Patch::of_table(photo, camera, (at, 0.0), spacing_in, HALF - 3)?.distinctness()))
        });
        candidates.max_by(|a, b| a.1.total_cmp(&b.1)).filter(|best| best.1 > 50.0).map(|best| best.0)
    };
    (0..columns * rows).filter_map(best_in).collect()
}

/// Finds a spot of the old photo in a new one, near where `guess` expects it.
pub fn find_spot(
    at: TablePoint,
    height_in: f64,
    (old, camera): (&Sampler, &Camera),
    (new, guess): (&Sampler, &Camera),
) -> Option<Landmark> {
    let spacing_in = pixel_in(old, camera, at)?.max(pixel_in(new, guess, at)?);
    let wanted = Patch::of_table(old, camera, (at, height_in), spacing_in, HALF)?.normalised()?;
    let around = Patch::of_table(new, guess, (at, height_in), spacing_in, HALF + SEARCH)?;
    let places = (0..=2 * SEARCH).flat_map(|row| (0..=2 * SEARCH).map(move |column| (column, row)));
    let scored = places.map(|(column, row)| (wanted.correlation(&around, column, row), [column, row]));
    let (_, best) = scored.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|best| best.0 > ALIKE - 0.1)?;

    let [dx, dy] = best.map(|index| (index as f64 - SEARCH as f64) * spacing_in);
    let mut found = at.offset(dx, dy);
    let mut alike = 0.0;
    for _ in 0..3 {
        let seen = Patch::of_table(new, guess, (found, height_in), spacing_in, HALF)?.normalised()?;
        let [x, y] = wanted.slide_to(&seen).filter(|[x, y]| x.hypot(*y) < 1.5)?;
        // Central differences understate fine texture's slope, so a full step would overshoot.
        found = found.offset(0.8 * x * spacing_in, 0.8 * y * spacing_in);
        alike = wanted.correlation(&seen, 0, 0);
    }
    let sigma_px = 0.3 * new.step() * spacing_in / pixel_in(new, guess, at)?;
    (alike > ALIKE).then_some(Landmark { at, height_in, pixel: guess.project(found, height_in)?, sigma_px })
}

/// A few patches at fixed pixels: enough to say that nothing has moved, for far less than the cost of decoding.
pub struct Watch {
    image_size: [u32; 2],
    patches: Vec<(PixelPoint, Patch)>,
}

impl Watch {
    pub fn new(photo: &Photo, calibration: &Calibration, spots: &[TablePoint]) -> Self {
        let pixels = spots.iter().step_by(2).filter_map(|&spot| calibration.image_from_table(spot, 0.0));
        // Between pixels each sample is the mean of four, which halves the noise.
        let centres = pixels.map(|pixel| PixelPoint::new(pixel.x.floor() + 0.5, pixel.y.floor() + 0.5));
        Self {
            image_size: photo.size(),
            patches: centres.filter_map(|at| Some((at, Self::read(photo, at)?))).collect(),
        }
    }

    /// `false` means only that a closer look is needed. Patches under hands or troops are passed over.
    pub fn is_steady(&self, photo: &Photo) -> bool {
        const STEADY_PX: f64 = 0.25;
        let slide = |(at, was): &(PixelPoint, Patch)| {
            let now = Self::read(photo, *at).filter(|now| was.correlation(now, 0, 0) > ALIKE)?;
            was.slide_to(&now).map(|[x, y]| x.hypot(y))
        };
        let slides: Vec<f64> = self.patches.iter().filter_map(slide).collect();
        let still = slides.iter().filter(|&&slide| slide < STEADY_PX).count();
        photo.size() == self.image_size && still >= (self.patches.len() / 4).max(8) && still * 4 >= slides.len() * 3
    }

    fn read(photo: &Photo, at: PixelPoint) -> Option<Patch> {
        let step = f64::from(working_step(photo.size()));
        Patch::read(&Sampler::full_size(&photo.pixels), at, [[step, 0.0], [0.0, step]], SIDE / 2)?.normalised()
    }
}

/// A small picture of the table and of nothing else in the room, as text.
pub fn thumbnail(photo: &Photo, calibration: &Calibration) -> String {
    let step = photo.size().into_iter().max().unwrap_or(1).div_ceil(1000);
    let small = Sampler::shrunk(&photo.pixels, step);
    let mut pixels = small.pixels().clone();
    let in_copy = |at: f64| (at / small.step()).clamp(-1e4, 1e4).trunc() as f32 + 0.5;
    let mut outline = PathBuilder::new();
    for at in calibration.outline_px() {
        let join = if outline.is_empty() { PathBuilder::move_to } else { PathBuilder::line_to };
        join(&mut outline, in_copy(at.x), in_copy(at.y));
    }
    let Some(mut table) = Mask::new(pixels.width(), pixels.height()) else { return String::new() };
    outline
        .finish()
        .iter()
        .for_each(|outline| table.fill_path(outline, FillRule::EvenOdd, true, Transform::identity()));
    pixels.chunks_exact_mut(3).zip(table.data()).filter(|(_, on)| **on == 0).for_each(|(pixel, _)| pixel.fill(0));
    BASE64_STANDARD.encode(encode_jpeg(&pixels, 75))
}

pub fn open_thumbnail(text: &str, photo_size: [u32; 2]) -> Option<Sampler<'static>> {
    let small = Photo::decode(&BASE64_STANDARD.decode(text).ok()?, "the thumbnail").ok()?;
    Some(Sampler::of_copy(small.pixels, photo_size))
}
