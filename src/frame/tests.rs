//! Ordinary files, all made from the sample game.
