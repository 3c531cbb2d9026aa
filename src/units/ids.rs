//! The numbers that name things for a whole game.

use serde::{Deserialize, Serialize};

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident;)+) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(transparent)]
        pub struct $name(pub u32);

        impl std::fmt::Display for $name {
            fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
                self.0.fmt(out)
            }
        }
    )+};
}

ids! {
    /// One miniature. The first is 1.
    UnitId;
    /// One entry in a game's record.
    EntryId;
    /// One photo kept in a game's record.
    PictureId;
    /// One piece of terrain. Those of a terrain file are numbered in order, from 0.
    PieceId;
}
