//! One thing to draw on the table. Places are in inches; widths and sizes of type are in points of the window.

use crate::table::{Base, Footprint, Kind, Terrain};
use crate::units::TablePoint;

/// Enough for a rim to look round under the magnifier.
const RIM_POINTS: usize = 48;
/// A miniature's head and weapon reach this much higher than its listed height.
const WITH_HELMET: f64 = 1.35;

#[derive(Clone, Debug, PartialEq)]
pub struct Mark {
    pub form: Form,
    pub ink: Ink,
    pub opacity: f32,
    /// What it stands for, shown where a reader can point at it.
    pub title: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    Line(Vec<Spot>, Pen),
    /// From its tail to its tip.
    Arrow([Spot; 2], Pen),
    /// Filled, and convex.
    Area(Vec<Spot>),
    /// Over a rim.
    Cross(Vec<Spot>),
    Dot(Spot),
    /// One sign on a disc, at the corner of a rim.
    Badge(Vec<Spot>, char),
    /// With the size of its type.
    Label(Anchor, String, f32),
    /// Draws nothing, but keeps labels off whatever stands within these spots.
    KeepClear(Vec<Spot>),
}

/// A place on the table or above it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spot {
    pub at: TablePoint,
    pub height_in: f64,
}

/// Where a label goes. It moves aside from another label, a miniature or the edge, and a line then leads to it.
#[derive(Clone, Debug, PartialEq)]
pub enum Anchor {
    At(Spot),
    /// As near as it can be without covering a line, a miniature or another label.
    Near(Spot),
    /// Over a rim.
    Above(Vec<Spot>),
    Below(Vec<Spot>),
}

/// A line's style and width.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pen {
    /// With a dark edge, which shows on any ground.
    Solid(f32),
    Dashed(f32),
    /// With no dark edge, for what should stay in the background.
    Faint(f32),
}

/// What a colour means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ink {
    Plain,
    Quiet,
    /// The thing being measured or chosen.
    Accent,
    /// A rim to be checked in a picture. Nothing on a base is this colour, while its grass is often yellow.
    Rim,
    Good,
    Bad,
    /// Dims what lies under it.
    Shade,
    Side(usize),
    /// Of a drawn map, and of the terrain on it.
    Paper,
    Ground(Kind),
}

impl Ink {
    pub fn side(side: Option<usize>) -> Self {
        side.map_or(Self::Plain, Self::Side)
    }

    pub fn hex(self) -> String {
        let [red, green, blue] = self.rgb();
        format!("#{red:02x}{green:02x}{blue:02x}")
    }

    pub const fn rgb(self) -> [u8; 3] {
        // Blue against red-orange first: the pair survives colour blindness and a green mat.
        const SIDES: [[u8; 3]; 4] = [[84, 190, 255], [255, 122, 89], [214, 150, 255], [110, 240, 220]];
        match self {
            Self::Plain => [244, 246, 248],
            Self::Quiet => [172, 183, 195],
            Self::Accent => [255, 200, 61],
            Self::Rim => [86, 214, 255],
            Self::Good => [110, 226, 150],
            Self::Bad => [255, 128, 116],
            Self::Shade => [11, 14, 17],
            Self::Paper => [243, 236, 216],
            Self::Ground(kind) => match kind {
                Kind::Building | Kind::Bunker => [128, 98, 86],
                Kind::Ruins | Kind::Wreck => [176, 156, 142],
                Kind::Wall | Kind::TankObstacle | Kind::Wire => [104, 104, 108],
                Kind::Fence | Kind::Trench => [150, 118, 72],
                Kind::Hedge => [78, 122, 66],
                Kind::Woods => [164, 194, 138],
                Kind::Hill => [222, 200, 152],
                Kind::Road => [255, 252, 242],
                Kind::Rough | Kind::Mines => [208, 206, 160],
                Kind::Stream | Kind::Water => [176, 208, 218],
                Kind::Smoke => [214, 214, 214],
            },
            Self::Side(side) => SIDES[side % SIDES.len()],
        }
    }
}

impl Pen {
    pub fn width(self) -> f32 {
        let (Self::Solid(width) | Self::Dashed(width) | Self::Faint(width)) = self;
        width
    }

    pub fn scaled(mut self, by: f32) -> Self {
        let (Self::Solid(width) | Self::Dashed(width) | Self::Faint(width)) = &mut self;
        *width *= by;
        self
    }
}

impl Spot {
    pub const fn new(at: TablePoint, height_in: f64) -> Self {
        Self { at, height_in }
    }

    pub fn on_ground(at: TablePoint, terrain: &Terrain) -> Self {
        Self::new(at, terrain.ground_at(at))
    }

    pub fn level(points: &[TablePoint], height_in: f64) -> Vec<Self> {
        points.iter().map(|&at| Self::new(at, height_in)).collect()
    }

    pub fn around(footprint: &Footprint, height_in: f64) -> Vec<Self> {
        Self::level(&footprint.outline(RIM_POINTS), height_in)
    }

    pub fn rim(base: &Base) -> Vec<Self> {
        Self::around(&base.footprint, base.ground_in)
    }

    /// Around a base and the top of its miniature.
    pub fn miniature(base: &Base) -> Vec<Self> {
        [Self::rim(base), Self::around(&base.footprint, base.ground_in + WITH_HELMET * base.height_in)].concat()
    }

    /// The spot `share` of the way to `other`.
    pub fn towards(self, other: Self, share: f64) -> Self {
        Self::new(self.at.towards(other.at, share), self.height_in + (other.height_in - self.height_in) * share)
    }
}

impl Mark {
    pub fn new(form: Form, ink: Ink) -> Self {
        Self { form, ink, opacity: 1.0, title: None }
    }

    pub fn line(through: Vec<Spot>, pen: Pen, ink: Ink) -> Self {
        Self::new(Form::Line(through, pen), ink)
    }

    pub fn path(points: &[TablePoint], height_in: f64, pen: Pen, ink: Ink) -> Self {
        Self::line(Spot::level(points, height_in), pen, ink)
    }

    pub fn ring(outline: &[TablePoint], height_in: f64, pen: Pen, ink: Ink) -> Self {
        Self::path(&[outline, &outline[..outline.len().min(1)]].concat(), height_in, pen, ink)
    }

    pub fn rim(base: &Base, pen: Pen, ink: Ink) -> Self {
        Self::ring(&base.footprint.outline(RIM_POINTS), base.ground_in, pen, ink)
    }

    pub fn area(footprint: &Footprint, height_in: f64, ink: Ink) -> Self {
        Self::new(Form::Area(Spot::around(footprint, height_in)), ink)
    }

    pub fn arrow(from: Spot, to: Spot, pen: Pen, ink: Ink) -> Self {
        Self::new(Form::Arrow([from, to], pen), ink)
    }

    pub fn dot(at: Spot, ink: Ink) -> Self {
        Self::new(Form::Dot(at), ink)
    }

    pub fn label(anchor: Anchor, text: impl Into<String>, size: f32, ink: Ink) -> Self {
        Self::new(Form::Label(anchor, text.into(), size), ink)
    }

    pub fn keep_clear(around: Vec<Spot>) -> Self {
        Self::new(Form::KeepClear(around), Ink::Plain)
    }

    pub fn faded(self, opacity: f32) -> Self {
        Self { opacity: self.opacity * opacity, ..self }
    }

    pub fn titled(self, title: String) -> Self {
        Self { title: Some(title), ..self }
    }
}
