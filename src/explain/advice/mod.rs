//! Advice for a beginner on a compile error, from the tables in this folder.
//!
//! The first row that fits an error gives the advice. Wrong advice is worse than none, so a row's
//! conditions are narrow, and an error that the compiler explains well enough has no row. Only
//! the first error gets advice. One in the tests or the given code has rows of its own, as advice on
//! how to write that line would mislead.
//!
//! To add a row, write its example and run `cargo test --lib advice`: a failure prints the error's
//! four parts. Tie `source` to the span, keep `say` within 170 characters, and add near misses to
//! `tests.rs`. If a new rustc rewords an error, its row stops fitting, and the same test names it.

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

/// A test reads every table and pattern, so the `ok()`s in this file hide nothing.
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
    /// Whether it is for an error in the code that uses the student's file, and not in that file.
    #[serde(default)]
    is_in_caller: bool,
    message: Option<String>,
    label: Option<String>,
    notes: Option<String>,
    source: Option<String>,
    /// Must not be found in any of the four. Here each line starts with its field, as in `label: `.
    unless: Option<String>,
    /// `$name` stands for what a group `(?P<name>…)` has matched.
    say: String,
    /// Whether the compiler's `help:` leads another way than `say`, and is left out.
    #[serde(default)]
    hides_help: bool,
    /// Programs whose first error gets this row's advice.
    #[cfg_attr(not(test), allow(dead_code))]
    examples: Vec<String>,
}

pub fn add_tip(failure: &mut CompileFailure) {
    let is_in_caller = matches!(failure.culprit, Culprit::ChangedInterface);
    let error = failure.first_error.take();
    let Some((row, advice)) = error.and_then(|error| on(&error, is_in_caller)) else {
        return;
    };
    failure.advice = Some(advice);
    // In a caller, the compiler's help would change what is not the student's.
    if row.hides_help || is_in_caller {
        let end = failure
            .errors
            .find("\nerror")
            .unwrap_or(failure.errors.len());
        let first = without_help(&failure.errors[..end]);
        failure.errors.replace_range(..end, &first);
    }
}

fn on(error: &Diagnostic, is_in_caller: bool) -> Option<(&'static Row, String)> {
    let error = with_own_notes(error);
    ROWS.iter()
        .filter(|row| row.is_in_caller == is_in_caller)
        .find_map(|row| Some((row, row.advice_on(&error)?)))
}

/// The compiler writes a help as a part of its own, as a note under the code, or beside the code.
fn without_help(error: &str) -> String {
    let lines = Vec::from_iter(error.lines());
    let parts = lines.chunk_by(|_, next| {
        !next.starts_with(char::is_alphabetic) && !next.trim().starts_with("= ")
    });
    let is_help = |part: &&[&str]| part[0].trim_start_matches([' ', '=']).starts_with("help:");
    let mut kept = Vec::new();
    for line in parts.filter(|part| !is_help(part)).flatten() {
        let is_label = line.trim_start().starts_with('|');
        kept.push(
            line.split_once(" help: ")
                .filter(|_| is_label)
                .map_or(*line, |(start, _)| start),
        );
    }
    while kept
        .pop_if(|line| line.trim_matches([' ', '|']).is_empty())
        .is_some()
    {}
    kept.join("\n") + "\n"
}

/// Adds what a row cannot work out: that the missing name is in the same file, outside this module,
/// and that the exercise is a single file.
fn with_own_notes(error: &Diagnostic) -> Diagnostic {
    let mut noted = error.clone();
    if let Some(item) = import_from_own_file(error) {
        noted.notes += &format!("\nthis file has `{item}`");
    }
    if error
        .place
        .iter()
        .any(|it| it.path.starts_with("exercises/src/"))
    {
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
