//! What lies face down: order cards, dummies and hidden units. A [`Veil`] takes them out of whatever an onlooker is
//! given, and the rules then answer "not known" to any question that would have read one.

use super::arms::Arm;
use super::battle::{Battle, Effect};
use super::facts::Fact;
use super::forces::{Forces, Profile};
use super::keys::{Key, Value};
use super::order::Order;
use super::turn::{Turn, TurnStep};
use crate::units::UnitId;
use std::collections::BTreeSet;

/// Stands for a value that has been taken out.
pub const NOT_KNOWN: Value = Value::word("not-known");

impl Profile {
    pub(super) fn is_hidden(&self, battle: &Battle) -> bool {
        let marker = self.id.and_then(|unit| battle.marker(unit, Key::Hidden));
        Key::Hidden.flag(marker.or(self.sheet.get(Key::Hidden)))
    }

    /// Whether its base is only a marker on the shared screen. While troops are set out, that must show who is who.
    pub fn is_concealed(&self, battle: &Battle) -> bool {
        battle.turn().step != TurnStep::Deploy && self.is_hidden(battle)
    }

    /// Whether a [`Veil`] has taken out who it is.
    pub fn is_masked(&self) -> bool {
        self.sheet.get(Key::Kind) == Some(NOT_KNOWN)
    }

    fn open_name(&self, battle: &Battle) -> String {
        if self.is_concealed(battle) { self.marker_name() } else { self.name.clone() }
    }

    /// Its own name, if it has no squad or is concealed.
    pub fn open_squad(&self, battle: &Battle) -> String {
        if self.squad.is_empty() || self.is_concealed(battle) { self.open_name(battle) } else { self.squad.clone() }
    }

    pub fn open_arm(&self, battle: &Battle) -> Arm {
        if self.is_concealed(battle) { Arm::Foot } else { Arm::of(&self.sheet) }
    }

    pub(super) fn marker_name(&self) -> String {
        self.id.map_or("Hidden unit".into(), |unit| format!("Hidden unit {unit}"))
    }

    fn masked(&self, name: String) -> Self {
        let sheet = [(Key::Hidden, true.into()), (Key::Kind, NOT_KNOWN)].into_iter().collect();
        Self { squad: name.clone(), name, sheet, base: None, height_in: None, ..*self }
    }
}

impl Forces {
    /// As both sides may hear it: its name here, else `Unit 7`.
    pub fn name(&self, unit: UnitId, battle: &Battle) -> String {
        self.profile(unit).map_or_else(|| format!("Unit {unit}"), |profile| profile.open_name(battle))
    }

    /// For the hidden unit at that place in the list, while it waits for a base. Its owner knows it by the number.
    pub(super) fn reserve_name(&self, place: usize) -> Option<String> {
        let is_hidden = |it: &&Profile| it.side == self.units[place].side && it.sheet.flag(Key::Hidden);
        let waiting = self.units.get(place).filter(|it| it.id.is_none() && is_hidden(it));
        waiting.map(|_| format!("Hidden reserve {}", self.units[..=place].iter().filter(is_hidden).count()))
    }

    /// Whether an entry on a sheet is kept from the other side, even when the unit is in plain view.
    pub(super) fn is_secret(&self, (key, value): (Key, Value)) -> bool {
        (self.ruleset.0.hides)(key, value, Turn::default())
    }
}

/// All that one onlooker may not know of one moment of a game.
pub struct Veil {
    /// `None` is a watcher, who is on neither.
    side: Option<usize>,
    own: BTreeSet<UnitId>,
    masked: BTreeSet<UnitId>,
    /// Those with a marker that lies face down.
    face_down: BTreeSet<UnitId>,
    hides: fn(Key, Value, Turn) -> bool,
    /// `None` once that turn is over, and every card of it has been turned up.
    turn: Option<Turn>,
}

impl Veil {
    /// For the moment `then` of a game that has got to `now`: a unit's past is as secret as the unit is now. `None`
    /// under rules that have no secrets.
    pub fn new(side: Option<usize>, then: (&Forces, &Battle), now: (&Forces, &Battle)) -> Option<Self> {
        let ruleset = [&now.0.ruleset, &then.0.ruleset].into_iter().find(|ruleset| ruleset.has_secrets())?;
        let hidden = |(forces, battle): (&Forces, &Battle)| -> Vec<_> {
            let hidden = forces.units.iter().filter(|profile| Some(profile.side) != side && profile.is_hidden(battle));
            hidden.filter_map(|profile| profile.id).collect()
        };
        let mut masked: BTreeSet<_> = hidden(then).into_iter().chain(hidden(now)).collect();
        masked.retain(|unit| now.1.marker(*unit, Key::Hidden) != Some(false.into()));
        let own = then.0.units.iter().filter(|profile| Some(profile.side) == side).filter_map(|it| it.id).collect();
        let turn = Some(then.1.turn()).filter(|turn| turn.number >= now.1.turn().number);
        let veil = Self { side, own, masked, face_down: BTreeSet::new(), hides: ruleset.0.hides, turn };
        let holds_one = |unit: &UnitId| then.1.markers(*unit).any(|(key, it)| veil.is_face_down(*unit, key, it));
        Some(Self { face_down: then.1.markers.keys().copied().filter(holds_one).collect(), ..veil })
    }

    /// The hidden units, of which only the place is known.
    pub fn masked(&self) -> &BTreeSet<UnitId> {
        &self.masked
    }

    /// Whether anything that bears on the unit's doings is kept back.
    pub fn covers(&self, unit: UnitId) -> bool {
        self.masked.contains(&unit) || self.face_down.contains(&unit)
    }

    fn is_face_down(&self, unit: UnitId, key: Key, value: Value) -> bool {
        !self.own.contains(&unit) && self.turn.is_some_and(|turn| (self.hides)(key, value, turn))
    }

    /// Whether it may be known that the unit has such a marker at all.
    fn shows(&self, unit: UnitId, key: Key) -> bool {
        if self.masked.contains(&unit) {
            matches!(key, Key::Hidden | Key::Moving | Key::Card)
        } else {
            !(self.covers(unit) && matches!(key, Key::Order | Key::Shortfall))
        }
    }

    fn value(&self, unit: UnitId, key: Key, value: Value) -> Value {
        if self.is_face_down(unit, key, value) { NOT_KNOWN } else { value }
    }

    pub fn forces(&self, forces: &Forces) -> Forces {
        let seen = |(place, profile): (usize, &Profile)| match (profile.id, forces.reserve_name(place)) {
            _ if Some(profile.side) == self.side => profile.clone(),
            (Some(unit), _) if self.masked.contains(&unit) => profile.masked(profile.marker_name()),
            (_, Some(name)) => profile.masked(name),
            _ => {
                Profile { sheet: profile.sheet.iter().filter(|it| !forces.is_secret(*it)).collect(), ..profile.clone() }
            }
        };
        let mut units: Vec<_> = forces.units.iter().enumerate().map(seen).collect();
        // Its place in the list would tell its squad.
        units.sort_by_key(|profile| profile.is_masked().then_some((profile.side, profile.id)));
        Forces { units, ..forces.clone() }
    }

    pub fn battle(&self, battle: &Battle) -> Battle {
        let mut seen = battle.clone();
        for (&unit, markers) in &mut seen.markers {
            let shown = markers.iter().filter(|(key, _)| self.shows(unit, *key));
            *markers = shown.map(|(key, value)| (key, self.value(unit, key, value))).collect();
        }
        seen.doings.retain(|unit, _| !self.covers(*unit));
        seen.fronts_deg.retain(|unit, _| !self.masked.contains(unit));
        seen
    }

    pub fn effects(&self, effects: &[Effect]) -> Vec<Effect> {
        let seen = |effect: &Effect| match *effect {
            Effect::Mark { unit, key, value } => {
                self.shows(unit, key).then(|| Effect::Mark { unit, key, value: self.value(unit, key, value) })
            }
            Effect::Unmark { unit, key } if !self.shows(unit, key) => None,
            Effect::Doings { unit, .. } if self.covers(unit) => None,
            Effect::Front { unit, .. } if self.masked.contains(&unit) => None,
            _ => Some(effect.clone()),
        };
        effects.iter().filter_map(seen).collect()
    }

    /// Without what was declared of a secret. A settled length of a move would tell its allowance.
    pub fn order(&self, order: &Order) -> Order {
        let seen = |(&fact, &value): (&Fact, &Value)| match (fact, order.unit, order.target) {
            (Fact::Attacker(Key::Harm), ..) => Some((fact, value)),
            (Fact::Measured(Key::Distance), Some(unit), _) if self.covers(unit) => None,
            (Fact::Attacker(key), Some(unit), _) | (Fact::Target(key), _, Some(unit)) => {
                self.shows(unit, key).then(|| (fact, self.value(unit, key, value)))
            }
            _ => Some((fact, value)),
        };
        Order { overrides: order.overrides.iter().filter_map(seen).collect(), ..order.clone() }
    }
}
