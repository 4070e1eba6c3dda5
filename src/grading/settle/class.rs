//! The marks of a whole class.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;

use super::lateness::Judge;
use super::rows::Rows;
use super::worksheet::{self, Mismatch};
use super::{adjustments, marking, pieces, stamps};
use crate::grading::model::versions::Version;
use crate::grading::model::{
    Adjustment, Class, Concern, CourseSystem, Decisions, Facts, Mark, MarkerSheet, Piece, Roster,
    Seen,
};

/// All that people have typed.
pub struct Typed {
    pub adjustments: Vec<Adjustment>,
    pub sheets: Vec<MarkerSheet>,
}

pub struct Settled<'a> {
    pub class: Class<'a>,
    /// Those that went in, and what has been read for the first time. Save them before any report.
    pub decisions: Decisions,
    /// What the reports show. Save it after them, so that no row is tied to what nobody has seen.
    pub shown: BTreeMap<String, Seen>,
}

pub fn settle<'a>(
    facts: &'a Facts,
    before: &Decisions,
    roster: &Roster,
    typed: &Typed,
) -> Settled<'a> {
    let (mut decisions, mut shown) = (before.clone(), before.shown.clone());
    let rows = Rows::new(&typed.adjustments, roster);
    let is_partial = !facts.missing_parts().is_empty();
    let mut pieces = pieces::form(facts, roster);
    if !is_partial {
        pieces::add_absent(&mut pieces, facts, roster, rows.students());
    }
    let notes = marking::apply(&mut pieces, roster, &typed.sheets, &mut decisions);
    // Without a list, a student who has no upload may be in any of Canvas's groups.
    if pieces.iter().any(Piece::is_unlisted_group) {
        for piece in pieces.iter_mut().filter(|piece| piece.is_absent()) {
            piece.is_group_upload = true;
        }
    }

    let judge = Judge::new(facts, roster);
    let mut marks = Vec::new();
    for mut piece in pieces {
        let mismatch = worksheet::compare(&piece, facts, roster, &mut decisions);
        let lateness = judge.lateness(&piece, &mismatch, before);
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
            };
            let own_rows = rows.of(roster.student(&student.id), &mut mark.concerns);
            adjustments::apply(&mut mark, &own_rows, &mut decisions);
            // Until then, reports show nothing new that a person could decide on.
            if !piece.is_waiting_for_grader() {
                let seen = stamps::shown_of(&mark, lateness, before.shown.get(&student.id));
                shown.insert(piece.id.clone(), seen.clone());
                shown.insert(student.id.clone(), seen);
            }
            team.push(mark);
        }
        hold_canvas_group(&piece, &mut team);
        marks.extend(team);
    }
    marks.sort_by_cached_key(|mark| {
        let id = &mark.student.id;
        (id.parse().unwrap_or(u64::MAX), id.clone())
    });
    for key in rows
        .for_everyone
        .into_iter()
        .filter_map(|row| row.class_key)
    {
        decisions.seen.insert(key, Seen::default());
    }
    // A Moodle group's number may be a student's too, so the name has to fit.
    let is_students = |it: &&Version| it.name == it.id || roster.is_named(&it.id, &it.name);
    let row = |it: &Version| {
        Some(
            roster.students[roster.student(&it.id)?]
                .listed
                .as_ref()?
                .row,
        )
    };
    let class = Class {
        once_handed_in: facts
            .versions
            .iter()
            .filter(is_students)
            .filter_map(row)
            .collect(),
        scheme: &facts.scheme,
        marks,
        is_partial,
        notes: if is_partial { Vec::new() } else { notes },
    };
    Settled {
        class,
        decisions,
        shown,
    }
}

/// Canvas gives any row that is imported for a group's upload to all its members.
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
