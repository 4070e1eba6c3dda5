//! The crates that the code and the tests use, built once by cargo and kept between runs.

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::SystemTime;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use toml::Table;

use super::toolchain::Toolchain;
use crate::course::CourseFiles;
use crate::runner::compile::Harness;
use crate::{files, text};

const PROBE_RUNTIME: &str = include_str!("probe/runtime.rs");
const PROBE_ATTRIBUTE: &str = include_str!("probe/attribute.rs");
/// insta only records snapshots, and the probe stands in for pretty_assertions.
const NOT_NEEDED: [&str; 2] = ["insta", "pretty_assertions"];
const PACKAGE: &str = include_str!("probe/package.toml");
const INDEX: &str = "index.json";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Dependencies {
    /// Differs for each toolchain and each set of dependencies.
    pub key: String,
    #[serde(skip)]
    pub folder: PathBuf,
    /// The file of each crate that the student's code may use.
    pub for_code: BTreeMap<String, String>,
    /// The file of each crate that the tests may use.
    pub for_tests: BTreeMap<String, String>,
    /// Each file's size and time, to notice damage.
    stamps: BTreeMap<String, (u64, u64)>,
}

/// What to build.
pub struct Recipe {
    key: String,
    for_code: Table,
    for_tests: Table,
    lock: Option<String>,
    course: PathBuf,
}

impl Recipe {
    pub fn new(
        course_files: &CourseFiles,
        toolchain: &Toolchain,
        harness: Harness,
    ) -> Result<Recipe> {
        let path = course_files.course.pristine_crate().join("Cargo.toml");
        let manifest: Table = toml::from_str(&course_files.manifest)
            .with_context(|| format!("cannot read {}", path.display()))?;
        let table = |name| {
            manifest
                .get(name)
                .and_then(|t| t.as_table())
                .cloned()
                .unwrap_or_default()
        };
        let (for_code, mut for_tests) = (table("dependencies"), table("dev-dependencies"));
        for_tests.retain(|name, _| !NOT_NEEDED.contains(&name));
        for_tests.retain(|name, _| name != "rstest" || harness == Harness::Standard);
        for_tests.extend(for_code.clone());

        let lock = files::read_text(&course_files.course.root.join("Cargo.lock")).ok();
        let lists = format!("{for_code:?} {for_tests:?}");
        let parts = [
            &toolchain.version,
            &lists,
            PACKAGE,
            PROBE_RUNTIME,
            PROBE_ATTRIBUTE,
        ];
        let pins = lock
            .iter()
            .flat_map(|lock| pinned_versions(lock, &for_tests));
        Ok(Recipe {
            key: text::fingerprint(parts.into_iter().chain(pins)),
            for_code,
            for_tests,
            lock,
            course: course_files.course.root.clone(),
        })
    }

    pub fn key(&self) -> &str {
        &self.key
    }

    /// The built dependencies: from the cache if they are whole there, unless `afresh`.
    pub fn provide(
        &self,
        cache: &Path,
        toolchain: &Toolchain,
        afresh: bool,
        progress: &dyn Fn(&str),
    ) -> Result<Dependencies> {
        let folder = cache.join("dependencies").join(&self.key);
        if let Some(found) = Dependencies::load(&folder).filter(|_| !afresh) {
            return Ok(found);
        }
        progress("Building the test tools, which is needed only once");
        let lock = files::lock_file(&folder.with_extension("lock"))?;
        lock.lock().context("cannot lock the cache")?;
        // Another process may have built them while this one waited.
        if let Some(found) = Dependencies::load(&folder).filter(|_| !afresh) {
            return Ok(found);
        }
        let workshop = folder.with_extension("build");
        // What an interrupted build has left is gone on with: its cargo may even be running still.
        if afresh {
            files::remove_folder(&workshop)?;
        }
        self.write_package(&workshop)?;
        let artifacts = self
            .run_cargo(&workshop, toolchain, &["--offline"], progress)
            .or_else(|_| self.run_cargo(&workshop, toolchain, &[], progress))?;
        self.store(&artifacts, &folder)?;
        files::remove_folder(&workshop)?;
        Dependencies::load(&folder).context("the cache changed while it was being written")
    }

    fn write_package(&self, workshop: &Path) -> Result<()> {
        let mut manifest: Table = toml::from_str(PACKAGE)?;
        let mut dependencies = self.for_tests.clone();
        dependencies.extend(toml::from_str::<Table>(
            "probe_attribute = { path = 'attribute' }",
        )?);
        manifest.insert("dependencies".into(), dependencies.into());
        let attribute = "[package]\nname = 'probe_attribute'\nedition = '2024'\n\
                         [lib]\nproc-macro = true\npath = 'attribute.rs'\n";
        let write =
            |path: &str, content: &str| files::write_if_changed(&workshop.join(path), content);
        write("Cargo.toml", &toml::to_string(&manifest)?)?;
        write("runtime.rs", PROBE_RUNTIME)?;
        write("attribute/Cargo.toml", attribute)?;
        write("attribute/attribute.rs", PROBE_ATTRIBUTE)?;
        self.lock
            .iter()
            .try_for_each(|lock| write("Cargo.lock", lock))
    }

    /// Builds the package, and gives each library's crate name and file, in the order of building.
    fn run_cargo(
        &self,
        workshop: &Path,
        toolchain: &Toolchain,
        flags: &[&str],
        progress: &dyn Fn(&str),
    ) -> Result<Vec<(String, PathBuf)>> {
        let log = workshop.join("cargo.log");
        let mut cargo = cargo_command(toolchain, workshop);
        // In the course, so that its own cargo configuration, such as a mirror, applies.
        cargo
            .args(flags)
            .current_dir(&self.course)
            .stderr(fs::File::create(&log)?);
        let mut child = cargo
            .spawn()
            .context("cannot run cargo. Install Rust from https://rustup.rs")?;
        let mut artifacts = Vec::new();
        for line in child
            .stdout
            .take()
            .into_iter()
            .flat_map(|out| BufReader::new(out).lines())
        {
            let Ok(Artifact { target, filenames }) = serde_json::from_str(&line?) else {
                continue;
            };
            let is_library = |path: &PathBuf| {
                let ending = path.extension().unwrap_or_default();
                ending == "rlib" || ending == std::env::consts::DLL_EXTENSION
            };
            if let Some(file) = filenames.into_iter().find(is_library) {
                let built = text::count(artifacts.len() + 1, "crate");
                progress(&format!(
                    "Building the test tools, which is needed only once: {built} done"
                ));
                artifacts.push((target.name.replace('-', "_"), file));
            }
        }
        if !child.wait()?.success() {
            let log = files::read_text(&log)?;
            bail!(
                "cargo could not build the test tools. The first build needs the network.\n{log}"
            );
        }
        Ok(artifacts)
    }

    fn store(&self, artifacts: &[(String, PathBuf)], folder: &Path) -> Result<()> {
        files::remove_folder(folder)?;
        let (mut stamps, mut file_names) = (BTreeMap::new(), BTreeMap::new());
        for (name, source) in artifacts {
            let file_name = source
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned();
            let path = folder.join(&file_name);
            files::write_atomically(&path, fs::read(source)?)?;
            stamps.insert(
                file_name.clone(),
                stamp(&path).context("cannot read the cache")?,
            );
            file_names.insert(name.as_str(), file_name);
        }
        let pick = |(name, spec): (&String, &toml::Value)| {
            let package = spec.get("package").and_then(|p| p.as_str()).unwrap_or(name);
            let file = file_names.get(package.replace('-', "_").as_str())?;
            Some((name.replace('-', "_"), file.clone()))
        };
        let mut for_tests: BTreeMap<_, _> = self.for_tests.iter().filter_map(pick).collect();
        for (name, built) in [
            ("pretty_assertions", "probe"),
            ("probe_attribute", "probe_attribute"),
        ] {
            ensure!(
                file_names.contains_key(built),
                "cargo did not build {built}"
            );
            for_tests.insert(name.into(), file_names[built].clone());
        }
        let index = Dependencies {
            key: self.key.clone(),
            folder: PathBuf::new(),
            for_code: self.for_code.iter().filter_map(pick).collect(),
            for_tests,
            stamps,
        };
        files::write_atomically(&folder.join(INDEX), serde_json::to_vec(&index)?)
    }
}

impl Dependencies {
    fn load(folder: &Path) -> Option<Dependencies> {
        let index: Dependencies =
            serde_json::from_slice(&fs::read(folder.join(INDEX)).ok()?).ok()?;
        let index = Dependencies {
            folder: folder.to_path_buf(),
            ..index
        };
        index.are_whole().then_some(index)
    }

    pub fn are_whole(&self) -> bool {
        let mut stamps = self.stamps.iter();
        stamps.all(|(name, expected)| stamp(&self.folder.join(name)) == Some(*expected))
    }
}

#[derive(Deserialize)]
struct Artifact {
    target: Target,
    filenames: Vec<PathBuf>,
}

#[derive(Deserialize)]
struct Target {
    name: String,
}

fn cargo_command(toolchain: &Toolchain, workshop: &Path) -> Command {
    let mut cargo = toolchain.tool("cargo");
    cargo.args([
        "build",
        "--message-format=json-render-diagnostics",
        "--color=never",
    ]);
    cargo
        .arg("--manifest-path")
        .arg(workshop.join("Cargo.toml"));
    cargo.arg("--target-dir").arg(workshop.join("target"));
    // The cache is shared, so one caller's flags must not end up in it.
    let is_setting =
        |name: &str| name.starts_with("CARGO_PROFILE_") || name.starts_with("CARGO_BUILD_");
    for (name, _) in std::env::vars_os().filter(|(name, _)| is_setting(&name.to_string_lossy())) {
        cargo.env_remove(name);
    }
    cargo
        .env("CARGO_ENCODED_RUSTFLAGS", "")
        .env("RUSTC", &toolchain.rustc);
    cargo.stdin(Stdio::null()).stdout(Stdio::piped());
    cargo
}

/// The `version` lines that a lock file has for the packages in `wanted`.
fn pinned_versions<'a>(lock: &'a str, wanted: &'a Table) -> impl Iterator<Item = &'a str> {
    lock.lines()
        .zip(lock.lines().skip(1))
        .filter_map(|(line, next)| {
            let name = line.strip_prefix("name = \"")?.strip_suffix('"')?;
            wanted.contains_key(name).then_some(next)
        })
}

/// To the second, as a container image keeps no finer times.
fn stamp(path: &Path) -> Option<(u64, u64)> {
    let metadata = fs::metadata(path).ok()?;
    let age = metadata
        .modified()
        .ok()?
        .duration_since(SystemTime::UNIX_EPOCH)
        .ok()?;
    Some((metadata.len(), age.as_secs()))
}
