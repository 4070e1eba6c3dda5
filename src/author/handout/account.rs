//! What `handout` tells the author of what students get.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::request::Request;
use crate::author::listing::listing;
use crate::course::suite::VISIBLE_MODULES;
use crate::course::{BinaryTree, EXERCISES, Exercise, MANIFEST, SOLUTIONS, TEST_ROOT};
use crate::explain::diagnosis;
use crate::text;
use crate::ui::Lines;

/// The files that students do not get in full, although they are neither hidden nor the reference's code, by their
/// paths in the course.
pub type KeptBack = BTreeMap<String, Kept>;

#[derive(Clone, Copy)]
pub enum Kept {
    Whole,
    InPart,
}

/// A line for the author on each of the files in `kept_back` that lie in `folder`.
pub fn lines_on(kept_back: &KeptBack, folder: &str) -> Vec<String> {
    let inside = kept_back
        .iter()
        .filter(|(path, _)| path.starts_with(folder));
    let line = |(path, kept): (&String, &Kept)| match kept {
        Kept::Whole => path.clone(),
        Kept::InPart => format!("{path}, in part: put `// stub: given` above an item to keep it"),
    };
    inside.map(line).collect()
}

/// The files beside the stubs and the visible tests that `handout` lacks, or has only in part.
pub fn kept_back(request: &Request, handout: &BinaryTree) -> KeptBack {
    let (course_files, mut kept_back) = (request.course_files, KeptBack::new());
    for exercise in &request.exercises {
        let Some(package) = course_files.packages.get(&exercise.name) else {
            let data = course_files.suite.data_for(&[]).into_keys();
            let lacking = data.filter(|it| !handout.contains_key(it));
            kept_back.extend(lacking.map(|path| (path, Kept::Whole)));
            continue;
        };
        let reference = course_files.reference_of(exercise);
        let data = reference.filter(|(file, _)| !file.ends_with(".rs"));
        let data = data.map(|(file, _)| format!("src/{file}"));
        let own = package.files.keys().filter(|it| !package.is_hidden(it));
        for path in own.cloned().chain(data) {
            if !handout.contains_key(&format!("{}/{path}", exercise.crate_in(EXERCISES))) {
                kept_back.insert(format!("{}/{path}", package.folder), Kept::Whole);
            }
        }
    }
    let mut tests = course_files.suite.files.clone();
    tests.retain(|path, _| path != TEST_ROOT && path != VISIBLE_MODULES);
    for package in course_files.packages.values() {
        for (path, source) in package.test_sources() {
            tests.insert(format!("{}/{path}", package.folder), source.into());
        }
    }
    for (path, source) in tests {
        let copy = handout.get(&path.replacen(SOLUTIONS, EXERCISES, 1));
        if copy.is_some_and(|it| it != source.as_bytes()) {
            kept_back.insert(path, Kept::InPart);
        }
    }
    kept_back
}

/// Counts what students get in `handout`, and lists what was kept back.
pub fn describe(request: &Request, handout: &BinaryTree, kept_back: KeptBack) -> Lines {
    let stubs = request.stubs();
    let (mut given, mut tests, mut data, mut lessons) = (0, 0, Vec::new(), 0);
    for path in handout.keys().filter(|it| !stubs.contains_key(*it)) {
        let generated = ["tests/ci/", "exercises/tests/", diagnosis::FILE];
        let is_boilerplate = generated.iter().any(|it| path.starts_with(it))
            || path.contains("/Cargo.")
            || [TEST_ROOT, VISIBLE_MODULES, "exercises/src/lib.rs"].contains(&path.as_str());
        let is_data =
            !path.ends_with(".rs") && !path.ends_with(".snap") && !path.starts_with("tests/bugs/");
        match path.split('/').next() {
            Some("docs") => lessons += usize::from(path.starts_with("docs/lessons/")),
            Some(EXERCISES | "tests") if is_boilerplate => {}
            Some(EXERCISES | "tests") if is_data => {
                data.push(path.replacen(EXERCISES, SOLUTIONS, 1))
            }
            Some(EXERCISES | "tests") if path.contains("tests/") => tests += 1,
            Some(EXERCISES) => given += 1,
            _ => {}
        }
    }
    let counts = [
        (stubs.len(), "stub"),
        (given, "given source file"),
        (tests, "test file"),
        (lessons, "lesson"),
        (data.len(), "other file"),
    ];
    let counts = counts.iter().filter(|(count, _)| *count > 0);
    let counts = counts.map(|&(n, noun)| text::count(n, noun)).join(", ");
    let mut lines = Lines::default();
    if !counts.is_empty() {
        let others = listing(&format!("Students get {counts}:"), data);
        lines.plain(others.unwrap_or(format!("Students get {counts}.")));
    }
    lines.plain(
        match request
            .exercises
            .iter()
            .any(|it| has_hidden_tests(request, it))
        {
            true => "They get neither the reference nor the hidden tests.",
            false => {
                "They do not get the reference. No test is hidden, so they see all that counts."
            }
        },
    );
    let what = format!(
        "These stay too, as nothing of theirs needs them. To hand one out, list it in `hand_out` in {MANIFEST}:"
    );
    listing(&what, lines_on(&kept_back, "")).inspect(|it| lines.plain(it));
    lines
}

fn has_hidden_tests(request: &Request, exercise: &Exercise) -> bool {
    let course_files = request.course_files;
    let files = course_files.suite.test_files(&exercise.name, true);
    let mut package = course_files.packages.get(&exercise.name).into_iter();
    exercise.compare.is_some()
        || files.iter().any(|it| it.hidden)
        || package.any(|package| package.files.keys().any(|it| package.is_hidden(it)))
}
