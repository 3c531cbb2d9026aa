//! Moves. One that the camera saw and one made by hand go through the same check.

use super::{NOT_SET_UP, Player, Result, by_eye, field, veil};
use crate::record::{Event, Question, State};
use crate::rules::{Effect, Facts, Forces, Key, MoveCheck, Resolution, RulesContext};
use crate::table::{Base, Change, Correction, Footprint, Unit, polygon};
use crate::units::{MM_PER_INCH, Measured, PixelPoint, TablePoint, UnitId, listed};

/// Holds a 40 mm base.
const FOOT_RADIUS_IN: f64 = 0.82;
/// Between units put into one building, so that each can still be clicked.
const APART_INDOORS_IN: f64 = 0.6;

/// Moves that are checked one after another, each against what those before it left.
pub(super) struct Moves {
    state: State,
    events: Vec<Event>,
    /// Each with the names of all who committed it. Those of a unit with secrets are not among them.
    breaches: Vec<(String, Vec<String>)>,
}

impl Moves {
    pub fn on(state: &State) -> Self {
        Self { state: state.clone(), events: Vec::new(), breaches: Vec::new() }
    }

    /// The moves among all that one frame showed. The frame itself is not among the events.
    pub fn seen(mut self, changes: &[Change]) -> Self {
        let (mut moves, others): (Vec<Change>, Vec<_>) =
            changes.iter().partition(|it| matches!(it, Change::Moved { .. }));
        // Where one photo shows both sides' moves, those of the side in play came first.
        moves.sort_by_key(|it| self.state.side(it.unit()) != self.state.turn().map(|turn| turn.side));
        self.state.troops.see(&others);
        for change in moves {
            let Change::Moved { unit, distance, .. } = change else { continue };
            let Some(before) = self.state.troops.get(unit).copied() else { continue };
            self.state.troops.see(&[change]);
            self.check(before, Some(distance));
        }
        self
    }

    fn by_hand(mut self, unit: UnitId, to: TablePoint) -> Result<Self> {
        let (base, before) = (to_place(&self.state, unit, to)?, self.state.troops.get(unit).copied());
        self.record(Event::Correction(Correction::Move { unit, base }));
        before.into_iter().for_each(|before| self.check(before, None));
        Ok(self)
    }

    pub fn events(self) -> Vec<Event> {
        self.events.into_iter().chain(self.breaches.into_iter().map(breached)).collect()
    }

    fn record(&mut self, event: Event) {
        self.state.apply(&event);
        self.events.push(event);
    }

    fn check(&mut self, before: Unit, seen: Option<Measured>) {
        let Some((before, seen)) = self.start_of_leg(before, seen) else { return };
        let Some(field) = field(&self.state) else { return };
        let has_usual_kind = match before.base {
            base if base.is_hull() => field.rules.usual_tank() != Facts::default(),
            base => base.footprint.outer_radius() <= FOOT_RADIUS_IN,
        };
        let is_a_stranger = field.forces.profile(before.id).is_none() && has_usual_kind;
        let check = if is_a_stranger { check_as_usual(field, &before, seen) } else { field.check_move(&before, seen) };
        let effects = (!check.effects.is_empty()).then(|| Event::Effects(check.effects.clone()));
        let events = verdict(before.id, &check).chain(effects).chain(check.told.into_iter().map(Event::Warned));
        events.for_each(|event| self.record(event));
        // Its warnings can then be kept back without the others'.
        let is_secret = veil::has_secrets(before.id, &self.state);
        for breach in check.breaches {
            let name = self.state.name(before.id);
            if is_secret {
                self.events.push(breached((breach, vec![name])));
                continue;
            }
            match self.breaches.iter_mut().find(|(known, _)| *known == breach) {
                Some((_, names)) => names.push(name),
                None => self.breaches.push((breach, vec![name])),
            }
        }
    }

    /// A passenger that is put anywhere but on its carrier has got out. If that is not close by, it has walked from there.
    fn start_of_leg(&mut self, mut before: Unit, seen: Option<Measured>) -> Option<(Unit, Option<Measured>)> {
        let Some(carrier) = self.state.battle.carrier(before.id) else { return Some((before, seen)) };
        let (now, carrier) =
            (self.state.troops.get(before.id)?.base.footprint, self.state.troops.get(carrier).copied());
        if carrier.is_some_and(|carrier| carrier.is_on_table() && carrier.base.footprint.contains(now.at)) {
            return None;
        }
        self.record(Event::Effects(vec![Effect::Ride { unit: before.id, carrier: None }]));
        let hull = carrier?.base.footprint;
        before.base.footprint.at = hull.nearest_on_rim(now.at);
        (hull.gap_to(&now) > field(&self.state)?.boarding_reach_in()).then_some((before, None))
    }
}

fn breached((breach, names): (String, Vec<String>)) -> Event {
    Event::Warned(format!("{} moved, but {breach}.", listed(&names)))
}

fn verdict(unit: UnitId, check: &MoveCheck) -> impl Iterator<Item = Event> + use<> {
    let MoveCheck { distance, allowance_in, overlong, .. } = *check;
    let question =
        allowance_in.filter(|_| overlong).map(|allowance_in| Question::Overlong { unit, distance, allowance_in });
    [Event::MoveChecked { unit, distance, allowance_in, overlong }].into_iter().chain(question.map(Event::Asked))
}

/// Nobody has said who it is, so a small base is taken for a man on foot, and a hull for a tank. Only its allowance
/// counts.
fn check_as_usual(field: RulesContext, before: &Unit, seen: Option<Measured>) -> MoveCheck {
    let mut forces = Forces::empty(&field.forces.ruleset);
    forces.enlist(&[before.id], 0, "", &Facts::default());
    let MoveCheck { distance, allowance_in, overlong, .. } =
        RulesContext { forces: &forces, ..field }.check_move(before, seen);
    MoveCheck { distance, allowance_in, overlong, ..MoveCheck::default() }
}

fn to_place(state: &State, unit: UnitId, at: TablePoint) -> Result<Base> {
    Ok(by_eye::placed(Footprint { at, ..by_eye::base_of(state, unit)?.footprint }, &state.terrain))
}

pub(super) fn by_hand(state: &State, unit: UnitId, to: TablePoint) -> Result<Vec<Event>> {
    Ok(Moves::on(state).by_hand(unit, to)?.events())
}

/// To where this turn's move began, with the whole of it to make again.
pub(super) fn take_back(state: &State, unit: UnitId) -> Result<Vec<Event>> {
    let (start, effects) =
        field(state).and_then(|field| field.move_taken_back(unit)).ok_or("it has no move to take back")?;
    Ok(vec![
        Event::Correction(Correction::PutBack { unit, base: to_place(state, unit, start)? }),
        Event::Effects(effects),
    ])
}

/// Turning may cost some of this turn's move, or give it back.
pub(super) fn face(state: &State, unit: UnitId, towards: TablePoint) -> Result<Vec<Event>> {
    let mut events = vec![Event::Correction(by_eye::face(state, unit, towards)?)];
    let allowance = |state: &State| field(state)?.recheck_move(unit)?.allowance_in;
    let turned = state.after(&events);
    if allowance(state) != allowance(&turned) {
        events.extend(recheck(&turned, unit));
    }
    Ok(events)
}

/// This turn's move against its allowance as that now is.
pub(super) fn recheck(state: &State, unit: UnitId) -> Vec<Event> {
    let Some(check) = field(state).and_then(|field| field.recheck_move(unit)) else { return Vec::new() };
    let is_old = |open: &&Question| matches!(open, Question::Overlong { .. }) && open.concerns(unit);
    let old = state.questions.iter().filter(is_old).copied().map(Event::Dismissed);
    old.chain(verdict(unit, &check))
        .chain((!check.effects.is_empty()).then_some(Event::Effects(check.effects)))
        .collect()
}

/// Of those stops that the player may know of.
pub(super) fn to_stops(state: &State, player: Player) -> Result<Vec<Event>> {
    let stops = Vec::from_iter(veil::Veiled::now(state, player).state.stops());
    Ok(stops.into_iter().try_fold(Moves::on(state), |moves, (unit, to)| moves.by_hand(unit, to))?.events())
}

/// The unit of a settled move that has yet to be put as far along its path as it may go, and that place.
pub(super) fn unfinished(state: &State, resolution: &Resolution) -> Option<(UnitId, TablePoint)> {
    let (unit, &end) = resolution.order.unit.zip(resolution.order.path.last())?;
    let end = state.battle.stops().find(|(own, _)| *own == unit).map_or(end, |(_, stop)| stop);
    (!state.troops.get(unit)?.base.footprint.contains(end)).then_some((unit, end))
}

pub(super) fn finish(state: &State, latest: Option<&Resolution>) -> Result<Vec<Event>> {
    let (unit, end) = latest.and_then(|it| unfinished(state, it)).ok_or("no move has just been rolled")?;
    by_hand(state, unit, end)
}

pub(super) fn came_from(state: &State, unit: UnitId, from: TablePoint) -> Result<Vec<Event>> {
    Ok(vec![
        Event::Correction(Correction::Place { unit, base: to_place(state, unit, from)? }),
        Event::Correction(Correction::Move { unit, base: by_eye::base_of(state, unit)? }),
        Event::Effects(vec![Effect::Mark { unit, key: Key::Moving, value: true.into() }]),
    ])
}

pub(super) fn put_inside(state: &State, units: &[UnitId], roof: PixelPoint) -> Result<Vec<Event>> {
    let (calibration, terrain) = (state.calibration.as_ref().ok_or(NOT_SET_UP)?, &state.terrain);
    let under_roof = terrain.pieces().iter().filter(|piece| piece.kind.is_roofed()).find_map(|piece| {
        let at = calibration.table_from_image(roof, terrain.foot_of(piece) + piece.height_in).ok()?;
        piece.contains(at).then_some((piece, at))
    });
    let (building, at) =
        under_roof.ok_or("that is not a building; click a roof, or outline the building under Terrain first")?;
    if units.is_empty() {
        let seen = || state.troops.on_table().next().map(|unit| unit.base.footprint.spec());
        let usual = state.bases.first().copied().or_else(seen);
        let footprint = usual.map_or(Footprint::round(at, 25.0 / MM_PER_INCH), |usual| usual.at(at, 0.0));
        let base = by_eye::placed(footprint, terrain);
        return Ok(vec![Event::Correction(Correction::Add { unit: state.troops.next_id(), base })]);
    }
    let middle = polygon::bounding_circle(&building.outline).0;
    let mut moves = Moves::on(state);
    for (&unit, place) in units.iter().zip(0..) {
        let in_line =
            at.towards(middle, (f64::from(place) * APART_INDOORS_IN / at.distance_to(middle).max(0.1)).min(1.8));
        moves = moves.by_hand(unit, if building.contains(in_line) { in_line } else { middle })?;
    }
    Ok(moves.events())
}
