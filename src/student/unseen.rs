//! What in a student's folder the grader will not see, or cannot use.

use std::collections::BTreeSet;

use anyhow::Result;

use crate::course::rust::tokens::tokenize;
use crate::course::{CourseFiles, EXERCISES, Exercise, Work};
use crate::files;
use crate::runner::links::Links;

/// A warning for each such thing that may matter to `exercises`.
pub fn unseen_by_grader(
    course_files: &CourseFiles,
    work: &Work,
    exercises: &[&Exercise],
) -> Result<Vec<String>> {
    let mut warnings = Vec::new();
    for exercise in exercises
        .iter()
        .filter(|exercise| !work.contains_key(&exercise.name))
    {
        let (path, name) = (exercise.work_path(), &exercise.name);
        warnings.push(format!("{path} is missing, so it counts as not written. `patience reset {name}` brings the stub back."));
    }
    warnings.extend(other_files(course_files)?);
    warnings.extend(added_dependencies(course_files).iter().map(|name| {
        format!("The grader will not have the dependency `{name}` that {EXERCISES}/Cargo.toml adds. Do without it.")
    }));
    let helpers = Links::find(course_files, work).helpers.into_iter();
    for helper in helpers.filter(|helper| exercises.iter().any(|e| e.name == helper.user)) {
        let (place, name, owner) = (helper.used_at, helper.name, helper.owner);
        warnings.push(format!(
            "{place} uses what you added to {owner}.rs (`{name}`). The grader can then not test this file \
             on its own, so a mistake in {owner}.rs would cost points here too. Keep a helper in the file that uses it."
        ));
    }
    Ok(warnings)
}

fn other_files(course_files: &CourseFiles) -> Result<Vec<String>> {
    let folder = course_files.course.root.join(EXERCISES).join("src");
    let is_exercise = |path: &String| {
        course_files
            .course
            .exercises
            .iter()
            .any(|e| e.file == *path)
    };
    let mut warnings = Vec::new();
    for path in files::list(&folder)?
        .iter()
        .filter(|path| path.ends_with(".rs") && !is_exercise(path))
    {
        let what = match course_files.given.get(path) {
            None => "is no exercise file, so neither `check` nor the grader sees it",
            Some(given) if is_same_code(given, &files::read_text(&folder.join(path))?) => continue,
            Some(_) => "is given code, so neither `check` nor the grader sees your changes to it",
        };
        warnings.push(format!(
            "{EXERCISES}/src/{path} {what}. Move your code into the exercise file that uses it."
        ));
    }
    Ok(warnings)
}

/// Comments and layout aside.
fn is_same_code(one: &str, other: &str) -> bool {
    let code = |source| {
        Some(
            tokenize(source)?
                .into_iter()
                .map(|token| token.text)
                .collect::<Vec<_>>(),
        )
    };
    one == other || code(one) == code(other)
}

fn added_dependencies(course_files: &CourseFiles) -> BTreeSet<String> {
    let dependencies = |manifest: &str| -> Option<BTreeSet<String>> {
        let manifest: toml::Table = manifest.parse().ok()?;
        Some(
            manifest
                .get("dependencies")?
                .as_table()?
                .keys()
                .cloned()
                .collect(),
        )
    };
    let own = files::read_text(&course_files.course.root.join(EXERCISES).join("Cargo.toml"))
        .unwrap_or_default();
    &dependencies(&own).unwrap_or_default()
        - &dependencies(&course_files.manifest).unwrap_or_default()
}
