//! The crates that the shared library and its tests use. cargo builds them once, and they are kept in the cache.

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::SystemTime;

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};
use toml::Table;

use super::cargo::Message;
use super::linker::{self, NoLinker};
use super::test_crate::Harness;
use super::toolchain::Toolchain;
use super::tools::Tools;
use crate::course::CourseFiles;
use crate::course::package::manifest;
use crate::sandbox::{CommandLog, ProcessTree};
use crate::{files, text};

/// The package whose library is the probe. The shared library's dependencies are added to its manifest.
pub const PROBE: [(&str, &str); 4] = [
    ("Cargo.toml", include_str!("probe/package.toml")),
    ("runtime.rs", include_str!("probe/runtime.rs")),
    ("bracket.rs", include_str!("probe/bracket.rs")),
    ("chance.rs", include_str!("probe/chance.rs")),
];
/// Crates that only the standard harness needs. Most builds do without, as they are slow to build.
pub const SLOW_CRATES: [&str; 2] = ["insta", "rstest"];
const INDEX: &str = "index.json";
const TOOLS: &str = "the test tools";
/// How cargo says that it could not get a crate or the list of crates.
const NETWORK_MESSAGES: [&str; 5] = [
    "failed to download",
    "download of ",
    "failed to fetch",
    "failed to clone",
    "offline mode",
];

/// Built dependencies, as the [`INDEX`] in their folder describes them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Dependencies {
    /// A hash of the toolchain and of the list of dependencies.
    pub key: String,
    #[serde(skip)]
    pub folder: PathBuf,
    /// The name and the files of each crate that the student's code may use.
    pub for_code: BTreeMap<String, Vec<String>>,
    /// The same for the tests.
    pub for_tests: BTreeMap<String, Vec<String>>,
    /// Each file's size and time, to notice if it is damaged.
    stamps: BTreeMap<String, (u64, u64)>,
}

/// The dependencies that a course needs.
pub struct Requirements {
    pub key: String,
    for_code: Table,
    for_tests: Table,
    lock: Option<String>,
}

impl Requirements {
    pub fn new(
        course_files: &CourseFiles,
        toolchain: &Toolchain,
        harness: Harness,
    ) -> Result<Requirements> {
        let course = &course_files.course;
        let path = crate::course::original_crate(&course.root).join("Cargo.toml");
        let manifest: Table = toml::from_str(&course_files.manifest)
            .with_context(|| format!("cannot read {}", path.display()))?;
        let table = |name| manifest.get(name).and_then(|it| it.as_table().cloned());
        let for_code = table("dependencies").unwrap_or_default();
        let mut for_tests = table("dev-dependencies").unwrap_or_default();
        // The probe stands in for it.
        for_tests.remove("pretty_assertions");
        for_tests.retain(|name, _| !SLOW_CRATES.contains(&name) || harness == Harness::Standard);
        for_tests.extend(for_code.clone());

        let lock = files::read_text(&course.root.join("Cargo.lock")).ok();
        let lists = format!("{for_code:?} {for_tests:?}");
        let mut parts = vec![&*toolchain.version, &lists];
        parts.extend(PROBE.map(|(_, source)| source));
        parts.extend(
            lock.iter()
                .flat_map(|lock| pinned_versions(lock, &for_tests)),
        );
        Ok(Requirements {
            key: text::fingerprint(parts),
            for_code,
            for_tests,
            lock,
        })
    }

    /// The dependencies from the cache. They are built first if they are missing or damaged there.
    pub fn provide(&self, tools: &Tools) -> Result<Dependencies> {
        let folder = self.folder_in(&tools.cache);
        if let Some(found) = Dependencies::load(&folder) {
            return Ok(found);
        }
        (tools.progress)(&building(TOOLS));
        let lock = files::lock_file(&folder.with_extension("lock"))?;
        lock.lock().context("cannot lock the cache")?;
        // Another process may have built them while this one waited.
        if let Some(found) = Dependencies::load(&folder) {
            return Ok(found);
        }
        // An interrupted build is resumed, so this folder is not emptied first.
        let package = folder.with_extension("build");
        self.write_package(&package)?;
        let build = |flags: &[&str]| {
            let mut cargo = cargo_command(tools, &package);
            cargo.args(flags);
            run_cargo(cargo, TOOLS, &package, tools)
        };
        let output = match build(&["--offline"]) {
            Err(error) if !error.is::<NoLinker>() => build(&[])?,
            built => built?,
        };
        let artifacts = Vec::from_iter(output.lines().filter_map(library_in));
        self.store(&artifacts, &package, &folder)?;
        files::remove_folder(&package)?;
        Dependencies::load(&folder).context("the cache changed while it was being written")
    }

    /// Makes the next [`Self::provide`] build everything again.
    pub fn discard(&self, cache: &Path) {
        let _ = fs::remove_file(self.folder_in(cache).join(INDEX));
    }

    fn folder_in(&self, cache: &Path) -> PathBuf {
        cache.join("dependencies").join(&self.key)
    }

    fn write_package(&self, package: &Path) -> Result<()> {
        let dependencies =
            Table::from_iter([("dependencies".into(), self.for_tests.clone().into())]);
        let manifest = format!("{}\n{dependencies}", PROBE[0].1);
        let lock = self.lock.as_deref().map(|lock| (manifest::LOCK, lock));
        let own = lock.into_iter().chain([(manifest::FILE, &*manifest)]);
        for (path, content) in PROBE.into_iter().skip(1).chain(own) {
            files::write_if_changed(&package.join(path), content)?;
        }
        Ok(())
    }

    /// Copies the libraries into `folder`. The index is written last, to mark the copy as complete.
    fn store(&self, artifacts: &[Message], package: &Path, folder: &Path) -> Result<()> {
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
        let own =
            packages.find(|it| it["name"].as_str() == Some("probe") && it.get("source").is_none());
        let direct = own.map_or(&[][..], |it| manifest::list(it, "dependencies"));
        let for_macros = package.join("target").join("patience");
        // A crate may have been built in several versions, and once more for a macro to use.
        let built = |name: &str| {
            let mut direct = direct.iter().filter_map(|it| it.as_str()?.split_once(' '));
            let version = direct
                .find(|it| it.0 == name)
                .and_then(|it| it.1.split(' ').next());
            let candidates = artifacts.iter().filter(|it| is_of(it, name, version));
            candidates.min_by_key(|it| it.filenames[0].starts_with(&for_macros))
        };
        let find = |(name, wanted): (&String, &toml::Value)| {
            let package = wanted.get("package").and_then(|it| it.as_str());
            let artifact = built(package.unwrap_or(name))?;
            let name = package.map_or(&artifact.target.name, |_| name);
            Some((name.replace('-', "_"), file_names(artifact)))
        };
        let mut for_tests: BTreeMap<_, _> = self.for_tests.iter().filter_map(find).collect();
        let probe = built("probe").context("cargo did not build the probe")?;
        for_tests.insert("pretty_assertions".into(), file_names(probe));
        let index = Dependencies {
            key: self.key.clone(),
            folder: PathBuf::new(),
            for_code: self.for_code.iter().filter_map(find).collect(),
            for_tests,
            stamps,
        };
        files::write_atomically(&folder.join(INDEX), serde_json::to_vec(&index)?)
    }
}

/// The library that a line of cargo's output names.
fn library_in(line: &str) -> Option<Message> {
    let mut built: Message = serde_json::from_str(line).ok()?;
    // Nightly cargo keeps a crate's metadata only in its `.rmeta` file.
    let endings = ["rlib", "rmeta", std::env::consts::DLL_EXTENSION];
    (built.filenames).retain(|path| {
        endings
            .iter()
            .any(|it| path.extension() == Some(it.as_ref()))
    });
    (!built.filenames.is_empty()).then_some(built)
}

/// An id ends in `#name@version`, or in `/name#version` if its address has the name.
fn is_of(built: &Message, name: &str, version: Option<&str>) -> bool {
    let (address, rest) = built.package_id.rsplit_once('#').unwrap_or_default();
    let folder = address
        .split('?')
        .next()
        .and_then(|it| it.rsplit('/').next());
    let (own, number) = rest.split_once('@').unwrap_or((folder.unwrap_or(""), rest));
    own == name && version.is_none_or(|it| it == number)
}

fn file_names(built: &Message) -> Vec<String> {
    built.filenames.iter().map(|it| file_name(it)).collect()
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().display().to_string()
}

impl Dependencies {
    /// `None` if they were never built, or if a file has changed since.
    fn load(folder: &Path) -> Option<Dependencies> {
        let mut index: Dependencies =
            serde_json::from_slice(&fs::read(folder.join(INDEX)).ok()?).ok()?;
        index.folder = folder.to_path_buf();
        let is_intact =
            |(name, expected): (&String, _)| stamp(&folder.join(name)).as_ref() == Some(expected);
        index.stamps.iter().all(is_intact).then_some(index)
    }
}

fn building(what: &str) -> String {
    format!("Building {what}, which is needed only once")
}

/// Downloads the crates that `package` needs, unless the user's cargo has them.
pub fn fetch(package: &Path, tools: &Tools) -> Result<()> {
    let fetch = |flags: &[&str]| {
        let mut cargo = tools.toolchain.cargo();
        cargo
            .args(["fetch", "--target=host-tuple", "--color=never"])
            .args(flags);
        cargo
            .arg("--manifest-path")
            .arg(package.join(manifest::FILE));
        cargo
            .env("RUSTC", &tools.toolchain.rustc)
            .current_dir(&tools.course_files.course.root);
        run_cargo(cargo, "the dependencies", package, tools).map(drop)
    };
    fetch(&["--offline"]).or_else(|_| fetch(&[]))
}

/// Runs `cargo` on code that is the course's, with no limits, and returns its output. It keeps a log in `folder`.
pub fn run_cargo(mut cargo: Command, what: &str, folder: &Path, tools: &Tools) -> Result<String> {
    let errors = folder.join("cargo.log");
    cargo
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(fs::File::create(&errors)?);
    let mut log = CommandLog::start(&cargo);
    let mut child = ProcessTree::start(&mut cargo)
        .context("cannot run cargo. Install Rust from https://rustup.rs")?;
    let (mut output, mut crates) = (String::new(), 0);
    for line in BufReader::new(child.take_stdout().context("cannot read from cargo")?).lines() {
        let line = line?;
        if library_in(&line).is_some() && !line.ends_with("\"fresh\":true}") {
            crates += 1;
            (tools.progress)(&format!(
                "{}: {} done",
                building(what),
                text::count(crates, "crate")
            ));
        }
        output.extend([&line, "\n"]);
    }
    if !log.status.insert(child.wait()?).success() {
        let messages = output
            .lines()
            .filter_map(|line| serde_json::from_str::<Message>(line).ok());
        let said = messages
            .filter_map(|it| it.diagnostic(folder, "."))
            .filter(|it| it.is_error);
        let errors = String::from_iter(said.map(|it| it.text)) + &files::read_text(&errors)?;
        linker::check_installed(&errors)?;
        // Before the last error there may be warnings of downloads that worked at the second try.
        let last = &errors[errors.rfind("\nerror").unwrap_or(0)..];
        let advice = match NETWORK_MESSAGES.iter().any(|it| last.contains(it)) {
            true => "The first build needs the network.",
            false => "Mend what it reports here, and try again.",
        };
        bail!("cargo could not build {what}. {advice}\n{errors}");
    }
    Ok(output)
}

fn cargo_command(tools: &Tools, package: &Path) -> Command {
    let (toolchain, mut cargo) = (&tools.toolchain, tools.toolchain.cargo());
    // In the course's folder, so that its cargo configuration, such as a mirror, applies.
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

/// The `version` lines that a lock file has for the packages in `wanted`.
fn pinned_versions<'a>(lock: &'a str, wanted: &'a Table) -> impl Iterator<Item = &'a str> {
    let pairs = lock.lines().zip(lock.lines().skip(1));
    pairs.filter_map(|(line, next)| {
        let name = line.strip_prefix("name = \"")?.strip_suffix('"')?;
        wanted.contains_key(name).then_some(next)
    })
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
