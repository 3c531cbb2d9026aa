//! A shot's answer, as text, JSON and a picture.

use super::super::text;
use super::super::throwing::Thrower;
use crate::cli::{Outcome, Output};
use crate::rules::{Action, CloseCall, Field, Key, Order, Proposal};
use crate::table::Footprint;
use crate::units::length::Length;
use crate::units::{LengthUnit, PixelPoint, sentence};
use crate::vision::detect::Setup;
use crate::vision::photo::Photo;
use crate::{measure, overlay};
use serde_json::{Value, json};
use std::error::Error;
use std::path::Path;

const NO_TERRAIN: &str = "No terrain was outlined, so sight and cover are not measured.";

/// One answer in its three forms.
#[derive(Default)]
struct Answer {
    json: Value,
    lines: Vec<String>,
    caption: Vec<String>,
    /// Where shells fell, and the other bases that dice were rolled at.
    areas: Vec<Footprint>,
}

impl Answer {
    fn say(&mut self, line: String) {
        self.caption.push(line.clone());
        self.lines.push(line);
    }
}

/// The field's first two units are the shooter and the target.
pub fn give(
    field: Field,
    order: &Order,
    mut thrower: Thrower,
    drawing: Option<(&Photo, &Setup, &Path)>,
    output: Output,
) -> Outcome {
    let (ruleset, proposal) = (field.rules.ruleset(), field.propose(order)?);
    // A window shows facts that make no sense as a refusal, to be put right; here they are an error.
    proposal.situation.ruling(field.rules)?;
    let bases: Vec<_> = field.troops.on_table().map(|unit| unit.base).collect();
    let unruled = || measure::between(&bases[0], &bases[1], field.terrain, &bases, field.calibration);
    let measurement = proposal.measurement.clone().unwrap_or_else(unruled);
    let answer = match &proposal.close_call {
        Some(call) => both_ways(field, &proposal, call, &thrower)?,
        None => {
            let answer = play(field, &proposal, &mut thrower)?;
            if proposal.ruling.dice.is_some() {
                thrower.finish()?;
            }
            answer
        }
    };
    let title = text::title(&proposal.situation);
    let facts = text::facts(&proposal.facts);
    let mut warnings = proposal.warnings.clone();
    warnings.extend(ruleset.unread(order).map(|fact| format!("`{}` has no bearing on this action", fact.short_name())));
    let no_terrain = field.terrain.pieces().is_empty().then(|| NO_TERRAIN.to_string());
    warnings.extend(no_terrain.iter().map(|_| "no terrain was given, so sight and cover are assumed; add --terrain, or judge by eye and add --set cover=soft or --set line_of_sight=no".into()));
    let range = format!("{}, {}", measurement.range.show_with_inches(ruleset.unit()), measurement.sighting);
    let mut lines = [vec![title.clone(), range], facts.clone(), answer.lines].concat();
    if proposal.ruling.refusal.is_some() && proposal.close_call.is_none() {
        lines.push("If you see it otherwise, overrule any fact above with --set FACT=VALUE.".into());
    }
    let units = units(field);
    let told = [&lines[..], &warnings].concat().join(" ") + " ";
    let is_named = |name: &String| [' ', ':', '.'].iter().any(|next| told.contains(&format!("{name}{next}")));
    let named = units.iter().skip(2).filter(|(name, _)| is_named(name));
    lines.extend(named.map(|(name, PixelPoint { x, y })| format!("{name} is the base at pixel {x:.0},{y:.0}.")));
    if let Some((photo, setup, path)) = drawing {
        let declared = facts.into_iter().filter(|line| line.starts_with("Declared"));
        let own_unit = (ruleset.unit() != LengthUnit::Inch)
            .then(|| Length::from_inches(measurement.range.inches).show(ruleset.unit()));
        let title = title + &own_unit.map(|range| format!(", at {range}")).unwrap_or_default();
        let caption: Vec<_> = no_terrain.into_iter().chain([title]).chain(declared).chain(answer.caption).collect();
        let (heading, unit) = (sentence(&measurement.sighting), LengthUnit::Inch);
        let Setup { calibration, terrain, .. } = setup;
        overlay::save(
            &overlay::verdict(photo, calibration, &measurement, terrain, &answer.areas, unit, &heading, &caption),
            path,
        )?;
        lines.push(format!("Wrote {}", path.display()));
    }
    warnings.iter().for_each(|warning| output.warn(warning));
    let mut reply = answer.json;
    reply["measurement"] = json!(measurement);
    reply["situation"] = json!(proposal.situation);
    reply["units"] = units.iter().map(|(name, px)| json!({ "name": name, "px": px })).collect();
    reply["warnings"] = json!(warnings);
    output.reply(&reply, lines.join("\n"))
}

/// Every base in the photo, by the name that the answer uses.
fn units(field: Field) -> Vec<(String, PixelPoint)> {
    let named = |unit: &crate::table::Unit| {
        let px = field.calibration?.image_from_table(unit.base.footprint.at, unit.base.ground_in)?;
        Some((field.forces.name(unit.id), px))
    };
    field.troops.on_table().filter_map(named).collect()
}

/// The odds and, if it is allowed, the roll, with one more roll for each unit that a shell falls on.
fn play(field: Field, proposal: &Proposal, thrower: &mut Thrower) -> Result<Answer, Box<dyn Error>> {
    let (ruleset, ruling) = (field.rules.ruleset(), &proposal.ruling);
    let json = json!({ "facts": proposal.facts, "odds": ruling });
    let mut answer = Answer { json, lines: text::odds(ruling, ruleset), caption: ruling.lines(), areas: Vec::new() };
    let Some(dice) = &ruling.dice else { return Ok(answer) };
    let roll = thrower.throw(dice)?;
    let resolution = field.resolve(proposal, &roll);
    answer.json["roll"] = thrower.json(&roll);
    answer.json["summary"] = json!(resolution.summary);
    answer.lines.extend(text::faces(&roll, thrower));
    answer.lines.extend(resolution.summary.iter().cloned());
    let faces: Vec<_> = roll.faces().iter().map(u16::to_string).collect();
    let rolled = (!faces.is_empty()).then(|| format!("Rolled {}.", faces.join(", ")));
    answer.caption.push(rolled.into_iter().chain(resolution.summary).collect::<Vec<_>>().join(" "));
    let caught =
        field.troops.on_table().filter(|unit| proposal.caught.contains(&unit.id)).map(|unit| unit.base.footprint);
    answer.areas = resolution.templates.iter().map(|template| template.area).chain(caught).collect();
    let mut follow_ups = Vec::new();
    for (text, mut order) in resolution.follow_ups.into_iter().filter(|(_, order)| order.action == Action::Bombard) {
        if order.target == proposal.order.target {
            let of_target = proposal.order.overrides.iter().filter(|(fact, _)| fact.key() != Key::Range);
            order.overrides.extend(of_target);
        }
        let proposal = field.propose(&order)?;
        let mut next = play(field, &proposal, thrower)?;
        answer.lines.push(String::new());
        answer.lines.push(format!("{text}:"));
        answer.lines.extend(text::facts(&proposal.facts).into_iter().chain(next.lines));
        answer.caption.extend(next.caption.pop());
        answer.areas.append(&mut next.areas);
        next.json["title"] = text.into();
        follow_ups.push(next.json);
    }
    answer.json["follow_ups"] = follow_ups.into();
    Ok(answer)
}

/// Each side of the limit, with the same dice. The reply's own `odds` and `roll` are for the best estimate.
fn both_ways(field: Field, proposal: &Proposal, call: &CloseCall, thrower: &Thrower) -> Result<Answer, Box<dyn Error>> {
    let unit = field.rules.ruleset().unit();
    let (limit, name) = (call.limit.show(unit), call.fact.short_name());
    // The players' dice may be too few for one side, whose odds are wanted all the same.
    let attempt = |proposal: &Proposal| {
        play(field, proposal, &mut thrower.clone()).unwrap_or_else(|fault| Answer {
            json: json!({ "facts": proposal.facts, "odds": proposal.ruling, "error": fault.to_string() }),
            lines: [text::odds(&proposal.ruling, field.rules.ruleset()), vec![format!("Not rolled: {fault}")]].concat(),
            caption: proposal.ruling.lines(),
            areas: Vec::new(),
        })
    };
    let mut answer = Answer { json: attempt(proposal).json, ..Answer::default() };
    answer.say(format!("Too close to call: the {name} may be either side of {limit}."));
    let mut cases = Vec::new();
    for ((value, ruling), side) in call.cases.iter().zip(["If it is under", "If it is over"]) {
        let mut case = attempt(&field.propose(&proposal.order.clone().with(call.fact, *value))?);
        answer.lines.push(format!("{side}:"));
        answer.lines.extend(case.lines.iter().map(|line| format!("  {line}")));
        let rolled = case.caption.split_off(ruling.lines().len().min(case.caption.len()));
        answer.caption.push(format!("{side}: {}. {}", ruling.headline(), rolled.join(" ")));
        case.json["value"] = json!(value);
        cases.push(case.json);
    }
    let house: std::collections::BTreeSet<_> = call.cases.iter().flat_map(|(_, ruling)| ruling.house_lines()).collect();
    answer.caption.extend(house);
    answer.lines.push(format!("Agree on one, or use the tape and add --set {name}=LENGTH."));
    answer.json["close_call"] = json!({ "fact": call.fact, "limit_in": call.limit.inches(), "cases": cases });
    Ok(answer)
}
