//! What one screen has chosen so far, and so what its next click on the table means.

use super::{Command, Secret, View, ground_under};
use crate::dice::DIRECTION_SIDES;
use crate::record::State;
use crate::rules::{Needs, Order, Resolution};
use crate::table::Base;
use crate::units::{EntryId, PixelPoint, UnitId};

/// What the next click on the table is for.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Awaited {
    #[default]
    Unit,
    Target(Order),
    Aim(Order),
    Front(UnitId),
    /// Where it has moved to, unseen by any camera.
    Place(UnitId),
    /// A place for an objective, as often as the players like.
    Objective,
    /// Nothing on the table: the order's secret is being chosen.
    Secret(Order),
    /// The other of two who were mixed up. The players may mean any of `among` instead.
    Really {
        unit: UnitId,
        among: Vec<UnitId>,
    },
}

/// Each step gives the command to send, if it calls for one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Focus {
    pub selected: Option<UnitId>,
    pub awaited: Awaited,
    /// The entry whose result the players have finished with.
    seen: Option<EntryId>,
}

/// The unit whose base is within `near_px` and `near_in` of a pixel. Failing that, a figure that leans there.
pub fn unit_at(state: &State, pixel: PixelPoint, near_px: f64, near_in: f64) -> Option<UnitId> {
    let calibration = state.calibration.as_ref()?;
    let nearest = |share_of_height: f64| {
        let gaps = state.standing().filter_map(|unit| {
            let height_in = unit.base.ground_in + unit.base.height_in * share_of_height;
            let place = |x| calibration.table_from_image(PixelPoint::new(x, pixel.y), height_in).ok();
            let (here, aside) = (place(pixel.x)?, place(pixel.x + near_px)?);
            let gap = unit.base.footprint.signed_distance(here);
            let slack = if share_of_height == 0.0 { here.distance_to(aside).min(near_in) } else { -0.2 };
            (gap < slack).then_some((gap, unit.id))
        });
        gaps.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, unit)| unit)
    };
    nearest(0.0).or_else(|| nearest(0.5))
}

/// The unit whose base holds the pixel.
pub(super) fn unit_under(state: &State, pixel: PixelPoint) -> Option<UnitId> {
    let calibration = state.calibration.as_ref()?;
    let holds =
        |base: &Base| calibration.table_from_image(pixel, base.ground_in).is_ok_and(|at| base.footprint.contains(at));
    state.standing().find(|unit| holds(&unit.base)).map(|unit| unit.id)
}

impl Awaited {
    /// The order that has been begun, and lacks only its target or its aim.
    pub fn order(&self) -> Option<&Order> {
        if let Self::Target(order) | Self::Aim(order) = self { Some(order) } else { None }
    }
}

impl Focus {
    /// The result that this screen has yet to finish with.
    pub fn result<'a>(&self, view: &'a View) -> Option<&'a Resolution> {
        view.result.as_ref().filter(|(entry, _)| self.seen != Some(*entry)).map(|(_, resolution)| resolution)
    }

    pub fn secret(&self, view: &View) -> Option<Secret> {
        if let Awaited::Secret(order) = &self.awaited { view.secret(order) } else { None }
    }

    /// The chosen unit, while it is what the screen is about.
    pub fn surveyed(&self, view: &View) -> Option<UnitId> {
        let is_idle = view.action.is_none() && view.reading.is_none() && self.result(view).is_none();
        self.selected.filter(|_| is_idle && !matches!(self.awaited, Awaited::Really { .. } | Awaited::Secret(_)))
    }

    /// Lets go of a unit that has left the table.
    pub fn keep_up(&mut self, view: &View) {
        self.selected.take_if(|unit| !view.state.standing().any(|placed| placed.id == *unit));
    }

    pub fn start_over(&mut self, view: &View, selected: Option<UnitId>) {
        *self = Self { selected, awaited: Awaited::Unit, seen: view.result.as_ref().map(|(entry, _)| *entry) };
    }

    /// Back to nothing chosen.
    pub fn clear(&mut self, view: &View) -> Option<Command> {
        self.start_over(view, None);
        (view.aimed().is_some() || view.action.is_some()).then_some(Command::CallOff)
    }

    /// Declares an order, once the table has been clicked for whatever it lacks.
    pub fn begin(&mut self, view: &View, order: Order) -> Option<Command> {
        self.start_over(view, order.unit);
        match view.state.rules.as_ref().and_then(|rules| rules.ruleset().action(order.action)).map(|spec| spec.needs) {
            _ if view.secret(&order).is_some() => self.awaited = Awaited::Secret(order),
            Some(Needs::Target) if order.target.is_none() => self.awaited = Awaited::Target(order),
            Some(Needs::Aim) if order.aim.is_none() && order.target.is_none() => self.awaited = Awaited::Aim(order),
            _ => return Some(Command::Declare(order)),
        }
        None
    }

    pub fn unit_clicked(&mut self, view: &View, unit: UnitId) -> Option<Command> {
        let is_under_way = view.action.is_some() || view.aimed().is_some();
        // After a result, or between two bases of no side, a click starts a new shot and does not aim the last one anew.
        let finished =
            self.result(view).is_some() || (is_under_way && !(view.has_forces() && view.state.side(unit).is_some()));
        match (std::mem::take(&mut self.awaited), self.selected.filter(|_| !finished)) {
            (Awaited::Really { unit: other, .. }, _) if other != unit => {
                let is_gone = !view.state.troops.get(other).is_some_and(|it| it.is_on_table());
                self.start_over(view, None);
                let (base, is) = if is_gone { (unit, other) } else { (other, unit) };
                Some(Command::Really { base, is })
            }
            (Awaited::Target(order), _) if order.unit != Some(unit) => {
                self.begin(view, Order { target: Some(unit), ..order })
            }
            (_, Some(shooter)) if shooter == unit && !is_under_way => self.clear(view),
            (_, Some(shooter)) if shooter != unit && view.commands(shooter) && !view.are_friends(shooter, unit) => {
                self.start_over(view, Some(shooter));
                Some(Command::Aim { shooter, target: unit })
            }
            _ => {
                let command = self.clear(view);
                self.selected = Some(unit);
                command
            }
        }
    }

    /// `unit` is the one at the pixel, if any is. With `own_dice`, a click shows where a direction die points.
    pub fn clicked(&mut self, view: &View, pixel: PixelPoint, unit: Option<UnitId>, own_dice: bool) -> Option<Command> {
        let (ground, _) = ground_under(pixel, view.state.calibration.as_ref()?, &view.state.terrain).ok()?;
        // Until every base is a unit, a click beside a ring may be on a base that has none.
        let unit = if view.has_forces() { unit } else { unit.and(unit_under(&view.state, pixel)) };
        let action = view.action.as_ref();
        let wants_direction = action.and_then(|it| it.prompt).is_some_and(|prompt| prompt.sides == DIRECTION_SIDES);
        match (&self.awaited, unit) {
            (Awaited::Secret(_), _) => None,
            (Awaited::Objective, _) => Some(Command::ToggleObjective(ground)),
            _ if wants_direction && own_dice => Some(Command::PointDie(ground)),
            (Awaited::Aim(order), _) => self.begin(view, Order { aim: Some(ground), ..order.clone() }),
            (&Awaited::Front(unit), _) => {
                self.awaited = Awaited::Unit;
                Some(Command::Face { unit, towards: ground })
            }
            (&Awaited::Place(unit), _) => {
                self.awaited = Awaited::Unit;
                Some(Command::Move { unit, to: ground })
            }
            _ if action.is_some_and(|action| action.needs == Needs::Path) => Some(Command::ExtendPath(ground)),
            (_, Some(unit)) => self.unit_clicked(view, unit),
            _ if !view.has_forces() => Some(Command::FindBase(pixel)),
            _ if action.is_none() => self.clear(view),
            _ => None,
        }
    }
}
