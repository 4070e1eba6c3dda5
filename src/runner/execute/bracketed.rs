//! Running one test of a package between the two of `probe/bracket.rs`, in a process of its own.

use std::time::Duration;

use anyhow::Result;

use super::assertion;
use super::output::before_abort;
use super::program_case::panic_in;
use super::refusal::recognise;
use super::test_process::{Report, TestProcess};
use crate::runner::compile::{BRACKETS, Program};
use crate::runner::{Cause, Failure, Outcome};
use crate::text;

/// What Rust's harness prints between the first bracket and the name of a test that has failed.
const PROGRESS: &str = " 1/3\n";

/// A test passes only if the harness went on to the last bracket, named no failure, and ended well.
/// Printing cannot take the first two back, and `exit(0)` cannot bring them about.
///
/// `source_of` gives the text of a test's file, by its path in the course.
pub fn run_test(
    program: &Program,
    test: &str,
    source_of: &dyn Fn(&str) -> Option<String>,
) -> Result<Outcome> {
    let time = Duration::from_secs_f64(program.limits.test_seconds);
    let mut process = TestProcess::start(program, &[BRACKETS[0], test, BRACKETS[1]], time, 2)?;
    process.close_input();
    let failure_mark = format!("{test} --- ");
    process.watch_for(&failure_mark);
    let (mut has_closed, mut panic, mut output) = (false, None, String::new());
    let mut refusal = None;
    let (cleanly, mut ending) = loop {
        match process.next()? {
            Report::Ended { cleanly, failure } => break (cleanly, failure),
            Report::Reply(_) => continue,
            Report::Began(_) => {}
            Report::Passed => (has_closed, output) = (true, process.printed()),
            Report::Failed(failure) => {
                (has_closed, output, panic) = (true, process.printed(), Some(failure));
            }
        }
        refusal = refusal.or(process.refusal());
        process.start_task();
    };
    ending.refusal = refusal.or(ending.refusal);
    if !has_closed {
        ending.output = without_harness(&ending.output, &failure_mark);
        return Ok(Outcome::Failed(ending));
    }
    let has_failed = !cleanly || process.has_printed_it;
    if !has_failed && !panic.as_ref().is_some_and(is_unwritten) {
        return Ok(Outcome::Passed);
    }
    if !has_failed {
        output = output.strip_suffix('.').unwrap_or(&output).into();
    }
    let mut output = without_harness(&output, &failure_mark);
    // A program that the test started reports its `todo!` only by printing it.
    if !panic.as_ref().is_some_and(is_unwritten)
        && let Some((cause @ Cause::NotWritten { .. }, place @ Some(_))) = panic_in(&output)
    {
        return Ok(Outcome::Failed(Failure {
            cause,
            place,
            output: before_abort(&output).into(),
            ..ending
        }));
    }
    // Of a test that should panic, the harness says at the end what was wrong.
    let note = ending.output.split_once("note: ").map(|(_, note)| note);
    let note = note.and_then(|it| it.split("\n\n").next()?.split(" at exercises").next());
    let cause = match (panic, note) {
        (Some(failure), note) if note.is_none() || is_unwritten(&failure) => {
            let explained = process.last_panic.take().and_then(|(message, place)| {
                let source = place.and_then(|it| Some((source_of(&it.path)?, it.line)));
                assertion::explain(&message, source, &mut output)
            });
            let cause = explained.unwrap_or(failure.cause);
            let failure = Failure {
                cause,
                output,
                ..failure
            };
            return Ok(Outcome::Failed(failure));
        }
        (_, Some(note)) => note.to_string(),
        (_, None) => match output.rfind("Error: ") {
            Some(start) => format!("the test returned {}", output.split_off(start).trim_end()),
            None => "the test returned a failure".into(),
        },
    };
    let message = text::excerpt(&cause, 40);
    let failure = Failure {
        cause: Cause::Assertion { message },
        output,
        ..ending
    };
    Ok(Outcome::Failed(recognise(failure, &program.policy)))
}

/// A `todo!` fails its test, even one that expects a panic or catches it.
fn is_unwritten(failure: &Failure) -> bool {
    match &failure.cause {
        Cause::NotWritten { .. } => true,
        // A student's macro panics in the test that calls it.
        Cause::Assertion { message } => assertion::task_in(message).is_some(),
        _ => false,
    }
}

fn without_harness(output: &str, failure_mark: &str) -> String {
    let output = output.strip_prefix('.').unwrap_or(output);
    let own = output.split(failure_mark).next().unwrap_or(output);
    own.strip_suffix(PROGRESS).unwrap_or(own).into()
}
