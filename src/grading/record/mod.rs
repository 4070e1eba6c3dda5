//! The only code that reads or writes the output folder's state. `docs/record.md` lists its files.
//!
//! A run opens the [`Record`], changes it in memory, and saves it once nothing is left to refuse.

mod edits;
mod folder;
mod join;
mod json;
mod lock;
mod markers;
mod migrate;
mod remember;
mod sheets;
mod state;

pub use edits::{EditReader, EditWriter};
pub use folder::{FEEDBACK_ZIP, GRADEBOOK, GRADES, Record, keep_out_of_git};
pub use lock::{InUse, Lock};
pub use markers::state_of_inputs;
pub use migrate::is_migrated;
pub use sheets::ADJUSTMENTS;
