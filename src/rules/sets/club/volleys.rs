//! From an action's steps to its dice: a volley for each weapon, the models that it falls on, and what is read from it.

use super::Club;
use super::action::{ClubAction, FIRST_TALLY, Marked, ONCE, Removal, SHOTS};
use super::formula::Bindings;
use crate::rules::engine::*;
use crate::units::spoken;

/// The most pairs or triples of counts that the odds of one quantity may have to weigh.
const MOST_CASES: u64 = 20_000;

/// How many of the models have fallen once so much has been lost.
fn fallen(points: &[u32], lost: u32) -> u32 {
    let ends = points.iter().scan(0, |end, points| {
        *end += points;
        Some((*points, *end))
    });
    ends.filter(|(points, end)| *points > 0 && *end <= lost).count() as u32
}

impl ClubAction {
    pub(super) fn dice(&self, club: &Club, judge: &mut Judge) -> Judged {
        let remove = self.result.remove.as_ref();
        let (points, sorts, of_each) = self.models(judge);
        let of_base = |judge: &mut Judge, root| {
            self.with_each_weapon(club, judge, |judge, known| self.volley(judge, known, root, &sorts))
        };
        let mut volleys = of_base(judge, SHOTS)?;
        let mut mates = std::mem::take(&mut judge.joined);
        let others = Vec::from_iter(mates.iter_mut().filter_map(|other| of_base(other, SHOTS).ok()));
        let more = others.iter().flatten().map(|volley| volley.shots).fold(0, u32::saturating_add).min(i32::MAX as u32);
        judge.add_dice(
            true,
            more as i32,
            format_args!("{} of the squad, each at its own score", counted(others.len(), "other")),
        );
        volleys.extend(others.into_iter().flatten());
        // Damage that is left over is lost, so the order matters. The heaviest blows fall first.
        volleys.sort_by_key(|volley| {
            std::cmp::Reverse(volley.harms.first().and_then(|it| it.damage.values.iter().max().copied()))
        });
        if self.steps.iter().any(|step| step.root == ONCE) {
            volleys.push(Volley { weapons: Vec::new(), ..of_base(judge, ONCE)?.remove(0) });
        }
        let most = self.most(&volleys)?;
        let is_alike = |a: usize, b: usize| volleys.iter().all(|volley| volley.harms.get(a) == volley.harms.get(b));
        let sort = |own: &usize| (0..*own).find(|other| is_alike(*other, *own)).unwrap_or(*own);
        let toll = remove.filter(|it| it.total.is_none()).map(|Removal { wounds, spills, .. }| Toll {
            wounds: *wounds,
            models: points.iter().copied().zip(of_each.iter().map(sort)).collect(),
            spills: *spills,
        });
        let readings = self.readings(club.known(judge), &points, &most)?;
        self.head(judge, &points);
        Ok(Stages::dice(volleys, self.tallies, toll, readings))
    }

    /// What each model has to lose, the sorts that they come in, and each one's sort. With no list, the target is one.
    fn models(&self, judge: &Judge) -> (Vec<u32>, Vec<Facts>, Vec<usize>) {
        let Some(Removal { key, total, .. }) = &self.result.remove else {
            return (Vec::new(), vec![Facts::default()], Vec::new());
        };
        if judge.situation.struck.is_empty() {
            return (vec![judge.target.count(*key)], vec![Facts::default()], vec![0]);
        }
        let mut sorts: Vec<Facts> = Vec::new();
        let sort = |model: &Facts| {
            let facts = model.iter().filter(|(own, _)| own != key && total.is_none()).collect();
            sorts.iter().position(|sort| *sort == facts).unwrap_or_else(|| {
                sorts.push(facts);
                sorts.len() - 1
            })
        };
        let of_each = judge.situation.struck.iter().map(sort).collect();
        (judge.situation.struck.iter().map(|model| model.count(*key)).collect(), sorts, of_each)
    }

    /// One weapon's. Its first step goes by the base that it is aimed at, and the rest by the model that is hit.
    fn volley(&self, judge: &mut Judge, known: &mut Bindings, root: usize, sorts: &[Facts]) -> Judged<Volley> {
        let steps = Vec::from_iter(self.steps.iter().filter(|step| step.root == root));
        let (remove, weapon) = (self.result.remove.as_ref().filter(|it| it.total.is_none()), spoken(&known.weapon()));
        let mut against = |judge: &mut Judge, sort: &Facts| -> Judged<(Vec<Vec<Stage>>, Rolled<u32>)> {
            let mut of_model = known.clone();
            of_model.facts.extend(sort.iter().map(|(key, value)| (Fact::Target(key), value)));
            let mut stages = Vec::new();
            for (place, step) in steps.iter().enumerate() {
                let of = if self.steps.len() > 1 { format!(" {}", step.purpose) } else { String::new() };
                stages.push(step.stages(judge, if place == 0 { &mut *known } else { &mut of_model }, &of)?);
            }
            let each =
                remove.and_then(|it| it.each.as_ref()).map_or(Ok(Rolled::fixed(1)), |it| of_model.rolled_number(it))?;
            known.limits.append(&mut of_model.limits);
            Ok((stages, each.map(|each| each.max(0) as u32)))
        };
        let first = against(judge, &sorts[0])?;
        let told = judge.ruling.clone();
        // A model that a table gives nothing for cannot be harmed.
        let later = sorts[1..].iter().map(|sort| against(judge, sort).unwrap_or((first.0.clone(), Rolled::fixed(0))));
        let all = Vec::from_iter([first.clone()].into_iter().chain(later));
        judge.ruling = told;

        let wounds = remove.map_or(root, |it| it.wounds);
        let feeds = |tally: usize| steps.iter().position(|step| step.outcomes.iter().any(|it| it.tally == tally));
        let way_back = |place: Option<usize>| std::iter::successors(place, |place| feeds(steps[*place].from));
        let split =
            way_back(feeds(wounds)).filter(|place| all.iter().any(|(it, _)| it[*place] != first.0[*place])).last();
        let is_allotted = |place: &usize| way_back(Some(*place)).any(|it| Some(it) == split);
        let part = |stages: &[Vec<Stage>], wanted: bool| {
            (0..steps.len())
                .filter(|place| is_allotted(place) == wanted)
                .flat_map(|place| stages[place].clone())
                .collect()
        };
        let harms = all.iter().map(|(stages, damage)| Wounding { stages: part(stages, true), damage: damage.clone() });
        let (allotted, harms) = (split.map_or(wounds, |place| steps[place].from), harms.collect());
        let mut volley =
            Volley { weapons: vec![weapon], root, shots: 1, stages: part(&first.0, false), allotted, harms };
        if let Some(first) = volley.stages.first_mut().filter(|_| root == SHOTS) {
            volley.shots = std::mem::replace(&mut first.dice, 1);
        }
        if volley.shots == 0 { refuse("the modifiers leave no dice") } else { Ok(volley) }
    }

    /// The most that each tally could come to.
    fn most(&self, volleys: &[Volley]) -> Judged<Vec<u32>> {
        let (mut most, mut dice) = (vec![0_u32; self.tallies], 0_u32);
        for (own, thrown) in volleys.iter().map(|volley| volley.most(self.tallies)) {
            most.iter_mut().zip(own).for_each(|(most, own)| *most = most.saturating_add(own));
            dice = dice.saturating_add(thrown);
        }
        match most.iter().copied().fold(dice, u32::max) {
            ..=MOST_DICE => Ok(most),
            dice => Err(Stop::Malformed(format!(
                "a step could come to {dice} dice, over the limit of {MOST_DICE}; split the roll"
            ))),
        }
    }

    fn readings(&self, known: Bindings, points: &[u32], most: &[u32]) -> Judged<Vec<Reading>> {
        let mut readings: Vec<Reading> = Vec::new();
        let mut add = |name: &str, tallies: Option<Vec<usize>>, read: FromCounts| {
            let is_new = readings.iter().all(|it| it.name != name);
            readings.extend(is_new.then(|| Reading { name: name.into(), tallies, read }));
        };
        let sum = || Box::new(|counts: &[u32]| Amount::Number(counts.iter().sum::<u32>().into()));
        let can_be_weighed = |tallies: &[usize]| {
            let cases = tallies.iter().fold(1_u64, |cases, it| cases.saturating_mul(u64::from(most[*it]) + 1));
            tallies.len() <= MOST_READ && tallies.iter().all(|it| *it >= FIRST_TALLY) && cases <= MOST_CASES
        };
        let with_counts = |tallies: &[usize]| {
            let (known, tallies) = (known.clone(), tallies.to_vec());
            move |counts: &[u32]| Bindings {
                kept: tallies.iter().copied().zip(counts.iter().copied()).collect(),
                ..known.clone()
            }
        };
        match (self.steps.first(), self.steps.last()) {
            (_, Some(last)) if self.is_own => {
                add(PASSES.name(), Some(vec![last.kept()]), Box::new(|it| Amount::Flag(it[0] > 0)))
            }
            (Some(first), _) => {
                let tallies = Vec::from_iter(first.outcomes.iter().map(|fate| fate.tally));
                if can_be_weighed(&tallies) {
                    add(HITS.name(), Some(tallies), sum());
                }
            }
            _ => {}
        }
        match (&self.result.remove, &self.steps[..]) {
            (Some(Removal { total, .. }), _) => {
                let (present, tallies) =
                    (points.iter().sum::<u32>(), total.as_ref().map(|(_, tallies)| tallies.clone()));
                if tallies.as_ref().is_some_and(|tallies| !can_be_weighed(tallies)) {
                    return Err(Stop::Malformed(
                        "there are too many dice for exact odds on that table; split the roll".into(),
                    ));
                }
                let lost = || {
                    let total = total.as_ref().map(|(total, tallies)| (total.clone(), with_counts(tallies)));
                    move |counts: &[u32]| match &total {
                        Some((total, known)) => (known(counts).number(total).unwrap_or(0).max(0) as u32).min(present),
                        None => counts[0],
                    }
                };
                let ([losses, all, bases], points) = ([lost(), lost(), lost()], points.to_vec());
                add(LOSSES.name(), tallies.clone(), Box::new(move |it| Amount::Number(losses(it).into())));
                add(
                    DESTROYED.name(),
                    tallies.clone(),
                    Box::new(move |it| Amount::Flag(present > 0 && all(it) == present)),
                );
                if points.len() > 1 {
                    add(
                        CASUALTIES.name(),
                        tallies,
                        Box::new(move |it| Amount::Number(fallen(&points, bases(it)).into())),
                    );
                }
            }
            (None, [_, .., last]) if !self.is_own => add(LOSSES.name(), Some(vec![last.kept()]), sum()),
            _ => {}
        }
        self.result.named.iter().for_each(|(name, tally)| add(name, Some(vec![*tally]), sum()));
        let is_flag = |to: &Marked| matches!(to, Marked::Value(Value::Flag(true)));
        for mark in self.result.marks.iter().filter(|it| is_flag(&it.to) && !it.is_on_actor) {
            let alike = self.result.marks.iter().filter(|it| it.key == mark.key && is_flag(&it.to) && !it.is_on_actor);
            let tallies =
                Vec::from_iter(std::collections::BTreeSet::from_iter(alike.clone().flat_map(|it| it.tallies.clone())));
            let (whens, known) = (Vec::from_iter(alike.map(|it| it.when.clone())), with_counts(&tallies));
            if !tallies.is_empty() && can_be_weighed(&tallies) {
                let holds =
                    move |it: &[u32]| Amount::Flag(whens.iter().any(|when| known(it).all_hold(when) == Ok(true)));
                add(mark.key.name(), Some(tallies), Box::new(holds));
            }
        }
        Ok(readings)
    }

    fn head(&self, judge: &mut Judge, points: &[u32]) {
        if points == [1] && judge.target.kind().is_vehicle() && !self.is_own {
            judge.all_or_nothing();
        }
        if self.is_own && !self.steps.is_empty() {
            judge.ruling.headed_by = Some((PASSES.name().into(), "passing".into()));
        }
        if let Some(name) = &self.result.headline {
            judge.ruling.headed_by = Some((name.clone(), spoken(name)));
        }
        let lesser = self.steps.iter().filter_map(|step| step.outcomes.split_last()).flat_map(|(_, lesser)| lesser);
        judge.ruling.also = lesser.map(|fate| fate.name.clone()).collect();
    }
}
