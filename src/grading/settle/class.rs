//! The marks of a whole class.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::lateness::Judge;
use super::stamps::{self, Stamps};
use super::{adjustments, marking, pieces};
use crate::grading::model::{
    Adjustment, Class, Concern, CourseSystem, Decisions, Facts, Mark, MarkerSheet, Roster, Seen,
};

/// All that people have typed.
#[derive(Default)]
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
    decisions: &Decisions,
    roster: &Roster,
    typed: &Typed,
) -> Settled<'a> {
    let mut stamps = Stamps::new(decisions);
    let rows = adjustments::sort_out(&typed.adjustments, roster);
    let is_partial = (facts.parts.iter()).any(|it| it.parts as usize != facts.parts.len());
    let mut pieces = pieces::form(facts, roster);
    if !is_partial {
        pieces::add_absent(&mut pieces, facts, roster, rows.students());
    }
    let mut notes = marking::apply(&mut pieces, roster, &typed.sheets, &mut stamps);
    notes.retain(|_| !is_partial);

    let (judge, mut marks, mut shown) = (
        Judge::new(facts, roster),
        Vec::new(),
        decisions.shown.clone(),
    );
    let has_unlisted_groups = pieces
        .iter()
        .any(|it| it.is_group_upload && it.team.is_none());
    for piece in pieces.into_iter().map(Arc::new) {
        let lateness = judge.lateness(&piece, decisions);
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
            adjustments::apply(&mut mark, &rows, roster, &mut stamps);
            // Without a list, a student who has no upload may be in any of Canvas's groups.
            if has_unlisted_groups && piece.is_absent() {
                mark.concerns.push(Concern::OneMarkForGroup);
            }
            team.push(mark);
        }
        hold_canvas_group(&mut team);
        for mark in team
            .iter()
            .filter(|mark| !stamps::is_waiting_for_grader(mark))
        {
            let seen = stamps::shown_of(mark, lateness, decisions.shown.get(&mark.student.id));
            shown.insert(piece.id.clone(), seen.clone());
            shown.insert(mark.student.id.clone(), seen);
        }
        marks.extend(team);
    }
    marks.sort_by_cached_key(|mark| {
        let id = &mark.student.id;
        (id.parse().unwrap_or(u64::MAX), id.clone())
    });
    rows.note_as_read(&mut stamps);
    Settled {
        class: Class {
            scheme: &facts.scheme,
            marks,
            is_partial,
            notes,
        },
        decisions: stamps.into_decisions(),
        shown,
    }
}

/// Canvas gives any row that is imported for a group's upload to all its members.
fn hold_canvas_group(team: &mut [Mark]) {
    let Some(piece) = team.first().map(|mark| Arc::clone(&mark.piece)) else {
        return;
    };
    let is_canvas = (piece.uploads.iter()).any(|(it, _)| it.system == CourseSystem::Canvas);
    if !piece.is_group_upload || !is_canvas {
        return;
    }
    if team.iter().any(|mark| mark.total() != team[0].total()) {
        (team.iter_mut()).for_each(|mark| mark.concerns.push(Concern::OneMarkForGroup));
    } else if !team.iter().all(Mark::is_final) {
        let ready = team.iter_mut().filter(|mark| mark.is_final());
        ready.for_each(|mark| mark.concerns.push(Concern::TeammateWaits));
    }
}
