//! What a run changed: who went up or down, by how much, and in which exercise.

use std::collections::BTreeMap;

use crate::course::Points;
use crate::grading::model::{Class, Mark, Seen};
use crate::ui::{Lines, Tone};

/// A paragraph with a line for each student whose marks differ from those that were `shown` in the last reports.
pub fn describe(class: &Class, shown: &BTreeMap<String, Seen>) -> Lines {
    let change_of = |mark: &Mark| change(shown.get(&mark.student.id)?, mark);
    let changes: Vec<String> = class.marks.iter().filter_map(change_of).collect();
    let mut lines = Lines::default();
    if !changes.is_empty() {
        lines.heading(format!("Marks that changed ({}):", changes.len()));
        lines.add_indented(Tone::Plain, "  ", changes.join("\n"));
        lines.gap();
    }
    lines
}

/// The line for one student, or `None` if there is no change from `old` to tell.
fn change(old: &Seen, mark: &Mark) -> Option<String> {
    let (who, piece) = (mark.student.label(), &mark.piece);
    let (tested, marked) = (piece.exercises().iter(), piece.marking.points.iter());
    let tested = tested.map(|exercise| (&exercise.name, exercise.earned(), &old.tested));
    let marked = marked.map(|(name, &now)| (name, now, &old.marked));
    let (mut parts, mut explained) = (Vec::new(), 0.0);
    for (name, now, before) in tested.chain(marked) {
        if let Some(&before) = before.get(name).filter(|&&before| before != now) {
            parts.push(format!("{name} {:+}", difference(before, now)));
            explained += difference(before, now);
        }
    }
    let total = match (old.total, mark.total()) {
        (None, Some(to)) => format!("now {to}"),
        (None, None) => "no total yet".into(),
        (Some(from), None) => {
            let status = mark.status();
            return Some(format!("{who}: from {from} to no mark ({status})"));
        }
        (Some(from), Some(to)) => {
            let rest = rounded(difference(from, to) - explained);
            parts.extend((rest != 0.0).then(|| format!("late penalty or adjustments {rest:+}")));
            match difference(from, to) {
                0.0 => format!("still {to}"),
                up if up > 0.0 => format!("up {up}, from {from} to {to}"),
                down => format!("down {}, from {from} to {to}", -down),
            }
        }
    };
    (!parts.is_empty()).then(|| format!("{who}: {total} ({})", parts.join(", ")))
}

fn difference(from: Points, to: Points) -> f64 {
    rounded(f64::from(to) - f64::from(from))
}

fn rounded(points: f64) -> f64 {
    (points * 100.0).round() / 100.0
}
