//! Turns marks into files, and into text for the terminal. Nothing here changes the record.
//!
//! The same marks always give the same bytes.

mod changes;
pub mod class_page;
pub mod code_view;
mod comments;
mod criteria;
mod delivery;
pub mod feedback;
mod grades;
mod held_list;
mod holds;
mod html;
mod naming;
mod overview;
mod reports;
pub mod similarity;
mod summary;

pub use naming::Naming;
pub use overview::{Overview, Waiting};
pub use reports::write_reports;
