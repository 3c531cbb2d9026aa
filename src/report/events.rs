//! Every event that stands, as JSON for other programs.

use crate::record::{Event, Log, State};
use crate::rules::HouseRules;
use crate::vision::calib::Calibration;
use serde_json::{Value, json};

const VERSION: u32 = 1;

pub fn json(game: &Log) -> Value {
    let mut events = Vec::new();
    game.replay(|entry, state| {
        for event in &entry.events {
            let tagged = match event {
                Event::Calibration(calibration) => json!({ "calibration": camera(calibration) }),
                Event::EmptyTable { calibration, .. } => json!({ "empty-table": camera(calibration) }),
                Event::Rules(rules) if has_hidden_units(game.state()) => json!({ "rules": without_values(rules) }),
                _ => json!(event),
            };
            events.extend(tagged.as_object().into_iter().flatten().map(|(kind, data)| {
                let told = state.tell_event(event);
                json!({ "entry": entry.id, "unix_time_ms": entry.unix_time_ms, "kind": kind, "told": told, "data": data })
            }));
        }
    });
    json!({ "version": VERSION, "events": events })
}

fn has_hidden_units(state: &State) -> bool {
    state.forces.iter().flat_map(|forces| &forces.units).any(|unit| unit.is_concealed(&state.battle))
}

/// The ruleset and the club's changes. Its tables name every kind of unit, which would read as a hidden one's.
fn without_values(rules: &HouseRules) -> Value {
    let mut rules = json!(rules);
    rules.as_object_mut().map(|fields| fields.remove("values"));
    rules
}

/// A whole calibration holds a picture.
fn camera(calibration: &Calibration) -> Value {
    json!({
        "size_in": calibration.size_in(),
        "image_size": calibration.image_size(),
        "camera_position_in": calibration.camera_position_in(),
    })
}
