//! The files of an output folder in format 1, as the first two releases wrote them.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use derive_more::Display;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::course::{Criterion, Points, Work};
use crate::grading::model::{Clippy, Confinement, ExerciseResult, Shard, Terms, Uploader};
use crate::grading::record::{json, state};
use crate::text;

pub const UNFINISHED: &str = "results/.unfinished";
const NOTES: &str = ".download-notes.json";
const TEAMS: &str = ".teams.json";
pub const ADJUSTMENT_HISTORY: &str = ".adjustments-history.json";
const MARKING_HISTORY: &str = "marking/.history.json";
/// Every file and folder that holds state in format 1.
pub const PATHS: [&str; 6] = [
    state::RESULTS,
    state::ADDED,
    NOTES,
    TEAMS,
    ADJUSTMENT_HISTORY,
    MARKING_HISTORY,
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
    pub status: OldStatus,
    #[serde(default)]
    pub freshness: Freshness,
    pub reasons: Vec<String>,
    pub notes: Vec<String>,
    pub confinement: Confinement,
    pub fingerprints: Fingerprints,
    pub exercises: Vec<ExerciseResult>,
    #[serde(default)]
    pub criteria: Vec<Criterion>,
    pub clippy: Option<Clippy>,
}

/// A status is displayed as it was stored, because that text is part of [`OldResult::version`].
#[derive(Clone, Display, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
#[display(rename_all = "snake_case")]
pub enum OldStatus {
    Graded,
    Review,
    Unreadable,
    Error,
    #[serde(untagged)]
    Other(String),
}

#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Freshness {
    /// The marks are for earlier work or tests.
    Stale,
    /// A run was killed before it came to this student.
    NotReached,
    #[default]
    #[serde(other)]
    Current,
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
    /// A hash of the code, and of the messages about finding it.
    pub submission: String,
    pub tests: String,
    pub toolchain: String,
}

#[derive(Clone, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Deadline {
    Applies(OwnTerms),
    WholeCourse,
}

#[derive(Clone, Deserialize)]
pub struct OwnTerms {
    #[serde(flatten)]
    pub terms: Terms,
    pub extension: Option<String>,
    #[serde(default)]
    pub member_extensions: BTreeMap<String, String>,
}

#[derive(Deserialize)]
pub struct Added {
    pub student: Student,
    pub uploader: Option<Uploader>,
    pub exercises: Vec<String>,
    pub contents: Contents,
    pub replaces: Option<String>,
}

/// What was read of an added submission: either `work`, or the `cause` of there being none.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Contents {
    pub work: Work,
    pub concerns: Vec<String>,
    pub notes: Vec<String>,
    pub cause: Option<String>,
}

/// Which result each adjustment was written for. The values of both maps are [`OldResult::version`]s.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct AdjustmentHistory {
    pub files: Vec<String>,
    /// The version that the last reports showed, by a student's id.
    pub shown: BTreeMap<String, String>,
    /// The version that a row was written for, by the row's key.
    pub written_for: BTreeMap<String, String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct MarkingHistory {
    pub markers: Vec<String>,
    pub students: BTreeMap<String, Marked>,
}

/// Which work one student's marks and comments were typed for. Each text value is a [`Fingerprints::submission`].
#[derive(Deserialize)]
pub struct Marked {
    pub shown: Option<String>,
    pub marked: Option<String>,
    pub points: BTreeMap<String, Points>,
    /// By the hash of a mark, or of a line of the comment.
    pub typed_for: BTreeMap<String, String>,
}

/// Any of the small files beside the results. Each has only some of these fields.
#[derive(Default, Deserialize)]
#[serde(default)]
struct SideFile {
    waiting: BTreeMap<String, OldResult>,
    ignored: Vec<String>,
    teams: Vec<Team>,
}

impl Folder {
    pub fn read(folder: &Path) -> Result<Folder> {
        let unfinished: SideFile = read(folder, UNFINISHED)?;
        Ok(Folder {
            results: state::read_all(&folder.join(state::RESULTS), json::GRADE_AGAIN)?,
            waiting: unfinished.waiting.into_values().collect(),
            added: state::read_all(&folder.join(state::ADDED), json::GRADE_AGAIN)?,
            ignored: read::<SideFile>(folder, NOTES)?.ignored,
            teams: read::<SideFile>(folder, TEAMS)?.teams,
            adjustments: read(folder, ADJUSTMENT_HISTORY)?,
            marking: read(folder, MARKING_HISTORY)?,
        })
    }
}

fn read<T: DeserializeOwned + Default>(folder: &Path, name: &str) -> Result<T> {
    Ok(json::read(&folder.join(name), json::GRADE_AGAIN)?.unwrap_or_default())
}

impl Added {
    pub fn uploader(&self) -> &Uploader {
        self.uploader.as_ref().unwrap_or(&self.student.own)
    }
}

impl OldResult {
    pub fn has_marks(&self) -> bool {
        matches!(self.status, OldStatus::Graded | OldStatus::Review)
    }

    /// The hash of what an adjustment was written for.
    pub fn version(&self) -> String {
        let reasons = (self.reasons.iter()).filter(|_| self.status != OldStatus::Error);
        let status = self.status.to_string();
        let start = [&self.fingerprints.submission, &status];
        text::fingerprint(start.into_iter().chain(reasons))
    }

    pub fn id(&self) -> &String {
        &self.student.own.id
    }

    pub fn is_stale(&self) -> bool {
        self.freshness == Freshness::Stale
    }

    pub fn is_of_second_release(&self) -> bool {
        self.fingerprints.tests.starts_with("2-")
    }

    /// The ids under which this result has a row in the reports: any members', and its own.
    pub fn ids(&self) -> impl Iterator<Item = &String> {
        let members = self.student.team.iter().flat_map(|team| &team.members);
        members.chain([&self.student.own]).map(|it| &it.id)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_status_is_displayed_as_it_was_stored() {
        for stored in ["graded", "review", "unreadable", "error", "Not Known"] {
            let status: OldStatus = serde_json::from_value(stored.into()).unwrap();
            assert_eq!(status.to_string(), stored);
        }
    }
}
