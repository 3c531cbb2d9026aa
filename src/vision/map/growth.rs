//! Places the photos roughly, one after another, by the features that each shares with those before it.
//!
//! It knows that the ground is a plane, so one pair is enough to begin, and a handful of matches to go on.

use super::Shot;
use crate::table::polygon;
use crate::units::{PixelPoint, TablePoint};
use crate::vision::calib::adjustment::{Adjustment, Point, Sighting, View};
use crate::vision::calib::homography::Homography;
use crate::vision::calib::optics::half_diagonal_px;
use crate::vision::calib::pinhole::{Pinhole, Priors};
use crate::vision::detect::Progress;
use rayon::prelude::*;
use std::collections::BTreeMap;

/// A phone held up at the table's edge. It stands for the scale until that is known.
pub const USUAL_HEIGHT_IN: f64 = 32.0;
/// Each photo is first matched with this many that follow it, the first ones following the last.
const NEIGHBOURS: usize = 2;
/// Unrelated photos agree on up to about seven features.
const LEAST_MATCHES: usize = 12;
/// A pair that has this many need not be tried at other tilts.
const PLENTY: usize = 30;
/// Of each photo, that the matches span. A smaller patch says little of the camera, and is often the front of a house.
const LEAST_SHARE: f64 = 0.025;
const MOST_MATCHES: usize = 120;
/// Of the picture's half diagonal.
const ON_THE_PLANE: f64 = 0.004;
const MATCH_SIGMA: f64 = 0.001;

type Matches = Vec<[PixelPoint; 2]>;

struct Walk<'a> {
    shots: &'a [&'a Shot],
    /// On the plane that most of them lie on, for each pair that has been tried, the earlier first.
    pairs: BTreeMap<[usize; 2], Matches>,
}

/// The shots of one connected part of a walk, in the order of its bundle's views.
struct Part {
    members: Vec<usize>,
    bundle: Adjustment<Pinhole>,
}

/// The largest part that hangs together, in the order of the walk.
pub fn place_all<'a>(shots: &'a [&'a Shot], progress: &Progress) -> Option<Vec<(&'a Shot, View<Pinhole>)>> {
    let (count, mut walk) = (shots.len(), Walk { shots, pairs: BTreeMap::new() });
    progress.begin("Reading the photos", count);
    shots.iter().for_each(|shot| _ = progress.step(shot.features(0)));
    walk.try_pairs((0..count).flat_map(|one| (1..=NEIGHBOURS).map(move |on| [one, (one + on) % count])), 1, progress);
    let mut best = walk.largest_part();
    // Photos may be out of order, or from lower down than is usual.
    for tilts in [1, 2] {
        let members = best.as_ref().map_or(Vec::new(), |part| part.members.clone());
        if members.len() < count {
            let left = (0..count).filter(|shot| !members.contains(shot));
            let nearest = |one: usize| {
                (1..count.min(14)).map(move |step| {
                    [one, (one + if step % 2 == 0 { step / 2 } else { count - step.div_ceil(2) }) % count]
                })
            };
            walk.try_pairs(left.flat_map(nearest), tilts, progress);
            best = walk.largest_part();
        }
    }
    let Part { members, bundle } = best?;
    let mut views = Vec::from_iter(members.into_iter().zip(bundle.views));
    views.sort_by_key(|(shot, _)| *shot);
    Some(views.into_iter().map(|(shot, view)| (shots[shot], view)).collect())
}

impl Walk<'_> {
    /// At the first so many tilts of each.
    fn try_pairs(&mut self, pairs: impl Iterator<Item = [usize; 2]>, tilts: usize, progress: &Progress) {
        let is_wanted = |pair: &[usize; 2]| {
            pair[0] != pair[1] && self.pairs.get(pair).is_none_or(|known| tilts > 1 && known.len() < PLENTY)
        };
        let pairs: std::collections::BTreeSet<_> = pairs.map(|[a, b]| [a.min(b), a.max(b)]).filter(is_wanted).collect();
        // Features are found in parallel, and a worker must not wait for its own.
        let features = |shot: usize| self.shots[shot].features(tilts - 1);
        pairs.iter().flatten().for_each(|shot| _ = features(*shot));
        progress.begin("Matching the photos", pairs.len());
        let matched = |&[one, other]: &[usize; 2]| {
            let tolerance_px = ON_THE_PLANE * half_diagonal_px(self.shots[other].photo.size());
            let matches = features(one)?.matches(features(other)?);
            let matches =
                progress.step(Homography::keep_inliers(matches, |&[a, b]| (a.into(), b.into()), tolerance_px));
            let share = |end: usize| {
                let hull = polygon::hull(matches.iter().map(|it| TablePoint::new(it[end].x, it[end].y)).collect());
                polygon::signed_area(&hull).abs()
                    / self.shots[[one, other][end]].photo.size().map(f64::from).iter().product::<f64>()
            };
            Some(([one, other], if share(0).min(share(1)) > LEAST_SHARE { matches } else { Vec::new() }))
        };
        for (pair, matches) in pairs.par_iter().filter_map(matched).collect::<Vec<_>>() {
            let known = self.pairs.entry(pair).or_default();
            *known = std::cmp::max_by_key(std::mem::take(known), matches, Vec::len);
        }
    }

    /// Each match has a pixel of the first, then one of the second.
    fn between(&self, one: usize, other: usize) -> impl Iterator<Item = [PixelPoint; 2]> {
        let matches = self.pairs.get(&[one.min(other), one.max(other)]).map_or(&[][..], Vec::as_slice);
        let some = matches.iter().step_by(matches.len().div_ceil(MOST_MATCHES).max(1));
        some.map(move |&[a, b]| if one < other { [a, b] } else { [b, a] })
    }

    fn largest_part(&self) -> Option<Part> {
        let mut pairs = Vec::from_iter(self.pairs.iter().filter(|(_, matches)| matches.len() >= LEAST_MATCHES));
        pairs.sort_by_key(|(_, matches)| std::cmp::Reverse(matches.len()));
        let mut parts: Vec<Part> = Vec::new();
        for (pair, _) in pairs {
            if !parts.iter().any(|part| pair.iter().any(|shot| part.members.contains(shot))) {
                parts.extend(self.begun_on(*pair).map(|part| self.grown(part)));
            }
        }
        parts.into_iter().rev().max_by_key(|part| part.members.len())
    }

    /// A plane looks the same in two photos at two slants, so it is tried from both sides of the likely one.
    fn begun_on(&self, [first, second]: [usize; 2]) -> Option<Part> {
        let at_tilt = |tilt_deg: f64| {
            let views = vec![Priors::phone(&self.shots[first].photo).tilted(tilt_deg, USUAL_HEIGHT_IN)];
            self.joined(&Part { members: vec![first], bundle: Adjustment { views, points: Vec::new() } }, second)
        };
        [30.0, 55.0].into_iter().filter_map(at_tilt).min_by(|a, b| a.bundle.cost().total_cmp(&b.bundle.cost()))
    }

    fn grown(&self, mut part: Part) -> Part {
        loop {
            let support =
                |shot: &usize| part.members.iter().map(|member| self.between(*member, *shot).count()).sum::<usize>();
            let mut left = Vec::from_iter((0..self.shots.len()).filter(|shot| !part.members.contains(shot)));
            left.sort_by_key(|shot| std::cmp::Reverse(support(shot)));
            match left.into_iter().find_map(|shot| self.joined(&part, shot)) {
                Some(larger) => part = larger,
                None => return part,
            }
        }
    }

    /// By the matches with all the members that agree on one view. A repeat of the mat's pattern has fewer.
    fn joined(&self, Part { members, bundle }: &Part, shot: usize) -> Option<Part> {
        let (photo, mut seen) = (&self.shots[shot].photo, Vec::<(TablePoint, usize, [PixelPoint; 2])>::new());
        for (view, (member, camera)) in members.iter().zip(bundle.views.iter().map(View::camera)).enumerate() {
            seen.extend(
                self.between(*member, shot).filter_map(|pixels| Some((camera.locate(pixels[0], 0.0)?, view, pixels))),
            );
        }
        let unit_px = half_diagonal_px(photo.size());
        let seen = Homography::keep_inliers(
            seen,
            |&(at, _, pixels)| (at.into(), pixels[1].into()),
            4.0 * ON_THE_PLANE * unit_px,
        );
        let unposed = Priors::phone(photo).unposed(TablePoint::centroid(seen.iter().map(|it| it.0)));
        let guess = bundle.views.iter().fold(unposed, View::with_lens_of);
        let view = guess
            .seeing(&Vec::from_iter(seen.iter().map(|&(at, _, pixels)| (at, pixels[1]))))
            .filter(|view| seen.len() >= LEAST_MATCHES && view.is_real())?;
        let (mut bundle, new) = (bundle.clone(), members.len());
        bundle.views.push(view);
        // Wide at first, so that a poor start is drawn in and not given up on.
        let first = bundle.points.len();
        bundle.points.extend(seen.iter().map(|&(at, old, pixels)| {
            let sighting = |view: usize, pixel| Sighting { view, pixel, sigma_px: 8.0 * MATCH_SIGMA * unit_px };
            Point { at, height_in: 0.0, sightings: vec![sighting(old, pixels[0]), sighting(new, pixels[1])] }
        }));
        bundle.adjust(if new == 1 { 30 } else { 4 });
        bundle.points[first..].iter_mut().flat_map(|point| &mut point.sightings).for_each(|it| it.sigma_px /= 8.0);
        bundle.adjust(if new == 1 { 30 } else { 5 });
        let fits = bundle.misses()[first..].iter().filter(|misses| misses.iter().all(|miss| *miss < 3.0)).count();
        (fits >= LEAST_MATCHES && bundle.views.iter().all(View::is_real))
            .then(|| Part { members: [&members[..], &[shot]].concat(), bundle })
    }
}
