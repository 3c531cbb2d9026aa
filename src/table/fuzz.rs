//! Sound files with random slips in them. `PROPTEST_CASES` and `PROPTEST_RNG_SEED` make a longer search of it.

use super::{Kind, Terrain, parse_base_list, seeded};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::TestRunner;
use std::cell::Cell;

pub const TERRAIN: &str = include_str!("../../tests/fixtures/game/terrain-1.json");
const SLIPS: &[&str] = &[
    "", "0", "9", "16", "-", ".", "e9", "e-99", "e308", ",", "[", "]", "[9,7],", "{", "}", "\"", ":", "null", " ",
    "\r\n", "\u{feff}", "é", "İ", "x", "×", "mm", "in", "nan", "inf", "oval:", "hill",
];

fn mistyped(sound: &'static str) -> impl Strategy<Value = String> {
    prop::collection::vec((any::<Index>(), 0..3_usize, select(SLIPS)), 1..4).prop_map(move |slips| {
        let mut letters: Vec<char> = sound.chars().collect();
        for (place, lost, typed) in slips {
            let start = place.index(letters.len() + 1);
            letters.splice(start..letters.len().min(start + lost), typed.chars());
        }
        letters.into_iter().collect()
    })
}

#[test]
fn a_terrain_file_of_the_first_format_is_read() {
    let terrain = Terrain::parse(TERRAIN).unwrap();
    let pieces: Vec<_> =
        terrain.pieces().iter().map(|piece| (piece.kind, piece.height_in, piece.openings.len())).collect();
    assert_eq!(pieces, [(Kind::Wall, 0.55, 0), (Kind::Hill, 1.5, 0), (Kind::Building, 3.0, 1)]);
}

/// Runs `was_read` on many mistypings, of which at least `floor` must be read, or nothing has been checked.
pub fn fuzz(sound: &'static str, floor: u32, was_read: impl Fn(&str, [f64; 2]) -> bool) {
    let read = Cell::new(0);
    let mut runner = TestRunner::new(ProptestConfig { cases: 1000, ..seeded() });
    let result = runner.run(&(mistyped(sound), [0.0..20.0, 0.0..20.0]), |(text, place)| {
        read.set(read.get() + u32::from(was_read(&text, place)));
        Ok(())
    });
    result.unwrap();
    assert!(read.get() >= floor, "only {} were read", read.get());
}

#[test]
fn a_mistyped_base_list_is_refused_or_reads_back() {
    fuzz("25mm, 50x32mm;oval:6x3.5cm,1.5in", 25, |text, _| {
        let Ok(bases) = parse_base_list(text) else { return false };
        for base in bases {
            let again = parse_base_list(&base.to_string()).unwrap()[0];
            assert!(again.shape == base.shape && (again.size_in[1] - base.size_in[1]).abs() < 0.002);
        }
        true
    });
}
