//! A range, an action under way, and its result, in the panel.

use super::{PlayPage, dice};
use crate::app::FileAction;
use crate::game::terms::{FactLine, FactSource, Needs, Proposal, Resolution, Ruling, Sight};
use crate::game::{ActionView, Command, Reading};
use crate::ui::context::Cx;
use crate::ui::theme::{self, ACCENT, BAD, GOOD, QUIET, TEXT};
use crate::ui::widgets::{self, card, coloured, note, strong};
use crate::ui::{base_size, facts};
use crate::units::{LengthUnit, Measured, counted, sentence};
use egui::{Color32, RichText, Ui};

pub fn big_range(ui: &mut Ui, unit: LengthUnit, range: Measured) {
    let (length, error) = range.parts(unit);
    ui.horizontal(|ui| {
        ui.label(strong(length, 50.0).color(ACCENT));
        ui.label(strong(error, 24.0).color(QUIET));
    });
}

impl PlayPage {
    /// The range as it stands, or as the rim being dragged would make it.
    fn range(&self, ui: &mut Ui, cx: &mut Cx, reading: &Reading) {
        let mended = self.magnifier.dragged().and_then(|(unit, footprint)| cx.view().range_if_mended(unit, footprint));
        big_range(ui, cx.unit(), mended.unwrap_or(reading.measurement.range));
        // To measure again is to begin again, which is for a photo that nothing has been built on yet.
        let is_bare = !cx.view().has_forces() && !reading.sight_measured;
        if let Some(size) = self.ruler.filter(|_| is_bare) {
            base_size::beside_the_range(ui, cx, size);
        }
        for doubt in reading.doubts() {
            ui.label(RichText::new(sentence(doubt) + ".").size(theme::SMALL).color(BAD));
        }
        for (unit, whose) in cx.view().aimed().into_iter().flatten().zip(["The shooter is", "The target is"]) {
            let footings = cx.view().footings(unit, cx.unit());
            if !footings.is_empty() {
                widgets::caption(ui, whose);
                let chips: Vec<_> = footings.iter().map(|(name, _)| (false, name.as_str())).collect();
                if let Some(chosen) = ui.push_id(whose, |ui| widgets::chip_grid(ui, 3, &chips)).inner {
                    cx.send(Command::Stand { unit, height_in: footings[chosen].1 });
                }
            }
        }
    }

    fn rims_button(&mut self, ui: &mut Ui) {
        self.is_magnified ^=
            widgets::small(ui, if self.is_magnified { "Hide the rims" } else { "Check the rims" }).clicked();
    }

    /// In a game that only measures.
    pub(super) fn reading_panel(&mut self, ui: &mut Ui, cx: &mut Cx, reading: &Reading) {
        ui.heading("Range");
        self.range(ui, cx, reading);
        basis(ui, reading, cx.unit());
        heights(ui, cx);
        self.rims_button(ui);
        widgets::instruction(ui, "Click two other bases to measure again.");
        facts::ruleset(ui, cx);
    }

    pub(super) fn reading_footer(&mut self, ui: &mut Ui, cx: &mut Cx) {
        if widgets::primary(ui, "Save picture") {
            cx.shell.browse(FileAction::SaveVerdict(cx.unit()));
        }
        if widgets::wide(ui, "Done").clicked() || widgets::key(ui, egui::Key::Escape) {
            self.clear(cx);
        }
    }

    pub(super) fn shot_panel(&mut self, ui: &mut Ui, cx: &mut Cx, ActionView { proposal, needs, .. }: &ActionView) {
        ui.spacing_mut().item_spacing.y = 6.0;
        ui.label(strong(&proposal.title, theme::BODY));
        let reading = cx.view().reading.as_ref();
        if let Some(reading) = reading {
            self.range(ui, cx, reading);
        }
        if let Some(call) = &proposal.close_call {
            return self.dispute.show(ui, cx, proposal, call);
        }
        reading.into_iter().for_each(|reading| basis(ui, reading, cx.unit()));
        if *needs == Needs::Path {
            coloured(ui, ACCENT, "Click along its path, or roll first for how far it may go.");
        }
        card(ui, |ui| odds(ui, &proposal.ruling));
        for warning in &proposal.warnings {
            ui.label(RichText::new(sentence(warning)).size(theme::SMALL).color(ACCENT));
        }
        let [first, more] = proposal.facts_to_show();
        overrule(ui, cx, proposal, &first);
        if !more.is_empty() {
            ui.collapsing("Overrule something else", |ui| overrule(ui, cx, proposal, &more));
        }
        heights(ui, cx);
        ui.horizontal_wrapped(|ui| {
            if reading.is_some() {
                self.rims_button(ui);
            }
            if let Some(order) = proposal.order.as_measured()
                && widgets::small(ui, "Back to as measured").clicked()
            {
                cx.send(Command::Declare(order));
            }
        });
        if !cx.view().has_forces() {
            facts::ruleset(ui, cx);
        }
    }

    pub(super) fn shot_footer(&mut self, ui: &mut Ui, cx: &mut Cx, action: &ActionView) {
        let other_dice = action.is_ready.then(|| dice::controls(ui, cx, action, &mut self.typed_faces)).flatten();
        let picture = cx.view().reading.is_some().then_some("Save picture");
        match widgets::buttons(ui, &[other_dice, picture, Some("Cancel")]) {
            Some(0) if cx.options().own_dice => {
                cx.options_mut().own_dice = false;
                cx.send(Command::Roll);
            }
            Some(0) => cx.options_mut().own_dice = true,
            Some(1) => cx.shell.browse(FileAction::SaveVerdict(cx.unit())),
            pressed if pressed.is_some() || widgets::key(ui, egui::Key::Escape) => self.clear(cx),
            _ => {}
        }
    }

    pub(super) fn result_panel(&mut self, ui: &mut Ui, cx: &mut Cx, resolution: &Resolution) {
        ui.label(strong(&resolution.title, theme::BODY));
        note(ui, resolution.terms(cx.unit()));
        dice::show(ui, &resolution.throws);
        for (place, line) in resolution.summary.iter().enumerate() {
            ui.label(if place == 0 { strong(line, 28.0).color(ACCENT) } else { strong(line, 21.0) });
        }
        house_values(ui, &resolution.house);
        let advice = cx.view().advice().unwrap_or_default();
        self.due_rolls(ui, cx, &advice.orders[..advice.due]);
        let battle = &cx.state().battle;
        self.order_buttons(ui, cx, resolution.follow_ups.iter().filter(|(_, order)| !battle.is_due(order)));
        if cx.view().can_finish_move()
            && cx.table.camera.is_none()
            && widgets::wide(ui, "Put it at the end of the path").clicked()
        {
            cx.send(Command::FinishMove);
        }
    }

    pub(super) fn result_footer(&mut self, ui: &mut Ui, cx: &mut Cx, resolution: &Resolution) {
        let keyed = [egui::Key::Space, egui::Key::Escape].into_iter().any(|key| widgets::key(ui, key));
        if widgets::primary(ui, "Play on") || keyed {
            self.clear(cx);
        }
        if resolution.has_picture() && widgets::wide(ui, "Save picture").clicked() {
            cx.shell.browse(FileAction::SaveVerdict(cx.unit()));
        }
    }
}

/// What was measured besides the range, and where its scale came from.
fn basis(ui: &mut Ui, reading: &Reading, unit: LengthUnit) {
    if reading.sight_measured {
        coloured(ui, sight_colour(reading.measurement.sighting.sight), sentence(reading.sight(unit)));
    } else {
        note(ui, sentence(reading.sight(unit)) + ".");
    }
    reading.scale().into_iter().for_each(|scale| _ = note(ui, scale));
}

/// For a base that is raised too little for its rim to show it.
fn heights(ui: &mut Ui, cx: &mut Cx) {
    for (unit, whose) in cx.view().aimed().into_iter().flatten().zip(["The shooter stands", "The target stands"]) {
        let heights = cx.view().heights(unit, cx.unit());
        if heights.is_empty() {
            continue;
        }
        let shown = heights.iter().find(|(_, _, is_own)| *is_own).map_or("How high?", |(name, ..)| name);
        widgets::row(ui, whose, |ui| {
            egui::ComboBox::from_id_salt(whose).selected_text(shown).show_ui(ui, |ui| {
                for &(ref name, height_in, is_own) in &heights {
                    if ui.selectable_label(is_own, name).clicked() {
                        cx.send(Command::Stand { unit, height_in });
                    }
                }
            })
        });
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
    if let Some((figure, words)) = ruling.figure() {
        ui.horizontal(|ui| {
            ui.label(strong(figure, 44.0));
            ui.add(egui::Label::new(words).wrap());
        });
    }
    ui.label(strong(sentence(&ruling.need), 21.0));
    for modifier in &ruling.modifiers {
        ui.label(RichText::new(modifier.to_string()).size(17.0));
    }
    ruling.notes.iter().for_each(|remark| _ = note(ui, sentence(remark)));
    house_values(ui, &ruling.house);
}

/// Folded, since an Ostfront shot rests on so many that they would crowd out the dice.
fn house_values(ui: &mut Ui, values: &[String]) {
    if values.is_empty() {
        return;
    }
    let heading = format!("{}, not the author's", counted(values.len(), "house value"));
    // A close call shows two rulings, which may have the same heading.
    egui::CollapsingHeader::new(heading)
        .id_salt(ui.next_auto_id())
        .show(ui, |ui| values.iter().for_each(|value| _ = note(ui, sentence(value))));
}

fn overrule(ui: &mut Ui, cx: &mut Cx, proposal: &Proposal, lines: &[&FactLine]) {
    for line in lines {
        let name = line.fact.label();
        let label = RichText::new(line.label()).color(if line.source == FactSource::Declared { ACCENT } else { TEXT });
        if let Some(value) =
            facts::edit(ui, &name, label.size(17.0), &line.input, line.value, proposal.situation.ruleset.unit())
        {
            cx.send(Command::Declare(proposal.order.clone().with(line.fact, value)));
        }
    }
}
