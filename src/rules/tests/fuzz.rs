//! Mangled files and random play must never panic. `FUZZ_ROUNDS=100000` makes a long run of it.

use super::*;
use crate::table::Kind;
use crate::units::length::parse_size;
use crate::units::{Length, LengthUnit};
use rand::rngs::ChaCha12Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

#[rustfmt::skip]
const SCRAPS: [&str; 40] = [
    "\"", "'", "“", "”", "‘", "’", "[", "]", "{", "}", ",", ".", "=", "#", "\n", "\r", " ", "\\", "\0", "\u{feff}",
    "\u{a0}", "é", "İ", "½", "-", "+", "/", "x", "0", "1", "500", "10000", "4294967296",
    "99999999999999999999999999999999999999", "1e308", "nan", "in", "mm", "true", "null",
];

fn rounds(usual: u64) -> impl Iterator<Item = ChaCha12Rng> {
    let rounds = std::env::var("FUZZ_ROUNDS").map_or(usual, |rounds| rounds.parse().unwrap());
    (0..rounds).map(ChaCha12Rng::seed_from_u64)
}

/// A check that is made only of what is read must have been made often enough.
#[track_caller]
fn at_least<const N: usize>(counts: [u32; N], floors: [u32; N]) {
    assert!(counts.iter().zip(floors).all(|(count, floor)| *count >= floor), "{counts:?} against {floors:?}");
}

fn mangled(text: &str, random: &mut ChaCha12Rng) -> String {
    let mut letters: Vec<char> = text.chars().collect();
    for _ in 0..random.random_range(1..4) {
        let start = random.random_range(0..=letters.len());
        let end = (start + random.random_range(0..4)).min(letters.len());
        letters.splice(start..end, SCRAPS.choose(random).unwrap().chars());
    }
    letters.into_iter().collect()
}

/// With one digit changed to something that a club should not have typed.
fn misnumbered(text: &str, random: &mut ChaCha12Rng) -> String {
    let digits: Vec<_> = text.match_indices(|c: char| c.is_ascii_digit()).map(|(at, _)| at).collect();
    let at = *digits.choose(random).unwrap();
    [&text[..at], ["0", "1", "19", "100", "9999"].choose(random).unwrap(), &text[at + 1..]].concat()
}

#[test]
fn a_length_that_is_read_is_stored_without_change() {
    let (mut lengths, mut sizes) = (0, 0);
    for mut random in rounds(20_000) {
        let text =
            mangled(["12.5in", "12 1/2\"", "30,48 cm", "6x4ft", "1/3m", ""].choose(&mut random).unwrap(), &mut random);
        if let Ok(length) = Length::parse(&text, LengthUnit::Inch) {
            assert_eq!(length.to_string().parse(), Ok(length), "{text:?}");
            lengths += 1;
        }
        if let Ok(size) = parse_size(&text) {
            assert!(size.iter().all(|side| *side > 0.0 && side.is_finite()), "{text:?}");
            sizes += 1;
        }
    }
    at_least([lengths, sizes], [1000, 100]);
}

#[test]
fn a_file_that_is_read_is_exported_without_change() {
    let (mut houses, mut armies) = (0, 0);
    for mut random in rounds(400) {
        let mangled = if random.random() { mangled } else { misnumbered };
        let text = mangled(files::HOUSE, &mut random);
        if let Ok(rules) = HouseRules::parse(&text, None) {
            assert_eq!(HouseRules::parse(&rules.export(), None), Ok(rules), "{text}");
            houses += 1;
        }
        let text = mangled(files::FORCES, &mut random);
        if let Ok(forces) = Forces::parse(&text, None) {
            assert_eq!(
                Forces::parse(&forces.export(), None).map(|again| again.export()),
                Ok(forces.export()),
                "{text}"
            );
            armies += 1;
        }
    }
    at_least([houses, armies], [30, 30]);
}

fn absurd_rules(ruleset: &Ruleset, random: &mut ChaCha12Rng) -> HouseRules {
    let standard = HouseRules::standard(ruleset);
    let mut rules = HouseRules::parse(&misnumbered(&standard.export(), random), Some(ruleset)).unwrap_or(standard);
    rules.set(&rules.switches().choose(random).unwrap().key, "true").unwrap();
    rules
}

#[test]
fn a_situation_that_is_read_has_odds_that_sum_to_one() {
    let situations: Vec<_> = odds::cases().map(|case| case["situation"].to_string()).collect();
    let mut sums = 0;
    for mut random in rounds(100) {
        let text = situations.choose(&mut random).unwrap();
        let situation =
            Situation::parse(&mangled(text, &mut random), None).or_else(|_| Situation::parse(text, None)).unwrap();
        let Ok(ruling) = situation.ruling(&absurd_rules(&situation.ruleset, &mut random)) else { continue };
        for (name, values) in ruling.odds.quantities() {
            assert!(
                (values.iter().map(|(_, chance)| chance).sum::<f64>() - 1.0).abs() < 1e-9,
                "{name} of {situation:?}"
            );
            sums += 1;
        }
    }
    at_least([sums], [80]);
}

#[test]
fn a_clubs_file_that_is_read_can_be_played() {
    let mut shots = 0;
    let files = Ruleset::examples().iter().filter_map(|(_, it)| it.source()).chain([Ruleset::CLUB_EXAMPLE]);
    for (mut random, file) in rounds(900).zip(files.cycle()) {
        let mangled = if random.random_bool(0.8) { mangled } else { misnumbered };
        let Ok(ruleset) = Ruleset::parse(&mangled(file, &mut random)) else { continue };
        let mut game = Game::new(&ruleset, vec![Piece::block(Kind::Hedge, 0.6, [4.0, -2.0, 4.3, 2.0])]);
        let [man, _, foe] = [(0.0, 0), (1.0, 0), (5.0, 1)].map(|(x, side)| game.add([x, x / 4.0], side, "Squad", ""));
        game.apply(&game.field().next_step());
        game.shift(man, [0.0, 1.0]);
        let order = game.field().attack(man, foe);
        if let Some(dice) = game.field().propose(&order).ok().and_then(|it| it.ruling.dice) {
            assert!(!game.play(&order, &dice.roll(random.random()).faces()).summary.is_empty());
            shots += 1;
        }
    }
    at_least([shots], [100]);
}

#[test]
fn players_may_do_anything_in_any_order() {
    let rulesets =
        Vec::from_iter(Ruleset::listed().map(|(_, it)| it.clone()).chain(Ruleset::parse(Ruleset::CLUB_EXAMPLE)));
    for (mut random, ruleset) in rounds(rulesets.len() as u64).zip(rulesets.iter().cycle()) {
        let place = |random: &mut ChaCha12Rng| [random.random_range(0.0..14.0), random.random_range(0.0..14.0)];
        let piece = |kind: Kind| {
            let [x, y] = place(&mut random);
            Piece::block(kind, kind.usual_height_in(), [x, y, x + 2.0, y + 1.0])
        };
        let mut game = Game::new(ruleset, Kind::ALL.iter().copied().map(piece).collect());
        (game.forces, game.rules) = (Forces::ready(ruleset), absurd_rules(ruleset, &mut random));
        game.apply(&game.field().next_step());
        for index in 0..game.forces.units.len() + 2 {
            let [x, y] = place(&mut random);
            let id = game.stand(x, y);
            game.forces.units.get_mut(index).into_iter().for_each(|profile| profile.id = Some(id));
        }
        let (mut offered, mut resolved) = (Vec::new(), 0);
        for _ in 0..40 {
            let [unit, target] = [(); 2].map(|()| UnitId(random.random_range(1..game.troops.next_id().0)));
            let spec = *Vec::from_iter(ruleset.actions()).choose(&mut random).unwrap();
            let aim = (spec.needs == Needs::Aim).then(|| place(&mut random).into());
            let path = (0..random.random_range(0..3)).map(|_| place(&mut random).into()).collect();
            let mut order =
                offered.pop().unwrap_or(Order { aim, path, ..Order::new(spec.action, Some(unit), Some(target)) });
            if let Some(fact) = spec.facts().collect::<Vec<_>>().choose(&mut random) {
                let input = ruleset.input_for(spec, *fact);
                let text = if let Input::Choice(words) = &input {
                    words.choose(&mut random).map(|word| &**word)
                } else {
                    ["0", "3", "yes"].choose(&mut random).copied()
                };
                order.overrides.extend(input.parse(text.unwrap(), ruleset.unit()).map(|value| (*fact, value)));
            }
            let field = game.field();
            let Ok(proposal) = field.propose(&order) else { continue };
            assert_ne!(proposal.ruling.dice.is_some(), proposal.ruling.refusal.is_some());
            if unit.0 % 4 == 0 {
                assert!(field.hit_chances(unit).iter().flat_map(|(_, chance)| *chance).all(|it| match it {
                    Forecast::Chance(chance) => (0.0..=1.0).contains(&chance),
                    Forecast::Expected(hits, _) => (0.0..=f64::from(MOST_DICE)).contains(&hits),
                }));
            }
            assert!(
                !field.offers(Some(unit)).lead.is_empty() || field.troops.get(unit).is_none_or(|it| !it.is_on_table())
            );
            assert!(field.range_bands(unit).iter().all(|band| band.to_in >= 0.0));
            assert!(field.allowance_in(unit).is_none_or(|[least, most]| least <= most));
            offered.extend(field.advice().orders.pop().map(|(_, order)| order).filter(|_| random.random_bool(0.3)));
            let Some(dice) = &proposal.ruling.dice else {
                game.apply(&field.next_step());
                game.shift(unit, place(&mut random));
                continue;
            };
            let resolution = game.play(&order, &dice.roll(random.random()).faces());
            assert!(!resolution.summary.is_empty(), "{order:?}");
            offered.extend(resolution.follow_ups.into_iter().map(|(_, order)| order));
            resolved += 1;
        }
        at_least([resolved], [5]);
    }
}
