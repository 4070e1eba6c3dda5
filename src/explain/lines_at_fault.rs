//! Tracing a failure to the exact line of the student's code.
//!
//! That is done only where the panic names the line, or where it is the one line that can be meant:
//! the only call that can have caused a panic in std or given code, the only cycle of calls for a
//! stack overflow, or the only `while` or `loop` in reach for a limit that was exceeded.

use std::collections::BTreeSet;

use super::notation;
use super::student_code::StudentCode;
use crate::course::Location;
use crate::runner::{Cause, Failure};
use crate::source::call_graph::CallGraph;
use crate::source::functions::{CallSite, Function};
use crate::text;

/// Panics in std and `rand` that do not give the caller's line. Each row has a part of the message, and the functions
/// that can panic with it.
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

/// Sets the place of `failure` to the exact line at fault, and quotes that line in its trace, if the line can be
/// known. `sentence` is that of the rule that failed.
pub fn find(failure: &mut Failure, sentence: &str, code: &StudentCode) {
    let graph = &code.graph;
    let call = failure.call.as_ref();
    let called = call.and_then(|call| Some(notation::read_call(&call.code)?.function));
    let roots = match called {
        Some(function) => vec![function],
        None => notation::functions_named_in(sentence).collect(),
    };
    // The one line, of those that `lines_of` picks in each function, that the test can have reached. If the test
    // announced no call, it may have been in any function, so the line must be the only one in all the code.
    let only_line = |lines_of: &dyn Fn(&Function) -> Vec<usize>| {
        let places_in = |function: usize| {
            let lines = lines_of(&code[function]).into_iter();
            lines.map(move |line| (&code[function].path, line))
        };
        let everywhere = (0..graph.functions.len()).flat_map(places_in);
        let reached = graph.may_reach(&roots).into_iter().flat_map(places_in);
        let mut reached = BTreeSet::from_iter(reached);
        let is_sure = called.is_some() || reached == everywhere.collect();
        let (path, line) = reached.pop_first()?;
        let path = path.clone();
        (is_sure && reached.is_empty() && code.is_own(&path)).then_some(Location { path, line })
    };
    let exact = match (&failure.cause, &failure.place) {
        (Cause::Panic { .. }, Some(place)) if code.line_at(place).is_some() => Some(place.clone()),
        (Cause::Panic { message }, _) => {
            failure.trace.given = failure.place.take();
            let suspects = functions_that_may_panic(message, failure.trace.given.as_ref(), code);
            let line_of = |call: &CallSite| suspects.contains(&call.name).then_some(call.line);
            only_line(&|function| function.calls.iter().filter_map(line_of).collect())
        }
        (Cause::TimedOut | Cause::Flood | Cause::OutOfMemory, _) => {
            only_line(&|function| function.loops.clone())
        }
        (Cause::StackOverflow, _) => graph.endless_cycle(&roots).map(|cycle| {
            let names = cycle.functions.iter().map(|&it| code[it].name.clone());
            failure.trace.cycle = names.collect();
            Location {
                line: cycle.line,
                ..code.head_of(cycle.functions[0])
            }
        }),
        _ => None,
    };
    if let Some(place) = exact {
        let line = code.line_at(&place).unwrap_or_default();
        failure.trace.line = text::excerpt(line.trim(), 1).trim_end().into();
        failure.place = Some(place);
    }
}

/// The names of the functions in a library or in given code that can have caused this panic. `given` is the place of
/// the panic, if that is in given code. Otherwise `message` decides.
fn functions_that_may_panic(
    message: &str,
    given: Option<&Location>,
    code: &StudentCode,
) -> Vec<String> {
    let Some(given) = given else {
        let rows = LIBRARY_PANICS.iter();
        let fitting = rows.filter(|(part, _)| message.contains(part));
        let names = fitting.flat_map(|(_, names)| names.iter());
        return names.map(|name| name.to_string()).collect();
    };
    let path = given.path.trim_start_matches("exercises/src/");
    let source = code.course_files.given.get(path).map_or("", String::as_str);
    let graph = CallGraph::of([(path, source)], Vec::new());
    let Some(inner) = graph.function_at(path, given.line) else {
        return Vec::new();
    };
    let leads_there = |name: &String| graph.may_reach(&[name]).contains(&inner);
    let names = graph.functions.iter().map(|it| it.name.clone());
    names.filter(leads_there).collect()
}
