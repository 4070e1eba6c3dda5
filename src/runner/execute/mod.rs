//! Running a test program, and hearing from it how each test ended.

mod outcome;
mod probe;
mod rule;

pub use outcome::{CaseVerdict, Cause, Failure, Outcome};
pub use probe::{Probe, Report};
pub use rule::{list_tests, run_rule};
