//! What the search of one submission has found, before any copy of a file is chosen.

use std::collections::{BTreeMap, BTreeSet};

use super::names::{self, NameMatch};
use super::wanted::Wanted;
use crate::course::{Work, editions};
use crate::files::last_part;
use crate::grading::model::Concern;

/// Where in a submission a file was found.
#[derive(Clone)]
pub struct Location {
    /// Starts with the student's entry, and has each archive as a folder: `sam.zip/src/coin.rs`.
    pub path: String,
    /// Higher for a later upload.
    pub upload: u64,
    /// How many archives are around it.
    pub nesting: usize,
}

impl Location {
    pub fn join(&self, path: &str) -> Location {
        let path = format!("{}/{}", self.path, names::clean_path(path));
        Location { path, ..*self }
    }

    pub fn file_name(&self) -> &str {
        last_part(&self.path)
    }
}

/// A copy of an exercise's main file.
pub struct FoundFile {
    pub location: Location,
    /// The exercise's index in [`Wanted::exercises`].
    pub exercise: usize,
    pub name_match: NameMatch,
    pub source: FoundSource,
    /// The other files of the exercise's crate, if it has one.
    pub others: Work,
    /// Why that crate may have been put together wrongly.
    pub concerns: Vec<Concern>,
}

impl FoundFile {
    pub fn text(&self) -> Option<&str> {
        match &self.source {
            FoundSource::Text(text) => Some(text),
            _ => None,
        }
    }

    /// Whether this copy is neither empty nor the stub. A copy that cannot be read counts as work, as it may be.
    pub fn is_work(&self, wanted: &Wanted) -> bool {
        let name = &wanted.exercises[self.exercise].name;
        (self.text()).is_none_or(|it| !wanted.is_untouched(name, &wanted.hash(it, &self.others)))
    }
}

pub enum FoundSource {
    Text(String),
    /// The file is not Rust source. The text says why, such as "is a PDF".
    NotSource(String),
    TooLarge,
}

#[derive(Default)]
pub struct Findings {
    /// In the order in which they were found.
    pub files: Vec<FoundFile>,
    /// Archives and links that may hold work but could not be opened, each with the cause.
    pub unopened: Vec<(Location, String)>,
    /// The folders that hold a `course.toml`, each ending with `/`.
    pub course_roots: Vec<String>,
    /// A few files that are known not to be source, each with the cause.
    pub documents: BTreeSet<String>,
    /// A few files whose names match no exercise.
    pub unrelated: BTreeSet<String>,
    /// The stubs' types and functions in Rust files whose names match no exercise, each with its file.
    pub stray_items: Vec<(String, Location)>,
    /// Files that are named almost like a file of a crate's starter. Each comes after the key that the starter's file
    /// has in a [`Work`].
    pub near_misses: Vec<(String, Location)>,
    /// If an exercise is a crate: the other Rust files, the text files in a `src`, and each `Cargo.toml`.
    pub crate_files: Vec<(Location, String)>,
    /// Concerns about work that no exercise has taken, such as a crate with another name.
    pub concerns: BTreeSet<Concern>,
    /// Whether anything was skipped for being hidden, a backup or a build folder.
    pub has_clutter: bool,
    /// The handout that the submission says it started from.
    pub handout: Option<editions::StartingStubs>,
    /// The old and the new name of each exercise whose files were found under the old one.
    pub renamed: BTreeSet<(String, String)>,
    /// By the name of an exercise that the course no longer has, the first file with work on it.
    pub lost_work: BTreeMap<String, Location>,
}

impl Findings {
    /// How many findings count towards the limit for one submission.
    pub fn count(&self) -> usize {
        self.files.len() + self.unopened.len() + self.course_roots.len()
    }
}
