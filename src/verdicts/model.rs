//! What the runner finds out.
//!
//! These types are written to result files and by `check --json`. A field or a variant may be added,
//! but none may be renamed or removed.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ExerciseVerdict {
    pub name: String,
    /// If it is there, the rules that it kept from running have no cases.
    pub compile_failure: Option<CompileFailure>,
    /// In the order of the test files, visible ones first.
    pub rules: Vec<RuleVerdict>,
}

impl ExerciseVerdict {
    pub fn passed(&self) -> bool {
        self.rules.iter().all(RuleVerdict::passed)
    }

    pub fn rules_passed(&self) -> usize {
        self.rules.iter().filter(|rule| rule.passed()).count()
    }

    pub fn first_failure(&self) -> Option<(&RuleVerdict, &CaseVerdict, &Failure)> {
        self.rules.iter().find_map(|rule| {
            let (case, failure) = rule.first_failure()?;
            Some((rule, case, failure))
        })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CompileFailure {
    pub culprit: Culprit,
    /// The compiler's errors as it wrote them, without colour. They never quote a hidden test.
    pub errors: String,
    pub place: Option<Place>,
}

/// What the compiler objected to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Culprit {
    /// The student's file of this exercise, or of one that it needs.
    Exercise { name: String },
    /// A test or given code, so the student changed a public name or signature that it uses.
    ChangedInterface,
    /// No line: the compiler crashed, went past a limit, or could not link.
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RuleVerdict {
    /// The test function's name.
    pub name: String,
    /// The rule in words, from the test's doc comment.
    pub sentence: String,
    pub hidden: bool,
    pub cases: Vec<CaseVerdict>,
}

impl RuleVerdict {
    pub fn passed(&self) -> bool {
        let mut outcomes = self.cases.iter().map(|case| &case.outcome);
        !self.cases.is_empty() && outcomes.all(|outcome| *outcome == Outcome::Passed)
    }

    pub fn first_failure(&self) -> Option<(&CaseVerdict, &Failure)> {
        self.cases.iter().find_map(|case| match &case.outcome {
            Outcome::Failed(failure) => Some((case, failure)),
            Outcome::Passed | Outcome::NotRun => None,
        })
    }
}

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
    pub place: Option<Place>,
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
    /// An `assert_eq!` failed. Texts are given as they are, and other values in their `Debug` form.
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

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    /// Relative to the course, with `/`.
    pub path: String,
    pub line: usize,
}

impl std::fmt::Display for Place {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}", self.path, self.line)
    }
}
