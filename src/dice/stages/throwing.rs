//! Volleys thrown in the order that players throw them: a handful for each stage.

use super::{Stage, Stages, Sum, Volley};
use crate::dice::{Draw, FaceGroup, Handful, Outcome, Prompt, Roll, Throw, Wanted};
use crate::units::Name;

struct Thrower<'a> {
    draw: Draw<'a>,
    throws: Vec<Throw>,
}

impl Stage {
    fn handful(&self, may_reroll: bool) -> Handful {
        if self.throw.count > 1 {
            return Handful::Summed;
        }
        let fate = |face: u16| match u32::from(face) {
            face if may_reroll && self.is_rerolled(face) => None,
            face => Some((Some(self.gives(face)).filter(|(_, count)| *count > 0), self.explodes.contains(&face))),
        };
        Handful::Counted(FaceGroup::alike(self.throw.sides, fate))
    }
}

impl Thrower<'_> {
    /// The total of one throw. `handful` is the dice that are in the hand with it, its own among them.
    fn total(&mut self, sum: Sum, handful: Prompt, entry: impl Fn() -> Handful) -> Result<u32, Wanted> {
        if sum.is_fixed() {
            return Ok(sum.count);
        }
        (0..sum.count).try_fold(0, |total, thrown| {
            let prompt = if sum.count > 1 { Prompt { count: sum.count - thrown, ..handful } } else { handful };
            let face = (self.draw)(&prompt).ok_or_else(|| Box::new((prompt, entry())))?;
            let did = prompt.purpose.to_string();
            self.throws.push(Throw { sides: sum.sides, face, success: None, did, whose: None });
            Ok(total + u32::from(face))
        })
    }

    fn stage(&mut self, stage: &Stage, purpose: Name, tallies: &mut [u32]) -> Result<(), Wanted> {
        let (mut dice, mut explosions, mut is_rerolling) = (tallies[stage.from] * stage.dice, 0, false);
        let (mut purpose, mut further) = (purpose, 0);
        while dice > 0 {
            let (mut again, before) = (0, self.throws.len());
            for left in (1..=dice).rev() {
                let need = stage.need.filter(|_| stage.throw.count == 1);
                let prompt = Prompt { count: left, sides: stage.throw.sides, need, purpose };
                let total = self.total(stage.throw, prompt, || stage.handful(!is_rerolling))?;
                if !is_rerolling && stage.is_rerolled(total) {
                    again += 1;
                    continue;
                }
                let (tally, count) = stage.gives(total);
                tallies[tally] += count;
                further += u32::from(explosions < stage.explosions && stage.explodes.contains(&total));
                let first = self.throws.len().saturating_sub(stage.throw.count as usize).max(before);
                for throw in self.throws[first..].iter_mut().filter(|_| stage.need.is_some()) {
                    let is_success = (count > 0) != stage.keeps_failures;
                    throw.success = Some(is_success);
                    throw.did = format!("{purpose}: {}", if is_success { "succeeds" } else { "fails" });
                }
            }
            (dice, is_rerolling, purpose) = match again {
                0 => (std::mem::take(&mut further), false, Name::new("as further dice")),
                _ => (again, true, Name::new("again")),
            };
            explosions += u32::from(!is_rerolling);
        }
        Ok(())
    }
}

impl Stages {
    /// Names the weapons, where a roll has volleys of several.
    fn purpose(&self, volley: &Volley, stage: &Stage) -> Name {
        let is_one_of_several = self.volleys.iter().any(|other| other.weapons != volley.weapons);
        if is_one_of_several && stage.from == volley.root && !volley.weapons.is_empty() {
            return Name::clipped(&format!("{} ({})", stage.purpose, volley.weapons.join(", ")));
        }
        stage.purpose
    }

    pub(super) fn throw(&self, draw: Draw) -> Result<Roll, Wanted> {
        let (mut thrower, mut totals, mut lost) = (Thrower { draw, throws: Vec::new() }, vec![0; self.tallies], 0);
        let one = |tally: usize, count: u32| Vec::from_iter((0..self.tallies).map(|it| count * u32::from(it == tally)));
        for volley in &self.volleys {
            let mut tallies = one(volley.root, volley.shots);
            volley.stages.iter().try_for_each(|it| thrower.stage(it, self.purpose(volley, it), &mut tallies))?;
            let hits = std::mem::take(&mut tallies[volley.allotted]);
            totals.iter_mut().zip(tallies).for_each(|(total, count)| *total += count);
            let mut left = hits;
            // One at a time, for as long as the next model differs from one behind it.
            while let Some(toll) = self.toll.as_ref().filter(|_| left > 0) {
                let (harm, taken) = (&volley.harms[toll.sort_at(lost)], if toll.is_mixed(lost) { 1 } else { left });
                let mut tallies = one(volley.allotted, taken);
                harm.stages.iter().try_for_each(|stage| thrower.stage(stage, stage.purpose, &mut tallies))?;
                for count in (1..=tallies[toll.wounds]).rev() {
                    let Sum { sides, count: summed } = harm.damage.throw;
                    let prompt = Prompt { count, sides, need: None, purpose: Name::new("for damage") };
                    let entry = || if summed > 1 { Handful::Summed } else { Handful::Faces };
                    lost = toll.after(lost, harm.damage.of(thrower.total(harm.damage.throw, prompt, entry)?));
                }
                tallies[volley.allotted] = 0;
                totals.iter_mut().zip(tallies).for_each(|(total, count)| *total += count);
                left -= taken;
            }
            totals[volley.allotted] += hits;
        }
        let outcome = self.readings.iter().fold(Outcome::default(), |outcome, reading| {
            let counts = reading.tallies.as_ref().map_or(vec![lost], |all| all.iter().map(|it| totals[*it]).collect());
            outcome.and_named(&reading.name, (reading.read)(&counts))
        });
        Ok(Roll { throws: thrower.throws, outcome })
    }

    pub(super) fn describe(&self) -> String {
        let volley = |volley: &Volley| {
            let harm = volley.harms.get(self.toll.as_ref().map_or(0, |toll| toll.sort_at(0)));
            let stages = volley.stages.iter().chain(harm.into_iter().flat_map(|harm| &harm.stages));
            let told = |stage: &Stage| {
                let (is_first, Sum { count, sides }) = (stage.from == volley.root, stage.throw);
                let (times, purpose) =
                    (stage.dice * if is_first { volley.shots } else { 1 }, self.purpose(volley, stage));
                let words = match stage.need {
                    Some(need) if count > 1 => {
                        let often = if times > 1 { format!(" {times} times") } else { String::new() };
                        format!("Roll {count} D{sides} {purpose}{often}, need {need} in all")
                    }
                    need => Prompt { count: times * count, sides, need, purpose }.to_string(),
                };
                let words = if stage.outcomes.is_empty() { words } else { format!("{words} ({})", stage.outcomes) };
                if is_first { words } else { words.replacen("Roll", "then for each,", 1) }
            };
            let damage = harm.map(|harm| harm.damage.throw).filter(|throw| !throw.is_fixed());
            let damage = damage.map(|Sum { count, sides }| format!("then for each, {count} D{sides} for damage"));
            Vec::from_iter(stages.filter(|stage| !stage.throw.is_fixed()).map(told).chain(damage)).join("; ")
        };
        let told = Vec::from_iter(self.volleys.iter().map(volley).filter(|words| !words.is_empty())).join(". ");
        if told.is_empty() { "No dice are needed".into() } else { told }
    }
}
