//! Checks of the course's files, for which nothing has to be compiled.

use anyhow::Result;

use super::{Problems, Verifier};
use crate::author::stubs;
use crate::course::rust::tokens::tokenize;
use crate::course::{EXERCISES, SOLUTIONS, Tree};
use crate::files;

pub fn tests(verifier: &Verifier) -> Result<Problems> {
    let (course, suite) = (&verifier.course_files.course, &verifier.course_files.suite);
    let mut problems = Problems::new();
    let exercises = course.exercises.iter();
    let test_files: Vec<_> = exercises
        .flat_map(|it| suite.test_files(&it.name, true))
        .collect();
    for file in &test_files {
        let (path, name) = (file.path(), &file.exercise);
        match suite.rules(file) {
            Err(error) => problems.push(error.to_string()),
            Ok(rules) if rules.len() < count_tests(&suite.files[&path]) => problems.push(format!(
                "{path} has a test inside a module or a macro, which would earn no points. Move \
                 it to the top level."
            )),
            Ok(_) => {}
        }
        let parent = format!("tests/{}/mod.rs", file.folder());
        if !declares(&suite.files, &parent, name) {
            problems.push(format!(
                "`cargo test` does not run {path}. Add `mod {name};` to {parent}."
            ));
        }
    }
    for (path, source) in &suite.files {
        let has_exercise = test_files.iter().any(|file| file.path() == *path);
        if !has_exercise && path.ends_with(".rs") && count_tests(source) > 0 {
            problems.push(format!(
                "{path} has tests, but is named after no exercise. Rename it, or add its exercise \
                 to course.toml."
            ));
        }
        if is_unused_snapshot(&suite.files, path) {
            problems.push(format!("No test uses {path}. Delete it."));
        }
    }
    Ok(problems)
}

pub fn stubs(verifier: &Verifier) -> Result<Problems> {
    let (course_files, course) = (&verifier.course_files, &verifier.course_files.course);
    let mut problems = Problems::new();
    for path in stubs::outdated(course_files).keys() {
        problems.push(format!(
            "{path} is not what the reference gives. Run `patience stubs`, which keeps a backup."
        ));
    }
    for path in files::list(&course.root.join(EXERCISES).join("src"))? {
        let is_exercise = course.exercises.iter().any(|it| it.file == path);
        if path.ends_with(".rs") && !is_exercise && !course_files.given.contains_key(&path) {
            problems.push(format!(
                "{EXERCISES}/src/{path} is not in the reference. Delete it, or move it there."
            ));
        }
    }
    for exercise in &course.exercises {
        let (name, file) = (&exercise.name, &exercise.file);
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

/// How often the tokens `wanted` follow each other in `source`.
fn count_tokens(source: &str, wanted: &[&str]) -> usize {
    let tokens = tokenize(source).unwrap_or_default();
    let texts: Vec<&str> = tokens.iter().map(|token| token.text.as_str()).collect();
    let runs = texts.windows(wanted.len());
    runs.filter(|run| *run == wanted).count()
}

fn count_tests(source: &str) -> usize {
    count_tokens(source, &["#", "[", "test"]) + count_tokens(source, &["#", "[", "rstest"])
}

fn declares(tree: &Tree, path: &str, module: &str) -> bool {
    tree.get(path)
        .is_some_and(|source| count_tokens(source, &["mod", module]) > 0)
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
        may_use_it && count_tokens(source, &["assert_snapshot", "!", "(", &quoted]) > 0
    })
}
