//! Which marks go into the gradebook: the final ones, where they undo nothing that a person typed.

use std::collections::{BTreeMap, HashSet};

use itertools::Itertools;
use serde::Serialize;

use crate::grading::lms::{Cell, Gradebook};
use crate::grading::model::names::team_id;
use crate::grading::model::{Class, CourseSystem, Decisions, Listed, Mark};
use crate::text;

/// The marks to write into the gradebook, and what the reports say about them.
#[derive(Serialize)]
pub struct Booking {
    /// The marks on the gradebook's scale, by the index of the sheet's row.
    #[serde(skip)]
    pub marks: BTreeMap<usize, f64>,
    pub headline: String,
    pub notes: Vec<String>,
    pub lists: Vec<List>,
}

/// A title, and the students to whom it applies.
type List = (&'static str, Vec<String>);

/// What to do with one student's cell.
enum Action {
    /// Write the first mark. The second is the one that it replaces, if any.
    Write(f64, Option<f64>),
    /// The gradebook has the mark already. Importing it again could undo a change that was made since the export.
    Present,
    /// The cell stays as it is, for this reason.
    Kept(String),
    /// There is no final mark to write.
    Held,
}

/// Chooses the marks that go into `gradebook`, and notes them in `decisions`. With `overwrite`, marks that people
/// typed are replaced too.
pub fn book(
    class: &Class,
    gradebook: &Gradebook,
    decisions: &mut Decisions,
    overwrite: bool,
) -> Booking {
    let key = |listed: &Listed| format!("{} {}", gradebook.column(), listed.id);
    // Canvas lists a group's work under whichever member uploaded last, so its marks are noted under the group's
    // name.
    let key_of =
        |mark: &Mark, listed| match mark.piece.is_unlisted_group() && !mark.piece.is_absent() {
            true => format!("{} {}", gradebook.column(), team_id(&mark.piece.name)),
            false => key(listed),
        };
    let (mut actions, mut blocked) = (Vec::new(), HashSet::new());
    for mark in &class.marks {
        let Some(listed) = &mark.student.listed else {
            continue;
        };
        let ours = decisions.booked.entry(key_of(mark, listed)).or_default();
        let cell = gradebook.cell(listed);
        if let Cell::Mark(cell) = cell {
            // Once the gradebook shows one of our marks, only a person can bring back an earlier one.
            ours.drain(..ours.iter().position(|&mark| mark == cell).unwrap_or(0));
        }
        let action = action_for(mark, &cell, gradebook.max(), ours, overwrite);
        if let (Action::Present, Cell::Mark(cell), []) = (&action, cell, &ours[..]) {
            ours.push(cell);
        }
        // Canvas gives any member's mark to the whole group. So if one member's cell has to stay, no member's mark
        // may be written.
        let is_shared = mark.piece.is_group_upload && gradebook.system() == CourseSystem::Canvas;
        if is_shared && matches!(action, Action::Kept(_)) {
            blocked.insert(&mark.piece.id);
        }
        actions.push((mark, listed, action));
    }

    let rows: HashSet<usize> = actions.iter().map(|(_, listed, _)| listed.row).collect();
    let mut without_mark = gradebook.students().iter().collect_vec();
    without_mark.retain(|listed| !rows.contains(&listed.row) && !class.is_partial);
    // Any student without a mark here may be in a Canvas group that no sheet lists. If a person has typed a mark for
    // one of them, writing the group's mark could replace it.
    let all_ours = decisions.booked.values().flatten().copied().collect_vec();
    let is_typed = |listed: &&&Listed| {
        let cell = gradebook.cell(listed);
        matches!(cell, Cell::Mark(mark) if !all_ours.contains(&mark))
    };
    let at_risk = without_mark.iter().find(is_typed).filter(|_| !overwrite);

    let mut unsettled = Vec::from_iter(without_mark.iter().map(|&listed| (key(listed), listed)));
    let (mut kept, mut replaced) = (Vec::new(), Vec::new());
    let (mut marks, mut present) = (BTreeMap::new(), 0);
    for (mark, listed, action) in &actions {
        let who = listed.label();
        match *action {
            Action::Write(..) if blocked.contains(&mark.piece.id) => {
                kept.push(format!("{who}: Canvas would replace another member's cell"));
            }
            Action::Write(..)
                if let Some(other) = at_risk
                    && mark.piece.is_unlisted_group() =>
            {
                kept.push(format!(
                    "{who}: Canvas would replace the mark of {}, if they are in this group. Give \
                     --groups, or --overwrite",
                    other.label()
                ));
            }
            Action::Write(new, old) => {
                marks.insert(listed.row, new);
                replaced.extend(old.map(|old| format!("{who}: {old} is now {new}")));
                let ours = decisions.booked.entry(key_of(mark, listed)).or_default();
                ours.push(new);
                ours.dedup();
            }
            Action::Present => present += 1,
            Action::Kept(ref why) => kept.push(format!("{who}: {why}")),
            Action::Held => unsettled.push((key_of(mark, listed), listed)),
        }
    }
    decisions.booked.retain(|_, ours| !ours.is_empty());

    let withdrawn = unsettled.iter().filter_map(|(key, listed)| {
        let earlier = decisions.booked.get(key)?.last()?;
        Some(format!("{}: {earlier}", listed.label()))
    });
    let mut lists = vec![
        ("Left as they were", kept),
        ("Marks that replace another", replaced),
        (
            "Marks of an earlier gradebook.csv that no longer stand",
            withdrawn.collect(),
        ),
    ];
    lists.extend(absentees(class, &without_mark));
    lists.retain(|(_, students)| !students.is_empty());
    let (count, column) = (text::count(marks.len(), "mark"), gradebook.column());
    let rest = match present {
        0 => String::new(),
        _ => format!(", and leaves out {present} that the gradebook has already"),
    };
    let mut headline = format!("gradebook.csv has {count} for `{column}`{rest}.");
    let (out_of, max) = (f64::from(class.scheme.max()), gradebook.max());
    if out_of != max && !class.marks.is_empty() {
        headline += &format!(" Marks out of {out_of} are scaled to its {max}.");
    }
    Booking {
        marks,
        headline,
        notes: gradebook.notes().to_vec(),
        lists,
    }
}

/// What to do with the `cell` of this mark's student, which is out of `max`. `ours` are the marks that Patience has
/// put in the cell before, oldest first.
fn action_for(mark: &Mark, cell: &Cell, max: f64, ours: &[f64], overwrite: bool) -> Action {
    let out_of = f64::from(mark.piece.scheme.max());
    let Some(total) = mark.total().filter(|_| mark.is_final() && out_of > 0.0) else {
        return Action::Held;
    };
    let new = scale(f64::from(total) / out_of, max);
    match *cell {
        Cell::Empty => Action::Write(new, None),
        // The cell has the right mark, but a later one of ours may have been imported since this export.
        Cell::Mark(old) if old == new && ours.len() > 1 && ours[0] == old => {
            Action::Write(new, None)
        }
        Cell::Mark(old) if old == new => Action::Present,
        Cell::Mark(old) if overwrite || ours.contains(&old) => Action::Write(new, Some(old)),
        Cell::Mark(old) => Action::Kept(format!(
            "has {old}, which Patience did not write. To replace it with {new}, give --overwrite"
        )),
        Cell::Excused => Action::Kept("is excused".into()),
        Cell::Locked => Action::Kept("the grade is locked".into()),
        Cell::Text(ref text) => Action::Kept(format!("the cell holds `{text}`")),
    }
}

/// Sorts the gradebook's `students` who have no mark into two lists: those who handed in nothing, and those whose
/// work is missing from this download.
fn absentees(class: &Class, students: &[&Listed]) -> [List; 2] {
    let (mut absent, mut missing) = (Vec::new(), Vec::new());
    for student in students {
        let is_submitted = student.timing.is_some_and(|timing| timing.is_submitted);
        match is_submitted || class.once_handed_in.contains(&student.row) {
            true => missing.push(student.label()),
            false => absent.push(student.label()),
        }
    }
    let title = match class.count(|mark| mark.piece.is_unlisted_group()) {
        0 => "Handed in nothing",
        _ => "No upload of their own; Canvas gives them any mark of their group",
    };
    [
        (title, absent),
        ("Handed in, but not in this download", missing),
    ]
}

/// `share` of `max`, rounded to hundredths but never above `max`: Moodle silently skips such a grade.
fn scale(share: f64, max: f64) -> f64 {
    // `f64` may hold an exact half as a little less, and it should still round up.
    const NUDGE: f64 = 1e-6;
    let most = max * 100.0;
    (share * most + NUDGE).round().min((most + NUDGE).floor()) / 100.0
}
