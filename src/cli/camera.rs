//! `tablesight cameras` and `tablesight snap`.

use super::Output;
use super::parse::picture_size;
use crate::app::{self, CameraError, Device, Origin};
use crate::game::Result;
use serde_json::json;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  tablesight snap -o table.jpg
  tablesight snap --camera http://192.168.1.20:8080/video -o table.png")]
pub struct SnapArguments {
    /// A camera's number or part of its name, a stream's address, a video or a folder [default: the first camera]
    #[arg(long, value_name = "SOURCE")]
    camera: Option<PathBuf>,
    /// A webcam's picture size, such as 1920x1080 [default: its best]
    #[arg(long, value_name = "WxH", value_parser = picture_size)]
    mode: Option<[u32; 2]>,
    /// The picture to write: .jpg or .png
    #[arg(short, long, value_name = "PICTURE")]
    output: PathBuf,
}

pub fn list(output: Output) -> Result<()> {
    let devices = app::devices();
    let listing: Vec<_> = devices.iter().map(describe).collect();
    let text = if devices.is_empty() { CameraError::NoCamera.to_string() } else { listing.join("\n") };
    output.reply(&json!({ "cameras": devices }), text)
}

pub fn snap(SnapArguments { camera, mode, output: path }: &SnapArguments, output: Output) -> Result<()> {
    let origin = Origin::find(camera.as_deref().map(Path::to_string_lossy).as_deref(), *mode)?;
    app::Keeper::default().finish_if_stopped();
    let (named, locked) = app::snap(&origin)?;
    crate::app::save_picture(&named.photo.pixels, path)?;
    let ([width, height], source) = (named.photo.size(), origin.to_string());
    let mut text = format!("Saved {} ({width}x{height}) from {source}.", path.display());
    if !locked.is_empty() {
        text += &format!("\nLocked: {}.", locked.join(", "));
    }
    output.reply(
        &json!({ "picture": path.to_string_lossy(), "size_px": [width, height], "source": source, "locked": locked }),
        text,
    )
}

/// A camera, then a line for each picture size with its formats and rates.
fn describe(device: &Device) -> String {
    let mut text = format!("{}: {}", device.index, device.origin(None));
    if let Some(problem) = &device.problem {
        text += &format!("\n   cannot be opened: {problem}");
    }
    for (place, size) in device.sizes().iter().enumerate() {
        let mut rates = std::collections::BTreeMap::<_, Vec<_>>::new();
        for mode in device.modes.iter().filter(|mode| mode.size() == *size) {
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
