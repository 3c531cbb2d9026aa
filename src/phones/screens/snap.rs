//! From no photo, by way of its scale, to a table like any other.

use super::{Screen, TabState, photo_buttons, scene, try_the_sample};
use crate::game::Command;
use crate::game::terms::Ruleset;
use crate::overlay::Ink;
use crate::panels::{self, Act, Block, Board, OnPhone, Panel, PhoneTab, Pointer, ScaleFrom, Scaling, Selection, Style};
use crate::panels::{buttons, control, fold, inked, lead, note, text};
use crate::phones::gesture::PlayerSession;
use crate::phones::scene::Scene;
use crate::phones::snap::Snap;
use crate::units::sentence;

pub const NO_SNAPS: &str = "this game allows no pre-measuring, so a snap is not measured; declare the shot under Game";
const TAKE_ONE: [&str; 2] = ["Take a photo", "Choose a photo"];

pub fn snap(
    state: TabState,
    measured: Option<&PlayerSession>,
    selection: &Selection,
    snap: &Snap,
    club: Option<&Ruleset>,
) -> Screen {
    let (scene, panel) = match (measured, &snap.photo) {
        _ if state.no_snaps => (None, Panel::new(vec![text(Style::Plain, sentence(NO_SNAPS) + ".")], [])),
        (Some(measured), _) => (scene(measured, selection), measuring(state, measured, selection, snap, club)),
        (None, Some(photo)) => {
            let body = if snap.underway().is_some() {
                vec![lead("Finding the bases…"), buttons([control("Cancel", Act::BaseSize(None))])]
            } else {
                scale(snap)
            };
            let again = photo_buttons(PhoneTab::Snap, ["Take another", "Choose another"], false);
            (Some(Scene::bare(photo)), Panel::new([body, vec![buttons(again)]].concat(), []))
        }
        (None, None) => (None, welcome(state, snap)),
    };
    let again = measured.map(|_| control("New photo", OnPhone::Photo { to: PhoneTab::Snap, camera: true }));
    let undo = measured.filter(|it| it.view().can_undo).map(|_| control("Undo", Command::Undo));
    Screen::new(state, again.into_iter().chain(undo).collect(), scene, panel, false)
}

fn map_this_table() -> Block {
    buttons([control(panels::MAP_THIS_TABLE, OnPhone::StartWalk)])
}

fn welcome(state: TabState, snap: &Snap) -> Panel {
    let advice = if state.has_map {
        [
            "The table is mapped, so each snap has its scale, sight and cover from that.",
            "Map it again if the scenery changes.",
        ]
    } else {
        [
            "Hold the phone well above the table. More bases in the photo sharpen the range, and so does a sheet of A4 or Letter.",
            "One walk round the table makes every snap as good as a tape, with sight and cover.",
        ]
    };
    let words =
        [text(Style::Heading, "Snap and measure"), lead("Take a photo with both figures in it, then tap each.")];
    let words = words
        .into_iter()
        .chain(advice.map(|advice| text(Style::Plain, advice)))
        .chain([map_this_table(), buttons((state.is_alone && !state.has_game).then(try_the_sample))]);
    let let_go = snap.let_go.map(|why| inked(Style::Strong, why, Ink::Bad));
    Panel::new(let_go.into_iter().chain(words).collect(), photo_buttons(PhoneTab::Snap, TAKE_ONE, true))
}

fn measuring(
    state: TabState,
    measured: &PlayerSession,
    selection: &Selection,
    snap: &Snap,
    club: Option<&Ruleset>,
) -> Panel {
    let is_mapped = measured.view().state.calibration.as_ref().is_some_and(|it| it.is_by_map());
    let mut panel =
        panels::play(&Board { base_size: snap.size().filter(|_| !is_mapped), club, ..measured.board() }, selection);
    if panel.is_idle {
        let scale =
            measured.view().state.calibration.iter().map(|it| note(format!("Scale from {}.", it.scale_source())));
        panel.body.extend(scale.chain([buttons([control("Change the scale", Act::BaseSize(None))]), map_this_table()]));
        let start = [
            note("Later photos then follow the moves, and the game is saved as you play."),
            buttons([control("Start a game from this photo", OnPhone::StartGame)]),
        ];
        panel.body.extend((state.is_alone || !state.has_game).then(|| fold("Record a whole game", start)));
        panel.foot.push(buttons(photo_buttons(PhoneTab::Snap, TAKE_ONE, false)));
    }
    panel
}

fn scale(snap: &Snap) -> Vec<Block> {
    panels::scale(Scaling {
        pointer: Pointer::Finger,
        from: ScaleFrom::Bases,
        lead: "How wide are most of the bases?",
        failure: snap.failure.as_deref(),
        base_size: snap.size(),
        is_doubted: snap.is_in_doubt(),
        typed: "",
    })
}
