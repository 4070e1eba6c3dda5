//! Checking `course.toml`, with errors that quote the line.

mod criteria;
mod exercises;

use std::path::PathBuf;

use serde::Deserialize;
use toml::Spanned;

use super::manifest::{AssignmentEntry, ExerciseEntry, FORMAT, Manifest};
use super::manifest_error::{ManifestError, Result, bad_name, check_range};
use super::{Assignment, Course, Limits};
use exercises::find_entry;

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
    let exercises = exercises::check(&manifest.exercise, &root)?;
    let mut assignments = Vec::new();
    for entry in &manifest.assignment {
        assignments.push(assignment(entry, &assignments, &manifest.exercise)?);
    }
    Ok(Course {
        root,
        format: manifest.format,
        title: manifest.title,
        limits: manifest.limits.map_or(Ok(Limits::default()), limits)?,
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
        return Err(ManifestError::new(&format, message));
    }
    Ok(())
}

fn limits(entry: Spanned<Limits>) -> Result<Limits> {
    let check = |key, value, least, most| check_range(&entry, key, value, least, most);
    let limits = *entry.get_ref();
    check("test_seconds", limits.test_seconds, 0.1, 600.0)?;
    check(
        "test_memory_mb",
        limits.test_memory_mb as f64,
        32.0,
        65536.0,
    )?;
    check(
        "test_output_kb",
        limits.test_output_kb as f64,
        16.0,
        262_144.0,
    )?;
    check("compile_seconds", limits.compile_seconds, 5.0, 3600.0)?;
    check(
        "compile_memory_mb",
        limits.compile_memory_mb as f64,
        512.0,
        65536.0,
    )?;
    Ok(limits)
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
