//! Actions as they look to someone from whom a secret is kept.

use crate::rules::engine::secrets::NOT_KNOWN;
use crate::rules::engine::*;

pub(super) const UNKNOWN_ACTION: &str = "Action not known";

impl ActionContext<'_> {
    /// Whether the order itself has a secret in it, whatever the rules go on to read.
    pub(super) fn names_a_secret(&self) -> bool {
        self.unit.into_iter().chain(self.target).any(Fighter::is_masked)
            || self.order.overrides.values().any(|value| *value == NOT_KNOWN)
    }

    /// Two clicks choose the action by the weapon, so the action would tell what a hidden unit is.
    pub(super) fn is_action_secret(&self) -> bool {
        self.spec.needs == Needs::Target && self.unit.is_some_and(Fighter::is_masked)
    }

    /// Of an action whose odds are not known: whether the fact is true all the same.
    pub(super) fn may_show(&self, fact: Fact) -> bool {
        match fact {
            _ if self.is_action_secret() => false,
            Fact::Measured(Key::Arc) => !self.target.is_some_and(Fighter::is_masked),
            Fact::Measured(_) | Fact::Attacker(Key::Harm) => true,
            Fact::Attacker(_) => !self.unit.is_some_and(Fighter::has_secrets),
            Fact::Target(_) => !self.target.is_some_and(Fighter::has_secrets),
        }
    }
}

impl Veil {
    /// Whether an order's odds are kept back. `field` has been through this veil.
    pub fn keeps_back(&self, order: &Order, field: Option<&RulesContext>) -> bool {
        let order = self.order(order);
        let is_near_a_secret =
            order.secret().is_some() || order.unit.into_iter().chain(order.target).any(|unit| self.covers(unit));
        is_near_a_secret && !field.is_some_and(|field| field.propose(&order).is_ok_and(|it| it.is_known))
    }

    /// One whose odds are kept back is made afresh, of what `field` shows and what was announced to all.
    pub fn resolution(&self, resolution: &Resolution, field: Option<&RulesContext>) -> Resolution {
        let effects = self.effects(&resolution.effects);
        if !self.keeps_back(&resolution.order, field) {
            return Resolution { effects, ..resolution.clone() };
        }
        let order = resolution.order.as_measured().unwrap_or_else(|| resolution.order.clone());
        let mut summary = resolution.announced.clone();
        if summary.is_empty() {
            summary.push(match order.unit.zip(field).filter(|_| order.action == Action::Move) {
                Some((unit, field)) => format!("How far {} may move is not known.", field.name(unit)),
                None => "What comes of it is not known.".into(),
            });
        }
        let is_open = |(_, next): &&(String, Order)| next.unit.is_none_or(|unit| !self.masked().contains(&unit));
        Resolution {
            title: field.and_then(|field| field.propose(&order).ok()).map_or(UNKNOWN_ACTION.into(), |it| it.title),
            order,
            side: resolution.side,
            facts: Vec::new(),
            range: resolution.range,
            need: Ruling::not_known().need,
            modifiers: Vec::new(),
            house: Vec::new(),
            chance: None,
            throws: Vec::new(),
            outcome: Default::default(),
            luck: None,
            summary,
            announced: Vec::new(),
            effects,
            templates: resolution.templates.clone(),
            follow_ups: resolution.follow_ups.iter().filter(is_open).cloned().collect(),
        }
    }
}
