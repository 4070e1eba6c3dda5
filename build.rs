//! Lists the files that the program carries: the course, for `init`, and its own source, for
//! `export gradescope`. The students' program carries only the drivers. This script has no
//! dependencies, so that a first build stays quick.
//!
//! Nothing in `exercises` is among them, as a learner may be working there.

use std::fmt::Write;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{env, fs, io};

const CARRIED: &[&str] = &[
    "build.rs",
    "src",
    "docs",
    "README.md",
    "CHANGELOG.md",
    "LICENSE-APACHE",
    "LICENSE-MIT",
    "course.toml",
    "sample-class",
    "tests/exercises.rs",
    "tests/solutions.rs",
    "tests/warm_ups.rs",
    "tests/diagnoses.json",
    "tests/visible",
    "tests/hidden",
    "tests/bugs",
    "tests/drivers",
    "tests/mistakes",
    "tests/fixtures/second_solution",
];

/// What `cargo package` drops or rewrites. Its output has the original of each behind a link in
/// `packaged`, which is named `link-` and the path, with a `-` for each `/`.
const REPACKED: [&str; 14] = [
    "Cargo.toml",
    "Cargo.lock",
    "solutions/Cargo.toml",
    "solutions/src",
    "solutions/modules/Cargo.toml",
    "solutions/modules/Cargo.lock",
    "solutions/modules/src",
    "solutions/modules/stub",
    "solutions/modules/tests",
    "solutions/scorebook/Cargo.toml",
    "solutions/scorebook/Cargo.lock",
    "solutions/scorebook/src",
    "solutions/scorebook/stub",
    "solutions/scorebook/tests",
];

/// The program's own code. Its hash is part of the key of every cached verdict.
const GRADER: [&str; 2] = ["src", "tests/drivers"];

const LEFTOVERS: [&str; 5] = ["~", ".bak", ".orig", ".snap.new", ".pending-snap"];

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    // Only the instructor's side confines code, and only on Linux.
    println!("cargo::rustc-check-cfg=cfg(can_confine)");
    let is_linux = env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "linux");
    let is_for_instructors = env::var_os("CARGO_FEATURE_INSTRUCTOR").is_some();
    if is_linux && is_for_instructors {
        println!("cargo::rustc-cfg=can_confine");
    }
    let mut hasher = DefaultHasher::new();
    for source in GRADER {
        println!("cargo::rerun-if-changed={source}");
        hash_tree(Path::new(source), &mut hasher)?;
    }
    println!("cargo::rustc-env=SOURCE_HASH={:016x}", hasher.finish());
    write_list("drivers.rs", [("tests/drivers", "tests/drivers".into())])?;
    if !is_for_instructors {
        return Ok(());
    }
    let is_checkout = Path::new("solutions/Cargo.toml").is_file();
    let source_of = |name: &str| match is_checkout {
        true => name.to_string(),
        false => format!("packaged/link-{}", name.replace('/', "-")),
    };
    if !Path::new(&source_of("solutions/src")).is_dir() {
        println!("cargo::error=this package has no reference: it was made without symlinks");
        return Ok(());
    }
    let carried = CARRIED.iter().map(|&name| (name, name.to_string()));
    let repacked = REPACKED.map(|name| (name, source_of(name)));
    write_list("embedded.rs", carried.chain(repacked))
}

/// Writes a Rust array of every file below each source, under the name that it is paired with.
fn write_list<'a>(
    file: &str,
    sources: impl IntoIterator<Item = (&'a str, String)>,
) -> io::Result<()> {
    let mut entries = String::new();
    for (name, source) in sources {
        // Cargo would run this script on every build for a file that is not there.
        if Path::new(&source).exists() {
            println!("cargo::rerun-if-changed={source}");
            list(name, &source, &mut entries)?;
        }
    }
    let out = env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?;
    fs::write(Path::new(&out).join(file), format!("&[{entries}]"))
}

/// Adds the file at `source`, or each file below it, to `entries`.
fn list(name: &str, source: &str, entries: &mut String) -> io::Result<()> {
    if Path::new(source).is_file() {
        let path = format!("concat!(env!(\"CARGO_MANIFEST_DIR\"), '/', {source:?})");
        return writeln!(entries, "({name:?}, include_bytes!({path})),").map_err(io::Error::other);
    }
    for child in children(Path::new(source))? {
        list(
            &format!("{name}/{child}"),
            &format!("{source}/{child}"),
            entries,
        )?;
    }
    Ok(())
}

/// Adds the file at `path`, or each file below it, to `hasher`.
fn hash_tree(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if path.is_file() {
        return fs::read(path).map(|content| content.hash(hasher));
    }
    for child in children(path)? {
        hash_tree(&path.join(child), hasher)?;
    }
    Ok(())
}

/// The sorted names in `folder`, without those that editors and tools leave.
fn children(folder: &Path) -> io::Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in fs::read_dir(folder)? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        if !name.starts_with(['.', '#']) && !LEFTOVERS.iter().any(|end| name.ends_with(end)) {
            names.push(name);
        }
    }
    names.sort();
    Ok(names)
}
