//! What cargo needs in a new course or a handout: manifests and a lock file.

use std::collections::BTreeMap;
use std::fs;
use std::process::Command;

use anyhow::{Context, Result};
use minijinja::{Environment, Value, context};
use toml::Table;

use crate::course::{Course, CourseFiles, EXERCISES, Exercise, SCRATCH, SOLUTIONS, Tree, warm_ups};
use crate::files;
use crate::source::tokens;

pub use super::package::manifest::LOCK;

const GITIGNORE: &str = include_str!("templates/gitignore");
const WORKSPACE: &str = include_str!("templates/workspace.toml.in");
/// The oldest Rust that builds this program and its course.
pub const RUST_VERSION: &str = env!("CARGO_PKG_RUST_VERSION");

/// The state of a lock file after [`trim_lock`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lock {
    /// `cargo --locked` accepts it.
    Exact,
    /// It pins the right versions, but lists more, which cargo removes on its first run.
    Untrimmed,
}

/// Fills in a minijinja `template`. The result ends with exactly one line break.
pub fn render(template: &str, values: Value) -> Result<String> {
    // Otherwise a tag such as `{% if %}` would leave an empty line.
    let template = template.replace("%}\n", "%}");
    let text = Environment::new().render_str(&template, values)?;
    Ok(format!("{}\n", text.trim_end()))
}

/// The `Cargo.toml` and the `.gitignore` at the top of a new course or a handout. A course with a shared library also
/// gets the scratch program, as its lessons' examples can run there.
pub fn top_files(course_files: &CourseFiles, is_handout: bool) -> Result<Tree> {
    let course = &course_files.course;
    let has_scratch = course.has_library();
    let values = context! {
        is_handout,
        has_scratch,
        dependencies => dependency_lines(course_files, "dependencies")?,
        rust_version => rust_version(course),
        license => env!("CARGO_PKG_LICENSE"),
    };
    let mut tree = Tree::from([
        ("Cargo.toml".into(), render(WORKSPACE, values)?),
        (".gitignore".into(), GITIGNORE.into()),
    ]);
    tree.extend(has_scratch.then(|| (SCRATCH.into(), super::layout::SCRATCH_AT_FIRST.into())));
    Ok(tree)
}

/// The Rust that the course's workspace asks for, or else this program's.
pub fn rust_version(course: &Course) -> String {
    let stated = || {
        let manifest = files::read_text(&course.root.join("Cargo.toml")).ok()?;
        let manifest: Table = manifest.parse().ok()?;
        let package = manifest.get("workspace")?.get("package")?;
        Some(package.get("rust-version")?.as_str()?.to_string())
    };
    stated().unwrap_or_else(|| RUST_VERSION.to_string())
}

/// What cargo needs of the students' crate, beside its `src`, to test `exercises`.
pub fn cargo_files(course_files: &CourseFiles, exercises: &[&Exercise]) -> Result<Tree> {
    let mut tree = warm_up_roots(course_files, exercises.iter().copied());
    let manifest = warm_ups::with_targets(&exercises_manifest(course_files)?, exercises);
    tree.insert(format!("{EXERCISES}/Cargo.toml"), manifest);
    Ok(tree)
}

/// The root of each warm-up's test target in the students' crate.
pub fn warm_up_roots<'a>(
    course_files: &CourseFiles,
    exercises: impl Iterator<Item = &'a Exercise>,
) -> Tree {
    let root = |exercise: &Exercise| {
        let (name, folder) = (&exercise.name, warm_ups::FOLDER);
        let mut source = format!(
            "//! Lets `cargo test --test {name}` run this warm-up by itself.\n\n\
             #[path = \"../../src/{folder}\"]\npub mod {folder} {{\n    pub mod {name};\n}}\n"
        );
        if !exercise.builds_on.is_empty() {
            source += &format!("pub use {EXERCISES}::*;\n");
        }
        for tests in course_files.suite.test_files(name, false) {
            let path = tests.path();
            source += &format!(
                "extern crate self as subject;\n#[path = \"../../../{path}\"]\nmod rules;\n"
            );
        }
        (warm_ups::cargo_root_path(name), source)
    };
    exercises.filter(|it| it.stands_alone()).map(root).collect()
}

/// The students' `Cargo.toml`. It has the reference's dependencies, as the grader does.
fn exercises_manifest(course_files: &CourseFiles) -> Result<String> {
    let values = context! {
        for_code => dependency_lines(course_files, "dependencies")?,
        for_tests => dependency_lines(course_files, "dev-dependencies")?,
    };
    render(include_str!("templates/exercises.toml.in"), values)
}

/// The lines of one table of the reference's `Cargo.toml`.
fn dependency_lines(course_files: &CourseFiles, table: &str) -> Result<String> {
    let manifest: Table = (course_files.cargo_manifest.parse())
        .with_context(|| format!("cannot read {SOLUTIONS}/Cargo.toml. Correct it"))?;
    // Outside a warm-up about it, insta would only advise a student to accept a wrong snapshot.
    let has_insta = || (course_files.stubs.values()).any(|it| tokens::count(it, &["insta"]) > 0);
    let crates = manifest.get(table).and_then(toml::Value::as_table);
    let crates = (crates.into_iter().flatten()).filter(|(name, _)| *name != "insta" || has_insta());
    let lines = Vec::from_iter(crates.map(|(name, wanted)| format!("{name} = {wanted}")));
    Ok(lines.join("\n"))
}

/// Has cargo drop from the lock file what this workspace does not use. No version changes.
pub fn trim_lock(
    workspace: &mut BTreeMap<String, impl AsRef<[u8]> + From<String>>,
) -> Result<Lock> {
    let temp = files::write_to_temp_folder(workspace)?;
    let manifest = temp.path().join("Cargo.toml");
    let update = |flags: &[&str]| {
        let mut cargo = Command::new("cargo");
        cargo.args(["update", "--workspace"]).args(flags);
        cargo.arg("--manifest-path").arg(&manifest);
        // Without a network, give up soon.
        cargo.envs([("CARGO_NET_RETRY", "0"), ("CARGO_HTTP_TIMEOUT", "10")]);
        crate::sandbox::output_of(&mut cargo).is_ok_and(|output| output.status.success())
    };
    if !(update(&["--offline"]) || update(&[])) {
        return Ok(Lock::Untrimmed);
    }
    let lock = fs::read_to_string(temp.path().join(LOCK)).context("cargo wrote no lock file")?;
    workspace.insert(LOCK.into(), lock.into());
    Ok(Lock::Exact)
}
