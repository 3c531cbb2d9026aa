use super::*;

fn started(pieces: Vec<Piece>) -> Evening {
    let mut game = Evening::new(&Ruleset::parse(Ruleset::CLUB_EXAMPLE).unwrap(), pieces);
    game.step_to("Turn 1");
    game
}

#[test]
fn a_squad_fires_each_at_his_own_score_and_the_game_file_keeps_the_rules() {
    let mut game = started(vec![piece(Kind::Hedge, [15.0, 0.0, 15.3, 9.0])]);
    let sheets = [(2.0, ""), (3.5, ""), (5.0, "weapon=lmg training=seasoned"), (6.5, "weapon=smg")];
    let us = sheets.map(|(y, sheet)| game.add([2.0, y], 0, "Section", sheet));
    let them = [2.0, 4.0, 6.0].map(|y| game.add([16.0, y], 1, "Gruppe", ""));
    let volley = game.declare(game.order("shoot", &[us[0], them[0]], "target.prone=no"));
    let save = "then for each, 1 D6 to save, need 6+";
    assert_eq!(
        volley.ruling.need,
        format!("Roll 2 D8 to hit (rifle), need 6+; {save}. Roll 5 D8 to hit (LMG), need 4+; {save}")
    );
    has(said(&volley), "-1 to hit: long range");
    game.roll(&[6, 5, 1, 4, 4, 1, 1, 1, 6, 5]);
    assert_eq!(them.map(|man| game.is_lost(man)), [true, true, false]);
    assert_eq!([them[2], us[2], us[3]].map(|man| game.status(man)), ["shock 1", "fired", ""]);

    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("club.game");
    game.0.save_as(&file, crate::disk::Existing::Refuse).unwrap();
    assert_eq!(Game::open(&file).unwrap().state(), game.0.state());
    let stored = std::fs::read(file).unwrap();
    assert!(stored.windows(15).any(|bytes| bytes == b"Hedgerow nights"));
}

#[test]
fn a_long_move_is_taken_for_a_faster_pace_until_the_next_turn() {
    let mut game = started(Vec::new());
    let [man, foe] = [game.add([2.0, 2.0], 0, "Section", ""), game.add([20.0, 2.0], 1, "Gruppe", "")];
    lacks(game.see(man, [6.0, 2.0]), "sprint");
    has(said(&game.aim(man, foe)), "it has moved");
    has(game.see(man, [12.0, 2.0]), "that is its sprint");
    has(said(&game.aim(man, foe)), "it has sprinted");
    game.see(man, [14.0, 2.0]);
    assert_eq!(game.overlong(man), Some([12.0, 11.0]));
    game.send(Command::Mark { unit: man, key: Key::named("prone").unwrap(), value: true.into() });
    game.step_to("Turn 2");
    assert_eq!((game.status(man), game.aim(man, foe).ruling.refusal), (String::new(), None));
}

#[test]
fn a_dash_in_a_table_forbids_it() {
    let mut game = started(vec![piece(Kind::Rough, [4.0, 0.0, 6.0, 4.0])]);
    let truck = game.add([2.0, 2.0], 0, "Lorry", "kind=truck");
    has(game.see(truck, [7.0, 2.0]), "the table gives nothing for ground rough");
}

#[test]
fn a_mended_file_keeps_the_game_as_it_stands() {
    let mut game = started(Vec::new());
    let [gunner, foe] = [game.add([2.0, 2.0], 0, "Section", "weapon=tank-gun"), game.add([9.0, 2.0], 1, "Gruppe", "")];
    game.step_to("Turn 2");
    game.send(Command::Mark { unit: foe, key: Key::named("shock").unwrap(), value: 2_u32.into() });
    game.send(Command::Mark { unit: gunner, key: Key::named("prone").unwrap(), value: true.into() });
    let load = |game: &mut Evening, text: &str| {
        game.0.play(Command::SetRules(HouseRules::standard(&Ruleset::parse(text).unwrap())));
        assert!(game.heading().starts_with("Turn 2"));
        game.view().just_now.join("\n")
    };
    let battle = game.0.state().battle.clone();
    load(&mut game, &Ruleset::CLUB_EXAMPLE.replace("22in", "24in"));
    assert_eq!(game.0.state().battle, battle);

    let respelt = Ruleset::CLUB_EXAMPLE.replace("shock", "shocks").replace("tank-gun", "tank-guns");
    lacks(load(&mut game, &respelt), "no place");
    let sheet = game.0.state().forces.as_ref().unwrap().profile(gunner).unwrap().sheet.clone();
    assert_eq!(
        (game.status(foe), sheet.get(crate::rules::Key::Weapon).unwrap().to_string()),
        ("shocks 2".into(), "tank-guns".into())
    );
    let without = respelt.replace("prone", "dug_in");
    has(game.view().cost_of_loading(&Ruleset::parse(&without).unwrap()).unwrap(), "no place for prone");
    has(load(&mut game, &without), "no place for prone");
    assert_eq!([game.status(gunner), game.status(foe)], ["", "shocks 2"]);
}

const HEAVY: &str = "title = 'Heavy'\nstats = { wounds = 2 }\n[weapons]\nrifle = { range = 24, damage = 1 }\n\
    cannon = { range = 24, damage = 4 }\n[shoot]\nfirers = 'squad'\nrequire = ['range <= weapon.range']\n\
    [[shoot.step]]\nname = 'hit'\nneed = 4\n[shoot.result]\nremove = 'wounds'\neach = 'weapon.damage'\n";

#[test]
fn each_wound_does_its_own_weapons_damage_to_one_model() {
    // The cannon's die comes first.
    for (faces, killed) in [([1, 6, 6], 1), ([6, 1, 1], 1), ([6, 6, 1], 1), ([6; 3], 2)] {
        let mut game = Evening::new(&Ruleset::parse(HEAVY).unwrap(), Vec::new());
        let us = [(2.0, "weapon=cannon"), (3.5, ""), (5.0, "")].map(|(y, sheet)| game.add([2.0, y], 0, "Us", sheet));
        let them = [2.0, 3.5, 5.0, 6.5, 8.0].map(|y| game.add([12.0, y], 1, "Them", ""));
        game.act("shoot", &[us[0], them[0]], "", &faces);
        assert_eq!(them.iter().filter(|man| game.is_lost(**man)).count(), killed, "{faces:?}");
    }
}

#[test]
fn each_man_of_a_line_measures_to_the_man_opposite() {
    let mut game = Evening::new(&Ruleset::parse(HEAVY).unwrap(), Vec::new());
    let [us, them] =
        [(0, 2.0), (1, 26.8)].map(|(side, x)| [2.0, 4.0, 6.0, 8.0, 10.0].map(|y| game.add([x, y], side, "Line", "")));
    for (man, foe) in [(0, 0), (2, 2), (0, 4)] {
        assert_eq!(game.aim(us[man], them[foe]).ruling.need, "Roll 5 D6 to hit, need 4+");
    }
}

#[test]
fn a_casualty_who_is_clicked_stands_for_his_squad_even_as_a_new_turn_begins() {
    let mut game = Evening::new(&"skirmish".parse().unwrap(), Vec::new());
    let sheets = [(2.0, ""), (3.5, "weapon=scattergun"), (5.0, "")];
    let [rifleman, _, fallen] = sheets.map(|(y, sheet)| game.add([2.0, y], 0, "Us", sheet));
    let foe = game.add([15.0, 2.0], 1, "Them", "");
    game.send(Command::SetLost { unit: fallen, lost: true });
    game.act("shoot", &[rifleman, foe], "", &[1]);
    game.act("shoot", &[foe, rifleman], "", &[1]);
    let [by_the_living, by_the_fallen] = [rifleman, fallen].map(|man| said(&game.aim(man, foe)));
    has(&by_the_living, "Roll 1 D6 to hit");
    assert_eq!(by_the_fallen, by_the_living);
}
