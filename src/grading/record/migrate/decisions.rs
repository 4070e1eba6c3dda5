//! Format 1 had one history for adjustments and another for markers' sheets. Both become decisions.

use std::collections::BTreeMap;

use super::format1::{Folder, OldResult};
use super::work::{Works, recorded};
use crate::grading::model::{Concern, Decisions, Seen};

/// `results` are all that the histories can be about.
pub fn convert(old: &Folder, results: &[OldResult], works: &Works) -> Decisions {
    let mut decisions = Decisions::default();
    let mut by_version = BTreeMap::new();
    for result in results {
        let (version, seen) = (result.version(), seen(result, works));
        for id in result.ids() {
            // Without a history no report has been written, and a row is about the work as it is.
            let shown = old.adjustments.shown.get(id);
            if shown == Some(&version) {
                decisions.charged.insert(id.clone(), seen.work.clone());
            }
            let is_shown = shown.is_none_or(|shown| *shown == version);
            (decisions.shown).insert(
                id.clone(),
                if is_shown { seen.clone() } else { other_work() },
            );
        }
        by_version.insert(version, seen);
    }
    for (key, version) in &old.adjustments.written_for {
        let seen = by_version.get(version).cloned();
        decisions
            .seen
            .insert(key.clone(), seen.unwrap_or_else(other_work));
    }

    let criteria = results
        .first()
        .map(|it| seen(it, works).criteria)
        .unwrap_or_default();
    let marked_for = |version: &String| Seen {
        work: works.renamed(version),
        criteria: criteria.clone(),
        ..Seen::default()
    };
    for (id, history) in &old.marking.students {
        for (line, version) in &history.typed_for {
            decisions
                .seen
                .insert(format!("{id} {line}"), marked_for(version));
        }
        if let Some(version) = &history.marked {
            (decisions.seen).insert(
                Decisions::key_of_marks(id, &history.points),
                marked_for(version),
            );
        }
        if let Some(version) = &history.shown {
            let shown = decisions.shown.entry(id.clone()).or_default();
            shown.work = works.renamed(version);
            shown.marked.clone_from(&history.points);
        }
    }
    decisions
}

/// In format 1, a row that was written for the present result cleared all that there was to clear.
fn seen(result: &OldResult, works: &Works) -> Seen {
    let place = String::new;
    let mut concerns = vec![
        Concern::AdjustmentOutdated { place: place() },
        Concern::MarksOutdated { place: place() },
        Concern::Repeated { place: place() },
    ];
    if result.status != "graded" {
        concerns.push(recorded(result.reasons.join(" ")));
    }
    let tested = result.exercises.iter().filter(|_| result.has_marks());
    Seen {
        work: works.of(result),
        tested: tested.map(|it| (it.name.clone(), it.earned())).collect(),
        criteria: result
            .criteria
            .iter()
            .map(|it| (it.name.clone(), it.points))
            .collect(),
        concerns,
        ..Seen::default()
    }
}

/// Work of which nothing is known but that it is not the present one.
fn other_work() -> Seen {
    Seen {
        work: "earlier".into(),
        ..Seen::default()
    }
}
