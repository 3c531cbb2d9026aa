//! What holds under every ruleset.

use super::*;
use crate::table::Opening as Door;

#[test]
fn the_shooters_own_house_is_no_cover_for_his_target() {
    for ruleset in Ruleset::ALL {
        let mut game = Evening::new(ruleset, vec![piece(Kind::Building, [8.0, 8.0, 11.0, 12.0])]);
        let [man, foe] = [game.add([10.0, 10.0], 0, "Us", ""), game.add([13.5, 10.0], 1, "Them", "")];
        assert_eq!(fact(&game.ask("shoot", &[man, foe], ""), "cover"), "none", "{ruleset}");
    }
}

#[test]
fn nobody_sees_through_deep_woods() {
    for ruleset in Ruleset::ALL {
        let mut game = Evening::new(ruleset, vec![piece(Kind::Woods, [10.0, 5.0, 13.5, 15.0])]);
        let [outside, edge] = [8.0, 11.8].map(|x| game.add([x, 8.0 + x / 4.0], 0, &format!("Us {x}"), ""));
        let [behind, inside] = [[15.0, 10.0], [13.3, 7.0]].map(|at| game.add(at, 1, &format!("Them {}", at[0]), ""));
        let mut sees = |ends: [UnitId; 2]| fact(&game.ask("shoot", &ends, ""), "line_of_sight") == "true";
        assert_eq!([[outside, behind], [edge, behind], [outside, inside]].map(&mut sees), [false, true, true]);
        has(said(&game.ask("shoot", &[outside, behind], "")), "3 in of woods");
        assert!(!game.view().ground_seen(outside, [72, 48]).unwrap()[10 * 72 + 20]);
    }
}

#[test]
fn a_man_behind_a_thin_wood_is_as_one_inside_it() {
    let mut game = Evening::new(&Ruleset::SIMPLES, vec![piece(Kind::Woods, [10.0, 5.0, 12.0, 15.0])]);
    let [man, foe] = [game.add([2.0, 10.0], 0, "Us", ""), game.add([17.0, 10.0], 1, "Them", "")];
    has(said(&game.aim(man, foe)), "beyond the 12 in of sight into woods");
}

#[test]
fn the_legs_of_a_move_add_up_whether_seen_or_dragged_until_the_next_turn() {
    for shift in [Evening::see, Evening::drag] {
        let mut game = Evening::new(&Ruleset::D6, Vec::new());
        let stand = game.add([2.0, 2.0], 0, "Able", "");
        game.step_to("Turn 1, Allies: Movement");
        lacks(shift(&mut game, stand, [6.0, 2.0]), "but");
        game.step_to("Turn 1, Allies: Direct fire");
        has(shift(&mut game, stand, [6.0, 7.4]), "Able #1 moved, but the step is Direct fire");
        assert_eq!(game.overlong(stand), Some([9.4, 6.0]));
        game.step_to("Turn 2, Allies: Movement");
        shift(&mut game, stand, [11.0, 7.4]);
        assert_eq!(game.overlong(stand), None);
    }
}

#[test]
fn a_declared_move_counts_what_has_been_moved_already() {
    let mut game = Evening::new(&Ruleset::BATTLERS, Vec::new());
    let man = game.add([2.0, 2.0], 0, "Section", "");
    game.step_to("Turn 1, Allies: Move or shoot");
    game.see(man, [8.0, 2.0]);
    let again = game.declare(game.along(man, &[[8.0, 6.0]], ""));
    assert_eq!(fact(&again, "distance"), "10in");
    has(said(&again), "has moved 6 in already");
}

#[test]
fn a_die_rolled_to_move_binds_every_leg() {
    let mut game = Evening::new(&Ruleset::SIMPLES, Vec::new());
    let man = game.add([2.0, 2.0], 0, "Scout", "");
    game.step_to("Turn 1, Allies");
    game.act("move", &[man], "", &[2]);
    lacks(game.see(man, [6.0, 2.0]), "but");
    game.see(man, [9.0, 2.0]);
    assert_eq!(game.overlong(man), Some([7.0, 6.0]));
}

#[test]
fn a_drawn_path_is_kept_for_as_far_as_it_is_followed() {
    let round_the_wall = [[10.0, 10.0], [12.0, 12.5], [14.0, 10.0]];
    for (stops, overlong) in
        [(&[[14.0, 10.2]][..], None), (&[[12.8, 11.5], [14.0, 10.0]], None), (&[[14.0, 7.0]], Some([5.0, 2.0]))]
    {
        let mut game = Evening::new(&Ruleset::SIMPLES, vec![piece(Kind::Wall, [11.8, 4.0, 12.2, 11.5])]);
        let [man, _] = [10.0, 30.0].map(|y| game.add([10.0, y], 0, "Scout", ""));
        game.step_to("Turn 1, Allies");
        game.play(game.along(man, &round_the_wall, ""), &[4]);
        for stop in stops {
            game.see(man, *stop);
            assert_eq!(game.overlong(man), overlong, "{stops:?}");
        }
    }
}

#[test]
fn a_man_goes_in_by_the_door_and_is_warned_of_a_blank_wall() {
    let door = Door { at: TablePoint::new(10.0, 12.0), width_in: 0.75 };
    let house = Piece { openings: vec![door], ..piece(Kind::Building, [10.0, 8.0, 14.0, 13.0]) };
    let mut game = Evening::new(&Ruleset::SIMPLES, vec![house]);
    let [front, back] = [9.0, 15.0].map(|x| game.add([x, 9.0], 0, "Section", ""));
    game.step_to("Turn 1, Allies");
    lacks(game.drag(front, [11.0, 9.0]), "no door");
    assert_eq!(game.overlong(front), Some([6.3, 4.0]));
    has(game.drag(back, [13.0, 9.0]), "no door or window");
}

#[test]
fn setting_troops_out_is_not_a_move() {
    let works = vec![piece(Kind::Mines, [4.0, 0.0, 7.0, 4.0]), piece(Kind::Wire, [9.0, 0.0, 9.5, 21.0])];
    for (ruleset, sheet) in [
        (Ruleset::D6, "kind=light-tank hull_down=yes"),
        (Ruleset::OSTFRONT, "dug_in=yes"),
        (Ruleset::BLAZE_AWAY, "kind=anti-tank-gun hull_down=yes fixed_defence=yes"),
    ] {
        let mut game = Evening::new(&ruleset, works.clone());
        let unit = game.add([2.0, 2.0], 0, "Us", sheet);
        let before = game.0.state().battle.clone();
        lacks(game.see(unit, [30.0, 2.0]), "mine");
        assert_eq!(game.0.state().battle, before, "{ruleset}");
        game.0.play(Command::NextStep);
        assert_eq!(game.overlong(unit), None, "{ruleset}");
    }
}

fn under_the_shell(game: &Evening) -> Vec<Order> {
    game.buttons("Roll for").into_iter().filter(|order| order.aim.is_some()).collect()
}

#[test]
fn every_roll_under_a_shell_waits_until_it_is_made_or_waived() {
    for (ruleset, gun, scatter, dice) in [
        (Ruleset::D6, "weapon=heavy-artillery", &[][..], 6),
        (Ruleset::BATTLERS, "weapon=heavy-artillery", &[1, 90], 1),
        (Ruleset::OSTFRONT, "kind=heavy-weapons", &[], 1),
    ] {
        let mut game = Evening::new(&ruleset, Vec::new());
        let gun = game.add([2.0, 10.0], 0, "Guns", gun);
        _ = [("A", 9.0), ("B", 10.0), ("C", 11.0)].map(|(squad, y)| game.add([12.0, y], 1, squad, ""));
        game.play(game.aimed("barrage", gun, [12.0, 10.0]), scatter);
        game.play(under_the_shell(&game).remove(1), &vec![1; dice]);
        game.0.play(Command::NextStep);
        game.send(Command::Waive(under_the_shell(&game).remove(0)));
        assert_eq!(under_the_shell(&game).len(), 1, "{ruleset}");
        game.0.play(Command::Undo);
        assert_eq!(under_the_shell(&game).len(), 2, "{ruleset}");
    }
}

#[test]
fn a_shell_is_sheltered_from_only_by_what_its_target_touches() {
    let mut game = Evening::new(&Ruleset::D6, vec![piece(Kind::Wall, [11.0, 5.0, 11.3, 15.0])]);
    let gun = game.add([2.0, 10.0], 0, "Guns", "weapon=heavy-artillery");
    _ = [11.85, 13.0].map(|x| game.add([x, 10.0], 1, "Them", ""));
    let shell = game.play(game.aimed("barrage", gun, [10.5, 10.0]), &[]);
    let covers = shell.follow_ups.into_iter().map(|(_, order)| fact(&game.declare(order), "cover"));
    assert_eq!(covers.collect::<Vec<_>>(), ["hard", "none"]);
}

#[test]
fn a_forces_file_names_units_by_their_numbers() {
    let mut game = Evening::new(&Ruleset::SIMPLES, Vec::new());
    let file = "[[side]]\n[[side.squad]]\nunits = [{ name = 'Hill', id = 2, height = '2in' }, { name = 'Private', id = [3, 1] }]";
    let forces = crate::rules::Forces::parse(file, Some(&Ruleset::SIMPLES)).unwrap();
    game.0.play(Command::SetForces(forces));
    let units = [2.0, 4.0, 6.0].map(|x| game.put(man(x, 2.0)));
    assert_eq!(units.map(|unit| game.view().state.name(unit)), ["Private 2", "Hill", "Private 1"]);
    assert_eq!(game.base(units[1]).height_in, 2.0);
    let twice = crate::rules::Forces::parse(&file.replace("3, 1", "3, 2"), Some(&Ruleset::SIMPLES));
    has(twice.unwrap_err().to_string(), "line 3, key `side.squad.units.id`: unit 2 is named twice");
}
