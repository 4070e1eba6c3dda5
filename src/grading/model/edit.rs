//! One change that a person has made on the marking page. It is stored, and never changed again.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::decision::{MarkChange, Seen};
use crate::course::Points;

#[derive(Clone, Serialize, Deserialize)]
pub struct Edit {
    /// Random, so that copies of a folder never use one twice.
    pub id: String,
    pub by: String,
    /// When the edit was made, in milliseconds since 1970. This is later than every edit that its author could see.
    pub at: i64,
    /// What the edit did, in words, for the page's list of changes.
    pub summary: String,
    pub change: EditKind,
}

/// What an edit does.
///
/// `student` is the id of a student or a team. `replaces` has the ids of the edits that the author saw. So two people
/// who did not see each other's work leave two versions, and neither is lost.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EditKind {
    Marks {
        student: String,
        replaces: Vec<String>,
        marks: PageMarks,
    },
    /// New words or points for the shared comment with the id `comment`.
    Wording {
        comment: String,
        replaces: Vec<String>,
        wording: Wording,
    },
    Adjustment {
        student: String,
        change: MarkChange,
        reason: String,
        /// What the page showed of each member's mark, by their id.
        seen: BTreeMap<String, Seen>,
    },
    Undo {
        edit: String,
    },
}

/// All that a marker has given to one piece of work.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct PageMarks {
    pub comments: Vec<PageComment>,
    /// By the criterion's name, a mark that was typed. It overrides the points that the comments would leave.
    pub typed: BTreeMap<String, Points>,
    /// The marks count only once the marker has said that they are done.
    pub done: Option<Done>,
}

/// The work and the criteria as they were when the marker pressed Done.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Done {
    /// The fingerprint of the work.
    pub work: String,
    /// What each criterion was worth.
    pub criteria: BTreeMap<String, Points>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct PageComment {
    /// The id of the shared comment that this is a use of, if any. Every marker can use a shared comment.
    pub shared: Option<String>,
    /// The wording when the comment was given. [`super::Edits::wording_of`] has what it says now.
    pub wording: Wording,
    pub line: Option<Line>,
    /// The fingerprint of the work that it was given for.
    pub work: String,
}

/// The line of a student's code that a comment is about.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Line {
    /// The [`super::SourceFile::name`].
    pub file: String,
    /// Counted from 1.
    pub number: usize,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Wording {
    pub text: String,
    /// A criterion's name, and what the comment takes off it.
    pub costs: Option<(String, Points)>,
}

impl EditKind {
    /// The id of the student, the team or the shared comment that the change is about. An undo has none of its own.
    pub fn subject(&self) -> Option<&str> {
        match self {
            EditKind::Marks { student, .. } | EditKind::Adjustment { student, .. } => Some(student),
            EditKind::Wording { comment, .. } => Some(comment),
            EditKind::Undo { .. } => None,
        }
    }

    /// The ids of the edits that this change takes the place of.
    pub fn replaces(&self) -> &[String] {
        match self {
            EditKind::Marks { replaces, .. } | EditKind::Wording { replaces, .. } => replaces,
            EditKind::Adjustment { .. } | EditKind::Undo { .. } => &[],
        }
    }
}
