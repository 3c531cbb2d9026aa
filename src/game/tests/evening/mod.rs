//! The rules as players meet them in a game: by commands, photos and views alone.

mod battlers;
mod blaze_away;
mod club;
mod comrades;
mod d6;
mod hulls;
mod moves;
mod offers;
mod ostfront;
mod questions;
mod random;
mod ready;
mod referee;
mod secrets;
mod simples;
mod stored;
mod undo;
mod victory;

use super::log::man;
use crate::game::{Command, Game, Opening, Player, View};
use crate::record::Question;
use crate::rules::{HouseRules, Key, Order, Proposal, Resolution, Ruleset};
use crate::table::{Base, BaseSpec, Change, Footprint, Kind, Piece, Rim, Shape, Terrain};
use crate::units::{Measured, TablePoint, UnitId};
use crate::vision::photo::{NamedPhoto, Photo};
use crate::vision::track::{Update, simulation::camera};
use serde_json::json;

type At = [f64; 2];

struct Evening(Game);

fn piece(kind: Kind, corners: [f64; 4]) -> Piece {
    Piece::block(kind, kind.usual_height_in(), corners)
}

fn oblong(at: At, size_in: [f64; 2], angle_deg: f64) -> Base {
    Base { rim: Rim::Fitted, ..Base::declared(BaseSpec { shape: Shape::Rect, size_in }.at(at.into(), angle_deg), 0.0) }
}

impl Evening {
    fn new(ruleset: &Ruleset, pieces: Vec<Piece>) -> Self {
        let mut game = Game::default();
        let (calibration, terrain) = (Some(camera([72.0, 48.0], [0.0; 2])), Some(Terrain::new(pieces)));
        game.set_up(Opening { calibration, terrain, rules: Some(HouseRules::standard(ruleset)), ..Opening::default() })
            .unwrap();
        Self(game)
    }

    fn view(&self) -> View {
        self.0.view(Player::Table)
    }

    fn ruleset(&self) -> Ruleset {
        self.0.state().rules.as_ref().unwrap().ruleset().clone()
    }

    /// Gives all that the players are then told.
    #[track_caller]
    fn send(&mut self, command: Command) -> String {
        self.0.play(command);
        self.view().just_now.join("\n")
    }

    fn photograph(&mut self, changes: Vec<Change>, appeared: Vec<Base>) -> String {
        let photo = Photo::from_pixels(image::RgbImage::new(16, 16)).into();
        let update = Update { changes, appeared, ..Update::nothing(self.0.state().calibration.as_ref().unwrap()) };
        self.0
            .accept(&NamedPhoto { name: "table.jpg".into(), photo, file_bytes: None, deliberate: true }, update)
            .unwrap();
        self.view().just_now.join("\n")
    }

    fn put(&mut self, base: Base) -> UnitId {
        let unit = self.0.state().troops.next_id();
        self.photograph(Vec::new(), vec![base]);
        unit
    }

    /// `sheet` is such as `weapon=lmg quality=veteran`.
    fn enlist(&mut self, base: Base, side: usize, squad: &str, sheet: &str) -> UnitId {
        let unit = self.put(base);
        let sheet =
            self.order("shoot", &[], sheet).overrides.iter().map(|(fact, value)| (fact.key(), *value)).collect();
        self.0.play(Command::Enlist { units: vec![unit], side, squad: squad.into(), sheet });
        unit
    }

    fn add(&mut self, [x, y]: At, side: usize, squad: &str, sheet: &str) -> UnitId {
        self.enlist(man(x, y), side, squad, sheet)
    }

    fn base(&self, unit: UnitId) -> Base {
        self.0.state().troops.get(unit).unwrap().base
    }

    fn change(&self, unit: UnitId, base: Base) -> Change {
        let from = self.base(unit).footprint.at;
        let distance = Measured { inches: from.distance_to(base.footprint.at), uncertainty_in: 0.05 };
        Change::Moved { unit, from, base, distance }
    }

    fn see_all(&mut self, moves: &[(UnitId, At)]) -> String {
        let moved = |&(unit, to): &(UnitId, At)| {
            let base = self.base(unit);
            self.change(unit, Base { footprint: Footprint { at: to.into(), ..base.footprint }, ..base })
        };
        self.photograph(moves.iter().map(moved).collect(), Vec::new())
    }

    fn see(&mut self, unit: UnitId, to: At) -> String {
        self.see_all(&[(unit, to)])
    }

    fn drag(&mut self, unit: UnitId, to: At) -> String {
        self.send(Command::Move { unit, to: to.into() })
    }

    fn switch(&mut self, key: &str, on: bool) {
        self.0.play(Command::Switch { key: key.into(), on });
    }

    #[track_caller]
    fn order(&self, action: &str, units: &[UnitId], overrides: &str) -> Order {
        let overrides = overrides.split_whitespace().map(|one| self.ruleset().declaration(one).unwrap()).collect();
        Order { overrides, ..Order::new(action.parse().unwrap(), units.first().copied(), units.get(1).copied()) }
    }

    fn along(&self, unit: UnitId, path: &[At], overrides: &str) -> Order {
        Order { path: path.iter().copied().map(TablePoint::from).collect(), ..self.order("move", &[unit], overrides) }
    }

    fn aimed(&self, action: &str, unit: UnitId, aim: At) -> Order {
        Order { aim: Some(aim.into()), ..self.order(action, &[unit], "") }
    }

    #[track_caller]
    fn declare(&mut self, order: Order) -> Proposal {
        self.0.play(Command::Declare(order));
        self.view().action.unwrap().proposal
    }

    #[track_caller]
    fn ask(&mut self, action: &str, units: &[UnitId], overrides: &str) -> Proposal {
        self.declare(self.order(action, units, overrides))
    }

    /// Two clicks.
    fn aim(&mut self, shooter: UnitId, target: UnitId) -> Proposal {
        self.0.play(Command::Aim { shooter, target });
        self.view().action.unwrap().proposal
    }

    #[track_caller]
    fn roll(&mut self, faces: &[u16]) -> Resolution {
        self.0.play(Command::Faces(faces.into()));
        self.view().result.expect("more dice are wanted").1
    }

    #[track_caller]
    fn play(&mut self, order: Order, faces: &[u16]) -> Resolution {
        self.declare(order);
        self.roll(faces)
    }

    #[track_caller]
    fn act(&mut self, action: &str, units: &[UnitId], overrides: &str, faces: &[u16]) -> Resolution {
        self.play(self.order(action, units, overrides), faces)
    }

    /// The turn panel's buttons whose text has these words.
    fn buttons(&self, words: &str) -> Vec<Order> {
        let all = self.view().advice().unwrap().orders.into_iter();
        all.filter(|(text, _)| text.contains(words)).map(|(_, order)| order).collect()
    }

    fn owed(&self) -> Vec<Order> {
        let advice = self.view().advice().unwrap();
        advice.orders.into_iter().take(advice.due).map(|(_, order)| order).collect()
    }

    fn advice(&self) -> String {
        let advice = self.view().advice().unwrap();
        [vec![advice.lead], advice.lines].concat().join("\n")
    }

    fn heading(&self) -> String {
        self.view().advice().unwrap().heading
    }

    #[track_caller]
    fn step_to(&mut self, heading: &str) {
        for _ in 0..30 {
            if self.heading().starts_with(heading) {
                return;
            }
            self.0.play(Command::NextStep);
        }
        panic!("`{heading}` never came");
    }

    fn status(&self, unit: UnitId) -> String {
        self.view().status(unit).join(", ")
    }

    fn fighting(&self, side: usize) -> Vec<UnitId> {
        let state = self.0.state();
        let all = state.troops.on_table().map(|unit| unit.id);
        all.filter(|unit| state.side(*unit) == Some(side) && !state.battle.is_lost(*unit)).collect()
    }

    fn is_lost(&self, unit: UnitId) -> bool {
        self.0.state().battle.is_lost(unit)
    }

    /// How far it is said to have gone and how far it may, to a tenth of an inch, if the players are asked about that.
    fn overlong(&self, mover: UnitId) -> Option<[f64; 2]> {
        self.view().questions.iter().flat_map(|query| &query.questions).find_map(|question| match *question {
            Question::Overlong { unit, distance, allowance_in } if unit == mover => {
                Some([distance.inches, allowance_in].map(|inches| (inches * 10.0).round() / 10.0))
            }
            _ => None,
        })
    }
}

/// All that the panel says of a proposal.
fn said(proposal: &Proposal) -> String {
    [proposal.ruling.lines(), proposal.warnings.clone()].concat().join("\n")
}

#[track_caller]
fn fact(proposal: &Proposal, name: &str) -> String {
    proposal.facts.iter().find(|line| line.fact.short_name() == name).unwrap().value.unwrap().to_string()
}

#[track_caller]
fn has(text: impl AsRef<str>, words: &str) {
    assert!(text.as_ref().contains(words), "no `{words}` in:\n{}", text.as_ref());
}

#[track_caller]
fn lacks(text: impl AsRef<str>, words: &str) {
    assert!(!text.as_ref().contains(words), "`{words}` in:\n{}", text.as_ref());
}
