//! What can go wrong, with its cause and its cure.

use crate::files::FileError;
use crate::units::PixelPoint;
use crate::units::length::rounded;
use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
pub enum CalibrationError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error("{} is not a usable {kind} file ({cause}); make one with `tablesight calibrate {kind}`", path.display())]
    BadFile { path: PathBuf, kind: &'static str, cause: String },
    #[error("{} is in format {version}, from a newer tablesight; upgrade, or calibrate again", path.display())]
    NewerFile { path: PathBuf, version: u64 },
    #[error("pixel {},{} is beyond the table's horizon; click a place on the table", rounded(.0.x, 1), rounded(.0.y, 1))]
    BeyondHorizon(PixelPoint),
    #[error(
        "a height of {} in is not below the camera, which is {camera_in:.1} in up; check the terrain's heights", rounded(*height_in, 2)
    )]
    AboveCamera { height_in: f64, camera_in: f64 },
    #[error("corner {} is not a place in or near the photo; give its pixel as X,Y", .0 + 1)]
    CornerFarOutside(usize),
    #[error("corners {} and {} are the same place; give four different corners", .0 + 1, .1 + 1)]
    RepeatedCorner(usize, usize),
    #[error("three of the corners lie in a line; give the four corners of a rectangle, seen from above")]
    CornersInLine,
    #[error("the corners cross over like a bow tie; give them in order, clockwise round the table")]
    CrossedCorners,
    #[error("corner {} lies inside the other three; check that it is on a corner of the table", .0 + 1)]
    DentedCorner(usize),
    #[error(
        "the corners go anticlockwise; give them clockwise as seen from above, in the order 2, 1, 4, 3, which keeps \
         the size as it is"
    )]
    AnticlockwiseCorners,
    #[error("{}; uncover each card and lay it flat in its corner, or give the four corners instead", unseen(.0))]
    CardsUnseen(Vec<usize>),
    #[error("the picture is mirrored, as its cards show; turn off mirroring in the camera's or the app's settings")]
    Mirrored,
    #[error("card {0} is in the photo twice; take the spare one away")]
    CardTwice(usize),
    #[error("going clockwise the cards read {0:?}; lay them 0, 1, 2, 3 clockwise, one in each corner")]
    CardsOutOfOrder([usize; 4]),
    #[error(
        "a rectangle of {} by {} in is not possible; give each side as 1 in to 40 ft, as in 72x48in",
        rounded(.0[0], 2),
        rounded(.0[1], 2)
    )]
    BadSize([f64; 2]),
    #[error("a camera {} in above the table is not possible; tape from the table's surface up to the lens", rounded(*.0, 2))]
    BadCameraHeight(f64),
    #[error("no camera fits this view of the table; check the corners and the size, and take the photo from higher up")]
    NoFit,
    #[error(
        "the photo is {}, but the lens was calibrated at {}, and a camera's view changes with its mode; \
         use that mode, calibrate the lens in this one, or leave the lens out",
        pixels(found),
        pixels(expected)
    )]
    LensForOtherSize { found: [u32; 2], expected: [u32; 2] },
    #[error(
        "the lens file gives no picture size, and its centre {:.0},{:.0} does not suit a {} photo; \
         add image_width and image_height to it, or leave the lens out",
        centre_px[0], centre_px[1], pixels(found)
    )]
    LensOffCentre { found: [u32; 2], centre_px: [f64; 2] },
    #[error(
        "the photo is {}, but the table was calibrated at {}, and it cannot be realigned{}; \
         use the same camera mode, show all four cards, or calibrate on this photo",
        pixels(found),
        pixels(expected),
        because(cards_unseen)
    )]
    OtherSize { found: [u32; 2], expected: [u32; 2], cards_unseen: Vec<usize> },
    #[error(
        "the camera or the cards have moved, and the photo cannot be realigned{}; \
         show all four cards in their corners, or calibrate on this photo",
        because(cards_unseen)
    )]
    Moved { cards_unseen: Vec<usize> },
    #[error(
        "the table cannot be recognised in this photo; check the light and that the camera sees the table, \
         or calibrate on this photo"
    )]
    TableUnseen,
    #[error(
        "this photo cannot be placed on the map; show more of the table in it, or map the table again if its scenery has moved"
    )]
    NotOnMap,
    #[error(
        "those clicks fit no view of the table; click four or more spots on the ground, spread wide and not in a line, \
         the same in both photos"
    )]
    ClicksDisagree,
    #[error("{0:?} is not a chessboard; count its inner corners each way, from 3 to 40, as in 9x6")]
    BadChessboard(String),
    #[error(
        "only {usable} of the photos show the whole {board} chessboard sharply, and {least} are needed; \
         take more, and check the count of inner corners"
    )]
    TooFewViews { usable: usize, least: usize, board: super::Chessboard },
    #[error(
        "the chessboard views are too alike to fix the lens; take at least {least}, \
         moving the board to each part of the picture and tilting it about 30 degrees a different way each time"
    )]
    ViewsTooAlike { least: usize },
}

fn pixels([width, height]: &[u32; 2]) -> String {
    format!("{width}x{height}")
}

fn unseen(cards: &[usize]) -> String {
    let ids: Vec<String> = cards.iter().map(usize::to_string).collect();
    match ids.split_last() {
        Some((last, [])) => format!("card {last} is hidden or missing"),
        Some((last, others)) => format!("cards {} and {last} are hidden or missing", others.join(", ")),
        None => "no card is hidden".into(),
    }
}

fn because(cards_unseen: &[usize]) -> String {
    if cards_unseen.is_empty() { String::new() } else { format!(": {}", unseen(cards_unseen)) }
}
