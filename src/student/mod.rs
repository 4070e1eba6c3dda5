//! A student's own copy of the course: how far they are, and what they can do with their work.

mod backup;
mod checker;
mod state;
mod submission;
mod unseen;
pub mod update;
pub mod words;

pub use backup::replace_keeping_backup;
pub use checker::{Check, Checker, Progress, Stage};
pub use state::State;
pub use submission::archive;
pub use unseen::unseen_by_grader;

/// The folder, in the course, of what is kept for the student and cannot be made again.
pub const FOLDER: &str = ".patience";
