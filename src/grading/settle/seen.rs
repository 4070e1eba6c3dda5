//! Ties each thing that a person has typed to what they had been shown.
//!
//! Anything that is read for the first time was typed after the last reports, so it is about what they showed. If
//! there are no reports yet, it is about the work as it is now.

use crate::grading::model::{Decisions, Lateness, Mark, Piece, Remedy, Seen};

/// What had been shown of `id` when the text with this `key` was typed. For a new key, that is what the last reports
/// showed, or `now` if there are none, and it is noted in `decisions`.
pub fn when_typed(decisions: &mut Decisions, key: &str, id: &str, now: &Seen) -> Seen {
    let shown = decisions.shown.get(id).unwrap_or(now);
    let seen = decisions.seen.entry(key.into());
    seen.or_insert_with(|| shown.clone()).clone()
}

/// The piece as it is now, with none of its concerns.
pub fn of_piece(piece: &Piece) -> Seen {
    let tested = piece.exercises().iter();
    Seen {
        work: match piece.is_absent() {
            true => "nothing".into(),
            false => piece.hand_in.work().into(),
        },
        tested: tested.map(|it| (it.name.clone(), it.earned())).collect(),
        criteria: piece.scheme.criteria_points(),
        marked: piece.marking.points.clone(),
        ..Seen::default()
    }
}

/// The mark as it is now. `lateness` is the course system's, before any `late` row.
pub fn of_mark(mark: &Mark, lateness: Lateness) -> Seen {
    let mut concerns = [&mark.concerns[..], &mark.settled].concat();
    concerns.retain(|concern| concern.remedy() == Remedy::Judge);
    let rows = mark.adjustments.iter().map(|effect| {
        let key = Decisions::key_of_row(&mark.student.id, effect.change, &effect.reason, 0);
        (key, effect.change.to_string())
    });
    Seen {
        max: Some(mark.piece.scheme.max()),
        rows: rows.collect(),
        penalty: Some(lateness.penalty_percent),
        total: mark.total(),
        concerns,
        ..of_piece(&mark.piece)
    }
}

/// What to note as shown by the reports. It is like [`of_mark`], but keeps a marker's marks from `before` if their
/// row has been emptied or lost.
pub fn in_reports(mark: &Mark, lateness: Lateness, before: Option<&Seen>) -> Seen {
    let mut seen = of_mark(mark, lateness);
    if let Some(before) = before.filter(|_| seen.marked.is_empty()) {
        seen.marked.clone_from(&before.marked);
    }
    seen
}
