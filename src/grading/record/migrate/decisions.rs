//! Format 1 had one history for adjustments and another for markers' sheets. Both become decisions.

use std::collections::BTreeMap;

use super::format1::{Folder, OldResult, OldStatus};
use super::work::{Works, recorded};
use crate::course::Points;
use crate::grading::model::{Concern, Decisions, Seen};

/// The decisions in the two histories of `old`. `results` are all those that the histories can refer to.
pub fn convert(old: &Folder, results: &[OldResult], works: &Works) -> Decisions {
    let mut decisions = Decisions::default();
    let mut by_version = BTreeMap::new();
    for result in results {
        let (version, seen) = (result.version(), seen(result, works));
        for id in result.ids() {
            let shown = match old.adjustments.shown.get(id) {
                Some(shown) if *shown != version => other_work(),
                Some(_) => {
                    decisions.charged.insert(id.clone(), seen.work.clone());
                    seen.clone()
                }
                // No report has been written, so a row is about the work as it is.
                None => seen.clone(),
            };
            decisions.shown.insert(id.clone(), shown);
        }
        by_version.insert(version, seen);
    }
    for (key, version) in &old.adjustments.written_for {
        let seen = by_version.get(version).cloned().unwrap_or_else(other_work);
        decisions.seen.insert(key.clone(), seen);
    }

    let criteria = results.first().map(criteria_of).unwrap_or_default();
    let marked_for = |version: &String| Seen {
        work: works.renamed(version),
        criteria: criteria.clone(),
        ..Seen::default()
    };
    for (id, history) in &old.marking.students {
        for (line, version) in &history.typed_for {
            let key = format!("{id} {line}");
            decisions.seen.insert(key, marked_for(version));
        }
        if let Some(version) = &history.marked {
            let key = Decisions::key_of_marks(id, &history.points);
            decisions.seen.insert(key, marked_for(version));
        }
        if let Some(version) = &history.shown {
            let shown = decisions.shown.entry(id.clone()).or_default();
            shown.work = works.renamed(version);
            shown.marked.clone_from(&history.points);
        }
    }
    decisions
}

fn criteria_of(result: &OldResult) -> BTreeMap<String, Points> {
    let criteria = result.criteria.iter();
    criteria.map(|it| (it.name.clone(), it.points)).collect()
}

/// What the writer of an adjustment for `result` counts as having seen. In format 1, a row that was written for the
/// present result settled every doubt, so all those that a row can settle are listed as seen.
fn seen(result: &OldResult, works: &Works) -> Seen {
    let place = String::new;
    let mut concerns = vec![
        Concern::AdjustmentOutdated { place: place() },
        Concern::MarksOutdated { place: place() },
        Concern::Repeated { place: place() },
        Concern::GroupUnknown,
    ];
    if result.status != OldStatus::Graded {
        concerns.push(recorded(result.reasons.join(" ")));
    }
    let tested = result.exercises.iter().filter(|_| result.has_marks());
    Seen {
        work: works.of(result),
        tested: tested.map(|it| (it.name.clone(), it.earned())).collect(),
        criteria: criteria_of(result),
        concerns,
        ..Seen::default()
    }
}

/// A stand-in for work of which it is known only that it is not the present work.
fn other_work() -> Seen {
    Seen {
        work: "earlier".into(),
        ..Seen::default()
    }
}
