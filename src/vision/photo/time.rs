//! What a photo's tags, name and file say of when it was taken.

use super::decode::tags_of;
use super::folder::file_name;
use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::{Offset, TimeZone};
use std::path::Path;

#[derive(Clone, Copy, Default)]
pub struct Clues {
    /// As the camera's clock showed it, from the tags or else from the name.
    pub clock: Option<DateTime>,
    pub zone: Option<Offset>,
    /// Whether that is where the game was played. A Pixel names its files in UTC.
    pub is_local_zone: bool,
    pub file_ms: Option<i64>,
}

impl Clues {
    pub fn of(path: &Path) -> Self {
        let changed = path.metadata().and_then(|file| file.modified()).ok();
        let file_ms = changed.and_then(|time| Timestamp::try_from(time).ok()).map(Timestamp::as_millisecond);
        let named = Self { file_ms, ..Self::of_name(&file_name(path)) };
        let tagged = tags_of(path).and_then(|tags| {
            let clock: DateTime = tags.taken()?.parse().ok()?;
            let from_utc_name =
                || Some((clock.duration_since(named.zone.and(named.clock)?).as_secs_f64() / 900.0).round() * 15.0);
            let minutes = tags.zone_minutes().map(f64::from).or_else(from_utc_name);
            let zone = minutes.and_then(|minutes| Offset::from_seconds((60.0 * minutes) as i32).ok());
            Some(Self { clock: Some(clock), zone, is_local_zone: zone.is_some(), file_ms })
        });
        tagged.unwrap_or(named)
    }

    pub fn of_name(name: &str) -> Self {
        let clock = time_in_name(name);
        Self { clock, zone: clock.and(name.starts_with("PXL_").then_some(Offset::UTC)), ..Self::default() }
    }

    /// A clock with no zone is taken to be in `usual_zone`, or else in this computer's.
    pub fn stated_ms(&self, usual_zone: Option<Offset>) -> Option<i64> {
        let zone = self.zone.or(usual_zone).map_or_else(TimeZone::system, TimeZone::fixed);
        Some(zone.to_timestamp(self.clock?).ok()?.as_millisecond())
    }
}

/// `IMG_20260315_190411`, `signal-2026-03-15-190411`, `WhatsApp Image 2026-03-15 at 7.04.11 PM` and their like.
fn time_in_name(name: &str) -> Option<DateTime> {
    let runs: Vec<_> = name.split(|letter: char| !letter.is_ascii_digit()).filter(|run| !run.is_empty()).collect();
    let from = |first: usize| {
        let digits: String = runs[first..].iter().map(|run| format!("{run:0>2}")).collect();
        let time = DateTime::strptime("%Y%m%d%H%M%S", digits.get(..14)?).ok()?;
        // A date and a counter, as in `IMG-20260315-WA0012 (10)`, have as many digits.
        let is_counter = runs[first..].iter().take(4).skip(1).any(|run| matches!(run.len(), 3..=5));
        (runs[first].len() >= 4 && (2000..2100).contains(&time.year()) && !is_counter).then_some(time)
    };
    let time = (0..runs.len()).find_map(from)?;
    let says = |half: &str| name.split(|letter: char| !letter.is_ascii_alphabetic()).any(|word| word == half);
    let hour = if says("PM") || says("AM") { time.hour() % 12 + 12 * i8::from(says("PM")) } else { time.hour() };
    time.with().hour(hour).build().ok()
}
