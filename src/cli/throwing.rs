//! The options that say how dice are thrown.

use crate::game::{Thrower, parse_faces};

#[derive(clap::Args)]
pub struct DiceArgs {
    /// Roll from this seed, so that the roll can be repeated
    #[arg(long, value_name = "N", conflicts_with = "dice")]
    seed: Option<u64>,
    /// The faces of your own dice, in the order rolled
    #[arg(long, value_name = "5,2,6", value_parser = |typed: &str| parse_faces(typed).map(Box::<[u16]>::from))]
    dice: Option<Box<[u16]>>,
}

impl From<DiceArgs> for Thrower {
    fn from(DiceArgs { seed, dice }: DiceArgs) -> Self {
        dice.map_or_else(|| Self::seeded(seed), |faces| Self::Entered { faces: faces.into(), used: 0 })
    }
}
