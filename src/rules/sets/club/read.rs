//! A club's file, but for the steps of its actions: its units, weapons and moves.

use super::action::{ClubAction, Occasion};
use super::formula::{By, Figure, Formula};
use super::scope::{Column, SEEN_IN_A_MOVE, Scope, Sort};
use super::turn::Activation;
use super::{BASES, BASES_LOST, Club, USUAL_PACE, named_entries, plain_text, read_action, read_turn};
use crate::files::{Body, Entries, Mistakes, Node, Word, pick};
use crate::rules::engine::shorthand::{Role, or_rolled};
use crate::rules::engine::*;
use crate::units::{LengthUnit, Name};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

const VERSION: u32 = 2;
/// Of weapons, of kinds, of a unit's stats, and so on.
const MOST_NAMES: usize = 100;
const MOST_MOUNTED: usize = 8;
#[rustfmt::skip]
const USUAL_KINDS: [Kind; 10] = {
    use Kind::*;
    [Infantry, Cavalry, Truck, Halftrack, ArmouredCar, LightTank, MediumTank, HeavyTank, AntiTankGun, FieldGun]
};
/// The game itself keeps these.
const KEPT: [Key; 7] = [Key::Kind, Key::Weapon, Key::Order, Key::Moving, Key::Fired, Key::Shortfall, Key::Hidden];
#[rustfmt::skip]
const KEPT_ACTIONS: [Action; 9] = {
    use Action::*;
    [Shoot, Move, Board, Barrage, Bombard, OrderCard, Initiative, Draw, Command]
};

struct Reader {
    scope: Scope,
    defaults: Facts,
    mistakes: Mistakes,
}

#[rustfmt::skip]
const KEYS: [&str; 14] = [
    "version", "title", "unit", "kinds", "stats", "flags", "resets", "usual", "move", "weapons", "shoot", "action", "turn",
    "victory",
];

pub fn read(root: &Node, is_wary: bool) -> Result<Club, Mistakes> {
    let mut mistakes = Mistakes::default();
    let entries = mistakes.entries(root, &KEYS);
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
    let activation = entries.get("turn").map(|node| read_turn::activation(node, &mut mistakes)).unwrap_or_default();
    let victory = entries.get("victory").map(|node| read_turn::victory(node, unit, &mut mistakes));
    let mut reader = Reader { scope: Scope::new(unit, is_wary), defaults: Facts::default(), mistakes };
    let sections = [
        ("weapons", "rifle = { range = \"24in\" }"),
        ("move", "infantry = \"6in\""),
        ("usual", "truck = { armour = 2 }"),
        ("action", "morale = { target = \"self\" }"),
    ];
    let [weapons, moves, usual, actions] =
        sections.map(|(key, example)| entries.get(key).map_or(&[][..], |node| reader.named(node, example)));
    reader.declare_units(&entries, weapons, moves);
    if activation.is_by_squads() {
        reader.declare(Key::Activated, Input::Flag);
    }
    let resets = entries.get("resets").map_or(&[][..], |node| node.items());
    let keys: Vec<_> = reader.scope.own_keys().collect();
    let resets = resets.iter().filter_map(|node| reader.mistakes.check(node, |text| Key::pick(text, &keys))).collect();

    let usual = usual.iter().filter_map(|(kind, node)| reader.usual(kind, node)).collect();
    let (moves, move_facts) = reader.moves(moves);
    let mounts = reader.weapons(weapons);
    let Some(shoot) = entries.get("shoot") else { return Err(reader.mistakes) };
    let actions = reader.actions(shoot, actions, activation);
    let Reader { scope: Scope { typed, derived, columns, .. }, defaults, mistakes } = reader;
    let reach = match columns.get("range") {
        Some(Column::Figures { formula, .. }) => Some(formula.clone()),
        _ => None,
    };
    mistakes.or(Club {
        title,
        unit,
        typed,
        derived,
        defaults,
        usual,
        resets,
        moves,
        move_facts,
        reach,
        mounts,
        actions,
        activation,
        victory,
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
        for (key, usual) in [(BASES, 1_u32), (BASES_LOST, 0)].into_iter().filter(|(key, _)| !own.contains(key)) {
            self.defaults.set(key, usual);
            self.declare(key, key.input());
            self.scope.derived.push(key);
        }
    }

    /// What the units of one kind have, unless their own sheets say otherwise.
    fn usual(&mut self, kind: &str, node: &Node) -> Option<(Value, Facts)> {
        let kind = self
            .scope
            .input(Key::Kind)
            .parse(kind, self.scope.unit)
            .map_err(|fault| self.mistakes.add(node, fault))
            .ok()?;
        let keys = Vec::from_iter(self.scope.own_keys().filter(|key| *key == Key::Weapon || !KEPT.contains(key)));
        let entries = self.mistakes.entries(node, &Vec::from_iter(keys.iter().map(Key::name)));
        let value = |key: &Key| {
            Some((
                *key,
                self.mistakes
                    .check(entries.get(key.name())?, |text| self.scope.value(&self.scope.input(*key), text))?,
            ))
        };
        Some((kind, keys.iter().filter_map(value).collect()))
    }

    /// Shooting first, and the rest as the file has them.
    fn actions(&mut self, shoot: &Node, named: &[(String, Node)], activation: Activation) -> Vec<ClubAction> {
        let mut named = Vec::from_iter(named);
        named.sort_by_key(|(_, node)| node.span.start);
        let mut all = vec![(Action::Shoot, shoot)];
        for (name, node) in named {
            match name.parse::<Action>() {
                Ok(action) if KEPT_ACTIONS.contains(&action) || action.word().ends_with("-hits") => self
                    .mistakes
                    .add(node, format!("`{action}` already means something; name it otherwise, and give it a `label`")),
                Ok(action) if all.iter().any(|(own, _)| *own == action) => {
                    self.mistakes.add(node, "it is given twice; keep one")
                }
                Ok(action) => all.push((action, node)),
                Err(fault) => self.mistakes.add(node, fault),
            }
        }
        let (names, mut actions) = (Vec::from_iter(all.iter().map(|(action, _)| *action)), Vec::<ClubAction>::new());
        for (action, node) in all {
            let reader = read_action::Reader { scope: self.scope.clone(), mistakes: &mut self.mistakes };
            let read = reader.action(node, action, &names, actions.first().is_some_and(|shoot| shoot.by_squads));
            if read.after == Some(Occasion::Activation) && !activation.is_by_squads() {
                self.mistakes
                    .add(node, "no squad is ever activated; under [turn], give activation = \"alternate\" or \"bag\"");
            }
            actions.push(read);
        }
        actions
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
        let mut scope = Scope {
            measured: SEEN_IN_A_MOVE,
            has_target: false,
            role: Some(Role::Reach),
            may_roll: true,
            ..self.scope.clone()
        };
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
    /// It gives those that are a list of several, with the weapons in each.
    fn weapons(&mut self, weapons: &[(String, Node)]) -> Vec<(Value, Vec<Value>)> {
        let (input, unit) = (self.scope.input(Key::Weapon), self.scope.unit);
        let mut columns: BTreeMap<String, Vec<(Value, &Node)>> = BTreeMap::new();
        let all = weapons.iter().filter_map(|(name, node)| Some((input.parse(name, unit).ok()?, node)));
        let (mounts, armed): (Vec<_>, Vec<_>) = all.partition(|(_, node)| matches!(node.body, Body::List(_)));
        for &(weapon, node) in &armed {
            for (column, entry) in self.named(node, "range = \"24in\"") {
                columns.entry(column.trim().to_lowercase().replace([' ', '-'], "_")).or_default().push((weapon, entry));
            }
        }
        let read: Vec<_> =
            columns.into_iter().map(|(name, entries)| (self.column(&name, &entries, &armed), name)).collect();
        self.scope.columns = read.into_iter().map(|(column, name)| (name, column)).collect();
        let singles = Vec::from_iter(armed.iter().map(|(weapon, _)| weapon.to_string()));
        let mount = |(mount, node): (Value, &Node)| {
            if !(1..=MOST_MOUNTED).contains(&node.items().len()) {
                self.mistakes.add(node, format!("list 1 to {MOST_MOUNTED} weapons, as in [\"gun\", \"lmg\"]"));
            }
            let places = node.items().iter().filter_map(|item| self.mistakes.check(item, |text| pick(text, &singles)));
            (mount, places.map(|place| armed[place].0).collect())
        };
        mounts.into_iter().map(mount).collect()
    }

    fn column(&mut self, name: &str, entries: &[(Value, &Node)], armed: &[(Value, &Node)]) -> Column {
        let unit = self.scope.unit;
        let flag = |node, mistakes: &mut Mistakes| mistakes.check(node, |text| Input::Flag.parse(text, unit));
        if entries.iter().any(|(_, node)| flag(node, &mut Mistakes::default()).is_some()) {
            let on = entries.iter().filter(|(_, node)| flag(node, &mut self.mistakes) == Some(Value::Flag(true)));
            return Column::Flag(on.map(|(weapon, _)| *weapon).collect());
        }
        let (role, mut sort) = (name == "range").then_some((Role::Reach, Sort::Length)).unzip();
        let mut scope = Scope { used: BTreeSet::new(), role, may_roll: name != "range", ..self.scope.clone() };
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
        let table = Formula::Table {
            by: By::Fact(Fact::Attacker(Key::Weapon)),
            rows,
            other: Some(Arc::new(Formula::Fixed(none))),
        };
        Column::Figures { formula: Arc::new(table), sort, used: scope.used, is_rolled: scope.has_rolled }
    }
}
