//! The odds of volleys. Each shot goes through the stages alone, so its chances are worked out once and multiplied up.

use super::{Stage, Volley};
use crate::dice::odds::Weight;

/// The weight of each pair of what the first stage kept and what the last did, in order. Only their proportions count.
pub struct Tallies<W>(pub Vec<([u32; 2], W)>);

impl<W: Weight> Tallies<W> {
    pub fn of(volleys: &[Volley]) -> Self {
        let add = |all: Self, volley: &Volley| {
            let Some((first, later)) = volley.stages.split_first() else { return all };
            let through = |after, stage: &Stage| Self::certain([0, 0]).and(&Self::of_die(stage, &after), stage.dice);
            let of_a_hit = later.iter().rev().fold(Self::certain([0, 1]), through).and(&Self::certain([1, 0]), 1);
            all.and(&Self::of_die(first, &of_a_hit), volley.shots * first.dice)
        };
        volleys.iter().fold(Self::certain([0, 0]), add)
    }

    fn certain(kept: [u32; 2]) -> Self {
        Self(vec![(kept, W::one())])
    }

    /// One die of a stage, where each that it keeps comes to `after`.
    fn of_die(stage: &Stage, after: &Self) -> Self {
        let whole = after.0.iter().fold(W::zero(), |sum, (_, weight)| sum + weight.clone());
        let (mut die, mut of_kept) = (Vec::<([u32; 2], W)>::new(), Self::certain([0, 0]));
        for (kept, (ways, out_of)) in stage.ways_to_keep().enumerate() {
            if kept > 0 {
                // Those that kept fewer are weighed as though they had thrown the further dice too.
                die.iter_mut().for_each(|(_, weight)| *weight = weight.times(&whole));
                of_kept = of_kept.and(after, 1);
            }
            if ways > 0 {
                die.extend(of_kept.0.iter().map(|(tally, weight)| (*tally, weight.share(ways, out_of))));
            }
        }
        Self::gathered(die)
    }

    /// With so many of `other` added, each falling by itself.
    fn and(self, other: &Self, count: u32) -> Self {
        (0..count).fold(self, |sum, _| {
            let mut pairs = Vec::with_capacity(sum.0.len() * other.0.len());
            for ([first, last], chance) in &other.0 {
                pairs.extend(sum.0.iter().map(|([a, b], weight)| ([a + first, b + last], weight.times(chance))));
            }
            Self::gathered(pairs)
        })
    }

    fn gathered(mut pairs: Vec<([u32; 2], W)>) -> Self {
        pairs.sort_by_key(|(tally, _)| *tally);
        pairs.dedup_by(|next, kept| {
            let is_same = next.0 == kept.0;
            if is_same {
                kept.1 += std::mem::replace(&mut next.1, W::zero());
            }
            is_same
        });
        Self(pairs)
    }
}
