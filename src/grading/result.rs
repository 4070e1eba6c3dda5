//! The result file of one submission. Every report derives from these.
//!
//! They are stored for good: a field may be added with a default, but none renamed or removed.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};

use super::lateness::StudentDeadline;
use crate::course::Points;
use crate::grading::hand_in::Student;
use crate::runner::{CompileFailure, Failure};
use crate::{files, text};

pub const FORMAT: u32 = 1;
/// The folder of result files, inside the folder that `grade --out` names.
pub const FOLDER: &str = "results";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SubmissionResult {
    pub format: u32,
    pub student: Student,
    pub course: String,
    pub assignment: Option<String>,
    /// `K/N`, if this is part of a class that was split.
    pub shard: Option<String>,
    /// From [`Course::deadline_for`](crate::course::Course::deadline_for).
    #[serde(default)]
    pub deadline: Option<StudentDeadline>,
    pub status: Status,
    /// Why the status is not `graded`. For the instructor.
    pub reasons: Vec<String>,
    /// What else is worth knowing, such as a missing file. For the student too.
    pub notes: Vec<String>,
    pub confinement: Confinement,
    pub fingerprints: Fingerprints,
    /// Every exercise that was to be graded. They have no rules unless the status has marks.
    pub exercises: Vec<ExerciseResult>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Graded,
    /// Marked, but a person should look.
    Review,
    Unreadable,
    /// The grader's own fault.
    Error,
}

impl Status {
    pub fn has_marks(self) -> bool {
        matches!(self, Status::Graded | Status::Review)
    }

    pub fn name(self) -> &'static str {
        match self {
            Status::Graded => "graded",
            Status::Review => "review",
            Status::Unreadable => "unreadable",
            Status::Error => "error",
        }
    }
}

/// What kept the student's code in.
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

/// What the verdicts depend on. While none of them changes, nothing is run again.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fingerprints {
    pub submission: String,
    /// The tests, the reference, the given code and the limits; not points, hints or deadlines.
    pub tests: String,
    pub toolchain: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RuleResult {
    pub name: String,
    pub sentence: String,
    pub hidden: bool,
    pub passed: bool,
    /// The first case that failed. A rule has none if it did not compile, or if it failed only with
    /// the reference standing in, as such a run yields verdicts and nothing else.
    pub failed_case: Option<FailedCase>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FailedCase {
    pub name: String,
    #[serde(flatten)]
    pub failure: Failure,
}

/// A result file that a later release wrote. It must not be taken for a damaged one, and replaced.
#[derive(Debug)]
pub struct TooNew(String);

impl std::fmt::Display for TooNew {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}, which is too new. Install a newer patience.", self.0)
    }
}

impl ExerciseResult {
    pub fn earned(&self) -> Points {
        let passed = self.rules.iter().filter(|rule| rule.passed).count();
        self.points.share(passed, self.rules.len())
    }
}

impl SubmissionResult {
    /// The mark before any late penalty, if there is one.
    pub fn earned(&self) -> Option<Points> {
        let earned = self.exercises.iter().map(ExerciseResult::earned);
        self.status.has_marks().then(|| earned.sum())
    }

    pub fn max(&self) -> Points {
        self.exercises.iter().map(|exercise| exercise.points).sum()
    }

    pub fn path(out: &Path, student: &Student) -> PathBuf {
        out.join(FOLDER)
            .join(format!("{}.json", file_stem(&student.id)))
    }

    pub fn save(&self, out: &Path) -> Result<()> {
        let json = serde_json::to_string(self)? + "\n";
        files::write_if_changed(&SubmissionResult::path(out, &self.student), json)
    }

    pub fn load(path: &Path) -> Result<SubmissionResult> {
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }

        let name = path.display();
        let json = files::read_text_up_to(path, 64 << 20)?;
        let result = serde_json::from_str::<SubmissionResult>(&json);
        let format = match &result {
            Ok(result) => Some(result.format),
            Err(_) => serde_json::from_str(&json)
                .ok()
                .map(|found: Version| found.format),
        };
        if let Some(format) = format.filter(|&format| format > FORMAT) {
            bail!(TooNew(format!("{name} is in format {format}")));
        }
        result
            .with_context(|| format!("{name} is damaged; run `patience grade` again to remake it"))
    }
}

/// A student's id as a file name that is safe everywhere, and that no other id shares, even where
/// letter case is ignored.
pub fn file_stem(id: &str) -> String {
    let is_plain = |c: char| matches!(c, 'a'..='z' | '0'..='9' | '_' | '-');
    let lower = id.to_lowercase();
    let safe = lower.chars().map(|c| if is_plain(c) { c } else { '_' });
    let stem: String = safe.take(60).collect();
    if stem == id && !id.is_empty() {
        stem
    } else {
        format!("{stem}.{}", &text::fingerprint([id])[..10])
    }
}
