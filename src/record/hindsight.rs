//! The game as it is told again. Two units that the camera mixed up are put right from the photo in which it did, bases
//! that were ringed late are in their photo from the start, and a later photo mends what an earlier one seemed to show.

use super::state::{fold, undone};
use super::{Entry, Event, State};
use crate::rules::{Effect, Order};
use crate::table::{Change, Presence, Troops};
use crate::units::{EntryId, Measured, UnitId};
use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

struct MixUp {
    units: [UnitId; 2],
    /// From the frame to the correction.
    entries: Range<EntryId>,
    /// The one of the two that never was.
    newcomer: Option<UnitId>,
}

pub(super) fn replay(entries: &[Entry], mut visit: impl FnMut(&Entry, &State)) {
    let entries = &mended_by_later_photos(ringed_at_once(entries))[..];
    let (undone, mut mix_ups, mut before) = (undone(entries), Vec::new(), Troops::default());
    for entry in entries.iter().filter(|entry| !undone.contains(&entry.id)) {
        for event in &entry.events {
            if let &Event::Mistaken { units, since } = event {
                mix_ups.push(MixUp { units, entries: since..entry.id, newcomer: None });
            }
        }
    }
    fold(entries, |entry, state| {
        if mix_ups.is_empty() {
            return visit(entry, state);
        }
        let (id, mut entry, mut state) = (entry.id, entry.clone(), state.clone());
        for mix_up in mix_ups.iter_mut().filter(|it| it.entries.contains(&id)) {
            if id == mix_up.entries.start {
                mix_up.begin(&mut entry, &mut state, &before);
            } else {
                mix_up.carry_on(&mut entry, &mut state);
            }
        }
        visit(&entry, &state);
        before = state.troops;
    });
}

fn ringed_at_once(entries: &[Entry]) -> Cow<'_, [Entry]> {
    let mut told = Cow::Borrowed(entries);
    for (place, entry) in entries.iter().enumerate() {
        let [Event::Ringed(bases)] = &entry.events[..] else { continue };
        told.to_mut()[place].events.clear();
        let earlier = told.to_mut()[..place].iter_mut().rev().flat_map(|entry| &mut entry.events);
        if let Some(Event::Frame(frame)) = { earlier }.find(|it| matches!(it, Event::Frame(frame) if !frame.unplaced)) {
            frame.changes.extend(bases.iter().map(|&(unit, base)| Change::Appeared { unit, base }));
        }
    }
    told
}

/// A find that the camera withdrew never was a unit, and a unit that it found again was never gone.
fn mended_by_later_photos(mut told: Cow<'_, [Entry]>) -> Cow<'_, [Entry]> {
    let (mut missing, mut found_again, mut withdrawn) = (BTreeMap::new(), BTreeSet::new(), BTreeSet::new());
    // What the players have done with a unit happened, whatever the camera comes to think of it.
    let mut handled = BTreeSet::new();
    for (entry, event) in told.iter().flat_map(|entry| entry.events.iter().map(move |event| (entry.id, event))) {
        match event {
            Event::Frame(frame) => {
                for change in &frame.changes {
                    match *change {
                        Change::Missing { unit } => _ = missing.insert(unit, entry),
                        Change::Moved { unit, .. } | Change::Shown { unit } => {
                            found_again.extend(missing.remove(&unit).map(|since| (since, unit)))
                        }
                        Change::Withdrawn { unit } if !handled.contains(&unit) => _ = withdrawn.insert(unit),
                        _ => {}
                    }
                }
            }
            Event::Correction(correction) => handled.extend(correction.units()),
            Event::Measurement { shooter, target, .. } => handled.extend(shooter.iter().chain(target)),
            Event::Resolution(resolution) => {
                handled.extend(resolution.order.unit.iter().chain(&resolution.order.target))
            }
            _ => {}
        }
        // A passenger is lifted on purpose.
        let effects = match event {
            Event::Effects(effects) => &effects[..],
            Event::Resolution(resolution) => &resolution.effects,
            _ => &[],
        };
        handled.extend(
            effects.iter().filter_map(|it| if let Effect::Ride { unit, .. } = it { Some(*unit) } else { None }),
        );
    }
    found_again.retain(|(_, unit)| !handled.contains(unit));
    if found_again.is_empty() && withdrawn.is_empty() {
        return told;
    }
    for Entry { id, events, .. } in told.to_mut() {
        events.retain(|event| !matches!(event, Event::Asked(it) if it.units().iter().any(|unit| withdrawn.contains(unit) || found_again.contains(&(*id, *unit)))));
        for frame in
            events.iter_mut().filter_map(|event| if let Event::Frame(frame) = event { Some(frame) } else { None })
        {
            frame.changes.retain(|change| !withdrawn.contains(&change.unit()));
            for change in frame.changes.iter_mut().filter(|it| found_again.contains(&(*id, it.unit()))) {
                *change = Change::Hidden { unit: change.unit() };
            }
        }
    }
    told
}

impl MixUp {
    /// Each goes from its own old place to the other's new one.
    fn begin(&mut self, entry: &mut Entry, state: &mut State, before: &Troops) {
        let [a, b] = self.units;
        let mut own_changes = Vec::new();
        for (unit, other) in [(a, b), (b, a)] {
            let (was, now) = (before.get(unit), state.troops.get(other));
            let Some((was, now)) = was.zip(now) else {
                // One who came with this photo stands where the other was seen. With the other unseen, he never was.
                match now.filter(|now| now.presence == Presence::Seen) {
                    Some(now) => own_changes.push(Change::Appeared { unit, base: now.base }),
                    None => self.newcomer = Some(unit),
                }
                continue;
            };
            let (from, base) = (was.base.footprint.at, now.base);
            let error_in = was.base.spread.centre_in.hypot(base.spread.centre_in) * crate::units::SIGMAS_FOR_95_PERCENT;
            let distance = Measured { inches: from.distance_to(base.footprint.at), uncertainty_in: error_in };
            own_changes.push(match now.is_on_table() {
                true => Change::Moved { unit, from, base, distance },
                false => Change::Missing { unit },
            });
            own_changes.extend((now.presence == Presence::Hidden).then_some(Change::Hidden { unit }));
        }
        entry.events.retain(|event| !matches!(event, Event::Asked(it) if it.concerns(a) || it.concerns(b)));
        for event in &mut entry.events {
            if let Event::Frame(frame) = event {
                frame.changes.retain(|change| !self.units.contains(&change.unit()));
                frame.changes.append(&mut own_changes);
                frame.chances.retain(|(unit, _)| !self.units.contains(unit));
                state.troops = before.clone();
                state.troops.see(&frame.changes);
            }
        }
    }

    /// A roll keeps the words that it was made with, and its arrow stays on the bases that made it.
    fn carry_on(&self, entry: &mut Entry, state: &mut State) {
        let [a, b] = self.units;
        let rename = |unit: &mut UnitId| {
            *unit = if *unit == a {
                b
            } else if *unit == b {
                a
            } else {
                *unit
            }
        };
        let rename_in = |order: &mut Order| order.unit.iter_mut().chain(&mut order.target).for_each(rename);
        state.troops.relabel(self.units);
        state.troops.revise(&Vec::from_iter(self.newcomer.map(|unit| Change::Withdrawn { unit })));
        state.pending.iter_mut().for_each(|pending| rename_in(&mut pending.order));
        for event in &mut entry.events {
            match event {
                Event::Frame(frame) => {
                    frame.changes.iter_mut().map(Change::unit_mut).for_each(rename);
                    frame.chances.iter_mut().map(|(unit, _)| unit).for_each(rename);
                    frame.changes.retain(|change| Some(change.unit()) != self.newcomer);
                }
                Event::Measurement { shooter, target, .. } => shooter.iter_mut().chain(target).for_each(rename),
                Event::Shot(Some(pending)) => rename_in(&mut pending.order),
                Event::Resolution(resolution) => rename_in(&mut resolution.order),
                _ => {}
            }
        }
    }
}
