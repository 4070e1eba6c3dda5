//! Trying many rules in one process, as starting a process takes longer than most rules do.
//!
//! A rule's verdict must be the one that it would get in a process of its own. So only code that can keep nothing from
//! one test to the next is tried in this way, and only a pass is believed. Any other rule is then run alone.

use std::collections::BTreeMap;

use anyhow::Result;

use super::compile::Program;
use super::{CaseVerdict, Outcome, execute};

/// Safe code can keep something after a test has ended only with one of these words.
const SIGNS_OF_STATE: [&str; 6] = ["static", "unsafe", "thread", "fs", "env", "set_hook"];

/// The time for each case. It is short, as an endless loop has to use up its whole limit afterwards too.
const SECONDS: f64 = 0.1;

/// Whether `source` has one of the [`SIGNS_OF_STATE`]. The lifetime `'static` is none.
pub fn may_keep_state(source: &str) -> bool {
    let mut words = source.split(|it: char| !it.is_ascii_alphanumeric() && it != '_' && it != '\'');
    words.any(|word| SIGNS_OF_STATE.contains(&word))
}

/// The cases of those `rules` that pass, by each rule's path. `program` must have the lowest limits of them all.
pub fn passes(
    program: &mut Program,
    all_tests: &[String],
    rules: &[String],
) -> Result<BTreeMap<String, Vec<CaseVerdict>>> {
    program.limits.test_seconds = program.limits.test_seconds.min(SECONDS);
    let mut passed = BTreeMap::new();
    for rules in rules.chunks(execute::MOST_RULES) {
        for (rule, cases) in rules
            .iter()
            .zip(execute::run_some_rules(program, all_tests, rules)?)
        {
            if cases.iter().all(|case| case.outcome == Outcome::Passed) {
                passed.insert(rule.clone(), cases);
            }
        }
    }
    Ok(passed)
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
