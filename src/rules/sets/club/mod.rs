//! A club's own ruleset, read from one file: its units, weapons and moves, its actions as steps of dice, and its turn.

mod action;
mod formula;
mod moves;
mod observe;
mod play;
mod read;
mod read_action;
mod read_step;
mod read_turn;
mod results;
mod scope;
mod step;
mod syntax;
mod turn;
mod volleys;

use crate::files::{Body, Mistakes, Node};
use crate::rules::engine::*;
use crate::units::{LengthUnit, Name};
use action::ClubAction;
use formula::{Bindings, Formula};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use turn::Activation;

macro_rules! examples {
    ($($id:literal),+) => {
        [$(Example {
            id: $id,
            rules: include_str!(concat!("examples/", $id, ".toml")),
            forces: include_str!(concat!("examples/", $id, "-forces.toml")),
        }),+]
    };
}

/// A whole game, to play as it is or to start a club's file from.
pub struct Example {
    pub id: &'static str,
    pub rules: &'static str,
    pub forces: &'static str,
}

pub const ID: &str = "club";
/// The least that makes a file, with its comments.
pub const EXAMPLE: &str = include_str!("example.toml");
pub const EXAMPLES: [Example; 4] = examples!("platoon", "company", "skirmish", "section");
/// The bases that a unit's squad still has, and has lost.
const BASES: Key = Key::Coined(Name::new("bases"));
const BASES_LOST: Key = Key::Coined(Name::new("bases_lost"));
/// The quantities that any roll may have.
const RESULTS: [&str; 5] = [HITS.name(), LOSSES.name(), CASUALTIES.name(), DESTROYED.name(), PASSES.name()];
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
    /// Those of them that the game works out.
    derived: Vec<Key>,
    defaults: Facts,
    /// By kind.
    usual: Vec<(Value, Facts)>,
    /// The markers that come off at each new turn.
    resets: Vec<Key>,
    /// By kind, or by the name of a pace.
    moves: BTreeMap<Name, Arc<Formula>>,
    move_facts: BTreeSet<Fact>,
    /// The weapons' `range`.
    reach: Option<Arc<Formula>>,
    /// The weapons that are a list of several.
    mounts: Vec<(Value, Vec<Value>)>,
    /// Shooting comes first.
    actions: Vec<ClubAction>,
    activation: Activation,
    victory: Option<Victory>,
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
    /// The one of that name, or whose template it is the roll under.
    fn action(&self, action: Action) -> Option<&ClubAction> {
        self.actions
            .iter()
            .find(|it| it.action == action || it.blast.as_ref().is_some_and(|blast| blast.hits == action))
    }

    fn amount(&self) -> fn(Length) -> Amount {
        if self.unit == LengthUnit::Inch { Amount::Inches } else { Amount::Millimetres }
    }

    fn usual_for(&self, kind: Option<Value>) -> Option<&Facts> {
        let kind = kind.or(self.defaults.get(Key::Kind));
        self.usual.iter().find(|(own, _)| Some(*own) == kind).map(|(_, facts)| facts)
    }

    /// What nobody gave of a unit is what its kind usually has.
    fn known(&self, judge: &Judge) -> Bindings {
        let mut known = Bindings::new(judge.measured.iter().map(|(key, value)| (Fact::Measured(key), value)));
        for (facts, whose) in [(&judge.attacker, Fact::Attacker as fn(Key) -> Fact), (&judge.target, Fact::Target)] {
            let usual = self.usual_for(facts.get(Key::Kind)).into_iter().flat_map(Facts::iter);
            let all = facts.iter().chain(usual.filter(|(key, _)| !judge.is_given(whose(*key))));
            known.facts.extend(all.map(|(key, value)| (whose(key), value)));
        }
        Bindings { edge_is_beyond: judge.general.g2_edge_in_farther_band, ..known }
    }

    fn known_in(&self, context: &ActionContext) -> Bindings {
        Bindings::new(context.spec.facts().filter_map(|fact| Some((fact, context.get(fact)?))))
    }

    /// The same facts, once for each weapon that the base has.
    fn for_each_weapon(&self, known: Bindings) -> impl Iterator<Item = Bindings> + use<> {
        let fact = Fact::Attacker(Key::Weapon);
        let with = |weapon: &Value| {
            let mut known = known.clone();
            known.facts.insert(fact, *weapon);
            known
        };
        match self.mounts.iter().find(|(mount, _)| Some(mount) == known.facts.get(&fact)) {
            Some((_, weapons)) => weapons.iter().map(with).collect(),
            None => vec![known],
        }
        .into_iter()
    }

    fn specs(&self) -> Vec<(ActionSpec<'static>, String, [Vec<Key>; 3])> {
        let spec = |action, label: &str, needs, always: &[Fact], used: &BTreeSet<Fact>| {
            let kinds = used.iter().filter(|_| !self.usual.is_empty()).filter_map(|fact| match fact {
                Fact::Measured(_) => None,
                Fact::Attacker(_) => Some(Fact::Attacker(Key::Kind)),
                Fact::Target(_) => Some(Fact::Target(Key::Kind)),
            });
            let facts: BTreeSet<_> = used.iter().chain(always).copied().chain(kinds).collect();
            let of =
                |whose: fn(Key) -> Fact| facts.iter().filter(|it| whose(it.key()) == **it).map(|it| it.key()).collect();
            (
                ActionSpec::new(action, "", needs),
                label.to_owned(),
                [Fact::Measured, Fact::Attacker, Fact::Target].map(of),
            )
        };
        let in_a_shot = [Fact::Measured(Key::Range), Fact::Measured(Key::FriendInLine), Fact::Attacker(Key::Weapon)];
        let in_a_move = [Fact::Measured(Key::Distance), Fact::Attacker(Key::Kind), Fact::Attacker(Key::Order)];
        let mut specs = Vec::new();
        for it in &self.actions {
            let mut own = spec(it.action, &it.label, it.needs(), if it.is_own { &[] } else { &in_a_shot }, &it.facts);
            own.0.companion = it.blast.as_ref().map(|blast| blast.hits);
            let hits = own
                .0
                .companion
                .map(|hits| spec(hits, &format!("{}, its hits", it.label), Needs::Target, &in_a_shot[2..], &it.facts));
            specs.extend([own].into_iter().chain(hits));
        }
        specs.insert(1, spec(Action::Move, "Move", Needs::Path, &in_a_move, &self.move_facts));
        let of_sides = |action, label, facts| spec(action, label, Needs::Nothing, facts, &BTreeSet::new());
        specs.extend(self.activation.has_dice_off().then(|| of_sides(Action::Initiative, "Dice to start", &[])));
        specs.extend(
            (self.activation == Activation::Bag)
                .then(|| of_sides(Action::Draw, "Draw an order die", &play::IN_THE_BAG)),
        );
        specs
    }

    fn set_out(self: Arc<Self>, source: &str) -> ClubFile {
        let read = || self.actions.iter().flat_map(|action| &action.facts).chain(&self.move_facts);
        let keys = self.typed.iter().map(|(key, _)| *key).filter(|key| !self.derived.contains(key));
        let keys = keys.filter(|key| *key != Key::Quality || read().any(|fact| fact.key() == *key));
        let without = |left_out: &[Key]| keys.clone().filter(|key| !left_out.contains(key)).collect();
        let of_play = [Key::Order, Key::Moving, Key::Fired, Key::Activated];
        ClubFile {
            source: source.into(),
            title: self.title.clone(),
            unit: self.unit,
            actions: self.specs(),
            losses: self.actions.iter().filter_map(|action| Some(action.result.remove.as_ref()?.key)).collect(),
            victory: self.victory,
            sheet: without(&of_play[..3 + usize::from(self.activation.is_by_squads())]),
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
