//! The schema of `course.toml`. `validate` checks the entries, and makes a `Course` of them.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::Spanned;

use super::Points;
use super::criteria::ListedComment;
#[cfg(feature = "instructor")]
use super::deadline::DeadlineEntry;

/// The latest format. Every key is accepted in any format, and `migrate` has what differs in the earlier ones.
pub(super) const FORMAT: u32 = 3;

/// The students' program skips deadlines. Only grading needs them, and reading one takes the time zone database.
#[cfg(not(feature = "instructor"))]
type DeadlineEntry = serde::de::IgnoredAny;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Manifest {
    pub format: u32,
    pub title: String,
    pub limits: Option<Spanned<Limits>>,
    #[serde(default)]
    pub assignment: Vec<AssignmentEntry>,
    #[serde(default)]
    pub exercise: Vec<ExerciseEntry>,
    #[serde(default)]
    pub criterion: Vec<CriterionEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ExerciseEntry {
    pub name: Spanned<String>,
    pub file: Spanned<String>,
    #[serde(default)]
    pub builds_on: Vec<Spanned<String>>,
    pub points: Option<Points>,
    #[serde(default)]
    pub practice: bool,
    #[serde(default)]
    pub package: bool,
    pub given: Option<Spanned<Vec<String>>>,
    #[serde(default)]
    pub hand_out: Vec<String>,
    pub tests: Option<Spanned<String>>,
    pub test_seconds: Option<Spanned<f64>>,
    #[serde(default)]
    pub hints: Vec<String>,
    #[serde(default)]
    pub function_hints: BTreeMap<String, Vec<String>>,
    pub compare: Option<Spanned<Comparison>>,
    #[serde(default)]
    pub rules: BTreeMap<String, Spanned<RuleSettings>>,
    #[serde(default)]
    pub allow: Vec<Spanned<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct AssignmentEntry {
    pub name: Spanned<String>,
    pub exercises: Vec<Spanned<String>>,
    #[cfg_attr(not(feature = "instructor"), allow(dead_code))]
    pub deadline: Option<DeadlineEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct CriterionEntry {
    pub name: Spanned<String>,
    pub points: Spanned<Points>,
    #[serde(default)]
    pub description: String,
    pub assignment: Option<Spanned<String>>,
    #[serde(default)]
    pub comments: Vec<Spanned<ListedComment>>,
}

/// The keys of a table that go into a handout, in their order there. Every other key is private:
/// `compare` has a secret seed, and `extensions` names students.
pub(super) fn public_keys(table: &str) -> &'static [&'static str] {
    match table {
        "" => &["format", "title", "limits", "assignment", "exercise"],
        "limits" => &[
            "compile_memory_mb",
            "compile_seconds",
            "test_memory_mb",
            "test_output_kb",
            "test_seconds",
        ],
        "assignment" => &["name", "exercises", "deadline"],
        "deadline" => &[
            "due",
            "zone",
            "penalty_percent",
            "per_day",
            "max_penalty_percent",
        ],
        "exercise" => &[
            "name",
            "file",
            "builds_on",
            "points",
            "practice",
            "package",
            "given",
            "test_seconds",
            "hints",
            "function_hints",
            "rules",
        ],
        _ => &[],
    }
}

/// One entry of `[exercise.rules]`.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table, such as { weight = 3 }")]
pub struct RuleSettings {
    /// The rule counts as this many ordinary rules.
    pub weight: Option<usize>,
    pub test_seconds: Option<f64>,
}

/// A hidden rule: on random games, the student's code must print what the reference prints.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Comparison {
    /// The name of a driver.
    pub game: String,
    pub seed: u64,
}

/// What one test, or one run of the compiler, may use.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    pub test_seconds: f64,
    pub test_memory_mb: u64,
    pub test_output_kb: u64,
    pub compile_seconds: f64,
    pub compile_memory_mb: u64,
}

impl Default for Limits {
    fn default() -> Limits {
        Limits {
            test_seconds: 2.0,
            test_memory_mb: 256,
            test_output_kb: 16 * 1024,
            compile_seconds: 30.0,
            compile_memory_mb: 2048,
        }
    }
}
