//! Puts the photos of one evening in the order in which they were taken, and says when that is a guess.

use super::named::file_name;
use super::numbering::{Series, stem};
use super::time::Clues;
use crate::units::counted;
use jiff::civil::DateTime;
use std::path::PathBuf;

/// A file's own time is believed this near to the others'. Farther off, it is when it was copied.
const SAME_EVENING_MS: i64 = 3 * 3_600_000;
/// Files that were copied together follow one another faster than this.
const COPYING_MS: i64 = 5_000;

#[derive(Clone, Debug, PartialEq)]
pub struct Dated {
    pub path: PathBuf,
    pub unix_time_ms: Option<i64>,
}

#[derive(Clone, Debug, Default)]
pub struct PhotoSeries {
    pub photos: Vec<Dated>,
    /// Why the order may be wrong.
    pub doubts: Vec<String>,
    /// What lay among the photos and is not one of them, and why.
    pub left_out: Vec<String>,
}

impl PhotoSeries {
    /// The photos with these names take the places that they have between them, in this order.
    pub fn reorder(&mut self, names: &[String]) -> Result<(), String> {
        let mut places = Vec::new();
        for name in names {
            let named = (0..self.photos.len()).filter(|place| self.photos[*place].path.ends_with(name));
            match named.collect::<Vec<_>>()[..] {
                [] => return Err(format!("no photo is named {name}; give each file's name with its ending")),
                [place] if places.contains(&place) => return Err(format!("{name} is named twice; give it once")),
                [place] => places.push(place),
                _ => {
                    return Err(format!(
                        "several photos are named {name}; put its folder before it, as in phone/{name}"
                    ));
                }
            }
        }
        let chosen: Vec<_> = places.iter().map(|place| self.photos[*place].clone()).collect();
        places.sort_unstable();
        places.into_iter().zip(chosen).for_each(|(place, photo)| self.photos[place] = photo);
        self.doubts.retain(|_| names.is_empty());
        Ok(())
    }

    pub fn by_clues(mut files: Vec<(Clues, PathBuf)>) -> Self {
        let series = sort_by_name(&mut files);
        let (mut clues, paths): (Vec<_>, Vec<_>) = files.into_iter().unzip();
        let names: Vec<_> = paths.iter().map(|path| file_name(path)).collect();
        let date_doubt = settle_day_and_month(&mut clues);
        let usual_zone = clues.iter().find(|it| it.is_local_zone).and_then(|it| it.zone);
        let stated: Vec<_> = clues.iter().map(|it| it.stated_ms(usual_zone)).collect();
        let span = stated.iter().flatten().min().zip(stated.iter().flatten().max());
        let are_files_telling = is_spread(clues.iter().filter_map(|it| it.file_ms).collect());
        let is_believed = |time: &i64| match span {
            Some((first, last)) => {
                are_files_telling && (first - SAME_EVENING_MS..last + SAME_EVENING_MS).contains(time)
            }
            None => are_files_telling,
        };
        let times: Vec<_> =
            stated.iter().zip(&clues).map(|(time, it)| time.or(it.file_ms.filter(is_believed))).collect();

        // A photo that has no time keeps the place that its name gives it. So does all of a series that someone numbered.
        let goes_by_name = span.is_none() && series != Series::None;
        let is_gainsaid = are_files_telling && !clues.iter().filter_map(|it| it.file_ms).is_sorted();
        let places: Vec<_> = (0..paths.len()).filter(|place| times[*place].is_some() && !goes_by_name).collect();
        let (mut order, mut timed) = (Vec::from_iter(0..paths.len()), places.clone());
        timed.sort_by_key(|place| times[*place]);
        places.into_iter().zip(timed).for_each(|(place, photo)| order[place] = photo);

        let those = |is: &dyn Fn(usize) -> bool| {
            let all: Vec<_> = (0..names.len()).filter(|photo| is(*photo) && !goes_by_name).collect();
            let more =
                if all.len() > 1 { format!(" and {}", counted(all.len() - 1, "other photo")) } else { String::new() };
            all.first().map(|first| format!("{}{more}", names[*first]))
        };
        let some_have_zones = clues.iter().any(|it| it.zone.is_some());
        let doubts = [
            (goes_by_name && (series == Series::Loose || is_gainsaid))
                .then(|| "no time is known, so the numbers in the names gave the order, which may be wrong".into()),
            date_doubt,
            those(&|photo| times[photo].is_none())
                .map(|those| format!("{those}: no time is known, so the name gave the order")),
            those(&|photo| times[photo].is_some() && stated[photo].is_none())
                .map(|those| format!("{those}: only the file's own time gave the order")),
            those(&|photo| some_have_zones && clues[photo].clock.is_some() && clues[photo].zone.is_none())
                .map(|those| format!("{those}: the time zone is a guess, so the order may be wrong")),
        ];
        let dated = |photo: usize| Dated { path: paths[photo].clone(), unix_time_ms: times[photo] };
        let (photos, doubts) = (order.into_iter().map(dated).collect(), doubts.into_iter().flatten().collect());
        Self { photos, doubts, left_out: Vec::new() }
    }
}

/// Folder by folder, unless one counter runs through them all.
fn sort_by_name(files: &mut [(Clues, PathBuf)]) -> Series {
    files.sort_by_cached_key(|(_, path)| (natural(&stem(&file_name(path))), path.clone()));
    let mut names: Vec<_> = files.iter().map(|(_, path)| file_name(path)).collect();
    if let Some(first) = after_wrap(&names).filter(|_| Series::of(&names) != Series::None) {
        files.rotate_left(first);
        names.rotate_left(first);
    }
    let (series, is_one_folder) = (Series::of(&names), files.windows(2).all(|it| it[0].1.parent() == it[1].1.parent()));
    if is_one_folder || (series == Series::Counted && names.windows(2).all(|pair| pair[0] != pair[1])) {
        return series;
    }
    files.sort_by_cached_key(|(_, path)| natural(&path.with_file_name("").to_string_lossy().to_lowercase()));
    Series::None
}

/// Dates with the year last are read whichever way puts the photos closer together. Says so if that is a guess.
fn settle_day_and_month(clues: &mut [Clues]) -> Option<String> {
    let spread = |read: fn(&Clues) -> Option<DateTime>| {
        let times = || clues.iter().filter_map(read);
        Some(times().max()?.duration_since(times().min()?))
    };
    let [day_first, month_first] = [spread(|it| it.clock), spread(|it| it.month_first.or(it.clock))];
    if month_first < day_first {
        clues.iter_mut().for_each(|it| it.clock = it.month_first.or(it.clock));
    }
    let first = if month_first < day_first { "month" } else { "day" };
    (month_first != day_first)
        .then(|| format!("dates in the names were read with the {first} first, so the order may be wrong"))
}

fn is_spread(mut times: Vec<i64>) -> bool {
    times.sort_unstable();
    2 * times.windows(2).filter(|pair| pair[1] - pair[0] > COPYING_MS).count() >= times.len().max(2) - 1
}

/// Where the photos begin, among sorted names whose counter went from 9999 back to 0001.
fn after_wrap(names: &[String]) -> Option<usize> {
    let counter = |name: &String| {
        let stem = stem(name);
        stem.rsplit(|letter: char| !letter.is_ascii_digit()).next().filter(|run| run.len() == 4)?.parse::<u32>().ok()
    };
    let counters = names.iter().map(counter).collect::<Option<Vec<_>>>()?;
    counters.windows(2).position(|pair| pair[0] < 1000 && pair[1] > 9000).map(|last| last + 1)
}

/// A key that puts `2.jpg` before `10.jpg`, and `a.jpg` before `a (2).jpg`.
fn natural(name: &str) -> Vec<(bool, usize, String)> {
    let letters: Vec<char> = name.chars().collect();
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
    use jiff::tz::offset;

    fn named(name: &str) -> (Clues, PathBuf) {
        (Clues::of_name(name), name.into())
    }

    fn tagged(name: &str, clock: &str, zone_hours: Option<i8>) -> (Clues, PathBuf) {
        let (clock, zone) = (format!("2026-03-15 {clock}").parse().ok(), zone_hours.map(offset));
        (Clues { clock, zone, is_local_zone: zone.is_some(), ..Clues::default() }, name.into())
    }

    fn saved((clues, path): (Clues, PathBuf), at: &str) -> (Clues, PathBuf) {
        (Clues { file_ms: Some(at.parse::<jiff::Timestamp>().unwrap().as_millisecond()), ..clues }, path)
    }

    fn names(roll: &PhotoSeries) -> Vec<String> {
        roll.photos.iter().map(|photo| file_name(&photo.path)).collect()
    }

    #[track_caller]
    fn keeps_order(files: &[(Clues, PathBuf)]) -> Vec<String> {
        let roll = PhotoSeries::by_clues(files.iter().rev().cloned().collect());
        assert_eq!(names(&roll), Vec::from_iter(files.iter().map(|(_, path)| file_name(path))));
        roll.doubts
    }

    #[test]
    fn names_sort_as_a_person_would_sort_them() {
        let all =
            ["1.jpg", "02.JPG", "10.png", "99999999999999999999999.jpg", "turn 2.jpg", "turn 2 (1).jpg", "Turn 10.jpg"];
        assert!(keeps_order(&all.map(named))[0].contains("1.jpg and 6 other photos: no time is known"));
        assert!(keeps_order(&["IMG_9998.jpg", "IMG_9999.jpg", "IMG_0001.jpg"].map(named)).is_empty());
    }

    #[test]
    fn capture_time_comes_before_the_name() {
        let doubts = keeps_order(&[tagged("c.jpg", "19:05", None), named("b.png"), tagged("a.jpg", "19:30", None)]);
        assert_eq!(doubts, ["b.png: no time is known, so the name gave the order"]);
    }

    #[test]
    fn cameras_in_two_zones_and_times_in_names_are_woven_together() {
        let doubts = keeps_order(&[
            tagged("z.jpg", "20:00", Some(1)),
            tagged("y.jpg", "19:10", Some(0)),
            named("PXL_20260315_192000123.jpg"),
            named("WhatsApp Image 2026-03-15 at 7.25.00 PM.jpeg"),
            named("IMG_20260315_193000.jpg"),
        ]);
        assert!(
            matches!(&doubts[..], [only] if only.contains("1 other photo: the time zone is a guess")),
            "{doubts:?}"
        );
    }

    #[test]
    fn a_files_time_counts_only_when_it_is_not_the_time_of_copying() {
        let evening = |chat_saved: &str| {
            let first = saved(named("PXL_20260315_190000000.jpg"), "2026-03-15T19:00Z");
            let last = saved(named("PXL_20260315_200000000.jpg"), "2026-03-15T20:00Z");
            [first, saved(named("IMG-20260315-WA0012 (10).jpg"), chat_saved), last]
        };
        assert!(keeps_order(&evening("2026-03-15T19:30Z"))[0].contains("only the file's own time"));
        assert!(PhotoSeries::by_clues(evening("2026-03-18T09:00Z").into()).doubts[0].contains("no time is known"));
        keeps_order(&[saved(named("01.jpg"), "2026-03-18T09:00Z"), saved(named("02.jpg"), "2026-03-15T09:00Z")]);
    }

    #[test]
    fn only_a_counter_gives_the_order_with_no_doubt() {
        for counted in [
            ["Turn 1.jpg", "Turn 2.jpg", "Turn 2 (1).jpg"],
            ["IMG-20260315-WA0012.jpg", "IMG-20260315-WA0019.jpg", "IMG-20260316-WA0001.jpg"],
        ] {
            assert!(keeps_order(&counted.map(named)).is_empty());
        }
        for ids in
            [["465203117_88_n.jpg", "465812903_10_n.jpg"], ["18213.jpg", "48977.jpg"], ["01-11-26.jpg", "31-10-26.jpg"]]
        {
            assert!(keeps_order(&ids.map(named))[0].contains("order"));
        }
        let ids = [("465812903_n.jpg", "2026-03-15T19:00Z"), ("465203117_n.jpg", "2026-03-15T19:10Z")];
        assert!(keeps_order(&ids.map(|(name, at)| saved(named(name), at)))[0].contains("the file's own time"));
    }

    #[test]
    fn a_date_with_its_year_last_is_read_the_way_that_makes_one_evening() {
        let midnight = |names: [&str; 2]| keeps_order(&names.map(named)).concat();
        assert!(midnight(["31-10-2026 23.50.jpg", "01-11-2026 00.10.jpg"]).contains("day first"));
        assert!(midnight(["Photo 10-31-2026, 11 50 PM.jpg", "Photo 11-1-2026, 12 10 AM.jpg"]).contains("month first"));
        assert_eq!(midnight(["5.3.2026 9.50.07 AM.jpg", "5.3.2026 1.10.00 PM.jpg"]), "");
    }

    #[test]
    fn folders_follow_one_another_unless_one_counter_runs_through_them() {
        assert!(keeps_order(&["b/1.jpg", "a/2.jpg", "b/3.jpg"].map(named)).is_empty());
        let turns = ["turn 2/1.jpg", "turn 2/2.jpg", "turn 10/1.jpg"].map(named);
        assert!(keeps_order(&turns)[0].contains("the name gave the order"));
        let mut roll = PhotoSeries::by_clues(turns.into());
        assert!(roll.reorder(&["1.jpg".into()]).unwrap_err().contains("several"));
        roll.reorder(&["turn 10/1.jpg".into(), "2.jpg".into()]).unwrap();
        assert_eq!(names(&roll), ["1.jpg", "1.jpg", "2.jpg"]);
    }

    #[test]
    fn the_players_may_reorder_some_and_leave_the_rest() {
        let mut roll = PhotoSeries::by_clues(["1.jpg", "2.jpg", "3.jpg", "4.jpg"].map(named).into());
        roll.reorder(&["4.jpg".into(), "2.jpg".into()]).unwrap();
        assert_eq!(names(&roll), ["1.jpg", "4.jpg", "3.jpg", "2.jpg"]);
        assert!(roll.reorder(&["5.jpg".into()]).unwrap_err().contains("no photo is named 5.jpg"));
        assert!(roll.reorder(&["1.jpg".into(), "1.jpg".into()]).unwrap_err().contains("twice"));
    }
}
