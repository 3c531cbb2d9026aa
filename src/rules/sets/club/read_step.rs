//! One step of dice in a club's file.

use super::action::{FIRST_TALLY, ONCE, SHOTS};
use super::formula::{Figure, Formula};
use super::read_action::{Reader, items};
use super::step::{Change, Fate, Keeps, Modification, Reroll, Step};
use super::syntax::dice_of;
use super::{named_entries, plain_text};
use crate::files::{Entries, Mistakes, Node, pick, whole_number};
use crate::rules::engine::shorthand::{Role, faces};
use crate::rules::engine::*;
use crate::units::Name;
use std::ops::RangeInclusive;
use std::sync::Arc;

const MOST_OUTCOMES: usize = 6;
const USUAL_EXPLOSIONS: u32 = 3;
const MOST_EXPLOSIONS: u32 = 8;
const CHANGES: [(&str, Change); 3] =
    [("add", Change::Roll), ("add_dice", Change::Dice), ("times_dice", Change::TimesDice)];
#[rustfmt::skip]
const KEYS: [&str; 16] = [
    "name", "for", "when", "sides", "dice", "need", "under", "outcomes", "modifiers", "keep", "reroll", "reroll_when",
    "natural", "explode", "explode_times", "then",
];

/// One face, or a run of them.
fn named_faces(text: &str, best: u32) -> Result<RangeInclusive<u32>, String> {
    faces(text, best).map_or_else(|| whole_number(text, 1, best).map(|face| face..=face), Ok)
}

fn lower_name(text: &str) -> Result<String, String> {
    Name::typed(&text.trim().to_lowercase()).map(|name| name.to_string())
}

impl Reader<'_> {
    /// The tally that a step or an outcome of that name fills.
    pub(super) fn tally(&mut self, node: &Node, steps: &[Step], also: Option<(&str, usize)>) -> Option<usize> {
        let fates = steps.iter().flat_map(|step| &step.outcomes).map(|fate| (fate.name.as_str(), fate.tally));
        let (names, tallies): (Vec<_>, Vec<_>) = fates.chain(also).unzip();
        self.mistakes.check(node, |text| pick(text, &names)).map(|place| tallies[place])
    }

    pub(super) fn step(&mut self, node: &Node, before: &[Step]) -> Step {
        let entries = self.mistakes.entries(node, &KEYS);
        let keeps = entries
            .get("keep")
            .and_then(|node| self.mistakes.check(node, |text| pick(text, &["successes", "failures", "score"])));
        let keeps = [Keeps::Successes, Keeps::Failures, Keeps::Score][keeps.unwrap_or(0)];
        self.check_keys(node, &entries, keeps, before.is_empty());
        let name = entries.get("name").and_then(|node| self.mistakes.check(node, lower_name)).unwrap_or("hit".into());
        let die = |text: &str| {
            let sides = || whole_number(text.trim().trim_start_matches(['d', 'D']), *SIDES.start(), *SIDES.end());
            dice_of(&text.trim().to_lowercase()).unwrap_or_else(|| Ok(Sum { count: 1, sides: sides()? as u16 }))
        };
        let throw =
            entries.get("sides").and_then(|node| self.mistakes.check(node, die)).unwrap_or(Sum { count: 1, sides: 6 });
        let (best, spare) = (*throw.range().end(), before.last().map_or(FIRST_TALLY, |step| step.kept() + 1));
        let from = entries
            .get("for")
            .filter(|_| !before.is_empty())
            .and_then(|node| self.tally(node, before, Some(("once", ONCE))));
        let from = from.or(before.last().map(Step::kept)).unwrap_or(SHOTS);
        let feeder = before.iter().find(|step| step.outcomes.iter().any(|fate| fate.tally == from));
        let naturals =
            entries.get("natural").map_or(&[][..], |node| named_entries(node, "1 = \"fails\"", self.mistakes));
        let explodes = entries.get("explode").map(|node| self.faces(node, best)).unwrap_or_default();
        let explosions = entries.get("explode_times").and_then(|node| self.mistakes.count(node, 1, MOST_EXPLOSIONS));
        Step {
            purpose: Name::new(&format!("to {name}")),
            from,
            root: feeder.map_or(from, |step| step.root),
            spare,
            when: self.when(&entries, "when"),
            throw,
            dice: entries.get("dice").map(|node| self.rolled(node, super::scope::Sort::Number)),
            outcomes: self.outcomes(&entries, name, best, spare + 2, before),
            keeps,
            is_under: entries.contains_key("under"),
            modifiers: items(&entries, "modifiers").iter().filter_map(|node| self.modification(node)).collect(),
            reroll: entries.get("reroll").map(|node| (self.reroll(node, best), self.when(&entries, "reroll_when"))),
            naturals: naturals.iter().flat_map(|(face, node)| self.natural(face, node, best)).collect(),
            explosions: if explodes.is_empty() { 0 } else { explosions.unwrap_or(USUAL_EXPLOSIONS) },
            explodes,
            then: entries
                .get("then")
                .and_then(|node| self.mistakes.check(node, |text| named_faces(text, best)))
                .map(|it| *it.start()),
        }
    }

    fn check_keys(&mut self, node: &Node, entries: &Entries, keeps: Keeps, is_first: bool) {
        let scores = ["need", "under", "outcomes"].into_iter().filter(|key| entries.contains_key(key)).count();
        let missing =
            [("name", "\"hit\"", !entries.contains_key("name")), ("need", "4", scores == 0 && keeps != Keeps::Score)];
        for (key, example, _) in missing.into_iter().filter(|(.., is_missing)| *is_missing) {
            self.mistakes.add(node, format!("this step has no `{key}`; add one, as in {key} = {example}"));
        }
        if scores > usize::from(keeps != Keeps::Score) {
            self.mistakes
                .add(node, "a step has one of `need`, `under`, `outcomes` and keep = \"score\"; give just one");
        }
        let is_plain = entries.contains_key("need") && keeps == Keeps::Successes;
        let unscored = "a step that keeps its score has no successes; leave this out";
        let faults = [
            ("when", is_first, "the first step is always rolled; use the action's `require` or `refuse`"),
            ("for", is_first, "the first step rolls for the shots; leave this out"),
            (
                "reroll_when",
                !entries.contains_key("reroll"),
                "nothing is rolled again; add `reroll`, as in reroll = \"failures\"",
            ),
            ("explode_times", !entries.contains_key("explode"), "no face explodes; add `explode`, as in explode = 6"),
            ("then", !is_plain, "a second die follows only a `need` whose successes are kept; leave this out"),
            ("outcomes", keeps == Keeps::Failures, "each outcome is kept by its own name; leave `keep` out"),
            ("reroll", keeps == Keeps::Score, unscored),
            ("natural", keeps == Keeps::Score, unscored),
            ("explode", keeps == Keeps::Score, unscored),
        ];
        for (key, _, fault) in faults.into_iter().filter(|(_, applies, _)| *applies) {
            entries.get(key).into_iter().for_each(|node| self.mistakes.add(node, fault));
        }
    }

    fn score(&mut self, node: &Node, best: u32) -> Arc<Formula> {
        self.scope.role = Some(Role::Need(best));
        let score = self.number(node);
        self.scope.role = None;
        score
    }

    fn outcomes(&mut self, entries: &Entries, name: String, best: u32, first: usize, before: &[Step]) -> Vec<Fate> {
        let Some(node) = entries.get("outcomes") else {
            let score = entries
                .get("need")
                .map(|node| self.score(node, best))
                .or(entries.get("under").map(|node| self.number(node)));
            return vec![Fate {
                name,
                tally: first,
                score: score.unwrap_or(Arc::new(Formula::Fixed(Figure::Number(0)))),
            }];
        };
        let mut listed = Vec::from_iter(named_entries(node, "shaken = 5, kill = 6", self.mistakes));
        listed.sort_by_key(|(_, node)| node.span.start);
        if !(2..=MOST_OUTCOMES).contains(&listed.len()) {
            self.mistakes
                .add(node, format!("give 2 to {MOST_OUTCOMES} outcomes, each with its least score, the mildest first"));
        }
        let mut fates = Vec::new();
        for ((name, node), tally) in listed.into_iter().take(MOST_OUTCOMES).zip(first..) {
            let name = name.trim().to_lowercase().replace([' ', '-'], "_");
            let mut taken = before.iter().flat_map(|step| &step.outcomes).chain(&fates);
            match Name::typed(&name) {
                Err(fault) => self.mistakes.add(node, fault),
                _ if self.scope.clone().meaning(&name).is_ok()
                    || taken.any(|it: &Fate| it.name == name)
                    || super::RESULTS.contains(&&*name) =>
                {
                    self.mistakes.add(node, format!("`{name}` already means something; name the outcome otherwise"))
                }
                _ => {}
            }
            fates.push(Fate { name, tally, score: self.score(node, best) });
        }
        fates.extend(fates.is_empty().then(|| Fate { name, tally: first, score: Arc::new(Formula::Never) }));
        fates
    }

    fn faces(&mut self, node: &Node, best: u32) -> Vec<u32> {
        node.items()
            .iter()
            .filter_map(|item| self.mistakes.check(item, |text| named_faces(text, best)))
            .flatten()
            .collect()
    }

    fn reroll(&mut self, node: &Node, best: u32) -> Reroll {
        let is_word = |text: &str| Ok(text.trim().starts_with(char::is_alphabetic));
        if Mistakes::default().check(node, is_word) == Some(true) {
            let chosen = self.mistakes.check(node, |text| pick(text, &["failures", "successes"]));
            return if chosen == Some(1) { Reroll::Successes } else { Reroll::Failures };
        }
        Reroll::Faces(self.faces(node, best))
    }

    fn natural(&mut self, face: &str, node: &Node, best: u32) -> Vec<(u32, u32)> {
        let read = |text: &str| {
            let counts =
                whole_number(text, 0, 10).or_else(|_| pick(text, &["fails", "succeeds"]).map(|index| index as u32))?;
            Ok(named_faces(face, best)?.map(|face| (face, counts)).collect())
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
}
