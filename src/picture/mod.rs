//! Drawings over a photo.
