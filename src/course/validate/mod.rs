//! Checking `course.toml`, with errors that quote the line.

mod criteria;
mod exercises;

use std::path::PathBuf;

use serde::Deserialize;
use toml::Spanned;

use super::manifest::{AssignmentEntry, ExerciseEntry, FORMAT, Manifest};
use super::manifest_error::{ManifestError, Result, bad_name, check_range, refuse};
use super::{Assignment, Course, Limits};
use exercises::{TEST_SECONDS, exercise, find_entry};

const MAX_EXERCISES: usize = 200;

/// The course in the folder `root`, whose `course.toml` holds `source`.
pub(super) fn course(source: &str, root: PathBuf) -> Result<Course> {
    check_format(source)?;
    let manifest: Manifest = toml::from_str(source)?;
    if manifest.exercise.len() > MAX_EXERCISES {
        let message =
            format!("a course can have at most {MAX_EXERCISES} [[exercise]] entries. Split it.");
        return Err(ManifestError::at_start(message));
    }
    let (mut exercises, mut assignments) = (Vec::new(), Vec::new());
    for entry in &manifest.exercise {
        exercises.push(exercise(entry, &exercises, &manifest.exercise, &root)?);
    }
    for entry in &manifest.assignment {
        assignments.push(assignment(entry, &assignments, &manifest.exercise)?);
    }
    Ok(Course {
        root,
        format: manifest.format,
        title: manifest.title,
        limits: (manifest.limits.as_ref()).map_or(Ok(Limits::default()), limits)?,
        criteria: criteria::check(&manifest.criterion, &exercises, &assignments)?,
        exercises,
        assignments,
    })
}

/// Refuses a missing or unknown `format`. It is checked first, or a later format's new keys would be reported as
/// typing errors.
fn check_format(source: &str) -> Result<()> {
    #[derive(Deserialize)]
    struct Version {
        format: Option<Spanned<u32>>,
    }

    let Some(format) = toml::from_str::<Version>(source)?.format else {
        let message = format!("the version is missing. Start the file with `format = {FORMAT}`.");
        return Err(ManifestError::at_start(message));
    };
    if !(1..=FORMAT).contains(format.get_ref()) {
        let message =
            format!("this program reads formats 1 to {FORMAT}. Install a newer patience.");
        return refuse(&format, message);
    }
    Ok(())
}

fn limits(at: &Spanned<Limits>) -> Result<Limits> {
    let set = *at.get_ref();
    check_range(at, "test_seconds", set.test_seconds, TEST_SECONDS)?;
    check_range(at, "test_memory_mb", set.test_memory_mb, 32..=65536)?;
    check_range(at, "test_output_kb", set.test_output_kb, 16..=262_144)?;
    check_range(at, "compile_seconds", set.compile_seconds, 5.0..=3600.0)?;
    check_range(at, "compile_memory_mb", set.compile_memory_mb, 512..=65536)?;
    Ok(set)
}

fn assignment(
    entry: &AssignmentEntry,
    earlier: &[Assignment],
    all: &[ExerciseEntry],
) -> Result<Assignment> {
    let name = entry.name.get_ref();
    let refuse = |why| bad_name(&entry.name, why);
    let is_allowed = |c: char| c.is_alphanumeric() || "-_".contains(c);
    if name.is_empty() || !name.chars().all(is_allowed) {
        return refuse("cannot name an assignment. Use letters, digits, `-` and `_`.");
    }
    if earlier.iter().any(|it| it.name.eq_ignore_ascii_case(name)) {
        return refuse("names two assignments. Rename or remove one.");
    }
    if entry.exercises.is_empty() {
        return refuse("has no exercises. List at least one.");
    }
    let exercises = entry.exercises.iter();
    let exercises = exercises.map(|name| Ok(find_entry(name, all)?.name.to_string()));
    Ok(Assignment {
        name: name.clone(),
        exercises: exercises.collect::<Result<_>>()?,
        #[cfg(feature = "instructor")]
        deadline: entry.deadline.as_ref().map(|it| it.check()).transpose()?,
    })
}
