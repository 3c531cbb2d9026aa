//! Finds the photos in a folder, and puts them in the order in which they were taken.

use super::decode::{is_photo, time_taken};
use super::named::file_name;
use std::io;
use std::path::{Path, PathBuf};

pub const ENDINGS: &[&str] = &["jpg", "jpeg", "png", "webp", "heic", "heif"];

pub fn has_photo_ending(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ENDINGS.iter().any(|known| ending.eq_ignore_ascii_case(known)))
}

/// By its name or its contents. A file that is only named as a photo is worth an error about photos.
pub fn is_meant_as_photo(path: &Path) -> bool {
    has_photo_ending(path) || is_photo(path)
}

/// The files in `folder` that are `wanted`, but not hidden ones: syncing tools write to a hidden name first.
pub fn files_in(folder: &Path, wanted: impl Fn(&Path) -> bool) -> io::Result<Vec<PathBuf>> {
    let mut paths = folder.read_dir()?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| !file_name(path).starts_with('.') && path.is_file() && wanted(path));
    Ok(paths)
}

/// The photos in `folder`, by capture time.
pub fn photos_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    Ok(in_order(files_in(folder, is_meant_as_photo)?, time_taken))
}

/// A photo that has no time keeps the place that its name gives it.
fn in_order(mut paths: Vec<PathBuf>, taken: impl Fn(&Path) -> Option<String>) -> Vec<PathBuf> {
    paths.sort_by_cached_key(|path| (natural(&file_name(path)), path.clone()));
    let (places, mut timed): (Vec<_>, Vec<_>) =
        paths.iter().enumerate().filter_map(|(place, path)| Some((place, (taken(path)?, path.clone())))).unzip();
    timed.sort_by(|a, b| a.0.cmp(&b.0));
    places.into_iter().zip(timed).for_each(|(place, (_, path))| paths[place] = path);
    paths
}

/// A key that puts `2.jpg` before `10.jpg`, and `a.jpg` before `a (2).jpg`, whatever the letters' case.
fn natural(name: &str) -> Vec<(bool, usize, String)> {
    let letters: Vec<char> = name.rsplit_once('.').map_or(name, |(stem, _)| stem).to_lowercase().chars().collect();
    let key = |run: &[char]| {
        let text = String::from_iter(run);
        let digits = text.trim_start_matches('0');
        if run[0].is_ascii_digit() { (false, digits.len(), digits.into()) } else { (true, 0, text) }
    };
    letters.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).map(key).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sorted(photos: &[(&str, Option<&str>)]) -> Vec<String> {
        let taken = |path: &Path| photos.iter().find(|(name, _)| path == *name)?.1.map(String::from);
        in_order(photos.iter().map(|(name, _)| name.into()).collect(), taken).iter().map(|it| file_name(it)).collect()
    }

    #[test]
    fn names_sort_as_a_person_would_sort_them() {
        let expected =
            ["1.jpg", "02.JPG", "10.png", "99999999999999999999999.jpg", "turn 2.jpg", "turn 2 (1).jpg", "Turn 10.jpg"];
        let backwards: Vec<_> = expected.iter().rev().map(|name| (*name, None)).collect();
        assert_eq!(sorted(&backwards), expected);
    }

    #[test]
    fn capture_time_comes_before_the_name() {
        let photos = [("IMG_0001.jpg", Some("19:30")), ("IMG_5000.png", None), ("IMG_9999.jpg", Some("19:05"))];
        assert_eq!(sorted(&photos), ["IMG_9999.jpg", "IMG_5000.png", "IMG_0001.jpg"]);
    }
}
