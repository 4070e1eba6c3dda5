//! How one test ended.
//!
//! These types are stored in result files: a field or a variant may be added, but none renamed or
//! removed.

use serde::{Deserialize, Serialize};

use crate::course::Location;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CaseVerdict {
    /// As `cargo test` prints it after the rule's name, or empty for a rule without cases.
    pub name: String,
    #[serde(flatten)]
    pub outcome: Outcome,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "outcome", rename_all = "snake_case")]
pub enum Outcome {
    Passed,
    Failed(Failure),
    /// An earlier test ran out of time or ended the process.
    NotRun,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    pub cause: Cause,
    /// Where to look in the student's code.
    pub place: Option<Location>,
    /// The start of what the student's code printed.
    pub output: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Cause {
    /// A `todo!` was reached. `task` is its message.
    NotWritten {
        task: String,
    },
    /// An `assert_eq!` failed. Values are in `Debug` form, except for texts of several lines.
    Mismatch {
        question: String,
        expected: String,
        actual: String,
    },
    /// Another check in the test failed.
    Assertion {
        message: String,
    },
    /// The code under test panicked.
    Panic {
        message: String,
    },
    /// The game printed something else than the reference does for this replay script.
    Differs {
        script: String,
        expected: String,
        actual: String,
    },
    TimedOut,
    OutOfMemory,
    StackOverflow,
    /// It printed more than the limit.
    Flood,
    /// The process ended by itself before the test did.
    Exited {
        status: i32,
    },
    /// The process aborted or was killed.
    Crashed {
        how: String,
    },
}
