use super::*;
use image::{Rgb, RgbImage};
use rand::{RngExt, SeedableRng, rngs::ChaCha12Rng};

/// What one frame shows, in pixels of a 640 x 360 picture.
#[derive(Clone, Copy, Default)]
struct Shot {
    /// How many of the three figures have been moved.
    moves: u32,
    /// The fingertips of arms that reach in from the bottom.
    arm: Option<[f32; 2]>,
    leaner: Option<[f32; 2]>,
    shake: [f32; 2],
    /// The phase of a lamp's bands.
    flicker: Option<f32>,
    darkening: f32,
}

fn frame(shot: Shot, seed: u32) -> RgbImage {
    let mut random = ChaCha12Rng::seed_from_u64(seed.into());
    let cover = |inside: f32| (inside + 0.5).clamp(0.0, 1.0);
    RgbImage::from_fn(640, 360, |column, row| {
        let (x, y) = (column as f32 + shot.shake[0], row as f32 + shot.shake[1]);
        let mut level = 110.0 + 30.0 * (x / 3.0).sin() * (y / 4.0).cos();
        let mut paint = |colour: f32, inside: f32| level += (colour - level) * cover(inside);
        paint(250.0, 12.0 - (x - 30.0).abs().max((y - 30.0).abs()));
        for figure in 0..3 {
            let at = [200.0 + 100.0 * figure as f32, if figure < shot.moves { 100.0 } else { 150.0 }];
            paint(30.0, 5.0 - (x - at[0]).hypot(y - at[1]));
        }
        for tip in shot.arm.iter().chain(&shot.leaner) {
            paint(200.0, (14.0 - (x - tip[0]).abs()).min(y - tip[1]));
        }
        let bands = shot.flicker.map_or(1.0, |phase| 1.0 + 0.08 * (y / 8.0 + phase).sin());
        Rgb([(level * bands * (1.0 - shot.darkening) + random.random_range(-5.0..5.0)) as u8; 3])
    })
}

/// Three rests of this many frames, with an arm that moves a figure for four frames between them.
fn game(rest: u32) -> Vec<Shot> {
    let reach = |moves, step: u32| Shot { moves, arm: Some([150.0 + 50.0 * step as f32, 120.0]), ..Shot::default() };
    let turn = |moves| {
        (0..rest).map(move |_| Shot { moves, ..Shot::default() }).chain((0..4).map(move |step| reach(moves, step)))
    };
    (0..3).flat_map(turn).collect()
}

/// How many figures had been moved in each frame that settled.
fn rests(shots: &[Shot], rate: f64, spoil: impl Fn(Shot, f32) -> Shot) -> Vec<u32> {
    let mut stillness = Stillness::new(None);
    let settles = |(tick, shot): &(u32, &Shot)| {
        let shown = [0, 1].map(|next| f64::from(tick + next) / rate);
        stillness.watch_filmed(&frame(spoil(**shot, *tick as f32), *tick), shown) == Motion::Settled
    };
    let settled: Vec<_> = (0..).zip(shots).filter(settles).collect();
    assert!(settled.iter().all(|(_, shot)| shot.arm.is_none()), "it settled on a passing arm");
    settled.iter().map(|(_, shot)| shot.moves).collect()
}

fn leaning(shot: Shot, tick: f32) -> Shot {
    Shot { leaner: Some([540.0 + 3.0 * (1.9 * tick).sin(), 320.0 + 3.0 * (1.3 * tick).cos()]), ..shot }
}

#[test]
fn each_turn_is_one_rest_in_a_real_room() {
    type Spoil = fn(Shot, f32) -> Shot;
    let rooms: [(&str, Spoil); 5] = [
        ("ideal", |shot, _| shot),
        ("leaner", leaning),
        ("tremor", |shot, tick| Shot { shake: [0.6 * (1.3 * tick).sin(), 0.6 * (0.8 * tick).cos()], ..shot }),
        ("flicker", |shot, tick| Shot { flicker: Some(0.9 * tick), ..shot }),
        ("drift", |shot, tick| Shot { darkening: 0.008 * tick + 0.04 * tick.sin(), ..shot }),
    ];
    for (name, spoil) in rooms {
        assert_eq!(rests(&game(12), 6.0, spoil), [0, 1, 2], "{name}");
    }
}

#[test]
fn a_time_lapse_and_a_slide_show_lose_no_turn() {
    assert_eq!(rests(&game(4), 30.0, |shot, _| shot), [0, 1, 2]);
    let slides = [0, 1, 2, 3].map(|moves| Shot { moves, ..Shot::default() });
    assert_eq!(rests(&slides, 2.0, |shot, _| shot), [0, 1, 2, 3]);
}

#[test]
fn a_hand_that_pauses_or_works_at_the_edge_is_no_rest_and_one_that_changes_nothing_is_no_turn() {
    let (bare, hand) = (Shot::default(), |x: f32, y: f32| Shot { arm: Some([x, y]), ..Shot::default() });
    let pauses = [vec![bare; 5], vec![hand(300.0, 120.0); 10], vec![bare; 20]].concat();
    assert_eq!(rests(&pauses, 30.0, |shot, _| shot), [0]);
    let works = (0..30).map(|tick| hand(300.0 + 8.0 * (tick % 3) as f32, 310.0));
    assert_eq!(rests(&Vec::from_iter([bare; 5].into_iter().chain(works).chain([bare; 9])), 6.0, |shot, _| shot), [0]);
}

#[test]
fn what_was_missed_is_told_with_its_time_and_place() {
    let mut stillness = Stillness::new(None);
    for second in 0..130 {
        let shot = match second {
            5..55 => Shot { shake: [5.0 * second as f32, 0.0], ..Shot::default() },
            60..110 => leaning(Shot::default(), second as f32),
            116..125 => continue,
            _ => Shot { moves: if second > 120 { 3 } else { 0 }, ..Shot::default() },
        };
        stillness.watch(&frame(shot, second), second.into());
    }
    let told: Vec<_> = stillness.take_missed().iter().map(Missed::in_a_video).collect();
    let expected = [
        "not come to rest from 0:05 to 0:55",
        "bottom right of the picture from 1:01 to 1:50",
        "no picture came from 1:55 to 2:05",
    ];
    assert!(told.len() == 3 && told.iter().zip(expected).all(|(told, words)| told.contains(words)), "{told:#?}");
}

#[test]
fn a_change_of_size_or_an_empty_picture_starts_it_afresh() {
    let mut stillness = Stillness::new(None);
    let sizes = [0, 0, 1, 1, 64, 64].into_iter().zip(0..);
    let motions = sizes.map(|(side, second)| stillness.watch(&RgbImage::new(side, side), second.into()));
    assert_eq!(Vec::from_iter(motions), [Motion::Moving, Motion::Settled].repeat(3));
}
