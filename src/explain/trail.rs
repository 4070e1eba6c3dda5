//! The *trail* of a failure: the student's functions that may have caused it, the likeliest first. Each of them is a
//! *lead*.
//!
//! The call that was checked comes first, and then the earlier calls, from the latest back. But a getter that only
//! shows a field is rarely at fault, so it comes after the calls that changed the value.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::notation::{self, TestCall};
use super::student_code::StudentCode;
use super::test_reader::Test;
use crate::course::Location;
use crate::runner::{Failure, Helper, Lead};
use crate::source::functions::{Function, Purpose, Receiver};
use crate::text::is_in_word;

/// The limits are low, as no reader follows more, and the trail is stored with each failure.
const MOST_LEADS: usize = 6;
const MOST_HELPERS: usize = 6;

/// Gives `failure` its trail, and a place if it has none.
pub fn follow(failure: &mut Failure, sentence: &str, test: &Test, code: &StudentCode) {
    if failure.is_unwritten() && failure.place.is_some() {
        return;
    }
    let mut suspects = suspects(failure.call.is_some(), sentence, test, code);
    let mut named = BTreeSet::from_iter(suspects.clone());
    if !failure.trace.line.is_empty() {
        // The exact line is known. So keep only the leads that add something: those with helpers, and other functions
        // that changed the state.
        let at_fault = code.function_at_fault(failure);
        suspects.retain(|&suspect| {
            code.below(suspect).any(|it| code.is_helper(it))
                || (code[suspect].purpose == Purpose::Changes && Some(suspect) != at_fault)
        });
    }
    suspects.truncate(MOST_LEADS);
    failure.trace.trail = Vec::from_iter(suspects.iter().map(|&it| lead(it, &mut named, code)));
    let first = failure.trace.trail.first().map(|it| it.place.clone());
    // Line 1 stands for the whole file.
    let file = Location {
        path: code.exercise.work_path(),
        line: 1,
    };
    failure.place.get_or_insert(first.unwrap_or(file));
}

/// `function` with its helpers, apart from those that are `named` already. Its helpers are added to `named`.
fn lead(function: usize, named: &mut BTreeSet<usize>, code: &StudentCode) -> Lead {
    let direct = code.graph.callees(function);
    // A function that is no helper has tests of its own. It is named only if the lead calls it directly, and it is
    // neither a getter nor a constructor.
    let does_work = |callee: usize| {
        let Function { path, purpose, .. } = &code[callee];
        direct.contains(&callee)
            && code.is_own(path)
            && !matches!(purpose, Purpose::Shows | Purpose::Makes)
    };
    let is_new = |&it: &usize| (code.is_helper(it) || does_work(it)) && named.insert(it);
    let helpers = code.below(function).filter(is_new);
    let helper = |callee: usize| Helper {
        name: code.name_of(callee),
        place: code.head_of(callee),
        is_called: direct.contains(&callee) && code[callee].purpose != Purpose::Constant,
    };
    Lead {
        function: code.name_of(function),
        place: code.head_of(function),
        helpers: helpers.take(MOST_HELPERS).map(helper).collect(),
    }
}

/// The student's functions that `test` went through, without repeats, the likeliest cause first. `are_announced` says
/// whether the test announced its calls.
fn suspects(are_announced: bool, sentence: &str, test: &Test, code: &StudentCode) -> Vec<usize> {
    let purpose = |function: usize| code[function].purpose;
    let resolved = test
        .calls
        .iter()
        .rev()
        .map(|it| resolve(it, sentence, code));
    let mut called = resolved.filter(|meanings| !meanings.is_empty());
    let mut suspects = Vec::new();
    // If the last call is in doubt, none is named, as an earlier one would get its blame.
    if let Some(last) = called.next().and_then(only) {
        suspects.push(last);
        // Of the earlier calls, leave out getters. Leave out other readers too if the calls were announced, as each
        // answer then had a check of its own. A silent test may have passed a wrong answer on.
        suspects.extend(called.filter_map(only).filter(|&it| match purpose(it) {
            Purpose::Shows | Purpose::Constant => false,
            Purpose::Reads => !are_announced,
            Purpose::Makes | Purpose::Changes | Purpose::Free => true,
        }));
    } else {
        for name in notation::functions_named_in(sentence) {
            let namesakes = code.own_named(name).collect();
            suspects.extend(only(narrowed(namesakes, sentence, code)));
        }
    }
    // A test may have made its value with a call that is not listed, so add the constructors of the value's type.
    if let Some(&first) = suspects.first()
        && purpose(first) != Purpose::Free
        && !suspects.iter().any(|&it| purpose(it) == Purpose::Makes)
    {
        let makes_it = |&function: &usize| {
            purpose(function) == Purpose::Makes
                && !code.is_helper(function)
                && code[function].owner.type_name == code[first].owner.type_name
        };
        suspects.extend((0..code.graph.functions.len()).filter(makes_it));
    }
    let mut seen = BTreeSet::new();
    suspects.retain(|&it| seen.insert(it));
    if !test.ends_with_its_calls {
        // Any of the calls may have been the last, so the one with the most code is the likeliest.
        let length = |function: usize| code[function].lines.clone().count();
        let all_code = |function| code.graph.reaches(function).into_iter().map(length);
        suspects.sort_by_cached_key(|&it| Reverse(all_code(it).sum::<usize>()));
    } else if !are_announced {
        // A silent test may call a constructor last only to build its expected value, so constructors go to the end.
        suspects.sort_by_key(|&it| purpose(it) == Purpose::Makes);
    }
    // A getter in first place moves behind the functions that changed the value, or else behind the constructor.
    let last_change = suspects
        .iter()
        .rposition(|&it| purpose(it) == Purpose::Changes);
    let start = suspects
        .iter()
        .position(|&it| purpose(it) == Purpose::Makes);
    if let Some(changer) = last_change.or(start)
        && purpose(suspects[0]) == Purpose::Shows
    {
        suspects[..=changer].rotate_left(1);
    }
    suspects
}

/// The functions of the exercise that a test's call may mean.
fn resolve(call: &TestCall, sentence: &str, code: &StudentCode) -> Vec<usize> {
    let owner = |function: usize| &code[function].owner;
    let mut fitting = Vec::from_iter(code.own_named(&call.name));
    fitting.retain(|&function| match &call.receiver {
        Receiver::Nothing => *owner(function) == Default::default(),
        Receiver::Type(type_name) => owner(function).type_name == *type_name,
        _ if call.name == "to_string" => owner(function).trait_name == "Display",
        _ => *owner(function) != Default::default() && !code.is_helper(function),
    });
    if let Receiver::MadeBy(maker) = &call.receiver {
        prefer(&mut fitting, |it| owner(it).type_name == *maker);
    }
    narrowed(fitting, sentence, code)
}

/// Narrows down functions of one name by their types. A test knows only the types that the stub has, and a rule's
/// `sentence` may name the function together with its type.
fn narrowed(mut namesakes: Vec<usize>, sentence: &str, code: &StudentCode) -> Vec<usize> {
    let type_of = |function: usize| &code[function].owner.type_name;
    let stubs = || code.exercise.files_in(&code.course_files.stubs);
    let is_in_stub = |function| stubs().any(|(_, stub)| stub.contains(type_of(function)));
    let is_in_sentence = |function| {
        let mut names = notation::functions_named_in(sentence);
        let mut words = sentence
            .split(|it| !is_in_word(it))
            .filter(|it| !it.is_empty());
        names.any(|name| code.graph.named(name).contains(&function))
            && words.any(|word| word.eq_ignore_ascii_case(type_of(function)))
    };
    prefer(&mut namesakes, is_in_stub);
    prefer(&mut namesakes, is_in_sentence);
    namesakes
}

/// Keeps only the `functions` that fit, unless none does.
fn prefer(functions: &mut Vec<usize>, fits: impl Fn(usize) -> bool) {
    if functions.iter().any(|&it| fits(it)) {
        functions.retain(|&it| fits(it));
    }
}

/// The one function that can be meant. To name none is better than to name the wrong one.
fn only(functions: Vec<usize>) -> Option<usize> {
    (functions.len() == 1).then(|| functions[0])
}
