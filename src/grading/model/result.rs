//! What the tests made of one hand-in.

use serde::{Deserialize, Serialize};

use super::concern::Concern;
use super::scheme::Scheme;
use crate::course::{Exercise, Points};
use crate::runner::{Cause, CompileFailure, ExerciseVerdict, Failure, RuleVerdict};
use crate::sandbox::Sandbox;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SubmissionResult {
    /// The uploader's id.
    pub id: String,
    /// The fingerprint of the code that was run.
    pub work: String,
    /// [`Scheme::tests`], as it was when the code was run.
    pub tests: String,
    /// [`Scheme::grader`], as it was when the code was run.
    pub grader: String,
    /// A hash of the compiler and the dependencies.
    pub toolchain: String,
    pub confinement: Confinement,
    pub exercises: Vec<ExerciseResult>,
    pub concerns: Vec<Concern>,
    /// Clippy's findings, for the code view. It is `None` if clippy was not wanted.
    pub clippy: Option<Clippy>,
}

/// How the student's code was confined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Confinement {
    /// Landlock and seccomp.
    Sandbox,
    /// An unprivileged user, where there is no Landlock.
    User,
    /// `--no-sandbox`.
    None,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ExerciseResult {
    pub name: String,
    /// What the exercise is worth.
    pub points: Points,
    /// Why the student's own files could not be tested together, even if a retry earned points.
    pub compile_failure: Option<CompileFailure>,
    /// The exercises for which the reference stood in, if that gave the better result.
    pub stood_in: Vec<String>,
    /// The known mistakes that the failures match, each as a sentence for the student.
    pub diagnoses: Vec<String>,
    pub rules: Vec<RuleResult>,
    /// What this result depends on. A result without a basis is never reused when the student is graded again.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub basis: Option<Basis>,
}

/// What decides whether an exercise has to be run again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Basis {
    /// A hash of all the files, the course's and the student's, that can affect the exercise.
    pub fingerprint: String,
    pub attempt: FirstAttempt,
}

/// How an exercise fared with the student's own files, before any retry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FirstAttempt {
    Passed,
    Failed,
    TimedOut,
    DidNotCompile,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RuleResult {
    pub name: String,
    pub sentence: String,
    pub hidden: bool,
    pub passed: bool,
    /// The rule counts as this many ordinary rules.
    #[serde(default = "default_weight")]
    pub weight: usize,
    /// The first case that failed. There is none if the rule did not compile, or failed only in a
    /// retry with the reference, of which no details are kept.
    pub failed_case: Option<FailedCase>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FailedCase {
    pub name: String,
    #[serde(flatten)]
    pub failure: Failure,
    /// The known mistake that this failure shows. It is among the exercise's diagnoses too.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub diagnosis: Option<String>,
    /// What the checks show, if no known mistake fits.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub observations: Vec<String>,
}

/// Clippy's findings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Clippy {
    /// Clippy has run. `files` leaves out those that do not compile, and those that are still the stub.
    Ran {
        files: Vec<CheckedFile>,
    },
    NotInstalled,
    /// A fault of the machine. The next run tries again.
    Failed {
        cause: String,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CheckedFile {
    /// The file's key in a `Work`: the exercise's name for its main file, and `NAME/PATH` for any other.
    pub exercise: String,
    /// In the order of the lines.
    pub findings: Vec<Finding>,
    /// How many more findings there were, beyond those that are kept.
    pub left_out: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub line: usize,
    /// Such as `clippy::needless_return` or `unused_mut`.
    pub lint: String,
    pub message: String,
    /// The code and the help, as clippy drew them.
    pub details: String,
}

impl From<Sandbox> for Confinement {
    fn from(sandbox: Sandbox) -> Confinement {
        match sandbox {
            Sandbox::Landlock => Confinement::Sandbox,
            Sandbox::User { .. } => Confinement::User,
            Sandbox::Open => Confinement::None,
        }
    }
}

fn default_weight() -> usize {
    1
}

impl From<&ExerciseVerdict> for FirstAttempt {
    fn from(verdict: &ExerciseVerdict) -> FirstAttempt {
        if verdict.compile_failure.is_some() {
            FirstAttempt::DidNotCompile
        } else if verdict.has_timed_out() {
            FirstAttempt::TimedOut
        } else if verdict.passed() {
            FirstAttempt::Passed
        } else {
            FirstAttempt::Failed
        }
    }
}

impl From<&RuleVerdict> for RuleResult {
    fn from(rule: &RuleVerdict) -> RuleResult {
        RuleResult {
            name: rule.name.clone(),
            sentence: rule.sentence.clone(),
            hidden: rule.hidden,
            passed: rule.passed(),
            weight: default_weight(),
            failed_case: rule.first_failure().map(|(case, failure)| FailedCase {
                name: case.name.clone(),
                failure: failure.clone(),
                diagnosis: None,
                observations: Vec::new(),
            }),
        }
    }
}

impl RuleResult {
    pub fn cause(&self) -> Option<&Cause> {
        self.failed_case.as_ref().map(|case| &case.failure.cause)
    }

    pub fn diagnosis(&self) -> Option<&String> {
        self.failed_case.as_ref()?.diagnosis.as_ref()
    }
}

impl ExerciseResult {
    /// A result with no rules yet.
    pub fn new(exercise: &Exercise) -> ExerciseResult {
        ExerciseResult {
            name: exercise.name.clone(),
            points: exercise.points,
            ..ExerciseResult::default()
        }
    }

    pub fn rules_passed(&self) -> usize {
        self.rules.iter().filter(|rule| rule.passed).count()
    }

    pub fn earned(&self) -> Points {
        self.worth(|rule| rule.passed)
    }

    /// What the rules that are `chosen` would earn together.
    pub fn worth(&self, chosen: impl Fn(&RuleResult) -> bool) -> Points {
        let rules = self.rules.iter().map(|rule| (rule.weight, chosen(rule)));
        self.points.weighted_share(rules)
    }
}

impl SubmissionResult {
    /// Whether this result came from the tests and the grader that `scheme` names.
    pub fn is_by(&self, scheme: &Scheme) -> bool {
        self.tests == scheme.tests && self.grader == scheme.grader
    }
}
