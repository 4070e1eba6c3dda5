//! The marks of a whole class.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use itertools::Itertools;

use super::adjustment_rows::{Row, Rows};
use super::lateness::Deadlines;
use super::sheet_marks::{self, SheetRow};
use super::worksheet::{self, Mismatch};
use super::{adjustments, page_marks, pieces, seen};
use crate::grading::model::names::first_line;
use crate::grading::model::versions::Version;
use crate::grading::model::{
    Adjustment, Class, Concern, CourseSystem, Decisions, Edit, EditKind, Edits, Facts, HandIn,
    Mark, MarkerSheet, Piece, Roster, Seen, TypedIn,
};

/// All that people have typed.
pub struct Typed {
    pub adjustments: Vec<Adjustment>,
    pub sheets: Vec<MarkerSheet>,
    pub edits: Edits,
}

pub struct Settled<'a> {
    pub class: Class<'a>,
    /// The earlier decisions, and those that were read for the first time. Save them before writing any report.
    pub decisions: Decisions,
    /// What the reports will show. Save it only after writing them, so that no row is tied to what nobody has seen.
    pub shown: BTreeMap<String, Seen>,
}

/// Works out every student's mark. `before` has the decisions as the last run saved them.
pub fn settle<'a>(
    facts: &'a Facts,
    before: &Decisions,
    roster: &Roster,
    typed: &Typed,
) -> Settled<'a> {
    let (mut decisions, mut shown) = (before.clone(), before.shown.clone());
    let settler = Settler::new(facts, before, roster, typed, &typed.edits);
    let mut marks = Vec::new();
    for piece in &settler.pieces {
        marks.extend(settler.marks_of(piece, &typed.edits, &mut decisions));
    }
    // Until the work is graded, reports show nothing new that a person could decide on.
    for mark in marks.iter().filter(|it| !it.piece.is_waiting_for_grader()) {
        shown.insert(mark.piece.id.clone(), mark.shown.clone());
        shown.insert(mark.student.id.clone(), mark.shown.clone());
    }
    // Note each row for everyone as read, so that it settles no concern of a student who comes later.
    for key in settler.rows.class_keys() {
        decisions.seen.insert(key.clone(), Seen::default());
    }
    Settled {
        class: settler.class_of(marks),
        decisions,
        shown,
    }
}

/// What is known of the class as a whole. With it, one piece is settled in a time that does not depend
/// on the size of the class.
pub struct Settler<'a, 'b> {
    pub pieces: Vec<Piece<'a>>,
    facts: &'a Facts,
    before: &'b Decisions,
    roster: &'b Roster,
    /// By a piece's id, its rows in the markers' sheets.
    on_sheets: HashMap<String, Vec<SheetRow<'b>>>,
    rows: Rows<'b>,
    deadlines: Deadlines<'b>,
    notes: Vec<String>,
}

impl<'a: 'b, 'b> Settler<'a, 'b> {
    /// Only the adjustments and the sheets of `typed` are used. The `edits` are passed separately, as a marking page
    /// keeps adding to them.
    pub fn new(
        facts: &'a Facts,
        before: &'b Decisions,
        roster: &'b Roster,
        typed: &'b Typed,
        edits: &Edits,
    ) -> Self {
        let rows = Rows::new(&typed.adjustments, roster);
        let mut pieces = pieces::form(facts, roster);
        if facts.missing_parts().is_empty() {
            let is_adjustment = |edit: &&Edit| matches!(edit.change, EditKind::Adjustment { .. });
            let is_adjusted = |id: &&str| edits.standing(&[id]).iter().any(is_adjustment);
            let on_the_page = edits.students().filter(is_adjusted);
            let named = on_the_page.filter_map(|id| roster.find(id));
            let members = named.flat_map(|it| roster.members(it));
            let adjusted = rows.students().chain(members);
            pieces::add_absent(&mut pieces, facts, roster, adjusted.unique());
        }
        // Without a list of teams, a student who has no upload may be in any of Canvas's groups.
        if pieces.iter().any(Piece::is_unlisted_group) {
            for piece in pieces.iter_mut().filter(|piece| piece.is_absent()) {
                piece.is_group_upload = true;
            }
        }
        let (on_sheets, stray) = sheet_marks::rows_by_piece(&pieces, roster, &typed.sheets);
        let mut notes = sheet_marks::notes(&typed.sheets, &stray);
        let known: HashSet<&str> = pieces.iter().flat_map(Piece::ids).collect();
        notes.extend(edits.students().filter(|id| !known.contains(id)).map(|id| {
            let id = first_line(id);
            format!("What was done for `{id}` on the marking page does not count, as no work has that id now.")
        }));
        if let Some(concern) = whole_course_concern(facts) {
            let workers = facts.hand_ins().filter(|it| it.is_started());
            match workers.unique_by(|it| &it.uploader.id).count() {
                0 => {}
                // A lone submission, as on Gradescope, may just be unfinished.
                1 => notes.push(concern.to_string()),
                _ => pieces
                    .iter_mut()
                    .for_each(|it| it.concerns.push(concern.clone())),
            }
        }
        Settler {
            pieces,
            facts,
            before,
            roster,
            on_sheets,
            rows,
            deadlines: Deadlines::new(facts, roster),
            notes,
        }
    }

    /// The mark of each member of `piece`, which is one of [`Self::pieces`].
    pub fn marks_of(
        &self,
        piece: &Piece<'a>,
        edits: &Edits,
        stored: &mut Decisions,
    ) -> Vec<Mark<'a>> {
        let (rows, mut piece) = (&self.on_sheets[&piece.id], piece.clone());
        let sheet_concern = sheet_marks::apply(&mut piece, rows, stored);
        let concerns = page_marks::apply(&mut piece, edits, sheet_concern);
        piece.concerns.extend(concerns);
        let mismatch = worksheet::compare(&piece, self.facts, self.roster, stored);
        let lateness = self
            .deadlines
            .lateness(&piece, mismatch.as_ref(), self.before);
        if let Some(Mismatch::OldDownload(version)) = mismatch {
            piece.concerns.push(Concern::DownloadOlder { version });
        }
        let piece = Arc::new(piece);
        let mut team = Vec::new();
        for student in &piece.members {
            let mut mark = Mark {
                student: student.clone(),
                piece: Arc::clone(&piece),
                lateness,
                adjustments: Vec::new(),
                concerns: piece.concerns.clone(),
                settled: Vec::new(),
                shown: Seen::default(),
            };
            let at = self.roster.student(&student.id);
            let mut rows = self.rows.of(at, &mut mark.concerns);
            let on_the_page = page_adjustments(&mark, edits);
            rows.extend(on_the_page.iter().map(|it| Row::from_the_page(it, student)));
            let keys = adjustments::apply(&mut mark, &rows, stored);
            mark.shown = seen::in_reports(&mark, lateness, self.before.shown.get(&student.id));
            mark.shown.decisions = keys;
            team.push(mark);
        }
        hold_canvas_group(&piece, &mut team);
        team
    }

    /// Puts `marks` in order, and adds what is known of the class as a whole.
    pub fn class_of(&self, mut marks: Vec<Mark<'a>>) -> Class<'a> {
        let Settler { facts, roster, .. } = *self;
        marks.sort_by_cached_key(|mark| mark.student.rank());
        // A Moodle group's number may be a student's too, so the name has to fit.
        let is_of_student = |version: &&Version| {
            version.name == version.id || roster.is_named(&version.id, &version.name)
        };
        let row = |version: &Version| {
            let student = &roster.students[roster.student(&version.id)?];
            Some(student.listed.as_ref()?.row)
        };
        let is_partial = !facts.missing_parts().is_empty();
        let versions = facts.versions.iter().filter(is_of_student);
        Class {
            once_handed_in: versions.filter_map(row).collect(),
            scheme: &facts.scheme,
            marks,
            is_partial,
            notes: self.notes.iter().filter(|_| !is_partial).cloned().collect(),
        }
    }
}

/// A concern if the whole course is graded, but nobody has work on one of its assignments.
fn whole_course_concern(facts: &Facts) -> Option<Concern> {
    if facts.scheme.assignment.is_some() {
        return None;
    }
    let started: HashSet<&String> = facts.hand_ins().flat_map(HandIn::started).collect();
    let (begun, untouched): (Vec<_>, Vec<_>) = (facts.scheme.assignments.iter())
        .partition(|it| it.exercises.iter().any(|name| started.contains(name)));
    Some(Concern::WholeCourse {
        assignment: untouched.first()?.name.clone(),
        started: begun.last().map_or("NAME".into(), |it| it.name.clone()),
    })
}

/// The adjustments from the marking page that name the student or their team, the oldest first.
fn page_adjustments(mark: &Mark, edits: &Edits) -> Vec<Adjustment> {
    let standing = edits.standing(&[&mark.piece.id, &mark.student.id]);
    let adjustments = standing.iter().filter_map(|edit| match &edit.change {
        EditKind::Adjustment {
            student,
            change,
            reason,
            seen,
        } => Some(Adjustment {
            origin: TypedIn::Page {
                by: edit.by.clone(),
                seen: Box::new(seen.get(&mark.student.id).cloned().unwrap_or_default()),
            },
            student: student.clone(),
            change: *change,
            reason: reason.clone(),
        }),
        _ => None,
    });
    adjustments.collect()
}

/// Holds all marks of a Canvas group unless they are equal and final. Canvas gives any row that is imported for a
/// group's upload to all its members.
fn hold_canvas_group(piece: &Piece, team: &mut [Mark]) {
    let mut systems = piece.uploads.iter().map(|(uploader, _)| uploader.system);
    if !piece.is_group_upload || !systems.contains(&CourseSystem::Canvas) {
        return;
    }
    let differ = !team.iter().map(Mark::total).all_equal();
    let any_waits = !team.iter().all(Mark::is_final);
    for mark in team {
        if differ {
            mark.concerns.push(Concern::OneMarkForGroup);
        } else if any_waits && mark.is_final() {
            mark.concerns.push(Concern::TeammateWaits);
        }
    }
}
