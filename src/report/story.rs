//! A game cut into scenes: one for each photo and each step of a turn, or several to a scene in a long game.

use crate::overlay::{self, Ink, Mark, Spot};
use crate::record::{Entry, Event, KeyFrame, Log, State};
use crate::rules::{Resolution, Turn, TurnStep};
use crate::table::{Base, Change, Correction, Presence, Terrain, Unit};
use crate::units::{EntryId, Measured, TablePoint, UnitId};
use std::collections::BTreeMap;

pub struct Story {
    /// Never empty.
    pub scenes: Vec<Scene>,
}

#[derive(Default)]
pub struct Scene {
    /// Once the players have begun counting turns.
    pub turn: Option<Turn>,
    /// The first and last of its frames, counted from 1.
    pub frames: Option<[usize; 2]>,
    pub key_frame: Option<KeyFrame>,
    pub terrain: Terrain,
    /// As they stand at its end.
    pub units: Vec<Unit>,
    pub moves: Vec<Move>,
    pub actions: Vec<Action>,
    /// Those who fell here, and did not come back.
    pub losses: Vec<Unit>,
    /// Arrivals, measurements, rulings and notes.
    pub remarks: Vec<String>,
}

pub struct Move {
    pub unit: UnitId,
    pub from: TablePoint,
    pub to: TablePoint,
    pub distance: Measured,
    /// The allowance, if the move was longer.
    pub over_in: Option<f64>,
}

pub struct Action {
    pub resolution: Resolution,
    /// Taken at the time, since its units may move on within the scene.
    marks: Vec<Mark>,
}

/// One side's dice over the whole game.
#[derive(Default)]
pub struct Luck {
    pub attacks: usize,
    pub expected: f64,
    pub rolled: f64,
}

impl Story {
    pub fn of(game: &Log, most_scenes: usize) -> Self {
        let stretches = stretches(game, most_scenes);
        let mut scenes: Vec<_> = stretches.iter().map(|it| Scene { turn: it.turn, ..Scene::default() }).collect();
        let (mut fallen, mut places) = (BTreeMap::new(), BTreeMap::new());
        game.replay(|entry, state| {
            let index = stretches.partition_point(|it| it.first <= entry.id) - 1;
            entry.events.iter().for_each(|event| scenes[index].take_in(event, state, game.state(), &places));
            scenes[index].end_at(state);
            places = state.troops.all().map(|unit| (unit.id, unit.base)).collect();
            let down = state.troops.all().filter(|unit| is_down(unit, state));
            fallen =
                down.map(|unit| (unit.id, (fallen.get(&unit.id).map_or(index, |(first, _)| *first), *unit))).collect();
        });
        fallen.into_values().for_each(|(index, unit)| scenes[index].losses.push(unit));
        for scene in &mut scenes {
            scene.moves.retain(|it| game.state().troops.get(it.unit).is_some());
        }
        Self { scenes }
    }

    pub fn luck(&self, side: usize) -> Luck {
        let resolutions = self.scenes.iter().flat_map(|scene| &scene.actions).map(|action| &action.resolution);
        let attacks = resolutions.filter(|it| it.side == Some(side)).filter_map(|it| it.luck);
        attacks.fold(Luck::default(), |sum, [expected, rolled]| Luck {
            attacks: sum.attacks + 1,
            expected: sum.expected + expected,
            rolled: sum.rolled + rolled,
        })
    }
}

fn is_down(unit: &Unit, state: &State) -> bool {
    unit.presence == Presence::Removed || is_presumed(unit, state) || state.battle.is_lost(unit.id)
}

/// Whether only the camera says that it is lost.
pub fn is_presumed(unit: &Unit, state: &State) -> bool {
    unit.presence == Presence::Missing && !state.battle.is_lost(unit.id) && state.battle.carrier(unit.id).is_none()
}

impl Scene {
    /// `Turn 2, British: Movement`, or `Photo 3`.
    pub fn heading(&self, last: &State) -> String {
        match (self.turn, self.frames) {
            (Some(turn), _) => last.tell_turn(turn),
            (None, Some([first, end])) if first < end => format!("Photos {first} to {end}"),
            (None, Some([frame, _])) => format!("Photo {frame}"),
            (None, None) => "Deployment".into(),
        }
    }

    /// Units, moves, shots and losses, from the bottom up.
    pub fn marks(&self, last: &State) -> Vec<Mark> {
        let ink = |unit| Ink::side(last.side(unit));
        let units = self.units.iter().map(|unit| overlay::unit_rim(unit, ink(unit.id)).titled(last.name(unit.id)));
        let moves = self.moves.iter().map(|it| {
            let [from, to] = [it.from, it.to].map(|at| Spot::on_ground(at, &self.terrain));
            let radius_in = last.troops.get(it.unit).map_or(0.0, |unit| unit.base.footprint.inner_radius());
            let title = format!("{} moved {:.1} in", last.name(it.unit), it.distance.inches);
            overlay::move_arrow(from, to, radius_in, ink(it.unit)).titled(title)
        });
        let lost = |unit: &Unit| overlay::casualty(&unit.base).titled(format!("{} was lost", last.name(unit.id)));
        let actions = self.actions.iter().flat_map(|action| action.marks.clone());
        units.chain(moves).chain(actions).chain(self.losses.iter().map(lost)).collect()
    }

    /// Units get their names from the `last` state, since the forces are often mustered after the first photo.
    fn take_in(&mut self, event: &Event, state: &State, last: &State, before: &BTreeMap<UnitId, Base>) {
        match event {
            Event::Frame(frame) => {
                self.frames = Some([self.frames.map_or(state.frames, |[first, _]| first), state.frames]);
                for change in &frame.changes {
                    if let Change::Moved { unit, from, base, distance } = *change {
                        self.moves.push(Move { unit, from, to: base.footprint.at, distance, over_in: None });
                    }
                }
                let stayed = |change: &&Change| matches!(change, Change::Appeared { unit, .. } if last.troops.get(*unit).is_some());
                self.remarks
                    .extend(last.tell_changes(&frame.changes.iter().filter(stayed).copied().collect::<Vec<_>>()));
            }
            Event::Correction(Correction::Move { unit, base }) => {
                let (from, to) = (before.get(unit).unwrap_or(base).footprint.at, base.footprint.at);
                let distance = Measured { inches: from.distance_to(to), uncertainty_in: 0.0 };
                self.moves.push(Move { unit: *unit, from, to, distance, over_in: None });
            }
            Event::Correction(Correction::Swap { units }) => self.swap(*units, state),
            Event::MoveChecked { unit, allowance_in, overlong: true, .. } => {
                self.moves
                    .iter_mut()
                    .rfind(|it| it.unit == *unit)
                    .into_iter()
                    .for_each(|it| it.over_in = *allowance_in);
            }
            Event::Resolution(resolution) => {
                let marks = overlay::settled(state, resolution);
                self.actions.push(Action { resolution: (**resolution).clone(), marks });
            }
            Event::Measurement { .. } | Event::Ruling(_) | Event::Note(_) | Event::Warned(_) => {
                self.remarks.extend(last.tell_event(event))
            }
            _ => {}
        }
    }

    /// The camera's guess gives way to the players': each arrow now ends where its unit really went.
    fn swap(&mut self, units: [UnitId; 2], state: &State) {
        let guessed =
            units.map(|id| self.moves.iter().rposition(|it| it.unit == id).map(|index| self.moves.remove(index)));
        let Some(uncertainty_in) = guessed.iter().flatten().map(|it| it.distance.uncertainty_in).reduce(f64::max)
        else {
            return;
        };
        for unit in units.into_iter().filter_map(|id| state.troops.get(id)).filter(|unit| unit.moved_in > 0.0) {
            let (to, distance) = (unit.base.footprint.at, Measured { inches: unit.moved_in, uncertainty_in });
            self.moves.extend(unit.came_from.map(|from| Move { unit: unit.id, from, to, distance, over_in: None }));
        }
    }

    fn end_at(&mut self, state: &State) {
        self.key_frame.clone_from(&state.key_frame);
        self.terrain.clone_from(&state.terrain);
        self.units = state.standing().filter(|unit| !is_down(unit, state)).copied().collect();
    }
}

/// The entries of one scene, which run to the first of the next.
#[derive(Default)]
struct Stretch {
    first: EntryId,
    turn: Option<Turn>,
    /// How much happens in it.
    weight: usize,
    has_frame: bool,
}

fn stretches(game: &Log, most_scenes: usize) -> Vec<Stretch> {
    // An entry belongs to the step that was under way before it, since a shot may end the turn.
    let (mut stretches, mut turn) = (vec![Stretch::default()], None::<Turn>);
    game.replay(|entry, state| {
        let (has_frame, weight) = (entry.events.iter().any(|event| matches!(event, Event::Frame(_))), weight(entry));
        let step = |turn: Option<Turn>| turn.map(|it| (it.number, it.side, it.step));
        let last = stretches.len() - 1;
        match &mut stretches[last] {
            _ if weight == 0 && !has_frame => {}
            last if last.weight == 0 && !last.has_frame => {
                *last = Stretch { first: last.first, turn, weight, has_frame }
            }
            last if !has_frame && step(last.turn) == step(turn) => last.weight += weight,
            _ => stretches.push(Stretch { first: entry.id, turn, weight, has_frame }),
        }
        turn = Some(state.battle.turn()).filter(|turn| turn.step != TurnStep::Deploy);
    });
    while stretches.len() > most_scenes {
        // The quietest neighbours join first, within one turn if they can. The deployment keeps its own scene.
        let cost = |index: &usize| {
            let (a, b) = (&stretches[index - 1], &stretches[*index]);
            (a.turn.map(|it| it.number) != b.turn.map(|it| it.number), a.weight.min(b.weight) > 0, a.weight + b.weight)
        };
        let Some(index) = (2..stretches.len()).min_by_key(cost) else { break };
        stretches[index - 1].weight += stretches.remove(index).weight;
    }
    stretches
}

fn weight(entry: &Entry) -> usize {
    let shows =
        |change: &&Change| matches!(change, Change::Moved { .. } | Change::Missing { .. } | Change::Appeared { .. });
    let of_event = |event: &Event| match event {
        Event::Frame(frame) => frame.changes.iter().filter(shows).count(),
        Event::Resolution(_) => 3,
        Event::Correction(_) | Event::Measurement { .. } | Event::Ruling(_) => 1,
        _ => 0,
    };
    entry.events.iter().map(of_event).sum()
}
