//! Verdicts that may be unfair to the student.

use crate::course::{Exercise, Work};
use crate::grading::model::{Concern, ExerciseResult, Limit};
use crate::runner::links::Links;
use crate::runner::{Cause, CompileFailure, Culprit, ExerciseVerdict};
use crate::source::tokens::tokenize;
use crate::text;

/// A concern if `own` or its `retry` failed to compile in a way that may be unfair to the student. `retry` is the
/// attempt with the reference standing in.
pub fn compile_concern(
    own: &ExerciseVerdict,
    retry: Option<&ExerciseVerdict>,
    links: &Links,
) -> Option<Concern> {
    let (name, exercise) = (&own.name, own.name.clone());
    // If the last attempt compiled, the exercise has had a fair test.
    let last = retry.unwrap_or(own).compile_failure.as_ref()?;
    let helper = links.helpers.iter().find(|helper| helper.user == *name);
    let needs_own_files = match own.compile_failure.as_ref().map(|failure| &failure.culprit) {
        Some(Culprit::Unknown) => return Some(Concern::CompilerGaveUp { exercise }),
        Some(Culprit::Exercise { name: culprit }) => culprit != name && helper.is_some(),
        Some(Culprit::ChangedInterface) => false,
        None => true,
    };
    if retry.is_some() && needs_own_files {
        let helper =
            helper.map(|it| format!("{} uses `{}` of {}.rs", it.used_at, it.name, it.owner));
        return Some(Concern::NeedsOwnFiles { exercise, helper });
    }
    let mut failures = own.compile_failure.iter().chain([last]);
    let failure = failures.find(|failure| failure.culprit == Culprit::ChangedInterface)?;
    // No text of a retry is kept, as it can quote the reference.
    let item = first_name_in(failure).filter(|_| Some(failure) == own.compile_failure.as_ref());
    let item = item.map(String::from);
    Some(Concern::InterfaceChanged { exercise, item })
}

/// The first name between backticks in the first line of the errors. The rest is not used, as the compiler's wording
/// changes between its versions.
fn first_name_in(failure: &CompileFailure) -> Option<&str> {
    failure.errors.lines().next()?.split('`').nth(1)
}

/// A concern if only hidden tests go past a limit. They call the code far more often than the visible ones, so the
/// student could not know that it is too slow, or that a debugging `println!` prints too much.
pub fn limit_concern(result: &ExerciseResult) -> Option<Concern> {
    let met = |hidden| {
        let rules = result.rules.iter().filter(move |it| it.hidden == hidden);
        rules.filter_map(|rule| rule.cause().filter(|cause| limit_met(cause).is_some()))
    };
    // Whether an endless loop first meets the limit on time, output or memory depends on the
    // machine's speed, so those three count as one.
    let is_stack = |cause: &Cause| *cause == Cause::StackOverflow;
    let unseen = met(true).find(|cause| met(false).all(|seen| is_stack(seen) != is_stack(cause)));
    Some(Concern::HiddenLimit {
        exercise: result.name.clone(),
        limit: limit_met(unseen?)?,
    })
}

/// A concern if the sandbox may have caused a failure. The student could not see that, as their own runs are not
/// confined.
pub fn refusal_concern(result: &ExerciseResult) -> Option<Concern> {
    let mut cases = result.rules.iter().flat_map(|rule| &rule.failed_case);
    Some(Concern::Refused {
        exercise: result.name.clone(),
        what: cases
            .find_map(|case| case.failure.refusal.as_ref())?
            .to_string(),
    })
}

/// A concern if the same code has both passed and failed a rule.
pub fn chance_concern(verdict: &ExerciseVerdict) -> Option<Concern> {
    Some(Concern::Unsteady {
        exercise: verdict.name.clone(),
        rule: verdict.rules.iter().find(|it| it.is_unsteady)?.name.clone(),
    })
}

/// A concern if the exercise has lost a point, and its code has a character that could not be decoded.
pub fn encoding_concern(
    exercise: &Exercise,
    work: &Work,
    result: &ExerciseResult,
) -> Option<Concern> {
    const UNREAD: char = char::REPLACEMENT_CHARACTER;
    const RARE_LETTER: &str = "ǂ";
    let has_lost = result.rules.iter().any(|rule| !rule.passed);
    let mut files = exercise.files_in(work);
    files.find_map(|(file, source)| {
        let source = Some(source).filter(|it| has_lost && it.contains(UNREAD))?;
        // Put a letter in the character's place, so that a name which has it is still a token. One in a comment is
        // then in no token, and is ignored.
        let tokens = tokenize(&source.replace(UNREAD, RARE_LETTER))?;
        let line = tokens.iter().find(|it| it.text.contains(RARE_LETTER))?.line;
        let file = text::printable(&exercise.shown(file));
        Some(Concern::NotUtf8 { file, line })
    })
}

/// What was limited, if `cause` is that a limit was met.
fn limit_met(cause: &Cause) -> Option<Limit> {
    match cause {
        Cause::TimedOut => Some(Limit::Time),
        Cause::OutOfMemory => Some(Limit::Memory),
        Cause::StackOverflow => Some(Limit::Stack),
        Cause::Flood => Some(Limit::Output),
        _ => None,
    }
}
