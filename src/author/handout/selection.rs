//! The code and the tests that some exercises need, and no more.

use std::collections::BTreeSet;

use anyhow::Result;
use itertools::Itertools;

use super::workflow;
use crate::author::mentions::Mentions;
use crate::author::needs::{self, Needs};
use crate::course::suite::VISIBLE_MODULES;
use crate::course::{BinaryTree, CourseFiles, DriverFunction, EXERCISES, Exercise, SOLUTIONS};
use crate::course::{TEST_ROOT, Tree, warm_ups, workspace};
use crate::source::modules;

/// The files that students need for `exercises`, by their paths in the course.
///
/// The first tree has the text: the stubs, the given code, the visible tests and the lessons. The second has what
/// students must get byte for byte: the tests' data, and the course's files in each package.
pub fn select(course_files: &CourseFiles, exercises: &[&Exercise]) -> Result<(Tree, BinaryTree)> {
    let (mut tree, mut data) = tests(course_files, exercises);
    tree.extend(drivers(course_files, exercises)?);
    tree.extend(code(course_files, exercises, &tree));
    for exercise in exercises {
        tree.extend(exercise.tree_in(&course_files.stubs));
        let lesson = course_files.course.lesson(exercise)?;
        tree.extend(lesson.map(|text| (exercise.lesson_path(), text)));
        let bugs = course_files.suite.bugs.get(&exercise.name);
        tree.extend(bugs.map(|text| (exercise.bugs_path(), text.clone())));
        if !exercise.practice {
            tree.extend([workflow::script(course_files, exercise)?]);
        }
        if exercise.own_crate().is_some() {
            data.extend(Needs::of(course_files, exercise).public_files_in_course());
        }
    }
    let roots = workspace::warm_up_roots(course_files, exercises.iter().copied());
    tree.extend(roots);
    Ok((tree, data))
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

/// The visible tests in the shared library, and the snapshots and the data that they need.
fn tests(course_files: &CourseFiles, exercises: &[&Exercise]) -> (Tree, BinaryTree) {
    let suite = &course_files.suite;
    let is_hidden = |path: &String| path.starts_with("tests/hidden/");
    let mut whole = suite.files.clone();
    // The helpers are trimmed to what all visible tests need, so that each assignment's handout has the same ones.
    let code = BTreeSet::from_iter(whole.keys().filter(|it| it.ends_with(".rs")).cloned());
    let visible = code.iter().filter(|it| !is_hidden(it)).cloned().collect();
    let is_helper =
        |path: &String| path != TEST_ROOT && suite.all_test_files().all(|it| it.path() != *path);
    needs::trim_helpers(&mut whole, &visible, &code, is_helper);
    whole.retain(|path, _| !is_hidden(path));
    let files = exercises.iter().map(|it| suite.test_files(&it.name, false));
    let mut needed = suite.files_for(&files.concat());
    for (path, source) in &mut needed {
        if let Some(trimmed) = whole.get(path).filter(|_| path != VISIBLE_MODULES) {
            source.clone_from(trimmed);
        }
    }
    let (built, own) = needs::follow_crates(&needed, vec![TEST_ROOT.into()]);
    // The tests of other assignments count like hidden ones.
    let mut others = Vec::from_iter(suite.all_test_files().cloned());
    others.retain(|it| !built.contains(&it.path()));
    let roots = vec![TEST_ROOT.into(), "tests/hidden/mod.rs".into()];
    let (_, others) = needs::follow_crates(&suite.files_for(&others), roots);

    let all = Vec::from_iter(suite.files.keys().chain(suite.data.keys()));
    let is_needed = |path: &String| {
        built.contains(path) || is_listed(exercises, path) || own.needs(path, &all, &others)
    };
    let (mut part, mut data) = (whole.clone(), suite.data_for(&[]));
    part.retain(|path, _| is_needed(path));
    data.retain(|path, _| is_needed(path));
    modules::remove_declarations(&mut part, &whole);
    (part, data)
}

/// Whether an exercise of the shared library has the file at `path` in its `hand_out`.
fn is_listed(exercises: &[&Exercise], path: &str) -> bool {
    let mut modules = exercises.iter().filter(|it| it.own_crate().is_none());
    modules.any(|it| it.hands_out(path))
}

/// The part of the shared library that `exercises` and their `tests` need, with stubs for the exercises.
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

    // A file that no `mod` line leads to may be a part of the reference, or a copy of it.
    let roots = vec![format!("{EXERCISES}/src/lib.rs")];
    let mut linked = part.clone();
    let alone = Vec::from_iter(exercises.iter().copied().filter(|it| it.stands_alone()));
    let alone_files = warm_ups::split_off(&course_files.course, &mut linked);
    warm_ups::declare(&mut linked, alone_files, &alone);
    let (built, mut own) = needs::follow_crates(&linked, roots);
    tests.values().for_each(|source| own.add_code(source));
    let (all, mut needed) = (Vec::from_iter(part.keys()), part.clone());
    needed.retain(|path, _| {
        built.contains(path)
            || is_listed(exercises, &path.replacen(EXERCISES, SOLUTIONS, 1))
            || own.needs(path, &all, &Mentions::default())
    });
    needed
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
