//! The only code that calls OpenCV.
