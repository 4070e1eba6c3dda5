//! What the terminal says when the reports are written.

use itertools::Itertools;

use super::criteria::MarkingOverview;
use super::overview::Overview;
use super::{changes, class_page, held_list};
use crate::grading::model::names::one_line;
use crate::grading::model::{Class, Mark};
use crate::grading::record::{ADJUSTMENTS, FEEDBACK_ZIP, GRADEBOOK, GRADES, Record};
use crate::text;
use crate::ui::{Lines, Tone};

/// The most students that one list names. The page names them all.
const LONGEST_LIST: usize = 10;

pub fn render(overview: &Overview) -> Lines {
    let Overview { class, record, .. } = *overview;
    let mut lines = changes::describe(class, &record.decisions.shown);
    lines.heading(headline(class));
    let adjustments = record.options.reports.adjustments.clone();
    let adjustments = adjustments.unwrap_or(record.out.join(ADJUSTMENTS));
    held_list::add(&mut lines, class, &record.out, &adjustments);
    let ignored = &record.facts.download.ignored;
    add_list(&mut lines, "Ignored in the download", ignored);
    add_list(&mut lines, "Adjustments", &adjustments_in_words(class));
    if let Some(marking) = &overview.marking() {
        add_marking(lines.gap(), marking, record);
    }
    let mut written = vec![class_page::FILE, GRADES, "feedback/", FEEDBACK_ZIP, "code/"];
    if let Some(booking) = overview.booking {
        written.push(GRADEBOOK);
        lines.gap().heading(&booking.headline);
        lines.faint(booking.notes.iter().map(|note| one_line(note)).join("\n"));
        for (title, students) in &booking.lists {
            add_list(&mut lines, title, students);
        }
    }
    lines.gap().advice(overview.notes().join("\n"));
    let (out, written) = (record.out.display(), written.join(", "));
    lines.gap().plain(format!("In {out}: {written}"));
    let ready = class.count(|mark| mark.is_final());
    let are = if ready == 1 { "is" } else { "are" };
    let (tone, rest) = match class.marks.len() - ready {
        0 => (Tone::Good, "none waits".into()),
        1 => (Tone::Advice, "1 waits".into()),
        held => (Tone::Advice, format!("{held} wait")),
    };
    let ready = text::count(ready, "mark");
    lines.add(tone, format!("{ready} {are} final, and {rest}."));
    lines
}

/// A line that says how many submissions there are, and how many marks have each status.
fn headline(class: &Class) -> String {
    // The statuses are listed in the order of their enum, with `adjusted` after `graded`.
    let rank = |mark: &&Mark| (mark.status() as u8, mark.is_adjusted());
    let marks = class.marks.iter().sorted_by_key(rank);
    let counts = marks.map(Mark::status_in_words).dedup_with_count();
    let late = class.count(|mark| mark.lateness.arrival.is_late());
    let counts: Vec<String> = (counts.chain([(late, "of them late".into())]))
        .filter(|&(count, _)| count > 0)
        .map(|(count, what)| format!("{count} {what}"))
        .collect();
    let pieces = class.pieces().count();
    let mut all = text::count(pieces, "submission");
    if pieces < class.marks.len() {
        all += &format!(" for {} students", class.marks.len());
    }
    let colon = if counts.is_empty() { "" } else { ": " };
    format!("{all}{colon}{}.", counts.join(", "))
}

fn adjustments_in_words(class: &Class) -> Vec<String> {
    let mut all = Vec::new();
    for mark in &class.marks {
        let (label, effects) = (mark.student.label(), mark.adjustments.iter());
        all.extend(effects.map(|it| format!("{label}: {}: {}", it.in_words(), it.reason)));
    }
    all
}

fn add_marking(lines: &mut Lines, marking: &MarkingOverview, record: &Record) {
    let criteria = marking.criteria.iter().map(|(name, _)| name).join(", ");
    let folder = record.marking_folder();
    lines.heading(format!("Marking of {criteria}, in {}:", folder.display()));
    lines.add_indented(Tone::Plain, "  ", marking.markers.join("\n"));
    add_list(lines, "Not marked yet", &marking.unmarked);
    if !marking.unmarked.is_empty() {
        let out = record.out.display();
        lines.faint(format!("Mark them with `patience mark {out} --as NAME`. Or fill in the sheets, and run `report`."));
    }
}

fn add_list(lines: &mut Lines, title: &str, items: &[String]) {
    if !items.is_empty() {
        lines.gap().heading(format!("{title} ({}):", items.len()));
    }
    for item in items.iter().take(LONGEST_LIST) {
        lines.add_indented(Tone::Plain, "  ", text::excerpt(item, 1));
    }
    if let more @ 1.. = items.len().saturating_sub(LONGEST_LIST) {
        lines.faint(format!("  … and {more} more, listed in report.html"));
    }
}
