//! Plays a declared shot to its end, and tells it as text and as JSON.

use crate::app::draw_verdict;
use crate::cli::Output;
use crate::game::Thrower;
use crate::game::terms::{CloseCall, Proposal};
use crate::game::{Command, Dispute, Game, Player, Result, View, hits_under_shell};
use crate::panels::lines;
use crate::units::{LengthUnit, PixelPoint};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::path::Path;

#[derive(Default)]
struct Answer {
    json: Value,
    lines: Vec<String>,
}

pub fn give(game: &mut Game, mut thrower: Thrower, drawing: Option<&Path>, output: Output) -> Result<()> {
    let view = game.view(Player::Table);
    let reading = view.reading.as_ref().ok_or("that action is not between two units")?;
    let proposal = view.action.as_ref().map(|action| &action.proposal);
    let unit = proposal.map_or(LengthUnit::Inch, |proposal| proposal.situation.ruleset.unit());
    let mut lines = Vec::from_iter(proposal.map(|proposal| lines::title(&proposal.situation)));
    lines.push(format!("{}, {}", reading.measurement.range.show_with_inches(unit), reading.sight(LengthUnit::Inch)));
    lines.extend(reading.scale());
    let (mut reply, mut warnings) = (json!({}), Vec::from_iter(reading.warnings()));

    if let Some(proposal) = proposal {
        let answer = play(game, &mut thrower)?;
        if proposal.close_call.is_none() && proposal.ruling.dice.is_some() {
            thrower.finish()?;
        }
        lines.extend(lines::facts(&proposal.facts).into_iter().chain(answer.lines));
        if proposal.ruling.refusal.is_some() && proposal.close_call.is_none() {
            lines.push("If you see it otherwise, overrule any fact above with --set FACT=VALUE.".into());
        }
        let unread = proposal.situation.ruleset.unread(&proposal.order);
        warnings.extend(proposal.warnings.iter().cloned());
        warnings.extend(unread.map(|fact| format!("`{}` has no bearing on this action", fact.short_name())));
        if !reading.sight_measured {
            lines.push("Add --terrain, or judge by eye and add --set cover=soft or --set line_of_sight=no.".into());
        }
        reply = answer.json;
        reply["situation"] = json!(proposal.situation);
    }

    let (units, told) = (units(&view), [&lines[..], &warnings].concat().join(" ") + " ");
    let is_named = |name: &String| [' ', ':', '.', ','].iter().any(|next| told.contains(&format!("{name}{next}")));
    let named = units.iter().skip(2).filter(|(name, _)| is_named(name));
    lines.extend(named.map(|(name, PixelPoint { x, y })| format!("{name} is the base at pixel {x:.0},{y:.0}.")));
    if let Some(path) = drawing {
        draw_verdict(&game.verdict()?, view.unit_or(LengthUnit::Inch), path)?;
        lines.push(format!("Wrote {}", path.display()));
    }
    warnings.iter().for_each(|warning| output.warn(warning));
    reply["measurement"] = json!(reading);
    reply["units"] = units.iter().map(|(name, px)| json!({ "name": name, "px": px })).collect();
    reply["warnings"] = json!(warnings);
    output.reply(&reply, lines.join("\n"))
}

/// Every base in the photo, by the name that the answer uses.
fn units(View { state, .. }: &View) -> Vec<(String, PixelPoint)> {
    let named = state.troops.on_table().filter_map(|unit| {
        let px = state.calibration.as_ref()?.image_from_table(unit.base.footprint.at, unit.base.ground_in)?;
        Some((state.name(unit.id), px))
    });
    named.collect()
}

fn proposal(game: &Game) -> Result<Proposal> {
    Ok(game.view(Player::Table).action.ok_or("no action is under way")?.proposal)
}

fn odds(proposal: &Proposal) -> Answer {
    let json = json!({ "facts": proposal.facts, "odds": proposal.ruling });
    Answer { json, lines: lines::odds(&proposal.ruling, &proposal.situation.ruleset) }
}

/// The odds of the action under way and, if it is allowed, its roll, with one more for each unit that a shell falls on.
fn play(game: &mut Game, thrower: &mut Thrower) -> Result<Answer> {
    let declared = proposal(game)?;
    if let Some(call) = &declared.close_call {
        return both_ways(game, &declared, call, thrower);
    }
    let mut answer = odds(&declared);
    let Some(dice) = &declared.ruling.dice else { return Ok(answer) };
    let roll = thrower.throw(dice)?;
    game.apply(Player::Table, Command::Faces(roll.faces()))?;
    let (_, result) = game.view(Player::Table).result.ok_or("the dice did not settle it")?;
    answer.lines.extend(lines::faces(&roll, thrower).into_iter().chain(result.summary.clone()));

    let mut follow_ups = Vec::new();
    for (title, order) in hits_under_shell(&result) {
        game.apply(Player::Table, Command::Declare(order.clone()))?;
        answer
            .lines
            .extend([String::new(), format!("{title}:")].into_iter().chain(lines::facts(&proposal(game)?.facts)));
        let mut next = play(game, thrower)?;
        answer.lines.append(&mut next.lines);
        next.json["title"] = json!(title);
        follow_ups.push(next.json);
    }
    answer.json["roll"] = thrower.json(&roll);
    answer.json["summary"] = json!(result.summary);
    answer.json["follow_ups"] = follow_ups.into();
    Ok(answer)
}

/// Each side of the limit, with the same dice, in a copy of the game. The reply's own `odds` and `roll` are for the
/// best estimate.
fn both_ways(game: &Game, declared: &Proposal, call: &CloseCall, thrower: &Thrower) -> Result<Answer> {
    let unit = declared.situation.ruleset.unit();
    let (limit, name) = (call.limit.show(unit), call.fact.short_name());
    let of = call.comrade.as_ref().map(|it| format!(" of {}, {},", it.name, it.range.show(unit))).unwrap_or_default();
    let mut answer = Answer::default();
    answer.lines.push(format!("Too close to call: the {name}{of} may be either side of {limit}."));
    let (mut cases, mut others) = (Vec::new(), BTreeMap::new());
    for ((length, ruling), (over, side)) in call.cases.iter().zip([(false, "under"), (true, "over")]) {
        let mut trial = game.trial();
        trial.apply(Player::Table, Command::Settle(Dispute::Agreed { over }))?;
        // Each further comrade would double the cases, so he goes by his best estimate, and is named.
        while let Some(CloseCall { comrade: Some(comrade), limit, .. }) = proposal(&trial)?.close_call {
            trial.apply(
                Player::Table,
                Command::Settle(Dispute::Agreed { over: comrade.range.inches > limit.inches() }),
            )?;
            others.insert(comrade.unit, (comrade.name, comrade.range.show(unit)));
        }
        let mut unrolled = odds(&proposal(&trial)?);
        // The players' dice may be too few for one side, whose odds are wanted all the same.
        let mut case = play(&mut trial, &mut thrower.clone()).unwrap_or_else(|fault| {
            unrolled.json["error"] = fault.to_string().into();
            unrolled.lines.push(format!("Not rolled: {fault}"));
            unrolled
        });
        answer.lines.push(format!("If it is {side}:"));
        answer.lines.extend(case.lines.iter().map(|line| format!("  {line}")));
        if answer.json.is_null()
            || (ruling.dice.is_some(), &ruling.odds) == (declared.ruling.dice.is_some(), &declared.ruling.odds)
        {
            answer.json = case.json.clone();
        }
        case.json["value"] = json!(length);
        cases.push(case.json);
    }
    for (name, range) in others.values() {
        answer
            .lines
            .push(format!("The range of {name}, {range}, is too close to call as well, and is taken as measured."));
    }
    let mut cures = Vec::from_iter(call.comrade.is_none().then(|| format!("--set {name}=LENGTH")));
    cures
        .extend((call.comrade.is_some() || !others.is_empty()).then(|| "a friend's range as --with X,Y=LENGTH".into()));
    answer.lines.push(format!("Agree on one, or use the tape and add {}.", cures.join(", and ")));
    let comrades = call.comrade.iter().map(|comrade| &comrade.name).chain(others.values().map(|(name, _)| name));
    answer.json["facts"] = json!(declared.facts);
    answer.json["odds"] = json!(declared.ruling);
    answer.json["close_call"] = json!({
        "fact": call.fact, "limit_in": call.limit.inches(), "cases": cases,
        "of": call.comrade.as_ref().map(|comrade| &comrade.name), "comrades": comrades.collect::<Vec<_>>(),
    });
    Ok(answer)
}
