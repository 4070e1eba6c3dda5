//! The files of an output folder in format 1, as the first two releases wrote them.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::course::{Criterion, Points, Work};
use crate::grading::model::{Clippy, Confinement, ExerciseResult, Shard, Terms, Uploader};
use crate::grading::record::{json, state};
use crate::text;

pub const UNFINISHED: &str = "results/.unfinished";
const NOTES: &str = ".download-notes.json";
const TEAMS: &str = ".teams.json";
pub const ADJUSTMENTS: &str = ".adjustments-history.json";
const MARKING: &str = "marking/.history.json";
/// All that holds state.
pub const PATHS: [&str; 6] = [
    state::RESULTS,
    state::ADDED,
    NOTES,
    TEAMS,
    ADJUSTMENTS,
    MARKING,
];

pub struct Folder {
    pub results: Vec<OldResult>,
    /// Results with no marks, of the students whom a killed run had not reached.
    pub waiting: Vec<OldResult>,
    pub added: Vec<Added>,
    pub ignored: Vec<String>,
    pub teams: Vec<Team>,
    pub adjustments: AdjustmentHistory,
    pub marking: MarkingHistory,
}

#[derive(Clone, Deserialize)]
pub struct OldResult {
    pub student: Student,
    pub course: String,
    pub assignment: Option<String>,
    pub shard: Option<Shard>,
    pub deadline: Option<Deadline>,
    /// `graded`, `review`, `unreadable` or `error`.
    pub status: String,
    /// `stale` if the marks are for earlier work or tests.
    #[serde(default)]
    pub freshness: String,
    pub reasons: Vec<String>,
    pub notes: Vec<String>,
    pub confinement: Confinement,
    pub fingerprints: Fingerprints,
    pub exercises: Vec<ExerciseResult>,
    #[serde(default)]
    pub criteria: Vec<Criterion>,
    pub clippy: Option<Clippy>,
}

/// A student, or a team as a whole. A member has entries if they uploaded any.
#[derive(Clone, Deserialize)]
pub struct Student {
    #[serde(flatten)]
    pub own: Uploader,
    pub team: Option<Team>,
}

#[derive(Clone, Deserialize)]
pub struct Team {
    pub name: String,
    pub members: Vec<Uploader>,
}

#[derive(Clone, PartialEq, Deserialize)]
pub struct Fingerprints {
    /// A hash of the code, and of what was said about finding it.
    pub submission: String,
    /// The second release's start with `2-`.
    pub tests: String,
    pub toolchain: String,
}

#[derive(Clone, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Deadline {
    Applies {
        #[serde(flatten)]
        terms: Terms,
        extension: Option<String>,
        #[serde(default)]
        member_extensions: BTreeMap<String, String>,
    },
    WholeCourse,
}

#[derive(Deserialize)]
pub struct Added {
    pub student: Student,
    pub uploader: Option<Uploader>,
    pub exercises: Vec<String>,
    pub contents: Contents,
    pub replaces: Option<String>,
}

/// It has either work or a cause.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Contents {
    pub work: Work,
    pub concerns: Vec<String>,
    pub notes: Vec<String>,
    pub cause: Option<String>,
}

/// A version is an [`OldResult::version`].
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct AdjustmentHistory {
    pub files: Vec<String>,
    /// By a student's id.
    pub shown: BTreeMap<String, String>,
    /// By the key of a row.
    pub written_for: BTreeMap<String, String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct MarkingHistory {
    pub markers: Vec<String>,
    pub students: BTreeMap<String, Marked>,
}

/// A version is a [`Fingerprints::submission`].
#[derive(Deserialize)]
pub struct Marked {
    pub shown: Option<String>,
    pub marked: Option<String>,
    pub points: BTreeMap<String, Points>,
    /// By the hash of a mark, or of a line of the comment.
    pub typed_for: BTreeMap<String, String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct SideFile {
    waiting: BTreeMap<String, OldResult>,
    ignored: Vec<String>,
    teams: Vec<Team>,
}

impl Folder {
    pub fn read(folder: &Path) -> Result<Folder> {
        Ok(Folder {
            results: read_all(&folder.join(state::RESULTS))?,
            waiting: read::<SideFile>(folder, UNFINISHED)?
                .waiting
                .into_values()
                .collect(),
            added: read_all(&folder.join(state::ADDED))?,
            ignored: read::<SideFile>(folder, NOTES)?.ignored,
            teams: read::<SideFile>(folder, TEAMS)?.teams,
            adjustments: read(folder, ADJUSTMENTS)?,
            marking: read(folder, MARKING)?,
        })
    }
}

const ADVICE: &str = "Remove it, and run `patience grade` on the download again";

fn read<T: DeserializeOwned + Default>(folder: &Path, name: &str) -> Result<T> {
    Ok(json::read(&folder.join(name), ADVICE)?.unwrap_or_default())
}

fn read_all<T: DeserializeOwned>(folder: &Path) -> Result<Vec<T>> {
    let paths = state::json_files(folder).into_iter();
    paths
        .filter_map(|path| json::read(&path, ADVICE).transpose())
        .collect()
}

impl OldResult {
    pub fn has_marks(&self) -> bool {
        ["graded", "review"].contains(&self.status.as_str())
    }

    /// The hash of what an adjustment was written for.
    pub fn version(&self) -> String {
        let reasons = self.reasons.iter().filter(|_| self.status != "error");
        text::fingerprint(
            [&self.fingerprints.submission, &self.status]
                .into_iter()
                .chain(reasons),
        )
    }

    /// The ids under which it has a row.
    pub fn ids(&self) -> impl Iterator<Item = &String> {
        let members = self.student.team.iter().flat_map(|team| &team.members);
        members.chain([&self.student.own]).map(|it| &it.id)
    }
}
