//! An action under way, and its result, in the panel.

use super::{PlayStep, dice};
use crate::app::{Command, Options};
use crate::measure::{Measurement, Sight};
use crate::rules::{Fact, FactLine, FactSource, Field, Key, Needs, Order, Proposal, Resolution, Ruling};
use crate::table::{Footprint, Rim};
use crate::ui::errands::Errand;
use crate::ui::facts;
use crate::ui::shell::Cx;
use crate::ui::theme::{self, ACCENT, BAD, GOOD, QUIET, TEXT};
use crate::ui::widgets::{self, card, coloured, note, strong};
use crate::units::length::Length;
use crate::units::{Measured, percent, sentence};
use egui::{Color32, RichText, Ui};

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
