//! A club's file, but for its shooting: its units, weapons and moves.

use super::formula::{Figure, Formula};
use super::scope::{Column, SEEN_IN_A_MOVE, SEEN_IN_A_SHOT, Scope, Sort};
use super::{Club, USUAL_PACE, named_entries, plain_text, read_shooting};
use crate::files::{Body, Entries, Mistakes, Node, Word, pick};
use crate::rules::engine::shorthand::{Role, or_rolled};
use crate::rules::engine::*;
use crate::units::{LengthUnit, Name};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

const VERSION: u32 = 1;
/// Of weapons, of kinds, of a unit's stats, and so on.
const MOST_NAMES: usize = 100;
#[rustfmt::skip]
const USUAL_KINDS: [Kind; 10] = {
    use Kind::*;
    [Infantry, Cavalry, Truck, Halftrack, ArmouredCar, LightTank, MediumTank, HeavyTank, AntiTankGun, FieldGun]
};
/// The game itself keeps these.
const KEPT: [Key; 7] = [Key::Kind, Key::Weapon, Key::Order, Key::Moving, Key::Fired, Key::Shortfall, Key::Hidden];

struct Reader {
    scope: Scope,
    defaults: Facts,
    mistakes: Mistakes,
}

pub fn read(root: &Node, is_wary: bool) -> Result<Club, Mistakes> {
    let mut mistakes = Mistakes::default();
    let keys = ["version", "title", "unit", "kinds", "stats", "flags", "resets", "move", "weapons", "shoot"];
    let entries = mistakes.entries(root, &keys);
    if let Some((node, version)) =
        entries.get("version").and_then(|node| Some((node, mistakes.count(node, 1, 1_000_000)?)))
        && version > VERSION
    {
        mistakes.require_version(node, version, VERSION);
        return Err(mistakes);
    }
    for (key, cure) in
        [("title", "title = \"Our rules\""), ("weapons", "a [weapons] section"), ("shoot", "a [[shoot.step]]")]
    {
        if !entries.contains_key(key) {
            mistakes.add(root, format!("`{key}` is missing; add {cure}"));
        }
    }
    let title = entries.get("title").and_then(|node| mistakes.check(node, plain_text)).unwrap_or_default();
    let unit =
        entries.get("unit").and_then(|node| mistakes.check(node, |text| pick(text, &["in", "cm", "mm", "inches"])));
    let unit = [LengthUnit::Inch, LengthUnit::Centimetre, LengthUnit::Millimetre][unit.unwrap_or(0) % 3];
    let (typed, columns, steps, used, role) = Default::default();
    let scope = Scope { unit, typed, measured: SEEN_IN_A_SHOT, has_target: true, columns, steps, used, role, is_wary };
    let mut reader = Reader { scope, defaults: Facts::default(), mistakes };
    let [weapons, moves] = [("weapons", "rifle = { range = \"24in\" }"), ("move", "infantry = \"6in\"")]
        .map(|(key, example)| entries.get(key).map_or(&[][..], |node| reader.named(node, example)));
    reader.declare_units(&entries, weapons, moves);
    let resets = entries.get("resets").map_or(&[][..], |node| node.items());
    let keys: Vec<_> = reader.scope.typed.iter().map(|(key, _)| *key).collect();
    let resets = resets.iter().filter_map(|node| reader.mistakes.check(node, |text| Key::pick(text, &keys))).collect();

    let (moves, move_facts) = reader.moves(moves);
    reader.weapons(weapons);
    let Reader { mut scope, defaults, mut mistakes } = reader;
    let Some(shoot) = entries.get("shoot") else { return Err(mistakes) };
    let shooting = read_shooting::read(shoot, &mut scope, &mut mistakes);
    let reach = match scope.columns.get("range") {
        Some(Column::Figures(formula, ..)) => Some(formula.clone()),
        _ => None,
    };
    mistakes.or(Club {
        title,
        unit,
        typed: scope.typed,
        defaults,
        resets,
        moves,
        move_facts,
        shot_facts: scope.used,
        reach,
        shooting,
        doubts: None,
    })
}

impl Reader {
    fn named<'tree>(&mut self, node: &'tree Node, example: &str) -> &'tree [(String, Node)] {
        let entries = named_entries(node, example, &mut self.mistakes);
        if entries.len() > MOST_NAMES {
            self.mistakes.add(node, format!("this is over the limit of {MOST_NAMES} names; list fewer"));
        }
        &entries[..entries.len().min(MOST_NAMES)]
    }

    /// In lower case, and each once, however it is spelt.
    fn words<'tree>(&mut self, names: impl Iterator<Item = (String, &'tree Node)>) -> Vec<Name> {
        let mut words = Vec::new();
        for (name, node) in names.take(MOST_NAMES + 1) {
            match Name::typed(&name.trim().to_lowercase()) {
                Ok(word) if pick(&word, &words).is_ok() => {
                    self.mistakes.add(node, format!("`{word}` is given twice; keep one"))
                }
                Ok(_) if words.len() == MOST_NAMES => {
                    self.mistakes.add(node, format!("this is over the limit of {MOST_NAMES} names; list fewer"))
                }
                Ok(word) => words.push(word),
                Err(fault) => self.mistakes.add(node, fault),
            }
        }
        words
    }

    fn listed(&mut self, node: &Node) -> Vec<Name> {
        let names: Vec<_> = node
            .items()
            .iter()
            .filter_map(|item| Some((self.mistakes.check(item, |text| Ok(text.into()))?, item)))
            .collect();
        self.words(names.into_iter())
    }

    /// The first word is the usual one.
    fn choice(&mut self, key: Key, words: Vec<Name>, node: Option<&Node>) {
        match (words.first(), node) {
            (Some(usual), _) => self.defaults.set(key, Value::Word(*usual)),
            (None, Some(node)) => self.mistakes.add(node, "this names nothing; give at least one"),
            (None, None) => {}
        }
        self.declare(key, Input::Choice(words));
    }

    fn declare(&mut self, key: Key, input: Input) {
        self.scope.typed.retain(|(known, _)| *known != key);
        self.scope.typed.push((key, input));
    }

    fn declare_units(&mut self, entries: &Entries, weapons: &[(String, Node)], moves: &[(String, Node)]) {
        let kinds = entries
            .get("kinds")
            .map_or_else(|| USUAL_KINDS.map(Kind::word).map(Name::new).into(), |node| self.listed(node));
        let mut in_order: Vec<_> = weapons.iter().collect();
        in_order.sort_by_key(|(_, node)| node.span.start);
        let weapons = self.words(in_order.into_iter().map(|(name, node)| (name.clone(), node)));
        let paces = moves.iter().filter(|(name, _)| pick(name, &kinds).is_err() && pick(name, &[USUAL_PACE]).is_err());
        let paces = self.words(paces.map(|(name, node)| (name.clone(), node)));
        self.choice(Key::Kind, kinds, entries.get("kinds").copied());
        self.choice(Key::Weapon, weapons, entries.get("weapons").copied());
        self.choice(Key::Order, [vec![Name::new(USUAL_PACE)], paces].concat(), None);
        [Key::Figures, Key::Quality, Key::Moving, Key::Fired]
            .into_iter()
            .for_each(|key| self.declare(key, key.input()));
        let mut own = BTreeSet::new();
        for (name, node) in entries.get("stats").map_or(&[][..], |node| self.named(node, "armour = 4")) {
            self.own_key(name, node, &mut own).into_iter().for_each(|key| self.stat(key, node));
        }
        for node in entries.get("flags").map_or(&[][..], |node| node.items()).iter().take(MOST_NAMES) {
            let name = self.mistakes.check(node, |text| Ok(text.to_owned()));
            if let Some(key) = name.and_then(|name| self.own_key(&name, node, &mut own)) {
                self.defaults.set(key, false);
                self.declare(key, Input::Flag);
            }
        }
    }

    fn own_key(&mut self, name: &str, node: &Node, own: &mut BTreeSet<Key>) -> Option<Key> {
        let name = name.trim().to_lowercase().replace([' ', '-'], "_");
        let is_formula_name = name.starts_with(char::is_alphabetic) && !name.contains('.');
        let is_file_key =
            ["name", "base", "height", "count", "id", "units", "squad", "when", "by", "other"].contains(&name.as_str());
        let fault = match Key::named(&name) {
            Ok(key) if KEPT.contains(&key) || Key::MEASURED.contains(&key) || is_file_key => {
                format!("`{name}` already means something; name it otherwise, such as `own_{name}`")
            }
            Ok(_) if !is_formula_name => {
                format!("`{name}` will not do as a name; begin it with a letter, and use no point")
            }
            Ok(key) if own.insert(key) => return Some(key),
            Ok(_) => format!("`{name}` is given twice; keep one"),
            Err(fault) => fault,
        };
        self.mistakes.add(node, fault);
        None
    }

    /// It takes values of the kind that its default has.
    fn stat(&mut self, key: Key, node: &Node) {
        if let Body::List(_) = node.body {
            let words = self.listed(node);
            return self.choice(key, words, Some(node));
        }
        let read = |text: &str| {
            let input = match text.trim() {
                word if word.starts_with(char::is_alphabetic) => Input::Flag,
                length if length.ends_with(|letter: char| !letter.is_ascii_digit() && letter != '+') => Input::Length,
                _ => Input::Count { least: 0, most: MOST_DICE },
            };
            let cure = |fault| format!("{fault}; a stat is a number, a length, true or false, or a list of words");
            self.scope.value(&input, text).map(|value| (input, value)).map_err(|fault| or_rolled(text, cure(fault)))
        };
        let (input, value) =
            self.mistakes.check(node, read).unwrap_or((Input::Count { least: 0, most: MOST_DICE }, Value::Count(0)));
        self.defaults.set(key, value);
        self.declare(key, input);
    }

    /// By kind or by pace, with the facts that they read.
    fn moves(&mut self, entries: &[(String, Node)]) -> (BTreeMap<Name, Arc<Formula>>, BTreeSet<Fact>) {
        let mut scope =
            Scope { measured: SEEN_IN_A_MOVE, has_target: false, role: Some(Role::Reach), ..self.scope.clone() };
        let word = |scope: &Scope, name: &str| {
            [Key::Kind, Key::Order].into_iter().find_map(|key| match scope.input(key).parse(name, scope.unit) {
                Ok(Value::Word(word)) => Some(word),
                _ => None,
            })
        };
        let mut moves = BTreeMap::new();
        for (name, node) in entries {
            let allowance = scope.formula(node, &mut Some(Sort::Length), &mut self.mistakes);
            moves.extend(word(&scope, name).map(|word| (word, allowance)));
        }
        (moves, scope.used)
    }

    /// Each thing said of any weapon becomes a table by weapon. Where one is silent, a number is 0 and a flag is off.
    fn weapons(&mut self, weapons: &[(String, Node)]) {
        let (input, unit) = (self.scope.input(Key::Weapon), self.scope.unit);
        let mut columns: BTreeMap<String, Vec<(Value, &Node)>> = BTreeMap::new();
        let armed: Vec<_> =
            weapons.iter().filter_map(|(name, node)| Some((input.parse(name, unit).ok()?, node))).collect();
        for &(weapon, node) in &armed {
            for (column, entry) in self.named(node, "range = \"24in\"") {
                columns.entry(column.trim().to_lowercase().replace([' ', '-'], "_")).or_default().push((weapon, entry));
            }
        }
        let read: Vec<_> =
            columns.into_iter().map(|(name, entries)| (self.column(&name, &entries, &armed), name)).collect();
        self.scope.columns = read.into_iter().map(|(column, name)| (name, column)).collect();
    }

    fn column(&mut self, name: &str, entries: &[(Value, &Node)], armed: &[(Value, &Node)]) -> Column {
        let unit = self.scope.unit;
        let flag = |node, mistakes: &mut Mistakes| mistakes.check(node, |text| Input::Flag.parse(text, unit));
        if entries.iter().any(|(_, node)| flag(node, &mut Mistakes::default()).is_some()) {
            let on = entries.iter().filter(|(_, node)| flag(node, &mut self.mistakes) == Some(Value::Flag(true)));
            return Column::Flag(on.map(|(weapon, _)| *weapon).collect());
        }
        let (role, mut sort) = (name == "range").then_some((Role::Reach, Sort::Length)).unzip();
        let mut scope = Scope { used: BTreeSet::new(), role, ..self.scope.clone() };
        let rows: Vec<_> = entries
            .iter()
            .map(|(weapon, node)| (*weapon, scope.formula(node, &mut sort, &mut self.mistakes)))
            .collect();
        let sort = sort.unwrap_or(Sort::Number);
        for (_, node) in armed.iter().filter(|(weapon, _)| name == "range" && rows.iter().all(|(has, _)| has != weapon))
        {
            self.mistakes.add(node, "it has no `range`, as the other weapons do; give it one");
        }
        let none = if sort == Sort::Number { Figure::Number(0) } else { Figure::Length(Length::ZERO) };
        let table =
            Formula::Table { by: Fact::Attacker(Key::Weapon), rows, other: Some(Arc::new(Formula::Fixed(none))) };
        Column::Figures(Arc::new(table), sort, scope.used)
    }
}
