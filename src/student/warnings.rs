//! Warnings about what in a student's folder the grader will not see, or cannot use.

use anyhow::Result;

use crate::course::package::{Package, manifest};
use crate::course::{CourseFiles, EXERCISES, Exercise, Work, warm_ups};
use crate::runner::links::Links;
use crate::source::tokens::is_same_code;
use crate::{files, text};

/// The warnings that may matter to `exercises`.
pub fn find(
    course_files: &CourseFiles,
    work: &Work,
    links: &Links,
    exercises: &[&Exercise],
) -> Result<Vec<String>> {
    let mut warnings = Vec::new();
    for exercise in exercises.iter().filter(|it| !work.contains_key(&it.name)) {
        let (path, name) = (exercise.work_path(), &exercise.name);
        warnings.push(format!(
            "{path} is missing, so it counts as not written. `patience reset {name}` brings the \
             stub back."
        ));
    }
    for exercise in exercises {
        let paths = exercise.tree_in(work).into_keys();
        let root = &course_files.course.root;
        warnings.extend(paths.filter_map(|path| files::encoding_warning(root, &path)));
    }
    warnings.extend(in_shared_library(course_files, exercises)?);
    let mut manifests = vec![(EXERCISES.to_string(), course_files.cargo_manifest.clone())];
    for exercise in exercises {
        if let Some(package) = course_files.packages.get(&exercise.name) {
            warnings.extend(in_package(course_files, work, exercise, package)?);
            manifests.push((exercise.crate_in(EXERCISES), package.manifest.to_string()));
        }
    }
    for (folder, given) in manifests {
        let own = files::read_text(&course_files.course.root.join(&folder).join(manifest::FILE));
        for change in manifest::changes(&own.unwrap_or_default(), &given) {
            warnings.push(format!(
                "The grader will not have {change} that {folder}/Cargo.toml adds. \
                 Do without it."
            ));
        }
    }
    for helper in &links.helpers {
        if exercises.iter().any(|it| it.name == helper.user) {
            let (place, name, owner) = (&helper.used_at, &helper.name, &helper.owner);
            warnings.push(format!(
                "{place} uses what you added to {owner}.rs (`{name}`). The grader can then not \
                 test this file on its own, so a mistake in {owner}.rs would cost points here too. \
                 Keep a helper in the file that uses it."
            ));
        }
    }
    Ok(warnings)
}

/// Warnings on the Rust files in `exercises/src` that are no exercise: files that the student has added, and given
/// code that they have changed.
fn in_shared_library(course_files: &CourseFiles, exercises: &[&Exercise]) -> Result<Vec<String>> {
    let course = &course_files.course;
    let folder = course.root.join(EXERCISES).join("src");
    let mut warnings = Vec::new();
    for path in files::list(&folder)? {
        if !path.ends_with(".rs") || course.modules().any(|it| it.file == path) {
            continue;
        }
        // What lies among the warm-ups matters only while one of them is checked.
        let is_for_warm_up = warm_ups::is_in_folder(&format!("{EXERCISES}/src/{path}"));
        if is_for_warm_up && !exercises.iter().any(|it| it.practice) {
            continue;
        }
        let what = match course_files.given.get(&path) {
            None => "is no exercise file, so neither `check` nor the grader sees it",
            Some(given) if is_same_code(given, &files::read_text(&folder.join(&path))?) => continue,
            Some(_) => "is given code, so neither `check` nor the grader sees your changes to it",
        };
        warnings.push(format!(
            "{EXERCISES}/src/{path} {what}. Move your code into the exercise file that uses it."
        ));
    }
    Ok(warnings)
}

/// Warnings on the files in a package's `src` that do not count as work: unreadable files, and given files that the
/// student has changed.
fn in_package(
    course_files: &CourseFiles,
    work: &Work,
    exercise: &Exercise,
    package: &Package,
) -> Result<Vec<String>> {
    let (root, mut warnings) = (&course_files.course.root, Vec::new());
    for file in exercise.files_on_disk(root)? {
        let path = exercise.path_of(&file);
        let what = match package.given_as(&file).map(|it| &package.files[&it]) {
            _ if work.contains_key(&exercise.key_of(&file)) => continue,
            None => "is too large, or is no UTF-8 text, so neither `check` nor the grader sees it",
            Some(given) => {
                let own = text::decode(&files::read(&root.join(&path))?);
                if is_same_code(&text::decode(given), &own) {
                    continue;
                }
                "is given, so neither `check` nor the grader sees your changes to it. Make them in a file of your own"
            }
        };
        warnings.push(format!("{path} {what}."));
    }
    Ok(warnings)
}
