use super::*;
use crate::units::Name;

const TOTAL: Quantity<u32> = Quantity::new("total");

fn two_dice() -> Dice {
    Dice::new(Total::of(2, 6, "in all", |total| Outcome::of(TOTAL, total)))
}

fn exact(dice: &Dice, name: &str) -> Vec<String> {
    dice.odds().exactly(name).map(|(amount, chance)| format!("{amount}={chance}")).collect()
}

#[test]
fn a_seed_gives_the_same_faces_for_ever() {
    let ten = Dice::new(Total::of(10, 6, "in all", |total| Outcome::of(TOTAL, total)));
    assert_eq!(ten.roll(1).faces(), [6, 3, 1, 4, 5, 5, 2, 4, 3, 3]);
}

#[test]
fn endless_rerolls_are_solved_exactly() {
    // Of the 36 pairs at +1, 21 win, 10 lose and 5 tie.
    assert_eq!(exact(&Dice::new(Opposed::fight(6, 1, true)), "winner"), ["attacker=21/31", "defender=10/31"]);
}

#[test]
fn fractions_outgrow_128_bits() {
    let volley = Prompt { count: 60, sides: 6, need: Some(Need::AtLeast(6)), purpose: Name::new("to hit") };
    let dice = Dice::new(Pool::new(vec![volley], |tally| Outcome::of(Quantity::new("hits"), tally.hits)));
    assert_eq!(exact(&dice, "hits")[60], format!("60=1/{}", num_bigint::BigInt::from(6).pow(60)));
}

#[test]
fn entered_dice_are_asked_for_and_checked() {
    let more = |faces: &[u16]| match two_dice().enter(faces) {
        Ok(Entered::More(prompt)) => prompt.to_string(),
        other => panic!("{other:?}"),
    };
    assert_eq!((more(&[]), more(&[3])), ("Roll 2 D6 in all".into(), "Roll 1 D6 in all".into()));
    assert!(matches!(two_dice().enter(&[3, 4]), Ok(Entered::Done(roll)) if roll.outcome.count(TOTAL) == 7));
    assert_eq!(two_dice().enter(&[3, 7]), Err(DiceError::NoSuchFace { position: 2, sides: 6, face: 7 }));
    assert_eq!(two_dice().enter(&[0]), Err(DiceError::NoSuchFace { position: 1, sides: 6, face: 0 }));
    assert_eq!(two_dice().enter(&[3, 4, 5]), Err(DiceError::TooMany { given: 3, used: 2 }));
}

#[test]
fn a_roll_off_is_never_a_tie_and_either_side_wins() {
    let rolls: Vec<_> = (0..200).map(roll_off).collect();
    assert!(rolls.iter().all(|[first, second]| first != second));
    assert!((80..120).contains(&rolls.iter().filter(|[first, second]| first > second).count()));
}

/// It adds one to the tally after `from` on `need` or more.
fn stage(from: usize, sides: u16, need: u32, rerolled: &[u32]) -> Stage {
    let throw = Sum { count: 1, sides };
    let counts = Rolled { throw, values: throw.range().map(|face| (face >= need).into()).collect() };
    Stage { rerolled: rerolled.into(), ..Stage::counting(from, from + 1, &counts, Name::new("to hit")) }
}

fn reading(name: &str, tally: Option<usize>) -> Reading {
    let read = Box::new(|counts: &[u32]| Amount::Number(counts[0].into()));
    Reading { name: name.into(), tallies: tally.map(|tally| vec![tally]), read }
}

/// The odds, from every list of faces that the dice take when they are entered.
pub fn counted_out(dice: &Dice) -> Odds {
    use num_bigint::BigInt;
    let (mut endings, mut open) = (Vec::new(), vec![(Vec::new(), BigInt::from(1))]);
    while let Some((faces, one_in)) = open.pop() {
        match dice.enter(&faces).unwrap() {
            Entered::Done(roll) => endings.push((roll.outcome, one_in)),
            Entered::More(Prompt { sides, .. }) => {
                open.extend((1..=sides).map(|face| ([&faces[..], &[face]].concat(), &one_in * sides)))
            }
        }
    }
    let common = endings.iter().fold(BigInt::from(1), |common, (_, it)| odds::Weight::common_multiple(&common, it));
    let weights = |name: &str| {
        let mut weights = std::collections::BTreeMap::<_, BigInt>::new();
        endings
            .iter()
            .for_each(|(it, one_in)| *weights.entry(it.named(name).unwrap()).or_default() += &common / one_in);
        (name.to_owned(), weights.into_iter().collect())
    };
    Odds::of_weights(dice.odds().quantities().map(|(name, _)| weights(name)).collect())
}

#[test]
fn the_odds_of_volleys_are_those_of_every_way_that_their_dice_can_fall() {
    use rand::RngExt;
    for seed in 0..80 {
        let mut random = ChaCha12Rng::seed_from_u64(seed);
        let mut any_stage = |from: usize| {
            let sides = random.random_range(2..=if from == 0 { 3 } else { 2 });
            let rerolled = Vec::from_iter((from == 0 && random.random_bool(0.3)).then_some(1));
            let mut stage = stage(from, sides, random.random_range(1..=u32::from(sides) + 1), &rerolled);
            match random.random_range(0..8) {
                0 => (stage.explodes, stage.explosions) = (vec![sides.into()], 1),
                1 => stage.results[0] = (3, 1),
                2 => *stage.results.last_mut().unwrap() = (from + 1, 2),
                _ => {}
            }
            stage
        };
        let rolled = Rolled { throw: Sum { count: 1, sides: 2 }, values: vec![1, 3] };
        let mut volley = |shots, damage: Rolled<u32>| Volley {
            weapons: Vec::new(),
            root: 0,
            shots,
            stages: vec![any_stage(0)],
            allotted: 1,
            harms: [0, 1].map(|_| Wounding { stages: vec![any_stage(1)], damage: damage.clone() }).into(),
        };
        let volleys = vec![volley(1, rolled), volley(1 + seed as u32 % 2, Rolled::fixed(1))];
        let toll = Toll { wounds: 2, models: vec![(2, 0), (1, 1), (2, 1)], spills: seed % 3 == 0 };
        let readings = vec![reading("hits", Some(1)), reading("aside", Some(3)), reading("losses", None)];
        let dice = Stages::dice(volleys, 4, Some(toll), readings);
        assert_eq!(dice.odds(), counted_out(&dice), "seed {seed}");
    }
}

#[test]
fn sixty_dice_in_ten_volleys_have_exact_odds() {
    let stages = |need| vec![stage(0, 20, need, &[1]), stage(1, 10, 6, &[1, 2, 3, 4, 5])];
    let volley = |need| Volley { weapons: vec![], root: 0, shots: 6, stages: stages(need), allotted: 2, harms: vec![] };
    let dice = Stages::dice((6..16).map(volley).collect(), 3, None, vec![reading("total", Some(2))]);
    // A die hits in 21 ways out of 400 for each good face, and three hits in four wound.
    let through = |need: i32| num_rational::BigRational::new((63 * (21 - need)).into(), 1600.into());
    let all: num_rational::BigRational = (6..16).map(|need| through(need).pow(6)).product();
    assert_eq!(exact(&dice, "total")[60], format!("60={all}"));
    let expected = 6.0 * 105.0 * 63.0 / 1600.0;
    assert!((dice.mean_of("total", Amount::number).unwrap() - expected).abs() < 1e-9);
}

#[test]
fn counted_dice_stand_for_faces_that_come_to_the_same() {
    let volley = Prompt { count: 5, sides: 6, need: Some(Need::AtLeast(5)), purpose: Name::new("to hit") };
    let hits = Dice::new(Pool::new(vec![volley], |tally| Outcome::of(TOTAL, tally.hits)));
    for (dice, possible) in [(hits, 0..=5), (two_dice(), 2..=12)] {
        let (prompt, handful) = dice.wanted(&[]).unwrap();
        for number in 0..14 {
            let total = handful.stand_ins(prompt, &[number]).map(|faces| match dice.enter(&faces) {
                Ok(Entered::Done(roll)) => roll.outcome.count(TOTAL),
                other => panic!("{other:?}"),
            });
            assert_eq!(total.ok(), possible.contains(&number).then_some(number));
        }
    }
}
