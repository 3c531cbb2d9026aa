//! Ordinary files. The fixtures are one crop of the sample game, saved in ways that our own encoders cannot.

use super::{Photo, PhotoError, encode_jpeg, encode_png};
use crate::disk::is_photo;
use exif::{Field, In, Tag, Value};
use image::imageops::{flip_horizontal, flip_vertical, rotate90, rotate180, rotate270};
use image::{DynamicImage, ImageFormat, RgbImage};
use rand::rngs::ChaCha12Rng;
use rand::{RngExt, SeedableRng};
use std::io::Cursor;

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/fixtures/photos/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn original() -> RgbImage {
    image::load_from_memory(&fixture("original.png")).unwrap().into_rgb8()
}

fn saved_as(picture: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    picture.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn tiff(tags: &[(Tag, Value)]) -> Vec<u8> {
    let fields: Vec<_> = tags.iter().cloned().map(|(tag, value)| Field { tag, ifd_num: In::PRIMARY, value }).collect();
    let (mut writer, mut bytes) = (exif::experimental::Writer::new(), Cursor::new(Vec::new()));
    fields.iter().for_each(|field| writer.push_field(field));
    writer.write(&mut bytes, false).unwrap();
    bytes.into_inner()
}

fn with_segment(jpeg: &[u8], marker: u8, contents: &[u8]) -> Vec<u8> {
    [&jpeg[..2], &[0xFF, marker], &(contents.len() as u16 + 2).to_be_bytes(), contents, &jpeg[2..]].concat()
}

fn tagged(pixels: &RgbImage, tags: &[(Tag, Value)]) -> Vec<u8> {
    with_segment(&encode_jpeg(pixels, 95), 0xE1, &[b"Exif\0\0", &tiff(tags)[..]].concat())
}

fn short(tag: Tag, number: u16) -> (Tag, Value) {
    (tag, Value::Short(vec![number]))
}

fn marker_at(jpeg: &[u8], marker: u8) -> Option<usize> {
    jpeg.windows(2).position(|pair| pair == [0xFF, marker])
}

/// As a webcam sends it: the standard tables are left out, and padding follows.
fn webcam_frame() -> Vec<u8> {
    let mut jpeg = encode_jpeg(&original(), 95);
    while let Some(at) = marker_at(&jpeg, 0xC4) {
        jpeg.drain(at..at + 2 + usize::from(u16::from_be_bytes([jpeg[at + 2], jpeg[at + 3]])));
    }
    [jpeg, vec![0; 64]].concat()
}

fn every_format() -> Vec<(&'static str, Vec<u8>)> {
    let mut files = vec![
        ("baseline", tagged(&original(), &[short(Tag::Orientation, 1), short(Tag::FocalLengthIn35mmFilm, 26)])),
        ("webcam", webcam_frame()),
        ("8 bits", encode_png(&original())),
        ("16 bits", saved_as(DynamicImage::from(original()).into_rgb16(), ImageFormat::Png)),
        ("with alpha", saved_as(DynamicImage::from(original()).into_rgba8(), ImageFormat::Png)),
        ("lossless", saved_as(original(), ImageFormat::WebP)),
    ];
    files.extend(
        ["progressive.jpg", "cmyk.jpg", "lossy.webp", "sideways.heic", "tiles-full-range.heic"]
            .map(|name| (name, fixture(name))),
    );
    files
}

#[track_caller]
fn assert_shows_original(bytes: &[u8], name: &str) {
    let (found, original) = (Photo::decode(bytes, name).unwrap().pixels, original());
    assert_eq!(found.dimensions(), original.dimensions(), "{name}");
    let total: f64 = found.iter().zip(original.iter()).map(|(a, b)| f64::from(a.abs_diff(*b))).sum();
    // A shift of one pixel gives about 9.
    assert!(total / (found.len() as f64) < 4.0, "{name} is {} levels out", total / found.len() as f64);
}

#[test]
fn every_format_gives_the_same_picture() {
    every_format().iter().for_each(|(name, bytes)| assert_shows_original(bytes, name));
}

#[test]
fn all_eight_orientations_come_upright() {
    let upright = original();
    let stored = [
        upright.clone(),
        flip_horizontal(&upright),
        rotate180(&upright),
        flip_vertical(&upright),
        flip_horizontal(&rotate90(&upright)),
        rotate270(&upright),
        flip_vertical(&rotate90(&upright)),
        rotate90(&upright),
    ];
    for (orientation, pixels) in (1..).zip(&stored) {
        assert_shows_original(&tagged(pixels, &[short(Tag::Orientation, orientation)]), &orientation.to_string());
    }
    assert_shows_original(&tagged(&upright, &[short(Tag::Orientation, 0)]), "an orientation that means nothing");
}

#[test]
fn a_heic_that_states_its_turn_twice_is_turned_once() {
    let bytes = fixture("sideways.heic");
    let tags = super::exif::Tags::read(&bytes, super::header::Format::Heic).unwrap();
    assert_eq!(tags.orientation(), Some(image::metadata::Orientation::Rotate90));
    assert_shows_original(&bytes, "sideways.heic");
    assert!(Photo::decode(&bytes, "sideways.heic").unwrap().focal_px.is_some());
}

/// With the box that states its colours turned into padding.
fn without_colour_box(mut heic: Vec<u8>) -> Vec<u8> {
    let at = heic.windows(4).position(|name| name == b"colr").unwrap();
    heic[at..at + 4].copy_from_slice(b"free");
    heic
}

#[test]
fn a_heics_range_of_levels_is_read_from_its_tiles_or_else_from_its_stream() {
    for name in ["tiles-full-range.heic", "video-range.heic", "sideways.heic"] {
        let [boxed, bare] = [fixture(name), without_colour_box(fixture(name))];
        assert_shows_original(&boxed, name);
        assert!(Photo::decode(&boxed, name).unwrap().pixels == Photo::decode(&bare, name).unwrap().pixels, "{name}");
    }
}

#[test]
fn a_mirrored_heic_comes_upright() {
    for name in ["mirrored-2.heic", "mirrored-7.heic"] {
        assert_shows_original(&fixture(name), name);
    }
}

#[test]
fn a_format_that_cannot_be_read_is_named_and_not_called_damaged() {
    let mut other_coding = fixture("video-range.heic");
    let at = other_coding.windows(4).position(|name| name == b"hvc1").unwrap();
    other_coding[at..at + 4].copy_from_slice(b"vvc1");
    let files: [(&[u8], &str); 4] = [
        (b"II*\0\x08\0\0\0", "DNG"),
        (b"\0\0\0\x1Cftypavif", "AVIF"),
        (b"\xFF\x0A\xFA", "JPEG XL"),
        (&other_coding, "vvc1"),
    ];
    for (bytes, format) in files {
        let message = Photo::decode(bytes, "photo").unwrap_err().to_string();
        assert!(message.contains(format) && message.contains("as a JPEG") && !message.contains("damaged"), "{message}");
    }
}

#[test]
fn the_focal_length_follows_a_shrunk_copy_and_not_a_cropped_one() {
    let focal_px = |width, height, first: [u16; 2]| {
        let sides = [short(Tag::PixelXDimension, first[0]), short(Tag::PixelYDimension, first[1])];
        let tags = [&sides[..], &[short(Tag::FocalLengthIn35mmFilm, 26)]].concat();
        Photo::decode(&tagged(&RgbImage::new(width, height), &tags), "photo").unwrap().focal_px.map(f64::round)
    };
    assert_eq!(focal_px(400, 300, [4032, 3024]), Some(300.0));
    assert_eq!(focal_px(300, 400, [4032, 3024]), Some(300.0));
    assert_eq!(focal_px(400, 225, [4032, 2268]), Some(300.0));
    assert_eq!(focal_px(400, 260, [4032, 3024]), None);
    assert_eq!(Photo::decode(&webcam_frame(), "photo").unwrap().focal_px, None);
}

#[test]
fn a_digital_zoom_is_counted_once_however_it_is_written() {
    let lens = |stated_mm, zoom| {
        let tags = [short(Tag::FocalLengthIn35mmFilm, stated_mm), (Tag::DigitalZoomRatio, zoom)];
        let photo = Photo::decode(&tagged(&RgbImage::new(400, 300), &tags), "photo").unwrap();
        (photo.focal_px.unwrap().round(), photo.digital_zoom)
    };
    let ratio = |num, denom| Value::Rational(vec![exif::Rational { num, denom }]);
    for twice in [ratio(200, 100), Value::Short(vec![2]), Value::Double(vec![2.0])] {
        assert_eq!([lens(26, twice.clone()), lens(52, twice)], [(601.0, 2.0); 2]);
    }
    assert_eq!([lens(26, ratio(0, 0)), lens(26, ratio(0, 1))], [(300.0, 1.0); 2]);
}

#[test]
fn only_a_cameras_own_picture_is_taken_to_be_uncropped() {
    let is_edited = |[width, height]: [u32; 2], stated: &[u16]| {
        let sides = [Tag::PixelXDimension, Tag::PixelYDimension].into_iter().zip(stated);
        let mut tags: Vec<_> = sides.map(|(tag, side)| short(tag, *side)).collect();
        tags.push(short(Tag::FocalLengthIn35mmFilm, 26));
        Photo::decode(&tagged(&RgbImage::new(width, height), &tags), "photo").unwrap().is_edited
    };
    assert!(!is_edited([2400, 1800], &[2400, 1800]) && !is_edited([1800, 2400], &[2400, 1800]));
    assert!(
        is_edited([2400, 1800], &[4032, 3024]) && is_edited([2400, 1800], &[]) && is_edited([800, 600], &[800, 600])
    );
}

#[test]
fn the_time_is_read_to_the_millisecond() {
    let text = |tag, text: &str| (tag, Value::Ascii(vec![text.into()]));
    let taken = |tags: &[(Tag, Value)]| Photo::decode(&tagged(&original(), tags), "photo").unwrap().taken;
    let time = text(Tag::DateTimeOriginal, "2026:03:01 19:04:11");
    assert_eq!(taken(&[time, text(Tag::SubSecTimeOriginal, "25")]).unwrap(), "2026-03-01 19:04:11.250");
    assert_eq!(taken(&[text(Tag::DateTimeOriginal, "0000:00:00 00:00:00")]), None);
}

#[test]
fn content_decides_and_not_the_name() {
    let folder = tempfile::tempdir().unwrap();
    let (photo, notes) = (folder.path().join("Café Turn 1.JPG"), folder.path().join("notes.jpg"));
    std::fs::write(&photo, fixture("lossy.webp")).unwrap();
    std::fs::write(&notes, "bring more hedges").unwrap();
    assert_eq!(Photo::open(&photo).unwrap().size(), [160, 96]);
    assert_eq!([&photo, &notes].map(|path| is_photo(path)), [true, false]);
}

#[test]
fn what_is_not_a_photo_is_refused_by_name() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("empty.jpg"), "").unwrap();
    std::fs::write(folder.path().join("notes.jpg"), "bring more hedges").unwrap();
    std::fs::create_dir(folder.path().join("folder.jpg")).unwrap();
    let causes = ["is empty", "is not a JPEG", "cannot read", "cannot read"];
    for (name, cause) in ["empty.jpg", "notes.jpg", "folder.jpg", "missing.jpg"].into_iter().zip(causes) {
        let message = Photo::open(&folder.path().join(name)).unwrap_err().to_string();
        assert!(message.contains(name) && message.contains(cause), "{message}");
    }
}

#[test]
fn part_of_a_file_is_never_taken_for_the_whole() {
    for (name, bytes) in every_format() {
        for percent in [1, 10, 50, 90, 97] {
            let refused = Photo::decode(&bytes[..bytes.len() * percent / 100], name).err();
            let message = refused.unwrap_or_else(|| panic!("{percent}% of {name} was accepted")).to_string();
            assert!(message.contains(name) && message.contains("cut short"), "{message}");
        }
    }
}

#[test]
fn half_a_jpeg_is_not_saved_by_an_end_marker() {
    let whole = encode_jpeg(&original(), 95);
    let half = &whole[..whole.len() / 2];
    let with_thumbnail = with_segment(half, 0xE1, &encode_jpeg(&RgbImage::new(8, 8), 50));
    for bytes in [with_thumbnail, [half, &[0xFF, 0xD9]].concat()] {
        assert!(matches!(Photo::decode(&bytes, "half"), Err(PhotoError::Truncated { .. })));
    }
}

#[test]
fn a_whole_jpeg_is_read_with_a_trailer_for_its_end_marker_or_with_a_grey_foot() {
    let whole = encode_jpeg(&original(), 95);
    assert_shows_original(&[&whole[..whole.len() - 2], b"\0\0Image_UTC_Data1700000000000SEFT"].concat(), "trailer");
    let mut pixels = RgbImage::from_pixel(64, 96, [128; 3].into());
    image::imageops::replace(&mut pixels, &RgbImage::from_pixel(64, 32, [200, 30, 30].into()), 0, 0);
    assert_eq!(Photo::decode(&encode_jpeg(&pixels, 95), "grey foot").unwrap().pixels[(9, 95)].0, [128; 3]);
}

#[test]
fn too_many_pixels_are_refused_from_the_header() {
    let mut jpeg = encode_jpeg(&original(), 95);
    let frame = marker_at(&jpeg, 0xC0).unwrap();
    jpeg[frame + 5..frame + 9].copy_from_slice(&[20_000_u16.to_be_bytes(); 2].concat());
    let mut png = encode_png(&original());
    png[16..24].copy_from_slice(&[20_000_u32.to_be_bytes(); 2].concat());
    let mut heic = fixture("sideways.heic");
    let extent = heic.windows(4).position(|name| name == b"ispe").unwrap();
    heic[extent + 8..extent + 16].copy_from_slice(&[20_000_u32.to_be_bytes(); 2].concat());
    for header in [&jpeg[..frame + 40], &png[..40], &heic] {
        let message = Photo::decode(header, "huge").unwrap_err().to_string();
        assert!(message.contains("20000x20000") && message.contains("200 megapixels"), "{message}");
    }
}

fn fuzz(rounds: usize) {
    let mut chance = ChaCha12Rng::seed_from_u64(rounds as u64);
    for (name, whole) in every_format().iter().cycle().take(rounds) {
        let mut bytes = whole.clone();
        for _ in 0..chance.random_range(1..4) {
            let within = [40, 700, bytes.len()][chance.random_range(0..3)];
            let at = chance.random_range(0..within);
            match chance.random_range(0..6) {
                0 => drop(bytes.remove(at)),
                1 => bytes[at] = 0,
                2 => bytes[at] = 0xFF,
                _ => bytes[at] = chance.random(),
            }
        }
        // A picture that has become huge is in order, and only slow.
        let size = super::header::Format::of(&bytes).and_then(|format| format.size(&bytes));
        if size.is_some_and(|[width, height]| (500_000..=200_000_000).contains(&(u64::from(width) * u64::from(height))))
        {
            continue;
        }
        match Photo::decode(&bytes, name) {
            Ok(photo) => assert!(!photo.pixels.is_empty() && photo.focal_px.is_none_or(|focal_px| focal_px > 0.0)),
            Err(error) => assert!(error.to_string().contains(name)),
        }
    }
}

#[test]
fn damaged_files_are_read_or_refused_by_name() {
    fuzz(300);
}

#[test]
#[ignore = "slow"]
fn many_damaged_files_are_read_or_refused_by_name() {
    fuzz(20_000);
}

#[test]
fn a_panorama_is_known_by_its_tags() {
    let is_panorama = |bytes: &[u8]| Photo::decode(bytes, "photo").unwrap().is_panorama;
    let plain = tagged(&original(), &[short(Tag::CustomRendered, 3)]);
    let xmp = b"http://ns.adobe.com/xap/1.0/\0<rdf:Description GPano:ProjectionType='cylindrical'/>";
    assert!(is_panorama(&with_segment(&plain, 0xE1, xmp)) && !is_panorama(&plain));
    assert!(is_panorama(&tagged(&original(), &[short(Tag::CustomRendered, 6)])));
}
