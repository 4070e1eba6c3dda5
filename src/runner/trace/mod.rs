//! Tracing a failure to a line of the student's code.
//!
//! A line is quoted only where the panic names it, or where it is the one line that can be meant.
//! Any other failure points at the head of a function, or at line 1, which stands for the whole file.
//!
//! That one line is the only call that can have caused a panic in std or given code, the only cycle of
//! calls for a stack overflow, or the only `while` or `loop` in reach for a limit that was exceeded.

mod functions;
mod graph;

use std::cell::LazyCell;
use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::links::{self, Links};
use super::{Cause, ExerciseVerdict, Failure, Outcome, notation};
use crate::course::{CourseFiles, Exercise, Location};
use crate::text;
use functions::{CallSite, Function, Receiver, functions_in};
use graph::{CallGraph, Cycle};

/// Functions of std and of `rand` whose panics do not name their caller, after a part of the message.
#[rustfmt::skip]
const LIBRARY_PANICS: [(&str, &[&str]); 13] = [
    ("add with overflow", &["sum"]),
    ("multiply with overflow", &["product", "pow"]),
    ("negate with overflow", &["abs"]),
    ("zero", &["div_euclid", "rem_euclid", "div_ceil", "chunks", "windows"]),
    ("step != 0", &["step_by"]),
    ("capacity overflow", &["with_capacity", "repeat", "reserve", "resize", "collect", "vec"]),
    ("empty range", &["random_range", "gen_range"]),
    ("remov", &["remove", "swap_remove"]),
    ("insertion index", &["insert"]),
    ("<= self.len()", &["rotate_left", "rotate_right"]),
    ("slice", &["drain", "splice", "copy_within", "copy_from_slice"]),
    ("char_boundary", &["truncate", "insert", "insert_str", "split_off", "drain", "replace_range"]),
    ("radix", &["to_digit", "from_digit", "is_digit", "from_str_radix"]),
];

/// What is known of the line that a failure points at.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Trace {
    /// The line's code, if the failure is traced to that very line.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub line: String,
    /// For a stack overflow: functions of which each calls the next, and the last the first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cycle: Vec<String>,
    /// Where a panic began, if that is in given code.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub given: Option<Location>,
}

/// A function of an exercise's file.
#[derive(Clone, Debug, PartialEq)]
pub struct Outline {
    pub name: String,
    pub lines: std::ops::RangeInclusive<usize>,
    /// Without `self`.
    pub parameters: Vec<String>,
    /// The functions whose mistakes would show in this one. It is empty for a function that makes or
    /// changes a value: the tests of the others may use that one, so a mistake can go either way.
    pub relies_on: BTreeSet<String>,
}

struct Tracer<'a> {
    course_files: &'a CourseFiles,
    /// The path and the source of each of the exercise's files. The main one comes first.
    own: Vec<(String, &'a str)>,
    /// The same for each of the student's files that it needs.
    files: Vec<(String, &'a str)>,
}

impl Trace {
    pub fn is_empty(&self) -> bool {
        *self == Trace::default()
    }
}

/// Gives each failure of `verdict` its place and its trace, and the verdict its outlines.
pub fn trace_failures(
    verdict: &mut ExerciseVerdict,
    exercise: &Exercise,
    course_files: &CourseFiles,
    links: &Links,
) {
    if verdict.passed() {
        return;
    }
    let needed = links.needed(&[exercise]);
    let exercises = course_files.course.exercises.iter();
    let files = exercises.flat_map(|it| {
        it.files_in(&needed)
            .map(|(file, text)| (it.path_of(file), text))
    });
    let own = exercise
        .files_in(&needed)
        .map(|(file, text)| (exercise.path_of(file), text));
    let tracer = Tracer {
        course_files,
        own: own.collect(),
        files: files.filter(|(path, _)| path.ends_with(".rs")).collect(),
    };
    let graph = LazyCell::new(|| CallGraph::of(tracer.files.iter().map(|it| (&*it.0, it.1))));
    for rule in &mut verdict.rules {
        for case in &mut rule.cases {
            if let Outcome::Failed(failure) = &mut case.outcome {
                tracer.trace(failure, &rule.sentence, &graph);
            }
        }
    }
    if verdict.rules.iter().any(|rule| rule.is_wrong()) {
        verdict.outlines = CallGraph::of([(&*tracer.own[0].0, tracer.own[0].1)]).outlines();
    }
}

impl Tracer<'_> {
    fn trace(
        &self,
        failure: &mut Failure,
        sentence: &str,
        graph: &LazyCell<CallGraph, impl FnOnce() -> CallGraph>,
    ) {
        let call = failure.call.as_ref();
        let called = call.and_then(|call| Some(notation::read_call(&call.code)?.function));
        let roots = match called {
            Some(function) => vec![function],
            None => links::functions_named_in(sentence).collect(),
        };
        // Without a call, the test may have been in any function, so a line must be the only one in all.
        let only_line = |lines_of: &dyn Fn(&Function) -> Vec<usize>| {
            let lines = |functions: Vec<&Function>| -> BTreeSet<(String, usize)> {
                let of = |it: &Function| {
                    Vec::from_iter(lines_of(it).into_iter().map(|line| (it.path.clone(), line)))
                };
                functions.into_iter().flat_map(of).collect()
            };
            let mut reached = lines(graph.reachable(&roots));
            let is_sure = called.is_some() || reached == lines(graph.functions.iter().collect());
            let (path, line) = reached.pop_first()?;
            (is_sure && reached.is_empty() && self.is_own(&path)).then_some(Location { path, line })
        };
        let exact = match (&failure.cause, &failure.place) {
            (Cause::Panic { .. }, Some(place)) if self.code_at(place).is_some() => {
                Some(place.clone())
            }
            (Cause::Panic { message }, _) => {
                failure.trace.given = failure.place.take();
                let suspects = self.suspects(message, failure.trace.given.as_ref());
                only_line(&|function| {
                    let calls = function
                        .calls
                        .iter()
                        .filter(|it| suspects.contains(&it.name));
                    calls.map(|call| call.line).collect()
                })
            }
            (Cause::TimedOut | Cause::Flood | Cause::OutOfMemory, _) => {
                only_line(&|function| function.loops.clone())
            }
            (Cause::StackOverflow, _) => endless_cycle(graph, &roots).map(|cycle| {
                failure.trace.cycle = cycle.functions.iter().map(|it| it.name.clone()).collect();
                let (path, line) = (cycle.functions[0].path.clone(), cycle.line);
                Location { path, line }
            }),
            _ => None,
        };
        if let Some(place) = exact {
            let code = self.code_at(&place).unwrap_or_default();
            failure.trace.line = text::excerpt(code.trim(), 1).trim_end().into();
            failure.place = Some(place);
        }
        let head = |sentence: &str| {
            self.own.iter().find_map(|(path, source)| {
                Some((
                    path.clone(),
                    links::line_of_function_named_in(sentence, source)?,
                ))
            })
        };
        failure.place.get_or_insert_with(|| {
            let checked = self.checked_function(&failure.cause, graph);
            let called = called.or(checked.map(|it| &*it.name));
            let (path, line) = called
                .filter(|name| links::functions_named_in(sentence).any(|it| it == *name))
                .and_then(|name| head(&format!("`{name}`")))
                .or_else(|| head(sentence))
                .or(checked.map(|it| (it.path.clone(), *it.lines.start())))
                .unwrap_or((self.own[0].0.clone(), 1));
            Location { path, line }
        });
    }

    fn is_own(&self, path: &str) -> bool {
        self.own.iter().any(|(own, _)| own == path)
    }

    /// The one function of the student's file whose answer the failed check looks at.
    fn checked_function<'a>(&self, cause: &Cause, graph: &'a CallGraph) -> Option<&'a Function> {
        let code = match cause {
            Cause::Mismatch { question, .. } => question,
            Cause::Assertion { message } => message.strip_prefix("assertion failed: ")?,
            _ => return None,
        };
        let check = functions_in("", &format!("fn check() {{ {code} }}")).pop()?;
        let is_called = |function: &&Function| {
            let mut calls = check.calls.iter().filter(|it| it.name == function.name);
            calls.any(|call| match &call.receiver {
                Receiver::Type(owner) if owner.starts_with(char::is_uppercase) => {
                    *owner == function.block.type_name
                }
                Receiver::Unknown => !function.block.type_name.is_empty(),
                _ => function.block.type_name.is_empty(),
            })
        };
        let own = graph.functions.iter().filter(|it| self.is_own(&it.path));
        let mut called = Vec::from_iter(own.filter(is_called));
        if called.len() > 1 {
            let outermost = notation::read_call(code)?.function;
            called.retain(|it| it.name == outermost);
        }
        called.pop().filter(|_| called.is_empty())
    }

    /// The line at `place`, if that is in one of the student's files.
    fn code_at(&self, place: &Location) -> Option<&str> {
        let (_, source) = self.files.iter().find(|(path, _)| *path == place.path)?;
        source.lines().nth(place.line.checked_sub(1)?)
    }

    /// The functions, not the student's, that can have panicked with `message`.
    fn suspects(&self, message: &str, given: Option<&Location>) -> Vec<String> {
        let Some(given) = given else {
            let fitting = LIBRARY_PANICS
                .iter()
                .filter(|(part, _)| message.contains(part));
            let names = fitting.flat_map(|(_, names)| names.iter());
            return names.map(|name| name.to_string()).collect();
        };
        let path = given.path.trim_start_matches("exercises/src/");
        let source = self.course_files.given.get(path).map_or("", String::as_str);
        let graph = CallGraph::of([(path, source)]);
        let Some(inner) = (graph.functions.iter()).find(|it| it.lines.contains(&given.line)) else {
            return Vec::new();
        };
        let leads_there = |name: &String| {
            graph
                .reachable(&[name])
                .iter()
                .any(|it| it.name == inner.name)
        };
        let names = graph.functions.iter().map(|it| it.name.clone());
        names.filter(leads_there).collect()
    }
}

/// The one cycle of calls that can have overflowed the stack. One that nothing can stop comes first.
fn endless_cycle<'a>(graph: &'a CallGraph, roots: &[&str]) -> Option<Cycle<'a>> {
    let (reached, all) = (graph.reachable(roots), Vec::from_iter(&graph.functions));
    let certain: fn(&CallSite) -> bool = |it| it.is_certain;
    let any: fn(&CallSite) -> bool = |_| true;
    for (starts, counts) in [(&reached, certain), (&reached, any), (&all, certain)] {
        let mut cycles = starts.iter().filter_map(|start| graph.cycle(start, counts));
        if let Some(first) = cycles.next() {
            let is_part = |it: &Function| first.functions.iter().any(|own| std::ptr::eq(*own, it));
            return cycles
                .all(|other| is_part(other.functions[0]))
                .then_some(first);
        }
    }
    None
}
