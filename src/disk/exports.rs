//! Writes pictures and reports, each whole or not at all, and never over what is not a report's own.

use super::post_folder::{Folder, pictures_of};
use super::{is_game, read, write_atomically};
use crate::files::FileError;
use crate::record::Log;
use crate::report::{Format, Report, ReportError};
use crate::vision::photo::{encode_jpeg, encode_png, file_name};
use std::path::Path;

/// A PNG or a JPEG, as the name says.
pub fn save_picture(picture: &image::RgbImage, path: &Path) -> crate::game::Result<()> {
    let name = path.display();
    let bytes = match path.extension().map(|extension| extension.to_string_lossy().to_lowercase()).as_deref() {
        Some("png") => encode_png(picture),
        Some("jpg" | "jpeg") => encode_jpeg(picture, 92),
        _ => {
            return Err(
                format!("cannot tell what kind of picture {name} should be; end its name in .png or .jpg").into()
            );
        }
    };
    if bytes.is_empty() {
        return Err(format!("{name} would be too large a picture to save; use a smaller photo").into());
    }
    Ok(write_atomically(path, &bytes)?)
}

/// Refuses a name that says no kind of report, or under which something would be lost.
pub fn check_report(path: &Path) -> Result<Format, ReportError> {
    let format = Format::of(path)?;
    if is_game(path) {
        return Err(FileError::IsGame { path: path.into() }.into());
    } else if path.is_file() && !format.is_own(&read(path)?) {
        return Err(ReportError::NotOurs(path.into()));
    }
    if format == Format::Post { Folder::of(path).map(|_| format) } else { Ok(format) }
}

/// Each in the format that its name says. Says which photos were held back, if any were.
pub fn save_reports(game: &Log, paths: &[impl AsRef<Path>]) -> Result<Option<String>, ReportError> {
    let formats = paths.iter().map(|path| check_report(path.as_ref())).collect::<Result<Vec<_>, _>>()?;
    let report = Report::of(game, &formats)?;
    for (path, format) in paths.iter().map(AsRef::as_ref).zip(formats) {
        let (bytes, pictures) = report.write(format, &file_name(&pictures_of(path)))?;
        let folder = (format == Format::Post).then(|| Folder::of(path)).transpose()?;
        folder.iter().try_for_each(|folder| folder.has_room_for(pictures.len()))?;
        // A post's text goes first, since pictures with no post beside them would stop a second try.
        write_atomically(path, &bytes)?;
        folder.iter().try_for_each(|folder| folder.fill(&pictures))?;
    }
    Ok(report.held_back())
}
