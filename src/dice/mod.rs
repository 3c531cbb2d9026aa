//! Dice mechanics, written once for odds, rolls and entered faces.
