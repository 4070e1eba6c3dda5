//! The little that is read of a package's `Cargo.toml`. All else in it is cargo's business.

use std::collections::BTreeSet;

use anyhow::{Context, Result, bail};
use toml::{Table, Value};

use super::is_hidden;
use crate::source::module_files::joined;

pub const FILE: &str = "Cargo.toml";
pub const LOCK: &str = "Cargo.lock";
pub const CONFIG: &str = ".cargo/config.toml";

/// Parses a TOML file. `shown` is the file's name, for the error.
pub fn parse(shown: &str, text: &str) -> Result<Table> {
    (text.parse()).with_context(|| format!("{shown} is not valid. Correct it"))
}

/// The root of the library, whether or not there is such a file.
pub fn library_root(manifest: &Table) -> String {
    let listed = manifest.get("lib").and_then(listed_root);
    listed.unwrap_or("src/lib.rs".into())
}

/// The root of a target, if its table names one.
fn listed_root(target: &Value) -> Option<String> {
    Some(joined("", target.get("path")?.as_str()?))
}

/// Those of `paths` that are the root of a program.
pub fn program_roots<'a>(manifest: &Table, paths: impl Iterator<Item = &'a String>) -> Vec<String> {
    let listed = Vec::from_iter(list(manifest, "bin").iter().filter_map(listed_root));
    let is_root = |path: &&String| match path.split('/').collect::<Vec<_>>()[..] {
        ["src", "main.rs"] | ["src", "bin", _, "main.rs"] => true,
        ["src", "bin", file] => file.ends_with(".rs"),
        _ => listed.contains(path),
    };
    paths.filter(is_root).cloned().collect()
}

/// The root of the library, and then those of the programs, as far as they are among `paths`.
pub fn roots<'a>(manifest: &Table, paths: impl Iterator<Item = &'a String> + Clone) -> Vec<String> {
    let library = paths.clone().find(|it| **it == library_root(manifest));
    let programs = program_roots(manifest, paths);
    library.cloned().into_iter().chain(programs).collect()
}

/// The roots of the build script and of the listed benchmarks and examples. cargo refuses a package that lacks a
/// listed one.
#[cfg(feature = "instructor")]
pub fn other_roots(manifest: &Table) -> Vec<String> {
    let package = manifest.get("package");
    let script = package.and_then(|it| it.get("build")?.as_str());
    let mut roots = vec![joined("", script.unwrap_or("build.rs"))];
    for (key, folder) in [("bench", "benches"), ("example", "examples")] {
        roots.extend(list(manifest, key).iter().map(|it| root_of(it, folder)));
    }
    roots
}

/// The root of a `[[test]]`.
pub fn test_root(test: &Value) -> String {
    root_of(test, "tests")
}

fn root_of(target: &Value, usual_folder: &str) -> String {
    let name = target.get("name").and_then(Value::as_str).unwrap_or("");
    listed_root(target).unwrap_or(joined("", &format!("{usual_folder}/{name}.rs")))
}

/// Keeps each `[[test]]` whose root `keep` accepts. cargo refuses a manifest that lists a test whose file is missing.
pub fn retain_tests(manifest: &mut Table, keep: impl Fn(&str) -> bool) {
    if let Some(Value::Array(tests)) = manifest.get_mut("test") {
        tests.retain(|test| {
            let root = test_root(test);
            keep(&root) || (!is_hidden(&root) && keep(&root.replace(".rs", "/main.rs")))
        });
    }
}

/// Calls `change` with the folder of each dependency that is given by its path.
pub fn each_path(
    table: &mut Table,
    change: &mut impl FnMut(&mut String) -> Result<()>,
) -> Result<()> {
    for (key, value) in table.iter_mut() {
        let is_target = ["lib", "package", "metadata"].contains(&key.as_str());
        match value {
            Value::String(path) if key == "path" => change(path)?,
            Value::Table(inner) if !is_target => each_path(inner, change)?,
            _ => {}
        }
    }
    Ok(())
}

/// Describes each dependency, setting and target that a student's `own` manifest has and the `course`'s has not, as
/// far as their code may depend on it.
pub fn changes(own: &str, course: &str) -> Vec<String> {
    const SETTINGS: [&str; 6] = [
        "package.edition",
        "features.default",
        "profile.dev.overflow-checks",
        "profile.test.overflow-checks",
        "profile.dev.debug-assertions",
        "profile.test.debug-assertions",
    ];
    let added = added_dependencies(own, course).into_iter();
    let mut changes = Vec::from_iter(added.map(|name| format!("the dependency `{name}`")));
    let [own, course] = [own, course].map(|it| it.parse::<Table>().unwrap_or_default());
    for setting in SETTINGS {
        let value_in = |manifest: &Table| {
            let (table, keys) = setting.split_once('.')?;
            let table = manifest.get(table)?;
            keys.split('.').try_fold(table, Value::get).cloned()
        };
        // A table here is `{ workspace = true }`, whose value is not known.
        if let Some(value) = value_in(&own).filter(|it| !it.is_table())
            && value_in(&course).is_none_or(|it| it != value && !it.is_table())
        {
            changes.push(format!("`{setting} = {value}`"));
        }
    }
    let listed_roots = |manifest: &Table| {
        let targets = list(manifest, "bin").iter().chain(manifest.get("lib"));
        Vec::from_iter(targets.filter_map(listed_root))
    };
    let mut own_roots = listed_roots(&own);
    let mut known = roots(&course, own_roots.iter());
    known.extend(listed_roots(&course));
    known.push("src/lib.rs".into());
    own_roots.retain(|it| it.starts_with("src/") && !known.contains(it));
    changes.extend(own_roots.iter().map(|it| format!("a target at {it}")));
    changes
}

/// The dependencies that the manifest `own` has and the manifest `course` has not. An added feature is written as
/// `rand/chacha`.
pub fn added_dependencies(own: &str, course: &str) -> Vec<String> {
    let added = &dependencies(own) - &dependencies(course);
    let is_implied = |name: &str| {
        name.split_once('/')
            .is_some_and(|(it, _)| added.contains(it))
    };
    added.iter().filter(|it| !is_implied(it)).cloned().collect()
}

/// The names of the dependencies of `manifest` on any platform, and of the features that it asks of them.
fn dependencies(manifest: &str) -> BTreeSet<String> {
    let manifest: Table = manifest.parse().unwrap_or_default();
    let platforms = manifest.get("target").and_then(Value::as_table);
    let platforms = platforms.into_iter().flat_map(Table::values);
    let sections = platforms.filter_map(Value::as_table).chain([&manifest]);
    let tables = sections.filter_map(|it| it.get("dependencies")?.as_table());
    let mut names = BTreeSet::new();
    for (name, wanted) in tables.flatten() {
        let features = wanted.as_table().map_or(&[][..], |it| list(it, "features"));
        let features = features.iter().filter_map(Value::as_str);
        names.extend(features.map(|feature| format!("{name}/{feature}")));
        names.insert(name.clone());
    }
    names
}

/// Refuses a manifest that cannot be an exercise's. `shown` is its file's name and `text` its source, for the error.
pub fn refuse_unsupported(shown: &str, text: &str, manifest: &Table) -> Result<()> {
    let is = |table: &Value, key: &str, value: bool| table.get(key) == Some(&value.into());
    let refuse = |key: &str, why: &str| {
        let line = 1 + text.lines().position(|it| it.starts_with(key)).unwrap_or(0);
        bail!("{shown}:{line}: `{key}` is not supported, as {why}. Do without it.")
    };
    let (library, tests) = (manifest.get("lib"), list(manifest, "test"));
    if !manifest.contains_key("package") {
        bail!("{shown} has no [package]. If it is a workspace, name one member.")
    } else if library.is_some_and(|it| is(it, "proc-macro", true)) {
        let why = "a student's macro would run inside the compiler";
        refuse("proc-macro", why)
    } else if tests.iter().any(|it| is(it, "harness", false)) {
        refuse("harness", "a test with its own `main` reports no verdicts")
    } else {
        Ok(())
    }
}

/// The array under `key`, which is empty if there is none.
pub fn list<'a>(table: &'a Table, key: &str) -> &'a [Value] {
    let list = table.get(key).and_then(Value::as_array);
    list.map_or(&[], Vec::as_slice)
}

/// The table at the end of `keys`, which is made if need be.
pub fn table_at<'a>(table: &'a mut Table, keys: &[&str]) -> &'a mut Table {
    keys.iter().fold(table, |table, &key| {
        let value = table.entry(key).or_insert(Table::new().into());
        if !value.is_table() {
            *value = Table::new().into();
        }
        value.as_table_mut().expect("it was made one")
    })
}
