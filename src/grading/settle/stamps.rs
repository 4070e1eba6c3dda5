//! Ties each thing that a person has typed to what they had been shown.
//!
//! Something new was typed after the last reports, so it is about those. If there are none, it is
//! about the work as it is.

use crate::grading::model::{Concern, Decisions, Lateness, Mark, Piece, Remedy, Seen};

pub struct Stamps(Decisions);

impl Stamps {
    pub fn new(decisions: &Decisions) -> Stamps {
        Stamps(decisions.clone())
    }

    pub fn is_known(&self, key: &str) -> bool {
        self.0.seen.contains_key(key)
    }

    pub fn shown(&self, id: &str) -> Option<&Seen> {
        self.0.shown.get(id)
    }

    /// What was seen by whoever typed `key` about `id`. Without any reports of `id`, that is `now`.
    pub fn seen(&mut self, key: String, id: &str, now: &Seen) -> Seen {
        let shown = self.0.shown.get(id).unwrap_or(now);
        self.0
            .seen
            .entry(key)
            .or_insert_with(|| shown.clone())
            .clone()
    }

    pub fn set(&mut self, key: String, seen: Seen) {
        self.0.seen.insert(key, seen);
    }

    pub fn into_decisions(self) -> Decisions {
        self.0
    }
}

/// The piece as it is now, with none of its concerns.
pub fn of_piece(piece: &Piece) -> Seen {
    let (tested, criteria) = (piece.exercises().iter(), piece.scheme.criteria.iter());
    Seen {
        work: match piece.is_absent() {
            true => "nothing".into(),
            false => piece.hand_in.work().into(),
        },
        tested: tested.map(|it| (it.name.clone(), it.earned())).collect(),
        criteria: criteria.map(|it| (it.name.clone(), it.points)).collect(),
        marked: piece.marking.points.clone(),
        ..Seen::default()
    }
}

/// The mark as it is now. `lateness` is the course system's, before any `late` row.
pub fn of_mark(mark: &Mark, lateness: Lateness) -> Seen {
    let all = mark.concerns.iter().chain(&mark.settled);
    Seen {
        penalty: Some(lateness.penalty_percent),
        total: mark.total(),
        concerns: (all.filter(|it| it.remedy() == Remedy::Judge).cloned()).collect(),
        ..of_piece(&mark.piece)
    }
}

/// Like [`of_mark`], but a marker's marks are not forgotten when their row is emptied or lost.
pub fn shown_of(mark: &Mark, lateness: Lateness, before: Option<&Seen>) -> Seen {
    let mut seen = of_mark(mark, lateness);
    if let Some(before) = before.filter(|_| seen.marked.is_empty()) {
        seen.marked.clone_from(&before.marked);
    }
    seen
}

/// Whether a run has yet to come to it. Reports then show nothing new that a person could decide on.
pub fn is_waiting_for_grader(mark: &Mark) -> bool {
    (mark.piece.concerns.iter()).any(|it| matches!(it, Concern::NotGraded { cause: None }))
}
