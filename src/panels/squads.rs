//! Sides and squads: those that the picture proposes, and the squad and arms of one unit.

use super::act::{Play, Slot};
use super::block::{Block, Panel, Style, buttons, cancel, control, field, fold, lead, note, text};
use super::{Board, facts};
use crate::game::{Command, ProposedSquad, View, forces_of, free_name, usual_sheet};
use crate::rules::Facts;
use crate::units::{UnitId, counted, listed};

pub const SWAP_THE_SIDES: &str = "Swap the sides";
pub const OTHER_ARMIES: &str = "They are other armies";
pub const USE_THESE_SQUADS: &str = "Use these squads";

pub fn proposed(board: &Board, squads: &[ProposedSquad]) -> Vec<Block> {
    let armies =
        std::collections::BTreeSet::from_iter(squads.iter().flat_map(|it| &it.remembered).map(|it| it.army.clone()));
    let known = (!armies.is_empty()).then(|| {
        format!("They look like {}, so they have the names that you gave those.", listed(&Vec::from_iter(armies)))
    });
    vec![
        lead(format!("Are these the squads? {}", board.point("one that is on the wrong side"))),
        note(format!(
            "{}, from how the bases look and where they stand. All can be changed afterwards.",
            counted(squads.len(), "squad")
        )),
        text(Style::Plain, known.unwrap_or_default()),
    ]
}

pub(super) fn proposal(board: &Board, squads: &[ProposedSquad]) -> Panel {
    let accept = control(USE_THESE_SQUADS, Play::Conclude(Command::Muster(squads.into()))).main(true);
    let forget = squads.iter().any(|it| it.remembered.is_some()).then(|| control(OTHER_ARMIES, Play::ForgetArmies));
    Panel::new(
        [proposed(board, squads), vec![buttons(forget)]].concat(),
        [cancel(Play::Done), control(SWAP_THE_SIDES, Play::SwapSides), accept],
    )
}

pub(super) fn lasso(board: &Board, units: &[UnitId]) -> Panel {
    let forces = forces_of(&board.view.state);
    let body = if units.is_empty() {
        let army = |side: usize| field(&forces.sides[side], "Name", control("Rename", Play::NameSide(side)));
        vec![
            lead("Draw a loop round a squad."),
            army(0),
            army(1),
            note("An army that you name is offered again in later games."),
        ]
    } else {
        let name = |side: usize| {
            field(
                format!("Squad of {}", forces.sides[side]),
                free_name(&forces, side),
                control("Name it", Play::NameSquad(side)),
            )
        };
        vec![
            lead(format!("{}. {}", counted(units.len(), "base"), board.point("one to add it, or take it out"))),
            name(0),
            name(1),
        ]
    };
    Panel::new(body, [control("Done", Play::Done).key("Escape")])
}

/// For a screen that has no page of forces. `None` for a unit whose profile is a secret.
pub fn of_unit(view: &View, unit: UnitId) -> Option<Block> {
    let (state, rules, forces) = (&view.state, view.state.rules.as_ref()?, view.state.forces.as_ref()?);
    let is_open = |unit: &UnitId| forces.profile(*unit).is_none_or(|it| !it.is_concealed(&state.battle));
    let members = |side: usize, squad: &str| {
        let own = forces.units.iter().filter(|it| it.side == side && it.squad == squad);
        Vec::from_iter(own.filter_map(|it| it.id).filter(|id| state.troops.get(*id).is_some()).filter(is_open))
    };
    let own = is_open(&unit).then(|| forces.profile(unit))?;
    let join = |name: String, side: usize, squad: String, sheet: Facts| {
        let is_own = own.is_some_and(|own| own.side == side && own.squad == squad);
        control(format!("{}: {name}", forces.sides[side]), Command::Enlist { units: vec![unit], side, squad, sheet })
            .chosen(is_own)
    };
    let known = forces.squads().into_iter().filter_map(|(side, squad)| {
        let sheet = forces.profile(*members(side, squad).first()?)?.sheet.clone();
        Some(join(squad.into(), side, squad.into(), sheet))
    });
    let new = [0, 1].map(|side| join("a new squad".into(), side, free_name(forces, side), usual_sheet(state, &[unit])));
    let mut blocks = vec![Block::Choice { label: "Squad".into(), controls: known.chain(new).collect() }];
    if let Some(own) = own {
        for (title, units) in [("Arm the whole squad", members(own.side, &own.squad)), ("Arm this one", vec![unit])] {
            let slot =
                |key| Slot::Sheet { rules: rules.clone(), profile: Box::new(own.clone()), units: units.clone(), key };
            blocks.push(fold(title, facts::sheet_in_play(rules, &own.sheet, slot)));
        }
    }
    Some(fold("Squad and arms", blocks))
}
