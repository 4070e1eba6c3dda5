//! Which hints fit a failure, and how many of them a student has seen.

use anyhow::Result;

use super::State;
use crate::course::{Course, CourseFiles, Exercise, Work, completed};
use crate::explain::notation;
use crate::files;
use crate::runner::ExerciseVerdict;
use crate::source::outline::{Keyword, Outline};
use crate::ui::{Lines, Tone};

/// The hints of one function, if it has any, and then those of its whole exercise.
pub struct Hints<'a> {
    course: &'a Course,
    name: &'a str,
    all: Vec<Hint>,
}

struct Hint {
    /// The function or the exercise that it is about, as a key of [`State::hints_seen`].
    topic: String,
    /// Its place among the hints on that topic, from 1.
    number: usize,
    paragraph: Lines,
}

impl<'a> Hints<'a> {
    pub fn new(course: &'a Course, exercise: &'a Exercise, function: Option<&str>) -> Hints<'a> {
        let name = &exercise.name;
        let (mut all, mut title) = (Vec::new(), name.clone());
        let function = function.and_then(|it| exercise.function_hints.get_key_value(it));
        if let Some((function, texts)) = function {
            let topic = format!("{name}::{function}");
            all = numbered(texts, &topic, &format!("`{function}` in {name}"));
            title += " as a whole, not just this function";
        }
        all.extend(numbered(&exercise.hints, name, &title));
        Hints { course, name, all }
    }

    pub fn total(&self) -> usize {
        self.all.len()
    }

    /// How many hints come before the first one that the student has not seen.
    pub fn seen(&self) -> usize {
        let seen = State::load(self.course).hints_seen;
        let is_seen = |hint: &&Hint| {
            seen.get(&hint.topic)
                .is_some_and(|&last| last >= hint.number)
        };
        self.all.iter().take_while(is_seen).count()
    }

    /// Records that the first `count` hints have been seen.
    pub fn see(&self, count: usize) -> Result<()> {
        State::update(self.course, |state| {
            for hint in self.all.iter().take(count) {
                let seen = state.hints_seen.entry(hint.topic.clone()).or_default();
                *seen = hint.number.max(*seen);
            }
        })
    }

    /// A paragraph for each of the first `count` hints.
    pub fn paragraphs(&self, count: usize) -> Vec<Lines> {
        if self.all.is_empty() {
            let name = self.name;
            let none =
                format!("{name} has no hints for this. The docs in its file give the rules.");
            return vec![Lines::new(Tone::Plain, none)];
        }
        let shown = self.all.iter().take(count);
        shown.map(|hint| hint.paragraph.clone()).collect()
    }

    /// What asking again would bring, after `count` hints.
    pub fn offer_after(&self, count: usize) -> Option<&'static str> {
        Some(match self.all.get(count)?.number {
            1 => "Ask again for hints about the whole exercise.",
            _ => "Ask again for the next hint.",
        })
    }
}

fn numbered(texts: &[String], topic: &str, title: &str) -> Vec<Hint> {
    let hint = |(number, text)| {
        let heading = format!("Hint {number} of {} for {title}", texts.len());
        let mut paragraph = Lines::new(Tone::Advice, heading);
        paragraph.plain(text);
        Hint {
            topic: topic.into(),
            number,
            paragraph,
        }
    };
    (1..).zip(texts).map(hint).collect()
}

/// The function that the first failure or the compile error belongs to, if that function has hints of its own.
pub fn failing_function(
    course_files: &CourseFiles,
    work: &Work,
    exercise: &Exercise,
    verdict: &ExerciseVerdict,
) -> Option<String> {
    if exercise.function_hints.is_empty() {
        return None;
    }
    let own = exercise.tree_in(&completed(work, &course_files.stubs));
    let around = verdict.place().and_then(|place| {
        let outline = Outline::of(own.get(&place.path)?);
        let item = outline.item_at(place.line)?;
        (item.keyword == Keyword::Fn).then(|| item.name.clone())
    });
    // A failure in a helper that the student has added belongs to the function that is tested.
    let mut stubs = exercise.files_in(&course_files.stubs);
    let is_given =
        |name: &String| stubs.any(|(_, stub)| Outline::of(stub).defines(Keyword::Fn, name));
    let has_hints = |name: &String| exercise.function_hints.contains_key(name);
    if let Some(function) = around.filter(is_given) {
        return Some(function).filter(has_hints);
    }
    let named = notation::functions_named_in(&verdict.first_failure()?.0.sentence);
    named.map(String::from).find(has_hints)
}

/// The best guess without a compiler: the first function on disk that has hints, and still has a `todo!`.
pub fn unwritten_function(course: &Course, exercise: &Exercise) -> Option<String> {
    let on_disk = exercise.files_on_disk(&course.root).ok()?;
    on_disk.iter().find_map(|file| {
        let source = files::read_text(&course.root.join(exercise.path_of(file))).ok()?;
        let outline = Outline::of(&source);
        let mut unwritten = outline.functions().filter(|it| outline.is_unwritten(it));
        let function = unwritten.find(|it| exercise.function_hints.contains_key(&it.name))?;
        Some(function.name.clone())
    })
}
