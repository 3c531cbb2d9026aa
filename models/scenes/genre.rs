//! The kinds of game that a table can hold, and how each is based and photographed.

use crate::mount::{Kind, Mount};
use crate::random::Random;

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Genre {
    /// Large, brightly painted figures among printed boards.
    Fantasy,
    /// 28 mm men, one to a base.
    Skirmish,
    /// 1/72 men, alone or in teams.
    Classic,
    /// 1/72 plastics as they come in the box, on their moulded bases or on coins.
    Plastics,
    /// 15 mm men, several to a stand, among many vehicles.
    Company,
}

impl Genre {
    pub fn choose(r: &Random) -> Self {
        match r.unit() {
            ..0.18 => Self::Fantasy,
            ..0.43 => Self::Skirmish,
            ..0.66 => Self::Classic,
            ..0.72 => Self::Plastics,
            _ => Self::Company,
        }
    }

    pub fn is_fantasy(self) -> bool {
        self == Self::Fantasy
    }

    pub fn man_height(self, r: &Random) -> f32 {
        match self {
            Self::Fantasy => r.range(1.15, 1.7),
            Self::Skirmish => r.range(1.12, 1.35),
            Self::Classic | Self::Plastics => r.range(0.88, 1.02),
            Self::Company => r.range(0.62, 0.8),
        }
    }

    /// In degrees from straight down. A fixed camera looks steeply, and a hand-held one from low down.
    pub fn tilt(self, r: &Random) -> f32 {
        let steep = if self == Self::Classic { 0.7 } else { 0.2 };
        if r.odds(steep) { r.range(0.0, 40.0) } else { r.range(33.0, 70.0) }
    }

    pub fn pixels_per_inch(self, r: &Random) -> f32 {
        match self {
            Self::Fantasy => r.scale(21.0, 40.0),
            Self::Skirmish => r.scale(20.0, 44.0),
            Self::Classic => r.scale(24.0, 38.0),
            Self::Plastics => r.scale(32.0, 70.0),
            Self::Company => r.scale(17.0, 36.0),
        }
    }

    /// What one man stands on, where squares are as common as rounds.
    pub fn single_mount(self, r: &Random) -> Mount {
        let sized = |kind, choices: &[f32], aspect: f32| {
            let length = r.pick(choices) / 25.4 * r.range(0.94, 1.06);
            Mount { kind, length, width: length / aspect }
        };
        match (self, r.unit()) {
            (Self::Classic, ..0.5) => sized(Kind::Stand, &[15.0, 18.0, 20.0, 20.0], r.pick(&[1.0, 1.0, 1.3])),
            (Self::Classic, _) => sized(Kind::Round, &[19.0, 20.0, 25.0], 1.0),
            (_, ..0.46) => sized(Kind::Stand, &[20.0, 20.0, 20.0, 25.0, 25.0, 30.0], 1.0),
            (Self::Fantasy, ..0.52) => sized(Kind::Stand, &[50.0], r.pick(&[2.0, 2.0, 1.25, 1.0])),
            _ => sized(Kind::Round, &[25.0, 25.0, 25.0, 30.0, 32.0, 32.0, 40.0], 1.0),
        }
    }

    pub fn mount(self, r: &Random) -> Mount {
        let mm = |choices: &[f32]| r.pick(choices) / 25.4 * r.range(0.94, 1.06);
        let shaped = |kind, length: f32, aspect: f32| Mount { kind, length, width: length / aspect };
        let round = |choices: &[f32]| shaped(Kind::Round, mm(choices), 1.0);
        let vehicle = |least, most| shaped(Kind::Vehicle, r.range(least, most), r.range(1.7, 2.5));
        match (self, r.unit()) {
            (Self::Fantasy, ..0.76) => round(&[25.0, 25.0, 28.0, 32.0, 32.0, 40.0, 40.0]),
            (Self::Fantasy, ..0.83) => round(&[50.0, 60.0, 80.0]),
            (Self::Fantasy, ..0.92) => shaped(Kind::Oval, mm(&[60.0, 75.0, 90.0, 105.0]), r.range(1.3, 1.8)),
            (Self::Fantasy, ..0.97) => shaped(Kind::Stand, mm(&[20.0, 25.0, 40.0, 50.0]), r.pick(&[1.0, 1.0, 1.4])),
            (Self::Skirmish, ..0.58) => round(&[25.0, 25.0, 25.0, 20.0, 28.0]),
            (Self::Skirmish, ..0.7) => round(&[40.0, 50.0, 60.0]),
            (Self::Skirmish, ..0.76) => shaped(Kind::Oval, mm(&[50.0, 60.0]), r.range(1.5, 2.1)),
            (Self::Skirmish, ..0.79) => shaped(Kind::Stand, mm(&[20.0, 25.0, 50.0]), 1.0),
            (Self::Fantasy | Self::Skirmish, _) => vehicle(2.5, 4.8),
            (Self::Classic, ..0.34) => round(&[18.0, 20.0, 20.0, 25.0, 25.0, 30.0, 32.0]),
            (Self::Classic, ..0.44) => round(&[40.0, 40.0, 50.0, 60.0]),
            (Self::Classic, ..0.5) => shaped(Kind::Oval, mm(&[24.0, 40.0, 50.0, 60.0, 75.0]), r.range(1.3, 2.0)),
            (Self::Classic, ..0.74) => {
                let aspect = r.pick(&[1.0, r.range(1.2, 1.7), r.range(1.2, 2.0)]);
                shaped(Kind::Stand, mm(&[25.0, 32.0, 38.0, 38.0, 50.0, 60.0]), aspect)
            }
            (Self::Plastics, ..0.5) => shaped(Kind::Oval, r.range(0.5, 0.72), r.range(1.2, 1.7)),
            (Self::Plastics, ..0.65) => shaped(Kind::Stand, r.range(0.45, 0.65), r.range(1.0, 1.5)),
            (Self::Plastics, ..0.9) => round(&[13.0, 16.0, 19.0, 20.0, 25.0]),
            (Self::Classic | Self::Plastics, _) => vehicle(1.9, 3.7),
            (Self::Company, ..0.3) => shaped(Kind::Stand, mm(&[50.0]), r.range(1.45, 1.65)),
            (Self::Company, ..0.44) => shaped(Kind::Stand, mm(&[32.0, 30.0]), r.pick(&[1.28, 1.28, 1.0])),
            (Self::Company, ..0.5) => shaped(Kind::Stand, mm(&[65.0, 40.0]), r.pick(&[1.3, 2.0])),
            (Self::Company, ..0.53) => round(&[25.0, 30.0, 40.0]),
            (Self::Company, _) => vehicle(1.5, 3.0),
        }
    }
}
