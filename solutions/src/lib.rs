//! Two games to learn Rust by. Neither needs the other, so start with the one you like.

pub mod clear_cell;
pub mod klondike;
