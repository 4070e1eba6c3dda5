//! The compiler's errors and warnings, as a beginner sees them.

use crate::course::Location;
use crate::runner::{CompileFailure, CompilerWarning, Culprit};
use crate::text;
use crate::ui::{Lines, Tone};

const SHOWN_WARNINGS: usize = 3;

/// Why `exercise` could not be tested, followed by the first error in the compiler's own words.
pub fn describe(exercise: &str, failure: &CompileFailure) -> Lines {
    let summary = match &failure.culprit {
        Culprit::Exercise { name } if name == exercise => {
            let path = failure.place.as_ref().map_or("", |it| &it.path);
            match path.rsplit_once('/') {
                Some((_, file)) if path.contains(&format!("/{name}/src/")) => {
                    format!("{file} does not compile.")
                }
                _ => format!("{name}.rs does not compile."),
            }
        }
        Culprit::Exercise { name } => {
            format!("{exercise} needs {name}.rs, which does not compile. Mend that file first.")
        }
        Culprit::ChangedInterface => String::from(
            "The tests or the given code need something that your file lacks, or has in another form.\n\
             Each public name, parameter, result type and `derive` must be as the stub asks.",
        ),
        Culprit::Unknown => String::from("The compiler could not finish with this code."),
    };
    let mut lines = Lines::new(Tone::Bad, summary);
    lines.gap().append(first_error(failure));
    lines
}

/// The first error in the compiler's own words, with the tip on it and the number of other errors.
pub fn first_error(failure: &CompileFailure) -> Lines {
    let errors = failure.each_error();
    let (headline, details) = errors[0].split_once('\n').unwrap_or((errors[0], ""));
    let mut lines = Lines::new(Tone::Bad, headline);
    // The tip goes right under the headline, where a short screen still has it in view.
    lines.append(advice(failure));
    lines.plain(without_libraries(details).trim_end());
    let more = errors.len() - 1;
    if more > 0 {
        let is_cut = more + 1 == CompileFailure::MAX_ERRORS || failure.errors.contains("\n… and ");
        let about = if is_cut { "at least " } else { "" };
        let more = text::count(more, "more error");
        lines.gap().faint(format!(
            "Mend this first. The compiler found {about}{more}."
        ));
    }
    lines
}

/// The tip on the first error, or no lines if there is none.
pub fn advice(failure: &CompileFailure) -> Lines {
    let advice = failure.advice.as_ref().map(|it| format!("Tip: {it}"));
    Lines::new(Tone::Advice, advice.unwrap_or_default())
}

/// An error's `details` without quoted library code, and without lists of the types that implement a trait.
pub(super) fn without_libraries(details: &str) -> String {
    let is_list = |line: &str| line.contains("other types implement trait");
    let lines = Vec::from_iter(details.split_inclusive('\n'));
    let mut kept = String::new();
    for part in lines.chunk_by(|_, next| !next.starts_with(char::is_alphabetic)) {
        let path = part.get(1).and_then(|it| it.trim().strip_prefix("--> "));
        let is_outside = path.is_some_and(|path| Location::in_course(path, 1).is_none());
        let mut shown = part;
        if is_outside {
            let says_nothing = is_list(part[0]) || part[0].trim_end().ends_with("defined here");
            shown = &part[..usize::from(!says_nothing)];
        }
        // A note can run over several lines. Those after the first are indented further than any line that starts
        // with `|` or `=`.
        let continues_note =
            |next: &str| next.starts_with("        ") && !next.trim().starts_with(['|', '=']);
        for note in shown.chunk_by(|_, next| continues_note(next)) {
            if !is_list(note[0]) {
                kept.extend(note.iter().copied());
            }
        }
    }
    kept
}

/// Adds the first few `warnings`. rustc's help is left out, as it mostly says how to silence them.
pub fn add_warnings(lines: &mut Lines, warnings: &[CompilerWarning]) {
    if warnings.is_empty() {
        return;
    }
    lines
        .gap()
        .heading("The compiler warns of what may be the cause:");
    for warning in warnings.iter().take(SHOWN_WARNINGS) {
        lines.advice(format!("warning: {}", warning.message));
        let (line, source) = (warning.place.line, text::excerpt(&warning.source, 1));
        lines.plain(format!("  line {line}: {source}"));
    }
    if let Some(more @ 1..) = warnings.len().checked_sub(SHOWN_WARNINGS) {
        lines.faint(format!("It has {}.", text::count(more, "more warning")));
    }
}
