//! Reads a walk round the table from its files.

use crate::devices::Filmed;
use crate::devices::opencv::open_film;
use crate::disk::{gather, is_meant_as_photo};
use crate::game::Result;
use crate::vision::map::{MOST_PHOTOS, MapError, Shot, Stills};
use crate::vision::photo::{Dated, Photo, file_name};
use rayon::prelude::*;
use std::path::PathBuf;

/// From photos, their folders or one film, with why any was left out.
pub fn read_walk(chosen: &[PathBuf]) -> Result<(Vec<Shot>, Vec<String>)> {
    if let [path] = chosen
        && path.is_file()
        && !is_meant_as_photo(path)
    {
        let (mut film, mut stills) = (open_film(path)?, Stills::default());
        while let Some(Filmed { pixels, seconds }) = film.next_look() {
            stills.offer(seconds[0], pixels);
        }
        return Ok((stills.into_shots(&file_name(path)), Vec::from_iter(film.early_end())));
    }
    let mut roll = gather(chosen, None)?;
    if roll.photos.len() > MOST_PHOTOS {
        return Err(MapError::Count(roll.photos.len()).into());
    }
    let read = |Dated { path, .. }: &Dated| Photo::open(path).map(|photo| Shot::new(file_name(path), &photo));
    let mut shots = Vec::new();
    // Two at a time, since a whole photo may take 200 MB.
    for shot in roll.photos.chunks(2).flat_map(|two| two.par_iter().map(read).collect::<Vec<_>>()) {
        shot.map_or_else(|error| roll.left_out.push(error.to_string()), |shot| shots.push(shot));
    }
    Ok((shots, roll.left_out))
}
