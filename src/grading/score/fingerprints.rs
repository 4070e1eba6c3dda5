//! Hashes of everything in the course that can affect a result.

use std::collections::BTreeMap;

use anyhow::Result;

use crate::course::{CourseFiles, Exercise};
use crate::explain::diagnosis::Signatures;
use crate::text;

/// A hash for each exercise, by its name.
pub type Fingerprints = BTreeMap<String, String>;

/// One hash for all of `exercises`. It stays the same when other labs are added to the course.
pub fn tests_fingerprint(course_files: &CourseFiles, exercises: &[&Exercise]) -> Result<String> {
    let signatures = Signatures::load(&course_files.course.root)?;
    let each = by_exercise(course_files, exercises, &signatures)?.into_values();
    let allowed = exercises.iter().map(|exercise| exercise.allow.join(" "));
    Ok(text::fingerprint(each.chain(allowed)))
}

/// Hashes what the course has for each exercise: its files, its known mistakes, and the names of the graded exercises
/// in the same crate.
pub fn by_exercise(
    course_files: &CourseFiles,
    exercises: &[&Exercise],
    signatures: &Signatures,
) -> Result<Fingerprints> {
    let fingerprint = |exercise: &&Exercise| {
        let mistakes = signatures.mistakes.iter();
        let mistakes: Vec<_> = mistakes.filter(|it| it.exercise == exercise.name).collect();
        let mut parts = vec![
            course_files.fingerprint_of(exercise),
            serde_json::to_string(&mistakes)?,
        ];
        let built_together = exercises
            .iter()
            .filter(|other| other.own_crate() == exercise.own_crate());
        parts.extend(built_together.map(|other| other.name.clone()));
        Ok((exercise.name.clone(), text::fingerprint(parts)))
    };
    exercises.iter().map(fingerprint).collect()
}
