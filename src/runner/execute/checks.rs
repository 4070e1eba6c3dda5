//! Finding out which checks passed in an exercise that fails.
//!
//! To describe a check, its message and its value must be formatted. That may call the student's
//! `Debug` or `Display`, which `cargo test` does not do for a check that passes. So it is done in a
//! second run, which has no say in the verdict.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::Result;

use super::test_process::{Report, TestProcess};
use crate::runner::compile::Program;
use crate::runner::{CaseVerdict, Cause, Check, Outcome, RuleVerdict};

/// Tests are named on the command line, and Windows allows 32,767 characters there.
const MAX_NAME_BYTES: usize = 30_000;

/// Fills in the checks of `rules`, if one of them is wrong. They are those of `module`, and have run.
pub fn record_checks(program: &Program, module: &str, rules: &mut [RuleVerdict]) -> Result<()> {
    if !program.is_unfolded || !rules.iter().any(RuleVerdict::is_wrong) {
        return Ok(());
    }
    let mut cases = BTreeMap::new();
    for RuleVerdict {
        name, cases: own, ..
    } in rules
    {
        for case in own.iter_mut().filter(|case| ends_soon(&case.outcome)) {
            let test = format!("{module}::{name}::{}", case.name);
            cases.insert(test.trim_end_matches("::").to_string(), case);
        }
    }
    run_again(program, &mut cases)?;
    for case in cases.into_values() {
        let failed = match &case.outcome {
            Outcome::Failed(failure) => Check::failed_in(failure),
            Outcome::Passed | Outcome::NotRun => None,
        };
        // The values that failed are those of the first run, which the student is shown.
        let again = case.checks.pop_if(|check| !check.passed);
        case.checks.retain(|check| check.passed);
        case.checks.extend(failed.map(|failed| match again {
            Some(Check { call, .. }) if failed.call.code.is_empty() => Check { call, ..failed },
            _ => failed,
        }));
    }
    Ok(())
}

/// `cases` are by the full names of their tests. One process runs them all, as it decides nothing.
fn run_again(program: &Program, cases: &mut BTreeMap<String, &mut CaseVerdict>) -> Result<()> {
    let mut room = MAX_NAME_BYTES;
    let fits = |test: &&str| {
        room.checked_sub(test.len() + 1)
            .map(|left| room = left)
            .is_some()
    };
    let tests = Vec::from_iter(cases.keys().map(String::as_str).take_while(fits));
    if tests.is_empty() {
        return Ok(());
    }
    let time = Duration::from_secs_f64(program.limits.test_seconds);
    let mut process = TestProcess::start_with(program, &tests, time, tests.len() as u32, true)?;
    process.close_input();
    let mut running = None;
    loop {
        match process.next()? {
            Report::Began(name) => {
                running = Some(name);
                process.start_task();
            }
            Report::Ended { .. } => return Ok(()),
            Report::Reply(_) => {}
            end => {
                let has_passed = matches!(end, Report::Passed);
                let case = running.take().and_then(|name| cases.get_mut(&name));
                if let Some(case) = case.filter(|it| (it.outcome == Outcome::Passed) == has_passed)
                {
                    case.checks = process.take_checks();
                }
            }
        }
    }
}

/// Whether a case with this outcome can be run again without meeting a limit.
fn ends_soon(outcome: &Outcome) -> bool {
    use Cause::{Assertion, Mismatch, NotWritten, Panic};
    match outcome {
        Outcome::Passed => true,
        Outcome::Failed(failure) => matches!(
            failure.cause,
            Mismatch { .. } | Assertion { .. } | Panic { .. } | NotWritten { .. }
        ),
        Outcome::NotRun => false,
    }
}
