//! Explains to a course's author why code that should be right, such as the reference, has lost a point.

use crate::course::{MANIFEST, with_paths_in};
use crate::runner::{Cause, Culprit, ExerciseVerdict};
use crate::text;

/// Why `verdict` is short of full marks, or `None` if it is not.
///
/// The runner reports all code as if it were in `exercises`. `folder` is where this code really is, such as
/// `solutions`, and the paths in the message are changed to it.
pub fn lost_point(verdict: &ExerciseVerdict, folder: &str) -> Option<String> {
    let why = match &verdict.compile_failure {
        Some(failure) => {
            let errors = Some(&verdict.errors_in_full).filter(|it| !it.is_empty());
            let errors = text::excerpt(errors.unwrap_or(&failure.errors).trim_end(), 40);
            match failure.culprit {
                Culprit::Unknown => format!(
                    "{errors}\nThe compiler names no line. Check this machine's compiler and linker, \
                     and `compile_seconds` and `compile_memory_mb` in {MANIFEST}."
                ),
                _ => errors,
            }
        }
        None => failed_rule(verdict)?,
    };
    Some(with_paths_in(folder, &why))
}

/// Describes the first rule that does not pass, with advice for the author.
fn failed_rule(verdict: &ExerciseVerdict) -> Option<String> {
    let rule = verdict.rules.iter().find(|rule| !rule.passed())?;
    let place = rule
        .place
        .as_ref()
        .map_or(String::new(), |it| format!("{it}: "));
    let Some((case, failure)) = rule.first_failure() else {
        return Some(format!("{place}the test `{}` did not run.", rule.name));
    };
    let raise = |limit| {
        format!(
            "It went past the limit on {limit}. If the code is right, raise the `[limits]` in \
             {MANIFEST}, or use a machine that is faster or less busy."
        )
    };
    let advice = match (&failure.refusal, &failure.cause) {
        _ if rule.is_unsteady => {
            "It passes on other runs, so the marks would be a matter of luck. Make \
            it independent of the order of hash tables, of random numbers and of timing."
                .into()
        }
        (Some(refusal), _) if refusal.allowed_by.is_some() => {
            format!(
                "The sandbox refused {refusal}. If the test needs that, say so in the exercise's `allow`."
            )
        }
        (Some(refusal), _) => {
            format!("The sandbox refused {refusal}. Have the test do without it.")
        }
        (_, Cause::TimedOut) => raise("time"),
        (_, Cause::OutOfMemory) => raise("memory"),
        (_, Cause::Flood) => raise("output"),
        (_, Cause::NotWritten { .. }) => "A `todo!` fails any test that reaches it.".into(),
        _ => "Here each test runs alone, in a process and a copy of the files of its own, and an \
              `#[ignore]` does not keep it from running."
            .into(),
    };
    let fails = if rule.is_unsteady {
        "fails now and then"
    } else {
        "fails"
    };
    let details = super::failure::describe(&case.name, failure);
    Some(format!(
        "{place}the test `{}` {fails}.\n{details}{advice}",
        rule.name
    ))
}
