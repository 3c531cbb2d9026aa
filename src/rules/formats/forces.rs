//! The forces file: sides hold squads, and squads hold units. Whatever a side or a squad says holds for all within it.

use crate::files::{Entries, Mistakes, Node, quoted};
use crate::rules::engine::*;
use crate::table::BaseSpec;
use crate::units::{LengthUnit, UnitId};
use std::collections::BTreeSet;
use std::fmt::Write;

const VERSION: u32 = 1;
const MOST_UNITS: u32 = 2000;
const TALLEST: Length = Length::whole(24, LengthUnit::Inch);

struct Reader {
    forces: Forces,
    named: BTreeSet<UnitId>,
    mistakes: Mistakes,
}

impl Reader {
    /// The `own` entries of a side, a squad or a unit, and `outer` with whatever the others say of a profile.
    fn level<'tree>(
        &mut self,
        node: &'tree Node,
        own: &[&'static str],
        outer: &Profile,
    ) -> (Entries<'static, 'tree>, Profile) {
        let ruleset = self.forces.ruleset.clone();
        let sheet = ruleset.sheet().iter().map(|key| key.name());
        let names: Vec<_> = ["name", "base", "height"].into_iter().chain(own.iter().copied()).chain(sheet).collect();
        let entries = self.mistakes.entries(node, &names);
        let mut profile = Profile { name: String::new(), ..outer.clone() };
        for (name, node) in &entries {
            match *name {
                "name" => profile.name = self.mistakes.check(node, name_of).unwrap_or_default(),
                "base" => {
                    profile.base =
                        self.mistakes.check(node, |text| text.parse::<BaseSpec>().map_err(|fault| fault.to_string()))
                }
                "height" => profile.height_in = self.mistakes.check(node, |text| height_of(text, &ruleset)),
                _ => {}
            }
        }
        for key in ruleset.sheet() {
            let value = entries
                .get(key.name())
                .and_then(|node| super::value(node, &ruleset.input(*key), &ruleset, &mut self.mistakes));
            value.into_iter().for_each(|value| profile.sheet.set(*key, value));
        }
        (own.iter().filter_map(|name| Some((*name, *entries.get(name)?))).collect(), profile)
    }

    fn side(&mut self, side: usize, node: &Node) {
        let (name, squad, sheet) = (String::new(), String::new(), Facts::default());
        let blank = Profile { id: None, name, side, squad, base: None, height_in: None, sheet };
        let works = self.forces.ruleset.0.defences;
        let own: &[_] = if works.is_empty() { &["squad"] } else { &["squad", "defences"] };
        let (entries, shared) = self.level(node, own, &blank);
        if !shared.name.is_empty() {
            self.forces.sides[side].clone_from(&shared.name);
        }
        for (name, node) in entries.get("defences").map(|node| self.mistakes.entries(node, works)).unwrap_or_default() {
            self.forces.defences[side].extend(self.mistakes.count(node, 0, 500).map(|count| (name.into(), count)));
        }
        let mut names = BTreeSet::new();
        for (index, node) in entries.get("squad").map_or(&[][..], |squads| squads.items()).iter().enumerate() {
            let (entries, mut shared) = self.level(node, &["units"], &shared);
            shared.squad = if shared.name.is_empty() { format!("Squad {}", index + 1) } else { shared.name.clone() };
            if !names.insert(shared.squad.clone()) {
                self.mistakes.add(node, format!("this side has two squads named `{}`; rename one", shared.squad));
            }
            match entries.get("units") {
                Some(units) => units.items().iter().for_each(|node| self.unit(node, &shared)),
                None => self.mistakes.add(node, "the squad has no `units`; add some, as in units = [{ count = 10 }]"),
            }
        }
    }

    fn unit(&mut self, node: &Node, shared: &Profile) {
        let own: &[_] =
            if self.forces.ruleset.0.has_batteries { &["count", "id", "off_table"] } else { &["count", "id"] };
        let (entries, profile) = self.level(node, own, shared);
        let mut ids = entries.get("id").map(|node| self.ids(node)).unwrap_or_default();
        let count = entries.get("count").and_then(|node| self.mistakes.count(node, 1, MOST_UNITS));
        let count = count.unwrap_or(ids.len().max(1) as u32);
        if ids.len() > count as usize {
            self.mistakes.add(entries["id"], format!("there are more ids than its count of {count}; give one each"));
        }
        if let Some(node) = entries.get("off_table")
            && super::value(node, &Input::Flag, &self.forces.ruleset, &mut self.mistakes) == Some(Value::Flag(true))
        {
            if !ids.is_empty() {
                self.mistakes.add(node, "a battery off the table has no base; leave out its `id`");
            }
            let before = self.forces.units.iter().filter(|unit| unit.is_off_table()).count() as u32;
            ids = (before..before + count).map(|place| UnitId(Profile::FIRST_OFF_TABLE - place)).collect();
        }
        if self.forces.units.len() + count as usize > MOST_UNITS as usize {
            return self.mistakes.add(node, format!("this goes over the limit of {MOST_UNITS} units; list fewer"));
        }
        let before = self
            .forces
            .units
            .iter()
            .rev()
            .take_while(|unit| (unit.side, &unit.squad) == (shared.side, &shared.squad))
            .count();
        for number in 1..=count as usize {
            let name = match profile.name.as_str() {
                "" => format!("{} #{}", profile.squad, before + number),
                name if count == 1 => name.into(),
                name => format!("{name} {number}"),
            };
            self.forces.units.push(Profile { id: ids.get(number - 1).copied(), name, ..profile.clone() });
        }
    }

    /// The numbers that the camera gives to bases: one, or a list.
    fn ids(&mut self, node: &Node) -> Vec<UnitId> {
        let mut ids = Vec::new();
        for item in node.items() {
            let Some(id) = self.mistakes.count(item, 1, 1_000_000).map(UnitId) else { continue };
            if !self.named.insert(id) {
                self.mistakes.add(item, format!("unit {id} is named twice; give each base one profile"));
            }
            ids.push(id);
        }
        ids
    }
}

fn name_of(text: &str) -> Result<String, String> {
    let name = text.split_whitespace().collect::<Vec<_>>().join(" ");
    if name.chars().count() > 80 || name.contains(char::is_control) {
        return Err("give a name of plain text, up to the limit of 80 characters".into());
    }
    Ok(name)
}

fn height_of(text: &str, ruleset: &Ruleset) -> Result<f64, String> {
    match Input::Length.parse(text, ruleset.unit())? {
        Value::Length(height) if height > Length::from_inches(0.05) && height <= TALLEST => Ok(height.inches()),
        _ => Err(format!("`{text}` is no height for a miniature; give one such as 1in or 25mm, up to {TALLEST}")),
    }
}

impl Forces {
    /// A matched pair for a first game.
    pub fn ready(ruleset: &Ruleset) -> Self {
        Self::parse(Self::ready_file(ruleset), Some(ruleset)).expect("the embedded forces are tested")
    }

    /// With its comments, for a player to start from.
    pub fn ready_file(ruleset: &Ruleset) -> &'static str {
        ruleset.ready_forces()
    }

    /// `expected` is the ruleset in play, if one is.
    pub fn parse(toml: &str, expected: Option<&Ruleset>) -> Result<Self, RulesError> {
        let root = super::read(toml, Node::from_toml)?;
        let forces = Self::empty(&super::header(&root, expected, VERSION)?);
        let mut reader = Reader { forces, named: BTreeSet::new(), mistakes: Mistakes::default() };
        let entries = reader.mistakes.entries(&root, &["version", "rules", "side"]);
        let sides = entries.get("side").map_or(&[][..], |sides| sides.items());
        if !(1..=2).contains(&sides.len()) {
            reader.mistakes.add(sides.get(2).unwrap_or(&root), "give one or two sides, each under a [[side]] line");
        }
        sides.iter().take(2).enumerate().for_each(|(side, node)| reader.side(side, node));
        let [first, second] = &mut reader.forces.sides;
        match sides {
            [_] if first == second => *second = "Allies".into(),
            [_, node] if first == second => reader.mistakes.add(node, "both sides have this name; rename one"),
            _ => {}
        }
        Ok(reader.mistakes.or(reader.forces)?)
    }

    /// As [`Forces::parse`] reads it. Which base is which is not kept.
    pub fn export(&self) -> String {
        let mut toml = format!("version = {VERSION}\nrules = \"{}\"\n", self.ruleset);
        for (side, name) in self.sides.iter().enumerate() {
            _ = writeln!(toml, "\n[[side]]\nname = {}", quoted(name));
            let defences: Vec<_> =
                self.defences[side].iter().map(|(name, count)| format!("{name} = {count}")).collect();
            if !defences.is_empty() && !self.ruleset.0.defences.is_empty() {
                _ = writeln!(toml, "defences = {{ {} }}", defences.join(", "));
            }
            for (_, squad) in self.squads().into_iter().filter(|squad| squad.0 == side) {
                _ = writeln!(toml, "\n[[side.squad]]\nname = {}\nunits = [", quoted(squad));
                for unit in self.units.iter().filter(|unit| unit.side == side && unit.squad == squad) {
                    _ = writeln!(toml, "    {{ {} }},", entries(unit).join(", "));
                }
                toml.push_str("]\n");
            }
        }
        toml
    }
}

fn entries(unit: &Profile) -> Vec<String> {
    let text = |name: &str, text: String| format!("{name} = {}", quoted(&text));
    let sheet = unit.sheet.iter().map(|(key, value)| match value {
        Value::Flag(_) | Value::Count(_) => format!("{} = {value}", key.name()),
        value => text(key.name(), value.to_string()),
    });
    let base = unit.base.map(|base| text("base", base.to_string()));
    let height = unit.height_in.map(|inches| text("height", Length::from_inches(inches).to_string()));
    let off_table = unit.is_off_table().then(|| "off_table = true".into());
    [text("name", unit.name.clone())].into_iter().chain(sheet).chain(base).chain(height).chain(off_table).collect()
}
