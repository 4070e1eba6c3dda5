//! What a student does in their copy of the course.

pub mod check;
mod checker;
pub mod hints;
pub mod messages;
mod progress;
pub mod reset;
pub mod solution;
mod state;
pub mod submit;
pub mod update;
mod warnings;
pub mod watch;

pub use checker::{CheckedExercise, Checker};
pub use progress::{Completion, ExerciseProgress, Progress};
use state::State;
