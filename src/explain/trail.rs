//! The way from a failed check back to the functions that may have caused it.
//!
//! The call that was checked comes first, and then the earlier ones, from the latest back. But a
//! getter that only shows a field comes after the calls that changed the value.

use std::collections::BTreeSet;

use super::notation;
use super::student_code::StudentCode;
use crate::course::Location;
use crate::runner::{Failure, Helper, Lead};
use crate::source::functions::{Function, Receiver, Role};

/// No reader follows more, and they are stored with each failure.
const MOST_LEADS: usize = 6;
const MOST_HELPERS: usize = 6;

/// Gives `failure` its trail, and a place if it has none. `calls` are those of its test, in their order.
pub fn follow(
    failure: &mut Failure,
    sentence: &str,
    calls: &[(Receiver, String)],
    code: &StudentCode,
) {
    if failure.is_unwritten() && failure.place.is_some() {
        return;
    }
    let mut suspects = suspects(failure.call.is_some(), sentence, calls, code);
    let mut named = BTreeSet::from_iter(suspects.clone());
    let lead = |function: usize| {
        let direct = code.graph.callees(function);
        let reached = code.graph.reaches(function).into_iter().skip(1);
        // A public function has tests of its own, so it counts only if the lead hands it some work.
        let does_work = |it: usize| {
            let Function { path, role, .. } = &code.graph.functions[it];
            direct.contains(&it) && code.is_own(path) && !matches!(role, Role::Shows | Role::Makes)
        };
        let helpers =
            reached.filter(|&it| (code.is_helper(it) || does_work(it)) && named.insert(it));
        let helper = |it: usize| Helper {
            name: code.graph.functions[it].name.clone(),
            place: code.head_of(it),
            is_called: direct.contains(&it) && code.graph.functions[it].role != Role::Constant,
        };
        Lead {
            function: code.graph.functions[function].name.clone(),
            place: code.head_of(function),
            helpers: helpers.take(MOST_HELPERS).map(helper).collect(),
        }
    };
    if !failure.trace.line.is_empty() {
        // Beside the very line, only helpers are news, and other calls that changed the state.
        let at_fault = code.function_at_fault(failure);
        let has_helpers = |it| {
            code.graph
                .reaches(it)
                .into_iter()
                .skip(1)
                .any(|it| code.is_helper(it))
        };
        suspects.retain(|&it| {
            has_helpers(it)
                || (code.graph.functions[it].role == Role::Changes && Some(it) != at_fault)
        });
    }
    failure.trace.trail = suspects.into_iter().take(MOST_LEADS).map(lead).collect();
    let first = failure.trace.trail.first().map(|it| it.place.clone());
    // Line 1 stands for the whole file.
    let file = Location {
        path: code.exercise.work_path(),
        line: 1,
    };
    failure.place.get_or_insert(first.unwrap_or(file));
}

/// Each once, the likeliest first.
fn suspects(
    are_announced: bool,
    sentence: &str,
    calls: &[(Receiver, String)],
    code: &StudentCode,
) -> Vec<usize> {
    let functions = &code.graph.functions;
    let role = |function: usize| functions[function].role;
    let mut called = calls
        .iter()
        .rev()
        .filter_map(|(receiver, name)| resolve(receiver, name, calls, code));
    let mut suspects = Vec::from_iter(called.next());
    // What only read the value has had a check of its own, unless a plain test has passed it on.
    suspects.extend(called.filter(|&it| match role(it) {
        Role::Shows | Role::Constant => false,
        Role::Reads => !are_announced,
        Role::Makes | Role::Changes | Role::Free => true,
    }));
    if suspects.is_empty() {
        let named = notation::functions_named_in(sentence);
        suspects.extend(named.filter_map(|name| code.own_named(name).next()));
    }
    // A test may have made its value without saying so.
    if let Some(&first) = suspects.first()
        && role(first) != Role::Free
        && !suspects.iter().any(|&it| role(it) == Role::Makes)
    {
        let makes_it = |&it: &usize| {
            role(it) == Role::Makes
                && !code.is_helper(it)
                && functions[it].owner.type_name == functions[first].owner.type_name
        };
        suspects.extend((0..functions.len()).filter(makes_it));
    }
    let mut seen = BTreeSet::new();
    suspects.retain(|&it| seen.insert(it));
    let last_change = suspects.iter().rposition(|&it| role(it) == Role::Changes);
    let start = suspects.iter().position(|&it| role(it) == Role::Makes);
    if let Some(changer) = last_change
        .or(start)
        .filter(|_| role(suspects[0]) == Role::Shows)
    {
        suspects[..=changer].rotate_left(1);
    }
    suspects
}

/// The function of the exercise that a test's call means. Of two methods with one name, it is that
/// of a type which `all` the calls name.
fn resolve(
    receiver: &Receiver,
    name: &str,
    all: &[(Receiver, String)],
    code: &StudentCode,
) -> Option<usize> {
    let owner = |function: usize| &code.graph.functions[function].owner;
    let fitting = code.own_named(name).filter(|&it| match receiver {
        Receiver::Nothing => *owner(it) == Default::default(),
        Receiver::Type(type_name) => owner(it).type_name == *type_name,
        _ if name == "to_string" => owner(it).trait_name == "Display",
        _ => *owner(it) != Default::default() && !code.is_helper(it),
    });
    fitting.min_by_key(|&it| {
        let wanted = Receiver::Type(owner(it).type_name.clone());
        !all.iter().any(|(receiver, _)| *receiver == wanted)
    })
}
