//! A result as the players ruled it, for every screen and report.

use super::{SettledBy, Settlement};
use crate::rules::{Fact, FactSource, Resolution, Value};
use crate::units::LengthUnit;

pub struct Ruled {
    /// It quotes no length that nobody measured.
    pub resolution: Resolution,
    /// What was overruled or settled, a sentence each.
    pub rulings: Vec<String>,
}

impl Ruled {
    pub fn of(resolution: &Resolution, settled: &[Settlement], unit: LengthUnit) -> Self {
        let overruled = |&&(fact, _, source): &&(Fact, Value, FactSource)| {
            source == FactSource::Declared && matches!(fact, Fact::Measured(_))
        };
        let overruled = resolution.facts.iter().filter(overruled);
        // A settled dispute leaves a length just under or over the limit, which nobody measured.
        let (stand_ins, said): (Vec<_>, Vec<_>) =
            overruled.partition(|(_, value, _)| !settled.is_empty() && matches!(value, Value::Length(_)));
        let (mut told, is_taped) =
            (resolution.clone(), settled.iter().any(|it| matches!(it.by, SettledBy::Tape { .. })));
        for (fact, value, _) in stand_ins.into_iter().filter(|_| !is_taped) {
            let ruled = format!("the ruled {}", fact.label().to_lowercase());
            let texts =
                told.modifiers.iter_mut().map(|it| &mut it.reason).chain(&mut told.summary).chain([&mut told.need]);
            texts.for_each(|text| *text = text.replace(&value.show(unit), &ruled));
        }
        let said = said
            .into_iter()
            .map(|(fact, value, _)| format!("{}: {}, by the players' word.", fact.label(), value.show(unit)));
        Self { resolution: told, rulings: settled.iter().map(|it| it.verdict(unit)).chain(said).collect() }
    }
}
