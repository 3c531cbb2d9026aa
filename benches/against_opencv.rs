//! Holds the core's decoding, resizing, features and markers against OpenCV's, for time on one thread and for accuracy.
//!
//! The arguments are JPEGs of tables with corner cards. The default is the sample's.

use image::{GrayImage, RgbImage, imageops};
use opencv::core::{KeyPoint, Mat, Point2f, Size, Vec3b, Vector, no_array};
use opencv::prelude::*;
use opencv::{imgcodecs, imgproc};
use rand::{RngExt, SeedableRng};
use std::time::Instant;
use tablesight::workloads::portable::{Homography, Photo, encode_jpeg, find_features, find_markers, resized};

opencv::opencv_branch_4! { use opencv::{calib3d::{RANSAC, find_homography_ext as find_homography}, features2d::SIFT}; }
opencv::opencv_branch_5! { use opencv::{features::SIFT, geometry::{RANSAC, find_homography}}; }

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
/// A place and its descriptor.
type Spot = ([f64; 2], Vec<f32>);

const MOST_FEATURES: usize = 3000;

/// The least of several tries in milliseconds, with the answer.
fn time<T>(mut work: impl FnMut() -> Result<T>) -> Result<(f64, T)> {
    let mut once = || {
        let started = Instant::now();
        work().map(|answer| (1000.0 * started.elapsed().as_secs_f64(), answer))
    };
    (0..4).try_fold(once()?, |(least, _), _| once().map(|(ms, answer)| (ms.min(least), answer)))
}

fn report(work: &str, [ours, theirs]: [f64; 2], accuracy: String) {
    println!("{work:<22} {ours:7.1} ms, OpenCV {theirs:7.1} ms, {:5.2} x   {accuracy}", ours / theirs);
}

fn mean_gap(one: &[u8], other: &[u8]) -> f64 {
    one.iter().zip(other).map(|(a, b)| f64::from(a.abs_diff(*b))).sum::<f64>() / one.len() as f64
}

fn converted(pixels: &RgbImage, code: i32) -> Result<Mat> {
    let (mut copy, [width, height]) = (Mat::default(), [pixels.width() as i32, pixels.height() as i32]);
    imgproc::cvt_color_def(&Mat::new_rows_cols_with_bytes::<Vec3b>(height, width, pixels)?, &mut copy, code)?;
    Ok(copy)
}

fn pixels(jpeg: &[u8]) -> Result<RgbImage> {
    let (ours, photo) = time(|| Ok(Photo::decode(jpeg, "it")?.pixels))?;
    let (theirs, rgb) = time(|| {
        let (bgr, mut rgb) = (imgcodecs::imdecode(&Mat::from_slice(jpeg)?, imgcodecs::IMREAD_COLOR)?, Mat::default());
        Ok(imgproc::cvt_color_def(&bgr, &mut rgb, imgproc::COLOR_BGR2RGB).map(|()| rgb)?)
    })?;
    report("Decode", [ours, theirs], format!("{:.2} levels apart", mean_gap(&photo, rgb.data_bytes()?)));

    let (ours, own) = time(|| Ok(encode_jpeg(&photo, 85)))?;
    let (theirs, other) = time(|| {
        let (mut bytes, quality) = (Vector::new(), Vector::from_slice(&[imgcodecs::IMWRITE_JPEG_QUALITY, 85]));
        imgcodecs::imencode(".jpg", &converted(&photo, imgproc::COLOR_RGB2BGR)?, &mut bytes, &quality)?;
        Ok(bytes.to_vec())
    })?;
    let loss = |jpeg: &[u8]| -> Result<String> {
        Ok(format!(
            "{:.2} levels lost in {} kB",
            mean_gap(&photo, &Photo::decode(jpeg, "it")?.pixels),
            jpeg.len() / 1000
        ))
    };
    report("Encode", [ours, theirs], format!("{}; OpenCV {}", loss(&own)?, loss(&other)?));

    for times in [2.0, 2.7] {
        let size = [photo.width(), photo.height()].map(|side| (f64::from(side) / times) as u32);
        let (ours, own) = time(|| Ok(resized(&photo, size)))?;
        let (theirs, other) = time(|| {
            let (mut small, size) = (Mat::default(), Size::new(size[0] as i32, size[1] as i32));
            Ok(imgproc::resize(&rgb, &mut small, size, 0.0, 0.0, imgproc::INTER_AREA).map(|()| small)?)
        })?;
        let gap = mean_gap(&own, other.data_bytes()?);
        report(&format!("Shrink by {times}"), [ours, theirs], format!("{gap:.2} levels apart"));
    }
    Ok(photo)
}

fn own_features(picture: &GrayImage) -> Result<Vec<Spot>> {
    let found = find_features(picture, MOST_FEATURES, |_, _| true);
    Ok(found.into_iter().map(|it| (it.at.into(), it.descriptor.into())).collect())
}

/// After CLAHE, without which it finds little on a mat, and ranked and rooted as ours are.
fn their_features(picture: &GrayImage) -> Result<Vec<Spot>> {
    let grey = Mat::new_rows_cols_with_data(picture.height() as i32, picture.width() as i32, picture.as_raw())?;
    let (mut even, mut keypoints, mut rows) = (Mat::default(), Vector::<KeyPoint>::new(), Mat::default());
    imgproc::create_clahe(5.0, Size::new(8, 8))?.apply(&grey, &mut even)?;
    SIFT::create_def()?.detect_and_compute_def(&even, &no_array(), &mut keypoints, &mut rows)?;
    let mut ranked: Vec<_> = keypoints.iter().zip(rows.data_typed::<f32>()?.chunks(128)).collect();
    ranked.sort_by(|(a, _), (b, _)| (b.size() * b.response()).total_cmp(&(a.size() * a.response())));
    let spot = |(keypoint, bins): &(KeyPoint, &[f32])| {
        let sum = bins.iter().sum::<f32>().max(1.0);
        ([keypoint.pt().x.into(), keypoint.pt().y.into()], bins.iter().map(|bin| (bin / sum).sqrt()).collect())
    };
    Ok(ranked.iter().take(MOST_FEATURES).map(spot).collect())
}

/// Against a darker, noisier copy that is turned by 30 degrees, three quarters as wide and three fifths as tall.
fn features(photo: &RgbImage) -> Result<()> {
    let whole = imageops::grayscale(&resized(photo, [1333, 750]));
    let back = |[x, y]: [f64; 2]| {
        let ((sin, cos), x, y) = (30_f64.to_radians().sin_cos(), (x - 500.0) / 0.75, (y - 300.0) / 0.6);
        [666.0 + x * cos - y * sin, 375.0 + x * sin + y * cos]
    };
    let (soft, mut random) = (imageops::blur(&whole, 0.7), rand::rngs::ChaCha12Rng::seed_from_u64(1));
    let copy = GrayImage::from_fn(1000, 600, |x, y| {
        let [x, y] = back([x.into(), y.into()]);
        let level = imageops::interpolate_bilinear(&soft, x as f32, y as f32).map_or(100, |level| level[0]);
        [(0.7 * f32::from(level) + random.random_range(0.0..6.0)) as u8].into()
    });
    let judged = |find: fn(&GrayImage) -> Result<Vec<Spot>>| -> Result<(f64, String)> {
        let (ms, all) = time(|| find(&whole))?;
        let mut misses = Vec::new();
        for (at, descriptor) in find(&copy)? {
            let likeness = |other: &Spot| descriptor.iter().zip(&other.1).map(|(a, b)| a * b).sum::<f32>();
            let best = all.iter().map(|it| (likeness(it), it.0)).max_by(|a, b| a.0.total_cmp(&b.0));
            let miss = best.map(|(_, [x, y])| (x - back(at)[0]).hypot(y - back(at)[1]));
            misses.extend(miss.filter(|miss| *miss < 3.0));
        }
        Ok((
            ms,
            format!("{} true matches, {:.2} px out", misses.len(), misses.iter().sum::<f64>() / misses.len() as f64),
        ))
    };
    let (ours, theirs) = (judged(own_features)?, judged(their_features)?);
    report("Features of 1 MP", [ours.0, theirs.0], format!("{}; OpenCV {}", ours.1, theirs.1));
    Ok(())
}

fn their_markers(photo: &RgbImage) -> Result<Vec<i32>> {
    let (grey, mut corners, mut ids) =
        (converted(photo, imgproc::COLOR_RGB2GRAY)?, Vector::<Vector<Point2f>>::new(), Vector::<i32>::new());
    #[cfg(not(opencv_has_old_aruco))]
    {
        use opencv::objdetect::{ArucoDetector, DetectorParameters, RefineParameters, get_predefined_dictionary_i32};
        let mut options = DetectorParameters::default()?;
        options.set_min_marker_perimeter_rate(0.02);
        options.set_min_marker_distance_rate(0.02);
        ArucoDetector::new(&get_predefined_dictionary_i32(0)?, &options, RefineParameters::new_def()?)?
            .detect_markers_def(&grey, &mut corners, &mut ids)?;
    }
    #[cfg(opencv_has_old_aruco)]
    opencv::aruco::detect_markers_def(
        &grey,
        &opencv::aruco::get_predefined_dictionary_i32(0)?,
        &mut corners,
        &mut ids,
    )?;
    Ok(ids.to_vec())
}

/// As it is, and ever smaller, softer and darker.
fn markers(photo: &RgbImage) -> Result<()> {
    let mut cards = [0; 2];
    for (width, blur, light) in
        [1920, 1280, 800].map(|width| [(width, 0.3, 1.0), (width, 1.2, 1.0), (width, 0.3, 0.2)]).concat()
    {
        let mut copy = imageops::blur(&resized(photo, [width, width * photo.height() / photo.width()]), blur);
        copy.iter_mut().for_each(|level| *level = (f32::from(*level) * light) as u8);
        let (own, other) = (find_markers(&copy), their_markers(&copy)?);
        cards[0] += (0..4).filter(|id| own.iter().any(|(found, _)| found == id)).count();
        cards[1] += (0..4).filter(|id| other.contains(id)).count();
    }
    let times = [time(|| Ok(find_markers(photo)))?.0, time(|| their_markers(photo))?.0];
    report("Markers", times, format!("{} of 36 in nine copies; OpenCV {}", cards[0], cards[1]));
    Ok(())
}

/// Of 400 pairs, the first 160 lie on a plane, to within a pixel each way.
fn plane() -> Result<()> {
    let mut random = rand::rngs::ChaCha12Rng::seed_from_u64(1);
    let pair = |index: usize| {
        let [x, y, u, v] = [(); 4].map(|()| random.random_range(0.0..1000.0));
        let depth = 1.0 + x / 2000.0;
        ([x, y], if index < 160 { [x / depth + u / 500.0, y / depth + v / 500.0] } else { [u, v] })
    };
    let pairs: Vec<_> = (0..400).map(pair).collect();
    let point = |[x, y]: [f64; 2]| Point2f::new(x as f32, y as f32);
    let (from, to): (Vector<Point2f>, Vector<Point2f>) =
        (pairs.iter().map(|it| point(it.0)).collect(), pairs.iter().map(|it| point(it.1)).collect());
    let (ours, own) = time(|| Ok(Homography::inliers(&pairs, 2.0)))?;
    let (theirs, other) = time(|| {
        let mut flags = Vector::<u8>::new();
        find_homography(&from, &to, RANSAC, 2.0, &mut flags, 4000, 0.999)?;
        Ok(Vec::from_iter(flags.iter().map(|flag| flag != 0)))
    })?;
    let wrong = |flags: &[bool]| flags.iter().enumerate().filter(|(index, flag)| **flag != (*index < 160)).count();
    report("Inliers of a plane", [ours, theirs], format!("{} of 400 wrong; OpenCV {}", wrong(&own), wrong(&other)));
    Ok(())
}

fn main() -> Result<()> {
    rayon::ThreadPoolBuilder::new().num_threads(1).build_global()?;
    opencv::core::set_num_threads(1)?;
    let mut paths: Vec<_> = std::env::args().skip(1).filter(|it| !it.starts_with("--")).collect();
    if paths.is_empty() {
        paths.push(concat!(env!("CARGO_MANIFEST_DIR"), "/samples/crossroads/photos/01.jpg").into());
    }
    for path in paths {
        println!("{path}");
        let photo = pixels(&std::fs::read(path)?)?;
        features(&photo)?;
        markers(&photo)?;
    }
    plane()
}
