//! Testing the student's code once, and the JSON form of the result.

use std::sync::Arc;

use anyhow::Result;
use serde::Serialize;

use super::{CheckedExercise, Checker, Completion, Progress, State, restore, stray_work};
use crate::course::{Points, history};
use crate::runner::{CompileFailure, CompilerWarning, ExerciseVerdict, RuleVerdict};

pub struct CheckReport {
    pub exercises: Vec<CheckedExercise>,
    pub warnings: Vec<String>,
    /// What to tell a student who is in a corrected handout, while their work is in an earlier one.
    pub correction: Option<String>,
    /// The verdict of the tests that the student wrote. They are run only if a single exercise is checked.
    pub own_tests: Option<ExerciseVerdict>,
}

/// Tests the exercise `name`, or else the first unfinished one. If there is none, or with `all`, it tests every exercise
/// that has points. It also saves the work in the history, and makes a single exercise the current one.
pub fn run(mut checker: Checker, name: Option<String>, all: bool) -> Result<CheckReport> {
    let course = &Arc::clone(&checker.course_files).course;
    let lost = history::keep_all(&checker.course_files, &checker.work);
    let name = match name {
        None if !all => checker.first_unfinished()?,
        name => name,
    };
    let one = name.map(|name| course.exercise(&name)).transpose()?;
    let exercises = one.map_or_else(|| course.exercises_of(None), |one| Ok(vec![one]))?;
    let mut report = CheckReport {
        exercises: checker.check(&exercises)?,
        warnings: checker.warnings(&exercises)?,
        correction: stray_work::correction(&checker.course_files, &checker.work),
        own_tests: one.map_or(Ok(None), |one| checker.own_tests(one))?,
    };
    report.warnings.extend(restore::warning(&lost));
    one.inspect(|one| State::set_current(course, one));
    Ok(report)
}

impl CheckReport {
    pub fn first_failure(&self) -> Option<&CheckedExercise> {
        self.exercises.iter().find(|it| !it.verdict.passed())
    }

    pub fn progress(&self) -> Progress {
        let rows = self.exercises.iter().map(|it| it.progress.clone());
        Progress(rows.collect())
    }

    pub fn to_json(&self) -> Result<String> {
        let json = Json {
            format: 1,
            passed: self.first_failure().is_none(),
            exercises: self.exercises.iter().map(JsonExercise::new).collect(),
            warnings: &self.warnings,
            own_tests: self.own_tests.as_ref().map(|own| JsonOwnTests {
                passed: own.compile_failure.is_none() && own.passed(),
                compile_failure: &own.compile_failure,
                rules: json_rules(own),
            }),
        };
        Ok(serde_json::to_string_pretty(&json)? + "\n")
    }
}

/// What `check --json` prints. A field may be added, but none renamed or removed.
#[derive(Serialize)]
struct Json<'a> {
    format: u32,
    passed: bool,
    exercises: Vec<JsonExercise<'a>>,
    warnings: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    own_tests: Option<JsonOwnTests<'a>>,
}

#[derive(Serialize)]
struct JsonOwnTests<'a> {
    passed: bool,
    compile_failure: &'a Option<CompileFailure>,
    rules: Vec<JsonRule<'a>>,
}

#[derive(Serialize)]
struct JsonExercise<'a> {
    name: &'a str,
    passed: bool,
    stage: Completion,
    earned: Points,
    points: Points,
    unfinished_base: &'a Option<String>,
    diagnoses: &'a [String],
    observations: &'a [String],
    compile_failure: &'a Option<CompileFailure>,
    compiler_warnings: &'a [CompilerWarning],
    rules: Vec<JsonRule<'a>>,
}

#[derive(Serialize)]
struct JsonRule<'a> {
    passed: bool,
    #[serde(flatten)]
    rule: &'a RuleVerdict,
}

impl JsonExercise<'_> {
    fn new(checked: &CheckedExercise) -> JsonExercise<'_> {
        JsonExercise {
            name: &checked.verdict.name,
            passed: checked.verdict.passed(),
            stage: checked.progress.completion,
            earned: checked.progress.earned,
            points: checked.progress.points,
            unfinished_base: &checked.unfinished_base,
            diagnoses: &checked.diagnoses,
            observations: &checked.observations,
            compile_failure: &checked.verdict.compile_failure,
            compiler_warnings: &checked.verdict.warnings,
            rules: json_rules(&checked.verdict),
        }
    }
}

fn json_rules(verdict: &ExerciseVerdict) -> Vec<JsonRule<'_>> {
    let rules = verdict.rules.iter().map(|rule| JsonRule {
        passed: rule.passed(),
        rule,
    });
    rules.collect()
}
