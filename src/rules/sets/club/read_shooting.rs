//! The `[shoot]` section of a club's file.

use super::formula::{Condition, Formula};
use super::scope::{Scope, Sort};
use super::shooting::{Change, Marked, Marking, Modification, Reroll, Shooting, Step};
use super::{named_entries, plain_text};
use crate::files::{Entries, Mistakes, Node, pick, whole_number};
use crate::rules::engine::shorthand::{Role, faces, plain_signs};
use crate::rules::engine::*;
use crate::units::Name;
use std::ops::RangeInclusive;
use std::sync::Arc;

const MOST_STEPS: usize = 5;
const CHANGES: [(&str, Change); 3] =
    [("add", Change::Roll), ("add_dice", Change::Dice), ("times_dice", Change::TimesDice)];

struct Reader<'a> {
    scope: &'a mut Scope,
    mistakes: &'a mut Mistakes,
}

pub fn read(node: &Node, scope: &mut Scope, mistakes: &mut Mistakes) -> Shooting {
    let entries = mistakes.entries(node, &["firers", "require", "refuse", "step", "result"]);
    let by_squads =
        entries.get("firers").and_then(|node| mistakes.check(node, |text| pick(text, &["base", "squad"]))) == Some(1);
    let require = scope.conditions(entries.get("require").copied(), mistakes);
    let mut reader = Reader { scope, mistakes };
    let refuse = items(&entries, "refuse").iter().map(|node| reader.refusal(node)).collect();
    let steps = items(&entries, "step");
    if !(1..=MOST_STEPS).contains(&steps.len()) {
        reader.mistakes.add(node, format!("give 1 to {MOST_STEPS} steps of dice, each under a [[shoot.step]] line"));
    }
    let steps = steps.iter().take(MOST_STEPS).enumerate().map(|(place, node)| reader.step(node, place == 0)).collect();
    let mut shooting = Shooting { by_squads, require, refuse, steps, remove: None, marks: Vec::new() };
    if let Some(result) = entries.get("result") {
        reader.result(result, &mut shooting);
    }
    shooting
}

fn items<'tree>(entries: &Entries<'_, 'tree>, name: &str) -> &'tree [Node] {
    entries.get(name).map_or(&[], |node| node.items())
}

/// One face, or a run of them.
fn named_faces(text: &str, sides: u32) -> Result<RangeInclusive<u16>, String> {
    let run = faces(text, sides).map_or_else(|| whole_number(text, 1, sides).map(|face| face..=face), Ok)?;
    Ok(*run.start() as u16..=*run.end() as u16)
}

impl Reader<'_> {
    fn number(&mut self, node: &Node) -> Arc<Formula> {
        self.scope.formula(node, &mut Some(Sort::Number), self.mistakes)
    }

    fn need(&mut self, node: &Node, sides: u32) -> Arc<Formula> {
        self.scope.role = Some(Role::Need(sides));
        let need = self.number(node);
        self.scope.role = None;
        need
    }

    fn when(&mut self, entries: &Entries, name: &str) -> Vec<Condition> {
        self.scope.conditions(entries.get(name).copied(), self.mistakes)
    }

    /// What the players are told: its `say`, else its conditions as they were written.
    fn reason(&mut self, entries: &Entries, when: &[Condition]) -> Option<String> {
        let said = entries.get("say").and_then(|node| self.mistakes.check(node, plain_text));
        let written: Vec<_> = when.iter().map(|condition| condition.text.as_str()).collect();
        said.or((!written.is_empty()).then(|| written.join(" and ")))
    }

    fn refusal(&mut self, node: &Node) -> (Vec<Condition>, String) {
        let entries = self.mistakes.entries(node, &["when", "say"]);
        if items(&entries, "when").is_empty() {
            self.mistakes.add(node, "`when` is missing, so every shot would be refused; add it");
        }
        let when = self.when(&entries, "when");
        let reason = self.reason(&entries, &when).unwrap_or_default();
        (when, reason)
    }

    fn step(&mut self, node: &Node, is_first: bool) -> Step {
        let keys = ["name", "when", "sides", "dice", "need", "modifiers", "keep", "reroll", "reroll_when", "natural"];
        let entries = self.mistakes.entries(node, &keys);
        for (key, example) in
            [("name", "\"hit\""), ("need", "4")].into_iter().filter(|(key, _)| !entries.contains_key(key))
        {
            self.mistakes.add(node, format!("this step has no `{key}`; add one, as in {key} = {example}"));
        }
        if let Some(when) = entries.get("when").filter(|_| is_first) {
            self.mistakes.add(when, "the first step is always rolled; use `require` or `refuse` under [shoot]");
        }
        let name = entries
            .get("name")
            .and_then(|node| self.mistakes.check(node, |text| Name::typed(&text.trim().to_lowercase())))
            .unwrap_or(Name::new("hit"));
        let die = |text: &str| whole_number(text.trim().trim_start_matches(['d', 'D']), *SIDES.start(), *SIDES.end());
        let sides = entries.get("sides").and_then(|node| self.mistakes.check(node, die)).unwrap_or(6);
        let keep = entries
            .get("keep")
            .and_then(|node| self.mistakes.check(node, |text| pick(text, &["successes", "failures"])));
        let reroll = entries.get("reroll").map(|node| self.reroll(node, sides));
        if let Some(when) = entries.get("reroll_when").filter(|_| reroll.is_none()) {
            self.mistakes.add(when, "nothing is rolled again; add `reroll`, as in reroll = \"failures\"");
        }
        let reroll_when = self.when(&entries, "reroll_when");
        let naturals =
            entries.get("natural").map_or(&[][..], |node| named_entries(node, "1 = \"fails\"", self.mistakes));
        Step {
            name: name.to_string(),
            purpose: Name::new(&format!("to {name}")),
            when: self.when(&entries, "when"),
            sides: sides as u16,
            dice: entries.get("dice").map(|node| self.number(node)),
            need: entries.get("need").map_or(Arc::new(Formula::Never), |node| self.need(node, sides)),
            modifiers: items(&entries, "modifiers").iter().filter_map(|node| self.modification(node)).collect(),
            keeps_failures: keep == Some(1),
            reroll: reroll.map(|reroll| (reroll, reroll_when)),
            naturals: naturals.iter().flat_map(|(face, node)| self.natural(face, node, sides)).collect(),
        }
    }

    fn reroll(&mut self, node: &Node, sides: u32) -> Reroll {
        let is_word = |text: &str| Ok(text.trim().starts_with(char::is_alphabetic));
        if Mistakes::default().check(node, is_word) == Some(true) {
            let chosen = self.mistakes.check(node, |text| pick(text, &["failures", "successes"]));
            return if chosen == Some(1) { Reroll::Successes } else { Reroll::Failures };
        }
        let listed = node.items().iter().filter_map(|item| self.mistakes.check(item, |text| named_faces(text, sides)));
        Reroll::Faces(listed.flatten().collect())
    }

    fn natural(&mut self, face: &str, node: &Node, sides: u32) -> Vec<(u16, u32)> {
        let read = |text: &str| {
            let counts =
                whole_number(text, 0, 10).or_else(|_| pick(text, &["fails", "succeeds"]).map(|index| index as u32))?;
            Ok(named_faces(face, sides)?.map(|face| (face, counts)).collect())
        };
        self.mistakes.check(node, read).unwrap_or_default()
    }

    fn modification(&mut self, node: &Node) -> Option<Modification> {
        let entries = self.mistakes.entries(node, &["when", "add", "add_dice", "times_dice", "say"]);
        let when = self.when(&entries, "when");
        let changes: Vec<_> =
            CHANGES.into_iter().filter_map(|(key, change)| Some((change, *entries.get(key)?))).collect();
        let [(change, amount)] = changes[..] else {
            self.mistakes.add(node, "a modifier has one of `add`, `add_dice` and `times_dice`; give just one");
            return None;
        };
        let written = || Mistakes::default().check(amount, plain_text).unwrap_or_else(|| "the table".into());
        let reason = self.reason(&entries, &when).unwrap_or_else(written);
        Some(Modification { when, change, amount: self.number(amount), reason })
    }

    fn result(&mut self, node: &Node, shooting: &mut Shooting) {
        let entries = self.mistakes.entries(node, &["remove", "each", "mark"]);
        let counts: Vec<_> = self
            .scope
            .typed
            .iter()
            .filter(|(_, input)| matches!(input, Input::Count { .. }))
            .map(|(key, _)| *key)
            .collect();
        let removed = entries.get("remove").and_then(|node| self.mistakes.check(node, |text| Key::pick(text, &counts)));
        if let Some(each) = entries.get("each").filter(|_| !entries.contains_key("remove")) {
            self.mistakes.add(each, "nothing is removed; add `remove`, as in remove = \"figures\"");
        }
        let each = entries.get("each").map(|node| self.number(node));
        self.scope.used.extend(removed.map(Fact::Target));
        shooting.remove = removed.map(|key| (key, each));
        let ends = shooting.steps.first().into_iter().chain(shooting.steps.iter().skip(1).last());
        self.scope.steps = ends.map(|step| step.name.clone()).collect();
        shooting.marks = items(&entries, "mark").iter().flat_map(|node| self.markings(node)).collect();
    }

    /// A number with a sign is added to what the target has. Anything else replaces it.
    fn markings(&mut self, node: &Node) -> Vec<Marking> {
        let keys: Vec<_> = self.scope.typed.iter().map(|(key, _)| *key).collect();
        let names: Vec<_> = keys.iter().map(|key| key.name()).chain(["when"]).collect();
        let entries = self.mistakes.entries(node, &names);
        let marking = |key: &Key| {
            let (node, input) = (*entries.get(key.name())?, self.scope.input(*key));
            let is_signed =
                Mistakes::default().check(node, |text| Ok(plain_signs(text).starts_with(['+', '-']))) != Some(false);
            let to = match input {
                Input::Count { .. } if is_signed => Marked::More(self.number(node)),
                _ => Marked::Value(self.mistakes.check(node, |text| self.scope.value(&input, text))?),
            };
            Some(Marking { when: self.when(&entries, "when"), key: *key, to })
        };
        keys.iter().filter_map(marking).collect()
    }
}
