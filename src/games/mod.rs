//! The two games on a full screen.
//!
//! No rule is written here. Each move goes to the code under test, and the screen shows what that
//! code's printout says, so a student's game behaves as they wrote it, mistakes and all.

mod clear_cell;
mod command;
mod klondike;
mod play;
mod saving;
mod screen;
mod session;
mod table;

pub use clear_cell::ClearCell;
pub use klondike::Klondike;
pub use play::{Options, play};
pub use table::Table;
