//! What cargo needs in a new course or a handout: manifests and a lock file.

use std::collections::BTreeMap;
use std::fs;
use std::process::Command;

use anyhow::{Context, Result};
use minijinja::{Environment, Value, context};
use toml::Table;

use crate::course::{Course, CourseFiles, EXERCISES, Exercise, SOLUTIONS, Tree, warm_ups};
use crate::files;
use crate::source::tokens;

pub const LOCK: &str = "Cargo.lock";
pub const GITIGNORE: &str = include_str!("templates/gitignore");
const WORKSPACE: &str = include_str!("templates/workspace.toml.in");
/// The oldest Rust that builds this program and its course.
pub const RUST_VERSION: &str = env!("CARGO_PKG_RUST_VERSION");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lock {
    /// `cargo --locked` accepts it.
    Exact,
    /// It pins the right versions, but lists more, which cargo removes on its first run.
    Untrimmed,
}

pub fn render(template: &str, values: Value) -> Result<String> {
    // Otherwise a tag such as `{% if %}` would leave an empty line.
    let template = template.replace("%}\n", "%}");
    let text = Environment::new().render_str(&template, values)?;
    Ok(format!("{}\n", text.trim_end()))
}

/// The `Cargo.toml` at the top of a handout of this course, or with `None` of a new course.
pub fn manifest(handout_of: Option<&Course>) -> Result<String> {
    let is_handout = handout_of.is_some();
    let rust_version = handout_of.map_or(RUST_VERSION.into(), rust_version);
    let license = env!("CARGO_PKG_LICENSE");
    render(WORKSPACE, context! { is_handout, rust_version, license })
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
    let mut tree = warm_ups::cargo_roots(course_files, exercises.iter().copied());
    let manifest = warm_ups::with_targets(&exercises_manifest(course_files)?, exercises);
    tree.insert(format!("{EXERCISES}/Cargo.toml"), manifest);
    Ok(tree)
}

/// The students' `Cargo.toml`. It has the reference's dependencies, as the grader does.
fn exercises_manifest(course_files: &CourseFiles) -> Result<String> {
    let manifest: Table = (course_files.manifest.parse())
        .with_context(|| format!("cannot read {SOLUTIONS}/Cargo.toml. Correct it"))?;
    // Outside a warm-up about it, insta would only advise a student to accept a wrong snapshot.
    let has_insta = (course_files.stubs.values()).any(|it| tokens::count(it, &["insta"]) > 0);
    let lines = |table: &str| {
        let crates = manifest.get(table).and_then(toml::Value::as_table);
        let crates = crates
            .into_iter()
            .flatten()
            .filter(|it| has_insta || it.0 != "insta");
        let lines = crates.map(|(name, wanted)| format!("{name} = {wanted}"));
        lines.collect::<Vec<_>>().join("\n")
    };
    render(
        include_str!("templates/exercises.toml.in"),
        context! { for_code => lines("dependencies"), for_tests => lines("dev-dependencies") },
    )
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
