//! Live sources of photos.
