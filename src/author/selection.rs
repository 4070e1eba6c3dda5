//! The code and the tests that some exercises need, and no more.

use std::collections::BTreeSet;

use anyhow::Result;

use crate::course::{BinaryTree, CourseFiles, DriverFunction, EXERCISES, Exercise, Tree, warm_ups};
use crate::source::modules;

/// The stubs, the given code, the visible tests and the lessons of `exercises`, by their paths in the course.
pub fn select(course_files: &CourseFiles, exercises: &[&Exercise]) -> Result<Tree> {
    let mut tree = tests(course_files, exercises);
    tree.extend(drivers(course_files, exercises)?);
    tree.extend(code(course_files, exercises, &tree));
    for exercise in exercises {
        tree.extend(exercise.tree_in(&course_files.stubs));
        let lesson = course_files.course.lesson(exercise)?;
        tree.extend(lesson.map(|text| (exercise.lesson_path(), text)));
        let bugs = course_files.suite.bugs.get(&exercise.name);
        tree.extend(bugs.map(|text| (exercise.bugs_path(), text.clone())));
    }
    tree.extend(warm_ups::cargo_roots(
        course_files,
        exercises.iter().copied(),
    ));
    Ok(tree)
}

/// What `exercises` need beside that, and must get byte for byte: the tests' data, and all the given
/// files of each package.
pub fn data(course_files: &CourseFiles, exercises: &[&Exercise]) -> BinaryTree {
    let mut data = BinaryTree::new();
    for exercise in exercises {
        data.extend(match course_files.packages.get(&exercise.name) {
            Some(package) => package.public_files(exercise),
            None => course_files.suite.data_for(&[]),
        });
    }
    data
}

/// What `replay` and `play` need of the course's own drivers. How scripts are generated stays private.
fn drivers(course_files: &CourseFiles, exercises: &[&Exercise]) -> Result<Tree> {
    let mut drivers = course_files.all_drivers()?;
    drivers.retain(|driver| exercises.iter().any(|it| it.name == driver.exercise));
    let public = [DriverFunction::Answer, DriverFunction::Check];
    let files = drivers.iter().flat_map(|driver| driver.only(&public).files);
    let own = files.filter(|(path, _)| course_files.drivers.contains_key(path));
    Ok(own.collect())
}

fn tests(course_files: &CourseFiles, exercises: &[&Exercise]) -> Tree {
    let files = exercises.iter();
    let files = files.flat_map(|exercise| course_files.suite.test_files(&exercise.name, false));
    let needed = course_files.suite.files_for(&files.collect::<Vec<_>>());
    let mut whole = course_files.suite.files.clone();
    whole.retain(|path, _| !path.starts_with("tests/hidden/"));

    // A snapshot goes with the tests that name it.
    let is_for_others = |path: &str| {
        let name = path.rsplit('/').next().unwrap_or(path);
        let quoted = name.strip_suffix(".snap").map(|stem| format!("\"{stem}\""));
        quoted.is_some_and(|quoted| {
            let is_in = |tree: &Tree| tree.values().any(|source| source.contains(&quoted));
            is_in(&course_files.suite.files) && !is_in(&needed)
        })
    };
    let mut part = whole.clone();
    part.retain(|path, _| needed.contains_key(path) && !is_for_others(path));
    modules::remove_declarations(&mut part, &whole);
    part
}

fn code(course_files: &CourseFiles, exercises: &[&Exercise], tests: &Tree) -> Tree {
    let mut stubs = course_files.library_stubs();
    stubs.retain(|name, _| exercises.iter().any(|it| it.name == *name));
    let mut whole = course_files.crate_with(&stubs);
    let mut warm_up_files = warm_ups::split_off(&course_files.course, &mut whole);
    warm_up_files.retain(|path, _| exercises.iter().any(|it| it.owns(path)));
    let pruned = course_files.crate_with_only(&stubs);
    let mut part = whole.clone();
    part.retain(|path, source| source.is_empty() || !pruned[path].is_empty());

    // A top-level module with none of these exercises is left out, unless the rest uses it.
    let module_of = |exercise: &Exercise| top_module(&exercise.work_path()).to_string();
    let all = course_files.course.modules();
    let mut unused: BTreeSet<String> = all.map(module_of).collect();
    unused.retain(|module| exercises.iter().all(|it| module_of(it) != *module));
    while let Some(used) = unused.iter().find(|candidate| {
        let is_kept = |(path, _): &(&String, _)| !unused.contains(top_module(path));
        let mut rest = part.iter().filter(is_kept).chain(tests);
        rest.any(|(_, source)| uses(source, candidate))
    }) {
        unused.remove(&used.clone());
    }
    part.retain(|path, _| !unused.contains(top_module(path)));
    modules::remove_declarations(&mut part, &whole);
    part.extend(warm_up_files);
    part
}

/// The module at the top of the crate that a file belongs to.
fn top_module(path: &str) -> &str {
    let inside = path.trim_start_matches(&format!("{EXERCISES}/src/"));
    inside.split(['/', '.']).next().unwrap_or(inside)
}

fn uses(source: &str, module: &str) -> bool {
    source.lines().any(|line| {
        let is_declaration = modules::declaration(line).is_some_and(|(_, name)| name == module);
        !is_declaration && !line.trim_start().starts_with("//") && modules::is_used_on(line, module)
    })
}
