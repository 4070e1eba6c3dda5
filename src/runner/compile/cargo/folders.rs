//! The folders in which a package is built, the files that are written there, and the command that builds them.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use toml::Table;

use super::plan::NO_TESTS;
use super::registries::Registries;
use super::sources::{self, PROBE_NAME};
use crate::course::package::manifest::{self, table_at};
use crate::course::package::{Package, is_hidden};
use crate::course::{BinaryTree, EXERCISES, Exercise};
use crate::runner::compile::build_dir::{SCRATCH, TARGETS};
use crate::runner::compile::builder::Builder;
use crate::runner::compile::cargo_message::Target;
use crate::runner::compile::requirements::PROBE;
use crate::runner::compile::{linker, rustc};
use crate::{files, text};

/// The folders in which one builder builds one package.
pub struct Folders {
    /// The builder's scratch folder, which stands for the course.
    pub scratch: PathBuf,
    /// The package's own folder, inside `scratch`.
    pub package: PathBuf,
    pub target: PathBuf,
    /// The folder for the dependencies that are given by their paths. It is in the cache, and the same for all
    /// builders.
    pub dependencies: PathBuf,
    /// All that cargo reads outside the package.
    pub inputs: Vec<PathBuf>,
    /// What all packages share in the cache: the probe, cargo's home, and a target folder.
    pub shared: PathBuf,
    registries: Registries,
}

impl Folders {
    pub fn of(builder: &Builder, exercise: &Exercise) -> Result<Folders> {
        let (tools, course_files) = (&builder.tools, &builder.tools.course_files);
        let registries = Registries::find(&course_files.course.root)?;
        let setup = format!(
            "{} {:?} {}",
            tools.toolchain.version, registries.home, registries.config
        );
        let setup = text::fingerprint(PROBE.iter().map(|&(_, source)| source).chain([&*setup]));
        let shared = tools.cache.join("packages").join(&setup[..12]);
        let package = &course_files.packages[&exercise.name];
        let empty = sources::empty_package(course_files, exercise);
        let manifest = package.manifest.to_string() + crate::BUILD;
        let parts = empty
            .iter()
            .flat_map(|(path, content)| [path.as_bytes(), content]);
        let dependencies =
            shared.join(&text::fingerprint(parts.chain([manifest.as_bytes()]))[..16]);
        let own = [
            shared.join("home"),
            shared.join("probe"),
            dependencies.clone(),
        ];
        let scratch = builder.dir.folder(SCRATCH)?;
        Ok(Folders {
            package: exercise
                .crate_in(EXERCISES)
                .split('/')
                .fold(scratch.clone(), |path, part| path.join(part)),
            target: builder.dir.folder(TARGETS)?.join(&exercise.name),
            inputs: [&own[..], &registries.folders].concat(),
            scratch,
            dependencies,
            shared,
            registries,
        })
    }

    /// Makes the folder that cargo calls `CARGO_TARGET_TMPDIR`, and returns it.
    pub fn temporary_folder(&self) -> Result<PathBuf> {
        let folder = self.target.join("tmp");
        files::make_folder(&folder).map(|()| folder)
    }

    /// Makes the next build prepare the package again.
    pub fn discard(&self) -> Result<()> {
        let _ = fs::remove_file(self.index());
        files::remove_folder(&self.target)
    }

    /// The file in the cache that describes the prepared package.
    pub fn index(&self) -> PathBuf {
        self.dependencies.with_extension("json")
    }

    /// Waits for the lock on `shared`. It is held until the file is dropped.
    pub fn lock_cache(&self) -> Result<File> {
        let lock = files::open_lock_file(&self.shared.join("lock"))?;
        lock.lock().context("cannot lock the cache").map(|()| lock)
    }

    /// The package's manifest as it is built: with the probe and the `added` tests, and without debug information.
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
            test.extend(edition.clone().map(|year| ("edition".into(), year.into())));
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

    /// Makes the package's folder hold the wanted `sources`, the manifest and the lock file, and nothing else. An empty
    /// `lock` is not written.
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
            .map(|(path, content)| (path.as_str(), content))
            .chain(own.into_iter().filter(|(_, content)| !content.is_empty()));
        write_as_old(&self.package, all)
    }

    /// `cargo test`, with nothing of the user's configuration or environment.
    pub fn cargo(&self, builder: &Builder) -> Result<Command> {
        self.cargo_into(&self.target, builder)
    }

    /// Like [`Self::cargo`], with `target` as the target folder.
    pub fn cargo_into(&self, target: &Path, builder: &Builder) -> Result<Command> {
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
        // cargo starts at the top of the file system, as it reads the configuration in each folder above the one that
        // it starts in.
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

pub fn open_to_set_time(path: &Path) -> std::io::Result<File> {
    File::options().read(true).write(cfg!(windows)).open(path)
}

/// Writes files with a time long past, so that cargo does not rebuild anything just because a file was written again.
pub fn write_as_old<'a>(
    folder: &Path,
    tree: impl IntoIterator<Item = (&'a str, impl AsRef<[u8]>)>,
) -> Result<()> {
    let tree = BTreeMap::from_iter(
        tree.into_iter()
            .map(|(path, content)| (path.to_string(), content)),
    );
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
