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

fn stage(sides: u16, need: i32, rerolled: &[u16]) -> Stage {
    let (need, rerolled, naturals) = (Need::AtLeast(need), rerolled.into(), Default::default());
    Stage { dice: 1, sides, need, purpose: Name::new("to hit"), keeps_failures: false, rerolled, naturals }
}

fn in_stages(volleys: Vec<Volley>) -> Stages {
    Stages::new(volleys, |first, last| Outcome::of(Quantity::new("hits"), first).and(TOTAL, last))
}

#[test]
fn convolved_volleys_end_as_they_do_die_by_die() {
    use num_bigint::BigInt;
    use rand::RngExt;
    let in_proportion = |endings: Vec<(_, BigInt)>| {
        let total: BigInt = endings.iter().map(|(_, weight)| weight).sum();
        let chance = |(end, weight)| (end, num_rational::BigRational::new(weight, total.clone()));
        endings.into_iter().map(chance).collect::<Vec<_>>()
    };
    for seed in 0..60 {
        let mut random = ChaCha12Rng::seed_from_u64(seed);
        let mut any_stage = |place: u64| {
            let sides = random.random_range(2..=6);
            let rerolled: Vec<_> = (1..=sides).filter(|_| random.random_bool(0.2)).collect();
            Stage {
                dice: if place == 1 { random.random_range(0..=2) } else { 1 },
                keeps_failures: random.random_bool(0.3),
                naturals: random.random_bool(0.3).then_some((sides, 2)).into_iter().collect(),
                ..stage(sides, random.random_range(1..=i32::from(sides) + 1), &rerolled)
            }
        };
        let mut volley = |shots, stages| Volley { shots, stages: (0..stages).map(&mut any_stage).collect() };
        let stages = in_stages(vec![volley(2, 1 + seed % 3), volley(1, 1 + seed / 3 % 3)]);
        assert!(in_proportion(stages.endings()) == in_proportion(odds::followed(&stages)), "seed {seed}");
    }
}

#[test]
fn sixty_dice_in_ten_volleys_have_exact_odds() {
    let volley = |need| Volley { shots: 6, stages: vec![stage(20, need, &[1]), stage(10, 6, &[1, 2, 3, 4, 5])] };
    let dice = Dice::new(in_stages((6..16).map(volley).collect()));
    // A die hits in 21 ways out of 400 for each good face, and three hits in four wound.
    let through = |need: i32| num_rational::BigRational::new((63 * (21 - need)).into(), 1600.into());
    let all: num_rational::BigRational = (6..16).map(|need| through(need).pow(6)).product();
    assert_eq!(exact(&dice, "total")[60], format!("60={all}"));
    let expected = 6.0 * 105.0 * 63.0 / 1600.0;
    assert!((dice.mean_of(|outcome| outcome.count(TOTAL).into()) - expected).abs() < 1e-9);
}
