//! Running the tests of one rule, or of several.

use std::time::Duration;

use anyhow::{Result, bail};

use super::bracketed::{BRACKETS, run_test};
use super::launch::start_program;
use super::test_process::{Report, TestProcess};
use crate::runner::compile::Program;
use crate::runner::{CaseVerdict, Cause, Failure, Outcome};
use crate::text;

/// The most rules that share a process. Tests are named on the command line, and Windows allows 32,767 characters there.
pub const MOST_RULES: usize = 25;

/// The full name of every test in `program`.
pub fn list_tests(program: &Program) -> Result<Vec<String>> {
    let process = start_program(
        program,
        &["--list", "--format=terse"],
        Duration::from_secs(5),
        1,
    )?;
    let (output, status) = process.finish(16 << 20)?;
    if !status.is_some_and(|status| status.success()) {
        bail!(
            "the test program does not start.\n{}",
            text::excerpt(&output, 5)
        );
    }
    let names = output
        .lines()
        .filter_map(|line| line.strip_suffix(": test"));
    Ok(names
        // Brackets are matched by the end of their name, as a program's file may be a module of another program too.
        .filter(|name| !BRACKETS.iter().any(|bracket| name.ends_with(bracket)))
        .map(String::from)
        .collect())
}

/// Runs those of `all_tests` that belong to `rule`, a path such as `visible::dice::some_rule`.
pub fn run_rule(program: &Program, all_tests: &[String], rule: &str) -> Result<Vec<CaseVerdict>> {
    let tests = tests_of(all_tests, rule)?;
    let cases = match program.is_unfolded {
        true => run_together(program, &tests)?,
        false => run_each(program, &tests)?,
    };
    Ok(named(cases, &tests, rule))
}

/// Runs the first few `rules`, and at least one, and returns the cases of each rule that ran. The rules share a
/// process, which is several times as quick. So this is only for code that leaves nothing behind for the next rule.
pub fn run_some_rules(
    program: &Program,
    all_tests: &[String],
    rules: &[String],
) -> Result<Vec<Vec<CaseVerdict>>> {
    if !program.is_unfolded {
        return Ok(vec![run_rule(program, all_tests, &rules[0])?]);
    }
    let tests = rules
        .iter()
        .take(MOST_RULES)
        .map(|rule| tests_of(all_tests, rule));
    let tests = tests.collect::<Result<Vec<_>>>()?;
    let (mut cases, mut verdicts) = (run_together(program, &tests.concat())?, Vec::new());
    for (rule, tests) in rules.iter().zip(&tests) {
        // An earlier rule has ended the process, or has drawn random numbers.
        if cases[0].outcome == Outcome::NotRun && !verdicts.is_empty() {
            break;
        }
        verdicts.push(named(cases.drain(..tests.len()).collect(), tests, rule));
    }
    Ok(verdicts)
}

fn tests_of<'a>(all_tests: &'a [String], rule: &str) -> Result<Vec<&'a str>> {
    let is_its_own = |test: &&str| {
        test.strip_prefix(rule)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with("::"))
    };
    let tests = Vec::from_iter(all_tests.iter().map(String::as_str).filter(is_its_own));
    if tests.is_empty() {
        bail!("the rule {rule} has no test. Give it a case, or remove its `#[cfg]`.");
    }
    Ok(tests)
}

/// Gives each case the part of its test's name that follows `rule`.
fn named(mut cases: Vec<CaseVerdict>, tests: &[&str], rule: &str) -> Vec<CaseVerdict> {
    for (case, test) in cases.iter_mut().zip(tests) {
        case.name = test[rule.len()..].trim_start_matches("::").into();
    }
    cases
}

/// Runs each test in a process of its own. After a time-out, the rest are not run.
fn run_each(program: &Program, tests: &[&str]) -> Result<Vec<CaseVerdict>> {
    let mut cases: Vec<CaseVerdict> = Vec::new();
    for test in tests {
        cases.push(match cases.iter().any(CaseVerdict::has_timed_out) {
            true => CaseVerdict::only(Outcome::NotRun),
            false => run_test(program, test)?,
        });
    }
    Ok(cases)
}

/// Runs unfolded tests in one process. A test passes only if it has reported its end. If none has failed and the
/// process still ends badly, one of them is blamed.
fn run_together(program: &Program, tests: &[&str]) -> Result<Vec<CaseVerdict>> {
    let mut outcomes = vec![Outcome::NotRun; tests.len()];
    let mut outputs = vec![String::new(); tests.len()];
    let time = Duration::from_secs_f64(program.limits.test_seconds);
    let mut process = TestProcess::start(program, tests, time, tests.len() as u32)?;
    process.close_input();
    let mut running = None;
    loop {
        let outcome = match process.next()? {
            Report::Began(name) => {
                running = tests.iter().position(|test| *test == name);
                process.start_task();
                continue;
            }
            Report::Reply(_) => continue,
            Report::GaveUp => break,
            Report::Passed => Outcome::Passed,
            Report::Failed(failure) => Outcome::Failed(failure),
            Report::Ended { cleanly, failure } => {
                blame_ending(&mut outcomes, running, cleanly, failure);
                break;
            }
        };
        if let Some(index) = running.take() {
            outcomes[index] = outcome;
            outputs[index] = process.printed();
        }
    }
    let case = |(outcome, output)| CaseVerdict {
        output,
        ..CaseVerdict::only(outcome)
    };
    Ok(outcomes.into_iter().zip(outputs).map(case).collect())
}

/// Puts the end of the process down to the test that was running. If none was, and the end is unexpected and no failure
/// explains it, it is put down to the first test that did not run, or else to the last test.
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
