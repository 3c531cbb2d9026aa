//! Editors for a unit's sheet, chosen by each entry's type, so that the page knows no ruleset.

use super::theme::BAD;
use super::widgets::{self, entered, field};
use crate::game::terms::{Fact, Facts, HouseRules, Input, Key, Value};
use crate::units::{LengthUnit, sentence, spelt};
use egui::{RichText, Ui};

/// One row. Gives the new value when the player changes it.
fn edit(
    ui: &mut Ui,
    name: &str,
    label: RichText,
    input: &Input,
    value: Option<Value>,
    unit: LengthUnit,
) -> Option<Value> {
    let mut problem = None;
    let changed = widgets::row(ui, label, |ui| match input {
        Input::Flag => {
            let on = value == Some(Value::Flag(true));
            let switch = egui::Button::new(if on { "Yes" } else { "No" }).selected(on).min_size([64.0, 0.0].into());
            ui.add(switch).accessible_name(name).clicked().then_some(Value::Flag(!on))
        }
        Input::Count { least, most } => {
            let Some(Value::Count(mut count)) = value else {
                return ui.button("Set").accessible_name(name).clicked().then_some(Value::Count(*least));
            };
            widgets::stepper(ui, name, &mut count, *least..=*most).then_some(Value::Count(count))
        }
        Input::Choice(words) => {
            let mut chosen = value;
            let options = words.iter().map(|word| (Some(Value::Word(word)), spelt(word))).collect();
            widgets::pick(ui, name, &mut chosen, options).then_some(chosen).flatten()
        }
        Input::Length => {
            let id = ui.scope_id().with(name);
            let (mut text, mut refusal): (String, Option<String>) =
                ui.data(|data| data.get_temp(id)).unwrap_or_default();
            let example = value.map_or_else(
                || "type it".into(),
                |value| if let Value::Length(length) = value { length.plainly(unit) } else { value.show(unit) },
            );
            let typed = field(ui, name, &mut text, &example, 190.0);
            refusal.take_if(|_| typed.changed());
            let read = entered(ui, &typed).then(|| input.parse(&text, unit));
            match &read {
                Some(Ok(_)) => text.clear(),
                Some(Err(cause)) => refusal = Some(cause.clone()),
                None => {}
            }
            problem.clone_from(&refusal);
            ui.data_mut(|data| data.insert_temp(id, (text, refusal)));
            read?.ok()
        }
    });
    if let Some(problem) = problem {
        widgets::coloured(ui, BAD, sentence(problem));
    }
    changed
}

/// A row for each of a unit's `keys`, showing the ruleset's default where `facts` say nothing.
pub fn sheet(ui: &mut Ui, rules: &HouseRules, keys: &[Key], facts: &Facts) -> Option<(Key, Value)> {
    let ruleset = rules.ruleset();
    let mut changed = None;
    for &key in keys {
        if key == Key::Weapon && ruleset.has_own_gun(facts) {
            widgets::row(ui, key.label(), |ui| ui.label("Tank gun"));
            continue;
        }
        let value = facts.get(key).or_else(|| rules.default_for(Fact::Attacker(key)));
        let edited = edit(ui, &key.label(), key.label().into(), &ruleset.input(key), value, ruleset.unit());
        changed = edited.map(|value| (key, value)).or(changed);
    }
    changed
}
