//! What the search of one submission has found, before any copy of a file is chosen.

use std::collections::{BTreeMap, BTreeSet};

use super::names::{self, NameMatch};
use super::wanted::Wanted;
use crate::course::Work;
use crate::course::handout::editions;
use crate::grading::model::Concern;

/// Where in a submission a file was found.
#[derive(Clone, Debug, Default)]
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
        names::last_part(&self.path)
    }
}

/// A file that has the name of an exercise's file.
pub struct FoundFile {
    pub location: Location,
    /// The exercise's index.
    pub exercise: usize,
    pub name_match: NameMatch,
    pub source: FoundSource,
    /// The other files of its crate.
    pub others: Work,
    /// Why its crate may have been put together wrongly.
    pub concerns: Vec<Concern>,
}

impl FoundFile {
    /// Whether it is more than the stub. One that cannot be read may be.
    pub fn is_work(&self, wanted: &Wanted) -> bool {
        let FoundSource::Text(text) = &self.source else {
            return true;
        };
        let name = &wanted.exercises[self.exercise].name;
        !wanted.is_untouched(name, &wanted.hash(text, &self.others))
    }
}

pub enum FoundSource {
    Text(String),
    /// With the cause, such as "is a PDF".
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
    /// Files that are named almost like one of a crate's starter, each with that one's key in a [`Work`].
    pub near_misses: Vec<(String, Location)>,
    /// If an exercise is a crate: the other Rust files, the text files in a `src`, and each `Cargo.toml`.
    pub crate_files: Vec<(Location, String)>,
    /// Crates that were handed in, and that no exercise has taken.
    pub concerns: BTreeSet<Concern>,
    pub has_clutter: bool,
    /// What the submission says that it started from.
    pub handout: Option<editions::Origin>,
    /// The old and the new name of each exercise whose files were found under the old one.
    pub renamed: BTreeSet<(String, String)>,
    /// By the name of an exercise that is gone: a file with work on it, and what it may have become.
    pub lost_work: BTreeMap<String, LostWork>,
}

/// A file with work on an exercise that the course no longer has.
pub struct LostWork {
    /// The file's path, as a message shows it.
    pub path: String,
    /// The exercises that the old one may have become.
    pub successors: Vec<String>,
}

impl Findings {
    pub fn count(&self) -> usize {
        self.files.len() + self.unopened.len() + self.course_roots.len()
    }
}
