//! `handout.json`: what was handed out, so that `update` can tell which files a student changed.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use crate::course::editions::StartingStubs;
use crate::course::{EXERCISES, STUBS};
use crate::text;

pub const FILE: &str = "handout.json";
/// Format 2 allows the workflow among the files, which a program that reads only 1 would refuse.
pub const FORMAT: u32 = 2;
/// The workflow that makes GitHub check a student's work on each push.
pub const WORKFLOW: &str = ".github/workflows/patience.yml";

/// The content of `handout.json`. A field may be added with a default, but none renamed or removed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    pub format: u32,
    /// The course's title.
    pub course: String,
    /// Whether the handout has every exercise. If so, a file that it lacks was removed from the course.
    pub is_whole: bool,
    /// The files that students write.
    pub work: BTreeSet<String>,
    /// The code and tests that each assignment needs. Those of no assignment are under `""`.
    #[serde(rename = "parts")]
    pub assignment_files: BTreeMap<String, BTreeSet<String>>,
    /// Each file's `mod` and `pub use` lines that name another file of the handout.
    pub modules: BTreeMap<String, Vec<String>>,
    /// A hash of each file as it was handed out.
    pub files: BTreeMap<String, String>,
    /// A hash of each file that is copied byte for byte, and not as text.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub data: BTreeMap<String, String>,
    /// For each key of `assignment_files`: when the course that it came from had last been changed,
    /// in milliseconds since 1970.
    #[serde(default)]
    pub revised: BTreeMap<String, u64>,
    /// Whether students may have begun these exercises in an earlier handout.
    #[serde(default)]
    pub is_correction: bool,
    #[serde(flatten)]
    pub origin: StartingStubs,
}

impl Record {
    pub fn read(json: &str) -> Result<Record> {
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }

        if serde_json::from_str(json).is_ok_and(|it: Version| it.format > FORMAT) {
            bail!("its {FILE} is in a newer format. Install a newer patience.");
        }
        let record: Record =
            serde_json::from_str(json).with_context(|| format!("its {FILE} is damaged"))?;
        for path in record.files.keys().chain(record.data.keys()) {
            ensure!(
                is_in_a_handout(path),
                "its {FILE} names `{}`, where no handout has a file.",
                text::excerpt(path, 1)
            );
        }
        Ok(record)
    }

    /// Whether updating to this handout would replace an assignment of the student's `own` with an earlier state of
    /// it. A handout without times counts as older than any with them.
    pub fn is_older_than(&self, own: &Record) -> bool {
        let latest = self.revised.values().max();
        own.revised.iter().any(|(name, time)| {
            let is_replaced = self.is_whole || self.assignment_files.contains_key(name);
            is_replaced && self.revised.get(name).or(latest) < Some(time)
        })
    }

    /// Whether `content` is what was handed out at `path`.
    pub fn is_unchanged(&self, path: &str, content: &str) -> bool {
        self.files.get(path) == Some(&text::fingerprint([content]))
    }

    pub fn to_json(&self) -> Result<String> {
        Ok(serde_json::to_string_pretty(self)? + "\n")
    }
}

/// The value of [`Record::files`] for `tree`.
pub fn fingerprints(tree: &BTreeMap<String, impl AsRef<[u8]>>) -> BTreeMap<String, String> {
    let hashes = tree.values().map(|content| text::fingerprint([content]));
    tree.keys().cloned().zip(hashes).collect()
}

/// Where the untouched copy of a file of the students' crate is.
pub fn original_path(path: &str) -> Option<String> {
    let inside = path.strip_prefix(EXERCISES)?.strip_prefix('/')?;
    Some(format!("{STUBS}/{inside}"))
}

/// Whether `path` is one that a handout may have. None leads out of the course, on any system.
pub fn is_in_a_handout(path: &str) -> bool {
    let is_plain = |name: &str| {
        let is_special = |c: char| c.is_control() || "\\:".contains(c);
        // The name of a data file may start with a dot. Near the top of the course, such a name belongs to some tool.
        let is_data = path.matches('/').count() > 1 && name.to_lowercase() != ".git";
        let is_dots = name.trim_matches(['.', ' ']).is_empty();
        !is_dots && (is_data || !name.starts_with('.')) && !name.contains(is_special)
    };
    let is_placed = match path.split_once('/') {
        Some((top, _)) => [EXERCISES, STUBS, "tests", "docs"].contains(&top),
        None => path != FILE,
    };
    [".gitignore", WORKFLOW].contains(&path) || (is_placed && path.split('/').all(is_plain))
}
