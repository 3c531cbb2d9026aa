//! The game as one player may see it. Whatever a view works out, it works out from that alone.

use super::real_dice::RealDice;
use super::veil::Veiled;
use super::{
    Armoury, Game, Offer, Player, Query, Reading, SquadRange, action, by_eye, field, moves, passengers, questions,
};
use crate::dice::{Handful, Prompt};
use crate::measure::{self, LineOfSight};
use crate::record::{Event, PendingAction, Ruled, State};
use crate::rules::{
    Advice, Band, Effect, Fact, Facts, Forecast, Key, Needs, Offers, Order, Profile, Proposal, Resolution,
    RulesContext, Ruleset, Template,
};
use crate::table::{Change, Footprint, Presence};
use crate::units::{EntryId, LengthUnit, Measured, PixelPoint, TablePoint, UnitId, sentence, spelt};

pub struct View {
    /// With no seed in it, and no secret that is not this player's own.
    pub state: State,
    pub action: Option<ActionView>,
    /// The range under discussion: that of the action under way, or of two units that are only being measured.
    pub reading: Option<Reading>,
    /// The same between the squads of its two bases.
    pub squads: Option<SquadRange>,
    /// The action just settled, while it is still the players' latest doing and nobody has moved.
    pub result: Option<(EntryId, Resolution)>,
    /// What the players overruled or settled in it, a sentence each.
    pub rulings: Vec<String>,
    /// What followed from it with nobody asking.
    pub afterwards: Vec<String>,
    /// The open questions that matter: losses, then moves, then mix-ups.
    pub questions: Vec<Query>,
    pub offer: Option<Offer>,
    /// What the latest entry has to tell.
    pub just_now: Vec<String>,
    pub can_undo: bool,
    pub can_redo: bool,
    pub no_premeasuring: bool,
    pub armoury: Armoury,
    player: Player,
}

/// An action that has been declared and not yet settled.
pub struct ActionView {
    pub proposal: Proposal,
    pub needs: Needs,
    /// Of real dice, so far.
    pub faces: Vec<u16>,
    /// Some of those only stand for dice that were counted.
    pub has_counted: bool,
    /// The faces before the players last gave any, if they have.
    pub taken_back: Option<Vec<u16>>,
    /// Whether it is allowed, and no call is too close. If that is not known, whether it is this player's to try.
    pub is_ready: bool,
    /// The dice wanted next, if it is ready and needs any.
    pub prompt: Option<Prompt>,
    pub handful: Option<Handful>,
    /// That prompt in words, with the names of whoever rolls or is rolled at.
    pub wanted: String,
}

/// What one unit could do from where it stands.
pub struct Prospects {
    pub bands: Vec<Band>,
    /// The least and the most that it can move.
    pub allowance_in: Option<[f64; 2]>,
    /// Against each unit that is not its friend; `None` where it cannot be shot.
    pub chances: Vec<(UnitId, Option<Forecast>)>,
}

impl Game {
    pub fn view(&self, player: Player) -> View {
        let known = Veiled::now(self.state(), player);
        let is_open = |order: &Order| order.secret().is_none() || known.commands(order);
        let action = ActionView::of(&known).filter(|action| is_open(&action.proposal.order));
        let measurement = match &action {
            Some(action) => action::measure_order(&known.state, &action.proposal),
            None => known.state.measuring.and_then(|ends| super::reading::measure(&known.state, ends).ok()),
        };
        let result = self.latest_result().filter(|(_, it)| is_open(&it.order));
        let ruled = result.map(|(entry, result)| {
            let settled = known.events(&self.log.rulings_before(entry));
            let settled = settled.into_iter().filter_map(|it| if let Event::Ruling(it) = it { Some(it) } else { None });
            (entry, Ruled::of(&known.resolution(result), &Vec::from_iter(settled), known.state.unit()))
        });
        let (result, rulings) = ruled.map(|(entry, it)| ((entry, it.resolution), it.rulings)).unzip();
        let is_set_up = |event: &Event| matches!(event, Event::Calibration(_));
        let is_frame = |event: &Event| matches!(event, Event::Frame(_));
        let latest = self.log.entries().last();
        let latest = latest.filter(|entry| !entry.events.iter().any(is_set_up) || entry.events.iter().any(is_frame));
        let just_now = latest.map(|entry| known.tell(entry)).unwrap_or_default();
        let following =
            self.log.undoable().filter(|_| result.is_some()).into_iter().flat_map(|entry| &entry.events[1..]);
        let following = known.events(&Vec::from_iter(following.filter(|it| matches!(it, Event::Warned(_))).cloned()));
        let state = State { pending: None, ..known.state.into_owned() };
        let ends =
            action.as_ref().map_or(state.measuring, |it| Some([it.proposal.order.unit?, it.proposal.order.target?]));
        let is_shot = action.as_ref().is_none_or(|it| it.proposal.measurement.is_some() && it.proposal.is_known);
        View {
            squads: ends.filter(|_| is_shot).and_then(|ends| SquadRange::of(&state, ends)),
            afterwards: following.iter().flat_map(|event| state.tell_event(event)).collect(),
            armoury: self.armoury.clone(),
            reading: measurement
                .map(|it| Reading::in_game(it, &state).ruled_by(action.as_ref().map(|it| &it.proposal))),
            rulings: rulings.unwrap_or_default(),
            questions: questions::queries(&state),
            just_now,
            offer: self.offer(),
            can_undo: self.undoable(player).is_some(),
            can_redo: self.redoable(player).is_some(),
            no_premeasuring: self.no_premeasuring,
            player,
            state,
            action,
            result,
        }
    }

    pub(super) fn latest_result(&self) -> Option<(EntryId, &Resolution)> {
        let entry = self.log.undoable()?;
        let since = self.log.entries().iter().rev().take_while(|later| later.id > entry.id).filter_map(|it| it.frame());
        let has_moved_on = since.flat_map(|frame| &frame.changes).any(|change| matches!(change, Change::Moved { .. }));
        match &entry.events[..] {
            [Event::Resolution(resolution), ..] if !has_moved_on => Some((entry.id, resolution)),
            _ => None,
        }
    }
}

impl ActionView {
    fn of(known: &Veiled) -> Option<Self> {
        let (proposal, pending) = known.proposal().zip(known.state.pending.as_ref())?;
        let is_own = known.commands(&proposal.order);
        Self::new(proposal, pending, is_own, &known.state)
    }

    fn new(proposal: Proposal, pending: &PendingAction, is_own: bool, state: &State) -> Option<Self> {
        let dice = action::dice_of(&proposal).ok().filter(|_| proposal.is_known);
        let given = dice.map(|dice| RealDice::of(pending, dice)).unwrap_or_default();
        let (prompt, handful) = dice.and_then(|dice| dice.wanted(&given.faces)).unzip();
        Some(Self {
            wanted: prompt.map(|it| wanted(it, &proposal, &given.faces, state)).unwrap_or_default(),
            needs: proposal.situation.ruleset.spec(proposal.order.action).ok()?.needs,
            is_ready: if proposal.is_known { dice.is_some() } else { is_own },
            taken_back: dice.and_then(|dice| given.taken_back(dice)),
            has_counted: !given.counted.is_empty(),
            faces: given.faces,
            prompt,
            handful,
            proposal,
        })
    }
}

fn wanted(prompt: Prompt, proposal: &Proposal, faces: &[u16], state: &State) -> String {
    if let Some(roller) = proposal.roller(&prompt.purpose) {
        return format!("Roll 1 D{} for {roller}", prompt.sides);
    }
    // After a first die of its own, a chain has one for each of those caught, in turn.
    let is_chain =
        proposal.ruling.dice.as_ref().is_some_and(|dice| !dice.is_handful()) && proposal.ruling.counts_kills();
    let next = faces.len().checked_sub(1).and_then(|rolled| proposal.caught.get(rolled)).filter(|_| is_chain);
    next.map_or_else(|| prompt.to_string(), |unit| format!("{prompt}. Next: {}", state.name(*unit)))
}

impl View {
    pub fn player(&self) -> Player {
        self.player
    }

    /// Whether the players have said who is who. Until then any two bases can be measured.
    pub fn has_forces(&self) -> bool {
        field(&self.state).is_some_and(|field| !field.forces.units.is_empty())
    }

    /// The shooter and the target of the range under discussion.
    pub fn aimed(&self) -> Option<[UnitId; 2]> {
        let order = self.action.as_ref().map(|action| &action.proposal.order);
        self.state.measuring.or(order.and_then(|order| Some([order.unit?, order.target?])))
    }

    /// Where those two are in the picture.
    pub fn aimed_pixels(&self) -> Option<[PixelPoint; 2]> {
        let [shooter, target] = self.aimed()?.map(|unit| {
            let base = self.state.troops.get(unit)?.base;
            self.state.calibration.as_ref()?.image_from_table(base.footprint.at, base.ground_in)
        });
        Some([shooter?, target?])
    }

    /// Whether two clicks on these would be a shot, and not a change of mind.
    pub fn are_friends(&self, one: UnitId, other: UnitId) -> bool {
        self.has_forces() && self.state.side(one).is_some() && self.state.side(one) == self.state.side(other)
    }

    /// What the turn sequence suggests now.
    pub fn advice(&self) -> Option<Advice> {
        Some(field(&self.state)?.advice())
    }

    /// A unit's profile under its markers.
    pub fn sheet(&self, unit: UnitId) -> Facts {
        let field = field(&self.state).filter(|field| !field.forces.profile(unit).is_some_and(Profile::is_masked));
        field.map(|field| field.state(unit)).unwrap_or_default()
    }

    /// Whether this player may give it orders.
    pub fn commands(&self, unit: UnitId) -> bool {
        self.player.commands(unit, &self.state)
    }

    /// Its side, its squad and the main things on its sheet; `None` if this player may not know them.
    pub fn describe(&self, unit: UnitId) -> Option<String> {
        let (rules, forces) = self.state.rules.as_ref().zip(self.state.forces.as_ref())?;
        let (profile, sheet) = (forces.profile(unit).filter(|profile| !profile.is_masked())?, self.sheet(unit));
        let word = |&key: &Key| match key {
            Key::Weapon if rules.ruleset().has_own_gun(&sheet) => Some("Tank gun".into()),
            _ => sheet.get(key).or_else(|| rules.default_for(Fact::Attacker(key))).map(|it| spelt(&it.to_string())),
        };
        let words = rules.ruleset().sheet().iter().filter(|key| key.is_main()).filter_map(word);
        let side = [forces.sides[profile.side].clone(), profile.squad.clone()];
        Some(side.into_iter().chain(words).collect::<Vec<_>>().join(" · "))
    }

    /// Its status as a sentence, with whether the camera sees it.
    pub fn condition(&self, unit: UnitId) -> Option<String> {
        let mut status = self.status(unit);
        if self.state.troops.get(unit).is_some_and(|unit| unit.presence == Presence::Hidden) {
            status.push("out of the camera's view, so taken to be where it last stood".into());
        }
        (!status.is_empty()).then(|| sentence(status.join(", ")))
    }

    /// Metric rules speak in their own unit.
    pub fn unit_or(&self, preferred: LengthUnit) -> LengthUnit {
        self.state.metric_unit().unwrap_or(preferred)
    }

    pub fn has_passengers(&self, carrier: UnitId) -> bool {
        passengers::has_any(&self.state, carrier)
    }

    /// What play has left on it: `pinned`, `pips 2`.
    pub fn status(&self, unit: UnitId) -> Vec<String> {
        field(&self.state).map(|field| field.status(unit)).unwrap_or_default()
    }

    pub fn front_deg(&self, unit: UnitId) -> Option<f64> {
        field(&self.state)?.front_deg(unit)
    }

    /// Where an order's shells would be aimed.
    pub fn templates(&self, order: &Order) -> Vec<Template> {
        field(&self.state).and_then(|field| field.propose(order).ok()).map(|it| it.templates).unwrap_or_default()
    }

    pub fn can_finish_move(&self) -> bool {
        self.result.as_ref().is_some_and(|(_, result)| moves::unfinished(&self.state, result).is_some())
    }

    /// With the weapon that the order names, if it does. `None` with no pre-measuring.
    pub fn prospects(&self, unit: UnitId, order: Option<&Order>) -> Option<Prospects> {
        let field = field(&self.state).filter(|_| !self.no_premeasuring)?;
        let battle = field.battle_for(unit);
        let battle =
            order.map(|order| RulesContext { battle: &battle, ..field }.battle_with(order)).unwrap_or(battle.clone());
        let field = RulesContext { battle: &battle, ..field };
        let allowance_in = field.allowance_in(unit).filter(|_| order.is_none() && !field.is_only_for_fire());
        Some(Prospects { bands: field.range_bands(unit), allowance_in, chances: field.hit_chances(unit) })
    }

    /// What a unit can do now; with no unit, what a whole side can.
    pub fn offers(&self, unit: Option<UnitId>) -> Offers {
        let Some(field) = field(&self.state) else { return Offers::default() };
        let battle = unit.map(|unit| field.battle_for(unit));
        RulesContext { battle: battle.as_ref().unwrap_or(field.battle), ..field }.offers(unit)
    }

    /// How an order would stand, were it declared. `None` if its odds are not known here.
    pub fn preview(&self, order: &Order) -> Option<ActionView> {
        let proposal = field(&self.state)?.propose(order).ok().filter(|proposal| proposal.is_known)?;
        ActionView::new(proposal, &PendingAction::new(order.clone(), 0), false, &self.state)
    }

    /// How far each unit of a move that has just been settled may still go.
    pub fn reach_after(&self, resolution: &Resolution) -> Vec<(UnitId, f64)> {
        let reach = |effect: &Effect| match *effect {
            Effect::Mark { unit, key: Key::Shortfall, .. } => Some((unit, field(&self.state)?.allowance_in(unit)?[1])),
            _ => None,
        };
        resolution.effects.iter().filter_map(reach).filter(|(_, inches)| *inches > 0.0).collect()
    }

    /// What a change to other rules would cost, if the players have anything to lose by it.
    pub fn cost_of_new_rules(&self) -> Option<String> {
        let old =
            self.state.rules.as_ref().map(|rules| rules.ruleset()).map(Ruleset::title).filter(|_| self.has_forces())?;
        let turn = self.state.turn()?.number;
        Some(format!(
            "This game is in turn {turn} of {old}. Other rules start again from deployment, with the same squads and \
             losses, and drop any weapons and ratings that they do not know. Undo brings it all back."
        ))
    }

    /// Whether a unit sees the ground in each cell of a grid over the table, row by row. `None` with no pre-measuring.
    pub fn ground_seen(&self, unit: UnitId, [across, down]: [usize; 2]) -> Option<Vec<bool>> {
        let [width, depth] = self.state.calibration.as_ref().filter(|_| !self.no_premeasuring)?.size_in();
        let sight = LineOfSight::new(&self.state.troops.get(unit)?.base, &self.state.terrain);
        let middle = |cell: usize, cells: usize, side: f64| (cell as f64 + 0.5) / cells as f64 * side;
        let place = |cell| TablePoint::new(middle(cell % across, across, width), middle(cell / across, down, depth));
        let places = (0..across * down).map(place);
        let by_rules = field(&self.state).and_then(|field| field.places_seen(unit, places.clone()));
        by_rules.or_else(|| Some(places.map(|at| sight.sees(at)).collect()))
    }

    /// The range under discussion, if one of its two units were mended so.
    pub fn range_if_mended(&self, unit: UnitId, footprint: Footprint) -> Option<Measured> {
        let (measurement, own) = (&self.reading.as_ref()?.measurement, self.state.troops.get(unit)?.base);
        let other = if own == measurement.shooter { &measurement.target } else { &measurement.shooter };
        let mended = by_eye::mended(&self.state, unit, footprint, true).ok()?;
        Some(measure::between(&mended, other, &Default::default(), &[], self.state.calibration.as_ref()).range)
    }
}
