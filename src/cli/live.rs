//! The commands that use a camera or the window.

use super::{Outcome, Output};
use crate::vision::camera::{self, CameraError, Device, Feed, Origin};
use serde_json::json;
use std::path::PathBuf;
use std::time::Duration;

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the cameras and their modes
    #[command(after_help = "Example:\n  tablesight cameras")]
    Cameras,
    /// Save one picture from a camera
    #[command(after_help = "Examples:\n  tablesight snap -o table.jpg\n  \
        tablesight snap --camera http://192.168.1.20:8080/video -o table.png")]
    Snap {
        /// A camera's number or part of its name, a stream's address, a video or a folder [default: the first camera]
        #[arg(long, value_name = "SOURCE")]
        camera: Option<String>,
        /// A webcam's picture size, such as 1920x1080 [default: its best]
        #[arg(long, value_name = "WxH", value_parser = picture_size)]
        mode: Option<[u32; 2]>,
        /// The picture to write: .jpg or .png
        #[arg(short, long, value_name = "PICTURE")]
        output: PathBuf,
    },
    /// Open the app on a photo or a saved game
    #[command(after_help = "Example:\n  tablesight open table.jpg")]
    Open { file: Option<PathBuf> },
}

pub fn run(command: Command, output: Output) -> Outcome {
    match command {
        Command::Cameras => {
            let devices = camera::devices();
            let listing: Vec<_> = devices.iter().map(describe).collect();
            let text = if devices.is_empty() { CameraError::NoCamera.to_string() } else { listing.join("\n") };
            output.reply(&json!({ "cameras": devices }), text)
        }
        Command::Snap { camera, mode, output: path } => {
            let origin = Origin::find(camera.as_deref(), mode)?;
            let mut feed = Feed::start(origin.clone());
            let patience = Duration::from_secs(if matches!(origin, Origin::Folder { .. }) { 2 } else { 15 });
            let photo = match (feed.one_picture(patience), &origin) {
                (Err(CameraError::Hung(_)), Origin::Folder { path }) => {
                    return Err(format!("no photo is in {}; put one there, or name a camera", path.display()).into());
                }
                (frame, _) => frame?.photo,
            };
            let pixels = &photo.pixels;
            crate::overlay::save(pixels, &path)?;
            let (width, height, locked) = (pixels.width(), pixels.height(), feed.locked());
            let mut text = format!("Saved {} ({width}x{height}) from {origin}.", path.display());
            if !locked.is_empty() {
                text += &format!("\nLocked: {}.", locked.join(", "));
            }
            let source = origin.to_string();
            output.reply(
                &json!({ "picture": path, "size_px": [width, height], "source": source, "locked": locked }),
                text,
            )
        }
        Command::Open { file } => crate::ui::run(file),
    }
}

fn picture_size(text: &str) -> Result<[u32; 2], &'static str> {
    let sides = text.split_once(['x', 'X', '×']);
    let size = sides.and_then(|(width, height)| Some([width.trim().parse().ok()?, height.trim().parse().ok()?]));
    size.ok_or("write the size in pixels, such as 1920x1080")
}

/// A camera, then a line for each picture size with its formats and rates.
fn describe(device: &Device) -> String {
    let mut text = format!("{}: {}", device.index, device.name);
    if let Some(problem) = &device.problem {
        text += &format!("\n   cannot be opened: {problem}");
    }
    for (place, size) in device.sizes().iter().enumerate() {
        let mut rates = std::collections::BTreeMap::<_, Vec<_>>::new();
        for mode in device.modes.iter().filter(|mode| [mode.width, mode.height] == *size) {
            rates.entry(&mode.format).or_default().push(mode.fps);
        }
        let formats: Vec<_> = (rates.into_iter())
            .map(|(format, rates)| format!("{format} to {} fps", rates.into_iter().max().unwrap_or_default()))
            .collect();
        let usual = if place == 0 { " (used unless you choose)" } else { "" };
        text += &format!("\n   {}x{}  {}{usual}", size[0], size[1], formats.join(", "));
    }
    text
}
