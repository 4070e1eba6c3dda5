//! The way from a failed check back to the functions that may have caused it.
//!
//! The call that was checked comes first, and then the earlier ones, from the latest back. But a
//! getter that only shows a field comes after the calls that changed the value.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::notation::{self, TestCall};
use super::student_code::StudentCode;
use super::test_reader::Test;
use crate::course::Location;
use crate::runner::{Failure, Helper, Lead};
use crate::source::functions::{Function, Receiver, Role};

/// No reader follows more, and they are stored with each failure.
const MOST_LEADS: usize = 6;
const MOST_HELPERS: usize = 6;

/// Gives `failure` its trail, and a place if it has none.
pub fn follow(failure: &mut Failure, sentence: &str, test: &Test, code: &StudentCode) {
    if failure.is_unwritten() && failure.place.is_some() {
        return;
    }
    let mut suspects = suspects(failure.call.is_some(), sentence, test, code);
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
            name: code.name_of(it),
            place: code.head_of(it),
            is_called: direct.contains(&it) && code.graph.functions[it].role != Role::Constant,
        };
        Lead {
            function: code.name_of(function),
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
fn suspects(are_announced: bool, sentence: &str, test: &Test, code: &StudentCode) -> Vec<usize> {
    let functions = &code.graph.functions;
    let role = |function: usize| functions[function].role;
    let mut called = test
        .calls
        .iter()
        .rev()
        .flat_map(|call| resolve(call, &test.calls, code));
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
    if !test.ends_with_its_calls {
        // Any of the calls may have been the last, so the one with the most code is the likeliest.
        let length = |function| {
            code.graph
                .reaches(function)
                .iter()
                .map(|&it| functions[it].lines.clone().count())
                .sum::<usize>()
        };
        suspects.sort_by_cached_key(|&it| Reverse(length(it)));
    } else if !are_announced {
        // A plain test may make its expected value last.
        suspects.sort_by_key(|&it| role(it) == Role::Makes);
    }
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

/// The functions of the exercise that a test's call may mean. `all` are the test's calls.
fn resolve(call: &TestCall, all: &[TestCall], code: &StudentCode) -> Vec<usize> {
    let owner = |function: usize| &code.graph.functions[function].owner;
    let fitting = code
        .own_named(&call.name)
        .filter(|&it| match &call.receiver {
            Receiver::Nothing => *owner(it) == Default::default(),
            Receiver::Type(type_name) => owner(it).type_name == *type_name,
            _ if call.name == "to_string" => owner(it).trait_name == "Display",
            _ => *owner(it) != Default::default() && !code.is_helper(it),
        });
    // Of methods with one name, it is that of the value's own type, or else of a type that the test names.
    let distance = |function: usize| match owner(function).type_name.clone() {
        name if call.receiver == Receiver::MadeBy(name.clone()) => 0,
        name if all
            .iter()
            .any(|it| it.receiver == Receiver::Type(name.clone())) =>
        {
            1
        }
        _ => 2,
    };
    let mut fitting = Vec::from_iter(fitting);
    let nearest = fitting.iter().map(|&it| distance(it)).min();
    fitting.retain(|&it| Some(distance(it)) == nearest);
    fitting
}
