//! Why code that should be right has lost a point, for whoever keeps the course.

use crate::course::{MANIFEST, with_paths_in};
use crate::runner::{Cause, Culprit, ExerciseVerdict};
use crate::sandbox::{NETWORK, PROCESSES};
use crate::text;

/// `None` if it has lost none. The runner reports any code as the student's, so `top` says in which
/// folder the crate of this code really is.
pub fn lost_point(verdict: &ExerciseVerdict, top: &str) -> Option<String> {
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
    Some(with_paths_in(top, &why))
}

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
        (Some(refusal), _)
            if [NETWORK, PROCESSES]
                .iter()
                .any(|it| refusal.starts_with(it)) =>
        {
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
