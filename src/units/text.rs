//! Small turns of phrase that every answer shares.

/// `33.3%`. A doubt is never rounded to a certainty.
pub fn percent(chance: f64) -> String {
    match chance * 100.0 {
        share if share <= 0.0 => "0%".into(),
        share if share < 0.05 => "<0.1%".into(),
        share if share >= 100.0 - 1e-12 => "100%".into(),
        share if share >= 99.95 => ">99.9%".into(),
        share => format!("{share:.1}%"),
    }
}

/// `no hits`, `1 hit`, `3 hits`.
pub fn counted(count: usize, one: &str) -> String {
    match count {
        0 => format!("no {one}s"),
        1 => format!("1 {one}"),
        _ => format!("{count} {one}s"),
    }
}

/// `a, b and c`.
pub fn listed(names: &[String]) -> String {
    match names.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => names.concat(),
    }
}

/// A word of a file as a person says it: `medium tank`, `anti-tank gun`, `SMG`.
pub fn spoken(word: &str) -> String {
    match word {
        "smg" | "lmg" | "mmg" | "hmg" | "hq" => word.to_uppercase(),
        _ => word.replace(['-', '_'], " ").replace("anti tank", "anti-tank"),
    }
}

/// `12:05`.
pub fn minutes_and_seconds(seconds: f64) -> String {
    let whole = seconds as u64;
    format!("{}:{:02}", whole / 60, whole % 60)
}

/// With a capital first. Errors are written to follow "error: ", and need one to stand alone.
pub fn sentence(text: impl ToString) -> String {
    let text = text.to_string();
    let mut letters = text.chars();
    letters.next().map_or_else(String::new, |first| first.to_uppercase().chain(letters).collect())
}

/// `assault-rifle` as `Assault rifle`, `lmg` as `LMG`.
pub fn spelt(word: &str) -> String {
    sentence(spoken(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_doubt_is_never_a_certainty() {
        assert_eq!([0.0, 1e-9, 1.0 / 3.0, 0.9999, 1.0].map(percent), ["0%", "<0.1%", "33.3%", ">99.9%", "100%"]);
    }
}
