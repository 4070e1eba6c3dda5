//! The terminal's list of held marks, and how to settle them.

use std::path::Path;

use itertools::Itertools;

use crate::grading::model::names::one_line;
use crate::grading::model::{Class, Concern, Mark, Remedy};
use crate::text;
use crate::ui::{Lines, Tone};

/// The most reasons that the terminal lists. The class page has them all.
const MOST_REASONS: usize = 15;
/// The most students that are named for one reason.
const MOST_NAMES: usize = 3;

/// Adds the reasons for which marks are held, and an example of a row that settles one. Work that only waits for its
/// marker is left out, as the summary of the marking lists it.
pub fn add(lines: &mut Lines, class: &Class, out: &Path, adjustments: &Path) {
    let count = class.count(Mark::needs_a_look);
    if count == 0 {
        return;
    }

    // Students who are held for the same reason share a line.
    let mut worded = Vec::new();
    for mark in &class.marks {
        worded.extend(mark.holds().map(|concern| (concern.to_string(), mark)));
    }
    let by_reason = worded.iter().cloned().into_group_map();
    let reasons = worded.iter().map(|(words, _)| words).unique().collect_vec();
    lines.gap().heading(format!("Needs a look ({count}):"));
    for &words in reasons.iter().take(MOST_REASONS) {
        let labels = by_reason[words].iter().map(|mark| mark.student.label());
        let mut names = labels.take(MOST_NAMES).join(", ");
        if let more @ 1.. = by_reason[words].len().saturating_sub(MOST_NAMES) {
            names += &format!(" and {more} more");
        }
        let words: String = one_line(words).chars().take(500).collect();
        lines.add_indented(Tone::Plain, "  ", format!("{names}: {words}"));
    }
    if let more @ 1.. = reasons.len().saturating_sub(MOST_REASONS) {
        let more = text::count(more, "more reason");
        lines.faint(format!("  … and {more}, in report.html"));
    }

    // The example is for the student who is easiest to settle, and for whom it would do no harm to paste it.
    let hardest_remedy = |mark: &Mark| mark.holds().map(Concern::remedy).max();
    let fitting = (class.marks.iter()).filter(|it| !it.holds().any(Concern::is_seldom_accepted));
    let held = fitting.filter_map(|mark| Some((mark, hardest_remedy(mark)?)));
    let Some((easiest, remedy)) = held.min_by_key(|&(_, remedy)| remedy) else {
        return;
    };
    // The examples say `DAYS` and `MARK`, as a number that is pasted without thought would give a wrong mark.
    let points = match remedy {
        Remedy::Judge => "0,I have read your code.",
        Remedy::GiveDays => "late DAYS,I have checked when your work came.",
        Remedy::SetMark => "set MARK,I have marked your work myself.",
        Remedy::Mend => return,
    };
    let mut id = one_line(&easiest.student.id);
    if id.contains([',', '"']) {
        id = format!("\"{}\"", id.replace('"', "\"\""));
    }
    let (file, max) = (adjustments.display(), class.scheme.max());
    lines.gap().advice(format!(
        "To settle these in your browser, run `patience mark {}`.\n\
         Or give the student a row in {file}, and run this again. Marks are out of {max}.",
        out.display()
    ));
    let example = format!("student,points,reason\n{id},{points}");
    lines.add_indented(Tone::Plain, "  ", example);
    lines.faint(remedies(class).join("\n"));
}

/// What can be typed to settle the marks that are held.
pub fn remedies(class: &Class) -> Vec<&'static str> {
    let holds = class.marks.iter().flat_map(Mark::holds);
    let remedies = holds.map(Concern::remedy).sorted().dedup();
    remedies.filter_map(Remedy::in_words).collect()
}
