//! Advice for a beginner on a compile error, from the tables in this folder.
//!
//! The first row that fits an error gives the advice. Wrong advice is worse than none, so a row's
//! conditions are narrow, and an error that the compiler explains well enough has no row. Only
//! the first error gets advice. Errors in the tests or the given code have rows of their own, as the
//! student cannot change those lines, and advice on how to write them would mislead.
//!
//! To add a row:
//! 1. Write its example, and run `cargo test --lib advice`. The failing test prints the error's
//!    `message`, `label`, `notes` and `source`.
//! 2. Write patterns for those. In `source`, the code that the compiler points at is between `‹` and `›`,
//!    so tie the pattern to these marks. Keep `say` within 170 characters.
//! 3. In `tests.rs`, add similar errors that must not get the advice.
//!
//! If a new rustc rewords an error, its row stops fitting, and the same test names the row's example.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex_lite::{Captures, Regex};
use serde::Deserialize;

use crate::runner::compile::Diagnostic;
use crate::runner::{CompileFailure, Culprit};

const TABLES: [&str; 8] = [
    include_str!("interface.toml"),
    include_str!("places.toml"),
    include_str!("syntax.toml"),
    include_str!("names.toml"),
    include_str!("methods.toml"),
    include_str!("options.toml"),
    include_str!("types.toml"),
    include_str!("ownership.toml"),
];
/// How much of each part of an error is searched, as a student's line can be of any length.
const MAX_BYTES: usize = 4000;

/// The rows of all tables, in order. A test checks that every table and pattern is valid, so the `ok()`s in this file
/// hide no error.
static ROWS: LazyLock<Vec<Row>> = LazyLock::new(|| {
    let tables = TABLES.iter().filter_map(|it| toml::from_str(it).ok());
    tables.flat_map(|table: Table| table.row).collect()
});

#[derive(Deserialize)]
struct Table {
    row: Vec<Row>,
}

/// `message`, `label`, `notes` and `source` are regular expressions. Each must be found in the
/// [`Diagnostic`]'s field of the same name. `^` and `$` match at every line.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Row {
    /// The error's code, or several with `|` between them. Without it, the error must have none.
    #[serde(default)]
    code: String,
    /// Whether the row is for an error in the tests or the given code, and not in the student's own file.
    #[serde(default)]
    is_in_caller: bool,
    message: Option<String>,
    label: Option<String>,
    notes: Option<String>,
    source: Option<String>,
    /// A pattern that must not be found in any of those four fields. It is searched for in their joined text, where
    /// each line starts with the name of its field, as in `label: `.
    unless: Option<String>,
    /// The advice. `$name` stands for what a group `(?P<name>…)` has matched.
    say: String,
    /// Whether to leave out the compiler's `help:`, because it contradicts `say`.
    #[serde(default)]
    hides_help: bool,
    /// Programs whose first error gets this row's advice.
    #[cfg_attr(not(test), allow(dead_code))]
    examples: Vec<String>,
}

/// Sets `failure.advice` if a row fits its first error, and removes the compiler's help where that would mislead.
pub fn add_tip(failure: &mut CompileFailure) {
    let is_in_caller = matches!(failure.culprit, Culprit::ChangedInterface);
    let error = failure.first_error.take();
    let Some((row, advice)) = error.and_then(|error| find_advice(&error, is_in_caller)) else {
        return;
    };
    failure.advice = Some(advice);
    // In the tests or the given code, the compiler's help suggests changing code that is not the student's.
    if row.hides_help || is_in_caller {
        let first = failure.each_error()[0];
        let (end, first) = (first.len(), without_help(first));
        failure.errors.replace_range(..end, &first);
    }
}

/// The first row that fits `error`, and its advice with the names filled in.
fn find_advice(error: &Diagnostic, is_in_caller: bool) -> Option<(&'static Row, String)> {
    let error = with_own_notes(error);
    ROWS.iter()
        .filter(|row| row.is_in_caller == is_in_caller)
        .find_map(|row| Some((row, row.advice_on(&error)?)))
}

/// The text of one `error` without the compiler's help. A help can be a section of its own, a note under the code, or
/// a label beside the code.
fn without_help(error: &str) -> String {
    let lines = Vec::from_iter(error.lines());
    let parts = lines.chunk_by(|_, next| {
        !next.starts_with(char::is_alphabetic) && !next.trim().starts_with("= ")
    });
    let is_help = |part: &&[&str]| part[0].trim_start_matches([' ', '=']).starts_with("help:");
    let mut kept = Vec::new();
    for line in parts.filter(|part| !is_help(part)).flatten() {
        let is_label = line.trim_start().starts_with('|');
        match line.split_once(" help: ") {
            Some((start, _)) if is_label => kept.push(start),
            _ => kept.push(line),
        }
    }
    let is_blank = |line: &mut &str| line.trim_matches([' ', '|']).is_empty();
    while kept.pop_if(is_blank).is_some() {}
    kept.join("\n") + "\n"
}

/// A copy of `error` with extra notes, so that a row's `notes` pattern can test two more facts: that the missing name
/// is elsewhere in the same file, and that the error is in the shared library, where a student cannot add files.
fn with_own_notes(error: &Diagnostic) -> Diagnostic {
    let mut noted = error.clone();
    if let Some(item) = import_from_own_file(error) {
        noted.notes += &format!("\nthis file has `{item}`");
    }
    let path = error.place.as_ref().map_or("", |it| &it.path);
    if path.starts_with("exercises/src/") {
        noted.notes += "\nonly the exercise files are built";
    }
    noted
}

/// The path, within the error's own file, of an item that the compiler suggests importing.
fn import_from_own_file(error: &Diagnostic) -> Option<&str> {
    let (_, file) = error.place.as_ref()?.path.rsplit_once("src/")?;
    let module = match file.strip_suffix(".rs")? {
        "lib" | "main" => String::new(),
        file => file.trim_end_matches("/mod").replace('/', "::") + "::",
    };
    let (_, import) = error.notes.split_once(&format!("use crate::{module}"))?;
    Some(import.split_once(';')?.0)
}

impl Row {
    /// The row's advice, if all its conditions hold for `error`.
    fn advice_on(&self, error: &Diagnostic) -> Option<String> {
        self.code.split('|').find(|code| *code == error.code)?;
        let parts = [
            ("message", &self.message, &error.message),
            ("label", &self.label, &error.label),
            ("notes", &self.notes, &error.notes),
            ("source", &self.source, &error.source),
        ];
        let (mut groups, mut whole) = (BTreeMap::new(), String::new());
        for (field, pattern, text) in parts {
            let text = &text[..text.floor_char_boundary(MAX_BYTES)];
            whole.extend(text.lines().map(|line| format!("{field}: {line}\n")));
            let Some(pattern) = pattern else { continue };
            let pattern = compile(pattern)?;
            let found = pattern.captures(text)?;
            for name in pattern.capture_names().flatten() {
                groups.extend(found.name(name).map(|it| (name.to_string(), it.as_str())));
            }
        }
        if let Some(unless) = &self.unless
            && compile(unless)?.is_match(&whole)
        {
            return None;
        }
        let fill = |name: &Captures| groups.get(&name[1]).copied().unwrap_or("$");
        Some(compile(r"\$(\w+)")?.replace_all(&self.say, fill).into())
    }
}

fn compile(pattern: &str) -> Option<Regex> {
    Regex::new(&format!("(?m){pattern}")).ok()
}

#[cfg(test)]
mod tests;
