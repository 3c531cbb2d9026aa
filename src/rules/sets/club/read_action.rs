//! The `[shoot]` section of a club's file, and each `[action.NAME]`, which has the same form.

use super::action::{Blast, ClubAction, FALLEN, FIRST_TALLY, LOST, Marked, Marking, Occasion, Removal, Results};
use super::formula::{Condition, Formula};
use super::plain_text;
use super::scope::{SEEN_BY_ITSELF, Scope, Sort};
use super::step::Step;
use crate::files::{Entries, Mistakes, Node, pick};
use crate::rules::engine::shorthand::plain_signs;
use crate::rules::engine::*;
use crate::units::spelt;
use std::sync::Arc;

const MOST_STEPS: usize = 8;
#[rustfmt::skip]
const KEYS: [&str; 13] = [
    "label", "firers", "target", "free", "weapons", "after", "only", "require", "refuse", "template", "scatter", "step",
    "result",
];

pub struct Reader<'a> {
    pub scope: Scope,
    pub mistakes: &'a mut Mistakes,
}

pub fn items<'tree>(entries: &Entries<'_, 'tree>, name: &str) -> &'tree [Node] {
    entries.get(name).map_or(&[], |node| node.items())
}

impl Reader<'_> {
    /// `all` is every action that the file has. Squads act as one unless `firers` says otherwise, if `by_squads`.
    pub fn action(mut self, node: &Node, action: Action, all: &[Action], by_squads: bool) -> ClubAction {
        let entries = self.mistakes.entries(node, &KEYS);
        let is_own = self.choice(&entries, "target", &["enemy", "self"]) == Some(1);
        let after = entries.get("after").and_then(|node| self.occasion(node, action, all, is_own));
        let mut of_unit = Scope { measured: &[], has_target: false, ..self.scope.clone() };
        let only = of_unit.conditions(entries.get("only").copied(), self.mistakes);
        self.scope.used = of_unit.used;
        if is_own {
            (self.scope.measured, self.scope.has_target) = (SEEN_BY_ITSELF, false);
        }
        let (require, listed) = (self.when(&entries, "require"), items(&entries, "step"));
        let refuse = items(&entries, "refuse").iter().map(|node| self.refusal(node)).collect();
        if listed.len() > MOST_STEPS || (listed.is_empty() && action == Action::Shoot) {
            let section = if action == Action::Shoot { "shoot".into() } else { format!("action.{action}") };
            self.mistakes
                .add(node, format!("give 1 to {MOST_STEPS} steps of dice, each under a [[{section}.step]] line"));
        }
        let mut steps = Vec::new();
        for node in listed.iter().take(MOST_STEPS) {
            steps.push(self.step(node, &steps));
        }
        if let Some(target) = entries.get("target").filter(|_| is_own && action == Action::Shoot) {
            self.mistakes
                .add(target, "a shot is at an enemy; give a test a section of its own, such as [action.morale]");
        }
        let blast = self.blast(&entries, action, is_own || after.is_some());
        let is_free = entries.get("free").and_then(|node| self.flag(node));
        ClubAction {
            action,
            label: entries
                .get("label")
                .and_then(|node| self.mistakes.check(node, plain_text))
                .unwrap_or(spelt(action.word())),
            by_squads: self.choice(&entries, "firers", &["base", "squad"]).map_or(by_squads, |chosen| chosen == 1),
            is_own,
            is_free: is_free.unwrap_or(after.is_some()),
            fires_one: self
                .choice(&entries, "weapons", &["all", "first"])
                .map_or(action != Action::Shoot, |it| it == 1),
            after,
            only,
            require,
            refuse,
            blast,
            tallies: steps.last().map_or(FIRST_TALLY, |step: &Step| step.kept() + 1),
            result: self.results(entries.get("result").copied(), &steps, is_own),
            steps,
            facts: self.scope.used,
        }
    }

    fn choice(&mut self, entries: &Entries, key: &str, words: &[&str]) -> Option<usize> {
        self.mistakes.check(entries.get(key)?, |text| pick(text, words))
    }

    fn flag(&mut self, node: &Node) -> Option<bool> {
        self.mistakes.check(node, |text| Input::Flag.parse(text, self.scope.unit)).map(|it| it == true.into())
    }

    pub(super) fn number(&mut self, node: &Node) -> Arc<Formula> {
        self.scope.formula(node, &mut Some(Sort::Number), self.mistakes)
    }

    fn length(&mut self, node: &Node) -> Arc<Formula> {
        self.scope.formula(node, &mut Some(Sort::Length), self.mistakes)
    }

    pub(super) fn rolled(&mut self, node: &Node, sort: Sort) -> Arc<Formula> {
        self.scope.may_roll = true;
        let formula = self.scope.formula(node, &mut Some(sort), self.mistakes);
        self.scope.may_roll = false;
        formula
    }

    pub(super) fn when(&mut self, entries: &Entries, name: &str) -> Vec<Condition> {
        self.scope.conditions(entries.get(name).copied(), self.mistakes)
    }

    /// What the players are told: its `say`, else its conditions as they were written.
    pub(super) fn reason(&mut self, entries: &Entries, when: &[Condition]) -> Option<String> {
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

    fn occasion(&mut self, node: &Node, action: Action, all: &[Action], is_own: bool) -> Option<Occasion> {
        let earlier = all.iter().take_while(|it| **it != action).map(|it| (it.word(), Occasion::Action(*it)));
        let ours = [("activation", Occasion::Activation), ("losses", Occasion::Losses)];
        let (words, occasions): (Vec<_>, Vec<_>) = ours.into_iter().chain(earlier).unzip();
        self.mistakes.check(node, |text| match occasions[pick(text, &words)?] {
            _ if action == Action::Shoot => Err("shooting is never owed; give the answer a section of its own".into()),
            Occasion::Activation | Occasion::Losses if !is_own => {
                Err("that is for a test; add target = \"self\"".into())
            }
            occasion => Ok(occasion),
        })
    }

    fn blast(&mut self, entries: &Entries, action: Action, is_unaimed: bool) -> Option<Blast> {
        let scatter = entries.get("scatter").map(|node| self.rolled(node, Sort::Length));
        let Some(node) = entries.get("template") else {
            entries.get("scatter").inspect(|node| {
                self.mistakes.add(node, "nothing scatters; add a `template`, as in template = \"3in\"")
            });
            return None;
        };
        if is_unaimed {
            self.mistakes
                .add(node, "a template is aimed, so it is neither a test nor owed; leave out `target` and `after`");
        }
        let hits = format!("{action}-hits").parse().map_err(|fault| self.mistakes.add(node, fault)).ok()?;
        Some(Blast { across: self.length(node), scatter, hits })
    }

    fn results(&mut self, node: Option<&Node>, steps: &[Step], is_own: bool) -> Results {
        let keys = ["remove", "for", "each", "total", "spill", "allot", "mark", "mark_self", "fall_back", "headline"];
        let entries = node.map(|node| self.mistakes.entries(node, &keys)).unwrap_or_default();
        let each = entries.get("each").map(|node| self.rolled(node, Sort::Number));
        let fates =
            Vec::from_iter(steps.iter().flat_map(|step| &step.outcomes).map(|fate| (fate.name.clone(), fate.tally)));
        self.scope.steps.clone_from(&fates);
        let remove = self.removal(&entries, steps, each);
        self.scope.steps.extend([(LOSSES.name().into(), LOST), (CASUALTIES.name().into(), FALLEN)]);
        let mut marks = Vec::new();
        for (key, is_on_actor) in [("mark", false), ("mark_self", !is_own)] {
            marks.extend(items(&entries, key).iter().flat_map(|node| self.markings(node, is_on_actor)));
        }
        let fall_back = entries.get("fall_back").and_then(|node| {
            let entries = self.mistakes.entries(node, &["length", "when"]);
            let length = entries.get("length").map(|node| self.length(node));
            if length.is_none() {
                self.mistakes.add(node, "it has no `length`; add one, as in length = \"6in\"");
            }
            Some((length?, self.when(&entries, "when")))
        });
        let flags = marks.iter().filter(|it| matches!(it.to, Marked::Value(Value::Flag(true))) && !it.is_on_actor);
        let names = Vec::from_iter(
            fates.iter().map(|(name, _)| name.as_str()).chain(flags.map(|it| it.key.name())).chain(super::RESULTS),
        );
        let headline = self.choice(&entries, "headline", &names).map(|place| names[place].to_owned());
        let is_named = |(name, tally): &(String, usize)| {
            let is_one_of_several =
                steps.iter().any(|it| it.outcomes.len() > 1 && it.outcomes.iter().any(|it| it.tally == *tally));
            let is_the_hits = !is_own && steps.first().map(Step::kept) == Some(*tally);
            is_one_of_several || Some(name) == headline.as_ref() || (self.scope.tallies.contains(tally) && !is_the_hits)
        };
        // A step may share its name with a quantity that every roll has.
        let apart = |(name, tally): (String, usize)| {
            (if super::RESULTS.contains(&&*name) { name + "_kept" } else { name }, tally)
        };
        Results { remove, marks, fall_back, named: fates.into_iter().filter(is_named).map(apart).collect(), headline }
    }

    fn removal(&mut self, entries: &Entries, steps: &[Step], each: Option<Arc<Formula>>) -> Option<Removal> {
        let Some(node) = entries.get("remove") else {
            for node in ["for", "each", "total", "spill", "allot"].into_iter().filter_map(|key| entries.get(key)) {
                self.mistakes.add(node, "nothing is removed; add `remove`, as in remove = \"figures\"");
            }
            return None;
        };
        let counts =
            Vec::from_iter(self.scope.own_keys().filter(|key| matches!(self.scope.input(*key), Input::Count { .. })));
        let key = self.mistakes.check(node, |text| Key::pick(text, &counts))?;
        self.scope.used.insert(Fact::Target(key));
        let total = entries.get("total").map(|node| {
            let (total, tallies) = self.reading(|reader| reader.number(node));
            if tallies.len() > MOST_READ || entries.contains_key("each") || entries.contains_key("for") {
                self.mistakes.add(
                    node,
                    format!(
                        "a `total` reads up to {MOST_READ} steps or outcomes, and takes the place of `for` and `each`"
                    ),
                );
            }
            (total, tallies)
        });
        if steps.is_empty() && total.is_none() {
            self.mistakes.add(node, "no dice are rolled; say what is lost, as in total = 1");
        }
        let wounds = entries.get("for").and_then(|node| self.tally(node, steps, None)).or(steps.last().map(Step::kept));
        Some(Removal {
            key,
            wounds: wounds.unwrap_or(LOST),
            each,
            total,
            spills: entries.get("spill").and_then(|node| self.flag(node)).unwrap_or(false),
            is_allotted: self.choice(entries, "allot", &["nearest", "defender"]) == Some(1),
        })
    }

    /// With the tallies that it names.
    fn reading<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> (T, Vec<usize>) {
        let before = std::mem::take(&mut self.scope.tallies);
        let (read, named) = (read(self), Vec::from_iter(self.scope.tallies.iter().copied()));
        self.scope.tallies.extend(before);
        (read, named)
    }

    /// A number with a sign is added to what the unit has. Anything else replaces it.
    fn markings(&mut self, node: &Node, is_on_actor: bool) -> Vec<Marking> {
        let keys: Vec<_> = self.scope.own_keys().collect();
        let names: Vec<_> = keys.iter().map(|key| key.name()).chain(["when"]).collect();
        let entries = self.mistakes.entries(node, &names);
        let (when, tallies) = self.reading(|reader| Arc::<[_]>::from(reader.when(&entries, "when")));
        let marking = |key: &Key| {
            let (node, input) = (*entries.get(key.name())?, self.scope.input(*key));
            let is_signed =
                Mistakes::default().check(node, |text| Ok(plain_signs(text).starts_with(['+', '-']))) != Some(false);
            let to = match input {
                Input::Count { .. } if is_signed => Marked::More(self.number(node)),
                _ => Marked::Value(self.mistakes.check(node, |text| self.scope.value(&input, text))?),
            };
            Some(Marking { when: when.clone(), tallies: tallies.clone(), key: *key, to, is_on_actor })
        };
        keys.iter().filter_map(marking).collect()
    }
}
