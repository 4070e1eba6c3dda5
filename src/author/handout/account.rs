//! What `handout` tells the author of what students get.

use std::fmt;

use crate::author::listing::listing;
use crate::course::suite::VISIBLE_MODULES;
use crate::course::{BinaryTree, CourseFiles, EXERCISES, Exercise, MANIFEST, SOLUTIONS, TEST_ROOT};
use crate::explain::diagnosis;
use crate::text;
use crate::ui::Lines;

/// A file that students do not get in full, although it is neither hidden nor the reference's code.
#[derive(PartialEq)]
pub struct KeptBack {
    /// Relative to the course.
    pub path: String,
    /// Whether students get a copy that lacks some of its items.
    is_trimmed: bool,
}

impl fmt::Display for KeptBack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = &self.path;
        match self.is_trimmed {
            true => write!(
                f,
                "{path}, in part: put `// stub: given` above an item to keep it"
            ),
            false => f.write_str(path),
        }
    }
}

/// The files beside the stubs and the visible tests of `exercises` that `handout` lacks, or has only in part.
pub fn kept_back(
    course_files: &CourseFiles,
    exercises: &[&Exercise],
    handout: &BinaryTree,
) -> Vec<KeptBack> {
    let mut paths = Vec::new();
    for exercise in exercises {
        let Some(package) = course_files.packages.get(&exercise.name) else {
            let data = course_files.suite.data_for(&[]).into_keys();
            paths.extend(data.filter(|it| !handout.contains_key(it)));
            continue;
        };
        let reference = course_files.reference_of(exercise);
        let data = reference
            .filter(|(file, _)| !file.ends_with(".rs"))
            .map(|(file, _)| format!("src/{file}"));
        let own = package
            .files
            .keys()
            .filter(|it| !package.is_hidden(it))
            .cloned();
        let is_out = |path: &String| {
            handout.contains_key(&format!("{}/{path}", exercise.crate_in(EXERCISES)))
        };
        let kept = own.chain(data).filter(|it| !is_out(it));
        paths.extend(kept.map(|path| format!("{}/{path}", package.folder)));
    }
    let left_out = |path| KeptBack {
        path,
        is_trimmed: false,
    };
    let mut kept_back = Vec::from_iter(paths.into_iter().map(left_out));
    let own = course_files.packages.values().flat_map(|package| {
        package
            .test_sources()
            .map(|(path, text)| (format!("{}/{path}", package.folder), text))
    });
    let shared = course_files
        .suite
        .files
        .iter()
        .filter(|(path, _)| ![TEST_ROOT, VISIBLE_MODULES].contains(&path.as_str()));
    for (path, source) in own.chain(shared.map(|(path, text)| (path.clone(), text.as_str()))) {
        let copy = handout.get(&path.replacen(SOLUTIONS, EXERCISES, 1));
        if copy.is_some_and(|it| it != source.as_bytes()) {
            kept_back.push(KeptBack {
                path,
                is_trimmed: true,
            });
        }
    }
    kept_back.sort_by_cached_key(KeptBack::to_string);
    kept_back.dedup();
    kept_back
}

/// Counts what students get in `handout`, and lists what was kept back.
pub fn describe(
    course_files: &CourseFiles,
    exercises: &[&Exercise],
    handout: &BinaryTree,
) -> Lines {
    let stubs = exercises
        .iter()
        .flat_map(|it| it.tree_in(&course_files.stubs).into_keys());
    let stubs = Vec::from_iter(stubs);
    let (mut given, mut tests, mut data, mut lessons) = (0, 0, Vec::new(), 0);
    for path in handout.keys().filter(|it| !stubs.contains(it)) {
        let is_boilerplate = ["tests/ci/", "exercises/tests/", diagnosis::FILE]
            .iter()
            .any(|it| path.starts_with(it))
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
    let counts = Vec::from_iter(counts.map(|&(count, noun)| text::count(count, noun))).join(", ");
    let mut lines = Lines::default();
    if !counts.is_empty() {
        let others = listing(&format!("Students get {counts}:"), data);
        lines.plain(others.unwrap_or(format!("Students get {counts}.")));
    }
    lines.plain("They get neither the reference nor the hidden tests.");
    let what = format!(
        "These stay too, as nothing of theirs needs them. To hand one out, list it in `hand_out` in {MANIFEST}:"
    );
    let kept_back = kept_back(course_files, exercises, handout);
    listing(&what, kept_back.iter().map(KeptBack::to_string).collect())
        .inspect(|it| lines.plain(it));
    lines
}
