//! Working out which crates the shared library and its tests need.

use anyhow::{Context, Result};
use toml::Table;

use super::test_crate::Harness;
use super::toolchain::Toolchain;
use crate::course::CourseFiles;
use crate::{files, text};

/// The files of the package whose library is the probe, with the manifest first. The shared library's dependencies are
/// added to that manifest.
pub const PROBE: [(&str, &str); 4] = [
    ("Cargo.toml", include_str!("probe/package.toml")),
    ("runtime.rs", include_str!("probe/runtime.rs")),
    ("bracket.rs", include_str!("probe/bracket.rs")),
    ("chance.rs", include_str!("probe/chance.rs")),
];
/// Crates that only the standard harness needs. Most builds do without, as they are slow to build.
pub const SLOW_CRATES: [&str; 2] = ["insta", "rstest"];

/// The dependencies that a course needs.
pub struct Requirements {
    /// A hash of the toolchain, the probe, and the dependencies with their locked versions.
    pub key: String,
    pub for_code: Table,
    pub for_tests: Table,
    /// The text of the course's `Cargo.lock`.
    pub lock: Option<String>,
}

impl Requirements {
    pub fn new(
        course_files: &CourseFiles,
        toolchain: &Toolchain,
        harness: Harness,
    ) -> Result<Requirements> {
        let course = &course_files.course;
        let path = crate::course::original_crate(&course.root).join("Cargo.toml");
        let manifest: Table = toml::from_str(&course_files.cargo_manifest)
            .with_context(|| format!("cannot read {}", path.display()))?;
        let table = |name| manifest.get(name).and_then(|it| it.as_table().cloned());
        let for_code = table("dependencies").unwrap_or_default();
        let mut for_tests = table("dev-dependencies").unwrap_or_default();
        // The probe stands in for this crate.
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
}

/// The `version` lines that a lock file has for the packages in `wanted`.
fn pinned_versions<'a>(lock: &'a str, wanted: &'a Table) -> impl Iterator<Item = &'a str> {
    let pairs = lock.lines().zip(lock.lines().skip(1));
    pairs.filter_map(|(line, next)| {
        let name = line.strip_prefix("name = \"")?.strip_suffix('"')?;
        wanted.contains_key(name).then_some(next)
    })
}
