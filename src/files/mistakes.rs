//! Reads a typed file key by key and gathers every mistake, so that one run reports them all.

use super::document::{Body, Node};
use super::vocabulary::pick;
use std::collections::BTreeMap;
use std::fmt::Display;

const MOST_MISTAKES: usize = 20;

pub type Entries<'names, 'tree> = BTreeMap<&'names str, &'tree Node>;

#[derive(Clone, Debug, Default, PartialEq, Eq, thiserror::Error)]
#[error("{}", .0.join("\n"))]
pub struct Mistakes(Vec<String>);

impl From<String> for Mistakes {
    fn from(fault: String) -> Self {
        Self(vec![fault])
    }
}

impl Mistakes {
    pub fn add(&mut self, node: &Node, fault: impl Display) {
        let line = node.line.map(|line| format!("line {line}"));
        let key = (!node.path.is_empty()).then(|| format!("key `{}`", node.path.chars().take(80).collect::<String>()));
        let place = line.into_iter().chain(key).collect::<Vec<_>>().join(", ");
        if self.0.len() < MOST_MISTAKES {
            self.0.push(if place.is_empty() { fault.to_string() } else { format!("{place}: {fault}") });
        }
    }

    /// Takes in those of one part of a JSON file, which has no line numbers to find it by.
    pub fn add_all(&mut self, part: impl Display, others: Self) {
        let room = MOST_MISTAKES.saturating_sub(self.0.len());
        self.0.extend(others.0.iter().take(room).map(|fault| format!("{part}: {fault}")));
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

    /// Its place among the `words`.
    pub fn required(&mut self, parent: &Node, entries: &Entries, name: &str, words: &[&str]) -> Option<usize> {
        let Some(node) = entries.get(name) else {
            self.add(parent, format!("`{name}` is missing; add it, as one of: {}", words.join(", ")));
            return None;
        };
        self.check(node, |text| pick(text, words))
    }

    pub fn count(&mut self, node: &Node, least: u32, most: u32) -> Option<u32> {
        self.check(node, |text| whole_number(text, least, most))
    }

    /// A newer file's other mistakes are forgotten, since its keys may be sound.
    pub fn require_version(&mut self, node: &Node, version: u32, newest: u32) {
        if version > newest {
            self.0.clear();
            self.add(node, format!("this file is version {version}, and only {newest} can be read; update tablesight"));
        }
    }

    pub fn or<T>(self, value: T) -> Result<T, Self> {
        if self.0.is_empty() { Ok(value) } else { Err(self) }
    }
}

pub fn whole_number(text: &str, least: u32, most: u32) -> Result<u32, String> {
    let text = text.trim();
    let number = text.strip_suffix(".0").unwrap_or(text).parse().ok();
    number
        .filter(|number| (least..=most).contains(number))
        .ok_or_else(|| format!("`{text}` will not do; give a whole number from {least} to the limit of {most}"))
}
