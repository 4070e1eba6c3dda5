//! What is said about a submission, sorted by file and line.

use std::collections::BTreeMap;

use super::addresses::{hold_anchor, rule_anchor};
use crate::course::{EXERCISES, Location};
use crate::grading::model::{
    Clippy, Concern, ExerciseResult, Piece, RuleResult, SourceFile, Sources,
};
use crate::grading::render::comments::{Comments, file_with_line};
use crate::grading::render::feedback;
use crate::grading::render::holds::{self, Target};
use crate::runner::{CompileFailure, Culprit};
use crate::text;
use crate::ui::{Lines, Tone};

/// What a note is about. The notes under a line are shown in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    Comment,
    Hold,
    Error,
    Failure,
    Clippy,
}

#[derive(PartialEq)]
pub struct Note {
    pub topic: Topic,
    /// The line's number, from 1. There is none if the note is about the whole file.
    pub line: Option<usize>,
    pub headline: String,
    /// Small print after the headline, such as the name of a lint, or why a hold matters.
    pub origin: String,
    pub details: Lines,
    /// The HTML id by which links lead to this note.
    pub anchor: Option<String>,
}

/// The notes on each file, by its [`SourceFile::key`].
pub type Notes = BTreeMap<String, Vec<Note>>;

struct Collector<'a> {
    files: &'a [SourceFile],
    notes: Notes,
}

/// Makes a note of each comment on a line, each hold that has a place, each compile error, each failed rule and each
/// of clippy's findings.
pub fn collect(piece: &Piece, comments: &Comments, holds: &[&Concern], sources: &Sources) -> Notes {
    let (files, notes) = (&sources.files[..], Notes::new());
    let mut collector = Collector { files, notes };
    for comment in &comments.on_lines {
        let note = Note::new(Topic::Comment, Some(comment.line), &comment.text);
        if let Some(file) = files.iter().find(|it| it.name() == comment.file) {
            collector.add(&file.key(), note);
        }
    }
    for (number, concern) in holds.iter().enumerate() {
        let (file, line) = match holds::target(concern) {
            Target::Line(file, line) => {
                let file = file_with_line(file, line, sources);
                (
                    file.or(files.first()).map(SourceFile::key),
                    file.map(|_| line),
                )
            }
            Target::Exercise(name) => (Some(name.into()), None),
            Target::Nothing => continue,
        };
        let mut note = Note::new(Topic::Hold, line, &concern.to_string());
        (note.origin, note.anchor) = (holds::why(concern).into(), Some(hold_anchor(number)));
        collector.add(&file.unwrap_or_default(), note);
    }
    for exercise in piece.exercises() {
        if let Some(failure) = &exercise.compile_failure {
            collector.add_errors(&exercise.name, failure);
        }
        collector.add_failures(exercise);
    }
    if let Some(Clippy::Ran { files }) = piece.clippy() {
        for file in files {
            for finding in &file.findings {
                let mut note = Note::new(Topic::Clippy, Some(finding.line), &finding.message);
                note.origin = finding.lint.trim_start_matches("clippy::").into();
                note.details.plain(&finding.details);
                collector.add(&file.exercise, note);
            }
        }
    }
    collector.notes
}

impl Note {
    fn new(topic: Topic, line: Option<usize>, headline: &str) -> Note {
        Note {
            topic,
            line,
            headline: headline.into(),
            origin: String::new(),
            details: Lines::default(),
            anchor: None,
        }
    }
}

impl Collector<'_> {
    fn add(&mut self, key: &str, note: Note) {
        let notes = self.notes.entry(key.into()).or_default();
        // Every exercise that needs a broken file has that file's errors.
        if note.topic != Topic::Error || !notes.contains(&note) {
            notes.push(note);
        }
    }

    /// The file's key and the line that `place` points to. If that is in none of the student's files, it gives the
    /// key `fallback` and no line.
    fn locate(&self, place: Option<&Location>, fallback: &str) -> (String, Option<usize>) {
        let found = place.and_then(|place| {
            let rest = place.path.strip_prefix(EXERCISES)?.strip_prefix('/')?;
            let file = self.files.iter().find(|file| {
                let in_package = rest.strip_prefix(&file.exercise);
                let in_src = in_package.and_then(|it| it.strip_prefix("/src/"));
                in_src.or(rest.strip_prefix("src/")) == Some(&file.path)
            })?;
            Some((file.key(), Some(place.line)))
        });
        found.unwrap_or((fallback.into(), None))
    }

    fn add_errors(&mut self, exercise: &str, failure: &CompileFailure) {
        let culprit = match &failure.culprit {
            Culprit::Exercise { name } => name,
            Culprit::ChangedInterface | Culprit::Unknown => exercise,
        };
        let lines = Vec::from_iter(failure.errors.lines());
        for error in lines.chunk_by(|_, next| !next.starts_with("error")) {
            let place = error.iter().find_map(|line| place_in(line));
            let (file, line) = self.locate(place.as_ref(), culprit);
            let mut note = Note::new(Topic::Error, line, error[0]);
            if failure.culprit == Culprit::ChangedInterface {
                note.origin = "the tests or the given code no longer fit this file".into();
            }
            note.details.plain(error[1..].join("\n").trim_end());
            self.add(&file, note);
        }
    }

    fn add_failures(&mut self, exercise: &ExerciseResult) {
        let mut unwritten = BTreeMap::<_, usize>::new();
        let failed = exercise
            .rules
            .iter()
            .enumerate()
            .filter(|(_, rule)| !rule.passed);
        for (at, rule) in failed.filter(|(_, rule)| !feedback::is_uncompiled(exercise, rule)) {
            let failure = rule.failed_case.as_ref().map(|case| &case.failure);
            // A place at line 1 with no traced line stands for the whole file, as after a whole game that went wrong.
            let place = failure.and_then(|failure| {
                failure
                    .place
                    .as_ref()
                    .filter(|place| place.line > 1 || !failure.trace.line.is_empty())
            });
            let (file, line) = match self.locate(place, &exercise.name) {
                // The reference stood in for that file, so the line may be one of the reference's.
                (file, _) if exercise.stood_in.contains(&file) => (exercise.name.clone(), None),
                found => found,
            };
            match feedback::is_unwritten(rule) {
                true => *unwritten.entry((file, line)).or_default() += 1,
                false => {
                    let anchor = Some(rule_anchor(&exercise.name, at));
                    self.add(
                        &file,
                        Note {
                            anchor,
                            ..failure_note(rule, line)
                        },
                    );
                }
            }
        }
        for ((file, line), count) in unwritten {
            let (rules, name) = (text::count(count, "rule"), &exercise.name);
            let headline = format!("Not written yet: {rules} of {name} reached a `todo!`.");
            self.add(&file, Note::new(Topic::Failure, line, &headline));
        }
    }
}

fn failure_note(rule: &RuleResult, line: Option<usize>) -> Note {
    let mut note = Note::new(Topic::Failure, line, &feedback::in_words(rule));
    note.origin = if rule.hidden { "hidden test" } else { "" }.into();
    note.details = Lines::new(Tone::Faint, format!("Test: {}", rule.name));
    match feedback::explanation_of(rule) {
        Some(explanation) => note.details.append(explanation),
        None => note.details.plain("No details were kept of this failure."),
    }
    note
}

/// Reads the compiler's `  --> exercises/src/stack.rs:40:9`.
fn place_in(line: &str) -> Option<Location> {
    let mut parts = line.trim_start().strip_prefix("--> ")?.rsplitn(3, ':');
    let line = parts.nth(1)?.parse().ok()?;
    Location::in_course(parts.next()?, line)
}
