//! One phone's place at one table: what it has chosen there, and the commands that its gestures come to.

use super::act::Play;
use super::refusal::{Answer, Refusal};
use crate::app::{Queue, Session, Snapshot};
use crate::game::terms::Footprint;
use crate::game::{Awaited, Command, Dispute, Focus, Player, View, parse_faces, unit_at};
use crate::units::{Length, LengthUnit, PixelPoint, UnitId};

/// Where every base is a unit, a tap this far off can only be meant for one of them.
const FINGER_IN: f64 = 2.0;

/// The game or a snap, as this phone may see it.
pub struct Board {
    pub session: Session,
    pub table: Snapshot,
    pub player: Player,
    pub unit: LengthUnit,
}

#[derive(Clone, Default, PartialEq)]
pub struct Place {
    pub focus: Focus,
    pub own_dice: bool,
    pub mending: Option<UnitId>,
}

impl Board {
    pub fn view(&self) -> &View {
        &self.table.view
    }

    fn send(&self, commands: impl IntoIterator<Item = Command>) -> Answer<()> {
        let commands: Vec<_> = commands.into_iter().collect();
        if !commands.is_empty() {
            self.session.send_at(self.table.revision, self.player, commands)?;
        }
        Ok(())
    }
}

impl Place {
    pub fn keep_up(&mut self, view: &View) {
        self.focus.keep_up(view);
        self.mending.take_if(|unit| !view.aimed().is_some_and(|ends| ends.contains(unit)));
    }

    pub fn carry_out(&mut self, play: Play, typed: &str, board: &Board) -> Answer<()> {
        let view = board.view();
        let bare_unit = view.state.rules.as_ref().map_or(board.unit, |rules| rules.ruleset().unit());
        let command = match play {
            Play::Send(command) => Some(command),
            Play::Begin(order) => self.focus.begin(view, order),
            Play::Secretly(commands) => {
                board.send(*commands)?;
                self.focus.start_over(&board.session.snapshot(board.player).view, None);
                None
            }
            Play::Cancel => self.focus.clear(view),
            Play::Done => {
                self.focus.start_over(view, None);
                None
            }
            Play::Await(awaited) => {
                self.focus.awaited = awaited;
                None
            }
            Play::OwnDice | Play::RollForMe => {
                self.own_dice = matches!(play, Play::OwnDice);
                (!self.own_dice).then_some(Command::Roll)
            }
            Play::Mend(unit) => {
                self.mending = unit;
                None
            }
            Play::TypedFact(order, fact, input) => {
                Some(Command::Declare(order.with(fact, input.parse(typed, bare_unit).map_err(Refusal::of)?)))
            }
            Play::TypedTape => {
                Some(Command::Settle(Dispute::Taped(Length::parse(typed, bare_unit).map_err(Refusal::of)?)))
            }
            Play::TypedFaces => {
                let so_far = view.action.iter().flat_map(|action| action.faces.clone());
                Some(Command::Faces(so_far.chain(parse_faces(typed)?).collect()))
            }
        };
        board.send(command)
    }

    pub fn tap(&mut self, at: PixelPoint, reach: f64, board: &Board, scans: &Queue) -> Answer<()> {
        let view = board.view();
        let unit = unit_at(&view.state, at, reach, FINGER_IN);
        if self.mending.is_some() {
            return Ok(());
        } else if board.player == Player::Watcher {
            self.focus.start_over(view, unit);
            return Ok(());
        }
        let actor = view.action.as_ref().and_then(|action| action.proposal.order.unit);
        if actor.is_some_and(|actor| !view.commands(actor)) {
            return Err(Refusal::of("the other side's action is under way; let it be rolled, or cancel it"));
        }
        match self.focus.clicked(view, at, unit, self.own_dice) {
            Some(Command::FindBase(pixel)) => {
                let turn = scans.join().ok_or_else(Refusal::busy)?;
                let found = turn.run(|| board.session.find_base(board.player, pixel))?;
                let table = board.session.snapshot(board.player);
                let board = Board { session: board.session.clone(), table, ..*board };
                board.send(self.focus.unit_clicked(board.view(), found))
            }
            command => board.send(command),
        }
    }

    /// Moves the rim that is being mended, by so many pixels.
    pub fn drag(&self, [across, down]: [f64; 2], board: &Board) -> Answer<()> {
        let state = &board.view().state;
        let moved = |unit: UnitId| {
            let (base, calibration) = (state.troops.get(unit)?.base, state.calibration.as_ref()?);
            let PixelPoint { x, y } = calibration.image_from_table(base.footprint.at, base.ground_in)?;
            let [width, height] = calibration.image_size().map(f64::from);
            let to = PixelPoint::new((x + across).clamp(0.0, width), (y + down).clamp(0.0, height));
            let footprint = Footprint { at: calibration.table_from_image(to, base.ground_in).ok()?, ..base.footprint };
            Some(Command::Mend { unit, footprint, magnified: true })
        };
        board.send(self.mending.and_then(moved))
    }

    pub fn is_naming(&self) -> Option<(UnitId, &[UnitId])> {
        if let Awaited::Really { unit, among } = &self.focus.awaited { Some((*unit, among)) } else { None }
    }
}
