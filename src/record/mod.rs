//! The game file.
