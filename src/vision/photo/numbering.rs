//! What the numbers in photos' names say of their order. A counter says it all, and a site's ids nothing.

use jiff::civil::Date;

/// A camera's counter has up to five digits, and a longer number is an id.
const LONGEST_COUNTER: usize = 5;
/// Numbers that lie farther apart than this were hardly counted up in one evening.
const LONGEST_STEP: u32 = 100;
/// A camera's counter goes from 9999 back to 0001.
const WRAP: u32 = 10_000;

pub struct Numbering {
    letters: String,
    /// Without the ` (2)` that a second file of one name is given.
    numbers: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Series {
    /// One counter runs through the names.
    Counted,
    /// Someone numbered them, but the numbers may be a date with its day first, or short ids.
    Loose,
    None,
}

pub fn stem(name: &str) -> String {
    name.rsplit_once('.').map_or(name, |(stem, _)| stem).to_lowercase()
}

pub fn digit_runs(name: &str) -> Vec<&str> {
    name.split(|letter: char| !letter.is_ascii_digit()).filter(|run| !run.is_empty()).collect()
}

impl Numbering {
    pub fn of(name: &str) -> Self {
        let stem = stem(name);
        let before_repeat = stem.strip_suffix(')').and_then(|rest| rest.rsplit_once('(')).map(|(before, _)| before);
        let numbers =
            before_repeat.map(digit_runs).filter(|runs| !runs.is_empty()).unwrap_or_else(|| digit_runs(&stem));
        Self {
            letters: stem.chars().filter(|letter| letter.is_alphabetic()).collect(),
            numbers: numbers.into_iter().map(String::from).collect(),
        }
    }

    /// By the same camera, app or person. A site's ids differ in several long numbers, and say nothing.
    pub fn is_named_like(&self, other: &Self) -> bool {
        let differing = || self.numbers.iter().zip(&other.numbers).filter(|(own, other)| own != other);
        let is_id = differing().filter(|(own, _)| own.len() > LONGEST_COUNTER).count() > 1;
        self.letters == other.letters && self.numbers.len() == other.numbers.len() && differing().count() > 0 && !is_id
    }

    pub fn is_next_to(&self, other: &Self) -> bool {
        let last = |it: &Self| it.numbers.last()?.parse::<u32>().ok();
        last(self).zip(last(other)).is_some_and(|(own, other)| own.abs_diff(other) == 1)
    }

    /// As `IMG_E1010` and `IMG_1010-2` do with `IMG_1010`.
    pub fn shares_number_with(&self, other: &Self) -> bool {
        let shared = self.numbers.len().min(other.numbers.len());
        self.numbers[..shared] == other.numbers[..shared] && self.numbers[..shared].concat().len() >= 3
    }
}

impl Series {
    /// Of names in their order.
    pub fn of(names: &[String]) -> Self {
        let all: Vec<_> = names.iter().map(|name| Numbering::of(name)).collect();
        if all.windows(2).any(|pair| pair[0].letters != pair[1].letters) {
            return Self::None;
        }
        let column =
            |place: usize| Vec::from_iter(all.iter().map(|it| it.numbers.get(place).map_or("0", String::as_str)));
        let is_date =
            |number: &&str| number.len() == 8 && number.starts_with("20") && Date::strptime("%Y%m%d", number).is_ok();
        let columns = (0..all.iter().map(|it| it.numbers.len()).max().unwrap_or(0)).map(column);
        let changing = columns.filter(|column| column.iter().any(|it| *it != column[0]) && !column.iter().all(is_date));
        let counter =
            |number: &str| (number.trim_start_matches('0').len() <= LONGEST_COUNTER).then(|| number.parse().ok())?;
        let counters: Option<Vec<Vec<u32>>> =
            changing.map(|column| column.into_iter().map(counter).collect()).collect();
        let is_step = |pair: &[u32]| pair[0].abs_diff(pair[1]).min(pair[0].abs_diff(pair[1] + WRAP)) <= LONGEST_STEP;
        match counters.as_deref() {
            None => Self::None,
            Some([]) => Self::Counted,
            Some([only]) if only.windows(2).all(is_step) => Self::Counted,
            Some(_) => Self::Loose,
        }
    }
}
