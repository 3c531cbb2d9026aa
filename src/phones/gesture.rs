//! What a phone's taps, drags and presses come to, at the table that it has in view.

use super::refusal::{HttpResult, Refusal};
use crate::game::terms::Footprint;
use crate::game::{Command, Player, Pointed, View, unit_at};
use crate::panels::{Board, Play, Pointer, Selection};
use crate::session::{Queue, Session, Snapshot};
use crate::units::{LengthUnit, PixelPoint, UnitId};
use http::StatusCode;
use serde::Deserialize;

/// Where every base is a unit, a tap this far off can only be meant for one of them.
const FINGER_IN: f64 = 2.0;

/// All that a phone can send, besides a photo. Places are pixels of the picture.
#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Gesture {
    Press {
        control: usize,
        #[serde(default)]
        typed: String,
    },
    /// `reach` is a fingertip's radius.
    Tap { at: PixelPoint, reach: f64 },
    /// Of the rim that is being mended.
    Drag { by: [f64; 2] },
    /// A lasso, or an author's arrow, crop or drag.
    Stroke { points: Vec<PixelPoint>, reach: f64 },
}

impl Gesture {
    /// Where a tap or a stroke began and ended, and its reach.
    pub fn ends(&self) -> Option<([PixelPoint; 2], f64)> {
        match self {
            Self::Tap { at, reach } => Some(([*at; 2], *reach)),
            Self::Stroke { points, reach } => Some(([*points.first()?, *points.last()?], *reach)),
            Self::Press { .. } | Self::Drag { .. } => None,
        }
    }
}

/// With the stamp of the screen that it was made on.
#[derive(Deserialize)]
pub struct Stamped {
    pub stamp: String,
    pub gesture: Gesture,
}

impl Stamped {
    pub fn parse(bytes: &[u8]) -> HttpResult<Self> {
        serde_json::from_slice(bytes)
            .map_err(|_| Refusal::new(StatusCode::BAD_REQUEST, "that was not understood; load the page again"))
    }
}

/// The game or a snap, as this phone may see it.
pub struct PlayerSession {
    pub session: Session,
    pub table: Snapshot,
    pub player: Player,
    pub unit: LengthUnit,
}

impl PlayerSession {
    pub fn new(session: Session, player: Player, preferred: LengthUnit) -> Self {
        let table = session.snapshot(player);
        Self { unit: table.view.unit_or(preferred), session, table, player }
    }

    pub fn view(&self) -> &View {
        &self.table.view
    }

    pub fn board(&self) -> Board<'_> {
        self.table.board(self.unit, Pointer::Finger)
    }

    pub fn send(&self, commands: impl IntoIterator<Item = Command>) -> HttpResult<()> {
        let commands: Vec<_> = commands.into_iter().collect();
        if !commands.is_empty() {
            self.session.send_at(self.table.revision, self.player, commands)?;
        }
        Ok(())
    }

    pub fn press(&self, play: Play, typed: &str, selection: &mut Selection) -> HttpResult<()> {
        self.send(selection.press(play, typed, &self.board())?)
    }

    pub fn tap(&self, at: PixelPoint, reach: f64, selection: &mut Selection, scans: &Queue) -> HttpResult<()> {
        if let Some(tape) = &mut selection.tape {
            tape.place(Pointed { pixel: at, sigma_px: reach / 2.0 });
            return Ok(());
        }
        match selection.point(at, unit_at(&self.view().state, at, reach, FINGER_IN), self.view())? {
            Some(Command::FindBase(pixel)) => {
                let turn = scans.join().ok_or_else(Refusal::busy)?;
                let found = turn.run(|| self.session.find_base(self.player, pixel))?;
                let now = Self::new(self.session.clone(), self.player, self.unit);
                now.send(selection.focus.unit_clicked(now.view(), found))
            }
            command => self.send(command),
        }
    }

    /// Moves the rim that is being mended, by so many pixels.
    pub fn drag(&self, [across, down]: [f64; 2], selection: &Selection) -> HttpResult<()> {
        let state = &self.view().state;
        let moved = |unit: UnitId| {
            let (base, calibration) = (state.troops.get(unit)?.base, state.calibration.as_ref()?);
            let PixelPoint { x, y } = calibration.image_from_table(base.footprint.at, base.ground_in)?;
            let [width, height] = calibration.image_size().map(f64::from);
            let to = PixelPoint::new((x + across).clamp(0.0, width), (y + down).clamp(0.0, height));
            let footprint = Footprint { at: calibration.table_from_image(to, base.ground_in).ok()?, ..base.footprint };
            Some(Command::Mend { unit, footprint, magnified: true })
        };
        self.send(selection.mending.and_then(moved))
    }
}
