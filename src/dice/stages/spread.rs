//! Chances as weights, of which only the proportions count, and the ways to combine them.

use crate::dice::odds::Weight;

/// In order of its keys, each once.
#[derive(Clone)]
pub struct Spread<K, W>(pub Vec<(K, W)>);

impl<K: Ord + Copy, W: Weight> Spread<K, W> {
    pub fn certain(key: K) -> Self {
        Self(vec![(key, W::one())])
    }

    pub fn gathered(mut pairs: Vec<(K, W)>) -> Self {
        pairs.sort_by_key(|(key, _)| *key);
        pairs.dedup_by(|next, kept| {
            let is_same = next.0 == kept.0;
            if is_same {
                kept.1 += std::mem::replace(&mut next.1, W::zero());
            }
            is_same
        });
        match pairs[..] {
            [(only, _)] => Self::certain(only),
            _ => Self(pairs),
        }
    }

    fn total(&self) -> W {
        self.0.iter().fold(W::zero(), |sum, (_, weight)| sum + weight.clone())
    }

    pub fn map<L: Ord + Copy>(&self, change: impl Fn(K) -> L) -> Spread<L, W> {
        Spread::gathered(self.0.iter().map(|(key, weight)| (change(*key), weight.clone())).collect())
    }

    /// Each value is followed by a spread of its own.
    pub fn then<L: Ord + Copy>(&self, mut next: impl FnMut(K) -> Spread<L, W>) -> Spread<L, W> {
        let parts: Vec<_> = self.0.iter().map(|(key, weight)| (weight, next(*key))).collect();
        let totals: Vec<_> = parts.iter().map(|(_, part)| part.total()).collect();
        let common = totals.iter().fold(W::one(), |common, total| common.common_multiple(total));
        let mut pairs = Vec::new();
        for ((weight, part), total) in parts.into_iter().zip(totals) {
            let scale = weight.times(&common.over(&total));
            pairs.extend(part.0.into_iter().map(|(key, chance)| (key, chance.times(&scale))));
        }
        Spread::gathered(pairs)
    }
}

impl<W: Weight> Spread<u32, W> {
    /// What `step` makes of `start`, when it is taken as many times as this says.
    pub fn repeating<L: Ord + Copy>(&self, start: Spread<L, W>, step: impl Fn(L) -> Spread<L, W>) -> Spread<L, W> {
        let (mut now, mut taken) = (start, 0);
        self.then(|times| {
            (taken..times).for_each(|_| now = now.then(&step));
            taken = times;
            now.clone()
        })
    }
}

impl<const N: usize, W: Weight> Spread<[u32; N], W> {
    /// With so many of `other` added, each falling by itself.
    pub fn and(self, other: &Self, count: u32) -> Self {
        (0..count).fold(self, |sum, _| {
            let mut pairs = Vec::with_capacity(sum.0.len() * other.0.len());
            for (more, chance) in &other.0 {
                let added = |counts: &[u32; N]| std::array::from_fn(|place| counts[place] + more[place]);
                pairs.extend(sum.0.iter().map(|(counts, weight)| (added(counts), weight.times(chance))));
            }
            Self::gathered(pairs)
        })
    }
}
