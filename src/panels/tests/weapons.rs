//! Squad to squad, and the form of weapons, with no ruleset.

use super::presses::two_squads;
use super::*;
use crate::game::{Armoury, FormEntry};

fn with_weapons(weapons: &[&str]) -> (Screen, [Vec<UnitId>; 2]) {
    let (mut screen, squads) = two_squads(None);
    screen.press("Add your weapons' ranges");
    weapons.iter().for_each(|typed| screen.enter("Add", typed));
    (screen, squads)
}

#[test]
fn a_range_is_answered_for_each_weapon_as_in_out_or_tape_it() {
    let (mut screen, [us, them]) = with_weapons(&["Rifle 24", "Pistol, 6 1/2\"", "MP 40: 25.4 cm"]);
    screen.press("Done");
    // A rim that is placed by eye has an error.
    screen.send(Command::Mend { unit: them[0], footprint: screen.footprint(them[0]), magnified: false });
    screen.choose(&[us[0], them[0]]);
    ["In: Rifle, 24 in", "Out: Pistol, 6.5 in", "Tape it: MP 40, 10 in"].into_iter().for_each(|it| screen.expect(it));
}

#[test]
fn bases_that_stand_together_are_a_squad_and_each_measures_to_his_own_nearest_target() {
    let (mut screen, [us, them]) = with_weapons(&["Carbine 10.5"]);
    screen.press("Done");
    screen.send(Command::Move { unit: us[5], to: [8.0, 15.5].into() });
    let house = Piece::block(Kind::Building, 3.0, [11.0, 6.0, 13.0, 8.8]);
    screen
        .send(Command::SetTerrain(Terrain::new(vec![house, Piece::block(Kind::Hedge, 0.6, [20.0, 13.4, 20.3, 17.0])])));
    let mut told = Vec::new();
    for ends in [[us[0], them[5]], [us[5], them[2]]] {
        screen.choose(&ends);
        ["6 against 6", "The nearest pair: 10.0"].into_iter().for_each(|it| screen.expect(it));
        screen.expect("Carbine: 5 of 6 in range");
        screen.expect("5 of 6 have a target in sight; for 2 it is in cover");
        told.push(screen.game.view(Player::Table).squads.map(|it| it.count(|man| man.sees)));
    }
    assert_eq!(told, [Some(5); 2]);
    screen.press("Measure the nearest pair");
    assert!(!screen.words().contains("Measure the nearest pair"));
}

#[test]
fn the_form_makes_a_clubs_file_that_plays_its_scores_and_keeps_any_name_as_text() {
    let (mut screen, _) = with_weapons(&["Karabiner 98k 24", "MG-42 36"]);
    let entries = [
        (FormEntry::Dice("mg-42".into()), "3"),
        (FormEntry::Need("MG-42".into()), "3+"),
        (FormEntry::Modifier(2, -1), ""),
        (FormEntry::Save(Some(5)), ""),
    ];
    entries.into_iter().for_each(|(entry, typed)| screen.send(Command::Fill(entry, typed.into(), LengthUnit::Inch)));
    let saved = screen
        .controls()
        .into_iter()
        .find_map(|it| if let Act::WeaponsFile(file) = it.act { Some(file) } else { None });
    let ruleset = Ruleset::parse(&saved.unwrap()).unwrap();
    let situation = r#"{ "action": "shoot", "measured": { "range": 20 }, "attacker": { "weapon": "MG-42" } }"#;
    let situation = crate::rules::Situation::parse(situation, Some(&ruleset)).unwrap();
    let need = situation.ruling(&crate::rules::HouseRules::standard(&ruleset)).unwrap().need;
    assert_eq!(need, "Roll 3 D6 to hit, need 4+; then for each, 1 D6 to save, need 5+");

    for name in ["Füsil", "A \"big\" gun", "x]\\[y", "3in mortar", "other", "range", "a.b", "<b>", "none", "88"] {
        let Ok(form) = Armoury::default().with(&FormEntry::Weapon, &format!("{name} 12"), LengthUnit::Inch) else {
            continue;
        };
        Ruleset::parse(&form.club_file(LengthUnit::Centimetre).unwrap()).expect(name);
    }
}

#[test]
fn what_is_not_a_name_and_one_range_is_refused_with_an_example() {
    for typed in ["", "Rifle", "24", "Rifle 12/24", "Rifle 12-24", "Rifle 0", "Rifle far"] {
        let fault = Armoury::default().with(&FormEntry::Weapon, typed, LengthUnit::Inch).expect_err(typed).to_string();
        assert!(fault.contains("such as Rifle 24"), "{typed}: {fault}");
    }
}
