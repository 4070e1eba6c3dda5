//! Verdicts that may be unfair to the student.

use crate::grading::result::ExerciseResult;
use crate::runner::links::Links;
use crate::runner::{Cause, Culprit, ExerciseVerdict};

/// Why a failure to compile needs a look. `retry` is the attempt with the reference standing in.
pub fn compile_concern(
    own: &ExerciseVerdict,
    retry: Option<&ExerciseVerdict>,
    links: &Links,
) -> Option<String> {
    let name = &own.name;
    // What compiles in the retry has had a fair test.
    if retry.is_some_and(|retry| retry.compile_failure.is_none()) {
        return None;
    }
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
    (retry.is_some() && needs_own_files).then(|| {
        let why =
            helper.map(|it| format!(" ({} uses `{}` of {}.rs)", it.used_at, it.name, it.owner));
        format!(
            "{name}.rs does not compile with the reference standing in{}, so a mistake in another \
             file may have cost points in it.",
            why.unwrap_or_default()
        )
    })
}

/// The hidden tests call the code far more often than the visible ones, so a debugging `println!`
/// that did no harm at home can go past the limit here.
pub fn limit_concern(result: &ExerciseResult) -> Option<String> {
    let failed = || result.rules.iter().filter(|rule| !rule.passed);
    let floods = failed().any(|rule| rule.cause() == Some(&Cause::Flood));
    let name = &result.name;
    (floods && failed().all(|rule| rule.hidden)).then(|| {
        format!("{name}.rs passes the visible tests, but prints too much for a hidden one.")
    })
}
