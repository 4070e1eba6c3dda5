//! The one runner: source files in, a verdict for each test out.

mod blame;
pub mod diagnosis;
mod model;
mod runner;

pub use crate::build::{CompileFailure, Culprit};
pub use crate::run::{CaseVerdict, Cause, Failure, Outcome};
#[cfg(test)]
pub use crate::sources::Place;
pub use model::{ExerciseVerdict, RuleVerdict};
pub use runner::{Runner, Scope};
