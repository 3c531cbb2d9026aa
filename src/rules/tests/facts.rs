//! The facts that the table gives, on layouts whose answers are plain.

use super::*;
use crate::table::{BaseSpec, Kind, Opening, Shape};
use Action::*;

fn piece(kind: Kind, corners: [f64; 4]) -> Piece {
    Piece::block(kind, kind.usual_height_in(), corners)
}

fn along(game: &Game, unit: UnitId, path: &[[f64; 2]], overrides: &str) -> Order {
    Order { path: path.iter().map(|point| (*point).into()).collect(), ..game.order(Move, &[unit], overrides) }
}

#[test]
fn a_range_that_straddles_a_limit_gives_both_answers_until_it_is_declared() {
    let mut game = Game::new(&Ruleset::SIMPLES, Vec::new());
    let ends = [game.stand(0.0, 0.0), game.stand(12.98, 0.0)];
    game.placed(ends[1]).base.spread.centre_in = 0.03;
    let call = game.ask(Shoot, &ends, "").close_call.unwrap();
    assert_eq!(call.limit.inches(), 12.0);
    assert_eq!(call.cases.map(|(_, ruling)| ruling.need), ["Roll 1 D6 to kill, need 5+", "Roll 1 D6 to kill, need 6+"]);
    let taped = game.ask(Shoot, &ends, "range=12");
    assert_eq!((fact(&taped, "range"), taped.close_call.is_none()), ("12in (declared)".into(), true));
    assert_eq!(fact(&taped, "cover"), "none (assumed)", "no terrain is outlined");
    assert!(game.ask(Shoot, &ends, "weapon=grenade").close_call.is_none());
    game.rules.set("general.g3_centre_to_centre", "true").unwrap();
    assert_eq!(fact(&game.ask(Shoot, &ends, ""), "range"), "12.98in (measured)");
}

#[test]
fn touching_bases_overrun_without_a_dispute() {
    let mut game = Game::new(&Ruleset::D6, Vec::new());
    let ends = [game.stand(0.0, 0.0), game.stand(1.02, 0.0)];
    game.placed(ends[1]).base.spread.centre_in = 0.05;
    let overrun = game.ask(Shoot, &ends, "");
    assert_eq!((overrun.ruling.need.as_str(), overrun.close_call.is_none()), ("Roll 3 D6 to hit, need 6+", true));
    game.placed(ends[1]).base.footprint.at.x = 1.07;
    assert_eq!(game.ask(Shoot, &ends, "").close_call.map(|call| call.limit.inches()), Some(0.0));
}

#[test]
fn woods_hide_and_a_club_may_reclass_their_cover() {
    let mut game = Game::new(&Ruleset::SIMPLES, vec![piece(Kind::Woods, [8.0, -2.0, 20.0, 2.0])]);
    let [man, near, far] = [0.0, 10.0, 15.0].map(|x| game.stand(x, 0.0));
    mentions(&game.ask(Shoot, &[man, far], "").ruling.lines(), "sight into woods");
    mentions(&game.ask(Shoot, &[man, near], "").ruling.house, "woods counts as soft cover");
    game.rules.set("general.cover.woods", "none").unwrap();
    assert_eq!(fact(&game.ask(Shoot, &[man, near], ""), "cover"), "none (measured)");
}

#[test]
fn a_grenade_goes_in_at_the_door_and_catches_the_room() {
    let door = Opening { at: TablePoint::new(2.0, 0.0), width_in: 1.5 };
    let house = Piece { openings: vec![door], ..piece(Kind::Building, [2.0, -3.0, 8.0, 3.0]) };
    let mut game = Game::new(&Ruleset::SIMPLES, vec![house]);
    let [thrower, target, far_corner, _outside] =
        [[1.45, 0.0], [4.0, 0.0], [7.0, 2.0], [4.0, 3.6]].map(|[x, y]| game.stand(x, y));
    game.act(Shoot, &[thrower, target], "weapon=grenade", &[4, 6]);
    assert!(game.battle.is_lost(far_corner));
    game.battle = Battle::default();
    game.placed(thrower).base.footprint.at.x = 0.5;
    mentions(&game.ask(Shoot, &[thrower, target], "weapon=grenade").ruling.lines(), "must touch a window");
    assert_eq!(game.act(Shoot, &[thrower, target], "weapon=flamethrower", &[]).effects.len(), 3);
}

#[test]
fn a_chain_of_kills_takes_friends_unless_the_club_spares_them() {
    let mut game = Game::new(&Ruleset::SIMPLES, Vec::new());
    let gunner = game.add([0.0, 0.0], 0, "Gun", "weapon=hmg");
    let (target, friend) = (game.add([8.0, 0.0], 1, "Foe", ""), game.add([8.0, 1.9], 0, "Scout", ""));
    game.add([8.0, -2.1], 1, "Foe", "");
    mentions(&game.ask(Shoot, &[gunner, target], "").ruling.lines(), "needs 2 crew");
    assert_eq!(game.ask(Shoot, &[gunner, target], "figures=2").caught, [friend]);
    game.rules.set("readings.s5_enemies_only", "true").unwrap();
    assert_eq!(fact(&game.ask(Shoot, &[gunner, target], "figures=2"), "nearby"), "0 (measured)");
}

#[test]
fn a_path_is_straight_unless_it_is_drawn() {
    let pieces = vec![piece(Kind::Wall, [2.0, -1.0, 2.3, 1.0]), piece(Kind::Rough, [3.0, -1.0, 4.0, 1.0])];
    let mut game = Game::new(&Ruleset::SIMPLES, pieces);
    let man = game.add([0.0, 0.0], 0, "Scout", "");
    let facts = |path: &[[f64; 2]]| {
        let proposal = game.propose(&along(&game, man, path, ""));
        ["distance", "ground", "obstacles"].map(|name| fact(&proposal, name).replace(" (measured)", ""))
    };
    assert_eq!(facts(&[[6.0, 0.0]]), ["6in", "rough", "1"]);
    assert_eq!(facts(&[[0.0, 0.0], [3.0, 4.0], [6.0, 0.0]]), ["10in", "open", "0"]);
    assert_eq!(game.field().allowance_in(man), Some([5.0, 10.0]));
    let check = game.shift(man, [6.0, 0.0]);
    assert_eq!((check.allowance_in, check.overlong), (Some(2.5), true));
}

#[test]
fn a_front_comes_from_the_last_move_until_a_player_sets_it() {
    let mut game = Game::new(&Ruleset::BLAZE_AWAY, Vec::new());
    let hull = BaseSpec { shape: Shape::Rect, size_in: [3.0, 1.5] }.at(TablePoint::new(10.0, 0.0), 0.0);
    let (tank, gun, flanker) = (game.place(Base::declared(hull, 0.0)), game.stand(0.0, 0.0), game.stand(10.0, 9.0));
    game.enlist(tank, 1, "Panzer", "kind=medium-tank armour=c");
    let arcs = |game: &Game| [gun, flanker].map(|unit| fact(&game.ask(Shoot, &[unit, tank], ""), "arc"));
    assert_eq!(arcs(&game), ["front (assumed)", "side (measured)"]);
    game.placed(tank).came_from = Some(TablePoint::new(7.0, 4.0));
    assert_eq!(
        (arcs(&game), game.field().front_deg(tank)),
        (["rear (measured)", "side (measured)"].map(String::from), Some(0.0))
    );
    game.placed(tank).front_deg = Some(90.0);
    assert_eq!(arcs(&game), ["side (measured)", "front (measured)"]);
}

#[test]
fn a_squad_fires_with_the_figures_in_range_and_sight() {
    let mut game = Game::new(&Ruleset::BATTLERS, vec![piece(Kind::Building, [2.0, 4.0, 5.0, 9.0])]);
    let squad = [[0.0, 0.0], [0.0, -2.0], [-5.0, 0.0], [0.0, 7.0]].map(|at| game.add(at, 0, "Section", ""));
    let target = game.add([15.0, 0.0], 1, "Gruppe", "");
    let volley = game.ask(Shoot, &[squad[0], target], "");
    assert_eq!((fact(&volley, "figures"), volley.joining), ("2 (measured)".into(), vec![squad[1]]));
    assert_eq!(game.field().hit_chances(squad[0]), [(target, Some(Forecast::Expected(0.75, "casualties")))]);
}

#[test]
fn a_template_catches_bases_partly_under_it_where_it_lands() {
    let mut game = Game::new(&Ruleset::BATTLERS, vec![piece(Kind::Trench, [8.0, 2.0, 14.0, 6.0])]);
    let mortar = game.add([0.0, 0.0], 0, "Mortar", "weapon=mortar");
    _ = [[10.0, 0.0], [10.0, 4.0], [11.4, 4.0], [10.0, 5.6]].map(|at| game.add(at, 1, "Gruppe", ""));
    let effect = game.play(&game.aimed(Barrage, mortar, [10.0, 0.0], ""), &[4, 90]).follow_ups.remove(0).1;
    let proposal = game.propose(&effect);
    assert_eq!([fact(&proposal, "under_template"), fact(&proposal, "cover")], ["2 (measured)", "hard (measured)"]);
    game.rules.set("general.g8_centre_must_be_under", "true").unwrap();
    assert_eq!(game.propose(&effect).caught, [UnitId(3)]);
}

#[test]
fn works_stop_infantry_and_are_crushed_shot_or_suffered() {
    let wire = [piece(Kind::Wire, [2.0, -1.5, 2.5, 1.5]), piece(Kind::Wire, [2.0, 8.5, 2.5, 11.5])];
    let hazards = [piece(Kind::Mines, [4.0, -3.0, 10.0, 3.0]), piece(Kind::TankObstacle, [11.0, -1.5, 11.3, 1.5])];
    let mut game = Game::new(&Ruleset::D6, [wire, hazards].concat());
    let (foot, tank) =
        (game.add([0.0, 1.0], 0, "Able", ""), game.add([0.0, 0.0], 0, "Tanks", "kind=light-tank pips=3"));
    let cross = along(&game, foot, &[[3.0, 1.0]], "");
    mentions(&game.propose(&cross).ruling.lines(), "wire stops infantry");
    let cut = game.play(&game.aimed(Demolish, tank, [2.2, 10.0], ""), &[6, 6, 1]);
    mentions(&cut.summary, "1 hit point left");
    game.step_to("Turn 2, Allies: Movement");
    game.shift(tank, [11.8, 0.0]);
    assert_eq!(game.propose(&cross).ruling.refusal, None);
    game.play(&game.next_order(), &[6, 1, 1, 1, 1, 1, 1, 1, 1, 1]);
    game.play(&game.next_order(), &[4]);
    assert_eq!(game.status(tank), "pips 2, moved, immobilised");
}

#[test]
fn an_aircraft_turns_only_so_far_and_has_three_shots_a_pip() {
    let mut game = Game::new(&Ruleset::D6, Vec::new());
    let plane = game.add([0.0, 0.0], 0, "Air", "kind=aircraft pips=2");
    let [_, target] = [[20.0, 0.4], [20.0, 0.0]].map(|at| game.add(at, 1, "Foe", ""));
    mentions(
        &game.propose(&along(&game, plane, &[[0.0, 0.0], [8.0, 0.0], [8.0, 8.0]], "")).ruling.notes,
        "turns 90 degrees",
    );
    assert_eq!(game.play(&game.field().attack(plane, target), &[]).follow_ups.len(), 1);
    assert_eq!(game.status(plane), "shots left 5, fired");
}

#[test]
fn friends_height_and_facing_count_in_ostfront() {
    let mut game = Game::new(
        &Ruleset::OSTFRONT,
        vec![piece(Kind::Hill, [5.0, 5.0, 9.0, 9.0]), piece(Kind::Hedge, [-2.0, 2.0, 2.0, 2.5])],
    );
    let [squad, friend, lookout] = [[0.0, 0.0], [3.0, 0.0], [7.0, 5.5]].map(|at| game.add(at, 0, "Rota", ""));
    let enemy = game.add([7.0, 0.0], 1, "Foe", "");
    mentions(&game.ask(Shoot, &[squad, enemy], "").ruling.lines(), "a friend stands in the line");
    game.enlist(friend, 0, "Rota", "dug_in=yes");
    assert_eq!(game.ask(Shoot, &[squad, enemy], "").ruling.refusal, None);
    assert_eq!(game.act(Spot, &[lookout, enemy], "", &[]).outcome["rows_up"], "-1");
    game.step_to("Turn 1, Allies: Movement");
    game.shift(squad, [0.0, 3.0]);
    game.placed(squad).front_deg = Some(0.0);
    // Half of 150 m for turning, less 3 x 10 m for the hedge.
    let late = game.act(Move, &[squad], "", &[3]);
    assert_eq!([&late.outcome["allowance"], &late.outcome["reaches"]], ["45m", "false"]);
}

#[test]
fn command_may_run_along_a_chain_to_the_hq_and_a_lost_one_is_replaced() {
    let mut game = Game::new(&Ruleset::OSTFRONT, Vec::new());
    let hq = game.add([0.0, 0.0], 0, "Rota", "kind=hq");
    let squads = [6.5, 11.0, 20.0, 22.0].map(|x| game.add([x, 0.0], 0, "Rota", ""));
    let staff = game.add([0.0, 20.0], 0, "Staff", "kind=hq level=battalion");
    let stray =
        |game: &Game| squads.map(|unit| fact(&game.ask(Command, &[unit], ""), "out_of_command") == "true (measured)");
    assert_eq!(stray(&game), [false; 4]);
    game.rules.set("readings.o9_any_neighbour_commands", "false").unwrap();
    assert_eq!(stray(&game), [false, false, true, true]);
    game.apply(&[Effect::Lose { unit: hq }]);
    assert_eq!(stray(&game), [false; 4]);
    game.act(ReplaceHq, &[staff, squads[2]], "", &[]);
    (1..=5).for_each(|turn| game.step_to(&format!("Turn {turn}, Allies: Movement")));
    assert_eq!(stray(&game), [true, true, false, false]);
}

#[test]
fn anti_aircraft_fire_and_melee_leave_their_marks() {
    let mut game = Game::new(&Ruleset::BLAZE_AWAY, Vec::new());
    let (squad, plane) =
        (game.add([0.0, 0.0], 0, "Section", "weapon=smg"), game.add([9.0, 9.0], 1, "Stuka", "kind=aircraft"));
    let enemy = game.add([1.0, 0.0], 1, "Zug", "");
    game.play(&game.field().attack(squad, plane), &[17]);
    assert_eq!(game.status(plane), "driven off");
    game.act(OrderCard, &[enemy], "card=action", &[]);
    let melee = game.act(Melee, &[squad, enemy], "", &[4, 5]);
    assert_eq!([&melee.outcome["advantage"], &melee.outcome["winner"]], ["2", "attacker"]);
}

#[test]
fn the_quick_chances_are_those_of_each_proposal() {
    for ruleset in Ruleset::ALL {
        let pieces = vec![piece(Kind::Wall, [5.0, 0.0, 5.3, 4.0]), piece(Kind::Building, [4.0, 8.0, 6.0, 12.0])];
        let mut game = Game::new(ruleset, pieces);
        let shooter = game.add([0.0, 6.0], 0, "Ours", if *ruleset == Ruleset::D6 { "weapon=hmg" } else { "" });
        (0..40).for_each(|index| _ = game.stand(2.5 + 4.0 * f64::from(index % 8), 3.1 * f64::from(index / 8)));
        let number = |(Forecast::Chance(number) | Forecast::Expected(number, _))| number;
        let chances: Vec<_> =
            game.field().hit_chances(shooter).into_iter().map(|(unit, it)| (unit, it.map(number))).collect();
        assert!(chances.iter().any(|it| it.1.is_none()) && chances.iter().any(|it| it.1 > Some(0.0)), "{ruleset}");
        for (target, chance) in chances {
            let ruling = game.ask(Shoot, &[shooter, target], "").ruling;
            let exact = ruling.toll().map(|it| it.0).or(ruling.chance().map(|(_, chance)| chance));
            assert_eq!(
                chance.map(|it| (it * 1e9).round()),
                exact.map(|it| (it * 1e9).round()),
                "{ruleset} at {target}"
            );
        }
    }
}

#[test]
fn a_weapon_that_the_players_name_chooses_the_action() {
    let mut game = Game::new(&Ruleset::BLAZE_AWAY, Vec::new());
    let (tank, foe) = (game.add([0.0, 0.0], 0, "Tank", "weapon=cannon"), game.add([6.0, 0.0], 1, "Zug", ""));
    let order = |overrides| game.field().attack_with(tank, foe, game.declared(overrides).collect());
    let actions = ["", "weapon=cannon", "weapon=mortar", "weapon=lmg", "target.armour=c"].map(|it| order(it).action);
    assert_eq!(actions, [Bombard, Shoot, Bombard, Shoot, Shoot]);
    assert_eq!(order("cover=soft").overrides.len(), 1);
}

#[test]
fn dummies_and_cards_are_kept_from_the_other_side() {
    let mut game = Game::new(&Ruleset::BLAZE_AWAY, Vec::new());
    let unit = game.add([0.0, 0.0], 0, "Section", "dummy=yes");
    let charger = game.add([9.0, 0.0], 0, "Sabres", "");
    game.step_to("Turn 1: Order cards");
    game.act(OrderCard, &[unit], "card=prone", &[]);
    game.act(OrderCard, &[charger], "card=charge", &[]);
    let viewers = [Some(0), Some(1), None];
    let veil = |game: &Game, side| Veil::new(side, (&game.forces, &game.battle), (&game.forces, &game.battle)).unwrap();
    let prone = |(_, value): &(Key, Value)| *value == Card::Prone.into();
    let cards =
        |game: &Game| viewers.map(|side| veil(game, side).battle(&game.battle).markers(unit).filter(prone).count());
    assert_eq!(
        viewers.map(|side| veil(&game, side).forces(&game.forces).units[0].sheet.flag(Key::Dummy)),
        [true, false, false]
    );
    game.step_to("Turn 1: Charge");
    assert_eq!(cards(&game), [1, 0, 0]);
    game.step_to("Turn 1: Prone");
    assert_eq!(cards(&game), [1, 1, 1]);
}

#[test]
fn damage_stays_with_its_piece_and_the_first_games_name_it_by_a_corner() {
    let wires = [0.0, 10.0].map(|y| piece(Kind::Wire, [2.0, y - 1.5, 2.5, y + 1.5]));
    let mut game = Game::new(&Ruleset::D6, wires.into());
    let tank = game.add([0.0, 5.0], 0, "Tanks", "kind=light-tank");
    game.apply(&[serde_json::from_str(r#"{"effect": "works", "corner": [2.0, -1.5], "hit_points": 1}"#).unwrap()]);
    game.play(&game.aimed(Demolish, tank, [2.2, 10.0], ""), &[6, 1, 1, 1]);
    let nudged = piece(Kind::Wire, [2.1, 8.5, 2.6, 11.5]);
    game.terrain.replace(Piece { id: game.terrain.pieces()[1].id, ..nudged });
    let left = [0.0, 10.0].map(|y| fact(&game.propose(&game.aimed(Demolish, tank, [2.2, y], "")), "target.pips"));
    assert_eq!(left, ["1 (roster)", "2 (roster)"]);
}

#[test]
fn a_value_that_is_not_of_its_fact_is_refused_and_not_taken_for_the_default() {
    let mut game = Game::new(&Ruleset::SIMPLES, Vec::new());
    let order = Order::new(Shoot, Some(game.stand(0.0, 0.0)), Some(game.stand(5.0, 0.0)));
    for (key, value) in [(Key::Cover, Value::from(Weapon::Rifle)), (Key::LineOfSight, 1.into())] {
        let ruling = game.propose(&order.clone().with(Fact::Measured(key), value)).ruling;
        mentions(&[ruling.refusal.unwrap()], key.name());
    }
}
