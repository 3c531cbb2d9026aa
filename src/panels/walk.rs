//! "Map this table": the walk, what gives its scale, and the map that comes of it.

use super::act::Act;
use super::block::{Block, Control, Panel, Style, buttons, control, field, fold, inked, lead, note, text};
use super::typed_sizes;
use crate::files::Word;
use crate::game::Result;
use crate::overlay::Ink;
use crate::table::Kind;
use crate::units::length::parse_size;
use crate::units::{counted, sentence};
use crate::vision::calib::{Paper, a_size};
use crate::vision::map::{LEAST_PHOTOS, Mapped, SoFar, Yardsticks};

pub const MAP_THIS_TABLE: &str = "Map this table";
/// The usual sizes, each as it is named and as it is typed.
pub const MATS: [(&str, &str); 6] = [
    ("6 × 4 ft", "6x4ft"),
    ("4 × 4 ft", "4x4ft"),
    ("4 × 3 ft", "4x3ft"),
    ("3 × 3 ft", "3x3ft"),
    ("2 × 2 ft", "2x2ft"),
    ("60 × 44 in", "60x44in"),
];
const SHEETS: [(&str, Paper); 2] = [("A4 sheet", Paper::A4), ("Letter sheet", Paper::Letter)];

#[derive(Clone, Copy)]
pub enum WalkAct {
    Scale(WalkScale),
    Make,
    /// Back from the map to its photos.
    Revise,
    Accept,
    Discard,
}

#[derive(Clone, Copy)]
pub enum WalkScale {
    Mat(&'static str),
    Sheet(Paper),
    TypedMat,
    TypedBases,
}

pub struct Walking<'a> {
    pub photos: usize,
    pub yardsticks: &'a Yardsticks,
    pub so_far: Option<SoFar>,
    pub mapped: Option<&'a Mapped>,
    pub failure: Option<&'a str>,
    pub is_busy: bool,
}

impl WalkScale {
    pub fn given(self, typed: &str) -> Result<Yardsticks> {
        let none = Yardsticks::default();
        Ok(match self {
            Self::Mat(size) => Yardsticks { size_in: Some(parse_size(size)?), ..none },
            Self::Sheet(paper) => Yardsticks { sheet_in: Some(paper.size_in()), ..none },
            Self::TypedMat => Yardsticks { size_in: Some(parse_size(typed)?), ..none },
            Self::TypedBases => Yardsticks { bases: typed_sizes(typed)?, ..none },
        })
    }
}

impl From<WalkAct> for Act {
    fn from(act: WalkAct) -> Self {
        Self::Walk(act)
    }
}

/// `add` are the screen's own ways to give photos.
pub fn walk(Walking { photos, yardsticks, so_far, mapped, failure, is_busy }: Walking, add: [Control; 2]) -> Panel {
    let mut body = vec![text(Style::Heading, MAP_THIS_TABLE)];
    if is_busy {
        return Panel::new([body, vec![lead("Working…")]].concat(), [control("Cancel", WalkAct::Revise)]);
    } else if let Some(mapped) = mapped {
        let accept = control("Use this map", WalkAct::Accept).main(true);
        return Panel::new(made(mapped), [control("Add photos", WalkAct::Revise), accept]);
    }
    let (has_photos, has_scale) = (photos >= LEAST_PHOTOS, *yardsticks != Yardsticks::default());
    body.extend(failure.map(|failure| inked(Style::Plain, sentence(failure) + ".", Ink::Bad)));
    body.push(lead(match photos {
        0 => "Walk round the table, and take a photo at every step.".into(),
        _ => format!("{} so far. About a dozen go all the way round.", counted(photos, "photo")),
    }));
    body.extend(
        (!has_photos).then(|| note("Hold the phone high, with half the table or more in each. Troops may stay out.")),
    );
    body.extend((photos >= 2).then(|| so_far.map_or(text(Style::Plain, "Fitting them together…"), guidance)));
    body.extend(scale(yardsticks));
    body.push(buttons([control(if photos > 0 { "Discard the walk" } else { "Cancel" }, WalkAct::Discard)]));
    let make = (has_photos && has_scale).then(|| control("Make the map", WalkAct::Make).main(true));
    Panel::new(body, add.into_iter().chain(make))
}

fn guidance(SoFar { does_last_fit, quarters }: SoFar) -> Block {
    let (words, ink) = match (does_last_fit, quarters) {
        (false, _) => {
            ("The last photo shares too little with the rest. Go back half a step, and take another.", Ink::Bad)
        }
        (_, 0) => ("They fit together. Walk on.", Ink::Good),
        (_, 1) => ("They go a quarter of the way round. Walk on.", Ink::Good),
        (_, 2) => ("They go half of the way round. Walk on.", Ink::Good),
        (_, 3) => ("They go three quarters of the way round. Walk on.", Ink::Good),
        _ => ("They go all the way round.", Ink::Good),
    };
    inked(Style::Plain, words, ink)
}

fn scale(given: &Yardsticks) -> [Block; 3] {
    let choice = |name, scale: WalkScale| {
        control(name, WalkAct::Scale(scale)).chosen(scale.given("").is_ok_and(|it| it == *given))
    };
    let others = [
        field("The mat's size", "like 120x90cm", control("Use it", WalkAct::Scale(WalkScale::TypedMat))),
        note("Or lay a sheet of paper on the table before the walk."),
        buttons(SHEETS.map(|(name, paper)| choice(name, WalkScale::Sheet(paper)))),
        field("Or the bases' width", "like 25", control("Use it", WalkAct::Scale(WalkScale::TypedBases))),
    ];
    let heading = match (given.size_in, given.sheet_in, given.bases.first()) {
        (Some(size_in), ..) => format!("Scale from {} mat", a_size(size_in)),
        (_, Some(_), _) => "Scale from a sheet of paper".into(),
        (.., Some(size)) => format!("Scale from bases of {}", size.in_mm()),
        _ => "How large is the mat?".into(),
    };
    let mats = buttons(MATS.map(|(name, size)| choice(name, WalkScale::Mat(size))));
    [text(Style::Strong, heading), mats, fold("Another size, or no mat", others)]
}

fn made(Mapped { table, terrain, unplaced, warnings, .. }: &Mapped) -> Vec<Block> {
    let count = |kind: Kind| terrain.pieces().iter().filter(|piece| piece.kind == kind).count();
    let found = Kind::ALL.iter().filter(|kind| count(**kind) > 0).map(|kind| format!("{kind} × {}", count(*kind)));
    let found = Some(Vec::from_iter(found).join(", ")).filter(|found| !found.is_empty());
    let left_out = (!unplaced.is_empty()).then(|| format!("{} did not fit the rest", counted(unplaced.len(), "photo")));
    let mut blocks = vec![
        lead("Is this your table? Pick anything that is not scenery, to strike it out."),
        text(Style::Plain, found.map_or("No scenery was found.".into(), |it| format!("Found: {it}."))),
    ];
    blocks.extend(warnings.iter().cloned().chain(left_out).map(|it| inked(Style::Note, sentence(it) + ".", Ink::Bad)));
    blocks.push(note(format!(
        "Scale from {}. Any piece can be mended afterwards, under Terrain in the desktop's window.",
        table.scale_source()
    )));
    blocks
}
