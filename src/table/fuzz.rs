//! Sound files with random slips in them. `PROPTEST_CASES` and `PROPTEST_RNG_SEED` make a longer search of it.

use super::{Base, Footprint, Kind, Terrain, parse_base_list, seeded};
use proptest::prelude::*;
use proptest::sample::{Index, select};

const TERRAIN: &str = include_str!("../../tests/fixtures/game/terrain-1.json");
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

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, ..seeded() })]

    #[test]
    fn mistyped_terrain_is_refused_or_can_be_saved_and_measured(text in mistyped(TERRAIN), x in 0.0..20.0, y in 0.0..20.0) {
        if let Ok(terrain) = Terrain::parse(&text) {
            prop_assert_eq!(&Terrain::parse(&terrain.to_json()).unwrap(), &terrain);
            let [a, b] = [[x, y], [14.0, 11.0]].map(|at| Base::declared(Footprint::round(at.into(), 1.0), terrain.ground_at(at.into())));
            let sighting = crate::measure::between(&a, &b, &terrain, &[], None).sighting;
            prop_assert!((0.0..=1.0).contains(&sighting.share_seen), "{sighting:?}");
        }
    }

    #[test]
    fn a_mistyped_base_list_is_refused_or_reads_back(text in mistyped("25mm, 50x32mm;oval:6x3.5cm,1.5in")) {
        for base in parse_base_list(&text).unwrap_or_default() {
            let again = parse_base_list(&base.to_string()).unwrap()[0];
            prop_assert!(again.shape == base.shape && (again.size_in[1] - base.size_in[1]).abs() < 0.002);
        }
    }
}
