//! Drivers: the course's code that plays a script on a game. `docs/drivers.md` shows how to write one.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::layout::DRIVERS;
use super::{CourseFiles, Exercise, Tree};
use crate::source::syntax;
use crate::{files, text};

/// The drivers of the course that comes with the program. They are used by a course or a handout that has no driver
/// of that name in its own `tests/drivers`.
static BUILT_IN: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/drivers.rs"));

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Driver {
    /// The name of its folder, which is also the first word of a script.
    pub name: String,
    /// The exercise in which the game is written.
    pub exercise: String,
    /// Its source files, by their paths in the course.
    pub files: Tree,
}

/// What a driver can do. Each function is in a file of its own name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DriverFunction {
    /// Plays one line of a script. It is the only function that is compiled with a student's code.
    Answer,
    /// Says whether a line is valid.
    Check,
    /// Makes random scripts.
    Generate,
    /// Suggests simpler versions of a script. It is optional.
    Simplify,
}

impl DriverFunction {
    pub const ALL: [DriverFunction; 4] =
        [Self::Answer, Self::Check, Self::Generate, Self::Simplify];

    pub fn name(self) -> &'static str {
        match self {
            Self::Answer => "answer",
            Self::Check => "check",
            Self::Generate => "generate",
            Self::Simplify => "simplify",
        }
    }
}

impl Driver {
    pub fn path(&self, function: DriverFunction) -> String {
        path(&self.name, function)
    }

    pub fn has(&self, function: DriverFunction) -> bool {
        self.files.contains_key(&self.path(function))
    }

    /// This driver with only the files of `functions`.
    pub fn only(&self, functions: &[DriverFunction]) -> Driver {
        let mut part = self.clone();
        let paths: Vec<String> = functions.iter().map(|&it| self.path(it)).collect();
        part.files.retain(|path, _| paths.contains(path));
        part
    }
}

impl CourseFiles {
    /// The files of the course's own driver of this name, or else of the built-in one.
    pub(super) fn driver_files(&self, name: &str) -> Tree {
        let mut files = self.drivers.clone();
        if !files.keys().any(|path| name_in(path) == Some(name)) {
            let as_text = |&(path, bytes): &(&str, _)| (path.into(), text::decode(bytes));
            files = BUILT_IN.iter().map(as_text).collect();
        }
        files.retain(|path, _| name_in(path) == Some(name));
        files
    }

    /// The driver of this name, if there is one, even if the course lacks its exercise.
    pub fn find_driver(&self, name: &str) -> Result<Option<Driver>> {
        let files = self.driver_files(name);
        if files.is_empty() {
            return Ok(None);
        }
        let is_allowed = |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-');
        ensure!(
            name.bytes().all(is_allowed),
            "{DRIVERS}/{name} cannot name a driver. Use lower-case letters, digits and `-`."
        );
        for function in [DriverFunction::Answer, DriverFunction::Check] {
            let path = path(name, function);
            let is_there = files.contains_key(&path);
            ensure!(is_there, "{path} is missing. Every driver needs one.");
        }
        let answer = path(name, DriverFunction::Answer);
        let exercise = syntax::string_constant(&answer, &files[&answer], "EXERCISE")?;
        let exercise = exercise.with_context(|| {
            format!("{answer} does not name its exercise. Add `pub const EXERCISE: &str = \"…\";`.")
        })?;
        Ok(Some(Driver {
            name: name.into(),
            exercise,
            files,
        }))
    }

    /// The driver of this name, and the exercise that it plays on.
    pub fn driver(&self, name: &str) -> Result<(Driver, &Exercise)> {
        let missing = || format!("{DRIVERS}/{name} is missing. Create it, or correct `compare`.");
        let driver = self.find_driver(name)?.with_context(missing)?;
        let mut exercises = self.course.exercises.iter();
        let exercise = exercises.find(|exercise| exercise.name == driver.exercise);
        let exercise = exercise.with_context(|| {
            let (title, exercise) = (title(name), &driver.exercise);
            format!("{title} is not part of this course, which has no exercise `{exercise}`.")
        })?;
        Ok((driver, exercise))
    }

    /// The drivers that play on one of the course's exercises, in the order of the exercises.
    pub fn all_drivers(&self) -> Result<Vec<Driver>> {
        let mut drivers = Vec::new();
        for name in names(&self.course.root) {
            drivers.extend(self.find_driver(&name)?);
        }
        let exercises = &self.course.exercises;
        let place = |driver: &Driver| exercises.iter().position(|it| it.name == driver.exercise);
        drivers.retain(|driver| place(driver).is_some());
        drivers.sort_by_key(place);
        Ok(drivers)
    }
}

/// The names of the built-in drivers, and of those of the course at `root`.
pub(super) fn names(root: &Path) -> BTreeSet<String> {
    let built_in = BUILT_IN.iter().filter_map(|(path, _)| name_in(path));
    let own = files::list(&root.join(DRIVERS)).unwrap_or_default();
    let own = own.iter().filter_map(|path| Some(path.split_once('/')?.0));
    built_in.chain(own).map(String::from).collect()
}

/// A driver's name as the title of its game: `tic-tac-toe` as `Tic Tac Toe`.
pub fn title(name: &str) -> String {
    let capitalised = |word: &str| {
        let (first, rest) = word.split_at_checked(1).unwrap_or(("", word));
        first.to_uppercase() + rest
    };
    let words: Vec<String> = name.split('-').map(capitalised).collect();
    words.join(" ")
}

fn path(name: &str, function: DriverFunction) -> String {
    format!("{DRIVERS}/{name}/{}.rs", function.name())
}

/// The name of the driver that the file at `path` belongs to.
fn name_in(path: &str) -> Option<&str> {
    let inside = path.strip_prefix(DRIVERS)?.strip_prefix('/')?;
    Some(inside.split_once('/')?.0)
}
