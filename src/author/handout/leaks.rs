//! The last check of a finished handout. However a file got into it, the file must give nothing away.

use anyhow::{Result, ensure};

use super::request::Request;
use super::secrets::{SecretCode, Secrets};
use crate::author::listing::refuse_any;
use crate::course::handout::record;
use crate::course::package::{STUB_FILE, STUB_FOLDER, has_hidden_name};
use crate::course::{BinaryTree, CourseFiles, Exercise, Tree};
use crate::course::{EXERCISES, MANIFEST, SOLUTIONS, STUBS};
use crate::source::outline::{Item, Outline};
use crate::source::{module_files, stubs, tokens};
use crate::text;

/// The words with which an author says, in a file's first line, that students may see the code in that file.
const PERMISSION: &str = "patience: students may see this";

/// Refuses a `handout` that has an answer, a hidden test, or a file that is hidden by its name.
pub fn refuse(request: &Request, handout: &BinaryTree) -> Result<()> {
    // `course.toml` is not searched, as its hints are meant to come close to the answer. Neither is `stubs`, whose
    // code is a copy of that in `exercises`.
    let is_read = |path: &str| {
        !path.starts_with(&format!("{STUBS}/")) && ![MANIFEST, record::FILE].contains(&path)
    };
    let files = handout.iter().filter(|(path, _)| is_read(path));
    let files = Tree::from_iter(files.map(|(path, bytes)| (path.clone(), text::decode(bytes))));
    refuse_misplaced_marks(request, &files)?;
    let what = format!(
        "No handout was written, as it would give these away. Take each out. If students are meant to \
         see it, start that file with `// {PERMISSION}`:"
    );
    refuse_any(&what, copies_in(request, &files))?;
    let mut named = files;
    named.retain(|path, text| is_named_hidden(request, path, text));
    let what = "No handout was written, as students would need these files, which are hidden by their \
                names. Rename each, or move it to the hidden tests:";
    refuse_any(what, named.keys().map(|path| source_of(request, path)))
}

/// Refuses a given file that has `// stub:` marks. In a course of format 1 or 2, also refuses a module's reference
/// that has none.
fn refuse_misplaced_marks(request: &Request, files: &Tree) -> Result<()> {
    let course_files = request.course_files;
    for exercise in &request.exercises {
        let needs_marks =
            course_files.course.is_in_an_earlier_format() && exercise.own_crate().is_none();
        let mut reference = course_files.reference_of(exercise);
        ensure!(
            !needs_marks || reference.any(|(_, source)| stubs::has_marks(source)),
            "{} has no `// stub:` line, so students would get the answer. Mark each body that they \
             are to write, as docs/course.md shows.",
            exercise.path_in(SOLUTIONS)
        );
    }
    let own = request.stubs();
    for (path, source) in files {
        let is_given =
            path.starts_with(EXERCISES) && path.ends_with(".rs") && !own.contains_key(path);
        ensure!(
            !is_given || !stubs::has_marks(source),
            "{} has `// stub:` lines, but {MANIFEST} has it given, so students would get the answer. \
             Make it a part of an exercise, or remove the file or its marks.",
            source_of(request, path)
        );
    }
    Ok(())
}

/// Describes each place where `files` have code of the reference or of a hidden test.
fn copies_in(request: &Request, files: &Tree) -> Vec<String> {
    let mut found = Vec::new();
    let mut report = |path: &str, line: usize, what: &str| {
        found.push(format!("{}:{line} has {what}", source_of(request, path)));
    };
    // Code that a visible test shares with a hidden one is no secret. A hidden test in a comment still is, so
    // comments are dropped first.
    let mut visible = files.clone();
    visible.retain(|path, _| path.contains("tests/"));
    for (path, source) in files.iter().filter(|(path, _)| path.ends_with(".rs")) {
        if let Some(code) = visible.get_mut(path) {
            *code = joined_tokens(source);
        }
        if let Some(line) = hidden_test_in(source).filter(|_| !has_permission(source)) {
            report(path, line, "a test that is named as hidden");
        }
    }
    let mut tests = Secrets::default();
    for (path, text) in hidden_files(request.course_files) {
        if !path.ends_with(".rs") {
            tests.add_data(&path, &text);
            continue;
        }
        tests.add_bodies(&path, &text, SecretCode::HiddenTest);
        let own = tests_in(&text);
        for (copy, code) in &visible {
            let has_all = !own.is_empty() && own.iter().all(|test| code.contains(test));
            if has_all && !has_permission(&files[copy]) {
                report(copy, 1, &format!("every test of {path}"));
            }
        }
    }
    let given = given_code(request, files);
    let tests = tests.without(visible.values().chain(&given));
    let answers = answers(request.course_files).without(given.iter());
    for (secrets, what) in [(answers, "the answer"), (tests, "a hidden test")] {
        for (path, line, place) in secrets.find_in(files) {
            report(path, line, &format!("{what} at {place}"));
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
    let mut tests = outline.items.iter().filter(|it| it.is_test);
    Some(tests.find(is_hidden)?.line)
}

/// The code of each test in `source`, as [`joined_tokens`] writes it.
fn tests_in(source: &str) -> Vec<String> {
    let outline = Outline::of(source);
    let tests = outline.items.iter().filter(|it| it.is_test);
    let code = |test: &Item| joined_tokens(outline.written(test.tokens.clone()));
    tests.map(code).collect()
}

fn has_permission(text: &str) -> bool {
    text.lines().take(1).any(|line| line.contains(PERMISSION))
}

/// Whether a file of the handout is hidden by its name. The name of an exercise does not count, nor that of a module
/// without tests, as either may be about hidden things. Neither does a name that `hand_out` lists.
fn is_named_hidden(request: &Request, path: &str, text: &str) -> bool {
    let is_an_exercise = |name: &str| name.split('.').next().is_some_and(|it| request.has(it));
    let mut listed = request.exercises.iter().flat_map(|it| &it.hand_out);
    let is_listed = listed.any(|it| has_hidden_name(it) && path.contains(it));
    let is_a_module = path.contains("/src/") && path.ends_with(".rs") && !text.contains("test]");
    let mut names = path.split('/').filter(|name| !is_an_exercise(name));
    names.any(has_hidden_name) && !is_a_module && !is_listed
}

/// The path at which the author finds a file of the handout. A derived stub keeps its own path, as its line numbers
/// are not those of its reference.
fn source_of(Request { course_files, .. }: &Request, path: &str) -> String {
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
    let mut files = course_files.suite.files.clone();
    let data = course_files.suite.data.iter();
    files.extend(data.map(|(path, bytes)| (path.clone(), text::decode(bytes))));
    files.retain(|path, _| path.starts_with("tests/hidden/"));
    for package in course_files.packages.values() {
        for (path, bytes) in package.files.iter().filter(|it| package.is_hidden(it.0)) {
            files.insert(format!("{}/{path}", package.folder), text::decode(bytes));
        }
    }
    files
}

/// What the author has written for students, or has marked or listed as given.
fn given_code(request: &Request, files: &Tree) -> Vec<String> {
    let course_files = request.course_files;
    let is_in_reference = |key: &str| course_files.reference.iter().any(|it| it.contains_key(key));
    let mut given = Vec::from_iter(files.values().filter(|text| has_permission(text)).cloned());
    for exercise in &request.exercises {
        for (file, stub) in exercise.files_in(&course_files.stubs) {
            let key = exercise.key_of(file);
            match course_files.derived.get(&key) {
                Some(derived) => given.push(derived.given_code.clone()),
                // A written stub counts only if the reference has that file too. Any other may be a stray copy of the
                // answer.
                None => given.extend(is_in_reference(&key).then(|| joined_tokens(stub))),
            }
        }
        if let Some(package) = course_files.packages.get(&exercise.name) {
            let code = package.text_with(exercise, &course_files.stubs);
            for module in module_files::of_crate(&code, &format!("src/{}", exercise.file)) {
                if package.has_written_stub || package.given.iter().any(|it| it == module.path) {
                    given.push(joined_tokens(module.outline.source));
                }
            }
        }
    }
    for file in course_files.given.keys() {
        let module = files.get(&format!("{EXERCISES}/src/{file}"));
        given.extend(module.map(|it| joined_tokens(it)));
    }
    given
}

/// The tokens of `source` with a space after each, so without its comments and its layout.
fn joined_tokens(source: &str) -> String {
    let tokens = tokens::tokenize(source).unwrap_or_default();
    tokens.iter().flat_map(|it| [&it.text, " "]).collect()
}
