//! Files that people type, TOML or JSON, as one tree of text that is checked key by key.

mod loose;

use super::facts::{Input, Value};
use super::ruling::RulesError;
use super::words::{Word, pick};
use crate::units::LengthUnit;
use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use std::collections::BTreeMap;
use std::ops::Range;
use toml::de::{DeTable, DeValue};

/// Far above any army list, and small enough to refuse at once.
const MOST_BYTES: usize = 1 << 20;
const MOST_MISTAKES: usize = 20;

#[derive(Debug, Default)]
pub struct Node {
    /// The keys that lead here, joined by dots.
    pub path: String,
    /// JSON's reader does not give lines.
    line: Option<usize>,
    pub span: Range<usize>,
    pub body: Body,
}

#[derive(Debug, Default)]
pub enum Body {
    #[default]
    Null,
    /// A word, number or flag, as it was written.
    Text(String),
    List(Vec<Node>),
    Table(Vec<(String, Node)>),
}

impl Node {
    pub fn from_json(text: &str) -> Result<Self, RulesError> {
        let broken = |fault| {
            RulesError::Malformed(format!("this is not valid JSON: {fault}; check its quotes, commas and braces"))
        };
        // A word processor curls the quotes; a curly one among straight ones is an inch mark.
        let text = checked_size(text)?.replace('\u{a0}', " ");
        let straightened = || serde_json::from_str(&text.replace(['“', '”', '„'], "\""));
        let mut root: Self =
            serde_json::from_str(&text).or_else(|fault| straightened().or(Err(fault))).map_err(broken)?;
        root.name(String::new());
        Ok(root)
    }

    pub fn from_toml(text: &str) -> Result<Self, RulesError> {
        let text = loose::tightened(checked_size(text)?);
        let line_ends: Vec<_> = text.match_indices('\n').map(|(at, _)| at).collect();
        let line_at = |at: usize| line_ends.partition_point(|end| *end < at) + 1;
        let table = DeTable::parse(&text).map_err(|error| {
            let line = line_at(error.span().map_or(0, |span| span.start));
            let typed: String = text.lines().nth(line - 1).unwrap_or("").trim().chars().take(60).collect();
            let cure = "write each line as `key = \"value\"` or `[section]`, and give each key once";
            RulesError::Malformed(format!("line {line}, `{typed}`: {}; {cure}", error.message().trim()))
        })?;
        let mut root = Self::from_parsed(&DeValue::Table(table.into_inner()), 0..0, &text, &line_at);
        root.line = None;
        root.name(String::new());
        Ok(root)
    }

    fn from_parsed(value: &DeValue, span: Range<usize>, text: &str, line_at: &dyn Fn(usize) -> usize) -> Self {
        let child = |value: &toml::Spanned<DeValue>| Self::from_parsed(value.get_ref(), value.span(), text, line_at);
        let body = match value {
            DeValue::String(string) => Body::Text(string.to_string()),
            DeValue::Array(items) => Body::List(items.iter().map(child).collect()),
            DeValue::Table(table) => Body::Table(
                table
                    .iter()
                    .map(|(key, value)| {
                        (key.get_ref().to_string(), Self { line: Some(line_at(key.span().start)), ..child(value) })
                    })
                    .collect(),
            ),
            _ => Body::Text(text.get(span.clone()).unwrap_or("").into()),
        };
        Self { path: String::new(), line: Some(line_at(span.start)), span, body }
    }

    fn name(&mut self, path: String) {
        match &mut self.body {
            Body::List(items) => items.iter_mut().for_each(|item| item.name(path.clone())),
            Body::Table(entries) => {
                for (key, node) in entries {
                    node.name(if path.is_empty() { key.clone() } else { format!("{path}.{key}") });
                }
            }
            _ => {}
        }
        self.path = path;
    }

    /// A list's items; anything else is a list of one.
    pub fn items(&self) -> &[Self] {
        if let Body::List(items) = &self.body { items } else { std::slice::from_ref(self) }
    }
}

fn checked_size(text: &str) -> Result<&str, RulesError> {
    if text.len() > MOST_BYTES {
        return Err(RulesError::Malformed("the file is over the limit of 1 MB; check that it is the right one".into()));
    }
    Ok(text.trim_start_matches('\u{feff}'))
}

/// `text` as a TOML string.
pub fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string().replace('\u{7f}', "\\u007f")
}

/// Keeps repeated keys, so that they can be reported.
impl<'de> Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Bodies).map(|body| Self { body, ..Self::default() })
    }
}

struct Bodies;

macro_rules! visit_as_text {
    ($($method:ident: $type:ty),+) => {$(
        fn $method<E>(self, value: $type) -> Result<Body, E> {
            Ok(Body::Text(value.to_string()))
        }
    )+};
}

impl<'de> Visitor<'de> for Bodies {
    type Value = Body;

    fn expecting(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str("any JSON value")
    }

    visit_as_text!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_f64: f64, visit_str: &str);

    fn visit_unit<E>(self) -> Result<Body, E> {
        Ok(Body::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Body, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose()).collect::<Result<_, _>>().map(Body::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Body, A::Error> {
        std::iter::from_fn(|| entries.next_entry().transpose()).collect::<Result<_, _>>().map(Body::Table)
    }
}

pub type Entries<'names, 'tree> = BTreeMap<&'names str, &'tree Node>;

/// Reads a tree and gathers every mistake, so that one run reports them all.
#[derive(Default)]
pub struct Mistakes(Vec<String>);

impl Mistakes {
    pub fn add(&mut self, node: &Node, fault: impl std::fmt::Display) {
        let line = node.line.map(|line| format!("line {line}"));
        let key = (!node.path.is_empty()).then(|| format!("key `{}`", node.path.chars().take(80).collect::<String>()));
        let place = line.into_iter().chain(key).collect::<Vec<_>>().join(", ");
        if self.0.len() < MOST_MISTAKES {
            self.0.push(if place.is_empty() { fault.to_string() } else { format!("{place}: {fault}") });
        }
    }

    pub fn check<T>(&mut self, node: &Node, read: impl FnOnce(&str) -> Result<T, String>) -> Option<T> {
        let result = match &node.body {
            Body::Text(text) => read(text),
            _ => Err("give a single value here".into()),
        };
        result.map_err(|fault| self.add(node, fault)).ok()
    }

    /// A table's entries under their proper names. Any other key is a mistake.
    pub fn entries<'names, 'tree>(&mut self, node: &'tree Node, names: &[&'names str]) -> Entries<'names, 'tree> {
        let mut found = Entries::new();
        let Body::Table(entries) = &node.body else {
            self.add(node, format!("give named values here, such as `{}`", names.first().unwrap_or(&"")));
            return found;
        };
        for (key, child) in entries {
            if self.0.len() >= MOST_MISTAKES {
                break;
            }
            match pick(key, names) {
                Ok(index) if found.insert(names[index], child).is_some() => {
                    self.add(child, "it is given twice; keep one")
                }
                Ok(_) => {}
                Err(fault) => self.add(child, fault),
            }
        }
        found
    }

    pub fn required<W: Word>(&mut self, parent: &Node, entries: &Entries, name: &str, words: &[&str]) -> Option<W> {
        let Some(node) = entries.get(name) else {
            self.add(parent, format!("`{name}` is missing; add it, as one of: {}", words.join(", ")));
            return None;
        };
        self.check(node, |text| pick(text, words)).and_then(|index| W::from_word(words[index]))
    }

    pub fn value(&mut self, node: &Node, input: &Input, bare: LengthUnit) -> Option<Value> {
        self.check(node, |text| input.parse(text, bare))
    }

    pub fn count(&mut self, node: &Node, least: u32, most: u32) -> Option<u32> {
        match self.value(node, &Input::Count { least, most }, LengthUnit::Inch)? {
            Value::Count(count) => Some(count),
            _ => None,
        }
    }

    /// A file with no version is of the first.
    pub fn version(&mut self, entries: &Entries, newest: u32) {
        if let Some(node) = entries.get("version")
            && let Some(version) = self.count(node, 1, 1_000_000).filter(|version| *version > newest)
        {
            self.0.clear();
            self.add(node, format!("this file is version {version}, and only {newest} can be read; update tablesight"));
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn or<T>(self, value: T) -> Result<T, RulesError> {
        if self.is_empty() { Ok(value) } else { Err(self.into()) }
    }
}

impl From<Mistakes> for RulesError {
    fn from(mistakes: Mistakes) -> Self {
        Self::Mistakes(mistakes.0)
    }
}
