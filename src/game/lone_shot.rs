//! One shot in one photo, as the little game that it makes.

use super::{Command, Game, NO_RULES, Player, Result, Survey, field};
use crate::rules::{Action, Fact, Facts, Forces, HouseRules, Key, Order, Profile, Value};
use crate::table::Troops;
use crate::units::{Length, PixelPoint, UnitId};
use crate::vision::ground::ground_under;
use std::collections::BTreeMap;

const SHOOTER: UnitId = UnitId(1);
const TARGET: UnitId = UnitId(2);

/// All that the players say of it.
#[derive(Default, PartialEq)]
pub struct LoneShot {
    /// A click on the shooter's base, then one on the target's.
    pub ends: [PixelPoint; 2],
    /// `None` to measure only.
    pub rules: Option<HouseRules>,
    /// `None` to fire the shooter's weapon.
    pub action: Option<Action>,
    pub declared: BTreeMap<Fact, Value>,
    /// A click on each other base of the shooter's squad, with its range if the players give that.
    pub squad: Vec<(PixelPoint, Option<Length>)>,
    /// Where the shooter's move began, and each bend in it.
    pub path: Vec<PixelPoint>,
    pub target_from: Option<PixelPoint>,
    pub target_faces: Option<PixelPoint>,
}

impl LoneShot {
    /// The game with the two clicks made, and nothing said of who is who, so that any other two bases can be tried.
    pub fn aim(self, survey: Survey) -> Result<Game> {
        let mut game = survey.into_game(&self.ends, self.rules)?;
        game.apply(Player::Table, Command::Aim { shooter: SHOOTER, target: TARGET }).map(|_| game)
    }

    /// The game with the shot declared, and nothing rolled.
    pub fn declare(self, survey: Survey) -> Result<Game> {
        let Some(rules) = &self.rules else {
            return self.aim(survey).and_then(|mut game| game.ring_the_rest().map(|()| game));
        };
        let ground =
            |pixel: &PixelPoint| ground_under(*pixel, survey.calibration(), survey.terrain()).map(|(at, _)| at);
        let mut path = self.path.iter().map(ground).collect::<Result<Vec<_>, _>>()?;
        let moves = [
            path.last().map(|&from| Command::CameFrom { unit: SHOOTER, from }),
            self.target_from.as_ref().map(ground).transpose()?.map(|from| Command::CameFrom { unit: TARGET, from }),
            self.target_faces.as_ref().map(ground).transpose()?.map(|towards| Command::Face { unit: TARGET, towards }),
        ];
        let clicks: Vec<_> = self.ends.into_iter().chain(self.squad.iter().map(|(click, _)| *click)).collect();
        let mut game = survey.into_game(&clicks, self.rules.clone())?;
        game.ring_the_rest()?;
        let forces = Command::SetForces(self.forces(rules, &game.state().troops));
        for command in moves.into_iter().flatten().chain([forces]) {
            game.apply(Player::Table, command)?;
        }
        let field = field(game.state()).ok_or(NO_RULES)?;
        let order = match self.action {
            Some(action) => Order { overrides: self.declared, ..Order::new(action, Some(SHOOTER), Some(TARGET)) },
            None => field.attack_with(SHOOTER, TARGET, self.declared),
        };
        path.extend(field.troops.get(SHOOTER).map(|unit| unit.base.footprint.at).filter(|_| !path.is_empty()));
        let ranges = (TARGET.0 + 1..).zip(&self.squad).filter_map(|(id, (_, range))| Some((UnitId(id), (*range)?)));
        let order = Order { path, comrades_ranges: ranges.collect(), ..order };
        // In play, facts that make no sense are shown as a refusal to be put right. Here they are a mistake in the question.
        field.propose(&order)?.situation.ruling(field.rules)?;
        game.record(super::action::declare_of_these(game.state(), order)?).map(|()| game)
    }

    fn forces(&self, rules: &HouseRules, troops: &Troops) -> Forces {
        let sheet = |whose: fn(Key) -> Fact| -> Facts {
            let theirs = self.declared.iter().filter(|(fact, _)| **fact == whose(fact.key()));
            // Nothing is kept from the one who says it.
            theirs.map(|(fact, value)| (fact.key(), *value)).filter(|(key, _)| *key != Key::Hidden).collect()
        };
        let profile = |id: UnitId| {
            let (name, side, mut sheet) = match id {
                SHOOTER => ("Shooter".into(), 0, sheet(Fact::Attacker)),
                TARGET => ("Target".into(), 1, sheet(Fact::Target)),
                _ => (format!("Friend {}", id.0 - TARGET.0), 0, Facts::default()),
            };
            let squad = String::from(if side == 0 && !self.squad.is_empty() { "The shooter's squad" } else { "" });
            let is_a_hull = troops.get(id).is_some_and(|unit| unit.base.is_hull());
            if is_a_hull && !squad.is_empty() && sheet.get(Key::Kind).is_none() {
                sheet = rules.usual_tank().iter().chain(sheet.iter()).collect();
            }
            Profile { id: Some(id), name, side, squad, base: None, height_in: None, sheet }
        };
        let units = (1..).map(UnitId).take(2 + self.squad.len()).map(profile).collect();
        Forces {
            sides: ["the shooter's side", "the other side"].map(String::from),
            units,
            ..Forces::empty(rules.ruleset())
        }
    }
}
