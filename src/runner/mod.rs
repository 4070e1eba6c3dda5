//! The one runner: source files in, a verdict for each test out.

mod blame;
pub mod compare;
pub mod compile;
pub mod diagnosis;
pub mod execute;
mod job;
pub mod links;
mod test_unit;
mod verdict;

pub use crate::runner::compile::{CompileFailure, Culprit};
pub use crate::runner::execute::{Cause, Failure, Outcome};
pub use job::{Runner, Scope};
pub use verdict::{ExerciseVerdict, RuleVerdict};
