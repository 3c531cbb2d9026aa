//! The core that the window and the command line share.
