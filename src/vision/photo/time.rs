//! What a photo's tags, name and file say of when it was taken.

use super::decode::admit;
use super::exif::Tags;
use super::numbering::digit_runs;
use jiff::civil::DateTime;
use jiff::tz::{Offset, TimeZone};

#[derive(Clone, Copy, Default)]
pub struct Clues {
    /// As the camera's clock showed it, from the tags or else from the name.
    pub clock: Option<DateTime>,
    /// A date with its year last is read day first if it can be. This is the same date read month first.
    pub month_first: Option<DateTime>,
    pub zone: Option<Offset>,
    /// Whether that is where the game was played. A Pixel names its files in UTC.
    pub is_local_zone: bool,
    pub file_ms: Option<i64>,
    /// To the second, by its tags alone, which an edit keeps or loses but does not change.
    pub captured: Option<DateTime>,
}

impl Clues {
    /// From as many of its file's bytes as hold its tags.
    pub fn of(name: &str, bytes: &[u8], file_ms: Option<i64>) -> Self {
        let named = Self { file_ms, ..Self::of_name(name) };
        let tagged = admit(bytes, name).ok().and_then(|format| Tags::read(bytes, format)).and_then(|tags| {
            let clock: DateTime = tags.taken()?.parse().ok()?;
            let from_utc_name =
                || Some((clock.duration_since(named.zone.and(named.clock)?).as_secs_f64() / 900.0).round() * 15.0);
            let minutes = tags.zone_minutes().map(f64::from).or_else(from_utc_name);
            let zone = minutes.and_then(|minutes| Offset::from_seconds((60.0 * minutes) as i32).ok());
            let captured = clock.with().subsec_nanosecond(0).build().ok();
            Some(Self { clock: Some(clock), zone, is_local_zone: zone.is_some(), file_ms, month_first: None, captured })
        });
        tagged.unwrap_or(named)
    }

    pub fn of_name(name: &str) -> Self {
        let runs = digit_runs(name);
        let readings = year_first(&runs).map_or_else(|| year_last(&runs), |time| [Some(time), None]);
        let [usual, month_first] = readings.map(|time| in_its_half(time?, name));
        let clock = usual.or(month_first);
        Self { clock, month_first, zone: clock.and(name.starts_with("PXL_").then_some(Offset::UTC)), ..Self::default() }
    }

    /// A clock with no zone is taken to be in `usual_zone`, or else in this computer's.
    pub fn stated_ms(&self, usual_zone: Option<Offset>) -> Option<i64> {
        let zone = self.zone.or(usual_zone).map_or_else(crate::host::time_zone, TimeZone::fixed);
        Some(zone.to_timestamp(self.clock?).ok()?.as_millisecond())
    }
}

/// `IMG_20260315_190411`, `signal-2026-03-15-190411`, `WhatsApp Image 2026-03-15 at 7.04.11 PM` and their like.
fn year_first(runs: &[&str]) -> Option<DateTime> {
    let from = |first: usize| {
        let digits: String = runs[first..].iter().map(|run| format!("{run:0>2}")).collect();
        let time = DateTime::strptime("%Y%m%d%H%M%S", digits.get(..14)?).ok()?;
        // A date and a counter, as in `IMG-20260315-WA0012 (10)`, have as many digits.
        let is_counter = runs[first..].iter().take(4).skip(1).any(|run| matches!(run.len(), 3..=5));
        (runs[first].len() >= 4 && (2000..2100).contains(&time.year()) && !is_counter).then_some(time)
    };
    (0..runs.len()).find_map(from)
}

/// `15-03-2026 19.04` and its like, read day first and then month first.
fn year_last(runs: &[&str]) -> [Option<DateTime>; 2] {
    let read = |format: &str| {
        let [first, second, year, time @ ..] = runs else { return None };
        let clock: String = time.iter().map(|run| format!("{run:0>2}")).collect();
        let is_clock =
            matches!(time, [only] if only.len() == 6) || (time.len() >= 2 && time[0].len() <= 2 && time[1].len() == 2);
        (is_clock && year.len() == 4 && year.starts_with("20")).then_some(())?;
        DateTime::strptime(format, format!("{first} {second} {year} {}", &format!("{clock}00")[..6])).ok()
    };
    ["%d %m %Y %H%M%S", "%m %d %Y %H%M%S"].map(read)
}

/// By the name's `AM` or `PM`.
fn in_its_half(time: DateTime, name: &str) -> Option<DateTime> {
    let says = |half: &str| name.split(|letter: char| !letter.is_ascii_alphabetic()).any(|word| word == half);
    let hour = if says("PM") || says("AM") { time.hour() % 12 + 12 * i8::from(says("PM")) } else { time.hour() };
    time.with().hour(hour).build().ok()
}
