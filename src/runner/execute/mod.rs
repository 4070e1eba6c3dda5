//! Running a test program, and recording how each test in it ends.

mod announcement;
mod assertion;
mod bracketed;
mod driver;
mod launch;
mod mismatch;
mod output;
mod panics;
mod program_case;
mod refusal;
mod rule;
mod test_process;

pub use assertion::snapshot_difference;
pub use driver::{DriverCall, Game, Reply};
pub use program_case::run_case;
pub use rule::{MOST_RULES, list_tests, run_rule, run_some_rules};
