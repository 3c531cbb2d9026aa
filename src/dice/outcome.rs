//! What a roll comes to: a value for each of a few quantities.

use crate::files::Word;
use crate::units::length::{Length, LengthUnit, rounded};
use serde::Serialize;
use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;

/// One thing that a roll decides, such as its hits, with the type of its value.
#[derive(Clone, Copy)]
pub struct Quantity<T>(&'static str, PhantomData<T>);

impl<T> Quantity<T> {
    /// `name` is its key in JSON replies.
    pub const fn new(name: &'static str) -> Self {
        Self(name, PhantomData)
    }

    pub const fn name(&self) -> &'static str {
        self.0
    }
}

/// The value of one quantity, ordered as a histogram shows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Amount {
    Flag(bool),
    Number(i64),
    Inches(Length),
    Millimetres(Length),
    /// On the ground, with what that is on the table.
    Metres(u32, Length),
    /// How many of each may act.
    Orders {
        squads: u32,
        tanks: u32,
    },
    Word(&'static str),
}

/// A type that a [`Quantity`] may have.
pub trait AsAmount: Copy + Send + Sync + 'static {
    fn amount(self) -> Amount;
    fn read(amount: Amount) -> Option<Self>;
}

macro_rules! as_amount {
    ($($type:ty: $variant:ident),+) => {$(
        impl AsAmount for $type {
            fn amount(self) -> Amount {
                Amount::$variant(self.into())
            }

            fn read(amount: Amount) -> Option<Self> {
                if let Amount::$variant(value) = amount { value.try_into().ok() } else { None }
            }
        }
    )+};
}

as_amount!(bool: Flag, u32: Number, i32: Number);

impl AsAmount for Amount {
    fn amount(self) -> Amount {
        self
    }

    fn read(amount: Amount) -> Option<Self> {
        Some(amount)
    }
}

impl<W: Word + Send + Sync> AsAmount for W {
    fn amount(self) -> Amount {
        Amount::Word(self.word())
    }

    fn read(amount: Amount) -> Option<Self> {
        if let Amount::Word(word) = amount { W::from_word(word) } else { None }
    }
}

impl Amount {
    /// 1 for a yes, and 0 for anything else that is not a number.
    pub fn number(self) -> f64 {
        match self {
            Self::Number(number) => number as f64,
            amount => (amount == Self::Flag(true)).into(),
        }
    }
}

impl fmt::Display for Amount {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Flag(on) => on.fmt(out),
            Self::Number(number) => number.fmt(out),
            Self::Inches(length) => write!(out, "{}in", rounded(length.inches(), 3)),
            Self::Millimetres(length) => write!(out, "{}mm", rounded(length.in_unit(LengthUnit::Millimetre), 2)),
            Self::Metres(metres, _) => write!(out, "{metres}m"),
            Self::Orders { squads, tanks } => {
                let some = |count: &u32, what| format!("{count}-{what}{}", if *count == 1 { "" } else { "s" });
                match (squads, tanks) {
                    (_, 0) => some(squads, "squad").fmt(out),
                    (0, _) => some(tanks, "tank").fmt(out),
                    _ if squads == tanks => write!(out, "{squads}-each"),
                    _ => write!(out, "{}-{}", some(squads, "squad"), some(tanks, "tank")),
                }
            }
            Self::Word(word) => word.fmt(out),
        }
    }
}

/// Named quantities, such as `kills` and `turn_passes`, in the order that they are shown.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outcome(Vec<(Cow<'static, str>, Amount)>);

impl Outcome {
    pub fn of<T: AsAmount>(quantity: Quantity<T>, value: T) -> Self {
        Self::default().and(quantity, value)
    }

    pub fn and<T: AsAmount>(self, quantity: Quantity<T>, value: T) -> Self {
        self.and_some(quantity, Some(value))
    }

    pub fn and_some<T: AsAmount>(mut self, quantity: Quantity<T>, value: Option<T>) -> Self {
        self.0.extend(value.map(|value| (quantity.0.into(), value.amount())));
        self
    }

    /// For a quantity that a club has named.
    pub fn and_named(mut self, name: &str, amount: Amount) -> Self {
        self.0.push((name.to_owned().into(), amount));
        self
    }

    pub fn named(&self, name: &str) -> Option<Amount> {
        self.iter().find(|(own, _)| *own == name).map(|(_, amount)| amount)
    }

    /// Each by its name.
    pub fn iter(&self) -> impl Iterator<Item = (&str, Amount)> {
        self.0.iter().map(|(name, amount)| (&**name, *amount))
    }

    pub fn get<T: AsAmount>(&self, quantity: Quantity<T>) -> Option<T> {
        self.named(quantity.0).and_then(T::read)
    }

    pub fn is(&self, quantity: Quantity<bool>) -> bool {
        self.get(quantity) == Some(true)
    }

    pub fn count(&self, quantity: Quantity<u32>) -> u32 {
        self.get(quantity).unwrap_or(0)
    }
}

impl Serialize for Outcome {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter().map(|(name, amount)| (name, amount.to_string())))
    }
}
