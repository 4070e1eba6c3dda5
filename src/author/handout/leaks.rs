//! The last check of a finished handout. However a file got into it, the file must give nothing away.

use anyhow::{Result, bail, ensure};

use super::secrets::{SecretCode, Secrets};
use crate::author::listing::listing;
use crate::course::handout::record;
use crate::course::package::{STUB_FILE, STUB_FOLDER, has_hidden_name};
use crate::course::{
    BinaryTree, CourseFiles, EXERCISES, Exercise, MANIFEST, SOLUTIONS, STUBS, Tree,
};
use crate::source::outline::{Item, Outline};
use crate::source::{module_files, stubs, tokens};
use crate::text;

/// The words with which an author says, in a file's first line, that students may see the code in that file.
const PERMISSION: &str = "patience: students may see this";

/// Refuses a `handout` that has an answer, a hidden test, or a file that is hidden by its name.
pub fn refuse(
    course_files: &CourseFiles,
    exercises: &[&Exercise],
    handout: &BinaryTree,
) -> Result<()> {
    // `course.toml` is not searched, as its hints are meant to come close to the answer. Neither is `stubs`, whose
    // code is a copy of that in `exercises`.
    let is_read = |path: &str| {
        !path.starts_with(&format!("{STUBS}/")) && ![MANIFEST, record::FILE].contains(&path)
    };
    let files = handout.iter().filter(|(path, _)| is_read(path));
    let files = Tree::from_iter(files.map(|(path, bytes)| (path.clone(), text::decode(bytes))));
    refuse_misplaced_marks(course_files, exercises, &files)?;
    let what = format!(
        "No handout was written, as it would give these away. Take each out. If students are meant to \
         see it, start that file with `// {PERMISSION}`:"
    );
    if let Some(refusal) = listing(&what, copies_in(course_files, exercises, &files)) {
        bail!(refusal);
    }
    let named = files
        .iter()
        .filter(|(path, text)| is_named_hidden(exercises, path, text));
    let what = "No handout was written, as students would need these files, which are hidden by their \
                names. Rename each, or move it to the hidden tests:";
    listing(
        what,
        named
            .map(|(path, _)| source_of(course_files, path))
            .collect(),
    )
    .map_or(Ok(()), |it| bail!(it))
}

/// Refuses a given file that has `// stub:` marks. In a course of format 1 or 2, also refuses a module's reference
/// that has none.
fn refuse_misplaced_marks(
    course_files: &CourseFiles,
    exercises: &[&Exercise],
    files: &Tree,
) -> Result<()> {
    let mut given = files.clone();
    for exercise in exercises {
        let needs_marks =
            course_files.course.is_in_an_earlier_format() && exercise.own_crate().is_none();
        ensure!(
            !needs_marks
                || course_files
                    .reference_of(exercise)
                    .any(|(_, source)| stubs::has_marks(source)),
            "{} has no `// stub:` line, so students would get the answer. Mark each body that they \
             are to write, as docs/course.md shows.",
            exercise.path_in(SOLUTIONS)
        );
        let own = exercise.tree_in(&course_files.stubs);
        given.retain(|path, _| !own.contains_key(path));
    }
    given.retain(|path, _| path.starts_with(EXERCISES) && path.ends_with(".rs"));
    if let Some((path, _)) = given.iter().find(|(_, source)| stubs::has_marks(source)) {
        bail!(
            "{} has `// stub:` lines, but {MANIFEST} has it given, so students would get the answer. \
             Make it a part of an exercise, or remove the file or its marks.",
            source_of(course_files, path)
        );
    }
    Ok(())
}

/// Describes each place where `files` have code of the reference or of a hidden test.
fn copies_in(course_files: &CourseFiles, exercises: &[&Exercise], files: &Tree) -> Vec<String> {
    let given = given_code(course_files, exercises, files);
    let visible = files.iter().filter(|(path, _)| path.contains("tests/"));
    // Code that a visible test shares with a hidden one is no secret. A hidden test in a comment still is, so
    // comments are dropped first.
    let without_comments = |(path, text): (&String, &String)| {
        (
            path.clone(),
            if path.ends_with(".rs") {
                joined_tokens(text)
            } else {
                text.clone()
            },
        )
    };
    let visible = Tree::from_iter(visible.map(without_comments));
    let (mut tests, mut found) = (Secrets::default(), Vec::new());
    for (path, source) in files
        .iter()
        .filter(|(path, text)| path.ends_with(".rs") && !has_permission(text))
    {
        found.extend(hidden_test_in(source).map(|line| {
            format!(
                "{}:{line} has a test that is named as hidden",
                source_of(course_files, path)
            )
        }));
    }
    for (path, text) in hidden_files(course_files) {
        if !path.ends_with(".rs") {
            tests.add_data(&path, &text);
            continue;
        }
        tests.add_bodies(&path, &text, SecretCode::HiddenTest);
        let own = tests_in(&text);
        let has_all = |code: &String| !own.is_empty() && own.iter().all(|test| code.contains(test));
        let copies = visible
            .iter()
            .filter(|(copy, code)| has_all(code) && !has_permission(&files[*copy]));
        found.extend(copies.map(|(copy, _)| {
            format!(
                "{}:1 has every test of {path}",
                source_of(course_files, copy)
            )
        }));
    }
    let tests = tests.without(visible.into_values().chain(given.clone()));
    let answers = answers(course_files).without(given.into_iter());
    for (secrets, what) in [(answers, "the answer"), (tests, "a hidden test")] {
        for (path, leak) in files.keys().zip(secrets.find_in(files.values())) {
            found.extend(leak.map(|(line, place)| {
                format!(
                    "{}:{line} has {what} at {place}",
                    source_of(course_files, path)
                )
            }));
        }
    }
    found
}

/// The line of the first test that is named like a hidden one, or is in such a module.
fn hidden_test_in(source: &str) -> Option<usize> {
    let outline = Outline::of(Some(source).filter(|it| has_hidden_name(it))?);
    // A test may well be about hidden things, so of its own name only the first word counts.
    let is_hidden = |test: &&Item| {
        test.name.to_lowercase().starts_with("hidden")
            || outline.around(test).any(|it| has_hidden_name(&it.name))
    };
    let test = outline
        .items
        .iter()
        .filter(|it| it.is_test)
        .find(is_hidden)?;
    Some(outline.tokens[test.head].line)
}

/// The code of each test in `source`, as [`joined_tokens`] writes it.
fn tests_in(source: &str) -> Vec<String> {
    let outline = Outline::of(source);
    let tests = outline.items.iter().filter(|it| it.is_test);
    tests
        .map(|it| joined_tokens(&source[outline.bytes(it.tokens.start, it.tokens.end - 1)]))
        .collect()
}

fn has_permission(text: &str) -> bool {
    text.lines()
        .next()
        .is_some_and(|line| line.contains(PERMISSION))
}

/// Whether a file of the handout is hidden by its name. The name of an exercise does not count, nor that of a module
/// without tests, as either may be about hidden things. Neither does a name that `hand_out` lists.
fn is_named_hidden(exercises: &[&Exercise], path: &str, text: &str) -> bool {
    let is_an_exercise = |name: &str| {
        exercises
            .iter()
            .any(|it| Some(&*it.name) == name.split('.').next())
    };
    let is_listed = |exercise: &&Exercise| {
        exercise
            .hand_out
            .iter()
            .any(|listed| has_hidden_name(listed) && path.contains(listed))
    };
    let is_a_module = path.contains("/src/") && path.ends_with(".rs") && !text.contains("test]");
    let mut names = path.split('/').filter(|name| !is_an_exercise(name));
    names.any(has_hidden_name) && !is_a_module && !exercises.iter().any(is_listed)
}

/// The path at which the author finds a file of the handout. A derived stub keeps its own path, as its line numbers
/// are not those of its reference.
fn source_of(course_files: &CourseFiles, path: &str) -> String {
    let is_its_stub = |it: &&Exercise| it.tree_in(&course_files.stubs).contains_key(path);
    let source = path.replacen(EXERCISES, SOLUTIONS, path.starts_with(EXERCISES).into());
    let Some(exercise) = course_files.course.exercises.iter().find(is_its_stub) else {
        return source;
    };
    let written = source.replacen("/src/", &format!("/{STUB_FOLDER}/"), 1);
    match course_files.derived.contains_key(&exercise.name) {
        false if course_files.course.root.join(&written).exists() => written,
        false => format!("{}/{STUB_FILE}", exercise.crate_in(SOLUTIONS)),
        true => path.into(),
    }
}

/// The bodies and values of the whole reference, as a handout must not give away another assignment.
fn answers(course_files: &CourseFiles) -> Secrets {
    let mut secrets = Secrets::default();
    for exercise in &course_files.course.exercises {
        let files = course_files.reference_of(exercise);
        for (file, source) in files.filter(|(file, _)| file.ends_with(".rs")) {
            let path = exercise.reference_path_of(file);
            secrets.add_bodies(&path, source, SecretCode::Reference);
        }
    }
    secrets
}

/// The hidden tests and their data, by their paths in the course.
fn hidden_files(course_files: &CourseFiles) -> Tree {
    let suite = &course_files.suite;
    let mut files = suite.files.clone();
    files.extend(
        suite
            .data
            .iter()
            .map(|(path, bytes)| (path.clone(), text::decode(bytes))),
    );
    files.retain(|path, _| path.starts_with("tests/hidden/"));
    for package in course_files.packages.values() {
        let hidden = package
            .files
            .iter()
            .filter(|(path, _)| package.is_hidden(path));
        files.extend(
            hidden.map(|(path, bytes)| (format!("{}/{path}", package.folder), text::decode(bytes))),
        );
    }
    files
}

/// What the author has written for students, or has marked or listed as given.
fn given_code(course_files: &CourseFiles, exercises: &[&Exercise], files: &Tree) -> Vec<String> {
    let mut given = Vec::from_iter(files.values().filter(|text| has_permission(text)).cloned());
    for exercise in exercises {
        for (file, stub) in exercise.files_in(&course_files.stubs) {
            let key = exercise.key_of(file);
            let is_in_reference = course_files
                .reference
                .iter()
                .any(|it| it.contains_key(&key));
            match course_files.derived.get(&key) {
                Some(derived) => given.push(derived.given_code.clone()),
                // A written stub counts only if the reference has that file too. Any other may be a stray copy of the
                // answer.
                None => given.extend(is_in_reference.then(|| joined_tokens(stub))),
            }
        }
        if let Some(package) = course_files.packages.get(&exercise.name) {
            let code = package.text_with(exercise, &course_files.stubs);
            let root = format!("src/{}", exercise.file);
            let modules = module_files::of_crate(&code, &root);
            let modules = modules.iter().filter(|it| {
                package.has_written_stub || package.given.iter().any(|own| own == it.path)
            });
            given.extend(modules.map(|it| joined_tokens(it.outline.source)));
        }
    }
    let modules = course_files
        .given
        .keys()
        .map(|file| format!("{EXERCISES}/src/{file}"));
    given.extend(modules.filter_map(|path| Some(joined_tokens(files.get(&path)?))));
    given
}

/// The tokens of `source` with a space after each, so without its comments and its layout.
fn joined_tokens(source: &str) -> String {
    let tokens = tokens::tokenize(source).unwrap_or_default();
    tokens.iter().flat_map(|it| [&it.text, " "]).collect()
}
