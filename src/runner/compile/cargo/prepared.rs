//! A package's dependencies, which cargo builds once for the cache, and each builder then copies.
//!
//! cargo tells by file times whether a crate has to be built again, and could so run the last student's
//! program. So before each build, all but the dependencies is removed from the builder's target folder.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use toml::Table;
use walkdir::WalkDir;

use super::command::{Message, Registries, Target};
use super::sources::{self, NO_TESTS};
use crate::course::package::manifest::{self, table_at};
use crate::course::package::{Package, is_hidden};
use crate::course::{BinaryTree, EXERCISES, Exercise};
use crate::runner::compile::build_dir::{SCRATCH, TARGETS};
use crate::runner::compile::builder::Builder;
use crate::runner::compile::dependencies::{self, PROBE};
use crate::runner::compile::{linker, rustc};
use crate::{files, text};

/// The name under which the probe is among a package's dependencies.
pub const PROBE_NAME: &str = "patience_probe";

/// The folders in which one builder builds one package.
pub struct Place {
    pub scratch: PathBuf,
    /// Inside `scratch`.
    pub package: PathBuf,
    pub target: PathBuf,
    /// In the cache, and the same for all builders: the dependencies that are given by their paths.
    pub dependencies: PathBuf,
    /// All that cargo reads outside the package.
    pub inputs: Vec<PathBuf>,
    /// What all packages share in the cache: the probe, cargo's home, and a target folder.
    shared: PathBuf,
    registries: Registries,
}

/// What cargo has built and told of a package, as it is kept in the cache.
#[derive(Serialize, Deserialize)]
pub struct Prepared {
    /// With the probe in it.
    pub lock: String,
    pub targets: Vec<Target>,
    /// What cargo sets for a test. The builder's folders stand as `{scratch}` and `{target}`.
    variables: Vec<(String, String)>,
    /// The size of each of the dependencies' files, by its path in the target folder.
    files: BTreeMap<PathBuf, u64>,
}

impl Place {
    pub fn of(builder: &Builder, exercise: &Exercise) -> Result<Place> {
        let (tools, course_files) = (&builder.tools, &builder.tools.course_files);
        let registries = Registries::find(&course_files.course.root)?;
        let setup = format!(
            "{} {:?} {}",
            tools.toolchain.version, registries.home, registries.config
        );
        let setup = text::fingerprint(PROBE.iter().map(|it| it.1).chain([&*setup]));
        let shared = tools.cache.join("packages").join(&setup[..12]);
        let package = &course_files.packages[&exercise.name];
        let empty = sources::empty_package(course_files, exercise);
        let manifest = package.manifest.to_string() + crate::BUILD;
        let parts = empty.iter().flat_map(|(path, it)| [path.as_bytes(), it]);
        let dependencies =
            shared.join(&text::fingerprint(parts.chain([manifest.as_bytes()]))[..16]);
        let own = [
            shared.join("home"),
            shared.join("probe"),
            dependencies.clone(),
        ];
        let scratch = builder.dir.folder(SCRATCH)?;
        Ok(Place {
            package: exercise
                .crate_in(EXERCISES)
                .split('/')
                .fold(scratch.clone(), |path, it| path.join(it)),
            target: builder.dir.folder(TARGETS)?.join(&exercise.name),
            inputs: [&own[..], &registries.folders].concat(),
            scratch,
            dependencies,
            shared,
            registries,
        })
    }

    /// `CARGO_TARGET_TMPDIR`.
    pub fn temporary_folder(&self) -> Result<PathBuf> {
        let folder = self.target.join("tmp");
        files::make_folder(&folder).map(|()| folder)
    }

    /// Makes the next build prepare the package again.
    pub fn discard(&self) -> Result<()> {
        let _ = fs::remove_file(self.index());
        files::remove_folder(&self.target)
    }

    fn index(&self) -> PathBuf {
        self.dependencies.with_extension("json")
    }

    fn lock(&self) -> Result<File> {
        let lock = files::lock_file(&self.shared.join("lock"))?;
        lock.lock().context("cannot lock the cache").map(|()| lock)
    }

    /// The package's manifest with the probe and the `added` tests, and no time spent on debugging.
    pub fn manifest(
        &self,
        package: &Package,
        added: &[Target],
        with_hidden: bool,
        is_incremental: bool,
    ) -> Result<Table> {
        let mut manifest = package.manifest.clone();
        manifest::retain_tests(&mut manifest, |root| with_hidden || !is_hidden(root));
        manifest::each_path(&mut manifest, &mut |path| {
            *path = self.dependencies.join(&path).display().to_string();
            Ok(())
        })?;
        let probe = table_at(&mut manifest, &["dependencies", PROBE_NAME]);
        probe.insert("package".into(), "probe".into());
        probe.insert(
            "path".into(),
            self.shared.join("probe").display().to_string().into(),
        );
        // In the 2015 edition, listing one test makes cargo stop looking for the others.
        if manifest::list(&package.manifest, "test").is_empty() {
            let settings = table_at(&mut manifest, &["package"]);
            settings.entry("autotests").or_insert(true.into());
        }
        let mut tests = manifest::list(&manifest, "test").to_vec();
        for Target {
            name,
            root,
            edition,
            ..
        } in added
        {
            let (name, path, harness) = (name.as_str(), root.as_str(), root != NO_TESTS);
            let mut test = toml::toml! { name = name path = path harness = harness };
            test.extend(edition.clone().map(|it| ("edition".into(), it.into())));
            tests.push(test.into());
        }
        manifest.insert("test".into(), tests.into());
        table_at(&mut manifest, &["workspace"]).remove("members");
        let name = table_at(&mut manifest, &["package"]).get("name");
        let name = name.and_then(|it| it.as_str()).unwrap_or("").to_string();
        for profile in ["dev", "test"] {
            let profile = table_at(&mut manifest, &["profile", profile]);
            profile.extend(toml::toml! { debug = false incremental = false });
            let own = table_at(profile, &["package", &name]);
            own.insert("incremental".into(), is_incremental.into());
            own.extend((!is_incremental).then(|| ("codegen-units".into(), 1.into())));
            own.insert("strip".into(), cfg!(target_os = "linux").into());
        }
        Ok(manifest)
    }

    pub fn write_package(
        &self,
        sources: &BinaryTree,
        manifest: Table,
        lock: &str,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Result<()> {
        files::remove_folder(&self.package)?;
        let (manifest, lock) = (manifest.to_string().into_bytes(), lock.as_bytes().to_vec());
        let sources = sources.iter().filter(|(path, _)| is_wanted(path));
        let own = [(manifest::FILE, &manifest), (manifest::LOCK, &lock)];
        let all = sources
            .map(|(path, it)| (path.as_str(), it))
            .chain(own.into_iter().filter(|it| !it.1.is_empty()));
        write_as_old(&self.package, all)
    }

    /// `cargo test`, with nothing of the user's configuration or environment.
    pub fn cargo(&self, builder: &Builder) -> Result<Command> {
        self.cargo_into(&self.target, builder)
    }

    fn cargo_into(&self, target: &Path, builder: &Builder) -> Result<Command> {
        let toolchain = &builder.tools.toolchain;
        let mut cargo = toolchain.cargo();
        rustc::clear_environment(&mut cargo);
        cargo.args([
            "test",
            "--offline",
            "--message-format=json",
            "--color=never",
        ]);
        cargo
            .arg("--manifest-path")
            .arg(self.package.join(manifest::FILE));
        cargo.arg("--target-dir").arg(target);
        let config = self.package.join(manifest::CONFIG);
        cargo.args(
            config
                .is_file()
                .then(|| format!("--config={}", config.display())),
        );
        // cargo reads its configuration in each folder above the one that it starts in.
        cargo.current_dir(self.scratch.ancestors().last().unwrap_or(&self.scratch));
        self.registries
            .use_home(&self.shared.join("home"), &mut cargo)?;
        cargo
            .env("RUSTC", &toolchain.rustc)
            .env("TMPDIR", self.temporary_folder()?);
        if let Some(cc) = &toolchain.cc {
            linker::select(cc, &mut cargo);
        }
        Ok(cargo)
    }
}

impl Prepared {
    /// From the cache. The dependencies are built first if they are missing or damaged there.
    pub fn provide(builder: &Builder, place: &Place, exercise: &Exercise) -> Result<Prepared> {
        if let Some(found) = Prepared::load(place) {
            return Ok(found);
        }
        let _lock = place.lock()?;
        // Another builder may have built them while this one waited.
        if let Some(found) = Prepared::load(place) {
            return Ok(found);
        }
        let prepared = Prepared::build(builder, place, exercise);
        (builder.tools.progress)("");
        let prepared = prepared?;
        files::write_atomically(&place.index(), serde_json::to_vec(&prepared)?)?;
        Ok(prepared)
    }

    fn load(place: &Place) -> Option<Prepared> {
        let found: Prepared = serde_json::from_slice(&fs::read(place.index()).ok()?).ok()?;
        let target = place.shared.join("target");
        let is_intact = |(path, size): (&PathBuf, &u64)| {
            let is_intact = fs::metadata(target.join(path)).is_ok_and(|it| it.len() == *size);
            // cargo builds a crate again if one of its files is missing.
            is_intact || fs::remove_file(target.join(path)).is_ok_and(|()| false)
        };
        let damaged = found.files.iter().filter(|it| !is_intact(*it)).count();
        (damaged == 0).then_some(found)
    }

    /// Has cargo test a copy of the package in which all code is empty. Nothing of a student's is in it.
    fn build(builder: &Builder, place: &Place, exercise: &Exercise) -> Result<Prepared> {
        let (tools, course_files) = (&builder.tools, &builder.tools.course_files);
        let package = &course_files.packages[&exercise.name];
        let empty = sources::empty_package(course_files, exercise);
        let workspace = package.manifest.iter().filter(|it| it.0 == "workspace");
        let workspace = Table::from_iter(workspace.map(|(key, it)| (key.clone(), it.clone())));
        let public = empty.iter().filter(|(path, _)| !path.starts_with("tests/"));
        let public = public.map(|(path, it)| (path.as_str(), it));
        write_as_old(
            &place.dependencies,
            public.chain([(manifest::FILE, &workspace.to_string().into())]),
        )?;
        write_as_old(&place.shared.join("probe"), PROBE)?;

        let mut manifest = place.manifest(package, &[sources::no_tests()], true, false)?;
        manifest.remove("lints");
        place.write_package(&empty, manifest, "", |_| true)?;
        files::write_tree(
            &place.package,
            &[(NO_TESTS.into(), include_str!("variables.rs"))].into(),
        )?;
        // Another package of this name may have left its crates in the shared folder.
        let later = SystemTime::now() + Duration::from_secs(3600);
        for path in empty.keys().filter(|it| it.ends_with(".rs")) {
            File::options()
                .write(true)
                .open(place.package.join(path))?
                .set_modified(later)?;
        }
        dependencies::fetch(&place.package, tools)?;
        let target = place.shared.join("target");
        let mut cargo = place.cargo_into(&target, builder)?;
        cargo.arg("--tests");
        let given = Vec::from_iter(cargo.get_envs().map(|it| it.0.to_owned()));
        let what = format!("the dependencies of {}", exercise.name);
        let output = dependencies::run_cargo(cargo, &what, &place.scratch, tools)?;

        let variables = output
            .lines()
            .filter_map(|line| line.strip_prefix("variable ")?.split_once('='));
        let is_cargos = |&(name, value): &(&str, &str)| {
            let is_inherited =
                std::env::var(name).is_ok_and(|it| it == value) && !name.starts_with("CARGO_PKG");
            !is_inherited
                && !given.iter().any(|it| it == name)
                && !["CARGO", "OUT_DIR", "LD_LIBRARY_PATH"].contains(&name)
        };
        let portable = |(name, value): (&str, &str)| {
            let value = value
                .replace(&*target.to_string_lossy(), "{target}")
                .replace('\0', "\n");
            (
                name.into(),
                value.replace(&*place.scratch.to_string_lossy(), "{scratch}"),
            )
        };
        let own = Message::of_package(&output, &place.package).into_iter();
        let own = own.filter(|it| it.profile.test && it.target.root != NO_TESTS);
        let mut targets = Vec::from_iter(own.map(|it| it.target));
        targets.sort_by_key(|it| (!it.is_library(), it.is("test"), it.name.clone()));
        Ok(Prepared {
            lock: files::read_text(&place.package.join(manifest::LOCK))?,
            variables: variables.filter(is_cargos).map(portable).collect(),
            files: files_of_dependencies(&output, &target)?,
            targets,
        })
    }

    /// Makes the builder's target folder hold the dependencies, and no more.
    pub fn reset_target(&self, place: &Place, keeps_incremental: bool) -> Result<()> {
        files::make_folder(&place.target)?;
        let (mut entries, mut present) = (
            WalkDir::new(&place.target).min_depth(1).into_iter(),
            BTreeSet::new(),
        );
        while let Some(entry) = entries.next() {
            let entry = entry?;
            let path = entry.path().strip_prefix(&place.target)?;
            if entry.file_type().is_dir() {
                let first_inside = self.files.range(path.to_path_buf()..).next();
                if !first_inside.is_some_and(|(file, _)| file.starts_with(path)) {
                    entries.skip_current_dir();
                    if !(keeps_incremental && path.ends_with("incremental")) {
                        files::remove_folder(entry.path())?;
                    }
                }
            } else if self.files.get(path) == Some(&entry.metadata()?.len()) {
                present.insert(path.to_path_buf());
            } else if !path.ends_with(".rustc_info.json") {
                fs::remove_file(entry.path())
                    .with_context(|| format!("cannot remove {}", entry.path().display()))?;
            }
        }
        let _lock = (present.len() < self.files.len())
            .then(|| place.lock())
            .transpose()?;
        for path in self.files.keys().filter(|it| !present.contains(*it)) {
            let (from, to) = (
                place.shared.join("target").join(path),
                place.target.join(path),
            );
            to.parent().map_or(Ok(()), files::make_folder)?;
            let copy = || {
                fs::copy(&from, &to)?;
                // Not opened to write, or a process that starts meanwhile could keep it from being run.
                open_to_set_time(&to)?.set_modified(fs::metadata(&from)?.modified()?)
            };
            copy().with_context(|| format!("cannot copy {}", from.display()))?;
        }
        Ok(())
    }

    pub fn variables(&self, place: &Place) -> Vec<(String, String)> {
        let [target, scratch] = [&place.target, &place.scratch].map(|it| it.to_string_lossy());
        let own = |(name, value): &(String, String)| {
            (
                name.clone(),
                value
                    .replace("{target}", &target)
                    .replace("{scratch}", &scratch),
            )
        };
        let insta = [
            ("INSTA_WORKSPACE_ROOT", &*place.package.to_string_lossy()),
            ("INSTA_FORCE_PASS", "0"),
        ]
        .map(|(name, it)| (name.into(), it.into()));
        self.variables.iter().map(own).chain(insta).collect()
    }
}

fn open_to_set_time(path: &Path) -> std::io::Result<File> {
    File::options().read(true).write(cfg!(windows)).open(path)
}

/// The files in `target` of the dependencies that cargo's `output` names. cargo has a hash for each
/// crate that it builds, which is in the path of all its files.
fn files_of_dependencies(output: &str, target: &Path) -> Result<BTreeMap<PathBuf, u64>> {
    let hashes_in = |path: &Path| {
        let path = path.strip_prefix(target).unwrap_or(path).to_string_lossy();
        let words = path.split(|it: char| !it.is_ascii_hexdigit());
        Vec::from_iter(words.filter(|it| it.len() == 16).map(String::from))
    };
    let messages = output
        .lines()
        .filter_map(|line| serde_json::from_str::<Message>(line).ok());
    let messages =
        messages.filter(|it| !it.package_id.contains(&format!("/{SCRATCH}/{EXERCISES}/")));
    let paths = messages.flat_map(|it| it.filenames.into_iter().chain(it.out_dir));
    let hashes = BTreeSet::from_iter(paths.flat_map(|it| hashes_in(&it)));
    let mut files = BTreeMap::new();
    for entry in WalkDir::new(target) {
        let entry = entry?;
        if entry.path().is_file() && hashes_in(entry.path()).iter().any(|it| hashes.contains(it)) {
            files.insert(
                entry.path().strip_prefix(target)?.into(),
                fs::metadata(entry.path())?.len(),
            );
        }
    }
    Ok(files)
}

/// Writes files with a time long past, so that writing one again makes cargo build nothing again.
fn write_as_old<'a>(
    folder: &Path,
    tree: impl IntoIterator<Item = (&'a str, impl AsRef<[u8]>)>,
) -> Result<()> {
    let tree = BTreeMap::from_iter(tree.into_iter().map(|(path, it)| (path.to_string(), it)));
    for (path, content) in &tree {
        let path = folder.join(path);
        if !fs::read(&path).is_ok_and(|old| old == content.as_ref()) {
            files::write_file(&path, content.as_ref())?;
            open_to_set_time(&path)?
                .set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(1 << 30))?;
        }
    }
    Ok(())
}
