//! What a shooter sees of a target.

use crate::files::Word;
use crate::table::{Cover, Kind};
use crate::units::{Length, LengthUnit, PieceId, TablePoint};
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

impl std::fmt::Display for Sighting {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.write(f, LengthUnit::Inch)
    }
}

impl Sighting {
    pub fn show(&self, unit: LengthUnit) -> String {
        std::fmt::from_fn(|f| self.write(f, unit)).to_string()
    }

    fn write(&self, f: &mut std::fmt::Formatter, unit: LengthUnit) -> std::fmt::Result {
        let piece = self.hidden_by.first().map(|it| it.name.clone().unwrap_or_else(|| format!("the {}", it.kind)));
        let (piece, seen) = (piece.unwrap_or_else(|| "the scenery".into()), (self.share_seen * 100.0).clamp(1.0, 99.0));
        match self.sight {
            Sight::Blocked => return write!(f, "sight blocked by {piece}"),
            Sight::Partial => write!(f, "partial sight ({seen:.0}% seen past {piece})")?,
            Sight::Clear => write!(f, "clear sight")?,
        }
        write!(f, ", {} cover", if self.cover == Cover::None { "no" } else { self.cover.word() })?;
        for (inches, what) in [(self.woods_in, "woods"), (self.smoke_in, "smoke")] {
            if inches > 0.0 {
                write!(f, ", through {} of {what}", Length::from_inches(inches).roughly(unit))?;
            }
        }
        match self.units_in_line.len() {
            0 => {}
            1 => write!(f, ", 1 unit in the line")?,
            units => write!(f, ", {units} units in the line")?,
        }
        match self.higher {
            Higher::Neither => Ok(()),
            Higher::Shooter => write!(f, ", shooter higher"),
            Higher::Target => write!(f, ", target higher"),
        }
    }
}
