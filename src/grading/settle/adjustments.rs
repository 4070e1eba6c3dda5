//! The instructor's decisions: rows that change a mark, and settle what held it.

use std::collections::BTreeMap;

use super::penalty;
use super::stamps::{self, Stamps};
use crate::course::Points;
use crate::grading::model::names::one_line;
use crate::grading::model::{
    Adjustment, Concern, Deadline, Decisions, Doubt, EVERYONE, Mark, MarkChange, Named, Remedy,
    Roster, Seen,
};
use crate::text;

/// Each names every mark as held, so more would add nothing.
const MAX_STRAY_ROWS: usize = 5;

/// The rows of all the files, by whom they are for.
pub struct Rows<'a> {
    all: &'a [Adjustment],
    /// By the student's index in the roster: positions in `all`, and whether the row names just them.
    by_student: BTreeMap<usize, Vec<(usize, bool)>>,
    for_everyone: Vec<usize>,
    stray: Vec<Concern>,
}

/// A row, as it applies to one student.
struct Decision<'a> {
    row: &'a Adjustment,
    change: MarkChange,
    key: String,
    is_private: bool,
}

pub fn sort_out<'a>(all: &'a [Adjustment], roster: &Roster) -> Rows<'a> {
    let mut rows = Rows {
        all,
        by_student: BTreeMap::new(),
        for_everyone: Vec::new(),
        stray: Vec::new(),
    };
    for (at, row) in all.iter().enumerate() {
        match roster.find(&row.student) {
            _ if row.student == EVERYONE => rows.for_everyone.push(at),
            Some(named) => {
                for student in roster.members(named) {
                    let is_own = matches!(named, Named::Student(_));
                    rows.by_student
                        .entry(student)
                        .or_default()
                        .push((at, is_own));
                }
            }
            None if rows.stray.len() < MAX_STRAY_ROWS => rows.stray.push(Concern::NamesNobody {
                place: row.place(),
                typed: one_line(text::excerpt(&row.student, 1).trim_end()),
                nearest: roster.nearest(&row.student).map(|it| it.label()),
            }),
            None => {}
        }
    }
    rows
}

impl<'a> Rows<'a> {
    /// The indices of the students whom a row names, alone or in their team.
    pub fn students(&self) -> impl Iterator<Item = usize> {
        self.by_student.keys().copied()
    }

    /// From now on, a student who is new to a row for everyone is one whom its writer has not seen.
    pub fn note_as_read(&self, stamps: &mut Stamps) {
        for &at in &self.for_everyone {
            stamps.set(self.key_for_everyone(&self.all[at]), Seen::default());
        }
    }

    fn key_for_everyone(&self, row: &Adjustment) -> String {
        let earlier = self.for_everyone.iter().map(|&at| &self.all[at]);
        let is_same = |it: &&Adjustment| {
            (&it.file, it.change, &it.reason) == (&row.file, row.change, &row.reason)
        };
        let repeats = earlier
            .filter(is_same)
            .filter(|it| it.line < row.line)
            .count();
        Decisions::key_of_row(EVERYONE, row.change, &row.reason, repeats)
    }

    /// One student's rows, in order. Each part of a class may hold a copy, which must not count again.
    fn of(
        &self,
        student: Option<usize>,
        concerns: &mut Vec<Concern>,
    ) -> Vec<(&'a Adjustment, bool)> {
        let own = student.and_then(|at| self.by_student.get(&at));
        let mut positions = own.cloned().unwrap_or_default();
        positions.extend(self.for_everyone.iter().map(|&at| (at, false)));
        positions.sort();
        let rows: Vec<_> = positions
            .into_iter()
            .map(|(at, is_own)| (&self.all[at], is_own))
            .collect();
        let mut files = rows.chunk_by(|one, other| one.0.file == other.0.file);
        let first = files.next().unwrap_or_default();
        let content = |(row, _): &(&'a Adjustment, bool)| (row.change, &row.reason);
        if let Some(other) = files.find(|it| !it.iter().map(content).eq(first.iter().map(content)))
        {
            let places = format!("{} and {}", first[0].0.place(), other[0].0.place());
            concerns.push(Concern::AdjustedTwice { places });
        }
        first.to_vec()
    }
}

/// Applies the student's rows, and leaves in the mark only the concerns that they do not settle.
pub fn apply(mark: &mut Mark, rows: &Rows, roster: &Roster, stamps: &mut Stamps) {
    let own_rows = rows.of(roster.student(&mark.student.id), &mut mark.concerns);
    mark.concerns.extend_from_slice(&rows.stray);
    let decisions = understand(mark, &own_rows, stamps);
    let now = stamps::of_mark(mark, mark.lateness);
    let seen: Vec<Seen> = decisions
        .iter()
        .map(|it| seen_by(it, rows, mark, &now, stamps))
        .collect();

    // The days come first, wherever their row is, as the other rows apply after the penalty.
    let days = decisions
        .iter()
        .enumerate()
        .rev()
        .find_map(|(at, it)| match it.change {
            MarkChange::Late(days) => Some((at, days)),
            _ => None,
        });
    if let Some((_, days)) = days {
        mark.lateness = penalty::of_days(mark.piece.scheme.terms(), days);
        let has_several = mark.piece.scheme.deadline == Some(Deadline::Several);
        mark.lateness.doubt = (has_several && days > 0).then_some(Doubt::SeveralDeadlines);
    }
    // No penalty can change a mark of nothing.
    let doubt = mark
        .lateness
        .doubt
        .filter(|_| mark.piece.hand_in.has_code() && mark.piece.earned() != Some(Points::ZERO));
    mark.concerns
        .extend(doubt.map(|doubt| Concern::Late { doubt }));

    let mut outdated = None;
    for (
        at,
        (
            Decision {
                row,
                change,
                is_private,
                ..
            },
            seen,
        ),
    ) in decisions.iter().zip(&seen).enumerate()
    {
        let (place, max) = (row.place(), mark.piece.scheme.max());
        let is_current = match change {
            MarkChange::Keep => true,
            MarkChange::Late(_) if days.is_some_and(|it| it.0 != at) => continue,
            MarkChange::Late(_) => seen.work == now.work,
            _ => seen.has_same_base(&now),
        };
        if !is_current {
            outdated.get_or_insert(Concern::AdjustmentOutdated {
                place: place.clone(),
            });
        }
        if matches!(change, MarkChange::Set(points) if *points > max) {
            mark.concerns.push(Concern::AboveMaximum { place, max });
        }
        mark.adjust(*change, &row.reason, *is_private);
    }
    mark.concerns.extend(outdated);

    let is_set = decisions
        .iter()
        .any(|it| matches!(it.change, MarkChange::Set(_)));
    let judgements = decisions
        .iter()
        .zip(&seen)
        .filter(|(it, _)| !matches!(it.change, MarkChange::Late(_)));
    let is_settled = |concern: &Concern| match concern.remedy() {
        Remedy::Judge => judgements
            .clone()
            .any(|(_, seen)| has_judged(seen, concern, &now)),
        Remedy::GiveDays | Remedy::SetMark => is_set,
        Remedy::Mend => false,
    };
    (mark.settled, mark.concerns) = mark.concerns.drain(..).partition(is_settled);

    // Once the same work has been read again, words in the record give way to the concerns that they
    // stood for. Otherwise they would cover any that come later too.
    let is_recorded = |concern: &Concern| matches!(concern, Concern::Recorded { .. });
    for (decision, seen) in judgements.filter(|(_, seen)| seen.concerns.iter().any(is_recorded)) {
        if mark.piece.result.is_some()
            && seen.has_same_tested_marks(&now)
            && !mark.settled.iter().any(is_recorded)
        {
            let concerns = mark.settled.clone();
            stamps.set(
                decision.key.clone(),
                Seen {
                    concerns,
                    ..seen.clone()
                },
            );
        }
    }
}

/// What each row means for this student. A row that could mean two things holds the mark.
fn understand<'a>(
    mark: &mut Mark,
    rows: &[(&'a Adjustment, bool)],
    stamps: &Stamps,
) -> Vec<Decision<'a>> {
    let mut decisions: Vec<Decision> = Vec::new();
    for &(row, is_own) in rows {
        let repeats = |change| {
            decisions
                .iter()
                .filter(|it| it.change == change && it.row.reason == row.reason)
                .count()
        };
        let key =
            |change| Decisions::key_of_row(&mark.student.id, change, &row.reason, repeats(change));
        let (change, place) = (row.change, row.place());
        let change = match change {
            // A row keeps its meaning when a spreadsheet drops the sign that it was first read with.
            MarkChange::NoSign(points) => {
                let mut meanings = vec![MarkChange::Add(points), MarkChange::Set(points)];
                meanings.retain(|&it| stamps.is_known(&key(it)));
                let [meaning] = meanings[..] else {
                    mark.concerns.push(Concern::NoSign { place, points });
                    continue;
                };
                meaning
            }
            MarkChange::Late(_) if row.student == EVERYONE => {
                let has_own = rows.iter().any(|(it, _)| {
                    it.student != EVERYONE && matches!(it.change, MarkChange::Late(_))
                });
                if has_own || mark.lateness.doubt.is_none() {
                    continue;
                }
                change
            }
            _ => change,
        };
        if repeats(change) > 0 && matches!(change, MarkChange::Add(_) | MarkChange::Take(_)) {
            mark.concerns.push(Concern::Repeated { place });
        }
        decisions.push(Decision {
            row,
            change,
            key: key(change),
            is_private: is_own && mark.piece.id != mark.student.id,
        });
    }
    decisions
}

fn seen_by(decision: &Decision, rows: &Rows, mark: &Mark, now: &Seen, stamps: &mut Stamps) -> Seen {
    let (id, key, row) = (&mark.student.id, &decision.key, decision.row);
    let is_new = !stamps.is_known(key);
    if is_new && row.student == EVERYONE && stamps.is_known(&rows.key_for_everyone(row)) {
        stamps.set(key.clone(), Seen::default());
    }
    let mut now = now.clone();
    // With no report to go by, only a row that does nothing else can be meant to settle a doubt.
    if matches!(decision.change, MarkChange::Add(_) | MarkChange::Take(_)) {
        now.concerns.clear();
    }
    let is_set = matches!(decision.change, MarkChange::Set(_));
    match is_new && !is_set && stamps.shown(id).is_none() && stamps::is_waiting_for_grader(mark) {
        // It is about marks that have yet to come.
        true => now,
        false => stamps.seen(key.clone(), id, &now),
    }
}

fn has_judged(seen: &Seen, concern: &Concern, now: &Seen) -> bool {
    let is_same = match concern {
        Concern::AdjustmentOutdated { .. } => seen.has_same_base(now),
        _ => seen.has_same_tested_marks(now),
    };
    is_same && seen.concerns.iter().any(|judged| judged.covers(concern))
}
