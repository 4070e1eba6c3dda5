//! Trying many rules in one process, as starting a process takes longer than most rules do.
//!
//! A rule's verdict must be the one that it would get in a process of its own. So only code that can keep nothing from
//! one test to the next is run in this way, and a rule that does not come to an ordinary end is run again alone. The
//! probe sees to the random numbers: it starts no further rule once one has drawn any.

use std::collections::BTreeMap;

use anyhow::Result;

use super::compile::Program;
use super::{CaseVerdict, Cause, Outcome, execute};

/// Safe code that may use neither processes nor the network needs one of these words to leave anything behind.
const SIGNS_OF_STATE: [&[u8]; 6] = [b"static", b"unsafe", b"spawn", b"fs", b"env", b"set_hook"];

/// The time for each case. It is short, as an endless loop has to use up its whole limit afterwards too.
const SECONDS: f64 = 0.1;

/// Whether `source` has one of the [`SIGNS_OF_STATE`]. The lifetime `'static` is none.
pub fn may_keep_state(source: &str) -> bool {
    let is_between_words = |byte: &u8| !matches!(byte, b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'\'');
    let mut words = source.as_bytes().split(is_between_words);
    words.any(|word| !word.is_empty() && SIGNS_OF_STATE.contains(&word))
}

/// The cases of those `rules` that need not be run alone, by each rule's path. No rule may have a time limit below
/// [`SECONDS`], which `course.toml` ensures.
pub fn run(
    program: &mut Program,
    all_tests: &[String],
    rules: &[String],
) -> Result<BTreeMap<String, Vec<CaseVerdict>>> {
    program.limits.test_seconds = SECONDS;
    let mut finished = BTreeMap::new();
    for rules in rules.chunks(execute::MOST_RULES) {
        let ran = execute::run_some_rules(program, all_tests, rules)?;
        finished.extend(rules.iter().cloned().zip(ran));
    }
    finished.retain(|_, cases: &mut Vec<CaseVerdict>| cases.iter().all(has_ended_ordinarily));
    Ok(finished)
}

/// Whether `case` has passed, failed a check or panicked. Any other end may be due to the rules before it, or to the
/// short time.
fn has_ended_ordinarily(case: &CaseVerdict) -> bool {
    use Cause::{Assertion, Mismatch, NotWritten, Panic};
    match &case.outcome {
        Outcome::Passed => true,
        Outcome::NotRun => false,
        Outcome::Failed(failure) => matches!(
            failure.cause,
            NotWritten { .. } | Mismatch { .. } | Assertion { .. } | Panic { .. }
        ),
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case::lifetime("fn name() -> &'static str", false)]
    #[case::part_of_a_name("let envelope = fs_size;", false)]
    #[case::counter("pub(crate)static CALLS: AtomicU8 = AtomicU8::new(0);", true)]
    #[case::thread_local("thread_local!{static A: u8 = 0}", true)]
    #[case::renamed_module("use std::{fs as files};", true)]
    fn state_is_told_by_whole_words(#[case] source: &str, #[case] expected: bool) {
        assert_eq!(may_keep_state(source), expected);
    }
}
