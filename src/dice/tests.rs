use super::*;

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
    let volley = Prompt { count: 60, sides: 6, need: Some(Need::AtLeast(6)), purpose: "to hit" };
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
