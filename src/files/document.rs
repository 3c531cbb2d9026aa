//! A file that a person typed, TOML or JSON, as one tree of text.

use super::repair;
use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use std::ops::Range;
use toml::de::{DeTable, DeValue};

#[derive(Debug, Default)]
pub struct Node {
    /// The keys that lead here, joined by dots.
    pub path: String,
    /// JSON's reader does not give lines.
    pub(super) line: Option<usize>,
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
    pub fn from_json(text: &str) -> Result<Self, String> {
        let mut root: Self = serde_json::from_str(text)
            .or_else(|fault| repair::json(text).iter().find_map(|text| serde_json::from_str(text).ok()).ok_or(fault))
            .map_err(|fault| format!("this is not valid JSON: {fault}; check its quotes, commas and braces"))?;
        root.name(String::new());
        Ok(root)
    }

    pub fn from_toml(text: &str) -> Result<Self, String> {
        let text = repair::toml(text);
        let line_ends: Vec<_> = text.match_indices('\n').map(|(at, _)| at).collect();
        let line_at = |at: usize| line_ends.partition_point(|end| *end < at) + 1;
        let table = DeTable::parse(&text).map_err(|error| {
            let line = line_at(error.span().map_or(0, |span| span.start));
            let typed: String = text.lines().nth(line - 1).unwrap_or("").trim().chars().take(60).collect();
            let cure = "write each line as `key = \"value\"` or `[section]`, and give each key once";
            format!("line {line}, `{typed}`: {}; {cure}", error.message().trim())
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

    /// Everything in it that is not a table.
    pub fn leaves(&self) -> Vec<&Self> {
        match &self.body {
            Body::Table(entries) => entries.iter().flat_map(|(_, child)| child.leaves()).collect(),
            _ => vec![self],
        }
    }

    /// A list's items; anything else is a list of one.
    pub fn items(&self) -> &[Self] {
        if let Body::List(items) = &self.body { items } else { std::slice::from_ref(self) }
    }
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
