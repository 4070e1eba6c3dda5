//! The course: its folder, and what `course.toml` says of it.

pub mod archive;
pub mod backup;
mod course_files;
mod criteria;
#[cfg(feature = "instructor")]
mod deadline;
pub mod drivers;
#[cfg(feature = "instructor")]
pub mod embedded;
mod fingerprint;
pub mod handout;
pub mod history;
mod lessons;
mod location;
mod manifest;
mod migrate;
pub mod package;
mod points;
mod pruning;
mod rule_settings;
pub mod suite;
#[cfg(feature = "instructor")]
pub mod unscored;
mod validate;
pub mod warm_ups;
mod work;
#[cfg(feature = "instructor")]
pub mod workspace;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::{files, text};

pub use crate::files::{BinaryTree, Tree};
pub use crate::source::syntax::Rule;
pub use course_files::CourseFiles;
pub use criteria::Criterion;
#[cfg(feature = "instructor")]
pub use deadline::Penalty;
pub use drivers::{Driver, DriverFunction};
pub use location::{Location, with_paths_in};
pub use manifest::{Assignment, Comparison, Exercise, Limits};
pub use points::Points;
pub use suite::{Suite, TEST_ROOT, TestFile};
#[cfg(feature = "instructor")]
pub use validate::why_no_name;
pub use work::{Work, completed, exercise_of};

/// The folder for a user's data that cannot be rebuilt, such as backups.
pub const STATE_FOLDER: &str = ".patience";
pub const MANIFEST: &str = "course.toml";
/// The crate that a student works in.
pub const EXERCISES: &str = "exercises";
/// The reference crate. A handout has none.
pub const SOLUTIONS: &str = "solutions";
/// A handout's untouched copy of the `exercises` crate, in place of the reference.
pub const STUBS: &str = "stubs";
/// The program that `cargo run` runs. It is the student's, and no exercise.
pub const SCRATCH: &str = "scratch.rs";

#[derive(Clone, Debug)]
pub struct Course {
    /// An absolute path.
    pub root: PathBuf,
    /// The number that its `course.toml` starts with.
    pub format: u32,
    #[cfg_attr(not(feature = "instructor"), allow(dead_code))]
    pub title: String,
    pub limits: Limits,
    /// In order: each comes after those that it builds on.
    pub exercises: Vec<Exercise>,
    pub assignments: Vec<Assignment>,
    pub criteria: Vec<Criterion>,
}

impl Course {
    /// `folder` if it is a course, or with none the nearest course at or above the current folder.
    pub fn find_root(folder: Option<&Path>) -> Result<PathBuf> {
        if let Some(folder) = folder {
            ensure!(
                folder.join(MANIFEST).is_file(),
                "{} has no {MANIFEST}. Give --course the folder that holds that file.",
                folder.display()
            );
            return Ok(folder.into());
        }
        let here = std::env::current_dir().context("cannot tell the current folder")?;
        let root = here.ancestors().find(|dir| dir.join(MANIFEST).is_file());
        let advice = if cfg!(feature = "instructor") {
            "Go into a course's folder, name one with --course DIR, or make one with `patience init DIR`."
        } else {
            "Go into the folder that your instructor handed out, or name it with --course DIR."
        };
        root.map(Path::to_path_buf)
            .with_context(|| format!("there is no {MANIFEST} in this folder or above it. {advice}"))
    }

    pub fn load(root: &Path) -> Result<Course> {
        Course::with_manifest(root, &files::read_text(&root.join(MANIFEST))?)
    }

    /// The course that `root` would be, if its `course.toml` held `source`.
    pub fn with_manifest(root: &Path, source: &str) -> Result<Course> {
        validate::course(source, std::path::absolute(root)?)
            .map_err(|error| error.in_file(&root.join(MANIFEST), source))
    }

    /// Refuses a blank course, for the commands that can do nothing with one.
    pub fn with_exercises(self) -> Result<Course> {
        ensure!(
            !self.exercises.is_empty(),
            "{} has no exercise yet. Add one with `patience add NAME`.",
            self.root.join(MANIFEST).display()
        );
        Ok(self)
    }

    /// The exercise that a user means by `typed`: its name in any letter case, or its file.
    pub fn exercise(&self, typed: &str) -> Result<&Exercise> {
        let file_name = typed.rsplit(['/', '\\']).next().unwrap_or(typed);
        let key = |name: &str| name.to_lowercase().replace(['-', '_'], "");
        let wanted = key(file_name.trim_end_matches(".rs"));
        let all = || self.exercises.iter();
        let exact = all().find(|it| it.name == typed);
        let found = exact.or_else(|| all().find(|it| key(&it.name) == wanted));
        found.with_context(|| no_such("exercise", typed, all().map(|it| &it.name)))
    }

    pub fn assignment(&self, typed: &str) -> Result<&Assignment> {
        let all = || self.assignments.iter();
        let found = all().find(|it| it.name.eq_ignore_ascii_case(typed));
        found.with_context(|| no_such("assignment", typed, all().map(|it| &it.name)))
    }

    /// The exercises that are modules of the shared library, or warm-ups beside it.
    pub fn modules(&self) -> impl Iterator<Item = &Exercise> + Clone {
        self.exercises.iter().filter(|it| it.own_crate().is_none())
    }

    #[cfg(feature = "instructor")]
    pub fn has_library(&self) -> bool {
        self.modules().next().is_some()
    }

    /// `exercises` and all that they build on, in the course's order.
    pub fn with_bases(&self, exercises: &[&Exercise]) -> Vec<&Exercise> {
        let mut all: Vec<&Exercise> = self.exercises.iter().collect();
        let needs = |it: &Exercise, name: &String| it.name == *name || it.builds_on.contains(name);
        all.retain(|known| exercises.iter().any(|it| needs(it, &known.name)));
        all
    }

    /// The exercises of one assignment, or all of them, in the course's order and without warm-ups.
    pub fn exercises_of(&self, assignment: Option<&str>) -> Result<Vec<&Exercise>> {
        let assignment = assignment.map(|name| self.assignment(name)).transpose()?;
        let belongs = |it: &&Exercise| assignment.is_none_or(|own| own.contains(&it.name));
        let graded = self.exercises.iter().filter(|it| !it.practice);
        let exercises: Vec<_> = graded.filter(belongs).collect();
        if let Some(Assignment { name, .. }) = assignment {
            ensure!(
                !exercises.is_empty(),
                "the assignment `{name}` is practice with no points, so there is nothing to hand in or to grade."
            );
        }
        Ok(exercises)
    }
}

/// Whether the course at `root` is a complete one, and not a handout.
pub fn has_reference(root: &Path) -> bool {
    root.join(SOLUTIONS).join("src").is_dir()
}

/// Whether `path` is `place`, or is in that folder.
fn is_within(path: &str, place: &str) -> bool {
    let rest = path.strip_prefix(place.trim_end_matches('/'));
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// Makes the examples in doc comments import the students' crate in place of the reference.
pub fn rename_crate(source: &str) -> String {
    source.replace(&format!("use {SOLUTIONS}::"), &format!("use {EXERCISES}::"))
}

/// The crate that the given code and the stubs come from. Students never edit it.
pub fn original_crate(root: &Path) -> PathBuf {
    let is_handout = !has_reference(root) && root.join(STUBS).is_dir();
    root.join(if is_handout { STUBS } else { SOLUTIONS })
}

fn no_such<'a>(kind: &str, typed: &str, known: impl Iterator<Item = &'a String>) -> String {
    let advice = text::did_you_mean(typed, known.map(String::as_str));
    format!("there is no {kind} `{typed}`. {advice}")
}
