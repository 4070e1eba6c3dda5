//! Telling a student's work from the course's own files, when a whole course folder is handed in.

use super::findings::{FoundFile, Location};
use super::wanted::{Wanted, declared_type};
use crate::course::{EXERCISES, SOLUTIONS, STUBS};

/// The folders beside a `course.toml` in which nobody works on the exercises.
const COURSE_FOLDERS: [&str; 8] = [
    "tests",
    "src",
    "docs",
    "examples",
    "samples",
    "sample-class",
    "mistakes",
    "benches",
];

/// Whether a course or a handout has a folder of this name at its top.
pub fn is_course_folder(name: &str) -> bool {
    COURSE_FOLDERS.contains(&name) || [SOLUTIONS, STUBS].contains(&name)
}

/// Whose file a copy of an exercise seems to be.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum WrittenBy {
    Student,
    /// The copy lies among the course's files, so it is graded only if there is nothing else.
    ProbablyCourse,
}

/// Guesses who wrote a copy of an exercise, from all its files. It is `None` for a test, or one of the handout's stubs.
/// `roots` are the folders that hold a `course.toml`.
pub fn written_by(file: &FoundFile, wanted: &Wanted, roots: &[String]) -> Option<WrittenBy> {
    let (location, exercise) = (&file.location, wanted.exercises[file.exercise]);
    let others = file.others.values().map(String::as_str);
    let text = &String::from_iter(file.text().into_iter().chain(others));
    let stub = &String::from_iter(wanted.stubs(exercise).map(|(_, stub)| stub));
    // The first part of the path is the student's name, which may be anything.
    let inner = location.path.trim_start_matches(|c| c != '/');
    let is_in = |folder| inner.ends_with(&format!("/{}", exercise.path_in(folder)));
    let todos = |source: &str| source.matches("todo!").count();
    // A student who worked in `stubs` by mistake has replaced a `todo!` there.
    let is_stub = is_in(STUBS) && todos(text) >= todos(stub);
    // A program need have nothing public, so with one unit test it would look like a file of tests.
    let is_never_test =
        exercise.own_crate().is_some() && (!has_interface(stub) || inner.contains("/src/"));
    let is_test = is_test(text) && !is_never_test;
    // A student may have put their crate's `src` right beside `course.toml`.
    let is_at_top = |root: &String| location.path.starts_with(&format!("{root}src/"));
    let is_crate_at_top = exercise.own_crate().is_some() && roots.iter().any(is_at_top);
    if is_stub || (is_test && !is_in(EXERCISES)) {
        None
    } else if is_in(SOLUTIONS) || (is_in_course_folder(location, roots) && !is_crate_at_top) {
        Some(WrittenBy::ProbablyCourse)
    } else {
        Some(WrittenBy::Student)
    }
}

/// Whether the file is in a folder where nobody works on exercises: a `tests` folder, or one of the [`COURSE_FOLDERS`]
/// of any of `roots`.
pub fn is_in_course_folder(location: &Location, roots: &[String]) -> bool {
    let below_roots = roots.iter().filter_map(|it| location.path.strip_prefix(it));
    let mut tops = below_roots.filter_map(|path| path.split_once('/'));
    // The innermost folder decides, as a whole project may be in a folder that is called `tests`.
    let inner = location.path.split_once('/').map_or("", |(_, inner)| inner);
    let mut folders = inner.rsplit('/').skip(1).map(str::to_lowercase);
    let innermost = folders.find(|folder| ["tests", "src", EXERCISES].contains(&folder.as_str()));
    tops.any(|(top, _)| COURSE_FOLDERS.contains(&top)) || innermost.as_deref() == Some("tests")
}

pub fn is_under_exercises(location: &Location) -> bool {
    let mut folders = location.path.rsplit('/').skip(1);
    folders.any(|folder| folder.eq_ignore_ascii_case(EXERCISES))
}

/// Whether a file has only tests. An exercise file may have tests too, beside its public items.
pub fn is_test(text: &str) -> bool {
    (has_line(text, "#[test]") || has_line(text, "#[rstest]")) && !has_interface(text)
}

/// Whether the file has a public item or an `impl`.
fn has_interface(text: &str) -> bool {
    has_line(text, "pub ") || has_line(text, "impl")
}

fn has_line(text: &str, start: &str) -> bool {
    text.lines().any(|it| it.trim_start().starts_with(start))
}

/// Whether `text` declares one of the types of `stub`, as any real attempt at it must. If the stub has no types, any
/// text resembles it.
pub fn resembles(text: &str, stub: &str) -> bool {
    let mut wanted = stub.lines().filter_map(declared_type).peekable();
    let declared: Vec<_> = text.lines().filter_map(declared_type).collect();
    wanted.peek().is_none() || wanted.any(|name| declared.contains(&name))
}
