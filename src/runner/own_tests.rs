//! The `#[cfg(test)]` tests that a student writes in an exercise's file. They earn no points.

use anyhow::Result;

use super::compile::{Builder, Program};
use super::links::Links;
use super::{CaseVerdict, Cause, ExerciseVerdict, Outcome, RuleVerdict, blame, execute};
use crate::course::{EXERCISES, Exercise, Location, Tree};
use crate::source::outline::Outline;

/// How the message of a failed `assert!`, `assert_eq!` or `assert_snapshot!` starts.
const ASSERTION_STARTS: [&str; 2] = ["assertion ", "snapshot assertion "];

/// A verdict with a rule for each of the student's tests, or `None` if the file has none.
pub fn run(
    builder: &mut Builder,
    links: &Links,
    exercise: &Exercise,
) -> Result<Option<ExerciseVerdict>> {
    let course_files = &builder.tools.course_files;
    // A bug hunt's verdict is about these tests already.
    let is_hunt = course_files.suite.bugs.contains_key(&exercise.name);
    if is_hunt
        || !exercise
            .files_in(&links.sources)
            .any(|(_, source)| has_tests(source))
    {
        return Ok(None);
    }
    if exercise.own_crate().is_some() {
        return super::package_job::run_own_tests(builder, exercise, &links.sources);
    }
    let sources = course_files.crate_with_only(&links.needed(&[exercise]));
    let mut verdict = ExerciseVerdict::blank(&exercise.name);
    if let Some(program) = build(builder, links, exercise, sources, &mut verdict)? {
        let tests = execute::list_tests(&program)?;
        for test in run_module(&program, &tests, &module_of(exercise)) {
            let test = test?;
            verdict
                .rules
                .push(RuleVerdict::new(&test.name.clone(), "", vec![test]));
            if verdict.has_timed_out() {
                break;
            }
        }
    }
    Ok(Some(verdict))
}

fn has_tests(source: &str) -> bool {
    source.contains("test") && Outline::of(source).items.iter().any(|it| it.is_test)
}

/// The path of the exercise's module in the shared library, with `::` between its parts.
pub(super) fn module_of(exercise: &Exercise) -> String {
    exercise.file.trim_end_matches(".rs").replace('/', "::")
}

/// The test program of `sources`, or `None` after recording in `verdict` why there is none.
pub(super) fn build(
    builder: &mut Builder,
    links: &Links,
    exercise: &Exercise,
    sources: Tree,
    verdict: &mut ExerciseVerdict,
) -> Result<Option<Program>> {
    let built = builder.build_unit_tests(sources)?;
    let (course, needed) = (
        &builder.tools.course_files.course,
        links.needed(&[exercise]),
    );
    let blamed = built.map_err(|failed| {
        verdict.compile_failure = Some(blame::in_work_or_elsewhere(course, &needed, &failed));
    });
    Ok(blamed.ok())
}

/// Runs those of `tests` that are in `module`, or all of them if `module` is empty. Each step of the iterator runs one
/// test, in a process of its own.
pub fn run_module(
    program: &Program,
    tests: &[String],
    module: &str,
) -> impl Iterator<Item = Result<CaseVerdict>> {
    let inside = tests.iter().filter_map(move |test| {
        let name = match module {
            "" => test,
            _ => test.strip_prefix(module)?.strip_prefix("::")?,
        };
        Some((test, name.strip_prefix("tests::").unwrap_or(name)))
    });
    inside.map(move |(test, name)| {
        let mut case = execute::run_rule(program, std::slice::from_ref(test), test)?.remove(0);
        case.name = name.into();
        // These tests are in the student's own file, where the runner takes any panic for one of the code under test.
        // So a failed assertion is recognised by its message.
        if let Outcome::Failed(failure) = &mut case.outcome
            && let Cause::Panic { message } = &failure.cause
            && ASSERTION_STARTS
                .iter()
                .any(|start| message.starts_with(start))
        {
            let message = message.clone();
            // insta panics in its own code, and names the test's line only in the message.
            let line = message
                .rsplit_once(" failed in line ")
                .and_then(|(_, number)| number.parse().ok());
            if let (Some(line), None) = (line, &failure.place) {
                let path = format!("{EXERCISES}/src/{}.rs", module.replace("::", "/"));
                failure.place = Some(Location { path, line });
            }
            failure.cause = Cause::Assertion { message };
            failure.output = execute::snapshot_difference(&failure.output);
        }
        Ok(case)
    })
}
