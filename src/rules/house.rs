//! A ruleset's figures, with a club's changes.
//!
//! The embedded TOML is both the figures and their schema: a club's file may hold any of its keys, and each takes
//! values of the kind that the standard one has.

use super::facts::{Fact, Input, Key, Value};
use super::field::Play;
use super::ruling::RulesError;
use super::typed::{Body, Entries, Mistakes, Node, quoted};
use super::words::{Cover, Face, Ruleset, Word, pick};
use super::{battlers, blaze_away, d6, ostfront, simples};
use crate::table;
use crate::units::{Length, LengthUnit};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

const VERSION: u32 = 1;

/// The readings that all five rulesets share.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct General {
    pub g2_edge_in_farther_band: bool,
    pub g3_centre_to_centre: bool,
    pub g6_best_face_always_succeeds: bool,
    pub g7_friends_block_fire: bool,
    pub g8_centre_must_be_under: bool,
    /// The cover that each kind of scenery gives (reading G5).
    pub cover: BTreeMap<table::Kind, table::Cover>,
}

#[derive(Debug)]
pub(super) enum Figures {
    Simples(Box<simples::Figures>),
    Battlers(Box<battlers::Figures>),
    D6(Box<d6::Figures>),
    Ostfront(Box<ostfront::Figures>),
    BlazeAway(Box<blaze_away::Figures>),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Stored", into = "Stored")]
pub struct HouseRules {
    ruleset: Ruleset,
    changes: BTreeMap<String, String>,
    figures: Arc<(General, Figures)>,
}

/// A reading that can be turned on or off with [`HouseRules::set`].
#[derive(Clone, Debug, PartialEq)]
pub struct Switch {
    pub key: String,
    pub label: String,
    pub on: bool,
}

impl HouseRules {
    pub fn standard(ruleset: Ruleset) -> Self {
        let figures = figures(ruleset, &standard(ruleset).root).expect("the embedded figures are tested");
        Self { ruleset, changes: BTreeMap::new(), figures }
    }

    /// Reads a club's file, which need hold only what it changes. `expected` is the ruleset in play, if one is.
    pub fn parse(toml: &str, expected: Option<Ruleset>) -> Result<Self, RulesError> {
        let root = Node::from_toml(toml)?;
        let ruleset = header(&root, expected, VERSION)?;
        let mut mistakes = Mistakes::default();
        let mut changes = BTreeMap::new();
        gather(&root, &standard(ruleset).root, ruleset.unit(), &mut changes, &mut mistakes);
        Self::changed(ruleset, mistakes.or(changes)?)
    }

    /// Changes one figure or switch, as in `set("readings.d4_always_one_die", "true")`.
    pub fn set(&mut self, key: &str, value: &str) -> Result<(), RulesError> {
        let leaves = leaves(&standard(self.ruleset).root);
        let paths: Vec<_> = leaves.iter().map(|leaf| leaf.path.as_str()).collect();
        let mut changes = self.changes.clone();
        changes.insert(paths[pick(key, &paths).map_err(RulesError::Malformed)?].into(), value.into());
        *self = Stored { version: VERSION, rules: self.ruleset, changes }.try_into()?;
        Ok(())
    }

    fn changed(ruleset: Ruleset, changes: BTreeMap<String, String>) -> Result<Self, RulesError> {
        let figures = figures(ruleset, &Node::from_toml(&with_changes(ruleset, &changes))?);
        let figures = figures.map_err(|fault| RulesError::Malformed(format!("these figures will not do: {fault}")))?;
        Ok(Self { ruleset, changes, figures })
    }

    pub fn ruleset(&self) -> Ruleset {
        self.ruleset
    }

    /// Every figure and switch as commented TOML, for a club to edit.
    pub fn export(&self) -> String {
        with_changes(self.ruleset, &self.changes)
    }

    pub fn switches(&self) -> Vec<Switch> {
        let Standard { text, root } = standard(self.ruleset);
        let switches = leaves(root).into_iter().filter(|leaf| &text[leaf.span.clone()] == "false");
        switches
            .map(|leaf| {
                let comment = text[leaf.span.end..].lines().next().unwrap_or("");
                let label = comment.trim_start_matches([' ', '#']).into();
                Switch { key: leaf.path.clone(), label, on: self.changes.contains_key(&leaf.path) }
            })
            .collect()
    }

    /// What a fact is when nobody gives it.
    pub fn default_for(&self, fact: Fact) -> Option<Value> {
        let count = match (self.figures(), fact) {
            (Figures::Simples(figures), Fact::Attacker(Key::Figures)) => figures.shoot.hmg_crew,
            (Figures::Simples(figures), Fact::Attacker(Key::Grenades)) => figures.shoot.grenades,
            (Figures::Battlers(figures), Fact::Attacker(Key::Dice)) => figures.fire.cannon_dice[0],
            (Figures::Battlers(figures), Fact::Target(Key::Figures)) => figures.house.squad_figures,
            (Figures::D6(figures), _) if fact.key() == Key::OpenSide => {
                return Some(figures.readings.d10_open_side.into());
            }
            (Figures::BlazeAway(figures), Fact::Attacker(Key::Dice)) => figures.house.dice_per_stand,
            _ => return fact.key().default(),
        };
        Some(Value::Count(count))
    }

    pub(super) fn general(&self) -> &General {
        &self.figures.0
    }

    pub(super) fn figures(&self) -> &Figures {
        &self.figures.1
    }

    pub(super) fn play(&self) -> &dyn Play {
        match self.figures() {
            Figures::Simples(figures) => figures.as_ref(),
            Figures::Battlers(figures) => figures.as_ref(),
            Figures::D6(figures) => figures.as_ref(),
            Figures::Ostfront(figures) => figures.as_ref(),
            Figures::BlazeAway(figures) => figures.as_ref(),
        }
    }

    /// Whether a roll must spot a target before it is shot at.
    pub(super) fn needs_spotting(&self) -> bool {
        matches!(self.figures(), Figures::D6(figures) if !figures.readings.d20_fire_at_anything_in_sight)
    }

    /// The values that differ from the standard ones, by dotted key, as TOML.
    pub fn changes(&self) -> &BTreeMap<String, String> {
        &self.changes
    }

    pub(super) fn changes_shown(&self) -> Option<String> {
        let changes: Vec<_> = self.changes.iter().map(|(key, value)| format!("{key} = {value}")).collect();
        (!changes.is_empty()).then(|| format!("the club plays {}", changes.join(", ")))
    }
}

impl PartialEq for HouseRules {
    fn eq(&self, other: &Self) -> bool {
        (self.ruleset, &self.changes) == (other.ruleset, &other.changes)
    }
}

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    rules: Ruleset,
    changes: BTreeMap<String, String>,
}

impl From<HouseRules> for Stored {
    fn from(rules: HouseRules) -> Self {
        Self { version: VERSION, rules: rules.ruleset, changes: rules.changes }
    }
}

impl TryFrom<Stored> for HouseRules {
    type Error = RulesError;

    fn try_from(stored: Stored) -> Result<Self, RulesError> {
        let lines: String = stored.changes.iter().map(|(key, value)| format!("{key} = {value}\n")).collect();
        Self::parse(&format!("version = {}\n{lines}", stored.version), Some(stored.rules))
    }
}

/// Checks a file's `version` and `rules` before anything else, since the other keys depend on them.
pub(super) fn header(root: &Node, expected: Option<Ruleset>, newest: u32) -> Result<Ruleset, RulesError> {
    let entries: Entries = Mistakes::default().entries(root, &["version", "rules"]);
    let mut mistakes = Mistakes::default();
    let named = match expected {
        Some(_) if !entries.contains_key("rules") => expected,
        _ => mistakes.required(root, &entries, "rules", Ruleset::WORDS),
    };
    if let (Some(named), Some(expected)) = (named, expected)
        && named != expected
    {
        mistakes.add(entries["rules"], format!("this file is for {named}; use one for {expected}, or play {named}"));
    }
    mistakes.version(&entries, newest);
    match named {
        Some(ruleset) => mistakes.or(ruleset),
        None => Err(mistakes.into()),
    }
}

struct Standard {
    text: String,
    root: Node,
}

fn standard(ruleset: Ruleset) -> &'static Standard {
    static PARSED: [OnceLock<Standard>; 5] = [const { OnceLock::new() }; 5];
    PARSED[ruleset as usize].get_or_init(|| {
        let own = match ruleset {
            Ruleset::Simples => include_str!("data/simples.toml"),
            Ruleset::Battlers => include_str!("data/battlers.toml"),
            Ruleset::D6 => include_str!("data/d6.toml"),
            Ruleset::Ostfront => include_str!("data/ostfront.toml"),
            Ruleset::BlazeAway => include_str!("data/blaze-away.toml"),
        };
        // Spans are counted with bare line feeds, whatever a checkout has done to the files.
        let text = format!("{own}\n{}", include_str!("data/general.toml")).replace('\r', "");
        Standard { root: Node::from_toml(&text).expect("the embedded figures are tested"), text }
    })
}

fn leaves(node: &Node) -> Vec<&Node> {
    match &node.body {
        Body::Table(entries) => entries.iter().flat_map(|(_, child)| leaves(child)).collect(),
        _ => vec![node],
    }
}

fn with_changes(ruleset: Ruleset, changes: &BTreeMap<String, String>) -> String {
    let Standard { text, root } = standard(ruleset);
    let mut edits: Vec<_> =
        leaves(root).into_iter().filter_map(|leaf| Some((&leaf.span, changes.get(&leaf.path)?))).collect();
    edits.sort_by_key(|(span, _)| std::cmp::Reverse(span.start));
    let mut text = text.clone();
    for (span, value) in edits {
        text.replace_range(span.clone(), value);
    }
    text
}

/// Walks a club's tree beside the standard one, and notes each value that differs.
fn gather(
    theirs: &Node,
    ours: &Node,
    unit: LengthUnit,
    changes: &mut BTreeMap<String, String>,
    mistakes: &mut Mistakes,
) {
    if let Body::Table(entries) = &ours.body {
        let names: Vec<_> = entries.iter().map(|(name, _)| name.as_str()).collect();
        let given = mistakes.entries(theirs, &names);
        for (name, child) in entries.iter().filter(|(_, child)| !["version", "rules"].contains(&child.path.as_str())) {
            if let Some(node) = given.get(name.as_str()) {
                gather(node, child, unit, changes, mistakes);
            }
        }
    } else if let Some(value) = normalised(theirs, ours, unit, mistakes)
        && Some(&value) != normalised(ours, ours, unit, mistakes).as_ref()
    {
        changes.insert(ours.path.clone(), value);
    }
}

/// A value as TOML in one spelling, if it is of the same kind as the standard one.
fn normalised(theirs: &Node, ours: &Node, unit: LengthUnit, mistakes: &mut Mistakes) -> Option<String> {
    let Body::Text(model) = &ours.body else {
        let (given, models) = (theirs.items(), ours.items());
        if given.len() != models.len() {
            mistakes.add(theirs, format!("give a list of {} values in [brackets]", models.len()));
            return None;
        }
        let items: Vec<_> =
            given.iter().zip(models).map(|(item, model)| normalised(item, model, unit, mistakes)).collect();
        let items = items.into_iter().collect::<Option<Vec<_>>>()?;
        let lengths: Vec<Length> = items.iter().filter_map(|item| item.trim_matches('"').parse().ok()).collect();
        if !lengths.is_sorted() {
            mistakes.add(theirs, "these are the far edges of bands; give them from nearest to farthest");
        }
        return Some(format!("[{}]", items.join(", ")));
    };
    if model.starts_with(['+', '-']) {
        return mistakes.check(theirs, |text| match text.trim().replace('−', "-").parse::<i32>() {
            Ok(modifier @ -100..=100) => Ok(format!("{modifier:+}")),
            _ => Err(format!("`{text}` will not do; give a whole number from -100 to +100")),
        });
    }
    let name = ours.path.rsplit('.').next().unwrap_or("");
    let input = match model.as_str() {
        "true" | "false" => Input::Flag,
        _ if name == "die" => Input::Count { least: 2, most: 100 },
        _ if name.contains("_per_") => Input::Count { least: 1, most: 500 },
        _ if name.contains("dice") => Input::Count { least: 0, most: 20 },
        word if Face::from_word(word).is_some() => Input::Choice(Face::WORDS.to_vec()),
        word if Cover::from_word(word).is_some() => Input::Choice(Cover::WORDS.to_vec()),
        number if number.parse::<u32>().is_ok() => Input::Count { least: 0, most: 10_000 },
        _ => Input::Length,
    };
    Some(match mistakes.value(theirs, &input, unit)? {
        value @ (Value::Length(_) | Value::Word(_)) => quoted(&value.to_string()),
        value => value.to_string(),
    })
}

fn figures(ruleset: Ruleset, root: &Node) -> Result<Arc<(General, Figures)>, serde_json::Error> {
    fn json(node: &Node) -> Json {
        match &node.body {
            Body::Null => Json::Null,
            Body::Text(text) => {
                serde_json::from_str(text.trim_start_matches('+')).unwrap_or_else(|_| text.as_str().into())
            }
            Body::List(items) => items.iter().map(json).collect(),
            Body::Table(entries) => entries.iter().map(|(key, child)| (key.clone(), json(child))).collect(),
        }
    }
    let mut own = json(root);
    let general = serde_json::from_value(own["general"].take())?;
    let figures = match ruleset {
        Ruleset::Simples => Figures::Simples(serde_json::from_value(own)?),
        Ruleset::Battlers => Figures::Battlers(serde_json::from_value(own)?),
        Ruleset::D6 => Figures::D6(serde_json::from_value(own)?),
        Ruleset::Ostfront => Figures::Ostfront(serde_json::from_value(own)?),
        Ruleset::BlazeAway => Figures::BlazeAway(serde_json::from_value(own)?),
    };
    Ok(Arc::new((general, figures)))
}
