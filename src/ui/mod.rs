//! Messages, and the terminal that shows them.

pub mod console;
pub mod diff;
pub mod explain;
pub mod explain_compiler;
#[cfg(feature = "instructor")]
pub mod explain_course;
pub mod explain_game;
mod explain_panic;
mod lines;
mod room;
pub mod terminal;
mod wrapping;

pub use lines::{Line, Lines, Tone};
pub use room::Room;
