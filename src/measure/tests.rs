use super::*;
use crate::files::Word;
use crate::table::fuzz::{TERRAIN, fuzz};
use crate::table::{Cover, Footprint, Kind, Opening, Piece, Shape, Spread, any_footprint, seeded};
use crate::units::{LengthUnit, TablePoint};
use proptest::prelude::*;
use rand::{RngExt, SeedableRng, rngs::ChaCha12Rng};
use serde_json::Value;
use std::path::Path;

fn man(x: f64, y: f64) -> Base {
    Base::declared(Footprint::round(TablePoint::new(x, y), 1.0), 0.0)
}

fn look(shooter: Base, target: Base, pieces: &[Piece]) -> Sighting {
    let terrain = Terrain::new(pieces.to_vec());
    let stood = |base: Base| Base { ground_in: terrain.ground_at(base.footprint.at), ..base };
    sight(&stood(shooter), &stood(target), &terrain, &[])
}

fn verdict(shooter: Base, target: Base, pieces: &[Piece]) -> (Sight, Cover) {
    let sighting = look(shooter, target, pieces);
    (sighting.sight, sighting.cover)
}

fn sight(shooter: &Base, target: &Base, terrain: &Terrain, others: &[Base]) -> Sighting {
    LineOfSight::new(shooter, terrain).sight(target, others)
}

#[test]
fn a_low_wall_hides_the_share_that_similar_triangles_give() {
    let sighting = look(man(0.0, 0.0), man(10.5, 0.0), &[Piece::block(Kind::Wall, 0.6, [7.7, -5.0, 8.0, 5.0])]);
    assert_eq!((sighting.sight, sighting.cover), (Sight::Partial, Cover::Hard));
    assert!((sighting.share_seen - 0.505).abs() < 0.01, "{sighting:?}");
    assert!(sighting.hidden_by[0].at.distance_to(TablePoint::new(8.0, 0.0)) < 0.05);
    assert_eq!(sighting.show(LengthUnit::Inch), "partial sight (50% seen past the wall), hard cover");
}

#[test]
fn a_shooter_fires_over_the_wall_that_he_stands_behind() {
    let wall = [Piece::block(Kind::Wall, 0.55, [0.5, -5.0, 0.85, 5.0])];
    assert_eq!(verdict(man(0.0, 0.0), man(12.0, 0.0), &wall), (Sight::Clear, Cover::None));
    assert_eq!(verdict(man(12.0, 0.0), man(0.0, 0.0), &wall), (Sight::Partial, Cover::Hard));
}

#[test]
fn neither_end_blocks_its_own_shot() {
    let units = [man(0.0, 0.0), man(7.0, 0.2), man(10.0, 0.0), man(3.0, -0.3), man(5.0, 2.0), man(12.0, 0.0)];
    let sighting = sight(&units[0], &units[2], &Terrain::default(), &units);
    assert_eq!((sighting.sight, sighting.units_in_line), (Sight::Clear, vec![3, 1]));
}

#[test]
fn overlapping_bases_are_at_no_range_and_in_clear_sight() {
    let terrain = Terrain::new(vec![Piece::block(Kind::Wall, 2.0, [0.9, -5.0, 1.2, 5.0])]);
    for target in [man(0.0, 0.0), man(0.3, 0.0)] {
        let shot = between(&man(0.0, 0.0), &target, &terrain, &[target], None);
        assert_eq!((shot.range.inches, shot.sighting.sight), (0.0, Sight::Clear));
    }
}

#[test]
fn a_wall_exactly_in_line_with_the_shot_gives_a_steady_answer() {
    for nudge in [-1e-3, -1e-12, 0.0, 1e-12, 1e-3] {
        for wall in [[4.0, -0.1, 9.0, 0.1], [4.0, 0.0, 9.0, 0.35]] {
            let wall = [Piece::block(Kind::Wall, 2.0, wall)];
            let sighting = look(man(0.0, nudge), man(10.0, -nudge), &wall);
            assert_eq!((sighting.sight, sighting.cover), (Sight::Partial, Cover::Hard));
            assert!((sighting.share_seen - 0.47).abs() < 0.05, "{sighting:?}");
        }
    }
}

#[test]
fn nobody_sees_through_a_crack_between_two_walls() {
    let walls = |x: f64, gap: f64| {
        [[x, -5.0, x + 0.3, -gap / 2.0], [x, gap / 2.0, x + 0.3, 5.0]].map(|at| Piece::block(Kind::Wall, 2.0, at))
    };
    for x in [0.5, 10.0, 19.0] {
        assert_eq!(look(man(0.0, 0.0), man(20.0, 0.0), &walls(x, 0.01)).sight, Sight::Blocked, "at {x}");
    }
    assert_eq!(look(man(0.0, 0.0), man(20.0, 0.0), &walls(19.0, 0.3)).sight, Sight::Partial);
}

#[test]
fn a_sliver_hidden_counts_for_nothing() {
    let corner = |y: f64| [Piece::block(Kind::Building, 3.0, [17.0, y, 19.0, 5.0])];
    assert_eq!(verdict(man(0.0, 0.0), man(20.0, 0.0), &corner(0.46)), (Sight::Clear, Cover::None));
    assert_eq!(verdict(man(0.0, 0.0), man(20.0, 0.0), &corner(0.3)), (Sight::Partial, Cover::Hard));
}

#[test]
fn a_u_shaped_wood_counts_only_its_arms() {
    let outline = [[2, 0], [4, 0], [4, 8], [8, 8], [8, 0], [10, 0], [10, 10], [2, 10]];
    let wood = [Piece::new(Kind::Woods, outline.map(|[x, y]| TablePoint::new(x.into(), y.into())).into())];
    let across = look(man(0.0, 4.0), man(12.0, 4.0), &wood);
    assert_eq!((across.sight, across.cover, across.woods_in), (Sight::Clear, Cover::Soft, 4.0));
    let into_the_bay = look(man(6.0, -5.0), man(6.0, 5.0), &wood);
    assert_eq!((into_the_bay.cover, into_the_bay.woods_in, into_the_bay.target_in), (Cover::None, 0.0, vec![]));
}

#[test]
fn a_hedge_on_the_tables_edge_hides_only_what_is_behind_it() {
    let hedge = [Piece::block(Kind::Hedge, 0.6, [5.0, -0.2, 12.0, 0.6])];
    assert_eq!(verdict(man(0.5, 1.2), man(15.0, 1.2), &hedge), (Sight::Clear, Cover::None));
    assert_eq!(verdict(man(0.5, 0.5), man(13.0, 0.5), &hedge), (Sight::Partial, Cover::Soft));
}

#[test]
fn a_unit_in_a_building_sees_and_is_seen_through_its_walls_until_openings_are_marked() {
    let mut house = [Piece::block(Kind::Building, 3.0, [0.0, 0.0, 4.0, 4.0])];
    let (inside, east, south) = (man(3.0, 2.0), man(12.0, 2.0), man(3.0, 12.0));
    assert_eq!(verdict(east, inside, &house), (Sight::Partial, Cover::Hard));
    assert_eq!(verdict(inside, south, &house), (Sight::Clear, Cover::None));
    assert_eq!(verdict(inside, man(1.0, 1.0), &house), (Sight::Clear, Cover::None));
    assert_eq!(look(man(-5.0, 2.0), east, &house).sight, Sight::Blocked);
    house[0].openings.push(Opening { at: TablePoint::new(4.1, 2.0), width_in: 0.75 });
    assert_eq!(verdict(east, inside, &house), (Sight::Partial, Cover::Hard));
    assert_eq!(verdict(inside, east, &house), (Sight::Clear, Cover::None));
    assert_eq!([look(inside, south, &house).sight, look(south, inside, &house).sight], [Sight::Blocked; 2]);
}

#[test]
fn a_hill_hides_those_far_back_on_it_and_lets_those_on_it_see_over_walls() {
    let hill = Piece::block(Kind::Hill, 2.0, [10.0, -5.0, 30.0, 5.0]);
    let seen = [10.4, 14.0, 25.0].map(|x| look(man(0.0, 0.0), man(x, 0.0), std::slice::from_ref(&hill)));
    assert_eq!(seen.each_ref().map(|it| it.sight), [Sight::Clear, Sight::Partial, Sight::Blocked]);
    assert_eq!(seen[0].higher, Higher::Target);
    let down = look(man(10.5, 0.0), man(0.0, 0.0), &[hill, Piece::block(Kind::Wall, 1.2, [6.0, -5.0, 6.3, 5.0])]);
    assert_eq!((down.sight, down.higher), (Sight::Clear, Higher::Shooter));
}

#[test]
fn a_piece_that_holds_only_the_shooter_gives_no_cover() {
    for kind in [Kind::Woods, Kind::Ruins, Kind::Building] {
        let piece = [Piece::block(kind, 2.5, [-2.0, -2.0, 3.0, 2.0])];
        assert_eq!(verdict(man(0.0, 0.0), man(12.0, 0.0), &piece), (Sight::Clear, Cover::None), "{kind}");
        assert_ne!(verdict(man(12.0, 0.0), man(0.0, 0.0), &piece).1, Cover::None, "{kind}");
    }
}

#[test]
fn the_other_wing_of_a_building_blocks_those_inside_it() {
    let corners = [[-1, -1], [1, -1], [1, 3], [5, 3], [5, -1], [7, -1], [7, 5], [-1, 5]];
    let wings = [Piece::new(Kind::Building, corners.map(|corner| corner.map(f64::from).into()).into())];
    assert_eq!(verdict(man(0.0, 0.0), man(12.0, 0.0), &wings).0, Sight::Blocked);
    assert_eq!(verdict(man(12.0, 0.0), man(0.0, 0.0), &wings).0, Sight::Blocked);
    assert_eq!(verdict(man(0.0, 0.0), man(6.0, 0.0), &wings), (Sight::Partial, Cover::Hard));
}

#[test]
fn the_part_of_a_wall_that_is_on_a_hill_is_raised_and_the_rest_is_not() {
    let pieces = [
        Piece::block(Kind::Hill, 1.0, [-2.0, -2.0, 12.0, 2.0]),
        Piece::block(Kind::Wall, 0.55, [9.0, -1.0, 9.3, 12.0]),
    ];
    for y in [0.0, 10.0] {
        let sighting = look(man(0.0, y), man(10.0, y), &pieces);
        assert!((sighting.share_seen - 0.46).abs() < 0.02 && sighting.cover == Cover::Hard, "{y}: {sighting:?}");
    }
}

#[test]
fn a_tier_flush_with_a_hills_side_stands_on_it_and_a_neighbour_does_not() {
    let hill = |sides| Piece::block(Kind::Hill, 0.5, sides);
    for tier in [[4.0, 2.0, 10.0, 8.0], [0.0, 0.0, 6.0, 6.0], [4.0, 4.0, 10.0, 10.0]] {
        let terrain = Terrain::new(vec![hill([0.0, 0.0, 10.0, 10.0]), hill(tier), hill([10.0, 2.0, 14.0, 8.0])]);
        assert_eq!([5.0, 12.0].map(|x| terrain.ground_at(TablePoint::new(x, 5.0))), [1.0, 0.5], "{tier:?}");
    }
}

#[test]
fn smoke_is_reported_and_a_trench_covers_only_those_in_it() {
    let smoke = [[2.0, -2.0, 5.0, 2.0], [4.0, -2.0, 6.0, 2.0]].map(|at| Piece::block(Kind::Smoke, 3.0, at));
    let sighting = look(man(0.0, 0.0), man(10.0, 0.0), &smoke);
    assert_eq!(
        (sighting.sight, sighting.cover, sighting.smoke_clouds, sighting.smoke_in),
        (Sight::Clear, Cover::None, 2, 4.0)
    );
    let trench = [Piece::block(Kind::Trench, 0.0, [4.0, -5.0, 6.0, 5.0])];
    assert_eq!([5.0, 10.0].map(|x| look(man(0.0, 0.0), man(x, 0.0), &trench).cover), [Cover::Hard, Cover::None]);
}

#[test]
fn a_route_lists_its_ground_and_obstacles() {
    let pieces = vec![
        Piece::block(Kind::Road, 0.0, [-1.0, -1.0, 11.0, 1.0]),
        Piece::block(Kind::Stream, 0.0, [4.0, -20.0, 5.0, 20.0]),
        Piece::block(Kind::Woods, 3.0, [8.0, 3.0, 12.0, 7.0]),
        Piece::block(Kind::Building, 3.0, [0.0, 4.0, 2.0, 6.0]),
    ];
    let walk =
        |path: &[[f64; 2]]| route(&path.iter().map(|&at| at.into()).collect::<Vec<_>>(), &Terrain::new(pieces.clone()));
    let over_the_bridge = walk(&[[0.0, 0.0], [10.0, 0.0]]);
    assert!(over_the_bridge.all_on_road() && over_the_bridge.obstacles().is_empty());
    let round = walk(&[[10.0, 0.0], [10.0, 5.0], [1.0, 5.0]]);
    assert_eq!((round.length_in, round.inches_in(Kind::is_rough), round.heading_deg), (14.0, 4.0, Some(180.0)));
    assert_eq!((round.all_on_road(), round.obstacles()), (false, vec![Kind::Stream, Kind::Building]));
}

#[test]
fn the_interval_holds_nineteen_times_in_twenty() {
    let mut random = ChaCha12Rng::seed_from_u64(7);
    let mut normal = |sigma: f64| sigma * ((0..12).map(|_| random.random::<f64>()).sum::<f64>() - 6.0);
    let spread = Spread { centre_in: 0.02, radius_in: 0.01, angle_deg: 1.5, ground_in: 0.0 };
    let hull = Footprint { shape: Shape::Rect, size_in: [3.2, 1.6], at: TablePoint::new(9.0, 4.0), angle_deg: 70.0 };
    let truths = [man(0.0, 0.0).footprint, hull];
    let held = (0..2000).filter(|_| {
        let [a, b] = truths.map(|truth| {
            let grown = 2.0 * normal(spread.radius_in);
            let at = truth.at.offset(normal(spread.centre_in), normal(spread.centre_in));
            let angle_deg = truth.angle_deg + normal(spread.angle_deg);
            Base {
                spread,
                ..Base::declared(
                    Footprint { at, angle_deg, size_in: truth.size_in.map(|side| side + grown), ..truth },
                    0.0,
                )
            }
        });
        let measured = Ruler::new(None).range(&a, &b);
        (measured.inches - truths[0].gap_to(&truths[1])).abs() <= measured.uncertainty_in
    });
    let held = held.count();
    assert!((1860..=1940).contains(&held), "{held} of 2000");
}

#[test]
fn a_measurement_has_the_keys_that_scripts_read() {
    let shot = between(&man(0.0, 0.0), &man(4.0, 0.0), &Terrain::default(), &[], None);
    let json = serde_json::json!(shot);
    assert_eq!((&json["distance_in"], &json["uncertainty_in"]), (&3.0.into(), &0.0.into()));
    assert_eq!((&json["sight"], &json["cover"]), (&"clear".into(), &"none".into()));
    assert_eq!(serde_json::from_value::<Measurement>(json).unwrap(), shot);
}

/// How many of a rendered scene's sight cases are answered rightly, and how many were asked.
fn agreement(scene: &Path, jitter_in: f64, rounds: usize) -> (usize, usize) {
    let truth: Value = serde_json::from_slice(&std::fs::read(scene.join("truth.json")).unwrap()).unwrap();
    let terrain = crate::disk::parse(&scene.join("terrain.json"), Terrain::parse).unwrap();
    let units = truth["photos"][0]["units"].as_array().unwrap();
    let mut random = ChaCha12Rng::seed_from_u64(3);
    let mut base = |id: &Value| {
        let unit = units.iter().find(|unit| unit["id"] == *id).unwrap();
        let mut footprint: Footprint = serde_json::from_value(unit.clone()).unwrap();
        let (sin, cos) = random.random_range(0.0..std::f64::consts::TAU).sin_cos();
        footprint.at = footprint.at.offset(jitter_in * cos, jitter_in * sin);
        Base::declared(footprint, terrain.ground_at(footprint.at))
    };
    let cases = truth["sight"].as_array().unwrap();
    let right = cases.iter().cycle().take(cases.len() * rounds).filter(|case| {
        let answer = serde_json::json!(sight(&base(&case["pair"][0]), &base(&case["pair"][1]), &terrain, &[]));
        let right = answer["sight"] == case["sight"] && (case["cover"].is_null() || answer["cover"] == case["cover"]);
        if !right {
            println!("{}: expected {case}, got {answer}", scene.display());
        }
        right
    });
    (right.count(), cases.len() * rounds)
}

#[test]
fn sight_agrees_with_the_sample_games_truth() {
    let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("samples/crossroads");
    assert_eq!(agreement(&sample, 0.0, 1), (61, 61));
    let (right, asked) = agreement(&sample, 0.03, 10);
    assert!(right * 100 >= asked * 99, "{right} of {asked}");
}

#[test]
#[ignore = "needs SCENES, a folder of rendered scenes with their truth"]
fn sight_agrees_with_other_scenes() {
    let scenes: Vec<_> =
        std::fs::read_dir(std::env::var("SCENES").unwrap()).unwrap().map(|it| it.unwrap().path()).collect();
    for (jitter_in, rounds) in [(0.0, 1), (0.03, 10)] {
        let scores = scenes.iter().map(|scene| agreement(scene, jitter_in, rounds));
        let (right, asked) = scores.fold((0, 0), |sum, score| (sum.0 + score.0, sum.1 + score.1));
        println!("moved by {jitter_in} in: {right} of {asked}");
        assert!(right * 100 >= asked * 99);
    }
}

fn any_piece() -> impl Strategy<Value = Piece> {
    (0..Kind::ALL.len(), any_footprint(12.0), 0.0..3.0)
        .prop_map(|(kind, shape, height_in)| Piece { height_in, ..Piece::new(Kind::ALL[kind], shape.outline(8)) })
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn swapping_shooter_and_target_keeps_the_range(a in any_footprint(20.0), b in any_footprint(20.0)) {
        let spread = Spread { centre_in: 0.02, radius_in: 0.01, angle_deg: 2.0, ground_in: 0.1 };
        let [a, b] = [a, b].map(|footprint| Base { spread, ..Base::declared(footprint, 0.0) });
        let (there, back) = (Ruler::new(None).range(&a, &b), Ruler::new(None).range(&b, &a));
        prop_assert!((there.inches - back.inches).abs() < 1e-6);
        prop_assert!((there.uncertainty_in - back.uncertainty_in).abs() < 1e-4);
    }

    #[test]
    fn more_scenery_never_shows_more(a in any_footprint(12.0), b in any_footprint(12.0), pieces in prop::collection::vec(any_piece(), 1..12)) {
        let [a, b] = [a, b].map(|footprint| Base::declared(footprint, 0.0));
        let fewer = sight(&a, &b, &Terrain::new(pieces[1..].to_vec()), &[]);
        let more = sight(&a, &b, &Terrain::new(pieces), &[]);
        prop_assert!((0.0..=1.0).contains(&more.share_seen));
        prop_assert!(more.share_seen <= fewer.share_seen + 1e-9 && more.cover >= fewer.cover);
        prop_assert_eq!(more.sight == Sight::Clear, more.hidden_by.is_empty());
    }

    #[test]
    fn turning_the_whole_table_changes_nothing(a in any_footprint(12.0), b in any_footprint(12.0), pieces in prop::collection::vec(any_piece(), 0..8), turn in 0.0..360.0_f64) {
        let (sin, cos) = turn.to_radians().sin_cos();
        let point = |at: &TablePoint| TablePoint::new(at.x * cos - at.y * sin + 5.0, at.x * sin + at.y * cos);
        let base = |it: Footprint| Base::declared(Footprint { at: point(&it.at), angle_deg: it.angle_deg + turn, ..it }, 0.0);
        let turned: Vec<_> = pieces.iter().map(|it| Piece { outline: it.outline.iter().map(point).collect(), ..it.clone() }).collect();
        let (before, after) = (look(Base::declared(a, 0.0), Base::declared(b, 0.0), &pieces), look(base(a), base(b), &turned));
        prop_assert_eq!((before.sight, before.cover), (after.sight, after.cover));
        prop_assert!((before.share_seen - after.share_seen).abs() < 0.03 && (before.woods_in - after.woods_in).abs() < 1e-6);
    }
}

#[test]
fn mistyped_terrain_is_refused_or_can_be_saved_and_measured() {
    fuzz(TERRAIN, 25, |text, place| {
        let Ok(terrain) = Terrain::parse(text) else { return false };
        assert_eq!(Terrain::parse(&terrain.to_json()).unwrap(), terrain);
        let base = |at: [f64; 2]| Base::declared(Footprint::round(at.into(), 1.0), terrain.ground_at(at.into()));
        let sighting = sight(&base(place), &base([14.0, 11.0]), &terrain, &[]);
        assert!((0.0..=1.0).contains(&sighting.share_seen), "{sighting:?}");
        true
    });
}
