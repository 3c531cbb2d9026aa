//! Follows miniatures from photo to photo.
