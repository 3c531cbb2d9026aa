//! `odds`, `roll`, `shoot`, `demo`, `rules` and `forces`.

use super::{json, refusal, run, sample, sample_table};
use serde_json::json as object;
use std::path::Path;

const BURST: &str = r#"{"rules": "simples", "action": "shoot", "measured": {"range": "13.2in", "nearby": 1}, "attacker": {"weapon": "hmg"}}"#;

fn write(folder: &Path, name: &str, text: &str) -> String {
    let path = folder.join(name);
    std::fs::write(&path, text).unwrap();
    path.to_str().unwrap().into()
}

fn text(words: &[&str]) -> String {
    let output = run(words);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn odds_are_exact_for_scripts_and_explained_for_people() {
    let folder = tempfile::tempdir().unwrap();
    let file = write(folder.path(), "burst.json", BURST);
    assert_eq!(json(&["odds", &file])["chances"]["kills"], object!({ "0": "2/3", "1": "2/9", "2": "1/9" }));
    let told = text(&["odds", &file]);
    for wanted in ["need 5+", "-1: 13.2 in is half range or more", "33.3% chance of a kill", "22.2%  ##########  "] {
        assert!(told.contains(wanted), "{told}");
    }
    let far = write(folder.path(), "far.json", &BURST.replace("13.2in", "25in"));
    assert_eq!(json(&["odds", &far])["allowed"], false);
    assert!(refusal(&["roll", &far]).contains("out of range"));
    let misspelt = write(folder.path(), "misspelt.json", &BURST.replace("nearby", "naerby"));
    assert!(refusal(&["odds", &misspelt]).contains("misspelt.json: key `measured.naerby`"));
}

#[test]
fn a_roll_takes_a_seed_or_real_dice() {
    let folder = tempfile::tempdir().unwrap();
    let file = write(folder.path(), "burst.json", BURST);
    let own = json(&["roll", &file, "--dice", "5,2"]);
    assert_eq!((&own["dice"], &own["outcome"]), (&object!([5, 2]), &object!({ "kills": "1", "turn_passes": "true" })));
    assert!(text(&["roll", &file, "--dice", "5,2"]).contains("2  misses a figure nearby, and the turn passes"));
    let fresh = json(&["roll", &file]);
    assert_eq!(json(&["roll", &file, "--seed", &fresh["seed"].to_string()]), fresh);
    assert!(refusal(&["roll", &file, "--dice", "5"]).contains("Roll 1 D6 at the figures nearby"));
    assert!(refusal(&["roll", &file, "--dice", "3,3"]).contains("takes only 1"));
    assert!(refusal(&["roll", &file, "--dice", "7"]).contains("cannot show 7"));
}

#[test]
fn a_club_exports_edits_and_loads_its_files() {
    let folder = tempfile::tempdir().unwrap();
    let file = write(folder.path(), "burst.json", BURST);
    let edited = text(&["rules", "export", "simples"]).replace("half_range = -1", "half_range = -2");
    let club = write(folder.path(), "club.toml", &edited);
    assert_eq!(json(&["rules", "check", &club])["changes"], object!({ "shoot.half_range": "-2" }));
    assert_eq!(json(&["odds", &file, "--house", &club])["chances"]["kills"]["0"], "5/6");
    assert!(refusal(&["rules", "export", "simples", "-o", &club]).contains("already exists"));
    assert_eq!(std::fs::read_to_string(&club).unwrap(), edited);

    let forces = folder.path().join("forces.toml");
    json(&["forces", "export", "d6", "-o", forces.to_str().unwrap()]);
    assert!(text(&["forces", "check", forces.to_str().unwrap()]).contains("American: 76 points"));
}

#[test]
fn a_club_plays_its_own_file_with_every_command() {
    let folder = tempfile::tempdir().unwrap();
    let [rules, forces] = ["ours.toml", "forces.toml"].map(|name| folder.path().join(name).display().to_string());
    json(&["rules", "export", "club", "-o", &rules]);
    json(&["forces", "export", "club", "-o", &forces]);
    assert!(text(&["rules", "check", &rules]).starts_with("Hedgerow nights, a club's own ruleset"));
    assert_eq!(json(&["rules", "list", &rules])["actions"]["shoot"]["attacker.training"]["default"], "trained");
    assert_eq!(json(&["forces", "check", &forces, "--rules", &rules])["rules"], "club");
    assert!(refusal(&["forces", "check", &forces]).contains("--rules FILE"));

    let (photo, table) = (sample("crossroads/photos/01.jpg"), sample_table(folder.path()));
    let shot = ["shoot", &photo, "--table", &table, "--pair", "995,713:1574,601", "--rules", &rules];
    let reply = json(&[&shot[..], &["--set", "training=seasoned", "--dice", "5"]].concat());
    assert_eq!([&reply["odds"]["need"], &reply["roll"]["outcome"]["losses"]], ["Roll 1 D8 to hit, need 5+", "1"]);
    let situation = write(folder.path(), "shot.json", &reply["situation"].to_string());
    assert_eq!(json(&["odds", &situation, "--rules", &rules])["chances"], reply["odds"]["chances"]);
    assert!(refusal(&[&shot[..], &["-o", &rules]].concat()).contains("is read by this command"));

    let broken = std::fs::read_to_string(&rules).unwrap().replace("sides = 8", "sides = 1");
    let broken = write(folder.path(), "broken.toml", &broken);
    assert!(refusal(&["rules", "check", &broken]).contains("broken.toml: line 35, key `shoot.step.sides`"));
}

#[test]
fn the_demo_measures_rolls_and_draws_a_shot() {
    let folder = tempfile::tempdir().unwrap();
    let picture = folder.path().join("shot.png");
    let reply = json(&["demo", "--dice", "5", "-o", picture.to_str().unwrap()]);
    assert!((reply["measurement"]["distance_in"].as_f64().unwrap() - 11.29).abs() < 0.1, "{reply}");
    assert_eq!(reply["measurement"]["cover"], "hard");
    assert_eq!(
        (&reply["odds"]["chances"]["kills"]["1"], &reply["roll"]["outcome"]["kills"]),
        (&object!("1/3"), &object!("1"))
    );
    assert_eq!(image::open(picture).unwrap().width(), 1440);
}

#[test]
fn shoot_gives_both_outcomes_of_a_close_call_and_says_what_was_declared() {
    let folder = tempfile::tempdir().unwrap();
    let (photo, table) = (sample("crossroads/photos/01.jpg"), sample_table(folder.path()));
    let shoot = ["shoot", &photo, "--table", &table, "--pair", "995,713:1477,572", "--rules", "battlers"];
    assert!(refusal(&[&shoot[..], &["--weapon", "canon"]].concat()).contains("`cannon`"));
    assert!(refusal(&[&shoot[..], &["--set", "covr=soft"]].concat()).contains("`cover`"));

    let club = write(folder.path(), "club.toml", "[fire.range]\nhmg = 11.29in");
    let reply = json(
        &[&shoot[..], &["--weapon", "hmg", "--set", "cover=soft", "--house", &club, "--dice", "5,4,6,1"]].concat(),
    );
    let [under, over] = [0, 1].map(|side| &reply["close_call"]["cases"][side]);
    assert_eq!(
        (&under["roll"]["outcome"]["hits"], &over["odds"]["allowed"]),
        (&object!("2"), &object!(false)),
        "{reply}"
    );
    let source = |name: &str| {
        reply["facts"].as_array().unwrap().iter().find(|line| line["fact"] == name).unwrap()["source"].clone()
    };
    assert_eq!([source("measured.range"), source("measured.cover")], ["measured", "declared"]);
}

#[test]
fn shoot_takes_a_squad_the_moves_made_and_another_action() {
    let folder = tempfile::tempdir().unwrap();
    let (photo, table) = (sample("crossroads/photos/01.jpg"), sample_table(folder.path()));
    let shoot = |more: &str| {
        let words = ["shoot", &photo, "--table", &table, "--pair", "995,713:1477,572", "--seed", "1"];
        json(&words.into_iter().chain(more.split(' ')).collect::<Vec<_>>())["situation"].clone()
    };
    assert_eq!(shoot("--rules battlers --with 996,668")["attacker"]["figures"], 2);
    let moved = shoot("--rules simples --action move --from 795,713");
    assert!(moved["action"] == "move" && moved["measured"]["distance"].as_str().unwrap().starts_with("5.0"), "{moved}");
    let tanks = "--rules d6 --weapon medium-tank --set target.kind=medium-tank --set target.spotted=true";
    let arc = |more: &str| shoot(&format!("{tanks} {more}"))["measured"]["arc"].clone();
    assert_eq!([arc("--target-faces 995,713"), arc("--target-from 1236,642")], ["front", "rear"]);
}
