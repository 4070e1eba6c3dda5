//! Saying where to look: in the student's code, and in the test.

use crate::course::Location;
use crate::runner::{Excerpt, Failure, Helper, Lead, Quoted};
use crate::text;
use crate::ui::{Lines, Tone};

/// How many more leads are named after the first place.
const FURTHER_LEADS: usize = 2;
/// A test of up to this many lines has only one statement, so it is clear where it stopped.
const SHORT_TEST: usize = 3;

/// The first place to look at: the exact line at fault, or else the first lead, or else the file.
pub fn first(failure: &Failure) -> Lines {
    let (trace, mut lines) = (&failure.trace, Lines::default());
    let Some(place) = &failure.place else {
        return lines;
    };
    match trace.trail.first() {
        _ if failure.is_unwritten() => lines.heading(format!("Write it at {place}")),
        _ if !trace.line.is_empty() => {
            lines.heading(format!("Look at {place}"));
            lines.plain(format!("    {}", trace.line));
        }
        Some(lead) => {
            let (function, helpers) = (&lead.function, helpers(lead, place));
            lines.heading(format!("Look at `{function}` ({place}){helpers}."));
        }
        // A failure that is traced to no function is stored with line 1.
        None if place.line == 1 => lines.heading(format!("Look at {}", place.path)),
        None => lines.heading(format!("Look at {place}")),
    }
    lines
}

/// A sentence on the leads that [`first`] did not name. The likeliest comes first, and after it those with helpers
/// are preferred.
pub fn others(failure: &Failure) -> Lines {
    let Some(place) = failure.place.as_ref().filter(|_| !failure.is_unwritten()) else {
        return Lines::default();
    };
    let has_line = !failure.trace.line.is_empty();
    let mut leads = Vec::from_iter(failure.trace.trail.iter().skip(usize::from(!has_line)));
    if let Some(rest) = leads.get_mut(1..) {
        rest.sort_by_key(|it| it.helpers.is_empty());
    }
    let describe = |lead: &&Lead| {
        let name = named(&lead.function, &lead.place, place);
        format!("at {name}{}", helpers(lead, place))
    };
    match Vec::from_iter(leads.iter().take(FURTHER_LEADS).map(describe)).join("; and ") {
        all if all.is_empty() => Lines::default(),
        all if has_line => Lines::new(Tone::Plain, format!("Look also {all}.")),
        all => Lines::new(Tone::Plain, format!("If that is right, look {all}.")),
    }
}

/// A clause such as ", which calls your `worth` (line 8)", or an empty text if `lead` has no helpers.
fn helpers(lead: &Lead, seen_from: &Location) -> String {
    let name = |helper: &Helper| named(&helper.name, &helper.place, seen_from);
    let names = text::listed(lead.helpers.iter().map(name));
    match lead.helpers.iter().all(|it| it.is_called) {
        _ if names.is_empty() => names,
        true => format!(", which calls your {names}"),
        false => format!(", which relies on your {names}"),
    }
}

/// `name` with its place. The path is left out if it is that of `seen_from`.
fn named(name: &str, place: &Location, seen_from: &Location) -> String {
    match place.path == seen_from.path {
        true => format!("`{name}` (line {})", place.line),
        false => format!("`{name}` ({place})"),
    }
}

/// Where the test is, and its lines. A `>` marks the check that failed.
pub fn test(excerpts: &[Excerpt]) -> Lines {
    let mut lines = Lines::default();
    for excerpt in excerpts {
        lines.faint(heading(excerpt));
        let (margin, mut previous) = (margin(excerpt), None);
        for (number, line) in &excerpt.lines {
            if previous.replace(*number).is_some_and(|it| number - it > 1) {
                lines.faint("     ⋮");
            }
            let row = format!("{number:>4} | {}", line.get(margin..).unwrap_or(""));
            match excerpt.failed == Some(*number) {
                true => lines.bad(format!(">{}", row.trim_end())),
                false => lines.plain(format!(" {}", row.trim_end())),
            }
        }
    }
    lines
}

fn heading(excerpt: &Excerpt) -> String {
    let Excerpt { path, lines, .. } = excerpt;
    let line = excerpt.failed.or(lines.first().map(|(number, _)| *number));
    let place = line.map_or(path.clone(), |line| format!("{path}:{line}"));
    let colon = if lines.is_empty() { "." } else { ":" };
    match excerpt.of {
        Quoted::Test if excerpt.failed.is_none() && lines.len() > SHORT_TEST => {
            format!("The test is at {place}. It stopped at one of these lines:")
        }
        Quoted::Test => format!("The test is at {place}{colon}"),
        Quoted::Helper => format!("It uses this, at {place}{colon}"),
        Quoted::Arguments => format!("The arguments are in {path}{colon}"),
        Quoted::Input if lines.is_empty() => format!("The input is {path}, which is empty."),
        Quoted::Input => format!("The input is {path}:"),
    }
}

/// How many spaces to leave out at the start of each line. Arguments and input keep theirs.
fn margin(excerpt: &Excerpt) -> usize {
    let is_code = matches!(excerpt.of, Quoted::Test | Quoted::Helper);
    let written = excerpt.lines.iter().filter(|(_, line)| !line.is_empty());
    let indents = written.map(|(_, line)| line.len() - line.trim_start_matches(' ').len());
    indents.min().filter(|_| is_code).unwrap_or(0)
}
