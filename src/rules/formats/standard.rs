//! A ruleset's standard values, which are also the model of a club's file: it may hold any of their keys, and each
//! takes values of the kind that the standard one has.

use crate::files::{Body, Mistakes, Node, Word};
use crate::rules::engine::*;
use serde_json::{Value as Json, json};
use std::collections::BTreeMap;

/// By dotted key, each in one spelling.
pub type Values = BTreeMap<String, Json>;

pub struct Standard {
    pub ruleset: Ruleset,
    text: String,
    root: Node,
    pub values: Values,
}

/// Each section that has switches, with them.
pub fn switches(ruleset: &Ruleset) -> [(&'static str, Switches); 2] {
    [("readings", ruleset.0.switches), ("general", General::SWITCHES)]
}

impl Standard {
    pub fn of(ruleset: &Ruleset) -> Self {
        // Spans are counted with bare line feeds, whatever a checkout has done to the files.
        let mut text = format!("{}\n{}", ruleset.0.values, include_str!("../engine/general.toml")).replace('\r', "");
        for (section, switches) in switches(ruleset) {
            let line =
                |(key, label): &(&str, &str)| format!("{key} = {} # {label}\n", ruleset.0.usually_on.contains(key));
            let lines: String = switches.iter().map(line).collect();
            text = text.replace(&format!("\n[{section}]\n"), &format!("\n[{section}]\n{lines}"));
        }
        let root = Node::from_toml(&text).expect("the embedded values are tested");
        let standard = Self { ruleset: ruleset.clone(), text, root, values: Values::new() };
        Self { values: standard.read(&standard.root).expect("the embedded values are tested"), ..standard }
    }

    /// The values that a file gives.
    pub fn read(&self, file: &Node) -> Result<Values, Mistakes> {
        let (mut values, mut mistakes) = (Values::new(), Mistakes::default());
        self.gather(file, &self.root, &mut values, &mut mistakes);
        mistakes.or(values)
    }

    /// Those that are not the standard ones, as TOML.
    pub fn changes(&self, values: &Values) -> BTreeMap<String, String> {
        let changed =
            self.root.leaves().into_iter().filter(|leaf| values.get(&leaf.path) != self.values.get(&leaf.path));
        changed.filter_map(|leaf| Some((leaf.path.clone(), as_toml(values.get(&leaf.path)?, leaf)))).collect()
    }

    /// The standard file, comments and all, with the changes written into it.
    pub fn export(self, changes: &BTreeMap<String, String>) -> String {
        let (mut text, mut leaves) = (self.text, self.root.leaves());
        leaves.sort_by_key(|leaf| std::cmp::Reverse(leaf.span.start));
        for (span, value) in leaves.into_iter().filter_map(|leaf| Some((leaf.span.clone(), changes.get(&leaf.path)?))) {
            text.replace_range(span, value);
        }
        text
    }

    /// Walks a club's tree beside the standard one.
    fn gather(&self, theirs: &Node, ours: &Node, values: &mut Values, mistakes: &mut Mistakes) {
        let Body::Table(entries) = &ours.body else {
            return values.extend(self.value(theirs, ours, mistakes).map(|value| (ours.path.clone(), value)));
        };
        let names: Vec<_> = entries.iter().map(|(name, _)| name.as_str()).collect();
        let given = mistakes.entries(theirs, &names);
        for (name, child) in entries.iter().filter(|(_, child)| !["version", "rules"].contains(&child.path.as_str())) {
            if let Some(node) = given.get(name.as_str()) {
                self.gather(node, child, values, mistakes);
            }
        }
    }

    fn value(&self, theirs: &Node, ours: &Node, mistakes: &mut Mistakes) -> Option<Json> {
        let Body::Text(model) = &ours.body else { return self.list(theirs, ours.items(), mistakes) };
        if is_modifier(ours) {
            return mistakes.check(theirs, |text| match text.trim().replace('−', "-").parse::<i32>() {
                Ok(modifier @ -100..=100) => Ok(modifier.into()),
                _ => Err(format!("`{text}` will not do; give a whole number from -100 to +100")),
            });
        }
        let input = if model.parse::<bool>().is_ok() {
            Input::Flag
        } else if model.parse::<u32>().is_ok() {
            let bounds = self.ruleset.0.bounds.iter().find(|(name, _)| ours.path.rsplit('.').next() == Some(name));
            let (least, most) = bounds.map_or((0, 10_000), |(_, bounds)| bounds.clone().into_inner());
            Input::Count { least, most }
        } else {
            let words = [OpenSide::WORDS, Cover::WORDS].into_iter().find(|words| words.contains(&model.as_str()));
            words.map_or(Input::Length, Input::among)
        };
        super::value(theirs, &input, &self.ruleset, mistakes).map(|value| json!(value))
    }

    fn list(&self, theirs: &Node, models: &[Node], mistakes: &mut Mistakes) -> Option<Json> {
        if theirs.items().len() != models.len() {
            mistakes.add(theirs, format!("give a list of {} values in [brackets]", models.len()));
            return None;
        }
        let items = theirs.items().iter().zip(models).map(|(item, model)| self.value(item, model, mistakes));
        let items: Vec<_> = items.collect::<Vec<_>>().into_iter().collect::<Option<_>>()?;
        if !items.iter().filter_map(|item| item.as_str()?.parse::<Length>().ok()).is_sorted() {
            mistakes.add(theirs, "these are the far edges of bands; give them from nearest to farthest");
        }
        Some(items.into())
    }
}

/// A standard value that is written with a sign may take either.
fn is_modifier(model: &Node) -> bool {
    matches!(&model.body, Body::Text(text) if text.starts_with(['+', '-']))
}

fn as_toml(value: &Json, model: &Node) -> String {
    match (value, value.as_i64()) {
        (Json::Array(items), _) => {
            let items: Vec<_> = items.iter().zip(model.items()).map(|(item, model)| as_toml(item, model)).collect();
            format!("[{}]", items.join(", "))
        }
        (_, Some(modifier)) if is_modifier(model) => format!("{modifier:+}"),
        _ => value.to_string(),
    }
}
