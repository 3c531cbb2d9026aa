//! The weapons that a player keeps in a form, to have ranges answered with no ruleset, or to make a club's file from.

use super::Result;
use crate::files::{pick, quoted, whole_number};
use crate::rules::{Input, Value};
use crate::units::{Length, LengthUnit, Measured, Name, Reach};
use serde::{Deserialize, Serialize};
use std::fmt::Write;

const MOST_WEAPONS: usize = 16;
const MOST_DICE: u32 = 20;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Armoury {
    pub weapons: Vec<Armament>,
    pub sides: u32,
    /// Added to each roll to hit, in the order of [`Armoury::MODIFIERS`].
    pub modifiers: [i32; 4],
    /// What the target needs to save a hit, if it may.
    pub save: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Armament {
    pub name: String,
    pub range: Length,
    pub dice: u32,
    pub need: u32,
}

/// One place in the form. A weapon is known by its name.
#[derive(Clone, Debug, PartialEq)]
pub enum FormEntry {
    /// A name and a range, which replace those of a weapon of that name.
    Weapon,
    Range(String),
    Dice(String),
    Need(String),
    Remove(String),
    Sides(u32),
    Modifier(usize, i32),
    Save(Option<u32>),
}

impl Default for Armoury {
    fn default() -> Self {
        Self { weapons: Vec::new(), sides: 6, modifiers: [0; 4], save: None }
    }
}

fn range_of(typed: &str, bare: LengthUnit) -> Result<Length> {
    match Input::Length.parse_printed(typed, bare)? {
        Value::Length(range) if range > Length::ZERO => Ok(range),
        _ => Err("a weapon's range is more than nothing; give one such as 24".into()),
    }
}

/// `Rifle 24`, `MG 42: 36in` or `Pistol, 6 1/2`.
fn named_range(typed: &str, bare: LengthUnit) -> Result<(String, Length)> {
    let spaced = typed.replace([':', '=', ';'], " ").replace(", ", " ");
    let words = Vec::from_iter(spaced.split_whitespace().filter(|word| !matches!(*word, "-" | "–")).take(40));
    let mut readings =
        (1..words.len()).map(|first| (words[..first].join(" "), range_of(&words[first..].join(" "), bare)));
    let Some((name, range)) = readings.clone().find(|(_, range)| range.is_ok()).or(readings.next_back()) else {
        return Err("give a name and then a range, such as Rifle 24".into());
    };
    let range = range.map_err(|fault| format!("{fault}. Give a name and then one range, such as Rifle 24"))?;
    Ok((Name::typed(&name)?.to_string(), range))
}

impl Armoury {
    /// Each with the condition that a club's file gives it.
    pub const MODIFIERS: [(&str, &str); 4] = [
        ("soft cover", "cover = soft"),
        ("hard cover", "cover = hard"),
        ("beyond half range", "range > weapon.range / 2"),
        ("the firer moved", "moving"),
    ];

    fn place(&self, name: &str) -> Option<usize> {
        pick(name, &Vec::from_iter(self.weapons.iter().map(|weapon| &weapon.name))).ok()
    }

    /// A bare length is in `bare`.
    pub fn with(&self, entry: &FormEntry, typed: &str, bare: LengthUnit) -> Result<Self> {
        let mut form = self.clone();
        let place = |name: &str| self.place(name).ok_or("that weapon has been removed");
        let score = || typed.trim().trim_end_matches('+');
        match *entry {
            FormEntry::Weapon => match named_range(typed, bare)? {
                (name, range) if self.place(&name).is_some() => form.weapons[place(&name)?].range = range,
                _ if self.weapons.len() >= MOST_WEAPONS => {
                    return Err(format!("there is a limit of {MOST_WEAPONS} weapons; remove one first").into());
                }
                (name, range) => form.weapons.push(Armament { name, range, dice: 1, need: self.sides / 2 + 1 }),
            },
            FormEntry::Range(ref name) => form.weapons[place(name)?].range = range_of(typed, bare)?,
            FormEntry::Dice(ref name) => form.weapons[place(name)?].dice = whole_number(typed, 1, MOST_DICE)?,
            FormEntry::Need(ref name) => form.weapons[place(name)?].need = whole_number(score(), 1, self.sides)?,
            FormEntry::Remove(ref name) => _ = form.weapons.remove(place(name)?),
            FormEntry::Sides(sides) => form.sides = sides,
            FormEntry::Modifier(place, amount) => form.modifiers[place % Self::MODIFIERS.len()] = amount,
            FormEntry::Save(save) => form.save = save,
        }
        Ok(form)
    }

    /// `None` until it has a weapon.
    pub fn club_file(&self, unit: LengthUnit) -> Option<String> {
        self.weapons.first()?;
        let mut toml = format!("version = 2\ntitle = \"Our own rules\"\nunit = \"{}\"\n\n[weapons]\n", unit.symbol());
        for Armament { name, range, dice, need } in &self.weapons {
            _ = writeln!(toml, "{} = {{ range = \"{range}\", dice = {dice}, need = {need} }}", quoted(name));
        }
        toml += "\n[shoot]\nfirers = \"squad\"\nrequire = [\"line_of_sight\", \"range <= weapon.range\"]\n";
        _ = write!(toml, "\n[[shoot.step]]\nname = \"hit\"\nsides = {}\n", self.sides);
        toml += "dice = \"weapon.dice\"\nneed = \"weapon.need\"\nmodifiers = [\n";
        for ((say, when), add) in Self::MODIFIERS.into_iter().zip(self.modifiers).filter(|(_, add)| *add != 0) {
            _ = writeln!(toml, "    {{ when = \"{when}\", add = {add}, say = \"{say}\" }},");
        }
        toml += "]\n";
        if let Some(save) = self.save {
            _ = write!(
                toml,
                "\n[[shoot.step]]\nname = \"save\"\nsides = {}\nneed = {save}\nkeep = \"failures\"\n",
                self.sides
            );
        }
        Some(toml + "\n[shoot.result]\nremove = \"figures\"\n")
    }
}

impl Armament {
    /// `Rifle, 24 in`.
    pub fn label(&self, unit: LengthUnit) -> String {
        format!("{}, {}", self.name, self.range.plainly(unit))
    }

    pub fn reach(&self, range: Measured) -> Reach {
        range.against(self.range.inches())
    }

    /// `In: Rifle, 24 in`.
    pub fn verdict(&self, range: Measured, unit: LengthUnit) -> String {
        let word = match self.reach(range) {
            Reach::Within => "In",
            Reach::Beyond => "Out",
            Reach::TooCloseToCall => "Tape it",
        };
        format!("{word}: {}", self.label(unit))
    }
}
