//! An action from its declaration to its dice.

use super::reading::measure;
use super::real_dice::RealDice;
use super::veil::Veiled;
use super::{Dispute, NO_RULES, Player, Reading, Reply, Result, by_eye, field};
use crate::dice::{self, DIRECTION_SIDES, Dice, Entered};
use crate::measure::{Measurement, bearing_deg};
use crate::record::{Event, PendingAction, SettledBy, Settlement, State};
use crate::rules::{Order, Proposal, Resolution, RulesContext, Ruling};
use crate::units::{TablePoint, UnitId};

const BLIND: &str = "its odds are not known here, and so neither are its dice; press Carry it out";

struct UnderWay<'a> {
    field: RulesContext<'a>,
    pending: &'a PendingAction,
    proposal: Proposal,
}

fn under_way(state: &State) -> Result<UnderWay<'_>> {
    let pending = state.pending.as_ref().ok_or("no action is under way; choose a unit, then its target")?;
    let field = field(state).ok_or(NO_RULES)?;
    Ok(UnderWay { proposal: field.propose(&pending.order)?, field, pending })
}

/// Between an action's two units, even if the rules themselves had no need to measure.
pub(super) fn measure_order(state: &State, proposal: &Proposal) -> Option<Measurement> {
    let unruled = || measure(state, [proposal.order.unit?, proposal.order.target?]).ok();
    proposal.measurement.clone().or_else(unruled)
}

pub(super) fn aim(state: &State, shooter: UnitId, target: UnitId) -> Result<Vec<Event>> {
    let known = Veiled::now(state, state.side(shooter).map_or(Player::Watcher, Player::Side));
    if let Some(field) = field(&known.state) {
        return declare(state, field.attack(shooter, target));
    }
    let measurement = Box::new(measure(state, [shooter, target])?);
    Ok(vec![Event::Measurement { shooter: Some(shooter), target: Some(target), measurement }])
}

pub(super) fn declare(state: &State, order: Order) -> Result<Vec<Event>> {
    declare_of_these(state, field(state).ok_or(NO_RULES)?.between_squads(order))
}

/// Between the order's own two bases, even where others of their squads are nearer.
pub(super) fn declare_of_these(state: &State, order: Order) -> Result<Vec<Event>> {
    let proposal = field(state).ok_or(NO_RULES)?.propose(&order)?;
    let (shooter, target) = (order.unit, order.target);
    // Changing a fact must not give the same shot new dice.
    let same = state.pending.as_ref().filter(|it| (it.order.unit, it.order.target) == (shooter, target));
    let measured = proposal.measurement.filter(|_| same.is_none());
    let measured = measured.map(|it| Event::Measurement { shooter, target, measurement: Box::new(it) });
    let pending = PendingAction::new(order, same.map_or_else(dice::fresh_seed, |it| it.seed));
    Ok(measured.into_iter().chain([Event::Shot(Some(pending))]).collect())
}

pub(super) fn extend_path(state: &State, to: TablePoint) -> Result<Vec<Event>> {
    let mut order = under_way(state)?.proposal.order;
    if let Some(unit) = order.unit.filter(|_| order.path.len() < 2) {
        order.path.insert(0, by_eye::base_of(state, unit)?.footprint.at);
    }
    order.path.push(to);
    declare(state, order)
}

pub(super) fn settle(state: &State, player: Player, dispute: Dispute) -> Result<(Vec<Event>, Reply)> {
    let UnderWay { field, pending, proposal } = under_way(state)?;
    let call = proposal.close_call.as_ref().filter(|_| !Veiled::now(state, player).is_blind());
    let call = call.ok_or("nothing is too close to call; overrule the fact instead")?;
    let (unit, mut reply) = (field.rules.ruleset().unit(), Reply::Done);
    let limit = call.limit.plainly(unit);
    let of = call.comrade.as_ref().map(|comrade| format!(" for {}", comrade.name)).unwrap_or_default();
    let case =
        |over: bool| (call.cases[usize::from(over)].0, format!("{} {limit}{of}", if over { "Over" } else { "Under" }));
    let ((length, decision), by) = match dispute {
        Dispute::Agreed { over } => (case(over), SettledBy::Agreement),
        Dispute::Taped(length) => ((length, length.plainly(unit) + &of), SettledBy::Tape { inches: length.inches() }),
        Dispute::RollOff => {
            if let Some(rough) = proposal.measurement.and_then(|it| Reading::in_game(it, state).too_rough) {
                return Err(rough.into());
            }
            let worth = |ruling: &Ruling| (ruling.refusal.is_none(), ruling.chance().map(|(_, chance)| chance));
            let attacker_wants_over = worth(&call.cases[1].1) > worth(&call.cases[0].1);
            let faces @ [attacker, defender] = dice::roll_off(dice::fresh_seed());
            let won = case((attacker > defender) == attacker_wants_over);
            // Everyone hears a reply.
            if !Veiled::now(state, Player::Watcher).is_blind() {
                let rolled = format!("Roll-off: the attacker rolled {attacker}, the defender {defender}.");
                reply = Reply::Said(format!("{rolled} {}.", won.1));
            }
            (won, SettledBy::RollOff { faces })
        }
    };
    let order = call.settled(&pending.order, length);
    field.propose(&order)?;
    let settlement = Settlement { question: format!("{}: under or over {limit}?", proposal.title), decision, by };
    let pending = PendingAction::new(order, pending.seed);
    Ok((vec![Event::Ruling(settlement), Event::Shot(Some(pending))], reply))
}

/// A player who may not know the odds can give only his own side's action, and is never refused it.
pub(super) fn roll(state: &State, player: Player) -> Result<Vec<Event>> {
    let (mut action, known) = (under_way(state)?, Veiled::now(state, player));
    if known.is_blind() {
        if !known.commands(&action.pending.order) {
            return Err("that action turns on a secret, so it is the other side's to carry out".into());
        }
        action.proposal = action.proposal.taken_blind();
    }
    let roll = dice_of(&action.proposal)?.roll(action.pending.seed);
    Ok(vec![Event::Resolution(Box::new(action.field.resolve(&action.proposal, &roll)))])
}

/// `more` takes the real dice that have been given so far to those that have been given now.
pub(super) fn enter(
    state: &State,
    player: Player,
    more: impl FnOnce(&Dice, RealDice) -> Result<RealDice>,
) -> Result<Vec<Event>> {
    if Veiled::now(state, player).is_blind() {
        return Err(BLIND.into());
    }
    let action = under_way(state)?;
    let dice = dice_of(&action.proposal)?;
    let given = more(dice, RealDice::of(action.pending, dice))?.skipping(dice);
    Ok(vec![match dice.enter(&given.faces)? {
        Entered::Done(roll) => {
            let resolution = action.field.resolve(&action.proposal, &roll);
            Event::Resolution(Box::new(Resolution { throws: given.as_known(resolution.throws.clone()), ..resolution }))
        }
        Entered::More(_) => {
            let RealDice { faces, counted } = given;
            Event::Shot(Some(PendingAction { faces, counted, ..action.pending.clone() }))
        }
    }])
}

pub(super) fn enter_faces(state: &State, player: Player, faces: Vec<u16>) -> Result<Vec<Event>> {
    if faces.is_empty() && Veiled::now(state, player).is_blind() {
        return roll(state, player);
    }
    enter(state, player, |_, given| Ok(given.with_faces(faces)))
}

pub(super) fn point_die(state: &State, player: Player, towards: TablePoint) -> Result<Vec<Event>> {
    if Veiled::now(state, player).is_blind() {
        return Err(BLIND.into());
    }
    let UnderWay { pending, proposal, .. } = under_way(state)?;
    let next = dice_of(&proposal)?.enter(&pending.faces)?;
    let aim = proposal.order.aim.or(proposal.templates.first().map(|template| template.area.at));
    let aim = aim.filter(|_| matches!(next, Entered::More(prompt) if prompt.sides == DIRECTION_SIDES));
    let degrees = bearing_deg(aim.ok_or("no direction die is wanted now")?, towards).round() as u16;
    enter_faces(state, player, [&pending.faces[..], &[if degrees == 0 { DIRECTION_SIDES } else { degrees }]].concat())
}

pub(super) fn dice_of(proposal: &Proposal) -> Result<&Dice> {
    if proposal.close_call.is_some() {
        return Err("it is too close to call; agree, use the tape or roll off first".into());
    }
    let refusal = || format!("the rules refuse it: {}", proposal.ruling.refusal.clone().unwrap_or_default());
    Ok(proposal.ruling.dice.as_ref().ok_or_else(refusal)?)
}

pub(super) fn waive(state: &State, order: Order) -> Result<Vec<Event>> {
    let effects = field(state).and_then(|field| field.waive(&order)).ok_or("that roll is not owed any more")?;
    let is_under_way = state.pending.as_ref().is_some_and(|pending| pending.order == order);
    Ok([Event::Effects(effects)].into_iter().chain(is_under_way.then_some(Event::Shot(None))).collect())
}

/// The follow-ups that belong to the shot itself, each with its title: a roll for each unit that its shell fell on.
pub fn hits_under_shell(resolution: &Resolution) -> impl Iterator<Item = &(String, Order)> {
    resolution.follow_ups.iter().filter(|(_, order)| order.is_under_shell())
}
