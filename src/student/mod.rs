//! What a student does in their copy of the course.

pub mod check;
mod checker;
pub mod commands;
mod hints;
mod lesson;
pub mod messages;
mod progress;
pub mod restore;
mod route;
mod state;
mod stray_work;
pub mod submit;
pub mod update;
mod warnings;
pub mod watch;

pub use checker::{CheckedExercise, Checker};
pub use progress::{Completion, ExerciseProgress, Progress};
pub use route::goal_of;
use route::{Route, further_practice};
use state::State;
