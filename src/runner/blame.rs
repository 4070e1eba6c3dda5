//! Deciding which file a compile error is in, and how much of it a student may see.

use super::compile::{CompileErrors, Crate, Diagnostic};
use super::{CompileFailure, Culprit};
use crate::course::{Course, Work};

/// The errors in the files of `needed`, or all the errors if none is there.
pub fn in_work_or_elsewhere(
    course: &Course,
    needed: &Work,
    failed: &CompileErrors,
) -> CompileFailure {
    in_work(course, needed, failed).unwrap_or_else(|| elsewhere(failed))
}

/// The errors in the files of `needed`, if there are any. The earliest exercise among them is blamed.
pub fn in_work(course: &Course, needed: &Work, failed: &CompileErrors) -> Option<CompileFailure> {
    let mut exercises = course
        .exercises
        .iter()
        .filter(|exercise| needed.contains_key(&exercise.name));
    exercises.find_map(|exercise| {
        let culprit = Culprit::Exercise {
            name: exercise.name.clone(),
        };
        in_files(
            &Vec::from_iter(exercise.tree_in(needed).into_keys()),
            culprit,
            failed,
        )
    })
}

/// The errors in the files at `paths`, if there are any.
pub fn in_files(
    paths: &[String],
    culprit: Culprit,
    failed: &CompileErrors,
) -> Option<CompileFailure> {
    let is_here = |error: &&Diagnostic| {
        error
            .place
            .as_ref()
            .is_some_and(|place| paths.contains(&place.path))
    };
    let errors: Vec<_> = failed.errors.iter().filter(is_here).collect();
    (!errors.is_empty()).then(|| failure(culprit, &errors, failed.failed_crate))
}

/// All the errors, for when none is in a student's file or in an exercise's tests.
pub fn elsewhere(failed: &CompileErrors) -> CompileFailure {
    let errors: Vec<_> = failed.errors.iter().collect();
    let has_place = errors.iter().any(|error| error.place.is_some());
    let culprit = if has_place {
        Culprit::ChangedInterface
    } else {
        Culprit::Unknown
    };
    failure(culprit, &errors, failed.failed_crate)
}

/// What a student is shown of `errors`. One that may quote a hidden test is cut down to its first line.
fn failure(culprit: Culprit, errors: &[&Diagnostic], failed_crate: Crate) -> CompileFailure {
    let mut shown: Vec<String> = Vec::new();
    for error in errors {
        // A linker's complaint has no place, and may quote any file that it was pointed at.
        let may_quote_hidden =
            error.place.is_none() || error.text.replace('\\', "/").contains("tests/hidden/");
        let text = if failed_crate == Crate::Tests && may_quote_hidden {
            format!("error: {}\n", error.message)
        } else {
            error.text.clone()
        };
        if !shown.contains(&text) {
            shown.push(text);
        }
        if shown.len() == CompileFailure::MAX_ERRORS {
            break;
        }
    }
    let place = errors
        .iter()
        .filter_map(|error| error.place.clone())
        .find(|place| !place.is_in_tests());
    let text = crate::text::excerpt(shown.concat().trim_end(), 300);
    let first = errors
        .first()
        .filter(|_| !matches!(culprit, Culprit::Unknown));
    CompileFailure {
        advice: None,
        first_error: first.map(|&error| Box::new(error.clone())),
        culprit,
        errors: text,
        place,
    }
}
