//! Running a test program, and recording how each test in it ends.

mod announcement;
mod assertion;
mod bracketed;
mod checks;
mod driver;
mod output;
mod program_case;
mod refusal;
mod rule;
mod test_process;

pub use assertion::snapshot_difference;
pub use checks::record_checks;
pub use driver::{DriverCall, Game, Reply};
pub use program_case::run_case;
pub use rule::{list_tests, run_rule};
