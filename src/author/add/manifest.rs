//! Making a crate's `Cargo.toml` independent of its workspace, and copying the crates that it depends on by `path`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use toml::{Table, Value};

use super::template;
use crate::course::BinaryTree;
use crate::course::package::manifest::{self, CONFIG, FILE, table_at};
use crate::course::package::read_files;
use crate::{files, text};

/// The folder in the package for the dependencies that lay outside it.
const CRATES: &str = "crates";

pub struct Manifest {
    /// The manifest with what it inherits from its workspace. The paths of its dependencies are absolute.
    pub table: Table,
    /// The file as the author wrote it.
    pub text: String,
    /// The absolute path of its folder. Like `workspace`, it is empty for a crate that is one file.
    pub folder: PathBuf,
    /// The absolute path of its workspace's folder, or else of its own.
    pub workspace: PathBuf,
}

impl Manifest {
    pub fn read(path: &Path) -> Result<Manifest> {
        let text = files::read_text(path)?;
        let mut folder = files::resolved(path);
        folder.pop();
        let mut table = with_absolute_paths(path, &folder)?;
        let root = folder.ancestors().find_map(|above| {
            let root = with_absolute_paths(&above.join(FILE), above).ok()?;
            root.contains_key("workspace")
                .then_some((above.to_path_buf(), root))
        });
        let inherits =
            |line: &str| line.replace(' ', "").contains("workspace=true") && !line.starts_with('#');
        if let (None, Some(line)) = (&root, text.lines().position(inherits)) {
            bail!(
                "{}:{}: no workspace is around this crate. Give --from the crate in its workspace.",
                path.display(),
                line + 1
            );
        }
        let (workspace, mut root) = root.unwrap_or((folder.clone(), Table::new()));
        // Its own `[workspace]` holds what it inherits, and keeps it out of the course's workspace.
        let mut shared = table_at(&mut root, &["workspace"]).clone();
        shared.retain(|key, _| ["package", "dependencies", "lints", "resolver"].contains(&key));
        root.retain(|key, _| ["profile", "patch"].contains(&key));
        table.extend(root);
        table.insert("workspace".into(), shared.into());
        if let Some(Value::Table(package)) = table.get_mut("package") {
            package.remove("workspace");
        }
        Ok(Manifest {
            table,
            text,
            folder,
            workspace,
        })
    }

    /// A manifest for a crate that is one file.
    pub fn for_file(name: &str) -> Result<Manifest> {
        let text = template::MANIFEST.replace("NAME", name);
        Ok(Manifest {
            table: format!("{text}[workspace]").parse()?,
            text,
            folder: PathBuf::new(),
            workspace: PathBuf::new(),
        })
    }

    /// The name by which code knows its library.
    pub fn library_name(&self) -> String {
        let name = |key| self.table.get(key)?.get("name")?.as_str();
        let name = name("lib").or(name("package"));
        name.unwrap_or("").replace('-', "_")
    }

    /// The `path` of each `[[test]]` that has one.
    pub fn test_paths(&self) -> impl Iterator<Item = &str> {
        let tests = manifest::list(&self.table, "test").iter();
        tests.filter_map(|test| test.get("path")?.as_str())
    }

    /// Adds the dependencies and settings that only `other` has, and returns the names of the added dependencies.
    pub fn take_from(&mut self, other: &Manifest) -> Vec<String> {
        let added = manifest::added_dependencies(&other.table.to_string(), &self.table.to_string());
        let mut more = other.table.clone();
        let stay_its_own = ["package", "lib", "bin", "bench", "example", "lints"];
        more.retain(|key, _| !stay_its_own.contains(&key));
        merge(&mut self.table, more);
        added
    }

    /// Drops the program whose root is at `path`, if one is listed.
    pub fn drop_program(&mut self, path: &str) {
        if let Some(Value::Array(programs)) = self.table.get_mut("bin") {
            programs.retain(|program| {
                let root = program.get("path").and_then(Value::as_str);
                root.is_none_or(|it| it.trim_start_matches("./") != path)
            });
        }
    }

    /// Drops the benchmarks and the examples, whose code is in `others`. A dev-dependency goes too, if they use it
    /// and `package` does not.
    pub fn drop_other_targets(&mut self, others: &BinaryTree, package: &BinaryTree) {
        self.table
            .retain(|key, _| !["bench", "example"].contains(&key));
        let features = format!("{:?}", self.table.get("features"));
        if let Some(Value::Table(for_tests)) = self.table.get_mut("dev-dependencies") {
            for_tests.retain(|name, _| {
                let word = name.replace('-', "_");
                let is_in =
                    |tree: &BinaryTree| tree.values().any(|it| text::decode(it).contains(&word));
                !is_in(others) || is_in(package) || features.contains(name)
            });
        }
    }

    /// Adds this manifest to `package`, with cargo's settings and the crates that it depends on by `path`. Returns
    /// the folders that those crates came from.
    pub fn write_into(mut self, package: &mut BinaryTree) -> Result<Vec<PathBuf>> {
        if let Some(config) = self.config()? {
            package.insert(CONFIG.into(), config.to_string().into());
        }
        let mut shared = match table_at(&mut self.table, &["workspace"]).remove("dependencies") {
            Some(Value::Table(shared)) => shared,
            _ => Table::new(),
        };
        let mut places = BTreeMap::from([(self.folder.clone(), String::new())]);
        let mut waiting = vec![(String::new(), self.table)];
        let (mut manifests, mut used) = (Vec::new(), Table::new());
        while let Some((place, mut table)) = waiting.pop() {
            // Inherit only the workspace's dependencies that this manifest names. The others may lead to other
            // members, which hold answers.
            let written = table.to_string();
            let mut inherited: Table;
            (inherited, shared) = shared.into_iter().partition(|it| written.contains(&it.0));
            let up = "../".repeat(place.split_terminator('/').count());
            for (table, up) in [(&mut table, &*up), (&mut inherited, "")] {
                manifest::each_path(table, &mut |path| {
                    let folder = PathBuf::from(&path);
                    if !places.contains_key(&folder) {
                        let place = place_of(&folder, &self.folder, &places);
                        waiting.push((place.clone(), copy_crate(&folder, &place, package)?));
                        places.insert(folder.clone(), place);
                    }
                    let relative = format!("{up}{}", places[&folder]);
                    *path = relative.trim_end_matches('/').into();
                    Ok(())
                })?;
            }
            used.extend(inherited);
            manifests.push((place, table));
        }
        if !used.is_empty() {
            table_at(&mut manifests[0].1, &["workspace"])
                .insert("dependencies".into(), used.into());
        }
        for (place, table) in manifests {
            let text = match place.is_empty() {
                true => to_text(&self.text, &table),
                false => table.to_string(),
            };
            package.insert(format!("{place}{FILE}"), text.into());
        }
        Ok(places.into_keys().filter(|it| *it != self.folder).collect())
    }

    /// The variables and the compiler's flags of the nearest `.cargo/config.toml` in its workspace.
    fn config(&self) -> Result<Option<Table>> {
        let is_inside = |it: &&Path| it.is_absolute() && it.starts_with(&self.workspace);
        let folders = self.folder.ancestors().take_while(is_inside);
        let mut paths = folders.flat_map(|it| [it.join(CONFIG), it.join(".cargo/config")]);
        let Some(path) = paths.find(|it| it.is_file()) else {
            return Ok(None);
        };
        let mut config = manifest::parse(&path.display().to_string(), &files::read_text(&path)?)?;
        let flags = table_at(&mut config, &["build"]).remove("rustflags");
        config.retain(|key, _| key == "env");
        if let Some(flags) = flags {
            table_at(&mut config, &["build"]).insert("rustflags".into(), flags);
        }
        Ok(Some(config).filter(|it| !it.is_empty()))
    }
}

fn with_absolute_paths(path: &Path, folder: &Path) -> Result<Table> {
    let mut table = manifest::parse(&path.display().to_string(), &files::read_text(path)?)?;
    manifest::each_path(&mut table, &mut |path| {
        *path = files::resolved(&folder.join(&path)).display().to_string();
        Ok(())
    })?;
    Ok(table)
}

/// The place for the crate in `folder`, in the package whose folder is `own`. It ends with `/`, and is none of the
/// taken `places`.
fn place_of(folder: &Path, own: &Path, places: &BTreeMap<PathBuf, String>) -> String {
    let inside = folder.strip_prefix(own).ok();
    let inside = inside.map(|it| it.to_string_lossy().replace('\\', "/"));
    let inside = inside.filter(|it| !it.starts_with("src/") && !it.starts_with("tests/"));
    let mut place = inside.unwrap_or(format!("{CRATES}/{}", files::name_of(folder))) + "/";
    while places.values().any(|it| *it == place) {
        place.insert(place.len() - 1, '_');
    }
    place
}

/// Copies the crate in `folder` to `place` in `package`, without its tests, benchmarks and examples. Its manifest is
/// returned, and not copied.
fn copy_crate(folder: &Path, place: &str, package: &mut BinaryTree) -> Result<Table> {
    let table = with_absolute_paths(&folder.join(FILE), folder);
    let mut table = table
        .context("a dependency is not where its `path` says. Add the crate from where it lies")?;
    let is_for_checks = |key: &str| ["dev-dependencies", "test", "bench", "example"].contains(&key);
    table.retain(|key, _| !is_for_checks(key) && key != "workspace" && key != "profile");
    let left_out = ["tests/", "benches/", "examples/", "Cargo.", "."];
    let is_needed = |path: &str| !left_out.iter().any(|it| path.starts_with(it));
    for (path, bytes) in read_files(folder, is_needed)? {
        package.insert(format!("{place}{path}"), bytes);
    }
    Ok(table)
}

/// Adds to `own` what it lacks of `other`.
fn merge(own: &mut Table, other: Table) {
    for (key, value) in other {
        match (own.entry(key).or_insert(value.clone()), value) {
            (Value::Table(own), Value::Table(other))
                if !own.contains_key("workspace") && !other.contains_key("workspace") =>
            {
                merge(own, other)
            }
            (Value::Array(own), Value::Array(other)) => own.extend(Vec::from_iter(
                other.into_iter().filter(|it| !own.contains(it)),
            )),
            // One has only a version, and the other has features too.
            (own @ Value::String(_), Value::Table(other)) if other.contains_key("features") => {
                *own = other.into()
            }
            _ => {}
        }
    }
}

/// `table` as text. That is the author's `original`, with its comments and its order, if it says the same.
fn to_text(original: &str, table: &Table) -> String {
    let note = "# This package is no part of a workspace around it.";
    let own = format!("{}\n\n{note}\n[workspace]\n", original.trim_end());
    for text in [original, &own] {
        if text.parse::<Table>().is_ok_and(|parsed| parsed == *table) {
            return text.into();
        }
    }
    let (first, rest): (Table, Table) = table.clone().into_iter().partition(|it| it.0 == "package");
    format!("{first}\n{rest}")
}

/// `manifest` with `lint` lowered to a warning.
pub fn tolerating(manifest: &str, lint: &str) -> Result<String> {
    let mut table: Table = manifest.parse()?;
    table_at(&mut table, &["lints", "rust"]).insert(lint.into(), "warn".into());
    Ok(to_text("", &table))
}

/// `manifest` with a test profile that optimises the package's own code. `None` if it sets an `opt-level` already.
pub fn optimised(manifest: &str) -> Result<Option<String>> {
    let mut table: Table = manifest.parse()?;
    table_at(&mut table, &["profile", "test"]).insert("opt-level".into(), 2.into());
    table_at(&mut table, &["profile", "test", "package", "*"]).insert("opt-level".into(), 0.into());
    Ok((!manifest.contains("opt-level")).then(|| to_text("", &table)))
}
