//! The files that people type.

use super::*;

pub const HOUSE: &str = include_str!("../../../tests/fixtures/rules/house-v1.toml");
pub const FORCES: &str = include_str!("../../../tests/fixtures/rules/forces-v1.toml");

#[test]
fn house_rules_of_the_first_version_still_load() {
    let rules = HouseRules::parse(HOUSE, None).unwrap();
    let changes: Vec<_> = rules.changes().iter().map(|(key, value)| format!("{key}={value}")).collect();
    let expected = [
        r#"fire.bands=["200mm", "400mm", "600mm", "800mm"]"#,
        "fire.hard_cover=-2",
        r#"general.cover.hedge="hard""#,
        "general.g3_centre_to_centre=true",
        r#"readings.d10_open_side="side""#,
        "readings.d4_always_one_die=true",
        "weapons.lmg.firepower=4",
    ];
    assert_eq!(changes, expected);
    assert_eq!(HouseRules::parse(&rules.export(), None), Ok(rules.clone()));
    assert_eq!(serde_json::from_str::<HouseRules>(&serde_json::to_string(&rules).unwrap()).unwrap(), rules);
    let on: Vec<_> = rules.switches().into_iter().filter(|switch| switch.on).map(|switch| switch.label).collect();
    assert_eq!(on, ["D4: modifiers never take the last die", "G3: measure from centre to centre, not edge to edge"]);
}

#[test]
fn forces_of_the_first_version_still_load_and_are_costed() {
    let forces = Forces::parse(FORCES, None).unwrap();
    let names: Vec<_> = forces.units.iter().map(|unit| unit.name.as_str()).collect();
    assert_eq!(names[3..6], ["Fusiliers 4", "FM", "Mortier"]);
    assert_eq!((forces.units[0].sheet.count(Key::Pips), forces.units[0].height_in), (3, Some(1.0)));
    assert_eq!(forces.units[7].base.unwrap().to_string(), "88x50mm");
    // Rifles 4 x 3, an elite LMG 2 x 5 with observer 2 and camouflage 1, two commands, eight mortar shots 8, smoke 2,
    // a pill box 8, wire 2, mines 5. A veteran heavy tank 2 x 7, a carrier 6, an aircraft 2 x 5, one command.
    let rules = HouseRules::standard(&Ruleset::D6);
    assert_eq!(forces.points(&rules), Some([12 + 13 + 2 + 8 + 2 + 8 + 2 + 5, 14 + 6 + 10 + 1]));
    mentions(&forces.remarks(&rules), "1re compagnie has more than the 4 stands");
    let again = Forces::parse(&forces.export(), None).unwrap();
    assert_eq!(
        (again.export(), again.points(&rules), &again.units[5].sheet),
        (forces.export(), forces.points(&rules), &forces.units[5].sheet)
    );
}

#[test]
fn every_ruleset_exports_values_and_forces_that_load() {
    for ruleset in Ruleset::ALL {
        let (rules, forces) = (HouseRules::standard(ruleset), Forces::ready(ruleset));
        assert_eq!(HouseRules::parse(&rules.export(), None), Ok(rules.clone()));
        assert_eq!(Forces::parse(&forces.export(), Some(ruleset)).unwrap().export(), forces.export());
        assert_eq!(forces.remarks(&rules), [""; 0]);
        assert!(
            ruleset.0.bounds.iter().all(|(name, _)| rules.values.keys().any(|key| key.ends_with(&format!(".{name}"))))
        );
        assert!((0..2).all(|side| forces.units.iter().filter(|unit| unit.side == side).count() >= 6));
        for switch in rules.switches() {
            let mut switched = rules.clone();
            switched.set(&switch.key, "yes").unwrap();
            assert!(switched.export().contains(&format!("true # {}", switch.label)), "{}", switch.key);
        }
    }
    let [first, second] = Forces::ready(&Ruleset::D6).points(&HouseRules::standard(&Ruleset::D6)).unwrap();
    assert_eq!(first, second);
}

#[test]
fn files_survive_windows_and_typists() {
    let retypings: [fn(&str) -> String; 6] = [
        |text| text.replace('\n', "\r\n"),
        |text| text.replace('\n', "\r"),
        |text| text.replace(" = ", "\u{a0}=\t ").replace('\n', "  \n  "),
        |text| text.replace('"', ""),
        |text| text.replace(" \"", " “").replace("[\"", "[“").replace('"', "”"),
        |text| {
            text.replace("[[side]]", "[[Side]]")
                .replace("true", "TRUE")
                .replace("\"lmg\"", "\" LMG \"")
                .replace("hard_cover", "Hard Cover")
        },
    ];
    for retyped in retypings {
        assert_eq!(HouseRules::parse(&retyped(HOUSE), None), Ok(HouseRules::parse(HOUSE, None).unwrap()));
        assert_eq!(Forces::parse(&retyped(FORCES), None), Ok(Forces::parse(FORCES, None).unwrap()));
    }
    for typed in ["12.5in", "12.5\"", "\"12.5\"\"", "12,5 IN", "12.5", "31,75 cm # far", "'317.5mm'"] {
        let rules = HouseRules::parse(&format!("[fire]\nsmg_range = {typed}"), Some(&Ruleset::D6)).unwrap();
        assert_eq!(rules.changes()["fire.smg_range"], "\"12.5in\"", "{typed}");
    }
    let plain = r#"{"rules": "blaze-away", "action": "spot", "measured": {"range": "300mm", "line_of_sight": false}}"#;
    let typed = "{“Rules”: “Blaze Away”,\r\n\u{a0}\"ACTION\": \" Spot \", \"measured\": {\"range\": 300, \"Line of sight\": \"No\"}}";
    assert_eq!(Situation::parse(typed, None), Ok(Situation::parse(plain, None).unwrap()));
}

#[test]
fn a_mistake_is_reported_with_line_key_and_nearest_word() {
    let house = |from, to| HouseRules::parse(&HOUSE.replace(from, to), Some(&Ruleset::D6)).unwrap_err().to_string();
    let forces = |from, to| Forces::parse(&FORCES.replace(from, to), None).unwrap_err().to_string();
    let faults = [
        (house("hard_cover", "hrad_cover"), "line 10, key `fire.hrad_cover`", "nearest valid word is `hard_cover`"),
        (house("[weapons]", "[wepons]"), "line 12, key `wepons`", "`weapons`"),
        (house("\"side\"", "\"sied\""), "line 6, key `readings.d10_open_side`", "`side`"),
        (house("\"40cm\", ", ""), "line 9, key `fire.bands`", "a list of 4"),
        (house("40cm", "4cm"), "line 9, key `fire.bands`", "nearest to farthest"),
        (house("[weapons]\nlmg = { firepower = 4 }", "[points]\nstands_per_command = 0"), "line 13", "from 1 to"),
        (house("= -2", "-2"), "line 10", "key = \"value\""),
        (house("version = 1", "version = 2"), "line 1, key `version`", "update tablesight"),
        (house("\"d6\"", "\"simples\""), "line 2, key `rules`", "this file is for simples"),
        (forces("camouflaged", "camoflaged"), "line 15, key `side.squad.units.camoflaged`", "`camouflaged`"),
        (forces("\"lmg\"", "\"lgm\""), "line 15, key `side.squad.units.weapon`", "`lmg`"),
        (forces("count = 4", "count = 1000000"), "line 14", "limit of 2000"),
        (forces("Appui", "1re compagnie"), "line 18", "two squads named"),
        (forces("\"40mm\"", "40"), "line 31", "no height for a miniature"),
    ];
    for (message, place, cure) in faults {
        assert!(message.contains(place) && message.contains(cure), "{message}");
    }
}

#[test]
fn no_misspelt_key_is_ignored() {
    for ruleset in Ruleset::ALL {
        let text = HouseRules::standard(ruleset).export();
        let keys = text
            .match_indices(" = ")
            .map(|(at, _)| at)
            .filter(|at| !text[..*at].rsplit('\n').next().unwrap().contains('#'));
        for at in keys.step_by(7) {
            let misspelt = format!("{}x{}", &text[..at], &text[at..]);
            assert!(HouseRules::parse(&misspelt, Some(ruleset)).is_err(), "{}", &misspelt[at - 20..at + 9]);
        }
    }
}

#[test]
fn bases_take_profiles_from_a_file_or_a_sweep() {
    let mut forces = Forces::parse(FORCES, None).unwrap();
    forces.assign(1, "Panzer", &[7, 8].map(UnitId));
    forces.assign(0, "Appui", &[UnitId(8)]);
    forces.enlist(&[7, 9].map(UnitId), 0, "Réserve", &Facts::default());
    let names = [7, 8, 9, 10].map(|unit| Some(forces.profile(UnitId(unit))?.name.as_str()));
    assert_eq!(names, [Some("Réserve #1"), Some("Mortier"), Some("Réserve #2"), None]);
}
