//! A club's turn: both sides together, one side after the other, or one squad at a time.

use super::Club;
use super::action::Occasion;
use crate::rules::engine::*;

/// A turn's `orders`, when the side before passed without using its go.
const AFTER_A_PASS: Option<[u32; 2]> = Some([0, 0]);

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Activation {
    /// The players keep their own order of play.
    #[default]
    Together,
    Turns,
    Alternate,
    Bag,
}

impl Activation {
    pub const NAMED: [(&str, Self); 4] =
        [("together", Self::Together), ("turns", Self::Turns), ("alternate", Self::Alternate), ("bag", Self::Bag)];

    pub fn is_by_squads(self) -> bool {
        matches!(self, Self::Alternate | Self::Bag)
    }

    pub fn has_dice_off(self) -> bool {
        matches!(self, Self::Turns | Self::Alternate)
    }

    pub fn sequence(self) -> Sequence {
        Sequence {
            dice_off: if self.has_dice_off() { |turn| turn == 1 } else { |_| false },
            steps: if self.is_by_squads() { &[TurnStep::Activation] } else { &[TurnStep::Act] },
            simultaneous: self == Self::Together,
        }
    }

    pub fn after(self, field: &IndexedContext, now: Turn) -> Turn {
        let opening = |number| {
            let step = if self == Self::Bag { TurnStep::Draw } else { TurnStep::Activation };
            Turn { number, side: now.first, step, orders: None, ..now }
        };
        let (has_acted, next) = (is_anyone_acting(field), Turn { orders: None, ..now });
        let has_any = [now.side, now.other_side()].map(|side| !waiting(field, side).is_empty());
        match (self, now.step, has_any) {
            (Self::Together | Self::Turns, ..) | (Self::Alternate, TurnStep::Deploy | TurnStep::Initiative, _) => {
                self.sequence().after(now)
            }
            (_, TurnStep::Deploy, _) => opening(now.number),
            (Self::Bag, TurnStep::Activation, _) => {
                let mut unused = now.orders.unwrap_or_default();
                unused[now.side] += u32::from(!has_acted);
                let next = Turn { orders: Some(unused), ..now };
                match in_the_bag(field, next) {
                    [0, 0] => opening(now.number + 1),
                    [_, 0] => Turn { side: 0, ..next },
                    [0, _] => Turn { side: 1, ..next },
                    _ => Turn { step: TurnStep::Draw, ..next },
                }
            }
            (_, TurnStep::Activation, [true, false]) if has_acted => next,
            (_, TurnStep::Activation, [_, true]) if has_acted => Turn { side: now.other_side(), ..next },
            (_, TurnStep::Activation, [_, true]) if now.orders.is_none() => {
                Turn { side: now.other_side(), orders: AFTER_A_PASS, ..now }
            }
            _ => opening(now.number + 1),
        }
    }
}

/// Each side's order dice. The turn's `orders` counts those that were drawn and not used.
pub fn in_the_bag(field: &IndexedContext, turn: Turn) -> [u32; 2] {
    let unused = turn.orders.unwrap_or_default();
    [0, 1].map(|side| (waiting(field, side).len() as u32).saturating_sub(unused[side]).min(MOST_DICE))
}

/// One base of each squad that has yet to be activated.
fn waiting<'a>(field: &IndexedContext<'a>, side: usize) -> Vec<Fighter<'a>> {
    field.squads(side).filter(|squad| !squad.iter().any(|it| it.flag(Key::Activated))).map(|squad| squad[0]).collect()
}

fn is_anyone_acting(field: &IndexedContext) -> bool {
    field.units.iter().any(|unit| unit.flag(Key::Active))
}

impl Club {
    pub(super) fn markers_at(&self, field: &IndexedContext, next: Turn) -> Vec<Effect> {
        let (now, keys) = (field.turn(), [&self.resets[..], &[Key::Fired, Key::Order]].concat());
        let afresh = |side| match self.activation {
            _ if matches!(now.step, TurnStep::Deploy | TurnStep::Initiative) => Vec::new(),
            Activation::Together => field.begin_afresh(side, &keys),
            Activation::Turns if side == next.side => field.begin_afresh(side, &keys),
            Activation::Turns => Vec::new(),
            _ if next.number == now.number => field.unmark(side, &[Key::Active]),
            _ => field.begin_afresh(side, &[&keys[..], &[Key::Active, Key::Activated]].concat()),
        };
        (0..2).flat_map(afresh).collect()
    }

    /// A squad is activated by acting, if its side may have the go. A real bag needs no word of what was drawn from it.
    pub(super) fn activate<'a>(&self, field: &'a IndexedContext<'a>, unit: Fighter<'a>, action: Action) -> Vec<Effect> {
        let now = field.turn();
        let Some(side) = unit.side().filter(|_| !unit.flag(Key::Active)) else { return Vec::new() };
        let orders = now.orders.filter(|_| self.activation == Activation::Bag);
        let own = Turn { side, step: TurnStep::Activation, orders, ..now };
        let next = match now.step {
            _ if in_the_bag(field, own) == [0; 2] && unit.flag(Key::Activated) => {
                Turn { number: now.number + 1, first: side, orders: None, ..own }
            }
            _ if unit.flag(Key::Activated) => return Vec::new(),
            TurnStep::Deploy | TurnStep::Initiative => Turn { first: side, ..own },
            TurnStep::Activation if !is_anyone_acting(field) && side != now.side => return Vec::new(),
            TurnStep::Activation if is_anyone_acting(field) && self.activation == Activation::Alternate => {
                match self.activation.after(field, now).side == side {
                    true => own,
                    false => return Vec::new(),
                }
            }
            _ => own,
        };
        let mut after = Consequences::default();
        after.effects = field.step_through(&[next]);
        for (member, key) in field.squad(unit).into_iter().flat_map(|it| [(it, Key::Activated), (it, Key::Active)]) {
            after.mark(member, key, true);
        }
        self.owe(field, Occasion::Activation, [Some(unit), None], Some(action), &mut after);
        after.effects
    }

    pub(super) fn advise_turn(&self, field: &IndexedContext, advice: &mut Advice) {
        let Turn { side, step, .. } = field.turn();
        let acting = field.units.iter().find(|unit| unit.flag(Key::Active));
        match (self.activation, acting) {
            (Activation::Together, _) => {
                advice.say("Move and shoot in the order that your rules give. A new turn lets every unit do so again.")
            }
            (Activation::Turns, _) => {}
            _ if step == TurnStep::Draw => {
                advice.lead = "Draw from your own bag and act, or have it drawn here.".into()
            }
            (_, Some(unit)) => {
                advice.lead = format!("{} is acting. The next squad may begin when it is done.", unit.squad_name())
            }
            (_, None) => advice.lead = format!("{}: move one squad, or choose it.", field.side_name(side)),
        }
        for side in (0..2).filter(|_| self.activation.is_by_squads()) {
            advice.list(
                &format!("Yet to act for {}", field.side_name(side)),
                waiting(field, side).into_iter().map(Fighter::squad_name),
            );
        }
    }

    pub(super) fn why_not_now(&self, field: &IndexedContext, unit: Fighter) -> Option<String> {
        let is_waiting = self.activation.is_by_squads() && !unit.flag(Key::Active) && unit.side().is_some();
        let turn = if is_anyone_acting(field) { self.activation.after(field, field.turn()) } else { field.turn() };
        match unit.flag(Key::Activated) {
            _ if !is_waiting => None,
            true => Some("its squad has had its go this turn".into()),
            false => Some(format!("the next squad to act is one of {}", field.side_name(turn.side))),
        }
    }
}
