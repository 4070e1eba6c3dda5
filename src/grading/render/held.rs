//! The terminal's list of held marks, and how to settle them.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use crate::grading::model::names::one_line;
use crate::grading::model::{Class, Concern, Mark, Remedy};
use crate::text;
use crate::ui::{Lines, Tone};

/// The class page has them all.
const MOST_REASONS: usize = 15;
const MOST_NAMES: usize = 3;

/// Work that only waits for its marker is left to the list of the marking.
pub fn add(lines: &mut Lines, class: &Class, adjustments: &Path) {
    let held = class
        .marks
        .iter()
        .flat_map(|mark| mark.concerns.iter().map(move |it| (mark, it)));
    let held: Vec<(&Mark, &Concern)> = held.filter(|(_, it)| !it.is_routine()).collect();
    let Some(&(first, concern)) = held.iter().min_by_key(|(_, it)| it.remedy()) else {
        return;
    };

    // Students who are held for the same reason share a line.
    let (mut reasons, mut positions) = (Vec::<(String, Vec<&Mark>)>::new(), HashMap::new());
    for &(mark, concern) in &held {
        let words = one_line(&concern.to_string());
        let at = *positions.entry(words.clone()).or_insert(reasons.len());
        reasons.extend((at == reasons.len()).then_some((words, Vec::new())));
        reasons[at].1.push(mark);
    }
    let count = class.count(|mark| !mark.concerns.iter().all(Concern::is_routine));
    lines.gap().heading(format!("Needs a look ({count}):"));
    for (words, marks) in reasons.iter().take(MOST_REASONS) {
        let names = marks
            .iter()
            .take(MOST_NAMES)
            .map(|mark| mark.student.label());
        let mut names = names.collect::<Vec<_>>().join(", ");
        names.extend(
            (marks.len() > MOST_NAMES).then(|| format!(" and {} more", marks.len() - MOST_NAMES)),
        );
        let words: String = words.chars().take(500).collect();
        lines.add_indented(Tone::Plain, "  ", format!("{names}: {words}"));
    }
    if let more @ 1.. = reasons.len().saturating_sub(MOST_REASONS) {
        lines.faint(format!(
            "  … and {}, in report.html",
            text::count(more, "more reason")
        ));
    }

    // A number that is pasted without thought would be a wrong mark, so the examples have none.
    let points = match concern.remedy() {
        Remedy::Judge => "0,I have read your code.",
        Remedy::GiveDays => "late DAYS,I have checked when your work came.",
        Remedy::SetMark => "set MARK,I have marked your work myself.",
        Remedy::Mend => return,
    };
    let mut id = one_line(&first.student.id);
    if id.contains([',', '"']) {
        id = format!("\"{}\"", id.replace('"', "\"\""));
    }
    let file = adjustments.display();
    lines.gap().advice(format!(
        "To settle a mark, give the student a row in {file}, and run this again:"
    ));
    lines.add_indented(
        Tone::Plain,
        "  ",
        format!("student,points,reason\n{id},{points}"),
    );
    let remedies: BTreeSet<_> = held.iter().map(|(_, it)| it.remedy()).collect();
    remedies
        .into_iter()
        .filter_map(Remedy::in_words)
        .for_each(|it| lines.faint(it));
}
