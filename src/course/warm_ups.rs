//! Warm-ups in `src/warm_ups`, which are no part of the library, so that a broken one blocks nothing.
//!
//! The runner declares one only when it tests it. For cargo and for editors, each is a test target
//! that is built only when it is named.

use super::{Course, EXERCISES, Exercise, Tree};

/// The folder of the standalone warm-ups, in a crate's `src`.
pub const FOLDER: &str = "warm_ups";
/// The folder with the wrong versions of the code that a student's tests must catch in a bug hunt.
pub const BUGS_FOLDER: &str = "tests/bugs";

impl Exercise {
    /// Whether it is a warm-up in [`FOLDER`], and so is no module of the shared library.
    pub fn stands_alone(&self) -> bool {
        self.practice && self.file == format!("{FOLDER}/{}.rs", self.name)
    }

    /// Whether `path` is this exercise's file, or given code in a folder of the same name.
    pub fn owns(&self, path: &str) -> bool {
        let file = self.work_path();
        let rest = path.strip_prefix(file.trim_end_matches(".rs"));
        rest.is_some_and(|rest| rest == ".rs" || rest.starts_with('/'))
    }

    /// Where its bugs are listed if it is a bug hunt, relative to the course.
    pub fn bugs_path(&self) -> String {
        format!("{BUGS_FOLDER}/{}.toml", self.name)
    }
}

impl Course {
    pub fn standalone_warm_ups(&self) -> impl Iterator<Item = &Exercise> {
        self.exercises.iter().filter(|it| it.stands_alone())
    }

    /// Whether `exercise` is in an assignment with no points. Such an exercise is practice for its own sake, and does
    /// not prepare for the exercises after it.
    pub fn is_extra(&self, exercise: &Exercise) -> bool {
        let mut own = (self.assignments.iter()).filter(|it| it.contains(&exercise.name));
        own.any(|assignment| !self.has_points(assignment))
    }

    /// What a student needs for an assignment, or for the whole course: its exercises, the warm-ups
    /// before the last of them, and all that these build on.
    #[cfg(feature = "instructor")]
    pub fn handed_out(&self, assignment: Option<&str>) -> anyhow::Result<Vec<&Exercise>> {
        let assignment = assignment.map(|name| self.assignment(name)).transpose()?;
        let belongs = |it: &Exercise| assignment.is_none_or(|own| own.contains(&it.name));
        let last = self.exercises.iter().rposition(belongs);
        let wanted = self.exercises.iter().take(last.map_or(0, |at| at + 1));
        let is_warm_up = |it: &Exercise| it.practice && !self.is_extra(it);
        let wanted: Vec<_> = wanted.filter(|it| is_warm_up(it) || belongs(it)).collect();
        Ok(self.with_bases(&wanted))
    }
}

/// Whether `path`, which is relative to the course, is among the students' warm-ups.
pub fn is_in_folder(path: &str) -> bool {
    path.starts_with(&format!("{EXERCISES}/src/{FOLDER}/"))
}

/// Takes the files of all standalone warm-ups out of the crate in `tree`.
pub fn split_off(course: &Course, tree: &mut Tree) -> Tree {
    let is_owned = |path: &String| course.standalone_warm_ups().any(|it| it.owns(path));
    tree.extract_if(.., |path, _| is_owned(path)).collect()
}

/// Adds the `wanted` warm-ups to the library in `tree`, as modules. `files` is what [`split_off`] gave.
pub fn declare(tree: &mut Tree, mut files: Tree, wanted: &[&Exercise]) {
    if wanted.is_empty() {
        return;
    }
    files.retain(|path, _| wanted.iter().any(|it| it.owns(path)));
    tree.extend(files);
    let modules = wanted.iter().map(|it| format!("pub mod {}; ", it.name));
    let root = tree.entry(format!("{EXERCISES}/src/lib.rs")).or_default();
    *root += &format!("\npub mod {FOLDER} {{ {}}}\n", String::from_iter(modules));
}

/// The students' `Cargo.toml` with a test target at its end for each standalone warm-up among `exercises`. They
/// replace any such targets that it had.
#[cfg(feature = "instructor")]
pub fn with_targets(manifest: &str, exercises: &[&Exercise]) -> String {
    let warm_ups = exercises.iter().filter(|it| it.stands_alone());
    with_named_targets(manifest, warm_ups.map(|it| it.name.as_str()))
}

/// The students' `Cargo.toml` with a test target at its end for each of the warm-ups with these `names`. They replace
/// any such targets that it had.
pub fn with_named_targets<'a>(manifest: &str, names: impl Iterator<Item = &'a str>) -> String {
    const HEADING: &str =
        "\n# Only `cargo test --test NAME` builds a warm-up, so a broken one blocks nothing else.";
    let target = |name| {
        format!(
            "\n[[test]]\nname = \"{name}\"\npath = \"tests/{FOLDER}/{name}.rs\"\ntest = false\n"
        )
    };
    let targets: String = names.map(target).collect();
    let own = manifest.split(HEADING).next().unwrap_or_default();
    match targets.is_empty() {
        true => own.into(),
        false => [own, HEADING, &targets].concat(),
    }
}

/// The root file of a warm-up's test target, relative to the course.
pub fn cargo_root_path(name: &str) -> String {
    format!("{EXERCISES}/tests/{FOLDER}/{name}.rs")
}
