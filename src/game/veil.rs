//! The game with one player's unknowns taken out. Every screen, notice and export is worded from this, and never from
//! the whole game, so that no wording has a secret to give away.

use super::{Game, Player, Result, field, reading};
use crate::record::{Entry, Event, PendingAction, Question, Retold, State};
use crate::rules::{Forces, Key, Order, Profile, Proposal, Resolution, Veil};
use crate::table::{Base, Change, Correction};
use crate::units::UnitId;
use std::borrow::Cow;

/// One moment of a game, as a player may know it.
pub(super) struct Veiled<'a> {
    pub state: Cow<'a, State>,
    player: Player,
    /// `None` where nothing is secret.
    veil: Option<Veil>,
    /// As the units that it covers were then called.
    names: Vec<String>,
}

/// Both sides read the table's screen, so it knows what a watcher does, except while troops are set out on it.
fn veil(then: &State, now: &State, player: Player) -> Option<Veil> {
    let side = match player {
        Player::Table => now.turn().map(|_| None)?,
        Player::Side(side) => Some(side),
        Player::Watcher => None,
    };
    Veil::new(side, (then.forces.as_ref()?, &then.battle), (now.forces.as_ref()?, &now.battle))
}

/// Whether it is hidden, or holds a card face down.
pub(super) fn has_secrets(unit: UnitId, state: &State) -> bool {
    veil(state, state, Player::Watcher).is_some_and(|veil| veil.covers(unit))
}

impl Game {
    /// The log as a watcher may read it, for whatever leaves the game: a report, or a replay.
    pub fn published(&mut self) -> Retold<'_> {
        let now = self.state().clone();
        self.log.retold(|events, then| Veiled::then(then, &now, Player::Watcher).events(events))
    }

    /// For a forces file. One with the secrets left out might replace the players' own, so in play it is all or none.
    pub fn forces_to_save(&self) -> Result<Forces> {
        let State { forces, battle, .. } = self.state();
        let forces = forces.clone().ok_or("there are no forces")?;
        let is_secret = |unit: &Profile| {
            (unit.is_concealed(battle) || unit.sheet.flag(Key::Dummy)) && !unit.id.is_some_and(|id| battle.is_lost(id))
        };
        if self.state().turn().is_some() && forces.units.iter().any(is_secret) {
            return Err("a forces file would give the game's secrets away; save it before play starts, or once every \
                        hidden unit and dummy is revealed"
                .into());
        }
        Ok(forces)
    }
}

impl<'a> Veiled<'a> {
    pub fn now(state: &'a State, player: Player) -> Self {
        Self::then(state, state, player)
    }

    pub fn then(then: &'a State, now: &State, player: Player) -> Self {
        let Some(veil) = veil(then, now, player) else {
            return Self { state: Cow::Borrowed(then), player, veil: None, names: Vec::new() };
        };
        let mut state = then.clone();
        state.forces = state.forces.map(|forces| veil.forces(&forces));
        state.battle = veil.battle(&state.battle);
        state.pending = state.pending.map(|it| PendingAction { order: veil.order(&it.order), seed: 0, ..it });
        state.questions.retain(|question| is_open(question, &veil));
        for &unit in veil.masked() {
            state.troops.correct(&Correction::Height { unit, height_in: Base::USUAL_HEIGHT_IN });
        }
        let names = then.troops.all().filter(|unit| veil.covers(unit.id)).map(|unit| then.name(unit.id)).collect();
        Self { state: Cow::Owned(state), player, veil: Some(veil), names }
    }

    /// Whether the odds of the action under way are not known.
    pub fn is_blind(&self) -> bool {
        self.state.pending.as_ref().is_some_and(|pending| self.keeps_back(&pending.order))
    }

    fn keeps_back(&self, order: &Order) -> bool {
        self.veil.as_ref().is_some_and(|veil| veil.keeps_back(order, field(&self.state).as_ref()))
    }

    /// Whether the player may give the order.
    pub fn commands(&self, order: &Order) -> bool {
        order.unit.is_none_or(|unit| self.player.commands(unit, &self.state))
    }

    /// Of the action under way. What the other side has declared of a secret action is its own affair.
    pub fn proposal(&self) -> Option<Proposal> {
        let (field, order) = (field(&self.state)?, &self.state.pending.as_ref()?.order);
        if self.commands(order) || !self.is_blind() {
            return field.propose(order).ok();
        }
        let mut proposal = field.propose(&order.as_measured().unwrap_or_else(|| order.clone())).ok()?;
        proposal.facts.clear();
        Some(proposal)
    }

    pub fn resolution(&self, resolution: &Resolution) -> Resolution {
        let field = field(&self.state);
        self.veil.as_ref().map_or_else(|| resolution.clone(), |veil| veil.resolution(resolution, field.as_ref()))
    }

    /// Of the entry that led to this moment.
    pub fn tell(&self, entry: &Entry) -> Vec<String> {
        self.events(&entry.events).iter().flat_map(|event| self.state.tell_event(event)).collect()
    }

    pub fn events(&self, events: &[Event]) -> Vec<Event> {
        let Some(veil) = &self.veil else { return events.to_vec() };
        events.iter().filter_map(|event| self.event(event.clone(), veil)).collect()
    }

    /// Every kind is listed, so that a new one cannot go out unconsidered.
    fn event(&self, mut event: Event, veil: &Veil) -> Option<Event> {
        let unsize = |unit: &UnitId, base: &mut Base| {
            base.height_in = if veil.masked().contains(unit) { Base::USUAL_HEIGHT_IN } else { base.height_in }
        };
        match &mut event {
            Event::Forces(forces) => **forces = veil.forces(forces),
            Event::Effects(effects) => *effects = Some(veil.effects(effects)).filter(|it| !it.is_empty())?,
            Event::Resolution(resolution) => **resolution = self.resolution(resolution),
            Event::Shot(Some(pending)) if self.keeps_back(&pending.order) => return None,
            Event::Shot(Some(pending)) => pending.seed = 0,
            Event::Ruling(_) if self.is_blind() => return None,
            Event::Warned(words) if self.names.iter().any(|name| mentions(words, name)) => return None,
            Event::Asked(question) | Event::Dismissed(question) if !is_open(question, veil) => return None,
            Event::MoveChecked { unit, allowance_in, overlong, .. } if veil.covers(*unit) => {
                (*allowance_in, *overlong) = (None, false)
            }
            // Sight goes by heights, and a hidden unit's is on its sheet.
            Event::Measurement { shooter, target, measurement } if !veil.masked().is_empty() => {
                **measurement = reading::measure(&self.state, [(*shooter)?, (*target)?]).ok()?
            }
            Event::Correction(Correction::Height { unit, .. }) if veil.masked().contains(unit) => return None,
            Event::Correction(Correction::Place { unit, base } | Correction::Move { unit, base, .. }) => {
                unsize(unit, base)
            }
            Event::Frame(frame) => {
                for change in &mut frame.changes {
                    if let Change::Moved { unit, base, .. } | Change::Refined { unit, base } = change {
                        unsize(unit, base);
                    }
                }
            }
            Event::Shot(None) | Event::Ruling(_) | Event::Warned(_) | Event::Asked(_) | Event::Dismissed(_) => {}
            Event::MoveChecked { .. } | Event::Measurement { .. } | Event::Correction(_) => {}
            Event::Calibration(_) | Event::Terrain(_) | Event::Bases(_) | Event::EmptyTable { .. } => {}
            Event::Rules(_) | Event::MeasureOnly | Event::Mistaken { .. } | Event::Learnt(_) => {}
            Event::Title(_) | Event::Note(_) | Event::Credits(_) | Event::Caption { .. } => {}
            Event::Scenario(_) | Event::Ended(_) | Event::Quiet(_) => {}
            Event::Undo(_) | Event::Redo(_) | Event::Ringed(_) | Event::Confirmed(_) | Event::Edited { .. } => {}
        }
        Some(event)
    }
}

/// That a move is too long tells the allowance.
fn is_open(question: &Question, veil: &Veil) -> bool {
    !matches!(question, Question::Overlong { unit, .. } if veil.covers(*unit))
}

/// A warning is stored as words alone, which name the units that it is about.
fn mentions(words: &str, name: &str) -> bool {
    words.match_indices(name).any(|(at, _)| !words[at + name.len()..].starts_with(char::is_alphanumeric))
}
