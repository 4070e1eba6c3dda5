//! Verdicts that may be unfair to the student.

use crate::grading::result::ExerciseResult;
use crate::runner::links::Links;
use crate::runner::{Cause, CompileFailure, Culprit, ExerciseVerdict};

/// Why a failure to compile needs a look. `retry` is the attempt with the reference standing in.
pub fn compile_concern(
    own: &ExerciseVerdict,
    retry: Option<&ExerciseVerdict>,
    links: &Links,
) -> Option<String> {
    let name = &own.name;
    // If the last attempt compiled, the exercise has had a fair test.
    let last = retry.unwrap_or(own).compile_failure.as_ref()?;
    let helper = links.helpers.iter().find(|helper| helper.user == *name);
    let needs_own_files = match own.compile_failure.as_ref().map(|failure| &failure.culprit) {
        Some(Culprit::Unknown) => {
            return Some(format!(
                "The compiler could not finish with {name}.rs, and named no line."
            ));
        }
        Some(Culprit::Exercise { name: culprit }) => culprit != name && helper.is_some(),
        Some(Culprit::ChangedInterface) => false,
        None => true,
    };
    if retry.is_some() && needs_own_files {
        let why =
            helper.map(|it| format!(" ({} uses `{}` of {}.rs)", it.used_at, it.name, it.owner));
        return Some(format!(
            "{name}.rs does not compile with the reference standing in{}, so a mistake in another \
             file may have cost points in it.",
            why.unwrap_or_default()
        ));
    }
    let mut failures = own.compile_failure.iter().chain([last]);
    let failure = failures.find(|failure| failure.culprit == Culprit::ChangedInterface)?;
    // No text of a retry is kept, as it can quote the reference.
    let subject = first_name_in(failure).filter(|_| Some(failure) == own.compile_failure.as_ref());
    let subject = subject.map(|it| format!(" (the first error is about `{it}`)"));
    Some(format!(
        "The tests or the given code do not compile against {name}.rs{}. A public name or \
         signature was changed, so code that works may have earned nothing.",
        subject.unwrap_or_default()
    ))
}

/// Only the name is used, as the compiler's words change between its versions.
fn first_name_in(failure: &CompileFailure) -> Option<&str> {
    failure.errors.lines().next()?.split('`').nth(1)
}

/// A limit that only hidden tests meet. They call the code far more often than the visible ones, so
/// the student could not know that it is too slow, or that a debugging `println!` is too much.
pub fn limit_concern(result: &ExerciseResult) -> Option<String> {
    let met = |hidden| {
        let rules = result.rules.iter().filter(move |it| it.hidden == hidden);
        rules.filter_map(|rule| rule.cause().filter(|cause| limit_met(cause).is_some()))
    };
    // Whether an endless loop first meets the limit on time, output or memory depends on the
    // machine's speed, so those three count as one.
    let is_stack = |cause: &Cause| *cause == Cause::StackOverflow;
    let unseen = met(true).find(|cause| met(false).all(|seen| is_stack(seen) != is_stack(cause)));
    let limit = limit_met(unseen?)?;
    let name = &result.name;
    let passes_visible = result.rules.iter().all(|rule| rule.passed || rule.hidden);
    let floods = met(true).any(|cause| *cause == Cause::Flood);
    Some(if passes_visible && floods {
        format!("{name}.rs passes the visible tests, but prints too much for a hidden one.")
    } else {
        format!(
            "{name}.rs goes past the limit on {limit} only in hidden tests, which the student \
             could not run."
        )
    })
}

/// What was limited, if `cause` is that a limit was met.
pub fn limit_met(cause: &Cause) -> Option<&'static str> {
    match cause {
        Cause::TimedOut => Some("time"),
        Cause::OutOfMemory => Some("memory"),
        Cause::StackOverflow => Some("stack size"),
        Cause::Flood => Some("output"),
        _ => None,
    }
}
