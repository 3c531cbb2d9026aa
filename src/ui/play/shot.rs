//! An action under way, and its result: in the panel and on the table.

use super::{PlayStep, dice};
use crate::app::{Command, Options};
use crate::measure::{Measurement, Sight};
use crate::record::State;
use crate::rules::{Fact, FactLine, FactSource, Field, Key, Needs, Order, Proposal, Resolution, Ruling, Template};
use crate::table::{Footprint, Rim, Terrain};
use crate::ui::errands::Errand;
use crate::ui::facts;
use crate::ui::paint::{Line, Paint};
use crate::ui::shell::Cx;
use crate::ui::stage::Stage;
use crate::ui::theme::{self, ACCENT, BAD, GOOD, QUIET, TEXT};
use crate::ui::widgets::{self, card, coloured, note, strong};
use crate::units::length::Length;
use crate::units::{Measured, percent, sentence};
use egui::{Color32, RichText, Ui, vec2};

pub fn big_range(ui: &mut Ui, options: Options, range: Measured) {
    let (length, error) = options.range(range);
    ui.horizontal(|ui| {
        ui.label(strong(length, 50.0).color(ACCENT));
        ui.label(strong(error, 24.0).color(QUIET));
    });
}

impl PlayStep {
    pub(super) fn shot_panel(&mut self, ui: &mut Ui, cx: &mut Cx, field: &Field, proposal: &Proposal) {
        ui.spacing_mut().item_spacing.y = 6.0;
        ui.label(strong(&proposal.title, theme::BODY));
        let unit = field.rules.ruleset().unit();
        if let Some(measurement) = &proposal.measurement {
            big_range(ui, cx.options(), measurement.range);
            if unit != cx.options().unit() {
                note(ui, Length::from_inches(measurement.range.inches).show(unit));
            }
        }
        if let Some(call) = &proposal.close_call {
            return self.dispute.panel(ui, cx, field, proposal, call);
        }
        if let Some(measurement) = &proposal.measurement {
            sight(ui, measurement, field);
        }
        if field.rules.ruleset().spec(proposal.order.action).is_ok_and(|spec| spec.needs == Needs::Path) {
            coloured(ui, ACCENT, "Click along its path, or roll first for how far it may go.");
        }
        card(ui, |ui| odds(ui, &proposal.ruling));
        for warning in &proposal.warnings {
            ui.label(RichText::new(sentence(warning)).size(theme::SMALL).color(ACCENT));
        }
        let at_hand = |line: &&FactLine| {
            line.source == FactSource::Declared
                || matches!(line.fact, Fact::Attacker(Key::Weapon) | Fact::Measured(Key::Cover | Key::Distance))
        };
        let (first, more): (Vec<_>, Vec<_>) = proposal.facts.iter().partition(at_hand);
        overrule(ui, cx, field, &proposal.order, &first);
        if !more.is_empty() {
            ui.collapsing("Overrule something else", |ui| overrule(ui, cx, field, &proposal.order, &more));
        }
        ui.horizontal_wrapped(|ui| {
            if proposal.measurement.is_some()
                && widgets::small(ui, if self.dispute.magnified { "Hide the rims" } else { "Check the rims" }).clicked()
            {
                self.dispute.magnified ^= true;
            }
            if !proposal.order.overrides.is_empty() && widgets::small(ui, "Back to as measured").clicked() {
                cx.send(Command::Declare(Order { overrides: Default::default(), ..proposal.order.clone() }));
            }
        });
    }

    pub(super) fn shot_footer(&mut self, ui: &mut Ui, cx: &mut Cx, proposal: &Proposal) {
        let rollable = proposal.ruling.dice.as_ref().filter(|_| proposal.close_call.is_none());
        let other_dice = rollable.and_then(|dice| dice::controls(ui, cx, dice, &mut self.typed_faces));
        let picture = proposal.measurement.is_some().then_some("Save picture");
        match widgets::buttons(ui, &[other_dice, picture, Some("Cancel")]) {
            Some(0) => cx.options_mut().own_dice ^= true,
            Some(1) => cx.shell.browse(Errand::SaveVerdict),
            pressed if pressed.is_some() || widgets::key(ui, egui::Key::Escape) => self.clear(cx),
            _ => {}
        }
    }

    pub(super) fn result_panel(&mut self, ui: &mut Ui, cx: &mut Cx, field: &Field, resolution: &Resolution) {
        ui.label(strong(&resolution.title, theme::BODY));
        let range =
            resolution.range.map(|range| cx.options().range(range)).map(|(length, error)| format!("{length} {error}"));
        let chance = resolution.chance.as_ref().map(|(of, chance)| format!("{} for {of}", percent(*chance)));
        note(ui, [range, Some(resolution.need.clone()), chance].into_iter().flatten().collect::<Vec<_>>().join(" · "));
        dice::show(ui, &resolution.throws);
        for (place, line) in resolution.summary.iter().enumerate() {
            ui.label(if place == 0 { strong(line, 28.0).color(ACCENT) } else { strong(line, 21.0) });
        }
        for house in &resolution.house {
            note(ui, format!("House value: {house}"));
        }
        for (text, order) in &resolution.follow_ups {
            if widgets::wide(ui, text).clicked() {
                self.begin(order.clone(), field, cx);
            }
        }
        let moved = resolution
            .order
            .unit
            .and_then(|unit| cx.session.state().troops.get(unit))
            .zip(resolution.order.path.last());
        if let Some((unit, &at)) = moved.filter(|(unit, at)| !unit.base.footprint.contains(**at))
            && cx.session.camera.is_none()
            && widgets::wide(ui, "Put it at the end of the path").clicked()
        {
            let base = crate::app::placed_by_eye(Footprint { at, ..unit.base.footprint }, cx.session.state());
            cx.send(Command::Correct(vec![crate::table::Correction::Move { unit: unit.id, base }]));
        }
    }

    pub(super) fn result_footer(&mut self, ui: &mut Ui, cx: &mut Cx, resolution: &Resolution) {
        let keyed = [egui::Key::Space, egui::Key::Escape].into_iter().any(|key| widgets::key(ui, key));
        if widgets::primary(ui, "Play on").clicked() || keyed {
            self.clear(cx);
        }
        if resolution.range.is_some()
            && resolution.order.target.is_some()
            && widgets::wide(ui, "Save picture").clicked()
        {
            cx.shell.browse(Errand::SaveVerdict);
        }
    }
}

fn sight(ui: &mut Ui, measurement: &Measurement, field: &Field) {
    if field.terrain.pieces().is_empty() {
        note(ui, "No terrain is outlined, so judge sight and cover by eye.");
    } else {
        coloured(ui, sight_colour(measurement.sighting.sight), sentence(&measurement.sighting));
    }
    for (base, whose) in [(&measurement.shooter, "shooter"), (&measurement.target, "target")] {
        if base.rim == Rim::NotFitted {
            coloured(ui, BAD, format!("No rim was found for the {whose}, so the error is wide. Check the rims."));
        }
    }
}

fn sight_colour(sight: Sight) -> Color32 {
    match sight {
        Sight::Clear => GOOD,
        Sight::Partial => ACCENT,
        Sight::Blocked => BAD,
    }
}

fn odds(ui: &mut Ui, ruling: &Ruling) {
    ui.spacing_mut().item_spacing.y = 3.0;
    if let Some(refusal) = &ruling.refusal {
        ui.label(strong("Not allowed", 30.0).color(BAD));
        ui.label(sentence(refusal));
        return;
    }
    if let Some((of, chance)) = ruling.chance() {
        ui.horizontal(|ui| {
            ui.label(strong(percent(chance), 44.0));
            ui.add(egui::Label::new(format!("chance of {of}")).wrap());
        });
    }
    ui.label(strong(sentence(&ruling.need), 21.0));
    for modifier in &ruling.modifiers {
        ui.label(RichText::new(modifier.to_string()).size(17.0));
    }
    for remark in &ruling.notes {
        note(ui, sentence(remark));
    }
    for house in &ruling.house {
        note(ui, format!("House value: {house}"));
    }
}

fn overrule(ui: &mut Ui, cx: &mut Cx, field: &Field, order: &Order, lines: &[&FactLine]) {
    for line in lines {
        let name = line.fact.label();
        let label = match line.source {
            FactSource::Declared => RichText::new(format!("{name} (declared)")).color(ACCENT),
            FactSource::Measured => RichText::new(format!("{name} (measured)")).color(TEXT),
            FactSource::Roster | FactSource::Assumed => RichText::new(&name).color(TEXT),
        };
        if let Some(value) =
            facts::edit(ui, &name, label.size(17.0), &line.input, line.value, field.rules.ruleset().unit())
        {
            cx.send(Command::Declare(order.clone().with(line.fact, value)));
        }
    }
}

pub fn draw(stage: &Stage, cx: &Cx, proposal: &Proposal) {
    let (state, order) = (cx.session.state(), &proposal.order);
    draw_templates(stage, state, &proposal.templates, ACCENT);
    draw_path(stage, state, order);
    proposal.joining.iter().chain(&order.unit).for_each(|&unit| stage.highlight(state, unit, ACCENT));
    proposal.caught.iter().for_each(|&unit| stage.highlight(state, unit, BAD));
    if let Some(measurement) = &proposal.measurement {
        draw_measurement(&stage.paint, &state.terrain, cx.options(), measurement);
    }
}

pub fn draw_result(stage: &Stage, state: &State, resolution: &Resolution) {
    let order = &resolution.order;
    draw_templates(stage, state, &resolution.templates, BAD);
    draw_path(stage, state, order);
    let [shooter, target] = [order.unit, order.target].map(|unit| unit.and_then(|unit| state.troops.get(unit)));
    if let Some((shooter, target)) = shooter.zip(target) {
        let (from, to) = shooter.base.footprint.nearest_points(&target.base.footprint);
        let ends = stage.paint.at(from, shooter.base.ground_in).zip(stage.paint.at(to, target.base.ground_in));
        if let Some((from, to)) = ends {
            stage.paint.arrow(from, to, 3.0, ACCENT);
        }
    }
    order.unit.iter().for_each(|&unit| stage.highlight(state, unit, ACCENT));
}

pub fn draw_templates(stage: &Stage, state: &State, templates: &[Template], colour: Color32) {
    for template in templates {
        let height_in = state.terrain.ground_at(template.area.at);
        stage.paint.fill(&template.area, height_in, colour.gamma_multiply(0.22));
        stage.paint.ring(&template.area.outline(64), height_in, Line::Solid(3.0), colour);
        let bounds = stage.paint.bounds(&crate::table::Base::declared(template.area, height_in));
        stage.paint.tag(bounds.center_top() - vec2(0.0, 16.0), &sentence(&template.label), 17.0, colour);
    }
}

fn draw_path(stage: &Stage, state: &State, order: &Order) {
    let Some((unit, &at)) = order.unit.and_then(|unit| state.troops.get(unit)).zip(order.path.last()) else { return };
    let start = [unit.base.footprint.at];
    let path = [&start[..usize::from(order.path.len() == 1)], &order.path].concat();
    let screen = path.iter().filter_map(|&point| stage.paint.at(point, state.terrain.ground_at(point)));
    stage.paint.stroke(screen.collect(), Line::Solid(3.0), GOOD);
    stage.paint.ring(
        &Footprint { at, ..unit.base.footprint }.outline(40),
        state.terrain.ground_at(at),
        Line::Dashed(3.0),
        GOOD,
    );
}

/// Both rims, the line between them with its length, and whatever is in the way.
pub fn draw_measurement(paint: &Paint, terrain: &Terrain, options: Options, measurement: &Measurement) {
    let (sighting, (from, to)) = (&measurement.sighting, measurement.ends());
    let ends = paint.at(from, measurement.shooter.ground_in).zip(paint.at(to, measurement.target.ground_in));
    let Some((from, to)) = ends else { return };
    let obstacle = sighting.hidden_by.first();
    let in_the_way =
        obstacle.map(|obstacle| obstacle.piece).or(sighting.cover_from).and_then(|piece| terrain.get(piece));
    let colour = if sighting.sight == Sight::Blocked { BAD } else { ACCENT };
    if let Some(piece) = in_the_way {
        paint.piece(
            piece,
            terrain.foot_of(piece),
            Line::Solid(3.0),
            if sighting.sight == Sight::Blocked { BAD } else { TEXT },
        );
    }
    paint.stroke(
        vec![from, to],
        if sighting.sight == Sight::Blocked { Line::Dashed(4.0) } else { Line::Solid(4.0) },
        colour,
    );
    paint.rim(&measurement.shooter, Line::Solid(4.0), ACCENT);
    paint.rim(&measurement.target, Line::Solid(4.0), colour);

    let across = (to - from).normalized().rot90();
    let up = if across.y > 0.0 { -across } else { across };
    let beside = |half: egui::Vec2| {
        if up.is_finite() && up.length() > 0.5 { up * (up.abs().dot(half) + 10.0) } else { vec2(0.0, -50.0) }
    };
    let (length, error) = options.range(measurement.range);
    let short = if from.distance(to) < 240.0 { 22.0 } else { 0.0 };
    paint.tag(from.lerp(to, 0.5) + beside(vec2(112.0 + short, 18.0 + short)), &format!("{length} {error}"), 26.0, TEXT);
    if let Some((obstacle, piece)) = obstacle.zip(in_the_way)
        && let Some(cut) = paint.at(obstacle.at, terrain.foot_of(piece))
    {
        paint.painter.circle(cut, 7.0, TEXT, egui::Stroke::new(2.5, theme::BACKDROP));
        let text = format!("{} hides {}", sentence(piece.label()), percent(obstacle.share_hidden));
        paint.tag(cut - beside(vec2(80.0, 18.0)), &text, 18.0, TEXT);
    }
}
