//! Everything that runs beside a game: its threads, its camera, its files, and what is kept between evenings.

pub mod calibrate;
mod file_action;
mod import;
mod job;
mod keeper;
mod lens_guide;
mod preview;
mod queue;
mod recorder;
mod recording;
mod saving;
mod session;
mod settings;
mod tasks;
mod walk;
mod watcher;
mod wizard;
mod worker;

pub use crate::devices::opencv::can_measure_lenses;
pub use crate::devices::{CameraError, Device, Origin, Status, close_all as restore_cameras, devices};
pub use crate::disk::{
    Existing, check_report, is_photo, is_same_file, parse as read_file, salvage, save_picture, save_reports,
    write_atomically,
};
pub use crate::vision::calib::LEAST_CLICKS;
pub use crate::vision::photo::{Dated, PhotoSeries, file_name};
pub use crate::vision::track::Pin;
pub use file_action::{ChooseFile, FileAction, draw_verdict, open_outside, system_dialog, verdict_jpeg};
pub use import::{Import, ImportWatch, count_photos};
pub use job::{Job, Wake, give_back_memory};
pub use keeper::Keeper;
pub use lens_guide::LensGuide;
pub use preview::Preview;
pub use queue::{Queue, Ticket};
pub use recorder::{Footage, Recorded, Recorder};
pub use session::{News, Session, Snapshot, Stale};
pub use settings::{KnownTable, Options, SavedGame, Store};
pub use tasks::{Ground, Opened, Scale, Surveyed, Tasks};
pub use walk::{Walk, read_walk};
pub use watcher::{CameraState, snap};
pub use wizard::{CalibrationWizard, TableSetUp, clockwise};
