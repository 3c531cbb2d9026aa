//! The kinds of scenery, and what each does to sight and cover.

use crate::files::{Word, word_enum, words};

words! {
    Cover { None = "none", Soft = "soft", Hard = "hard" }
}

word_enum! {
    Kind {
        Building = "building", Wall = "wall", Hedge = "hedge", Woods = "woods", Hill = "hill", Bunker = "bunker",
        Fence = "fence", Wreck = "wreck", Ruins = "ruins", Trench = "trench", Road = "road", Rough = "rough",
        Stream = "stream", Smoke = "smoke", Wire = "wire", Mines = "mines", TankObstacle = "tank-obstacle",
        Water = "water",
    }
}

impl Cover {
    pub fn phrase(self) -> &'static str {
        match self {
            Self::None => "in the open",
            Self::Soft => "in soft cover",
            Self::Hard => "in hard cover",
        }
    }
}

impl Kind {
    /// For scenery made for 1/72 figures.
    pub fn usual_height_in(self) -> f64 {
        match self {
            Self::Building | Self::Woods | Self::Smoke => 3.0,
            Self::Ruins => 1.5,
            Self::Bunker | Self::Wreck => 1.25,
            Self::Hill => 1.0,
            Self::Hedge => 0.6,
            Self::Wall => 0.55,
            Self::Fence | Self::Wire | Self::TankObstacle => 0.5,
            Self::Trench | Self::Road | Self::Rough | Self::Stream | Self::Mines | Self::Water => 0.0,
        }
    }

    /// `None` for what covers an area, and is not drawn as a line.
    pub fn usual_width_in(self) -> Option<f64> {
        match self {
            Self::Fence => Some(0.2),
            Self::Wall => Some(0.35),
            Self::Hedge | Self::Wire | Self::TankObstacle => Some(0.6),
            Self::Trench => Some(1.25),
            Self::Stream => Some(1.75),
            Self::Road => Some(2.5),
            _ => None,
        }
    }

    pub fn usual_cover(self) -> Cover {
        match self {
            Self::Building | Self::Wall | Self::Hill | Self::Bunker | Self::Wreck | Self::Ruins | Self::Trench => {
                Cover::Hard
            }
            Self::Hedge | Self::Woods | Self::Fence => Cover::Soft,
            Self::Road | Self::Rough | Self::Stream | Self::Water => Cover::None,
            Self::Smoke | Self::Wire | Self::Mines | Self::TankObstacle => Cover::None,
        }
    }

    /// It hides what is behind it, up to its height. The other kinds are areas, which hide nothing by themselves.
    pub fn is_solid(self) -> bool {
        self.is_roofed() || matches!(self, Self::Wall | Self::Hedge | Self::Hill | Self::Fence | Self::Wreck)
    }

    /// How far above its foot a piece of this height is outlined: a solid one shows the camera its top.
    pub fn outlined_at(self, height_in: f64) -> f64 {
        if self.is_solid() { height_in } else { 0.0 }
    }

    /// Units can be inside it, out of the camera's view.
    pub fn is_roofed(self) -> bool {
        matches!(self, Self::Building | Self::Bunker)
    }

    /// A line that a move must climb, ford or cut.
    pub fn is_obstacle(self) -> bool {
        matches!(self, Self::Wall | Self::Hedge | Self::Fence | Self::Stream | Self::Wire | Self::TankObstacle)
    }

    /// An area that slows a move.
    pub fn is_rough(self) -> bool {
        matches!(self, Self::Rough | Self::Woods | Self::Ruins)
    }

    /// Things stand up in it, or it is itself something that stands up. Hills, roads and water are only ground.
    pub fn is_cluttered(self) -> bool {
        !matches!(self, Self::Hill | Self::Road | Self::Stream | Self::Water)
    }

    pub fn is_urban(self) -> bool {
        self.is_roofed() || self == Self::Ruins
    }
}

impl std::fmt::Display for Kind {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.word().replace('-', " "))
    }
}
