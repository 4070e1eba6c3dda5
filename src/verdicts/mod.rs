//! The one runner: source files in, a verdict for each test out.

mod blame;
pub mod diagnosis;
mod model;
mod part;
mod runner;

pub use crate::build::{CompileFailure, Culprit};
pub use crate::run::{Cause, Failure, Outcome};
pub use model::{ExerciseVerdict, RuleVerdict};
pub use runner::{Runner, Scope};
