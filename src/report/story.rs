//! What happened in each scene of a game, as the players finally had it.

use super::selection::{Cut, Selection};
use super::stretch::{Room, stretches};
use crate::overlay::{self, Ink, Mark, Spot};
use crate::record::{Edit, Event, KeyFrame, Log, Ruled, SURE, Settlement, State};
use crate::rules::{Resolution, Turn};
use crate::table::{Base, Change, Correction, Presence, Terrain, Unit};
use crate::units::{Measured, PictureId, TablePoint, UnitId};
use std::collections::BTreeMap;
use std::path::Path;

pub struct Story {
    pub title: String,
    /// In the author's order, and never empty.
    pub scenes: Vec<Scene>,
}

#[derive(Default)]
pub struct Scene {
    /// Its place in the order of play.
    pub number: usize,
    /// The author's name for the chapter that it is in, if he has given one.
    pub headed: Option<String>,
    /// Once the players have begun counting turns.
    pub turn: Option<Turn>,
    /// The first and last of its frames, counted from 1.
    pub frames: Option<[usize; 2]>,
    /// It is the first that shows the table, before the first turn.
    pub is_deployment: bool,
    /// The latest photo of the table, unless that is left out.
    pub key_frame: Option<KeyFrame>,
    /// Its photo, if that could not be placed on the table.
    pub unplaced: Option<PictureId>,
    /// How much of its photo is shown.
    pub cut: Cut,
    /// The players' own.
    pub captions: Vec<String>,
    pub terrain: Terrain,
    /// As they stand at its end.
    pub units: Vec<Unit>,
    pub moves: Vec<Move>,
    pub actions: Vec<Action>,
    /// Those who fell here and did not come back, each as it stood when it fell.
    pub losses: Vec<Unit>,
    /// Warnings and notes, and the ranges of a game that only measures.
    pub remarks: Vec<String>,
}

/// What is carried from one entry to the next.
#[derive(Default)]
struct Thread {
    places: BTreeMap<UnitId, Base>,
    /// The disputes settled for the action under way.
    rulings: Vec<Settlement>,
    /// The latest range told, which the players may yet cancel.
    measured: Option<String>,
    /// The latest chance that each unit which is missing is lost.
    chances: BTreeMap<UnitId, f32>,
}

#[derive(Clone, Copy)]
pub struct Move {
    pub unit: UnitId,
    pub from: TablePoint,
    pub to: TablePoint,
    pub distance: Measured,
    /// The allowance, if the move was longer.
    pub over_in: Option<f64>,
    /// Only these are told.
    pub is_sure: bool,
}

pub struct Action {
    pub resolution: Resolution,
    /// The range as measured, unless the players ruled on it.
    pub range: Option<Measured>,
    /// Whatever the players ruled, a sentence each.
    pub rulings: Vec<String>,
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
    pub fn of(game: &Log, selection: &Selection, room: Room) -> Self {
        let (stretches, last) = (stretches(game, selection, room), game.state());
        let mut scenes: Vec<_> =
            stretches.iter().zip(0..).map(|(it, number)| Scene { number, turn: it.turn, ..Scene::default() }).collect();
        let (mut gone, mut thread) = (BTreeMap::new(), Thread::default());
        game.replay(|entry, state| {
            let index = stretches.partition_point(|it| it.first <= entry.id) - 1;
            let is_told = |event: &&Event| !matches!(event, Event::Frame(frame) if selection.skips(frame));
            entry.events.iter().filter(is_told).for_each(|it| scenes[index].take_in(it, state, last, &mut thread));
            entry.events.iter().for_each(|event| amend(&mut scenes[..=index], event));
            scenes[index].captions.extend(last.captions.get(&entry.id).cloned());
            scenes[index].end_at(state);
            thread.places = state.troops.all().map(|unit| (unit.id, unit.base)).collect();
            let since = |unit: &Unit| (unit.id, gone.get(&unit.id).copied().unwrap_or((index, *unit)));
            gone = state.troops.all().filter(|unit| is_gone(unit, state)).map(since).collect();
        });
        for (index, unit) in gone.into_values() {
            let is_removed = last.troops.get(unit.id).is_some_and(|unit| unit.presence == Presence::Removed);
            let is_sure = is_removed
                || last.battle.is_lost(unit.id)
                || thread.chances.get(&unit.id).is_some_and(|it| *it >= SURE);
            scenes[index].losses.extend(is_sure.then_some(unit));
        }
        for scene in &mut scenes {
            scene.key_frame.take_if(|key| !selection.shows(key.picture));
            scene.cut = scene.picture().map(|picture| selection.cut(picture)).unwrap_or_default();
            scene.moves.retain(|it| it.is_sure && last.troops.get(it.unit).is_some());
        }
        let first = scenes.iter_mut().find(|scene| scene.unplaced.is_none() && !scene.units.is_empty());
        if let Some(first) = first.filter(|scene| scene.turn.is_none()) {
            first.is_deployment = true;
            // Figures that are shuffled about as they are set out have not moved.
            first.moves.retain(|_| first.frames.is_none_or(|[from, to]| from == to));
        }
        // A game that began from one photo is named after its file, which is no title.
        let is_file_name =
            |title: &str| game.frames().any(|it| Path::new(&it.photo).file_stem() == Some(title.as_ref()));
        let title = last.title.as_deref().filter(|title| !is_file_name(title)).unwrap_or("Battle report").into();
        Self { title, scenes: as_the_author_has_them(scenes, last) }
    }

    /// The scenes of the chapter that ends with the one at this place, in the order of play. None if it goes on.
    pub fn chapter_ending_at(&self, place: usize, last: &State) -> Vec<&Scene> {
        let is_in = |scene: &&Scene| scene.chapter(last) == self.scenes[place].chapter(last);
        let mut scenes = Vec::from_iter(self.scenes[..=place].iter().rev().take_while(is_in));
        scenes.sort_by_key(|scene| scene.number);
        if self.scenes.get(place + 1).is_some_and(|next| is_in(&next)) { Vec::new() } else { scenes }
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

/// What the players say later of a move that an earlier scene may hold.
fn amend(so_far: &mut [Scene], event: &Event) {
    let mut moves = so_far.iter_mut().rev().flat_map(|scene| scene.moves.iter_mut().rev());
    match *event {
        Event::Confirmed(unit) => moves.find(|it| it.unit == unit).into_iter().for_each(|it| it.is_sure = true),
        // Every leg is taken back, as far as the one that began there.
        Event::Correction(Correction::PutBack { unit, base }) => {
            let legs = Vec::from_iter(moves.filter(|it| it.unit == unit));
            let count = legs.iter().position(|it| base.footprint.contains(it.from)).unwrap_or(0) + 1;
            legs.into_iter().take(count).for_each(|it| it.is_sure = false);
        }
        _ => {}
    }
}

/// In his order, and under his headings. A heading lasts until the next, or until another turn begins.
fn as_the_author_has_them(scenes: Vec<Scene>, last: &State) -> Vec<Scene> {
    let ranks =
        Vec::from_iter(scenes.iter().map(|it| last.credits.order.iter().position(|id| Some(*id) == it.picture())));
    let (mut ranked, mut all) = (
        Vec::from_iter((0..scenes.len()).filter(|it| ranks[*it].is_some())),
        Vec::from_iter(scenes.into_iter().map(Some)),
    );
    ranked.sort_by_key(|place| ranks[*place]);
    let mut ranked = ranked.into_iter();
    let place = |own: usize| if ranks[own].is_some() { ranked.next() } else { Some(own) };
    let mut scenes = Vec::from_iter((0..ranks.len()).filter_map(place).filter_map(|place| all[place].take()));
    let (mut heading, mut before) = (None, (None, None));
    for scene in &mut scenes {
        let now @ (picture, turn) = (scene.picture(), scene.turn.map(|it| it.number));
        let (last_picture, last_turn) = std::mem::replace(&mut before, now);
        let own = Some(scene.edit(last).heading).filter(|it| !it.is_empty() && picture != last_picture);
        heading = own.or(heading.filter(|_| turn == last_turn));
        scene.headed.clone_from(&heading);
    }
    scenes
}

fn is_gone(unit: &Unit, state: &State) -> bool {
    let is_missing = unit.presence == Presence::Missing && state.battle.carrier(unit.id).is_none();
    unit.presence == Presence::Removed || is_missing || state.battle.is_lost(unit.id)
}

impl Action {
    fn new(resolution: &Resolution, settled: &[Settlement], state: &State) -> Self {
        let Ruled { resolution: told, rulings } = Ruled::of(resolution, settled, state.unit());
        Self {
            resolution: told,
            range: resolution.range_that_counted(),
            rulings,
            marks: overlay::settled(state, resolution),
        }
    }
}

impl Scene {
    pub fn picture(&self) -> Option<PictureId> {
        self.unplaced.or(self.key_frame.as_ref().map(|key| key.picture))
    }

    pub fn edit(&self, last: &State) -> Edit {
        self.picture().and_then(|picture| last.edits.get(&picture)).cloned().unwrap_or_default()
    }

    pub fn heading(&self, last: &State) -> String {
        self.headed.clone().unwrap_or_else(|| self.usual_heading(last))
    }

    /// `Turn 2, British: Movement`, or `Photo 3`.
    pub fn usual_heading(&self, last: &State) -> String {
        match (self.turn, self.frames) {
            (Some(turn), _) => last.tell_turn(turn),
            (None, _) if self.is_deployment => "Deployment".into(),
            (None, Some([first, end])) if first < end => format!("Photos {first} to {end}"),
            (None, Some([frame, _])) => format!("Photo {frame}"),
            (None, None) => "Deployment".into(),
        }
    }

    /// `Turn 2`, or else as [`Scene::heading`].
    pub fn chapter(&self, last: &State) -> String {
        self.turn
            .filter(|_| self.headed.is_none())
            .map_or_else(|| self.heading(last), |turn| format!("Turn {}", turn.number))
    }

    /// Units, moves, shots and losses, from the bottom up, man by man.
    pub fn rings(&self, last: &State) -> Vec<Mark> {
        let ink = |unit| Ink::side(last.side(unit));
        let units = self
            .units
            .iter()
            .filter(|unit| unit.presence == Presence::Seen)
            .map(|unit| overlay::unit_rim(unit, ink(unit.id)).titled(last.name(unit.id)));
        let moves = self.moves.iter().map(|it| {
            let [from, to] = [it.from, it.to].map(|at| Spot::on_ground(at, &self.terrain));
            let radius_in = last.troops.get(it.unit).map_or(0.0, |unit| unit.base.footprint.inner_radius());
            let title = format!("{} moved {}", last.name(it.unit), last.tell_length(it.distance.inches));
            overlay::move_arrow(from, to, radius_in, ink(it.unit)).titled(title)
        });
        let lost = |unit: &Unit| overlay::casualty(&unit.base).titled(format!("{} was lost", last.name(unit.id)));
        let actions = self.actions.iter().flat_map(|action| action.marks.clone());
        units.chain(moves).chain(actions).chain(self.losses.iter().map(lost)).collect()
    }

    /// Units get their names from the `last` state, since the forces are often mustered after the first photo.
    fn take_in(&mut self, event: &Event, state: &State, last: &State, thread: &mut Thread) {
        match event {
            Event::Frame(frame) => {
                self.frames = Some([self.frames.map_or(state.frames, |[first, _]| first), state.frames]);
                (self.unplaced, thread.measured) = (state.unplaced, None);
                for change in &frame.changes {
                    match *change {
                        // A fallen figure is only being cleared away.
                        Change::Moved { unit, from, base, distance } if !state.battle.is_lost(unit) => {
                            let is_sure = frame.chance(unit).is_none_or(|it| it >= SURE);
                            self.moves.push(Move {
                                unit,
                                from,
                                to: base.footprint.at,
                                distance,
                                over_in: None,
                                is_sure,
                            })
                        }
                        Change::Missing { unit } => _ = thread.chances.remove(&unit),
                        _ => {}
                    }
                }
                thread.chances.extend(frame.chances.iter().copied());
            }
            Event::Correction(Correction::Move { unit, base }) if !state.battle.is_lost(*unit) => {
                let (from, to) = (thread.places.get(unit).unwrap_or(base).footprint.at, base.footprint.at);
                let distance = Measured { inches: from.distance_to(to), uncertainty_in: 0.0 };
                self.moves.push(Move { unit: *unit, from, to, distance, over_in: None, is_sure: true });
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
                self.actions.push(Action::new(resolution, &std::mem::take(&mut thread.rulings), state))
            }
            Event::Ruling(ruling) => thread.rulings.push(ruling.clone()),
            Event::Shot(Some(pending)) if pending.order.overrides.is_empty() => thread.rulings.clear(),
            Event::Shot(None) => {
                let cancelled = thread.measured.take();
                self.remarks.pop_if(|remark| cancelled.as_ref() == Some(remark));
                thread.rulings.clear();
            }
            // With rules, a range is told with the action that it was for.
            Event::Measurement { .. } if state.rules.is_none() => {
                thread.measured = last.tell_event(event).pop();
                self.remarks.extend(thread.measured.clone());
            }
            Event::Note(_) | Event::Warned(_) => self.remarks.extend(last.tell_event(event)),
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
            self.moves.extend(unit.came_from.map(|from| Move {
                unit: unit.id,
                from,
                to,
                distance,
                over_in: None,
                is_sure: true,
            }));
        }
    }

    fn end_at(&mut self, state: &State) {
        self.key_frame.clone_from(&state.key_frame);
        self.terrain.clone_from(&state.terrain);
        self.units = state.standing().filter(|unit| !is_gone(unit, state)).copied().collect();
    }
}
