//! One shot in one photo: what the players say of it, and the little game that it makes.

mod verdict;

use super::house_rules;
use super::throwing::Thrower;
use crate::cli::calibrate::pixel;
use crate::cli::setup::Pair;
use crate::cli::{Outcome, Output};
use crate::measure::bearing_deg;
use crate::rules::{
    Action, Battle, Effect, Fact, Facts, Field, Forces, HouseRules, Key, Order, Profile, Ruleset, Value,
};
use crate::table::{Base, Unit};
use crate::units::{PixelPoint, TablePoint, UnitId};
use crate::vision::detect::{self, Setup};
use crate::vision::photo::Photo;
use std::collections::BTreeMap;
use std::error::Error;
use std::path::{Path, PathBuf};

const SHOOTER: UnitId = UnitId(1);
const TARGET: UnitId = UnitId(2);

#[derive(clap::Args)]
pub struct ShotArgs {
    /// A pixel on the shooter's base, then one on the target's
    #[arg(long, value_name = "X,Y:X,Y", allow_hyphen_values = true)]
    pair: Pair,
    #[arg(long, value_name = "ID", help = Ruleset::ids())]
    rules: Ruleset,
    /// The shooter's weapon, such as rifle, lmg or mortar, or its kind, such as medium-tank
    #[arg(long, value_name = "W")]
    weapon: Option<String>,
    /// Declare a fact or overrule a measured one, such as quality=veteran, cover=soft or target.kind=truck; may be
    /// repeated. `tablesight rules list ID` names them all
    #[arg(long = "set", value_name = "FACT=VALUE")]
    declared: Vec<String>,
    /// Another action than firing the weapon, such as spot, melee or move
    #[arg(long, value_name = "ACTION")]
    action: Option<Action>,
    /// A pixel on another base of the shooter's squad; may be repeated
    #[arg(long = "with", value_name = "X,Y", value_parser = pixel)]
    squad: Vec<PixelPoint>,
    /// Where the shooter began this turn's move; repeat it for each bend in the path
    #[arg(long, value_name = "X,Y", value_parser = pixel)]
    from: Vec<PixelPoint>,
    /// Where the target began this turn's move, which also gives its front
    #[arg(long, value_name = "X,Y", value_parser = pixel)]
    target_from: Option<PixelPoint>,
    /// A pixel that the target faces
    #[arg(long, value_name = "X,Y", value_parser = pixel)]
    target_faces: Option<PixelPoint>,
    /// A club's house rules
    #[arg(long, value_name = "FILE")]
    house: Option<PathBuf>,
}

/// Arguments that make sense together, checked before any photo is searched.
pub struct Shot {
    args: ShotArgs,
    rules: HouseRules,
    declared: BTreeMap<Fact, Value>,
}

impl ShotArgs {
    pub fn plain(pair: Pair, rules: Ruleset, weapon: &str) -> Self {
        Self {
            pair,
            rules,
            weapon: Some(weapon.into()),
            declared: Vec::new(),
            action: None,
            squad: Vec::new(),
            from: Vec::new(),
            target_from: None,
            target_faces: None,
            house: None,
        }
    }

    pub fn check(self) -> Result<Shot, Box<dyn Error>> {
        let rules = house_rules(self.house.as_deref(), self.rules)?;
        self.action.map(|action| self.rules.spec(action)).transpose()?;
        let mut declared = BTreeMap::new();
        if let Some(weapon) = &self.weapon {
            let (key, value) = self.rules.armament(weapon).map_err(|fault| format!("--weapon: {fault}"))?;
            declared.insert(Fact::Attacker(key), value);
        }
        for text in &self.declared {
            let (fact, value) = self.rules.declaration(text).map_err(|fault| format!("--set {text}: {fault}"))?;
            declared.insert(fact, value);
        }
        Ok(Shot { args: self, rules, declared })
    }
}

impl Shot {
    pub fn settle(
        &self,
        photo: &Photo,
        setup: &Setup,
        thrower: Thrower,
        drawing: Option<&Path>,
        output: Output,
    ) -> Outcome {
        let ground = |px: &PixelPoint| -> Result<TablePoint, Box<dyn Error>> {
            let flat = setup.calibration.table_from_image(*px, 0.0)?;
            Ok(setup.calibration.table_from_image(*px, setup.terrain.ground_at(flat))?)
        };
        let mut path = self.args.from.iter().map(ground).collect::<Result<Vec<_>, _>>()?;
        let target_from = self.args.target_from.as_ref().map(ground).transpose()?;
        let target_faces = self.args.target_faces.as_ref().map(ground).transpose()?;
        let (bases, clicked) = self.find_bases(photo, setup)?;
        let mut units: Vec<_> = (1..).zip(bases).map(|(id, base)| Unit::new(UnitId(id), base)).collect();
        (units[0].came_from, units[1].came_from) = (path.last().copied(), target_from);
        units[1].front_deg = target_faces.map(|faced| bearing_deg(units[1].base.footprint.at, faced));
        let mut battle = Battle::default();
        for unit in units.iter().filter(|unit| unit.came_from.is_some()) {
            battle.apply(&Effect::Mark { unit: unit.id, key: Key::Moving, value: true.into() });
        }
        let (forces, troops) = (self.forces(clicked), units.iter().copied().collect());
        let (terrain, calibration) = (&setup.terrain, Some(&setup.calibration));
        let field =
            Field { rules: &self.rules, forces: &forces, battle: &battle, troops: &troops, terrain, calibration };
        let mut order = match self.args.action {
            Some(action) => Order::new(action, Some(SHOOTER), Some(TARGET)),
            None => field.attack_with(SHOOTER, TARGET, self.declared.clone()),
        };
        if !path.is_empty() {
            path.push(units[0].base.footprint.at);
        }
        (order.path, order.overrides) = (path, self.declared.clone());
        verdict::give(field, &order, thrower, drawing.map(|path| (photo, setup, path)), output)
    }

    /// The shooter, the target and the shooter's squad, with how many those are; then every other base in the photo.
    fn find_bases(&self, photo: &Photo, setup: &Setup) -> Result<(Vec<Base>, usize), Box<dyn Error>> {
        let clicks = [&[self.args.pair.shooter, self.args.pair.target], &self.args.squad[..]].concat();
        let is_new = |bases: &[Base], new: &Base| {
            bases
                .iter()
                .all(|base| !base.footprint.contains(new.footprint.at) && !new.footprint.contains(base.footprint.at))
        };
        let mut bases = Vec::new();
        let (found, ends) = detect::scan_and_fit(photo, setup, &clicks)?;
        for (fitted, click) in ends.into_iter().zip(&clicks) {
            let base = fitted?.base;
            if !is_new(&bases, &base) {
                let PixelPoint { x, y } = click;
                return Err(format!("pixel {x:.0},{y:.0} is on a base that was already given; click another").into());
            }
            bases.push(base);
        }
        let others: Vec<_> = found.into_iter().filter(|it| is_new(&bases, it)).collect();
        bases.extend(others);
        Ok((bases, clicks.len()))
    }

    fn forces(&self, clicked: usize) -> Forces {
        let sheet = |whose: fn(Key) -> Fact| -> Facts {
            self.declared
                .iter()
                .filter(|(fact, _)| **fact == whose(fact.key()))
                .map(|(fact, value)| (fact.key(), *value))
                .collect()
        };
        let profile = |id: UnitId| {
            let (name, side, sheet) = match id {
                SHOOTER => ("Shooter".into(), 0, sheet(Fact::Attacker)),
                TARGET => ("Target".into(), 1, sheet(Fact::Target)),
                _ => (format!("Friend {}", id.0 - TARGET.0), 0, Facts::default()),
            };
            let squad = if side == 0 && clicked > 2 { "The shooter's squad" } else { "" }.into();
            Profile { id: Some(id), name, side, squad, base: None, height_in: None, sheet }
        };
        let sides = ["the shooter's side", "the other side"].map(String::from);
        Forces {
            sides,
            units: (1..=clicked as u32).map(UnitId).map(profile).collect(),
            ..Forces::empty(self.rules.ruleset())
        }
    }
}
