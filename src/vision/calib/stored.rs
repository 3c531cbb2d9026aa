//! Lens and table files: JSON that names its kind and version.

use super::CalibrationError;
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::path::Path;

const VERSION: u64 = 1;

/// Writes the current version and refuses to read a later one, wherever the value is embedded.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Version;

impl Serialize for Version {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u64(VERSION)
    }
}

impl<'de> Deserialize<'de> for Version {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match u64::deserialize(deserializer)? {
            VERSION => Ok(Self),
            other => Err(D::Error::custom(format!("calibration format {other} needs a newer tablesight"))),
        }
    }
}

/// `kind` is "lens" or "table", as in the command that writes the file.
pub fn parse<T: DeserializeOwned>(text: &str, path: &Path, kind: &'static str) -> Result<T, CalibrationError> {
    let unusable = |cause: String| CalibrationError::BadFile { path: path.into(), kind, cause };
    let mut fields: serde_json::Map<String, serde_json::Value> =
        serde_json::from_str(text).map_err(|error| unusable(error.to_string()))?;
    match fields.shift_remove("kind").as_ref().and_then(serde_json::Value::as_str) {
        Some(found) if found == kind => {}
        Some(found) => return Err(unusable(format!("it is a {found} file"))),
        None => return Err(unusable("it holds something else".into())),
    }
    if let Some(version) = fields.get("version").and_then(serde_json::Value::as_u64).filter(|&found| found > VERSION) {
        return Err(CalibrationError::NewerFile { path: path.into(), version });
    }
    crate::upgrade::read(fields.into()).map_err(|error| unusable(error.to_string()))
}

pub fn to_json(value: &impl Serialize, kind: &'static str) -> String {
    #[derive(Serialize)]
    struct Labelled<T> {
        kind: &'static str,
        #[serde(flatten)]
        value: T,
    }
    serde_json::to_string_pretty(&Labelled { kind, value }).expect("its keys are all text") + "\n"
}

/// Stores an `Arc` as its contents.
pub mod shared {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};
    use std::sync::Arc;

    pub fn serialize<T: Serialize, S: Serializer>(value: &Arc<T>, serializer: S) -> Result<S::Ok, S::Error> {
        T::serialize(value, serializer)
    }

    pub fn deserialize<'de, T: Deserialize<'de>, D: Deserializer<'de>>(deserializer: D) -> Result<Arc<T>, D::Error> {
        T::deserialize(deserializer).map(Arc::new)
    }
}
