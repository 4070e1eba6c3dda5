//! A student's own copy of the course: how far they are, and what they can do with their work.

mod checker;
mod state;
mod submission;
mod unseen;
pub mod update;
pub mod watch;
pub mod words;

pub use checker::{Check, Checker, Progress, Stage};
pub use state::State;
pub use submission::archive;
pub use unseen::unseen_by_grader;
