//! The desktop's part beside a game: its camera, its files, and what is kept between evenings.

pub mod calibrate;
mod file_action;
mod import;
mod keeper;
mod lens_guide;
mod recorder;
mod recording;
mod settings;
mod tasks;
mod walk_files;
mod watcher;
mod wizard;

pub use crate::devices::opencv::can_measure_lenses;
pub use crate::devices::{Device, close_all as restore_cameras, devices};
pub use crate::disk::{
    Existing, check_report, is_photo, is_same_file, parse as read_file, salvage, save_picture, save_reports,
    write_atomically,
};
pub use crate::session::{
    Author, CameraError, Job, News, Origin, Preview, Scale, Session, Snapshot, Status, Surveyed, TableSetUp, Tasks,
    Wake, Walk,
};
pub use crate::vision::calib::LEAST_CLICKS;
pub use crate::vision::photo::{Dated, PhotoSeries, file_name};
pub use crate::vision::track::Pin;
pub use file_action::{ChooseFile, FileAction, draw_verdict, open_outside, system_dialog};
pub use import::{Import, ImportWatch, count_photos};
pub use keeper::Keeper;
pub use lens_guide::LensGuide;
pub use recorder::{Footage, Recorded, Recorder};
pub use settings::{KnownTable, Options, SavedGame, Store};
pub use tasks::Opened;
pub use walk_files::read_walk;
pub use watcher::snap;
pub use wizard::{CalibrationWizard, clockwise};
