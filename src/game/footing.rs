//! Where a unit stands when the picture cannot tell: on a floor or a roof, at the foot of a slope or up it.

use super::{NOT_SET_UP, Result, View, by_eye};
use crate::record::State;
use crate::table::{Base, BaseSpec, Correction, Kind, Spread};
use crate::units::{Length, LengthUnit, MM_PER_INCH, UnitId};
use crate::vision::calib::Calibration;
use crate::vision::detect::allowed_for_in;
use crate::vision::ground::{self, GROUND_IN_DOUBT_IN};

/// One standard deviation of a height as a player gives it.
pub(super) const GIVEN_HEIGHT_IN: f64 = 0.06;
/// And of one that is picked from a list, to the nearest step.
const PICKED_HEIGHT_IN: f64 = 0.15;
const HIGHEST_LISTED_IN: f64 = 6.0;
/// A base that may be raised is offered the table, and so many steps up to the highest that it may be, or longer ones.
const STEPS_OFFERED: usize = 5;

/// `height_in` is above the table. `listed` are the sizes in play.
pub(super) fn standing_at(base: &Base, height_in: f64, listed: &[BaseSpec], calibration: &Calibration) -> Result<Base> {
    if !(0.0..f64::INFINITY).contains(&height_in) {
        return Err("give the height of its base above the table, which is 0 or more".into());
    }
    let moved = ground::at_height(base, height_in, listed.contains(&base.footprint.spec()), calibration)?;
    Ok(Base { spread: Spread { ground_in: GIVEN_HEIGHT_IN, ..base.spread }, ..moved })
}

pub(super) fn stand(state: &State, unit: UnitId, height_in: f64) -> Result<Correction> {
    let (before, calibration) = (by_eye::base_of(state, unit)?, state.calibration.as_ref().ok_or(NOT_SET_UP)?);
    let mut base = standing_at(&before, height_in, &state.bases, calibration)?;
    if height_in > 0.0 && ground::perch(&before, calibration, &state.terrain).is_none() {
        base.spread.ground_in = PICKED_HEIGHT_IN;
    }
    Ok(Correction::Place { unit, base })
}

/// The table, and each half inch or centimetre above it.
fn steps(unit: LengthUnit) -> Vec<(String, f64)> {
    let step_in = if unit == LengthUnit::Inch { 0.5 } else { 10.0 / MM_PER_INCH };
    let raised = (1..).map(|step| step_in * f64::from(step)).take_while(|inches| *inches <= HIGHEST_LISTED_IN);
    let named = raised.map(|inches| (format!("{} up", Length::from_inches(inches).plainly(unit)), inches));
    [("On the table".into(), 0.0)].into_iter().chain(named).collect()
}

impl View {
    /// Every height that a base can be given where no terrain is outlined, and whether it is the present one.
    pub fn heights(&self, unit: UnitId, lengths: LengthUnit) -> Vec<(String, f64, bool)> {
        let base = self.state.troops.get(unit).filter(|_| self.state.terrain.pieces().is_empty()).map(|it| it.base);
        let Some(Base { ground_in, spread, .. }) = base else { return Vec::new() };
        let is_known = spread.ground_in <= GROUND_IN_DOUBT_IN;
        steps(lengths).into_iter().map(|(name, inches)| (name, inches, is_known && inches == ground_in)).collect()
    }

    /// Each place that a unit may stand, in words and as a height for [`super::Command::Stand`]. None if that is known.
    pub fn footings(&self, unit: UnitId, lengths: LengthUnit) -> Vec<(String, f64)> {
        let base =
            self.state.troops.get(unit).map(|unit| unit.base).filter(|it| it.spread.ground_in > GROUND_IN_DOUBT_IN);
        let Some((base, calibration)) = base.zip(self.state.calibration.as_ref()) else { return Vec::new() };
        let Some(perch) = ground::perch(&base, calibration, &self.state.terrain) else {
            let mut steps = steps(lengths);
            steps.retain(|(_, inches)| *inches < allowed_for_in(&base) + PICKED_HEIGHT_IN);
            let stride = (steps.len() / STEPS_OFFERED).max(1);
            let mut steps = Vec::from_iter(steps.into_iter().step_by(stride));
            steps.drain(1..steps.len().saturating_sub(STEPS_OFFERED).max(1));
            return steps;
        };
        let names = match perch.piece.kind {
            Kind::Hill if perch.rise_in < 0.0 => ["On every tier", "Part way up", "On one tier"],
            Kind::Hill => ["At the foot", "Part way up", "High up"],
            _ => ["On the ground", "Upstairs", "On top"],
        };
        names
            .into_iter()
            .map(String::from)
            .zip([0.0, 0.5, 1.0].map(|share| base.ground_in + share * perch.rise_in))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use crate::game::tests::{CALIBRATION, measuring, true_bases};
    use crate::game::{Command, Player};
    use crate::table::{Kind, Piece, Terrain};
    use crate::units::{LengthUnit, UnitId};
    use crate::vision::ground::at_height;

    #[test]
    fn the_interval_covers_a_roof_and_its_floor_until_the_players_say_which() {
        let mut bases = true_bases(0);
        bases.sort_by(|a, b| a.footprint.at.x.total_cmp(&b.footprint.at.x));
        let (man, target) = (bases[0], bases[bases.len() / 2]);
        let on_roof = at_height(&man, 2.0, false, &CALIBRATION).unwrap();
        let (true_in, at) = (on_roof.footprint.gap_to(&target.footprint), man.footprint.at);
        let mut game = measuring(vec![man, target], Terrain::default());
        let house = Piece::block(Kind::Building, 2.0, [at.x - 2.0, at.y - 2.0, at.x + 2.5, at.y + 2.0]);
        let mut after = |command| {
            game.apply(Player::Table, command).unwrap();
            game.view(Player::Table)
        };
        after(Command::AddPiece(house));
        let view = after(Command::Aim { shooter: UnitId(1), target: UnitId(2) });
        let reading = view.reading.as_ref().unwrap();
        let range = reading.measurement.range;
        assert!((0.3..range.uncertainty_in).contains(&(range.inches - true_in).abs()), "{range:?} for {true_in}");
        assert!(reading.doubts().any(|doubt| doubt.contains("the shooter may be up on the building")));
        let offered = [("On the ground", 0.0), ("Upstairs", 1.0), ("On top", 2.0)];
        assert_eq!(
            view.footings(UnitId(1), LengthUnit::Inch),
            offered.map(|(name, inches)| (name.to_string(), inches))
        );

        let view = after(Command::Stand { unit: UnitId(1), height_in: 2.0 });
        let reading = view.reading.as_ref().unwrap();
        let range = reading.measurement.range;
        assert!((range.inches - true_in).abs() < 1e-6 && range.uncertainty_in < 0.15, "{range:?}");
        assert!(view.footings(UnitId(1), LengthUnit::Inch).is_empty() && reading.doubts().count() == 0);
    }

    #[test]
    fn two_hills_with_one_outline_are_tiers_and_the_interval_covers_one_drawn_twice() {
        let mut bases = true_bases(0);
        bases.sort_by(|a, b| a.footprint.at.x.total_cmp(&b.footprint.at.x));
        let (man, target, at) = (bases[0], bases[bases.len() / 2], bases[0].footprint.at);
        let mut game = measuring(vec![man, target], Terrain::default());
        let hill = Piece::block(Kind::Hill, 1.0, [at.x - 2.0, at.y - 2.0, at.x + 2.5, at.y + 2.0]);
        let aim = Command::Aim { shooter: UnitId(1), target: UnitId(2) };
        for command in [Command::AddPiece(hill.clone()), Command::AddPiece(hill), aim] {
            game.apply(Player::Table, command).unwrap();
        }
        let view = game.view(Player::Table);
        let reading = view.reading.as_ref().unwrap();
        let range = reading.measurement.range;
        let [on_one, on_two] = [1.0, 2.0].map(|height_in| {
            let raised = at_height(&man, height_in, false, &CALIBRATION).unwrap();
            (raised.footprint.gap_to(&target.footprint) - range.inches).abs()
        });
        assert!(on_two < 1e-6 && (0.15..range.uncertainty_in).contains(&on_one), "{range:?}, {on_one}, {on_two}");
        assert!(reading.doubts().any(|doubt| doubt.contains("if the hill was outlined twice")));
        assert_eq!(view.footings(UnitId(1), LengthUnit::Inch)[2], ("On one tier".into(), 1.0));
    }
}
