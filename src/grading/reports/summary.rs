//! What the terminal says when the reports are written.

use std::path::Path;

use super::class::{ClassReport, FinalStatus, one_line};
use super::gradebook::FilledGradebook;
use crate::grading::result::Status;
use crate::text;
use crate::ui::{Lines, Tone};

/// The most students that one list names. The page names them all.
const LONGEST_LIST: usize = 10;

pub fn render(
    class: &ClassReport,
    ignored: &[String],
    gradebook: Option<&FilledGradebook>,
    warnings: &[String],
    adjust_in: &Path,
    out: &Path,
    written: &[&str],
) -> Lines {
    let mut lines = overview(class);
    add_list(&mut lines, "Ignored in the download", ignored);
    lines.gap();
    lines.append(how_to_settle(class, adjust_in));
    lines.gap();
    lines.append(adjustments(class));
    if let Some(filled) = gradebook {
        lines.gap();
        lines.add(Tone::Heading, &filled.headline);
        for note in &filled.notes {
            lines.add(Tone::Faint, one_line(note));
        }
        for (title, students) in &filled.lists {
            add_list(&mut lines, title, students);
        }
    }
    lines.gap();
    for warning in warnings {
        lines.add(Tone::Advice, format!("warning: {}", one_line(warning)));
    }
    lines.gap();
    lines.add(
        Tone::Plain,
        format!("In {}: {}", out.display(), written.join(", ")),
    );
    lines
}

/// How many have each status, and who needs a look.
fn overview(class: &ClassReport) -> Lines {
    let mut lines = Lines::default();
    let statuses = [
        FinalStatus::Is(Status::Graded),
        FinalStatus::Adjusted,
        FinalStatus::Is(Status::Review),
        FinalStatus::Is(Status::Unreadable),
        FinalStatus::Is(Status::Error),
    ];
    let counts =
        statuses.map(|status| (class.count(|it| it.final_status() == status), status.name()));
    let late = class.count(|report| report.lateness.arrival.is_late());
    let counts: Vec<String> = (counts.into_iter().chain([(late, "of them late")]))
        .filter(|&(count, _)| count > 0)
        .map(|(count, what)| format!("{count} {what}"))
        .collect();
    let mut headline = text::count(class.reports.len(), "submission");
    if !counts.is_empty() {
        headline += &format!(": {}", counts.join(", "));
    }
    lines.add(Tone::Heading, headline + ".");
    let concerns = class.reports.iter().filter_map(|report| {
        let (label, status) = (report.label(), report.final_status().name());
        let concern = one_line(report.concerns().first()?);
        Some(format!("{label}, {status}: {concern}"))
    });
    add_list(&mut lines, "Needs a look", &concerns.collect::<Vec<_>>());
    lines
}

fn how_to_settle(class: &ClassReport, file: &Path) -> Lines {
    let mut lines = Lines::default();
    let mut reports = class.reports.iter();
    if let Some(report) = reports.find(|it| it.final_status() == FinalStatus::Is(Status::Review)) {
        let (file, id) = (file.display(), one_line(&report.student().id));
        let id = if id.contains([',', '"']) {
            format!("\"{}\"", id.replace('"', "\"\""))
        } else {
            id
        };
        lines.add(
            Tone::Advice,
            format!("To clear a review, give the student a row in {file}, and run this again:"),
        );
        let example = format!("student,points,reason\n{id},0,I have read your code.");
        lines.add_indented(Tone::Plain, "  ", example);
        lines.add(
            Tone::Faint,
            "As points, 0 keeps the mark, +5 or -2.5 changes it, and `set 90` sets it.",
        );
    }
    lines
}

/// Lists every row, so that the instructor notices a number that was added instead of set.
fn adjustments(class: &ClassReport) -> Lines {
    let mut lines = Lines::default();
    let count: usize = class.reports.iter().map(|it| it.adjustments.len()).sum();
    if count == 0 {
        return lines;
    }
    lines.add(Tone::Heading, format!("Adjustments ({count}):"));
    for report in &class.reports {
        for effect in &report.adjustments {
            let age = match effect.is_current {
                true => "",
                false => ", in a row for an earlier submission",
            };
            let (label, what) = (report.label(), effect.in_words());
            let row = format!("{label}: {what}{age}: {}", effect.reason);
            lines.add_indented(Tone::Plain, "  ", text::excerpt(&row, 1));
        }
    }
    lines.add(
        Tone::Faint,
        "A bare number changes the mark by that much. To set a mark, write it like `set 90`.",
    );
    lines
}

fn add_list(lines: &mut Lines, title: &str, items: &[String]) {
    if items.is_empty() {
        return;
    }
    lines.gap();
    lines.add(Tone::Heading, format!("{title} ({}):", items.len()));
    for item in items.iter().take(LONGEST_LIST) {
        lines.add_indented(Tone::Plain, "  ", text::excerpt(item, 1));
    }
    if items.len() > LONGEST_LIST {
        let more = items.len() - LONGEST_LIST;
        lines.add(
            Tone::Faint,
            format!("  … and {more} more, listed in report.html"),
        );
    }
}
