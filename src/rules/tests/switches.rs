//! Every switch, off and on, against answers worked by hand.

use super::*;
use Action::*;
use serde_json::{Value as Json, json};

/// The switch, an action with its overrides, a part of the proposal, and that part off and on. Empty is no chance.
type Row = (&'static str, Action, &'static str, &'static str, [&'static str; 2]);

/// In place of overrides: the enemy was spotted, but begins his turn behind a deep wood.
const IN_DEEP_WOODS: &str = "in deep woods";

const ON_A_TOWER: &str = "24 in up";

#[rustfmt::skip]
const ROWS: &[(Ruleset, &[Row])] = &[
    (Ruleset::SIMPLES, &[
        ("g2_edge_in_farther_band", Shoot, "weapon=lmg range=24", "kills/1", ["1/3", ""]),
        ("g3_centre_to_centre", Shoot, "", "facts/range", ["7in", "8in"]),
        ("g6_best_face_always_succeeds", Shoot, "range=18 cover=hard", "kills/1", ["", "1/6"]),
        ("g7_friends_block_fire", Shoot, "weapon=lmg friend_in_line=exposed", "kills/1", ["1/2", ""]),
        ("g10_any_depth_of_woods", Shoot, IN_DEEP_WOODS, "facts/line_of_sight", ["false", "true"]),
        ("g12_along_the_slope", Shoot, ON_A_TOWER, "facts/range", ["7in", "25in"]),
        ("s1_penalty_only_beyond_half", Shoot, "range=12", "kills/1", ["1/6", "1/3"]),
        // Both others at once, or one and then the other: 1/2 x (1/4 + 1/2 x 1/2).
        ("s5_kills_spread", Shoot, "weapon=hmg figures=2 nearby=2", "kills/3", ["1/8", "1/4"]),
        // A miss, or a kill and then a 1 or 2, or a kill, a 3 and a miss: 1/2 x (1/3 + 1/6 x 1/2).
        ("s5_stop_at_first_low_die", Shoot, "weapon=hmg figures=2 nearby=2", "kills/1", ["1/8", "5/24"]),
        ("s5_enemies_only", Shoot, "weapon=hmg figures=2", "facts/nearby", ["1", "0"]),
        ("s6_grenades_take_modifiers", Shoot, "weapon=grenade range=2 cover=hard", "kills/0", ["1/2", "2/3"]),
        ("g4_grenades_lobbed_unseen", Shoot, "weapon=grenade range=2 line_of_sight=no", "kills/0", ["", "1/2"]),
        ("s10_flamethrower_only_at_rooms", Shoot, "weapon=flamethrower range=3", "kills/1", ["1", ""]),
        ("s11_worst_penalty_only", Move, "ground=rough obstacles=1", "allowance/4in", ["", "1/6"]),
        ("s15_men_act_again", Shoot, "", "warnings", ["1", "0"]),
    ]),
    (Ruleset::D6, &[
        ("g8_centre_must_be_under", Barrage, "weapon=medium-artillery", "caught", ["2", "1"]),
        ("d3_firepower_per_pip", Shoot, "range=3 pips=2 target.spotted=yes", "hits/0", ["5/6", "25/36"]),
        ("d4_always_one_die", Shoot, "range=9 target.spotted=yes", "hits/1", ["", "1/6"]),
        ("d5_any_weapon_harms_tanks", Shoot, "range=3 target.kind=light-tank target.spotted=yes", "hits/1", ["", "1/6"]),
        ("d9_cover_or_defilade", Bombard, "weapon=mortar cover=hard target.hull_down=yes", "hits/3", ["", "1/216"]),
        ("d11_natural_one_spots", Spot, "range=20 terrain=woods", "spotted/true", ["", "1/6"]),
        ("d17_always_pay_the_fraction", Move, "enemy_in_sight=yes defilade=enter", "allowance/1.5in", ["", "1"]),
        ("d21_spotted_for_good", Shoot, IN_DEEP_WOODS, "facts/target.spotted", ["false", "true"]),
        ("d20_fire_at_anything_in_sight", Shoot, "range=3", "hits/1", ["", "1/6"]),
    ]),
    (Ruleset::BATTLERS, &[
        ("b4_bunkers_always_hard", Shoot, "weapon=cannon target.kind=bunker", "hits/6", ["1/64", "1/46656"]),
        ("b10_two_morale_dice", Morale, "target.casualties=4", "holds/true", ["1/2", "11/12"]),
    ]),
    (Ruleset::OSTFRONT, &[
        ("o2_shift_per_obscuring_thing", Spot, "cover=soft smoke=2", "rows_up/3", ["", "1"]),
        ("o7_half_squads_cannot_barrage", Barrage, "kind=heavy-weapons half_squad=yes", "pinned/1", ["1", ""]),
        ("o9_any_neighbour_commands", Command, "", "facts/out_of_command", ["true", "false"]),
        ("o10_test_only_to_defend", Shoot, "range=8cm out_of_command=yes", "hits/1", ["1/4", "1/2"]),
    ]),
    (Ruleset::BLAZE_AWAY, &[
        ("z5_bonuses_add", Shoot, "weapon=mmg range=100", "hits/4", ["", "16/625"]),
        ("z16_reroll_draws", Melee, "range=0", "winner/draw", ["1/10", ""]),
    ]),
];

/// A man who has acted, with a mate beside him and his commander far off, faces an enemy with a friend beside that.
fn skirmish(ruleset: &Ruleset) -> (Game, [UnitId; 2]) {
    let mut game = Game::new(ruleset, Vec::new());
    let [man, _, _, commander] = [[0.0, 0.0], [0.0, 2.5], [8.0, 1.9], [40.0, 40.0]].map(|at| game.add(at, 0, "Us", ""));
    game.forces.profile_mut(commander).unwrap().sheet.set(Key::Commander, true);
    game.apply(&[Effect::flag(man, Key::Acted, true)]);
    let enemy = game.add([8.0, 0.0], 1, "Them", "");
    (game, [man, enemy])
}

fn part(proposal: &Proposal, pointer: &str) -> String {
    let mut parts = json!(proposal.ruling.odds);
    let facts = proposal.facts.iter().filter_map(|line| Some((line.fact.short_name(), line.value?.to_string())));
    parts["facts"] = facts.collect();
    parts["caught"] = proposal.caught.len().to_string().into();
    parts["warnings"] = proposal.warnings.len().to_string().into();
    parts.pointer(&format!("/{pointer}")).and_then(Json::as_str).unwrap_or("").into()
}

#[test]
fn each_switch_changes_what_it_says() {
    let all = Ruleset::ALL.iter().flat_map(|ruleset| HouseRules::standard(ruleset).switches());
    let mut untested: std::collections::BTreeSet<_> = all.map(|switch| switch.key).collect();
    for &(ref ruleset, rows) in ROWS {
        for &(name, action, overrides, pointer, expected) in rows {
            let key = untested.extract_if(.., |key| key.ends_with(name)).next().unwrap();
            let proposals = [false, true].map(|on| {
                let (mut game, ends) = skirmish(ruleset);
                game.rules.set(&key, &on.to_string()).unwrap();
                if overrides == IN_DEEP_WOODS {
                    game.terrain.add(Piece::block(crate::table::Kind::Woods, 3.0, [2.0, -3.0, 6.0, 5.0]));
                    game.apply(&[Effect::flag(ends[1], Key::Spotted, true), Effect::Lose { unit: UnitId(3) }]);
                    game.step_to(&format!(
                        "Turn 1, Axis: {}",
                        if *ruleset == Ruleset::D6 { "Movement" } else { "Move or shoot" }
                    ));
                }
                if overrides == ON_A_TOWER {
                    let base = Base { ground_in: 24.0, ..game.troops.get(ends[1]).unwrap().base };
                    game.troops.correct(&crate::table::Correction::Place { unit: ends[1], base });
                }
                game.ask(action, &ends, overrides.trim_start_matches(IN_DEEP_WOODS).trim_start_matches(ON_A_TOWER))
            });
            assert_eq!(proposals.each_ref().map(|proposal| part(proposal, pointer)), expected, "{name}");
            mentions(&proposals.map(|proposal| proposal.ruling.house).concat(), name);
        }
    }
    assert!(untested.is_empty(), "{untested:?}");
}

#[test]
fn a_club_chooses_the_side_that_defilade_leaves_open() {
    let (mut game, ends) = skirmish(&Ruleset::D6);
    let shot = "range=3 arc=side weapon=anti-tank target.kind=light-tank target.hull_down=yes target.spotted=yes";
    assert_eq!(part(&game.ask(Shoot, &ends, shot), "hits/0"), "25/36");
    game.rules.set("readings.d10_open_side", "side").unwrap();
    assert_eq!(part(&game.ask(Shoot, &ends, shot), "hits/0"), "125/216");
}
