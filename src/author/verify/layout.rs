//! Checks of the course's files, for which nothing has to be compiled.

use anyhow::Result;

use super::verifier::{Problems, Verifier};
use crate::author::{stub_check, stubs};
use crate::course::unscored::unscored_tests;
use crate::course::{CourseFiles, EXERCISES, Exercise, MANIFEST, SOLUTIONS, Tree};
use crate::files;
use crate::source::tokens;

/// Checks that `cargo test` and the runner both run every test, and that every snapshot is used.
pub fn tests(verifier: &Verifier) -> Result<Problems> {
    let CourseFiles { course, suite, .. } = verifier.course_files;
    let mut problems = unscored_tests(verifier.course_files);
    for file in suite.all_test_files() {
        let (path, name) = (file.path(), &file.exercise);
        problems.extend(suite.rules(file).err().map(|error| error.to_string()));
        let parent = format!("tests/{}/mod.rs", file.folder());
        let stands_alone = course.standalone_warm_ups().any(|it| it.name == *name);
        if !stands_alone && !declares(&suite.files, &parent, name) {
            problems.push(format!(
                "`cargo test` does not run {path}. Add `mod {name};` to {parent}."
            ));
        }
    }
    for path in suite.files.keys() {
        if is_unused_snapshot(&suite.files, path) {
            problems.push(format!("No test uses {path}. Delete it."));
        }
    }
    Ok(problems)
}

/// Checks that the stubs are what the reference gives, and that each is in its crate and leaves something to write.
pub fn stubs(verifier: &Verifier) -> Result<Problems> {
    let (course_files, course) = (verifier.course_files, verifier.course);
    let mut problems = Problems::new();
    let slips = stub_check::refuse_slips(course_files, &Vec::from_iter(&course.exercises));
    problems.extend(slips.err().map(|it| it.to_string()));
    let notes = stub_check::notes(course_files, &Vec::from_iter(course.modules()));
    verifier.notes().extend(notes);
    for (path, _) in stubs::outdated(course_files)? {
        problems.push(format!(
            "{path} is not what the reference gives. Run `patience stubs`, which keeps a backup."
        ));
    }
    for path in files::list(&course.root.join(EXERCISES).join("src"))? {
        let is_exercise = course.modules().any(|it| it.file == path);
        if path.ends_with(".rs") && !is_exercise && !course_files.given.contains_key(&path) {
            problems.push(format!(
                "{EXERCISES}/src/{path} is not in the reference. Delete it, or move it there."
            ));
        }
    }
    for exercise in &course.exercises {
        let name = &exercise.name;
        for function in exercise.function_hints.keys() {
            let mut stubs = exercise.files_in(&course_files.stubs);
            if stubs.all(|(_, stub)| tokens::count(stub, &["fn", function]) == 0) {
                problems.push(format!(
                    "{MANIFEST} has hints for `{function}`, which is no function in the stub of \
                     {name}. Correct the name."
                ));
            }
        }
    }
    for Exercise { name, file, .. } in verifier.library() {
        if !course_files.stubs[name].contains("todo!(") {
            problems.push(format!(
                "The stub of {name} has nothing to write. Start a function's body in \
                 {SOLUTIONS}/src/{file} with `// stub: todo!(\"…\")`."
            ));
        }
        let parents = match file.rsplit_once('/') {
            Some((folder, _)) => vec![format!("{folder}/mod.rs"), format!("{folder}.rs")],
            None => vec![String::from("lib.rs")],
        };
        let is_parent = |path: &String| declares(&course_files.given, path, name);
        if !parents.iter().any(is_parent) {
            problems.push(format!(
                "{file} is no part of the crate. Add `pub mod {name};` to {SOLUTIONS}/src/{}.",
                parents[0]
            ));
        }
    }
    Ok(problems)
}

fn declares(tree: &Tree, path: &str, module: &str) -> bool {
    tree.get(path)
        .is_some_and(|source| tokens::count(source, &["mod", module]) > 0)
}

fn is_unused_snapshot(tests: &Tree, path: &str) -> bool {
    let stem = path.strip_suffix(".snap");
    let Some((folder, name)) = stem.and_then(|stem| stem.split_once("/snapshots/")) else {
        return false;
    };
    let quoted = format!("\"{name}\"");
    !tests.iter().any(|(path, source)| {
        let may_use_it =
            path.starts_with(folder) && path.ends_with(".rs") && source.contains(&quoted);
        may_use_it && tokens::count(source, &["assert_snapshot", "!", "(", &quoted]) > 0
    })
}
