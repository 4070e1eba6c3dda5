//! Marks, as `settle` makes them of the record, and as every report shows them.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use derive_more::Display;
use itertools::{Itertools, chain};

use super::concern::Concern;
use super::decision::{MarkChange, Seen};
use super::edit::Line;
use super::hand_in::{HandIn, Uploader};
use super::result::{Clippy, ExerciseResult, SubmissionResult};
use super::roster::Student;
use super::scheme::Scheme;
use super::timing::Lateness;
use crate::course::{Criterion, Points};
use crate::text;

/// The marks of all the students.
pub struct Class<'a> {
    pub scheme: &'a Scheme,
    /// In the order of the students' ids, numbers first.
    pub marks: Vec<Mark<'a>>,
    /// Whether these are only some parts of a class that was split.
    pub is_partial: bool,
    /// The indices of the gradebook's rows whose students were in any download, even an earlier one.
    pub once_handed_in: HashSet<usize>,
    /// What else the instructor should know. None of it puts a mark in doubt.
    pub notes: Vec<String>,
}

/// What is graded and marked once: the work of a student, or of a team.
#[derive(Clone)]
pub struct Piece<'a> {
    pub scheme: &'a Scheme,
    /// The id of the student or the team.
    pub id: String,
    pub name: String,
    /// The team's name, even for a member who handed in other work than their team.
    pub team: Option<String>,
    /// The students who get the mark of this piece.
    pub members: Vec<Student>,
    pub hand_in: HandIn,
    /// Whether the hand-in was added with `--one`.
    pub is_added: bool,
    /// Each upload of the team or its members. The second value is the member's id, or `None` for an upload under the
    /// team's name.
    pub uploads: Vec<(&'a Uploader, Option<String>)>,
    /// Whether the course system treats the upload as a group's, and so gives all members one result.
    pub is_group_upload: bool,
    pub result: Option<&'a SubmissionResult>,
    pub marking: Marking,
    pub concerns: Vec<Concern>,
}

/// What the markers say of one piece, in their sheets and on the marking page.
#[derive(Clone, Default)]
pub struct Marking {
    /// The marks, by the criterion's name. Either every criterion has one, or none has.
    pub points: BTreeMap<String, Points>,
    pub comments: Vec<Comment>,
    /// The sheet and the row, for a message.
    pub place: Option<String>,
    /// That sheet's marker, and the row's number.
    pub row: Option<(String, usize)>,
}

/// One line of a sheet's comment, or one comment from the marking page.
#[derive(Clone, Debug)]
pub struct Comment {
    pub text: String,
    /// A criterion's name, and what this takes off it.
    pub costs: Option<(String, Points)>,
    /// The line of code that the comment was put on. A sheet's comment has none, though its text may name a line.
    pub line: Option<Line>,
    /// The fingerprint of the work that it was typed for.
    pub work: String,
}

/// One student's mark. It is final if it has no concerns, and otherwise held.
#[derive(Clone)]
pub struct Mark<'a> {
    pub student: Student,
    /// The work that the mark is for. The members of a team share one piece.
    pub piece: Arc<Piece<'a>>,
    pub lateness: Lateness,
    /// In the order of the instructor's rows.
    pub adjustments: Vec<Effect>,
    pub concerns: Vec<Concern>,
    /// The concerns that an adjustment has settled.
    pub settled: Vec<Concern>,
    /// What a report shows of this mark, to which later decisions are tied.
    pub shown: Seen,
}

/// What one adjustment does to a mark.
#[derive(Clone)]
pub struct Effect {
    pub change: MarkChange,
    pub reason: String,
    pub before: Option<Points>,
    pub after: Option<Points>,
    /// Whether the mark would have left the range from 0 to the maximum.
    pub is_capped: bool,
    /// Whether the adjustment is for one member of a team, so that the others must not read it.
    pub is_private: bool,
}

/// How far a mark has come, as the reports name it.
#[derive(Clone, Copy, Debug, Display, PartialEq, Eq)]
#[display(rename_all = "lowercase")]
pub enum Status {
    /// The mark is final. With any other status, it is held.
    Graded,
    /// There is a mark, but it may be wrong.
    Review,
    /// The tests have run, but the criteria have no marks yet.
    Unmarked,
    /// No code could be read from the hand-in.
    Unreadable,
    /// The grader has failed on this work, or has not run it yet.
    Error,
}

impl<'a> Class<'a> {
    pub fn count(&self, wanted: impl Fn(&Mark<'a>) -> bool) -> usize {
        self.marks.iter().filter(|mark| wanted(mark)).count()
    }

    pub fn pieces(&self) -> impl Iterator<Item = &Piece<'a>> {
        let pieces = self.marks.iter().map(|mark| &*mark.piece);
        pieces.unique_by(|&piece| &piece.id)
    }

    /// Every student's result of one exercise, where there is one.
    pub fn tested(&self, name: &str) -> impl Iterator<Item = &'a ExerciseResult> {
        self.marks.iter().filter_map(|mark| mark.piece.tested(name))
    }
}

impl<'a> Piece<'a> {
    /// Whether nothing was handed in, and only an adjustment names the student.
    pub fn is_absent(&self) -> bool {
        self.uploads.is_empty() && !self.is_added
    }

    /// The piece's own id, and then those of its members.
    pub fn ids(&self) -> Vec<&str> {
        let members = self.members.iter().map(|member| member.id.as_str());
        chain!([self.id.as_str()], members).unique().collect()
    }

    pub fn is_waiting_for_grader(&self) -> bool {
        self.concerns.contains(&Concern::NotGraded)
    }

    /// Whether this is the work of a Canvas group whose other members no sheet lists.
    pub fn is_unlisted_group(&self) -> bool {
        self.is_group_upload && self.team.is_none()
    }

    /// The marker on whose sheet this piece is.
    pub fn marker(&self) -> Option<&str> {
        self.marking.row.as_ref().map(|(marker, _)| marker.as_str())
    }

    /// The results of the exercises. There are none until the work has been graded.
    pub fn exercises(&self) -> &'a [ExerciseResult] {
        self.result.map_or(&[], |result| &result.exercises)
    }

    /// The result of the exercise with this name.
    pub fn tested(&self, name: &str) -> Option<&'a ExerciseResult> {
        self.exercises().iter().find(|it| it.name == name)
    }

    pub fn clippy(&self) -> Option<&'a Clippy> {
        self.result?.clippy.as_ref()
    }

    /// What the exercises earned.
    pub fn tested_total(&self) -> Option<Points> {
        let earned = self.exercises().iter().map(ExerciseResult::earned);
        self.result.map(|_| earned.sum())
    }

    /// The marker's mark for `criterion`. It is `None` until the tests have run too.
    pub fn mark_for(&self, criterion: &Criterion) -> Option<Points> {
        let mark = self.marking.points.get(&criterion.name).copied();
        self.result.and(mark)
    }

    /// The mark for the exercises and the criteria, before any late penalty.
    pub fn earned(&self) -> Option<Points> {
        let criteria = self.scheme.criteria.iter();
        let given: Option<Points> = criteria.map(|it| self.mark_for(it)).sum();
        Some(self.tested_total()? + given?)
    }
}

impl Mark<'_> {
    pub fn is_final(&self) -> bool {
        self.concerns.is_empty()
    }

    /// The concerns, other than that the work waits for its marker.
    pub fn holds(&self) -> impl Iterator<Item = &Concern> {
        self.concerns.iter().filter(|it| !it.is_routine())
    }

    pub fn needs_a_look(&self) -> bool {
        self.holds().next().is_some()
    }

    pub fn after_penalty(&self) -> Option<Points> {
        let earned = self.piece.earned()?;
        Some(earned - self.lateness.penalty(earned))
    }

    /// The mark after any late penalty, and then any adjustments.
    pub fn total(&self) -> Option<Points> {
        let last = self.adjustments.last();
        last.map_or(self.after_penalty(), |effect| effect.after)
    }

    /// Applies one more adjustment.
    pub fn adjust(&mut self, change: MarkChange, reason: &str, is_private: bool) {
        let (before, max) = (self.total(), self.piece.scheme.max());
        let (after, is_capped) = match (change, before) {
            (MarkChange::Set(mark), _) => (Some(mark.min(max)), mark > max),
            (MarkChange::Add(more), Some(mark)) => {
                (Some((mark + more).min(max)), mark + more > max)
            }
            (MarkChange::Take(less), Some(mark)) => (Some(mark - less), less > mark),
            _ => (before, false),
        };
        self.adjustments.push(Effect {
            change,
            reason: reason.into(),
            before,
            after,
            is_capped,
            is_private,
        });
    }

    /// Whether an adjustment has added, taken or set points.
    pub fn is_adjusted(&self) -> bool {
        let changes_mark = |effect: &Effect| effect.change.is_of_points() && effect.after.is_some();
        self.adjustments.iter().any(changes_mark)
    }

    pub fn status(&self) -> Status {
        let is_unreadable = |concern| matches!(concern, &Concern::Unreadable { .. });
        match (self.total(), self.piece.result) {
            _ if self.is_final() => Status::Graded,
            (Some(_), _) => Status::Review,
            (None, Some(_)) => Status::Unmarked,
            (None, None) if self.concerns.iter().any(is_unreadable) => Status::Unreadable,
            (None, None) => Status::Error,
        }
    }

    /// The status for people to read. Unlike the one in `grades.csv`, this may be `adjusted`.
    pub fn status_in_words(&self) -> String {
        match self.status() {
            Status::Graded if self.is_adjusted() => "adjusted".into(),
            status => status.to_string(),
        }
    }
}

impl Effect {
    /// What the adjustment did, such as `added 5 to the mark, from 30 to 35`.
    pub fn in_words(&self) -> String {
        let what = match (self.change, self.after) {
            (MarkChange::Late(0), _) => return "counted the work as on time".into(),
            (MarkChange::Late(days), _) => {
                let days = text::count(days.into(), "day");
                return format!("counted the work as {days} late");
            }
            (_, None) => return "gave no mark".into(),
            (MarkChange::Add(points), _) => format!("added {points} to the mark"),
            (MarkChange::Take(points), _) => format!("took {points} off the mark"),
            (MarkChange::Set(_), _) => "set the mark".into(),
            (_, Some(after)) => return format!("left the mark at {after}"),
        };
        let limit = match (self.is_capped, self.change) {
            (false, _) => "",
            (true, MarkChange::Take(_)) => " (the minimum)",
            (true, _) => " (the maximum)",
        };
        let [before, after] = [self.before, self.after]
            .map(|mark| mark.map_or("no mark".into(), |mark| mark.to_string()));
        format!("{what}, from {before} to {after}{limit}")
    }
}
