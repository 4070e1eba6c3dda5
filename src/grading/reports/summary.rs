//! What the terminal says when the reports are written.

use std::path::Path;

use super::class::{Class, Standing, one_line};
use super::gradebook::Account;
use crate::grading::result::Status;
use crate::text;
use crate::ui::{Lines, Tone};

/// The most students that one list names. The page names them all.
const LONGEST_LIST: usize = 10;

pub fn render(
    class: &Class,
    gradebook: Option<&Account>,
    warnings: &[String],
    adjust_in: &Path,
    out: &Path,
    written: &[&str],
) -> Lines {
    let mut lines = of_class(class);
    lines.gap();
    lines.append(how_to_settle(class, adjust_in));
    lines.gap();
    lines.append(adjustments(class));
    if let Some(account) = gradebook {
        lines.gap();
        lines.add(Tone::Heading, &account.headline);
        for (title, students) in &account.lists {
            add_list(&mut lines, title, students);
        }
    }
    lines.gap();
    for warning in warnings {
        lines.add(Tone::Advice, format!("warning: {warning}"));
    }
    lines.gap();
    lines.add(
        Tone::Plain,
        format!("In {}: {}", out.display(), written.join(", ")),
    );
    lines
}

/// How many have each status, and who needs a look.
fn of_class(class: &Class) -> Lines {
    let mut lines = Lines::default();
    let statuses = [
        Standing::Is(Status::Graded),
        Standing::Adjusted,
        Standing::Is(Status::Review),
        Standing::Is(Status::Unreadable),
        Standing::Is(Status::Error),
    ];
    let counts = statuses.map(|status| (class.count(|it| it.standing() == status), status.name()));
    let late = (
        class.count(|member| member.lateness.arrival.is_late()),
        "of them late",
    );
    let counts = counts
        .into_iter()
        .chain([late])
        .filter(|&(count, _)| count > 0);
    let counts: Vec<String> = counts
        .map(|(count, what)| format!("{count} {what}"))
        .collect();
    let submissions = text::count(class.members.len(), "submission");
    if counts.is_empty() {
        lines.add(Tone::Heading, format!("{submissions}."));
    } else {
        lines.add(
            Tone::Heading,
            format!("{submissions}: {}.", counts.join(", ")),
        );
    }
    let concerns = class.members.iter().filter_map(|member| {
        let (label, status) = (member.label(), member.standing().name());
        Some(format!(
            "{label}, {status}: {}",
            one_line(member.concerns().first()?)
        ))
    });
    add_list(&mut lines, "Needs a look", &concerns.collect::<Vec<_>>());
    lines
}

fn how_to_settle(class: &Class, file: &Path) -> Lines {
    let mut lines = Lines::default();
    let mut members = class.members.iter();
    if let Some(member) = members.find(|it| it.standing() == Standing::Is(Status::Review)) {
        let (file, id) = (file.display(), one_line(&member.student().id));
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

/// Every row, however many: this is where a number that was meant otherwise shows.
fn adjustments(class: &Class) -> Lines {
    let mut lines = Lines::default();
    let count: usize = class.members.iter().map(|it| it.adjustments.len()).sum();
    if count == 0 {
        return lines;
    }
    lines.add(Tone::Heading, format!("Adjustments ({count}):"));
    for member in &class.members {
        for step in &member.adjustments {
            let age = if step.is_current {
                ""
            } else {
                ", in a row for an earlier submission"
            };
            let row = format!(
                "{}: {}{age}: {}",
                member.label(),
                step.in_words(),
                step.reason
            );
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
