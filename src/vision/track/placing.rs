//! Lays a spread of a roll's photos on one plane when no table is known. Their bases give the scale.

use super::ahead::Laid;
use crate::units::PixelPoint;
use crate::vision::calib::map::checksum;
use crate::vision::calib::{Atlas, Calibration, frame_together};
use crate::vision::map::{KeyPhoto, Shot, fit_together};
use crate::vision::photo::{Dated, Opener, Photo, file_name};
use crate::vision::scale::{self, Rulers};
use std::collections::{BTreeSet, VecDeque};
use std::path::PathBuf;

/// How many photos are laid before the first is recorded, and how many of those are tried for the scale and fitted together.
const LAID_FIRST: usize = 12;
const TRIED_FOR_SCALE: usize = 8;
/// The other photos may show this much more ground on every side.
const UNSEEN_IN: f64 = 12.0;
/// A photo that could not be placed is tried again once others have been, this many times.
const SECOND_TRIES: usize = 2;

/// The players' word on where a photo lies.
#[derive(Clone, Debug, PartialEq)]
pub struct Pin {
    pub photo: PathBuf,
    /// One that can be placed without it.
    pub by: PathBuf,
    /// Spots on the ground: in `by`, then in `photo`.
    pub pairs: Vec<[PixelPoint; 2]>,
}

pub struct Placing {
    paths: Vec<PathBuf>,
    /// The roll has others besides.
    has_more: bool,
    open: Opener,
    rulers: Rulers,
    pins: Vec<Pin>,
    for_scale: VecDeque<usize>,
    /// Those tried for the scale so far.
    keys: Vec<(usize, KeyPhoto)>,
    /// The best of them.
    anchor: Option<usize>,
    no_scale: Option<String>,
    atlas: Atlas,
    waiting: VecDeque<usize>,
    /// Each with how many were placed when it was last tried.
    failed: Vec<(usize, usize)>,
    tries_left: usize,
    placed: Vec<Option<Calibration>>,
    warnings: Vec<String>,
}

pub struct Placed {
    /// The calibration of the photo that gave the scale.
    pub table: Option<Calibration>,
    pub laid: Laid,
    pub warnings: Vec<String>,
}

impl Placing {
    pub fn new(photos: &[Dated], open: Opener, rulers: Rulers, pins: Vec<Pin>) -> Self {
        let pinned = |index: &usize| pins.iter().any(|pin| [&pin.photo, &pin.by].contains(&&photos[*index].path));
        let chosen = BTreeSet::from_iter(spread(photos.len(), LAID_FIRST).chain((0..photos.len()).filter(pinned)));
        let (keys, anchor, no_scale, atlas, waiting, failed, warnings) = Default::default();
        Self {
            paths: chosen.iter().map(|index| photos[*index].path.clone()).collect(),
            has_more: chosen.len() < photos.len(),
            for_scale: spread(chosen.len(), TRIED_FOR_SCALE).collect(),
            tries_left: SECOND_TRIES,
            placed: vec![None; chosen.len()],
            open,
            rulers,
            pins,
            keys,
            anchor,
            no_scale,
            atlas,
            waiting,
            failed,
            warnings,
        }
    }

    /// How many steps have been taken, and how many there are if no photo needs a second try.
    pub fn progress(&self) -> (usize, usize) {
        let all = self.paths.len() + self.paths.len().min(TRIED_FOR_SCALE);
        (
            all - if self.for_scale.is_empty() { self.waiting.len() } else { self.for_scale.len() + self.paths.len() },
            all,
        )
    }

    /// Looks at one photo, and gives its name; `None` when there is no more to do.
    pub fn step(&mut self) -> Option<String> {
        if let Some(index) = self.for_scale.pop_front() {
            self.try_for_scale(index);
            return Some(file_name(&self.paths[index]));
        }
        let placed = self.placed.iter().flatten().count();
        if self.waiting.is_empty() && self.tries_left > 0 {
            self.tries_left -= 1;
            self.waiting.extend(self.failed.extract_if(.., |(_, then)| *then < placed).map(|(index, _)| index));
        }
        let index = self.waiting.pop_front()?;
        // One that cannot be read is reported when its turn comes to be recorded.
        if let Ok(photo) = (self.open)(&self.paths[index]) {
            self.placed[index] = self.by_pin(index, &photo).or_else(|| self.atlas.place(&photo));
            match &self.placed[index] {
                Some(calibration) => self.atlas.add(calibration.clone(), &photo),
                None => self.failed.push((index, placed)),
            }
        }
        Some(file_name(&self.paths[index]))
    }

    pub fn finish(mut self) -> Placed {
        let Some(anchor) = self.anchor else {
            let cause = self.no_scale.unwrap_or("none could be read".into());
            let warnings = vec![format!("no photo gives the scale, so none is placed on the table: {cause}")];
            return Placed { table: None, laid: Laid::default(), warnings };
        };
        let (earlier, later) = self.placed.split_at_mut(anchor);
        let mut all = Vec::from_iter(later.iter_mut().chain(earlier).flatten());
        frame_together(&mut all, if self.has_more { UNSEEN_IN } else { 0.0 });
        // The frame has moved, so the atlas is begun again. Its first view is the truest.
        let mut laid = Laid::default();
        for index in (anchor..self.paths.len()).chain(0..anchor) {
            if let Some((calibration, photo)) = self.placed_photo(index) {
                laid.known.insert(checksum(&photo), calibration.clone());
                laid.atlas.add(calibration, &photo);
            }
        }
        Placed { table: self.placed[anchor].clone(), laid, warnings: self.warnings }
    }

    fn placed_photo(&self, index: usize) -> Option<(Calibration, Photo)> {
        Some((self.placed[index].clone()?, (self.open)(&self.paths[index]).ok()?))
    }

    fn try_for_scale(&mut self, index: usize) {
        if let Ok(photo) = (self.open)(&self.paths[index]) {
            let own = scale::read_rulers(&photo, &self.rulers)
                .map_err(|error| self.no_scale.get_or_insert(error.to_string()));
            self.keys.push((index, (Shot::new(String::new(), &photo), own.ok())));
        }
        if self.for_scale.is_empty() {
            self.place_keys();
        }
    }

    /// Together if they can be, and otherwise the best of them by itself.
    fn place_keys(&mut self) -> Option<()> {
        let (indices, keys): (Vec<_>, Vec<_>) = std::mem::take(&mut self.keys).into_iter().unzip();
        // A wide view is worth as much as a sure scale, since more photos overlap it.
        let flaw = |it: &Calibration| it.typical_error_in() / (it.size_in()[0] * it.size_in()[1]);
        let scaled = keys.iter().enumerate().filter_map(|(key, (_, own))| Some((key, &own.as_ref()?.0)));
        let (best, alone) = scaled.min_by(|a, b| flaw(a.1).total_cmp(&flaw(b.1))).map(|(key, it)| (key, it.clone()))?;
        let (anchor, together) = (indices[best], fit_together(keys, best).unwrap_or_default());
        indices.iter().zip(together).for_each(|(index, calibration)| self.placed[*index] = calibration);
        self.placed[anchor].get_or_insert(alone);
        // Photos that follow one another are the likeliest to overlap.
        let others = (anchor + 1..self.paths.len()).chain((0..anchor).rev());
        (self.anchor, self.waiting) = (Some(anchor), others.filter(|index| self.placed[*index].is_none()).collect());
        for index in [anchor].into_iter().chain(indices.into_iter().filter(|index| *index != anchor)) {
            if let Some((calibration, photo)) = (!self.waiting.is_empty()).then(|| self.placed_photo(index)).flatten() {
                self.atlas.add(calibration, &photo);
            }
        }
        Some(())
    }

    fn by_pin(&mut self, index: usize, photo: &Photo) -> Option<Calibration> {
        let place = self.pins.iter().position(|pin| pin.photo == self.paths[index])?;
        let known = self.placed[self.paths.iter().position(|path| *path == self.pins[place].by)?].as_ref()?;
        let pin = self.pins.remove(place);
        let placed = known.by_clicks(&(self.open)(&pin.by).ok()?, photo, &pin.pairs);
        placed.map_err(|error| self.warnings.push(format!("{}: {error}", file_name(&pin.photo)))).ok()
    }
}

/// At most so many of those places, evenly.
fn spread(count: usize, most: usize) -> impl Iterator<Item = usize> {
    (0..count.min(most)).map(move |step| step * count / count.min(most))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::table::parse_base_list;
    use crate::units::TablePoint;
    use serde_json::{Value, from_value};

    #[test]
    fn photos_that_are_fitted_together_agree_on_where_a_place_is() {
        let folder = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("samples/walk");
        let names = ["photos/01", "photos/02", "walk/01", "walk/03", "walk/05", "walk/07", "walk/09", "walk/11"];
        let photos = names.map(|name| Dated { path: folder.join(format!("{name}.jpg")), unix_time_ms: None });
        let rulers = Rulers { bases: parse_base_list("17mm").unwrap(), ..Rulers::default() };
        let mut placing = Placing::new(&photos, Photo::open, rulers, Vec::new());
        while placing.step().is_some() {}
        let known = placing.finish().laid.known;
        let placed = photos.map(|it| known.get(&checksum(&Photo::open(&it.path).unwrap())));

        let truth: Value = serde_json::from_slice(&std::fs::read(folder.join("truth.json")).unwrap()).unwrap();
        let men = |snap: usize| {
            let units = truth["photos"][snap]["units"].as_array().unwrap().iter();
            let place = |unit: &Value| {
                let pixel = from_value(unit["px"].clone()).unwrap();
                let real: TablePoint = from_value(unit["at_in"].clone()).unwrap();
                (placed[snap].unwrap().table_from_image(pixel, 0.0).unwrap(), real)
            };
            Vec::from_iter(units.filter(|it| it["visible"].as_f64() > Some(0.5) && it["ground_in"] == 0.0).map(place))
        };
        let (first, second) = (men(0), men(1));
        let between = first.iter().flat_map(|a| second.iter().map(|b| (a.0.distance_to(b.0), a.1.distance_to(b.1))));
        let scale = between.clone().map(|it| it.0).sum::<f64>() / between.clone().map(|it| it.1).sum::<f64>();
        let worst_in = between.map(|(ours, real)| (ours / scale - real).abs()).fold(0.0, f64::max);
        assert!((scale - 1.0).abs() < 0.06 && worst_in < 0.05, "{scale} {worst_in}");
    }
}
