//! Checks of the course's files, for which nothing has to be compiled.

use anyhow::Result;

use super::{Faults, Verifier};
use crate::course::rust::tokens::{Token, tokenize};
use crate::course::{EXERCISES, SOLUTIONS, Tree, Work};
use crate::files;

pub fn tests(verifier: &Verifier) -> Result<Faults> {
    let (course, suite) = (&verifier.course_files.course, &verifier.course_files.suite);
    let mut faults = Faults::new();
    let test_files: Vec<_> = course
        .exercises
        .iter()
        .flat_map(|e| suite.test_files(&e.name, true))
        .collect();
    for file in &test_files {
        let (path, list) = (file.path(), format!("tests/{}/mod.rs", file.folder()));
        match suite.rules(file) {
            Err(error) => faults.push(error.to_string()),
            Ok(rules) if rules.len() < count_tests(&suite.files[&path]) => {
                faults.push(format!("{path} has a test inside a module or a macro, which would earn no points. Move it to the top level."));
            }
            Ok(_) => {}
        }
        if !declares(&suite.files, &list, &file.exercise) {
            faults.push(format!(
                "`cargo test` does not run {path}. Add `mod {};` to {list}.",
                file.exercise
            ));
        }
    }
    for (path, source) in &suite.files {
        if path.ends_with(".rs")
            && count_tests(source) > 0
            && !test_files.iter().any(|file| file.path() == *path)
        {
            faults.push(format!("{path} has tests, but is named after no exercise. Rename it, or add its exercise to course.toml."));
        }
        if let Some((folder, name)) = path
            .strip_suffix(".snap")
            .and_then(|path| path.split_once("/snapshots/"))
        {
            let mut users = suite
                .files
                .iter()
                .filter(|(path, _)| path.starts_with(folder) && path.ends_with(".rs"));
            if !users.any(|(_, source)| takes_snapshot(source, name)) {
                faults.push(format!("No test uses {path}. Delete it."));
            }
        }
    }
    Ok(faults)
}

pub fn stubs(verifier: &Verifier) -> Result<Faults> {
    let course_files = &verifier.course_files;
    let mut faults = Faults::new();
    let fresh = course_files.crate_with(&Work::new());
    for (path, stub) in &fresh {
        if !files::read_text(&course_files.course.root.join(path)).is_ok_and(|found| found == *stub)
        {
            faults.push(format!("{path} is not what the reference gives. Run `patience stubs`, which keeps a backup."));
        }
    }
    for path in files::list(&course_files.course.root.join(EXERCISES).join("src"))? {
        if path.ends_with(".rs") && !fresh.contains_key(&format!("{EXERCISES}/src/{path}")) {
            faults.push(format!(
                "{EXERCISES}/src/{path} is not in the reference. Delete it, or move it there."
            ));
        }
    }
    for exercise in &course_files.course.exercises {
        let (name, file) = (&exercise.name, &exercise.file);
        if !course_files.stubs[name].contains("todo!(") {
            faults.push(format!("The stub of {name} has nothing to write. Start a function's body in {SOLUTIONS}/src/{file} with `// stub: todo!(\"…\")`."));
        }
        let parents = match file.rsplit_once('/') {
            Some((folder, _)) => vec![format!("{folder}/mod.rs"), format!("{folder}.rs")],
            None => vec![String::from("lib.rs")],
        };
        if !parents
            .iter()
            .any(|parent| declares(&course_files.given, parent, name))
        {
            faults.push(format!(
                "{file} is no part of the crate. Add `pub mod {name};` to {SOLUTIONS}/src/{}.",
                parents[0]
            ));
        }
    }
    Ok(faults)
}

fn words(source: &str) -> Vec<String> {
    tokenize(source)
        .unwrap_or_default()
        .into_iter()
        .map(|Token { text, .. }| text)
        .collect()
}

fn count_tests(source: &str) -> usize {
    let is_test = |three: &&[String]| {
        three[..2] == ["#", "["] && ["test", "rstest"].contains(&three[2].as_str())
    };
    words(source).windows(3).filter(is_test).count()
}

fn declares(tree: &Tree, path: &str, module: &str) -> bool {
    tree.get(path)
        .is_some_and(|source| words(source).windows(2).any(|pair| pair == ["mod", module]))
}

fn takes_snapshot(source: &str, name: &str) -> bool {
    let quoted = format!("\"{name}\"");
    source.contains(&quoted)
        && words(source)
            .windows(4)
            .any(|four| four == ["assert_snapshot", "!", "(", &quoted])
}
