mod club;
mod facts;
mod files;
mod fuzz;
mod games;
mod odds;
mod stored;
mod switches;
mod whole_games;

use super::engine::*;
use crate::files::Word;
use crate::table::{Base, Change, Footprint, Piece, Terrain, Troops, Unit};
use crate::units::{TablePoint, UnitId};

/// A game in progress, driven as the app drives one.
struct Game {
    rules: HouseRules,
    forces: Forces,
    battle: Battle,
    troops: Troops,
    terrain: Terrain,
}

impl Game {
    fn new(ruleset: &Ruleset, pieces: Vec<Piece>) -> Self {
        Self {
            rules: HouseRules::standard(ruleset),
            forces: Forces::empty(ruleset),
            battle: Battle::default(),
            troops: Troops::default(),
            terrain: Terrain::new(pieces),
        }
    }

    fn field(&self) -> RulesContext<'_> {
        let Self { rules, forces, battle, troops, terrain } = self;
        RulesContext { rules, forces, battle, troops, terrain, calibration: None }
    }

    /// A base 1 in across, of no side.
    fn stand(&mut self, x: f64, y: f64) -> UnitId {
        let at = TablePoint::new(x, y);
        self.place(Base::declared(Footprint::round(at, 1.0), self.terrain.ground_at(at)))
    }

    fn place(&mut self, base: Base) -> UnitId {
        let id = self.troops.next_id();
        self.troops.see(&[Change::Appeared { unit: id, base }]);
        id
    }

    /// `sheet` is such as `weapon=lmg quality=veteran`.
    fn enlist(&mut self, unit: UnitId, side: usize, squad: &str, sheet: &str) -> UnitId {
        let sheet = self.declared(sheet).map(|(fact, value)| (fact.key(), value)).collect();
        self.forces.enlist(&[unit], side, squad, &sheet);
        unit
    }

    fn add(&mut self, [x, y]: [f64; 2], side: usize, squad: &str, sheet: &str) -> UnitId {
        let unit = self.stand(x, y);
        self.enlist(unit, side, squad, sheet)
    }

    fn declared(&self, text: &str) -> impl Iterator<Item = (Fact, Value)> {
        text.split_whitespace().map(|one| self.rules.ruleset().declaration(one).unwrap())
    }

    fn order(&self, action: Action, units: &[UnitId], overrides: &str) -> Order {
        let order = Order::new(action, units.first().copied(), units.get(1).copied());
        Order { overrides: self.declared(overrides).collect(), ..order }
    }

    fn aimed(&self, action: Action, unit: UnitId, aim: [f64; 2], overrides: &str) -> Order {
        Order { aim: Some(aim.into()), ..self.order(action, &[unit], overrides) }
    }

    fn propose(&self, order: &Order) -> Proposal {
        self.field().propose(order).unwrap()
    }

    fn ask(&self, action: Action, units: &[UnitId], overrides: &str) -> Proposal {
        self.propose(&self.order(action, units, overrides))
    }

    #[track_caller]
    fn play(&mut self, order: &Order, faces: &[u16]) -> Resolution {
        let proposal = self.propose(order);
        let entered = proposal.ruling.dice.as_ref().map(|dice| dice.enter(faces));
        let Some(Ok(Entered::Done(roll))) = entered else { panic!("{entered:?}: {:?}", proposal.ruling.lines()) };
        let resolution = self.field().resolve(&proposal, &roll);
        let stored = serde_json::to_string(&resolution).unwrap();
        assert_eq!(serde_json::from_str::<Resolution>(&stored).unwrap(), resolution);
        self.apply(&resolution.effects);
        resolution
    }

    #[track_caller]
    fn act(&mut self, action: Action, units: &[UnitId], overrides: &str, faces: &[u16]) -> Resolution {
        self.play(&self.order(action, units, overrides), faces)
    }

    fn apply(&mut self, effects: &[Effect]) {
        effects.iter().for_each(|effect| self.battle.apply(effect));
    }

    fn placed(&mut self, unit: UnitId) -> &mut Unit {
        self.troops.get_mut(unit).unwrap()
    }

    /// A move as the camera reports one.
    fn shift(&mut self, unit: UnitId, to: [f64; 2]) -> MoveCheck {
        let (to, placed) = (TablePoint::from(to), self.placed(unit));
        let before = *placed;
        (placed.came_from, placed.front_deg, placed.base.footprint.at) = (Some(before.base.footprint.at), None, to);
        let check = self.field().check_move(&before, None);
        self.apply(&check.effects);
        check
    }

    /// Takes steps until the heading is reached.
    #[track_caller]
    fn step_to(&mut self, heading: &str) {
        let mut passed = Vec::new();
        while self.heading() != heading {
            passed.push(self.heading());
            assert!(passed.len() < 12, "{passed:?}");
            self.apply(&self.field().next_step());
        }
    }

    /// The first that the turn panel offers.
    fn next_order(&self) -> Order {
        self.field().advice().orders.remove(0).1
    }

    fn heading(&self) -> String {
        self.field().advice().heading
    }

    fn status(&self, unit: UnitId) -> String {
        self.field().status(unit).join(", ")
    }
}

/// As `hard (measured)`.
#[track_caller]
fn fact(proposal: &Proposal, name: &str) -> String {
    let line = proposal.facts.iter().find(|line| line.fact.short_name() == name).unwrap();
    format!("{} ({})", line.value.map_or("none".into(), |value| value.to_string()), line.source.label())
}

#[track_caller]
fn mentions<S: AsRef<str> + std::fmt::Debug>(lines: &[S], words: &str) {
    assert!(lines.iter().any(|line| line.as_ref().contains(words)), "no `{words}` in {lines:?}");
}

#[test]
fn the_engine_names_no_ruleset() {
    let plain = |text: &str| text.to_lowercase().replace(['-', '_'], "");
    let names = Ruleset::ALL.iter().flat_map(|ruleset| [plain(&ruleset.to_string()), plain(ruleset.title())]);
    let names: Vec<_> = names.chain(["sets::".into(), "formats::".into()]).collect();
    let (mut paths, mut read) = (vec![std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("src/rules/engine")], 0);
    while let Some(path) = paths.pop() {
        if path.is_dir() {
            paths.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
            continue;
        }
        let text = plain(&std::fs::read_to_string(&path).unwrap());
        assert_eq!(names.iter().find(|name| text.contains(*name)), None, "{}", path.display());
        read += 1;
    }
    assert!(read >= 20, "{read}");
}
