//! Running one rule, in a process of its own.

use std::time::Duration;

use anyhow::{Result, bail};

use super::probe::{self, Probe, Report};
use super::{CaseVerdict, Cause, Failure, Outcome};
use crate::runner::compile::Program;
use crate::sandbox::{Allowance, Event, Process};

/// The full name of every test in `program`.
pub fn list_tests(program: &Program) -> Result<Vec<String>> {
    let mut command = probe::command(program)?;
    command.args(["--list", "--format=terse"]);
    let allowance = Allowance {
        time: Duration::from_secs(5),
        tasks: 1,
        memory_mb: program.limits.test_memory_mb,
    };
    let mut process = Process::start(command, &program.policy, allowance, &program.cancel)?;
    let mut output = Vec::new();
    loop {
        match process.next()? {
            Event::Output(bytes) if output.len() < 16 << 20 => output.extend(bytes),
            Event::Ended(status) if status.success() => break,
            _ => {
                let output = crate::text::excerpt(&String::from_utf8_lossy(&output), 5);
                bail!("the test program does not start.\n{output}");
            }
        }
    }
    let output = String::from_utf8_lossy(&output);
    let names = output
        .lines()
        .filter_map(|line| line.strip_suffix(": test"));
    Ok(names.map(String::from).collect())
}

/// Runs those of `all_tests` that belong to `rule`, a path such as `visible::card::some_rule`.
///
/// A test passes only if it reported its end, and its process then ended as it should.
pub fn run_rule(
    program: &Program,
    all_tests: &[String],
    rule: &str,
    time: Duration,
) -> Result<Vec<CaseVerdict>> {
    let case_of = |test: &str| match test.strip_prefix(rule)? {
        "" => Some(String::new()),
        rest => rest.strip_prefix("::").map(String::from),
    };
    let tests: Vec<&str> = all_tests
        .iter()
        .map(String::as_str)
        .filter(|test| case_of(test).is_some())
        .collect();
    if tests.is_empty() {
        bail!("the rule {rule} has no test. Give it a case, or remove its `#[cfg]`.");
    }
    let mut outcomes = vec![Outcome::NotRun; tests.len()];
    let mut probe = Probe::start(program, &tests, time, tests.len() as u32)?;
    probe.greet_and_hang_up();
    let mut running = None;
    loop {
        let outcome = match probe.next()? {
            Report::Began(name) => {
                running = tests.iter().position(|test| *test == name);
                probe.next_task();
                continue;
            }
            Report::Reply(_) => continue,
            Report::Passed => Outcome::Passed,
            Report::Failed(failure) => Outcome::Failed(failure),
            Report::Ended { cleanly, failure } => {
                blame_ending(&mut outcomes, running, cleanly, failure);
                break;
            }
        };
        if let Some(index) = running.take() {
            outcomes[index] = outcome;
        }
    }
    let verdicts = tests
        .iter()
        .zip(outcomes)
        .map(|(test, outcome)| CaseVerdict {
            name: case_of(test).unwrap_or_default(),
            outcome,
        });
    Ok(verdicts.collect())
}

fn blame_ending(
    outcomes: &mut [Outcome],
    running: Option<usize>,
    cleanly: bool,
    mut failure: Failure,
) {
    let has_failure = outcomes
        .iter()
        .any(|outcome| matches!(outcome, Outcome::Failed(_)));
    let not_run = outcomes
        .iter()
        .position(|outcome| *outcome == Outcome::NotRun);
    let blamed = match running {
        Some(index) => index,
        None if has_failure || (cleanly && not_run.is_none()) => return,
        None => {
            // Between tests the output is the test harness's, not the student's.
            if !matches!(failure.cause, Cause::Flood) {
                failure.output.clear();
            }
            not_run.unwrap_or(outcomes.len() - 1)
        }
    };
    outcomes[blamed] = Outcome::Failed(failure);
}
