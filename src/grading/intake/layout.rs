//! Telling a student's work from the course's own files, which come along in a whole course folder.

use super::search::{Find, Spot, What};
use crate::course::{EXERCISES, Exercise, MANIFEST, SOLUTIONS, STUBS};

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

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Work,
    /// It lies where the course has its own files, but might be work if there is nothing else.
    Aside,
    /// A test, or one of the handout's stubs.
    NeverWork,
}

pub struct Layout {
    /// The folders that hold a `course.toml`, each ending with `/`.
    courses: Vec<String>,
}

impl Layout {
    pub fn of(finds: &[Find]) -> Layout {
        let manifests = finds
            .iter()
            .filter(|find| matches!(find.what, What::Manifest));
        let courses = manifests.filter_map(|find| find.spot.path.strip_suffix(MANIFEST));
        let courses = courses.map(String::from).collect();
        Layout { courses }
    }

    pub fn role_of_source(&self, spot: &Spot, text: &str, exercise: &Exercise, stub: &str) -> Role {
        // The first part is the student's name, which may be anything.
        let inner = spot.path.find('/').map_or("", |slash| &spot.path[slash..]);
        let is_in = |folder| inner.ends_with(&format!("/{folder}/src/{}", exercise.file));
        let unfinished = |source: &str| source.matches("todo!").count();
        // Somebody who took `stubs` for the place to work has finished a function there.
        let is_pristine = is_in(STUBS) && unfinished(text) >= unfinished(stub);
        if is_pristine || (is_test(text) && !is_in(EXERCISES)) {
            Role::NeverWork
        } else if is_in(SOLUTIONS) || self.is_aside(spot) {
            Role::Aside
        } else {
            Role::Work
        }
    }

    pub fn is_aside(&self, spot: &Spot) -> bool {
        let mut below = self
            .courses
            .iter()
            .filter_map(|course| spot.path.strip_prefix(course));
        let is_the_courses = below.any(|path| {
            let top = path.split_once('/');
            top.is_some_and(|(top, _)| COURSE_FOLDERS.contains(&top))
        });
        // The innermost counts, as a whole project may lie in a folder that is called `tests`.
        let inner = spot.path.split_once('/').map_or("", |(_, inner)| inner);
        let mut folders = inner.rsplit('/').skip(1).map(str::to_lowercase);
        let telling = folders.find(|folder| ["tests", "src", EXERCISES].contains(&folder.as_str()));
        is_the_courses || telling.as_deref() == Some("tests")
    }
}

pub fn is_under_exercises(spot: &Spot) -> bool {
    let mut folders = spot.path.rsplit('/').skip(1);
    folders.any(|folder| folder.eq_ignore_ascii_case(EXERCISES))
}

/// An exercise file may hold tests as well, but it always offers something.
pub fn is_test(text: &str) -> bool {
    let has_line = |start| {
        text.lines()
            .any(|line| line.trim_start().starts_with(start))
    };
    (has_line("#[test]") || has_line("#[rstest]")) && !has_line("pub ") && !has_line("impl")
}

/// Whether `text` has one of the types that `stub` declares, as any real attempt at it must.
pub fn resembles(text: &str, stub: &str) -> bool {
    fn types(source: &str) -> Vec<&str> {
        let starts = ["pub struct ", "pub enum ", "pub trait "];
        let rest = |line| {
            starts
                .iter()
                .find_map(|start| str::strip_prefix(line, start))
        };
        let is_break = |c: char| !c.is_alphanumeric() && c != '_';
        let declarations = source.lines().map(str::trim_start).filter_map(rest);
        declarations
            .filter_map(|rest| rest.split(is_break).next())
            .collect()
    }
    let wanted = types(stub);
    wanted.is_empty() || types(text).iter().any(|name| wanted.contains(name))
}
