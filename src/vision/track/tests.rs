use super::simulation::{GREY, KHAKI, World, camera, squad};
use crate::table::{Base, Change, Correction, Footprint, Presence};
use crate::units::{TablePoint, UnitId};

const TABLE_IN: [f64; 2] = [22.0, 14.0];
const OFF_THE_TABLE: [f64; 2] = [900.0, 0.0];

/// Five riflemen in khaki and three in grey, with a photo of the empty table and then without.
fn both_ways(play: impl Fn(&mut World)) {
    for knows_empty_table in [true, false] {
        let khaki = squad(KHAKI, &[[3.0, 3.0], [4.5, 3.4], [3.2, 4.6], [5.8, 2.6], [4.8, 5.1]]);
        let grey = squad(GREY, &[[17.0, 10.0], [18.4, 10.5], [17.3, 11.6]]);
        println!("with the empty table: {knows_empty_table}");
        play(&mut World::new(TABLE_IN, [khaki, grey].concat(), knows_empty_table));
    }
}

#[test]
fn a_squad_keeps_its_identities_and_only_its_ground_is_scanned() {
    both_ways(|world| {
        // Each lands nearer to where a comrade stood than to his own place.
        let steps = [[1.7, 0.5], [1.5, 0.7], [1.6, 0.0], [1.8, 0.6], [1.4, 0.5]];
        steps.into_iter().enumerate().for_each(|(index, step)| world.shift(index, step));
        let update = world.look();
        assert_eq!((world.movers(), update.appeared.len()), (vec![0, 1, 2, 3, 4], 0));
        for (index, [dx, dy]) in steps.into_iter().enumerate() {
            assert!((world.unit(index).moved_in - f64::hypot(dx, dy)).abs() < 0.125, "{index}: {update:?}");
        }
        assert!(*world.scanned.lock().unwrap() < TABLE_IN[0] * TABLE_IN[1] / 5.0, "{:?}", world.scanned);
    });
}

#[test]
fn enemies_who_pass_each_other_are_told_apart_by_their_uniforms() {
    let mut world = World::new(TABLE_IN, [squad(KHAKI, &[[8.0, 7.0]]), squad(GREY, &[[12.0, 7.0]])].concat(), true);
    world.shift(0, [3.0, 2.0]);
    world.shift(1, [-3.0, 2.0]);
    assert!(world.look().doubts.is_empty());
    assert!(world.error_in(0) < 0.1 && world.error_in(1) < 0.1);
}

#[test]
fn a_move_far_beyond_any_allowance_is_still_a_move() {
    let mut world = World::new([36.0, 8.0], squad(KHAKI, &[[2.0, 4.0]]), true);
    world.shift(0, [29.0, 0.0]);
    world.look();
    assert_eq!(world.movers(), [0]);
}

#[test]
fn two_riflemen_who_could_be_either_way_round_raise_a_doubt() {
    let mut world = World::new(TABLE_IN, squad(KHAKI, &[[8.0, 6.3], [8.0, 7.7]]), true);
    world.shift(0, [4.0, 0.7]);
    world.shift(1, [5.5, -0.7]);
    assert_eq!((world.look().doubts, world.movers()), (vec![[1, 2].map(UnitId)], vec![0, 1]));
}

#[test]
fn a_unit_that_stays_never_moves_and_its_place_gets_better() {
    let places: Vec<_> =
        (0..12).map(|index| [1.0 + 1.2 * f64::from(index % 4), 1.0 + 1.3 * f64::from(index / 4)]).collect();
    let mut world = World::new([6.0, 5.0], squad(KHAKI, &places), true);
    let error = |world: &World| (0..12).map(|index| world.error_in(index)).sum::<f64>();
    let (first_error, first_spread) = (error(&world), world.unit(0).base.spread.centre_in);
    for _ in 0..40 {
        assert!(world.look().changes.iter().all(|change| matches!(change, Change::Refined { .. })));
    }
    assert!(error(&world) < 0.7 * first_error && world.unit(0).base.spread.centre_in < first_spread);
}

#[test]
fn a_nudge_is_a_move() {
    both_ways(|world| {
        world.shift(5, [0.0, -0.3]);
        world.look();
        assert_eq!(world.movers(), [5]);
    });
}

#[test]
fn an_arm_hides_units_and_a_casualty_under_it_is_noticed_when_it_has_gone() {
    both_ways(|world| {
        world.arm = Some([2.0, -9.0, 5.2, 6.0]);
        assert!(world.look().obstructed);
        assert_eq!((world.those(Presence::Hidden), world.those(Presence::Missing)), (vec![0, 1, 2, 4], vec![]));
        world.shift(2, OFF_THE_TABLE);
        for _ in 0..3 {
            world.look();
            assert_eq!(world.troops.on_table().count(), 8);
        }
        world.arm = None;
        world.look();
        assert_eq!((world.those(Presence::Hidden), world.those(Presence::Missing)), (vec![], vec![2]));
        assert_eq!((world.movers(), world.troops.all().count()), (vec![], 8));
    });
}

#[test]
fn a_player_who_leans_on_the_edge_holds_up_nothing_far_from_him() {
    both_ways(|world| {
        world.arm = Some([17.0, -9.0, 21.0, 3.0]);
        world.shift(2, OFF_THE_TABLE);
        assert!(!world.look().obstructed);
        assert_eq!((world.those(Presence::Missing), world.troops.all().count()), (vec![2], 8));
    });
}

#[test]
fn a_unit_in_the_hand_for_one_photo_comes_back_as_itself() {
    both_ways(|world| {
        world.shift(6, OFF_THE_TABLE);
        world.look();
        assert_eq!(world.those(Presence::Missing), [6]);
        world.miniatures[6].at = TablePoint::new(15.0, 8.0);
        world.look();
        assert_eq!((world.movers(), world.troops.on_table().count()), (vec![6], 8));
    });
}

#[test]
fn a_reinforcement_is_a_new_unit_and_not_the_enemy_who_fell() {
    both_ways(|world| {
        world.shift(7, OFF_THE_TABLE);
        world.miniatures.extend(squad(KHAKI, &[[1.0, 12.0]]));
        world.look();
        assert_eq!((world.those(Presence::Missing), world.movers()), (vec![7], vec![]));
        assert!(world.error_in(8) < 0.1);
    });
}

#[test]
fn neither_a_bump_nor_a_lamp_moves_anyone_or_hides_a_casualty() {
    both_ways(|world| {
        world.calibration = camera(TABLE_IN, [0.63, -0.41]);
        assert!(world.look().camera_moved);
        assert_eq!((world.movers(), world.those(Presence::Seen).len()), (vec![], 8));
        world.light = |at| [1.0, 0.85, 0.6].map(|share| share * (0.6 + 0.03 * at.x));
        world.shift(3, OFF_THE_TABLE);
        assert!(!world.look().obstructed);
        assert_eq!(
            (world.movers(), world.those(Presence::Seen).len(), world.those(Presence::Missing)),
            (vec![], 7, vec![3])
        );
    });
}

#[test]
fn a_base_that_the_scan_misses_is_no_casualty_whether_it_stays_or_moves() {
    both_ways(|world| {
        world.miniatures.iter_mut().for_each(|it| it.overlooked = true);
        world.shift(5, [-3.0, -2.0]);
        world.look();
        assert_eq!((world.movers(), world.those(Presence::Seen).len()), (vec![5], 8));
    });
}

#[test]
fn a_doubtful_base_must_be_found_twice_and_is_no_casualty_when_it_goes() {
    both_ways(|world| {
        world.clutter = vec![TablePoint::new(11.0, 7.0)];
        assert!(world.look().appeared.is_empty());
        assert_eq!(world.look().appeared.len(), 1);
        world.clutter.clear();
        world.look();
        assert_eq!(world.troops.all().count(), 8);
    });
}

#[test]
fn corrections_outlive_later_frames() {
    both_ways(|world| {
        let placed = |x, y| Base::declared(Footprint::round(TablePoint::new(x, y), 1.0), 0.0);
        world.shift(5, OFF_THE_TABLE);
        world.shift(6, OFF_THE_TABLE);
        world.look();
        for correction in [
            Correction::Place { unit: UnitId(1), base: placed(3.2, 3.0) },
            Correction::Drop { unit: UnitId(2) },
            Correction::Remove { unit: UnitId(3) },
            Correction::Swap { units: [4, 5].map(UnitId) },
            Correction::Restore { unit: UnitId(6) },
            Correction::Move { unit: UnitId(7), base: placed(12.0, 3.0) },
        ] {
            world.troops.correct(&correction);
        }
        for frame in 0..12 {
            world.calibration = camera(TABLE_IN, [0.3 * f64::from(frame / 6), 0.0]);
            let update = world.look();
            assert!(update.appeared.is_empty() && world.movers().is_empty(), "{frame}: {:?}", update.changes);
        }
        let places: Vec<_> =
            world.troops.on_table().map(|unit| (unit.id.0, (unit.base.footprint.at.x * 5.0).round() / 5.0)).collect();
        assert_eq!(places[..5], [(1, 3.2), (4, 4.8), (5, 5.8), (6, 17.0), (7, 12.0)]);
        world.shift(0, [0.0, 5.0]);
        world.look();
        assert_eq!(world.movers(), [0]);
    });
}

#[test]
fn a_thousand_units_are_followed() {
    let places: Vec<_> =
        (0..1000).map(|index| [1.0 + 1.2 * f64::from(index % 40), 1.0 + 1.2 * f64::from(index / 40)]).collect();
    // Neighbours differ a little, as painted men do. Exact copies would be told apart by how they fall on the pixels.
    let mut men = squad(KHAKI, &places);
    men.iter_mut().zip([0.0, 15.0, 30.0].into_iter().cycle()).for_each(|(man, bluer)| man.uniform[2] += bluer);
    let mut world = World::new([49.0, 34.0], men, true);
    (960..1000).for_each(|index| world.shift(index, [0.2, 2.5]));
    world.look();
    assert_eq!(world.movers(), (960..1000).collect::<Vec<_>>());
    let astray = (0..1000).map(|index| (index, world.error_in(index))).filter(|it| it.1 >= 0.1);
    assert_eq!(Vec::from_iter(astray), []);
}

#[test]
fn from_a_new_side_a_unit_that_may_have_left_the_frame_is_hidden_until_a_photo_shows_that_it_is_gone() {
    both_ways(|world| {
        // The grey men are out of this frame, and the khaki man who has gone may have joined them.
        world.calibration = camera(TABLE_IN, [-13.0, 0.0]);
        world.shift(3, OFF_THE_TABLE);
        world.shift(2, [0.0, 3.0]);
        world.look();
        assert_eq!((world.those(Presence::Hidden), world.movers()), (vec![3, 5, 6, 7], vec![2]));
        world.calibration = camera(TABLE_IN, [0.0; 2]);
        assert!(world.look().appeared.is_empty());
        assert_eq!((world.those(Presence::Missing), world.those(Presence::Hidden)), (vec![3], vec![]));
    });
}

#[test]
fn a_man_who_goes_indoors_with_his_squad_is_no_casualty_and_comes_out_as_himself() {
    both_ways(|world| {
        world.muster(&[(0, 0..5), (1, 5..8)]);
        world.build_house([9.3, 0.5, 13.0, 3.2]);
        [0, 1, 2, 4].into_iter().for_each(|index| world.shift(index, [4.0, 0.0]));
        world.shift(3, OFF_THE_TABLE);
        world.look();
        assert_eq!((world.those(Presence::Hidden), world.those(Presence::Missing)), (vec![3], vec![]));
        // A comrade falls, and is missing when the other comes out near where he stood.
        world.shift(4, OFF_THE_TABLE);
        world.look();
        world.miniatures[3].at = TablePoint::new(10.5, 6.0);
        assert!(world.look().appeared.is_empty());
        assert_eq!((world.movers(), world.those(Presence::Missing)), (vec![3], vec![4]));
    });
}

#[test]
fn a_fallen_man_never_comes_back_in_the_enemys_uniform() {
    // Hardly to be told apart, as two drab armies are.
    let drab = [138.0, 120.0, 92.0];
    for is_mustered in [false, true] {
        let (ours, theirs) =
            (squad(KHAKI, &[[3.0, 3.0], [4.5, 3.4], [9.0, 7.0]]), squad(drab, &[[17.0, 10.0], [18.4, 10.5]]));
        let mut world = World::new(TABLE_IN, [ours, theirs].concat(), true);
        world.muster(if is_mustered { &[(0, 0..3), (1, 3..5)] } else { &[] });
        world.shift(2, OFF_THE_TABLE);
        world.look();
        world.miniatures.extend(squad(drab, &[[11.0, 7.0]]));
        world.look();
        assert_eq!(world.those(Presence::Missing), [2]);
    }
}

#[test]
fn every_term_has_a_fitted_weight_and_every_weight_a_term() {
    let source = [include_str!("terms.rs"), include_str!("squad.rs"), include_str!("association.rs")].concat();
    let weights = super::choice::weights();
    let is_term = |name: &&str| {
        name.split_once(": ").is_some_and(|(fate, _)| weights.keys().any(|it| it.starts_with(&format!("{fate}:"))))
    };
    let unfitted =
        Vec::from_iter(source.split('"').skip(1).step_by(2).filter(is_term).filter(|it| !weights.contains_key(*it)));
    let unused = Vec::from_iter(weights.keys().filter(|it| !source.contains(&format!("\"{it}\""))));
    assert!(unfitted.is_empty() && unused.is_empty(), "{unfitted:?} {unused:?}");
}

#[test]
fn a_later_photo_of_a_roll_speaks_for_a_doubtful_find_or_against_it() {
    let chance_of_clutter = |is_found_later: Option<bool>| {
        let mut world = World::new(TABLE_IN, squad(KHAKI, &[[3.0, 3.0], [4.5, 3.4], [3.2, 4.6]]), true);
        world.clutter = vec![TablePoint::new(11.0, 7.0)];
        let finds =
            |is_found: bool| if is_found { super::detector::Detector::scan(&world).unwrap() } else { Vec::new() };
        let later = is_found_later
            .map(|it| super::observation::Scanned { calibration: world.calibration.clone(), finds: finds(it) });
        world.later.extend(later);
        let choices = world.look().weighed.choices;
        choices.iter().filter(|it| it.fate == super::choice::Fate::Clutter).map(|it| it.chance).fold(0.0, f64::max)
    };
    let [found, unknown, unfound] = [Some(true), None, Some(false)].map(chance_of_clutter);
    assert!(found < unknown && unknown < unfound, "{found} {unknown} {unfound}");
}

/// The chances of the moves, once the camera has gone 8 in to the right and each of three men by his own step.
fn chances_from_a_new_place(steps: [[f64; 2]; 3]) -> Vec<f32> {
    let mut world = World::new(TABLE_IN, squad(KHAKI, &[[12.0, 5.0], [12.4, 6.6], [11.8, 8.1]]), false);
    world.calibration = camera(TABLE_IN, [8.0, 0.0]);
    steps.into_iter().enumerate().for_each(|(index, step)| world.shift(index, step));
    world.look().chances.into_values().collect()
}

#[test]
fn the_tops_of_a_tower_that_are_seen_from_a_new_place_are_not_said_to_have_moved() {
    // Whatever is 8 in high seems to go a quarter as far as the camera did, and the other way.
    let (towers, men) = (chances_from_a_new_place([[-2.0, 0.0]; 3]), chances_from_a_new_place([[2.0, 0.0]; 3]));
    assert!(towers.len() == 3 && towers.iter().all(|chance| *chance < 0.95), "{towers:?}");
    assert!(men.len() == 3 && men.iter().all(|chance| *chance >= 0.95), "{men:?}");
}

#[test]
fn a_lone_move_that_is_seen_from_a_new_place_on_unmapped_ground_is_only_a_question() {
    let alone = chances_from_a_new_place([[3.0, -1.0], [0.0; 2], [0.0; 2]]);
    assert!(matches!(alone[..], [chance] if chance < 0.95), "{alone:?}");
}
