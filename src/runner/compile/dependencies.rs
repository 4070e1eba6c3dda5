//! The crates that the shared library and its tests use. cargo builds them once, and they are kept in the cache.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use toml::Table;

use super::cargo_message::CargoMessage;
use super::linker::NoLinker;
use super::requirements::{PROBE, Requirements};
use super::test_crate::Harness;
use super::tools::{Tools, Wait};
use super::trusted_cargo;
use crate::course::package::manifest;
use crate::files;

const INDEX: &str = "index.json";
const TOOLS: &str = "the test tools";

/// Built dependencies, as the [`INDEX`] in their folder describes them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Dependencies {
    /// The key of the [`Requirements`] that these were built for.
    pub key: String,
    #[serde(skip)]
    pub folder: PathBuf,
    /// The name and the files of each crate that the student's code may use.
    pub for_code: BTreeMap<String, Vec<String>>,
    /// The name and the files of each crate that the tests may use.
    pub for_tests: BTreeMap<String, Vec<String>>,
    /// Each file's size and time, to notice if it is damaged.
    stamps: BTreeMap<String, (u64, u64)>,
}

#[cfg(feature = "instructor")]
impl Tools {
    /// Builds the shared library's dependencies now, if they are not in the cache.
    pub fn prepare(&self) -> Result<()> {
        if self.course_files.course.has_library() {
            Dependencies::provide(self, Harness::Probe)?;
        }
        Ok(())
    }
}

impl Dependencies {
    /// The dependencies for `harness`, from the cache. They are built first if they are missing or damaged there.
    pub fn provide(tools: &Tools, harness: Harness) -> Result<Dependencies> {
        let provided = Dependencies::load_or_build(tools, tools.requirements(harness));
        (tools.show_wait)(Wait::Over);
        provided
    }

    /// Builds the dependencies for `harness` again, whatever the cache holds.
    pub fn rebuild(tools: &Tools, harness: Harness) -> Result<Dependencies> {
        let _ = fs::remove_file(folder_in(&tools.cache, tools.requirements(harness)).join(INDEX));
        Dependencies::provide(tools, harness)
    }

    fn load_or_build(tools: &Tools, requirements: &Requirements) -> Result<Dependencies> {
        let folder = folder_in(&tools.cache, requirements);
        if let Some(found) = Dependencies::load(&folder) {
            return Ok(found);
        }
        (tools.show_wait)(Wait::For(&trusted_cargo::building(TOOLS)));
        let lock = files::open_lock_file(&folder.with_extension("lock"))?;
        lock.lock().context("cannot lock the cache")?;
        // Another process may have built them while this one waited.
        if let Some(found) = Dependencies::load(&folder) {
            return Ok(found);
        }
        // An interrupted build is resumed, so this folder is not emptied first.
        let package = folder.with_extension("build");
        write_package(requirements, &package)?;
        let build = |flags: &[&str]| {
            let mut cargo = cargo_command(tools, &package);
            cargo.args(flags);
            trusted_cargo::run(cargo, TOOLS, &package, tools)
        };
        let output = match build(&["--offline"]) {
            Err(error) if !error.is::<NoLinker>() => build(&[])?,
            built => built?,
        };
        let artifacts = Vec::from_iter(output.lines().filter_map(CargoMessage::library_in));
        store(requirements, &artifacts, &package, &folder)?;
        files::remove_folder(&package)?;
        Dependencies::load(&folder).context("the cache changed while it was being written")
    }

    /// The dependencies in `folder`, or `None` if they were never built, or if a file has changed since.
    fn load(folder: &Path) -> Option<Dependencies> {
        let mut index: Dependencies =
            serde_json::from_slice(&fs::read(folder.join(INDEX)).ok()?).ok()?;
        index.folder = folder.to_path_buf();
        let is_intact =
            |(name, expected): (&String, _)| stamp(&folder.join(name)).as_ref() == Some(expected);
        index.stamps.iter().all(is_intact).then_some(index)
    }
}

fn folder_in(cache: &Path, requirements: &Requirements) -> PathBuf {
    cache.join("dependencies").join(&requirements.key)
}

/// Writes the probe's package, with all the required crates as its dependencies.
fn write_package(requirements: &Requirements, package: &Path) -> Result<()> {
    let dependencies =
        Table::from_iter([("dependencies".into(), requirements.for_tests.clone().into())]);
    let manifest = format!("{}\n{dependencies}", PROBE[0].1);
    let lock = requirements
        .lock
        .as_deref()
        .map(|lock| (manifest::LOCK, lock));
    let own = lock.into_iter().chain([(manifest::FILE, &*manifest)]);
    for (path, content) in PROBE.into_iter().skip(1).chain(own) {
        files::write_if_changed(&package.join(path), content)?;
    }
    Ok(())
}

/// Copies the libraries into `folder`. The index is written last, to mark the copy as complete.
fn store(
    requirements: &Requirements,
    artifacts: &[CargoMessage],
    package: &Path,
    folder: &Path,
) -> Result<()> {
    files::remove_folder(folder)?;
    let mut stamps = BTreeMap::new();
    for source in artifacts.iter().flat_map(|it| &it.filenames) {
        let path = folder.join(file_name(source));
        files::write_atomically(&path, fs::read(source)?)?;
        stamps.insert(
            file_name(source),
            stamp(&path).context("cannot read the cache")?,
        );
    }
    let lock: Table = files::read_text(&package.join(manifest::LOCK))?.parse()?;
    let mut packages = manifest::list(&lock, "package")
        .iter()
        .filter_map(toml::Value::as_table);
    let own = packages
        .find(|entry| entry["name"].as_str() == Some("probe") && entry.get("source").is_none());
    // The probe's entry in the lock file lists each direct dependency. It adds the version if there are several.
    let direct = own.map_or(&[][..], |it| manifest::list(it, "dependencies"));
    let for_macros = package.join("target").join("patience");
    // A crate may have been built in several versions, and once more for a macro to use.
    let built = |name: &str| {
        let mut direct = direct.iter().filter_map(|it| it.as_str()?.split_once(' '));
        let version = direct
            .find(|&(other, _)| other == name)
            .and_then(|(_, rest)| rest.split(' ').next());
        let candidates = artifacts.iter().filter(|built| is_of(built, name, version));
        candidates.min_by_key(|built| built.filenames[0].starts_with(&for_macros))
    };
    let find = |(name, wanted): (&String, &toml::Value)| {
        let package = wanted.get("package").and_then(|it| it.as_str());
        let artifact = built(package.unwrap_or(name))?;
        let name = package.map_or(&artifact.target.name, |_| name);
        Some((name.replace('-', "_"), file_names(artifact)))
    };
    let mut for_tests: BTreeMap<_, _> = requirements.for_tests.iter().filter_map(find).collect();
    let probe = built("probe").context("cargo did not build the probe")?;
    for_tests.insert("pretty_assertions".into(), file_names(probe));
    let index = Dependencies {
        key: requirements.key.clone(),
        folder: PathBuf::new(),
        for_code: requirements.for_code.iter().filter_map(find).collect(),
        for_tests,
        stamps,
    };
    files::write_atomically(&folder.join(INDEX), serde_json::to_vec(&index)?)
}

/// Whether `built` is of the package `name`, and of `version` if one is given. cargo's id for a package ends in
/// `#name@version`, or in `/name#version` if its address has the name.
fn is_of(built: &CargoMessage, name: &str, version: Option<&str>) -> bool {
    let (address, rest) = built.package_id.rsplit_once('#').unwrap_or_default();
    let folder = address
        .split('?')
        .next()
        .and_then(|it| it.rsplit('/').next());
    let (own, number) = rest.split_once('@').unwrap_or((folder.unwrap_or(""), rest));
    own == name && version.is_none_or(|it| it == number)
}

fn file_names(built: &CargoMessage) -> Vec<String> {
    built.filenames.iter().map(|it| file_name(it)).collect()
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().display().to_string()
}

fn cargo_command(tools: &Tools, package: &Path) -> Command {
    let (toolchain, mut cargo) = (&tools.toolchain, tools.toolchain.cargo());
    // cargo runs in the course's folder, so that the course's cargo configuration, such as a mirror, applies.
    cargo.current_dir(&tools.course_files.course.root);
    cargo.args([
        "build",
        "--message-format=json-render-diagnostics",
        "--color=never",
    ]);
    // These override a cargo config's `profile.dev` and `build.target`, which are not meant for us.
    cargo.args(["--profile=patience", "--target=host-tuple"]);
    cargo.arg("--manifest-path").arg(package.join("Cargo.toml"));
    cargo.arg("--target-dir").arg(package.join("target"));
    // The cache is shared, so one caller's flags must not end up in it.
    let is_setting =
        |name: &str| name.starts_with("CARGO_PROFILE_") || name.starts_with("CARGO_BUILD_");
    for (name, _) in std::env::vars_os().filter(|(name, _)| is_setting(&name.to_string_lossy())) {
        cargo.env_remove(name);
    }
    cargo.env("CARGO_ENCODED_RUSTFLAGS", "");
    cargo.env("RUSTC", &toolchain.rustc);
    cargo
}

/// A file's size and its time in whole seconds, as a container image keeps no finer times.
fn stamp(path: &Path) -> Option<(u64, u64)> {
    let metadata = fs::metadata(path).ok()?;
    let age = metadata
        .modified()
        .ok()?
        .duration_since(SystemTime::UNIX_EPOCH);
    Some((metadata.len(), age.ok()?.as_secs()))
}
