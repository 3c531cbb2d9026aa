//! From the files and folders that the players chose to a roll, with a word on everything that is not in it.

use super::found::Found;
use super::is_same_file;
use super::photos::clues;
use crate::files::FileError;
use crate::vision::photo::{Photo, PhotoSeries};
use crate::vision::track::find_copies;
use std::path::{Path, PathBuf};

#[derive(Debug, thiserror::Error)]
pub enum GatherError {
    #[error(transparent)]
    File(#[from] FileError),
    /// What was chosen, and what was left out of it.
    #[error("{}{} holds no photos; choose the game's JPEG, PNG, WebP or HEIC files, or their folder", .1.iter().map(|it| format!("{it}\n")).collect::<String>(), .0)]
    NoPhotos(String, Vec<String>),
}

/// `not_in_play` is the photo of the empty table, which may lie among the others.
pub fn gather(chosen: &[PathBuf], not_in_play: Option<&Path>) -> Result<PhotoSeries, GatherError> {
    let mut found = Found::in_all(chosen)?;
    found.photos.retain(|photo| !not_in_play.is_some_and(|empty| is_same_file(photo, empty)));
    let mut photos = Vec::from_iter(found.photos.iter().map(|path| (clues(path), path.clone())));
    for [copy, original] in find_copies(&photos, Photo::open).into_iter().map(|pair| pair.map(|at| &photos[at].1)) {
        let why = format!("the same picture as {}, which is used instead", found.name(original));
        found.leave_out(copy, why);
    }
    photos.retain(|(_, path)| found.photos.contains(path));
    match (chosen, found.photos.is_empty()) {
        ([folder], true) => Err(GatherError::NoPhotos(folder.display().to_string(), found.left_out())),
        (_, true) => Err(GatherError::NoPhotos("what was chosen".into(), found.left_out())),
        _ => Ok(PhotoSeries { left_out: found.left_out(), ..PhotoSeries::by_clues(photos) }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::sample;
    use crate::vision::photo::{encode_jpeg, file_name};
    use image::{DynamicImage, RgbImage};

    fn picture(index: usize) -> DynamicImage {
        sample::photo(index).unwrap().photo.pixels.clone().into()
    }

    fn gathered(files: &[(&str, Vec<u8>)]) -> (Vec<String>, String) {
        let folder = tempfile::tempdir().unwrap();
        for (path, bytes) in files.iter().map(|(name, bytes)| (folder.path().join(name), bytes)) {
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, bytes).unwrap();
        }
        let roll = gather(&[folder.path().into()], None).unwrap();
        (roll.photos.iter().map(|photo| file_name(&photo.path)).collect(), roll.left_out.join("\n"))
    }

    #[test]
    fn an_edit_of_any_name_gives_way_to_its_original_and_a_later_photo_does_not() {
        let jpeg = |picture: DynamicImage| encode_jpeg(&picture.into_rgb8(), 80);
        let (photos, left_out) = gathered(&[
            ("1.jpg", jpeg(picture(0))),
            ("2.jpg", jpeg(picture(1))),
            ("3.jpg", jpeg(picture(1))),
            ("4.jpg", jpeg(picture(0).grayscale())),
            ("a.jpg", jpeg(picture(0).crop_imm(500, 200, 900, 700).adjust_contrast(25.0).rotate90())),
            ("edits/small.jpg", jpeg(picture(0).thumbnail(640, 640))),
            ("the end.jpg", jpeg(picture(3).thumbnail(1280, 1280))),
        ]);
        assert_eq!(photos, ["1.jpg", "2.jpg", "3.jpg", "the end.jpg"]);
        assert!(
            left_out.contains("4.jpg, a.jpg and edits") && left_out.contains("same picture as 1.jpg"),
            "{left_out}"
        );
    }

    #[test]
    fn a_photo_in_which_only_one_man_has_gone_is_no_copy() {
        let (before, mut after) = (picture(0).into_rgb8(), picture(0).into_rgb8());
        let grass = image::imageops::crop_imm(&before, 1440, 460, 60, 60).to_image();
        image::imageops::replace(&mut after, &grass, 1450, 544);
        let (photos, _) = gathered(&[("before.jpg", encode_jpeg(&before, 80)), ("later.jpg", encode_jpeg(&after, 80))]);
        assert_eq!(photos.len(), 2);
    }

    #[test]
    fn subfolders_are_read_and_all_that_is_left_out_is_named() {
        let photo = || encode_jpeg(&RgbImage::new(8, 8), 80);
        let (photos, left_out) = gathered(&[
            ("1.jpg", photo()),
            ("phone/day/2.jpg", photo()),
            ("3.jpg", photo()),
            ("3.dng", b"II*\0".into()),
            ("phone/4.dng", b"II*\0".into()),
            ("5.avif", b"\0\0\0\x1Cftypavif".into()),
            ("6.jxl", b"\xFF\x0A".into()),
            ("7.mov", b"\0\0\0\x14ftypqt  ".into()),
            ("post.md", b"# Friday".into()),
            ("post-pictures/01.jpg", photo()),
            (".thumbnails/1.jpg", photo()),
        ]);
        assert_eq!(photos, ["1.jpg", "2.jpg", "3.jpg"]);
        let said = [
            "3.dng: the photo of the same",
            "4.dng: a DNG",
            "5.avif: an AVIF",
            "6.jxl: a JPEG XL",
            "7.mov",
            "post-pictures",
        ];
        assert!(said.iter().all(|words| left_out.contains(words)) && left_out.lines().count() == 6, "{left_out}");
    }
}
