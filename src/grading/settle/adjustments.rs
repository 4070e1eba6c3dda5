//! What the instructor's rows do to one mark, and which of its concerns they settle.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::adjustment_rows::Row;
use super::{penalty, seen};
use crate::course::Points;
use crate::grading::model::MarkChange::{self, Add, Keep, Late, NoSign, Set, Take};
use crate::grading::model::{Concern, Deadline, Decisions, Doubt, Mark, Remedy, Seen, TypedIn};
use crate::text;

/// A row, as it applies to one student.
struct Decision<'a> {
    row: &'a Row<'a>,
    /// The row's change, with a bare number resolved to what it means.
    change: MarkChange,
    /// The key under which [`Decisions::seen`] keeps `seen`.
    key: String,
    /// What the row's author had been shown.
    seen: Seen,
}

/// Applies the student's `rows`, and leaves in the mark only the concerns that they do not settle. Notes in `stored`
/// what the author of each new row had been shown. Returns the rows' keys.
pub fn apply(mark: &mut Mark, rows: &[Row], stored: &mut Decisions) -> BTreeSet<String> {
    let mut decisions = interpret(mark, rows, stored);
    let keys = decisions.iter().map(|it| it.key.clone()).collect();
    let now = seen::of_mark(mark, mark.lateness);
    follow_reworded_rows(&mark.student.id, &decisions, stored);
    for decision in &mut decisions {
        decision.seen = match &decision.row.adjustment.origin {
            TypedIn::Page { seen, .. } => (**seen).clone(),
            TypedIn::Sheet { .. } => seen_by_author(decision, mark, &now, stored),
        };
    }
    // A row that accepts the mark lapses when the work changes, as its reason was written about the earlier work.
    decisions.retain(|decision| decision.change != Keep || decision.seen.work == now.work);
    put_in_order(&mut decisions);
    mark.concerns.extend(decided_twice(&decisions));
    charge_lateness(mark, &mut decisions);

    let max = mark.piece.scheme.max();
    for Decision { row, change, .. } in &decisions {
        if matches!(change, Set(points) if *points > max) {
            let place = row.adjustment.place();
            mark.concerns.push(Concern::AboveMaximum { place, max });
        }
        let may_reach_group = row.names_one_student && mark.piece.is_unlisted_group();
        if may_reach_group
            && change.is_of_points()
            && !mark.concerns.contains(&Concern::GroupUnknown)
        {
            mark.concerns.push(Concern::GroupUnknown);
        }
        let is_in_team = row.names_one_student && mark.piece.id != mark.student.id;
        let is_private = is_in_team || (may_reach_group && !change.is_of_points());
        mark.adjust(*change, &row.adjustment.reason, is_private);
    }
    if let Some(outdated) = decisions.iter().find(|decision| !decision.is_current(&now)) {
        let place = outdated.row.adjustment.place();
        mark.concerns.push(Concern::AdjustmentOutdated { place });
    }

    decisions.retain(|decision| !matches!(decision.change, Late(_)));
    let is_settled = |concern: &Concern| decisions.iter().any(|it| it.settles(concern, &now));
    (mark.settled, mark.concerns) = mark.concerns.drain(..).partition(is_settled);

    // A migrated record has only the words of the concerns that a row settled, and those cover nearly any concern.
    // Once the same work has been graded again, store the real concerns in their place. Otherwise the row would
    // settle later ones too.
    if mark.piece.result.is_some() && !any_is_recorded(&mark.settled) {
        for Decision { key, mut seen, .. } in decisions {
            if any_is_recorded(&seen.concerns) && seen.has_same_tested_marks(&now) {
                seen.concerns.clone_from(&mark.settled);
                stored.seen.insert(key, seen);
            }
        }
    }
    keys
}

/// Decisions from the marking page come after the sheet's rows. This moves each of them in front of the first row
/// whose author had already seen it.
fn put_in_order(decisions: &mut [Decision]) {
    for at in 0..decisions.len() {
        let has_seen_it = |row: &Decision| !row.is_from_the_page() && row.has_seen(&decisions[at]);
        if decisions[at].is_from_the_page()
            && let Some(first) = decisions[..at].iter().position(has_seen_it)
        {
            decisions[first..=at].rotate_right(1);
        }
    }
}

/// A concern if two decisions on this student disagree or would add up, and neither builds on the other. At least one
/// of the two must be from the marking page.
fn decided_twice(decisions: &[Decision]) -> Option<Concern> {
    let own = decisions.iter().filter(|it| it.row.class_key.is_none());
    let clashes = own.tuple_combinations().filter(|(one, other)| {
        let agree = one.change == other.change && !matches!(one.change, Add(_) | Take(_));
        (one.is_from_the_page() || other.is_from_the_page())
            && !(one.builds_on(other) || other.builds_on(one))
            && one.change.is_days() == other.change.is_days()
            && !agree
    });
    let involved = clashes
        .flat_map(|(one, other)| [one, other])
        .unique_by(|it| &it.key);
    let places = text::listed(involved.map(|it| it.row.adjustment.place()));
    (!places.is_empty()).then_some(Concern::DecidedTwice { places })
}

/// Whether the record has only the words of any of `concerns`.
fn any_is_recorded(concerns: &[Concern]) -> bool {
    let is_recorded = |concern| matches!(concern, &Concern::Recorded { .. });
    concerns.iter().any(is_recorded)
}

/// Works out what each row means for this student. A row that could mean two things is left out, and holds the mark.
fn interpret<'a>(mark: &mut Mark, rows: &'a [Row], stored: &Decisions) -> Vec<Decision<'a>> {
    let gives_own_days = |row: &Row| row.class_key.is_none() && row.adjustment.change.is_days();
    let needs_days = mark.lateness.doubt.is_some() && !rows.iter().any(gives_own_days);
    let mut decisions: Vec<Decision> = Vec::new();
    for row in rows {
        let (reason, place) = (&row.adjustment.reason, row.adjustment.place());
        let repeats = |change| {
            let is_same =
                |it: &&Decision| it.change == change && it.row.adjustment.reason == *reason;
            decisions.iter().filter(is_same).count()
        };
        let key = |change| Decisions::key_of_row(&mark.student.id, change, reason, repeats(change));
        let change = match row.adjustment.change {
            NoSign(Points::ZERO) if !stored.seen.contains_key(&key(Set(Points::ZERO))) => Keep,
            // A row keeps its meaning when a spreadsheet drops the sign that it was first read with.
            NoSign(points) => {
                let mut meanings = vec![Add(points), Set(points)];
                meanings.retain(|&meaning| stored.seen.contains_key(&key(meaning)));
                // A bare `0` that was first read as `set 0` stays in doubt, as it may have been typed to take that
                // back.
                let ([meaning], false) = (&meanings[..], points == Points::ZERO) else {
                    mark.concerns.push(Concern::NoSign { place, points });
                    continue;
                };
                *meaning
            }
            // A `late` row for everyone applies only where lateness is in doubt, and the student has no such row.
            Late(_) if row.class_key.is_some() && !needs_days => continue,
            change => change,
        };
        if repeats(change) > 0 && matches!(change, Add(_) | Take(_)) {
            mark.concerns.push(Concern::Repeated { place });
        }
        decisions.push(Decision {
            row,
            change,
            key: key(change),
            seen: Seen::default(),
        });
    }
    decisions
}

/// A row whose reason alone has been edited is no new decision, although its key changes. This copies what its author
/// had seen from the old key to the new one.
fn follow_reworded_rows(id: &str, decisions: &[Decision], stored: &mut Decisions) {
    let mut gone = stored.shown.get(id).cloned().unwrap_or_default().rows;
    gone.retain(|key, _| decisions.iter().all(|decision| decision.key != *key));
    for decision in decisions.iter().filter(|it| it.change.is_of_points()) {
        let change = decision.change.to_string();
        let mut earlier = gone.iter().filter(|(_, other)| **other == change);
        if let Some(seen) = earlier.find_map(|(key, _)| stored.seen.get(key).cloned()) {
            stored.seen.entry(decision.key.clone()).or_insert(seen);
        }
    }
}

/// What the author of a sheet's row had been shown of this student's mark.
fn seen_by_author(decision: &Decision, mark: &Mark, now: &Seen, stored: &mut Decisions) -> Seen {
    let (id, key) = (&mark.student.id, &decision.key);
    let is_new = !stored.seen.contains_key(key);
    // Whoever wrote a row for everyone had not seen a student who came after it was first read.
    let class_key = decision.row.class_key.as_ref();
    if is_new && class_key.is_some_and(|key| stored.seen.contains_key(key)) {
        stored.seen.insert(key.clone(), Seen::default());
    }
    let mut now = now.clone();
    // If there has been no report, the author is taken to have seen the mark as it is now. A row that only adds or
    // takes points is not taken to settle its concerns, though.
    if matches!(decision.change, Add(_) | Take(_)) {
        now.concerns.clear();
    }
    // While the work waits for its first result, there is nothing to tie a new row to, unless it sets the mark.
    let has_no_marks_yet = !stored.shown.contains_key(id) && mark.piece.is_waiting_for_grader();
    match is_new && has_no_marks_yet && !matches!(decision.change, Set(_)) {
        true => now,
        false => seen::when_typed(stored, key, id, &now),
    }
}

/// Applies the last `late` row and drops the others, and then holds the mark if its lateness is in doubt. This is
/// done first, as the other rows apply after the penalty.
fn charge_lateness(mark: &mut Mark, decisions: &mut Vec<Decision>) {
    let scheme = mark.piece.scheme;
    if let Some(last) = decisions.iter().rfind(|it| it.change.is_days())
        && let (Late(days), key) = (last.change, last.key.clone())
    {
        decisions.retain(|decision| !decision.change.is_days() || decision.key == key);
        mark.lateness = penalty::of_days(scheme.terms(), days);
        let has_several = scheme.deadline == Some(Deadline::Several);
        mark.lateness.doubt = (has_several && days > 0).then_some(Doubt::SeveralDeadlines);
    }
    // No penalty can change a mark of 0, so a doubt about lateness does not hold one.
    let has_earned = mark.piece.hand_in.has_code() && mark.piece.earned() != Some(Points::ZERO);
    if let Some(doubt) = mark.lateness.doubt.filter(|_| has_earned) {
        mark.concerns.push(Concern::Late { doubt });
    }
}

impl Decision<'_> {
    fn is_from_the_page(&self) -> bool {
        self.row.adjustment.file().is_none()
    }

    /// Whether this decision was made with `other` in mind. The marking page shows earlier decisions right beside its
    /// form. A sheet does not, so its row builds on another decision only if it accepts the mark.
    fn builds_on(&self, other: &Decision) -> bool {
        self.has_seen(other) && (self.is_from_the_page() || self.change == Keep)
    }

    fn has_seen(&self, other: &Decision) -> bool {
        self.seen.decisions.contains(&other.key)
    }

    /// Whether this adds or takes points for the whole class, which says nothing about any one student's work.
    fn is_for_any_work(&self) -> bool {
        self.row.class_key.is_some() && matches!(self.change, Add(_) | Take(_))
    }

    /// Whether the mark or the penalty that this decision changes is still the one that its author saw.
    fn is_current(&self, now: &Seen) -> bool {
        match self.change {
            _ if self.change == Keep || self.is_for_any_work() => true,
            Late(_) => self.seen.work == now.work && self.seen.has_same_penalty(now),
            _ => self.seen.has_same_base(now),
        }
    }

    fn settles(&self, concern: &Concern, now: &Seen) -> bool {
        let is_unchanged = match concern {
            Concern::AdjustmentOutdated { .. } => self.seen.has_same_base(now),
            _ => self.seen.has_same_tested_marks(now),
        };
        let mut judged = self.seen.concerns.iter();
        match concern.remedy() {
            _ if self.is_for_any_work() => false,
            Remedy::Judge => is_unchanged && judged.any(|judged| judged.covers(concern)),
            Remedy::GiveDays | Remedy::SetMark => matches!(self.change, Set(_)),
            Remedy::Mend => false,
        }
    }
}
