//! Which hints fit a failure, and how many of them a student has seen.

use anyhow::Result;

use super::State;
use crate::course::{Course, CourseFiles, Exercise, Work, completed};
use crate::explain::notation;
use crate::runner::ExerciseVerdict;
use crate::source::outline::{Keyword, Outline};
use crate::ui::{Lines, Tone};

/// The hints of one function, if it has any, and then those of its file.
pub struct Hints<'a> {
    course: &'a Course,
    name: &'a str,
    topics: Vec<Topic<'a>>,
}

/// One list of hints: those of a function, or those of the whole exercise.
struct Topic<'a> {
    title: String,
    /// The key under which [`State`] stores how many of these hints have been seen.
    key: String,
    hints: &'a [String],
}

impl<'a> Hints<'a> {
    pub fn new(course: &'a Course, exercise: &'a Exercise, function: Option<&str>) -> Hints<'a> {
        let name = &exercise.name;
        let function = function.and_then(|it| exercise.function_hints.get_key_value(it));
        let function = function.map(|(function, hints)| Topic {
            title: format!("`{function}` in {name}"),
            key: format!("{name}::{function}"),
            hints,
        });
        let file = Topic {
            title: match function {
                Some(_) => format!("{name} as a whole, not just this function"),
                None => name.clone(),
            },
            key: name.clone(),
            hints: &exercise.hints,
        };
        let topics = function.into_iter().chain([file]).collect();
        Hints {
            course,
            name,
            topics,
        }
    }

    pub fn total(&self) -> usize {
        self.topics.iter().map(|topic| topic.hints.len()).sum()
    }

    /// How many hints come before the first one that the student has not seen.
    pub fn seen(&self) -> usize {
        let state = State::load(self.course);
        let hints = self.numbered();
        let seen = hints.take_while(|(topic, number)| *number <= state.hints_seen(&topic.key));
        seen.count()
    }

    /// Whether hint number `count` is the function's last, so that the next is about the whole exercise.
    pub fn ends_function(&self, count: usize) -> bool {
        matches!(&self.topics[..], [function, _] if function.hints.len() == count)
    }

    /// Records that the first `count` hints have been seen.
    pub fn see(&self, count: usize) -> Result<()> {
        let seen = self.numbered().take(count);
        State::see_hints(
            self.course,
            seen.map(|(topic, number)| (&*topic.key, number)),
        )
    }

    /// A paragraph for each of the first `count` hints.
    pub fn paragraphs(&self, count: usize) -> Vec<Lines> {
        if self.total() == 0 {
            let name = self.name;
            let none =
                format!("{name} has no hints for this. The docs in its file give the rules.");
            return vec![Lines::new(Tone::Plain, none)];
        }
        let paragraph = |(topic, number): (&Topic, usize)| {
            let (total, title) = (topic.hints.len(), &topic.title);
            let heading = format!("Hint {number} of {total} for {title}");
            let mut lines = Lines::new(Tone::Advice, heading);
            lines.plain(&topic.hints[number - 1]);
            lines
        };
        self.numbered().take(count).map(paragraph).collect()
    }

    /// The topic of each hint in order, with the number of the hint within that topic, from 1.
    fn numbered(&self) -> impl Iterator<Item = (&Topic<'a>, usize)> {
        let topics = self.topics.iter();
        topics.flat_map(|topic| (1..=topic.hints.len()).map(move |number| (topic, number)))
    }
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
    let has_hints = |name: &&str| exercise.function_hints.contains_key(*name);
    let own = exercise.tree_in(&completed(work, &course_files.stubs));
    let around = verdict.place().and_then(|place| {
        let outline = Outline::of(own.get(&place.path)?);
        outline
            .item_at(place.line)
            .filter(|it| it.keyword == Keyword::Fn)
            .cloned()
    });
    // A failure in a helper that the student has added belongs to the function that is tested.
    let mut stubs = exercise.files_in(&course_files.stubs);
    match around.filter(|function| {
        stubs.any(|(_, stub)| Outline::of(stub).defines(Keyword::Fn, &function.name))
    }) {
        Some(function) => Some(function.name).filter(|name| has_hints(&name.as_str())),
        None => {
            let mut named = notation::functions_named_in(&verdict.first_failure()?.0.sentence);
            named.find(has_hints).map(String::from)
        }
    }
}

/// The best guess without a compiler: the first function with hints that still has a `todo!`.
pub fn unwritten_function(exercise: &Exercise, source: &str) -> Option<String> {
    let outline = Outline::of(source);
    let mut unwritten = outline.functions().filter(|it| outline.is_unwritten(it));
    let function = unwritten.find(|it| exercise.function_hints.contains_key(&it.name))?;
    Some(function.name.clone())
}
