//! The lens and the camera's pose over the table, with their errors.
