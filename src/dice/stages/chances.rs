//! The odds of volleys. Each shot goes through the stages alone, so its chances are worked out once and multiplied up.

use super::spread::Spread;
use super::{MOST_READ, Stage, Stages, Sum, Toll, Volley};
use crate::dice::Amount;
use crate::dice::odds::Weight;

impl Sum {
    /// With the ways that each total comes up.
    fn totals<W: Weight>(self) -> Spread<u32, W> {
        let die = Spread((1..=self.sides).map(|face| ([face.into()], W::one().share(1, self.sides.into()))).collect());
        Spread::certain([0]).and(&die, self.count).map(|[total]| total)
    }
}

/// How many of each of the `wanted` tallies come of one in `tally`.
fn of_one<const N: usize, W: Weight>(stages: &[Stage], tally: usize, wanted: &[usize]) -> Spread<[u32; N], W> {
    let own = Spread::certain(std::array::from_fn(|place| (wanted.get(place) == Some(&tally)).into()));
    stages.iter().filter(|stage| stage.from == tally).fold(own, |all, stage| {
        let first = stage.throw.totals::<W>();
        let totals = first.then(|total| if stage.is_rerolled(total) { first.clone() } else { Spread::certain(total) });
        let results = totals.map(|total| (stage.gives(total), stage.explodes.contains(&total)));
        let die = (0..=stage.explosions).fold(Spread::certain([0; N]), |further, _| {
            results.then(|((tally, count), explodes)| {
                let start = if explodes { further.clone() } else { Spread::certain([0; N]) };
                if count == 0 { start } else { start.and(&of_one(stages, tally, wanted), count) }
            })
        });
        all.and(&die, stage.dice)
    })
}

impl Volley {
    fn tallies<const N: usize, W: Weight>(&self, wanted: &[usize]) -> Spread<[u32; N], W> {
        of_one(&self.stages, self.root, wanted)
    }

    /// From what has been lost before it to what has been lost after.
    fn harm<W: Weight>(&self, toll: &Toll, before: Spread<u32, W>) -> Spread<u32, W> {
        let count = |[count]: [u32; 1]| count;
        let hits = Spread::certain([0]).and(&self.tallies(&[self.allotted]), self.shots).map(count);
        let of_harm = self.harms.iter().map(|harm| {
            let damage = harm.damage.throw.totals::<W>().map(|total| harm.damage.of(total));
            (of_one(&harm.stages, self.allotted, &[toll.wounds]).map(count), damage)
        });
        let of_harm: Vec<_> = of_harm.collect();
        let hit = |lost: u32| {
            let (wounds, damage) = &of_harm[toll.sort_at(lost)];
            wounds.repeating(Spread::certain(lost), |lost| damage.map(|damage| toll.after(lost, damage)))
        };
        let known = Vec::from_iter((0..=toll.present()).map(|_| std::cell::OnceCell::new()));
        hits.repeating(before, |lost| known[lost as usize].get_or_init(|| hit(lost)).clone())
    }
}

impl Stages {
    /// Of each quantity that is `wanted`. One has none if the defender's order of models would change it unforeseeably.
    pub(super) fn chances<W: Weight>(&self, wanted: &dyn Fn(&str) -> bool) -> Vec<(String, Vec<(Amount, W)>)> {
        let is_allotted = |tally: &usize| {
            let mut stages = self.volleys.iter().flat_map(|volley| &volley.harms).flat_map(|harm| &harm.stages);
            stages.any(|stage| stage.results.iter().any(|(own, _)| own == tally))
        };
        let lost = std::cell::OnceCell::new();
        let of = |reading: &super::Reading| match (&self.toll, &reading.tallies) {
            (_, Some(tallies)) if tallies.len() > MOST_READ || tallies.iter().any(is_allotted) => None,
            (_, Some(tallies)) => {
                let add = |all: Spread<[u32; MOST_READ], W>, it: &Volley| all.and(&it.tallies(tallies), it.shots);
                Some(self.volleys.iter().fold(Spread::certain([0; MOST_READ]), add).map(|it| (reading.read)(&it)))
            }
            (toll, None) => toll.as_ref().map(|toll| {
                let all = || self.volleys.iter().fold(Spread::<_, W>::certain(0), |lost, it| it.harm(toll, lost));
                lost.get_or_init(all).map(|lost| (reading.read)(&[lost]))
            }),
        };
        let readings = self.readings.iter().filter(|reading| wanted(&reading.name));
        readings.filter_map(|reading| Some((reading.name.clone(), of(reading)?.0))).collect()
    }
}
