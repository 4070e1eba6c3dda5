//! The verdicts that the runner returns.
//!
//! These types are written to result files and by `check --json`. A field or a variant may be added,
//! but none may be renamed or removed.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::compile::Diagnostic;
use super::trace::Trace;
use crate::course::{Exercise, Location, Points};
use crate::sandbox::Refusal;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ExerciseVerdict {
    pub name: String,
    /// Why the code or some of the tests did not compile. The rules that could not run for that reason have no cases.
    pub compile_failure: Option<CompileFailure>,
    /// In the order of the test files, visible ones first.
    pub rules: Vec<RuleVerdict>,
    /// All the compiler's warnings on the code.
    #[serde(skip)]
    pub diagnostics: Vec<Diagnostic>,
    /// The warnings that may explain the first failure, the most telling first. `explain` chooses them.
    #[serde(skip)]
    pub warnings: Vec<CompilerWarning>,
    /// For the course's author: the errors of `compile_failure`, even if they quote a hidden test.
    #[serde(skip)]
    pub errors_in_full: String,
}

impl ExerciseVerdict {
    /// A verdict with no rules yet.
    pub fn blank(name: &str) -> ExerciseVerdict {
        ExerciseVerdict {
            name: name.into(),
            compile_failure: None,
            rules: Vec::new(),
            warnings: Vec::new(),
            diagnostics: Vec::new(),
            errors_in_full: String::new(),
        }
    }

    pub fn passed(&self) -> bool {
        self.rules.iter().all(RuleVerdict::passed)
    }

    /// The points earned, if the exercise's points are shared among only the rules for which `count` is true.
    pub fn earned(&self, exercise: &Exercise, count: impl Fn(&RuleVerdict) -> bool) -> Points {
        let rules = self.rules.iter().filter(|rule| count(rule));
        exercise.earned(rules.map(|rule| (&*rule.name, rule.passed())))
    }

    /// Every case that failed, in the order of the tests.
    pub fn failures(&self) -> impl Iterator<Item = (&RuleVerdict, &CaseVerdict, &Failure)> {
        let cases = self
            .rules
            .iter()
            .flat_map(|rule| rule.cases.iter().map(move |case| (rule, case)));
        cases.filter_map(|(rule, case)| Some((rule, case, case.failure()?)))
    }

    pub fn rules_passed(&self) -> usize {
        self.rules.iter().filter(|rule| rule.passed()).count()
    }

    /// Whether rules were skipped after a time-out. The verdict says nothing about those.
    #[cfg(feature = "instructor")]
    pub fn is_cut_short(&self) -> bool {
        self.compile_failure.is_none() && self.rules.iter().any(|rule| rule.cases.is_empty())
    }

    /// Records why some rules cannot run, unless a cause is known already.
    pub fn block(
        &mut self,
        exercise: &Exercise,
        mut failure: CompileFailure,
        errors: &[Diagnostic],
    ) {
        if self.compile_failure.is_none() {
            let path = exercise.work_path();
            failure.place.get_or_insert(Location { path, line: 1 });
            self.errors_in_full = errors.iter().map(|it| it.text.as_str()).collect();
            self.compile_failure = Some(failure);
        }
    }

    /// Whether a rule ran past the limit on time or on output, as an endless loop does.
    pub fn has_timed_out(&self) -> bool {
        let mut cases = self.rules.iter().flat_map(|rule| &rule.cases);
        cases.any(CaseVerdict::has_timed_out)
    }
}

/// The verdict on one test function, with all its cases.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RuleVerdict {
    /// The test function's name.
    pub name: String,
    /// The rule in words, from the test's doc comment.
    pub sentence: String,
    pub hidden: bool,
    pub cases: Vec<CaseVerdict>,
    /// Where its test is written, if that is known.
    #[serde(skip)]
    pub place: Option<Location>,
    /// Whether the rule has both passed and failed, on the same code.
    #[serde(skip)]
    pub is_unsteady: bool,
    /// How long one case took on the clock, on average.
    #[serde(skip)]
    pub seconds: f64,
}

impl RuleVerdict {
    /// A visible rule.
    pub fn new(name: &str, sentence: &str, cases: Vec<CaseVerdict>) -> RuleVerdict {
        RuleVerdict {
            name: name.into(),
            sentence: sentence.into(),
            hidden: false,
            cases,
            place: None,
            is_unsteady: false,
            seconds: 0.0,
        }
    }

    pub fn passed(&self) -> bool {
        let mut outcomes = self.cases.iter().map(|case| &case.outcome);
        !self.cases.is_empty() && outcomes.all(|outcome| *outcome == Outcome::Passed)
    }

    /// Whether a case fails in code that is written, and not at a `todo!`.
    pub fn is_wrong(&self) -> bool {
        self.cases
            .iter()
            .filter_map(CaseVerdict::failure)
            .any(|it| !it.is_unwritten())
    }

    #[cfg(feature = "instructor")]
    pub fn first_failure(&self) -> Option<(&CaseVerdict, &Failure)> {
        self.cases
            .iter()
            .find_map(|case| Some((case, case.failure()?)))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CaseVerdict {
    /// The name as `cargo test` prints it after the rule's name. It is empty if the rule has no named cases.
    pub name: String,
    #[serde(flatten)]
    pub outcome: Outcome,
    /// The functions in which a mistake could make this case fail. `explain` finds them.
    #[serde(skip)]
    pub relies_on: BTreeSet<String>,
    /// The start of what the code printed. Only a failure's output is stored.
    #[serde(skip)]
    pub output: String,
}

impl CaseVerdict {
    pub fn has_timed_out(&self) -> bool {
        matches!(&self.outcome, Outcome::Failed(failure) if matches!(failure.cause, Cause::TimedOut | Cause::Flood))
    }

    pub fn failure(&self) -> Option<&Failure> {
        match &self.outcome {
            Outcome::Failed(failure) => Some(failure),
            Outcome::Passed | Outcome::NotRun => None,
        }
    }

    /// The one case of a rule that has no named cases.
    pub fn only(outcome: Outcome) -> CaseVerdict {
        CaseVerdict {
            name: String::new(),
            outcome,
            relies_on: BTreeSet::new(),
            output: String::new(),
        }
    }
}

/// A call of the student's code, as a test announced it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Call {
    /// The state before the call, such as a board, without a last newline. It may be empty.
    pub before: String,
    /// The call in Rust.
    pub code: String,
    /// What the call returned, if the test has said that this was right. Otherwise it is empty.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub answer: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "outcome", rename_all = "snake_case")]
#[expect(
    clippy::large_enum_variant,
    reason = "there are few, and a box would clutter each match"
)]
pub enum Outcome {
    Passed,
    Failed(Failure),
    /// An earlier test ran out of time or ended the process.
    NotRun,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    pub cause: Cause,
    /// The last call that the test announced.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub call: Option<Call>,
    /// Where to look in the student's code.
    pub place: Option<Location>,
    #[serde(default, skip_serializing_if = "Trace::is_empty")]
    pub trace: Box<Trace>,
    /// The start of what the student's code printed.
    pub output: String,
    /// What the sandbox refused during the test, which may be why it failed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub refusal: Option<Refusal>,
}

impl Failure {
    /// A failure of which only the cause and the place are known.
    pub fn new(cause: Cause, place: Option<Location>) -> Failure {
        Failure {
            cause,
            call: None,
            place,
            trace: Box::default(),
            output: String::new(),
            refusal: None,
        }
    }

    /// Whether the test reached a `todo!`.
    pub fn is_unwritten(&self) -> bool {
        matches!(self.cause, Cause::NotWritten { .. })
    }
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
        /// How many equal lines at the start of two long texts are left out.
        #[serde(default, skip_serializing_if = "is_zero")]
        skipped_lines: usize,
    },
    /// Another check in the test failed.
    Assertion {
        message: String,
    },
    /// The code under test panicked.
    Panic {
        message: String,
    },
    /// For this replay script, the game's output differs from the reference's.
    Differs {
        script: String,
        expected: String,
        actual: String,
    },
    TimedOut,
    OutOfMemory,
    StackOverflow,
    /// The code printed more than the limit, or was printing a great deal when its time ran out.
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

fn is_zero(number: &usize) -> bool {
    *number == 0
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CompileFailure {
    pub culprit: Culprit,
    /// The compiler's errors as it wrote them, without colour. They never quote a hidden test.
    pub errors: String,
    /// A sentence or two for a beginner, about the first error.
    #[serde(default)]
    pub advice: Option<String>,
    /// The first error, until `explain` has made it into advice.
    #[serde(skip)]
    pub first_error: Option<Box<Diagnostic>>,
    pub place: Option<Location>,
}

impl CompileFailure {
    /// The most errors that are kept in `errors`.
    pub const MAX_ERRORS: usize = 10;

    /// The text of each error, of which there is at least one. Results store them as one text, and only this function
    /// takes that apart.
    pub fn each_error(&self) -> Vec<&str> {
        let (mut all, mut rest) = (Vec::new(), &*self.errors);
        while let Some(end) = rest.find("\nerror") {
            all.push(&rest[..end]);
            rest = &rest[end + 1..];
        }
        all.push(rest);
        all
    }
}

/// A warning about a line that the student wrote.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct CompilerWarning {
    pub message: String,
    pub place: Location,
    /// The code on that line, without its indentation.
    pub source: String,
}

/// What the compiler objected to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Culprit {
    /// The student's file of this exercise, or of one that it needs.
    Exercise { name: String },
    /// A test or given code. The student has changed a public name or signature that it uses.
    ChangedInterface,
    /// The error has no line: the compiler crashed, went past a limit, or could not link.
    Unknown,
}
