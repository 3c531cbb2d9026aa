//! Draws the blocks that `panels` makes.

use super::theme::{self, BACKDROP, QUIET, TEXT};
use super::widgets::{self, strong};
use crate::overlay::Ink;
use crate::panels::{Act, Block, Control, Shape, Style};
use egui::{Button, Id, Key, Pos2, Response, RichText, Ui};

/// A second press this soon, and this near, is the same gesture.
const DOUBLE_CLICK: (f64, f32) = (0.4, 24.0);
const MOST_FACES_ACROSS: usize = 10;

/// What the player did to some blocks in one frame.
#[derive(Default)]
pub struct Touched {
    /// With what was typed beside it.
    pub pressed: Option<(Act, String)>,
    /// A text that was changed, and has just been left.
    pub written: Option<(Act, String)>,
    /// The place of the question under the pointer.
    pub question: Option<usize>,
}

/// A press counts only if `stamp` is the same when the button goes down as when it comes up.
pub fn show(ui: &mut Ui, blocks: &[Block], stamp: u64) -> Touched {
    let mut drawing = Drawing { stamp, touched: Touched::default() };
    drawing.blocks(ui, blocks);
    drawing.touched
}

struct Drawing {
    stamp: u64,
    touched: Touched,
}

impl Drawing {
    fn blocks(&mut self, ui: &mut Ui, blocks: &[Block]) {
        ui.spacing_mut().item_spacing.y = 6.0;
        blocks.iter().for_each(|block| self.block(ui, block));
    }

    fn block(&mut self, ui: &mut Ui, block: &Block) {
        match block {
            Block::Text { style, text, ink } => words(ui, *style, text, *ink),
            Block::Figure { figure, beside, ink } => {
                ui.horizontal(|ui| {
                    ui.label(strong(figure, 46.0).color(ink.map_or(TEXT, theme::colour)));
                    ui.add(egui::Label::new(strong(beside, 17.0).color(QUIET)).wrap());
                });
            }
            Block::Buttons { controls } => self.buttons(ui, controls),
            Block::Pad { controls } => self.pad(ui, controls),
            Block::Choice { label, controls } => self.choice(ui, label, controls),
            Block::Field { label, example, controls } => self.field(ui, label, example, &controls[0]),
            Block::Writing { label, text, example, lines, controls } => {
                self.writing(ui, [label, text, example], *lines, &controls[0])
            }
            Block::Dice { throws } => super::dice::show(ui, throws),
            Block::Drawing { title, shapes } => drawing(ui, title, shapes),
            Block::Card { blocks, question } => {
                if ui.scope(|ui| widgets::card(ui, |ui| self.blocks(ui, blocks))).response.contains_pointer() {
                    self.touched.question = *question;
                }
            }
            Block::Fold { title, blocks } => _ = ui.collapsing(title, |ui| self.blocks(ui, blocks)),
        }
    }

    /// The main one has a row to itself. The others share rows as far as their words allow.
    fn buttons(&mut self, ui: &mut Ui, controls: &[Control]) {
        let (main, others): (Vec<_>, Vec<_>) = controls.iter().partition(|control| control.is_main);
        for control in main {
            let button = widgets::primary_button(&control.text);
            let response = self.add(ui, control, [ui.available_width(), 48.0], button);
            self.take(ui, control, response.clicked() || widgets::enter(ui), "");
        }
        let (room, gap) = (ui.available_width(), 6.0);
        let label = |control: &Control| RichText::new(&control.text).size(17.0);
        let least = |control: &Control| {
            let words = ui.painter().layout_no_wrap(control.text.clone(), egui::FontId::proportional(17.0), TEXT);
            (words.size().x + 16.0).min(room)
        };
        let mut rows: Vec<Vec<(&Control, f32)>> = Vec::new();
        let used = |row: &[(&Control, f32)]| row.iter().map(|(_, width)| width + gap).sum::<f32>() - gap;
        for control in others {
            match rows.last_mut().filter(|row| used(row) + gap + least(control) <= room) {
                Some(row) => row.push((control, least(control))),
                None => rows.push(vec![(control, least(control))]),
            }
        }
        for row in rows {
            let spare = (room - used(&row)) / row.len() as f32;
            ui.horizontal(|ui| {
                (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (gap, 4.0);
                for &(control, width) in &row {
                    let button = Button::new(label(control)).selected(control.is_chosen).wrap();
                    let response = self.add(ui, control, [width + spare, 38.0], button);
                    self.take(ui, control, response.clicked(), "");
                }
            });
        }
    }

    fn pad(&mut self, ui: &mut Ui, faces: &[Control]) {
        let across = faces.len().div_ceil(faces.len().div_ceil(MOST_FACES_ACROSS));
        let (width, size) = ((ui.available_width() + 4.0) / across as f32 - 4.0, if across > 6 { 19.0 } else { 28.0 });
        for row in faces.chunks(across) {
            ui.horizontal(|ui| {
                (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (4.0, 0.0);
                for face in row {
                    let button = Button::new(strong(&face.text, size).color(BACKDROP)).fill(TEXT);
                    let response = self.add(ui, face, [width, width.clamp(38.0, 50.0)], button);
                    self.take(ui, face, response.accessible_name(format!("Rolled {}", face.text)).clicked(), "");
                }
            });
        }
    }

    fn choice(&mut self, ui: &mut Ui, label: &str, controls: &[Control]) {
        let mut chosen = controls.iter().position(|control| control.is_chosen);
        let options = controls.iter().enumerate().map(|(place, it)| (Some(place), it.text.clone())).collect();
        // The list keeps its name when its fact comes to be declared.
        let name = label.split(" (").next().unwrap_or(label);
        if widgets::row(ui, RichText::new(label).size(17.0), |ui| widgets::pick(ui, name, &mut chosen, options)) {
            self.touched.pressed = chosen.map(|place| (controls[place].act.clone(), String::new()));
        }
    }

    fn field(&mut self, ui: &mut Ui, label: &str, example: &str, control: &Control) {
        // What is typed lasts until the game changes, so that a refused entry can be mended.
        let id = Id::unique(("typed", label));
        let kept: Option<(u64, String)> = ui.data(|data| data.get_temp(id));
        let mut typed = kept.filter(|(stamp, _)| *stamp == self.stamp).map(|(_, typed)| typed).unwrap_or_default();
        widgets::row(ui, RichText::new(label).size(17.0), |ui| {
            let is_clicked =
                self.add(ui, control, [64.0, 36.0], Button::new(RichText::new(&control.text).size(17.0))).clicked();
            let field = widgets::field(ui, label, &mut typed, example, 120.0);
            self.take(ui, control, is_clicked || widgets::entered(ui, &field), &typed);
        });
        ui.data_mut(|data| data.insert_temp(id, (self.stamp, typed)));
    }

    fn writing(&mut self, ui: &mut Ui, [label, text, example]: [&String; 3], lines: u8, control: &Control) {
        // What is being typed is held with the act that it was begun under, since that may change before it is left.
        let id = Id::unique(("written", label));
        let (act, mut typed): (Act, String) =
            ui.data(|data| data.get_temp(id)).unwrap_or((control.act.clone(), text.clone()));
        widgets::note(ui, label);
        let field = widgets::text_box(ui, label, &mut typed, example, lines);
        if field.has_focus() {
            ui.data_mut(|data| data.insert_temp(id, (act, typed)));
        } else if ui.data(|data| data.get_temp::<(Act, String)>(id)).is_some() {
            ui.data_mut(|data| data.remove::<(Act, String)>(id));
            self.touched.written = Some((act, typed));
        }
    }

    fn add(&self, ui: &mut Ui, control: &Control, size: [f32; 2], button: Button) -> Response {
        let stamp = if control.repeats { 0 } else { self.stamp };
        ui.push_id((stamp, &control.text, ui.next_auto_id()), |ui| ui.add_sized(size, button)).inner
    }

    fn take(&mut self, ui: &Ui, control: &Control, is_pressed: bool, typed: &str) {
        let is_keyed = || control.keys.iter().filter_map(|name| Key::from_name(name)).any(|key| widgets::key(ui, key));
        if (is_pressed && (control.repeats || !is_double_click(ui))) || is_keyed() {
            self.touched.pressed = Some((control.act.clone(), typed.into()));
        }
    }
}

fn drawing(ui: &mut Ui, title: &str, shapes: &[Shape]) {
    let (response, painter) = ui.allocate_painter(egui::vec2(ui.available_width(), 64.0), egui::Sense::hover());
    for Shape { points, ink } in shapes {
        let (points, colour) =
            (Vec::from_iter(points.iter().map(|at| response.rect.lerp_inside(*at))), ink.map_or(TEXT, theme::colour));
        painter.add(match points.len() {
            2 => egui::Shape::line(points, (1.5, colour)),
            _ => egui::Shape::convex_polygon(points, colour, (1.0, colour)),
        });
    }
    response.on_hover_text(title);
}

/// Its second half would press whatever the first has brought under the pointer.
fn is_double_click(ui: &Ui) -> bool {
    let click =
        ui.input(|input| Some((input.time, input.pointer.interact_pos().filter(|_| input.pointer.any_click())?)));
    let Some((time, at)) = click else { return false };
    let last = ui
        .data_mut(|data| data.get_temp_mut_or_default::<Option<(f64, Pos2)>>(Id::unique("press")).replace((time, at)));
    last.is_some_and(|(then, there)| time - then < DOUBLE_CLICK.0 && there.distance(at) < DOUBLE_CLICK.1)
}

fn words(ui: &mut Ui, style: Style, text: &str, ink: Option<Ink>) {
    let (words, usual) = match style {
        Style::Lead => return widgets::instruction(ui, text),
        Style::Heading => (strong(text, 25.0), TEXT),
        Style::Strong => (strong(text, theme::BODY), TEXT),
        Style::Plain => (RichText::new(text).size(17.0), TEXT),
        Style::Note => (RichText::new(text).size(theme::SMALL), QUIET),
    };
    ui.label(words.color(ink.map_or(usual, theme::colour)));
}
