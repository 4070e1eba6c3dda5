//! Reading the compiler's errors and warnings from its JSON output.

use std::ops::Range;
use std::path::Path;

use serde::Deserialize;

use crate::course::Location;
use crate::source::outline::Edit;

/// Errors about the crates that we supply, which may mean a damaged cache.
const CRATE_LOADING_CODES: [&str; 7] = [
    "E0460", "E0461", "E0462", "E0463", "E0464", "E0514", "E0786",
];

/// An error or a warning from the compiler.
#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic {
    pub is_error: bool,
    /// The code of the error or the name of the lint, such as `E0308` or `unused_variables`. Errors of syntax have
    /// none.
    pub code: String,
    /// The first line, without the level and the code.
    pub message: String,
    /// What the compiler writes under the code that it objects to.
    pub label: String,
    /// The other labels, notes and help, a line each. Code that the compiler suggests follows its help.
    pub notes: String,
    /// The source lines that the compiler points at, joined into one, with the offending code between `‹` and `›`.
    pub source: String,
    /// The whole diagnostic, as the compiler wrote it.
    pub text: String,
    /// The line that it is about, if that is in the course.
    pub place: Option<Location>,
    /// The file and the bytes of each piece of code in the course that it is about.
    pub spans: Vec<(String, Range<usize>)>,
    /// The first change to the file that it suggests.
    pub fix: Vec<Edit>,
    /// Whether the cause may lie outside the code: in the cache, the linker or the disk.
    pub may_be_the_machine: bool,
}

/// Why a build has failed.
#[derive(Clone)]
pub struct CompileErrors {
    pub failed_crate: Crate,
    /// The errors, of which there is at least one.
    pub errors: Vec<Diagnostic>,
}

/// One of the two sides of a test program: the code under test, or the tests.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Crate {
    Code,
    Tests,
}

#[derive(Deserialize)]
struct RustcMessage {
    level: String,
    message: String,
    rendered: Option<String>,
    code: Option<ErrorCode>,
    spans: Vec<Span>,
    children: Vec<RustcMessage>,
}

#[derive(Deserialize)]
struct ErrorCode {
    code: String,
}

#[derive(Deserialize)]
struct Span {
    file_name: String,
    line_start: usize,
    byte_start: usize,
    byte_end: usize,
    is_primary: bool,
    label: Option<String>,
    suggested_replacement: Option<String>,
    text: Vec<SpanLine>,
    expansion: Option<Box<Expansion>>,
}

/// One source line of a span. The columns count characters, from 1.
#[derive(Deserialize)]
struct SpanLine {
    text: String,
    highlight_start: usize,
    highlight_end: usize,
}

#[derive(Deserialize)]
struct Expansion {
    span: Span,
}

impl Diagnostic {
    /// The messages in the compiler's `output`, with `folder` removed from their paths.
    pub fn read_all(output: &str, folder: &Path) -> Vec<Diagnostic> {
        let prefix = format!("{}{}", folder.display(), std::path::MAIN_SEPARATOR);
        let messages = output
            .lines()
            .filter_map(|line| serde_json::from_str::<RustcMessage>(line).ok());
        let diagnostics = messages.filter_map(|message| {
            let is_error = message.level.starts_with("error");
            let is_summary =
                message.spans.is_empty() && message.message.starts_with("aborting due to");
            let primary = message.spans.iter().find(|span| span.is_primary);
            // An error inside one of std's macros names the macro's call only in a second span.
            let is_in_course = |span: &&Span| span.place().is_some();
            let call = message
                .spans
                .iter()
                .find(is_in_course)
                .filter(|_| primary.filter(is_in_course).is_none());
            let primary = call.or(primary);
            let place = primary.and_then(Span::place);
            let mut text = message
                .rendered
                .clone()
                .unwrap_or_default()
                .replace(&prefix, "");
            if let (Some(_), Some(arrow), Some(second)) =
                (call, text.find("--> "), text.find("::: "))
            {
                text.replace_range(arrow.min(second)..second + ":::".len(), "-->");
            }
            let fix = message.fix();
            let notes = message.notes();
            let code = message.code.map(|it| it.code).unwrap_or_default();
            let is_about_a_crate = CRATE_LOADING_CODES.contains(&&*code);
            ((is_error || message.level == "warning") && !is_summary).then(|| Diagnostic {
                is_error,
                code,
                message: message.message,
                label: primary.and_then(|it| it.label.clone()).unwrap_or_default(),
                notes,
                source: primary.map(Span::marked_source).unwrap_or_default(),
                text,
                fix,
                may_be_the_machine: place.is_none() || is_about_a_crate,
                place,
                spans: (message.spans.iter().filter(|span| span.is_primary))
                    .filter_map(Span::in_course)
                    .collect(),
            })
        });
        diagnostics.collect()
    }

    /// An error in our own words, for when the compiler gave none.
    pub fn error(what_happened: &str) -> Diagnostic {
        Diagnostic {
            is_error: true,
            code: String::new(),
            message: what_happened.into(),
            label: String::new(),
            notes: String::new(),
            source: String::new(),
            text: format!("error: {what_happened}\n"),
            place: None,
            spans: Vec::new(),
            fix: Vec::new(),
            may_be_the_machine: false,
        }
    }
}

impl RustcMessage {
    fn fix(&self) -> Vec<Edit> {
        let edit = |span: &Span| {
            Some((
                span.byte_start..span.byte_end,
                span.suggested_replacement.clone()?,
            ))
        };
        let mut fixes = self
            .children
            .iter()
            .map(|child| Vec::from_iter(child.spans.iter().filter_map(edit)));
        fixes.find(|edits| !edits.is_empty()).unwrap_or_default()
    }

    fn notes(&self) -> String {
        let primary = self.spans.iter().position(|span| span.is_primary);
        let others = (0..)
            .zip(&self.spans)
            .filter(|(at, _)| Some(*at) != primary);
        let mut notes = Vec::from_iter(others.filter_map(|(_, span)| span.label.clone()));
        for child in &self.children {
            let spans = child.spans.iter();
            let suggested = spans.filter_map(|span| span.suggested_replacement.as_deref());
            let mut parts = vec![&*child.message];
            parts.extend(suggested.map(str::trim).filter(|code| !code.is_empty()));
            notes.push(parts.join(" "));
        }
        notes.join("\n")
    }
}

impl Span {
    /// The span's file and bytes, if it is in the course. For code that a macro wrote, they are those of the macro's
    /// call.
    fn in_course(&self) -> Option<(String, Range<usize>)> {
        let outer = self
            .expansion
            .as_ref()
            .and_then(|expansion| expansion.span.in_course());
        let own = Location::in_course(&self.file_name, 1);
        outer.or(own.map(|place| (place.path, self.byte_start..self.byte_end)))
    }

    /// The text for [`Diagnostic::source`]. For code inside a library's macro, it is that of the macro's call.
    fn marked_source(&self) -> String {
        if let Some(expansion) = &self.expansion
            && Location::in_course(&self.file_name, self.line_start).is_none()
        {
            return expansion.span.marked_source();
        }
        let mark = |line: &mut String, column: usize, mark| {
            let at = line.char_indices().nth(column.saturating_sub(1));
            line.insert(at.map_or(line.len(), |(at, _)| at), mark);
        };
        let mut lines = Vec::from_iter(self.text.iter().map(|line| line.text.clone()));
        if let [.., last] = &self.text[..] {
            mark(&mut lines[self.text.len() - 1], last.highlight_end, '›');
            mark(&mut lines[0], self.text[0].highlight_start, '‹');
        }
        Vec::from_iter(lines.iter().map(|line| line.trim())).join(" ")
    }

    /// The span's first line, if it is in the course. For code that a macro wrote, it is the line of the macro's call.
    fn place(&self) -> Option<Location> {
        let outer = self
            .expansion
            .as_ref()
            .and_then(|expansion| expansion.span.place());
        outer.or_else(|| Location::in_course(&self.file_name, self.line_start))
    }
}
