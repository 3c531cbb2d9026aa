//! The form of weapons, and what it makes of a range: in, out, or tape it.

use super::Board;
use super::act::{Act, Play};
use super::block::{Block, Control, Panel, Style, buttons, control, field, fold, inked, lead, note, text};
use crate::game::{Armament, Armoury, FormEntry, Player};
use crate::overlay::Ink;
use crate::rules::Ruleset;
use crate::units::{Measured, Reach};

const DICE: [u32; 5] = [6, 8, 10, 12, 20];

pub fn open(board: &Board) -> Block {
    let words = if board.view.armoury.weapons.is_empty() { "Add your weapons' ranges" } else { "Your weapons" };
    buttons(board.view.state.rules.is_none().then(|| control(words, Play::Form(true))))
}

pub fn verdicts(board: &Board, range: Measured) -> impl Iterator<Item = Block> {
    board.view.armoury.weapons.iter().map(move |weapon| {
        let ink = match weapon.reach(range) {
            Reach::Within => Ink::Good,
            Reach::Beyond => Ink::Bad,
            Reach::TooCloseToCall => Ink::Accent,
        };
        inked(Style::Strong, weapon.verdict(range, board.unit), ink)
    })
}

fn enter(words: impl ToString, entry: FormEntry) -> Control {
    control(words, Play::Fill(entry))
}

fn weapon(board: &Board, weapon @ Armament { name, range, dice, need }: &Armament) -> [Block; 2] {
    let row = |label, now: String, entry: fn(String) -> FormEntry| {
        field(format!("{name}: {label}"), now, enter("Set", entry(name.clone())))
    };
    let rows = [
        row("range", range.plainly(board.unit), FormEntry::Range),
        row("dice", dice.to_string(), FormEntry::Dice),
        row("hits on", format!("{need}+"), FormEntry::Need),
        buttons([enter(format!("Remove {name}"), FormEntry::Remove(name.clone()))]),
    ];
    let told = format!("{} · {dice} D{}, {need}+", weapon.label(board.unit), board.view.armoury.sides);
    [text(Style::Strong, told), fold(format!("Change {name}"), rows)]
}

fn scores(form: &Armoury) -> Block {
    let choice = |label: &str, controls: Vec<Control>| Block::Choice { label: label.into(), controls };
    let die = |sides| enter(format!("D{sides}"), FormEntry::Sides(sides)).chosen(sides == form.sides);
    let modifier = |(place, (name, _)): (usize, &(&str, &str))| {
        let amount =
            |it: i32| enter(format!("{it:+}"), FormEntry::Modifier(place, it)).chosen(it == form.modifiers[place]);
        choice(&crate::units::sentence(name), (-4..=2).rev().map(amount).collect())
    };
    let save = |it: Option<u32>| {
        enter(it.map_or("None".into(), |it| format!("{it}+")), FormEntry::Save(it)).chosen(it == form.save)
    };
    let saves = choice("Save", [None].into_iter().chain((2..=form.sides).map(Some)).map(save).collect());
    let modifiers = Armoury::MODIFIERS.iter().enumerate().map(modifier);
    fold("Dice and modifiers", [choice("Die", DICE.map(die).into())].into_iter().chain(modifiers).chain([saves]))
}

pub fn form(board: &Board) -> Panel {
    let form = &board.view.armoury;
    let mut body =
        vec![text(Style::Heading, "Your weapons"), lead("Each range is then answered: in, out, or tape it.")];
    body.push(field("Name and range", "Rifle 24", enter("Add", FormEntry::Weapon)));
    body.extend(form.weapons.iter().flat_map(|it| weapon(board, it)));
    if let Some(file) = form.club_file(board.unit) {
        let rules = Ruleset::parse(&file).ok().filter(|_| board.view.player() == Player::Table);
        let play = rules.map(|rules| control("Play by these", Act::Rules(Some(rules))));
        body.extend([
            scores(form),
            buttons(play.into_iter().chain([control("Save as a club's file", Act::WeaponsFile(file))])),
        ]);
        body.push(note("With scores, these are rules that give odds and roll dice. The file can be added to."));
    }
    Panel::new(body, [control("Done", Play::Form(false)).key("Escape")])
}
