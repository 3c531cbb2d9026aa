//! What the panel offers and says.

use super::*;
use crate::rules::{Facts, Forecast, Key, Value};

impl Evening {
    fn offered(&self, unit: UnitId) -> Vec<String> {
        self.view().offers(Some(unit)).now.into_iter().map(|(text, _)| text).collect()
    }

    fn bands(&self, unit: UnitId) -> Vec<String> {
        self.view().prospects(unit, None).unwrap().bands.into_iter().map(|band| band.label).collect()
    }
}

#[test]
fn a_rifleman_is_offered_what_he_can_do_in_this_step_and_as_far_as_he_has_dice() {
    let mut game = Evening::new(&Ruleset::D6, Vec::new());
    let [rifles, gun] = [("", 10.0), ("weapon=lmg", 12.0)].map(|(sheet, x)| game.add([x, 10.0], 0, "Able", sheet));
    let enemy = game.add([10.0, 15.0], 1, "Anton", "");
    assert_eq!(game.view().advice().unwrap().lead, "Set out both sides, then start the game.");
    game.step_to("Turn 1, Allies: Movement");
    assert!(game.view().advice().unwrap().lead.starts_with("Move your figures"));
    assert_eq!(
        (game.offered(rifles), game.view().offers(Some(enemy)).lead),
        (
            ["Spot", "Move", "Spot, and do nothing else", "Move into defilade"].map(String::from).into(),
            "It is the turn of Allies.".into()
        )
    );
    game.step_to("Turn 1, Allies: Direct fire");
    assert_eq!(game.offered(rifles), ["Direct fire or overrun", "Spot", "Spot, and do nothing else"]);
    assert_eq!((game.bands(rifles), game.bands(gun).len()), (vec!["to 6 in".into()], 3));
    let prospects = game.view().prospects(gun, None).unwrap();
    assert!(
        matches!(prospects.chances[..], [(_, Some(Forecast::Expected(hits, _)))] if hits > 0.0)
            && prospects.allowance_in.is_none()
    );
}

#[test]
fn a_grenade_has_its_circle_and_each_die_its_man() {
    let mut game = Evening::new(&Ruleset::SIMPLES, Vec::new());
    let thrower = game.add([10.0, 10.0], 0, "Able", "");
    let targets = [10.0, 11.5].map(|x| game.add([x, 14.0], 1, "Anton", ""));
    let (text, order) = game.view().offers(Some(thrower)).now.pop().unwrap();
    let proposal = game.declare(Order { target: Some(targets[0]), ..order });
    assert_eq!([text, proposal.title], ["Throw a grenade (3 left)", "Grenade: Able #1 at Anton #1"]);
    assert_eq!(proposal.templates[0].area.gap_to(&game.base(targets[1]).footprint), 0.0);
    game.0.play(Command::Faces(vec![6]));
    assert!(game.view().action.unwrap().wanted.ends_with("Next: Anton #2"));
    let whose: Vec<_> = game.roll(&[6, 3]).throws.into_iter().flat_map(|throw| throw.whose).collect();
    assert_eq!(whose, ["Anton #1", "Anton #2"]);
}

#[test]
fn the_dice_off_names_the_sides_and_a_rolled_move_has_its_ring() {
    let mut game = Evening::new(&Ruleset::SIMPLES, Vec::new());
    let man = game.add([10.0, 10.0], 0, "Able", "");
    game.add([40.0, 10.0], 1, "Anton", "");
    game.step_to("Turn 1: Initiative");
    assert!(game.ask("initiative", &[], "").ruling.need.starts_with("Roll 1 D6 for Allies and 1 for Axis"));
    assert_eq!(game.roll(&[6, 1]).throws[1].whose.as_deref(), Some("Axis"));
    let [least, _] = game.view().prospects(man, None).unwrap().allowance_in.unwrap();
    let rolled = game.act("move", &[man], "", &[4]);
    assert_eq!(game.view().reach_after(&rolled), [(man, least + 3.0)]);
}

#[test]
fn a_kind_brings_its_arms_and_takes_them_away_again() {
    for ruleset in &[Ruleset::BATTLERS, Ruleset::D6, Ruleset::BLAZE_AWAY] {
        let (mut game, rules) = (Evening::new(ruleset, Vec::new()), HouseRules::standard(ruleset));
        let tanks = [0, 1].map(|side| {
            let unit = game.put(oblong([10.0, 10.0 + 6.0 * side as f64], [3.2, 1.6], 0.0));
            game.0.play(Command::Muster(vec![crate::game::ProposedSquad {
                units: vec![unit],
                side,
                remembered: None,
            }]));
            unit
        });
        let shot = game.ask("shoot", &tanks, if *ruleset == Ruleset::BATTLERS { "" } else { "target.spotted=yes" });
        assert!(shot.ruling.chance().is_some_and(|(_, chance)| chance > 0.0), "{ruleset}: {}", said(&shot));
        assert_eq!(crate::game::squads(game.0.state())[1].label(), "Anton: tank");
        let on_foot = (Key::Kind, Value::word("infantry"));
        assert_eq!(rules.amended(&rules.usual_tank(), on_foot.0, on_foot.1), Facts::from_iter([on_foot]));
    }
}

#[test]
fn metric_rules_tell_woods_and_heights_in_metric() {
    let mut game = Evening::new(&Ruleset::OSTFRONT, vec![piece(Kind::Woods, [12.0, 5.0, 13.0, 15.0])]);
    let [us, them] = [game.add([10.0, 10.0], 0, "Able", ""), game.add([15.0, 10.0], 1, "Anton", "")];
    game.aim(us, them);
    let (view, inch) = (game.view(), crate::units::LengthUnit::Inch);
    has(view.reading.as_ref().unwrap().sight(view.unit_or(inch)), "through 2.5 cm of woods");
    has(view.reading.as_ref().unwrap().sight(inch), "through 1.0 in of woods");
    let told = |event| game.0.state().tell_event(&event).concat();
    let by = crate::record::SettledBy::Tape { inches: 10.0 };
    let taped = crate::record::Settlement { question: "Within?".into(), decision: "Over".into(), by };
    has(told(crate::record::Event::Ruling(taped)), "by the tape, at 25.4 cm");
    let taller = crate::table::Correction::Height { unit: us, height_in: 2.0 };
    has(told(crate::record::Event::Correction(taller)), "is 5.1 cm tall");
}

#[test]
fn metric_rules_speak_in_metric_and_no_word_is_spelt_as_in_a_file() {
    let mut game = Evening::new(&Ruleset::BLAZE_AWAY, Vec::new());
    let tank = game.add([10.0, 10.0], 0, "Able", "kind=medium-tank");
    let gunner = game.add([30.0, 10.0], 1, "Anton", "weapon=smg");
    game.step_to("Turn 1: Move and fire");
    let told =
        [game.see(tank, [12.0, 10.0]), said(&game.ask("move", &[tank], "")), said(&game.aim(gunner, tank))].join("\n");
    assert!(
        ["moved 51 mm.", "medium tank"].iter().all(|words| told.contains(words)) && !told.contains(" in)"),
        "{told}"
    );
    assert!(game.bands(gunner).iter().all(|label| label.ends_with(" mm")));
}
