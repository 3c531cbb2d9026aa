//! The odds from one unit or one squad to many targets.

use crate::rules::{Battle, Forces, HouseRules, RulesContext, Ruleset};
use crate::table::{Base, Footprint, Kind, Piece, Terrain, Troops};
use crate::units::{TablePoint, UnitId};

/// One shooter and many targets among scenery, on a 6x4 ft table.
pub struct Crowd {
    troops: Troops,
    terrain: Terrain,
    rules: HouseRules,
    forces: Forces,
}

impl Crowd {
    pub fn new(targets: u32, pieces: u32) -> Self {
        // Irrational steps spread any number of places evenly.
        let place = |index: u32| {
            let share = |step: f64| (0.5 + f64::from(index) * step).fract();
            TablePoint::new(72.0 * share(0.754_877_666), 48.0 * share(0.569_840_291))
        };
        let base = |index: u32| Base::declared(Footprint::round(place(index), 1.0), 0.0);
        let piece = |index: u32| {
            let kind = [Kind::Building, Kind::Wall, Kind::Hedge, Kind::Woods, Kind::Hill][index as usize % 5];
            let (at, side) = (place(5000 + index), 20.0 / f64::from(pieces).sqrt());
            let depth = if matches!(kind, Kind::Wall | Kind::Hedge) { 0.3 } else { side };
            Piece::new(kind, vec![at, at.offset(side, 0.0), at.offset(side, depth), at.offset(0.0, depth)])
        };
        Self {
            troops: Troops::from_bases((0..=targets).map(base)),
            terrain: Terrain::new((0..pieces).map(piece).collect()),
            rules: HouseRules::standard(&Ruleset::SIMPLES),
            forces: Forces::empty(&Ruleset::SIMPLES),
        }
    }

    /// Under each ruleset and example, a squad of 20 with ten squads of 10 round it, all armed as the ready forces are.
    pub fn of_squads(pieces: u32) -> impl Iterator<Item = (&'static str, Self)> {
        let place = |index: u32| {
            let (squad, file, rank) = (index / 10, f64::from(index % 5), f64::from(index / 5 % 2));
            let (sin, cos) = (f64::from(squad) * std::f64::consts::TAU / 10.0).sin_cos();
            let off = if squad < 2 {
                [0.0, 3.0 * f64::from(squad)]
            } else {
                [18.0 * cos, 13.0 * sin].map(|it| it * [0.65, 1.0][squad as usize % 2])
            };
            TablePoint::new(33.0 + off[0] + 1.4 * file, 22.0 + off[1] + 1.5 * rank)
        };
        Ruleset::listed().map(move |(id, ruleset)| {
            let (ready, mut forces) = (Forces::ready(ruleset), Forces::empty(ruleset));
            let squads = |side| Vec::from_iter(ready.squads().into_iter().filter(|it| it.0 == side));
            for index in 0..120_u32 {
                let (side, number) = if index < 20 { (0, 0) } else { (1, index as usize / 10) };
                let like = squads(side)[number % squads(side).len()];
                let mut members = ready.units.iter().filter(|it| (it.side, it.squad.as_str()) == like).cycle();
                let sheet = members.nth(index as usize % 10).map(|it| it.sheet.clone()).unwrap_or_default();
                forces.enlist(&[UnitId(index + 1)], side, &format!("Squad {number}"), &sheet);
            }
            let troops = Troops::from_bases((0..120).map(|it| Base::declared(Footprint::round(place(it), 1.0), 0.0)));
            (id, Self { troops, rules: HouseRules::standard(ruleset), forces, ..Self::new(0, pieces) })
        })
    }

    /// Works out all that is shown when a unit is chosen, and says how many targets it can shoot at.
    pub fn survey(&self, unit: u32) -> usize {
        let (Self { troops, terrain, rules, forces }, unit) = (self, UnitId(unit));
        let field = RulesContext { rules, forces, battle: &Battle::default(), troops, terrain, calibration: None };
        std::hint::black_box((field.range_bands(unit), field.allowance_in(unit), field.offers(Some(unit))));
        field.hit_chances(unit).iter().filter(|(_, chance)| chance.is_some()).count()
    }
}
