//! Closed vocabularies, and the one matcher of what people type against them.

/// A longer list of valid words would bury the nearest one.
const MOST_LISTED: usize = 20;

/// An enum that is written as one word in files and on the command line.
pub trait Word: Copy + PartialEq + 'static {
    const ALL: &'static [Self];
    const WORDS: &'static [&'static str];

    fn word(self) -> &'static str;

    fn from_word(word: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|each| each.word() == word)
    }
}

/// Declares an enum that is a [`Word`].
macro_rules! word_enum {
    ($(#[$doc:meta])* $name:ident { $($variant:ident = $word:literal),+ $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        pub enum $name {
            $(#[serde(rename = $word)] $variant),+
        }

        impl $crate::files::Word for $name {
            const ALL: &'static [Self] = &[$(Self::$variant),+];
            const WORDS: &'static [&'static str] = &[$($word),+];

            fn word(self) -> &'static str {
                Self::WORDS[self as usize]
            }
        }

        impl std::str::FromStr for $name {
            type Err = String;

            fn from_str(text: &str) -> Result<Self, String> {
                $crate::files::pick(text, &[$($word),+]).map(|index| [$(Self::$variant),+][index])
            }
        }
    };
}

/// Declares enums that are [`Word`]s, and are shown as they are typed.
macro_rules! words {
    ($($(#[$doc:meta])* $name:ident $variants:tt)+) => {$(
        $crate::files::word_enum! { $(#[$doc])* $name $variants }

        impl std::fmt::Display for $name {
            fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
                out.write_str($crate::files::Word::word(*self))
            }
        }
    )+};
}

pub(crate) use {word_enum, words};

/// Finds `text` among `words`, whatever its case and separators, or says which word is nearest.
pub fn pick(text: &str, words: &[impl AsRef<str>]) -> Result<usize, String> {
    fn letters(word: &str) -> impl Iterator<Item = char> {
        word.chars().filter(|c| !c.is_whitespace() && !"-_".contains(*c)).flat_map(char::to_lowercase)
    }
    if let Some(index) = words.iter().position(|word| letters(word.as_ref()).eq(letters(text))) {
        return Ok(index);
    }
    let words: Vec<_> = words.iter().map(AsRef::as_ref).collect();
    let typed: String = text.trim().chars().take(60).collect();
    let lower = typed.to_lowercase();
    let likeness =
        |word: &str| strsim::normalized_damerau_levenshtein(&lower, word) + strsim::jaro_winkler(&lower, word);
    let nearest = words.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))).unwrap_or(&"");
    let all = if words.len() <= MOST_LISTED { format!(" (one of: {})", words.join(", ")) } else { String::new() };
    Err(format!("`{typed}` is not known here; the nearest valid word is `{nearest}`{all}"))
}
