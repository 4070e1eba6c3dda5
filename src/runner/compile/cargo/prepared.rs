//! A package's dependencies, which cargo builds once for the cache, and each builder then copies.
//!
//! cargo tells by file times whether a crate has to be built again, so it could run the last student's program for the
//! next. To prevent that, everything but the dependencies is removed from the builder's target folder before each
//! build.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use toml::Table;
use walkdir::WalkDir;

use super::folders::{Folders, open_to_set_time, write_as_old};
use super::plan::NO_TESTS;
use super::sources;
use crate::course::package::manifest;
use crate::course::{EXERCISES, Exercise};
use crate::files;
use crate::runner::compile::build_dir::SCRATCH;
use crate::runner::compile::builder::Builder;
use crate::runner::compile::cargo_message::{CargoMessage, Target};
use crate::runner::compile::requirements::PROBE;
use crate::runner::compile::tools::Wait;
use crate::runner::compile::trusted_cargo;

/// What cargo has built for a package, and what it has said about it, as kept in the cache.
#[derive(Serialize, Deserialize)]
pub struct Prepared {
    /// The text of the package's lock file, with the probe in it.
    pub lock: String,
    pub targets: Vec<Target>,
    /// The variables that cargo sets for a test. The builder's folders stand as `{scratch}` and `{target}`.
    variables: Vec<(String, String)>,
    /// The size of each of the dependencies' files, by its path in the target folder.
    files: BTreeMap<PathBuf, u64>,
}

impl Prepared {
    /// The prepared package from the cache. The dependencies are built first if they are missing or damaged there.
    pub fn provide(builder: &Builder, folders: &Folders, exercise: &Exercise) -> Result<Prepared> {
        if let Some(found) = Prepared::load(folders) {
            return Ok(found);
        }
        let _lock = folders.lock_cache()?;
        // Another builder may have built them while this one waited.
        if let Some(found) = Prepared::load(folders) {
            return Ok(found);
        }
        let prepared = Prepared::build(builder, folders, exercise);
        (builder.tools.show_wait)(Wait::Over);
        let prepared = prepared?;
        files::write_atomically(&folders.index(), serde_json::to_vec(&prepared)?)?;
        Ok(prepared)
    }

    fn load(folders: &Folders) -> Option<Prepared> {
        let found: Prepared = serde_json::from_slice(&fs::read(folders.index()).ok()?).ok()?;
        let target = folders.shared.join("target");
        let is_intact = |(path, size): (&PathBuf, &u64)| {
            let is_intact = fs::metadata(target.join(path)).is_ok_and(|it| it.len() == *size);
            // A damaged file is removed, as cargo builds a crate again if one of its files is missing.
            is_intact || fs::remove_file(target.join(path)).is_ok_and(|()| false)
        };
        let damaged = found.files.iter().filter(|it| !is_intact(*it)).count();
        (damaged == 0).then_some(found)
    }

    /// Has cargo test a copy of the package in which all code is empty. Nothing of a student's is in it.
    fn build(builder: &Builder, folders: &Folders, exercise: &Exercise) -> Result<Prepared> {
        let (tools, course_files) = (&builder.tools, &builder.tools.course_files);
        let package = &course_files.packages[&exercise.name];
        let empty = sources::empty_package(course_files, exercise);
        let workspace = package
            .manifest
            .iter()
            .filter(|(key, _)| *key == "workspace");
        let workspace =
            Table::from_iter(workspace.map(|(key, value)| (key.clone(), value.clone())));
        let public = empty.iter().filter(|(path, _)| !path.starts_with("tests/"));
        let public = public.map(|(path, content)| (path.as_str(), content));
        write_as_old(
            &folders.dependencies,
            public.chain([(manifest::FILE, &workspace.to_string().into())]),
        )?;
        write_as_old(&folders.shared.join("probe"), PROBE)?;

        let mut manifest = folders.manifest(package, &[sources::no_tests()], true, false)?;
        manifest.remove("lints");
        folders.write_package(&empty, manifest, "", |_| true)?;
        files::write_tree(
            &folders.package,
            &[(NO_TESTS.into(), include_str!("variables.rs"))].into(),
        )?;
        // Another package of this name may have left its crates in the shared folder. A time in the future makes cargo
        // build this package's own.
        let later = SystemTime::now() + Duration::from_secs(3600);
        for path in empty.keys().filter(|it| it.ends_with(".rs")) {
            File::options()
                .write(true)
                .open(folders.package.join(path))?
                .set_modified(later)?;
        }
        trusted_cargo::fetch(&folders.package, tools)?;
        let target = folders.shared.join("target");
        let mut cargo = folders.cargo_into(&target, builder)?;
        cargo.arg("--tests");
        let given = Vec::from_iter(cargo.get_envs().map(|(name, _)| name.to_owned()));
        let what = format!("the dependencies of {}", exercise.name);
        let output = trusted_cargo::run(cargo, &what, &folders.scratch, tools)?;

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
                value.replace(&*folders.scratch.to_string_lossy(), "{scratch}"),
            )
        };
        let own = CargoMessage::of_package(&output, &folders.package).into_iter();
        let own = own.filter(|message| message.profile.test && message.target.root != NO_TESTS);
        let mut targets = Vec::from_iter(own.map(|it| it.target));
        targets
            .sort_by_key(|target| (!target.is_library(), target.is("test"), target.name.clone()));
        Ok(Prepared {
            lock: files::read_text(&folders.package.join(manifest::LOCK))?,
            variables: variables.filter(is_cargos).map(portable).collect(),
            files: files_of_dependencies(&output, &target)?,
            targets,
        })
    }

    /// Makes the builder's target folder hold the dependencies, and no more.
    pub fn reset_target(&self, folders: &Folders, keeps_incremental: bool) -> Result<()> {
        files::make_folder(&folders.target)?;
        let (mut entries, mut present) = (
            WalkDir::new(&folders.target).min_depth(1).into_iter(),
            BTreeSet::new(),
        );
        while let Some(entry) = entries.next() {
            let entry = entry?;
            let path = entry.path().strip_prefix(&folders.target)?;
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
            .then(|| folders.lock_cache())
            .transpose()?;
        for path in self.files.keys().filter(|it| !present.contains(*it)) {
            let (from, to) = (
                folders.shared.join("target").join(path),
                folders.target.join(path),
            );
            to.parent().map_or(Ok(()), files::make_folder)?;
            let copy = || {
                fs::copy(&from, &to)?;
                // On Unix the copy is not opened for writing. A process that starts meanwhile could inherit the open
                // file, and keep it from being run.
                open_to_set_time(&to)?.set_modified(fs::metadata(&from)?.modified()?)
            };
            copy().with_context(|| format!("cannot copy {}", from.display()))?;
        }
        Ok(())
    }

    /// The variables that a test gets: those that cargo would set in `folders`, and two for insta.
    pub fn variables(&self, folders: &Folders) -> Vec<(String, String)> {
        let [target, scratch] = [&folders.target, &folders.scratch].map(|it| it.to_string_lossy());
        let own = |(name, value): &(String, String)| {
            (
                name.clone(),
                value
                    .replace("{target}", &target)
                    .replace("{scratch}", &scratch),
            )
        };
        let insta = [
            ("INSTA_WORKSPACE_ROOT", &*folders.package.to_string_lossy()),
            ("INSTA_FORCE_PASS", "0"),
        ]
        .map(|(name, value)| (name.into(), value.into()));
        self.variables.iter().map(own).chain(insta).collect()
    }
}

/// The files in `target` that belong to the dependencies which cargo's `output` names, each with its size. They are
/// found by the hash that cargo gives to each crate that it builds, which is in the path of all its files.
fn files_of_dependencies(output: &str, target: &Path) -> Result<BTreeMap<PathBuf, u64>> {
    let hashes_in = |path: &Path| {
        let path = path.strip_prefix(target).unwrap_or(path).to_string_lossy();
        let words = path.split(|it: char| !it.is_ascii_hexdigit());
        Vec::from_iter(words.filter(|it| it.len() == 16).map(String::from))
    };
    let messages = CargoMessage::read_all(output);
    let messages =
        messages.filter(|it| !it.package_id.contains(&format!("/{SCRATCH}/{EXERCISES}/")));
    let paths = messages.flat_map(|message| message.filenames.into_iter().chain(message.out_dir));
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
