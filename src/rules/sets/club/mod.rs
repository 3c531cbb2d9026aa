//! A club's own ruleset, read from one file: weapons, moves, and shooting as steps of dice.

mod formula;
mod play;
mod read;
mod read_shooting;
mod scope;
mod shooting;
mod syntax;

use crate::files::{Body, Mistakes, Node};
use crate::rules::engine::*;
use crate::units::{LengthUnit, Name};
use formula::Formula;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub const ID: &str = "club";
pub const EXAMPLE: &str = include_str!("example.toml");
const MOST_BYTES: usize = 64 << 10;
const USUAL_PACE: &str = "move";
const DEFINITION: Definition = Definition {
    id: ID,
    values: include_str!("values.toml"),
    forces: include_str!("forces.toml"),
    kinds: &[],
    ..Definition::BLANK
};

pub struct Club {
    title: String,
    unit: LengthUnit,
    typed: Vec<(Key, Input)>,
    defaults: Facts,
    /// The markers that come off at each new turn.
    resets: Vec<Key>,
    /// By kind, or by the name of a pace.
    moves: BTreeMap<Name, Arc<Formula>>,
    move_facts: BTreeSet<Fact>,
    shot_facts: BTreeSet<Fact>,
    /// The weapons' `range`.
    reach: Option<Arc<Formula>>,
    shooting: shooting::Shooting,
    /// Figures that may not mean what they are read as. Only a file that a game has kept is played with any.
    doubts: Option<Mistakes>,
}

/// Whether a file sets out rules of its own, and does not change those of another ruleset.
pub fn is_club_file(root: &Node) -> bool {
    let entries = |node, names| Mistakes::default().entries(node, names);
    let top = entries(root, &["title", "shoot"]);
    top.contains_key("title") || top.get("shoot").is_some_and(|shoot| !entries(shoot, &["step"]).is_empty())
}

pub fn ruleset(source: &str) -> Result<Ruleset, Mistakes> {
    let (ruleset, club) = load(source)?;
    club.doubts.clone().map_or(Ok(ruleset), Err)
}

/// Takes a file in spite of its doubts, since a game that holds it must open.
pub fn load(source: &str) -> Result<(Ruleset, Arc<Club>), Mistakes> {
    if source.len() > MOST_BYTES {
        return Err("the file is over the limit of 64 KB; check that it is the right one".to_string().into());
    }
    let root = Node::from_toml(source)?;
    let club = read::read(&root, true).or_else(|faults| match read::read(&root, false) {
        Ok(club) => Ok(Club { doubts: Some(faults), ..club }),
        Err(_) => Err(faults),
    })?;
    let club = Arc::new(club);
    Ok((Ruleset(&DEFINITION, Some(club.clone().set_out(source).into())), club))
}

pub fn rules_of(ruleset: &Ruleset) -> Option<Arc<Club>> {
    ruleset.1.as_ref()?.rules.clone().downcast().ok()
}

impl Club {
    fn set_out(self: Arc<Self>, source: &str) -> ClubFile {
        let spec = |action, label, needs, always: &[Fact], used: &BTreeSet<Fact>| {
            let facts: BTreeSet<_> = used.iter().chain(always).copied().collect();
            let of =
                |whose: fn(Key) -> Fact| facts.iter().filter(|it| whose(it.key()) == **it).map(|it| it.key()).collect();
            (ActionSpec::new(action, label, needs), [Fact::Measured, Fact::Attacker, Fact::Target].map(of))
        };
        let in_a_shot = [Fact::Measured(Key::Range), Fact::Measured(Key::FriendInLine), Fact::Attacker(Key::Weapon)];
        let in_a_move = [Fact::Measured(Key::Distance), Fact::Attacker(Key::Kind), Fact::Attacker(Key::Order)];
        let actions = vec![
            spec(Action::Shoot, "Shoot", Needs::Target, &in_a_shot, &self.shot_facts),
            spec(Action::Move, "Move", Needs::Path, &in_a_move, &self.move_facts),
        ];
        let is_read = |key: &Key| self.shot_facts.iter().chain(&self.move_facts).any(|fact| fact.key() == *key);
        let keys = self.typed.iter().map(|(key, _)| *key).filter(|key| *key != Key::Quality || is_read(key));
        let without = |left_out: &[Key]| keys.clone().filter(|key| !left_out.contains(key)).collect();
        ClubFile {
            source: source.into(),
            title: self.title.clone(),
            unit: self.unit,
            actions,
            sheet: without(&[Key::Order, Key::Moving, Key::Fired]),
            markers: without(&[Key::Kind, Key::Weapon, Key::Quality]),
            typed: self.typed.clone(),
            rules: self.clone(),
        }
    }
}

/// The entries of a table whose names are the club's own.
fn named_entries<'tree>(node: &'tree Node, example: &str, mistakes: &mut Mistakes) -> &'tree [(String, Node)] {
    let Body::Table(entries) = &node.body else {
        mistakes.add(node, format!("give named values here, as in {{ {example} }}"));
        return &[];
    };
    entries
}

fn plain_text(text: &str) -> Result<String, String> {
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    if !(1..=120).contains(&text.chars().count()) || text.contains(char::is_control) {
        return Err("give plain text, up to the limit of 120 characters".into());
    }
    Ok(text)
}
