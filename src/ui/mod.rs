//! Styled text, and the terminal that shows it.

pub mod console;
pub mod diff;
mod lines;
pub mod terminal;
mod wrapping;

pub use lines::{Line, Lines, Tone};
