//! What is said about the files and the lines of a submission.

use std::collections::BTreeMap;

use derive_more::Display;

use super::addresses::{hold_anchor, rule_anchor};
use crate::course::{EXERCISES, Location};
use crate::grading::model::{Clippy, Concern, ExerciseResult, Piece, Sources};
use crate::grading::render::comments::{Comments, file_with_line};
use crate::grading::render::feedback;
use crate::grading::render::holds::{self, Target};
use crate::runner::{CompileFailure, Culprit, Failure};
use crate::text;
use crate::ui::Lines;

/// What a note is about. The notes under a line are shown in this order. `Display` gives the class in `code.css`.
#[derive(Clone, Copy, Display, PartialEq, Eq, PartialOrd, Ord)]
#[display(rename_all = "lowercase")]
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
    /// The file's key in the [`Sources`].
    pub file: String,
    /// The line's number, from 1. There is none if the note is about the whole file.
    pub line: Option<usize>,
    pub headline: String,
    /// Small print after the headline, such as the name of a lint, or why a hold matters.
    pub origin: String,
    pub details: Lines,
    /// The HTML id by which links lead to this note.
    pub anchor: Option<String>,
}

/// A [`Note::file`] and a [`Note::line`].
type Place = (String, Option<usize>);

/// Makes a note of each comment on a line, each hold that has a place, each compile error, each failed rule and each
/// of clippy's findings.
pub fn collect(
    piece: &Piece,
    comments: &Comments,
    holds: &[&Concern],
    code: &Sources,
) -> Vec<Note> {
    let mut notes = Vec::new();
    for comment in &comments.on_lines {
        if let Some(file) = code.file_named(&comment.file) {
            let place = (file.key(), Some(comment.line));
            notes.push(Note::new(Topic::Comment, place, &comment.text));
        }
    }
    for (number, concern) in holds.iter().enumerate() {
        let place = match holds::target(concern) {
            Target::Line(file, line) if let Some(file) = file_with_line(file, line, code) => {
                (file.key(), Some(line))
            }
            Target::Line(..) if let Some(first) = code.files.first() => (first.key(), None),
            Target::Exercise(name) => (name.into(), None),
            _ => continue,
        };
        let mut note = Note::new(Topic::Hold, place, &concern.to_string());
        (note.origin, note.anchor) = (holds::why(concern).into(), Some(hold_anchor(number)));
        notes.push(note);
    }
    for exercise in piece.exercises() {
        if let Some(failure) = &exercise.compile_failure {
            add_errors(&mut notes, &exercise.name, failure, code);
        }
        add_failures(&mut notes, exercise, code);
    }
    if let Some(Clippy::Ran { files }) = piece.clippy() {
        for file in files {
            for finding in &file.findings {
                let place = (file.exercise.clone(), Some(finding.line));
                let mut note = Note::new(Topic::Clippy, place, &finding.message);
                note.origin = finding.lint.trim_start_matches("clippy::").into();
                note.details.plain(&finding.details);
                notes.push(note);
            }
        }
    }
    notes
}

impl Note {
    fn new(topic: Topic, (file, line): Place, headline: &str) -> Note {
        Note {
            topic,
            file,
            line,
            headline: headline.into(),
            origin: String::new(),
            details: Lines::default(),
            anchor: None,
        }
    }
}

/// The place that `location` points to, if it is in one of the student's files.
fn locate(location: &Location, code: &Sources) -> Option<Place> {
    let rest = location.path.strip_prefix(EXERCISES)?.strip_prefix('/')?;
    let file = code.files.iter().find(|file| {
        let in_package = rest.strip_prefix(&file.exercise);
        let in_src = in_package.and_then(|it| it.strip_prefix("/src/"));
        in_src.or(rest.strip_prefix("src/")) == Some(&file.path)
    })?;
    Some((file.key(), Some(location.line)))
}

fn add_errors(notes: &mut Vec<Note>, exercise: &str, failure: &CompileFailure, code: &Sources) {
    let culprit = match &failure.culprit {
        Culprit::Exercise { name } => name,
        Culprit::ChangedInterface | Culprit::Unknown => exercise,
    };
    for error in failure.each_error() {
        let (headline, details) = error.split_once('\n').unwrap_or((error, ""));
        let location = details.lines().find_map(place_in);
        let place = location.and_then(|it| locate(&it, code));
        let place = place.unwrap_or((culprit.into(), None));
        let mut note = Note::new(Topic::Error, place, headline);
        if failure.culprit == Culprit::ChangedInterface {
            note.origin = "the tests or the given code no longer fit this file".into();
        }
        note.details.plain(details.trim_end());
        // Every exercise that needs a broken file has that file's errors.
        if !notes.contains(&note) {
            notes.push(note);
        }
    }
}

fn add_failures(notes: &mut Vec<Note>, exercise: &ExerciseResult, code: &Sources) {
    let mut unwritten = BTreeMap::<_, usize>::new();
    for (at, rule) in exercise.rules.iter().enumerate() {
        if rule.passed || feedback::is_uncompiled(exercise, rule) {
            continue;
        }
        let case = rule.failed_case.as_ref();
        let place = case.and_then(|case| place_of(&case.failure, code));
        // If the reference stood in for that file, the line may be one of the reference's.
        let place = place.filter(|(file, _)| !exercise.stood_in.contains(file));
        let place = place.unwrap_or((exercise.name.clone(), None));
        if feedback::is_unwritten(rule) {
            *unwritten.entry(place).or_default() += 1;
            continue;
        }
        let mut note = Note::new(Topic::Failure, place, &feedback::in_words(rule));
        note.origin = if rule.hidden { "hidden test" } else { "" }.into();
        note.anchor = Some(rule_anchor(&exercise.name, at));
        note.details.faint(format!("Test: {}", rule.name));
        match feedback::explanation_of(rule) {
            Some(explanation) => note.details.append(explanation),
            None => note.details.plain("No details were kept of this failure."),
        }
        notes.push(note);
    }
    for (place, count) in unwritten {
        let (rules, name) = (text::count(count, "rule"), &exercise.name);
        let headline = format!("Not written yet: {rules} of {name} reached a `todo!`.");
        notes.push(Note::new(Topic::Failure, place, &headline));
    }
}

fn place_of(failure: &Failure, code: &Sources) -> Option<Place> {
    let location = failure.place.as_ref()?;
    // A place at line 1 with no traced line stands for the whole file, as after a whole game that went wrong.
    locate(location, code).filter(|_| location.line > 1 || !failure.trace.line.is_empty())
}

/// Reads the compiler's `  --> exercises/src/stack.rs:40:9`. A stored result has its errors only as text.
fn place_in(line: &str) -> Option<Location> {
    let mut parts = line.trim_start().strip_prefix("--> ")?.rsplitn(3, ':');
    let line = parts.nth(1)?.parse().ok()?;
    Location::in_course(parts.next()?, line)
}
