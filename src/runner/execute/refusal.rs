//! Recognising, from a failure's words, the refusals that the sandbox cannot report itself.

use crate::runner::{Cause, Failure};
use crate::sandbox::{Permission, Policy, Refusal, THREAD_LIMIT};

const OUTSIDE_FILE: &str = "access to a file outside the test's own";

/// The words of an error, as `Debug` or `Display` gives it, and what was then refused.
const SIGNS: [(&str, &str); 13] = [
    ("failed to spawn thread", THREAD_LIMIT),
    ("can't spawn worker thread", THREAD_LIMIT),
    ("failed to allocate an alternative stack", THREAD_LIMIT),
    ("PermissionDenied", OUTSIDE_FILE),
    ("Permission denied", OUTSIDE_FILE),
    ("ReadOnlyFilesystem", OUTSIDE_FILE),
    ("Read-only file system", OUTSIDE_FILE),
    ("CrossesDevices", "a move between two of its folders"),
    ("cross-device link", "a move between two of its folders"),
    ("Network is unreachable", "an address outside the test"),
    ("failed to lookup address", "an address outside the test"),
    ("SIGXFSZ", "a file over the limit of 256 MiB"),
    // This is the filter's answer to any refused call. Without a supervisor, nothing tells which call it was.
    ("Function not implemented", "a system call"),
];

/// A program that cannot be started gives the same errors as a file that cannot be opened. So an error of
/// [`NOT_AVAILABLE`] is put down to a program only if its line also has one of these words.
const STARTING: [&str; 4] = ["spawn", "execute", "to start", "to run"];
const NOT_AVAILABLE: [&str; 2] = ["No such file or directory", "Permission denied"];

/// Adds what the sandbox seems to have refused, unless that is known already.
pub fn recognise(mut failure: Failure, policy: &Policy) -> Failure {
    if policy.is_confined() && failure.refusal.is_none() {
        failure.refusal = refusal_in(&failure, policy.allows_processes());
    }
    failure
}

fn refusal_in(failure: &Failure, allows_processes: bool) -> Option<Refusal> {
    let (said, expected) = match &failure.cause {
        Cause::NotWritten { .. } => return None,
        Cause::Assertion { message } | Cause::Panic { message } => (&**message, ""),
        Cause::Crashed { how } => (&**how, ""),
        Cause::Mismatch {
            expected, actual, ..
        }
        | Cause::Differs {
            expected, actual, ..
        } => (&**actual, &**expected),
        _ => ("", ""),
    };
    let lines = || said.lines().chain(failure.output.lines());
    // An error that the test asks for is not the sandbox's doing.
    let shows = |line: &str, sign: &str| line.contains(sign) && !expected.contains(sign);
    let names_a_program = |line| {
        STARTING.iter().any(|sign| shows(line, sign))
            && NOT_AVAILABLE.iter().any(|sign| shows(line, sign))
    };
    if lines().any(names_a_program) {
        return Some(match allows_processes {
            true => Refusal::of("a program that is not in /bin or /usr/bin"),
            false => Refusal::without(
                Permission::Processes,
                "a program that is not the test's own",
            ),
        });
    }
    let mut signs = SIGNS.iter();
    let (_, what) = signs.find(|(sign, _)| lines().any(|line| shows(line, sign)))?;
    Some(Refusal::of(*what))
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case::wrong_answer("3", "4", None)]
    #[case::missing_file("Ok(1)", "No such file or directory", None)]
    #[case::denied("Ok(1)", "Err(PermissionDenied)", Some(OUTSIDE_FILE))]
    #[case::wanted("a: Permission denied", "b: Permission denied", None)]
    #[case::thread("", "failed to spawn thread: Os { code: 11 }", Some(THREAD_LIMIT))]
    #[case::program("", "Failed to spawn ls: Permission denied", Some("other processes"))]
    fn only_an_unexpected_error_of_the_sandboxs_kind_is_a_refusal(
        #[case] expected: &str,
        #[case] actual: &str,
        #[case] start: Option<&str>,
    ) {
        let cause = super::super::mismatch::mismatch("", expected, actual);
        let failure = Failure::new(cause, None);
        let refusal = refusal_in(&failure, false).map(|it| it.to_string());
        assert_eq!(
            refusal.as_deref().and_then(|it| it.split(" (").next()),
            start
        );
        assert_eq!(recognise(failure, &Policy::default()).refusal, None);
    }
}
