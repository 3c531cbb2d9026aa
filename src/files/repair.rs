//! Mends what typists and word processors do to a file, so that a strict parser can read it.

const CURLY_QUOTES: [char; 3] = ['“', '”', '„'];
const OPENING_QUOTES: [char; 3] = ['“', '„', '‘'];
const CLOSING_QUOTES: [char; 3] = ['”', '“', '"'];

/// `text` as a TOML string.
pub fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string().replace('\u{7f}', "\\u007f")
}

/// The readings to try of JSON that will not parse. A curly quote among straight ones is an inch mark.
pub(super) fn json(text: &str) -> [String; 2] {
    let spaced = without_asides(&text.replace('\u{a0}', " "));
    [spaced.clone(), spaced.replace(CURLY_QUOTES, "\"")]
}

/// Empties each line that is a `//` comment, or the fence that a forum puts round a pasted file.
fn without_asides(text: &str) -> String {
    let is_aside = |line: &str| ["//", "```"].iter().any(|sign| line.trim_start().starts_with(sign));
    text.lines().map(|line| if is_aside(line) { "" } else { line }).collect::<Vec<_>>().join("\n")
}

/// Strict TOML with the same lines: straight quotes round `12in`, `rifle` and `TRUE`, and keys in lower case.
/// Whatever it cannot mend is left for the parser to report.
pub(super) fn toml(text: &str) -> String {
    let text = text.replace("\r\n", "\n").replace('\r', "\n").replace('\u{a0}', " ");
    if text.contains("\"\"\"") || text.contains("'''") {
        return text;
    }
    let mut scanner = Scanner::default();
    for line in without_asides(&text).lines() {
        scanner.wants_value = scanner.open.last() == Some(&'[');
        let mut rest = line;
        while !rest.is_empty() {
            rest = &rest[scanner.take(rest)..];
        }
        scanner.out.push('\n');
    }
    scanner.out
}

#[derive(Default)]
struct Scanner {
    out: String,
    /// The brackets and braces not yet closed.
    open: Vec<char>,
    wants_value: bool,
}

impl Scanner {
    /// Writes out the first token of `rest`, and returns its length.
    fn take(&mut self, rest: &str) -> usize {
        let first = rest.chars().next().unwrap_or(' ');
        let (length, token) = match first {
            '#' => (rest.len(), rest.into()),
            '[' if !self.wants_value => {
                let header = rest.split('#').next().unwrap_or(rest);
                (header.len(), key(header))
            }
            '[' | '{' | ']' | '}' | ',' => {
                match first {
                    '[' | '{' => self.open.push(first),
                    ']' | '}' => _ = self.open.pop(),
                    _ => {}
                }
                self.wants_value = self.open.last() == Some(&'[');
                (1, first.into())
            }
            _ if first.is_whitespace() => (first.len_utf8(), " ".into()),
            _ if self.wants_value => self.value(rest, first),
            _ => {
                self.wants_value = true;
                rest.find('=').map_or((rest.len(), rest.into()), |at| (at + 1, key(&rest[..at]) + "="))
            }
        };
        self.out.push_str(&token);
        length
    }

    fn value(&self, rest: &str, first: char) -> (usize, String) {
        let inside = &rest[first.len_utf8()..];
        if first == '"' || first == '\'' {
            let mut escaped = false;
            let closing = inside.find(|c| {
                let closes = c == first && !escaped;
                escaped = first == '"' && c == '\\' && !escaped;
                closes
            });
            return match closing {
                // An inch mark, then the closing quote.
                Some(at) if inside[at..].starts_with("\"\"") => (at + 3, quoted(&inside[..=at])),
                Some(at) => (at + 2, rest[..at + 2].into()),
                None => (rest.len(), rest.into()),
            };
        }
        let closes = |c| if first == '‘' { c == '’' } else { CLOSING_QUOTES.contains(&c) };
        if let Some((text, after)) = inside.split_once(closes).filter(|_| OPENING_QUOTES.contains(&first)) {
            return (rest.len() - after.len(), quoted(text));
        }
        // Outside brackets a comma is a decimal mark.
        let ends: &[char] = if self.open.is_empty() { &['#'] } else { &['#', ',', ']', '}'] };
        let word = rest.split(ends).next().unwrap_or(rest).trim_end();
        let digits = word.strip_prefix(['+', '-']).unwrap_or(word);
        let whole_number = digits.parse::<u32>().is_ok_and(|number| number.to_string() == digits);
        (word.len(), if whole_number || ["true", "false"].contains(&word) { word.into() } else { quoted(word) })
    }
}

/// In lower case, with `hull down` as `hull_down`.
fn key(text: &str) -> String {
    let mut letters: Vec<_> =
        text.chars().map(|c| if CURLY_QUOTES.contains(&c) || c == '‘' { '"' } else { c }).collect();
    for at in 1..letters.len().saturating_sub(1) {
        if letters[at] == ' ' && letters[at - 1].is_alphanumeric() && letters[at + 1].is_alphanumeric() {
            letters[at] = '_';
        }
    }
    letters.into_iter().collect::<String>().to_lowercase()
}
