//! Clippy's findings on a submission, for whoever reads the code.
//!
//! Clippy runs by itself, after the tests and confined like the compiler, so it cannot change a mark.

use anyhow::{Result, bail};

use super::crates::by_crate;
use super::runner::Runner;
use crate::course::{CourseFiles, Exercise, Work};
use crate::grading::model::{CheckedFile, Clippy, Finding, SubmissionResult};
use crate::runner::Culprit;
use crate::runner::compile::Diagnostic;
use crate::runner::links::Links;
use crate::text;

/// With these flags, a student's `#![allow]` cannot hide a finding, and their `#![deny]` cannot stop clippy.
const FLAGS: [&str; 4] = [
    "--cap-lints=warn",
    "--force-warn=clippy::all",
    "--force-warn=unused",
    "--force-warn=nonstandard_style",
];
/// The most findings that are kept for one file.
const MAX_FINDINGS: usize = 100;

/// Runs clippy on each of `exercises` that the student has worked on, unless `result` shows that it does not compile.
pub fn check(
    runner: &dyn Runner,
    course_files: &CourseFiles,
    exercises: &[&Exercise],
    result: &SubmissionResult,
    work: &Work,
) -> Result<Clippy> {
    let is_broken = |exercise: &Exercise| {
        let own = result.exercises.iter().find(|it| it.name == exercise.name);
        let failure = own.and_then(|it| it.compile_failure.as_ref());
        failure.is_some_and(|it| it.culprit != Culprit::ChangedInterface)
    };
    let mut exercises = exercises.to_vec();
    exercises.retain(|it| !course_files.is_untouched(work, it) && !is_broken(it));
    // Each crate is checked as a whole. If that gives an error, its exercises are checked one by one.
    let mut batches = by_crate(&exercises);

    let (links, mut files) = (Links::find(course_files, work), Vec::new());
    while let Some(batch) = batches.pop() {
        let Some(diagnostics) = runner.lint(&links.needed(&batch), &FLAGS)? else {
            return Ok(Clippy::NotInstalled);
        };
        if !diagnostics.iter().any(|it| it.is_error) {
            for exercise in batch {
                let own = exercise
                    .files_in(work)
                    .filter(|(file, _)| file.ends_with(".rs"));
                files.extend(
                    own.map(|(file, _)| findings_in(&diagnostics, exercise, file, course_files)),
                );
            }
        } else if batch.len() > 1 {
            batches.extend(batch.into_iter().map(|it| vec![it]));
        } else if let Some(fault) = diagnostics.iter().find(|it| it.may_be_the_machine) {
            bail!("{}", fault.text);
        }
    }
    Ok(Clippy::Ran { files })
}

/// The findings among `diagnostics` that are about one `file` of `exercise`.
fn findings_in(
    diagnostics: &[Diagnostic],
    exercise: &Exercise,
    file: &str,
    course_files: &CourseFiles,
) -> CheckedFile {
    // `--force-warn` overrides the course's own `#[allow]` and `#[expect]` too, so the lints that they name are
    // filtered out here.
    let given = course_files.given.values().map(String::as_str);
    let course_code = given.chain(exercise.files_in(&course_files.stubs).map(|(_, code)| code));
    let allows = course_code.flat_map(|code| {
        let rests = text::after_word(code, "allow").chain(text::after_word(code, "expect"));
        rests.filter_map(|rest| Some(rest.strip_prefix('(')?.split_once(')')?.0))
    });
    let allowed = Vec::from_iter(allows.flat_map(|list| list.split(',')).map(str::trim));

    let path = exercise.path_of(file);
    let finding = |warning: &Diagnostic| {
        let place = warning.place.as_ref().filter(|it| it.path == path)?;
        let is_shown = |line: &&str| !line.contains("--force-warn") && !line.contains("--> ");
        let details = warning.text.split_inclusive('\n').skip(1).filter(is_shown);
        (!allowed.contains(&&*warning.code)).then(|| Finding {
            line: place.line,
            lint: warning.code.clone(),
            message: text::excerpt(&warning.message, 1).trim_end().into(),
            details: text::excerpt(String::from_iter(details).trim_end(), 30),
        })
    };
    let mut findings = Vec::from_iter(diagnostics.iter().filter_map(finding));
    findings.sort_by_key(|it| it.line);
    findings.dedup();
    let left_out = findings.len().saturating_sub(MAX_FINDINGS);
    findings.truncate(MAX_FINDINGS);
    CheckedFile {
        exercise: exercise.key_of(file),
        findings,
        left_out,
    }
}
