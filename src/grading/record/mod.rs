//! The only code that reads or writes the output folder's state. `docs/record.md` lists its files.
//!
//! A run opens the [`Record`], changes it in memory, and saves it once nothing is left to refuse.

mod folder;
mod join;
mod json;
mod markers;
mod migrate;
mod remember;
mod sheets;
mod state;

pub use folder::{FEEDBACK_ZIP, GRADEBOOK, GRADES, Record, keep_out_of_git};
pub use sheets::ADJUSTMENTS;
