//! What the terminal says when the reports are written.

use std::path::Path;

use super::class::{Class, one_line};
use super::gradebook::Account;
use crate::explain::{Lines, Tone};
use crate::marks::result::Status;
use crate::text;

/// The most students that one list names. The page names them all.
const LONGEST_LIST: usize = 10;

pub fn render(
    class: &Class,
    gradebook: Option<&Account>,
    warnings: &[String],
    out: &Path,
    written: &[&str],
) -> Lines {
    let mut lines = of_class(class);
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
        Status::Graded,
        Status::Review,
        Status::Unreadable,
        Status::Error,
    ];
    let counts =
        statuses.map(|status| (class.count(|it| it.result.status == status), status.name()));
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
        let (label, status) = (member.label(), member.result.status.name());
        Some(format!(
            "{label}, {status}: {}",
            one_line(member.concerns().first()?)
        ))
    });
    add_list(&mut lines, "Needs a look", &concerns.collect::<Vec<_>>());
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
