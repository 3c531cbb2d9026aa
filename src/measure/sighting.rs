//! What a shooter sees of a target.

use crate::files::Word;
use crate::table::{Cover, Kind};
use crate::units::{Length, LengthUnit, PieceId, TablePoint, counted};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Sight {
    #[default]
    Clear,
    Partial,
    Blocked,
}

/// Who stands on the higher ground.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Higher {
    #[default]
    Neither,
    Shooter,
    Target,
}

/// A piece that hides some of the target.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Obstacle {
    pub piece: PieceId,
    pub kind: Kind,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Where it cuts the view.
    #[serde(rename = "at_in")]
    pub at: TablePoint,
    /// The share of the target that it would hide by itself.
    pub share_hidden: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sighting {
    pub sight: Sight,
    pub cover: Cover,
    /// 0 to 1.
    pub share_seen: f64,
    /// The piece that hides most comes first.
    pub hidden_by: Vec<Obstacle>,
    /// The piece that gives the cover.
    pub cover_from: Option<PieceId>,
    /// Of the line between the two rims.
    pub woods_in: f64,
    pub smoke_in: f64,
    /// How many pieces of smoke the line passes through, those around either end included.
    pub smoke_clouds: usize,
    /// The kinds of piece that each end's centre stands in.
    pub shooter_in: Vec<Kind>,
    pub target_in: Vec<Kind>,
    /// Places in the list of other units, nearest the shooter first.
    pub units_in_line: Vec<usize>,
    pub higher: Higher,
}

impl Sighting {
    /// `partial sight (45% seen past the wall), hard cover`
    pub fn show(&self, unit: LengthUnit) -> String {
        let piece = self.hidden_by.first().map(|it| it.name.clone().unwrap_or_else(|| format!("the {}", it.kind)));
        let (piece, seen) = (piece.unwrap_or_else(|| "the scenery".into()), (self.share_seen * 100.0).clamp(1.0, 99.0));
        let mut told = match self.sight {
            Sight::Blocked => return format!("sight blocked by {piece}"),
            Sight::Partial => format!("partial sight ({seen:.0}% seen past {piece})"),
            Sight::Clear => "clear sight".into(),
        };
        told += &format!(", {} cover", if self.cover == Cover::None { "no" } else { self.cover.word() });
        told += &self.through(unit);
        if !self.units_in_line.is_empty() {
            told += &format!(", {} in the line", counted(self.units_in_line.len(), "unit"));
        }
        told + match self.higher {
            Higher::Neither => "",
            Higher::Shooter => ", shooter higher",
            Higher::Target => ", target higher",
        }
    }

    /// `, through 7 in of woods`, or nothing.
    pub fn through(&self, unit: LengthUnit) -> String {
        let crossed =
            [(self.woods_in, "woods"), (self.smoke_in, "smoke")].into_iter().filter(|(inches, _)| *inches > 0.0);
        crossed
            .map(|(inches, what)| format!(", through {} of {what}", Length::from_inches(inches).roughly(unit)))
            .collect()
    }
}
