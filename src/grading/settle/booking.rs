//! Which marks go into the gradebook: the final ones, where they undo nothing that a person typed.

use std::collections::{BTreeMap, HashSet};

use serde::Serialize;

use crate::grading::lms::{Cell, Gradebook};
use crate::grading::model::names::label;
use crate::grading::model::{Class, CourseSystem, Decisions, Listed, Mark};
use crate::text;

#[derive(Serialize)]
pub struct Booking {
    /// By the index of the sheet's row.
    #[serde(skip)]
    pub marks: BTreeMap<usize, f64>,
    pub headline: String,
    pub notes: Vec<String>,
    /// A title, and the students to whom it applies.
    pub lists: Vec<(&'static str, Vec<String>)>,
}

enum Entry {
    /// The mark, and the one that it replaces.
    Write(f64, Option<f64>),
    /// The gradebook has it already. Importing it again could undo a change since the export.
    Present,
    /// A person's cell, and why it stays.
    Kept(String),
    Held,
}

/// Notes in `decisions` what is written. With `overwrite`, people's marks are replaced too.
pub fn book(
    class: &Class,
    gradebook: &Gradebook,
    decisions: &mut Decisions,
    overwrite: bool,
) -> Booking {
    let mut entries = Vec::new();
    for mark in &class.marks {
        if let Some(listed) = &mark.student.listed {
            let key = format!("{} {}", gradebook.column(), mark.student.id);
            let ours = decisions.booked.get(&key).map_or(&[][..], Vec::as_slice);
            entries.push((
                mark,
                listed,
                entry(
                    mark,
                    gradebook.cell(listed),
                    gradebook.max(),
                    ours,
                    overwrite,
                ),
                key,
            ));
        }
    }
    // Canvas would give a member's row to the whole group.
    let is_shared =
        |mark: &Mark| mark.piece.is_group_upload && gradebook.system() == CourseSystem::Canvas;
    let kept = entries
        .iter()
        .filter(|it| is_shared(it.0) && matches!(it.2, Entry::Kept(_)));
    let blocked: HashSet<String> = kept.map(|it| it.0.piece.id.clone()).collect();

    let (mut marks, mut left, mut replaced, mut present) =
        (BTreeMap::new(), Vec::new(), Vec::new(), 0);
    for (mark, listed, entry, key) in &entries {
        let (label, booked) = (
            label(&listed.name, &listed.id),
            decisions.booked.entry(key.clone()).or_default(),
        );
        // Once the gradebook shows one of our marks, only a person can bring back an earlier one.
        if let Cell::Mark(cell) = gradebook.cell(listed) {
            booked.drain(..booked.iter().rposition(|&it| it == cell).unwrap_or(0));
        }
        match *entry {
            Entry::Write(..) if blocked.contains(&mark.piece.id) => {
                left.push(format!(
                    "{label}: Canvas would replace a cell of another member of the group"
                ));
            }
            Entry::Write(new, old) => {
                marks.insert(listed.row, new);
                booked.extend((booked.last() != Some(&new)).then_some(new));
                replaced.extend(old.map(|old| format!("{label}: {old} is now {new}")));
            }
            Entry::Present => {
                present += 1;
                if let (Cell::Mark(cell), []) = (gradebook.cell(listed), &booked[..]) {
                    booked.push(cell);
                }
            }
            Entry::Kept(ref why) => left.push(format!("{label}: {why}")),
            Entry::Held => {}
        }
    }
    decisions.booked.retain(|_, booked| !booked.is_empty());

    let mut lists = vec![
        ("Left as they were", left),
        ("Marks that replace another", replaced),
    ];
    let rows: HashSet<usize> = entries.iter().map(|it| it.1.row).collect();
    lists.extend(
        absentees(class, gradebook, &rows)
            .into_iter()
            .filter(|_| !class.is_partial),
    );
    lists.retain(|(_, students)| !students.is_empty());
    let mut headline = format!(
        "gradebook.csv has {} for `{}`",
        text::count(marks.len(), "mark"),
        gradebook.column()
    );
    if present > 0 {
        headline += &format!(", and leaves out {present} that the gradebook has already");
    }
    Booking {
        marks,
        headline: headline + ".",
        notes: gradebook.notes().to_vec(),
        lists,
    }
}

/// `ours` are the marks that Patience has put in this cell before.
fn entry(mark: &Mark, cell: Cell, max: f64, ours: &[f64], overwrite: bool) -> Entry {
    let share = mark
        .total()
        .map(|it| f64::from(it) / f64::from(mark.piece.scheme.max()));
    let Some(new) = share
        .filter(|it| mark.is_final() && it.is_finite())
        .map(|it| scale(it, max))
    else {
        return Entry::Held;
    };
    match cell {
        Cell::Empty => Entry::Write(new, None),
        Cell::Mark(old) if old == new => Entry::Present,
        Cell::Mark(old) if overwrite || ours.contains(&old) => Entry::Write(new, Some(old)),
        Cell::Mark(old) => Entry::Kept(format!(
            "has {old}, which Patience did not write. To replace it with {new}, give --overwrite"
        )),
        Cell::Excused => Entry::Kept("is excused".into()),
        Cell::Locked => Entry::Kept("the grade is locked".into()),
        Cell::Text(text) => Entry::Kept(format!("the cell holds `{text}`")),
    }
}

/// Those on the gradebook who are not in `rows`, by what can be said of them.
fn absentees(
    class: &Class,
    gradebook: &Gradebook,
    rows: &HashSet<usize>,
) -> [(&'static str, Vec<String>); 2] {
    let has_handed_in = |it: &&Listed| it.timing.is_some_and(|it| it.is_submitted);
    let absent = gradebook
        .students()
        .iter()
        .filter(|it| !rows.contains(&it.row));
    let (missing, absent): (Vec<_>, Vec<_>) = absent.partition(has_handed_in);
    let labels = |them: Vec<&Listed>| them.iter().map(|it| label(&it.name, &it.id)).collect();
    let title = match class.count(|it| it.piece.is_group_upload && it.piece.team.is_none()) {
        0 => "Handed in nothing",
        _ => "No upload of their own; Canvas gives them any mark of their group",
    };
    [
        (title, labels(absent)),
        (
            "Handed in by the sheet, but not in the download",
            labels(missing),
        ),
    ]
}

/// `share` of `max`, rounded to hundredths but never above `max`: Moodle silently skips such a grade.
fn scale(share: f64, max: f64) -> f64 {
    // `f64` may hold an exact half as a little less, and it should still round up.
    const NUDGE: f64 = 1e-6;
    let most = max * 100.0;
    (share * most + NUDGE).round().min((most + NUDGE).floor()) / 100.0
}
