//! What rulebooks print in place of one figure: `4+`, `5-6`, `12/24` and `2D10`. Taken as sums or fractions, most of
//! them would give a wrong answer with no word.

use crate::units::{Length, LengthUnit};
use std::ops::RangeInclusive;

/// What a figure stands for, as far as that is known.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// What a die of so many sides must show.
    Need(u32),
    /// A weapon's range or a move, which is never a fraction of one unit.
    Reach,
    Length,
    Number,
}

/// In lower case, with the signs of a keyboard for those that word processors set.
pub fn plain_signs(text: &str) -> String {
    let signs = [('×', "*"), ('≤', "<="), ('≥', ">="), ('≠', "!="), ('⁄', "/")];
    let dashed = text.trim().to_lowercase().replace(['−', '–', '—', '‐', '‑', '‒'], "-");
    signs.into_iter().fold(dashed, |text, (typed, sign)| text.replace(typed, sign))
}

/// The 4 of `4+`, or of a save printed `4++`.
pub fn score(text: &str) -> Option<&str> {
    let number = text.trim().strip_suffix('+')?.trim_end_matches('+').trim();
    number.parse::<u32>().is_ok().then_some(number)
}

/// `5+`, `5-6`, `4 to 6`, `5 or 6` and `4, 5, 6`, on a die of so many sides.
pub fn faces(text: &str, sides: u32) -> Option<RangeInclusive<u32>> {
    let text = plain_signs(text).replace(" to ", "-").replace(" or ", ",");
    let (first, last) = match score(&text) {
        Some(least) => (least.parse().ok()?, sides),
        None => {
            let listed: Vec<u32> =
                text.split(['-', ',']).map(|face| face.trim().parse().ok()).collect::<Option<_>>()?;
            let is_run = listed.windows(2).all(|pair| pair[0].checked_add(1) == Some(pair[1]));
            match listed[..] {
                [first, last] if text.contains('-') => (first, last),
                [first, .., last] if is_run => (first, last),
                _ => return None,
            }
        }
    };
    (1 <= first && first <= last && last <= sides).then_some(first..=last)
}

/// Refuses several figures that are written where one is wanted. A sum that no book would print so is let through.
pub fn one_figure(typed: &str, role: Role) -> Result<(), String> {
    let (text, typed) = (plain_signs(typed).replace(" to ", "-"), typed.trim());
    let is_length = matches!(role, Role::Reach | Role::Length);
    if let Role::Need(sides) = role
        && let Some(faces) = faces(&text, sides)
        && *faces.start() == 1
        && *faces.end() < sides
    {
        return Err(format!(
            "`{typed}` asks for low faces, and a die succeeds on `need` or more; write need = {} and turn the step \
             round with keep = \"failures\", or \"successes\" for a save",
            faces.end() + 1
        ));
    }
    let is_span = figures(&text, '-').is_some_and(|parts| {
        let may_be_face = !matches!(role, Role::Need(sides) if parts[0].number > sides.into());
        // A book may count down too, but then with no spaces.
        parts.is_sorted_by_key(|part| part.number) || may_be_face && !text.contains(" - ")
    });
    let is_list = match figures(&text, '/').as_deref() {
        Some([above, below]) => {
            !(is_fraction(above, below) && role == Role::Length || is_division(above, below, &text))
        }
        Some(_) => true,
        // A comma marks decimals too, but nobody's range is 12.24.
        None => {
            role == Role::Reach
                && matches!(figures(&text, ',').as_deref(), Some([short, long]) if long.number > short.number.max(9.0))
        }
    };
    match role {
        _ if !is_span && !is_list => Ok(()),
        _ if is_length => Err(format!(
            "`{typed}` looks like several lengths, and one is wanted here; give each a name of its own, as in \
             {{ range = \"24in\", short = \"12in\" }}, or write a fraction with a point, as in 0.5in"
        )),
        Role::Need(sides) if is_span => {
            Err(format!("`{typed}` does not run up to the {sides} of this step's die; give the least face, as in 4+"))
        }
        _ if is_span => Err(format!(
            "`{typed}` looks like a span, and one number is wanted here; give a score by its least face, as in 4+, \
             and a sum by its answer"
        )),
        _ => Err(format!(
            "`{typed}` looks like several numbers, and one is wanted here; give each a name or a table's row of its \
             own, and a sum by its answer"
        )),
    }
}

/// The truer cause of a figure's `fault`, if it is that the figure is rolled for.
pub fn or_rolled(text: &str, fault: String) -> String {
    let is_dice = |word: &&str| {
        let after_count = word.trim_start_matches(|letter: char| letter.is_ascii_digit() || letter == 'x');
        after_count.strip_prefix(['d', 'D']).is_some_and(|sides| sides.starts_with(|it: char| it.is_ascii_digit()))
    };
    text.split(|letter: char| !letter.is_alphanumeric()).find(is_dice).map_or(fault, |dice| {
        format!(
            "`{dice}` is a roll of dice, and a figure here cannot be random; give a fixed one. Only a step's `dice`, \
             a result's `each`, a `scatter` and a move are rolled for"
        )
    })
}

struct Figure {
    number: f64,
    has_unit: bool,
}

/// If the text is two or more, with nothing but `sign` between them.
fn figures(text: &str, sign: char) -> Option<Vec<Figure>> {
    let figure = |part: &str| {
        let part = part.trim().trim_matches(['+', '-']);
        Length::parse(part, LengthUnit::Inch).ok()?;
        let digits = part.split(|letter: char| !letter.is_ascii_digit() && letter != '.').next()?;
        Some(Figure { number: digits.parse().ok()?, has_unit: part.parse::<Length>().is_ok() })
    };
    text.split(sign).map(figure).collect::<Option<Vec<_>>>().filter(|parts| parts.len() > 1)
}

/// As a tape is marked: in its lowest terms.
fn is_fraction(above: &Figure, below: &Figure) -> bool {
    let is_lowest = below.number == 3.0 || [2.0, 4.0, 8.0, 16.0].contains(&below.number) && above.number % 2.0 == 1.0;
    is_lowest && above.number < below.number && !above.has_unit
}

/// `24in/2` or `8 / 2`. A book's `4/2` has no spaces.
fn is_division(above: &Figure, below: &Figure, text: &str) -> bool {
    let is_spelt_out = above.has_unit || text.contains(" / ") && above.number % below.number == 0.0;
    is_spelt_out && !below.has_unit && !text.contains('+') && 1.0 < below.number && below.number < above.number
}
