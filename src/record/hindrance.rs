//! Why a game cannot be saved, in words that name no file, so that any screen may show them.

use std::io::ErrorKind;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Hindrance {
    #[error("the disk is full")]
    Full,
    #[cfg(target_family = "wasm")]
    #[error("this phone's storage is full")]
    PhoneFull,
    #[cfg(target_family = "wasm")]
    #[error("the browser will not store it ({0})")]
    Browser(String),
    #[error("the disk takes no more, being full, faulty or unplugged")]
    Refused,
    #[error("its file or its folder may not be written to")]
    ReadOnly,
    #[error("its folder is missing, or cannot be written to")]
    NoFolder,
    #[error("another program is using its file")]
    Busy,
    #[error("its file was moved, replaced or deleted")]
    Gone,
    #[error("another tablesight has written to its file")]
    Overtaken,
    #[error("{0}")]
    Other(String),
}

impl Hindrance {
    pub fn cure(&self) -> &'static str {
        match self {
            Self::Full => "make room on the disk",
            #[cfg(target_family = "wasm")]
            Self::PhoneFull => "delete an old game under Saved, or make room on the phone",
            #[cfg(target_family = "wasm")]
            Self::Browser(_) => "save it as a file, under Saved",
            Self::Refused => "make room on the disk or plug it in again",
            Self::ReadOnly | Self::NoFolder => "see that its folder and its file can be written to",
            Self::Busy => "close that program",
            Self::Gone | Self::Overtaken => "open the game again",
            Self::Other(_) => "check the disk",
        }
    }

    /// An open file knows nothing of a protection that is lifted, a drive that is plugged in again, or a copy that is
    /// put in its place.
    pub fn outlasts_its_cause(&self) -> bool {
        matches!(self, Self::Refused | Self::ReadOnly | Self::Gone)
    }

    /// Whether no later try at the same file can work.
    pub fn is_final(&self) -> bool {
        matches!(self, Self::Gone | Self::Overtaken)
    }
}

impl From<std::io::Error> for Hindrance {
    fn from(error: std::io::Error) -> Self {
        match error.kind() {
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => Self::Full,
            ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => Self::ReadOnly,
            ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::AlreadyExists => Self::NoFolder,
            kind => Self::Other(kind.to_string()),
        }
    }
}
