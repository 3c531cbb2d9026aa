use super::*;
use crate::record::SettledBy;
use crate::rules::Needs;
use crate::table::Presence;

pub const SCOUT: UnitId = UnitId(22);
pub const NEAR_THE_SCOUT: UnitId = UnitId(18);

impl Player {
    fn play_by(&mut self, ruleset: &Ruleset) {
        self.press("Forces");
        self.choose("Rules", ruleset.title());
        if self.sees("Change the rules") {
            self.press("Change the rules");
        }
        self.press("Play");
        assert_eq!(self.state().rules.as_ref().unwrap().ruleset(), ruleset);
    }

    fn faces_rolled(&self) -> Vec<u16> {
        self.table().view.result.as_ref().unwrap().1.throws.iter().map(|throw| throw.face).collect()
    }

    /// The first shot is moved to exactly half a rifle's range, where Simples has a penalty.
    fn at_a_close_call() -> Self {
        let mut bases = true_bases(0);
        let shooter = bases[BY_THE_HEDGE.0 as usize - 1].footprint;
        bases[BY_THE_BARN.0 as usize - 1].footprint.at = shooter.at.offset(-12.0 - shooter.size_in[0], 0.0);
        let mut player = Self::with_bases(bases);
        player.aim(BY_THE_HEDGE, BY_THE_BARN);
        player.expect("Too close to call");
        player
    }

    fn last_ruling(&self) -> SettledBy {
        self.events()
            .iter()
            .rev()
            .find_map(|event| if let Event::Ruling(ruling) = event { Some(ruling.by) } else { None })
            .unwrap()
    }
}

#[test]
fn a_shot_takes_two_clicks_under_each_ruleset() {
    let mut player = Player::at_the_sample();
    for ruleset in Ruleset::ALL {
        player.play_by(ruleset);
        player.aim(SCOUT, NEAR_THE_SCOUT);
        // Where squads fire as one, it is the nearest of them that is measured to.
        let [_, target] = player.table().view.aimed().unwrap();
        assert_eq!(target == NEAR_THE_SCOUT, *ruleset != Ruleset::BATTLERS);
        let range = crate::units::Measured { inches: true_range(SCOUT, target), uncertainty_in: 0.0 };
        player.expect(&range.parts(ruleset.unit()).0);
        player.expect("chance of");
        // So near, its spotting roll cannot fail.
        player.press(if *ruleset == Ruleset::D6 { "Carry it out" } else { "Roll" });
        assert!(!player.faces_rolled().is_empty(), "{ruleset}");
        player.expect(&player.table().view.result.as_ref().unwrap().1.summary[0]);
        player.press("Undo");
        player.press("Cancel");
    }
}

#[test]
fn house_values_are_counted_beside_a_shot_and_listed_on_request() {
    let mut player = Player::at_the_sample();
    player.play_by(&Ruleset::OSTFRONT);
    player.aim(SCOUT, NEAR_THE_SCOUT);
    player.press("Roll");
    let house = player.table().view.result.as_ref().unwrap().1.house.clone();
    let first = crate::units::sentence(&house[0]);
    assert!(!player.sees(&first));
    player.press(&format!("{} house values, not the author's", house.len()));
    player.expect(&first);
}

#[test]
fn a_clubs_own_file_is_chosen_and_played() {
    let mut player = Player::at_the_sample();
    std::fs::write(player.folder.path().join("ours.toml"), Ruleset::CLUB_EXAMPLE).unwrap();
    player.press("Forces");
    player.press("Rules");
    player.press_for_file("A club's own file", "ours.toml");
    player.wait_for("Loaded");
    player.press("Play");
    player.aim(SCOUT, NEAR_THE_SCOUT);
    player.expect("chance of a casualty");
    player.expect("D8 to hit");
    player.press("Roll");
    assert!(!player.faces_rolled().is_empty());
}

#[test]
fn the_rolls_under_a_shell_wait_in_the_panel_until_each_is_made_or_skipped() {
    let mut player = Player::at_the_sample();
    player.play_by(&Ruleset::D6);
    let aim = Some(player.state().troops.get(BY_THE_HEDGE).unwrap().base.footprint.at);
    let (fact, shell) = Ruleset::D6.declaration("weapon=heavy-artillery").unwrap();
    let order = crate::rules::Order { aim, ..crate::rules::Order::new(crate::rules::Action::Barrage, None, None) };
    for command in [crate::game::Command::Declare(order.with(fact, shell)), crate::game::Command::Roll] {
        player.session().send(crate::game::Player::Table, command).unwrap();
    }
    player.wait_for("Skip");
    let owed = |player: &Player| player.words_on_screen().iter().filter(|words| *words == "Skip").count();
    let under = owed(&player);
    assert!(under >= 3, "{under}");
    player.press(&format!("Roll for {}", player.state().name(BY_THE_HEDGE)));
    player.press("Play on");
    assert_eq!(owed(&player), under - 1);
    player.press("Skip");
    assert_eq!(owed(&player), under - 2);
}

#[test]
fn every_action_of_every_ruleset_can_be_declared() {
    let mut player = Player::at_the_sample();
    for ruleset in Ruleset::ALL {
        player.play_by(ruleset);
        for spec in ruleset.actions() {
            if spec.needs != Needs::Nothing {
                player.click(player.base_of(SCOUT));
            }
            if !player.sees(spec.label) {
                player.press(if spec.needs == Needs::Nothing { "Actions for a whole side" } else { "Other actions" });
            }
            player.press(spec.label);
            match spec.needs {
                Needs::Target => player.click(player.base_of(NEAR_THE_SCOUT)),
                Needs::Aim | Needs::Path => player.click(player.place(TablePoint::new(12.0, 11.0), 0.0)),
                Needs::Unit | Needs::Nothing => {}
            }
            let declared = player.table().view.action.as_ref().map(|action| action.proposal.order.action);
            if spec.action == crate::rules::Action::OrderCard {
                player.expect("Order card for Scout");
                assert_eq!(declared, None, "a card is not declared until it is chosen");
            } else {
                assert_eq!(declared, Some(spec.action), "{ruleset}");
            }
            player.press("Cancel");
        }
    }
}

#[test]
fn real_dice_are_entered_and_the_kill_can_be_undone() {
    let mut player = Player::at_the_sample();
    player.aim(SCOUT, NEAR_THE_SCOUT);
    player.press("My dice");
    player.expect("need 5+");
    player.press("Rolled 6");
    assert_eq!(player.faces_rolled(), [6]);
    assert!(player.state().battle.is_lost(NEAR_THE_SCOUT));
    player.press("Undo");
    assert!(!player.state().battle.is_lost(NEAR_THE_SCOUT));
    player.press("Redo");
    assert!(player.state().battle.is_lost(NEAR_THE_SCOUT));
    player.press("Undo");
    player.window.key_press(Key::Num3);
    player.settle();
    assert_eq!(player.faces_rolled(), [3]);
    assert!(!player.state().battle.is_lost(NEAR_THE_SCOUT));
}

#[test]
fn a_close_call_is_settled_three_ways_and_each_is_recorded() {
    let mut player = Player::at_a_close_call();
    assert_eq!(player.window.query_all_by_label_contains("Rim of").count(), 2);
    assert!(player.window.query_by_label("Roll").is_none());
    player.type_into("The tape says", "11 7/8");
    assert_eq!(player.last_ruling(), SettledBy::Tape { inches: 11.875 });
    player.expect("need 5+");
    player.press("Undo");
    player.press("Agree: over 12 in");
    assert_eq!(player.last_ruling(), SettledBy::Agreement);
    player.expect("need 6");
    player.press("Undo");
    player.press("Roll off for it");
    let SettledBy::RollOff { faces: [attacker, defender] } = player.last_ruling() else { panic!("no roll-off") };
    player.expect(if attacker > defender { "need 5+" } else { "need 6" });
}

#[test]
fn a_dragged_rim_changes_the_range_and_cover_can_be_overruled() {
    let mut player = Player::at_a_close_call();
    let loupe = player.window.get_by_label(&format!("Rim of {}", player.state().name(BY_THE_BARN))).rect().center();
    player.drag(loupe, loupe + egui::vec2(45.0, 0.0));
    assert!((11.5..11.9).contains(&player.range().inches), "{:?}", player.range());
    player.expect("need 5+");
    player.choose("Cover", "Hard");
    player.expect("need 6");
}

#[test]
fn a_false_base_is_dropped_a_squad_is_swept_and_a_unit_goes_indoors() {
    let mut player = Player::at_the_sample();
    player.press("Forces");
    player.press("Not a base");
    player.click(player.base_of(BY_THE_BARN));
    assert!(player.state().troops.get(BY_THE_BARN).is_none());
    player.press("Select");
    player.drag(player.place(TablePoint::new(27.5, 12.5), 0.0), player.place(TablePoint::new(31.3, 15.5), 0.0));
    player.expect("3 bases selected");
    player.choose("Weapon", "LMG");
    player.type_into("Squad name", "Gun team");
    let profile = player.state().forces.unwrap().profile(ON_THE_ROAD).unwrap().clone();
    assert_eq!(
        (profile.squad.as_str(), profile.sheet.get(crate::rules::Key::Weapon)),
        ("Gun team", Some(crate::rules::Value::word("lmg")))
    );
    player.click(player.base_of(BEHIND_THE_WALL));
    player.press("Put inside");
    player.click(player.place(TablePoint::new(12.5, 16.5), 2.49));
    let unit = *player.state().troops.get(BEHIND_THE_WALL).unwrap();
    assert!(
        unit.base.footprint.at.distance_to(TablePoint::new(12.5, 16.5)) < 0.1 && unit.presence != Presence::Missing
    );
}

#[test]
fn other_rules_in_mid_game_are_warned_of_and_undone_whole() {
    let mut player = Player::at_the_sample();
    player.press("Start the game");
    let before = player.state();
    player.press("Forces");
    player.choose("Rules", Ruleset::D6.title());
    player.expect("This game is in turn 1 of Simples");
    player.press("Not now");
    assert_eq!(player.state(), before);
    player.choose("Rules", Ruleset::D6.title());
    player.window.key_press(Key::Enter);
    player.settle();
    assert_eq!((player.state().rules.unwrap().ruleset(), player.state().turn()), (&Ruleset::D6, None));
    player.press("Undo");
    assert_eq!(player.state(), before);
}

#[test]
fn an_order_card_takes_two_clicks_and_does_not_outlive_its_rules() {
    let mut player = Player::at_the_sample();
    player.play_by(&Ruleset::BLAZE_AWAY);
    player.press("Start the game");
    player.press("Card for Scout");
    player.press("Aimed fire");
    assert!(player.sees("Card for Patrol") && !player.sees("Card for Scout"));
    let own_view = |player: &Player| player.session().snapshot(crate::game::Player::Side(0)).view.status(SCOUT);
    assert_eq!(own_view(&player), ["order card aimed fire", "spotted"]);
    assert_eq!(player.table().view.status(SCOUT), ["spotted"], "the card lies face down");
    player.play_by(&Ruleset::D6);
    player.play_by(&Ruleset::BLAZE_AWAY);
    assert!(own_view(&player).is_empty());
}

#[test]
fn what_a_hit_did_is_chosen_in_plain_view() {
    let mut player = Player::at_the_sample();
    player.play_by(&Ruleset::BLAZE_AWAY);
    player.click(player.base_of(SCOUT));
    player.press("Other actions");
    player.press("Record what hits did");
    player.choose("Agreed result", "Disordered");
    player.press("Carry it out");
    assert_eq!(player.table().view.status(SCOUT), ["disordered"]);
}

#[test]
fn roll_for_me_rolls_and_enter_plays_on() {
    let mut player = Player::at_the_sample();
    player.aim(SCOUT, NEAR_THE_SCOUT);
    player.press("My dice");
    player.press("Roll for me");
    assert_eq!(player.faces_rolled().len(), 1);
    player.window.key_press(Key::Enter);
    player.settle();
    player.expect("Turn 1");
}

#[test]
fn the_longest_list_opens_at_its_button() {
    let mut player = Player::at_the_sample();
    player.play_by(&Ruleset::BLAZE_AWAY);
    player.press("Forces");
    player.click(player.base_of(SCOUT));
    player.press("Weapon");
    let (button, first) = (player.control("Weapon").rect(), player.control("Rifle").rect());
    assert!(
        (0.0..30.0).contains(&(first.top() - button.bottom())) || first.top() < button.top() - 300.0,
        "{button:?} {first:?}"
    );
    assert!(!button.intersects(player.control("SMG").rect()));
}

#[test]
fn in_the_sample_a_dragged_ring_stays_on_its_figure() {
    let mut player = Player::at_the_sample();
    let (before, at) = (player.state().troops, player.base_of(SCOUT));
    for tab in ["Play", "Forces"] {
        player.press(tab);
        player.click(at);
        player.drag(at, at + egui::vec2(60.0, -60.0));
        player.expect("the figures move only in its photos");
        assert_eq!(player.state().troops, before);
    }
}

#[test]
fn two_rings_are_given_each_others_names() {
    let mut player = Player::at_the_sample();
    let (scout, other) = (player.base_of(SCOUT), player.base_of(NEAR_THE_SCOUT));
    player.click(scout);
    player.press("This is really…");
    player.click(other);
    assert_eq!([player.base_of(SCOUT), player.base_of(NEAR_THE_SCOUT)], [other, scout]);
}

#[test]
fn the_range_is_the_same_at_any_zoom() {
    let mut player = Player::at_the_sample();
    let mut ranges = Vec::new();
    for (button, zoom) in [("Zoom out", "50%"), ("Zoom in", "100%"), ("Zoom in", "200%")] {
        player.press(button);
        player.expect(zoom);
        let middle = player.window.state().game.as_ref().unwrap().canvas.placement.unwrap().rect.center();
        player.drag(player.place(TablePoint::new(14.0, 11.0), 0.0), middle);
        player.aim(SCOUT, NEAR_THE_SCOUT);
        let range = player.range().inches;
        player.press("Cancel");
        player.press("Ruler");
        [[800.0, 500.0], [1050.0, 600.0]].into_iter().for_each(|pixel| player.click_pixel(pixel));
        ranges.push((
            range,
            player.words_on_screen().into_iter().find(|words| words.starts_with("6.") && words.ends_with(" in")),
        ));
        player.press("Put the ruler away");
    }
    assert!((ranges[0].0 - true_range(SCOUT, NEAR_THE_SCOUT)).abs() < 1e-9 && ranges[0].1.is_some());
    assert!(ranges.iter().all(|range| *range == ranges[0]), "{ranges:?}");
}

#[test]
fn no_premeasuring_shows_nothing_until_a_shot_is_declared() {
    let mut player = Player::at_the_sample();
    player.click(player.base_of(SCOUT));
    let words_on_the_table = |player: &Player| format!("{:?}", player.window.output().shapes);
    assert!(words_on_the_table(&player).contains("\"33%\""));
    player.press("Menu");
    player.press("No pre-measuring");
    player.press("Menu");
    player.press("Ruler");
    assert!(!words_on_the_table(&player).contains("%\"") && !player.sees("Put the ruler away"));
    player.click(player.base_of(NEAR_THE_SCOUT));
    player.expect("33.3%");
}

#[test]
fn a_game_resumes_in_the_middle_of_a_shot_and_replays() {
    let mut player = Player::at_the_sample();
    player.aim(SCOUT, NEAR_THE_SCOUT);
    let (before, file) = (player.state(), player.table().file);
    let mut player = player.reopen(file);
    player.wait_for("chance of");
    assert_eq!(player.state(), before);
    player.press("My dice");
    player.press("Rolled 5");
    player.press("Replay");
    player.expect("Moment 1 of 4");
    player.expect("26 units came onto the table");
    let slider = player.control("Moment").rect();
    player.drag(slider.left_center(), slider.right_center());
    player.expect("Moment 4 of 4");
    player.expect("5: ");
    player.press("◀ Back");
    player.expect(&format!("{:.2} in ±", true_range(SCOUT, NEAR_THE_SCOUT)));
    let report = player.press_for_file("Web page", "report.html");
    player.wait_for("Saved");
    assert!(std::fs::read_to_string(report).unwrap().contains(&before.name(SCOUT)));
}

#[test]
fn an_idle_window_is_not_drawn_again() {
    let mut player = Player::at_the_sample();
    player.aim(SCOUT, NEAR_THE_SCOUT);
    for tab in ["Play", "Terrain", "Forces", "Replay"] {
        player.press(tab);
        assert!(player.window.run_ok().is_some(), "{tab}");
    }
}

#[test]
fn a_footprint_is_reshaped_resized_and_turned_under_the_magnifier() {
    let mut player = Player::at_the_sample();
    player.aim(SCOUT, NEAR_THE_SCOUT);
    player.press("Mend the shooter's rim");
    let (name, before) = (player.state().name(SCOUT), player.range().inches);
    let footprint = |player: &Player| player.state().troops.get(SCOUT).unwrap().base.footprint;
    let pull = |player: &mut Player, handle: &str, by: [f32; 2]| {
        let at = player.window.get_by_label(&format!("{handle} of {name}")).rect().center();
        player.drag(at, at + by.into());
    };
    let old = footprint(&player);
    pull(&mut player, "Length", [30.0, 0.0]);
    let grown = footprint(&player).size_in[0] - old.size_in[0];
    assert!((0.1..0.3).contains(&grown) && footprint(&player).size_in[1] == footprint(&player).size_in[0], "{grown}");
    // The target stands beyond the edge that was pulled.
    assert!((before - player.range().inches - grown).abs() < 0.05, "{before} {:?}", player.range());

    player.press(&format!("Rectangle: {name}"));
    pull(&mut player, "Width", [0.0, -30.0]);
    pull(&mut player, "Angle", [0.0, -60.0]);
    let mended = footprint(&player);
    assert!(mended.shape == crate::table::Shape::Rect && mended.size_in[1] < mended.size_in[0] - 0.1, "{mended:?}");
    assert!((20.0..40.0).contains(&mended.angle_deg), "{mended:?}");
}

#[test]
fn a_damaged_game_is_salvaged_into_a_copy() {
    let mut player = Player::at_the_sample();
    player.aim(SCOUT, NEAR_THE_SCOUT);
    let (file, troops) = (player.table().file.unwrap(), player.state().troops);
    let mut bytes = std::fs::read(&file).unwrap();
    let last_entry = bytes.windows(6).rposition(|window| window == b"\"seed\"").unwrap();
    bytes[last_entry] ^= 1;
    std::fs::write(&file, bytes).unwrap();
    let mut player = player.reopen(Some(file.clone()));
    player.wait_for("is damaged");
    player.press("Salvage a copy");
    player.wait_for("Kept 3 of the 4 entries");
    assert!(player.state().troops == troops && player.table().file != Some(file));
}

#[test]
fn a_long_roll_that_is_owed_stays_inside_the_panel() {
    let folder = tempfile::tempdir().unwrap();
    let game = folder.path().join("evening.tablesight");
    std::fs::copy(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/game/format-3.game"), &game).unwrap();
    let mut player = Player::open(folder, Some(game));
    player.wait_for("minefield");
    let button = player.window.query_all_by_label_contains("minefield").next().unwrap().rect();
    assert!(button.left() > LAYOUT.x - crate::ui::theme::PANEL_WIDTH, "{button:?}");
    player.press("Skip");
    assert!(!player.sees("Skip"));
}

#[test]
fn a_double_click_does_one_thing() {
    let mut player = Player::at_the_sample();
    let button = player.control("Start the game").rect().center();
    player.click(button);
    let turn = player.state().turn();
    player.click(button);
    assert!(player.state().turn() == turn && player.table().view.action.is_none());
}

#[test]
fn a_loop_round_a_man_names_his_squad() {
    let mut player = Player::at_the_sample();
    player.press("Forces");
    let middle = player.state().troops.get(SCOUT).unwrap().base.footprint.at;
    let round = [[-0.8, -0.8], [0.8, -0.8], [0.8, 0.8], [-0.8, 0.8], [-0.8, 0.0]];
    player.stroke(&round.map(|[x, y]| player.place(middle.offset(x, y), 0.0)));
    player.type_into("Squad name", "Point");
    let forces = player.state().forces.unwrap();
    assert_eq!(Vec::from_iter(forces.units.iter().filter(|it| it.squad == "Point").map(|it| it.id)), [Some(SCOUT)]);
}

#[test]
fn the_armies_that_were_stored_as_version_1_are_offered() {
    let folder = tempfile::tempdir().unwrap();
    let (games, game) = (folder.path().join("memory/games"), folder.path().join("evening.tablesight"));
    std::fs::create_dir_all(&games).unwrap();
    std::fs::write(games.join("armies.json"), include_bytes!("../../../tests/fixtures/app/armies-1.json")).unwrap();
    crate::game::tests::measuring(true_bases(0), Default::default()).save_as(&game, Existing::Refuse).unwrap();
    let mut player = Player::open(folder, Some(game));
    player.wait_for("Forces");
    player.press("Forces");
    player.press("Propose squads for them");
    player.wait_for("They look like Guards and Lehr");
    player.press("Use these squads");
    let mut sides = player.state().forces.unwrap().sides;
    sides.sort();
    assert_eq!(sides, ["Guards", "Lehr"]);
}
