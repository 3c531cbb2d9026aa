//! The words of a verdict picture, for the shot under way or the one just settled.

use super::veil::Veiled;
use super::{Game, Player, Reading, Result, action, hits_under_shell};
use crate::record::Event;
use crate::rules::{FactSource, Order, Proposal, Resolution};
use crate::table::{Footprint, Terrain};
use crate::units::{EntryId, sentence, spelt};
use crate::vision::calib::Calibration;
use crate::vision::photo::Photo;
use std::sync::Arc;

const NO_SHOT: &str = "there is no shot to picture; choose a shooter, then a target";

/// All that `overlay` needs to draw it.
pub struct Verdict {
    pub photo: Arc<Photo>,
    pub calibration: Calibration,
    pub terrain: Terrain,
    pub reading: Reading,
    /// What the rules or the dice made of it, if they have had their say.
    pub headline: Option<String>,
    pub caption: Vec<String>,
    /// Where shells fell, and the other bases that dice were rolled at.
    pub areas: Vec<Footprint>,
}

/// The latest shot, with the rolls for whoever its shell fell on.
#[derive(Default)]
struct Story {
    /// The last entry at which it was still to be rolled. After that its target may be gone.
    declared: Option<EntryId>,
    order: Option<Order>,
    settlements: Vec<Event>,
    results: Vec<Resolution>,
}

impl Story {
    fn follow(&mut self, event: &Event) {
        match event {
            Event::Shot(Some(pending)) => {
                let ends = |order: &Order| (order.action, order.unit, order.target);
                let same = |order: &Order| ends(order) == ends(&pending.order);
                let is_under_shell = self.results.iter().flat_map(hits_under_shell).any(|(_, order)| same(order));
                let is_amended = self.results.is_empty() && self.order.as_ref().is_some_and(same);
                if !is_under_shell && !is_amended {
                    *self = Self { order: Some(pending.order.clone()), ..Self::default() };
                }
            }
            Event::Shot(None) if self.results.is_empty() => *self = Self::default(),
            Event::Ruling(_) => self.settlements.push(event.clone()),
            Event::Resolution(resolution) => self.results.push((**resolution).clone()),
            _ => {}
        }
    }
}

impl Verdict {
    pub(super) fn new(photo: Arc<Photo>, calibration: Calibration, terrain: Terrain, reading: Reading) -> Self {
        let warnings = reading.doubts().map(|warning| sentence(warning) + ".");
        let caption = warnings.chain(reading.scale()).collect();
        Self { photo, calibration, terrain, reading, headline: None, caption, areas: Vec::new() }
    }

    fn add_odds(&mut self, proposal: &Proposal) {
        let ruleset = &proposal.situation.ruleset;
        self.reading = self.reading.clone().ruled_by(Some(proposal));
        self.caption.push(format!("{}. {}", ruleset.title(), proposal.title));
        let declared = proposal.facts.iter().filter(|line| line.source == FactSource::Declared);
        let declared: Vec<_> =
            declared.map(|line| format!("{}: {}", line.fact.label(), spelt(&line.shown).to_lowercase())).collect();
        self.caption.extend((!declared.is_empty()).then(|| format!("By the players' word. {}.", declared.join(". "))));
        let Some(call) = &proposal.close_call else {
            let mut lines = proposal.ruling.lines().into_iter();
            self.headline = lines.next();
            return self.caption.extend(lines);
        };
        self.headline = Some(format!("Too close to call against {}.", call.limit.show(ruleset.unit())));
        self.caption.extend(call.whose(ruleset.unit()));
        let cases = ["Under", "Over"].into_iter().zip(&call.cases);
        self.caption.extend(cases.map(|(side, (_, ruling))| format!("{side}: {}", ruling.headline())));
        let house: std::collections::BTreeSet<_> = call.cases.iter().flat_map(|(_, it)| it.house_lines()).collect();
        self.caption.extend(house);
    }

    fn add_result(&mut self, result: &Resolution) {
        let faces: Vec<_> = result.throws.iter().map(crate::dice::Throw::shown).collect();
        let rolled = if faces.is_empty() { String::new() } else { format!("Rolled {}. ", faces.join(", ")) };
        self.caption.push(rolled + &result.summary.join(" "));
        self.areas.extend(result.templates.iter().map(|template| template.area));
    }
}

impl Game {
    pub fn verdict(&mut self) -> Result<Verdict> {
        self.verdict_for(Player::Table)
    }

    /// With nothing that is kept from that player.
    pub fn verdict_for(&mut self, player: Player) -> Result<Verdict> {
        let (photo, state) = (self.picture()?.ok_or(NO_SHOT)?, self.state());
        let calibration = state.calibration.clone().ok_or(NO_SHOT)?;
        let begin =
            |measurement| Verdict::new(photo, calibration, state.terrain.clone(), Reading::in_game(measurement, state));
        if let Some(ends) = state.measuring {
            let mut verdict = begin(super::reading::measure(&Veiled::now(state, player).state, ends)?);
            let (range, unit) = (verdict.reading.measurement.range, state.unit());
            let said = self.armoury.weapons.iter().map(|it| it.verdict(range, unit) + ".");
            verdict.headline = Some(Vec::from_iter(said).join(" ")).filter(|it| !it.is_empty());
            return Ok(verdict);
        }
        let mut story = Story::default();
        self.log.replay(|entry, state| {
            entry.events.iter().for_each(|event| story.follow(event));
            if state.pending.is_some() && story.results.is_empty() {
                story.declared = Some(entry.id);
            }
        });
        let whole = self.log.state_at(story.declared.ok_or(NO_SHOT)?);
        let known = Veiled::then(&whole, state, player);
        let (then, proposal) = (&known.state, known.proposal().ok_or(NO_SHOT)?);
        let mut verdict = begin(action::measure_order(then, &proposal).ok_or(NO_SHOT)?);
        verdict.add_odds(&proposal);
        verdict.caption.extend(known.events(&story.settlements).iter().flat_map(|event| then.tell_event(event)));
        story.results.iter().for_each(|result| verdict.add_result(&known.resolution(result)));
        verdict.areas.extend(proposal.caught.iter().filter_map(|&unit| Some(then.troops.get(unit)?.base.footprint)));
        Ok(verdict)
    }
}
